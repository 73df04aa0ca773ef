//! Surviving the loss of the GPU device, as after a driver reset.
//!
//! eframe cannot replace its device and panics at its next frame, so the program saves and starts afresh.

use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::terminal::complain;

const MARK: &str = "RIFFLE_RESTARTED";
/// A device that is lost again this soon will not last a third time either.
const TOO_SOON: Duration = Duration::from_secs(20);

/// The path to open again. Clones share it.
pub type OpenBook = Arc<Mutex<Option<PathBuf>>>;

/// What to tell the user, if this process is such a fresh start.
pub fn notice() -> Option<&'static str> {
    std::env::var_os(MARK).map(|_| "The graphics device was lost, so Riffle opened a new window at your place.")
}

pub fn on_loss_of(device: &wgpu::Device, book: OpenBook, is_still: bool, save: impl Fn() + Send + 'static) {
    let started = Instant::now();
    device.set_device_lost_callback(move |reason, _| {
        if reason == wgpu::DeviceLostReason::Destroyed {
            return;
        }
        save();
        complain("the graphics device was lost; your place is kept");
        let restart = || {
            let mut command = Command::new(crate::work::own_program()?);
            command.args(is_still.then_some("--no-animation")).arg("--").args(book.lock().as_ref()).env(MARK, "1");
            #[cfg(unix)]
            return Err(std::os::unix::process::CommandExt::exec(&mut command));
            #[cfg(not(unix))]
            return command.spawn().map(drop);
        };
        let restarted: Option<std::io::Result<()>> = (notice().is_none() || started.elapsed() > TOO_SOON).then(restart);
        process::exit(i32::from(!matches!(restarted, Some(Ok(())))));
    });
}
