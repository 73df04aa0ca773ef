//! The main menu, and the context menus of a page, a thumbnail and a cover.

use eframe::egui::containers::menu::SubMenuButton;
use eframe::egui::{self, Response, Ui, vec2};
use lucide_icons::Icon;

use super::controls::{Controls, named};
use super::theme::{self, Palette};
use crate::book::{Fit, Layout, PageIndex, Side};
use crate::library::Status;
use crate::reader::Action;
use crate::render::Texture;
use crate::session::{Arrange, Command, Home, LibraryCommand, PageCommand, PanelCommand, TextCommand, Write};
use crate::text::Unit;
use crate::turn::Way;
use crate::ui::input::commands::{GROUPS, entries};

/// Lays out a menu's items.
pub fn spaced(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    ui.set_min_width(210.0);
    contents(ui);
}

/// Opens a menu at the pointer for a right click or a long touch.
pub fn on_right_click(response: &Response, contents: impl FnOnce(&mut Ui)) {
    egui::Popup::context_menu(response).show(|ui| spaced(ui, contents));
}

fn submenu(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    icon: Icon,
    name: &str,
    commands: impl IntoIterator<Item = Command>,
) {
    let icon = theme::icon(icon, 17.0).color(Palette::of(ui.visuals()).quiet_text);
    let mut submenu = SubMenuButton::new((icon, name));
    submenu.button = submenu.button.gap(10.0);
    let (response, _) = submenu.ui(ui, |ui| spaced(ui, |ui| controls.menu_items(ui, commands)));
    named(response, name, None);
}

pub fn main(ui: &mut Ui, controls: &mut Controls<'_>) {
    let [groups @ .., _] = &GROUPS;
    for (name, entries) in groups {
        submenu(ui, controls, entries[0].icon, name, entries.iter().map(|entry| entry.command.clone()));
    }
    ui.separator();
    controls.menu_items(ui, [Command::Settings, Command::Help, Command::Quit]);
}

fn copy_and_save(ui: &mut Ui, controls: &mut Controls<'_>, page: PageIndex) {
    for (what, icon, label) in
        [(Write::CopyPage, Icon::Copy, "Copy page"), (Write::SavePage, Icon::ImageDown, "Save page…")]
    {
        controls.own_item(ui, icon, label, Command::OnPage(page, PageCommand::Write(what)));
    }
}

fn for_words(ui: &mut Ui, controls: &mut Controls<'_>, point: glam::Vec2) {
    if controls.session().text().has_selection() {
        controls.own_item(ui, Icon::Copy, "Copy text", Command::Text(TextCommand::Copy));
    }
    let select = TextCommand::SelectAt(point, Some(Unit::Paragraph));
    controls.own_item(ui, Icon::Pilcrow, "Select this paragraph", Command::Text(select));
    controls.menu_items(ui, [TextCommand::SelectingTool, TextCommand::Find].map(Command::Text));
    ui.separator();
}

/// `point` is where on the screen the menu was asked for.
pub fn for_page(ui: &mut Ui, controls: &mut Controls<'_>, page: PageIndex, point: glam::Vec2) {
    use Action::{Mirror, ResetZoom, Rotate, SetFit, SetLayout, ShiftPairing, ToggleScroll, ToggleSpread, TrimMargins};
    if controls.session().text().has_words() {
        for_words(ui, controls, point);
    }
    let fits = [SetFit(Fit::Page), SetFit(Fit::Width), SetFit(Fit::Actual)];
    controls.menu_items(ui, [Command::Bookmark, Command::Contents, Command::Overview]);
    ui.separator();
    controls.menu_items(ui, fits.map(Command::Read));
    submenu(ui, controls, Icon::ZoomIn, "Zoom", [Action::ZoomIn, Action::ZoomOut, ResetZoom].map(Command::Read));
    let layouts = [
        ToggleSpread,
        SetLayout(Layout::Single),
        ToggleScroll,
        Action::TogglePanels,
        Mirror,
        ShiftPairing,
        Rotate,
        TrimMargins,
    ];
    submenu(ui, controls, Icon::BookOpen, "Layout", layouts.map(Command::Read));
    ui.separator();
    controls.menu_items(ui, [Command::Loupe, Command::Adjustments, Command::Read(Action::Play), Command::Fullscreen]);
    ui.separator();
    copy_and_save(ui, controls, page);
}

pub fn for_thumbnail(ui: &mut Ui, controls: &mut Controls<'_>, page: PageIndex) {
    controls.own_item(ui, Icon::BookOpenText, "Go to this page", Command::OnPage(page, PageCommand::GoTo));
    controls.own_item(ui, Icon::Bookmark, "Bookmark this page", Command::OnPage(page, PageCommand::Bookmark));
    copy_and_save(ui, controls, page);
    controls.own_item(ui, Icon::Pencil, "Arrange this page", Command::OnPage(page, PageCommand::Arrange));
    ui.separator();
    controls.menu_items(ui, [Command::StripAtSide, Command::Strip]);
}

/// Its arranging commands act on the selection, which the page is part of.
pub fn for_card(ui: &mut Ui, controls: &mut Controls<'_>, page: PageIndex) {
    controls.own_item(ui, Icon::BookOpenText, "Go to this page", Command::OnPage(page, PageCommand::GoTo));
    controls.own_item(ui, Icon::Bookmark, "Bookmark this page", Command::OnPage(page, PageCommand::Bookmark));
    copy_and_save(ui, controls, page);
    ui.separator();
    let moves = [Way::Backward, Way::Forward].map(Arrange::Move);
    controls.menu_items(
        ui,
        moves.into_iter().chain([Arrange::Hide, Arrange::Cover, Arrange::Chapter]).map(Command::Arrange),
    );
    let mends = entries().map(|entry| entry.command.clone()).filter(|command| matches!(command, Command::Mend(_)));
    submenu(ui, controls, Icon::RotateCwSquare, "Mend", mends);
    controls.menu_items(ui, [Command::Panels(PanelCommand::Correct)]);
    submenu(
        ui,
        controls,
        Icon::Pin,
        "Pin",
        [Side::Left, Side::Centre, Side::Right].map(|side| Command::Arrange(Arrange::Pin(side))),
    );
}

/// Its commands act on the selection, or else on the tile under the cursor.
pub fn for_cover(ui: &mut Ui, controls: &mut Controls<'_>, home: &Home<Texture>) {
    let library = Command::Library;
    if home.selected_count() <= 1 {
        controls.own_item(ui, Icon::BookOpenText, "Open", Command::Choose);
        controls.menu_items(ui, [library(LibraryCommand::About)]);
        ui.separator();
    }
    for (status, icon, label) in
        [(Status::Read, Icon::Check, "Mark as read"), (Status::Unread, Icon::Circle, "Mark as unread")]
    {
        if home.chosen_books().any(|entry| entry.state.status != status) {
            controls.own_item(ui, icon, label, library(LibraryCommand::Mark(status)));
        }
    }
    controls.menu_items(
        ui,
        [LibraryCommand::ToggleFavourite, LibraryCommand::AddToList, LibraryCommand::Correct].map(library),
    );
    if let Some(label) = home.removal() {
        ui.separator();
        controls.own_item(ui, Icon::X, label, library(LibraryCommand::Remove));
    }
}
