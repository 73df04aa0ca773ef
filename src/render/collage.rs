//! A leaf's face needs one texture. One that is made of pieces, such as a zoomed page's tiles, is drawn into one first.

use super::batch::Batch;
use super::pass::{Pass, Resources};
use super::{Layer, Leaf, Print, Quad, Scene, Texture};
use crate::geometry::Rect;

/// The collages of the last frame. A leaf's pieces stay the same while it turns, so each is drawn once.
#[derive(Default)]
pub struct Collages(Vec<(Vec<Quad>, Texture)>);

impl Collages {
    /// The same leaves, with a picture in place of any pieces.
    pub fn flatten(&mut self, leaves: &[Leaf], resources: &Resources) -> Vec<Leaf> {
        let earlier = std::mem::take(&mut self.0);
        let mut leaves = leaves.to_vec();
        for face in leaves.iter_mut().flat_map(|leaf| &mut leaf.faces) {
            if let Print::Pieces(pieces, rect) = &face.print {
                let known = earlier.iter().chain(&self.0).find(|(known, _)| known == pieces);
                let texture = known.map_or_else(|| draw(pieces, *rect, resources), |(_, texture)| texture.clone());
                self.0.push((pieces.clone(), texture.clone()));
                face.print = Print::Picture(texture, *rect);
            }
        }
        leaves
    }
}

fn draw(pieces: &[Quad], rect: Rect, resources: &Resources) -> Texture {
    let uploader = &resources.uploader;
    let (texture, view) = uploader.target(rect.size().round().as_uvec2());
    let scene = Scene::default();
    let mut batch = Batch::new(&scene);
    for piece in pieces {
        batch.add_quad(piece);
    }
    let mut pass = Pass::new(resources);
    pass.prepare(resources, batch, texture.size().as_uvec2());

    let mut encoder = uploader.device.create_command_encoder(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some("collage"),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    };
    pass.paint(resources, &mut encoder.begin_render_pass(&descriptor), Layer::BelowControls);
    uploader.queue.submit([encoder.finish()]);
    texture
}
