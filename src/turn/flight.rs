//! The leaves that are in the air, in the book's order.
//!
//! All of them share one Gaussian width and tilt, and none is let turn further at either end than
//! the leaf before it. Each is then ahead of the next at every point, and no two pass through each other.

use glam::{FloatExt, Vec2};

use super::fall::Fall;
use super::hold::{self, Hold};
use super::pose::Pose;
use super::{Bend, Sheet, Way, project};

pub const MOST_LEAVES: usize = 8;
/// A turn by key or click, at normal speed.
pub(super) const TURN_S: f32 = 0.5;
/// The speed at which such a turn starts, as a share of its mean speed.
pub(super) const PUSH: f32 = 0.9;
/// A leaf among several, and the gaps between leaves, are short enough for the last to land within 0.6 s.
const RIFFLE_S: f32 = 0.39;
const JUMP_GAP_S: f64 = 0.028;
const STEP_GAP_S: f64 = 0.06;
/// A turn starts one frame in the past, so that the frame which answers the key already shows it.
const HEAD_START_S: f64 = 0.012;
/// How far a hovered corner rises.
const PEEK: f32 = 0.13;
const PEEK_OF_BOARD: f32 = 0.035;
pub(super) const FREE_WIDTH: f32 = 0.75;
/// A leaf turned by key rises by its bottom corner.
pub(super) const FREE_TILT: f32 = 0.24;
/// The time constant with which a falling leaf takes that width and tilt.
pub(super) const RELAX_S: f32 = 0.3;

#[derive(Clone, Debug)]
enum Motion {
    /// Lifted a little by a pointer near the corner at this height.
    Peeking {
        height: f32,
    },
    Held(Hold),
    Falling(Fall),
}

/// One leaf that is lifted, held or falling.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// The spreads that lie open when its progress is 0 and 1. In a riffle they need not be neighbours.
    pub between: [usize; 2],
    pub progress: f32,
    pub bend: Bend,
    /// Where it will come to lie if nothing more happens.
    way: Way,
    lead: f32,
    is_board: bool,
    motion: Motion,
}

impl Leaf {
    /// The spread that a turn of this leaf in `way` leads to.
    fn towards(&self, way: Way) -> usize {
        self.between[way.end() as usize]
    }

    fn let_fall(&mut self, now_s: f64, way: Way, full_s: f32) {
        let speed = match &self.motion {
            Motion::Peeking { .. } => 0.0,
            Motion::Held(hold) => hold.outcome().1,
            Motion::Falling(fall) => fall.at(now_s).1,
        };
        self.way = way;
        self.motion = Motion::Falling(Fall::new(now_s, (self.progress, speed, self.lead), way, full_s));
    }

    /// Whether it is over `pointer`, as seen from above.
    pub fn covers(&self, sheet: Sheet, pointer: Vec2) -> bool {
        let outline = sheet.at(self.progress);
        let at = pointer - outline.spine;
        let height = at.y.clamp(-outline.size.y / 2.0, outline.size.y / 2.0);
        let seen = (0..=8).map(|step| Vec2::new(outline.size.x * step as f32 / 8.0, height));
        let seen = seen.map(|point| project(outline.size, self.bend.place(outline.size, point)).x);
        let (left, right) = seen.fold((0.0_f32, 0.0_f32), |(left, right), x| (left.min(x), right.max(x)));
        let margin = 0.04 * outline.size.x;
        (left - margin..right + margin).contains(&at.x) && at.y.abs() < 0.6 * outline.size.y
    }
}

/// All the leaves that are in the air, and the shape that they share.
#[derive(Clone, Debug)]
pub struct Flight {
    leaves: Vec<Leaf>,
    width: f32,
    tilt: f32,
    now_s: f64,
    /// 1 is normal; more is quicker.
    pub speed: f32,
}

impl Default for Flight {
    fn default() -> Self {
        Self { leaves: Vec::new(), width: FREE_WIDTH, tilt: FREE_TILT, now_s: 0.0, speed: 1.0 }
    }
}

impl Flight {
    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    pub fn clear(&mut self) {
        self.leaves.clear();
    }

    /// Gives each leaf's spreads their new numbers, or lets all land at once if one has none.
    pub fn renumber(&mut self, new_number: impl Fn(usize) -> Option<usize>) {
        let mut spreads = self.leaves.iter_mut().flat_map(|leaf| &mut leaf.between);
        if spreads.try_for_each(|spread| new_number(*spread).map(|new| *spread = new)).is_none() {
            self.clear();
        }
    }

    pub fn held(&self) -> Option<&Leaf> {
        self.held_index().map(|index| &self.leaves[index])
    }

    fn held_index(&self) -> Option<usize> {
        self.leaves.iter().position(|leaf| matches!(leaf.motion, Motion::Held(_)))
    }

    /// Whether time alone would change the picture.
    pub fn is_moving(&self) -> bool {
        self.leaves.iter().any(|leaf| match &leaf.motion {
            Motion::Peeking { .. } => leaf.progress != peek_progress(leaf),
            Motion::Held(hold) => hold.is_settling(self.now_s),
            Motion::Falling(_) => true,
        })
    }

    fn add(&mut self, from: usize, to: usize, is_board: bool, motion: Motion) -> &mut Leaf {
        let way = if to > from { Way::Forward } else { Way::Backward };
        let between = [from.min(to), from.max(to)];
        let progress = way.reversed().end();
        let bend = Bend::of_board(progress, self.width, self.tilt);
        let leaf = Leaf { between, progress, bend, way, lead: way.sign(), is_board, motion };
        let index = if way == Way::Forward { self.leaves.len() } else { 0 };
        self.leaves.insert(index, leaf);
        &mut self.leaves[index]
    }

    /// Sends leaves flying from spread `at` to spread `to`. `is_board` is asked of each new leaf's spreads.
    pub fn turn(&mut self, mut at: usize, to: usize, is_board: impl Fn([usize; 2]) -> bool) {
        self.drop_held();
        let way = if to > at { Way::Forward } else { Way::Backward };
        let now_s = self.now_s;
        let speed = self.speed;
        if self.leaves.is_empty() {
            self.width = FREE_WIDTH;
            self.tilt = FREE_TILT;
        }
        // Leaves that were going the other way turn round.
        while let Some(index) = self.leaves.iter().position(|leaf| at != to && leaf.towards(way.reversed()) == at) {
            let far = self.leaves[index].towards(way);
            at = if far.abs_diff(at) > to.abs_diff(at) { to } else { far };
            self.renumber(|spread| Some(if spread == far { at } else { spread }));
            self.leaves[index].let_fall(now_s, way, TURN_S / speed);
        }
        let distance = at.abs_diff(to);
        let last = if way == Way::Forward { self.leaves.last() } else { self.leaves.first() };
        let free_s = match last.map(|leaf| &leaf.motion) {
            Some(Motion::Falling(fall)) if distance == 1 => (fall.start_s + STEP_GAP_S).max(now_s - HEAD_START_S),
            _ => now_s - HEAD_START_S,
        };
        let room = if free_s > now_s + STEP_GAP_S { 0 } else { MOST_LEAVES - self.leaves.len() };
        let count = distance.min(room);
        if count == 0 {
            // With no room in the air, the last leaf takes the extra pages with it.
            return self.renumber(|spread| Some(if spread == at { to } else { spread }));
        }
        let is_alone = count == 1 && self.leaves.is_empty();
        let (full_s, lead) = if is_alone { (TURN_S, 1.0) } else { (if count == 1 { 0.46 } else { RIFFLE_S }, 0.4) };
        let stop = |step: usize| at.wrapping_add_signed((distance * step / count) as isize * way.sign() as isize);
        for step in 0..count {
            let start_s = free_s + step as f64 * JUMP_GAP_S / f64::from(speed);
            let state = (way.reversed().end(), way.sign() * PUSH * speed / full_s, way.sign() * lead);
            let from = stop(step);
            let to = stop(step + 1);
            let fall = Fall::new(start_s, state, way, full_s / speed);
            self.add(from, to, is_board([from.min(to), from.max(to)]), Motion::Falling(fall));
        }
        self.advance(now_s);
    }

    /// Lifts the corner at `height` (-0.5 is the top) of the leaf from spread `at` to spread `to`, if the book
    /// is at rest.
    pub fn peek(&mut self, at: usize, to: usize, is_board: bool, height: f32) {
        if self.leaves.is_empty() {
            (self.width, self.tilt) = hold::curl(height, 0.0, 0.0);
            let leaf = self.add(at, to, is_board, Motion::Peeking { height });
            leaf.way = leaf.way.reversed();
        }
    }

    pub fn stop_peeking(&mut self) {
        for leaf in self.leaves.iter_mut().filter(|leaf| matches!(leaf.motion, Motion::Peeking { .. })) {
            leaf.let_fall(self.now_s, leaf.way, TURN_S);
        }
    }

    /// Catches the leaf at this index of [`Self::leaves`].
    pub fn catch(&mut self, index: usize, pointer: Vec2, sheet: Sheet) {
        let pose = self.pose(index);
        let leaf = &mut self.leaves[index];
        let is_caught = leaf.way.done(leaf.progress) < 1.0 - 1.5 * PEEK;
        // A leaf that is all but down is pulled up again; one in the air, on the way it was going.
        let pull = if is_caught { leaf.way } else { leaf.way.reversed() };
        leaf.motion = Motion::Held(Hold::new(self.now_s, pointer, sheet, pose, pull, is_caught));
    }

    /// Takes hold of the resting leaf from spread `at` to spread `to`.
    pub fn take(&mut self, at: usize, to: usize, is_board: bool, pointer: Vec2, sheet: Sheet) {
        let between = [at.min(to), at.max(to)];
        if self.leaves.len() < MOST_LEAVES && !self.leaves.iter().any(|leaf| leaf.between == between) {
            let height = (pointer.y - sheet.front.spine.y) / sheet.front.size.y;
            if self.leaves.is_empty() {
                (self.width, self.tilt) = hold::curl(height, 0.0, 0.0);
            }
            if self.leaves.iter().all(|leaf| if to > at { leaf.between[1] <= at } else { leaf.between[0] >= at }) {
                let leaf = self.add(at, to, is_board, Motion::Peeking { height });
                leaf.way = leaf.way.reversed();
            }
        }
        if let Some(index) = self.leaves.iter().position(|leaf| leaf.between == between) {
            self.catch(index, pointer, sheet);
        }
    }

    pub fn drag(&mut self, pointer: Vec2, sheet: Sheet) {
        for leaf in &mut self.leaves {
            if let Motion::Held(hold) = &mut leaf.motion {
                let pose = hold.follow(self.now_s, pointer, sheet);
                leaf.progress = pose.progress;
                leaf.lead = pose.lead;
                self.width = pose.width;
                self.tilt = pose.tilt;
            }
        }
        self.shape();
    }

    /// Lets go of the held leaf, and returns the spread at which the book will come to rest.
    pub fn release(&mut self) -> Option<usize> {
        let leaf = self.held_index().map(|index| &mut self.leaves[index])?;
        let Motion::Held(hold) = &leaf.motion else { return None };
        leaf.let_fall(self.now_s, hold.outcome().0, TURN_S / self.speed);
        Some(leaf.towards(leaf.way))
    }

    /// Lets the held leaf go where it would have gone had nobody touched it.
    pub fn drop_held(&mut self) {
        self.stop_peeking();
        if let Some(leaf) = self.held_index().map(|index| &mut self.leaves[index]) {
            leaf.let_fall(self.now_s, leaf.way, TURN_S / self.speed);
        }
    }

    pub fn advance(&mut self, now_s: f64) {
        let elapsed_s = (now_s - self.now_s).max(0.0) as f32;
        let eased = |seconds: f32| 1.0 - (-elapsed_s / seconds).exp();
        self.now_s = now_s;
        let mut curl = self.held().is_none().then_some((FREE_WIDTH, FREE_TILT));
        for leaf in &mut self.leaves {
            match leaf.motion {
                Motion::Falling(fall) => (leaf.progress, _, leaf.lead) = fall.at(now_s),
                Motion::Peeking { height } => {
                    let top = peek_progress(leaf);
                    leaf.progress =
                        if (leaf.progress - top).abs() < 1e-3 { top } else { leaf.progress.lerp(top, eased(0.07)) };
                    curl = Some(hold::curl(height, 0.0, 0.0));
                }
                Motion::Held(_) => {}
            }
        }
        if let Some((width, tilt)) = curl {
            // A leaf that only sinks back keeps its curl.
            let rate = eased(RELAX_S)
                * self.leaves.iter().map(|leaf| f32::from(leaf.way.done(leaf.progress) < 0.8)).fold(0.0, f32::max);
            self.width = self.width.lerp(width, rate);
            self.tilt = self.tilt.lerp(tilt, rate);
        }
        // A leaf lands only once those beneath it have.
        let has_landed = |leaf: &Leaf, way| {
            leaf.way == way && matches!(leaf.motion, Motion::Falling(fall) if fall.has_landed(now_s))
        };
        let landed = self.leaves.iter().take_while(|leaf| has_landed(leaf, Way::Forward)).count();
        self.leaves.drain(..landed);
        while self.leaves.pop_if(|leaf| has_landed(leaf, Way::Backward)).is_some() {}
        self.shape();
    }

    fn pose(&self, index: usize) -> Pose {
        let Leaf { progress, lead, is_board, .. } = self.leaves[index];
        Pose { progress, lead, width: self.width, tilt: self.tilt, is_board }
    }

    /// Bends every leaf. The held one, or else a board, has its way, and the others give way to it.
    fn shape(&mut self) {
        let board = || self.leaves.iter().position(|leaf| leaf.is_board);
        let firm = self.held_index().or_else(board).unwrap_or(0);
        for index in (firm..self.leaves.len()).chain((0..firm).rev()) {
            let bend = self.pose(index).bend();
            self.leaves[index].bend = match index.cmp(&firm) {
                std::cmp::Ordering::Equal => bend,
                std::cmp::Ordering::Greater => bend.kept_from_passing(self.leaves[index - 1].bend, 1.0),
                std::cmp::Ordering::Less => bend.kept_from_passing(self.leaves[index + 1].bend, -1.0),
            };
        }
    }
}

fn peek_progress(leaf: &Leaf) -> f32 {
    (leaf.way.end() - if leaf.is_board { PEEK_OF_BOARD } else { PEEK }).abs()
}
