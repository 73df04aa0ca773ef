//! Buttons and menu items for commands, drawn from the command table.

use std::sync::Arc;

use eframe::egui::{self, Button, Galley, Response, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, Palette};
use crate::reader::Action;
use crate::session::{Command, CommandState};
use crate::ui::Session;
use crate::ui::input::commands::{Entry, entry_of};
use crate::ui::input::keymap::Keymap;

pub const ICON_BUTTON: egui::Vec2 = vec2(30.0, 28.0);

/// Draws controls as the session says that they stand, and collects the commands that are given.
pub struct Controls<'a> {
    session: &'a Session,
    keymap: &'a Keymap,
    given: Vec<Command>,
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
        Self { session, keymap, given: Vec::new() }
    }

    pub fn session(&self) -> &'a Session {
        self.session
    }

    /// The first of a command's keys, as a person reads it.
    pub fn key_of(&self, command: &Command) -> Option<String> {
        self.keymap.keys(entry_of(command)).next()
    }

    /// Adds commands that came from something other than a button.
    pub fn give(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.given.extend(commands);
    }

    pub fn into_commands(self) -> Vec<Command> {
        self.given
    }

    /// Play and the direction show how things stand, rather than light up.
    pub fn icon(&mut self, ui: &mut Ui, command: Command) {
        let entry = entry_of(&command);
        let (icon, label) = match (&command, self.session.command_state(&command).is_on) {
            (Command::Read(Action::Play), Some(true)) => (Icon::Pause, entry.label),
            (Command::Read(Action::Mirror), Some(true)) => (Icon::ArrowLeftFromLine, "Reading right to left"),
            (Command::Read(Action::Mirror), _) => (Icon::ArrowRightFromLine, "Reading left to right"),
            _ => (entry.icon, entry.label),
        };
        let response = self
            .add(ui, command, icon, label, |icon| Button::new(icon).frame_when_inactive(false).min_size(ICON_BUTTON));
        self.add_tooltip(response, label, entry);
    }

    /// A flat button that shows `text` in place of the command's icon.
    pub fn text(&mut self, ui: &mut Ui, command: Command, text: Arc<Galley>) {
        let entry = entry_of(&command);
        let response = self.add(ui, command, entry.icon, entry.label, |_| Button::new(text).frame_when_inactive(false));
        self.add_tooltip(response, entry.label, entry);
    }

    pub fn menu_items(&mut self, ui: &mut Ui, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            let entry = entry_of(&command);
            let keys = self.keymap.keys(entry).next().unwrap_or_default();
            self.add(ui, command, entry.icon, entry.label, |icon| item(icon, entry.label).shortcut_text(keys));
        }
    }

    /// A menu item for a command that is not in the table.
    pub fn own_item(&mut self, ui: &mut Ui, icon: Icon, label: &'static str, command: Command) {
        self.add(ui, command, icon, label, |icon| item(icon, label));
    }

    fn add(
        &mut self,
        ui: &mut Ui,
        command: Command,
        icon: Icon,
        label: &str,
        make: impl FnOnce(RichText) -> Button<'static>,
    ) -> Response {
        let CommandState { is_enabled, is_on } = self.session.command_state(&command);
        let palette = Palette::of(ui.visuals());
        let colour = if is_on == Some(true) { palette.accent } else { palette.quiet_text };
        let response = named(ui.add_enabled(is_enabled, make(theme::icon(icon, 17.0).color(colour))), label, is_on);
        if response.clicked() {
            self.given.push(command);
        }
        response
    }

    fn add_tooltip(&self, response: Response, label: &str, entry: &Entry) {
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(label);
                ui.weak(self.keymap.keys(entry).next().unwrap_or_default());
            });
        });
    }
}

fn item(icon: RichText, label: &'static str) -> Button<'static> {
    Button::new((icon, label)).gap(10.0)
}
