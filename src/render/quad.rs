//! Flat rectangles as instances for `shaders/quad.wgsl`, each with the cheapest program that can draw it.

use glam::Vec2;

use super::batch::{Batch, DrawState, fractions};
use super::pipelines::Shader;
use super::scene::WHITE;
use super::{Mask, Quad};
use crate::geometry::Rect;

/// Mirrors `Quad` in `shaders/quad.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct QuadInstance {
    rect: [f32; 4],
    uv: [f32; 4],
    colour: [f32; 4],
    light: [f32; 4],
    levels: [f32; 4],
}

impl Batch<'_> {
    /// An opaque quad. The part of it that is clear of the gutter's shade is a plain copy.
    pub(super) fn add_quad(&mut self, quad: &Quad) {
        let reach = Vec2::new(self.scene.gutter_px.ceil(), f32::INFINITY);
        let gutter = quad.gutter_x.map(|x| Rect::new(Vec2::new(x.round(), 0.0), Vec2::ZERO).expand(reach));
        if let Some(shaded) = gutter.and_then(|gutter| quad.clone().clipped(gutter)) {
            self.add_with(Shader::Page, &shaded);
        }
        for clear in quad.outside(gutter.unwrap_or_default()) {
            let is_adjusted = self.adjusted(Shader::Page, quad.levels).0.adjusts;
            let is_copy = !is_adjusted && quad.colour == WHITE && self.brightness() == 1.0;
            self.add_with(if is_copy { Shader::Copy } else { Shader::Page }, &Quad { gutter_x: None, ..clear });
        }
    }

    /// A quad that the masks clip. One that they leave whole needs no masking.
    pub(super) fn add_card(&mut self, quad: &Quad) {
        let is_clear = |corner| Mask::coverage(&self.scene.masks, corner) == 1.0;
        if quad.colour[3] == u8::MAX && is_clear(quad.rect.min) && is_clear(quad.rect.max) {
            self.add_quad(quad);
        } else {
            self.add_with(Shader::Card, quad);
        }
    }

    fn add_with(&mut self, shader: Shader, quad: &Quad) {
        let shader = if quad.picture.is_none() && shader != Shader::Card { Shader::Solid } else { shader };
        let (program, levels) = self.adjusted(shader, quad.levels);
        let instance = QuadInstance {
            rect: quad.rect.to_array(),
            uv: quad.picture.as_ref().map_or(Rect::UNIT, |(_, whole)| whole.fractions_of(quad.rect)).to_array(),
            colour: fractions(quad.colour),
            light: [quad.gutter_x.unwrap_or_default(), quad.gutter_x.is_some().into(), self.brightness(), 0.0],
            levels,
        };
        let is_exact = quad.picture.as_ref().is_some_and(|(texture, whole)| {
            shader != Shader::Card && whole.size() == texture.size() && whole.min == whole.min.round()
        });
        let texture = quad.picture.as_ref().map(|(texture, _)| texture.clone());
        self.add(DrawState { texture, is_exact, ..DrawState::of_quad(program) }, &instance);
    }
}
