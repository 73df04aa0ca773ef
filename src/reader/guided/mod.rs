//! Guided view: one page at a time, with the camera going from panel to panel.
//!
//! The view's camera is always where the glide will end. The glide itself only changes where the page is drawn.

pub mod column;
mod navigate;
mod stops;

use glam::{FloatExt, Vec2};

use super::Spot;
use super::navigator::Navigator;
use super::paged::Paged;
use super::pointer::Drag;
use super::view::View;
use crate::book::{Position, WholePage};
use crate::geometry::{Rect, smoothstep};
use crate::turn::Way;
use stops::{Frame, Stop};

/// Between a panel and the edge of the window.
const MARGIN_PT: f32 = 14.0;
const GLIDE_S: f32 = 0.38;
/// How long a click waits to see whether it is the first of two.
const SECOND_CLICK_S: f64 = 0.28;
/// Steps that were asked for before a page's panels were known are kept, up to this many.
const MOST_OWED_STEPS: i32 = 3;

/// What guided view is told from outside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guidance {
    pub whole_page: WholePage,
    /// Whole pages are shown for now, as for correcting their panels.
    pub is_paused: bool,
}

/// How the page shows at one moment.
#[derive(Clone, Copy)]
struct Shot {
    page_rect: Rect,
    /// In fractions of the page.
    lit: Rect,
    dimness: f32,
}

/// The stop that the camera was last set for, and how.
#[derive(Clone, Copy, PartialEq)]
struct Aim {
    stop: Stop,
    zoom: f32,
    pan: Vec2,
}

/// The navigator of the panels layout.
pub struct Guided {
    paged: Paged,
    spot: Spot,
    /// Which view of the spot's panel.
    part: usize,
    /// A point of the upright picture, whose panel is to be gone to.
    wanted: Option<Vec2>,
    owed_steps: i32,
    /// Whether the reader has drawn back to the whole page.
    is_out: bool,
    /// The way that the leaf turns once the camera has drawn back.
    turning: Option<Way>,
    aim: Aim,
    /// Where it began, and when.
    glide: Option<(Shot, f64)>,
    /// A click that may be the first of two, and when it was.
    click: Option<(Vec2, f64)>,
    swipe: Option<Drag>,
}

impl Guided {
    pub fn new(view: &View, spot: Spot) -> Self {
        Self {
            paged: Paged::new(view, spot.page),
            spot,
            part: 0,
            wanted: None,
            owed_steps: 0,
            is_out: false,
            turning: None,
            aim: Aim { stop: Stop::whole(0.0), zoom: 1.0, pan: Vec2::ZERO },
            glide: None,
            click: None,
            swipe: None,
        }
    }

    fn frame<'a>(&self, view: &'a View) -> Frame<'a> {
        Frame { view, page: self.spot.page, bounds: self.paged.picture_bounds(view) }
    }

    /// The page's stops, and the index of the one that the reader is at.
    fn stops(&self, view: &View) -> Option<(Vec<Stop>, usize)> {
        let stops = self.frame(view).stops()?;
        let distance = |stop: &Stop| (stop.share - self.spot.share).abs();
        let share = stops.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.share;
        let index = stops.iter().rposition(|stop| stop.share == share && stop.part <= self.part)?;
        Some((stops, index))
    }

    fn stand_at(&mut self, stop: Stop) {
        self.spot.share = stop.share;
        self.part = stop.part;
        self.is_out = false;
    }

    fn enter_page(&mut self, page: Position, way: Way) {
        self.spot = Spot { page, share: (way == Way::Backward).into() };
        self.part = if way == Way::Backward { usize::MAX } else { 0 };
        self.turning = None;
        self.glide = None;
    }

    /// Whether the reader has zoomed away from the stop.
    fn is_free(&self, view: &View) -> bool {
        view.camera.zoom != self.aim.zoom
    }

    fn glide_share(&self, view: &View) -> Option<f32> {
        let (_, start_s) = self.glide?;
        Some((view.now_s - start_s) as f32 * view.viewport.turn_speed? / GLIDE_S).filter(|&share| share < 1.0)
    }

    fn shot(&self, view: &View) -> Shot {
        let page_rect = self.paged.page_rect(view, self.spot.page).unwrap_or_default();
        let end = Shot { page_rect, lit: self.aim.stop.lit, dimness: (!self.aim.stop.is_whole()).into() };
        let Some(((start, _), share)) = self.glide.zip(self.glide_share(view)) else { return end };
        // It sets off briskly, so that a key is answered at once, and settles softly.
        let share = 2.0 * smoothstep(0.0, 1.0, 0.5 + share / 2.0) - 1.0;
        let between = |a: Rect, b: Rect| Rect { min: a.min.lerp(b.min, share), max: a.max.lerp(b.max, share) };
        // The light comes up all over the page, rather than spread.
        let lit = match (start.dimness, end.dimness) {
            (0.0, _) => end.lit,
            (_, 0.0) => start.lit,
            _ => between(start.lit, end.lit),
        };
        Shot {
            page_rect: between(start.page_rect, end.page_rect),
            lit,
            dimness: start.dimness.lerp(end.dimness, share),
        }
    }

    /// Sets the camera for where the reader is now, and starts a glide if that is somewhere else.
    fn take_aim(&mut self, view: &mut View) {
        let is_held_back = self.is_out || self.turning.is_some() || self.paged.has_leaves() || view.guidance.is_paused;
        let stop = self.stops(view).filter(|_| !is_held_back).map_or(Stop::whole(0.0), |(stops, index)| stops[index]);
        let (zoom, pan) = self.frame(view).camera_for(stop);
        let aim = Aim { stop, zoom, pan };
        if aim == self.aim {
            return;
        }
        let goes_elsewhere = (stop.panel, stop.part) != (self.aim.stop.panel, self.aim.stop.part);
        if goes_elsewhere && view.is_animated() && !view.player.is_flip_book() && !self.paged.has_leaves() {
            self.glide = Some((self.shot(view), view.now_s));
        }
        self.aim = aim;
        (view.camera.zoom, view.camera.pan) = (zoom, pan);
        view.camera.stop();
    }

    /// Shows the whole page at once, as a leaf needs it.
    fn draw_back_now(&mut self, view: &mut View) {
        self.aim = Aim { stop: Stop::whole(0.0), zoom: 1.0, pan: Vec2::ZERO };
        (view.camera.zoom, view.camera.pan) = (1.0, Vec2::ZERO);
        self.glide = None;
    }

    fn turn_leaf(&mut self, view: &mut View, way: Way) {
        self.turning = None;
        self.draw_back_now(view);
        self.paged.step(view, way);
        if self.paged.spot().page != self.spot.page {
            self.enter_page(self.paged.spot().page, way);
        }
    }

    fn take_step(&mut self, view: &mut View, way: Way) {
        match self.turning.take() {
            // Whoever asks again does not want to wait for the camera.
            Some(turning) if turning == way => return self.turn_leaf(view, way),
            Some(_) => return,
            None if self.is_out || view.guidance.is_paused => return self.turn_leaf(view, way),
            None => {}
        }
        let Some((stops, index)) = self.stops(view) else {
            self.owed_steps = (self.owed_steps + way.sign() as i32).clamp(-MOST_OWED_STEPS, MOST_OWED_STEPS);
            return;
        };
        match index.checked_add_signed(way.sign() as isize).and_then(|next| stops.get(next)) {
            Some(&next) => {
                self.stand_at(next);
                view.note_move(way);
            }
            None if view.pages.offset(self.spot.page, way.sign() as isize).is_none() => {
                view.travel.is_against_end = way == Way::Forward;
            }
            None => self.turning = Some(way),
        }
    }

    /// Does all that has become due.
    fn catch_up(&mut self, view: &mut View) {
        let page = self.paged.spot().page;
        if page != self.spot.page {
            self.enter_page(page, if page > self.spot.page { Way::Forward } else { Way::Backward });
        }
        if let Some((at, _)) = self.click.take_if(|(_, time_s)| view.now_s - *time_s > SECOND_CLICK_S) {
            self.take_step(view, way_of_click(view, at));
        }
        if let Some((stops, _)) = self.stops(view) {
            if let Some(point) = self.wanted.take() {
                let point = self.frame(view).shown(Rect::new(point, Vec2::ZERO)).centre();
                self.go_in_at(&stops, point);
            }
            let owed = std::mem::take(&mut self.owed_steps);
            (0..owed.abs()).for_each(|_| self.take_step(view, Way::of(owed as f32)));
        }
        self.take_aim(view);
        if self.glide_share(view).is_none() {
            self.glide = None;
            if let Some(way) = self.turning {
                self.turn_leaf(view, way);
                self.take_aim(view);
            }
        }
    }

    /// Goes to the smallest view that has a point of the shown page, or else the nearest.
    fn go_in_at(&mut self, stops: &[Stop], point: Vec2) {
        let rank = |stop: &&Stop| {
            let framed = stop.framed;
            1e3 * point.distance(point.clamp(framed.min, framed.max))
                + framed.area()
                + 0.01 * point.distance(framed.centre())
        };
        if let Some(&stop) = stops.iter().filter(|stop| stop.panel.is_some()).min_by(|a, b| rank(a).total_cmp(&rank(b)))
        {
            self.stand_at(stop);
        }
    }

    fn go_in_or_out(&mut self, view: &mut View, pointer: Vec2) {
        if !self.aim.stop.is_whole() {
            self.is_out = true;
        } else if let Some((stops, _)) = self.stops(view) {
            let page = self.shot(view).page_rect;
            self.go_in_at(&stops, (pointer - page.min) / page.size());
            view.note_move(Way::Forward);
        }
    }
}

/// The third of the window that lies towards the book's start goes back.
fn way_of_click(view: &View, pointer: Vec2) -> Way {
    let area = view.viewport.area;
    Way::of((pointer.x - area.centre().x) * view.onward() + area.size().x / 6.0)
}
