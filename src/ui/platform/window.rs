//! Making the window, and saying why when that cannot be done.

use std::sync::Arc;

use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use super::event_loop::WheelFilter;
use super::{Startup, restart};
use crate::library::Folders;
use crate::session::Launch;
use crate::source;
use crate::ui::App;
use crate::work::{self, Panicked};

const SMALLEST_PT: [f32; 2] = [360.0, 300.0];

/// Why there is no window, or no longer one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {}", .0.display(), .1)]
    Book(std::path::PathBuf, source::Error),
    #[error(
        "there is no display to open a window on ({0}). Start Riffle from a desktop, or set DISPLAY or WAYLAND_DISPLAY"
    )]
    NoDisplay(String),
    #[error("the connection to the display was lost; your place is kept")]
    DisplayLost,
    #[error(
        "no graphics driver can draw the window. Install a Vulkan or OpenGL driver; on Debian, mesa-vulkan-drivers. RUST_LOG=warn shows each driver's reason"
    )]
    NoDriver,
    #[error(
        "the window system could not be started ({0}). On Debian, install libxkbcommon-x11-0, libxcursor1 and libxi6"
    )]
    NoLibrary(String),
    #[error("{}", .0.bug_report())]
    Bug(Panicked),
}

impl From<Panicked> for Error {
    /// winit's libraries panic when one of the system's cannot be loaded.
    fn from(panic: Panicked) -> Self {
        if !panic.is_own() && panic.message.contains(".so") { Self::NoLibrary(panic.message) } else { Self::Bug(panic) }
    }
}

pub fn run(launch: Launch) -> Result<(), Error> {
    if let Some(path) = launch.book.as_ref().filter(|path| path.try_exists().is_ok_and(|exists| !exists)) {
        return Err(Error::Book(path.clone(), source::Error::NotFound));
    }
    return_large_buffers();
    let launch = Launch { restores_draft: restart::is_restarted(), ..launch };
    let startup = Startup::new(launch.clone(), Folders::standard().as_ref());
    startup.listen_for_signals();
    work::contain(|| show_window(startup)).map_err(|error| match error {
        // A wrong book is worth knowing of before a missing display.
        Error::NoDisplay(_) => book_fault(&launch).unwrap_or(error),
        error => error,
    })
}

/// glibc otherwise keeps freed page buffers in each worker's arena, which adds a tenth to the peak.
///
/// Small blocks are kept, or a software driver would have to fault its scratch memory in again for every frame.
fn return_large_buffers() {
    // SAFETY: it only sets thresholds, under the allocator's own lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
}

fn book_fault(launch: &Launch) -> Option<Error> {
    let path = launch.book.as_ref()?;
    let error = source::open(path, &Default::default()).err()?;
    (!error.is_about_password()).then(|| Error::Book(path.clone(), error))
}

fn show_window(startup: Startup) -> Result<(), Error> {
    let window = startup.session.settings().window;
    let viewport = ViewportBuilder::default()
        .with_app_id("riffle")
        .with_title("Riffle")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png")).unwrap_or_default())
        .with_inner_size(window.size)
        .with_min_inner_size(SMALLEST_PT)
        .with_maximized(window.maximised);
    // Loading GL beside Vulkan would slow every start, so it is tried only where nothing else is.
    let backends =
        wgpu::Backends::from_env().map_or(vec![wgpu::Backends::PRIMARY, wgpu::Backends::GL], |chosen| vec![chosen]);
    let mut startup = Some(startup);
    // The library's own text names its source files.
    let no_display = |error: winit::error::EventLoopError| {
        Error::NoDisplay(error.to_string().rsplit(": ").next().unwrap_or_default().into())
    };
    let mut event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    for backends in backends {
        let mut options = eframe::NativeOptions { viewport: viewport.clone(), dithering: false, ..Default::default() };
        options.wgpu_options.wgpu_setup = gpu_setup(backends);
        let make_app = |context: &eframe::CreationContext<'_>| {
            // From here on, a panic is a bug of Riffle's own and is to be seen.
            work::stop_containing();
            let (Some(startup), Some(gpu)) = (startup.take(), &context.wgpu_render_state) else {
                return Err("no renderer".into());
            };
            startup.guard(&gpu.device);
            Ok(Box::new(App::new(&context.egui_ctx, gpu, startup)) as _)
        };
        let eframe = eframe::create_native("Riffle", options, Box::new(make_app), &event_loop);
        let outcome = event_loop.run_app_on_demand(&mut WheelFilter::new(eframe));
        let had_window = startup.is_none();
        match outcome {
            Ok(()) if had_window => return Ok(()),
            // eframe ends the loop without making the app when it finds no adapter.
            Ok(()) => {}
            Err(_) if had_window => return Err(Error::DisplayLost),
            Err(error) => return Err(no_display(error)),
        }
    }
    Err(Error::NoDriver)
}

pub fn gpu_setup(backends: wgpu::Backends) -> WgpuSetup {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.backends = backends;
    // Riffle draws nothing indirectly, and the compute shader behind this check fails on NVIDIA's GL.
    setup.instance_descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    setup.power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::LowPower);
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
        memory_hints: match adapter.get_info().device_type {
            // Here blocks are the program's own memory, and cheap to get, so small ones go back when pages do.
            wgpu::DeviceType::Cpu => {
                wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 }
            }
            _ => wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 64 << 20..128 << 20 },
        },
        ..Default::default()
    });
    setup.into()
}
