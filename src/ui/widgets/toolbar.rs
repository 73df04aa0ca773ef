//! The one slim toolbar.
//!
//! What stands at its right is measured first and then added from left to right, since Tab follows that order.

use std::sync::Arc;

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{self, Align, Color32, Galley, Layout, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::canvas::repaint_after;
use super::controls::{Controls, ICON_BUTTON, icon_button, named};
use super::menus;
use super::text::{self, Typesetter};
use super::theme::{self, Palette};
use crate::book::{Fit, Side};
use crate::display::{counted, with_number};
use crate::reader::{Action, Player, Reader};
use crate::session::{Arrange, Command, MendCommand, PanelCommand, Screen, TextCommand, Write};
use crate::turn::Way;
use crate::ui::input::menu_table::OPEN;
use crate::ui::{ActiveBook, Session};

pub const HEIGHT: f32 = 40.0;
const SPACING: f32 = 2.0;
const PADDING: egui::Vec2 = vec2(6.0, 4.0);
const GROUP_GAP: f32 = 12.0;
const WIDEST_TEXT: f32 = 300.0;
/// How often the count is brought up to date while an archive is unpacked.
const PROGRESS_S: f64 = 0.25;

/// A narrower toolbar keeps only what matters most; the menu has everything.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Room {
    Narrow,
    Medium,
    Wide,
}

enum Item {
    Icon(Command),
    Button(Command, Arc<Galley>),
    Label(String, Arc<Galley>),
    Gap,
}

impl Item {
    fn width(&self) -> f32 {
        match self {
            Self::Icon(_) => ICON_BUTTON.x + SPACING,
            Self::Button(_, text) => text.size().x + 2.0 * PADDING.x + SPACING,
            Self::Label(_, text) => text.size().x + SPACING,
            Self::Gap => GROUP_GAP,
        }
    }
}

/// The items at the toolbar's right, as they are gathered from left to right.
struct Items<'a> {
    ui: &'a Ui,
    room: Room,
    list: Vec<Item>,
}

pub fn show(ui: &mut Ui, rect: Rect, controls: &mut Controls<'_>) {
    let row = UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(Layout::left_to_right(Align::Center));
    let ui = &mut ui.new_child(row);
    ui.spacing_mut().item_spacing.x = SPACING;
    ui.spacing_mut().button_padding = PADDING;
    let session = controls.session();
    let book = session.book().filter(|_| !matches!(session.screen(), Screen::Home));

    controls.icon(ui, Command::Home);
    menu(ui, OPEN.icon, OPEN.name, |ui| menus::items(ui, controls, &OPEN));
    ui.add_space(8.0);

    let items = Items::of(ui, session, book, rect.width());
    let items_width = items.iter().map(Item::width).sum::<f32>() + ICON_BUTTON.x;
    title(ui, controls, book, ui.available_width() - items_width - GROUP_GAP);
    ui.add_space((ui.available_width() - items_width).max(0.0));
    for item in items {
        match item {
            Item::Icon(command) => controls.icon(ui, command),
            Item::Button(command, text) => controls.text(ui, command, text),
            Item::Label(words, text) => drop(text::label(ui, text, &words)),
            Item::Gap => ui.add_space(GROUP_GAP),
        }
    }
    menu(ui, Icon::Ellipsis, "Menu", |ui| menus::main(ui, controls));
}

fn title(ui: &mut Ui, controls: &Controls<'_>, book: Option<&ActiveBook>, width: f32) {
    let session = controls.session();
    let [title, numbering, subtitle] = book.map_or(["Library", "", ""].map(Into::into), ActiveBook::names);
    let escape_hint = |verb| controls.key_of(&Command::Escape).map(|key| format!(". {key} {verb}")).unwrap_or_default();
    let status = match (book, book.and_then(|book| book.source.progress())) {
        (_, Some(share)) => {
            repaint_after(ui.ctx(), PROGRESS_S);
            format!("Unpacking, {:.0}%", share * 100.0)
        }
        _ if let Some((done, total)) = session.mending_progress() => {
            repaint_after(ui.ctx(), PROGRESS_S);
            format!("Looking at page {} of {total}{}", done + 1, escape_hint("stops"))
        }
        _ if session.is_cropping() => format!("Drag the frame or its sides{}", escape_hint("ends")),
        _ if session.is_opening() => "Opening…".into(),
        _ if matches!(session.screen(), Screen::Reader(tools) if tools.has_loupe) => {
            let power = session.settings().loupe_power();
            format!("Loupe, {power:.1}×. The wheel zooms")
        }
        _ if session.is_editing_panels() && !session.has_unsaved_changes() => {
            "Drag to draw a panel. Click one to change it".into()
        }
        _ if session.text().is_selecting() => "Drag to select text".into(),
        (Some(book), _) if book.editor.is_changed() => "Not saved".into(),
        (Some(book), _) => {
            let parts = [&*subtitle, book.chapter()].map(crate::display::shortened);
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ·  ")
        }
        (None, _) => String::new(),
    };
    let palette = Palette::of(ui.visuals());
    let quiet = Typesetter { colour: palette.quiet_text, ..Typesetter::body(ui) };
    // A long title leaves the status up to a third of the room.
    let kept = if status.is_empty() { 0.0 } else { quiet.line(&status, width / 3.0).size().x + GROUP_GAP + SPACING };
    let name = Typesetter { ui, font: theme::strong_font(13.5), colour: palette.text }.line_ending_in(
        &title,
        &numbering,
        width - kept,
    );
    let left = width - name.size().x - GROUP_GAP - SPACING;
    let status_line = quiet.line(&status, left + 1.0);
    if width > 20.0 {
        text::label(ui, name, &with_number(&title, &numbering));
    }
    if left > 40.0 && !status.is_empty() {
        ui.add_space(GROUP_GAP);
        text::label(ui, status_line, &status);
    }
}

fn groups(session: &Session, room: Room) -> Vec<Vec<Command>> {
    use Command::{Arrange as Edit, Read};
    let zoom = [Action::ZoomOut, Action::ZoomIn].map(Read);
    let for_words = [TextCommand::Find, TextCommand::SelectingTool].map(Command::Text);
    let for_words = for_words.into_iter().filter(|_| session.text().has_words());
    let finding: Vec<_> = for_words.chain([Command::Contents, Command::Bookmark, Command::Overview]).collect();
    let sizing = [zoom.clone(), [Fit::Page, Fit::Width].map(|fit| Read(Action::SetFit(fit)))].concat();
    match (session.screen(), session.book(), room) {
        (Screen::Home, ..) | (_, None, _) => vec![zoom.into(), vec![Command::Settings, Command::Help]],
        (Screen::Reader(tools), ..) if tools.edits_panels => vec![
            [PanelCommand::SplitAcross(None), PanelCommand::SplitDown(None), PanelCommand::Join]
                .map(Command::Panels)
                .into(),
            [PanelCommand::Move(Way::Backward), PanelCommand::Move(Way::Forward), PanelCommand::Remove]
                .map(Command::Panels)
                .into(),
            vec![Edit(Arrange::Undo), Edit(Arrange::Redo), Command::Write(Write::Save)],
            vec![Command::Panels(PanelCommand::Edit)],
        ],
        (Screen::Reader(tools), ..) if tools.crops => vec![
            [MendCommand::Rotate(1), MendCommand::Reset].map(Command::Mend).into(),
            vec![Edit(Arrange::Undo), Edit(Arrange::Redo), Command::Write(Write::Save)],
            vec![Command::Mend(MendCommand::CropByHand)],
        ],
        (Screen::Reader(_), _, Room::Wide) => vec![
            finding,
            sizing,
            vec![
                Read(Action::ToggleSpread),
                Read(Action::TogglePanels),
                Read(Action::Mirror),
                Command::Adjustments,
                Command::Strip,
                Command::Fullscreen,
            ],
            vec![Command::Write(Write::Export)],
        ],
        (Screen::Reader(_), _, Room::Medium) => {
            vec![finding, sizing, vec![Read(Action::TogglePanels), Read(Action::Mirror), Command::Fullscreen]]
        }
        (Screen::Reader(_), _, Room::Narrow) => vec![vec![Read(Action::TogglePanels), Command::Overview]],
        (Screen::Overview(overview), _, Room::Medium | Room::Wide) if overview.is_arranging => vec![
            vec![
                Edit(Arrange::Hide),
                Edit(Arrange::Cover),
                Edit(Arrange::Chapter),
                Command::Panels(PanelCommand::Edit),
            ],
            [MendCommand::Rotate(1), MendCommand::Crop, MendCommand::CropByHand, MendCommand::Split]
                .map(Command::Mend)
                .into(),
            [Side::Left, Side::Centre, Side::Right].map(|side| Edit(Arrange::Pin(side))).into(),
            vec![Edit(Arrange::Undo), Edit(Arrange::Redo), Command::Write(Write::Save)],
            zoom.into(),
            vec![Command::Details, Edit(Arrange::Toggle), Command::Overview],
        ],
        (Screen::Overview(_), ..) => {
            vec![zoom.into(), vec![Command::Details, Edit(Arrange::Toggle), Command::Overview]]
        }
    }
}

impl Items<'_> {
    fn of(ui: &Ui, session: &Session, book: Option<&ActiveBook>, width: f32) -> Vec<Item> {
        let room = match width {
            ..700.0 => Room::Narrow,
            ..960.0 => Room::Medium,
            _ => Room::Wide,
        };
        let mut items = Items { ui, room, list: Vec::new() };
        if let Some(book) = book {
            items.recognition(session);
            items.problem_count(book.problems.losses());
            if matches!(session.screen(), Screen::Reader(_)) {
                items.end_of_book(session, &book.reader);
                items.reading_state(book);
            }
            items.list.push(Item::Gap);
        }
        for group in groups(session, room) {
            items.list.extend(group.into_iter().map(Item::Icon).chain([Item::Gap]));
        }
        items.list
    }

    fn palette(&self) -> Palette {
        Palette::of(self.ui.visuals())
    }

    fn line(&self, text: &str, colour: Color32) -> Arc<Galley> {
        Typesetter { colour, ..Typesetter::body(self.ui) }.line(text, WIDEST_TEXT)
    }

    fn button(&mut self, command: Command, text: &str, colour: Color32) {
        self.list.push(Item::Button(command, self.line(text, colour)));
    }

    fn label(&mut self, text: String) {
        let line = self.line(&text, self.palette().quiet_text);
        self.list.push(Item::Label(text, line));
    }

    fn icon(&mut self, action: Action) {
        self.list.push(Item::Icon(Command::Read(action)));
    }

    /// Whatever is out of the ordinary, and then the page number.
    fn reading_state(&mut self, book: &ActiveBook) {
        let reader = &book.reader;
        let quiet = self.palette().quiet_text;
        if reader.player().is_playing() {
            self.icon(Action::Play);
            if self.room == Room::Wide {
                self.pace(reader.player());
            }
        }
        if reader.zoom() != 1.0 && reader.layout() != crate::book::Layout::Panels && self.room > Room::Narrow {
            self.button(Command::Read(Action::ResetZoom), &format!("Zoom {:.0}%", reader.zoom() * 100.0), quiet);
        }
        if reader.can_go_back() && self.room > Room::Narrow {
            self.icon(Action::Retrace(Way::Backward));
        }
        let open = reader.open_pages();
        let mut place = open.first.number().to_string();
        if open.first != open.last {
            place += &format!("–{}", open.last.number());
        }
        place += &format!(" of {}", reader.page_count());
        if open.iter().any(|page| book.label(page).is_some()) {
            let mut labels: Vec<_> =
                [open.first, open.last].into_iter().filter_map(|page| book.page(page).label()).collect();
            labels.dedup();
            place = format!("{}  ({place})", labels.join("–"));
        }
        if let Some(span) = reader.column_span() {
            place += &format!(" · {:.0}% read", (span.read * 100.0).floor());
        }
        self.button(Command::GoTo, &place, quiet);
    }

    fn pace(&mut self, player: Player) {
        self.icon(Action::ChangePace(-1));
        let interval_s = player.interval_s();
        self.label(if interval_s >= 1.0 {
            format!("every {interval_s:.0} s")
        } else {
            format!("{:.0} a second", 1.0 / interval_s)
        });
        self.icon(Action::ChangePace(1));
        self.icon(Action::Loop);
        self.list.push(Item::Gap);
    }

    fn recognition(&mut self, session: &Session) {
        if let Some((done, total)) = session.text().recognised() {
            repaint_after(self.ui.ctx(), PROGRESS_S);
            if self.room > Room::Narrow {
                self.label(format!("Recognising, {done} of {total}"));
            }
            self.button(Command::Text(TextCommand::Recognise), "Stop", self.palette().text);
        }
    }

    fn end_of_book(&mut self, session: &Session, reader: &Reader) {
        if reader.is_against_end() && session.offered_volume().is_none() {
            self.label("The end".into());
            self.list.push(Item::Gap);
        }
    }

    fn problem_count(&mut self, losses: usize) {
        let colour = self.palette().warning;
        match (losses, self.room) {
            (0, _) => {}
            (_, Room::Narrow) => {
                let icon = Typesetter { ui: self.ui, font: theme::icon_font(17.0), colour };
                let icon = icon.line(&Icon::TriangleAlert.unicode().to_string(), WIDEST_TEXT);
                self.list.push(Item::Button(Command::Problems, icon));
            }
            _ => self.button(Command::Problems, &counted(losses, "problem"), colour),
        }
    }
}

fn menu(ui: &mut Ui, icon: Icon, name: &str, contents: impl FnOnce(&mut Ui)) {
    let button = ui.scope(|ui| {
        ui.visuals_mut().override_text_color = Some(Palette::of(ui.visuals()).quiet_text);
        MenuButton::from_button(icon_button(icon).min_size(ICON_BUTTON)).ui(ui, |ui| menus::spaced(ui, contents)).0
    });
    named(button.inner, name, None).on_hover_text(name);
}
