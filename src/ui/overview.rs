//! All of a book's pages in a grid: for finding one, and for arranging them.

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{self, FontId, Modifiers, Rect, Sense, Ui};
use glam::Vec2;

use super::canvas::{Canvas, repaint_after};
use super::commands::Arrange;
use super::gallery::{self, Card};
use super::grid::{self, Cell, Grid};
use super::reading::Reading;
use super::theme;
use crate::book::{Direction, Edit, Page, PageId, Side};
use crate::loader::Kind;
use crate::reader::Action;
use crate::turn::Way;

/// A drag this near the grid's top or bottom scrolls it.
const EDGE_PT: f32 = 50.0;

pub struct Overview {
    grid: Grid,
    pub is_arranging: bool,
    selection: BTreeSet<PageId>,
    /// Where a selection made with Shift starts.
    anchor: usize,
    is_dragging: bool,
}

impl Overview {
    pub fn new(reading: &Reading, is_arranging: bool) -> Self {
        let cursor = reading.index_of(*reading.reader.open_pages().start());
        let selection = [reading.book().pages[cursor].id].into();
        Self { grid: Grid::at(cursor), is_arranging, selection, anchor: cursor, is_dragging: false }
    }

    /// Keeps the selection through a change of the folder, which gives its pages new ids.
    pub fn follow(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.selection = self.selection.iter().filter_map(|id| new_ids.get(id).copied()).collect();
    }

    /// The position in reading order of the page under the cursor.
    pub fn chosen(&self, reading: &Reading) -> usize {
        reading.position_of(self.grid.cursor)
    }

    fn selected<'a>(&self, reading: &'a Reading) -> impl Iterator<Item = (usize, &'a Page)> {
        reading.book().pages.iter().enumerate().filter(|(_, page)| self.selection.contains(&page.id))
    }

    /// The title of the chapter that starts at the first selected page, if one does.
    pub fn chapter_title(&self, reading: &Reading) -> String {
        self.selected(reading)
            .next()
            .and_then(|(_, page)| page.headings.last())
            .map(|it| it.title.clone())
            .unwrap_or_default()
    }

    pub fn steer(&mut self, action: Action, modifiers: Modifiers, reading: &Reading) -> bool {
        let has_moved = self.grid.steer(action);
        if has_moved {
            self.select(self.grid.cursor, Modifiers { shift: modifiers.shift, ..Modifiers::NONE }, reading);
        }
        has_moved
    }

    fn select(&mut self, index: usize, modifiers: Modifiers, reading: &Reading) {
        let pages = &reading.book().pages;
        let index = index.min(pages.len() - 1);
        self.grid.cursor = index;
        self.anchor = if modifiers.shift { self.anchor.min(pages.len() - 1) } else { index };
        let range = pages[self.anchor.min(index)..=self.anchor.max(index)].iter().map(|page| page.id).collect();
        self.selection = if modifiers.command { &self.selection ^ &range } else { range };
    }

    pub fn apply(&mut self, edit: &Edit, reading: &mut Reading) {
        reading.edit(|editor| editor.change(|book| book.apply(edit, &self.selection)));
        let first = self.selected(reading).next().map(|(index, _)| index);
        if let (Edit::MoveBefore(_), Some(first)) = (edit, first) {
            self.grid.cursor = first;
            self.anchor = first;
        }
    }

    /// The commands that act on the selection at once.
    pub fn arrange(&mut self, command: Arrange, reading: &mut Reading) {
        let indices = || self.selected(reading).map(|(index, _)| index);
        let all = |holds: &dyn Fn(&Page) -> bool| self.selected(reading).all(|(_, page)| holds(page));
        let edit = match command {
            Arrange::Move(Way::Backward) => Edit::MoveBefore(indices().next().unwrap_or_default().saturating_sub(1)),
            Arrange::Move(Way::Forward) => Edit::MoveBefore(indices().last().unwrap_or_default() + 2),
            Arrange::Hide => Edit::Hide(!all(&|page| page.is_hidden)),
            Arrange::Cover => Edit::MakeCover,
            Arrange::Pin(side) => Edit::Pin(Some(side).filter(|_| !all(&|page| page.side == Some(side)))),
            Arrange::SelectAll => return self.selection = reading.book().pages.iter().map(|page| page.id).collect(),
            Arrange::Toggle | Arrange::Chapter | Arrange::Undo | Arrange::Redo => return,
        };
        self.is_arranging = true;
        self.apply(&edit, reading);
    }

    /// Returns whether a page was chosen to be read.
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        viewport: Rect,
        reading: &mut Reading,
        is_editable: bool,
    ) -> bool {
        let is_mirrored = reading.reader.mode().direction == Direction::RightToLeft;
        let cells = self.grid.begin(ui, canvas, viewport, reading.book().pages.len(), is_mirrored);
        let mut hovered = None;
        let mut is_chosen = false;
        let modifiers = ui.input(|input| input.modifiers);
        let cover = reading.book().cover().map(|page| page.id);
        for cell in &cells {
            let page = &reading.book().pages[cell.index];
            let id = page.id;
            let number = (!page.is_hidden).then(|| reading.position_of(cell.index) + 1);
            let sense = if self.is_arranging { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
            let response = ui.interact(cell.room().intersect(viewport), ui.scope_id().with(("card", id)), sense);
            let name = number.map_or(format!("Hidden page {}", page.name), |number| format!("Page {number}"));
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, self.selection.contains(&id), &name)
            });
            hovered = hovered.or(response.hovered().then_some(cell.index));
            if response.clicked() || response.drag_started() && !self.selection.contains(&id) {
                self.is_arranging |= modifiers.shift || modifiers.command;
                self.select(cell.index, modifiers, reading);
                is_chosen = !self.is_arranging || response.double_clicked() && modifiers.is_none();
            }
            self.is_dragging |= response.drag_started();
            self.paint_card(ui, canvas, cell, reading, (number, cover == Some(id), response.hovered()));
            reading.want_small(id, Kind::Card, gallery::bounds(grid::PICTURE, canvas.pixels_per_point));
        }
        self.is_dragging &= is_editable;
        if self.is_dragging {
            self.drag(ui, canvas, viewport, &cells, reading);
        }
        self.grid.finish(ui, canvas, viewport, hovered);
        is_chosen
    }

    fn paint_card(
        &self,
        ui: &Ui,
        canvas: &mut Canvas,
        cell: &Cell,
        reading: &Reading,
        (number, is_cover, is_hovered): (Option<usize>, bool, bool),
    ) {
        let page = &reading.book().pages[cell.index];
        let palette = canvas.palette;
        let is_selected = self.selection.contains(&page.id);
        let frame = if is_selected { Some(palette.accent) } else { is_hovered.then_some(palette.quiet_text) };
        let texture = [Kind::Card, Kind::Thumbnail].into_iter().find_map(|kind| reading.loader.get(page.id, kind));
        let opacity = if page.is_hidden || is_selected && self.is_dragging { 0.3 } else { 1.0 };
        let picture = canvas.card(&Card { room: cell.room(), texture, frame, opacity });
        canvas.failure_mark(ui, picture, reading.loader.failure(page.id));
        if reading.is_bookmarked(page) {
            canvas.ribbon(picture);
        }
        self.grid.sparkler.paint(ui, canvas, cell.index, picture);

        let pin = page.side.map(|side| match side {
            Side::Left => "left",
            Side::Centre => "centre",
            Side::Right => "right",
        });
        let number = number.map_or("hidden".into(), |number| number.to_string());
        let is_new = reading.volume.problems.has(page.id, crate::book::ProblemKind::New);
        let notes = [
            (is_cover && self.is_arranging).then_some("cover"),
            pin.filter(|_| self.is_arranging),
            is_new.then_some("new"),
        ];
        let caption: Vec<_> = [number.as_str()].into_iter().chain(notes.into_iter().flatten()).collect();
        let width = cell.rect.width() - 8.0;
        canvas.label(
            ui,
            cell.caption(0),
            width,
            &caption.join(" · "),
            FontId::proportional(12.0),
            frame.unwrap_or(palette.quiet_text),
        );
        match page.headings.last() {
            Some(heading) => {
                canvas.label(ui, cell.caption(1), width, &heading.title, theme::strong_font(12.0), palette.text)
            }
            None if self.is_arranging => {
                canvas.label(
                    ui,
                    cell.caption(1),
                    width,
                    &ending_of(&String::from_utf8_lossy(page.name.file_name())),
                    FontId::proportional(11.0),
                    palette.quiet_text,
                );
            }
            None => {}
        }
    }

    /// Marks the gap that the selection would drop into, and drops it there on release.
    fn drag(&mut self, ui: &Ui, canvas: &mut Canvas, viewport: Rect, cells: &[Cell], reading: &mut Reading) {
        let (pointer, is_down) = ui.input(|input| (input.pointer.interact_pos(), input.pointer.primary_down()));
        self.is_dragging = is_down;
        let Some(pointer) = pointer else { return };
        let nearest = cells
            .iter()
            .min_by(|a, b| a.rect.distance_sq_to_pos(pointer).total_cmp(&b.rect.distance_sq_to_pos(pointer)));
        let Some(cell) = nearest else { return };
        let is_right = pointer.x > cell.rect.center().x;
        if is_down {
            let gap = if is_right { cell.rect.right() } else { cell.rect.left() };
            let marker = canvas.pixels(Rect::from_x_y_ranges(gap..=gap, cell.room().y_range()));
            canvas.block(marker.expand(Vec2::X * 2.0 * canvas.pixels_per_point.round()), canvas.palette.accent);
            let past_edge =
                pointer.y - viewport.y_range().shrink(EDGE_PT.min(viewport.height() / 2.0)).clamp(pointer.y);
            if past_edge != 0.0 {
                self.grid.scroller.offset += f64::from(past_edge * 12.0 * ui.input(|input| input.stable_dt).min(0.05));
                repaint_after(ui.ctx(), 0.0);
            }
        } else {
            let is_after = is_right == (reading.reader.mode().direction == Direction::LeftToRight);
            self.apply(&Edit::MoveBefore(cell.index + usize::from(is_after)), reading);
        }
    }
}

/// Scans' names differ at their end.
fn ending_of(name: &str) -> String {
    const MOST_CHARACTERS: usize = 24;
    let start = name.char_indices().nth_back(MOST_CHARACTERS - 1).filter(|&(start, _)| start > 0);
    start.map_or(name.into(), |(start, _)| format!("…{}", &name[start..]))
}
