//! The scroll layout: one column of pages without seams.
//!
//! The position is a page and a share of it, not a distance from the book's top,
//! so it holds still while other pages' heights become known.

use glam::Vec2;

use super::stage::{PlacedPage, Stage};
use crate::geometry::Rect;

/// What lies at the top of the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub page: usize,
    pub share: f32,
}

impl Spot {
    pub fn top_of(page: usize) -> Self {
        Self { page, share: 0.0 }
    }
}

impl Stage<'_> {
    fn height_of(&self, page: usize) -> f32 {
        let shape = self.pagination.shape(page).size.as_vec2();
        (self.column_width() * shape.y / shape.x).round().max(1.0)
    }

    /// The spot `distance` pixels further down, short of either end.
    pub(super) fn scrolled(&self, from: Spot, distance: f32) -> Spot {
        let walk = |mut page: usize, mut offset: f32| {
            while offset < 0.0 && page > 0 {
                page -= 1;
                offset += self.height_of(page);
            }
            while offset >= self.height_of(page) && page + 1 < self.pagination.page_count() {
                offset -= self.height_of(page);
                page += 1;
            }
            Spot { page, share: offset.max(0.0) / self.height_of(page) }
        };
        let last = self.pagination.page_count() - 1;
        let end = walk(last, self.height_of(last) - self.area.size().y);
        let spot = walk(from.page, from.share * self.height_of(from.page) + distance);
        if (spot.page, spot.share) > (end.page, end.share) { end } else { spot }
    }

    /// The pages that reach into `region`.
    pub(super) fn column(&self, top: Spot, region: Rect) -> Vec<PlacedPage> {
        let left = (self.centre().x - self.column_width() / 2.0).floor();
        let mut page = top.page;
        let mut y = self.area.min.y - (top.share * self.height_of(top.page)).round();
        while y > region.min.y && page > 0 {
            page -= 1;
            y -= self.height_of(page);
        }
        let mut placed = Vec::new();
        while y < region.max.y && page < self.pagination.page_count() {
            let rect = Rect::new(Vec2::new(left, y), Vec2::new(self.column_width(), self.height_of(page)));
            placed.push(PlacedPage { page: Some(page), page_rect: rect, sheet: rect, gutter_x: None });
            page += 1;
            y = rect.max.y;
        }
        placed
    }
}
