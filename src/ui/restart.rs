//! Surviving the loss of the GPU device, as after a driver reset.
//!
//! eframe cannot replace its device and panics at its next frame, so the program saves and starts afresh.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::book::Book;
use crate::display::complain;
use crate::manifest::{self, Home};

/// Set in the fresh start, to nothing or to the file that holds an arrangement which was not saved.
const MARK: &str = "RIFFLE_RESTARTED";
/// A device that is lost again this soon will not last a third time either.
const TOO_SOON: Duration = Duration::from_secs(20);

/// What a fresh start needs that the library does not have.
#[derive(Default)]
pub struct Handover {
    pub book: Option<PathBuf>,
    pub unsaved: Option<Arc<Book>>,
}

/// What to tell the user, if this process is such a fresh start.
pub fn notice() -> Option<&'static str> {
    std::env::var_os(MARK).map(|_| "The graphics device was lost, so Riffle opened a new window at your place.")
}

/// The manifest that the last process left for this one.
pub fn unsaved_arrangement() -> Option<PathBuf> {
    std::env::var_os(MARK).filter(|path| !path.is_empty()).map(Into::into)
}

fn write_down(book: &Book) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("riffle-unsaved-").suffix(".json").tempfile()?;
    file.write_all(&manifest::write(book, &Home::here()).map_err(io::Error::other)?)?;
    Ok(file.keep()?.1)
}

pub fn on_loss_of(
    device: &wgpu::Device,
    handover: Arc<Mutex<Handover>>,
    is_still: bool,
    save: impl Fn() + Send + 'static,
) {
    let started = Instant::now();
    device.set_device_lost_callback(move |reason, _| {
        if reason == wgpu::DeviceLostReason::Destroyed {
            return;
        }
        save();
        complain("the graphics device was lost; your place is kept");
        let Handover { book, unsaved } = std::mem::take(&mut *handover.lock());
        let unsaved = unsaved.and_then(|book| write_down(&book).ok());
        let restart = || {
            let mut command = Command::new(crate::work::own_program()?);
            command.args(is_still.then_some("--no-animation")).arg("--").args(book);
            command.env(MARK, unsaved.clone().unwrap_or_default());
            #[cfg(unix)]
            return Err(std::os::unix::process::CommandExt::exec(&mut command));
            #[cfg(not(unix))]
            return command.spawn().map(drop);
        };
        let restarted: Option<io::Result<()>> = (notice().is_none() || started.elapsed() > TOO_SOON).then(restart);
        let has_restarted = matches!(restarted, Some(Ok(())));
        if let Some(path) = unsaved.filter(|_| !has_restarted) {
            complain(&format!("the arrangement that was not saved is in {}", path.display()));
        }
        process::exit(i32::from(!has_restarted));
    });
}
