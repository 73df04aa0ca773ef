//! A batch on the GPU, and what all batches of one device share.

use glam::{UVec2, Vec2};
use wgpu::util::DeviceExt;

use super::batch::{Batch, Draw};
use super::mask::MaskUniform;
use super::pipelines::{INSTANCE_BYTES, Pipelines, Shader};
use super::{Layer, Mask, Texture, Uploader, WHITE, mesh};
use crate::geometry::Rect;

/// Mirrors `Frame` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct FrameUniform {
    size: Vec2,
    brightness: f32,
    gutter_px: f32,
    curve: [f32; 4],
    detail: [f32; 4],
    masks: [MaskUniform; Mask::MOST],
}

/// What is made once for a device.
pub struct Resources {
    pub uploader: Uploader,
    pub pipelines: Pipelines,
    frame_layout: wgpu::BindGroupLayout,
    /// The one that filters, and the one that does not.
    samplers: [wgpu::Sampler; 2],
    leaf_mesh: wgpu::Buffer,
    white: Texture,
}

/// The buffers and draws of one target.
pub struct Pass {
    uniform: wgpu::Buffer,
    /// One for each sampler.
    frame_groups: [wgpu::BindGroup; 2],
    instances: wgpu::Buffer,
    draws: Vec<Draw>,
    target: Rect,
}

fn buffer(device: &wgpu::Device, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl Resources {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let uploader = Uploader::new(device, queue, format);
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: wgpu::BufferSize::new(size_of::<FrameUniform>() as u64),
        };
        let frame_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("frame"),
            entries: &[entry(0, uniform), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))],
        });
        let samplers = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        });
        Self {
            pipelines: Pipelines::new(device, [&frame_layout, &uploader.layout], format),
            frame_layout,
            samplers,
            leaf_mesh: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("leaf mesh"),
                contents: bytemuck::cast_slice(&mesh::indices()),
                usage: wgpu::BufferUsages::INDEX,
            }),
            // A software driver compiles a shader apart for sizes that are powers of two, and this warms up the others.
            white: uploader.upload(&image::RgbaImage::from_pixel(3, 3, WHITE.into())),
            uploader,
        }
    }
}

impl Pass {
    pub fn new(resources: &Resources) -> Self {
        let device = &resources.uploader.device;
        let uniform = buffer(device, "frame", size_of::<FrameUniform>(), wgpu::BufferUsages::UNIFORM);
        let frame_groups = resources.samplers.each_ref().map(|sampler| {
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("frame"),
                layout: &resources.frame_layout,
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
                ],
            })
        });
        let instances = buffer(device, "instances", 256 * INSTANCE_BYTES, wgpu::BufferUsages::VERTEX);
        Self { uniform, frame_groups, instances, draws: Vec::new(), target: Rect::default() }
    }

    pub fn prepare(&mut self, resources: &Resources, batch: Batch<'_>, size: UVec2) {
        let Uploader { device, queue, .. } = &resources.uploader;
        if batch.instances.len() as u64 > self.instances.size() {
            let bytes = batch.instances.len().next_power_of_two();
            self.instances = buffer(device, "instances", bytes, wgpu::BufferUsages::VERTEX);
        }
        let scene = batch.scene;
        let adjustments = scene.adjustments;
        let frame = FrameUniform {
            size: size.as_vec2(),
            brightness: scene.brightness * scene.dimming,
            gutter_px: scene.gutter_px,
            curve: [adjustments.contrast, adjustments.brightness, 1.0 / adjustments.gamma, adjustments.inverted.into()],
            detail: [adjustments.sharpening, 0.0, 0.0, 0.0],
            masks: std::array::from_fn(|index| scene.masks.get(index).map_or(MaskUniform::OPEN, |mask| mask.uniform())),
        };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));
        queue.write_buffer(&self.instances, 0, &batch.instances);
        self.draws = batch.draws;
        self.target = Rect::new(Vec2::ZERO, size.as_vec2());
    }

    pub fn paint(&self, resources: &Resources, pass: &mut wgpu::RenderPass<'_>, layer: Layer) {
        pass.set_viewport(0.0, 0.0, self.target.max.x, self.target.max.y, 0.0, 1.0);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.set_index_buffer(resources.leaf_mesh.slice(..), wgpu::IndexFormat::Uint16);
        for Draw { state, instances, .. } in self.draws.iter().filter(|draw| draw.layer == layer) {
            let scissor = state.scissor.unwrap_or(self.target);
            let corner = scissor.min.as_uvec2();
            let size = scissor.size().as_uvec2();
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.set_pipeline(resources.pipelines.get(state.program));
            pass.set_bind_group(0, &self.frame_groups[usize::from(state.is_exact)], &[]);
            pass.set_bind_group(1, &state.texture.as_ref().unwrap_or(&resources.white).group, &[]);
            if state.program.shader == Shader::Shadow || state.program.shader.is_face() {
                pass.draw_indexed(state.vertices.clone(), 0, instances.clone());
            } else {
                pass.draw(state.vertices.clone(), instances.clone());
            }
        }
    }
}
