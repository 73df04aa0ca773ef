//! Which commands can be given just now, and which switches are on.

use super::{Arrange, Command, LibraryCommand, MendCommand, PageCommand, PanelCommand, Screen, Session, TextCommand};
use crate::book::{Direction, Layout};
use crate::library::StripPlace;
use crate::reader::Action;

/// How a command's control looks just now.
#[derive(Clone, Copy, Debug)]
pub struct CommandState {
    pub is_enabled: bool,
    /// For a command that switches something.
    pub is_on: Option<bool>,
}

impl<T> Session<T> {
    pub fn command_state(&self, command: &Command) -> CommandState {
        CommandState { is_enabled: self.is_enabled(command), is_on: self.is_on(command) }
    }

    pub(super) fn is_enabled(&self, command: &Command) -> bool {
        let is_home = matches!(self.screen, Screen::Home);
        let is_reading = matches!(self.screen, Screen::Reader(_));
        let book = self.books.active().filter(|_| !is_home);
        let editable = book.and(self.books.editable());
        match command {
            Command::Arrange(Arrange::Undo) => editable.is_some_and(|book| book.editor.can_undo()),
            Command::Arrange(Arrange::Redo) => editable.is_some_and(|book| book.editor.can_redo()),
            Command::Arrange(Arrange::SelectAll) if is_home => true,
            Command::Arrange(Arrange::SelectAll) | Command::Text(TextCommand::SelectingTool) if is_reading => {
                self.per_book.text.has_words()
            }
            Command::Mend(MendCommand::Reverse | MendCommand::Interleave { .. } | MendCommand::Number)
                if is_reading =>
            {
                false
            }
            Command::Mend(_) => editable.is_some() && self.per_book.mending.is_idle(),
            Command::Panels(PanelCommand::Edit) => editable.is_some(),
            Command::Panels(PanelCommand::Join) => self.selected_panels().is_some_and(|(_, count)| count > 1),
            Command::Panels(
                PanelCommand::SplitAcross(_)
                | PanelCommand::SplitDown(_)
                | PanelCommand::Move(_)
                | PanelCommand::Remove,
            ) => self.selected_panels().is_some(),
            Command::Panels(PanelCommand::Reset) => editable
                .is_some_and(|book| book.reader.open_pages().iter().any(|page| !book.page(page).own_panels.is_empty())),
            Command::Panels(_) => editable.is_some() && self.is_editing_panels(),

            Command::Text(TextCommand::SelectingTool) => false,
            Command::Text(TextCommand::Copy) => self.per_book.text.has_selection(),
            Command::Text(TextCommand::Recognise) => editable.is_some(),
            Command::Text(_) => book.is_some(),
            Command::Library(LibraryCommand::AddFolder | LibraryCommand::Import | LibraryCommand::Scan) => true,
            Command::Library(
                LibraryCommand::ToggleRead
                | LibraryCommand::Mark(_)
                | LibraryCommand::ToggleFavourite
                | LibraryCommand::AddToList
                | LibraryCommand::Rename
                | LibraryCommand::About,
            ) => self.home().is_some_and(|home| !home.view().tiles.is_empty()),
            Command::Library(LibraryCommand::Remove) => self.home().is_some_and(|home| home.removal().is_some()),
            Command::Library(_) => is_home,
            Command::Arrange(Arrange::Toggle)
            | Command::Write(_)
            | Command::Details
            | Command::Bookmark
            | Command::NoteBookmark(..)
            | Command::RemoveBookmark(_)
            | Command::OnPage(..)
            | Command::Adjust(_)
            | Command::AutoLevels
            | Command::Invert
            | Command::Problems
            | Command::Overview => editable.is_some(),
            Command::Arrange(_) => editable.is_some() && matches!(self.screen, Screen::Overview(_)),
            Command::Adjustments => editable.is_some() && matches!(self.screen, Screen::Reader(_)),
            Command::Read(Action::ZoomIn | Action::ZoomOut | Action::ResetZoom) if is_home => true,
            // These would move the place behind the grid.
            Command::Read(Action::Retrace(_) | Action::Play) => {
                book.is_some() && matches!(self.screen, Screen::Reader(_))
            }
            Command::Volume(way) => book.is_some() && self.books.neighbour(*way).is_some(),
            Command::Read(_) | Command::Point(_) | Command::Contents | Command::GoTo | Command::Loupe => book.is_some(),
            _ => true,
        }
    }

    fn is_on(&self, command: &Command) -> Option<bool> {
        let book = self.books.active();
        let mode = book.map(|book| book.reader.mode()).unwrap_or_default();
        let player = book.map(|book| book.reader.player()).unwrap_or_default();
        Some(match command {
            Command::Read(Action::ToggleSpread) => mode.layout == Layout::Spread,
            Command::Read(Action::SetLayout(layout)) => mode.layout == *layout,
            Command::Read(Action::ToggleScroll) => mode.layout == Layout::Scroll,
            Command::Read(Action::TogglePanels) => mode.layout == Layout::Panels,
            Command::Panels(PanelCommand::Edit) => self.is_editing_panels(),
            Command::Mend(MendCommand::CropByHand) => self.is_cropping(),
            Command::Read(Action::Mirror) => mode.direction == Direction::RightToLeft,
            Command::Read(Action::ShiftPairing) => mode.is_shifted,
            Command::Read(Action::SplitWidePages) => mode.splits_wide_pages,
            Command::Read(Action::TrimMargins) => mode.trims_margins,
            Command::Read(Action::SetFit(fit)) => {
                mode.fit == *fit && book.is_some_and(|book| book.reader.zoom() == 1.0)
            }
            Command::Read(Action::Play) => player.is_playing(),
            Command::Read(Action::Loop) => player.loops,
            Command::Bookmark => book.is_some_and(|book| !book.open_bookmarks().is_empty()),
            Command::OnPage(index, PageCommand::Bookmark) => {
                book.and_then(|book| Some(book.is_bookmarked(book.book().pages.get(index.0)?)))?
            }
            Command::AutoLevels => book.is_some_and(|book| book.adjustments().auto_levels),
            Command::Invert => book.is_some_and(|book| book.adjustments().inverted),
            Command::Adjustments => matches!(self.screen, Screen::Reader(tools) if tools.is_adjusting),
            Command::StripAtSide => self.settings().strip && self.settings().strip_place != StripPlace::Bottom,
            Command::Text(TextCommand::Find) => self.per_book.text.search().is_some(),
            Command::Text(TextCommand::SelectingTool) => self.per_book.text.is_selecting(),
            Command::Text(TextCommand::Recognise) => self.per_book.text.recognised().is_some(),
            Command::Strip => self.settings().strip,
            Command::Night => self.settings().night,
            Command::Fullscreen => self.host.is_fullscreen,
            Command::Loupe => matches!(self.screen, Screen::Reader(tools) if tools.has_loupe),
            Command::Overview => matches!(self.screen, Screen::Overview(_)),
            Command::Home => matches!(self.screen, Screen::Home),
            Command::Arrange(Arrange::Toggle) => matches!(&self.screen, Screen::Overview(it) if it.is_arranging),
            _ => return None,
        })
    }
}
