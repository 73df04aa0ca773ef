//! The open book, with its strip, its scroll bar and its tools.

use eframe::egui::{self, CursorIcon, Ui};

use super::frame_tools::FrameTools;
use super::{Panels, loupe, pages, words};
use crate::book::PageIndex;
use crate::reader::{Action, Reader};
use crate::render::Quad;
use crate::session::{Command, ReaderTools};
use crate::ui::ActiveBook;
use crate::ui::input::pointer::{BookPointer, PointerUse};
use crate::ui::widgets::canvas::{Canvas, repaint_after};
use crate::ui::widgets::controls::Controls;
use crate::ui::widgets::end_card::EndCard;
use crate::ui::widgets::find::FindPanel;
use crate::ui::widgets::scroll_bar::{self, ScrollBar};
use crate::ui::widgets::strip::Strip;
use crate::ui::widgets::{adjustments, menus};

/// How often to look whether a page that the player waits for has come.
const PLAYER_POLL_S: f64 = 0.005;

/// What the reading screen keeps between frames.
#[derive(Default)]
pub struct ReaderScreen {
    pub pointer: BookPointer,
    strip: Strip,
    end_card: EndCard,
    find: FindPanel,
    frame_tools: FrameTools,
    /// The page that the context menu was opened on, and where.
    menu_page: PageIndex,
    menu_point: glam::Vec2,
}

impl ReaderScreen {
    /// What the pointer did to the book.
    pub fn read_pointer(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        panels: Panels,
        reader: &Reader,
        uses: PointerUse,
    ) -> Vec<Command> {
        let mut area = panels.uncovered_stage();
        if reader.column_span().is_some() {
            area.max.x -= scroll_bar::THICKNESS;
        }
        self.pointer.read(ui, canvas, area, reader, uses)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        canvas: &mut Canvas,
        controls: &mut Controls<'_>,
        panels: Panels,
        book: &ActiveBook,
        tools: ReaderTools,
    ) {
        let reader = &book.reader;
        let layout = reader.page_layout();
        let text = controls.session().text();
        pages::draw(ui, canvas, book, text, &layout);
        words::describe_open_pages(ui, canvas, text, book, &layout);
        words::describe_panel(ui, canvas, book, &layout);
        if tools.edits_panels {
            self.frame_tools.show_panels(ui, canvas, controls, panels.uncovered_stage(), book, &layout);
        } else if tools.crops {
            self.frame_tools.show_crops(ui, canvas, controls, panels.uncovered_stage(), book, &layout);
        }
        if let Some(panel) = panels.find {
            self.find.show(ui, controls, panel, book);
        }
        if let Some(panel) = panels.strip {
            self.strip.show(ui, canvas, controls, panel, book);
        }
        if let Some(span) = reader.column_span().filter(|span| span.in_sight < 1.0 && !panels.hides_cursor) {
            let viewport = panels.uncovered_stage();
            let bar =
                ScrollBar { viewport, onward: egui::Vec2::DOWN, in_sight: span.in_sight, share: span.read.into() };
            controls.give(bar.show(ui, "Share read").map(|share| Command::Read(Action::ScrollTo(share as f32))));
        }
        let pointer = self.pointer.position();
        if let Some(pointer) = pointer.filter(|_| tools.has_loupe && !ui.ctx().any_popup_open()) {
            let settings = controls.session().settings();
            loupe::draw(canvas, book, &layout, pointer, settings);
            controls.give(loupe::read_wheel(ui.ctx(), settings));
        }
        self.end_card.show(ui.ctx(), panels.uncovered_stage(), controls);
        if tools.is_adjusting {
            controls.give(adjustments::show(ui.ctx(), panels.uncovered_stage(), book.adjustments()));
        }

        if let Some(at) = self.pointer.menu_asked_at() {
            self.menu_point = at;
            self.menu_page = book.index_of(layout.page_nearest(at).unwrap_or(reader.spot().page));
        }
        self.pointer.show_menu(|ui| menus::for_page(ui, controls, self.menu_page, self.menu_point));

        let is_on_book = pointer.is_some() && !tools.edits_panels && !tools.crops && !ui.ctx().any_popup_open();
        if tools.has_loupe && is_on_book || panels.hides_cursor && !reader.is_grabbed() {
            ui.ctx().set_cursor_icon(CursorIcon::None);
        } else if let Some(icon) = pointer.filter(|_| is_on_book).and_then(|at| words::cursor_at(ui, text, book, at)) {
            ui.ctx().set_cursor_icon(icon);
        } else if is_on_book && reader.is_grabbed() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if is_on_book && pointer.is_some_and(|pointer| reader.can_grab(pointer)) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if panels.overlaps {
            for panel in [panels.toolbar, panels.strip].into_iter().flatten() {
                let backing = Quad::solid(canvas.pixels(panel), canvas.palette.desk.to_array());
                canvas.scene.panels.push(backing);
            }
        }
        schedule_next_frame(ui.ctx(), canvas, book);
    }
}

fn schedule_next_frame(ctx: &egui::Context, canvas: &Canvas, book: &ActiveBook) {
    let reader = &book.reader;
    let now_s = canvas.now_s;
    let moving_s = reader.is_moving().then_some(now_s + canvas.shortest_frame_s);
    // A page that the player waits for does not wake the window when it comes.
    let playing_s = reader.player().due_s().map(|due_s| if due_s > now_s { due_s } else { now_s + PLAYER_POLL_S });
    for due_s in [moving_s, reader.skim_ends_s(), playing_s, book.loader.next_frame_s()].into_iter().flatten() {
        repaint_after(ctx, due_s - now_s);
    }
}
