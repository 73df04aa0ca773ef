//! Going from one book to the next, and following what the open one's thread reports.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, ViewportCommand};

use super::{App, Screen};
use crate::source::{self, Volume};
use crate::store::{Library, Stored};
use crate::ui::opening::{News, Opening, Request};
use crate::ui::reading::Reading;
use crate::ui::sheets::{Prompt, Question, Sheet};
use crate::ui::shelf::Shelf;

#[derive(Default)]
pub(super) struct Books {
    pub reading: Option<Box<Reading>>,
    /// The volumes before and after it.
    pub neighbours: [Option<PathBuf>; 2],
    /// The thread of the book being read, and that of one which will replace it if it opens.
    current: Option<Opening>,
    coming: Option<Opening>,
    /// The book being read is only the first pages of itself.
    is_preview: bool,
    awaits_details: bool,
    /// The folder's new state, held back while there are unsaved changes.
    changed: Option<Arc<Volume>>,
    /// Where the user was going when asked about unsaved changes.
    pub departure: Option<Departure>,
}

pub(super) enum Departure {
    Quit,
    Open(Request),
}

impl Books {
    pub fn starting_with(coming: Option<Opening>) -> Self {
        Self { coming, ..Self::default() }
    }

    pub fn is_opening(&self) -> bool {
        self.coming.is_some() || self.is_preview
    }

    pub fn is_idle(&self) -> bool {
        !self.is_opening() && !self.awaits_details && self.reading.as_ref().is_none_or(|reading| reading.is_idle())
    }

    /// The book, if it can be changed or written: all of it is known, and no other is about to replace it.
    pub fn whole(&self) -> Option<&Reading> {
        self.reading.as_deref().filter(|_| !self.is_opening())
    }

    pub fn remember(&mut self, library: &mut Stored<Library>) {
        if let Some(reading) = self.reading.as_mut().filter(|_| !self.is_preview) {
            reading.remember(library);
        }
    }

    fn has_unsaved_changes(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.editor.is_changed())
    }
}

impl App {
    pub(super) fn open(&mut self, ctx: &egui::Context, path: Option<PathBuf>) {
        self.depart(ctx, Departure::Open(Request { path, ..Request::default() }));
    }

    /// Asks first if that would lose changes.
    pub(super) fn depart(&mut self, ctx: &egui::Context, departure: Departure) {
        self.books.departure = Some(departure);
        if self.books.has_unsaved_changes() {
            self.sheet = Some(Sheet::Unsaved);
        } else {
            self.leave(ctx);
        }
    }

    pub(super) fn leave(&mut self, ctx: &egui::Context) {
        match self.books.departure.take() {
            Some(Departure::Quit) => {
                self.books = Books::default();
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Some(Departure::Open(request)) => self.start_opening(request),
            None => {}
        }
    }

    pub(super) fn start_opening(&mut self, request: Request) {
        self.books.coming =
            Some(Opening::start(request, self.store.latest_library(), self.surroundings, self.wake.clone()));
    }

    pub(super) fn follow_books(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && self.books.has_unsaved_changes() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.depart(ctx, Departure::Quit);
        }
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.open(ctx, Some(path));
        }
        if let Some(news) = self.books.coming.as_ref().filter(|_| self.writing.is_idle()).and_then(Opening::next) {
            let coming = self.books.coming.take();
            if let News::Failed(error) = news {
                return self.refuse(error, coming.map(|it| it.request.clone()).unwrap_or_default());
            }
            self.books = Books { current: coming, awaits_details: true, ..Books::default() };
            // What was being asked was about the last book.
            (self.screen, self.sheet) = (Screen::Book(Box::default()), None);
            self.writing.forget_dialog();
            self.notices.dismiss_news();
            self.take_news(news);
        }
        while let Some(news) = self.books.current.as_ref().and_then(Opening::next) {
            self.take_news(news);
        }
        let is_free = !self.books.has_unsaved_changes() && self.writing.is_idle() && self.sheet.is_none();
        if let Some((reading, volume)) = self.books.reading.as_mut().zip(self.books.changed.take_if(|_| is_free)) {
            if let Screen::Overview(overview) = &mut self.screen {
                overview.follow(reading, &volume);
            }
            reading.refresh(volume);
            self.greet();
        }
    }

    fn take_news(&mut self, news: News) {
        let books = &mut self.books;
        match news {
            News::Preview(reading) => (books.reading, books.is_preview) = (Some(reading), true),
            News::Opened(whole) => {
                match &mut books.reading {
                    Some(preview) => preview.complete(*whole),
                    None => books.reading = Some(whole),
                }
                books.is_preview = false;
                self.greet();
            }
            News::Failed(error) => {
                let request = books.current.as_ref().map(|it| it.request.clone()).unwrap_or_default();
                self.books = Books::default();
                self.refuse(error, request);
            }
            News::Details { marks, neighbours } => {
                (books.neighbours, books.awaits_details) = (neighbours, false);
                if let Some(reading) = &books.reading {
                    reading.memory.change(&mut self.store.library, move |record| record.marks.clone_from(&marks));
                }
            }
            News::Changed(Ok(volume)) => books.changed = Some(volume),
            News::Changed(Err(error)) => {
                self.notices.warn(format!("The book's folder can no longer be read: {error}. Your place is kept."))
            }
        }
    }

    /// Shelves a book that was just read from disk, and says what is amiss with it.
    fn greet(&mut self) {
        let Some(reading) = &self.books.reading else { return };
        reading.shelve(&mut self.store.library);
        *self.open_book.lock() = reading.manifest_path.as_deref().or(reading.volume.location.path()).map(Into::into);
        let volume = &reading.volume;
        volume.faults.iter().for_each(|fault| self.notices.warn(fault));
        if let Some(fault) = &volume.manifest_fault {
            self.notices.warn(format!("{fault}. The pages are in their natural order."));
        }
        match volume.new_pages.len() {
            0 => {}
            1 => self.notices.tell("1 page is new since the manifest was saved."),
            count => self.notices.tell(format!("{count} pages are new since the manifest was saved.")),
        }
    }

    fn refuse(&mut self, error: source::Error, request: Request) {
        let (path, library) = (request.path.clone().unwrap_or_default(), self.store.library.get());
        if self.books.reading.is_none() && !matches!(self.screen, Screen::Shelf(_)) {
            self.screen = Screen::Shelf(Shelf::of_recent(library, &self.wake).into());
        }
        match error {
            source::Error::Collection(books) => {
                self.screen = Screen::Shelf(Shelf::of_folder(&path, books.clone(), library, &self.wake).into());
                self.series = Some((path, books));
            }
            error if error.is_about_password() => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Password(request), String::new())))
            }
            error => {
                let text = format!("{}: {error}", path.display());
                crate::terminal::complain(&text);
                self.sheet = Some(Sheet::Message { title: "This cannot be opened".into(), text });
            }
        }
    }
}
