//! Leaves as instances for `shaders/leaf.wgsl`, in an order that needs no depth buffer.
//!
//! Smooth edges are blended, which takes back-to-front order anyway, and with it nothing can
//! z-fight. Leaves never cross, so on the recto side of the spine a ray from the eye meets backs in
//! the book's order and then fronts against it; on the verso side, fronts and then backs.
//! Each side is drawn in the reverse of that, under a scissor.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::pipelines::Program;
use super::{Batch, Leaf};
use crate::geometry::Rect;
use crate::turn::Bend;

/// Mirror the constants in `shaders/leaf.wgsl`.
const COLUMNS: u16 = 56;
const ROWS: u16 = 6;
const SHADOW_DARKNESS: f32 = 0.48;
/// Perspective and tilt can show a face that is this many radians short of upright.
const FACING_MARGIN: f32 = 0.3;
/// With more tilt than this, a leaf's top or bottom edge draws in and uncovers what is under it.
const SQUARE_TILT: f32 = 0.27;

/// Mirrors `Leaf` in `shaders/leaf.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct LeafInstance {
    bend: Bend,
    outline: [Vec2; 2],
    uv: [Vec2; 2],
    style: [f32; 4],
}

/// Column by column from the spine, which within one face is from far to near.
pub(super) fn mesh_indices() -> Vec<u16> {
    let cells = (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| column * (ROWS + 1) + row));
    cells.flat_map(|cell| [0, 1, ROWS + 1, ROWS + 1, 1, ROWS + 2].map(|corner| cell + corner)).collect()
}

/// Whether any of the leaf leans to this side: 1 for the recto and its front, -1 for the verso and its back.
fn leans(leaf: &Leaf, side: f32) -> bool {
    [leaf.bend.hinge, leaf.bend.tip()].iter().any(|angle| (FRAC_PI_2 - angle) * side > -FACING_MARGIN)
}

fn instance(leaf: &Leaf, uv: [Vec2; 2], [side, opacity, gutter]: [f32; 3]) -> LeafInstance {
    LeafInstance {
        bend: leaf.bend,
        outline: [leaf.spine, leaf.size],
        uv,
        style: [leaf.direction, side, opacity, gutter],
    }
}

/// How far from the spine, on this side, the leaf is sure to hide what lies under it.
fn hides(leaf: &Leaf, side: f32) -> f32 {
    let edge = [-0.5, 0.0, 0.5].map(|height| leaf.bend.place(leaf.size, Vec2::new(1.0, height) * leaf.size).x * side);
    let is_square = leaf.bend.tilt.abs() < SQUARE_TILT && leaf.opacity == 1.0;
    f32::from(is_square) * (edge.into_iter().fold(f32::MAX, f32::min) - 4.0).max(0.0).floor()
}

/// The part of `target` that lies on this side of the spine, further out than `hidden`.
fn beyond(leaf: &Leaf, side: f32, hidden: f32, target: Rect) -> Rect {
    let mut scissor = target;
    let outward = side * leaf.direction;
    *if outward > 0.0 { &mut scissor.min.x } else { &mut scissor.max.x } = leaf.spine.x.round() + outward * hidden;
    scissor.intersect(target)
}

impl Batch {
    /// What another leaf hides is cut away, or a riffle would shade the book eight times over.
    pub(super) fn add_leaves(&mut self, leaves: &[Leaf], target: Rect) {
        let darkness = SHADOW_DARKNESS / (leaves.len() as f32).sqrt();
        for side in [1.0, -1.0] {
            let hidden = leaves.iter().map(|leaf| hides(leaf, side)).fold(0.0, f32::max);
            for leaf in leaves.iter().filter(|leaf| leans(leaf, side)) {
                let reach =
                    [leaf.bend.hinge, leaf.bend.tip()].map(|angle| (FRAC_PI_2 - angle) * side / FACING_MARGIN + 1.0);
                let strength = darkness * leaf.opacity * reach[0].max(reach[1]).min(1.0);
                let scissor = (hidden > 0.0).then(|| beyond(leaf, side, hidden, target));
                self.add(Program::Shadow, None, scissor, &instance(leaf, [Vec2::ZERO; 2], [side, strength, 0.0]));
            }
        }
        for side in [1.0, -1.0] {
            for face in [side, -side] {
                let mut showing: Vec<_> = leaves.iter().filter(|leaf| leans(leaf, side) && leans(leaf, face)).collect();
                if face > 0.0 {
                    showing.reverse();
                }
                for (index, leaf) in showing.iter().enumerate() {
                    let over = showing[index + 1..].iter().filter(|over| face == side && over.size.y >= leaf.size.y);
                    let hidden = over.map(|over| hides(over, side)).fold(0.0, f32::max);
                    self.add_face(leaf, face, beyond(leaf, side, hidden, target));
                }
            }
        }
    }

    fn add_face(&mut self, leaf: &Leaf, face: f32, scissor: Rect) {
        let shown = &leaf.faces[usize::from(face < 0.0)];
        let uv = match &shown.picture {
            Some((_, rect)) => [-rect.min / rect.size(), Vec2::new(face * leaf.direction, 1.0) / rect.size()],
            None => [Vec2::NEG_ONE, Vec2::ZERO],
        };
        let texture = shown.picture.as_ref().map(|(texture, _)| texture);
        self.add(
            Program::Face,
            texture,
            Some(scissor),
            &instance(leaf, uv, [face, leaf.opacity, shown.has_gutter.into()]),
        );
    }
}
