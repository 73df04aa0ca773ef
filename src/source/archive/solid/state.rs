//! What a solid archive's readers and its unpacking thread share, and what the thread should do next.

use parking_lot::{Condvar, Mutex};

use crate::limits;
use crate::picture::Header;
use crate::source::Error;
use crate::source::archive::cache::Cache;
use crate::source::files::Directory;

const MOST_FILES_AHEAD: usize = 32;

/// The state, and the signal that it has changed.
#[derive(Default)]
pub struct Shared {
    pub state: Mutex<State>,
    pub changed: Condvar,
}

#[derive(Default)]
pub struct State {
    pub entries: Vec<Entry>,
    /// The files that have turned up, for an archive that has no list of them.
    pub directory: Directory,
    pub cache: Cache,
    pub demand: Demand,
    /// The entry that unpacking comes to next, or `usize::MAX` after the last.
    pub cursor: usize,
    /// How it ended, once unpacking has got to the end.
    pub outcome: Option<Result<(), Error>>,
    /// The share of the archive that is behind the cursor, while unpacking goes on.
    pub progress: Option<f32>,
}

pub struct Entry {
    /// How many bytes are unpacked before it.
    pub start: u64,
    pub size: u64,
    pub failure: Option<Error>,
    /// Noted in passing, since pairing needs every page's shape.
    pub header: Option<Result<Header, Error>>,
}

/// What the archive's readers are asking for.
#[derive(Default)]
pub struct Demand {
    /// Entries that threads are waiting for.
    pub awaited: Vec<usize>,
    /// An entry that will be read once it is ready.
    pub prepared: Option<usize>,
    pub last_read: Option<usize>,
    /// Entries before this one are needed for their names or headers alone.
    pub seen_up_to: usize,
    pub fills_cache: bool,
    pub is_closed: bool,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Continue,
    Pause,
    StartOver,
}

impl State {
    pub fn push_entry(&mut self, size: u64) {
        let start = self.entries.last().map_or(0, |last| last.start.saturating_add(last.size));
        let failure = limits::ENTRY_BYTES.check(size).err().map(Error::from);
        self.entries.push(Entry { start, size, failure, header: None });
    }

    pub fn is_ready(&self, entry: usize) -> bool {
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

    pub fn next_step(&self) -> Step {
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

    pub fn is_worth_keeping(&self, entry: usize) -> bool {
        let mut wanted = self.needed().chain(self.demand.last_read);
        !self.cache.contains(entry)
            && (self.cache.has_room(self.entries[entry].size) || wanted.any(|wanted| self.are_near(wanted, entry)))
    }

    /// Gives up on the entries that unpacking has passed without a word.
    pub fn skip_to(&mut self, entry: usize, cause: &Error) {
        for skipped in self.cursor..entry.min(self.entries.len()) {
            if !self.cache.contains(skipped) {
                self.entries[skipped].failure.get_or_insert_with(|| cause.clone());
            }
        }
        self.cursor = entry;
    }
}
