//! Buttons and menu items for commands, drawn from the command table.

use eframe::egui::{self, Button, Response, Ui, vec2};
use lucide_icons::Icon;

use super::commands::{Command, Entry};
use super::keymap::Keymap;
use super::theme::{self, Palette};
use crate::reader::Action;

/// How a command's control looks just now.
#[derive(Clone, Copy)]
pub struct Standing {
    pub is_enabled: bool,
    /// For a command that switches something.
    pub is_on: Option<bool>,
}

pub struct Controls<'a> {
    pub keymap: &'a Keymap,
    pub standing: &'a dyn Fn(Command) -> Standing,
    /// The commands that were clicked.
    pub given: Vec<Command>,
}

pub fn icon_button(icon: Icon) -> Button<'static> {
    Button::new(theme::icon(icon, 17.0)).frame_when_inactive(false)
}

/// Gives a control that shows only an icon its name, for screen readers.
pub fn named(response: Response, name: &str, is_on: Option<bool>) -> Response {
    response.widget_info(|| egui::WidgetInfo {
        selected: is_on,
        ..egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), name)
    });
    response
}

pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = Palette::of(ui.visuals());
    ui.add(Button::new(egui::RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}

impl Controls<'_> {
    fn add(
        &mut self,
        ui: &mut Ui,
        command: Command,
        make: impl FnOnce(&Entry, egui::RichText) -> Button<'static>,
    ) -> Response {
        let entry = command.entry();
        let Standing { is_enabled, is_on } = (self.standing)(command);
        let palette = Palette::of(ui.visuals());
        let icon = if command == Command::Read(Action::Play) && is_on == Some(true) { Icon::Pause } else { entry.icon };
        let icon = theme::icon(icon, 17.0).color(if is_on == Some(true) { palette.accent } else { palette.quiet_text });
        let response = named(ui.add_enabled(is_enabled, make(entry, icon)), entry.label, is_on);
        self.given.extend(response.clicked().then_some(command));
        response
    }

    fn with_tooltip(&self, response: Response, command: Command) {
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(command.entry().label);
                ui.weak(self.keymap.keys(command).next().unwrap_or_default());
            });
        });
    }

    pub fn icon(&mut self, ui: &mut Ui, command: Command) {
        let response =
            self.add(ui, command, |_, icon| Button::new(icon).frame_when_inactive(false).min_size(vec2(30.0, 28.0)));
        self.with_tooltip(response, command);
    }

    /// A flat button that shows `text` in place of the command's icon.
    pub fn text(&mut self, ui: &mut Ui, command: Command, text: impl Into<egui::WidgetText>) {
        let response = self.add(ui, command, |_, _| Button::new(text.into()).frame_when_inactive(false).truncate());
        self.with_tooltip(response, command);
    }

    pub fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let keys = self.keymap.keys(command).next().unwrap_or_default();
        self.add(ui, command, |entry, icon| Button::new((icon, entry.label)).shortcut_text(keys).gap(10.0));
    }
}
