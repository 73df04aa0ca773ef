//! wgpu pipelines and textures: draws the scene that it is handed, into any render pass.

mod leaf;
mod mask;
mod pipelines;
mod quad;
mod scene;
mod texture;

use glam::{UVec2, Vec2};
use wgpu::util::DeviceExt;

use crate::geometry::Rect;
pub use mask::Mask;
use mask::MaskUniform;
use pipelines::{INSTANCE_BYTES, Pipelines, Program};
pub use scene::{Colour, Face, Layer, Leaf, PAPER, Quad, Scene, Sparkles, WHITE};
pub use texture::{Texture, Uploader};

/// Mirrors `Frame` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct FrameUniform {
    size: Vec2,
    brightness: f32,
    gutter_px: f32,
    masks: [MaskUniform; Mask::MOST],
}

/// Draws a [`Scene`] with one device, in two layers.
pub struct Renderer {
    uploader: Uploader,
    pipelines: Pipelines,
    uniform: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    leaf_mesh: wgpu::Buffer,
    instances: wgpu::Buffer,
    white: Texture,
    batch: Batch,
    target: Rect,
    is_warm_up_due: bool,
}

/// One frame's draws, in order, and their instance data.
#[derive(Default)]
struct Batch {
    draws: Vec<Draw>,
    instances: Vec<u8>,
    /// Of the draws that are being added.
    is_above_controls: bool,
}

struct Draw {
    is_above_controls: bool,
    program: Program,
    texture: Option<Texture>,
    scissor: Option<Rect>,
    instances: std::ops::Range<u32>,
}

impl Batch {
    fn add<T: bytemuck::Pod>(
        &mut self,
        program: Program,
        texture: Option<&Texture>,
        scissor: Option<Rect>,
        instance: &T,
    ) {
        const { assert!(size_of::<T>() <= INSTANCE_BYTES) };
        if scissor.is_some_and(Rect::is_empty) {
            return;
        }
        let index = (self.instances.len() / INSTANCE_BYTES) as u32;
        self.instances.extend(bytemuck::bytes_of(instance));
        self.instances.resize((index as usize + 1) * INSTANCE_BYTES, 0);
        let is_above_controls = self.is_above_controls;
        match self.draws.last_mut() {
            Some(last)
                if (last.is_above_controls, last.program, last.scissor) == (is_above_controls, program, scissor)
                    && last.texture.is_none()
                    && texture.is_none() =>
            {
                last.instances.end += 1;
            }
            _ => self.draws.push(Draw {
                is_above_controls,
                program,
                texture: texture.cloned(),
                scissor,
                instances: index..index + 1,
            }),
        }
    }
}

fn buffer(device: &wgpu::Device, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let uploader = Uploader::new(device, queue);
        let uniform = buffer(device, "frame", size_of::<FrameUniform>(), wgpu::BufferUsages::UNIFORM);
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let min_binding_size = wgpu::BufferSize::new(uniform.size());
        let frame_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("frame"),
            entries: &[
                entry(
                    0,
                    wgpu::BindingType::Buffer {
                        ty: wgpu::BufferBindingType::Uniform,
                        has_dynamic_offset: false,
                        min_binding_size,
                    },
                ),
                entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ],
        });
        let frame_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("frame"),
            layout: &frame_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });
        Self {
            pipelines: Pipelines::new(device, [&frame_layout, &uploader.layout], format),
            uniform,
            frame_group,
            leaf_mesh: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("leaf mesh"),
                contents: bytemuck::cast_slice(&leaf::mesh_indices()),
                usage: wgpu::BufferUsages::INDEX,
            }),
            instances: buffer(device, "instances", 256 * INSTANCE_BYTES, wgpu::BufferUsages::VERTEX),
            white: uploader.upload(&image::RgbaImage::from_pixel(1, 1, WHITE.into())),
            uploader,
            batch: Batch::default(),
            target: Rect::default(),
            is_warm_up_due: false,
        }
    }

    pub fn uploader(&self) -> &Uploader {
        &self.uploader
    }

    /// Has the next frame run every program on nothing, so that no drag has to wait for a compiler.
    /// Building a pipeline is not enough: software drivers compile at the first draw.
    pub fn warm_up(&mut self) {
        self.is_warm_up_due = true;
    }

    pub fn pipelines_built(&self) -> usize {
        self.pipelines.built_count()
    }

    /// Makes `scene` the one that [`Self::paint`] draws, into a target of this size.
    pub fn prepare(&mut self, scene: &Scene, size: UVec2) {
        self.target = Rect::new(Vec2::ZERO, size.as_vec2());
        let mut batch = Batch::default();
        if std::mem::take(&mut self.is_warm_up_due) {
            for program in Program::ALL {
                batch.add(program, None, None, &0_u32);
            }
        }
        for quad in &scene.pages {
            batch.add_quad(quad, false);
        }
        let (covered, free) = scene.leaves.split_at(if scene.panels.is_empty() { 0 } else { scene.leaves.len() });
        batch.add_leaves(covered, self.target);
        for quad in &scene.panels {
            batch.add_quad(quad, false);
        }
        for quad in &scene.cards {
            batch.add_quad(quad, true);
        }
        for sparkles in &scene.sparkles {
            batch.add(Program::Sparkle, None, None, sparkles);
        }
        batch.is_above_controls = true;
        batch.add_leaves(free, self.target);
        for quad in &scene.overlay {
            batch.add_quad(quad, false);
        }

        let Uploader { device, queue, .. } = &self.uploader;
        if batch.instances.len() as u64 > self.instances.size() {
            self.instances =
                buffer(device, "instances", batch.instances.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        let masks =
            std::array::from_fn(|index| scene.masks.get(index).map_or(MaskUniform::OPEN, |mask| mask.uniform()));
        let frame =
            FrameUniform { size: size.as_vec2(), brightness: scene.brightness, gutter_px: scene.gutter_px, masks };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));
        queue.write_buffer(&self.instances, 0, &batch.instances);
        self.batch = batch;
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>, layer: Layer) {
        pass.set_viewport(0.0, 0.0, self.target.max.x, self.target.max.y, 0.0, 1.0);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.set_index_buffer(self.leaf_mesh.slice(..), wgpu::IndexFormat::Uint16);
        for draw in self.batch.draws.iter().filter(|draw| draw.is_above_controls == (layer == Layer::AboveControls)) {
            let scissor = draw.scissor.unwrap_or(self.target);
            let corner = scissor.min.as_uvec2();
            let size = scissor.size().as_uvec2();
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.set_pipeline(self.pipelines.get(draw.program));
            pass.set_bind_group(1, &draw.texture.as_ref().unwrap_or(&self.white).group, &[]);
            let instances = draw.instances.clone();
            match draw.program {
                Program::ExactPage | Program::ScaledPage | Program::Card => pass.draw(0..6, instances),
                Program::Sparkle => pass.draw(0..6 * Sparkles::COUNT, instances),
                Program::Shadow | Program::Face => pass.draw_indexed(0..self.leaf_mesh.size() as u32 / 2, 0, instances),
            }
        }
    }
}
