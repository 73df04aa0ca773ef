//! The scroll layout: one column of pages without seams.

use glam::Vec2;

use super::camera::Camera;
use super::guided::column::Rows;
use super::navigator::{ColumnSpan, Lookahead, Navigator, SCREENFUL};
use super::view::View;
use super::{PageLayout, PlacedPage, Spot};
use crate::book::{Bounds, Fit, PageRange, Position};
use crate::geometry::Rect;
use crate::turn::Way;

/// No picture of a whole page is taller than this; a longer strip is shown from tiles.
const TALLEST_PICTURE_PX: f32 = 4096.0;

/// The navigator of the scroll layout. The camera moves it sideways only.
pub struct Scroll {
    /// What lies at the top of the viewport.
    top: Spot,
}

fn room(view: &View) -> Vec2 {
    view.viewport.area.size().max(Vec2::splat(2.0))
}

fn unzoomed_width(view: &View) -> f32 {
    let room = room(view);
    match view.mode.fit {
        // A narrower column has room for taller panels.
        Fit::Page if view.is_guided() => room.x.min(0.7 * room.y).round(),
        Fit::Page => room.x.min(0.9 * room.y).round(),
        Fit::Width => room.x,
        Fit::Actual => view.pages.typical().size.x as f32,
    }
}

fn width(view: &View) -> f32 {
    (unzoomed_width(view) * view.camera.zoom).round().max(1.0)
}

fn height_of(view: &View, page: Position) -> f32 {
    let size = view.pages.shape(page).size.as_vec2();
    (width(view) * size.y / size.x).round().max(1.0)
}

fn pan_range(view: &View) -> Rect {
    Camera::pan_range(Rect::snapped_about(Vec2::ZERO, Vec2::new(width(view), 0.0)), view.viewport.area, Vec2::ZERO)
}

/// The spot `offset` pixels below the top of `page`.
fn spot_below(view: &View, mut page: Position, mut offset: f32) -> Spot {
    while let Some(previous) = view.pages.offset(page, -1).filter(|_| offset < 0.0) {
        page = previous;
        offset += height_of(view, page);
    }
    while let Some(next) = view.pages.offset(page, 1).filter(|_| offset >= height_of(view, page)) {
        offset -= height_of(view, page);
        page = next;
    }
    Spot { page, share: offset.max(0.0) / height_of(view, page) }
}

/// What lies at the top of the viewport when the column's end is at its foot.
fn last_top(view: &View) -> Spot {
    let last = view.pages.last();
    spot_below(view, last, height_of(view, last) - view.viewport.area.size().y)
}

/// Every page counts as one, so that the scroll bar holds still while their heights become known.
fn pages_above(spot: Spot) -> f64 {
    spot.page.0 as f64 + f64::from(spot.share)
}

fn positions(placed: Vec<PlacedPage>) -> Vec<Position> {
    placed.into_iter().filter_map(|placed| placed.page).collect()
}

impl Scroll {
    pub fn new(top: Spot) -> Self {
        Self { top }
    }

    /// The spot `distance` pixels further down, short of either end.
    fn scrolled(&self, view: &View, distance: f32) -> Spot {
        let end = last_top(view);
        let spot = spot_below(view, self.top.page, self.top.share * height_of(view, self.top.page) + distance);
        if (spot.page, spot.share) > (end.page, end.share) { end } else { spot }
    }

    /// Whether there is more to see that way, once the view has stopped gliding.
    fn can_scroll(&self, view: &View, way: Way) -> bool {
        let rest = view.camera.remaining().y;
        self.scrolled(view, rest) != self.scrolled(view, rest + 4.0 * way.sign())
    }

    /// Where the top page's top left corner is.
    fn corner(&self, view: &View) -> Vec2 {
        let area = view.viewport.area;
        let left = (view.camera.centre_in(area).x - width(view) / 2.0).floor();
        Vec2::new(left, area.min.y - (self.top.share * height_of(view, self.top.page)).round())
    }

    /// The pages that reach into `region`.
    fn column(&self, view: &View, region: Rect) -> Vec<PlacedPage> {
        let mut corner = self.corner(view);
        let mut first = self.top.page;
        while let Some(previous) = view.pages.offset(first, -1).filter(|_| corner.y > region.min.y) {
            first = previous;
            corner.y -= height_of(view, first);
        }
        let mut placed = Vec::new();
        for page in (first.0..view.pages.count()).map(Position) {
            if corner.y >= region.max.y {
                break;
            }
            let rect = Rect::new(corner, Vec2::new(width(view), height_of(view, page)));
            placed.push(PlacedPage::of_page(Some(page), rect));
            corner.y = rect.max.y;
        }
        placed
    }

    /// In guided view, the rows of panels that a step could come to.
    fn rows(&self, view: &View) -> Option<Rows> {
        let area = view.viewport.area;
        let around = area.translate(view.camera.remaining()).expand(Vec2::Y * 2.0 * area.size().y);
        (view.is_guided() && !view.guidance.is_paused).then(|| Rows::of(view, &self.column(view, around)))
    }
}

impl Navigator for Scroll {
    fn spot(&self) -> Spot {
        self.top
    }

    /// The page being read is the one a third of the way down, until the column ends.
    fn open_pages(&self, view: &View) -> PageRange {
        let area = view.viewport.area;
        let is_at_end = self.top != Spot::default() && self.scrolled(view, 1.0) == self.scrolled(view, 2.0);
        let depth = match self.top.share {
            _ if is_at_end => 1.0,
            0.0 => 0.0,
            _ => 0.33,
        };
        let line = Rect { max: area.min + Vec2::Y * (area.size().y * depth).max(1.0), ..area };
        PageRange::single(self.column(view, line).last().and_then(|placed| placed.page).unwrap_or(self.top.page))
    }

    fn shows(&self, _: &View, spot: Spot) -> bool {
        spot == self.top
    }

    fn page_layout(&self, view: &View) -> PageLayout {
        let focus = self.rows(view).and_then(|rows| rows.focus(view));
        PageLayout { resting: self.column(view, view.viewport.area), focus, ..PageLayout::default() }
    }

    fn page_rect(&self, view: &View, page: Position) -> Option<Rect> {
        let height_from =
            |from: Position, to: Position| (from.0..to.0).map(|it| height_of(view, Position(it))).sum::<f32>();
        let down = height_from(self.top.page, page) - height_from(page, self.top.page);
        Some(Rect::new(self.corner(view) + Vec2::Y * down, Vec2::new(width(view), height_of(view, page))))
    }

    fn picture_bounds(&self, view: &View) -> Bounds {
        Bounds::of(Vec2::new(unzoomed_width(view).min(room(view).x), TALLEST_PICTURE_PX))
    }

    fn lookahead(&self, view: &View, _: usize) -> Lookahead {
        Lookahead {
            open: positions(self.column(view, view.viewport.area)),
            next: self.upcoming(view).into_iter().filter_map(|(placed, _)| placed.page).collect(),
            ends: vec![view.pages.last(), Position(0)],
            ..Lookahead::default()
        }
    }

    fn upcoming(&self, view: &View) -> Vec<(PlacedPage, Rect)> {
        let area = view.viewport.area;
        let ahead = area.translate(Vec2::Y * 2.0 * area.size().y * view.travel.way.sign());
        let region = area.union(ahead).expand(area.size() * Vec2::new(0.0, 0.3));
        self.column(view, region).into_iter().map(|placed| (placed, region)).collect()
    }

    fn awaited_pages(&self, view: &View) -> Vec<Position> {
        if view.player.is_flip_book() {
            return view
                .pages
                .offset(self.top.page, 1)
                .or(view.player.loops.then_some(Position(0)))
                .into_iter()
                .collect();
        }
        let area = view.viewport.area;
        positions(self.column(view, area.translate(Vec2::Y * area.size().y)))
    }

    fn pans(&self, _: &View) -> bool {
        true
    }

    fn least_zoom(&self, _: &View) -> f32 {
        0.25
    }

    fn takes_scroll(&self, _: &View, _: Vec2) -> bool {
        true
    }

    fn scroll(&mut self, view: &mut View, distance: Vec2) {
        self.top = self.scrolled(view, distance.y);
        view.camera.pan = view.camera.panned(distance, pan_range(view));
        if distance.y != 0.0 {
            view.travel.way = Way::of(distance.y);
            view.travel.is_hurried = false;
            view.travel.last_move_s = Some(view.now_s);
            view.travel.is_against_end &= distance.y > 0.0;
        }
    }

    fn scroll_smoothly(&mut self, view: &mut View, distance: Vec2) {
        view.travel.is_against_end |= distance.y > 0.0 && !self.can_scroll(view, Way::Forward);
        view.camera.glide_by(distance);
    }

    fn step(&mut self, view: &mut View, way: Way) {
        if view.is_guided() {
            return self.read_on(view, way);
        }
        let is_at_end = way == Way::Forward && !self.can_scroll(view, way);
        match view.pages.offset(self.top.page, way.sign() as isize).filter(|_| !is_at_end) {
            _ if way == Way::Backward && self.top.share > 0.0 => self.go_to(view, Spot::top_of(self.top.page)),
            Some(page) => self.go_to(view, Spot::top_of(page)),
            None if self.can_scroll(view, way) => self.read_on(view, way),
            None => view.travel.is_against_end = way == Way::Forward,
        }
    }

    fn read_on(&mut self, view: &mut View, way: Way) {
        let screenful = view.viewport.area.size().y * SCREENFUL * way.sign();
        let distance = self.rows(view).map_or(screenful, |rows| rows.distance(view, way));
        self.scroll_smoothly(view, Vec2::Y * distance);
    }

    fn go_to(&mut self, view: &mut View, spot: Spot) {
        if spot.page != self.top.page {
            view.note_turn(if spot.page > self.top.page { Way::Forward } else { Way::Backward });
        }
        self.top = spot;
        view.travel.last_move_s = Some(view.now_s);
        view.camera.stop();
    }

    fn click(&mut self, view: &mut View, _: Vec2) {
        self.read_on(view, Way::Forward);
    }

    fn column_span(&self, view: &View) -> Option<ColumnSpan> {
        let way_down = pages_above(last_top(view));
        let read = if way_down > 0.0 { (pages_above(self.top) / way_down).min(1.0) } else { 1.0 };
        Some(ColumnSpan { read: read as f32, in_sight: (1.0 - way_down / view.pages.count() as f64) as f32 })
    }

    fn scroll_to(&mut self, view: &mut View, share: f32) {
        let above = f64::from(share.clamp(0.0, 1.0)) * pages_above(last_top(view));
        self.go_to(view, Spot { page: Position(above as usize), share: above.fract() as f32 });
    }

    fn follow_pages(&mut self, _: &View, page: Position) {
        self.top.page = page;
    }
}
