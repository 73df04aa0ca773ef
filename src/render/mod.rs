//! wgpu pipelines and textures: draws the scene that it is handed, into any render pass.

mod batch;
mod collage;
mod leaf;
mod mask;
mod mesh;
mod pass;
mod pipelines;
mod quad;
mod scene;
mod texture;

use glam::{UVec2, Vec2};

use crate::geometry::Rect;
use batch::Batch;
use collage::Collages;
pub use mask::Mask;
use pass::{Pass, Resources};
pub use scene::{Colour, Face, Layer, Leaf, Print, Quad, Scene, Sparkles, WHITE, opaque};
pub use texture::{Texture, Uploader};

/// Draws a [`Scene`] with one device, a [`Layer`] at a time.
pub struct Renderer {
    resources: Resources,
    pass: Pass,
    collages: Collages,
    is_warm: bool,
    /// Whether the programs that were last warmed up were those with adjustments.
    warmed: Option<bool>,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let resources = Resources::new(device, queue, format);
        Self { pass: Pass::new(&resources), resources, collages: Collages::default(), is_warm: false, warmed: None }
    }

    pub fn uploader(&self) -> &Uploader {
        &self.resources.uploader
    }

    /// From the next frame on, every program has been run on nothing, so that no drag has to wait for a compiler.
    /// Building a pipeline is not enough: software drivers compile at the first draw.
    pub fn warm_up(&mut self) {
        self.is_warm = true;
    }

    pub fn pipelines_built(&self) -> usize {
        self.resources.pipelines.built_count()
    }

    /// Makes `scene` the one that [`Self::paint`] draws, into a target of this size.
    pub fn prepare(&mut self, scene: &Scene, size: UVec2) {
        let leaves = self.collages.flatten(&scene.leaves, &self.resources);
        let target = Rect::new(Vec2::ZERO, size.as_vec2());
        let leaf_bounds = scene.leaf_bounds.unwrap_or(target).intersect(target);
        let mut batch = Batch::new(scene);
        let adjusts = !scene.adjustments.is_off();
        if self.is_warm && self.warmed.replace(adjusts) != Some(adjusts) {
            batch.add_warm_up(adjusts);
        }

        let hidden = leaf::hidden_parts(&leaves, leaf_bounds);
        for quad in scene.pages.iter().flat_map(|quad| quad.outside(hidden[0])).flat_map(|quad| quad.outside(hidden[1]))
        {
            batch.add_quad(&quad);
        }
        let (covered, free) = leaves.split_at(if scene.panels.is_empty() { 0 } else { leaves.len() });
        batch.add_leaves(covered, leaf_bounds);
        for quad in &scene.panels {
            batch.add_quad(quad);
        }
        // Blocks of one colour then share a draw.
        let (pictures, blocks): (Vec<_>, Vec<_>) = scene.cards.iter().partition(|quad| quad.picture.is_some());
        for quad in pictures.into_iter().chain(blocks) {
            batch.add_card(quad);
        }
        for sparkles in &scene.sparkles {
            batch.add_sparkles(sparkles);
        }

        batch.start_layer(Layer::AboveControls);
        batch.add_leaves(free, leaf_bounds);
        for quad in &scene.overlay {
            batch.add_quad(quad);
        }

        batch.start_layer(Layer::AboveDialogs);
        for quad in &scene.foreground {
            batch.add_quad(quad);
        }
        self.pass.prepare(&self.resources, batch, size);
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer) {
        self.pass.paint(&self.resources, pass, layer);
    }
}
