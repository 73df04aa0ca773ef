//! The one slim toolbar, and its menus.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{self, Align, Layout as Flow, Rect, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::commands::{Arrange, Command, GROUPS, Write};
use super::controls::{Controls, icon_button, named};
use super::theme::{self, Palette};
use crate::book::{Name, Side};
use crate::reader::{Action, Reader};
use crate::turn::Way;

pub const HEIGHT: f32 = 40.0;
/// A narrower toolbar keeps only what matters most; the menu has everything.
const WIDE_PT: f32 = 760.0;

/// What the toolbar is over.
pub enum Subject<'a> {
    Book { reader: &'a Reader, next_volume: Option<&'a std::path::Path> },
    Overview { is_arranging: bool },
    Shelf,
}

pub struct Toolbar<'a> {
    pub subject: Subject<'a>,
    pub title: &'a str,
    /// Quieter than the title, after it.
    pub status: String,
}

impl Toolbar<'_> {
    pub fn show(&self, ui: &mut Ui, rect: Rect, controls: &mut Controls<'_>) {
        let mut ui = ui.new_child(
            UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(Flow::left_to_right(Align::Center)),
        );
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding = vec2(6.0, 4.0);
        let is_wide = rect.width() > WIDE_PT;
        controls.icon(&mut ui, Command::Shelf);
        menu(&mut ui, Icon::FolderOpen, "Open", |ui| {
            [Command::OpenFolder, Command::OpenFile, Command::OpenTyped]
                .into_iter()
                .for_each(|command| controls.menu_item(ui, command));
        });
        ui.add_space(8.0);
        ui.with_layout(Flow::right_to_left(Align::Center), |ui| {
            menu(ui, Icon::Ellipsis, "Menu", |ui| main_menu(ui, controls));
            for group in self.groups(is_wide).iter().rev() {
                ui.add_space(12.0);
                group.iter().rev().for_each(|&command| controls.icon(ui, command));
            }
            if let Subject::Book { reader, next_volume } = self.subject {
                ui.add_space(8.0);
                reading_state(ui, controls, reader, next_volume, is_wide);
            }
            ui.with_layout(Flow::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 12.0;
                ui.add(egui::Label::new(RichText::new(self.title).font(theme::strong_font(13.5))).truncate());
                if ui.available_width() > 40.0 && !self.status.is_empty() {
                    ui.add(egui::Label::new(RichText::new(&self.status).weak()).truncate());
                }
            });
        });
    }

    fn groups(&self, is_wide: bool) -> Vec<Vec<Command>> {
        use Command::{Arrange as Arr, Read};
        match self.subject {
            Subject::Book { .. } if is_wide => vec![
                vec![Command::Contents, Command::Bookmark, Command::Overview],
                vec![Read(Action::ToggleSpread), Read(Action::Mirror), Command::Strip, Command::Fullscreen],
                vec![Command::Write(Write::Export)],
            ],
            Subject::Book { .. } => vec![vec![Command::Overview]],
            Subject::Overview { is_arranging: true } if is_wide => vec![
                vec![Arr(Arrange::Hide), Arr(Arrange::Cover), Arr(Arrange::Chapter)],
                [Side::Left, Side::Centre, Side::Right].map(|side| Arr(Arrange::Pin(side))).into(),
                vec![Arr(Arrange::Undo), Arr(Arrange::Redo), Command::Write(Write::Save)],
                vec![Command::Details, Arr(Arrange::Toggle), Command::Overview],
            ],
            Subject::Overview { .. } => vec![vec![Command::Details, Arr(Arrange::Toggle), Command::Overview]],
            Subject::Shelf => vec![vec![Command::Settings, Command::Help]],
        }
    }
}

/// From right to left: the page number, then whatever is out of the ordinary.
fn reading_state(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    reader: &Reader,
    next_volume: Option<&std::path::Path>,
    is_wide: bool,
) {
    let open = reader.open_pages();
    let player = reader.player();
    let pages = if open.start() == open.end() {
        format!("{}", open.end() + 1)
    } else {
        format!("{}–{}", open.start() + 1, open.end() + 1)
    };
    controls.text(ui, Command::GoTo, RichText::new(format!("{pages} of {}", reader.page_count())).weak());
    if reader.can_go_back() && is_wide {
        controls.icon(ui, Command::Read(Action::Retrace(Way::Backward)));
    }
    if reader.zoom() != 1.0 && is_wide {
        controls.text(
            ui,
            Command::Read(Action::ResetZoom),
            RichText::new(format!("{:.0}%", reader.zoom() * 100.0)).weak(),
        );
    }
    if player.is_playing() && !is_wide {
        controls.icon(ui, Command::Read(Action::Play));
    } else if player.is_playing() {
        ui.add_space(12.0);
        [Action::Loop, Action::ChangePace(1)].into_iter().for_each(|action| controls.icon(ui, Command::Read(action)));
        let interval_s = player.interval_s();
        ui.weak(if interval_s >= 1.0 {
            format!("every {interval_s:.0} s")
        } else {
            format!("{:.0} a second", 1.0 / interval_s)
        });
        [Action::ChangePace(-1), Action::Play].into_iter().for_each(|action| controls.icon(ui, Command::Read(action)));
    }
    if reader.is_against_end() {
        ui.add_space(12.0);
        match next_volume {
            Some(path) => {
                let name = if is_wide { format!(": {}", Name::of_file(path)) } else { String::new() };
                let offer = RichText::new(format!("Next volume{name}")).color(Palette::of(ui.visuals()).accent);
                controls.text(ui, Command::Volume(Way::Forward), offer);
            }
            None => drop(ui.weak("The end")),
        }
    }
}

fn menu(ui: &mut Ui, icon: Icon, name: &str, contents: impl FnOnce(&mut Ui)) {
    let button = ui.scope(|ui| {
        ui.visuals_mut().override_text_color = Some(Palette::of(ui.visuals()).quiet_text);
        MenuButton::from_button(icon_button(icon).min_size(vec2(30.0, 28.0))).ui(ui, |ui| spaced(ui, contents)).0
    });
    named(button.inner, name, None).on_hover_text(name);
}

fn spaced(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    ui.set_min_width(210.0);
    contents(ui);
}

fn main_menu(ui: &mut Ui, controls: &mut Controls<'_>) {
    let [groups @ .., _] = &GROUPS;
    for (name, entries) in groups {
        ui.menu_button(*name, |ui| {
            spaced(ui, |ui| entries.iter().for_each(|entry| controls.menu_item(ui, entry.command)))
        });
    }
    ui.separator();
    [Command::Settings, Command::Help, Command::Quit].into_iter().for_each(|command| controls.menu_item(ui, command));
}
