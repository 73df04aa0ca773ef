//! The one table of commands. It gives each its keys, its label and its icon. `menu_table` puts them into menus.

use lucide_icons::Icon;

use crate::book::{Fit, Layout, Side};
use crate::reader::Action;
use crate::session::{Arrange, Command, LibraryCommand, MendCommand, PanelCommand, TextCommand, Write};
use crate::turn::Way::{Backward, Forward};

/// A command that keys, menus and buttons can give.
pub struct Entry {
    pub command: Command,
    /// Its name in `settings.json`, which must never change.
    pub name: &'static str,
    pub label: &'static str,
    pub icon: Icon,
    pub keys: &'static [&'static str],
}

const fn entry(
    command: Command,
    name: &'static str,
    label: &'static str,
    icon: Icon,
    keys: &'static [&'static str],
) -> Entry {
    Entry { command, name, label, icon, keys }
}

use Command::{Arrange as Arr, Library as Lib, Mend, Read};

/// As the list of keys groups them.
#[rustfmt::skip]
pub static GROUPS: [(&str, &[Entry]); 12] = [
    ("Book", &[
        entry(Command::OpenFolder, "open-folder", "Open folder…", Icon::FolderOpen, &["Ctrl+O"]),
        entry(Command::OpenFile, "open-file", "Open file…", Icon::FileArchive, &["Ctrl+Shift+O"]),
        entry(Command::OpenTyped, "open-typed", "Open by path…", Icon::TextCursorInput, &["Ctrl+L"]),
        entry(Command::Home, "shelf", "Library", Icon::LibraryBig, &["S"]),
        entry(Command::OpenSample, "sample", "Sample book", Icon::Sparkles, &[]),
        entry(Command::Details, "details", "Edit details…", Icon::Info, &["I"]),
        entry(Command::Problems, "problems", "Problems", Icon::TriangleAlert, &["Shift+I"]),
        entry(Command::Write(Write::Export), "export", "Export manifest…", Icon::Share, &["Ctrl+E"]),
        entry(Command::Write(Write::Pack), "pack", "Pack the book…", Icon::Package, &["Ctrl+Shift+E"]),
        entry(Command::Write(Write::SavePage), "save-page", "Save page…", Icon::ImageDown, &["Ctrl+Shift+S"]),
        entry(Command::Write(Write::CopyPage), "copy-page", "Copy page", Icon::Copy, &["Ctrl+C"]),
    ]),
    ("Library", &[
        entry(Lib(LibraryCommand::AddFolder), "add-folder", "Add a folder…", Icon::FolderPlus, &["Ctrl+Shift+A"]),
        entry(Lib(LibraryCommand::Import), "import", "Import…", Icon::Import, &[]),
        entry(Lib(LibraryCommand::Scan), "scan", "Scan now", Icon::RefreshCw, &["F5"]),
        entry(Lib(LibraryCommand::About), "about", "About this book", Icon::Info, &["Ctrl+I"]),
        entry(Lib(LibraryCommand::ToggleRead), "mark-read", "Mark read or unread", Icon::Check, &["Ctrl+R"]),
        entry(Lib(LibraryCommand::ToggleFavourite), "favourite", "Favourite", Icon::Heart, &["Ctrl+B"]),
        entry(Lib(LibraryCommand::AddToList), "add-to-list", "Add to a list…", Icon::ListPlus, &["Ctrl+Shift+B"]),
        entry(Lib(LibraryCommand::Rename), "correct", "Rename in the library…", Icon::PencilLine, &["Ctrl+Shift+R"]),
        entry(Lib(LibraryCommand::ShowNext(Forward)), "next-shelf", "Next shelf", Icon::ChevronDown, &["Ctrl+PageDown"]),
        entry(Lib(LibraryCommand::ShowNext(Backward)), "previous-shelf", "Previous shelf", Icon::ChevronUp, &["Ctrl+PageUp"]),
    ]),
    ("Turn", &[
        entry(Read(Action::ReadOn(Forward)), "read-on", "Read on", Icon::ChevronsDown, &["Space", "PageDown"]),
        entry(Read(Action::ReadOn(Backward)), "read-back", "Read back", Icon::ChevronsUp, &["Shift+Space", "PageUp", "Backspace"]),
        entry(Read(Action::Left), "left", "Page to the left", Icon::ChevronLeft, &["Left"]),
        entry(Read(Action::Right), "right", "Page to the right", Icon::ChevronRight, &["Right"]),
        entry(Read(Action::Up), "up", "Scroll up", Icon::ChevronUp, &["Up"]),
        entry(Read(Action::Down), "down", "Scroll down", Icon::ChevronDown, &["Down"]),
        entry(Read(Action::Play), "play", "Play", Icon::Play, &["P"]),
        entry(Read(Action::ChangePace(1)), "faster", "Play faster", Icon::Rabbit, &["]"]),
        entry(Read(Action::ChangePace(-1)), "slower", "Play slower", Icon::Turtle, &["["]),
        entry(Read(Action::Loop), "loop", "Loop", Icon::Repeat, &["Shift+P"]),
    ]),
    ("Go", &[
        entry(Read(Action::First), "first", "First page", Icon::ChevronFirst, &["Home"]),
        entry(Read(Action::Last), "last", "Last page", Icon::ChevronLast, &["End"]),
        entry(Command::GoTo, "go-to", "Go to page…", Icon::Hash, &["G"]),
        entry(Read(Action::Retrace(Backward)), "back", "Back", Icon::Undo2, &["Alt+Left"]),
        entry(Read(Action::Retrace(Forward)), "forward", "Forward", Icon::Redo2, &["Alt+Right"]),
        entry(Command::Contents, "contents", "Chapters and bookmarks", Icon::List, &["C"]),
        entry(Command::Bookmark, "bookmark", "Bookmark", Icon::Bookmark, &["B"]),
        entry(Command::Overview, "overview", "All pages", Icon::LayoutGrid, &["O"]),
        entry(Command::Volume(Backward), "previous-volume", "Previous volume", Icon::SkipBack, &["Ctrl+Left"]),
        entry(Command::Volume(Forward), "next-volume", "Next volume", Icon::SkipForward, &["Ctrl+Right"]),
    ]),
    ("Text", &[
        entry(Command::Text(TextCommand::Find), "find", "Find…", Icon::TextSearch, &["Ctrl+F"]),
        entry(Command::Text(TextCommand::NextHit(Forward)), "next-hit", "Next hit", Icon::ChevronDown, &["F3"]),
        entry(Command::Text(TextCommand::NextHit(Backward)), "previous-hit", "Previous hit", Icon::ChevronUp, &["Shift+F3"]),
        entry(Command::Text(TextCommand::SelectingTool), "select-text", "Select text", Icon::TextCursor, &["Q"]),
        entry(Command::Text(TextCommand::Recognise), "recognise", "Recognise text", Icon::ScanText, &[]),
    ]),
    ("Layout", &[
        entry(Read(Action::ToggleSpread), "spread", "Two pages", Icon::BookOpen, &["D"]),
        entry(Read(Action::SetLayout(Layout::Single)), "single", "One page", Icon::RectangleVertical, &["Shift+D"]),
        entry(Read(Action::ToggleScroll), "scroll", "One column", Icon::GalleryVertical, &["V"]),
        entry(Read(Action::TogglePanels), "panels", "Guided view", Icon::LayoutDashboard, &["Z"]),
        entry(Read(Action::Mirror), "mirror", "Right to left", Icon::ArrowLeftRight, &["M"]),
        entry(Read(Action::ShiftPairing), "shift", "Shift pairing by a page", Icon::BetweenVerticalStart, &["J"]),
        entry(Read(Action::SplitWidePages), "split", "Show wide pages in halves", Icon::Columns2, &["X"]),
        entry(Read(Action::Rotate), "rotate", "Rotate the view", Icon::RotateCw, &["R"]),
        entry(Read(Action::TrimMargins), "trim", "Trim margins", Icon::Crop, &["K"]),
    ]),
    ("View", &[
        entry(Read(Action::SetFit(Fit::Page)), "fit-page", "Fit page", Icon::Shrink, &["1"]),
        entry(Read(Action::SetFit(Fit::Width)), "fit-width", "Fit width", Icon::MoveHorizontal, &["2"]),
        entry(Read(Action::SetFit(Fit::Actual)), "actual-size", "Actual size", Icon::Scan, &["3"]),
        entry(Read(Action::ZoomIn), "zoom-in", "Zoom in", Icon::ZoomIn, &["Plus", "Equals", "Ctrl+Plus", "Ctrl+Equals"]),
        entry(Read(Action::ZoomOut), "zoom-out", "Zoom out", Icon::ZoomOut, &["Minus", "Ctrl+Minus"]),
        entry(Read(Action::ResetZoom), "zoom-reset", "Reset zoom", Icon::Minimize2, &["Ctrl+0"]),
        entry(Command::Loupe, "loupe", "Loupe", Icon::Search, &["L"]),
        entry(Command::Strip, "strip", "Thumbnail strip", Icon::GalleryThumbnails, &["T"]),
        entry(Command::StripAtSide, "strip-side", "Strip at the side", Icon::PanelLeft, &["Shift+T"]),
        entry(Command::Fullscreen, "fullscreen", "Full screen", Icon::Maximize, &["F", "F11"]),
    ]),
    ("Adjust", &[
        entry(Command::Adjustments, "adjust", "Adjust pages…", Icon::SlidersHorizontal, &["E"]),
        entry(Command::AutoLevels, "levels", "Whiten the paper", Icon::WandSparkles, &["W"]),
        entry(Command::Night, "night", "Dim all books", Icon::Moon, &["N"]),
        entry(Command::Invert, "invert", "Invert this book", Icon::Contrast, &["Shift+N"]),
    ]),
    ("Arrange", &[
        entry(Arr(Arrange::Toggle), "arrange", "Arrange pages", Icon::Pencil, &["A"]),
        entry(Arr(Arrange::SelectAll), "select-all", "Select all", Icon::SquareDashed, &["Ctrl+A"]),
        entry(Arr(Arrange::Move(Backward)), "move-earlier", "Move earlier", Icon::ArrowUpFromLine, &["Alt+Up"]),
        entry(Arr(Arrange::Move(Forward)), "move-later", "Move later", Icon::ArrowDownFromLine, &["Alt+Down"]),
        entry(Arr(Arrange::Hide), "hide", "Hide or show", Icon::EyeOff, &["Delete", "H"]),
        entry(Arr(Arrange::Cover), "cover", "Make cover", Icon::BookImage, &["Shift+C"]),
        entry(Arr(Arrange::Pin(Side::Left)), "pin-left", "Pin left", Icon::AlignStartVertical, &["Alt+1"]),
        entry(Arr(Arrange::Pin(Side::Centre)), "pin-centre", "Pin to centre", Icon::AlignCenterVertical, &["Alt+2"]),
        entry(Arr(Arrange::Pin(Side::Right)), "pin-right", "Pin right", Icon::AlignEndVertical, &["Alt+3"]),
        entry(Arr(Arrange::Chapter), "chapter", "Start a chapter…", Icon::Heading, &["F2"]),
        entry(Arr(Arrange::Undo), "undo", "Undo", Icon::Undo, &["Ctrl+Z"]),
        entry(Arr(Arrange::Redo), "redo", "Redo", Icon::Redo, &["Ctrl+Shift+Z", "Ctrl+Y"]),
        entry(Command::Write(Write::Save), "save", "Save changes", Icon::Save, &["Ctrl+S"]),
    ]),
    ("Mend", &[
        entry(Mend(MendCommand::Rotate(1)), "rotate-page", "Rotate page right", Icon::RotateCwSquare, &["Shift+R"]),
        entry(Mend(MendCommand::Rotate(3)), "rotate-page-back", "Rotate page left", Icon::RotateCcwSquare, &["Alt+R"]),
        entry(Mend(MendCommand::Crop), "crop-page", "Crop to the paper", Icon::ScanLine, &["Shift+K"]),
        entry(Mend(MendCommand::CropByHand), "crop-by-hand", "Crop by hand", Icon::Crop, &["Alt+K"]),
        entry(Mend(MendCommand::Split), "split-scan", "Split at the gutter", Icon::SquareSplitHorizontal, &["Shift+X"]),
        entry(Mend(MendCommand::Reset), "reset-mends", "Reset the page", Icon::Eraser, &[]),
        entry(Mend(MendCommand::Reverse), "reverse", "Reverse", Icon::ArrowDownUp, &[]),
        entry(Mend(MendCommand::Interleave { is_second_pass_reversed: false }), "interleave", "Interleave fronts and backs", Icon::Shuffle, &[]),
        entry(Mend(MendCommand::Interleave { is_second_pass_reversed: true }), "interleave-reversed", "Interleave, backs from the end", Icon::Shuffle, &[]),
        entry(Mend(MendCommand::Replace), "replace-page", "Replace by a file…", Icon::Replace, &[]),
        entry(Mend(MendCommand::Number), "number", "Number the pages…", Icon::ListOrdered, &["Shift+G"]),
    ]),
    ("Panels", &[
        entry(Command::Panels(PanelCommand::Edit), "correct-panels", "Edit panels", Icon::VectorSquare, &["Shift+A"]),
        entry(Command::Panels(PanelCommand::SplitAcross(None)), "split-across", "Split across", Icon::Rows2, &["Alt+H"]),
        entry(Command::Panels(PanelCommand::SplitDown(None)), "split-down", "Split down", Icon::Columns2, &["Alt+V"]),
        entry(Command::Panels(PanelCommand::Join), "join", "Join", Icon::Combine, &["Alt+J"]),
        entry(Command::Panels(PanelCommand::Reset), "reset-panels", "Reset panels", Icon::RotateCcw, &[]),
    ]),
    ("Riffle", &[
        entry(Command::Choose, "choose", "Open the chosen item", Icon::CornerDownLeft, &["Enter"]),
        entry(Command::Escape, "escape", "Back to reading", Icon::X, &["Escape"]),
        entry(Command::Settings, "settings", "Settings", Icon::Settings2, &["Ctrl+Comma"]),
        entry(Command::Help, "help", "Keys", Icon::Keyboard, &["F1", "?"]),
        entry(Command::Quit, "quit", "Quit", Icon::LogOut, &["Ctrl+Q"]),
    ]),
];

/// Commands that have the keys of the entry of the same name, on one screen. `Screens::interpret_key` gives them.
#[rustfmt::skip]
static BORROWERS: [Entry; 4] = [
    entry(Command::Panels(PanelCommand::Move(Backward)), "move-earlier", "Read the panel earlier", Icon::ArrowUpFromLine, &[]),
    entry(Command::Panels(PanelCommand::Move(Forward)), "move-later", "Read the panel later", Icon::ArrowDownFromLine, &[]),
    entry(Command::Panels(PanelCommand::Remove), "hide", "Remove the panel", Icon::Trash2, &[]),
    entry(Lib(LibraryCommand::Remove), "hide", "Remove from this shelf", Icon::X, &[]),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

/// Panics for a command that is not in the table, such as going to a given page.
pub fn entry_of(command: &Command) -> &'static Entry {
    let entry = entries().chain(&BORROWERS).find(|entry| entry.command == *command);
    entry.expect("only commands of the table have controls")
}
