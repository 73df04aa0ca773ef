//! From keys, the pointer and the wheel to commands.

pub mod commands;
pub(super) mod keyboard;
pub(super) mod keymap;
pub(super) mod menu_table;
pub(super) mod pointer;
pub(super) mod wheel;
