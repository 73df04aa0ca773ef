//! From where the reader has laid the pages to a scene, with the best pictures at hand.

use eframe::egui::{self, Color32, FontId, Ui};
use glam::Vec2;

use super::words;
use crate::book::Layout;
use crate::geometry::Rect;
use crate::loader::Urgency;
use crate::reader::{FlyingLeaf, Focus, PageLayout, PlacedPage, Stack};
use crate::render::{Colour, Face, Leaf, Print, Quad};
use crate::session::TextState;
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::cards::ribbon;
use crate::ui::widgets::page_quads::{self, quads, want_tiles};
use crate::ui::widgets::text::Typesetter;

/// The edges of the leaves in a stack, from the page outwards, repeating.
const STACK_TONES: [Colour; 4] =
    [[150, 144, 132, 255], [222, 217, 205, 255], [178, 172, 160, 255], [205, 199, 187, 255]];
const PLACEHOLDER_INK: Color32 = Color32::from_rgb(0x55, 0x52, 0x5A);
/// The share of its light that guided view takes from the rest of the page.
const DIMMING: f32 = 0.8;
const RIBBON_PT: Vec2 = Vec2::new(17.0, 46.0);
/// Between a ribbon and the page's outer edge.
const RIBBON_INSET_PT: f32 = 14.0;
/// The darkness of each point's width of the book's shadow on a light desk, from the outside in.
const SHADOW_RINGS: [f32; 7] = [0.008, 0.016, 0.028, 0.044, 0.066, 0.1, 0.19];

pub fn draw(ui: &Ui, canvas: &mut Canvas, book: &ActiveBook, text: &TextState, layout: &PageLayout) {
    let reader = &book.reader;
    let area = reader.viewport().area;
    let shadow = if ui.visuals().dark_mode { Vec::new() } else { shadow(canvas, layout) };
    let under_pages = shadow.into_iter().chain(layout.stacks.iter().flat_map(stack_lines));
    canvas.scene.pages.extend(under_pages.filter_map(|quad| quad.clipped(area)));
    for placed in &layout.resting {
        let quads = marked_page(canvas, book, text, placed, area);
        canvas.scene.pages.extend(dimmed(quads, layout.focus));
        want_tiles(canvas, book, &layout.destination.unwrap_or(*placed), area, Urgency::Now);
        if layout.leaves.is_empty() {
            explain_failure(ui, canvas, book, placed, area);
        }
    }
    for (placed, region) in reader.upcoming() {
        want_tiles(canvas, book, &placed, region, Urgency::Ahead);
    }

    // In a riffle, no tile would come before its leaf had landed.
    for placed in layout.leaves.iter().filter(|_| layout.leaves.len() <= 2).flat_map(|leaf| &leaf.faces) {
        want_tiles(canvas, book, placed, placed.sheet, Urgency::Now);
    }
    canvas.scene.leaves = layout.leaves.iter().map(|flying| leaf(canvas, book, text, flying)).collect();
    canvas.scene.leaf_bounds = reader.pans().then_some(area);
}

/// What lies outside guided view's focus is drawn darker.
fn dimmed(quads: Vec<Quad>, focus: Option<Focus>) -> Vec<Quad> {
    let Some(Focus { lit, dimness, .. }) = focus else { return quads };
    let darker = |quad: Quad| {
        let [red, green, blue, alpha] = quad.colour;
        let [red, green, blue] = [red, green, blue].map(|level| (f32::from(level) * (1.0 - DIMMING * dimness)) as u8);
        Quad { colour: [red, green, blue, alpha], ..quad }
    };
    quads.into_iter().flat_map(|quad| quad.outside(lit).map(darker).chain(quad.clipped(lit))).collect()
}

/// With its ribbons, and the highlights on its words.
fn marked_page(canvas: &Canvas, book: &ActiveBook, text: &TextState, placed: &PlacedPage, clip: Rect) -> Vec<Quad> {
    let mut quads = quads(book, placed, clip, canvas.palette.raised);
    words::add_highlights(&mut quads, &words::highlights_on(text, book, placed));
    let Some(page) = placed.page else { return quads };
    let size = (RIBBON_PT * canvas.pixels_per_point).round();
    let inset = (RIBBON_INSET_PT * canvas.pixels_per_point).round();
    let whole = placed.page_rect;
    let is_verso = placed.gutter_x.is_some_and(|gutter_x| gutter_x > whole.centre().x);
    let left = if is_verso { whole.min.x + inset } else { whole.max.x - inset - size.x };
    let is_column = book.reader.layout() == Layout::Scroll;
    let levels = Some(page_quads::tone(book, placed).levels);
    for (spot, _) in book.bookmarks_on(page) {
        let top = if is_column {
            whole.min.y + (spot.share * whole.size().y).round()
        } else {
            placed.sheet.min.y.min(whole.min.y)
        };
        // In a column it may hang over onto the next page.
        let within = if is_column { clip } else { placed.sheet.intersect(clip) };
        let strands = ribbon(Rect::new(Vec2::new(left, top), size));
        quads.extend(strands.filter_map(|strand| Quad { levels, ..strand }.clipped(within)));
    }
    quads
}

fn leaf(canvas: &Canvas, book: &ActiveBook, text: &TextState, flying: &FlyingLeaf) -> Leaf {
    let [front, mut back] = flying.faces.map(|placed| face(canvas, book, text, &placed));
    if flying.is_one_sided {
        back = Face { shows_through: true, paper: front.levels.white, has_gutter: false, ..front.clone() };
    }
    let FlyingLeaf { bend, spine, size, opacity, .. } = *flying;
    Leaf { bend, spine, size, direction: book.reader.mode().direction.sign(), faces: [front, back], opacity }
}

fn face(canvas: &Canvas, book: &ActiveBook, text: &TextState, placed: &PlacedPage) -> Face {
    let page = placed.page.map(|position| book.page(position));
    let is_marked =
        page.is_some_and(|page| book.is_bookmarked(page)) || !words::highlights_on(text, book, placed).is_empty();
    let print = if is_marked || page_quads::has_tiles(book, placed) {
        let at_corner = placed.translate(-placed.sheet.min);
        let at_corner = PlacedPage {
            page_rect: at_corner.page_rect.round(),
            sheet: at_corner.sheet.round(),
            gutter_x: at_corner.gutter_x.map(f32::round),
            ..at_corner
        };
        Print::Pieces(marked_page(canvas, book, text, &at_corner, at_corner.sheet), placed.sheet)
    } else {
        let texture = page.and_then(|page| book.loader.best(page.id));
        texture.map_or(Print::None, |texture| Print::Picture(texture.clone(), placed.page_rect))
    };
    let tone = page_quads::tone(book, placed);
    // A zoomed page may turn about the window's edge, far from its gutter.
    let has_gutter = placed.gutter_x.is_some_and(|gutter_x| gutter_x.abs() < 1.0);
    Face { print, shows_through: false, paper: tone.margin, levels: tone.levels, has_gutter }
}

/// White pages would melt into a light desk without it.
fn shadow(canvas: &Canvas, layout: &PageLayout) -> Vec<Quad> {
    let stacks = layout.stacks.iter().flat_map(stack_lines).map(|line| line.rect);
    let with_stack = |placed: &PlacedPage| {
        let is_beside =
            |line: &Rect| !line.intersect(placed.sheet.expand(Vec2::X * placed.sheet.size() / 4.0)).is_empty();
        stacks.clone().filter(is_beside).fold(placed.sheet, Rect::union)
    };
    let outlines: Vec<_> = layout.resting.iter().map(with_stack).collect();
    let unit = canvas.pixels_per_point.round().max(1.0);
    let mut quads = Vec::new();
    for (ring, darkness) in SHADOW_RINGS.into_iter().enumerate() {
        let colour = canvas.palette.desk.lerp_to_gamma(Color32::BLACK, darkness).to_array();
        let reach = (SHADOW_RINGS.len() - ring) as f32 * unit;
        for outline in &outlines {
            let ring = outline.expand(Vec2::splat(reach));
            // The light comes from above.
            let ring = Rect { min: ring.min + Vec2::Y * (reach / 2.0).floor(), ..ring };
            quads.extend(Quad::solid(ring, colour).outside(outline.expand(Vec2::splat(-2.0 * unit))));
        }
    }
    quads
}

fn explain_failure(ui: &Ui, canvas: &Canvas, book: &ActiveBook, placed: &PlacedPage, area: Rect) {
    let Some(page) = placed.page.map(|position| book.page(position)) else { return };
    let Some(error) = book.loader.failure(page.id) else { return };
    let sheet = canvas.points(placed.sheet.intersect(area));
    let colour = if book.adjustments().inverted { Color32::LIGHT_GRAY } else { PLACEHOLDER_INK };
    let typesetter = Typesetter { ui, font: FontId::proportional(15.0), colour };
    let texts = [page.name.to_string(), error.to_string()];
    let [name, cause] = texts.each_ref().map(|text| typesetter.paragraph(text, 0.8 * sheet.width()));
    let painter = ui.painter().with_clip_rect(sheet);
    painter.galley(sheet.center() - egui::vec2(name.size().x / 2.0, name.size().y + 9.0), name, colour);
    painter.galley(sheet.center() + egui::vec2(-cause.size().x / 2.0, 9.0), cause, colour);

    let id = ui.scope_id().with(("failure", page.id, placed.sheet.min.x as i32));
    let response = ui.interact(sheet, id, egui::Sense::hover());
    let described = || crate::display::shortened(&texts.join("\n\n")).into_owned();
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, described()));
}

/// Each edge is a little shorter than the one before, as if further from the eye.
fn stack_lines(stack: &Stack) -> impl Iterator<Item = Quad> + Clone {
    (0..stack.thickness.abs() as usize).map(move |line| {
        let out = line as f32;
        let inset = (line as f32 * 0.5 + 1.0).floor();
        let corner = stack.corner + Vec2::new(if stack.thickness > 0.0 { out } else { -out - 1.0 }, inset);
        let rect = Rect::new(corner, Vec2::new(1.0, stack.height - 2.0 * inset));
        Quad::solid(rect, STACK_TONES[line % STACK_TONES.len()])
    })
}
