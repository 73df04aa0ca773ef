//! Running work that is slow, or that may fail badly: in parallel, cancellably, within a memory budget, and with
//! panics contained.

mod budget;
mod buffer;
pub mod deadline;
mod panic;
mod parallel;
mod task;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub use budget::{Reservation, reserve_memory};
pub use buffer::large_buffer;
pub use panic::{Panicked, contain, install_panic_hook, stop_containing};
pub use parallel::{cores, in_order};
pub use task::Task;

/// Asks the window for a frame within this time, from any thread.
pub type Wake = Arc<dyn Fn(Duration) + Send + Sync>;

/// Lets one thread ask another to stop. Clones share the request.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Fails once the work has been asked to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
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
    pub fn with_cancel(cancel: Cancel) -> Self {
        Self { cancel, ..Self::default() }
    }

    /// Items done, and items in all.
    pub fn counts(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}

/// The error of work that stopped because it was asked to.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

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
