//! The thread behind each stored file, which keeps writing off the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::work::deadline::receive_by;

/// Changes within this time share one write.
const GATHER: Duration = Duration::from_millis(300);
/// Changes that could not be written are tried again this often, and once more on quitting.
const RETRY: Duration = Duration::from_secs(3);
/// How long a flush waits for a disk that does not answer.
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);

enum Message<C> {
    Change(C),
    /// Writes at once, and then drops the sender.
    Flush(mpsc::Sender<()>),
}

/// Takes changes, and has them written in batches. Dropping it waits for the last write.
pub struct Writer<C> {
    sender: Option<Arc<mpsc::Sender<Message<C>>>>,
    thread: Option<JoinHandle<()>>,
}

impl<C: Send + 'static> Writer<C> {
    /// `write` removes the changes that it is done with. It is given the others again later.
    pub fn start(write: impl FnMut(&mut Vec<C>) + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        Self { sender: Some(Arc::new(sender)), thread: Some(thread::spawn(move || serve(&messages, write))) }
    }

    pub fn send(&self, change: C) {
        if let Some(sender) = &self.sender {
            // The thread stops only when this sender is dropped.
            let _ = sender.send(Message::Change(change));
        }
    }

    /// A function for any thread, which returns once the changes so far have been tried.
    pub fn flusher(writer: Option<&Self>) -> impl Fn() + Send + Sync + use<C> {
        let sender = writer.and_then(|writer| writer.sender.as_ref()).map(Arc::downgrade).unwrap_or_default();
        move || {
            let (token, written) = mpsc::channel();
            if sender.upgrade().is_some_and(|sender| sender.send(Message::Flush(token)).is_ok()) {
                let _ = written.recv_timeout(FLUSH_PATIENCE);
            }
        }
    }
}

impl<C> Drop for Writer<C> {
    fn drop(&mut self) {
        self.sender = None;
        if let Some(thread) = self.thread.take() {
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
    }
}

fn serve<C>(messages: &mpsc::Receiver<Message<C>>, mut write: impl FnMut(&mut Vec<C>)) {
    let mut waiting = Vec::new();
    let mut due: Option<Instant> = None;
    loop {
        let message = receive_by(messages, due);
        let is_closed = matches!(message, Err(RecvTimeoutError::Disconnected));
        let _flush_token = match message {
            Ok(Message::Change(change)) => {
                waiting.push(change);
                // After a failure, a new change waits for the retry too.
                due = due.or_else(|| Some(Instant::now() + GATHER));
                continue;
            }
            Ok(Message::Flush(token)) => Some(token),
            Err(_) => None,
        };
        if !waiting.is_empty() {
            write(&mut waiting);
        }
        if is_closed {
            return;
        }
        due = (!waiting.is_empty()).then(|| Instant::now() + RETRY);
    }
}
