//! How one book is being read. This is what the book's place remembers.

use serde::{Deserialize, Serialize};

use super::Direction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Spread,
    Single,
    Scroll,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    #[default]
    Page,
    Width,
    Actual,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    pub layout: Layout,
    pub direction: Direction,
    pub fit: Fit,
    pub is_shifted: bool,
    pub splits_wide_pages: bool,
    /// Clockwise.
    pub quarter_turns: u8,
    pub trims_margins: bool,
}
