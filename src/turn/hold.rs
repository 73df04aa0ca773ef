//! A leaf in the hand: finding the progress that puts the paper under the pointer.

use std::collections::VecDeque;

use glam::{FloatExt, Vec2};

use super::pose::Pose;
use super::{Sheet, Way};
use crate::geometry::smoothstep;

/// Beyond this share of its width a page is held at its edge, and the very point held follows the
/// pointer. Nearer the spine the paper hardly moves at first, so following would jerk it up.
const EDGE: f32 = 0.85;
/// How long a caught leaf takes to go from the shape it had to the one that the hand gives it.
const SETTLE_S: f32 = 0.15;
/// An edge rises with the square root of its travel, which would be a jolt. So it starts gently,
/// and lags the pointer by at most this over e.
pub(super) const EASE_IN_PX: f32 = 7.0;
const STEEPEST_TILT: f32 = 0.6;
/// A release counts as happening where the hand would be this much later.
pub(super) const LOOK_AHEAD_S: f32 = 0.3;
pub(super) const SPEED_WINDOW_S: f64 = 0.06;
/// A page that is let go nearer the spine than this share of its width turns.
pub(super) const THRESHOLD: f32 = 0.35;
/// How far the edge of a leaf that is out of sight comes for a drag across the lone page, in sheet widths.
pub(super) const LONE_PAGE_GAIN: f32 = 2.6;

/// The hand's grip on one leaf, and the pointer's recent path.
#[derive(Clone, Debug)]
pub struct Hold {
    /// The point that follows the pointer, in shares of the sheet's size from the middle of its spine.
    anchor: Vec2,
    pull: Way,
    taken_s: f64,
    taken_at: Vec2,
    taken_pose: Pose,
    anchor_start_x: f32,
    /// How far the anchor was from the pointer, for a grip in which they are to meet.
    slack: f32,
    gain: f32,
    /// The anchor's place, in sheet widths from the spine, past which a release turns the leaf.
    threshold: f32,
    /// Recent times, anchor places and progresses, oldest first.
    trail: VecDeque<(f64, Vec2)>,
}

/// The Gaussian's width and tilt for a leaf taken at `height` (-0.5 is the top) and pulled `done` of the way.
pub(super) fn curl(height: f32, raised: f32, done: f32) -> (f32, f32) {
    let cornerness = smoothstep(0.1, 0.42, height.abs());
    let tilt = (0.45 * cornerness * height.signum() + 1.1 * raised).clamp(-STEEPEST_TILT, STEEPEST_TILT);
    (0.5.lerp(0.2, cornerness).lerp(1.0, done), tilt * (1.0 - 0.75 * done * done))
}

impl Hold {
    /// `is_caught` tells a leaf in the air from one that lies, or all but lies, on the side it is pulled from.
    pub fn new(now_s: f64, pointer: Vec2, sheet: Sheet, pose: Pose, pull: Way, is_caught: bool) -> Self {
        let outline = sheet.at(pose.progress);
        let grip = (pointer - outline.spine) / outline.size;
        let reach = grip.x * pull.sign();
        let lone_page_width = sheet.lone_page_width.filter(|_| pull == Way::Backward);
        let is_taken_by_edge = is_caught || lone_page_width.is_some();
        let anchor = Vec2::new(if is_taken_by_edge { 1.0 } else { reach.clamp(EDGE, 1.0) }, grip.y.clamp(-0.5, 0.5));
        let anchor_start_x = pose.x_of(sheet, anchor);
        let offset = anchor_start_x - pointer.x;
        let meets = if is_taken_by_edge { offset.abs() < (1.0 - EDGE) * outline.size.x } else { reach >= EDGE };
        let gain = match lone_page_width {
            _ if meets || is_caught => 1.0,
            Some(width) => LONE_PAGE_GAIN * outline.size.x / width,
            None => EDGE / reach.max(0.5),
        };
        Self {
            anchor,
            pull,
            taken_s: now_s,
            taken_at: pointer,
            taken_pose: pose,
            anchor_start_x,
            slack: if meets { offset } else { 0.0 },
            gain,
            threshold: if is_taken_by_edge { 0.0 } else { THRESHOLD * pull.sign() },
            trail: VecDeque::new(),
        }
    }

    pub fn is_settling(&self, now_s: f64) -> bool {
        now_s < self.taken_s + f64::from(SETTLE_S)
    }

    pub fn follow(&mut self, now_s: f64, pointer: Vec2, sheet: Sheet) -> Pose {
        let moved = pointer - self.taken_at;
        let eased = moved.x * (1.0 - (-moved.x.abs() / EASE_IN_PX).exp());
        let wanted_x = self.anchor_start_x + self.gain * eased
            - self.slack * smoothstep(0.0, 3.0 * self.slack.abs() + 1.0, moved.x.abs());
        let settled = smoothstep(0.0, SETTLE_S, (now_s - self.taken_s) as f32);
        let pose_at = |progress: f32| {
            let (width, tilt) = curl(self.anchor.y, -moved.y / sheet.front.size.y, self.pull.done(progress));
            let was = self.taken_pose;
            let lead = was.lead.lerp(self.pull.sign(), settled);
            Pose { progress, lead, width: was.width.lerp(width, settled), tilt: was.tilt.lerp(tilt, settled), ..was }
        };
        // The anchor moves one way as the leaf turns, so bisection finds it.
        let mut low = 0.0;
        let mut high = 1.0;
        for _ in 0..22 {
            let middle = (low + high) / 2.0;
            if pose_at(middle).x_of(sheet, self.anchor) > wanted_x { low = middle } else { high = middle }
        }
        // Near rest the edge hardly moves as it rises, so rounding alone would lift it.
        let is_at = |end: f32, side: f32| (wanted_x - pose_at(end).x_of(sheet, self.anchor)) * side > -0.05;
        let progress = if is_at(0.0, 1.0) {
            0.0
        } else if is_at(1.0, -1.0) {
            1.0
        } else {
            low
        };

        let outline = sheet.at(progress);
        self.trail.push_back((now_s, Vec2::new((wanted_x - outline.spine.x) / outline.size.x, progress)));
        while self.trail.get(1).is_some_and(|&(time_s, _)| time_s <= now_s - SPEED_WINDOW_S) {
            self.trail.pop_front();
        }
        pose_at(progress)
    }

    /// Which way the leaf goes when let go, and its progress a second.
    pub fn outcome(&self) -> (Way, f32) {
        let (Some(&(then_s, then)), Some(&(now_s, now))) = (self.trail.front(), self.trail.back()) else {
            return (self.pull.reversed(), 0.0);
        };
        // A hand that lay still sends no events, so an old sample is as good as a recent one.
        let speed = (now - then) / (now_s - then_s).clamp(0.008, 2.0 * SPEED_WINDOW_S) as f32;
        (Way::of(self.threshold - (now.x + speed.x * LOOK_AHEAD_S)), speed.y)
    }
}
