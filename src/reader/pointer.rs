//! What the mouse or a finger does to the book. Positions are in screen pixels.

use glam::Vec2;

use super::{Glide, Reader};
use crate::book::Layout;
use crate::geometry::Rect;
use crate::turn::Way;

/// A press that moves less than this is a click.
const CLICK_PT: f32 = 5.0;
const CORNER_PT: f32 = 64.0;
/// How far past its edge a page can still be taken.
const REACH_PT: f32 = 5.0;
const STACK_PT: f32 = 22.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gesture {
    kind: Kind,
    from: Vec2,
    at: Vec2,
    has_moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Leaf,
    /// A thumb running along a page stack, from this spread.
    Thumb(Way, usize),
    Pan,
    /// On the bare desk, where only a click does anything.
    Desk,
}

impl Reader {
    /// The side that the pointer would turn, and how far beyond that page's outer edge it is, in points.
    fn page_under(&self, pointer: Vec2) -> Option<(Way, Rect, f32)> {
        let stage = self.stage();
        let onward = self.mode.direction.sign();
        let halves = [Way::Forward, Way::Backward].map(|side| stage.half(self.spread, side).map(|placed| placed.sheet));
        let (way, sheet) = match halves {
            [Some(recto), Some(verso)] => {
                let spine_x = if onward > 0.0 { recto.min.x } else { recto.max.x };
                if (pointer.x - spine_x) * onward >= 0.0 { (Way::Forward, recto) } else { (Way::Backward, verso) }
            }
            [Some(page), None] if self.layout() == Layout::Single => {
                (Way::of((pointer.x - page.centre().x) * onward), page)
            }
            [Some(cover), None] => (Way::Forward, cover),
            [None, cover] => (Way::Backward, cover?),
        };
        let beyond =
            ((pointer.x - sheet.centre().x) * onward * way.sign() - sheet.size().x / 2.0) / stage.pixels_per_point;
        let reach = sheet.expand(Vec2::new(STACK_PT, REACH_PT) * stage.pixels_per_point);
        reach.contains(pointer).then_some((way, sheet, beyond))
    }

    /// Whether a press here would take hold of something.
    pub fn can_grab(&self, pointer: Vec2) -> bool {
        self.pans() || self.page_under(pointer).is_some_and(|(way, ..)| self.neighbour(way).is_some())
    }

    pub fn is_grabbed(&self) -> bool {
        self.gesture.is_some_and(|gesture| gesture.kind != Kind::Desk)
    }

    /// Lifts a corner that the pointer is near.
    pub fn hover(&mut self, pointer: Option<Vec2>) {
        let corner = pointer.filter(|_| self.animates_turns() && self.gesture.is_none()).and_then(|pointer| {
            let (way, sheet, beyond) = self.page_under(pointer)?;
            let below_middle = pointer.y - sheet.centre().y;
            let from_edge = (sheet.size().y / 2.0 - below_middle.abs()) / self.viewport.pixels_per_point;
            let is_near = (-CORNER_PT..REACH_PT).contains(&beyond) && from_edge < CORNER_PT;
            let is_in_sight = way == Way::Forward || self.layout() == Layout::Spread;
            Some((self.neighbour(way).filter(|_| is_near && is_in_sight)?, 0.5_f32.copysign(below_middle)))
        });
        match corner {
            Some((to, height)) => self.flight.peek(self.spread, to, self.is_board_to(to), height),
            None => self.flight.stop_peeking(),
        }
    }

    fn is_board_to(&self, to: usize) -> bool {
        self.stage().is_board([self.spread.min(to), self.spread.max(to)])
    }

    pub fn press(&mut self, pointer: Vec2) {
        self.let_go();
        self.view.glide = Glide::default();
        let kind = if self.pans() { Kind::Pan } else { self.take_hold(pointer) };
        self.gesture = Some(Gesture { kind, from: pointer, at: pointer, has_moved: false });
    }

    fn take_hold(&mut self, pointer: Vec2) -> Kind {
        let stage = self.stage();
        let grip = stage.reading_from_screen(pointer);
        // Only a leaf next to the final spread can be caught: stopping another would undo later turns.
        let mut leaves = self.flight.leaves().iter().map(|leaf| (leaf, stage.sheet(leaf.between))).enumerate();
        let in_air = leaves.find(|(_, (leaf, sheet))| leaf.between.contains(&self.spread) && leaf.covers(*sheet, grip));
        if let Some((index, (_, sheet))) = in_air {
            self.flight.catch(index, grip, sheet);
            return Kind::Leaf;
        }
        let Some((way, _, beyond)) = self.page_under(pointer) else { return Kind::Desk };
        match self.neighbour(way) {
            None => Kind::Desk,
            Some(_) if beyond > REACH_PT => Kind::Thumb(way, self.spread),
            Some(to) => {
                let sheet = stage.sheet([self.spread.min(to), self.spread.max(to)]);
                self.flight.take(self.spread, to, self.is_board_to(to), grip, sheet);
                Kind::Leaf
            }
        }
    }

    pub fn drag(&mut self, pointer: Vec2) {
        let Some(mut gesture) = self.gesture else { return };
        let step = pointer - gesture.at;
        let moved = pointer - gesture.from;
        let click_px = CLICK_PT * self.viewport.pixels_per_point;
        let starts_moving = !gesture.has_moved && moved.length() > click_px;
        gesture.at = pointer;
        gesture.has_moved = gesture.has_moved || starts_moving;
        match gesture.kind {
            Kind::Pan => self.scroll(-step),
            // A hand that just missed the page's edge and pulls inwards means to turn it.
            Kind::Thumb(way, _) if starts_moving && moved.x.abs() > moved.y.abs() => {
                let inwards = Vec2::X * -way.sign() * self.mode.direction.sign() * self.viewport.pixels_per_point;
                let beyond = self.page_under(gesture.from).map_or(0.0, |(.., beyond)| beyond);
                gesture.kind = self.take_hold(gesture.from + inwards * beyond);
            }
            Kind::Thumb(way, from) if gesture.has_moved => {
                if starts_moving {
                    self.history.record(self.spot);
                }
                // The stack's height runs through all of its leaves, slowly at first.
                let left = if way == Way::Forward { self.pagination.spreads.len() - 1 - from } else { from } as f32;
                let share = moved.y.abs() / (0.6 * self.viewport.area.size().y);
                let leaves = (share * 12.0 + share * share * left).min(left) as isize;
                self.turn_to(
                    from.saturating_add_signed(leaves * way.sign() as isize).min(self.pagination.spreads.len() - 1),
                );
            }
            Kind::Leaf | Kind::Thumb(..) | Kind::Desk => {}
        }
        self.gesture = Some(gesture);
        self.follow_pointer();
    }

    pub(super) fn follow_pointer(&mut self) {
        if let Some((gesture, leaf)) = self.gesture.zip(self.flight.held()) {
            let stage = self.stage();
            self.flight.drag(stage.reading_from_screen(gesture.at), stage.sheet(leaf.between));
        }
    }

    /// `velocity` is the pointer's, in pixels a second.
    pub fn release(&mut self, velocity: Vec2) {
        match self.gesture {
            Some(gesture) if !gesture.has_moved => {
                self.gesture = None;
                self.flight.drop_held();
                let side = (gesture.at.x - self.viewport.area.centre().x) * self.mode.direction.sign();
                if self.layout() != Layout::Scroll {
                    self.step(Way::of(side));
                }
            }
            Some(Gesture { kind: Kind::Pan, .. }) if self.viewport.turn_speed.is_some() => {
                self.view.glide.fling(-velocity)
            }
            _ => {}
        }
        self.let_go();
    }

    /// Ends any gesture where it is, as when the window loses the pointer.
    pub fn let_go(&mut self) {
        self.gesture = None;
        if let Some(spread) = self.flight.release() {
            self.arrive(spread);
        }
        if self.viewport.turn_speed.is_none() {
            self.flight.clear();
        }
    }
}
