//! The loader: what it keeps, and when it asks for a frame.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use glam::Vec2;
use riffle::book::{Bounds, PageId};
use riffle::loader::{Key, Kind, Loader, Urgency, Want};
use riffle::work::Wake;

use crate::fixtures::{Scratch, numbered, open};

const ROOM: Bounds = Bounds { upright: Vec2::new(70.0, 100.0), wide: Vec2::new(140.0, 100.0) };
const THUMBNAIL: Bounds = Bounds { upright: Vec2::ONE, wide: Vec2::ONE };
const PAGE_BYTES: usize = 70 * 100 * 4;

fn want(page: usize, urgency: Urgency) -> Want {
    Want { key: Key { page: PageId(page), kind: Kind::Page }, bounds: ROOM, is_draft: false, urgency }
}

fn loader(scratch: &Scratch) -> (Loader<()>, mpsc::Receiver<Duration>) {
    let (sender, frames) = mpsc::channel();
    let wake: Wake = Arc::new(move |delay| sender.send(delay).unwrap_or_default());
    (Loader::new(Arc::new(open(&scratch.folder("book", &numbered(40)))), Default::default(), &wake), frames)
}

#[test]
fn a_page_that_arrived_unhurried_asks_for_a_frame_once_it_is_wanted_now() {
    let scratch = Scratch::new();
    let (mut loader, frames) = loader(&scratch);
    loader.want(vec![want(3, Urgency::Ahead)], THUMBNAIL, usize::MAX);
    assert!(frames.recv_timeout(Duration::from_secs(1)).is_err());
    loader.want(vec![want(3, Urgency::Now)], THUMBNAIL, usize::MAX);
    assert_eq!(frames.recv_timeout(Duration::from_secs(10)), Ok(Duration::ZERO));
}

#[test]
fn what_is_kept_stays_within_the_budget_and_is_the_latest() {
    let scratch = Scratch::new();
    let (mut loader, frames) = loader(&scratch);
    for page in 0..40 {
        loader.want(vec![want(page, Urgency::Now)], THUMBNAIL, 5 * PAGE_BYTES + 1000);
        frames.recv().unwrap();
        loader.receive(|_| ());
    }
    loader.want(Vec::new(), THUMBNAIL, 5 * PAGE_BYTES + 1000);
    assert!((0..40).filter(|&page| loader.has_answer(PageId(page))).eq(35..40));
}
