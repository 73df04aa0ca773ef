//! Guided view of a webtoon: the column moves so that the panels in sight are whole.

use std::ops::Range;

use super::MARGIN_PT;
use crate::geometry::Rect;
use crate::reader::navigator::SCREENFUL;
use crate::reader::view::View;
use crate::reader::{Focus, PageTransform, PlacedPage};
use crate::turn::Way;

/// The rows of panels in a stretch of the column, from the top.
pub struct Rows(Vec<Range<f32>>);

impl Rows {
    /// Panels side by side are one row, and so are the parts of one that goes on in the next file.
    pub fn of(view: &View, column: &[PlacedPage]) -> Self {
        let mut rows = Vec::<Range<f32>>::new();
        for (page, rect) in column.iter().filter_map(|placed| Some((placed.page?, placed.page_rect))) {
            let transform = PageTransform::new(rect, view.pages.shape(page), view.mode.quarter_turns);
            // Until a page's panels are known, all of it has to be shown.
            let panels = view.pages.panels(page).unwrap_or(&[Rect::UNIT]);
            let mut panels: Vec<_> =
                panels.iter().map(|&panel| transform.screen_from_fractions(panel).intersect(rect)).collect();
            panels.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
            for panel in panels.into_iter().filter(|panel| !panel.is_empty()) {
                let goes_on = |row: &&mut Range<f32>| {
                    let is_at_seam = panel.min.y < rect.min.y + 1.0 && row.end > rect.min.y - 1.0;
                    is_at_seam || row.end - panel.min.y > 0.3 * panel.size().y.min(row.end - row.start)
                };
                match rows.last_mut().filter(goes_on) {
                    Some(row) => row.end = row.end.max(panel.max.y),
                    None => rows.push(panel.min.y..panel.max.y),
                }
            }
        }
        Self(rows)
    }

    /// What the viewport will have in sight once the column is at rest.
    fn sight(view: &View) -> Range<f32> {
        let area = view.viewport.area.translate(view.camera.remaining());
        area.min.y..area.max.y
    }

    /// How far to move for the next row that is not wholly in sight. A taller one than the window takes several steps.
    pub fn distance(&self, view: &View, way: Way) -> f32 {
        let onward = |span: &Range<f32>| if way == Way::Forward { span.clone() } else { -span.end..-span.start };
        let sight = onward(&Self::sight(view));
        let height = sight.end - sight.start;
        let unseen = self.0.iter().map(onward).filter(|row| row.end > sight.end + 2.0);
        let Some(row) = unseen.min_by(|a, b| a.start.total_cmp(&b.start)) else {
            return SCREENFUL * height * way.sign();
        };
        let margin = ((height - (row.end - row.start)) / 2.0).clamp(0.0, MARGIN_PT * view.viewport.pixels_per_point);
        let to_its_start = row.start - margin - sight.start;
        let distance = if to_its_start > 2.0 { to_its_start } else { (row.end - sight.end).min(SCREENFUL * height) };
        distance * way.sign()
    }

    /// Rows that the window cuts are dimmed, unless they could not be whole in it.
    pub fn focus(&self, view: &View) -> Option<Focus> {
        let sight = Self::sight(view);
        let is_shown = |row: &&Range<f32>| {
            let is_tall = row.end - row.start > sight.end - sight.start;
            let shared = row.end.min(sight.end) - row.start.max(sight.start);
            shared >= if is_tall { (sight.end - sight.start) / 2.0 } else { row.end - row.start - 3.0 }
        };
        let area = view.viewport.area;
        let across = |row: &Range<f32>| Rect { min: area.min.with_y(row.start), max: area.max.with_y(row.end) };
        let lit = self.0.iter().filter(is_shown).map(across).reduce(Rect::union)?;
        Some(Focus { lit: lit.round(), dimness: 1.0, panel: None })
    }
}
