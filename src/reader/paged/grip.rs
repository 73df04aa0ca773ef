//! Taking hold of leaves and page stacks. Positions are in screen pixels.

use glam::Vec2;

use super::Paged;
use crate::book::SpreadNumber;
use crate::geometry::Rect;
use crate::reader::Spot;
use crate::reader::navigator::Navigator;
use crate::reader::pointer::Drag;
use crate::reader::view::View;
use crate::turn::Way;

const CORNER_PT: f32 = 64.0;
/// How far past its edge a page can still be taken.
const REACH_PT: f32 = 5.0;
const STACK_PT: f32 = 22.0;

/// What the pointer has hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Leaf,
    /// The page stack on this side, since the book lay open at this spread.
    Stack(Way, SpreadNumber),
}

/// The page that the pointer would turn.
pub struct PageUnder {
    pub side: Way,
    sheet: Rect,
    /// How far the pointer is beyond the page's outer edge.
    beyond_pt: f32,
}

impl Paged {
    pub(super) fn page_under(&self, view: &View, pointer: Vec2) -> Option<PageUnder> {
        let stage = self.stage(view);
        let onward = view.onward();
        let halves = [Way::Forward, Way::Backward].map(|side| stage.half(self.spread, side).map(|placed| placed.sheet));
        let (side, sheet) = match halves {
            [Some(recto), Some(verso)] => {
                let spine_x = if onward > 0.0 { recto.min.x } else { recto.max.x };
                if (pointer.x - spine_x) * onward >= 0.0 { (Way::Forward, recto) } else { (Way::Backward, verso) }
            }
            [Some(page), None] if !stage.is_spread() => (Way::of((pointer.x - page.centre().x) * onward), page),
            [Some(cover), None] => (Way::Forward, cover),
            [None, cover] => (Way::Backward, cover?),
        };
        let pixels_per_point = view.viewport.pixels_per_point;
        let beyond_pt =
            ((pointer.x - sheet.centre().x) * onward * side.sign() - sheet.size().x / 2.0) / pixels_per_point;
        let reach = sheet.expand(Vec2::new(STACK_PT, REACH_PT) * pixels_per_point);
        reach.contains(pointer).then_some(PageUnder { side, sheet, beyond_pt })
    }

    /// The two spreads that the leaf on the way to `to` lies between.
    fn leaf_to(&self, to: SpreadNumber) -> [SpreadNumber; 2] {
        [self.spread.min(to), self.spread.max(to)]
    }

    /// The spread that the corner near the pointer leads to, and that corner's height: -0.5 for the top.
    fn corner_near(&self, view: &View, pointer: Vec2) -> Option<(SpreadNumber, f32)> {
        let PageUnder { side, sheet, beyond_pt } = self.page_under(view, pointer).filter(|_| !self.pans(view))?;
        let below_middle = pointer.y - sheet.centre().y;
        let from_edge_pt = (sheet.size().y / 2.0 - below_middle.abs()) / view.viewport.pixels_per_point;
        let is_near = (-CORNER_PT..REACH_PT).contains(&beyond_pt) && from_edge_pt < CORNER_PT;
        let is_in_sight = side == Way::Forward || self.stage(view).is_spread();
        Some((self.neighbour(side).filter(|_| is_near && is_in_sight)?, 0.5_f32.copysign(below_middle)))
    }

    /// Lifts a corner that the pointer is near.
    pub(super) fn lift_corner(&mut self, view: &View, pointer: Option<Vec2>) {
        let corner = pointer.filter(|_| self.animates_turns(view)).and_then(|pointer| self.corner_near(view, pointer));
        match corner {
            Some((to, height)) => {
                let is_board = self.stage(view).is_board(self.leaf_to(to));
                self.flight.peek(self.spread.0, to.0, is_board, height);
            }
            None => self.flight.stop_peeking(),
        }
    }

    pub(super) fn take_hold(&mut self, view: &View, pointer: Vec2) -> Option<Grip> {
        let stage = self.stage(view);
        let grip = stage.reading_from_screen(pointer);
        // Only a leaf next to the final spread can be caught: stopping another would undo later turns.
        let in_air = self.flight.leaves().iter().enumerate().find_map(|(index, leaf)| {
            let sheet = stage.sheet(leaf.between.map(SpreadNumber));
            (leaf.between.contains(&self.spread.0) && leaf.covers(sheet, grip)).then_some((index, sheet))
        });
        if let Some((index, sheet)) = in_air {
            self.flight.catch(index, grip, sheet);
            return Some(Grip::Leaf);
        }
        let under = self.page_under(view, pointer)?;
        if under.beyond_pt > REACH_PT {
            return self.neighbour(under.side).map(|_| Grip::Stack(under.side, self.spread));
        }
        self.take_leaf(view, pointer, under.side)
    }

    /// Takes the resting leaf on this side, wherever the pointer is.
    pub(super) fn take_leaf(&mut self, view: &View, pointer: Vec2, side: Way) -> Option<Grip> {
        let to = self.neighbour(side)?;
        if self.pans.iter().all(|(spread, _)| *spread != to) {
            // It uncovers the top of the page that is next that way.
            let pan = self.corner_pan(view, to, side).with_y(self.corner_pan(view, to, Way::Forward).y);
            self.pans.push((to, pan));
        }
        let stage = self.stage(view);
        let sheet = stage.sheet(self.leaf_to(to));
        let is_board = stage.is_board(self.leaf_to(to));
        let grip = stage.reading_from_screen(pointer);
        self.flight.take(self.spread.0, to.0, is_board, grip, sheet);
        Some(Grip::Leaf)
    }

    pub(super) fn pull(&mut self, view: &mut View, drag: Drag, starts_moving: bool) {
        let moved = drag.at - drag.from;
        match self.grip {
            // A hand that just missed the page's edge and pulls inwards means to turn it.
            Some(Grip::Stack(side, _)) if starts_moving && moved.x.abs() > moved.y.abs() => {
                let inwards = Vec2::X * -side.sign() * view.onward() * view.viewport.pixels_per_point;
                let beyond_pt = self.page_under(view, drag.from).map_or(0.0, |under| under.beyond_pt);
                self.grip = self.take_hold(view, drag.from + inwards * beyond_pt);
            }
            Some(Grip::Stack(side, from)) if drag.has_moved => {
                if starts_moving {
                    view.history.record(Spot::top_of(self.page));
                }
                // The stack's height runs through all of its leaves, slowly at first.
                let last = self.spreads.last();
                let left = if side == Way::Forward { last.0.saturating_sub(from.0) } else { from.0 } as f32;
                let share = moved.y.abs() / (0.6 * view.viewport.area.size().y);
                let leaves = (share * 12.0 + share * share * left).min(left) as isize;
                self.turn_to(view, self.spreads.offset(from, leaves * side.sign() as isize).unwrap_or(last));
            }
            Some(Grip::Leaf | Grip::Stack(..)) | None => {}
        }
        self.follow_pointer(view, drag.at);
    }

    pub(super) fn follow_pointer(&mut self, view: &View, pointer: Vec2) {
        if let Some(leaf) = self.flight.held() {
            let stage = self.stage(view);
            let sheet = stage.sheet(leaf.between.map(SpreadNumber));
            self.flight.drag(stage.reading_from_screen(pointer), sheet);
        }
    }
}
