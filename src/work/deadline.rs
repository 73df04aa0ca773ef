//! Waiting for a message until something else is due.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The next message, unless `due` comes first. Once that has passed, no stream of messages puts it off.
pub fn receive_by<T>(inbox: &Receiver<T>, due: Option<Instant>) -> Result<T, RecvTimeoutError> {
    let timeout = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
    if timeout.is_zero() { Err(RecvTimeoutError::Timeout) } else { inbox.recv_timeout(timeout) }
}

/// When to look at files that are changing: once they are still, or once they have been changing for too long.
pub struct Settling {
    still_for: Duration,
    longest_wait: Option<Duration>,
    /// The times of the first change and of the last.
    changes: Option<(Instant, Instant)>,
}

impl Settling {
    pub fn new(still_for: Duration, longest_wait: Option<Duration>) -> Self {
        Self { still_for, longest_wait, changes: None }
    }

    pub fn note_change(&mut self, now: Instant) {
        self.changes = Some((self.changes.map_or(now, |(first, _)| first), now));
    }

    pub fn clear(&mut self) {
        self.changes = None;
    }

    /// `None` while nothing has changed.
    pub fn due(&self) -> Option<Instant> {
        let (first, last) = self.changes?;
        let still = last + self.still_for;
        Some(self.longest_wait.map_or(still, |longest| still.min(first + longest)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_change_puts_the_look_off_up_to_the_longest_wait() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut settling = Settling::new(Duration::from_secs(2), Some(Duration::from_secs(10)));
        let dues = [0, 1, 7, 9].map(|seconds| {
            settling.note_change(at(seconds));
            settling.due()
        });
        assert_eq!(dues, [2, 3, 9, 10].map(|seconds| Some(at(seconds))));
    }

    #[test]
    fn a_waiting_message_does_not_put_off_what_is_due() {
        let (sender, inbox) = std::sync::mpsc::channel();
        sender.send(1).unwrap();
        assert_eq!(receive_by(&inbox, Some(Instant::now())), Err(RecvTimeoutError::Timeout));
        assert_eq!(receive_by(&inbox, None), Ok(1));
    }
}
