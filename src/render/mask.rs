//! A clipping rectangle with soft edges, as `shaders/mask.wgsl` applies it.

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::geometry::Rect;

/// Steep enough to be a hard edge.
const HARD: f32 = 1e7;

/// A rectangle outside which nothing shows, and whose edges may fade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask {
    pub rect: Rect,
    /// The width of the soft band inside the left, top, right and bottom edge.
    pub soft_px: [f32; 4],
}

/// Mirrors `Mask` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct MaskUniform {
    range: Vec4,
    sharpness: Vec4,
}

impl MaskUniform {
    /// Maps every position to the centre, where coverage is full.
    pub const OPEN: Self = Self { range: Vec4::ZERO, sharpness: Vec4::ONE };
    const SHUT: Self = Self { range: Vec4::ZERO, sharpness: Vec4::ZERO };
}

impl Mask {
    /// Mirrors `MOST_MASKS` in `shaders/frame.wgsl`.
    pub const MOST: usize = 3;

    pub fn hard(rect: Rect) -> Self {
        Self { rect, soft_px: [0.0; 4] }
    }

    pub(super) fn uniform(self) -> MaskUniform {
        if self.rect.is_empty() {
            return MaskUniform::SHUT;
        }
        let half = self.rect.size() / 2.0;
        let range = Vec4::from((-self.rect.centre() / half, 1.0 / half));
        let halves = Vec4::from((half, half));
        let soft = Vec4::from(self.soft_px);
        MaskUniform { range, sharpness: halves / soft.max(halves / HARD) }
    }

    /// The CPU twin of `coverage` in `shaders/mask.wgsl`, for the labels that egui draws.
    pub fn coverage(masks: &[Self], position: Vec2) -> f32 {
        let inside = |MaskUniform { range, sharpness }| {
            let local = position * range.zw() + range.xy();
            (Vec4::from((1.0 + local, 1.0 - local)) * sharpness).min_element()
        };
        masks.iter().map(|mask| inside(mask.uniform())).fold(1.0, f32::min).max(0.0)
    }
}
