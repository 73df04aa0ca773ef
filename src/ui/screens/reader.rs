//! The open book, with its strip and the loupe.

use eframe::egui::{self, CursorIcon, Ui};

use super::{Panels, pages};
use crate::reader::Reader;
use crate::render::Quad;
use crate::session::Command;
use crate::ui::ActiveBook;
use crate::ui::input::pointer::BookPointer;
use crate::ui::widgets::canvas::{Canvas, repaint_after};
use crate::ui::widgets::strip::Strip;

/// How often to look whether a page that the player waits for has come.
const PLAYER_POLL_S: f64 = 0.005;

/// What the reading screen keeps between frames.
#[derive(Default)]
pub struct ReaderScreen {
    pub pointer: BookPointer,
    strip: Strip,
}

impl ReaderScreen {
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        panels: Panels,
        book: &ActiveBook,
        has_loupe: bool,
    ) -> Option<Command> {
        let command = panels.strip.and_then(|panel| self.strip.show(ui, canvas, panel, book));
        let reader = &book.reader;
        let layout = reader.page_layout();
        pages::draw(ui, canvas, book, &layout);
        let pointer = self.pointer.position();
        if has_loupe && let Some(pointer) = pointer {
            pages::draw_loupe(canvas, book, &layout, pointer);
        }

        if has_loupe && pointer.is_some() || panels.toolbar.is_none() && !reader.is_grabbed() {
            ui.ctx().set_cursor_icon(CursorIcon::None);
        } else if pointer.is_some() && reader.is_grabbed() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if pointer.is_some_and(|pointer| reader.can_grab(pointer)) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if panels.overlaps {
            for panel in [panels.toolbar, panels.strip].into_iter().flatten() {
                let backing = Quad::solid(canvas.pixels(panel), canvas.palette.desk.to_array());
                canvas.scene.panels.push(backing);
            }
        }
        schedule_next_frame(ui.ctx(), reader, canvas.now_s);
        command
    }
}

fn schedule_next_frame(ctx: &egui::Context, reader: &Reader, now_s: f64) {
    let moving_s = reader.is_moving().then_some(now_s);
    // A page that the player waits for does not wake the window when it comes.
    let playing_s = reader.player().due_s().map(|due_s| if due_s > now_s { due_s } else { now_s + PLAYER_POLL_S });
    for due_s in [moving_s, reader.skim_ends_s(), playing_s].into_iter().flatten() {
        repaint_after(ctx, due_s - now_s);
    }
}
