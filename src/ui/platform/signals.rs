//! Ending on SIGTERM, SIGINT or SIGHUP only once the place and the draft are on disk.

use std::sync::{Arc, OnceLock};

use crate::work::Wake;

/// The signal that has asked the process to end, if one has.
#[derive(Clone, Default)]
pub struct Termination(Arc<OnceLock<i32>>);

impl Termination {
    /// Call this at the end of a frame, which has applied the keys that came before the signal.
    pub fn end_if_asked(&self, flush: impl Fn()) {
        let Some(&signal) = self.0.get() else { return };
        flush();
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }

    #[cfg(unix)]
    pub fn listen(&self, wake: Wake, flush: impl Fn() + Send + 'static) -> std::io::Result<()> {
        use std::time::Duration;

        /// A window that draws no frame in this time is hidden or stuck, and is not waited for.
        const PATIENCE: Duration = Duration::from_secs(1);

        let wanted = [libc::SIGTERM, libc::SIGINT, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        let termination = self.clone();
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            if let Some(signal) = signals.forever().next() {
                termination.0.get_or_init(|| signal);
                wake(Duration::ZERO);
                std::thread::sleep(PATIENCE);
                termination.end_if_asked(flush);
            }
        })?;
        Ok(())
    }

    /// Windows has no such signals: it asks the window to close.
    #[cfg(not(unix))]
    pub fn listen(&self, _: Wake, _: impl Fn() + Send + 'static) -> std::io::Result<()> {
        Ok(())
    }
}

/// Whether the program was started to outlive this signal, as under `nohup`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
