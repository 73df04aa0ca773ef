//! How one book is being read. This is what the book's place remembers.

use serde::{Deserialize, Serialize};

use super::Direction;

/// How pages are put on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Spread,
    Single,
    Scroll,
    /// Guided view.
    Panels,
}

/// When guided view shows all of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WholePage {
    #[default]
    First,
    Last,
    /// Only while its leaf turns.
    Never,
}

/// How large a page is before any zoom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    #[default]
    Page,
    Width,
    Actual,
}

/// Every choice of how one book is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub layout: Layout,
    pub direction: Direction,
    pub fit: Fit,
    pub is_shifted: bool,
    pub splits_wide_pages: bool,
    /// Clockwise.
    pub quarter_turns: u8,
    pub trims_margins: bool,
    /// The zoom of the scroll layout, which sets its column's width.
    pub column_zoom: f32,
    /// Whether the book is made to be one column. Guided view then goes down that.
    pub is_webtoon: bool,
}

impl Default for Mode {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            direction: Direction::default(),
            fit: Fit::default(),
            is_shifted: false,
            splits_wide_pages: false,
            quarter_turns: 0,
            trims_margins: false,
            column_zoom: 1.0,
            is_webtoon: false,
        }
    }
}

impl Mode {
    /// This mode, with whatever differs between `before` and `after` as it is in `after`.
    pub fn with_change(self, before: Self, after: Self) -> Self {
        fn pick<T: PartialEq>(own: T, before: T, after: T) -> T {
            if before == after { own } else { after }
        }
        Self {
            layout: pick(self.layout, before.layout, after.layout),
            direction: pick(self.direction, before.direction, after.direction),
            fit: pick(self.fit, before.fit, after.fit),
            is_shifted: pick(self.is_shifted, before.is_shifted, after.is_shifted),
            splits_wide_pages: pick(self.splits_wide_pages, before.splits_wide_pages, after.splits_wide_pages),
            quarter_turns: pick(self.quarter_turns, before.quarter_turns, after.quarter_turns),
            trims_margins: pick(self.trims_margins, before.trims_margins, after.trims_margins),
            column_zoom: pick(self.column_zoom, before.column_zoom, after.column_zoom),
            is_webtoon: self.is_webtoon,
        }
    }
}
