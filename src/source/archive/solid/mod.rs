//! Archives that can only be read from their start.
//!
//! A thread unpacks the files in order, keeps those near the reader in a cache of fixed size, and pauses when it is
//! far enough ahead. For a file that is behind it and no longer kept, it starts over. Keeping everything would be
//! simpler, but takes as much temporary space, or memory, as the book is large.

mod sink;
mod state;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use crate::limits::Limit;
use crate::picture::Header;
use crate::source::Error;
use crate::source::blob::Blob;
use crate::source::files::{Directory, is_picture};
use crate::source::origin::Source;
use crate::work::Cancel;
pub use sink::Sink;
use sink::Unpack;
use state::{Demand, Entry, Shared, State};

/// Unpacking this much takes no time worth a preview.
const NEAR_START_BYTES: u64 = 8 << 20;
/// How often a wait looks whether it has been cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(50);

/// A solid archive, whose files can be read in any order.
pub struct Solid {
    shared: Arc<Shared>,
    /// Taken at the first read, so that a chapter which nobody reaches costs nothing.
    unpack: Mutex<Option<Unpack>>,
    cancel: Cancel,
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
            Sink::start(self.shared.clone(), unpack);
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::thread;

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
