//! The one slim toolbar, and its menus.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{self, Align, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::canvas::repaint_after;
use super::controls::{Controls, icon_button, named};
use super::theme::{self, Palette};
use crate::book::{Name, Side};
use crate::display::{counted, shortened};
use crate::reader::{Action, Player, Reader};
use crate::session::{Arrange, Command, Screen, Write};
use crate::turn::Way;
use crate::ui::input::commands::GROUPS;
use crate::ui::input::keymap::Keymap;
use crate::ui::{ActiveBook, Session};

pub const HEIGHT: f32 = 40.0;
/// A narrower toolbar keeps only what matters most; the menu has everything.
const WIDE_PT: f32 = 760.0;
/// How often the count is brought up to date while an archive is unpacked.
const PROGRESS_S: f64 = 0.25;

/// Returns the commands that were clicked.
pub fn show(ui: &mut Ui, rect: Rect, session: &Session, keymap: &Keymap) -> Vec<Command> {
    let row = UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(Layout::left_to_right(Align::Center));
    let mut ui = ui.new_child(row);
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding = vec2(6.0, 4.0);
    let is_wide = rect.width() > WIDE_PT;
    let book = session.book().filter(|_| !matches!(session.screen(), Screen::Shelf(_)));
    let mut controls = Controls::new(session, keymap);

    controls.icon(&mut ui, Command::Shelf);
    menu(&mut ui, Icon::FolderOpen, "Open", |ui| {
        for command in [Command::OpenFolder, Command::OpenFile, Command::OpenTyped] {
            controls.menu_item(ui, command);
        }
    });
    ui.add_space(8.0);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        menu(ui, Icon::Ellipsis, "Menu", |ui| main_menu(ui, &mut controls));
        for group in groups(session, is_wide).into_iter().rev() {
            ui.add_space(12.0);
            for command in group.into_iter().rev() {
                controls.icon(ui, command);
            }
        }
        if let Some(book) = book {
            ui.add_space(8.0);
            if matches!(session.screen(), Screen::Reader { .. }) {
                reading_state(ui, &mut controls, &book.reader, is_wide);
                end_of_book(ui, &mut controls, session, is_wide);
            }
            problem_count(ui, &mut controls, book.problems.losses(), is_wide);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| title(ui, session, book));
    });
    controls.into_clicked()
}

fn title(ui: &mut Ui, session: &Session, book: Option<&ActiveBook>) {
    let title = match (session.screen(), book) {
        (Screen::Shelf(shelf), _) => &shelf.title,
        (_, Some(book)) => &book.book().metadata.title,
        (_, None) => "",
    };
    let status = match (book, book.and_then(|book| book.source.progress())) {
        (_, Some(share)) => {
            repaint_after(ui.ctx(), PROGRESS_S);
            format!("Unpacking, {:.0}%", share * 100.0)
        }
        _ if session.is_opening() => "Opening…".into(),
        (Some(book), _) if book.editor.is_changed() => "Not saved".into(),
        (Some(book), _) => shortened(book.chapter()).into(),
        (None, _) => String::new(),
    };
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.add(egui::Label::new(RichText::new(shortened(title)).font(theme::strong_font(13.5))).truncate());
    if ui.available_width() > 40.0 && !status.is_empty() {
        ui.add(egui::Label::new(RichText::new(status).weak()).truncate());
    }
}

fn groups(session: &Session, is_wide: bool) -> Vec<Vec<Command>> {
    use Command::{Arrange as Edit, Read};
    match (session.screen(), session.book()) {
        (Screen::Shelf(_), _) | (_, None) => vec![vec![Command::Settings, Command::Help]],
        (Screen::Reader { .. }, _) if is_wide => vec![
            vec![Command::Contents, Command::Bookmark, Command::Overview],
            vec![Read(Action::ToggleSpread), Read(Action::Mirror), Command::Strip, Command::Fullscreen],
            vec![Command::Write(Write::Export)],
        ],
        (Screen::Reader { .. }, _) => vec![vec![Command::Overview]],
        (Screen::Overview(overview), _) if overview.is_arranging && is_wide => vec![
            vec![Edit(Arrange::Hide), Edit(Arrange::Cover), Edit(Arrange::Chapter)],
            [Side::Left, Side::Centre, Side::Right].map(|side| Edit(Arrange::Pin(side))).into(),
            vec![Edit(Arrange::Undo), Edit(Arrange::Redo), Command::Write(Write::Save)],
            vec![Command::Details, Edit(Arrange::Toggle), Command::Overview],
        ],
        (Screen::Overview(_), _) => vec![vec![Command::Details, Edit(Arrange::Toggle), Command::Overview]],
    }
}

/// From right to left: the page number, then whatever is out of the ordinary.
fn reading_state(ui: &mut Ui, controls: &mut Controls<'_>, reader: &Reader, is_wide: bool) {
    let open = reader.open_pages();
    let pages = if open.first == open.last {
        open.first.number().to_string()
    } else {
        format!("{}–{}", open.first.number(), open.last.number())
    };
    controls.text(ui, Command::GoTo, RichText::new(format!("{pages} of {}", reader.page_count())).weak());
    if reader.can_go_back() && is_wide {
        controls.icon(ui, Command::Read(Action::Retrace(Way::Backward)));
    }
    if reader.zoom() != 1.0 && is_wide {
        let zoom = RichText::new(format!("{:.0}%", reader.zoom() * 100.0)).weak();
        controls.text(ui, Command::Read(Action::ResetZoom), zoom);
    }
    if reader.player().is_playing() {
        if is_wide {
            pace(ui, controls, reader.player());
        }
        controls.icon(ui, Command::Read(Action::Play));
    }
}

fn pace(ui: &mut Ui, controls: &mut Controls<'_>, player: Player) {
    ui.add_space(12.0);
    controls.icon(ui, Command::Read(Action::Loop));
    controls.icon(ui, Command::Read(Action::ChangePace(1)));
    let interval_s = player.interval_s();
    ui.weak(if interval_s >= 1.0 {
        format!("every {interval_s:.0} s")
    } else {
        format!("{:.0} a second", 1.0 / interval_s)
    });
    controls.icon(ui, Command::Read(Action::ChangePace(-1)));
}

fn end_of_book(ui: &mut Ui, controls: &mut Controls<'_>, session: &Session, is_wide: bool) {
    if !session.book().is_some_and(|book| book.reader.is_against_end()) {
        return;
    }
    ui.add_space(12.0);
    let Some(path) = session.neighbour(Way::Forward) else {
        ui.weak("The end");
        return;
    };
    let offer = if is_wide { format!("Next volume: {}", Name::of_file(path)) } else { "Next volume".into() };
    controls.text(ui, Command::Volume(Way::Forward), RichText::new(offer).color(Palette::of(ui.visuals()).accent));
}

fn problem_count(ui: &mut Ui, controls: &mut Controls<'_>, losses: usize, is_wide: bool) {
    if losses == 0 {
        return;
    }
    let colour = Palette::of(ui.visuals()).warning;
    let text = if is_wide { RichText::new(counted(losses, "problem")) } else { theme::icon(Icon::TriangleAlert, 17.0) };
    controls.text(ui, Command::Problems, text.color(colour));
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
        let items = |ui: &mut Ui| {
            for entry in *entries {
                controls.menu_item(ui, entry.command.clone());
            }
        };
        ui.menu_button(*name, |ui| spaced(ui, items));
    }
    ui.separator();
    for command in [Command::Settings, Command::Help, Command::Quit] {
        controls.menu_item(ui, command);
    }
}
