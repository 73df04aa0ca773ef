//! The home screen's sidebar of shelves, and its header with the search.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{self, Align, Button, Layout, Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use crate::render::Texture;
use crate::session::{Command, Filter, Home, LibraryCommand, Order, Shelf};
use crate::ui::input::keyboard::search_id;
use crate::ui::widgets::canvas::repaint_after;
use crate::ui::widgets::controls::{Controls, ICON_BUTTON, icon_button, named, primary_button};
use crate::ui::widgets::menus;
use crate::ui::widgets::text::{self, Typesetter};
use crate::ui::widgets::theme::{self, Palette};

pub const HEADER_HEIGHT: f32 = 54.0;
const SIDE_WIDTH: f32 = 196.0;
/// In a narrower window the sidebar has only icons.
const WIDE_WINDOW: f32 = 900.0;
const ROW_PT: f32 = 34.0;
const PROGRESS_S: f64 = 0.3;
const LONGEST_SEARCH: usize = 200;

const FILTERS: [(Filter, &str); 6] = [
    (Filter::All, "All"),
    (Filter::Unread, "Not finished"),
    (Filter::Reading, "Reading"),
    (Filter::Read, "Read"),
    (Filter::AddedLately, "Recently added"),
    (Filter::ReadLately, "Recently opened"),
];
const ORDERS: [(Order, &str); 4] = [
    (Order::Name, "By name"),
    (Order::Added, "By date added"),
    (Order::LastRead, "By date read"),
    (Order::MostUnread, "Most unread"),
];

pub fn side_width(window: Rect) -> f32 {
    if window.width() < WIDE_WINDOW { 54.0 } else { SIDE_WIDTH }
}

fn give(controls: &mut Controls<'_>, is_given: bool, command: LibraryCommand) {
    controls.give(is_given.then_some(Command::Library(command)));
}

/// A row of the sidebar. Returns whether it was chosen.
fn row(ui: &mut Ui, icon: Icon, name: &str, is_current: bool) -> bool {
    let palette = Palette::of(ui.visuals());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_PT), Sense::click());
    if is_current || response.hovered() || response.has_focus() {
        let outline = if response.has_focus() { palette.accent } else { egui::Color32::TRANSPARENT };
        let fill = if is_current { palette.hover.gamma_multiply(0.7) } else { palette.raised.gamma_multiply(0.7) };
        ui.painter().rect(rect, 8.0, fill, (1.0, outline), egui::StrokeKind::Inside);
    }
    let colour = if is_current { palette.accent } else { palette.quiet_text };
    let icon = Typesetter { ui, font: theme::icon_font(17.0), colour }.line(&icon.unicode().to_string(), ROW_PT);
    ui.painter().galley(rect.left_center() + vec2(10.0, -icon.size().y / 2.0), icon, colour);
    let has_name = rect.width() > 2.0 * ROW_PT;
    let line = Typesetter::body(ui).line(name, rect.width() - 46.0);
    let is_cut = line.elided || !has_name;
    if has_name {
        ui.painter().galley(rect.left_center() + vec2(38.0, -line.size().y / 2.0), line, palette.text);
    }
    let response = if is_cut { text::with_tooltip(response, name) } else { response };
    named(response, name, Some(is_current)).clicked()
}

pub fn side(ui: &mut Ui, rect: Rect, controls: &mut Controls<'_>, home: &Home<Texture>) {
    let inner = rect.shrink2(vec2(8.0, 10.0));
    let (top, foot) = inner.split_top_bottom_at_y((inner.bottom() - 3.0 * (ROW_PT + 2.0)).max(inner.top()));
    let mut list = ui.new_child(UiBuilder::new().max_rect(top));
    list.spacing_mut().item_spacing.y = 2.0;
    egui::ScrollArea::vertical().show(&mut list, |ui| {
        for shelf in home.shelves() {
            let (icon, name) = match &shelf {
                Shelf::AllBooks => (Icon::LibraryBig, "All books"),
                Shelf::Folders => (Icon::Folder, "Folders"),
                Shelf::Favourites => (Icon::Heart, "Favourites"),
                Shelf::List(name) => (Icon::List, name.as_str()),
                _ => (Icon::House, "Home"),
            };
            let is_chosen = row(ui, icon, name, *home.top_shelf() == shelf);
            give(controls, is_chosen, LibraryCommand::Show(shelf));
        }
    });

    let ui = &mut ui.new_child(UiBuilder::new().max_rect(foot));
    ui.spacing_mut().item_spacing.y = 2.0;
    let scanning = home.scan_progress().map(|(done, total)| format!("{done} of {total}…"));
    if scanning.is_some() {
        repaint_after(ui.ctx(), PROGRESS_S);
    }
    give(controls, row(ui, Icon::FolderPlus, "Add a folder…", false), LibraryCommand::AddFolder);
    give(controls, row(ui, Icon::Import, "Import…", false), LibraryCommand::Import);
    give(controls, row(ui, Icon::RefreshCw, scanning.as_deref().unwrap_or("Scan now"), false), LibraryCommand::Scan);
}

/// A menu of which one item holds. Its button says which, if there is room.
fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    (icon, name): (Icon, &str),
    has_room: bool,
    present: T,
    choices: &[(T, &str)],
) -> Option<T> {
    let palette = Palette::of(ui.visuals());
    let current = choices.iter().find(|(choice, _)| *choice == present).map_or("", |(_, text)| text);
    let icon = theme::icon(icon, 15.0).color(if present == choices[0].0 { palette.quiet_text } else { palette.accent });
    let button = if has_room { Button::new((icon, current)).gap(7.0) } else { Button::new(icon) };
    let mut chosen = None;
    let items = |ui: &mut Ui| {
        for &(choice, text) in choices {
            chosen = ui.selectable_label(choice == present, text).clicked().then_some(choice).or(chosen);
        }
    };
    let (response, _) =
        MenuButton::from_button(button.frame_when_inactive(false)).ui(ui, |ui| menus::spaced(ui, items));
    named(response, name, None).on_hover_text(name);
    chosen
}

pub fn header(ui: &mut Ui, rect: Rect, controls: &mut Controls<'_>, home: &Home<Texture>) {
    let has_room = rect.width() > 760.0;
    let search_width = (rect.width() * 0.27).clamp(110.0, 320.0);
    let menus_width = if has_room { 300.0 } else { 84.0 };
    let (left, right) = rect.split_left_right_at_x(rect.right() - search_width - menus_width);
    let row =
        |ui: &mut Ui, rect| ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    heading(&mut row(ui, left), controls, home);

    let ui = &mut row(ui, right);
    ui.spacing_mut().button_padding.x = 8.0;
    let query = home.query();
    let filter = choice(ui, (Icon::ListFilter, "Show"), has_room, query.filter, &FILTERS);
    let order = choice(ui, (Icon::ArrowDownUp, "Sort"), has_room, query.order, &ORDERS);
    controls.give(filter.map(LibraryCommand::SetFilter).or(order.map(LibraryCommand::SetOrder)).map(Command::Library));
}

/// The search field, at the header's right end. It has the keyboard unless something else does, so that typing searches.
pub fn search(ui: &mut Ui, header: Rect, home: &Home<Texture>, may_take_focus: bool) -> Option<Command> {
    let width = (header.width() * 0.27).clamp(110.0, 320.0);
    let rect = egui::Align2::RIGHT_CENTER.align_size_within_rect(vec2(width, 32.0), header);
    let palette = Palette::of(ui.visuals());
    if may_take_focus && ui.memory(|memory| memory.focused().is_none()) {
        ui.memory_mut(|memory| memory.request_focus(search_id()));
    }
    ui.painter().rect(rect, 16.0, palette.surface, (1.0, palette.edge), egui::StrokeKind::Inside);
    let icon = Typesetter { ui, font: theme::icon_font(15.0), colour: palette.quiet_text };
    let icon = icon.line(&Icon::Search.unicode().to_string(), width);
    ui.painter().galley(rect.left_center() + vec2(11.0, -icon.size().y / 2.0), icon, palette.quiet_text);

    let mut typed = home.query().search.clone();
    let field =
        egui::TextEdit::singleline(&mut typed).id(search_id()).hint_text("Type to search").char_limit(LONGEST_SEARCH);
    let field = field.frame(egui::Frame::NONE).align(egui::Align2::LEFT_CENTER).return_key(None);
    let response =
        ui.place(rect.with_min_x(rect.left() + 33.0).shrink2(vec2(0.0, 2.0)).with_max_x(rect.right() - 12.0), field);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Search"));
    (typed != home.query().search).then_some(Command::Library(LibraryCommand::Search(typed)))
}

fn heading(ui: &mut Ui, controls: &mut Controls<'_>, home: &Home<Texture>) {
    let palette = Palette::of(ui.visuals());
    if home.can_go_back() {
        let back = named(ui.add(icon_button(Icon::ArrowLeft).min_size(ICON_BUTTON)), "Back", None);
        give(controls, back.on_hover_text("Back").clicked(), LibraryCommand::Back);
    } else {
        ui.add_space(6.0);
    }
    let offers_adding = home.addable_folder().is_some();
    let title = home.title();
    let width = ui.available_width() - if offers_adding { 170.0 } else { 12.0 };
    let line = Typesetter { ui, font: theme::strong_font(24.0), colour: palette.text }.line(&title, width);
    text::label(ui, line, &title);
    if offers_adding {
        ui.add_space(8.0);
        give(controls, primary_button(ui, "Add to the library").clicked(), LibraryCommand::AddOpened);
    } else if home.selected_count() > 0 && ui.available_width() > 100.0 {
        ui.weak(format!("{} selected", home.selected_count()));
    }
}
