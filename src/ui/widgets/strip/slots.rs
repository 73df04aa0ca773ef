//! Where each group of pages lies along the strip.

use std::ops::Range;

use crate::book::{Mode, PageRange, Position};
use crate::reader::Reader;
use crate::ui::widgets::cards::THUMBNAIL;

/// Between two groups. The pages of one spread touch.
const GAP: f32 = 14.0;
/// Under a thumbnail, for its number.
pub const CAPTION: f32 = 16.0;

/// One slot for each spread, or for each page that is shown alone.
#[derive(Default)]
pub struct Slots {
    groups: Vec<PageRange>,
    /// Where each slot starts, in points, and where the last one ends.
    starts: Vec<f64>,
    /// The pairing, and whether the strip is upright.
    made_for: Option<((Mode, u64), bool)>,
}

/// How many upright thumbnails wide a group is.
pub fn columns(reader: &Reader, group: PageRange) -> f32 {
    if group.first != group.last || reader.shape(group.first).is_wide { 2.0 } else { 1.0 }
}

impl Slots {
    /// Returns whether the slots have changed.
    pub fn follow(&mut self, reader: &Reader, is_upright: bool) -> bool {
        let basis = Some((reader.pairing(), is_upright));
        if std::mem::replace(&mut self.made_for, basis) == basis {
            return false;
        }
        self.groups = reader.page_groups();
        self.starts = vec![0.0];
        let mut end = 0.0;
        for &group in &self.groups {
            let length = if is_upright { THUMBNAIL.y + CAPTION - 4.0 } else { columns(reader, group) * THUMBNAIL.x };
            end += f64::from(length + GAP);
            self.starts.push(end);
        }
        true
    }

    pub fn length(&self) -> f64 {
        self.starts.last().copied().unwrap_or_default()
    }

    /// The stretch of the slot that has this page.
    pub fn span_of(&self, page: Position) -> Range<f64> {
        let slot = self.groups.partition_point(|group| group.last < page).min(self.groups.len().saturating_sub(1));
        self.starts.get(slot..slot + 2).map_or(0.0..0.0, |ends| ends[0]..ends[1])
    }

    /// The groups that reach into `span`, each with its middle.
    pub fn within(&self, span: Range<f64>) -> impl Iterator<Item = (PageRange, f64)> {
        let first = self.starts.partition_point(|&start| start <= span.start).saturating_sub(1);
        let slots = self.groups.iter().zip(self.starts.windows(2)).skip(first);
        slots.take_while(move |(_, ends)| ends[0] < span.end).map(|(&group, ends)| (group, (ends[0] + ends[1]) / 2.0))
    }
}
