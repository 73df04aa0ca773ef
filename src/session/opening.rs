//! One book's thread: it opens the book, does what can wait until the first page shows, and then reads the book again
//! whenever its files change.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::ActiveBook;
use super::resume::{Overrides, Resumption};
use super::watch::{Signal, Watch};
use crate::book::{Name, Position};
use crate::library::identity::{self, Candidates, Identity};
use crate::library::{self, Choices, FoundDraft, Latest, Neighbour, PageHash, Status, Store, StoredPath};
use crate::reader::Viewport;
use crate::source::{self, Collection, Extent, FileStamp, Location, OpenBook, Opened, Options, Suspects};
use crate::work::{self, Cancel, Progress, Wake};

/// News that no picture depends on waits this long for a frame that it can share.
const UNHURRIED: Duration = Duration::from_millis(250);

/// A path to open, and how.
#[derive(Clone, Default)]
pub struct OpenRequest {
    /// `None` is the sample book.
    pub path: Option<PathBuf>,
    pub password: Option<String>,
    pub overrides: Overrides,
    pub restores_draft: bool,
    /// Opens a finished book at its start, as in reading a series again.
    pub restarts_if_read: bool,
    /// What the library calls the book, if that has it as away. Its absence is then no fault.
    pub away_name: Option<String>,
}

/// What a book's thread tells the session. One of the first four comes first.
pub enum Message<T> {
    /// The first pages of a book that is still being listed.
    Preview(Box<ActiveBook<T>>),
    Opened(Box<ActiveBook<T>>, Option<Box<FoundDraft>>),
    Collection(Collection),
    Failed(source::Error),
    /// How the book is to be known again.
    Identified(Vec<PageHash>, Option<FileStamp>),
    Neighbours(Box<[Option<Neighbour>; 2]>),
    /// All that was put off has been done.
    Settled,
    /// The book as it was on disk after this many saves.
    Changed {
        saves: u32,
        source: Arc<OpenBook>,
    },
    Lost(source::Error),
    /// Its file now holds another book.
    Overwritten,
}

/// The session's end of a book's thread, which is cancelled when this is dropped.
pub struct BookThread<T> {
    pub request: OpenRequest,
    messages: mpsc::Receiver<Message<T>>,
    signals: mpsc::Sender<Signal>,
    saves: u32,
    cancel: Cancel,
}

impl<T: Send + 'static> BookThread<T> {
    pub fn start(request: OpenRequest, store: &Store, viewport: Viewport, wake: Wake) -> Self {
        let (outbox, messages) = mpsc::channel();
        let (watch, signals) = Watch::new();
        let cancel = Cancel::default();
        let latest = store.records.latest();
        let defaults = store.settings.get().defaults;
        let opener =
            Opener { request: request.clone(), latest, defaults, viewport, wake, outbox, cancel: cancel.clone() };
        let drafts = store.drafts.folder().map(PathBuf::from);
        thread::spawn(move || opener.run(drafts.as_deref(), watch));
        Self { request, messages, signals, saves: 0, cancel }
    }
}

impl<T> BookThread<T> {
    pub fn next(&self) -> Option<Message<T>> {
        self.messages.try_iter().find(|message| {
            // Taking it would bring back the arrangement from before the save.
            let is_outdated = matches!(message, Message::Changed { saves, .. } if *saves < self.saves);
            if is_outdated {
                self.read_again();
            }
            !is_outdated
        })
    }

    /// From now on this manifest arranges the book.
    pub fn note_save(&mut self, manifest: PathBuf) {
        self.saves += 1;
        self.signal(Signal::Saved(manifest));
    }

    pub fn read_again(&self) {
        self.signal(Signal::Touched(vec![PathBuf::new()]));
    }

    /// Has the book read again once this page can be.
    pub fn look_for(&self, page: Name) {
        self.signal(Signal::Failed(page));
    }

    fn signal(&self, signal: Signal) {
        // The thread of a book that failed to open is gone.
        let _ = self.signals.send(signal);
    }
}

impl<T> Drop for BookThread<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.signal(Signal::Closed);
    }
}

struct Opener<T> {
    request: OpenRequest,
    latest: Latest,
    defaults: Choices,
    viewport: Viewport,
    wake: Wake,
    outbox: mpsc::Sender<Message<T>>,
    cancel: Cancel,
}

/// A book that the session has been given.
struct Delivered {
    source: Arc<OpenBook>,
    /// The manifest that the library has for it.
    remembered: Option<PathBuf>,
    series_key: String,
}

impl<T> Opener<T> {
    fn tell(&self, message: Message<T>) {
        let is_unhurried = matches!(message, Message::Identified(..) | Message::Neighbours(_) | Message::Settled);
        if self.outbox.send(message).is_ok() {
            (self.wake)(if is_unhurried { UNHURRIED } else { Duration::ZERO });
        }
    }

    fn run(self, drafts: Option<&Path>, mut watch: Watch) {
        let Delivered { source, remembered, series_key } = match work::contain(|| self.deliver(drafts)) {
            Ok(Some(delivered)) => delivered,
            Ok(None) => return,
            Err(error) => return self.tell(Message::Failed(error)),
        };
        source.unpack_ahead();
        work::yield_to_the_window();
        let location = source.location.clone();
        watch.start(&location);
        let neighbours = location.path().map(|path| self.latest.library.neighbours(path, &series_key));
        self.tell(Message::Neighbours(neighbours.unwrap_or_default().into()));
        let mut marks = self.identify(&source);
        if let Some(followed) = self.follow_renames(&source) {
            marks = self.identify(&followed);
            self.tell(Message::Changed { saves: 0, source: followed.into() });
        }
        self.tell(Message::Settled);
        drop(source);

        while watch.wait() {
            // Watching starts anew, since the folder may have been, and before the reading, so that nothing is missed.
            watch.start(&location);
            let manifest = watch.saved_manifest().or(remembered.as_deref());
            match work::contain(|| self.reopen(manifest)) {
                Err(error) if watch.note_failure(&location) => self.tell(Message::Lost(error)),
                Err(_) => {}
                Ok(source) if !watch.is_worth_taking(&source) => {}
                Ok(source)
                    if matches!(location, Location::Container(_)) && !identity::is_same_container(&source, &marks) =>
                {
                    return self.tell(Message::Overwritten);
                }
                Ok(source) => {
                    let source = Arc::new(self.follow_renames(&source).unwrap_or(source));
                    self.tell(Message::Changed { saves: watch.saves(), source: source.clone() });
                    source.unpack_ahead();
                    marks = self.identify(&source);
                }
            }
        }
    }

    /// Opens the book at its place. `None` if the path holds a collection.
    fn deliver(&self, drafts: Option<&Path>) -> Result<Option<Delivered>, source::Error> {
        let source = match self.open(Extent::Cover) {
            Ok(Opened::Collection(collection)) => {
                self.tell(Message::Collection(collection));
                return Ok(None);
            }
            Ok(Opened::Book(source)) if source.is_whole() => *source,
            Ok(Opened::Book(start)) => {
                self.preview(*start);
                self.open(Extent::Whole)?.into_book()?
            }
            // Its pages may yet lie further on.
            Err(source::Error::NoPages) => self.open(Extent::Whole)?.into_book()?,
            Err(error) => return Err(error),
        };
        let identity = identity::recognise(&Candidates::find(&self.latest, &source), &source);
        let was_named = source.manifest.as_ref().is_some_and(|manifest| manifest.was_named);
        let remembered = identity.record.manifest.as_ref().map(StoredPath::to_path).filter(|_| !was_named);
        let source = Arc::new(arranged_by(source, remembered.as_deref()));

        let is_of_book =
            |path: &StoredPath, marks: &[PageHash]| identity::belongs_to(&source, &identity.record, path, marks);
        let draft = drafts.and_then(|folder| library::find_draft(folder, is_of_book));
        let book = self.activate(self.resume(source.clone(), identity));
        let series_key = book.record.naming(&source.book).series_key();
        self.tell(Message::Opened(book, draft.map(Box::new)));
        Ok(Some(Delivered { source, remembered, series_key }))
    }

    fn resume(&self, source: Arc<OpenBook>, identity: Identity) -> Resumption {
        let restarts = self.request.restarts_if_read && identity.record.status == Status::Read;
        let overrides = self.request.overrides;
        Resumption::new(
            source,
            identity,
            Overrides { page: overrides.page.or(restarts.then_some(Position(0))), ..overrides },
        )
    }

    fn preview(&self, start: OpenBook) {
        let candidates = Candidates::find(&self.latest, &start);
        let Some(record) = identity::record_of_preview(&candidates, &start).filter(|record| record.manifest.is_none())
        else {
            return;
        };
        let resumption = self.resume(Arc::new(start), Identity { record, displaces: None });
        // Otherwise the reader would be shown a page that is not theirs, and might read on from it.
        if resumption.has_its_page() {
            self.tell(Message::Preview(self.activate(resumption)));
        }
    }

    fn open(&self, extent: Extent) -> Result<Opened, source::Error> {
        let options = Options { password: self.request.password.clone(), extent, cancel: self.cancel.clone() };
        self.request.path.as_ref().map_or_else(source::open_sample, |path| source::open(path, &options))
    }

    fn reopen(&self, manifest: Option<&Path>) -> Result<OpenBook, source::Error> {
        let source = self.open(Extent::Whole)?.into_book()?;
        // Opening has applied the folder's own manifest, unless that has been deleted, perhaps on purpose.
        let was_named = source.manifest.as_ref().is_some_and(|manifest| manifest.was_named);
        let is_own = !was_named && source.location.own_manifest().as_deref() == manifest;
        Ok(arranged_by(source, manifest.filter(|_| !is_own)))
    }

    fn activate(&self, resumption: Resumption) -> Box<ActiveBook<T>> {
        let mut book = Box::new(resumption.into_active_book(
            &self.latest.library,
            self.defaults,
            self.viewport,
            self.wake.clone(),
        ));
        // At launch this starts the first decode while the window is still being made.
        book.request_for_reading(&[]);
        book
    }

    fn identify(&self, source: &OpenBook) -> Vec<PageHash> {
        let marks = identity::marks(source);
        self.tell(Message::Identified(marks.clone(), source.stamp()));
        marks
    }

    fn follow_renames(&self, source: &OpenBook) -> Option<OpenBook> {
        source.following_renames(Suspects::Touched, &Progress::with_cancel(self.cancel.clone())).ok().flatten()
    }
}

/// The book under a manifest that it does not find by itself.
fn arranged_by(source: OpenBook, manifest: Option<&Path>) -> OpenBook {
    match manifest.filter(|&path| source.manifest.as_ref().is_none_or(|own| own.path != path)) {
        Some(path) => source.arranged_by(path),
        None => source,
    }
}
