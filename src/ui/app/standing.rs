//! Which commands can be given just now, and which switches are on.

use eframe::egui;

use super::{App, Screen};
use crate::book::{Direction, Layout};
use crate::reader::Action;
use crate::ui::commands::{Arrange, Command};
use crate::ui::controls::Standing;
use crate::ui::shell::is_fullscreen;

impl App {
    pub(super) fn standing(&self, ctx: &egui::Context, command: Command) -> Standing {
        let reading = self.books.reading();
        let settings = self.settings();
        let mode = reading.map(|it| it.reader.mode()).unwrap_or_default();
        let player = reading.map(|it| it.reader.player()).unwrap_or_default();
        let is_on = match (command, &self.screen) {
            (Command::Read(Action::ToggleSpread), _) => Some(mode.layout == Layout::Spread),
            (Command::Read(Action::SetLayout(layout)), _) => Some(mode.layout == layout),
            (Command::Read(Action::ToggleScroll), _) => Some(mode.layout == Layout::Scroll),
            (Command::Read(Action::Mirror), _) => Some(mode.direction == Direction::RightToLeft),
            (Command::Read(Action::ShiftPairing), _) => Some(mode.is_shifted),
            (Command::Read(Action::SplitWidePages), _) => Some(mode.splits_wide_pages),
            (Command::Read(Action::TrimMargins), _) => Some(mode.trims_margins),
            (Command::Read(Action::SetFit(fit)), _) => Some(mode.fit == fit),
            (Command::Read(Action::Play), _) => Some(player.is_playing()),
            (Command::Read(Action::Loop), _) => Some(player.loops),
            (Command::Bookmark, _) => Some(reading.is_some_and(|it| it.has_open_bookmark())),
            (Command::Strip, _) => Some(settings.strip),
            (Command::Night, _) => Some(settings.night),
            (Command::Fullscreen, _) => Some(is_fullscreen(ctx)),
            (Command::Loupe, screen) => Some(matches!(screen, Screen::Book(book) if book.has_loupe)),
            (Command::Overview, screen) => Some(matches!(screen, Screen::Overview(_))),
            (Command::Shelf, screen) => Some(matches!(screen, Screen::Shelf(_))),
            (Command::Arrange(Arrange::Toggle), screen) => {
                Some(matches!(screen, Screen::Overview(it) if it.is_arranging))
            }
            _ => None,
        };
        let book = reading.filter(|_| !matches!(self.screen, Screen::Shelf(_)));
        let whole = book.and(self.books.whole());
        let is_enabled = match command {
            Command::Arrange(Arrange::Undo) => whole.is_some_and(|it| it.editor.can_undo()),
            Command::Arrange(Arrange::Redo) => whole.is_some_and(|it| it.editor.can_redo()),
            Command::Arrange(Arrange::Toggle)
            | Command::Write(_)
            | Command::Details
            | Command::Bookmark
            | Command::Overview => whole.is_some(),
            Command::Arrange(_) => whole.is_some() && matches!(self.screen, Screen::Overview(_)),
            Command::Volume(way) => book.is_some() && self.books.neighbour(way).is_some(),
            Command::Read(_) | Command::Contents | Command::GoTo | Command::Loupe => book.is_some(),
            _ => true,
        };
        Standing { is_enabled, is_on }
    }
}
