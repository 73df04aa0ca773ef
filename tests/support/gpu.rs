//! A real wgpu device, and a picture to draw into and read back. With no adapter, whatever uses this fails.

use eframe::egui_wgpu::{RenderState, Renderer, RendererOptions, WgpuConfiguration};
use glam::UVec2;
use image::RgbaImage;

/// As the window makes it. `WGPU_BACKEND` picks the back end.
pub fn device() -> RenderState {
    let wgpu_setup = riffle::ui::gpu_setup(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY));
    let instance = pollster::block_on(wgpu_setup.new_instance());
    let config = WgpuConfiguration { wgpu_setup, ..Default::default() };
    let options = RendererOptions { dithering: false, ..Default::default() };
    let mut state = pollster::block_on(RenderState::create(&config, &instance, None, options))
        .expect("a graphics driver, such as mesa-vulkan-drivers");
    // Windows have blue first, and Mesa's software renderer has quicker ways for that.
    if state.adapter.get_info().backend != wgpu::Backend::Gl {
        state.target_format = wgpu::TextureFormat::Bgra8Unorm;
        *state.renderer.write() = Renderer::new(&state.device, state.target_format, options);
    }
    state
}

pub struct Target {
    pub size: UVec2,
    gpu: RenderState,
    texture: wgpu::Texture,
}

impl Target {
    pub fn new(gpu: &RenderState, size: UVec2) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: gpu.target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { size, gpu: gpu.clone(), texture }
    }

    /// Returns once the GPU has finished.
    pub fn draw(
        &self,
        mut encoder: wgpu::CommandEncoder,
        clear: [f32; 4],
        paint: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        let [r, g, b, a] = clear.map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let view = &self.texture.create_view(&Default::default());
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        paint(
            &mut encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
                .forget_lifetime(),
        );
        self.finish(encoder);
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.gpu.device.create_command_encoder(&Default::default())
    }

    fn finish(&self, encoder: wgpu::CommandEncoder) {
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device");
    }

    pub fn pixels(&self) -> RgbaImage {
        let stride = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride * self.size.y),
            usage,
            mapped_at_creation: false,
        };
        let buffer = self.gpu.device.create_buffer(&descriptor);
        let mut encoder = self.encoder();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |mapped| mapped.expect("the pixels"));
        self.finish(encoder);
        let padded = buffer.get_mapped_range(..).expect("the pixels");
        let rows = padded.chunks(stride as usize).flat_map(|row| &row[..4 * self.size.x as usize]);
        let mut picture = RgbaImage::from_raw(self.size.x, self.size.y, rows.copied().collect()).expect("every row");
        if self.gpu.target_format == wgpu::TextureFormat::Bgra8Unorm {
            picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
        }
        picture
    }
}
