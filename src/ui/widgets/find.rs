//! The panel for finding words: its field, and the list of hits.

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{self, Align, FontId, Layout, Rect, Sense, TextFormat, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::controls::{Controls, ICON_BUTTON, icon_button, named, primary_button};
use super::text::{self, Typesetter};
use super::theme::Palette;
use crate::display::counted;
use crate::session::{Command, Hit, Search, TextCommand, TextState};
use crate::turn::Way;
use crate::ui::ActiveBook;
use crate::ui::input::keyboard::find_id;

pub const WIDTH: f32 = 300.0;
const MARGIN: f32 = 10.0;
const ROW_HEIGHT: f32 = 58.0;
const LONGEST_QUERY: usize = 200;

/// What the panel keeps between frames.
#[derive(Default)]
pub struct FindPanel {
    times_asked: u64,
    /// The hit that the list was last scrolled to.
    followed: Option<usize>,
    /// The rows that are wholly in sight.
    in_sight: std::ops::Range<usize>,
}

impl FindPanel {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, panel: Rect, book: &ActiveBook) {
        let state = controls.session().text();
        let Some(search) = state.search() else { return };
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("find").max_rect(panel.shrink2(vec2(MARGIN, 4.0))));
        ui.set_clip_rect(panel);
        ui.spacing_mut().item_spacing = vec2(2.0, 6.0);
        ui.horizontal(|ui| {
            self.field(ui, controls, state, search);
            if named(ui.add(icon_button(Icon::X).min_size(ICON_BUTTON)), "Close", None).clicked() {
                controls.give([Command::Text(TextCommand::CloseFind)]);
            }
        });
        if search.found_no_text() && search.failure().is_none() {
            return offer_recognition(ui, controls, state);
        }
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), ICON_BUTTON.y),
            Layout::right_to_left(Align::Center),
            |ui| {
                for way in [Way::Forward, Way::Backward].into_iter().filter(|_| !search.hits().is_empty()) {
                    controls.icon(ui, Command::Text(TextCommand::NextHit(way)));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.weak(status(search)));
            },
        );
        if let Some(failure) = search.failure() {
            ui.visuals_mut().override_text_color = Some(Palette::of(ui.visuals()).warning);
            text::wrapped(ui, &format!("Some pages were not searched. {failure}"));
            ui.visuals_mut().override_text_color = None;
        }
        self.list(ui, controls, search, book);
    }

    fn field(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, state: &TextState, search: &Search) {
        let mut query = search.query().to_owned();
        if std::mem::replace(&mut self.times_asked, state.times_asked()) != state.times_asked() {
            // What was looked for last is selected, so that typing replaces it.
            let mut edit = egui::text_edit::TextEditState::default();
            edit.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(query.chars().count()))));
            edit.store(ui.ctx(), find_id());
            ui.memory_mut(|memory| memory.request_focus(find_id()));
        }
        let field = egui::TextEdit::singleline(&mut query)
            .id(find_id())
            .hint_text("Find in this book")
            .char_limit(LONGEST_QUERY);
        let response = ui.add(field.margin(vec2(8.0, 6.0)).desired_width(ui.available_width() - ICON_BUTTON.x - 20.0));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Text to find"));
        controls.give((query != search.query()).then_some(Command::Text(TextCommand::Type(query))));
    }

    fn list(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, search: &Search, book: &ActiveBook) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if std::mem::replace(&mut self.followed, search.current()) != search.current() {
            let top = search.current().unwrap_or(0) as f32 * ROW_HEIGHT;
            if !self.in_sight.contains(&search.current().unwrap_or(0)) {
                area = area.vertical_scroll_offset((top - ui.available_height() / 3.0).max(0.0));
            }
        }
        area.show_rows(ui, ROW_HEIGHT, search.hits().len(), |ui, rows| {
            self.in_sight = rows.start + 1..rows.end.saturating_sub(2);
            for index in rows {
                if row(ui, &search.hits()[index], search.current() == Some(index), book) {
                    controls.give([Command::Text(TextCommand::GoToHit(index))]);
                }
            }
        });
    }
}

fn status(search: &Search) -> String {
    let count = search.hits().len();
    let more = if search.is_finished() && !search.is_cut_short() { "" } else { " or more" };
    match search.current() {
        _ if search.query().trim().is_empty() => String::new(),
        _ if count == 0 && search.is_finished() => "Not found".into(),
        _ if count == 0 => "Looking…".into(),
        Some(current) => format!("{} of {count}{more}", current + 1),
        None => format!("{}{more}", counted(count, "hit")),
    }
}

fn offer_recognition(ui: &mut Ui, controls: &mut Controls<'_>, state: &TextState) {
    ui.add_space(6.0);
    let is_clicked = match state.recognised() {
        Some((done, total)) => {
            ui.label("Recognising the text. You can read on meanwhile.");
            ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(6.0));
            ui.button("Stop").clicked()
        }
        None => {
            ui.label("This book has no text, only pictures. Riffle can recognise the text in them, without changing the pages.");
            primary_button(ui, "Recognise text").clicked()
        }
    };
    controls.give(is_clicked.then_some(Command::Text(TextCommand::Recognise)));
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, hit: &Hit, is_current: bool, book: &ActiveBook) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let palette = Palette::of(ui.visuals());
    if is_current || response.hovered() {
        ui.painter().rect_filled(
            rect.shrink2(vec2(0.0, 1.0)),
            6.0,
            if is_current { palette.raised } else { palette.surface },
        );
    }
    let inner = rect.shrink2(vec2(8.0, 5.0));
    let place = format!("Page {}", book.page_name(hit.page));
    let quiet = Typesetter { ui, font: FontId::proportional(11.0), colour: palette.quiet_text };
    ui.painter().galley(inner.min, quiet.line(&place, inner.width()), palette.text);

    let font = FontId::proportional(12.5);
    let whole = hit.context.concat();
    let context = if text::needs_reordering(&whole) {
        Typesetter { ui, font, colour: palette.text }.line(&whole, inner.width())
    } else {
        let mut job = LayoutJob::default();
        job.wrap.max_width = inner.width();
        job.wrap.max_rows = 2;
        for (part, colour) in hit.context.iter().zip([palette.text, palette.accent, palette.text]) {
            job.append(part, 0.0, TextFormat::simple(font.clone(), colour));
        }
        ui.painter().layout_job(job)
    };
    ui.painter().galley(inner.min + vec2(0.0, 15.0), context, palette.text);
    response
        .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_current, format!("{place}: {whole}")));
    response.clicked()
}
