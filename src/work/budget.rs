//! The one budget for pixels in flight, so that memory does not grow with the number of cores.

use std::cell::Cell;
use std::marker::PhantomData;

use parking_lot::{Condvar, Mutex};

const BUDGET_BYTES: u64 = 1 << 30;
/// A larger job counts as this much. So no two such jobs run together, but thumbnails still come beside one.
const LARGEST_SHARE_BYTES: u64 = BUDGET_BYTES / 8 * 7;

static RESERVED_BYTES: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

thread_local!(static HAS_RESERVATION: Cell<bool> = const { Cell::new(false) });

/// A share of the memory budget, which is given back when this is dropped.
pub struct Reservation {
    /// `None` if the thread already had a reservation, which then covers this one.
    bytes: Option<u64>,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Waits until the budget has room for a job that needs this much memory.
pub fn reserve_memory(bytes: u64) -> Reservation {
    // Waiting for more while holding some could deadlock.
    let bytes = (!HAS_RESERVATION.replace(true)).then_some(bytes.min(LARGEST_SHARE_BYTES));
    if let Some(bytes) = bytes {
        let mut reserved = RESERVED_BYTES.lock();
        RELEASED.wait_while(&mut reserved, |reserved| *reserved + bytes > BUDGET_BYTES);
        *reserved += bytes;
    }
    Reservation { bytes, stays_on_its_thread: PhantomData }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(bytes) = self.bytes {
            HAS_RESERVATION.set(false);
            *RESERVED_BYTES.lock() -= bytes;
            RELEASED.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn huge_jobs_take_turns_however_many_threads_have_one() {
        let running = AtomicUsize::new(0);
        let job = || {
            let _outer = reserve_memory(3 * BUDGET_BYTES);
            let _inner = reserve_memory(3 * BUDGET_BYTES);
            assert_eq!(running.fetch_add(1, SeqCst), 0);
            thread::sleep(Duration::from_millis(5));
            running.fetch_sub(1, SeqCst);
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(job);
            }
        });
    }
}
