//! The progress bar.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::work::Progress;

/// Shows a bar of pages on a terminal while `job` runs.
pub fn with_progress<T>(job: impl FnOnce(&Progress) -> T) -> T {
    with_progress_in("pages", job)
}

pub fn with_progress_in<T>(units: &str, job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return job(progress);
    }
    thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {units}, {{eta}} left"));
            let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                let (done, total) = progress.counts();
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        job(progress)
    })
}
