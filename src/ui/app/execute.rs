//! Carrying out commands, and the answers to sheets.

use eframe::egui::{self, Modifiers, ViewportCommand};

use super::visiting::Departure;
use super::{App, Screen};
use crate::book::Edit;
use crate::reader::Action;
use crate::store::StoredPath;
use crate::ui::commands::{Arrange, Command, Write};
use crate::ui::errand::Purpose;
use crate::ui::overview::Overview;
use crate::ui::sheets::{Answer, Contents, Details, Prompt, Question, Sheet};
use crate::ui::shelf::Choice;
use crate::ui::shell::is_fullscreen;

impl App {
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
            Command::Volume(way) => self.open(ctx, self.books.neighbour(way).map(Into::into)),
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
        let choice = match (&mut self.screen, command, self.books.reading()) {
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
            Choice::Open(path) if self.books.reading().is_some_and(|it| it.volume.location.path() == Some(&path)) => {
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
        let Some(reading) = self.books.reading_mut() else { return };
        match (command, &mut self.screen) {
            (Command::Read(Action::ToggleSpread), _) if reading.reader.layout() != reading.reader.mode().layout => {
                self.notices.tell("The window is too narrow for two pages.");
            }
            (Command::Read(action), screen) => {
                if let Screen::Book(book) = screen {
                    book.desk.stop_hovering();
                }
                reading.act(action);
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
            (Command::Overview | Command::Arrange(Arrange::Toggle), _) => {
                let overview = Overview::new(reading, command != Command::Overview);
                self.set_screen(Screen::Overview(overview.into()));
            }
            (Command::Arrange(Arrange::Chapter), Screen::Overview(overview)) => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Chapter, overview.chapter_title(reading))));
            }
            (Command::Arrange(arrange), Screen::Overview(overview)) => overview.arrange(arrange, reading),
            _ => {}
        }
    }

    pub(super) fn go_to(&mut self, page: usize) {
        self.books.reading_mut().into_iter().for_each(|reading| reading.reader.act(Action::GoTo(page)));
        if !matches!(self.screen, Screen::Book(_)) {
            self.back_to_reading();
        }
    }

    /// Undoes the nearest thing that stands between the user and plain reading.
    fn escape(&mut self, ctx: &egui::Context) {
        match (&mut self.screen, self.books.reading_mut()) {
            _ if self.notices.dismiss() => {}
            (Screen::Overview(_) | Screen::Shelf(_), Some(_)) => self.back_to_reading(),
            (Screen::Book(book), _) if book.has_loupe => book.has_loupe = false,
            (_, Some(reading)) if reading.reader.player().is_playing() => reading.reader.act(Action::Play),
            _ => ctx.send_viewport_cmd(ViewportCommand::Fullscreen(false)),
        }
    }

    pub(super) fn take_answer(&mut self, ctx: &egui::Context, answer: Answer) {
        match answer {
            Answer::Nothing => self.stay(),
            Answer::GoTo(page) => self.go_to(page),
            Answer::Open(request) => self.start_opening(request),
            Answer::Path(purpose, path) => self.use_path(ctx, purpose, path, crate::export::Overwrite::IfSame),
            Answer::Chapter(title) => {
                if let (Screen::Overview(overview), Some(reading)) = (&mut self.screen, self.books.reading_mut()) {
                    overview.apply(&Edit::Chapter(title), reading);
                }
            }
            Answer::Write(order) => self.start_writing(order),
            Answer::Details { metadata, saves } => {
                self.books.reading_mut().into_iter().for_each(|reading| reading.set_details(metadata.clone()));
                if saves {
                    self.write(Write::Save);
                }
            }
            Answer::SaveAndLeave => self.write(Write::Save),
            Answer::Leave => self.leave(ctx),
        }
    }
}
