//! Flat rectangles as instances for `shaders/quad.wgsl`.

use glam::Vec2;

use super::pipelines::Program;
use super::{Batch, Quad};
use crate::geometry::Rect;

/// Mirrors `Quad` in `shaders/quad.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct QuadInstance {
    rect: [f32; 4],
    uv: [f32; 4],
    colour: [f32; 4],
    gutter: [f32; 4],
}

impl Batch {
    pub(super) fn add_quad(&mut self, quad: &Quad, is_masked: bool) {
        let (program, uv) = match &quad.picture {
            None => (Program::ExactPage, Rect::new(Vec2::splat(0.5), Vec2::ZERO)),
            Some((texture, whole))
                if !is_masked && whole.size() == texture.size() && whole.min == whole.min.round() =>
            {
                (Program::ExactPage, quad.rect.translate(-whole.min))
            }
            Some((_, whole)) => (Program::ScaledPage, whole.fractions_of(quad.rect)),
        };
        let instance = QuadInstance {
            rect: quad.rect.to_array(),
            uv: uv.to_array(),
            colour: quad.colour.map(|channel| f32::from(channel) / 255.0),
            gutter: [quad.gutter_x.unwrap_or_default(), quad.gutter_x.is_some().into(), 0.0, 0.0],
        };
        let texture = quad.picture.as_ref().map(|(texture, _)| texture);
        self.add(if is_masked { Program::Card } else { program }, texture, None, &instance);
    }
}
