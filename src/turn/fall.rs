//! A leaf that nobody holds. Its path is a function of time, so every frame rate shows the same motion.

use glam::FloatExt;

use super::Way;
use crate::geometry::smoothstep;

/// How much the edge lags by the time a leaf lands.
const TRAIL: f32 = 0.7;
const QUICKEST_S: f32 = 0.14;

/// The path of a leaf from its release until it lies flat.
#[derive(Clone, Copy, Debug)]
pub struct Fall {
    pub start_s: f64,
    duration_s: f32,
    from: f32,
    /// Progress a second at the start.
    speed: f32,
    lead: f32,
    way: Way,
}

impl Fall {
    /// `full_s` is how long a whole turn from rest takes; no fall takes longer.
    pub fn new(start_s: f64, (from, speed, lead): (f32, f32, f32), way: Way, full_s: f32) -> Self {
        let distance = 1.0 - way.done(from);
        let onward = speed * way.sign();
        // A cubic that starts at more than three times its mean speed overshoots.
        let unhurried_s = full_s * (0.45 + 0.55 * distance.sqrt());
        let duration_s = unhurried_s.min((2.5 * distance / onward.max(1e-3)).max(QUICKEST_S));
        let speed = onward.min(3.0 * distance / duration_s) * way.sign();
        Self { start_s, duration_s, from, speed, lead, way }
    }

    pub fn duration_s(self) -> f32 {
        self.duration_s
    }

    pub fn has_landed(self, now_s: f64) -> bool {
        now_s >= self.start_s + f64::from(self.duration_s)
    }

    /// Progress, its speed, and the lead.
    pub fn at(self, now_s: f64) -> (f32, f32, f32) {
        let time = ((now_s - self.start_s) as f32 / self.duration_s).clamp(0.0, 1.0);
        let distance = self.way.end() - self.from;
        let push = self.speed * self.duration_s;
        let left = 1.0 - time;
        let progress = self.from + distance * smoothstep(0.0, 1.0, time) + push * time * left * left;
        let speed = (distance * 6.0 * time * left + push * left * (1.0 - 3.0 * time)) / self.duration_s;
        let lead = self.lead.lerp(-TRAIL * self.way.sign(), smoothstep(0.25, 0.85, time));
        (progress.clamp(0.0, 1.0), speed, lead)
    }
}
