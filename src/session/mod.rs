//! The application without a window: which book is open, what is being asked or saved, and what is remembered.
//!
//! Input goes one way. The window draws from a [`Session`] and gives it [`Command`]s, which [`Session::apply`] alone
//! carries out. What only a window can do comes back as an [`Effect`]. `T` is what a picture becomes when it arrives.

mod active_book;
mod answer;
mod apply;
mod bookmarks;
mod books;
mod command;
mod command_state;
mod dialog;
mod editor;
mod guide;
mod home;
mod mending;
mod next_volume;
mod notices;
mod opening;
mod overview;
mod panel_editing;
mod per_book;
mod prefetch;
mod problem_report;
mod record_keeper;
mod resume;
mod saving;
mod switching;
mod text;
mod watch;
mod write_job;

use std::path::PathBuf;
use std::sync::Arc;

use crate::book::DetailsForm;
use crate::library::{Folders, Report, Settings, Store, Unsaved};
use crate::loader::Want;
use crate::picture::Picture;
use crate::reader::{Guidance, Viewport};
use crate::work::Wake;
pub use active_book::ActiveBook;
use books::Books;
pub use command::{Arrange, Command, Effect, GridCommand, PageCommand, PathPurpose, Picked, Selecting, Write};
pub use command_state::CommandState;
pub use dialog::{Answer, Dialog, OpenDialog, Review};
pub use home::{BookInfo, Filter, Home, LibraryCommand, NameForm, Order, Section, Shelf, ShelfQuery, Tile, View};
pub use mending::MendCommand;
use next_volume::NextCover;
pub use notices::{Notice, Notices, Warner};
use opening::OpenRequest;
pub use overview::Overview;
pub use panel_editing::PanelCommand;
use per_book::PerBook;
pub use prefetch::{THUMBNAIL_PT, small_picture_bounds, thumbnail_bounds};
pub use record_keeper::find_page;
pub use resume::Overrides;
use saving::Saving;
pub use text::{Highlight, Hit, Search, TextCommand, TextState};

/// What the command line asks of the window.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub book: Option<PathBuf>,
    pub overrides: Overrides,
    pub is_fullscreen: bool,
    /// No animation, whatever the settings say.
    pub no_animation: bool,
    /// Whether paths are asked for in the system's file dialogs, where it has them, rather than typed.
    pub has_dialogs: bool,
    /// Takes up the book's draft without asking, since the user never left it.
    pub restores_draft: bool,
}

/// What fills the window under the toolbar.
pub enum Screen {
    Reader(ReaderTools),
    Overview(Overview),
    Home,
}

/// What is switched on over the book.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReaderTools {
    pub has_loupe: bool,
    pub is_adjusting: bool,
    pub edits_panels: bool,
    pub crops: bool,
}

/// What the session knows of its window.
struct Host {
    viewport: Viewport,
    is_fullscreen: bool,
    no_animation: bool,
    /// False once the system has been found to have none.
    has_file_dialogs: bool,
    wake: Wake,
    effects: Vec<Effect>,
}

/// All of the application's state.
pub struct Session<T> {
    /// Made when it first shows. It comes before `store`, so that its last changes get into the backup.
    home: Option<Home<T>>,
    store: Store,
    books: Books<T>,
    per_book: PerBook,
    screen: Screen,
    dialog: Option<OpenDialog>,
    saving: Saving,

    notices: Notices,
    host: Host,
    /// Counts the screens and dialogs that have been put up, so that the window can tell a new one.
    serial: u64,
    screen_serial: u64,
}

impl<T: Send + 'static> Session<T> {
    /// Starts to open the book at once, for the viewport that `guess_viewport` expects the window to have.
    pub fn new(
        launch: Launch,
        folders: Option<&Folders>,
        wake: Wake,
        guess_viewport: impl FnOnce(&Settings) -> Viewport,
    ) -> Self {
        let notices = Notices::new(wake.clone());
        let warner = notices.warner();
        let report: Report = Arc::new(move |error| warner.warn(error));
        let store = Store::open(folders, &report);
        let host = Host {
            viewport: guess_viewport(store.settings.get()),
            is_fullscreen: false,
            no_animation: launch.no_animation,
            has_file_dialogs: launch.has_dialogs,
            wake,
            effects: Vec::new(),
        };
        let mut session = Self {
            store,
            books: Books::default(),
            home: None,
            per_book: PerBook::default(),
            screen: Screen::Reader(ReaderTools::default()),
            dialog: None,
            saving: Saving::Idle,

            notices,
            host,
            serial: 0,
            screen_serial: 0,
        };
        let has_books = || session.store.records.latest().library.read(|records| records.has_books()).unwrap_or(true);
        if launch.book.is_none() && has_books() {
            session.show_home();
        } else {
            let Launch { book, overrides, restores_draft, .. } = launch;
            session.start_opening(OpenRequest { path: book, overrides, restores_draft, ..OpenRequest::default() });
        }
        session
    }

    /// Takes in what other threads have done, and moves time on. Call this first in each frame.
    pub fn advance(&mut self, now_s: f64, upload: impl Fn(&Picture) -> T) {
        self.poll_books();
        self.poll_saving();
        self.poll_mending();
        if let Some(home) = &mut self.home {
            home.advance(&mut self.notices, &upload);
        }
        let guidance = Guidance {
            whole_page: self.settings().whole_page,
            is_paused: self.is_editing_panels() || self.is_cropping(),
        };
        if let Some(book) = self.books.active_mut() {
            book.guide(guidance);
            book.advance(now_s, self.host.viewport, &upload);
            book.problems.update(&book.source, book.editor.shared_book(), &mut self.notices);
        }
        self.poll_text();
        self.books.ask_for_failed_pages();
        self.poll_next_cover();
        match self.dialog.as_mut().map(|open| &mut open.dialog) {
            Some(Dialog::Changes(review)) => review.receive_picture(),
            Some(Dialog::BookInfo(details)) => details.receive(),
            _ => {}
        }
        self.notices.advance(now_s);
        self.persist();
    }

    /// Takes effect at the next [`Self::advance`].
    pub fn set_window(&mut self, viewport: Viewport, is_fullscreen: bool) {
        self.host.viewport = viewport;
        self.host.is_fullscreen = is_fullscreen;
    }

    /// Hands the loaders this frame's wants. `shown` are the tiles and small pictures that the screen has asked for.
    pub fn request_pictures(&mut self, shown: Vec<Want>) {
        let is_home = matches!(self.screen, Screen::Home);
        let (covers, pages) = if is_home { (shown, Vec::new()) } else { (Vec::new(), shown) };
        if let Some(home) = &mut self.home {
            home.request_covers(covers, self.host.viewport);
            if self.books.active().is_some_and(|book| !is_home && (book.reader.is_moving() || !book.loader.is_idle())) {
                home.pause_scan();
            }
        }
        match (&self.screen, self.books.active_mut()) {
            (Screen::Reader(_), Some(book)) => book.request_for_reading(&pages),
            (Screen::Overview(_) | Screen::Home, Some(book)) => book.request_only(pages),
            (_, None) => {}
        }
    }

    /// Brings the book's record and its draft up to date. It does nothing unless something has changed.
    fn persist(&mut self) {
        let typed = self.typed_details();
        let unsaved =
            self.books.active().filter(|book| typed.is_some() || book.editor.is_changed()).map(|book| Unsaved {
                path: book.record.path().clone(),
                marks: book.record.marks().into(),
                book: book.editor.is_changed().then(|| book.editor.shared_book().clone()),
                details: typed.cloned().map(Box::new),
            });
        self.store.drafts.keep(unsaved);
        self.books.remember(&self.store.records);
    }

    fn set_screen(&mut self, screen: Screen) {
        // No other screen would hear of the release of a leaf in the hand.
        if let Some(book) = self.books.active_mut() {
            book.reader.point(crate::reader::PointerInput::LetGo);
            book.reader.stop_playing();
            book.show_uncropped(matches!(screen, Screen::Reader(tools) if tools.crops));
        }
        if matches!(self.screen, Screen::Home) && !matches!(screen, Screen::Home) {
            self.leave_home();
        }
        self.serial += 1;
        self.screen_serial = self.serial;
        self.screen = screen;
    }

    fn show_dialog(&mut self, dialog: Dialog) {
        if let Some(book) = self.books.active_mut() {
            book.reader.stop_playing();
        }
        self.serial += 1;
        self.dialog = Some(OpenDialog { dialog, complaint: None, serial: self.serial });
    }
}

impl<T> Session<T> {
    pub fn settings(&self) -> &Settings {
        self.store.settings.get()
    }

    pub fn is_animated(&self) -> bool {
        self.settings().animation && !self.host.no_animation
    }

    pub fn has_file_dialogs(&self) -> bool {
        self.host.has_file_dialogs
    }

    pub fn book(&self) -> Option<&ActiveBook<T>> {
        self.books.active()
    }

    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// A number that changes whenever another screen is put up.
    pub fn screen_serial(&self) -> u64 {
        self.screen_serial
    }

    pub fn dialog(&self) -> Option<&OpenDialog> {
        self.dialog.as_ref()
    }

    pub fn text(&self) -> &TextState {
        &self.per_book.text
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    /// The home screen, while it shows.
    pub fn home(&self) -> Option<&Home<T>> {
        self.home.as_ref().filter(|_| matches!(self.screen, Screen::Home))
    }

    /// Whether a book is being opened, or is still being listed.
    pub fn is_opening(&self) -> bool {
        self.books.is_opening()
    }

    /// Whether leaving the book would have to ask first.
    pub fn has_unsaved_changes(&self) -> bool {
        self.books.active().is_some_and(|book| book.editor.is_changed()) || self.typed_details().is_some()
    }

    /// What the dialog for the book's details holds, if that differs from what the book says.
    fn typed_details(&self) -> Option<&DetailsForm> {
        let Dialog::EditDetails(form) = &self.dialog.as_ref()?.dialog else { return None };
        (*form != self.books.active()?.details()).then_some(form)
    }

    /// Whether no thread is at work for the window.
    pub fn is_idle(&self) -> bool {
        let is_dialog_busy = match self.dialog.as_ref().map(|open| &open.dialog) {
            Some(Dialog::Changes(review)) => review.is_loading(),
            Some(Dialog::BookInfo(details)) => details.about.is_none(),
            _ => false,
        };
        let is_busy = is_dialog_busy || matches!(self.per_book.next_cover, NextCover::Loading(_));
        !is_busy
            && self.home.as_ref().is_none_or(Home::is_idle)
            && self.books.is_idle()
            && self.per_book.text.is_idle()
            && self.per_book.mending.is_idle()
            && matches!(self.saving, Saving::Idle)
    }

    /// What the window is to do, once.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.host.effects)
    }

    /// A function for any thread, which returns once the place, the settings and the draft are on disk.
    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<T> {
        self.store.flusher()
    }
}
