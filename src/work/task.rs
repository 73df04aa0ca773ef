//! One piece of work on a thread of its own.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::Wake;

/// Background work whose result the window collects in a later frame.
pub struct Task<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Task<T> {
    /// `wake` is called once the result is there.
    pub fn spawn(wake: &Wake, run: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let wake = wake.clone();
        thread::spawn(move || {
            if sender.send(run()).is_ok() {
                wake(Duration::ZERO);
            }
        });
        Self(receiver)
    }

    /// The result, once.
    pub fn take_result(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}
