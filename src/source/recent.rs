//! The few things inside a book that were last unpacked: chapter archives, or TIFFs of many pages.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::Error;

/// Enough for the open page, the pages ahead, and the thread that reads every header.
const MOST: usize = 4;
/// Past this many bytes, only two are kept, for a spread that lies across two chapters.
const MOST_BYTES: u64 = 128 << 20;

/// A cache that one book's [`Slot`]s share, so that its size does not grow with the book.
pub struct Recent<T> {
    /// The last used is at the back.
    kept: Mutex<VecDeque<Kept<T>>>,
    next_key: AtomicUsize,
}

struct Kept<T> {
    key: usize,
    value: T,
    bytes: u64,
}

/// One thing that can be unpacked, and may still be in the cache.
pub struct Slot<T> {
    recent: Arc<Recent<T>>,
    key: usize,
    /// Held while unpacking, so that two threads do not both do it.
    unpacking: Mutex<()>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { kept: Mutex::default(), next_key: AtomicUsize::new(0) }
    }
}

impl<T: Clone> Slot<T> {
    pub fn new(recent: &Arc<Recent<T>>) -> Self {
        Self { recent: recent.clone(), key: recent.next_key.fetch_add(1, Relaxed), unpacking: Mutex::new(()) }
    }

    pub fn is_filled(&self) -> bool {
        self.recent.kept.lock().iter().any(|kept| kept.key == self.key)
    }

    /// `unpack` also gives the bytes that the value takes.
    pub fn get_or_unpack(&self, unpack: impl FnOnce() -> Result<(T, u64), Error>) -> Result<T, Error> {
        let _unpacking = self.unpacking.lock();
        let mut all = self.recent.kept.lock();
        let found = all.iter().position(|kept| kept.key == self.key).and_then(|index| all.remove(index));
        let kept = match found {
            Some(kept) => kept,
            None => {
                let (value, bytes) = parking_lot::MutexGuard::unlocked(&mut all, unpack)?;
                Kept { key: self.key, value, bytes }
            }
        };
        let value = kept.value.clone();
        all.push_back(kept);
        while all.len() > MOST || all.len() > 2 && all.iter().map(|kept| kept.bytes).sum::<u64>() > MOST_BYTES {
            all.pop_front();
        }
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_few_are_kept_and_fewer_if_they_are_large() {
        for (bytes, kept) in [(1, [false, true, true, true, true]), (MOST_BYTES, [false, false, false, true, true])] {
            let recent = Arc::default();
            let slots = [(); 5].map(|()| Slot::new(&recent));
            for (value, slot) in slots.iter().enumerate() {
                slot.get_or_unpack(|| Ok((value, bytes))).unwrap();
            }
            assert_eq!(slots.each_ref().map(Slot::is_filled), kept);
            assert_eq!(slots[4].get_or_unpack(|| Err(Error::Missing)).unwrap(), 4);
        }
    }
}
