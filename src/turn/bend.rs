//! The Gaussian bend. [`Bend::place`] and [`project`] are the CPU twins of `shaders/bend.wgsl`.
//!
//! The Gaussian gives the angle of the paper's tangent, and the position is its integral, so the
//! paper cannot stretch. Adding the Gaussian to each point's angle about the spine would be
//! cheaper, but stretches it by almost a tenth.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

const PANELS: u32 = 8;
/// The two-point Gauss-Legendre nodes lie this far from a panel's middle.
const NODE: f32 = 0.288_675_13;
/// The eye's height over the desk, in sheet sizes.
const EYE_HEIGHT: f32 = 7.0;

/// Mirrors `Bend` in `shaders/bend.wgsl`. Angles are in radians.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Bend {
    /// The paper's angle at the spine.
    pub hinge: f32,
    /// What the free edge adds to that: positive where it leads a forward turn.
    pub amplitude: f32,
    /// The Gaussian's width, as a share of the sheet: small for a curl, large for an arch.
    pub width: f32,
    /// The direction of the bend. Positive lifts the bottom corner first.
    pub tilt: f32,
}

impl Bend {
    /// The shape at `progress`. `lead` is 1 for an edge that is pulled forward and -1 for one pulled
    /// back, which is also how an edge trails while its leaf falls forward.
    pub fn of_paper(progress: f32, lead: f32, width: f32, tilt: f32) -> Self {
        let pulled = |done: f32| PI * Vec2::new(done.powf(2.6), 1.0 - (1.0 - done).powf(3.2));
        let angles = (PI - pulled(1.0 - progress)).lerp(pulled(progress), (lead + 1.0) / 2.0);
        Self { hinge: angles.x, amplitude: angles.y - angles.x, width, tilt }
    }

    pub fn of_board(progress: f32, width: f32, tilt: f32) -> Self {
        Self { hinge: PI * progress, amplitude: 0.0, width, tilt }
    }

    /// The paper's angle at its free edge.
    pub fn tip(self) -> f32 {
        self.hinge + self.amplitude
    }

    /// This bend with neither end turned further than `limit`'s (`side` 1) or less far (`side` -1).
    pub(super) fn kept_from_passing(self, limit: Self, side: f32) -> Self {
        let keep = |own: f32, limit: f32| if (own - limit) * side > 0.0 { limit } else { own };
        let hinge = keep(self.hinge, limit.hinge);
        Self { hinge, amplitude: keep(self.tip(), limit.tip()) - hinge, ..self }
    }

    /// The Gaussian, from 0 where the bend starts to 1 at the free edge.
    fn share(self, along: f32) -> f32 {
        let bell = |along: f32| (-((1.0 - along) / self.width).powi(2)).exp();
        (bell(along) - bell(0.0)) / (1.0 - bell(0.0))
    }

    /// How squarely the front faces upwards, from 1 to -1, at this share of the way along the bend.
    pub fn facing(self, along: f32) -> f32 {
        let bent = Vec2::from_angle(self.amplitude * self.share(along));
        let hinge = Vec2::from_angle(self.hinge);
        hinge.x * bent.x - hinge.y * bent.y * self.tilt.cos()
    }

    /// Where a point of a sheet goes. `point` is measured from the middle of the spine, and z is height.
    pub fn place(self, size: Vec2, point: Vec2) -> Vec3 {
        let direction = Vec2::from_angle(self.tilt);
        let span = size.x * direction.x;
        let bent = (point.dot(direction) - size.y / 2.0 * direction.y.abs()).max(0.0);
        let step = bent / span / PANELS as f32;
        let mut curve = Vec2::ZERO;
        for panel in 0..PANELS {
            for node in [0.5 - NODE, 0.5 + NODE] {
                curve += Vec2::from_angle(self.amplitude * self.share((panel as f32 + node) * step));
            }
        }
        curve *= bent / (2 * PANELS) as f32;
        let flat = point + direction * (curve.x - bent);
        let swung = Vec2::from_angle(self.hinge).rotate(Vec2::new(flat.x, curve.y));
        Vec3::new(swung.x, flat.y, swung.y)
    }
}

/// Where a placed point is seen. Perspective acts on y alone: on x it would move a rising edge
/// outwards, against the hand, and the first pixel of a drag would throw the leaf up.
pub fn project(size: Vec2, placed: Vec3) -> Vec2 {
    Vec2::new(placed.x, placed.y / (1.0 - placed.z / (EYE_HEIGHT * size.max_element())))
}
