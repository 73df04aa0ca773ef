//! A leaf's size and place, which change as it turns if its two faces differ.

use glam::Vec2;

use crate::geometry::smoothstep;

/// A face as it lies at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outline {
    /// The middle of its bound edge.
    pub spine: Vec2,
    pub size: Vec2,
}

/// The paper of one leaf: where each of its faces lies when it is flat and uppermost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub front: Outline,
    pub back: Outline,
    /// In the single-page layout a leaf lands out of sight, and is brought back by a drag over the page that
    /// follows it. This is that page's width.
    pub lone_page_width: Option<f32>,
}

impl Sheet {
    /// How far a closed book has slid towards its open place.
    pub fn slide(progress: f32) -> f32 {
        smoothstep(0.0, 1.0, progress)
    }

    pub fn at(self, progress: f32) -> Outline {
        Outline {
            spine: self.front.spine.lerp(self.back.spine, Self::slide(progress)),
            size: self.front.size.lerp(self.back.size, smoothstep(0.15, 0.85, progress)),
        }
    }
}
