//! Archives that can only be read from their start.
//!
//! A thread unpacks the files in order, keeps those near the reader in a [`Cache`] of fixed size, and pauses when it is
//! far enough ahead. For a file that is behind it and no longer kept, it starts over. Keeping everything would be
//! simpler, but takes as much temporary space, or memory, as the book is large.

use std::io::Cursor;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::cache::Cache;
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::picture::{self, Header};
use crate::source::Error;
use crate::source::blob::Blob;
use crate::source::files::{Directory, Link, is_picture};
use crate::source::origin::Source;
use crate::source::spool::Spool;
use crate::work::{self, Cancel};

/// Unpacking this much takes no time worth a preview.
const NEAR_START_BYTES: u64 = 8 << 20;
const MOST_FILES_AHEAD: usize = 32;
/// How often a wait looks whether it has been cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(50);

/// Unpacks the whole archive from its start into the sink, for as long as that wants more.
type Unpack = Box<dyn Fn(&mut Sink) -> Result<(), Error> + Send>;

/// A solid archive, whose files can be read in any order.
pub struct Solid {
    shared: Arc<Shared>,
    /// Taken at the first read, so that a chapter which nobody reaches costs nothing.
    unpack: Mutex<Option<Unpack>>,
    cancel: Cancel,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    /// The files that have turned up, for an archive that has no list of them.
    directory: Directory,
    cache: Cache,
    demand: Demand,
    /// The entry that unpacking comes to next, or `usize::MAX` after the last.
    cursor: usize,
    /// How it ended, once unpacking has got to the end.
    outcome: Option<Result<(), Error>>,
    /// The share of the archive that is behind the cursor, while unpacking goes on.
    progress: Option<f32>,
}

struct Entry {
    /// How many bytes are unpacked before it.
    start: u64,
    size: u64,
    failure: Option<Error>,
    /// Noted in passing, since pairing needs every page's shape.
    header: Option<Result<Header, Error>>,
}

/// What the archive's readers are asking for.
#[derive(Default)]
struct Demand {
    /// Entries that threads are waiting for.
    awaited: Vec<usize>,
    /// An entry that will be read once it is ready.
    prepared: Option<usize>,
    last_read: Option<usize>,
    /// Entries before this one are needed for their names or headers alone.
    seen_up_to: usize,
    fills_cache: bool,
    is_closed: bool,
}

#[derive(Debug, PartialEq)]
enum Step {
    Continue,
    Pause,
    StartOver,
}

/// Where an archive's reader puts what it unpacks.
pub struct Sink {
    shared: Arc<Shared>,
    spool: Spool,
    /// Whether this pass has been told to stop.
    is_stopped: bool,
}

impl State {
    fn push_entry(&mut self, size: u64) {
        let start = self.entries.last().map_or(0, |last| last.start.saturating_add(last.size));
        let failure = limits::ENTRY_BYTES.check(size).err().map(Error::from);
        self.entries.push(Entry { start, size, failure, header: None });
    }

    fn is_ready(&self, entry: usize) -> bool {
        self.cache.contains(entry) || self.entries[entry].failure.is_some()
    }

    fn needed(&self) -> impl Iterator<Item = usize> {
        self.demand.awaited.iter().copied().chain(self.demand.prepared).filter(|&entry| !self.is_ready(entry))
    }

    /// Whether two entries are neighbours, or so close that the cache can hold them and all between.
    fn are_near(&self, a: usize, b: usize) -> bool {
        let last = &self.entries[a.max(b)];
        let span = last.start.saturating_add(last.size) - self.entries[a.min(b)].start;
        a.abs_diff(b) <= 1 || span <= self.cache.reach_bytes()
    }

    /// The first entry that the reader will soon come to, and that is not ready.
    fn next_ahead(&self) -> Option<usize> {
        let read = self.demand.last_read?;
        let ahead = (read + 1..self.entries.len()).take(MOST_FILES_AHEAD);
        ahead.take_while(|&entry| self.are_near(read, entry)).find(|&entry| !self.is_ready(entry))
    }

    fn next_step(&self) -> Step {
        let next_size = self.entries.get(self.cursor).map_or(0, |entry| entry.size);
        let is_exploring = self.outcome.is_none()
            && (self.cursor < self.demand.seen_up_to || self.demand.fills_cache && self.cache.has_room(next_size));
        if self.needed().any(|entry| entry >= self.cursor) {
            Step::Continue
        } else if self.needed().next().is_some() {
            Step::StartOver
        } else if is_exploring || self.next_ahead().is_some_and(|entry| entry >= self.cursor) {
            Step::Continue
        } else {
            Step::Pause
        }
    }

    fn is_worth_keeping(&self, entry: usize) -> bool {
        let mut wanted = self.needed().chain(self.demand.last_read);
        !self.cache.contains(entry)
            && (self.cache.has_room(self.entries[entry].size) || wanted.any(|wanted| self.are_near(wanted, entry)))
    }

    /// Gives up on the entries that unpacking has passed without a word.
    fn skip_to(&mut self, entry: usize, cause: &Error) {
        for skipped in self.cursor..entry.min(self.entries.len()) {
            if !self.cache.contains(skipped) {
                self.entries[skipped].failure.get_or_insert_with(|| cause.clone());
            }
        }
        self.cursor = entry;
    }
}

impl Solid {
    /// `sizes` has one for each file that is known of. A tar's files only turn up as unpacking goes.
    pub fn new(
        sizes: Vec<u64>,
        cancel: &Cancel,
        unpack: impl Fn(&mut Sink) -> Result<(), Error> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Shared::default());
        for size in sizes {
            shared.state.lock().push_entry(size);
        }
        Self { shared, unpack: Mutex::new(Some(Box::new(unpack))), cancel: cancel.clone() }
    }

    /// The files near the archive's start, as far as the first page at least.
    pub fn first_files(&self) -> Result<Directory, Error> {
        let mut seen = 0;
        loop {
            seen += 1;
            let state = self.demand(|demand| demand.seen_up_to = seen);
            let state = self.wait_until(state, |state| state.entries.len() >= seen || state.outcome.is_some())?;
            if state.outcome.is_some() {
                drop(state);
                return self.all_files();
            }
            if state.entries[seen - 1].start > NEAR_START_BYTES && state.directory.names.iter().any(is_picture) {
                return Ok(Directory { is_partial: true, ..state.directory.clone() });
            }
        }
    }

    /// Waits for the end. The files before a break are still a book.
    pub fn all_files(&self) -> Result<Directory, Error> {
        let state = self.demand(|demand| demand.seen_up_to = usize::MAX);
        let state = self.wait_until(state, |state| state.outcome.is_some())?;
        let mut directory = state.directory.clone();
        match state.outcome.clone().and_then(Result::err) {
            Some(error) if state.entries.is_empty() || matches!(error.cause(), Error::Limit(_)) => return Err(error),
            Some(error) => directory.note_damage(error),
            None => {}
        }
        Ok(directory)
    }

    /// Changes what is asked of the thread, and starts it if need be.
    fn demand(&self, change: impl FnOnce(&mut Demand)) -> MutexGuard<'_, State> {
        if let Some(unpack) = self.unpack.lock().take() {
            let sink = Sink { shared: self.shared.clone(), spool: Spool::default(), is_stopped: false };
            thread::spawn(move || sink.serve(&unpack));
        }
        let mut state = self.shared.state.lock();
        change(&mut state.demand);
        self.shared.changed.notify_all();
        state
    }

    fn wait_until<'a>(
        &self,
        mut state: MutexGuard<'a, State>,
        is_enough: impl Fn(&State) -> bool,
    ) -> Result<MutexGuard<'a, State>, Error> {
        while !is_enough(&state) {
            self.cancel.check()?;
            self.shared.changed.wait_for(&mut state, CANCEL_POLL);
        }
        Ok(state)
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        self.shared.state.lock().demand.is_closed = true;
        self.shared.changed.notify_all();
    }
}

impl Source for Solid {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let state = self.demand(|demand| demand.awaited.push(entry));
        let mut state = self.wait_until(state, |state| state.is_ready(entry))?;
        if let Some(index) = state.demand.awaited.iter().position(|&awaited| awaited == entry) {
            state.demand.awaited.swap_remove(index);
        }
        state.demand.last_read = Some(entry);
        self.shared.changed.notify_all();
        let blob = state.cache.get(entry);
        blob.ok_or_else(|| state.entries[entry].failure.clone().unwrap_or(Error::Missing))
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        let known = |state: &State| {
            let Entry { header, failure, .. } = &state.entries[entry];
            header.clone().or_else(|| failure.clone().map(Err))
        };
        let state = self.demand(|demand| demand.seen_up_to = demand.seen_up_to.max(entry + 1));
        let state = self.wait_until(state, |state| known(state).is_some())?;
        known(&state).unwrap_or(Err(Error::Missing))
    }

    fn is_ready(&self, entry: usize) -> bool {
        self.shared.state.lock().is_ready(entry)
    }

    fn prepare(&self, entry: usize) {
        drop(self.demand(|demand| demand.prepared = Some(entry)));
    }

    fn is_near_start(&self, entry: usize) -> bool {
        self.shared.state.lock().entries[entry].start <= NEAR_START_BYTES
    }

    fn storage_order(&self, entry: usize) -> Vec<usize> {
        vec![entry]
    }

    fn unpack_ahead(&self) {
        drop(self.demand(|demand| demand.fills_cache = true));
    }

    fn progress(&self) -> Option<f32> {
        self.shared.state.lock().progress
    }
}

impl Sink {
    /// Makes pass after pass over the archive, until it is closed.
    fn serve(mut self, unpack: &Unpack) {
        while self.wait_for_work() {
            self.shared.state.lock().cursor = 0;
            self.is_stopped = false;
            tracing::debug!("unpacking a solid archive from its start");
            let outcome = work::contain(|| unpack(&mut self));
            if !self.is_stopped {
                let mut state = self.shared.state.lock();
                state.skip_to(usize::MAX, outcome.as_ref().err().unwrap_or(&Error::Missing));
                state.outcome.get_or_insert(outcome);
                self.shared.changed.notify_all();
            }
        }
    }

    /// Returns `false` once the archive is closed.
    fn wait_for_work(&self) -> bool {
        let mut state = self.shared.state.lock();
        while !state.demand.is_closed && state.next_step() == Step::Pause {
            state.progress = None;
            self.shared.changed.wait(&mut state);
        }
        !state.demand.is_closed
    }

    /// Waits until another file is wanted. `false` ends this pass.
    pub fn wants_more(&mut self) -> bool {
        self.is_stopped =
            self.is_stopped || !self.wait_for_work() || self.shared.state.lock().next_step() == Step::StartOver;
        !self.is_stopped
    }

    /// Names a file of an archive that has no list of them. Later passes name it again, to no effect.
    pub fn announce(&mut self, entry: usize, name: Name, size: u64) {
        let mut state = self.shared.state.lock();
        if entry == state.entries.len() {
            state.push_entry(size);
            state.directory.names.push(name);
        }
    }

    /// The same for the link with this index among the archive's links.
    pub fn announce_link(&mut self, index: usize, link: Link) {
        let links = &mut self.shared.state.lock().directory.links;
        if index == links.len() {
            links.push(link);
        }
    }

    /// Names a folder. Once a pass has got to the end, all are known.
    pub fn announce_folder(&mut self, name: Name) {
        let mut state = self.shared.state.lock();
        if state.outcome.is_none() && limits::FILES.check(state.directory.folders.len() as u64).is_ok() {
            state.directory.folders.push(name);
        }
    }

    /// `progress` is the share of the archive that is now behind.
    pub fn put(&mut self, entry: usize, content: Result<Vec<u8>, Error>, progress: f32) {
        if self.is_stopped {
            return;
        }
        let header = content.as_ref().ok().map(|bytes| picture::header(Cursor::new(bytes)).map_err(Error::from));
        let mut state = self.shared.state.lock();
        state.skip_to(entry, &Error::unreadable("the archive has no data for it"));
        match content {
            Err(error) => drop(state.entries[entry].failure.get_or_insert(error)),
            Ok(bytes) if state.entries[entry].failure.is_none() && state.is_worth_keeping(entry) => {
                let blob = MutexGuard::unlocked(&mut state, || self.spool.keep(bytes));
                let State { cache, demand, .. } = &mut *state;
                cache.insert(entry, blob, &demand.awaited);
            }
            Ok(_) => {}
        }
        if state.is_ready(entry) {
            state.demand.prepared.take_if(|prepared| *prepared == entry);
        }
        state.entries[entry].header = header;
        state.cursor = entry + 1;
        state.progress = Some(progress);
        self.shared.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    const FILES: usize = 100;
    const FILE_BYTES: usize = 4 << 20;

    /// An archive of 400 MiB, each of whose files repeats its index, and the count of passes over it.
    fn archive() -> (Solid, Arc<AtomicUsize>) {
        let passes = Arc::new(AtomicUsize::new(0));
        let counter = passes.clone();
        let unpack = move |sink: &mut Sink| {
            counter.fetch_add(1, Relaxed);
            for entry in 0..FILES {
                if !sink.wants_more() {
                    break;
                }
                sink.put(entry, Ok(vec![entry as u8; FILE_BYTES]), 0.0);
            }
            Ok(())
        };
        (Solid::new(vec![FILE_BYTES as u64; FILES], &Cancel::default(), unpack), passes)
    }

    fn first_byte(solid: &Solid, entry: usize) -> usize {
        solid.open(entry).unwrap().magic().unwrap()[0].into()
    }

    #[test]
    fn reading_through_takes_one_pass_and_going_back_to_the_start_another() {
        let (solid, passes) = archive();
        for entry in 0..FILES {
            assert_eq!(first_byte(&solid, entry), entry);
        }
        assert_eq!(passes.load(Relaxed), 1);
        assert!(!solid.is_ready(0), "the whole archive is not kept");
        assert_eq!((first_byte(&solid, 0), passes.load(Relaxed)), (0, 2));
    }

    #[test]
    fn a_cancelled_wait_ends() {
        let cancel = Cancel::default();
        let stuck = |_: &mut Sink| loop {
            thread::park();
        };
        let solid = Solid::new(vec![1], &cancel, stuck);
        cancel.cancel();
        assert!(solid.open(0).is_err_and(|error| error.is_cancellation()));
    }
}
