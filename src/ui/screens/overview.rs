//! All of a book's pages in a grid: for finding one, and for arranging them.

use eframe::egui::{self, FontId, Rect, Response, Sense, Ui};
use glam::Vec2;

use crate::book::{Direction, PageIndex, ProblemKind, Side};
use crate::loader::Kind;
use crate::session::{Command, GridCommand, Overview, Selecting};
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::{Canvas, repaint_after};
use crate::ui::widgets::cards::Card;
use crate::ui::widgets::controls::Controls;
use crate::ui::widgets::grid::{Cell, Grid, GridContents};
use crate::ui::widgets::{menus, theme};

/// A drag this near the grid's top or bottom scrolls it.
const EDGE_PT: f32 = 50.0;

/// What the overview keeps between frames.
#[derive(Default)]
pub struct OverviewScreen {
    pub grid: Grid,
    is_dragging: bool,
}

/// One page's cell, and what is known of it before it is painted.
struct PageCell<'a> {
    cell: &'a Cell,
    is_cover: bool,
    is_hovered: bool,
}

pub fn contents(overview: &Overview, book: &ActiveBook) -> GridContents {
    GridContents {
        count: book.book().pages.len(),
        cursor: overview.cursor(book.book()).0,
        is_mirrored: book.reader.mode().direction == Direction::RightToLeft,
    }
}

impl OverviewScreen {
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        controls: &mut Controls<'_>,
        area: Rect,
        overview: &Overview,
        book: &ActiveBook,
    ) {
        let contents = contents(overview, book);
        let cells = self.grid.begin(ui, canvas, area, contents, controls.session().settings().grid_scale());
        let cover = book.book().cover().map(|page| page.id);
        let mut hovered = None;
        for cell in &cells {
            let index = PageIndex(cell.index);
            let page = &book.book()[index];
            let is_selected = overview.is_selected(page.id);
            let sense = if overview.is_arranging { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
            let response = ui.interact(cell.room().intersect(area), ui.scope_id().with(("card", page.id)), sense);
            response.widget_info(|| {
                let name = if page.is_hidden {
                    format!("Hidden page {}", page.name)
                } else {
                    format!("Page {}", book.position_of(index).number())
                };
                egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, name)
            });
            let starts_drag = response.drag_started_by(egui::PointerButton::Primary);
            if response.clicked() || starts_drag && !is_selected {
                controls.give(click(ui, &response, cell.index, overview.is_arranging));
            }
            if response.secondary_clicked() && !is_selected {
                controls.give([Command::Grid(GridCommand::Select { cell: cell.index, how: Selecting::default() })]);
            }
            menus::on_right_click(&response, |ui| menus::for_card(ui, controls, index));
            self.is_dragging |= starts_drag;
            hovered = hovered.or(response.hovered().then_some(cell.index));

            let page_cell = PageCell { cell, is_cover: cover == Some(page.id), is_hovered: response.hovered() };
            self.paint_card(ui, canvas, &page_cell, overview, book);
            canvas.want_card(page.id, cell.room().size());
        }
        if self.is_dragging {
            controls.give(self.drag(ui, canvas, area, &cells, contents.is_mirrored));
        }
        self.grid.finish(ui, canvas, area, contents, hovered);
        controls.give(self.grid.zoom.read(ui));
    }

    fn paint_card(
        &self,
        ui: &Ui,
        canvas: &mut Canvas,
        page_cell: &PageCell<'_>,
        overview: &Overview,
        book: &ActiveBook,
    ) {
        let &PageCell { cell, is_cover, is_hovered } = page_cell;
        let index = PageIndex(cell.index);
        let page = &book.book()[index];
        let palette = canvas.palette;
        let is_selected = overview.is_selected(page.id);
        let frame = if is_selected { Some(palette.accent) } else { is_hovered.then_some(palette.quiet_text) };
        let texture = [Kind::Card, Kind::Thumbnail].into_iter().find_map(|kind| book.loader.get(page.id, kind));
        let opacity = if page.is_hidden || is_selected && self.is_dragging { 0.3 } else { 1.0 };
        let levels = book.loader.tone(page.id).map(|tone| tone.levels);
        let picture = canvas.card(&Card { levels, frame, opacity, ..Card::new(cell.room(), texture) });
        canvas.failure_mark(ui, picture, book.loader.failure(page.id));
        if book.is_bookmarked(page) {
            canvas.ribbon(picture);
        }
        self.grid.sparkler.paint(ui, canvas, cell.index, picture);

        let number = if page.is_hidden { "hidden".into() } else { book.page_name(book.position_of(index)) };
        let mut caption = vec![number.as_str()];
        if overview.is_arranging {
            caption.extend(is_cover.then_some("cover"));
            caption.extend(page.side.map(side_name));
        }
        for (kind, note) in
            [(ProblemKind::New, "new"), (ProblemKind::Changed, "changed"), (ProblemKind::Damaged, "damaged")]
        {
            caption.extend(book.source.problems.has(page.id, kind).then_some(note));
        }
        let width = cell.rect.width() - 8.0;
        let colour = frame.unwrap_or(palette.quiet_text);
        canvas.label(ui, cell.caption(0), width, &caption.join(" · "), FontId::proportional(12.0), colour);

        if let Some(heading) = page.headings.last() {
            canvas.label(ui, cell.caption(1), width, &heading.title, theme::strong_font(12.0), palette.text);
        } else if overview.is_arranging {
            let name = ending_of(&String::from_utf8_lossy(page.name.file_name()));
            canvas.label(ui, cell.caption(1), width, &name, FontId::proportional(11.0), palette.quiet_text);
        }
    }

    /// Marks the gap that the selection would drop into, and drops it there on release.
    fn drag(&mut self, ui: &Ui, canvas: &mut Canvas, area: Rect, cells: &[Cell], is_mirrored: bool) -> Option<Command> {
        self.is_dragging = ui.input(|input| input.pointer.primary_down());
        let pointer = ui.input(|input| input.pointer.interact_pos())?;
        let distance = |cell: &Cell| cell.rect.distance_sq_to_pos(pointer);
        let cell = cells.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let is_right = pointer.x > cell.rect.center().x;
        if !self.is_dragging {
            let before = PageIndex(cell.index + usize::from(is_right != is_mirrored));
            return Some(Command::Grid(GridCommand::MoveSelection { before }));
        }

        let gap = if is_right { cell.rect.right() } else { cell.rect.left() };
        let marker = canvas.pixels(Rect::from_x_y_ranges(gap..=gap, cell.room().y_range()));
        canvas.block(marker.expand(Vec2::X * 2.0 * canvas.pixels_per_point.round()), canvas.palette.accent);
        let past_edge = pointer.y - area.y_range().shrink(EDGE_PT.min(area.height() / 2.0)).clamp(pointer.y);
        if past_edge != 0.0 {
            self.grid.scroller.offset += f64::from(past_edge * 12.0 * ui.input(|input| input.stable_dt).min(0.05));
            repaint_after(ui.ctx(), 0.0);
        }
        None
    }
}

/// A plain click opens the page, unless pages are being arranged. One with Shift or Ctrl starts that.
fn click(ui: &Ui, response: &Response, cell: usize, is_arranging: bool) -> Vec<Command> {
    let modifiers = ui.input(|input| input.modifiers);
    let select = Command::Grid(GridCommand::Select {
        cell,
        how: Selecting { extends: modifiers.shift, toggles: modifiers.command },
    });
    if modifiers.shift || modifiers.command {
        vec![Command::Grid(GridCommand::StartArranging), select]
    } else if !is_arranging || response.double_clicked() {
        vec![select, Command::Choose]
    } else {
        vec![select]
    }
}

fn side_name(side: Side) -> &'static str {
    match side {
        Side::Left => "left",
        Side::Centre => "centre",
        Side::Right => "right",
    }
}

/// Scans' names differ at their end.
fn ending_of(name: &str) -> String {
    const MOST_CHARACTERS: usize = 24;
    let start = name.char_indices().nth_back(MOST_CHARACTERS - 1).filter(|&(start, _)| start > 0);
    start.map_or(name.into(), |(start, _)| format!("…{}", &name[start..]))
}
