//! Which menus each screen has, and what is in them.

use lucide_icons::Icon;

use crate::book::{Fit, Layout, Side};
use crate::reader::Action;
use crate::session::Command::{Arrange as Arr, Library, Mend, Panels, Read, Text};
use crate::session::{Arrange, Command, LibraryCommand, MendCommand, PanelCommand, Screen, TextCommand, Write};
use crate::turn::Way::{Backward, Forward};

/// A menu of commands from the command table.
pub struct Menu {
    pub name: &'static str,
    pub icon: Icon,
    /// Runs of commands, with a line between each two.
    pub runs: &'static [&'static [Command]],
    /// Shown below the commands.
    pub submenu: Option<&'static Menu>,
}

const ZOOM_STEPS: &[Command] = &[Read(Action::ZoomIn), Read(Action::ZoomOut), Read(Action::ResetZoom)];
const DETAILS: &[Command] = &[Command::Details, Command::Problems];
const PACKING: &[Command] = &[Command::Write(Write::Export), Command::Write(Write::Pack)];
const VOLUMES: &[Command] = &[Command::Volume(Backward), Command::Volume(Forward)];
const PINS: &[Command] =
    &[Arr(Arrange::Pin(Side::Left)), Arr(Arrange::Pin(Side::Centre)), Arr(Arrange::Pin(Side::Right))];
const EDITORS: &[Command] = &[Arr(Arrange::Toggle), Panels(PanelCommand::Edit)];
const HISTORY: &[Command] = &[Arr(Arrange::Undo), Arr(Arrange::Redo), Command::Write(Write::Save)];

/// The toolbar's own menu, on every screen.
pub static OPEN: Menu = Menu {
    name: "Open",
    icon: Icon::FolderOpen,
    runs: &[&[Command::OpenFolder, Command::OpenFile, Command::OpenTyped], &[Command::OpenSample]],
    submenu: None,
};

/// What stands below the menus, on every screen.
pub static ALWAYS: [Command; 3] = [Command::Settings, Command::Help, Command::Quit];

// While reading.

static BOOK: Menu = Menu {
    name: "Book",
    icon: Icon::Book,
    runs: &[
        DETAILS,
        &[Text(TextCommand::Find), Text(TextCommand::SelectingTool), Text(TextCommand::Recognise)],
        &[Command::Write(Write::CopyPage), Command::Write(Write::SavePage)],
        PACKING,
    ],
    submenu: None,
};
static GO: Menu = Menu {
    name: "Go",
    icon: Icon::Signpost,
    runs: &[
        &[Read(Action::First), Read(Action::Last), Command::GoTo],
        &[Read(Action::Retrace(Backward)), Read(Action::Retrace(Forward))],
        &[Command::Contents, Command::Bookmark],
        VOLUMES,
    ],
    submenu: None,
};
static TURN: Menu = Menu {
    name: "Turn",
    icon: Icon::Play,
    runs: &[
        &[Read(Action::ReadOn(Forward)), Read(Action::ReadOn(Backward))],
        &[Read(Action::Play), Read(Action::ChangePace(1)), Read(Action::ChangePace(-1)), Read(Action::Loop)],
    ],
    submenu: None,
};
pub static LAYOUT: Menu = Menu {
    name: "Layout",
    icon: Icon::BookOpen,
    runs: &[
        &[
            Read(Action::ToggleSpread),
            Read(Action::SetLayout(Layout::Single)),
            Read(Action::ToggleScroll),
            Read(Action::TogglePanels),
        ],
        &[Read(Action::Mirror), Read(Action::ShiftPairing), Read(Action::SplitWidePages)],
        &[Read(Action::Rotate), Read(Action::TrimMargins)],
    ],
    submenu: None,
};
pub static ZOOM: Menu = Menu {
    name: "Zoom",
    icon: Icon::ZoomIn,
    runs: &[
        &[Read(Action::SetFit(Fit::Page)), Read(Action::SetFit(Fit::Width)), Read(Action::SetFit(Fit::Actual))],
        ZOOM_STEPS,
        &[Command::Loupe],
    ],
    submenu: None,
};
static VIEW: Menu = Menu {
    name: "View",
    icon: Icon::Eye,
    runs: &[
        &[Command::Overview, Command::Strip, Command::StripAtSide, Command::Fullscreen],
        &[Command::Adjustments, Command::AutoLevels, Command::Night, Command::Invert],
    ],
    submenu: None,
};
static EDIT: Menu = Menu { name: "Edit", icon: Icon::Pencil, runs: &[HISTORY, EDITORS], submenu: Some(&MEND) };

// While panels or crops are edited.

static PANELS: Menu = Menu {
    name: "Panels",
    icon: Icon::VectorSquare,
    runs: &[
        &[Panels(PanelCommand::SplitAcross(None)), Panels(PanelCommand::SplitDown(None)), Panels(PanelCommand::Join)],
        &[Panels(PanelCommand::Move(Backward)), Panels(PanelCommand::Move(Forward)), Panels(PanelCommand::Remove)],
        &[Panels(PanelCommand::Reset)],
    ],
    submenu: None,
};
pub static MEND: Menu = Menu {
    name: "Mend",
    icon: Icon::Crop,
    runs: &[
        &[Mend(MendCommand::Rotate(1)), Mend(MendCommand::Rotate(3))],
        &[Mend(MendCommand::Crop), Mend(MendCommand::CropByHand), Mend(MendCommand::Split)],
        &[Mend(MendCommand::Replace), Mend(MendCommand::Reset)],
    ],
    submenu: None,
};
static PLAIN_EDIT: Menu = Menu { name: "Edit", icon: Icon::Pencil, runs: &[HISTORY, EDITORS], submenu: None };

// Among all pages.

static WHOLE_BOOK: Menu = Menu {
    name: "Book",
    icon: Icon::Book,
    runs: &[DETAILS, &[Text(TextCommand::Find), Text(TextCommand::Recognise)], PACKING],
    submenu: None,
};
static GO_FROM_GRID: Menu = Menu {
    name: "Go",
    icon: Icon::Signpost,
    runs: &[&[Command::GoTo, Command::Contents, Command::Bookmark], VOLUMES],
    submenu: None,
};
static GRID_VIEW: Menu = Menu {
    name: "View",
    icon: Icon::Eye,
    runs: &[ZOOM_STEPS, &[Read(Action::Mirror), Command::Overview], &[Command::Night, Command::Fullscreen]],
    submenu: None,
};
static PAGES: Menu = Menu {
    name: "Pages",
    icon: Icon::Files,
    runs: &[
        &[Arr(Arrange::SelectAll), Arr(Arrange::Hide)],
        &[Arr(Arrange::Cover), Arr(Arrange::Chapter), Mend(MendCommand::Number)],
        PINS,
    ],
    submenu: None,
};
pub static PIN: Menu = Menu { name: "Pin", icon: Icon::Pin, runs: &[PINS], submenu: None };
pub static ORDER: Menu = Menu {
    name: "Order",
    icon: Icon::ArrowDownUp,
    runs: &[
        &[Arr(Arrange::Move(Backward)), Arr(Arrange::Move(Forward))],
        &[
            Mend(MendCommand::Reverse),
            Mend(MendCommand::Interleave { is_second_pass_reversed: false }),
            Mend(MendCommand::Interleave { is_second_pass_reversed: true }),
        ],
    ],
    submenu: None,
};

// In the library.

static LIBRARY: Menu = Menu {
    name: "Library",
    icon: Icon::LibraryBig,
    runs: &[
        &[Library(LibraryCommand::AddFolder), Library(LibraryCommand::Import), Library(LibraryCommand::Scan)],
        &[Library(LibraryCommand::ShowNext(Forward)), Library(LibraryCommand::ShowNext(Backward))],
    ],
    submenu: None,
};
static BOOKS: Menu = Menu {
    name: "Books",
    icon: Icon::Book,
    runs: &[
        &[Library(LibraryCommand::About), Library(LibraryCommand::Rename)],
        &[
            Library(LibraryCommand::ToggleRead),
            Library(LibraryCommand::ToggleFavourite),
            Library(LibraryCommand::AddToList),
        ],
        &[Arr(Arrange::SelectAll), Library(LibraryCommand::Remove)],
    ],
    submenu: None,
};
static LIBRARY_VIEW: Menu =
    Menu { name: "View", icon: Icon::Eye, runs: &[ZOOM_STEPS, &[Command::Night, Command::Fullscreen]], submenu: None };

static READING: [&Menu; 7] = [&BOOK, &GO, &TURN, &LAYOUT, &ZOOM, &VIEW, &EDIT];
static EDITING_PANELS: [&Menu; 4] = [&PANELS, &GO, &ZOOM, &PLAIN_EDIT];
static CROPPING: [&Menu; 4] = [&MEND, &GO, &ZOOM, &PLAIN_EDIT];
static ALL_PAGES: [&Menu; 7] = [&WHOLE_BOOK, &GO_FROM_GRID, &GRID_VIEW, &PLAIN_EDIT, &PAGES, &ORDER, &MEND];
static HOME: [&Menu; 3] = [&LIBRARY, &BOOKS, &LIBRARY_VIEW];

/// The main menu's submenus.
pub fn menus_of(screen: &Screen) -> &'static [&'static Menu] {
    match screen {
        Screen::Reader(tools) if tools.edits_panels => &EDITING_PANELS,
        Screen::Reader(tools) if tools.crops => &CROPPING,
        Screen::Reader(_) => &READING,
        Screen::Overview(_) => &ALL_PAGES,
        Screen::Home => &HOME,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::input::commands::{entries, entry_of};

    fn all_menus() -> impl Iterator<Item = &'static Menu> {
        [&READING[..], &EDITING_PANELS, &CROPPING, &ALL_PAGES, &HOME, &[&OPEN]].concat().into_iter()
    }

    #[test]
    fn no_menu_is_long() {
        for menu in all_menus() {
            assert!(menu.runs.concat().len() + usize::from(menu.submenu.is_some()) <= 9, "{}", menu.name);
        }
    }

    #[test]
    fn every_command_is_in_a_menu_unless_it_has_a_button_or_a_gesture() {
        let commands = all_menus().flat_map(|menu| menu.runs.concat()).chain(ALWAYS.clone());
        let in_menus: Vec<_> = commands.map(|command| entry_of(&command).name).collect();
        let others: Vec<_> = entries().map(|entry| entry.name).filter(|name| !in_menus.contains(name)).collect();
        assert_eq!(others, ["shelf", "left", "right", "up", "down", "next-hit", "previous-hit", "choose", "escape"]);
    }
}
