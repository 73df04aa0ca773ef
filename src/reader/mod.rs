//! The reading state, changed only by actions, the pointer and time. Pages count from 0, in reading order.

mod action;
mod column;
mod glide;
mod history;
mod pagination;
mod player;
mod pointer;
mod stage;
mod view;

use std::ops::RangeInclusive;

use glam::Vec2;

use crate::book::spread::spread_of;
use crate::book::{Layout, Mode, Shape, Side};
use crate::geometry::Rect;
use crate::turn::{Flight, Way};
pub use action::Action;
pub use column::Spot;
pub use glide::Glide;
use history::History;
use pagination::Pagination;
pub use player::Player;
use pointer::Gesture;
pub use stage::{FlyingLeaf, PageLayout, PlacedPage, Stack, Stage};
use view::View;

/// Turns that come quicker than this are a skim, and the skim is over this long after the last.
const SKIM_S: f64 = 0.12;

/// What the window and the settings give the reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The part of the window that the book has, in pixels.
    pub area: Rect,
    pub pixels_per_point: f32,
    /// `None` makes turns instant; 1 is the normal speed.
    pub turn_speed: Option<f32>,
}

pub struct Reader {
    mode: Mode,
    pagination: Pagination,
    /// The page that the reader is at, which stays the same when the pairing changes.
    spot: Spot,
    /// The spread that shows it, or will once every leaf has landed.
    spread: usize,
    flight: Flight,
    view: View,
    history: History,
    player: Player,
    gesture: Option<Gesture>,
    travel: Travel,
    viewport: Viewport,
    now_s: f64,
}

/// How the reader has been moving lately.
#[derive(Clone, Copy, Debug)]
struct Travel {
    way: Way,
    last_move_s: f64,
    is_hurried: bool,
    /// The last step tried to go past the end.
    is_against_end: bool,
}

impl Reader {
    /// `sides` has an item for each page, and there is at least one.
    pub fn new(sides: Vec<Option<Side>>, mode: Mode, spot: Spot, viewport: Viewport) -> Self {
        let mut reader = Self {
            mode,
            spot: Spot { page: spot.page.min(sides.len() - 1), ..spot },
            pagination: Pagination::new(sides),
            spread: 0,
            flight: Flight::default(),
            view: View::default(),
            history: History::default(),
            player: Player::default(),
            gesture: None,
            travel: Travel { way: Way::Forward, last_move_s: f64::MIN, is_hurried: false, is_against_end: false },
            viewport,
            now_s: 0.0,
        };
        reader.paginate();
        reader
    }

    /// Goes on reading at `page` of a book whose pages have changed.
    pub fn replace_pages(&mut self, sides: Vec<Option<Side>>, page: usize) {
        if sides.len() != self.page_count() || page != self.spot.page {
            self.history = History::default();
        }
        self.spot.page = page.min(sides.len() - 1);
        self.pagination.replace_pages(sides);
        self.gesture = None;
        self.paginate();
    }

    /// As chosen. A narrow window may be showing single pages all the same.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn layout(&self) -> Layout {
        let size = self.viewport.area.size();
        if self.mode.layout == Layout::Spread && size.x < size.y { Layout::Single } else { self.mode.layout }
    }

    pub fn spot(&self) -> Spot {
        self.spot
    }

    pub fn page_count(&self) -> usize {
        self.pagination.page_count()
    }

    pub fn shape(&self, page: usize) -> Shape {
        self.pagination.shape(page)
    }

    pub fn player(&self) -> Player {
        self.player
    }

    pub fn can_go_back(&self) -> bool {
        self.history.can_go_back()
    }

    /// Whether the reader has turned, jumped or scrolled at all, rather than only opened the book.
    pub fn has_moved(&self) -> bool {
        self.travel.last_move_s > f64::MIN
    }

    pub fn is_against_end(&self) -> bool {
        self.travel.is_against_end
    }

    pub fn stage(&self) -> Stage<'_> {
        let Viewport { area, pixels_per_point, .. } = self.viewport;
        let mode = Mode { layout: self.layout(), ..self.mode };
        Stage { pagination: &self.pagination, mode, area, pixels_per_point, zoom: self.view.zoom, pan: self.view.pan }
    }

    pub fn page_layout(&self) -> PageLayout {
        match self.layout() {
            Layout::Scroll => {
                PageLayout { resting: self.stage().column(self.spot, self.viewport.area), ..PageLayout::default() }
            }
            Layout::Spread | Layout::Single => self.stage().book(self.spread, self.flight.leaves()),
        }
    }

    /// The pages that lie open, or will once every leaf has landed.
    pub fn open_pages(&self) -> RangeInclusive<usize> {
        if self.layout() != Layout::Scroll {
            return self.pagination.spreads[self.spread].pages();
        }
        // The page being read is the one a third of the way down, until the column ends.
        let stage = self.stage();
        let area = self.viewport.area;
        let is_at_end =
            self.spot != Spot::default() && stage.scrolled(self.spot, 1.0) == stage.scrolled(self.spot, 2.0);
        let depth = if is_at_end {
            1.0
        } else if self.spot.share == 0.0 {
            0.0
        } else {
            0.33
        };
        let line = Rect { max: area.min + Vec2::Y * (area.size().y * depth).max(1.0), ..area };
        let page = stage.column(self.spot, line).last().and_then(|placed| placed.page).unwrap_or(self.spot.page);
        page..=page
    }

    /// The pages `steps` turns away in the direction of travel (negative: against it), if the book goes so far.
    pub fn pages_at(&self, steps: isize) -> Option<RangeInclusive<usize>> {
        let spread = self.spread.checked_add_signed(steps * self.travel.way.sign() as isize)?;
        Some(self.pagination.spreads.get(spread)?.pages())
    }

    /// The pages that the player will show next, and does not go on without.
    pub fn awaited_pages(&self) -> Vec<usize> {
        if !self.player.is_playing() {
            return Vec::new();
        }
        if self.layout() == Layout::Scroll && !self.player.is_flip_book() {
            let area = self.viewport.area;
            let below = self.stage().column(self.spot, area.translate(Vec2::Y * area.size().y));
            return below.into_iter().filter_map(|placed| placed.page).collect();
        }
        let next = self.neighbour(Way::Forward).or(self.player.loops.then_some(0));
        next.into_iter().flat_map(|next| self.pagination.spreads[next].pages()).collect()
    }

    /// When the present skim will count as over, if there is one.
    pub fn skim_ends_s(&self) -> Option<f64> {
        Some(self.travel.last_move_s + SKIM_S)
            .filter(|&end_s| self.travel.is_hurried && end_s > self.now_s && !self.player.is_playing())
    }

    /// Whether time alone would change the picture.
    pub fn is_moving(&self) -> bool {
        self.flight.is_moving() || self.view.glide.is_moving()
    }

    /// Takes effect at the next [`Self::advance`].
    pub fn set_shape(&mut self, page: usize, shape: Shape) {
        self.pagination.set_shape(page, shape);
    }

    /// Call this before the frame's actions. The player waits for a page of which `is_loaded` says no.
    pub fn advance(&mut self, now_s: f64, viewport: Viewport, is_loaded: impl Fn(usize) -> bool) {
        let elapsed_s = (now_s - self.now_s).max(0.0) as f32;
        self.now_s = now_s;
        self.viewport = viewport;
        self.flight.speed = viewport.turn_speed.unwrap_or(1.0);
        self.paginate();
        self.flight.advance(now_s);
        self.glide(elapsed_s);
        self.follow_pointer();

        if self.gesture.is_none() && self.awaited_pages().into_iter().all(is_loaded) && self.player.tick(now_s) {
            if self.player.is_flip_book() {
                self.step(Way::Forward)
            } else {
                self.read_on(Way::Forward)
            }
            match std::mem::take(&mut self.travel.is_against_end) {
                true if self.player.loops => self.go_to(Spot::default()),
                true => self.player.play(now_s, false),
                false => {}
            }
            self.travel.way = Way::Forward;
        }
    }

    fn paginate(&mut self) {
        let Some(before) = self.pagination.update(self.stage().mode) else { return };
        let spreads = &self.pagination.spreads;
        let same = |old: usize| {
            let old = before.get(old)?;
            let first = spread_of(spreads, old.first_page());
            (first..=first + 1).find(|&new| spreads.get(new) == Some(old))
        };
        self.flight.renumber(same);
        self.spread = same(self.spread).unwrap_or(spread_of(spreads, self.spot.page));
    }

    /// Notes that the book now comes to rest at `spread`.
    fn arrive(&mut self, spread: usize) {
        if spread == self.spread {
            return;
        }
        let way = if spread > self.spread { Way::Forward } else { Way::Backward };
        let is_hurried = self.now_s - self.travel.last_move_s < SKIM_S;
        self.travel = Travel { way, last_move_s: self.now_s, is_hurried, is_against_end: false };
        self.spread = spread;
        self.spot = Spot::top_of(self.pagination.spreads[spread].first_page());
    }

    fn turn_to(&mut self, spread: usize) {
        let from = self.spread;
        if spread == from {
            return;
        }
        let mut flight = std::mem::take(&mut self.flight);
        if self.animates_turns() {
            flight.turn(from, spread, |between| self.stage().is_board(between));
        } else {
            flight.clear();
        }
        self.flight = flight;
        self.arrive(spread);
        self.show_start(Way::Forward);
    }

    /// A leaf is drawn from whole-page pictures, which are too coarse for a zoomed page.
    fn animates_turns(&self) -> bool {
        self.viewport.turn_speed.is_some() && !self.pans() && !self.player.is_flip_book()
    }

    fn neighbour(&self, way: Way) -> Option<usize> {
        self.spread.checked_add_signed(way.sign() as isize).filter(|&spread| spread < self.pagination.spreads.len())
    }

    fn step(&mut self, way: Way) {
        self.gesture = None;
        self.flight.drop_held();
        let is_scrolled = self.layout() == Layout::Scroll;
        let is_at_end = is_scrolled && way == Way::Forward && !self.can_scroll(Vec2::Y);
        match self.neighbour(way).filter(|_| !is_at_end) {
            _ if is_scrolled && way == Way::Backward && self.spot.share > 0.0 => {
                self.go_to(Spot::top_of(self.spot.page))
            }
            Some(page) if is_scrolled => self.go_to(Spot::top_of(page)),
            Some(spread) => self.turn_to(spread),
            None if is_scrolled && self.can_scroll(Vec2::Y * way.sign()) => self.read_on(way),
            None => self.travel.is_against_end = way == Way::Forward,
        }
    }

    fn go_to(&mut self, spot: Spot) {
        let page = spot.page.min(self.page_count() - 1);
        self.turn_to(spread_of(&self.pagination.spreads, page));
        let share = if self.layout() == Layout::Scroll { spot.share } else { 0.0 };
        self.spot = Spot { page, share };
        self.travel.last_move_s = self.now_s;
        self.view.glide = Glide::default();
    }
}
