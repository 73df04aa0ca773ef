//! Leaves as instances for `shaders/leaf.wgsl`, in an order that needs no depth buffer.
//!
//! Smooth edges are blended, which takes back-to-front order anyway, and with it nothing can
//! z-fight. Leaves never cross, so on the recto side of the spine a ray from the eye meets backs in
//! the book's order and then fronts against it; on the verso side, fronts and then backs.
//! Each side is drawn in the reverse of that, under a scissor.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::batch::{Batch, DrawState, fractions};
use super::mesh::Mesh;
use super::pipelines::Shader;
use super::{Leaf, Print, opaque};
use crate::geometry::Rect;
use crate::turn::Bend;
use crate::turn::drawing::{FACING_MARGIN, SHADOW_DARKNESS, SHOW_THROUGH};

/// A leaf whose tilt is square hides at least this share of its height of the page beneath.
const HIDDEN_HEIGHT: f32 = 0.8;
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
    levels: [f32; 4],
    paper: [f32; 4],
    mesh: [f32; 4],
}

/// Whether any of the leaf leans to this side: 1 for the recto and its front, -1 for the verso and its back.
fn leans(leaf: &Leaf, side: f32) -> bool {
    [leaf.bend.hinge, leaf.bend.tip()].iter().any(|angle| (FRAC_PI_2 - angle) * side > -FACING_MARGIN)
}

/// The leaf, with nothing on it.
fn bare(leaf: &Leaf, side: f32, mesh: Mesh) -> LeafInstance {
    LeafInstance {
        bend: leaf.bend,
        outline: [leaf.spine, leaf.size],
        style: [leaf.direction, side, leaf.opacity, 0.0],
        mesh: [mesh.columns.into(), 0.0, 0.0, 0.0],
        ..bytemuck::Zeroable::zeroed()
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

/// The part of the book on each side of the spine that these leaves are sure to cover.
pub(super) fn hidden_parts(leaves: &[Leaf], target: Rect) -> [Rect; 2] {
    [1.0, -1.0].map(|side| {
        let covered = leaves.iter().map(|leaf| {
            let half_height = (HIDDEN_HEIGHT * leaf.size.y / 2.0).floor();
            let spine = leaf.spine.round();
            let near = spine + Vec2::new(side * leaf.direction, -half_height);
            let far = spine + Vec2::new(side * leaf.direction * hides(leaf, side).max(1.0), half_height);
            Rect { min: near.min(far), max: near.max(far) }.intersect(target)
        });
        covered.max_by(|a, b| a.size().x.total_cmp(&b.size().x)).unwrap_or_default()
    })
}

impl Batch<'_> {
    /// What another leaf hides is cut away, or a riffle would shade the book eight times over.
    pub(super) fn add_leaves(&mut self, leaves: &[Leaf], target: Rect) {
        let darkness = SHADOW_DARKNESS / (leaves.len() as f32).sqrt();
        for side in [1.0, -1.0] {
            let hidden = leaves.iter().map(|leaf| hides(leaf, side)).fold(0.0, f32::max);
            for leaf in leaves.iter().filter(|leaf| leans(leaf, side)) {
                let reach =
                    [leaf.bend.hinge, leaf.bend.tip()].map(|angle| (FRAC_PI_2 - angle) * side / FACING_MARGIN + 1.0);
                let scissor = if hidden > 0.0 { beyond(leaf, side, hidden, target) } else { target };
                let (mesh, vertices) = Mesh::of_shadow(leaf.bend);
                let mut instance = bare(leaf, side, mesh);
                instance.style[2] *= darkness * reach[0].max(reach[1]).min(1.0);
                let state =
                    DrawState { vertices, scissor: Some(scissor), ..DrawState::of_quad(Shader::Shadow.plain()) };
                self.add(state, &instance);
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
        let mesh = Mesh::of_face(leaf.bend);
        let mut instance = bare(leaf, face, mesh);
        instance.style[3] = shown.has_gutter.into();
        instance.paper = fractions(opaque(shown.paper));
        instance.paper[3] = 0.0;
        let mut texture = None;
        let mut density = Some(0.0);
        if let Print::Picture(picture, rect) = &shown.print {
            // A print that shows through lies where it does on the front, and so is seen mirrored.
            let (side, strength) = if shown.shows_through { (-face, SHOW_THROUGH) } else { (face, 1.0) };
            let outward = Vec2::new(side * leaf.direction, 1.0);
            instance.uv = [-rect.min / rect.size(), outward / rect.size()];
            instance.paper[3] = strength;
            texture = Some(picture.clone());
            let corners = [Vec2::new(0.0, -0.5), Vec2::new(1.0, 0.5)].map(|corner| corner * leaf.size * outward);
            let is_all_picture = corners.iter().all(|&corner| rect.expand(Vec2::ONE).contains(corner));
            density = is_all_picture.then(|| picture.size().x / rect.size().x);
        }
        for (shader, vertices) in mesh.parts(face, density) {
            let program;
            (program, instance.levels) = self.adjusted(shader, Some(shown.levels));
            let texture = texture.clone();
            self.add(DrawState { texture, vertices, scissor: Some(scissor), ..DrawState::of_quad(program) }, &instance);
        }
    }
}
