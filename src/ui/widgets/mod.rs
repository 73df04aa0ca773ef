//! The parts that screens and dialogs are made of.

pub mod canvas;
pub mod cards;
pub mod controls;
pub mod grid;
pub mod notices;
pub mod scroller;
pub mod strip;
pub mod theme;
pub mod toolbar;
