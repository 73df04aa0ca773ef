//! Archives that can only be read from their start: unpacked once, in order, on a thread of their own.

use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::files::{Link, Listing, is_picture};
use super::spool::Spool;
use super::{Blob, Error, Source};
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::work::{self, Cancel};

type Unpack = Box<dyn FnOnce(&mut Sink) -> Result<(), Error> + Send>;
/// `None` until it is unpacked.
type Content = Option<Result<Blob, Error>>;

pub struct Solid {
    shared: Arc<Shared>,
    /// Taken at the first read, so that a chapter which nobody reaches costs nothing.
    unpack: Mutex<Option<Unpack>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    abandoned: Cancel,
}

#[derive(Default)]
struct State {
    contents: Vec<Content>,
    /// The files that have turned up.
    listing: Listing,
    progress: f32,
    /// How unpacking ended, once it has.
    outcome: Option<Result<(), Error>>,
}

/// Where an archive's reader puts what it unpacks.
pub struct Sink {
    shared: Arc<Shared>,
    spool: Spool,
}

impl Solid {
    /// `sizes` has one for each file that is known of. A tar's files only turn up as unpacking goes.
    pub fn new(sizes: Vec<u64>, unpack: impl FnOnce(&mut Sink) -> Result<(), Error> + Send + 'static) -> Self {
        let shared = Arc::new(Shared::default());
        shared.state.lock().contents = sizes.into_iter().map(unless_too_large).collect();
        Self { shared, unpack: Mutex::new(Some(Box::new(unpack))) }
    }

    /// The files that have turned up once one is a page, unless that is all of them.
    pub fn first_listing(&self) -> Option<Listing> {
        let state = self.wait_until(|state| state.listing.names.last().is_some_and(is_picture));
        state.outcome.is_none().then(|| state.listing.clone())
    }

    /// Waits for the end. The files before a break are still a book.
    pub fn whole_listing(&self) -> Result<Listing, Error> {
        let mut state = self.wait_until(|_| false);
        match state.outcome.clone().and_then(Result::err) {
            Some(error) if state.contents.is_empty() || matches!(error.cause(), Error::Limit(_)) => Err(error),
            fault => Ok(Listing { fault, ..std::mem::take(&mut state.listing) }),
        }
    }

    fn wait_until(&self, is_enough: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        if let Some(unpack) = self.unpack.lock().take() {
            let mut sink = Sink { shared: self.shared.clone(), spool: Spool::default() };
            thread::spawn(move || {
                let outcome = work::contain(|| unpack(&mut sink));
                sink.shared.state.lock().outcome = Some(outcome);
                sink.shared.changed.notify_all();
            });
        }
        let mut state = self.shared.state.lock();
        self.shared.changed.wait_while(&mut state, |state| state.outcome.is_none() && !is_enough(state));
        state
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        self.shared.abandoned.cancel();
    }
}

fn unless_too_large(size: u64) -> Content {
    limits::ENTRY_BYTES.check(size).err().map(|error| Err(error.into()))
}

impl Source for Solid {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let state = self.wait_until(|state| state.contents[entry].is_some());
        let failure = || state.outcome.clone().and_then(Result::err).unwrap_or(Error::Missing);
        state.contents[entry].clone().unwrap_or_else(|| Err(failure()))
    }

    fn is_ready(&self, entry: usize) -> bool {
        let state = self.wait_until(|_| true);
        state.outcome.is_some() || state.contents[entry].is_some()
    }

    fn progress(&self) -> Option<f32> {
        let is_started = self.unpack.lock().is_none();
        let state = self.shared.state.lock();
        (is_started && state.outcome.is_none()).then_some(state.progress)
    }
}

impl Sink {
    /// Adds a file that was not known of, and returns its index.
    pub fn announce(&mut self, name: Name, size: u64) -> usize {
        let mut state = self.shared.state.lock();
        state.contents.push(unless_too_large(size));
        state.listing.names.push(name);
        self.shared.changed.notify_all();
        state.contents.len() - 1
    }

    pub fn link(&mut self, link: Link) {
        self.shared.state.lock().listing.links.push(link);
    }

    /// `progress` is the share of the archive that is now behind.
    pub fn put(&mut self, entry: usize, content: Result<Vec<u8>, Error>, progress: f32) {
        let content = content.and_then(|bytes| self.spool.keep(bytes));
        let mut state = self.shared.state.lock();
        state.contents[entry].get_or_insert(content);
        state.progress = progress;
        self.shared.changed.notify_all();
    }

    /// Whether anybody still has the book open.
    pub fn is_wanted(&self) -> bool {
        !self.shared.abandoned.is_cancelled()
    }
}
