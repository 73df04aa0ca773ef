//! Smooth and kinetic scrolling: a distance still to go, which dies away exponentially.

use glam::Vec2;

/// Time constants: a wheel's step is over quickly, and a fling coasts.
const STEP_S: f32 = 0.06;
const FLING_S: f32 = 0.3;

/// A movement that slows down and ends by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    remaining: Vec2,
    time_constant_s: f32,
}

impl Glide {
    pub fn push(&mut self, distance: Vec2) {
        *self = Self { remaining: self.remaining + distance, time_constant_s: STEP_S };
    }

    pub fn fling(&mut self, per_second: Vec2) {
        *self = Self { remaining: per_second * FLING_S, time_constant_s: FLING_S };
    }

    pub fn remaining(self) -> Vec2 {
        self.remaining
    }

    pub fn is_moving(self) -> bool {
        self.remaining != Vec2::ZERO
    }

    /// The distance covered in `elapsed_s`.
    pub fn advance(&mut self, elapsed_s: f32) -> Vec2 {
        let before = self.remaining;
        self.remaining *= (-elapsed_s / self.time_constant_s.max(STEP_S)).exp();
        if self.remaining.length() < 1.0 {
            self.remaining = Vec2::ZERO;
        }
        before - self.remaining
    }
}
