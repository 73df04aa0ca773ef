//! What the mouse, the wheel and fingers do to the book. Positions and distances are in screen pixels.

use glam::Vec2;

use super::{Action, Reader};
use crate::geometry::Rect;
use crate::turn::Way;

/// A press that moves less than this is a click.
const CLICK_PT: f32 = 5.0;
/// Screen pixels for each pixel of the scan at the deepest zoom, unless `LEAST_DEEPEST_ZOOM` gives more.
const DEEPEST_SCALE: f32 = 2.0;
const LEAST_DEEPEST_ZOOM: f32 = 4.0;
/// How far a pan runs on past the book's edge before it takes the page, so that one which overshoots turns nothing.
const OVERRUN_PT: f32 = 70.0;
const NEAR_CORNER_PT: f32 = 90.0;

/// One thing that a pointing device did over the book.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointerInput {
    /// Where the pointer rests, if it is over the book.
    Hover(Option<Vec2>),
    Press(Vec2),
    Drag(Vec2),
    /// With the pointer's velocity, in pixels a second.
    Release(Vec2),
    /// Ends any press where it is, as when the window loses the pointer.
    LetGo,
    Pan(Vec2),
    Zoom {
        about: Vec2,
        factor: f32,
    },
    Wheel(WheelInput),
}

/// A movement of the wheel or the touchpad, both as a distance and as page turns. The reader picks one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelInput {
    pub distance: Vec2,
    /// Whether the distance comes in steps, and so is to be smoothed.
    pub is_notched: bool,
    /// Forward, or if negative backward.
    pub turns: i32,
}

/// A press of the pointer, from where it began to where it is.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    pub from: Vec2,
    pub at: Vec2,
    pub has_moved: bool,
    pans: bool,
    /// Where the pointer was when a pan last moved the view sideways.
    last_panned_at: Vec2,
}

impl Reader {
    pub fn point(&mut self, input: PointerInput) {
        match input {
            PointerInput::Hover(pointer) => self.navigator.hover(&self.view, pointer.filter(|_| self.drag.is_none())),
            PointerInput::Press(pointer) => self.press(pointer),
            PointerInput::Drag(pointer) => self.drag_to(pointer),
            PointerInput::Release(velocity) => self.release(velocity),
            PointerInput::LetGo => self.let_go(),
            PointerInput::Pan(distance) => self.navigator.scroll(&mut self.view, distance),
            PointerInput::Zoom { about, factor } => self.zoom_about(about, factor),
            PointerInput::Wheel(wheel) => self.roll(wheel),
        }
    }

    /// Whether a press here would take hold of something.
    pub fn can_grab(&self, pointer: Vec2) -> bool {
        self.pans() || self.navigator.can_grab(&self.view, pointer)
    }

    /// Whether the pointer is on its way to one of the open book's corners, or has just overshot it.
    pub fn is_near_corner(&self, pointer: Vec2) -> bool {
        let book = self.page_layout().resting.iter().map(|placed| placed.sheet).reduce(Rect::union).unwrap_or_default();
        let from_corner = ((pointer - book.centre()).abs() - book.size() / 2.0).abs();
        !self.pans() && from_corner.max_element() < NEAR_CORNER_PT * self.view.viewport.pixels_per_point
    }

    pub fn is_grabbed(&self) -> bool {
        self.drag.is_some_and(|drag| drag.pans || self.navigator.is_holding())
    }

    /// Whether a release now would be a click.
    pub fn is_clicking(&self) -> bool {
        self.drag.is_some_and(|drag| !drag.has_moved)
    }

    fn press(&mut self, pointer: Vec2) {
        self.let_go();
        self.view.camera.stop();
        let pans = self.pans();
        if !pans {
            self.navigator.grab(&self.view, pointer);
        }
        self.drag = Some(Drag { from: pointer, at: pointer, has_moved: false, pans, last_panned_at: pointer });
    }

    fn drag_to(&mut self, pointer: Vec2) {
        let Some(before) = self.drag else { return };
        let is_far = pointer.distance(before.from) > CLICK_PT * self.view.viewport.pixels_per_point;
        let drag = Drag { at: pointer, has_moved: before.has_moved || is_far, ..before };
        self.drag = Some(drag);
        if drag.pans {
            self.pan(drag, before.at - pointer);
        } else {
            self.navigator.drag(&mut self.view, drag, drag.has_moved && !before.has_moved);
        }
    }

    /// A drag that goes on sideways with nowhere left to pan takes the page.
    fn pan(&mut self, drag: Drag, distance: Vec2) {
        let pan_before = self.view.camera.pan.x;
        self.navigator.scroll(&mut self.view, distance);
        if self.view.camera.pan.x != pan_before {
            self.drag = Some(Drag { last_panned_at: drag.at, ..drag });
            return;
        }
        let overrun = drag.at - drag.last_panned_at;
        let least_pt = if drag.last_panned_at == drag.from { 3.0 * CLICK_PT } else { OVERRUN_PT };
        if overrun.x.abs() > (least_pt * self.view.viewport.pixels_per_point).max(1.5 * overrun.y.abs()) {
            self.navigator.grab_leaf(&self.view, drag.at, Way::of(-overrun.x * self.view.onward()));
            self.drag = Some(Drag { pans: !self.navigator.is_holding(), ..drag });
        }
    }

    fn release(&mut self, velocity: Vec2) {
        match self.drag {
            Some(drag) if !drag.has_moved => self.navigator.click(&mut self.view, drag.at),
            Some(drag) if drag.pans && self.view.is_animated() => self.view.camera.fling(-velocity),
            _ => {}
        }
        self.let_go();
    }

    fn let_go(&mut self) {
        self.drag = None;
        self.navigator.let_go(&mut self.view);
    }

    fn roll(&mut self, WheelInput { distance, is_notched, turns }: WheelInput) {
        if !self.navigator.takes_scroll(&self.view, distance.normalize_or_zero()) {
            // From the foot of a page, the wheel goes where Space would. A swipe across is a turn.
            let action = if distance.y.abs() >= distance.x.abs() { Action::ReadOn } else { Action::Turn };
            for _ in 0..turns.abs() {
                self.act(action(Way::of(turns as f32)));
            }
        } else if is_notched {
            self.navigator.scroll_smoothly(&mut self.view, distance);
        } else {
            self.navigator.scroll(&mut self.view, distance);
        }
    }

    /// Keeps the source pixel that is under `pointer` there.
    pub(super) fn zoom_about(&mut self, pointer: Vec2, factor: f32) {
        self.navigator.land();
        let page = self.page_layout().page_nearest(pointer).unwrap_or(self.spot().page);
        let Some(before) = self.transform(page) else { return };
        let deepest = (DEEPEST_SCALE * self.zoom() / before.scale()).max(LEAST_DEEPEST_ZOOM);
        let zoom = (self.zoom() * factor).clamp(self.navigator.least_zoom(&self.view), deepest.max(self.zoom()));
        self.view.camera.zoom = if (zoom - 1.0).abs() < 1e-3 { 1.0 } else { zoom };
        self.view.note_zoom();
        if let Some(after) = self.transform(page) {
            let moved_to = after.screen_from_source(before.source_from_screen(pointer));
            self.navigator.scroll(&mut self.view, moved_to - pointer);
        }
    }
}
