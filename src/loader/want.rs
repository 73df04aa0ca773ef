//! What the window asks the loader for.

use glam::{UVec2, Vec2};

use crate::book::{Bounds, PageId};
use crate::geometry::Rect;

const TILE_PX: u32 = 512;

/// Which picture of which page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub page: PageId,
    pub kind: Kind,
}

/// The pictures that the loader can make of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// For the strip.
    Thumbnail,
    /// For a grid.
    Card,
    Page,
    Tile(Tile),
}

/// A square of a page that is shown too large for one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The size at which the whole page is shown.
    pub page_px: UVec2,
    cell: UVec2,
}

/// How soon a picture will be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// It can wait for whatever next causes a frame.
    Ahead,
    /// It is in sight, but small, so arrivals can share a frame.
    Soon,
    Now,
}

/// A request for one picture, which holds for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    pub key: Key,
    /// The room that it has. A tile has no use for this.
    pub bounds: Bounds,
    /// Whether any stand-in will do.
    pub is_draft: bool,
    pub urgency: Urgency,
}

impl Tile {
    /// The tiles that cover `region` of a page shown at `page_px`.
    pub fn covering(page_px: UVec2, region: Rect) -> impl Iterator<Item = Self> {
        let region = region.intersect(Rect::new(Vec2::ZERO, page_px.as_vec2()));
        let first = region.min.as_uvec2() / TILE_PX;
        let end = if region.is_empty() { first } else { (region.max / TILE_PX as f32).ceil().as_uvec2() };
        (first.y..end.y)
            .flat_map(move |row| (first.x..end.x).map(move |column| Self { page_px, cell: UVec2::new(column, row) }))
    }

    /// Where it lies in the page.
    pub fn rect(self) -> Rect {
        let corner = self.cell * TILE_PX;
        Rect { min: corner.as_vec2(), max: (corner + TILE_PX).min(self.page_px).as_vec2() }
    }
}
