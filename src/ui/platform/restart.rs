//! Surviving the loss of the GPU device, as after a driver reset.
//!
//! eframe cannot replace its device and panics at its next frame, so the program saves and starts afresh.
//! Changes that were not saved come back from the book's draft.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::display::complain;
use crate::session::Launch;

/// Set in the environment of the fresh start.
const MARK: &str = "RIFFLE_RESTARTED";
/// A device that is lost again this soon will not last a third time either.
const TOO_SOON: Duration = Duration::from_secs(20);

/// How to start the program again as it is now.
#[derive(Clone)]
pub struct Restart {
    book: Arc<Mutex<Option<PathBuf>>>,
    no_animation: bool,
}

/// Whether this process is such a fresh start.
pub fn is_restarted() -> bool {
    std::env::var_os(MARK).is_some()
}

impl Restart {
    pub fn new(launch: &Launch) -> Self {
        Self { book: Arc::new(Mutex::new(launch.book.clone())), no_animation: launch.no_animation }
    }

    pub fn set_book(&self, path: Option<&Path>) {
        *self.book.lock() = path.map(Into::into);
    }

    pub fn on_loss_of(&self, device: &wgpu::Device, flush: impl Fn() + Send + 'static) {
        let restart = self.clone();
        let started = Instant::now();
        device.set_device_lost_callback(move |reason, _| {
            if reason == wgpu::DeviceLostReason::Destroyed {
                return;
            }
            flush();
            complain("the graphics device was lost; your place and your changes are kept");
            let is_worth_trying = !is_restarted() || started.elapsed() > TOO_SOON;
            let has_restarted = is_worth_trying && restart.start_afresh().is_ok();
            process::exit(i32::from(!has_restarted));
        });
    }

    fn start_afresh(&self) -> io::Result<()> {
        let mut command = Command::new(crate::work::own_program()?);
        command.args(self.no_animation.then_some("--no-animation")).arg("--").args(self.book.lock().as_ref());
        command.env(MARK, "1");
        #[cfg(unix)]
        return Err(std::os::unix::process::CommandExt::exec(&mut command));
        #[cfg(not(unix))]
        return command.spawn().map(drop);
    }
}
