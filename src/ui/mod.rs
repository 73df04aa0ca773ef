//! eframe: input to actions, and state to widgets and scenes.

mod app;
mod books;
mod canvas;
mod chrome;
pub mod commands;
mod controls;
mod desk;
mod errand;
mod gallery;
mod gpu;
mod grid;
mod keyboard;
mod keymap;
mod notices;
mod opening;
mod overview;
mod reading;
mod restart;
mod scroller;
mod sheets;
mod shelf;
mod shell;
mod strip;
mod theme;
mod toolbar;
mod wheel;
mod window;
mod writing;

pub use app::{App, Launch, Startup};
pub use opening::Overrides;
pub use window::{gpu_setup, run};
