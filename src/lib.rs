//! Riffle, a flip-book reader. `docs/architecture.md` is the map of these modules.

mod atomic;
pub mod book;
pub mod cli;
pub mod display;
pub mod export;
pub mod geometry;
pub mod library;
pub mod limits;
pub mod loader;
pub mod manifest;
pub mod panels;
pub mod picture;
pub mod reader;
pub mod render;
pub mod session;
pub mod source;
#[cfg(test)]
mod testing;
pub mod text;
pub mod turn;
pub mod ui;
pub mod words;
pub mod work;
pub mod xml;
