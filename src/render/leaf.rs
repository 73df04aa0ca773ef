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
const SHADOW_DARKNESS: f32 = 0.4;
/// Perspective and tilt can show a face that is this many radians short of upright.
const FACING_MARGIN: f32 = 0.3;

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

impl Batch {
    pub(super) fn add_leaves(&mut self, leaves: &[Leaf], target: Rect) {
        let darkness = SHADOW_DARKNESS / (leaves.len() as f32).sqrt();
        for leaf in leaves {
            // A shadow that falls under its own leaf is not worth drawing.
            for side in [1.0, -1.0].into_iter().filter(|&side| leans(leaf, side)) {
                let reach =
                    [leaf.bend.hinge, leaf.bend.tip()].map(|angle| (FRAC_PI_2 - angle) * side / FACING_MARGIN + 1.0);
                let strength = darkness * leaf.opacity * reach[0].max(reach[1]).min(1.0);
                self.add(Program::Shadow, None, None, &instance(leaf, [Vec2::ZERO; 2], [side, strength, 0.0]));
            }
        }
        for side in [1.0, -1.0] {
            for face in [side, -side] {
                let mut showing: Vec<_> = leaves.iter().filter(|leaf| leans(leaf, side) && leans(leaf, face)).collect();
                if face > 0.0 {
                    showing.reverse();
                }
                showing.into_iter().for_each(|leaf| self.add_face(leaf, face, side, target));
            }
        }
    }

    fn add_face(&mut self, leaf: &Leaf, face: f32, side: f32, target: Rect) {
        let mut scissor = target;
        *if side * leaf.direction > 0.0 { &mut scissor.min.x } else { &mut scissor.max.x } = leaf.spine.x.round();
        let shown = &leaf.faces[usize::from(face < 0.0)];
        let uv = match &shown.picture {
            Some((_, rect)) => [-rect.min / rect.size(), Vec2::new(face * leaf.direction, 1.0) / rect.size()],
            None => [Vec2::NEG_ONE, Vec2::ZERO],
        };
        let texture = shown.picture.as_ref().map(|(texture, _)| texture);
        let instance = instance(leaf, uv, [face, leaf.opacity, shown.has_gutter.into()]);
        self.add(Program::Face, texture, Some(scissor.intersect(target)), &instance);
    }
}
