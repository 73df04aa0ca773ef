//! The window's graphics device, and the renderer that lives in egui's resources for it.

use std::sync::Arc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use parking_lot::Mutex;

use super::canvas::repaint_after;
use super::reading::Reading;
use super::restart::Handover;
use crate::render::{Renderer, Uploader};

pub struct Gpu {
    state: RenderState,
    pub uploader: Uploader,
    warmth: Warmth,
    handover: Arc<Mutex<Handover>>,
}

enum Warmth {
    Cold,
    Due,
    Warm,
}

impl Gpu {
    pub fn new(state: &RenderState, handover: Arc<Mutex<Handover>>) -> Self {
        let renderer = Renderer::new(&state.device, &state.queue, state.target_format);
        let uploader = renderer.uploader().clone();
        state.renderer.write().callback_resources.insert(renderer);
        Self { state: state.clone(), uploader, warmth: Warmth::Cold, handover }
    }

    /// Notes what to come back to if the device is lost.
    pub fn hand_over(&self, reading: &Reading) {
        let book =
            reading.ruler.as_ref().map(|ruler| ruler.path.as_path()).or(reading.volume.location.path()).map(Into::into);
        *self.handover.lock() = Handover { book, unsaved: reading.editor.unsaved() };
    }

    /// Has the driver compile what a turn needs, in the frame after one could first come.
    pub fn warm_up(&mut self, ctx: &egui::Context, could_turn: bool) {
        match self.warmth {
            // The frame that first shows the page is not to wait for the compiler.
            Warmth::Cold if could_turn => {
                self.warmth = Warmth::Due;
                repaint_after(ctx, 0.0);
            }
            Warmth::Due => {
                self.warmth = Warmth::Warm;
                self.state.renderer.write().callback_resources.get_mut().map(Renderer::warm_up);
            }
            Warmth::Cold | Warmth::Warm => {}
        }
    }
}
