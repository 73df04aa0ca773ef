//! Leaving one book, and what happens as the next arrives or is refused.

use std::path::PathBuf;

use super::books::{Event, Permissions};
use super::notices::Subject;
use super::opening::{BookThread, OpenRequest};
use super::per_book::PerBook;
use super::saving::Saving;
use super::{Answer, Dialog, Effect, OpenDialog, Screen, Session};
use crate::display::complain;
use crate::source::{self, Collection};

/// Where the user is going from the open book.
#[derive(Clone)]
pub enum Departure {
    Quit,
    Open(OpenRequest),
}

impl<T: Send + 'static> Session<T> {
    /// `None` is the sample book.
    pub(super) fn open(&mut self, path: Option<PathBuf>) {
        self.depart(Departure::Open(OpenRequest { path, ..OpenRequest::default() }));
    }

    /// Waits for a file that is being written, and asks first if leaving would lose changes.
    pub(super) fn depart(&mut self, departure: Departure) {
        if let Saving::Writing { job, .. } = &mut self.saving {
            job.then = Some(departure);
            return;
        }
        if matches!(&self.dialog, Some(OpenDialog { dialog: Dialog::EditDetails(_), .. })) && self.has_unsaved_changes()
        {
            // Typed details join the changes. If they are not valid, their dialog stays and says why.
            self.take_answer(Answer::No);
            if self.dialog.is_some() {
                return;
            }
        }
        self.dialog = None;
        if self.has_unsaved_changes() {
            self.show_dialog(Dialog::Unsaved(departure));
        } else {
            self.leave(departure);
        }
    }

    pub(super) fn leave(&mut self, departure: Departure) {
        // Its result would be a change that nobody is asked about.
        self.stop_mending();
        match departure {
            Departure::Quit => {
                self.persist();
                self.books.close();
                self.host.effects.push(Effect::Quit);
            }
            Departure::Open(request) => self.start_opening(request),
        }
    }

    pub(super) fn start_opening(&mut self, request: OpenRequest) {
        self.books.begin_opening(BookThread::start(request, &self.store, self.host.viewport, self.host.wake.clone()));
    }

    pub(super) fn poll_books(&mut self) {
        let may_replace = !self.saving.is_writing();
        let refers_to_pages = self.dialog.as_ref().is_some_and(|open| {
            matches!(open.dialog, Dialog::Changes(_) | Dialog::Contents | Dialog::RemoveBookmarks(..))
        });
        let may_refresh = may_replace && !refers_to_pages && self.per_book.mending.is_idle();
        let permissions = Permissions { may_replace, may_refresh };
        for event in self.books.poll(permissions, &self.store.records) {
            match event {
                Event::Replaced => {
                    // What was being asked was about the last book.
                    self.back_to_reading();
                    self.dialog = None;
                    self.per_book = PerBook::default();
                    self.saving.forget_book();
                    self.notices.forget_book();
                }
                Event::Opened { draft: Some(draft), restores_draft: true } => self.restore(*draft),
                Event::Opened { draft: Some(draft), restores_draft: false } => self.show_dialog(Dialog::Draft(*draft)),
                Event::Opened { draft: None, .. } => {}
                Event::Refreshed(new_ids) => {
                    self.notices.withdraw(Subject::LostBook);
                    self.per_book.change_ids(&new_ids);
                    if let Screen::Overview(overview) = &mut self.screen {
                        overview.change_ids(&new_ids);
                    }
                }
                Event::Lost(error) => self.notices.warn_of(
                    Subject::LostBook,
                    &format!("The book can no longer be opened: {error}. Your place is kept."),
                ),
                Event::Overwritten(request) => {
                    if self.has_unsaved_changes() {
                        self.notices.warn("Another book has replaced this file. Your unsaved changes are offered again if the old one comes back.");
                    }
                    self.store.drafts.abandon();
                    self.books.close();
                    self.start_opening(request);
                }
                Event::Collection(collection) => self.show_collection(collection),
                Event::Refused(error, request) => self.refuse(&error, request),
            }
        }
        if self.books.active().is_none() {
            self.per_book = PerBook::default();
        }
    }

    fn refuse(&mut self, error: &source::Error, request: OpenRequest) {
        if self.books.active().is_none() && !matches!(self.screen, Screen::Home) {
            self.show_home();
        }
        if error.is_about_password() {
            let is_retry = request.password.is_some();
            self.show_dialog(Dialog::Password(request));
            if let Some(open) = self.dialog.as_mut().filter(|_| is_retry) {
                open.complaint = Some("That password is wrong.".into());
            }
        } else if let (source::Error::NotFound, Some(name), Some(path)) =
            (error.cause(), &request.away_name, &request.path)
        {
            self.notices.warn_of_book(format!("{name} is away: nothing is at {}. Its place is kept.", path.display()));
        } else {
            let text = format!("{}: {error}", request.path.unwrap_or_default().display());
            complain(&text);
            self.show_dialog(Dialog::Message { title: "This cannot be opened".into(), text });
        }
    }

    fn show_collection(&mut self, collection: Collection) {
        let mut faults = collection.problems.clone();
        faults.retain(|problem| problem.kind.is_unsound());
        if let Some(text) = super::problem_report::first_and_count(&faults) {
            self.notices.warn_of_book(text);
        }
        self.show_opened_folder(collection);
    }
}
