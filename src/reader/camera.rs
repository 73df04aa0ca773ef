//! The one camera that every layout is seen through.

use glam::Vec2;

use super::Glide;
use crate::geometry::Rect;

/// How far the book is enlarged and moved, and the motion that is still to come.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub zoom: f32,
    /// From the viewport's centre to the book's, in pixels.
    pub pan: Vec2,
    glide: Glide,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO, glide: Glide::default() }
    }
}

impl Camera {
    /// Where the book's centre is on the screen, on a whole pixel.
    pub fn centre_in(&self, area: Rect) -> Vec2 {
        (area.centre() + self.pan).floor()
    }

    /// The pans that leave no needless desk in sight, for content that lies so about the book's centre.
    pub fn pan_range(content: Rect, area: Rect, margin: Vec2) -> Rect {
        let content = content.expand(margin);
        let half = area.size() / 2.0;
        let overflows = content.size().cmpgt(area.size().max(2.0 * margin + 2.0) + 1.0);
        Rect {
            min: Vec2::select(overflows, half - content.max, Vec2::ZERO),
            max: Vec2::select(overflows, -half - content.min, Vec2::ZERO),
        }
    }

    /// The pan after the view has moved `distance` over the book.
    pub fn panned(&self, distance: Vec2, range: Rect) -> Vec2 {
        (self.pan - distance).clamp(range.min, range.max)
    }

    /// Whether the view could move further that way, once it has stopped gliding.
    pub fn can_pan(&self, direction: Vec2, range: Rect) -> bool {
        let at_rest = self.panned(self.remaining(), range);
        at_rest.distance(self.panned(self.remaining() + direction * 4.0, range)) > 2.0
    }

    /// Starts to move the view by `distance` more.
    pub fn glide_by(&mut self, distance: Vec2) {
        // What was left of a glide into the edge must not eat the next one away from it.
        if self.remaining().dot(distance) < 0.0 {
            self.stop();
        }
        self.glide.push(distance);
    }

    pub fn fling(&mut self, per_second: Vec2) {
        self.glide.fling(per_second);
    }

    pub fn stop(&mut self) {
        self.glide = Glide::default();
    }

    /// How far the view still has to go.
    pub fn remaining(&self) -> Vec2 {
        self.glide.remaining()
    }

    pub fn is_moving(&self) -> bool {
        self.glide.is_moving()
    }

    /// The distance that the view is to move in this time. The navigator moves it, since it knows the limits.
    pub fn advance(&mut self, elapsed_s: f32) -> Vec2 {
        self.glide.advance(elapsed_s)
    }
}
