//! The large picture of the thumbnail that the pointer is on.

use eframe::egui;
use glam::Vec2;

use crate::book::Position;
use crate::geometry::Rect;
use crate::reader::Spot;
use crate::render::Quad;
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::page_quads::Miniature;

const LARGEST_PT: Vec2 = Vec2::new(620.0, 440.0);
const STRIP_WIDTH_PT: f32 = 260.0;
const MARGIN_PT: f32 = 14.0;

/// A thumbnail that the pointer is on.
#[derive(Clone, Copy)]
pub struct Hovered {
    pub page: Position,
    pub cell: egui::Rect,
    /// How far down the cell the pointer is, which leads through a webtoon's strip.
    pub depth: f32,
}

/// `free` is the part of the window beside the strip.
pub fn draw(canvas: &mut Canvas, book: &ActiveBook, hovered: Hovered, free: egui::Rect) {
    let scale = canvas.pixels_per_point;
    let free = canvas.pixels(free.shrink(MARGIN_PT));
    let is_tall = book.reader.shape(hovered.page).is_tall();
    let largest = if is_tall { LARGEST_PT.with_x(STRIP_WIDTH_PT) } else { LARGEST_PT };
    let room = (largest * scale).min(free.size()).floor().max(Vec2::ONE);
    let miniature = Miniature::new(book, Spot { page: hovered.page, share: hovered.depth }, room);
    let beside = canvas.pixel(hovered.cell.center()) - miniature.size() / 2.0;
    let rect = Rect::new(beside.min(free.max - miniature.size()).max(free.min).round(), miniature.size());

    let line = scale.round().max(1.0);
    let palette = canvas.palette;
    for (lines, colour) in [(8.0, palette.quiet_text), (7.0, palette.surface), (1.0, palette.edge)] {
        canvas
            .scene
            .overlay
            .extend(Quad::solid(rect.expand(Vec2::splat(lines * line)), colour.to_array()).outside(rect));
    }
    let quads = miniature.draw(canvas, book, rect.min, rect);
    canvas.scene.overlay.extend(quads);
}
