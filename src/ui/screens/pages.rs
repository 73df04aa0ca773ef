//! From where the reader has laid the pages to a scene, with the best pictures at hand.

use eframe::egui::{self, Color32, FontId, Ui};
use glam::Vec2;

use crate::book::{Bounds, PageId};
use crate::display::shortened;
use crate::geometry::Rect;
use crate::loader::{Key, Kind, Tile, Urgency, Want};
use crate::reader::{PageLayout, PlacedPage, Stack};
use crate::render::{Colour, Face, Leaf, PAPER, Quad, Texture};
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;

const LOUPE_PT: Vec2 = Vec2::new(420.0, 300.0);
const LOUPE_POWER: f32 = 2.5;
/// The edges of the leaves in a stack, from the page outwards, repeating.
const STACK_TONES: [Colour; 4] =
    [[150, 144, 132, 255], [222, 217, 205, 255], [178, 172, 160, 255], [205, 199, 187, 255]];
const PLACEHOLDER_INK: Color32 = Color32::from_rgb(0x55, 0x52, 0x5A);

pub fn draw(ui: &Ui, canvas: &mut Canvas, book: &ActiveBook, layout: &PageLayout) {
    let area = book.reader.viewport().area;
    let stacks = layout.stacks.iter().flat_map(stack_lines);
    canvas.scene.pages.extend(stacks.filter_map(|quad| quad.clipped(area)));
    for placed in &layout.resting {
        canvas.scene.pages.extend(quads(book, placed, area, canvas.palette.raised));
        want_tiles(canvas, book, placed, area, Urgency::Now);
        if layout.leaves.is_empty() {
            explain_failure(ui, canvas, book, placed, area);
        }
    }
    if book.reader.pans() {
        for (placed, region) in book.reader.upcoming() {
            want_tiles(canvas, book, &placed, region, Urgency::Ahead);
        }
    }

    let face = |placed: PlacedPage| {
        let texture = placed.page.and_then(|page| book.loader.best(book.page(page).id));
        Face {
            picture: texture.map(|texture| (texture.clone(), placed.page_rect)),
            has_gutter: placed.gutter_x.is_some(),
        }
    };
    let direction = book.reader.mode().direction.sign();
    canvas.scene.leaves.extend(layout.leaves.iter().map(|leaf| Leaf {
        bend: leaf.bend,
        spine: leaf.spine,
        size: leaf.size,
        direction,
        faces: leaf.faces.map(face),
        opacity: leaf.opacity,
    }));
}

/// Shows what lies around `pointer` larger, and from the scan's own detail.
pub fn draw_loupe(canvas: &mut Canvas, book: &ActiveBook, layout: &PageLayout, pointer: Vec2) {
    let glass = Rect::snapped_about(pointer, (LOUPE_PT * canvas.pixels_per_point).round());
    let rim = glass.expand(Vec2::splat((2.0 * canvas.pixels_per_point).round()));
    canvas.scene.overlay.push(Quad::solid(rim, canvas.palette.accent.to_array()));
    canvas.scene.overlay.push(Quad::solid(glass, canvas.palette.desk.to_array()));
    let enlarged = |rect: Rect| {
        Rect::new(((rect.min - pointer) * LOUPE_POWER + pointer).round(), (rect.size() * LOUPE_POWER).round())
    };
    for placed in &layout.resting {
        let placed = PlacedPage {
            page_rect: enlarged(placed.page_rect),
            sheet: enlarged(placed.sheet),
            gutter_x: None,
            ..*placed
        };
        canvas.scene.overlay.extend(quads(book, &placed, glass, canvas.palette.raised));
        if layout.leaves.is_empty() {
            want_tiles(canvas, book, &placed, glass, Urgency::Now);
            want_tiles(canvas, book, &placed, glass.expand(glass.size()), Urgency::Ahead);
        }
    }
}

/// The tiles of `region`, if the page is shown at another size than its picture's.
fn tiles(book: &ActiveBook, placed: &PlacedPage, region: Rect) -> Vec<(PageId, Tile)> {
    let Some(position) = placed.page else { return Vec::new() };
    let page = book.page(position).id;
    let size = placed.page_rect.size().round();
    if book.reader.known_shape(page).is_none_or(|shape| size == book.reader.picture_bounds().fit(shape)) {
        return Vec::new();
    }
    let region = region.intersect(placed.sheet).translate(-placed.page_rect.min);
    Tile::covering(size.as_uvec2(), region).map(|tile| (page, tile)).collect()
}

fn want_tiles(canvas: &mut Canvas, book: &ActiveBook, placed: &PlacedPage, region: Rect, urgency: Urgency) {
    for (page, tile) in tiles(book, placed, region) {
        let key = Key { page, kind: Kind::Tile(tile) };
        canvas.wants.push(Want { key, bounds: Bounds::of(Vec2::ONE), is_draft: false, urgency });
    }
}

/// A resting page, back to front: paper, its whole picture, tiles of another zoom, and its own tiles.
fn quads(book: &ActiveBook, placed: &PlacedPage, clip: Rect, waiting: Color32) -> Vec<Quad> {
    let loader = &book.loader;
    let page = placed.page.map(|position| book.page(position).id).filter(|&page| loader.failure(page).is_none());
    let mut quads = Vec::new();
    if page.is_none() || placed.sheet.intersect(placed.page_rect) != placed.sheet {
        quads.push(Quad::solid(placed.sheet, PAPER));
    }
    if let Some(page) = page {
        let whole = placed.page_rect;
        let tiles = tiles(book, placed, clip);
        let arrived = |&(_, tile): &(PageId, Tile)| Some(tile_quad(whole, tile, loader.get(page, Kind::Tile(tile))?));
        let sharp: Vec<_> = tiles.iter().filter_map(arrived).collect();
        let lacks_tiles = sharp.len() < tiles.len();
        if tiles.is_empty() || lacks_tiles {
            let picture = loader.best(page).map(|texture| Quad::picture(whole, texture));
            quads.push(picture.unwrap_or(Quad::solid(whole, waiting.to_array())));
        }
        if lacks_tiles {
            for (tile, texture) in loader.stand_in_tiles(page, whole.size().round().as_uvec2()) {
                quads.push(tile_quad(whole, tile, texture));
            }
        }
        quads.extend(sharp);
    }
    let shaded = |quad: Quad| Quad { gutter_x: placed.gutter_x, ..quad }.clipped(placed.sheet.intersect(clip));
    quads.into_iter().filter_map(shaded).collect()
}

fn tile_quad(page_rect: Rect, tile: Tile, texture: &Texture) -> Quad {
    let scale = page_rect.size() / tile.page_px.as_vec2();
    let within_page = Rect { min: tile.rect().min * scale, max: tile.rect().max * scale };
    Quad::picture(within_page.translate(page_rect.min), texture)
}

fn explain_failure(ui: &Ui, canvas: &Canvas, book: &ActiveBook, placed: &PlacedPage, area: Rect) {
    let Some(page) = placed.page.map(|position| book.page(position)) else { return };
    let Some(error) = book.loader.failure(page.id) else { return };
    let sheet = canvas.points(placed.sheet.intersect(area));
    let text = format!("{}\n\n{}", shortened(&page.name.to_string()), shortened(&error.to_string()));
    let font = FontId::proportional(15.0);
    let mut job = egui::text::LayoutJob::simple(text.clone(), font, PLACEHOLDER_INK, 0.8 * sheet.width());
    job.halign = egui::Align::Center;
    let galley = ui.painter().layout_job(job);
    let top = sheet.center() - egui::Vec2::Y * galley.size().y / 2.0;
    ui.painter().with_clip_rect(sheet).galley(top, galley, PLACEHOLDER_INK);

    let id = ui.scope_id().with(("failure", page.id, placed.sheet.min.x as i32));
    let response = ui.interact(sheet, id, egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
}

/// Each edge is a little shorter than the one before, as if further from the eye.
fn stack_lines(stack: &Stack) -> impl Iterator<Item = Quad> {
    (0..stack.thickness.abs() as usize).map(move |line| {
        let out = line as f32;
        let inset = (line as f32 * 0.5 + 1.0).floor();
        let corner = stack.corner + Vec2::new(if stack.thickness > 0.0 { out } else { -out - 1.0 }, inset);
        Quad::solid(
            Rect::new(corner, Vec2::new(1.0, stack.height - 2.0 * inset)),
            STACK_TONES[line % STACK_TONES.len()],
        )
    })
}
