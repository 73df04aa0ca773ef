//! The main menu, and the context menus of a page, a thumbnail and a cover.

use eframe::egui::containers::menu::SubMenuButton;
use eframe::egui::{self, Response, Ui, vec2};
use lucide_icons::Icon;

use super::controls::{Controls, named};
use super::theme::{self, Palette};
use crate::book::PageIndex;
use crate::library::Status;
use crate::reader::Action;
use crate::render::Texture;
use crate::session::{Arrange, Command, Home, LibraryCommand, PageCommand, PanelCommand, TextCommand, Write};
use crate::text::Unit;
use crate::ui::input::menu_table::{self, Menu};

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

/// What is in a menu.
pub fn items(ui: &mut Ui, controls: &mut Controls<'_>, menu: &Menu) {
    for (index, run) in menu.runs.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        controls.menu_items(ui, run.iter().cloned());
    }
    if let Some(inner) = menu.submenu {
        submenu(ui, controls, inner);
    }
}

fn submenu(ui: &mut Ui, controls: &mut Controls<'_>, menu: &Menu) {
    let icon = theme::icon(menu.icon, 17.0).color(Palette::of(ui.visuals()).quiet_text);
    let mut submenu = SubMenuButton::new((icon, menu.name));
    submenu.button = submenu.button.gap(10.0);
    let (response, _) = submenu.ui(ui, |ui| spaced(ui, |ui| items(ui, controls, menu)));
    named(response, menu.name, None);
}

pub fn main(ui: &mut Ui, controls: &mut Controls<'_>) {
    for menu in menu_table::menus_of(controls.session().screen()) {
        submenu(ui, controls, menu);
    }
    ui.separator();
    controls.menu_items(ui, menu_table::ALWAYS.clone());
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
    if controls.session().text().has_words() {
        for_words(ui, controls, point);
    }
    controls.menu_items(ui, [Command::Bookmark, Command::Contents, Command::Overview]);
    ui.separator();
    submenu(ui, controls, &menu_table::LAYOUT);
    submenu(ui, controls, &menu_table::ZOOM);
    controls.menu_items(ui, [Command::Adjustments, Command::Read(Action::Play), Command::Fullscreen]);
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
    controls.menu_items(ui, [Arrange::Hide, Arrange::Cover, Arrange::Chapter].map(Command::Arrange));
    controls.menu_items(ui, [Command::Panels(PanelCommand::Edit)]);
    ui.separator();
    for menu in [&menu_table::ORDER, &menu_table::MEND, &menu_table::PIN] {
        submenu(ui, controls, menu);
    }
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
        [LibraryCommand::ToggleFavourite, LibraryCommand::AddToList, LibraryCommand::Rename].map(library),
    );
    if let Some(label) = home.removal() {
        ui.separator();
        controls.own_item(ui, Icon::X, label, library(LibraryCommand::Remove));
    }
}
