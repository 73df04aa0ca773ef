//! The list of a book's chapters and bookmarks. A bookmark has a picture, and a note that is typed in its row.

use std::ops::Range;

use eframe::egui::{self, Key, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::parts::{buttons, field_in, heading, list_row};
use crate::book::Position;
use crate::reader::Spot;
use crate::session::{Answer, Command};
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::DialogPicture;
use crate::ui::widgets::controls::{icon_button, named};
use crate::ui::widgets::text::Typesetter;
use crate::ui::widgets::theme::{self, Palette};

const CHAPTER_PT: f32 = 30.0;
const BOOKMARK_PT: f32 = 84.0;
const PICTURE_PT: egui::Vec2 = vec2(60.0, 72.0);
const INDENT_PT: f32 = 16.0;
const DEEPEST_INDENT: usize = 6;

/// The rows of the dialog, and the keyboard's place among them.
pub struct ContentsList {
    rows: Vec<Row>,
    /// Where each row starts, and where the last one ends.
    tops: Vec<f32>,
    cursor: usize,
    revealed: Option<usize>,
    /// The pictures that the last frame left room for.
    pub pictures: Vec<DialogPicture>,
}

struct Row {
    /// The number of the row's page.
    number: String,
    spot: Spot,
    kind: RowKind,
}

enum RowKind {
    Chapter { title: String, depth: usize },
    Bookmark { note: String },
}

impl ContentsList {
    pub fn new(book: &ActiveBook) -> Self {
        let mut rows = Vec::new();
        for (page, heading) in book.book().chapters() {
            let title = crate::display::shortened(&heading.title).into();
            rows.push(Row {
                number: book.page_name(page),
                spot: Spot::top_of(page),
                kind: RowKind::Chapter { title, depth: heading.depth },
            });
        }
        for (spot, note) in (0..book.reader.page_count()).flat_map(|page| book.bookmarks_on(Position(page))) {
            rows.push(Row { number: book.page_name(spot.page), spot, kind: RowKind::Bookmark { note: note.into() } });
        }
        rows.sort_by_key(|row| row.spot.page);
        let cursor = rows.partition_point(|row| row.spot.page <= book.reader.open_pages().last).saturating_sub(1);
        let mut list = Self { rows, tops: Vec::new(), cursor, revealed: None, pictures: Vec::new() };
        list.measure();
        list
    }

    fn measure(&mut self) {
        let mut top = 0.0;
        self.tops = vec![top];
        for row in &self.rows {
            top += if matches!(row.kind, RowKind::Chapter { .. }) { CHAPTER_PT } else { BOOKMARK_PT };
            self.tops.push(top);
        }
    }

    fn rows_within(&self, span: egui::Rangef) -> Range<usize> {
        let first = self.tops.partition_point(|&top| top <= span.min).saturating_sub(1);
        first..self.tops.partition_point(|&top| top < span.max).min(self.rows.len())
    }

    pub fn show(&mut self, ui: &mut Ui, most_height: f32, edits: &mut Vec<Command>) -> Option<Answer> {
        self.pictures.clear();
        heading(ui, "Chapters and bookmarks");
        if self.rows.is_empty() {
            ui.weak("This book has no chapters, and you have left no bookmark in it.");
            return buttons(ui, &[("Close", Answer::Cancel)]);
        }
        let has_keys = ui.memory(|memory| memory.focused().is_none());
        let pressed = |key| {
            if has_keys { ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key)) } else { 0 }
        };
        self.cursor =
            (self.cursor + pressed(Key::ArrowDown)).saturating_sub(pressed(Key::ArrowUp)).min(self.rows.len() - 1);
        let mut chosen = (pressed(Key::Enter) > 0).then_some(self.cursor);
        let mut removed = None;

        let length = self.tops[self.rows.len()];
        let height = length.min(most_height);
        let mut list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if !ui.is_sizing_pass() && self.revealed.replace(self.cursor) != Some(self.cursor) {
            list = list.vertical_scroll_offset((self.tops[self.cursor] - height / 2.0).clamp(0.0, length - height));
        }
        list.show_viewport(ui, |ui, viewport| {
            let all = Rect::from_min_size(ui.max_rect().min, vec2(ui.available_width(), length));
            ui.set_min_size(all.size());
            for index in self.rows_within(viewport.y_range()) {
                let rect = Rect::from_x_y_ranges(
                    all.x_range(),
                    all.top() + self.tops[index]..=all.top() + self.tops[index + 1],
                );
                match self.show_row(ui, index, rect, edits) {
                    Some(Click::Open) => chosen = Some(index),
                    Some(Click::Remove) => removed = Some(index),
                    None => {}
                }
            }
        });
        if let Some(index) = removed {
            edits.push(Command::RemoveBookmark(self.rows.remove(index).spot));
            self.measure();
            return None;
        }
        chosen.map(|index| Answer::GoTo(self.rows[index].spot))
    }

    fn show_row(&mut self, ui: &mut Ui, index: usize, rect: Rect, edits: &mut Vec<Command>) -> Option<Click> {
        let Row { number, spot, kind } = &mut self.rows[index];
        let id = ui.scope_id().with((
            spot.page,
            spot.share.to_bits(),
            matches!(kind, RowKind::Chapter { .. }).then_some(index),
        ));
        let response = ui.interact(rect, id, Sense::click());
        let palette = Palette::of(ui.visuals());
        if index == self.cursor || response.hovered() || response.has_focus() {
            let outline = if index == self.cursor { palette.accent } else { palette.raised };
            ui.painter().rect(rect.shrink(1.0), 6.0, palette.raised, (1.0, outline), egui::StrokeKind::Inside);
        }
        let inner = rect.shrink2(vec2(10.0, 0.0));
        let note = match kind {
            RowKind::Chapter { title, depth } => {
                let indented = inner.with_min_x(inner.left() + INDENT_PT * (*depth).min(DEEPEST_INDENT) as f32);
                let response = list_row(ui, response, indented, (Icon::BookText, palette.quiet_text), title, number);
                return named(response, &format!("{title}, page {number}"), None).clicked().then_some(Click::Open);
            }
            RowKind::Bookmark { note } => note,
        };
        let room = egui::Align2::LEFT_CENTER.align_size_within_rect(PICTURE_PT, inner);
        self.pictures.extend((!ui.is_sizing_pass()).then(|| DialogPicture { spot: *spot, room, clip: ui.clip_rect() }));
        let beside = inner.with_min_x(room.right() + 12.0).shrink2(vec2(0.0, 9.0));
        let (top, bottom) = beside.split_top_bottom_at_y(beside.top() + 30.0);
        let icon = Typesetter { ui, font: theme::icon_font(15.0), colour: theme::RIBBON };
        let icon = icon.line(&Icon::Bookmark.unicode().to_string(), top.width());
        let title = Typesetter::body(ui).line(&format!("Page {number}"), top.width());
        for (left, galley) in [(0.0, icon), (23.0, title)] {
            ui.painter().galley(top.left_center() + vec2(left, -galley.size().y / 2.0), galley, palette.text);
        }

        if field_in(ui, bottom, id.with("note"), note, "Add a note").changed() {
            edits.push(Command::NoteBookmark(*spot, note.clone()));
        }
        let corner = egui::Align2::RIGHT_CENTER.align_size_within_rect(vec2(26.0, 26.0), top);
        let remove = ui.place(corner, icon_button(Icon::X).small());
        let is_removed =
            named(remove, &format!("Remove the bookmark on page {number}"), None).on_hover_text("Remove").clicked();
        let is_opened = named(response, &format!("Bookmark, page {number}"), None).clicked();
        is_removed.then_some(Click::Remove).or(is_opened.then_some(Click::Open))
    }
}

enum Click {
    Open,
    Remove,
}
