//! The settings sheet. Each change takes effect, and is saved, at once.

use eframe::egui::{self, Ui};

use super::{Answer, buttons, choice_row, heading};
use crate::store::{Settings, Stored, Theme};

type Switch = fn(&mut Settings) -> &mut bool;

const SWITCHES: [(&str, Switch); 3] = [
    ("Animate turns", |settings| &mut settings.animation),
    ("Sparkles", |settings| &mut settings.sparkles),
    ("Shade the gutter", |settings| &mut settings.gutter_shade),
];

pub(super) fn show(ui: &mut Ui, stored: &mut Stored<Settings>) -> Option<Answer> {
    heading(ui, "Settings");
    let mut settings = stored.get().clone();
    egui::Grid::new("settings").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
        choice_row(
            ui,
            "Theme",
            &mut settings.theme,
            &[(Theme::System, "As the system"), (Theme::Dark, "Dark"), (Theme::Light, "Light")],
        );
        let label = ui.weak("Turn speed");
        let slider = egui::Slider::new(&mut settings.turn_speed, Settings::TURN_SPEEDS)
            .step_by(0.05)
            .fixed_decimals(2)
            .suffix("×");
        ui.add_enabled(settings.animation, slider).labelled_by(label.id);
        ui.end_row();
        for (name, switch) in SWITCHES {
            ui.label("");
            if ui.checkbox(switch(&mut settings), name).changed() {
                let is_on = *switch(&mut settings);
                stored.change(move |settings| *switch(settings) = is_on);
            }
            ui.end_row();
        }
    });
    // One change for each setting, so that another window's changes to the others stand.
    let Settings { theme, turn_speed, .. } = settings;
    if theme != stored.get().theme {
        stored.change(move |settings| settings.theme = theme);
    }
    if turn_speed != stored.get().turn_speed {
        stored.change(move |settings| settings.turn_speed = turn_speed);
    }
    buttons(ui, &["Close"]).map(|_| Answer::Nothing)
}
