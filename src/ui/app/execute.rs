//! Carrying out commands, and the answers to sheets.

use eframe::egui::{self, Modifiers, ViewportCommand};

use super::books::Departure;
use super::{App, Screen, is_fullscreen};
use crate::book::{Direction, Edit, Layout, Metadata};
use crate::reader::Action;
use crate::store::StoredPath;
use crate::turn::Way;
use crate::ui::commands::{Arrange, Command, Write};
use crate::ui::controls::Standing;
use crate::ui::errand::Purpose;
use crate::ui::overview::Overview;
use crate::ui::sheets::{Answer, Contents, Details, Prompt, Question, Sheet};
use crate::ui::shelf::{Choice, Shelf};

impl App {
    pub(super) fn standing(&self, ctx: &egui::Context, command: Command) -> Standing {
        let (reading, settings) = (self.books.reading.as_deref(), self.settings());
        let (mode, player) = (
            reading.map(|it| it.reader.mode()).unwrap_or_default(),
            reading.map(|it| it.reader.player()).unwrap_or_default(),
        );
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
            Command::Volume(way) => book.is_some() && self.books.neighbours[usize::from(way == Way::Forward)].is_some(),
            Command::Read(_) | Command::Contents | Command::GoTo | Command::Loupe => book.is_some(),
            _ => true,
        };
        Standing { is_enabled, is_on }
    }

    pub(super) fn execute(&mut self, ctx: &egui::Context, command: Command, modifiers: Modifiers) {
        if self.steer_grid(ctx, command, modifiers) || !self.standing(ctx, command).is_enabled {
            return;
        }
        let settings = self.store.settings.get();
        match command {
            Command::OpenFolder => self.ask_for_path(Purpose::OpenFolder),
            Command::OpenFile => self.ask_for_path(Purpose::OpenFile),
            Command::OpenTyped => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Path(Purpose::OpenFile), String::new())))
            }
            Command::OpenSample => self.open(ctx, None),
            Command::Volume(way) => self.open(ctx, self.books.neighbours[usize::from(way == Way::Forward)].clone()),
            Command::Write(what) => self.write(what),
            Command::Shelf => self.next_shelf(),
            Command::Strip => {
                let is_on = !settings.strip;
                self.store.settings.change(move |settings| settings.strip = is_on);
            }
            Command::Night => {
                let is_on = !settings.night;
                self.store.settings.change(move |settings| settings.night = is_on);
            }
            Command::Fullscreen => ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_fullscreen(ctx))),
            Command::Settings => self.sheet = Some(Sheet::Settings),
            Command::Help => self.sheet = Some(Sheet::Keys(None)),
            Command::Escape => self.escape(ctx),
            Command::Quit => self.depart(ctx, Departure::Quit),
            command => self.execute_on_book(command),
        }
    }

    /// In a grid the reading keys move the cursor. Returns whether the command was used up.
    fn steer_grid(&mut self, ctx: &egui::Context, command: Command, modifiers: Modifiers) -> bool {
        let choice = match (&mut self.screen, command, &self.books.reading) {
            (Screen::Overview(overview), Command::Read(action), Some(reading)) => {
                return overview.steer(action, modifiers, reading);
            }
            (Screen::Shelf(shelf), Command::Read(action), _) => return shelf.grid.steer(action),
            (Screen::Shelf(shelf), Command::Choose, _) => shelf.chosen(),
            (Screen::Shelf(shelf), Command::Arrange(Arrange::Hide), _) => shelf.remove(shelf.grid.cursor),
            _ => return false,
        };
        choice.into_iter().for_each(|choice| self.take_choice(ctx, choice));
        true
    }

    pub(super) fn take_choice(&mut self, ctx: &egui::Context, choice: Choice) {
        match choice {
            Choice::Open(path)
                if self.books.reading.as_ref().is_some_and(|it| it.volume.location.path() == Some(&path)) =>
            {
                self.back_to_reading()
            }
            Choice::Open(path) => self.open(ctx, Some(path)),
            Choice::Removed(path) => {
                let path = StoredPath::new(&path);
                self.store.library.change(move |library| library.take_off_shelf(&path));
                self.notices.tell("Taken off the shelf. Its files, place and bookmarks are kept.");
            }
        }
    }

    fn execute_on_book(&mut self, command: Command) {
        let Some(reading) = &mut self.books.reading else { return };
        match (command, &mut self.screen) {
            (Command::Read(Action::ToggleSpread), _) if reading.reader.layout() != reading.reader.mode().layout => {
                self.notices.tell("The window is too narrow for two pages.");
            }
            (Command::Read(action), screen) => {
                if let Screen::Book(book) = screen {
                    book.desk.stop_hovering();
                }
                reading.reader.act(action);
            }
            (Command::Loupe, Screen::Book(book)) => book.has_loupe ^= true,
            (Command::Bookmark, _) => reading.toggle_bookmark(&mut self.store.library),
            (Command::Contents, _) => self.sheet = Some(Sheet::Contents(Contents::new(reading))),
            (Command::GoTo, _) => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(
                    Question::Page { count: reading.reader.page_count() },
                    String::new(),
                )))
            }
            (Command::Details, _) => self.sheet = Some(Sheet::Details(Details::new(reading.metadata()))),
            (Command::Choose, Screen::Overview(overview)) => {
                let page = overview.chosen(reading);
                self.go_to(page);
            }
            (Command::Overview, Screen::Overview(_)) => self.back_to_reading(),
            (Command::Arrange(Arrange::Undo), _) => reading.edit(|editor| editor.undo()),
            (Command::Arrange(Arrange::Redo), _) => reading.edit(|editor| editor.redo()),
            (Command::Arrange(Arrange::Toggle), Screen::Overview(overview)) => overview.is_arranging ^= true,
            (Command::Overview | Command::Arrange(Arrange::Toggle), screen) => {
                reading.reader.let_go();
                *screen = Screen::Overview(Overview::new(reading, command != Command::Overview).into());
            }
            (Command::Arrange(Arrange::Chapter), Screen::Overview(overview)) => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Chapter, overview.chapter_title(reading))));
            }
            (Command::Arrange(arrange), Screen::Overview(overview)) => overview.arrange(arrange, reading),
            _ => {}
        }
    }

    /// From a book to the folder's shelf that it was taken from, then to the recent books, then back.
    fn next_shelf(&mut self) {
        let (library, open) =
            (self.store.library.get(), self.books.reading.as_ref().map(|it| it.volume.location.path()));
        let series = self.series.clone().filter(|(_, books)| books.iter().any(|book| open == Some(Some(book))));
        self.screen = match (&self.screen, series) {
            (Screen::Shelf(shelf), _) if shelf.is_recent && open.is_some() => return self.back_to_reading(),
            (Screen::Shelf(_), _) | (_, None) => Screen::Shelf(Shelf::of_recent(library, &self.wake).into()),
            (_, Some((folder, books))) => Screen::Shelf(Shelf::of_folder(&folder, books, library, &self.wake).into()),
        };
    }

    fn back_to_reading(&mut self) {
        self.screen = Screen::Book(Box::default());
    }

    pub(super) fn go_to(&mut self, page: usize) {
        self.books.reading.iter_mut().for_each(|reading| reading.reader.act(Action::GoTo(page)));
        if !matches!(self.screen, Screen::Book(_)) {
            self.back_to_reading();
        }
    }

    /// Undoes the nearest thing that stands between the user and plain reading.
    fn escape(&mut self, ctx: &egui::Context) {
        match (&mut self.screen, &mut self.books.reading) {
            _ if self.notices.dismiss() => {}
            (Screen::Overview(_) | Screen::Shelf(_), Some(_)) => self.back_to_reading(),
            (Screen::Book(book), _) if book.has_loupe => book.has_loupe = false,
            (_, Some(reading)) if reading.reader.player().is_playing() => reading.reader.act(Action::Play),
            _ => ctx.send_viewport_cmd(ViewportCommand::Fullscreen(false)),
        }
    }

    pub(super) fn take_answer(&mut self, ctx: &egui::Context, answer: Answer) {
        match answer {
            Answer::Nothing => self.books.departure = None,
            Answer::GoTo(page) => self.go_to(page),
            Answer::Open(request) => self.start_opening(request),
            Answer::Path(purpose, path) => self.use_path(ctx, purpose, path, crate::export::Overwrite::IfSame),
            Answer::Chapter(title) => {
                if let (Screen::Overview(overview), Some(reading)) = (&mut self.screen, &mut self.books.reading) {
                    overview.apply(&Edit::Chapter(title), reading);
                }
            }
            Answer::Write(order) => self.start_writing(order),
            Answer::Details { metadata, saves } => {
                self.set_details(metadata);
                if saves {
                    self.write(Write::Save);
                }
            }
            Answer::SaveAndLeave => self.write(Write::Save),
            Answer::Leave => self.leave(ctx),
        }
    }

    /// The reader takes up a direction or a layout that the book has just been given.
    fn set_details(&mut self, metadata: Metadata) {
        let Some(reading) = &mut self.books.reading else { return };
        let (before, mode) = (&reading.book().metadata, reading.reader.mode());
        let mirrors = metadata.direction != mode.direction;
        let toggles =
            metadata.is_scrolled != before.is_scrolled && metadata.is_scrolled == Some(mode.layout != Layout::Scroll);
        reading.edit(|editor| editor.change(|book| book.metadata = metadata));
        [(mirrors, Action::Mirror), (toggles, Action::ToggleScroll)]
            .into_iter()
            .filter(|it| it.0)
            .for_each(|it| reading.reader.act(it.1));
    }
}
