//! From where the reader has laid the pages to a scene, with the best pictures at hand.

use eframe::egui::{self, Color32, FontId, Ui};
use glam::Vec2;

use super::Reading;
use crate::book::Bounds;
use crate::geometry::Rect;
use crate::loader::{Key, Kind, Tile, Urgency, Want};
use crate::reader::{PageLayout, PlacedPage, Stack};
use crate::render::{Colour, Face, Leaf, PAPER, Quad};
use crate::ui::canvas::Canvas;

const LOUPE_PT: Vec2 = Vec2::new(420.0, 300.0);
const LOUPE_POWER: f32 = 2.5;
/// The edges of the leaves in a stack, from the page outwards, repeating.
const STACK_TONES: [Colour; 4] =
    [[150, 144, 132, 255], [222, 217, 205, 255], [178, 172, 160, 255], [205, 199, 187, 255]];
const PLACEHOLDER_INK: Color32 = Color32::from_rgb(0x55, 0x52, 0x5A);

impl Reading {
    pub fn compose(&mut self, ui: &Ui, canvas: &mut Canvas, page_layout: &PageLayout) {
        let area = self.reader.stage().area;
        canvas
            .scene
            .pages
            .extend(page_layout.stacks.iter().flat_map(stack_lines).filter_map(|quad| quad.clipped(area)));
        for placed in &page_layout.resting {
            let quads = self.quads(placed, area, canvas.palette.raised);
            canvas.scene.pages.extend(quads);
            self.want_tiles(placed, area, Urgency::Now);
            if page_layout.leaves.is_empty() {
                self.explain_failure(ui, canvas, placed, area);
            }
        }
        if self.reader.pans() {
            self.reader.upcoming().iter().for_each(|(placed, region)| self.want_tiles(placed, *region, Urgency::Ahead));
        }
        let face = |placed: PlacedPage| {
            let texture = placed.page.and_then(|page| self.loader.best(self.page(page).id));
            Face {
                picture: texture.map(|texture| (texture.clone(), placed.page_rect)),
                has_gutter: placed.gutter_x.is_some(),
            }
        };
        let direction = self.reader.mode().direction.sign();
        canvas.scene.leaves.extend(page_layout.leaves.iter().map(|leaf| Leaf {
            bend: leaf.bend,
            spine: leaf.spine,
            size: leaf.size,
            direction,
            faces: leaf.faces.map(face),
            opacity: leaf.opacity,
        }));
    }

    /// Shows what lies around `pointer` larger, and from the scan's own detail.
    pub fn compose_loupe(&mut self, canvas: &mut Canvas, page_layout: &PageLayout, pointer: Vec2) {
        let glass = Rect::snapped_about(pointer, (LOUPE_PT * canvas.pixels_per_point).round());
        let rim = glass.expand(Vec2::splat((2.0 * canvas.pixels_per_point).round()));
        canvas.scene.overlay.extend([
            Quad::solid(rim, canvas.palette.accent.to_array()),
            Quad::solid(glass, canvas.palette.desk.to_array()),
        ]);
        let enlarged = |rect: Rect| {
            Rect::new(((rect.min - pointer) * LOUPE_POWER + pointer).round(), (rect.size() * LOUPE_POWER).round())
        };
        for placed in &page_layout.resting {
            let placed = PlacedPage {
                page_rect: enlarged(placed.page_rect),
                sheet: enlarged(placed.sheet),
                gutter_x: None,
                ..*placed
            };
            canvas.scene.overlay.extend(self.quads(&placed, glass, canvas.palette.raised));
            if page_layout.leaves.is_empty() {
                self.want_tiles(&placed, glass, Urgency::Now);
                self.want_tiles(&placed, glass.expand(glass.size()), Urgency::Ahead);
            }
        }
    }

    /// The tiles of `region`, if the page is shown at another size than its picture's.
    fn tiles(&self, placed: &PlacedPage, region: Rect) -> Vec<Key> {
        let Some(position) = placed.page else { return Vec::new() };
        let page = self.page(position).id;
        let size = placed.page_rect.size().round();
        if !self.shapes.contains_key(&page) || size == self.reader.stage().bounds().fit(self.reader.shape(position)) {
            return Vec::new();
        }
        let region = region.intersect(placed.sheet).translate(-placed.page_rect.min);
        Tile::covering(size.as_uvec2(), region).map(|tile| Key { page, kind: Kind::Tile(tile) }).collect()
    }

    fn want_tiles(&mut self, placed: &PlacedPage, region: Rect, urgency: Urgency) {
        let want = |key| Want { key, bounds: Bounds::of(Vec2::ONE), is_draft: false, urgency };
        let wants: Vec<_> = self.tiles(placed, region).into_iter().map(want).collect();
        self.extra_wants.extend(wants);
    }

    fn quads(&self, placed: &PlacedPage, clip: Rect, waiting: Color32) -> Vec<Quad> {
        let page =
            placed.page.map(|position| self.page(position).id).filter(|&page| self.loader.failure(page).is_none());
        let mut quads = Vec::new();
        if page.is_none() || placed.sheet.intersect(placed.page_rect) != placed.sheet {
            quads.push(Quad::solid(placed.sheet, PAPER));
        }
        if let Some(page) = page {
            let whole = placed.page_rect;
            let tile_quad = |tile: Tile, texture| {
                let scale = whole.size() / tile.page_px.as_vec2();
                Quad::picture(
                    Rect { min: tile.rect().min * scale, max: tile.rect().max * scale }.translate(whole.min),
                    texture,
                )
            };
            let tiles = self.tiles(placed, clip);
            let arrived = |key: &Key| {
                if let Kind::Tile(tile) = key.kind {
                    Some(tile_quad(tile, self.loader.get(page, key.kind)?))
                } else {
                    None
                }
            };
            let sharp: Vec<_> = tiles.iter().filter_map(arrived).collect();
            if tiles.is_empty() || sharp.len() < tiles.len() {
                quads.push(
                    self.loader
                        .best(page)
                        .map_or(Quad::solid(whole, waiting.to_array()), |texture| Quad::picture(whole, texture)),
                );
            }
            if sharp.len() < tiles.len() {
                let stand_ins = self.loader.stand_in_tiles(page, whole.size().round().as_uvec2());
                quads.extend(stand_ins.into_iter().map(|(tile, texture)| tile_quad(tile, texture)));
            }
            quads.extend(sharp);
        }
        let shaded = |quad: Quad| Quad { gutter_x: placed.gutter_x, ..quad }.clipped(placed.sheet.intersect(clip));
        quads.into_iter().filter_map(shaded).collect()
    }

    fn explain_failure(&self, ui: &Ui, canvas: &Canvas, placed: &PlacedPage, area: Rect) {
        let Some(page) = placed.page.map(|position| self.page(position)) else { return };
        let Some(error) = self.loader.failure(page.id) else { return };
        let sheet = canvas.points(placed.sheet.intersect(area));
        let text = format!("{}\n\n{error}", page.name);
        let mut job = egui::text::LayoutJob::simple(
            text.clone(),
            FontId::proportional(15.0),
            PLACEHOLDER_INK,
            0.8 * sheet.width(),
        );
        job.halign = egui::Align::Center;
        let galley = ui.painter().layout_job(job);
        ui.painter().with_clip_rect(sheet).galley(
            sheet.center() - egui::Vec2::Y * galley.size().y / 2.0,
            galley,
            PLACEHOLDER_INK,
        );
        let response = ui.interact(
            sheet,
            ui.scope_id().with(("failure", page.id, placed.sheet.min.x as i32)),
            egui::Sense::hover(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
    }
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
