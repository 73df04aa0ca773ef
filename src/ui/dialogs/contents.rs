//! The list of a book's chapters and bookmarks.

use eframe::egui::{self, Key, Ui};
use lucide_icons::Icon;

use super::parts::{buttons, heading};
use crate::book::Position;
use crate::display::shortened;
use crate::session::Answer;
use crate::ui::ActiveBook;
use crate::ui::widgets::controls::named;
use crate::ui::widgets::theme;

const ROW_PT: f32 = 28.0;

/// The rows of the dialog, and the keyboard's place among them.
pub struct ContentsList {
    rows: Vec<Row>,
    cursor: usize,
    revealed: Option<usize>,
}

struct Row {
    page: Position,
    depth: usize,
    /// `None` for a bookmark.
    title: Option<String>,
}

impl ContentsList {
    pub fn new(book: &ActiveBook) -> Self {
        let mut rows = Vec::new();
        for (page, heading) in book.book().chapters() {
            rows.push(Row { page, depth: heading.depth, title: Some(shortened(&heading.title).into()) });
        }
        for (position, page) in book.book().shown().enumerate() {
            if book.is_bookmarked(page) {
                rows.push(Row { page: Position(position), depth: 0, title: None });
            }
        }
        rows.sort_by_key(|row| row.page);
        let cursor = rows.partition_point(|row| row.page <= book.reader.open_pages().last).saturating_sub(1);
        Self { rows, cursor, revealed: None }
    }

    pub fn show(&mut self, ui: &mut Ui, most_height: f32) -> Option<Answer> {
        heading(ui, "Chapters and bookmarks");
        if self.rows.is_empty() {
            ui.weak("This book has no chapters, and you have left no bookmark in it.");
            return buttons(ui, &[("Close", Answer::Cancel)]);
        }
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key));
        self.cursor =
            (self.cursor + pressed(Key::ArrowDown)).saturating_sub(pressed(Key::ArrowUp)).min(self.rows.len() - 1);
        let mut chosen = (pressed(Key::Enter) > 0).then_some(self.cursor);

        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (self.rows.len() as f32 * ROW_PT).min(most_height);
        let mut list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if !ui.is_sizing_pass() && self.revealed.replace(self.cursor) != Some(self.cursor) {
            list = list.vertical_scroll_offset((self.cursor as f32 * ROW_PT - height / 2.0).max(0.0));
        }
        list.show_rows(ui, ROW_PT, self.rows.len(), |ui, visible| {
            for index in visible {
                let Row { page, depth, title } = &self.rows[index];
                let icon = theme::icon(if title.is_some() { Icon::BookText } else { Icon::Bookmark }, 15.0);
                let title = title.as_deref().unwrap_or("Bookmark");
                let button =
                    egui::Button::selectable(index == self.cursor, ("    ".repeat(*depth.min(&8)), icon, title));
                let button = button
                    .right_text(page.number().to_string())
                    .truncate()
                    .min_size(egui::vec2(ui.available_width(), ROW_PT));
                let response = named(ui.add(button), &format!("{title}, page {}", page.number()), None);
                chosen = chosen.or(response.clicked().then_some(index));
            }
        });
        chosen.map(|index| Answer::Page(self.rows[index].page))
    }
}
