//! Leaving one book, and what the window does as the next arrives or is refused.

use std::path::PathBuf;

use eframe::egui::{self, ViewportCommand};

use super::{App, Screen};
use crate::ui::books::{Books, Event, Leeway};
use crate::ui::opening::{Opening, Refusal, Request};
use crate::ui::sheets::{Prompt, Question, Sheet};
use crate::ui::shelf::Shelf;

pub(super) enum Departure {
    Quit,
    Open(Request),
}

impl App {
    pub(super) fn open(&mut self, ctx: &egui::Context, path: Option<PathBuf>) {
        self.depart(ctx, Departure::Open(Request { path, ..Request::default() }));
    }

    /// Asks first if that would lose changes.
    pub(super) fn depart(&mut self, ctx: &egui::Context, departure: Departure) {
        self.departure = Some(departure);
        self.sheet = self.books.has_unsaved_changes().then_some(Sheet::Unsaved);
        if self.sheet.is_none() {
            self.leave(ctx);
        }
    }

    /// Goes where the user was going, if anywhere.
    pub(super) fn leave(&mut self, ctx: &egui::Context) {
        match self.departure.take() {
            Some(Departure::Quit) => {
                self.books = Books::default();
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Some(Departure::Open(request)) => self.start_opening(request),
            None => {}
        }
    }

    pub(super) fn stay(&mut self) {
        self.departure = None;
    }

    pub(super) fn start_opening(&mut self, request: Request) {
        self.books.expect(Opening::start(request, self.store.latest_library(), self.viewport, self.wake.clone()));
    }

    /// The window may be out of sight, so it is brought back for the question.
    pub(super) fn ask_before_closing(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && self.books.has_unsaved_changes() {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                ctx.send_viewport_cmd(command);
            }
            self.depart(ctx, Departure::Quit);
        }
    }

    pub(super) fn follow_books(&mut self, ctx: &egui::Context) {
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        // Opening a book closes any sheet, and this one holds what the user has typed.
        if let Some(path) = dropped.filter(|_| !matches!(self.sheet, Some(Sheet::Details(_)))) {
            self.open(ctx, Some(path));
        }
        let may_replace = !self.writing.is_writing();
        let leeway = Leeway { may_replace, may_refresh: may_replace && self.sheet.is_none() };
        for event in self.books.follow(leeway, &mut self.store.library) {
            match event {
                Event::Replaced => {
                    // What was being asked was about the last book.
                    self.back_to_reading();
                    self.sheet = None;
                    self.writing.forget_dialog();
                    self.notices.dismiss_news();
                }
                Event::Opened => self.greet(),
                Event::Refreshed(new_ids) => {
                    if let Screen::Overview(overview) = &mut self.screen {
                        overview.follow(&new_ids);
                    }
                    self.greet();
                }
                Event::Refused(error, request) => self.refuse(error, request),
                Event::Lost(error) => {
                    self.notices.warn(format!("The book's folder can no longer be read: {error}. Your place is kept."));
                }
            }
        }
    }

    /// Shelves a book that was just read from disk, and says what is amiss with it.
    fn greet(&mut self) {
        let Some(reading) = self.books.reading() else { return };
        reading.shelve(&mut self.store.library);
        let volume = &reading.volume;
        for problem in volume.problems.of(&volume.book).iter().filter(|it| it.page.is_none() && it.kind.is_loss()) {
            self.notices.warn(problem);
        }
        if let Some(error) = &volume.manifest_error {
            self.notices.warn(error);
        }
    }

    fn refuse(&mut self, error: Refusal, request: Request) {
        let path = request.path.clone().unwrap_or_default();
        if self.books.reading().is_none() && !matches!(self.screen, Screen::Shelf(_)) {
            self.show_shelf(Shelf::of_recent(self.store.library.get(), &self.wake));
        }
        match error {
            Refusal::Collection(books) => {
                self.show_shelf(Shelf::of_folder(&path, books.clone(), self.store.library.get(), &self.wake));
                self.series = Some((path, books));
            }
            Refusal::Error(error) if error.is_about_password() => {
                self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Password(request), String::new())))
            }
            error => {
                let text = format!("{}: {error}", path.display());
                crate::display::complain(&text);
                self.sheet = Some(Sheet::Message { title: "This cannot be opened".into(), text });
            }
        }
    }
}
