//! Archives that can only be read from their start: unpacked once, in order, on a thread of their own.

use std::sync::Arc;
use std::thread;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::catalogue::is_picture;
use super::spool::Spool;
use super::{Blob, Error, Source};
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::work::{self, Cancel};

type Unpack = Box<dyn FnOnce(&mut Sink) -> Result<(), Error> + Send>;

pub struct Solid {
    shared: Arc<Shared>,
    /// Taken at the first read, so that a chapter which nobody reaches costs nothing.
    unpack: Mutex<Option<Unpack>>,
    is_listed: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    abandoned: Cancel,
}

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    progress: f32,
    /// How unpacking ended, once it has.
    outcome: Option<Result<(), Error>>,
}

struct Entry {
    name: Name,
    content: Option<Result<Blob, Error>>,
}

/// Where an archive's reader puts what it unpacks.
pub struct Sink {
    shared: Arc<Shared>,
    spool: Spool,
}

impl Solid {
    /// `listing` has each file's name and size, unless the names only turn up as unpacking goes.
    pub fn new(
        listing: Option<Vec<(Name, u64)>>,
        unpack: impl FnOnce(&mut Sink) -> Result<(), Error> + Send + 'static,
    ) -> Self {
        let (shared, is_listed) = (Arc::new(Shared::default()), listing.is_some());
        shared.state.lock().entries =
            listing.into_iter().flatten().map(|(name, size)| Entry::new(name, size)).collect();
        Self { shared, unpack: Mutex::new(Some(Box::new(unpack))), is_listed }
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

impl Entry {
    fn new(name: Name, size: u64) -> Self {
        Self { name, content: limits::ENTRY_BYTES.check(size).err().map(|error| Err(error.into())) }
    }
}

impl State {
    fn names(&self) -> Vec<Name> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }
}

impl Source for Solid {
    fn names(&self) -> Result<Vec<Name>, Error> {
        if self.is_listed {
            return Ok(self.shared.state.lock().names());
        }
        let state = self.wait_until(|_| false);
        match &state.outcome {
            // The files before a break are still a book.
            Some(Err(error)) if state.entries.is_empty() || matches!(error.cause(), Error::Limit(_)) => {
                Err(error.clone())
            }
            _ => Ok(state.names()),
        }
    }

    fn first_names(&self) -> Option<Vec<Name>> {
        let has_page = |state: &State| state.entries.last().is_some_and(|entry| is_picture(&entry.name));
        let state = (!self.is_listed).then(|| self.wait_until(has_page))?;
        state.outcome.is_none().then(|| state.names())
    }

    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let state = self.wait_until(|state| state.entries[entry].content.is_some());
        let failure = || state.outcome.clone().and_then(Result::err).unwrap_or(Error::Missing);
        state.entries[entry].content.clone().unwrap_or_else(|| Err(failure()))
    }

    fn is_ready(&self, entry: usize) -> bool {
        let state = self.wait_until(|_| true);
        state.outcome.is_some() || state.entries[entry].content.is_some()
    }

    fn progress(&self) -> Option<f32> {
        let is_started = self.unpack.lock().is_none();
        let state = self.shared.state.lock();
        (is_started && state.outcome.is_none()).then_some(state.progress)
    }
}

impl Sink {
    /// Adds a name that the listing lacked, and returns its index.
    pub fn announce(&mut self, name: Name, size: u64) -> usize {
        let mut state = self.shared.state.lock();
        state.entries.push(Entry::new(name, size));
        self.shared.changed.notify_all();
        state.entries.len() - 1
    }

    /// `progress` is the share of the archive that is now behind.
    pub fn put(&mut self, entry: usize, content: Result<Vec<u8>, Error>, progress: f32) {
        let content = content.and_then(|bytes| self.spool.keep(bytes));
        let mut state = self.shared.state.lock();
        state.entries[entry].content.get_or_insert(content);
        state.progress = progress;
        self.shared.changed.notify_all();
    }

    /// Whether anybody still has the book open.
    pub fn is_wanted(&self) -> bool {
        !self.shared.abandoned.is_cancelled()
    }
}
