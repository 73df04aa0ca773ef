//! The parts that screens and dialogs are made of.

pub mod adjustments;
pub mod canvas;
pub mod cards;
pub mod controls;
pub mod end_card;
pub mod find;
pub mod grid;
pub mod menus;
pub mod notices;
pub mod page_quads;
pub mod scroll_bar;
pub mod scroller;
pub mod sparkler;
pub mod strip;
pub mod text;
pub mod theme;
pub mod toolbar;
