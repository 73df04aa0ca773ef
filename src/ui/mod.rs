//! The window: it draws a [`Session`](crate::session::Session), and turns input into commands for it.

mod app;
mod dialogs;
pub mod input;
mod platform;
mod screens;
mod widgets;

pub use app::App;
pub use platform::{Startup, gpu_setup, run};

/// The session of a real window, whose pictures are textures.
type Session = crate::session::Session<crate::render::Texture>;
/// The open book of such a session.
type ActiveBook = crate::session::ActiveBook<crate::render::Texture>;
