//! The threads that decode, and the list that they take their work from.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::images::SharedImages;
use super::job::{Job, Made};
use super::{Kind, Pages, Urgency, Want};
use crate::book::{Bounds, PageId};
use crate::picture::treat::Treatment;
use crate::source;
use crate::work::{self, Cancel, Wake};

/// Each decode in flight holds a file and some rows, or for some formats a whole scan.
const MOST_WORKERS: usize = 4;
/// How often a want that cannot be started yet is looked at again.
const POLL: Duration = Duration::from_millis(10);

/// Long enough for a frame to be drawn and shown. On few cores, a decode started meanwhile would double that.
const FRAME: Duration = Duration::from_millis(25);

/// How the reader is moving, which decides when work that is not for now is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It waits until the frame that asked for it is on the screen.
    Resting,
    /// It waits for the one leaf in the air to land.
    Turning,
    /// It is started at once.
    Hurried,
}

/// How a job on this page ended.
pub type Outcome = (PageId, Result<Made, source::Error>);

/// The decoding threads of one loader. They stop when this is dropped.
pub struct Workers(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    images: SharedImages,
    wake: Wake,
}

struct State {
    /// Most wanted first. A want stays until it is met, so that its urgency is known then.
    wants: Vec<Want>,
    thumbnail: Bounds,
    running: Vec<Job>,
    done: Vec<Outcome>,
    is_closed: bool,
    pace: Pace,
    /// Until then, only what is wanted now is started.
    quiet_until: Instant,
}

impl Workers {
    pub fn start(pages: &Arc<dyn Pages>, treatment: Treatment, wake: &Wake) -> Self {
        let state = State {
            wants: Vec::new(),
            thumbnail: Bounds::of(glam::Vec2::ONE),
            running: Vec::new(),
            done: Vec::new(),
            is_closed: false,
            pace: Pace::Hurried,
            quiet_until: Instant::now(),
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            images: SharedImages::default(),
            wake: wake.clone(),
        });
        for _ in 0..work::cores().clamp(2, MOST_WORKERS) {
            let shared = shared.clone();
            let pages = pages.clone();
            thread::spawn(move || shared.work(&*pages, treatment));
        }
        Self(shared)
    }

    /// Replaces the list, and stops whatever is no longer on it.
    pub fn set_wants(&self, wants: Vec<Want>, thumbnail: Bounds) {
        let mut guard = self.0.state.lock();
        let state = &mut *guard;
        if state.pace == Pace::Resting && state.wants.is_empty() {
            state.quiet_until = Instant::now() + FRAME;
        }
        state.wants = wants;
        state.thumbnail = thumbnail;
        // These were finished during this frame, perhaps while they were still in no hurry.
        let urgency =
            state.done.iter().filter_map(|(page, outcome)| strike_answered(&mut state.wants, *page, outcome)).max();
        self.0.announce(urgency);
        for job in &state.running {
            let serves = |own: &Want, want: &Want| {
                own.key == want.key && (own.is_draft || want.is_draft || own.bounds == want.bounds)
            };
            if !job.wants.iter().any(|own| state.wants.iter().any(|want| serves(own, want))) {
                job.cancel.cancel();
            }
        }
        if !state.wants.is_empty() {
            self.0.changed.notify_all();
        }
    }

    /// Lets go of the decoded pages that are no longer shown from tiles.
    pub fn keep_open_only(&self, is_zoomed: impl Fn(PageId) -> bool) {
        self.0.images.keep_only(is_zoomed);
    }

    pub fn set_pace(&self, pace: Pace) {
        self.0.state.lock().pace = pace;
    }

    pub fn take_done(&self) -> Vec<Outcome> {
        std::mem::take(&mut self.0.state.lock().done)
    }

    /// Whether nothing will happen until the window asks for something else.
    pub fn is_idle(&self) -> bool {
        let state = self.0.state.lock();
        let waits = |want: &Want| want.urgency != Urgency::Now && state.waits_for_turn();
        state.wants.iter().all(waits) && state.running.is_empty() && state.done.is_empty()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.is_closed = true;
        for job in &state.running {
            job.cancel.cancel();
        }
        self.0.changed.notify_all();
    }
}

/// Removes the wants that an outcome answers, and returns the most urgent one's urgency.
fn strike_answered(wants: &mut Vec<Want>, page: PageId, outcome: &Result<Made, source::Error>) -> Option<Urgency> {
    let meets = |made: &Made, want: &Want| {
        made.pictures
            .iter()
            .any(|(key, picture)| *key == want.key && want.is_met_by(made.shape, picture.size(), made.is_draft))
    };
    let is_answered =
        |want: &mut Want| want.key.page == page && outcome.as_ref().map_or(true, |made| meets(made, want));
    wants.extract_if(.., is_answered).map(|want| want.urgency).max()
}

impl Shared {
    fn work(&self, pages: &dyn Pages, treatment: Treatment) {
        work::yield_to_the_window();
        let mut state = self.state.lock();
        while !state.is_closed {
            let Some(job) = state.next_job(pages) else {
                // With wants left, something else than a signal may free them: time, or an archive being unpacked.
                if state.wants.is_empty() {
                    self.changed.wait(&mut state);
                } else {
                    self.changed.wait_for(&mut state, POLL);
                }
                continue;
            };
            let outcome =
                MutexGuard::unlocked(&mut state, || work::contain(|| job.run(pages, &self.images, treatment)));
            state.running.retain(|other| other.wants[0].key != job.wants[0].key);
            self.changed.notify_all();
            if outcome.as_ref().is_err_and(source::Error::is_cancellation) {
                continue;
            }
            let page = job.wants[0].key.page;
            self.announce(strike_answered(&mut state.wants, page, &outcome));
            state.done.push((page, outcome));
        }
    }

    fn announce(&self, urgency: Option<Urgency>) {
        match urgency {
            Some(Urgency::Now) => (self.wake)(Duration::ZERO),
            Some(Urgency::Soon) => (self.wake)(super::SOON),
            Some(Urgency::Ahead) | None => {}
        }
    }
}

impl State {
    /// With cores to spare, the workers take nothing from a turn, and need not wait for it.
    fn waits_for_turn(&self) -> bool {
        self.pace == Pace::Turning && work::cores() <= MOST_WORKERS
    }

    fn next_job(&mut self, pages: &dyn Pages) -> Option<Job> {
        // A page's decode brings its thumbnail, so that waits for it.
        let is_taken = |want: &Want| {
            let overlaps = |own: &Want| {
                own.key == want.key
                    || (own.key.page, own.key.kind, want.key.kind) == (want.key.page, Kind::Page, Kind::Thumbnail)
            };
            self.running.iter().flat_map(|job| &job.wants).any(overlaps)
        };
        let mut free = self.wants.iter().filter(|want| !is_taken(want));
        let is_quiet = self.waits_for_turn() || Instant::now() < self.quiet_until;
        if let Some(waiting) = self.wants.iter().find(|want| !pages.is_ready(want.key.page)) {
            pages.prepare(waiting.key.page);
        }
        let first = *free.find(|want| (want.urgency == Urgency::Now || !is_quiet) && pages.is_ready(want.key.page))?;
        let joins = |want: &&Want| match (first.key.kind, want.key.kind) {
            (Kind::Tile(own), Kind::Tile(other)) => {
                (first.key.page, own.page_px, first.urgency) == (want.key.page, other.page_px, want.urgency)
            }
            _ => false,
        };
        let wants = [first].into_iter().chain(free.filter(joins).copied()).collect();
        let job = Job { wants, thumbnail: self.thumbnail, cancel: Cancel::default() };
        self.running.push(job.clone());
        Some(job)
    }
}
