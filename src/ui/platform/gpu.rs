//! The window's graphics device, and the renderer that lives in egui's resources for it.

use eframe::egui;
use eframe::egui_wgpu::RenderState;

use super::restart::Restart;
use crate::render::{Renderer, Uploader};
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::repaint_after;

/// A little less than a frame of the usual display, so that a timer which is late misses none.
const SOFTWARE_FRAME_S: f64 = 0.0152;

/// The device that draws the window, and what to do if it is lost.
pub struct Gpu {
    state: RenderState,
    pub uploader: Uploader,
    shaders: ShaderState,
    is_software: bool,
    restart: Restart,
}

/// Whether the driver has compiled the shaders of a turn.
enum ShaderState {
    Cold,
    Due,
    Warm,
}

impl Gpu {
    pub fn new(state: &RenderState, restart: Restart) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, state.target_format);
        let uploader = renderer.uploader().clone();
        state.renderer.write().callback_resources.insert(renderer);
        let is_software = state.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self { state: state.clone(), uploader, is_software, shaders: ShaderState::Cold, restart }
    }

    /// The least time between two frames. A software driver waits for no display, and would use all that it can get.
    pub fn shortest_frame_s(&self) -> f64 {
        if self.is_software { SOFTWARE_FRAME_S } else { 0.0 }
    }

    /// Notes what to come back to if the device is lost.
    pub fn note_book(&self, book: &ActiveBook) {
        let named_manifest = book.manifest.as_ref().filter(|manifest| manifest.was_named);
        self.restart.set_book(named_manifest.map(|manifest| &*manifest.path).or(book.source.location.path()));
    }

    /// Has the driver compile what a turn needs, in the frame after one could first come.
    pub fn warm_up(&mut self, ctx: &egui::Context, could_turn: bool) {
        match self.shaders {
            // The frame that first shows the page is not to wait for the compiler.
            ShaderState::Cold if could_turn => {
                self.shaders = ShaderState::Due;
                repaint_after(ctx, 0.0);
            }
            ShaderState::Due => {
                self.shaders = ShaderState::Warm;
                if let Some(renderer) = self.state.renderer.write().callback_resources.get_mut::<Renderer>() {
                    renderer.warm_up();
                }
            }
            ShaderState::Cold | ShaderState::Warm => {}
        }
    }
}
