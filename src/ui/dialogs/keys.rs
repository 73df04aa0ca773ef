//! The list of keys: every command with its keys, which a click remaps.

use eframe::egui::{self, Key, KeyboardShortcut, RichText, Ui};

use super::parts::{buttons, heading};
use crate::library::SettingChange;
use crate::session::{Answer, Command};
use crate::ui::input::commands::{Entry, GROUPS};
use crate::ui::input::keymap::{self, Keymap};
use crate::ui::widgets::controls::named;
use crate::ui::widgets::theme::{self, Palette};

const COLUMN_PT: f32 = 300.0;

pub fn show(
    ui: &mut Ui,
    most_height: f32,
    remapping: &mut Option<&'static str>,
    keymap: &Keymap,
    edits: &mut Vec<Command>,
) -> Option<Answer> {
    if let Some(command) = *remapping
        && let Some(shortcut) = take_key_press(ui)
    {
        *remapping = None;
        if shortcut.logical_key != Key::Escape {
            edits.push(Command::ChangeSetting(SettingChange::Remap { command, key: keymap::spell(shortcut) }));
        }
    }
    heading(ui, "Keys");
    ui.weak("Drag a page to turn it, or along a page stack to riffle. To change a key, choose it and press another.");
    let columns = ((ui.available_width() / COLUMN_PT) as usize).clamp(1, 3);
    egui::ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height.min(720.0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.columns(columns, |columns| fill_columns(columns, remapping, keymap));
    });

    let restores_keys = buttons(ui, &[("Close", false), ("Reset the keys", true)])?;
    if restores_keys {
        edits.push(Command::ChangeSetting(SettingChange::RestoreKeys));
        return None;
    }
    Some(Answer::Cancel)
}

/// Takes a key that was pressed away from the rest of the dialog.
fn take_key_press(ui: &Ui) -> Option<KeyboardShortcut> {
    let is_modifier = |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
    let pressed =
        ui.input(|input| input.events.iter().filter_map(keymap::pressed).find(|it| !is_modifier(it.logical_key)))?;
    ui.input_mut(|input| input.events.clear());
    Some(pressed)
}

fn fill_columns(columns: &mut [Ui], remapping: &mut Option<&'static str>, keymap: &Keymap) {
    for (title, entries) in GROUPS {
        let shortest = columns.iter_mut().min_by(|a, b| a.min_rect().height().total_cmp(&b.min_rect().height()));
        let Some(ui) = shortest else { return };
        ui.add_space(12.0);
        ui.label(RichText::new(title).font(theme::strong_font(12.5)).color(Palette::of(ui.visuals()).accent));
        ui.add_space(4.0);
        for entry in entries {
            row(ui, entry, remapping, keymap);
        }
    }
}

fn row(ui: &mut Ui, entry: &'static Entry, remapping: &mut Option<&'static str>, keymap: &Keymap) {
    let is_waiting = *remapping == Some(entry.name);
    let keys =
        if is_waiting { "Press a key".into() } else { keymap.keys(entry).take(2).collect::<Vec<_>>().join("   ") };
    let button = egui::Button::selectable(is_waiting, entry.label.trim_end_matches('…')).shortcut_text(&keys);
    let response = ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), 0.0)));
    if named(response, &format!("{}: {keys}", entry.label), None).clicked() {
        *remapping = Some(entry.name);
    }
}
