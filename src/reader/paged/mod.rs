//! The layouts that have leaves: two pages at a time, or one.

mod grip;
mod spreads;
mod stage;
#[cfg(test)]
mod tests;

use glam::Vec2;

use super::navigator::{Lookahead, Navigator, SCREENFUL};
use super::pointer::Drag;
use super::view::View;
use super::{PageLayout, PlacedPage, Spot};
use crate::book::{Bounds, Fit, PageRange, Position, SpreadNumber};
use crate::geometry::Rect;
use crate::turn::{Flight, Way};
use grip::Grip;
use spreads::Spreads;
use stage::Stage;

/// The navigator of the spread and single layouts.
pub struct Paged {
    spreads: Spreads,
    /// The page that the reader is at, which stays the same when the pairing changes.
    page: Position,
    /// The spread that shows it, or will once every leaf has landed.
    spread: SpreadNumber,
    flight: Flight,
    grip: Option<Grip>,
    /// While leaves are in the air, the pans of the other spreads that they lie between.
    pans: Vec<(SpreadNumber, Vec2)>,
}

impl Paged {
    pub fn new(view: &View, page: Position) -> Self {
        let spreads = Spreads::of(view);
        Self {
            spread: spreads.first_with(page),
            spreads,
            page,
            flight: Flight::default(),
            grip: None,
            pans: Vec::new(),
        }
    }

    pub fn has_leaves(&self) -> bool {
        !self.flight.leaves().is_empty()
    }

    fn stage<'a>(&'a self, view: &'a View) -> Stage<'a> {
        Stage::new(view, &self.spreads, &self.pans)
    }

    /// Pairs the pages again if need be, and stays at the same spread if there still is one like it.
    fn pair(&mut self, view: &View) {
        if self.spreads.is_current(view) {
            return;
        }
        let before = std::mem::replace(&mut self.spreads, Spreads::of(view));
        let same = |old| self.spreads.find(before.get(old)?);
        self.flight.renumber(|old| same(SpreadNumber(old)).map(|new| new.0));
        self.pans.retain_mut(|(spread, _)| same(*spread).map(|new| *spread = new).is_some());
        let showing_page = same(self.spread).filter(|&spread| self.spreads[spread].pages().contains(self.page));
        self.spread = showing_page.unwrap_or(self.spreads.first_with(self.page));
    }

    fn neighbour(&self, way: Way) -> Option<SpreadNumber> {
        self.spreads.offset(self.spread, way.sign() as isize)
    }

    fn animates_turns(&self, view: &View) -> bool {
        view.is_animated() && !view.player.is_flip_book()
    }

    /// Notes that the book now comes to rest at `spread`.
    fn arrive(&mut self, view: &mut View, spread: SpreadNumber) {
        if spread != self.spread {
            view.note_turn(if spread > self.spread { Way::Forward } else { Way::Backward });
            let waiting = self.pans.extract_if(.., |(other, _)| *other == spread).last();
            self.pans.push((self.spread, view.camera.pan));
            view.camera.pan = waiting.map_or(view.camera.pan, |(_, pan)| pan);
            self.spread = spread;
            self.page = self.spreads[spread].pages().first;
        }
    }

    fn turn_to(&mut self, view: &mut View, spread: SpreadNumber) {
        if spread == self.spread {
            return;
        }
        if self.animates_turns(view) {
            let stage = Stage::new(view, &self.spreads, &self.pans);
            self.flight.turn(self.spread.0, spread.0, |between| stage.is_board(between.map(SpreadNumber)));
        } else {
            self.flight.clear();
        }
        self.arrive(view, spread);
        self.show_corner(view, Way::Forward);
    }

    /// Turns one leaf, and returns whether there was one.
    fn turn(&mut self, view: &mut View, way: Way) -> bool {
        self.grip = None;
        self.flight.drop_held();
        let neighbour = self.neighbour(way);
        match neighbour {
            Some(spread) => self.turn_to(view, spread),
            None => view.travel.is_against_end = way == Way::Forward,
        }
        neighbour.is_some()
    }

    fn pan_range(&self, view: &View) -> Rect {
        self.stage(view).pan_range(self.spread)
    }

    /// The pan that shows the corner where one starts on a spread when reading in `way`.
    fn corner_pan(&self, view: &View, spread: SpreadNumber, way: Way) -> Vec2 {
        let range = self.stage(view).pan_range(spread);
        let towards = Vec2::new(view.onward(), 1.0) * way.sign();
        Vec2::select(towards.cmpgt(Vec2::ZERO), range.max, range.min)
    }

    fn show_corner(&self, view: &mut View, way: Way) {
        view.camera.pan = self.corner_pan(view, self.spread, way);
        view.camera.stop();
    }

    /// Pans to the start of the page on that side if it is out of sight, and returns whether it was.
    fn show_facing_page(&mut self, view: &mut View, side: Way) -> bool {
        self.scroll(view, view.camera.remaining());
        view.camera.stop();
        let stage = self.stage(view);
        let Some(facing) = stage.half(self.spread, side).filter(|placed| placed.page.is_some()) else { return false };
        let area = view.viewport.area;
        let in_sight = facing.sheet.intersect(area).size().x;
        let is_out_of_sight = in_sight < facing.sheet.size().x.min(area.size().x) / 2.0
            && view.camera.can_pan(Vec2::X * view.onward() * side.sign(), self.pan_range(view));
        if is_out_of_sight {
            let sheet = facing.sheet.expand(stage.margin());
            let across = if view.onward() > 0.0 { sheet.min.x - area.min.x } else { sheet.max.x - area.max.x };
            self.scroll(view, Vec2::new(across, sheet.min.y - area.min.y));
        }
        is_out_of_sight
    }
}

impl Navigator for Paged {
    fn spot(&self) -> Spot {
        Spot::top_of(self.page)
    }

    fn open_pages(&self, _: &View) -> PageRange {
        self.spreads[self.spread].pages()
    }

    fn page_groups(&self, _: &View) -> Vec<PageRange> {
        self.spreads.page_groups()
    }

    fn shows(&self, view: &View, spot: Spot) -> bool {
        self.open_pages(view).contains(spot.page)
    }

    fn page_layout(&self, view: &View) -> PageLayout {
        self.stage(view).book(self.spread, self.flight.leaves())
    }

    fn page_rect(&self, view: &View, page: Position) -> Option<Rect> {
        self.stage(view).halves(self.spread).find(|placed| placed.page == Some(page)).map(|placed| placed.page_rect)
    }

    fn picture_bounds(&self, view: &View) -> Bounds {
        self.stage(view).bounds()
    }

    fn lookahead(&self, view: &View, further: usize) -> Lookahead {
        let pages_at = |steps: isize| {
            let spread = self.spreads.offset(self.spread, steps * view.travel.way.sign() as isize);
            spread.into_iter().flat_map(|spread| self.spreads[spread].pages().iter())
        };
        let ends = [self.spreads.last(), SpreadNumber(0)];
        Lookahead {
            open: pages_at(0).collect(),
            next: pages_at(1).collect(),
            previous: pages_at(-1).collect(),
            further: (1..=further as isize).flat_map(pages_at).take(further).collect(),
            ends: ends.into_iter().flat_map(|spread| self.spreads[spread].pages().iter()).collect(),
        }
    }

    fn upcoming(&self, view: &View) -> Vec<(PlacedPage, Rect)> {
        let area = view.viewport.area;
        let around = area.expand(area.size() * 0.25);
        let mut upcoming: Vec<_> = self.stage(view).halves(self.spread).map(|placed| (placed, around)).collect();
        if let Some(next) = self.neighbour(Way::Forward) {
            let pans = [(next, self.corner_pan(view, next, Way::Forward))];
            upcoming.extend(Stage::new(view, &self.spreads, &pans).halves(next).map(|placed| (placed, area)));
        }
        upcoming
    }

    fn awaited_pages(&self, view: &View) -> Vec<Position> {
        let next = self.neighbour(Way::Forward).or(view.player.loops.then_some(SpreadNumber(0)));
        next.into_iter().flat_map(|next| self.spreads[next].pages().iter()).collect()
    }

    fn pans(&self, view: &View) -> bool {
        self.pan_range(view).size().max_element() > 0.0
    }

    fn least_zoom(&self, view: &View) -> f32 {
        if view.fit() == Fit::Page { 1.0 } else { 0.25 }
    }

    fn takes_scroll(&self, view: &View, direction: Vec2) -> bool {
        view.camera.is_moving() || view.camera.can_pan(direction, self.pan_range(view))
    }

    fn scroll(&mut self, view: &mut View, distance: Vec2) {
        view.camera.pan = view.camera.panned(distance, self.pan_range(view));
    }

    /// Zoomed into a spread, the next page may be the facing one, and a turn would skip it.
    fn step(&mut self, view: &mut View, way: Way) {
        if !self.show_facing_page(view, way) && self.turn(view, way) && way == Way::Backward {
            self.show_facing_page(view, Way::Forward);
        }
    }

    /// Down the page, then across to the next part of the spread, then over the leaf.
    fn read_on(&mut self, view: &mut View, way: Way) {
        let screenful = view.viewport.area.size() * SCREENFUL * way.sign();
        let down = screenful.with_x(0.0);
        let across = Vec2::X * screenful.x * view.onward();
        let range = self.pan_range(view);
        if view.camera.can_pan(down.normalize_or_zero(), range) {
            view.camera.glide_by(down);
        } else if view.camera.can_pan(across.normalize_or_zero(), range) {
            self.scroll(view, view.camera.remaining());
            view.camera.stop();
            view.camera.glide_by(across - Vec2::Y * range.size().y * way.sign());
        } else if self.turn(view, way) {
            self.show_corner(view, way);
        }
    }

    fn go_to(&mut self, view: &mut View, spot: Spot) {
        self.grip = None;
        let spread =
            if spot.share < 1.0 { self.spreads.first_with(spot.page) } else { self.spreads.last_with(spot.page) };
        self.turn_to(view, spread);
        self.page = spot.page;
        view.travel.last_move_s = Some(view.now_s);
        view.camera.stop();
    }

    fn follow_pages(&mut self, view: &View, page: Position) {
        self.grip = None;
        self.page = page;
        self.pair(view);
    }

    fn advance(&mut self, view: &mut View, drag: Option<Drag>) {
        self.flight.speed = view.viewport.turn_speed.unwrap_or(1.0);
        self.pair(view);
        self.flight.advance(view.now_s);
        if self.flight.leaves().is_empty() {
            self.pans.clear();
        }
        if let Some(drag) = drag {
            self.follow_pointer(view, drag.at);
        }
    }

    fn is_moving(&self) -> bool {
        self.flight.is_moving()
    }

    fn land(&mut self) {
        self.grip = None;
        self.flight.clear();
    }

    fn is_at_start(&self, view: &View) -> bool {
        view.camera.pan == self.corner_pan(view, self.spread, Way::Forward)
    }

    fn show_start(&mut self, view: &mut View) {
        self.show_corner(view, Way::Forward);
    }

    fn can_grab(&self, view: &View, pointer: Vec2) -> bool {
        self.page_under(view, pointer).is_some_and(|under| self.neighbour(under.side).is_some())
    }

    fn is_holding(&self) -> bool {
        self.grip.is_some()
    }

    fn hover(&mut self, view: &View, pointer: Option<Vec2>) {
        self.lift_corner(view, pointer);
    }

    fn grab(&mut self, view: &View, pointer: Vec2) {
        self.grip = self.take_hold(view, pointer);
    }

    fn grab_leaf(&mut self, view: &View, pointer: Vec2, side: Way) {
        self.grip = self.take_leaf(view, pointer, side);
    }

    fn drag(&mut self, view: &mut View, drag: Drag, starts_moving: bool) {
        self.pull(view, drag, starts_moving);
    }

    fn click(&mut self, view: &mut View, pointer: Vec2) {
        self.step(view, Way::of((pointer.x - view.viewport.area.centre().x) * view.onward()));
    }

    fn let_go(&mut self, view: &mut View) {
        self.grip = None;
        if let Some(spread) = self.flight.release() {
            self.arrive(view, SpreadNumber(spread));
        }
        if !view.is_animated() {
            self.flight.clear();
        }
    }
}
