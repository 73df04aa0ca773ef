//! A page's words on the screen: highlights on them, links under the pointer, and their text for screen readers.

use eframe::egui::{self, CursorIcon, Ui};
use glam::Vec2;

use crate::geometry::Rect;
use crate::reader::{PageLayout, PlacedPage};
use crate::render::{Colour, Quad};
use crate::session::{Highlight, TextState};
use crate::text::Target;
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;

/// What a page is multiplied by, as under a marker pen.
fn tint(highlight: Highlight) -> Colour {
    match highlight {
        Highlight::Hit => [255, 226, 92, 255],
        Highlight::CurrentHit => [255, 160, 66, 255],
        Highlight::Selected => [160, 200, 255, 255],
    }
}

pub fn highlights_on(text: &TextState, book: &ActiveBook, placed: &PlacedPage) -> Vec<(Rect, Highlight)> {
    let Some(position) = placed.page else { return Vec::new() };
    let transform = book.reader.transform_at(position, placed.page_rect);
    let on_screen = |(rect, highlight)| (transform.screen_from_fractions(rect).expand(Vec2::ONE).round(), highlight);
    text.highlights_on(position, book.page(position).id).into_iter().map(on_screen).collect()
}

/// Draws the marked parts of a page's quads again, tinted. So a highlight is as sharp as the page, and bends with its leaf.
pub fn add_highlights(quads: &mut Vec<Quad>, highlights: &[(Rect, Highlight)]) {
    let pictures: Vec<_> =
        quads.iter().filter(|quad| !highlights.is_empty() && quad.picture.is_some()).cloned().collect();
    for &(rect, highlight) in highlights {
        quads.extend(pictures.iter().filter_map(|quad| Quad { colour: tint(highlight), ..quad.clone() }.clipped(rect)));
    }
}

pub fn describe_open_pages(ui: &Ui, canvas: &Canvas, text: &TextState, book: &ActiveBook, layout: &PageLayout) {
    let mut placed: Vec<_> = layout.resting.iter().filter_map(|placed| Some((placed.page?, placed.sheet))).collect();
    placed.sort_by_key(|(position, _)| *position);
    placed.dedup_by_key(|(position, _)| *position);
    for (position, sheet) in placed {
        let page = book.page(position).id;
        if let Some(words) = text.of_page(page).filter(|words| words.has_words()) {
            let response = ui.interact(canvas.points(sheet), ui.scope_id().with(("words", page)), egui::Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, words.quote(words.whole())));
        }
    }
}

/// A screen reader says what each panel shows as guided view comes to it.
pub fn describe_panel(ui: &Ui, canvas: &Canvas, book: &ActiveBook, layout: &PageLayout) {
    let Some((lit, index)) = layout.focus.and_then(|focus| Some((focus.lit, focus.panel?))) else { return };
    let panels = book.current_page().panels();
    let words = panels.get(index).into_iter().flat_map(|panel| panel.words());
    let label = words.fold(format!("Panel {}.", index + 1), |label, (text, _)| label + " " + text);
    let response = ui.interact(canvas.points(lit), ui.scope_id().with("panel"), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &label));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_live(egui::accesskit::Live::Polite));
}

/// The pointer's shape, where it would not take the page. An outside link also shows its address.
pub fn cursor_at(ui: &Ui, text: &TextState, book: &ActiveBook, pointer: Vec2) -> Option<CursorIcon> {
    if text.is_selecting() || text.has_words() && ui.input(|input| input.modifiers.shift) {
        return Some(CursorIcon::Text);
    }
    let (_, link) = text.link_at(book, pointer)?;
    if let Target::Address(address) = &link.target {
        egui::Tooltip::always_open(
            ui.ctx().clone(),
            ui.layer_id(),
            ui.scope_id().with("link"),
            egui::PopupAnchor::Pointer,
        )
        .gap(14.0)
        .show(|ui| crate::ui::widgets::text::wrapped(ui, &crate::display::printable(address)));
    }
    Some(CursorIcon::PointingHand)
}
