//! The help sheet: every command with its keys, which a click remaps.

use eframe::egui::{self, Key, RichText, Ui};

use super::{Answer, buttons, heading};
use crate::store::{Settings, Stored};
use crate::ui::commands::{Entry, GROUPS};
use crate::ui::controls::named;
use crate::ui::keymap::{self, Keymap};
use crate::ui::theme::{self, Palette};

const COLUMN_PT: f32 = 300.0;

pub(super) fn show(
    ui: &mut Ui,
    most_height: f32,
    remapping: &mut Option<&'static str>,
    settings: &mut Stored<Settings>,
    keymap: &Keymap,
) -> Option<Answer> {
    if let Some(name) = *remapping {
        let is_modifier =
            |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
        let pressed =
            ui.input(|input| input.events.iter().filter_map(keymap::pressed).find(|it| !is_modifier(it.logical_key)));
        if let Some(shortcut) = pressed {
            *remapping = None;
            ui.input_mut(|input| input.events.clear());
            if shortcut.logical_key != Key::Escape {
                let key = keymap::spell(shortcut);
                settings.change(move |settings| {
                    settings.keys.values_mut().for_each(|keys| keys.retain(|other| *other != key));
                    settings.keys.insert(name.into(), vec![key.clone()]);
                });
            }
        }
    }
    heading(ui, "Keys");
    ui.weak("Drag a page to turn it, or along a page stack to riffle. To change a key, choose it and press another.");
    let columns = ((ui.available_width() / COLUMN_PT) as usize).clamp(1, 3);
    egui::ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height.min(720.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.columns(columns, |columns| {
            for (title, entries) in GROUPS {
                let Some(ui) =
                    columns.iter_mut().min_by(|a, b| a.min_rect().height().total_cmp(&b.min_rect().height()))
                else {
                    return;
                };
                ui.add_space(12.0);
                ui.label(RichText::new(title).font(theme::strong_font(12.5)).color(Palette::of(ui.visuals()).accent));
                ui.add_space(4.0);
                entries.iter().for_each(|entry| row(ui, entry, remapping, keymap));
            }
        });
    });
    match buttons(ui, &["Close", "Restore the standard keys"])? {
        0 => Some(Answer::Nothing),
        _ => {
            settings.change(|settings| settings.keys.clear());
            None
        }
    }
}

fn row(ui: &mut Ui, entry: &'static Entry, remapping: &mut Option<&'static str>, keymap: &Keymap) {
    let is_waiting = *remapping == Some(entry.name);
    let keys = if is_waiting {
        "Press a key".into()
    } else {
        keymap.keys(entry.command).take(2).collect::<Vec<_>>().join("   ")
    };
    let button = egui::Button::selectable(is_waiting, entry.label.trim_end_matches('…')).shortcut_text(&keys);
    let response = ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), 0.0)));
    if named(response, &format!("{}: {keys}", entry.label), None).clicked() {
        *remapping = Some(entry.name);
    }
}
