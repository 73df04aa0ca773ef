//! The operating system's side of the window: making it, its GPU, file dialogs, signals, and starting afresh.

mod event_loop;
mod file_dialog;
mod gpu;
mod restart;
mod shell;
mod signals;
mod startup;
mod window;

pub use gpu::Gpu;
pub use shell::{Shell, is_fullscreen};
pub use signals::Termination;
pub use startup::Startup;
pub use window::{gpu_setup, run};
