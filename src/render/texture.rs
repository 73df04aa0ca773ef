//! Pictures on the GPU.

use glam::{UVec2, Vec2};
use wgpu::util::DeviceExt;

/// Clones share the texture, which lives as long as any of them.
#[derive(Clone)]
pub struct Texture {
    pub(super) group: wgpu::BindGroup,
    size: UVec2,
}

impl Texture {
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

/// Makes textures. Use it only on the thread that paints: a submit from another can race a resize.
#[derive(Clone)]
pub struct Uploader {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
}

impl Uploader {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let ty = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("picture"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty,
                count: None,
            }],
        });
        Self { device: device.clone(), queue: queue.clone(), layout }
    }

    pub fn upload(&self, pixels: &image::RgbaImage) -> Texture {
        let size = UVec2::from(pixels.dimensions());
        let descriptor = wgpu::TextureDescriptor {
            label: Some("picture"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), pixels);
        let view = texture.create_view(&Default::default());
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
        });
        Texture { group, size }
    }
}
