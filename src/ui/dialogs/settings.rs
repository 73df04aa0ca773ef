//! The settings dialog. Each change takes effect, and is saved, at once.

use eframe::egui::{self, Ui};

use super::parts::{buttons, choice_row, heading};
use crate::book::{Direction, Fit, Layout, WholePage};
use crate::library::{SettingChange, Settings, StripPlace, Theme};
use crate::session::{Answer, Command};

const THEMES: [(Theme, &str); 3] = [(Theme::System, "As the system"), (Theme::Dark, "Dark"), (Theme::Light, "Light")];
const STRIP_PLACES: [(StripPlace, &str); 3] =
    [(StripPlace::Bottom, "Bottom"), (StripPlace::Left, "Left"), (StripPlace::Right, "Right")];
const DIRECTIONS: [(Option<Direction>, &str); 2] =
    [(None, "Left to right"), (Some(Direction::RightToLeft), "Right to left")];
const LAYOUTS: [(Option<Layout>, &str); 4] = [
    (None, "Two pages"),
    (Some(Layout::Single), "One page"),
    (Some(Layout::Scroll), "One column"),
    (Some(Layout::Panels), "Guided view"),
];
const WHOLE_PAGES: [(WholePage, &str); 3] =
    [(WholePage::First, "Whole page first"), (WholePage::Last, "Whole page last"), (WholePage::Never, "Only panels")];
const FITS: [(Option<Fit>, &str); 3] =
    [(None, "Page"), (Some(Fit::Width), "Width"), (Some(Fit::Actual), "Actual size")];

pub fn show(ui: &mut Ui, settings: &Settings, edits: &mut Vec<Command>) -> Option<Answer> {
    heading(ui, "Settings");
    let mut change = |change| edits.push(Command::ChangeSetting(change));
    egui::Grid::new("settings").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
        let mut theme = settings.theme;
        choice_row(ui, "Theme", &mut theme, &THEMES);
        if theme != settings.theme {
            change(SettingChange::Theme(theme));
        }

        let mut strip_place = settings.strip_place;
        choice_row(ui, "Thumbnail strip", &mut strip_place, &STRIP_PLACES);
        if strip_place != settings.strip_place {
            change(SettingChange::StripPlace(strip_place));
        }

        let mut whole_page = settings.whole_page;
        choice_row(ui, "Guided view", &mut whole_page, &WHOLE_PAGES);
        if whole_page != settings.whole_page {
            change(SettingChange::WholePage(whole_page));
        }

        let mut speed = settings.turn_speed;
        let label = ui.weak("Turn speed");
        let slider = egui::Slider::new(&mut speed, Settings::TURN_SPEEDS).step_by(0.05).fixed_decimals(2).suffix("×");
        ui.add_enabled(settings.animation, slider).labelled_by(label.id);
        ui.end_row();
        if speed != settings.turn_speed {
            change(SettingChange::TurnSpeed(speed));
        }

        if let Some(is_on) = switch_row(ui, "Animate turns", settings.animation) {
            change(SettingChange::Animation(is_on));
        }
        if let Some(is_on) = switch_row(ui, "Sparkles", settings.sparkles) {
            change(SettingChange::Sparkles(is_on));
        }
        if let Some(is_on) = switch_row(ui, "Shade the gutter", settings.gutter_shade) {
            change(SettingChange::GutterShade(is_on));
        }

        ui.label("");
        ui.weak("For a book of which neither you nor its series say otherwise:");
        ui.end_row();
        let mut defaults = settings.defaults;
        choice_row(ui, "Direction", &mut defaults.direction, &DIRECTIONS);
        choice_row(ui, "Layout", &mut defaults.layout, &LAYOUTS);
        choice_row(ui, "Fit", &mut defaults.fit, &FITS);
        if let Some(is_on) = switch_row(ui, "Trim margins", defaults.trimmed == Some(true)) {
            defaults.trimmed = is_on.then_some(true);
        }
        if defaults != settings.defaults {
            change(SettingChange::Defaults(defaults));
        }
    });
    buttons(ui, &[("Close", Answer::Cancel)])
}

/// Returns the new value, if the user changed it.
fn switch_row(ui: &mut Ui, name: &str, mut is_on: bool) -> Option<bool> {
    ui.label("");
    let is_changed = ui.checkbox(&mut is_on, name).changed();
    ui.end_row();
    is_changed.then_some(is_on)
}
