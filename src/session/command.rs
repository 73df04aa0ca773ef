//! Everything that can be asked of a session, and what it can ask of its window.

use std::path::PathBuf;

use super::{Answer, LibraryCommand, MendCommand, PanelCommand, TextCommand};
use crate::book::{Adjustments, DetailsForm, PageIndex, Side};
use crate::library::SettingChange;
use crate::picture::Picture;
use crate::reader::{Action, PointerInput, Spot};
use crate::turn::Way;

/// One thing that the user did. Those that keys and menus can give are listed in `ui/input/commands.rs`.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Read(Action),
    Arrange(Arrange),
    Write(Write),
    Library(LibraryCommand),
    Text(TextCommand),
    Panels(PanelCommand),
    Mend(MendCommand),
    OpenFile,
    OpenFolder,
    OpenTyped,
    OpenSample,
    Volume(Way),
    Home,
    Overview,
    Contents,
    Problems,
    GoTo,
    Bookmark,
    Strip,
    StripAtSide,
    Loupe,
    Night,
    /// Shows or hides the sliders for the book's adjustments.
    Adjustments,
    AutoLevels,
    Invert,
    Fullscreen,
    Details,
    Settings,
    Help,
    /// Opens the page or book under a grid's cursor.
    Choose,
    Escape,
    Quit,

    // The rest come from screens, dialogs and the platform.
    Open(PathBuf),
    Point(PointerInput),
    Grid(GridCommand),
    OnPage(PageIndex, PageCommand),
    NoteBookmark(Spot, String),
    RemoveBookmark(Spot),
    Adjust(Adjustments),
    Answer(Answer),
    /// The dialog for the book's details now holds this.
    TypeDetails(DetailsForm),
    ChangeSetting(SettingChange),
    Warn(String),
    DismissNotice(usize),
    PathPicked(Picked),
    CancelWriting,
}

/// What a context menu does with one page, which need not lie open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageCommand {
    GoTo,
    Bookmark,
    Write(Write),
    /// Shows it in the overview, selected for arranging.
    Arrange,
}

/// A command for arranging pages in the overview.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrange {
    Toggle,
    SelectAll,
    Move(Way),
    /// Hides the selection or shows it again. Pages whose files are missing are removed.
    Hide,
    Cover,
    Pin(Side),
    Chapter,
    Undo,
    Redo,
}

/// Something that is made from the open book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Save,
    Export,
    Pack,
    SavePage,
    CopyPage,
}

/// What the pointer and the reading keys do in a grid of pages or books, whose cells count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridCommand {
    /// Puts the cursor on a cell. Among pages, that selects it.
    Select {
        cell: usize,
        how: Selecting,
    },
    StartArranging,
    MoveSelection {
        before: PageIndex,
    },
}

/// What the held keys make of selecting a page. By default it becomes the whole selection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selecting {
    /// Takes every page from the last one that was selected.
    pub extends: bool,
    /// Adds to the selection, or takes from it.
    pub toggles: bool,
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathPurpose {
    OpenFolder,
    OpenFile,
    AddFolder,
    Import,
    Replace,
    Write(Write),
}

/// How the system's file dialog ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Picked {
    Path(PathBuf),
    Cancelled,
    /// The system has none to show.
    NoDialog,
}

/// Something that only the window can do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    SetFullscreen(bool),
    Copy(Picture),
    CopyText(String),
    /// Hands a web or mail address to the system.
    OpenAddress(String),
    /// Asks for [`Command::PathPicked`]. The path is a folder to start in or, for writing, a file in one.
    PickPath(PathPurpose, PathBuf),
}

impl PathPurpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenFolder | Self::OpenFile => "Open a book",
            Self::AddFolder => "Add a folder to the library",
            Self::Import => "Import from YACReader or MComix",
            Self::Replace => "Replace the page",
            Self::Write(Write::Save) => "Save your changes",
            Self::Write(Write::Export) => "Export the manifest",
            Self::Write(Write::Pack) => "Pack the book",
            Self::Write(Write::SavePage | Write::CopyPage) => "Save the page",
        }
    }
}
