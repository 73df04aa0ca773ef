//! One search of the open book. It starts at the open page, goes round, and its hits come as they are found.

use std::sync::Arc;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use super::Highlight;
use crate::book::Position;
use crate::geometry::Rect;
use crate::session::ActiveBook;
use crate::text::Query;
use crate::turn::Way;
use crate::words::{BookText, Outcome};
use crate::work::{self, Cancel, Cancelled, Progress, Wake};

/// Nobody reads more, and one letter can have millions.
const MOST_HITS: usize = 10_000;
/// How soon the window is to show later hits. The first shows at once.
const UPDATE: Duration = Duration::from_millis(100);

/// One place that has the words.
pub struct Hit {
    pub page: Position,
    /// What stands before it, itself, and what follows.
    pub context: [String; 3],
    pub rects: Vec<Rect>,
}

/// What the reader does when the first hit comes.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstHit {
    Go,
    /// For a search that the user did not just type.
    Stay,
}

/// What came of one page.
struct Found {
    hits: Vec<Hit>,
    has_words: bool,
    failure: Option<String>,
}

/// A search, and what it has found so far.
#[derive(Default)]
pub struct Search {
    query: String,
    /// In the book's order.
    hits: Vec<Hit>,
    current: Option<usize>,
    /// Whether the first hit is still to be gone to.
    goes_to_first: bool,
    running: Option<mpsc::Receiver<Found>>,
    cancel: Cancel,
    has_words: bool,
    failure: Option<String>,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Search {
    /// Without any words to look for, it only finds out whether the book has text.
    pub(super) fn start<T>(
        query: String,
        first_hit: FirstHit,
        words: &Arc<BookText>,
        active: &ActiveBook<T>,
        wake: &Wake,
    ) -> Self {
        let mut pages: Vec<_> = active.book().shown().map(|page| page.id).collect();
        let count = pages.len();
        let first = active.reader.open_pages().first.0;
        pages.rotate_left(first);
        let (sender, receiver) = mpsc::channel();
        let cancel = Cancel::default();
        let progress = Progress::with_cancel(cancel.clone());
        let wanted = Query::new(&query);
        let words = words.clone();
        let wake = wake.clone();
        std::thread::spawn(move || {
            work::yield_to_the_window();
            let examine = |index, text| found_on(Position((first + index) % count), text, wanted.as_ref());
            let mut hits = 0;
            let report = |found: Found| {
                let delay = if hits == 0 && !found.hits.is_empty() { Duration::ZERO } else { UPDATE };
                hits += found.hits.len();
                let is_enough = hits >= MOST_HITS || wanted.is_none() && found.has_words;
                sender.send(found).map_err(|_| Cancelled)?;
                wake(delay);
                if is_enough { Err(Cancelled) } else { Ok(()) }
            };
            if words.may_have_any() {
                let _ = words.read_all(&pages, &progress, examine, report);
            }
            drop(sender);
            wake(Duration::ZERO);
        });
        let mut search = Self::default();
        search.query = query;
        search.goes_to_first = first_hit == FirstHit::Go;
        search.running = Some(receiver);
        search.cancel = cancel;
        search
    }

    /// Takes in what has been found, and returns whether the reader is now to go to the current hit.
    pub(super) fn receive(&mut self) -> bool {
        let mut goes = false;
        while let Some(received) = self.running.as_ref().map(mpsc::Receiver::try_recv) {
            let found = match received {
                Ok(found) => found,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    self.running = None;
                    break;
                }
            };
            self.has_words |= found.has_words;
            self.failure = self.failure.take().or(found.failure);
            let Some(page) = found.hits.first().map(|hit| hit.page) else { continue };
            let place = self.hits.partition_point(|hit| hit.page < page);
            if let Some(current) = self.current.as_mut().filter(|current| **current >= place) {
                *current += found.hits.len();
            }
            if std::mem::take(&mut self.goes_to_first) {
                self.current = Some(place);
                goes = true;
            }
            self.hits.splice(place..place, found.hits);
        }
        goes
    }

    pub(super) fn choose(&mut self, hit: usize) {
        self.current = Some(hit).filter(|&hit| hit < self.hits.len());
    }

    /// The next hit from the current one or, if the reader has left that, from the open pages. It goes round at the ends.
    pub(super) fn step(&mut self, way: Way, open: crate::book::PageRange) {
        let count = self.hits.len();
        let current = self.current.filter(|&current| open.contains(self.hits[current].page));
        let next = match way {
            Way::Forward => current.map_or_else(|| self.hits.partition_point(|hit| hit.page < open.first), |it| it + 1),
            Way::Backward => {
                current.unwrap_or_else(|| self.hits.partition_point(|hit| hit.page <= open.last)) + count.max(1) - 1
            }
        };
        self.current = next.checked_rem(count);
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    pub fn current(&self) -> Option<usize> {
        self.current
    }

    pub fn is_finished(&self) -> bool {
        self.running.is_none()
    }

    /// Whether it stopped before the book's end, since it had found so much.
    pub fn is_cut_short(&self) -> bool {
        self.hits.len() >= MOST_HITS
    }

    /// Whether all of the book has been read, and it has no words at all.
    pub fn found_no_text(&self) -> bool {
        self.is_finished() && !self.has_words
    }

    /// Why some page's words could not be read.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The indices of a page's hits.
    pub fn on(&self, page: Position) -> std::ops::Range<usize> {
        self.hits.partition_point(|hit| hit.page < page)..self.hits.partition_point(|hit| hit.page <= page)
    }

    pub(super) fn highlights_on(&self, page: Position) -> Vec<(Rect, Highlight)> {
        let highlights = |index: usize| {
            let highlight = if self.current == Some(index) { Highlight::CurrentHit } else { Highlight::Hit };
            self.hits[index].rects.iter().map(move |&rect| (rect, highlight))
        };
        self.on(page).flat_map(highlights).collect()
    }
}

fn found_on(page: Position, text: Outcome, query: Option<&Query>) -> Found {
    let failure = text.as_ref().err().map(ToString::to_string);
    let text = text.unwrap_or_default();
    let stretches = query.map(|query| query.find_in(&text)).unwrap_or_default().into_iter().take(MOST_HITS);
    let hits = stretches.map(|bytes| Hit { page, context: text.context(bytes.clone()), rects: text.rects(bytes) });
    Found { hits: hits.collect(), has_words: text.has_words(), failure }
}
