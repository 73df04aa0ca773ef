//! What dialogs are put together from.

use eframe::egui::{self, Color32, Key, Rect, Response, Ui};
use lucide_icons::Icon;

use crate::display::shortened;
use crate::ui::widgets::controls::primary_button;
use crate::ui::widgets::text::{self, Typesetter};
use crate::ui::widgets::theme::{self, Palette};

/// Room for any path. Pasting more would only stall the window.
const LONGEST_TYPED: usize = 4096;
/// The room of the icon in a row of a list.
const ICON_PT: f32 = 23.0;

pub fn heading(ui: &mut Ui, title: &str) {
    ui.heading(shortened(title));
    ui.add_space(6.0);
}

pub fn ask<T: Clone>(ui: &mut Ui, title: &str, text: &str, choices: &[(&str, T)]) -> Option<T> {
    heading(ui, title);
    text::wrapped(ui, text);
    buttons(ui, choices)
}

/// Returns the value of the button that was chosen. The first is the one that Enter gives, and stands at the right.
pub fn buttons<T: Clone>(ui: &mut Ui, choices: &[(&str, T)]) -> Option<T> {
    ui.add_space(10.0);
    let takes_enter = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let mut chosen = takes_enter.then_some(0);
    // They are measured and then added from left to right, since Tab follows that order.
    let around_text = 2.0 * ui.spacing().button_padding.x + ui.spacing().item_spacing.x;
    let widths = choices.iter().map(|(text, _)| Typesetter::body(ui).line(text, f32::INFINITY).size().x + around_text);
    let width = widths.sum::<f32>() - ui.spacing().item_spacing.x;
    ui.horizontal_wrapped(|ui| {
        ui.add_space((ui.available_width() - width - 1.0).max(0.0));
        for (index, &(text, _)) in choices.iter().enumerate().rev() {
            let button = if index == 0 { primary_button(ui, text) } else { ui.button(text) };
            if button.clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen.map(|index| choices[index].1.clone())
}

/// Why the last answer was not taken, if it was not.
pub fn show_complaint(ui: &mut Ui, complaint: Option<&str>) {
    if let Some(text) = complaint {
        ui.colored_label(Palette::of(ui.visuals()).warning, text);
    }
}

/// A line of text to type in. Right-to-left words stand in their order, except while it has the focus: egui's
/// cursor can follow only the order of typing.
pub fn field(ui: &mut Ui, id: egui::Id, text: &mut String, hint: &str, is_secret: bool) -> Response {
    let is_reordered = !is_secret && text::needs_reordering(text) && !ui.memory(|memory| memory.has_focus(id));
    let mut reorder = |ui: &Ui, text: &dyn egui::TextBuffer, _| Typesetter::body(ui).line(text.as_str(), f32::INFINITY);
    let field = egui::TextEdit::singleline(text).id(id).hint_text(hint).password(is_secret).char_limit(LONGEST_TYPED);
    let field = field.margin(egui::vec2(8.0, 6.0)).desired_width(f32::INFINITY);
    ui.add(if is_reordered { field.layouter(&mut reorder) } else { field })
}

/// Such a field, in a row of a list.
pub fn field_in(ui: &mut Ui, rect: Rect, id: egui::Id, text: &mut String, hint: &str) -> Response {
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    ui.visuals_mut().extreme_bg_color = Palette::of(ui.visuals()).desk;
    field(&mut ui, id, text, hint, false)
}

/// Paints a row of a list: an icon, text that is cut to fit, and a number. Text that is cut has a tooltip.
pub fn list_row(
    ui: &Ui,
    response: Response,
    rect: Rect,
    (icon, colour): (Icon, Color32),
    text: &str,
    number: &str,
) -> Response {
    let palette = Palette::of(ui.visuals());
    let icon = Typesetter { ui, font: theme::icon_font(15.0), colour }.line(&icon.unicode().to_string(), rect.width());
    let number = Typesetter { colour: palette.quiet_text, ..Typesetter::body(ui) }.line(number, rect.width());
    let number_left = rect.width() - number.size().x;
    let line = Typesetter::body(ui).line(text, number_left - ICON_PT - 12.0);
    let is_cut = line.elided;
    for (left, galley) in [(0.0, icon), (ICON_PT, line), (number_left, number)] {
        ui.painter().galley(rect.left_center() + egui::vec2(left, -galley.size().y / 2.0), galley, palette.text);
    }
    if is_cut { text::with_tooltip(response, text) } else { response }
}

/// Whether Enter was just pressed in this field.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

pub fn focus_once(ui: &Ui, field: &egui::Response, wants_focus: &mut bool) {
    // A dialog's first pass only measures it, and focus given then is lost.
    if !ui.is_sizing_pass() && std::mem::take(wants_focus) {
        field.request_focus();
    }
}

/// A labelled row of a two-column grid, with one of a few values chosen.
pub fn choice_row<T: PartialEq + Copy>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    ui.weak(label);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for &(choice, name) in choices {
            ui.selectable_value(value, choice, name);
        }
    });
    ui.end_row();
}
