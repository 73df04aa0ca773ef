//! What is set going before there is a window.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use eframe::egui;

use super::Termination;
use super::restart::{self, Restart};
use crate::library::{Folders, Settings};
use crate::reader::Viewport;
use crate::session::Launch;
use crate::ui::Session;
use crate::ui::screens::Panels;
use crate::ui::widgets::canvas;
use crate::work::Wake;

/// A session that is already opening its book, and waits for a window.
pub struct Startup {
    pub(in crate::ui) launch: Launch,
    pub(in crate::ui) session: Session,
    /// Filled in once there is a window to wake.
    pub(in crate::ui) context: Arc<OnceLock<egui::Context>>,
    pub(in crate::ui) wake: Wake,
    pub(in crate::ui) restart: Restart,
    pub(in crate::ui) termination: Termination,
}

impl Startup {
    /// Starts to open the book, for a window like the last one.
    pub fn new(launch: Launch, folders: Option<&Folders>) -> Self {
        let context = Arc::new(OnceLock::<egui::Context>::new());
        let window = context.clone();
        let wake: Wake = Arc::new(move |delay| {
            if let Some(ctx) = window.get() {
                // egui would paint twice for a delay of none.
                ctx.request_repaint_after(delay.max(Duration::from_nanos(1)));
            }
        });
        let session = Session::new(launch.clone(), folders, wake.clone(), last_viewport);
        Self { restart: Restart::new(&launch), launch, session, context, wake, termination: Termination::default() }
    }

    pub(super) fn listen_for_signals(&self) {
        if let Err(error) = self.termination.listen(self.wake.clone(), self.session.flusher()) {
            tracing::warn!("signals cannot be caught: {error}");
        }
    }

    /// Makes the device's errors notices and its loss a restart. Left alone, wgpu and eframe panic on both.
    pub fn guard(&self, device: &wgpu::Device) {
        let warner = self.session.notices().warner();
        if restart::is_restarted() {
            warner.warn("The graphics device was lost, so Riffle opened a new window at your place.");
        }
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            warner.warn(format!("The graphics driver reported an error: {error}"));
        }));
        self.restart.on_loss_of(device, self.session.flusher());
    }
}

fn last_viewport(settings: &Settings) -> Viewport {
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, settings.window.size.into());
    let panels = Panels::new(window, f32::from(settings.strip), settings.strip_place);
    let pixels_per_point = settings.window.scale;
    Viewport { area: canvas::pixels(panels.stage, pixels_per_point), pixels_per_point, turn_speed: None }
}
