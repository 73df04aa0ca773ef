//! Buttons and menu items for commands, drawn from the command table.

use eframe::egui::{self, Button, Response, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, Palette};
use crate::reader::Action;
use crate::session::{Command, CommandState};
use crate::ui::Session;
use crate::ui::input::commands::{Entry, entry_of};
use crate::ui::input::keymap::Keymap;

/// Draws controls as the session says that they stand, and collects the commands that are clicked.
pub struct Controls<'a> {
    session: &'a Session,
    keymap: &'a Keymap,
    clicked: Vec<Command>,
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
    ui.add(Button::new(RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}

impl<'a> Controls<'a> {
    pub fn new(session: &'a Session, keymap: &'a Keymap) -> Self {
        Self { session, keymap, clicked: Vec::new() }
    }

    pub fn into_clicked(self) -> Vec<Command> {
        self.clicked
    }

    pub fn icon(&mut self, ui: &mut Ui, command: Command) {
        let entry = entry_of(&command);
        let response =
            self.add(ui, entry, |icon| Button::new(icon).frame_when_inactive(false).min_size(vec2(30.0, 28.0)));
        self.add_tooltip(response, entry);
    }

    /// A flat button that shows `text` in place of the command's icon.
    pub fn text(&mut self, ui: &mut Ui, command: Command, text: RichText) {
        let entry = entry_of(&command);
        let response = self.add(ui, entry, |_| Button::new(text).frame_when_inactive(false).truncate());
        self.add_tooltip(response, entry);
    }

    pub fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let entry = entry_of(&command);
        let keys = self.keymap.keys(entry).next().unwrap_or_default();
        self.add(ui, entry, |icon| Button::new((icon, entry.label)).shortcut_text(keys).gap(10.0));
    }

    fn add(&mut self, ui: &mut Ui, entry: &Entry, make: impl FnOnce(RichText) -> Button<'static>) -> Response {
        let CommandState { is_enabled, is_on } = self.session.command_state(&entry.command);
        let palette = Palette::of(ui.visuals());
        let is_playing = entry.command == Command::Read(Action::Play) && is_on == Some(true);
        let icon = theme::icon(if is_playing { Icon::Pause } else { entry.icon }, 17.0);
        let colour = if is_on == Some(true) { palette.accent } else { palette.quiet_text };
        let response = named(ui.add_enabled(is_enabled, make(icon.color(colour))), entry.label, is_on);
        if response.clicked() {
            self.clicked.push(entry.command.clone());
        }
        response
    }

    fn add_tooltip(&self, response: Response, entry: &Entry) {
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(entry.label);
                ui.weak(self.keymap.keys(entry).next().unwrap_or_default());
            });
        });
    }
}
