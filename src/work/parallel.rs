//! Doing the same work for every item of a list, on all cores.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread;

use parking_lot::Mutex;

use super::{Cancelled, Progress};

pub fn cores() -> usize {
    // Asking reads several files on Linux.
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Runs `work` on every item, on all cores, and hands the results to `consume` in order.
///
/// Items are also started in order, which a solid archive needs. At most two for each core are under way or waiting,
/// so memory stays level however long the list is.
pub fn in_order<T: Sync, R: Send, E: From<Cancelled>>(
    items: &[T],
    progress: &Progress,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(&T, R) -> Result<(), E>,
) -> Result<(), E> {
    progress.done.store(0, Relaxed);
    progress.total.store(items.len(), Relaxed);
    let threads = cores().min(items.len());
    let (queue, jobs) = mpsc::channel::<(&T, mpsc::Sender<R>)>();
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().recv().ok();
    let serve = || {
        while let Some((item, result)) = next_job() {
            if result.send(work(item)).is_err() {
                return;
            }
        }
    };
    thread::scope(|scope| {
        // The threads end when this is dropped, however the loop is left.
        let queue = queue;
        for _ in 0..threads {
            scope.spawn(serve);
        }
        let mut unstarted = items.iter();
        let mut results = VecDeque::new();
        for item in items {
            for next in unstarted.by_ref().take(2 * threads - results.len()) {
                let (sender, receiver) = mpsc::channel();
                queue.send((next, sender)).map_err(|_| Cancelled)?;
                results.push_back(receiver);
            }
            progress.cancel.check()?;
            // A result is missing only after a panic, which the scope then passes on.
            let result = results.pop_front().and_then(|result| result.recv().ok()).ok_or(Cancelled)?;
            consume(item, result)?;
            progress.done.fetch_add(1, Relaxed);
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_come_in_order_and_a_failure_stops_the_rest() {
        let items: Vec<usize> = (0..1000).collect();
        let started = AtomicUsize::new(0);
        let mut seen = Vec::new();
        let double = |item: &usize| {
            started.fetch_add(1, Relaxed);
            2 * item
        };
        let outcome = in_order(&items, &Progress::default(), double, |_, result| {
            seen.push(result);
            if result == 20 { Err(Cancelled) } else { Ok(()) }
        });
        assert!(outcome.is_err());
        assert_eq!(seen, (0..=20).step_by(2).collect::<Vec<_>>());
        assert!(started.into_inner() <= 11 + 2 * cores());
    }
}
