//! What guided view answers as a navigator. Whatever concerns whole pages and leaves, the single layout answers for it.

use glam::Vec2;

use super::{Guided, way_of_click};
use crate::book::{Bounds, PageRange, Position};
use crate::geometry::Rect;
use crate::reader::navigator::{Lookahead, Navigator};
use crate::reader::pointer::Drag;
use crate::reader::view::View;
use crate::reader::{Focus, PageLayout, PlacedPage, Spot};
use crate::turn::Way;

const SWIPE_PT: f32 = 36.0;
/// Two clicks that are further apart are no double click.
const SAME_PLACE_PT: f32 = 24.0;
/// While the whole page shows, a drag within this share of its side takes the leaf. Any other is a swipe.
const LEAF_EDGE: f32 = 0.14;

impl Guided {
    fn offers_leaf(&self, view: &View, pointer: Vec2) -> bool {
        let page = self.shot(view).page_rect;
        let is_at_side = (pointer.x - page.centre().x).abs() > (0.5 - LEAF_EDGE) * page.size().x;
        self.aim.stop.is_whole() && self.glide.is_none() && (self.is_out || is_at_side)
    }
}

impl Navigator for Guided {
    fn spot(&self) -> Spot {
        self.spot
    }

    fn open_pages(&self, view: &View) -> PageRange {
        self.paged.open_pages(view)
    }

    fn shows(&self, view: &View, spot: Spot) -> bool {
        self.paged.shows(view, spot)
    }

    fn page_layout(&self, view: &View) -> PageLayout {
        let mut layout = self.paged.page_layout(view);
        let shot = self.shot(view);
        if let ([placed], []) = (&mut layout.resting[..], &layout.leaves[..]) {
            let focus =
                Focus { lit: shot.page_rect.part(shot.lit).round(), dimness: shot.dimness, panel: self.aim.stop.panel };
            layout.focus = Some(focus).filter(|focus| focus.dimness > 0.0);
            if self.glide_share(view).is_some() {
                layout.destination =
                    Some(std::mem::replace(placed, PlacedPage::of_page(placed.page, shot.page_rect.round())));
            }
            if layout.focus.is_some() {
                layout.stacks.clear();
            }
        }
        layout
    }

    fn page_rect(&self, view: &View, page: Position) -> Option<Rect> {
        self.paged.page_rect(view, page)
    }

    fn picture_bounds(&self, view: &View) -> Bounds {
        self.paged.picture_bounds(view)
    }

    fn lookahead(&self, view: &View, further: usize) -> Lookahead {
        self.paged.lookahead(view, further)
    }

    /// The next stop. It waits for the end of a glide, whose stand-ins are the tiles that were last asked for.
    fn upcoming(&self, view: &View) -> Vec<(PlacedPage, Rect)> {
        let Some((stops, index)) = self.stops(view).filter(|_| self.glide.is_none() && !self.is_out) else {
            return Vec::new();
        };
        let ahead = if stops[index] == self.aim.stop { view.travel.way.sign() as isize } else { 0 };
        let next = index.checked_add_signed(ahead).and_then(|next| stops.get(next));
        let placed = next.map(|&next| PlacedPage::of_page(Some(self.spot.page), self.frame(view).page_rect_for(next)));
        Vec::from_iter(placed.map(|placed| (placed, view.viewport.area.expand(Vec2::ONE))))
    }

    fn awaited_pages(&self, view: &View) -> Vec<Position> {
        self.paged.awaited_pages(view)
    }

    fn pans(&self, view: &View) -> bool {
        self.is_free(view) && self.paged.pans(view)
    }

    fn least_zoom(&self, _: &View) -> f32 {
        1.0
    }

    fn takes_scroll(&self, view: &View, direction: Vec2) -> bool {
        self.is_free(view) && self.paged.takes_scroll(view, direction)
    }

    fn scroll(&mut self, view: &mut View, distance: Vec2) {
        if self.is_free(view) {
            self.paged.scroll(view, distance);
        }
    }

    fn step(&mut self, view: &mut View, way: Way) {
        self.take_step(view, way);
        self.catch_up(view);
    }

    fn read_on(&mut self, view: &mut View, way: Way) {
        self.step(view, way);
    }

    fn go_to(&mut self, view: &mut View, spot: Spot) {
        if spot.page != self.spot.page {
            self.draw_back_now(view);
        }
        self.paged.go_to(view, spot);
        self.spot = spot;
        self.part = if spot.share < 1.0 { 0 } else { usize::MAX };
        (self.turning, self.wanted, self.owed_steps) = (None, None, 0);
        self.take_aim(view);
    }

    fn show_part(&mut self, view: &mut View, part: Rect) -> bool {
        self.wanted = Some(part.centre());
        self.catch_up(view);
        true
    }

    fn follow_pages(&mut self, view: &View, page: Position) {
        self.paged.follow_pages(view, page);
        self.spot.page = page;
    }

    /// In the window's outer fifths a click steps at once, so that one can click quickly there.
    fn click(&mut self, view: &mut View, pointer: Vec2) {
        let area = view.viewport.area;
        let is_on_whole_page = self.aim.stop.is_whole() && self.shot(view).page_rect.contains(pointer);
        let is_at_side = (pointer.x - area.centre().x).abs() > 0.3 * area.size().x && !is_on_whole_page;
        match self.click.take() {
            Some((first, _)) if first.distance(pointer) < SAME_PLACE_PT * view.viewport.pixels_per_point => {
                self.go_in_or_out(view, pointer);
            }
            earlier => {
                let steps = earlier.map(|(first, _)| first).into_iter().chain(is_at_side.then_some(pointer));
                steps.for_each(|at| self.take_step(view, way_of_click(view, at)));
                self.click = (!is_at_side).then_some((pointer, view.now_s));
            }
        }
        self.catch_up(view);
    }

    fn advance(&mut self, view: &mut View, drag: Option<Drag>) {
        self.paged.advance(view, drag);
        // A second press has begun in time.
        if let (Some((_, time_s)), Some(_)) = (&mut self.click, drag) {
            *time_s = view.now_s;
        }
        self.catch_up(view);
    }

    fn is_moving(&self) -> bool {
        self.paged.is_moving() || self.glide.is_some() || self.click.is_some() || self.turning.is_some()
    }

    fn land(&mut self) {
        self.paged.land();
        self.glide = None;
    }

    fn can_grab(&self, view: &View, pointer: Vec2) -> bool {
        self.offers_leaf(view, pointer) && self.paged.can_grab(view, pointer)
    }

    fn is_holding(&self) -> bool {
        self.paged.is_holding()
    }

    fn hover(&mut self, view: &View, pointer: Option<Vec2>) {
        self.paged.hover(view, pointer.filter(|&pointer| self.offers_leaf(view, pointer)));
    }

    fn grab(&mut self, view: &View, pointer: Vec2) {
        if self.offers_leaf(view, pointer) {
            self.paged.grab(view, pointer);
        }
    }

    fn drag(&mut self, view: &mut View, drag: Drag, starts_moving: bool) {
        if self.paged.is_holding() {
            self.paged.drag(view, drag, starts_moving);
        } else {
            self.swipe = Some(drag);
        }
    }

    fn let_go(&mut self, view: &mut View) {
        self.paged.let_go(view);
        let pulled = self.swipe.take().map_or(Vec2::ZERO, |swipe| swipe.from - swipe.at);
        let onward = if pulled.x.abs() > pulled.y.abs() { pulled.x * view.onward() } else { pulled.y };
        if onward.abs() > SWIPE_PT * view.viewport.pixels_per_point {
            self.take_step(view, Way::of(onward));
        }
        self.catch_up(view);
    }
}
