//! Zooming, panning and scrolling.

use glam::Vec2;

use super::{Glide, PlacedPage, Reader, Spot};
use crate::book::{Fit, Layout};
use crate::geometry::Rect;
use crate::turn::Way;

/// How much of the stage Space scrolls by; the rest overlaps, so that the eye finds its line.
const SCREENFUL: f32 = 0.85;
/// Screen pixels for each pixel of the scan at the deepest zoom, unless `LEAST_DEEPEST_ZOOM` gives more.
const DEEPEST_SCALE: f32 = 2.0;
const LEAST_DEEPEST_ZOOM: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub zoom: f32,
    /// From the stage's centre to the book's.
    pub pan: Vec2,
    pub glide: Glide,
}

impl Default for View {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO, glide: Glide::default() }
    }
}

impl Reader {
    pub fn zoom(&self) -> f32 {
        self.view.zoom
    }

    /// Whether a drag moves the view rather than a leaf.
    pub fn pans(&self) -> bool {
        self.layout() == Layout::Scroll || !self.pan_range().size().cmple(Vec2::ZERO).all()
    }

    /// The pans that leave no needless desk in sight.
    fn pan_range(&self) -> Rect {
        let stage = self.stage();
        let content = match self.layout() {
            Layout::Scroll => Rect::snapped_about(stage.centre(), Vec2::new(stage.column_width(), 0.0)),
            _ => stage.halves(self.spread).map(|placed| placed.sheet).reduce(Rect::union).unwrap_or_default(),
        };
        let content = content.translate(-stage.centre()).expand(stage.margin());
        let half = stage.area.size() / 2.0;
        let overflows = content.size().cmpgt(stage.area.size().max(2.0 * stage.margin() + 2.0) + 1.0);
        Rect {
            min: Vec2::select(overflows, half - content.max, Vec2::ZERO),
            max: Vec2::select(overflows, -half - content.min, Vec2::ZERO),
        }
    }

    /// Where the view would be after moving `distance` over the book.
    fn scrolled(&self, distance: Vec2) -> (Vec2, Spot) {
        let range = self.pan_range();
        let spot =
            if self.layout() == Layout::Scroll { self.stage().scrolled(self.spot, distance.y) } else { self.spot };
        ((self.view.pan - distance).clamp(range.min, range.max), spot)
    }

    /// Whether there is more to see that way, once the view has stopped gliding.
    pub(super) fn can_scroll(&self, direction: Vec2) -> bool {
        let rest = self.view.glide.remaining();
        let [(pan, spot), (further_pan, further_spot)] =
            [rest, rest + direction * 4.0].map(|distance| self.scrolled(distance));
        pan.distance(further_pan) > 2.0 || spot != further_spot
    }

    /// Whether the wheel, rolled this way, should move the view rather than turn the page.
    pub fn takes_scroll(&self, distance: Vec2) -> bool {
        self.layout() == Layout::Scroll || self.view.glide.is_moving() || self.can_scroll(distance.normalize_or_zero())
    }

    pub fn scroll(&mut self, distance: Vec2) {
        let (pan, spot) = self.scrolled(distance);
        if self.layout() == Layout::Scroll {
            self.spread = spot.page;
            if distance.y != 0.0 {
                self.travel.way = Way::of(distance.y);
                self.travel.is_hurried = false;
                self.travel.last_move_s = self.now_s;
                self.travel.is_against_end &= distance.y > 0.0;
            }
        }
        self.view.pan = pan;
        self.spot = spot;
    }

    pub fn scroll_smoothly(&mut self, distance: Vec2) {
        if self.layout() == Layout::Scroll && distance.y > 0.0 && !self.can_scroll(Vec2::Y) {
            self.travel.is_against_end = true;
        }
        // What was left of a glide into the edge must not eat the next one away from it.
        if self.view.glide.remaining().dot(distance) < 0.0 {
            self.view.glide = Glide::default();
        }
        self.view.glide.push(distance);
    }

    pub(super) fn glide(&mut self, elapsed_s: f32) {
        let is_instant = self.viewport.turn_speed.is_none();
        let distance = self.view.glide.advance(if is_instant { f32::INFINITY } else { elapsed_s });
        let before = (self.view.pan, self.spot);
        self.scroll(distance);
        if distance.length() > 0.5 && before == (self.view.pan, self.spot) {
            self.view.glide = Glide::default();
        }
    }

    /// Down the page, then across to the next part of the spread, then over the leaf.
    pub(super) fn read_on(&mut self, way: Way) {
        let screenful = self.viewport.area.size() * SCREENFUL * way.sign();
        let down = screenful.with_x(0.0);
        let across = Vec2::X * screenful.x * self.mode.direction.sign();
        if self.can_scroll(down.normalize_or_zero()) || self.layout() == Layout::Scroll {
            self.scroll_smoothly(down);
        } else if self.can_scroll(across.normalize_or_zero()) {
            self.scroll(self.view.glide.remaining());
            self.view.glide = Glide::default();
            self.scroll_smoothly(across - Vec2::Y * self.pan_range().size().y * way.sign());
        } else if self.neighbour(way).is_some() {
            self.step(way);
            self.show_start(way);
        } else {
            self.step(way);
        }
    }

    fn start_pan(&self, range: Rect, way: Way) -> Vec2 {
        let towards = Vec2::new(self.mode.direction.sign(), 1.0) * way.sign();
        Vec2::select(towards.cmpgt(Vec2::ZERO), range.max, range.min)
    }

    /// Pans to the corner where one starts on this spread when reading in `way`.
    pub(super) fn show_start(&mut self, way: Way) {
        if self.layout() != Layout::Scroll {
            self.view.pan = self.start_pan(self.pan_range(), way);
            self.view.glide = Glide::default();
        }
    }

    /// The pages that will come into sight next while the view pans, each with the region that will show.
    pub fn upcoming(&self) -> Vec<(PlacedPage, Rect)> {
        let mut stage = self.stage();
        let area = self.viewport.area;
        if self.layout() == Layout::Scroll {
            let region = area
                .union(area.translate(Vec2::Y * 2.0 * area.size().y * self.travel.way.sign()))
                .expand(area.size() * Vec2::new(0.0, 0.3));
            return stage.column(self.spot, region).into_iter().map(|placed| (placed, region)).collect();
        }
        let mut upcoming: Vec<_> =
            stage.halves(self.spread).map(|placed| (placed, area.expand(area.size() * 0.25))).collect();
        stage.pan = self.start_pan(self.pan_range(), Way::Forward);
        upcoming.extend(
            self.neighbour(Way::Forward).into_iter().flat_map(|next| stage.halves(next)).map(|placed| (placed, area)),
        );
        upcoming
    }

    /// About the centre, unless one is still at the spread's start, where one then stays.
    pub(super) fn zoom_by_key(&mut self, factor: f32) {
        let is_at_start = self.view.pan == self.start_pan(self.pan_range(), Way::Forward);
        self.zoom_about(self.viewport.area.centre(), factor);
        if is_at_start {
            self.show_start(Way::Forward);
        }
    }

    /// Keeps what is under `pointer` there.
    pub fn zoom_about(&mut self, pointer: Vec2, factor: f32) {
        let page = self.spot.page;
        let scale = self.stage().page_size(Some(page)).x / self.shape(page).size.x as f32 / self.view.zoom;
        let least = if self.mode.fit == Fit::Page && self.layout() != Layout::Scroll { 1.0 } else { 0.25 };
        let zoom = (self.view.zoom * factor).clamp(least, (DEEPEST_SCALE / scale).max(LEAST_DEEPEST_ZOOM));
        let zoom = if (zoom - 1.0).abs() < 1e-3 { 1.0 } else { zoom };
        let factor = zoom / self.view.zoom;
        let area = self.viewport.area;
        self.flight.clear();
        self.view.zoom = zoom;
        self.view.pan = (pointer - area.centre()) * (1.0 - factor) + self.view.pan * factor;
        let is_scrolled = self.layout() == Layout::Scroll;
        self.scroll(Vec2::Y * if is_scrolled { (pointer.y - area.min.y) * (factor - 1.0) } else { 0.0 });
    }
}
