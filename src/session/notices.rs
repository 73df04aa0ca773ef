//! Short messages for the user.

use std::collections::HashSet;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

use crate::display::shortened;
use crate::work::Wake;

const NEWS_S: f64 = 4.0;
const MOST: usize = 4;

/// The notices that are showing, oldest first.
pub struct Notices {
    shown: Vec<Notice>,
    from_threads: mpsc::Receiver<String>,
    warner: Warner,
}

/// One message.
pub struct Notice {
    pub text: String,
    lifetime: Lifetime,
    subject: Option<Subject>,
}

/// Something of which only the latest notice holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    NewPages,
    RenamedPages,
    LostBook,
    FailedSave,
}

#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    /// A few seconds, up to this time once it has begun to show.
    Brief(Option<f64>),
    /// Until it is dismissed, or another book is opened.
    OfBook,
    UntilDismissed,
}

/// Gives warnings from any thread. Each text is given once: a full disk fails every save, and is worth one notice.
#[derive(Clone)]
pub struct Warner {
    sender: mpsc::Sender<String>,
    given: Arc<Mutex<HashSet<String>>>,
    wake: Wake,
}

impl Warner {
    pub fn warn(&self, text: impl ToString) {
        let text = text.to_string();
        if self.given.lock().insert(text.clone()) && self.sender.send(text).is_ok() {
            (self.wake)(Duration::ZERO);
        }
    }
}

impl Notice {
    pub fn is_warning(&self) -> bool {
        !matches!(self.lifetime, Lifetime::Brief(_))
    }

    /// When it goes away by itself. One that has only just been given has no such time yet.
    pub fn ends_s(&self) -> Option<f64> {
        if let Lifetime::Brief(ends_s) = self.lifetime { ends_s } else { None }
    }
}

impl Notices {
    pub(super) fn new(wake: Wake) -> Self {
        let (sender, from_threads) = mpsc::channel();
        Self { shown: Vec::new(), from_threads, warner: Warner { sender, given: Arc::default(), wake } }
    }

    pub fn shown(&self) -> &[Notice] {
        &self.shown
    }

    pub fn warner(&self) -> Warner {
        self.warner.clone()
    }

    /// Goes away by itself.
    pub(super) fn tell(&mut self, text: impl ToString) {
        self.add(&text.to_string(), Lifetime::Brief(None), None);
    }

    /// Goes away by itself, and replaces any earlier notice on this subject.
    pub(super) fn tell_latest(&mut self, subject: Subject, text: &str) {
        self.add(text, Lifetime::Brief(None), Some(subject));
    }

    /// Stays until it is dismissed or withdrawn, or another book is opened.
    pub(super) fn warn_of(&mut self, subject: Subject, text: &str) {
        self.add(text, Lifetime::OfBook, Some(subject));
    }

    /// Stays until it is dismissed.
    pub(super) fn warn(&mut self, text: impl ToString) {
        self.add(&text.to_string(), Lifetime::UntilDismissed, None);
    }

    /// Stays until it is dismissed, or another book is opened.
    pub(super) fn warn_of_book(&mut self, text: impl ToString) {
        self.add(&text.to_string(), Lifetime::OfBook, None);
    }

    fn add(&mut self, text: &str, lifetime: Lifetime, subject: Option<Subject>) {
        let text = shortened(text).into_owned();
        self.shown.retain(|notice| notice.text != text && (subject.is_none() || notice.subject != subject));
        self.shown.push(Notice { text, lifetime, subject });
        if self.shown.len() > MOST {
            // The first warning may be the only word of a full disk, so the ones after it make room.
            let oldest_news = self.shown[..MOST].iter().position(|notice| !notice.is_warning());
            self.shown.remove(oldest_news.unwrap_or(MOST - 1));
        }
    }

    pub(super) fn withdraw(&mut self, subject: Subject) {
        self.shown.retain(|notice| notice.subject != Some(subject));
    }

    pub(super) fn withdraw_book_warnings(&mut self) {
        self.shown.retain(|notice| notice.lifetime != Lifetime::OfBook);
    }

    /// Keeps only the warnings that are not about the book.
    pub(super) fn forget_book(&mut self) {
        self.shown.retain(|notice| notice.lifetime == Lifetime::UntilDismissed);
    }

    pub(super) fn dismiss(&mut self, index: usize) {
        if index < self.shown.len() {
            self.shown.remove(index);
        }
    }

    /// Returns whether there was a warning among them.
    pub(super) fn dismiss_all(&mut self) -> bool {
        std::mem::take(&mut self.shown).iter().any(Notice::is_warning)
    }

    pub(super) fn advance(&mut self, now_s: f64) {
        while let Ok(warning) = self.from_threads.try_recv() {
            self.warn(warning);
        }
        self.shown.retain_mut(|notice| match &mut notice.lifetime {
            Lifetime::Brief(ends_s) => now_s < *ends_s.get_or_insert(now_s + NEWS_S),
            Lifetime::OfBook | Lifetime::UntilDismissed => true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_expires_and_the_first_warning_outlasts_a_flood() {
        let mut notices = Notices::new(Arc::new(|_| {}));
        notices.warn("full disk");
        for page in 0..9 {
            notices.warn_of_book(page);
        }
        notices.tell("saved");
        for now_s in [1.0, 1.0 + NEWS_S] {
            notices.advance(now_s);
        }
        let texts = |notices: &Notices| notices.shown().iter().map(|notice| notice.text.clone()).collect::<Vec<_>>();
        assert_eq!(texts(&notices), ["full disk", "0", "1"]);
        notices.forget_book();
        assert_eq!(texts(&notices), ["full disk"]);
    }
}
