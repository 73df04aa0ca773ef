//! Pictures on the GPU.

use std::borrow::Cow;

use glam::{UVec2, Vec2};
use wgpu::util::DeviceExt;

/// Clones share the texture, which lives as long as any of them.
#[derive(Clone, PartialEq)]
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
    /// The format of the window's surface, so that drawing a picture can be a plain copy.
    format: wgpu::TextureFormat,
}

impl Uploader {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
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
        Self { device: device.clone(), queue: queue.clone(), layout, format }
    }

    pub fn upload(&self, pixels: &image::RgbaImage) -> Texture {
        let size = UVec2::from(pixels.dimensions());
        let (format, bytes) = match self.format {
            wgpu::TextureFormat::Bgra8Unorm => (self.format, Cow::Owned(blue_first(pixels))),
            _ => (wgpu::TextureFormat::Rgba8Unorm, Cow::Borrowed(&**pixels)),
        };
        let descriptor = descriptor(size, format, wgpu::TextureUsages::TEXTURE_BINDING);
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &bytes);
        self.bound(&texture.create_view(&Default::default()), size)
    }

    /// An empty texture, and the view through which it is drawn into.
    pub(super) fn target(&self, size: UVec2) -> (Texture, wgpu::TextureView) {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.device.limits().max_texture_dimension_2d));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let view = self.device.create_texture(&descriptor(size, self.format, usage)).create_view(&Default::default());
        (self.bound(&view, size), view)
    }

    fn bound(&self, view: &wgpu::TextureView, size: UVec2) -> Texture {
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) }],
        });
        Texture { group, size }
    }
}

fn descriptor(
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Swaps red and blue. As arithmetic on whole pixels, the compiler does several at a time.
fn blue_first(rgba: &[u8]) -> Vec<u8> {
    let swap = |pixel: &[u8; 4]| {
        let pixel = u32::from_le_bytes(*pixel);
        (pixel & 0xFF00_FF00 | (pixel & 0x00FF_00FF).rotate_left(16)).to_le_bytes()
    };
    rgba.as_chunks().0.iter().map(swap).collect::<Vec<_>>().into_flattened()
}
