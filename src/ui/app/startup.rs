//! What is set going before there is a window.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use eframe::egui;
use parking_lot::Mutex;

use crate::reader::Viewport;
use crate::store::{Folders, Report, Settings, Store};
use crate::ui::canvas;
use crate::ui::chrome::Panels;
use crate::ui::opening::{Opening, Overrides, Request};
use crate::ui::restart::{self, Handover};
use crate::work::Wake;

/// What the command line asks of the window.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub book: Option<PathBuf>,
    pub overrides: Overrides,
    pub is_fullscreen: bool,
    /// No animation, whatever the settings say.
    pub is_still: bool,
    /// Whether paths are asked for in the system's file dialogs, where it has them, rather than typed.
    pub has_dialogs: bool,
}

pub struct Startup {
    pub(super) launch: Launch,
    pub(super) store: Store,
    /// `None` when the shelf comes first.
    pub(super) opening: Option<Opening>,
    pub(super) viewport: Viewport,
    /// Filled in once there is a window to wake.
    pub(super) context: Arc<OnceLock<egui::Context>>,
    pub(super) wake: Wake,
    pub(super) warnings: mpsc::Receiver<String>,
    pub(super) handover: Arc<Mutex<Handover>>,
    warn: Arc<dyn Fn(String) + Send + Sync>,
}

impl Startup {
    /// Starts to open the book, for a window like the last one.
    pub fn new(launch: Launch, folders: Option<&Folders>) -> Self {
        let context = Arc::new(OnceLock::<egui::Context>::new());
        let window = context.clone();
        // egui would paint twice for a delay of none.
        let wake: Wake = Arc::new(move |delay| {
            window.get().into_iter().for_each(|ctx| ctx.request_repaint_after(delay.max(Duration::from_nanos(1))))
        });
        let (sender, warnings) = mpsc::channel();
        let waker = wake.clone();
        // A full disk fails every save, and is worth one notice.
        let said = Mutex::new(std::collections::HashSet::new());
        let warn = Arc::new(move |text: String| {
            if said.lock().insert(text.clone()) && sender.send(text).is_ok() {
                waker(Duration::ZERO);
            }
        });
        let report = warn.clone();
        let store = Store::open(
            folders,
            &(Arc::new(move |trouble: crate::store::Trouble| report(trouble.to_string())) as Report),
        );

        let Settings { window, strip, .. } = store.settings.get();
        let panels = Panels::new(egui::Rect::from_min_size(egui::Pos2::ZERO, window.size.into()), f32::from(*strip));
        let viewport = Viewport {
            area: canvas::pixels(panels.stage, window.scale),
            pixels_per_point: window.scale,
            turn_speed: None,
        };
        let request = Request {
            path: launch.book.clone(),
            password: None,
            overrides: launch.overrides,
            unsaved: restart::unsaved_arrangement(),
        };
        let has_shelf = launch.book.is_none() && !store.library.get().recent().is_empty();
        let opening = (!has_shelf).then(|| Opening::start(request, store.latest_library(), viewport, wake.clone()));
        Self {
            handover: Arc::new(Handover { book: launch.book.clone(), unsaved: None }.into()),
            launch,
            store,
            opening,
            viewport,
            context,
            wake,
            warnings,
            warn,
        }
    }

    pub fn settings(&self) -> &Settings {
        self.store.settings.get()
    }

    /// Makes the device's errors notices and its loss a restart. Left alone, wgpu and eframe panic on both.
    pub fn guard(&self, device: &wgpu::Device) {
        let warn = self.warn.clone();
        restart::notice().into_iter().for_each(|notice| warn(notice.into()));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            warn(format!("The graphics driver reported an error: {error}"))
        }));
        restart::on_loss_of(device, self.handover.clone(), self.launch.is_still, self.store.library.flusher());
    }
}
