//! Running work that is slow, or that may fail badly: in parallel, cancellably, and with panics contained.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once, mpsc};
use std::thread;
use std::time::Duration;

/// Asks for a frame within this time, from any thread.
pub type Wake = Arc<dyn Fn(Duration) + Send + Sync>;

/// Lets one thread ask another to stop.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// How far a long job has come. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    done: Arc<AtomicUsize>,
    total: Arc<AtomicUsize>,
    pub cancel: Cancel,
}

impl Progress {
    /// Items done, and items in all.
    pub fn counts(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on every item, on all cores, and hands the results to `consume` in order.
///
/// Each core runs at most two items ahead, so memory stays level however long the list is.
pub fn in_order<T: Sync, R: Send, E: From<Cancelled>>(
    items: &[T],
    progress: &Progress,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(&T, R) -> Result<(), E>,
) -> Result<(), E> {
    progress.done.store(0, Relaxed);
    progress.total.store(items.len(), Relaxed);
    let work = &work;
    let lanes = cores();
    thread::scope(|scope| {
        let results: Vec<_> = (0..lanes)
            .map(|lane| {
                let (sender, receiver) = mpsc::sync_channel(1);
                let share = items.iter().skip(lane).step_by(lanes);
                scope.spawn(move || share.map(work).all(|result| sender.send(result).is_ok()));
                receiver
            })
            .collect();
        for (item, lane) in items.iter().zip(results.iter().cycle()) {
            if progress.cancel.is_cancelled() {
                return Err(Cancelled.into());
            }
            consume(item, lane.recv().map_err(|_| Cancelled)?)?;
            progress.done.fetch_add(1, Relaxed);
        }
        Ok(())
    })
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the decoder gave up on this file")]
pub struct Panicked;

thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });

/// Turns a panic in a third-party decoder into an error, without the message meant for Riffle's own bugs.
pub fn contain<T, E: From<Panicked>>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                report(info);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    let is_contained = IS_CONTAINED.replace(was_contained);
    result.unwrap_or_else(|panic| if is_contained { Err(Panicked.into()) } else { panic::resume_unwind(panic) })
}

/// Lets later panics pass through the [`contain`] that this is called in.
pub fn stop_containing() {
    IS_CONTAINED.set(false);
}

/// The path that runs this program again.
pub fn own_program() -> std::io::Result<std::path::PathBuf> {
    // On Linux, the path leads nowhere once an upgrade has replaced the file.
    let is_replaced = |path: &std::path::Path| cfg!(target_os = "linux") && !path.exists();
    std::env::current_exe().map(|path| if is_replaced(&path) { "/proc/self/exe".into() } else { path })
}

/// Lowers the calling thread's priority, so that on few cores a decode never delays a frame.
pub fn yield_to_the_window() {
    // Only Linux keeps a niceness for each thread. Failing leaves the thread as it was.
    // SAFETY: it takes and touches no memory.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(10);
    }
}
