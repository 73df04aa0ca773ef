//! A page's proportions, and its size in the room that it has.

use glam::{UVec2, Vec2};

use crate::geometry::Rect;

/// A page's size and proportions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// In pixels, as shown: rotated and trimmed.
    pub size: UVec2,
    /// Judged before trimming, so that pairing does not depend on which pages have been decoded.
    pub is_wide: bool,
    /// What trimming leaves of the upright picture, in fractions of its size.
    pub kept: Rect,
}

impl Shape {
    pub fn of(size: UVec2) -> Self {
        Self { size, is_wide: size.x as f32 > 1.05 * size.y as f32, kept: Rect::UNIT }
    }

    /// Whether it is a webtoon's strip rather than a page.
    pub fn is_tall(self) -> bool {
        self.size.y as f32 > 2.4 * self.size.x as f32
    }
}

/// The room that a page has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub upright: Vec2,
    pub wide: Vec2,
}

impl Bounds {
    pub fn of(size: Vec2) -> Self {
        Self { upright: size, wide: size }
    }

    pub fn fit(self, shape: Shape) -> Vec2 {
        crate::geometry::fit(shape.size.as_vec2(), if shape.is_wide { self.wide } else { self.upright })
    }

    /// The size of a thumbnail or a card. That of a webtoon's strip fills its room with a part of the strip.
    pub fn fit_small(self, shape: Shape) -> Vec2 {
        if shape.is_tall() { self.upright } else { self.fit(shape) }
    }
}
