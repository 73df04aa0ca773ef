//! Where the home screen's headings and tiles lie, and where the keys take the cursor among them.

use std::ops::Range;

use eframe::egui::{Vec2, vec2};

use crate::reader::Action;
use crate::session::{Section, Tile, View};
use crate::ui::widgets::cards::PICTURE_ROOM_PT;

/// What a tile has besides its cover.
pub const AROUND_COVER: Vec2 = vec2(26.0, 68.0);
/// A book to go on with has a wide card, with its words beside its cover.
const CARD: Vec2 = vec2(380.0, 232.0);
pub const HEADING_PT: f32 = 46.0;
const SECTION_GAP_PT: f32 = 6.0;

/// One section's place. Distances down are in `f64`, since 50,000 books are a long way.
pub struct Band<'a> {
    pub section: &'a Section,
    pub top: f64,
    /// The tiles that show, which in a row are those that fit.
    pub tiles: Range<usize>,
    pub cell: Vec2,
    columns: usize,
}

pub struct Layout<'a> {
    pub bands: Vec<Band<'a>>,
    pub height: f64,
}

impl Band<'_> {
    fn first_row(&self) -> f64 {
        self.top + f64::from(if self.section.title.is_empty() { SECTION_GAP_PT } else { HEADING_PT })
    }

    /// From the left of the list, and from its top.
    pub fn corner_of(&self, tile: usize) -> (f32, f64) {
        let index = tile - self.tiles.start;
        (
            (index % self.columns) as f32 * self.cell.x,
            self.first_row() + (index / self.columns) as f64 * f64::from(self.cell.y),
        )
    }

    /// The tiles that reach into a stretch of the list.
    pub fn tiles_within(&self, span: &Range<f64>) -> Range<usize> {
        let row_at = |depth: f64| (depth - self.first_row()) / f64::from(self.cell.y);
        let tile_at = |row: f64| (self.tiles.start + row as usize * self.columns).min(self.tiles.end);
        tile_at(row_at(span.start))..tile_at(row_at(span.end).ceil())
    }
}

impl<'a> Layout<'a> {
    pub fn new(view: &'a View, width: f32, scale: f32) -> Self {
        let mut height = 0.0;
        let mut bands = Vec::new();
        for section in &view.sections {
            let is_cards = matches!(view.tiles[section.tiles.start], Tile::Continuing(..));
            let least = if is_cards { CARD } else { (PICTURE_ROOM_PT * scale).round() + AROUND_COVER };
            let columns = ((width / least.x) as usize).max(1);
            let count = if section.more.is_some() { section.tiles.len().min(columns) } else { section.tiles.len() };
            // Cards share the whole width. Covers keep their size, and the gaps between them grow.
            let cell = vec2((width / columns as f32).floor().min(1.3 * least.x), least.y);
            let band =
                Band { section, top: height, tiles: section.tiles.start..section.tiles.start + count, cell, columns };
            height = band.first_row() + count.div_ceil(columns) as f64 * f64::from(cell.y) + f64::from(SECTION_GAP_PT);
            bands.push(band);
        }
        Self { bands, height }
    }

    pub fn cover_room(scale: f32) -> Vec2 {
        (PICTURE_ROOM_PT * scale).round()
    }

    fn band_of(&self, tile: usize) -> Option<usize> {
        self.bands.iter().rposition(|band| band.tiles.start <= tile)
    }

    /// The stretch of the list to show for a tile. That of a first row has the heading too.
    pub fn span_of(&self, tile: usize) -> Range<f64> {
        let Some(band) = self.band_of(tile).map(|band| &self.bands[band]) else { return 0.0..0.0 };
        let (_, top) = band.corner_of(tile.min(band.tiles.end - 1));
        (if top == band.first_row() { band.top } else { top })..top + f64::from(band.cell.y)
    }

    /// The tile that a reading key takes the cursor to, if this is one.
    pub fn tile_after(&self, action: Action, cursor: usize) -> Option<usize> {
        let last = self.bands.last()?.tiles.end - 1;
        let rows = |count: usize, is_down| (0..count).fold(cursor, |tile, _| self.row_step(tile, is_down));
        Some(match action {
            Action::Right => self
                .bands
                .iter()
                .find_map(|band| (cursor + 1 < band.tiles.end).then(|| band.tiles.start.max(cursor + 1)))
                .unwrap_or(last),
            Action::Left => self
                .bands
                .iter()
                .rfind(|band| band.tiles.start < cursor)
                .map_or(0, |band| band.tiles.end.min(cursor) - 1),
            Action::Down => rows(1, true),
            Action::Up => rows(1, false),
            Action::ReadOn(way) => rows(3, way.sign() > 0.0),
            Action::First => 0,
            Action::Last => last,
            _ => return None,
        })
    }

    /// The nearest tile in the row below or above.
    fn row_step(&self, tile: usize, is_down: bool) -> usize {
        let Some(index) = self.band_of(tile) else { return tile };
        let band = &self.bands[index];
        let row = (tile - band.tiles.start) / band.columns;
        let rows = |band: &Band<'_>| band.tiles.len().div_ceil(band.columns);
        let target = match is_down {
            true if row + 1 < rows(band) => Some((band, row + 1)),
            true => self.bands.get(index + 1).map(|next| (next, 0)),
            false if row > 0 => Some((band, row - 1)),
            false => index.checked_sub(1).map(|above| (&self.bands[above], rows(&self.bands[above]) - 1)),
        };
        let across = band.corner_of(tile).0 + band.cell.x.min(target.map_or(0.0, |(to, _)| to.cell.x)) / 2.0;
        target.map_or(tile, |(to, row)| {
            let column = ((across / to.cell.x) as usize).min(to.columns - 1);
            (to.tiles.start + row * to.columns + column).min(to.tiles.end - 1)
        })
    }
}
