//! Which pictures are wanted now, the workers that make them, and the byte budget that keeps them.
//!
//! The window never reads or decodes. Each frame it states what it wants, most wanted first,
//! and draws the best version at hand. `T` is what a picture becomes when it arrives: a texture.

mod images;
mod job;
mod playback;
mod survey;
mod want;
mod workers;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;

use crate::book::{Bounds, PageId, Shape, Tone};
use crate::picture::treat::Treatment;
use crate::picture::{PageImage, Picture};
use crate::source::{self, OpenBook};
use crate::work::{Cancel, Wake};
use playback::Playback;
pub use survey::Survey;
pub use want::{Key, Kind, Tile, Urgency, Want};
pub use workers::Pace;
use workers::Workers;

/// How long small news waits for more, to share a frame with it.
const SOON: Duration = Duration::from_millis(120);

/// Pictures are kept up to this many windowfuls. Bytes, not pages: one fold-out map can outweigh a chapter.
const BUDGET_WINDOWS: usize = 2;
const LEAST_BUDGET_BYTES: usize = 16 << 20;

pub fn budget_bytes(window_px: glam::Vec2) -> usize {
    (BUDGET_WINDOWS * 4 * window_px.element_product() as usize).max(LEAST_BUDGET_BYTES)
}

/// Where pictures come from: a book's pages, or a shelf's covers.
pub trait Pages: Send + Sync {
    fn image(&self, page: PageId, cancel: &Cancel) -> Result<Box<dyn PageImage>, source::Error>;

    fn is_ready(&self, _page: PageId) -> bool {
        true
    }

    /// Starts the unpacking that a page which is not ready waits for.
    fn prepare(&self, _page: PageId) {}
}

impl Pages for OpenBook {
    fn image(&self, page: PageId, _: &Cancel) -> Result<Box<dyn PageImage>, source::Error> {
        Self::image(self, page)
    }

    fn is_ready(&self, page: PageId) -> bool {
        Self::is_ready(self, page)
    }

    fn prepare(&self, page: PageId) {
        Self::prepare(self, page);
    }
}

/// The pictures of one book or shelf that are at hand, and the workers that make the others.
pub struct Loader<T> {
    workers: Workers,
    held: HashMap<Key, Held<T>>,
    failures: HashMap<PageId, source::Error>,
    /// The pages that have failed since they were last asked for.
    new_failures: Vec<PageId>,
    /// Counts the lists of wants.
    round: u64,
    playing: HashMap<PageId, Playback<T>>,
    pages: Arc<dyn Pages>,
    treatment: Treatment,
    wake: Wake,
}

struct Held<T> {
    value: T,
    size: UVec2,
    shape: Shape,
    tone: Option<Tone>,
    may_play: bool,
    is_draft: bool,
    /// Made from an earlier state of the book, so only a stand-in.
    is_stale: bool,
    wanted_in_round: u64,
}

impl<T> Held<T> {
    fn bytes(&self) -> usize {
        self.size.as_usizevec2().element_product() * 4
    }
}

impl Want {
    fn is_met_by(&self, shape: Shape, size: UVec2, is_draft: bool) -> bool {
        let wanted = match self.key.kind {
            Kind::Tile(_) => return true,
            Kind::Page => self.bounds.fit(shape),
            Kind::Thumbnail | Kind::Card => self.bounds.fit_small(shape),
        };
        self.is_draft || !is_draft && size == wanted.as_uvec2()
    }
}

impl<T> Loader<T> {
    pub fn new(pages: Arc<dyn Pages>, treatment: Treatment, wake: &Wake) -> Self {
        Self {
            workers: Workers::start(&pages, treatment, wake),
            held: HashMap::new(),
            failures: HashMap::new(),
            new_failures: Vec::new(),
            round: 0,
            playing: HashMap::new(),
            pages,
            treatment,
            wake: wake.clone(),
        }
    }

    /// Keeps another loader's pictures as stand-ins, so that a book which is read anew does not blink.
    pub fn inherit(&mut self, earlier: Self, new_id: impl Fn(PageId) -> Option<PageId>) {
        let renamed = |(key, held): (Key, Held<T>)| {
            Some((Key { page: new_id(key.page)?, ..key }, Held { is_stale: true, wanted_in_round: 0, ..held }))
        };
        self.held.extend(earlier.held.into_iter().filter_map(renamed));
    }

    /// Takes in what has arrived, and returns the shapes that came with it.
    pub fn receive(&mut self, mut upload: impl FnMut(&Picture) -> T) -> Vec<(PageId, Shape)> {
        let mut shapes = Vec::new();
        for (page, outcome) in self.workers.take_done() {
            match outcome {
                Ok(made) => {
                    shapes.push((page, made.shape));
                    for (key, picture) in made.pictures {
                        let size = picture.size();
                        // A thumbnail that is already in sight must not flicker.
                        if self.held.get(&key).is_some_and(|held| held.size == size && !held.is_draft && !held.is_stale)
                        {
                            continue;
                        }
                        let is_draft = made.is_draft && key.kind == Kind::Page;
                        let value = upload(&picture);
                        let held = Held {
                            value,
                            size,
                            shape: made.shape,
                            tone: made.tone,
                            may_play: made.may_play,
                            is_draft,
                            is_stale: false,
                            wanted_in_round: self.round,
                        };
                        self.held.insert(key, held);
                    }
                }
                Err(error) => {
                    self.failures.insert(page, error);
                    self.new_failures.push(page);
                    self.held.retain(|key, held| key.page != page || !held.is_stale);
                }
            }
        }
        shapes
    }

    /// Pictures that are not wanted are dropped, longest unwanted first, while more than `budget_bytes` are held.
    /// A fifth of the budget is theirs in any case, so that large pages cannot push out every thumbnail.
    pub fn want(&mut self, mut wants: Vec<Want>, thumbnail: Bounds, budget_bytes: usize) {
        self.round += 1;
        let has_tiles = |page| wants.iter().any(|want| want.key.page == page && matches!(want.key.kind, Kind::Tile(_)));
        self.workers.keep_open_only(has_tiles);
        wants.retain(|want| {
            let is_met = self.held.get_mut(&want.key).is_some_and(|held| {
                held.wanted_in_round = self.round;
                !held.is_stale && want.is_met_by(held.shape, held.size, held.is_draft)
            });
            !is_met && !self.failures.contains_key(&want.key.page)
        });
        self.workers.set_wants(wants, thumbnail);

        let unwanted: usize =
            self.held.values().filter(|held| held.wanted_in_round < self.round).map(Held::bytes).sum();
        let mut excess = self.held_bytes().saturating_sub(budget_bytes).min(unwanted.saturating_sub(budget_bytes / 5));
        if excess > 0 {
            // Small pictures are as dear to make as large ones, so each round unwanted counts by their size.
            let staleness = |held: &Held<T>| (self.round - held.wanted_in_round).saturating_mul(held.bytes() as u64);
            let mut spare: Vec<_> =
                self.held.iter().map(|(key, held)| (staleness(held), *key)).filter(|it| it.0 > 0).collect();
            spare.sort_unstable_by_key(|&(staleness, _)| staleness);
            while let Some((_, key)) = spare.pop().filter(|_| excess > 0) {
                excess = excess.saturating_sub(self.held.remove(&key).map_or(0, |held| held.bytes()));
            }
        }
    }

    pub fn set_pace(&self, pace: Pace) {
        self.workers.set_pace(pace);
    }

    fn held_bytes(&self) -> usize {
        self.held.values().map(Held::bytes).sum()
    }

    pub fn get(&self, page: PageId, kind: Kind) -> Option<&T> {
        self.held.get(&Key { page, kind }).map(|held| &held.value)
    }

    fn whole(&self, page: PageId) -> impl Iterator<Item = (Kind, &Held<T>)> {
        let kinds = [Kind::Page, Kind::Card, Kind::Thumbnail].into_iter();
        kinds.filter_map(move |kind| Some((kind, self.held.get(&Key { page, kind })?)))
    }

    /// The best picture of the whole page that is at hand.
    pub fn best(&self, page: PageId) -> Option<&T> {
        let still = self.whole(page).find(|(kind, held)| *kind == Kind::Page || !held.shape.is_tall());
        self.frame(page).or(still.map(|(_, held)| &held.value))
    }

    /// The colours of the page, as its best picture shows them.
    pub fn tone(&self, page: PageId) -> Option<Tone> {
        self.whole(page).find_map(|(_, held)| held.tone)
    }

    /// The frame that an animated page has come to.
    pub fn frame(&self, page: PageId) -> Option<&T> {
        self.playing.get(&page)?.shown.as_ref()
    }

    /// Plays those of these pages that are animated, each at its size, and stops all others.
    pub fn play(&mut self, pages: &[(PageId, UVec2)]) {
        self.playing.retain(|playing, _| pages.iter().any(|(page, _)| page == playing));
        for &(page, size) in pages {
            if self.held.get(&Key { page, kind: Kind::Page }).is_some_and(|held| held.may_play) {
                let start = || Playback::start(self.pages.clone(), page, self.treatment, size, self.wake.clone());
                self.playing.entry(page).or_insert_with(start).resize(size);
            }
        }
    }

    /// Moves the animated pages on.
    pub fn advance(&mut self, now_s: f64, upload: impl Fn(&Picture) -> T) {
        for playback in self.playing.values_mut() {
            playback.advance(now_s, &upload);
        }
    }

    /// When an animated page is next to change.
    pub fn next_frame_s(&self) -> Option<f64> {
        self.playing.values().filter_map(Playback::due_s).reduce(f64::min)
    }

    /// The tiles at hand that were made for another size than `page_px`, and are sharper than the whole picture.
    /// They are those of the size that was last wanted.
    pub fn stand_in_tiles(&self, page: PageId, page_px: UVec2) -> Vec<(Tile, &T)> {
        let whole_px = self.held.get(&Key { page, kind: Kind::Page }).map_or(0, |held| held.size.x);
        let is_stand_in = |tile: Tile| tile.page_px != page_px && tile.page_px.x > whole_px;
        let tiles = self.held.iter().filter_map(|(key, held)| match key.kind {
            Kind::Tile(tile) if key.page == page && is_stand_in(tile) => Some((tile, held)),
            _ => None,
        });
        let latest = tiles
            .clone()
            .max_by_key(|(tile, held)| (held.wanted_in_round, tile.page_px.x))
            .map(|(tile, _)| tile.page_px);
        tiles.filter(|(tile, _)| Some(tile.page_px) == latest).map(|(tile, held)| (tile, &held.value)).collect()
    }

    pub fn failure(&self, page: PageId) -> Option<&source::Error> {
        self.failures.get(&page)
    }

    /// The pages that have failed since the last call.
    pub fn take_new_failures(&mut self) -> Vec<PageId> {
        std::mem::take(&mut self.new_failures)
    }

    /// Whether the page's own picture, or the reason that there is none, has arrived.
    pub fn has_answer(&self, page: PageId) -> bool {
        self.get(page, Kind::Page).is_some() || self.failure(page).is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.workers.is_idle() && !self.playing.values().any(Playback::is_waiting)
    }
}
