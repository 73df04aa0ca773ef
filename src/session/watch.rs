//! Knowing when to read an open book again: when its files change, other than by Riffle's own saving, and while
//! they are away.
//!
//! No event tells that a drive has come back, so a book that is lost, or has pages that fail, is polled. Otherwise
//! the thread sleeps.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::book::Name;
use crate::picture;
use crate::source::{Location, OpenBook};
use crate::work::deadline::{Settling, receive_by};

/// A book is read again once its files have been still for this long.
const SETTLE: Duration = Duration::from_millis(400);
/// A folder that pages keep arriving in is read again this often all the same.
const LONGEST_UNSETTLED: Duration = Duration::from_millis(1500);
const POLL: Duration = Duration::from_millis(500);
/// A page that fails this often in a book that opens is damaged, not away.
const MOST_TRIES: u32 = 4;

/// What a book's thread is told.
pub enum Signal {
    Touched(Vec<PathBuf>),
    Saved(PathBuf),
    /// This page could not be read.
    Failed(Name),
    Closed,
}

/// The inbox of a book's thread.
pub struct Watch {
    inbox: mpsc::Receiver<Signal>,
    signals: mpsc::Sender<Signal>,
    watcher: Option<RecommendedWatcher>,
    /// A file that is being written is no book until it is whole, but a folder is one all along.
    is_folder: bool,
    saved: Saved,
    trouble: Trouble,
    /// Whether files have changed since the session last took a reading of them.
    is_touched: bool,
}

/// The manifest that the session last saved.
#[derive(Default)]
struct Saved {
    count: u32,
    path: Option<PathBuf>,
    /// What it holds, for as long as the session's book is the one that it was saved from.
    bytes: Option<Vec<u8>>,
}

/// Why the book is being polled.
#[derive(Default)]
struct Trouble {
    is_lost: bool,
    failed_pages: HashSet<Name>,
    tries: u32,
}

impl Watch {
    pub fn new() -> (Self, mpsc::Sender<Signal>) {
        let (signals, inbox) = mpsc::channel();
        let watch = Self {
            inbox,
            signals: signals.clone(),
            watcher: None,
            is_folder: false,
            saved: Saved::default(),
            trouble: Trouble::default(),
            is_touched: false,
        };
        (watch, signals)
    }

    /// Where a book cannot be watched, it stays as it was opened until a page fails.
    pub fn start(&mut self, location: &Location) {
        let (folder, depth) = match location {
            Location::Sample => return,
            Location::Folder { path, has_subfolders: true } => (&**path, RecursiveMode::Recursive),
            Location::Folder { path, has_subfolders: false } => (&**path, RecursiveMode::NonRecursive),
            Location::Container(path) => (path.parent().unwrap_or(path), RecursiveMode::NonRecursive),
        };
        self.is_folder = matches!(location, Location::Folder { .. });
        let signals = self.signals.clone();
        let location = location.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(mut event) = event else { return };
            event.paths.retain(|path| matters(path, &location));
            // Events were lost, so anything may have changed.
            if event.need_rescan() {
                event.paths.push(PathBuf::new());
            }
            if is_change(event.kind) && !event.paths.is_empty() {
                // Nobody listens once the book is closed.
                let _ = signals.send(Signal::Touched(event.paths));
            }
        };
        let watcher = notify::recommended_watcher(on_event).and_then(|mut it| it.watch(folder, depth).map(|()| it));
        self.watcher = watcher.inspect_err(|error| tracing::debug!(%error, "the book cannot be watched")).ok();
    }

    /// Returns when it is time to read the book again, or `false` once it is closed.
    pub fn wait(&mut self) -> bool {
        let mut touched = HashSet::new();
        let mut settling = Settling::new(SETTLE, self.is_folder.then_some(LONGEST_UNSETTLED));
        let mut poll_at = self.next_poll();
        loop {
            match receive_by(&self.inbox, settling.due().or(poll_at)) {
                Ok(Signal::Touched(paths)) => {
                    touched.extend(paths);
                    settling.note_change(Instant::now());
                }
                Ok(Signal::Saved(path)) => {
                    self.saved = Saved { count: self.saved.count + 1, bytes: fs::read(&path).ok(), path: Some(path) };
                }
                Ok(Signal::Failed(page)) => {
                    self.trouble.failed_pages.insert(page);
                    poll_at = poll_at.or(self.next_poll());
                }
                Ok(Signal::Closed) | Err(RecvTimeoutError::Disconnected) => return false,
                Err(RecvTimeoutError::Timeout) if touched.is_empty() => return true,
                Err(RecvTimeoutError::Timeout) if touched.iter().all(|path| self.is_as_saved(path)) => {
                    touched.clear();
                    settling.clear();
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.saved.bytes = None;
                    self.is_touched = true;
                    return true;
                }
            }
        }
    }

    fn next_poll(&self) -> Option<Instant> {
        let Trouble { is_lost, failed_pages, tries } = &self.trouble;
        (*is_lost || !failed_pages.is_empty()).then(|| Instant::now() + POLL * 2_u32.pow(*tries))
    }

    /// Notes that the book did not open, and returns whether that is news for the user.
    pub fn note_failure(&mut self, location: &Location) -> bool {
        self.trouble.tries = 0;
        // An archive that was moved or deleted is still open, and can be read to its end.
        let does_harm = !matches!(location, Location::Container(_)) || !self.trouble.failed_pages.is_empty();
        does_harm && !std::mem::replace(&mut self.trouble.is_lost, true)
    }

    /// Whether a new reading of the book may differ from the session's.
    pub fn is_worth_taking(&mut self, source: &OpenBook) -> bool {
        let trouble = &mut self.trouble;
        let still_fails = |name: &Name| {
            let page = source.book.pages.iter().find(|page| page.name == *name);
            page.is_some_and(|page| {
                source.has_file(page.id) && source.image(page.id).is_err_and(|error| error.may_pass())
            })
        };
        let is_worth_taking = self.is_touched || trouble.is_lost || !trouble.failed_pages.iter().all(still_fails);
        trouble.tries += 1;
        if is_worth_taking || trouble.tries == MOST_TRIES {
            *trouble = Trouble::default();
        }
        self.is_touched = false;
        is_worth_taking
    }

    /// How many times the session has saved.
    pub fn saves(&self) -> u32 {
        self.saved.count
    }

    pub fn saved_manifest(&self) -> Option<&Path> {
        self.saved.path.as_deref()
    }

    fn is_as_saved(&self, path: &Path) -> bool {
        self.saved_manifest() == Some(path) && fs::read(path).is_ok_and(|bytes| Some(bytes) == self.saved.bytes)
    }
}

/// Riffle's own reading shows up as events too.
pub fn is_change(kind: EventKind) -> bool {
    !matches!(kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write))
}

fn matters(path: &Path, location: &Location) -> bool {
    if location.path() == Some(path) {
        return true;
    }
    if matches!(location, Location::Container(_)) {
        return location.sidecars().iter().any(|sidecar| sidecar == path);
    }
    let name = Name::of_file(path);
    // Linux reports a file that has no name yet, as during an atomic write, by its inode.
    let is_nameless = name.file_name().strip_prefix(b"#").is_some_and(|rest| rest.iter().all(u8::is_ascii_digit));
    let is_temporary = name.is_hidden() && !picture::is_extension(&name.extension()) && !path.is_dir();
    !name.is_clutter() && !is_nameless && !is_temporary
}
