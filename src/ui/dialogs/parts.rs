//! What dialogs are put together from.

use eframe::egui::{self, Align, Key, Layout, Ui};

use crate::display::shortened;
use crate::ui::widgets::controls::primary_button;
use crate::ui::widgets::theme::Palette;

/// Room for any path. Pasting more would only stall the window.
const LONGEST_TYPED: usize = 4096;

pub fn heading(ui: &mut Ui, title: &str) {
    ui.heading(shortened(title));
    ui.add_space(6.0);
}

pub fn ask<T: Clone>(ui: &mut Ui, title: &str, text: &str, choices: &[(&str, T)]) -> Option<T> {
    heading(ui, title);
    ui.label(shortened(text));
    buttons(ui, choices)
}

/// Returns the value of the button that was chosen. The first is the one that Enter gives, and stands at the right.
pub fn buttons<T: Clone>(ui: &mut Ui, choices: &[(&str, T)]) -> Option<T> {
    ui.add_space(10.0);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let mut chosen = is_entered.then_some(0);
    let row = egui::vec2(ui.available_width(), 28.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        for (index, &(text, _)) in choices.iter().enumerate() {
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

pub fn field(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).char_limit(LONGEST_TYPED).margin(egui::vec2(8.0, 6.0)).desired_width(f32::INFINITY)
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
