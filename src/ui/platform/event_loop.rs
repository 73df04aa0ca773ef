//! eframe's handler of winit's events, less the wheel events that winit doubles.
//!
//! Where X11 reports a wheel as buttons, as over VNC, winit gives a notch for the press and again for the release.
//! Only the raw button event that comes just before tells the two apart.

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, ElementState, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents};
use winit::window::WindowId;

const X11_WHEEL_BUTTONS: std::ops::RangeInclusive<u32> = 4..=7;

/// Passes every other event on to eframe.
pub struct WheelFilter<'a> {
    eframe: EframeWinitApplication<'a>,
    /// Whether the last raw button event was the release of a wheel's button.
    follows_release: bool,
}

impl<'a> WheelFilter<'a> {
    pub fn new(eframe: EframeWinitApplication<'a>) -> Self {
        Self { eframe, follows_release: false }
    }
}

impl ApplicationHandler<UserEvent> for WheelFilter<'_> {
    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        match event {
            DeviceEvent::Button { button, state } if cfg!(all(unix, not(target_os = "macos"))) => {
                self.follows_release = state == ElementState::Released && X11_WHEEL_BUTTONS.contains(&button);
            }
            // A wheel that reports its own motion has no release.
            DeviceEvent::MouseWheel { .. } => self.follows_release = false,
            _ => {}
        }
        self.eframe.device_event(event_loop, device, event);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::MouseWheel { .. } if std::mem::take(&mut self.follows_release) => return,
            // The wheel works in a window that is under the pointer, whether or not it has the focus.
            WindowEvent::CursorEntered { .. } => event_loop.listen_device_events(DeviceEvents::Always),
            WindowEvent::CursorLeft { .. } => event_loop.listen_device_events(DeviceEvents::WhenFocused),
            _ => {}
        }
        self.eframe.window_event(event_loop, window, event);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.eframe.new_events(event_loop, cause);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.resumed(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.eframe.user_event(event_loop, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.about_to_wait(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.exiting(event_loop);
    }

    fn memory_warning(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.memory_warning(event_loop);
    }
}
