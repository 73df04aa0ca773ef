//! One frame's draws, in order, and their instance data.

use std::ops::Range;

use super::pipelines::{INSTANCE_BYTES, Program, Shader};
use super::{Layer, Scene, Sparkles, Texture};
use crate::book::Levels;
use crate::geometry::Rect;

/// The draws of a scene, as they are being added.
pub struct Batch<'a> {
    pub scene: &'a Scene,
    pub draws: Vec<Draw>,
    pub instances: Vec<u8>,
    layer: Layer,
}

/// Instances that are drawn in one call.
pub struct Draw {
    pub layer: Layer,
    pub state: DrawState,
    pub instances: Range<u32>,
}

/// How instances are drawn.
#[derive(Clone, PartialEq)]
pub struct DrawState {
    pub program: Program,
    pub texture: Option<Texture>,
    /// Whether the texture is drawn at its own size, so that no filter may change a pixel.
    pub is_exact: bool,
    pub scissor: Option<Rect>,
    /// Of each instance. For a leaf, these are indices into its mesh.
    pub vertices: Range<u32>,
}

impl DrawState {
    pub fn of_quad(program: Program) -> Self {
        Self { program, texture: None, is_exact: false, scissor: None, vertices: 0..6 }
    }
}

impl<'a> Batch<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, draws: Vec::new(), instances: Vec::new(), layer: Layer::BelowControls }
    }

    /// Later draws belong to this layer.
    pub fn start_layer(&mut self, layer: Layer) {
        self.layer = layer;
    }

    /// The brightness of what is being added.
    pub fn brightness(&self) -> f32 {
        let dimming = if self.layer == Layer::AboveDialogs { 1.0 } else { self.scene.dimming };
        self.scene.brightness * dimming
    }

    /// The program for something that the book's adjustments apply to if it has `levels`, and the levels to use.
    pub fn adjusted(&self, shader: Shader, levels: Option<Levels>) -> (Program, [f32; 4]) {
        let adjustments = &self.scene.adjustments;
        let program = Program { shader, adjusts: levels.is_some() && !adjustments.is_off() };
        let Levels { white, black } = levels.filter(|_| adjustments.auto_levels).unwrap_or(Levels::NEUTRAL);
        (program, fractions([white[0], white[1], white[2], black]))
    }

    pub fn add<T: bytemuck::Pod>(&mut self, state: DrawState, instance: &T) {
        const { assert!(size_of::<T>() <= INSTANCE_BYTES) };
        if state.scissor.is_some_and(Rect::is_empty) {
            return;
        }
        let index = (self.instances.len() / INSTANCE_BYTES) as u32;
        self.instances.extend(bytemuck::bytes_of(instance));
        self.instances.resize((index as usize + 1) * INSTANCE_BYTES, 0);
        match self.draws.last_mut() {
            Some(last) if last.layer == self.layer && last.state == state => last.instances.end += 1,
            _ => self.draws.push(Draw { layer: self.layer, state, instances: index..index + 1 }),
        }
    }

    pub fn add_sparkles(&mut self, sparkles: &Sparkles) {
        self.add(
            DrawState { vertices: 0..6 * Sparkles::COUNT, ..DrawState::of_quad(Shader::Sparkle.plain()) },
            sparkles,
        );
    }

    /// Runs each program on an instance of no size.
    pub fn add_warm_up(&mut self, adjusts: bool) {
        for shader in Shader::ALL {
            let program = Program { shader, adjusts: adjusts && shader.can_adjust() };
            let may_be_exact = matches!(shader, Shader::Copy | Shader::Page);
            for is_exact in [false, may_be_exact] {
                self.add(DrawState { is_exact, ..DrawState::of_quad(program) }, &0_u32);
            }
        }
    }
}

/// Each byte as a share of 255.
pub fn fractions(bytes: [u8; 4]) -> [f32; 4] {
    bytes.map(|byte| f32::from(byte) / 255.0)
}
