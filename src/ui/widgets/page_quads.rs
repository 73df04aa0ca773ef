//! A page at any size and place, from the best pictures at hand. The book, the loupe and the previews all use this.

use eframe::egui::Color32;
use glam::Vec2;

use super::canvas::Canvas;
use crate::book::{Bounds, PageId, Tone};
use crate::geometry::Rect;
use crate::loader::{Key, Kind, Tile, Urgency, Want};
use crate::reader::PlacedPage;
use crate::render::{Quad, Texture, opaque};
use crate::ui::ActiveBook;

/// The colour of the paper around a page, or of blank paper, and the levels to adjust it by.
pub fn tone(book: &ActiveBook, placed: &PlacedPage) -> Tone {
    let tone_of = |page| book.loader.tone(book.page(page).id);
    let facing = placed.facing.and_then(tone_of).map(|tone| Tone { margin: tone.ground, ..tone });
    placed.page.and_then(tone_of).or(facing).unwrap_or_default()
}

/// The tiles of `region`, if the page is shown at another size than its picture's.
fn tiles(book: &ActiveBook, placed: &PlacedPage, region: Rect) -> Vec<(PageId, Tile)> {
    let Some(position) = placed.page else { return Vec::new() };
    let page = book.page(position).id;
    let size = placed.page_rect.size().round();
    let has_own_size =
        book.reader.known_shape(page).is_none_or(|shape| size == book.reader.picture_bounds().fit(shape));
    if has_own_size || book.loader.frame(page).is_some() {
        return Vec::new();
    }
    let region = region.intersect(placed.sheet).translate(-placed.page_rect.min);
    Tile::covering(size.as_uvec2(), region).map(|tile| (page, tile)).collect()
}

/// Whether any of what lies on the sheet would come from a tile.
pub fn has_tiles(book: &ActiveBook, placed: &PlacedPage) -> bool {
    tiles(book, placed, placed.sheet).into_iter().any(|(page, tile)| book.loader.get(page, Kind::Tile(tile)).is_some())
}

pub fn want_tiles(canvas: &mut Canvas, book: &ActiveBook, placed: &PlacedPage, region: Rect, urgency: Urgency) {
    for (page, tile) in tiles(book, placed, region) {
        let key = Key { page, kind: Kind::Tile(tile) };
        canvas.wants.push(Want { key, bounds: Bounds::of(Vec2::ONE), is_draft: false, urgency });
    }
}

/// A flat page, back to front: paper, its whole picture, tiles of another zoom, and its own tiles.
pub fn quads(book: &ActiveBook, placed: &PlacedPage, clip: Rect, waiting: Color32) -> Vec<Quad> {
    let loader = &book.loader;
    let tone = tone(book, placed);
    let page = placed.page.map(|position| book.page(position).id).filter(|&page| loader.failure(page).is_none());
    let whole = page.map_or(Rect::default(), |_| placed.page_rect);
    let mut quads: Vec<_> = Quad::solid(placed.sheet, opaque(tone.margin)).outside(whole).collect();
    let mut placeholder = None;
    if let Some(page) = page {
        let tiles = tiles(book, placed, clip);
        let arrived = |&(_, tile): &(PageId, Tile)| Some(tile_quad(whole, tile, loader.get(page, Kind::Tile(tile))?));
        let sharp: Vec<_> = tiles.iter().filter_map(arrived).collect();
        let lacks_tiles = sharp.len() < tiles.len();
        if tiles.is_empty() || lacks_tiles {
            match loader.best(page) {
                Some(texture) => quads.push(Quad::picture(whole, texture)),
                None => placeholder = Some(Quad::solid(whole, waiting.to_array())),
            }
        }
        if lacks_tiles {
            for (tile, texture) in loader.stand_in_tiles(page, whole.size().round().as_uvec2()) {
                quads.push(tile_quad(whole, tile, texture));
            }
        }
        quads.extend(sharp);
    }
    let adjusted = quads.into_iter().map(|quad| Quad { levels: Some(tone.levels), ..quad });
    let shaded = |quad: Quad| Quad { gutter_x: placed.gutter_x, ..quad }.clipped(placed.sheet.intersect(clip));
    placeholder.into_iter().chain(adjusted).filter_map(shaded).collect()
}

fn tile_quad(page_rect: Rect, tile: Tile, texture: &Texture) -> Quad {
    let scale = page_rect.size() / tile.page_px.as_vec2();
    let within_page = Rect { min: tile.rect().min * scale, max: tile.rect().max * scale };
    Quad::picture(within_page.translate(page_rect.min), texture)
}

/// A page that is shown small, apart from the book.
#[derive(Clone, Copy)]
pub struct Miniature {
    placed: PlacedPage,
}

impl Miniature {
    /// The page at `spot`, fitted to a room of this size. Of a webtoon's strip, it is the stretch from that spot on.
    pub fn new(book: &ActiveBook, spot: crate::reader::Spot, room: Vec2) -> Self {
        let shape = book.reader.shape(spot.page);
        let size =
            crate::geometry::fit(shape.size.as_vec2(), if shape.is_tall() { room.with_y(f32::INFINITY) } else { room });
        let sheet = Rect::new(Vec2::ZERO, size.min(room));
        let top = (spot.share * size.y).round().min(size.y - sheet.size().y).max(0.0);
        let placed = PlacedPage::of_page(Some(spot.page), Rect::new(Vec2::NEG_Y * top, size));
        Self { placed: PlacedPage { sheet, ..placed } }
    }

    pub fn size(self) -> Vec2 {
        self.placed.sheet.size()
    }

    /// Its quads with its top left corner at `corner`. What they lack is asked for.
    pub fn draw(self, canvas: &mut Canvas, book: &ActiveBook, corner: Vec2, clip: Rect) -> Vec<Quad> {
        let placed = self.placed.translate(corner.round());
        want_tiles(canvas, book, &placed, clip, Urgency::Now);
        if let Some(page) = placed.page {
            // This brings the page's shape, and for most books the whole picture is at the size of no tile.
            canvas.want_thumbnail(book.page(page).id);
        }
        quads(book, &placed, clip, canvas.palette.raised)
    }
}
