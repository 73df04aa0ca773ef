//! A scrolling grid of cards with a keyboard cursor. It costs only what is visible.

use eframe::egui::{self, Rect, Ui, vec2};

use super::canvas::Canvas;
use super::cards::PICTURE_ROOM_PT;
use super::scroller::{Placement, Scroller, Track};
use super::sparkler::Sparkler;
use crate::reader::Action;
use crate::render::Mask;
use crate::session::Command;

/// What a cell has besides its picture.
const AROUND_PICTURE: egui::Vec2 = vec2(28.0, 60.0);
const PICTURE_TOP: f32 = 16.0;
/// The logarithm of the zoom that makes one step, which is a little less than a notch gives.
const ZOOM_STEP: f32 = 0.17;

/// What a grid keeps between frames.
#[derive(Default)]
pub struct Grid {
    pub sparkler: Sparkler,
    pub scroller: Scroller,
    /// As last shown.
    columns: usize,
    cell: egui::Vec2,
    /// The cursor's cell when it was last scrolled into view.
    revealed: Option<usize>,
    pub zoom: ZoomSteps,
}

/// The zoom that the wheel or a pinch has asked for, and that is less than a step.
#[derive(Default)]
pub struct ZoomSteps(f32);

/// What a grid is to show.
#[derive(Clone, Copy)]
pub struct GridContents {
    pub count: usize,
    pub cursor: usize,
    /// Whether rows run from right to left.
    pub is_mirrored: bool,
}

/// The place of one card.
pub struct Cell {
    pub index: usize,
    pub rect: Rect,
}

impl Cell {
    pub fn room(&self) -> Rect {
        Rect::from_min_size(
            self.rect.min + vec2(AROUND_PICTURE.x / 2.0, PICTURE_TOP),
            (self.rect.size() - AROUND_PICTURE).round(),
        )
    }

    /// The middle of a line of text under the picture.
    pub fn caption(&self, line: u8) -> (egui::Pos2, egui::Align2) {
        (self.room().center_bottom() + vec2(0.0, 17.0 + 17.0 * f32::from(line)), egui::Align2::CENTER_CENTER)
    }
}

impl Grid {
    /// The cell that a reading key takes the cursor to, if this is one.
    pub fn cell_after(&self, action: Action, contents: GridContents) -> Option<usize> {
        let row = self.columns.max(1) as isize;
        let rightwards = if contents.is_mirrored { -1 } else { 1 };
        let step = match action {
            Action::Left => -rightwards,
            Action::Right => rightwards,
            Action::Up => -row,
            Action::Down => row,
            Action::ReadOn(way) => 3 * row * way.sign() as isize,
            Action::First => isize::MIN,
            Action::Last => isize::MAX,
            _ => return None,
        };
        Some(contents.cursor.saturating_add_signed(step).min(contents.count.saturating_sub(1)))
    }

    fn track(&self, viewport: Rect, count: usize) -> Track {
        Track {
            viewport,
            onward: egui::Vec2::DOWN,
            content: count.div_ceil(self.columns) as f64 * f64::from(self.cell.y),
        }
    }

    /// Sets the masks, and returns the cells in sight. Call [`Self::finish`] once they are added.
    pub fn begin(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        viewport: Rect,
        contents: GridContents,
        scale: f32,
    ) -> Vec<Cell> {
        let GridContents { count, cursor, is_mirrored } = contents;
        let cell_size = (PICTURE_ROOM_PT * scale).round() + AROUND_PICTURE;
        // The first card in sight stays there when the cells are resized.
        let first_in_sight = (self.scroller.offset / f64::from(self.cell.y)).round() * self.columns as f64;
        self.columns = (((viewport.width() - 24.0) / cell_size.x) as usize).max(1);
        let height = f64::from(cell_size.y);
        if std::mem::replace(&mut self.cell, cell_size) != cell_size && self.revealed.is_some() {
            self.scroller.offset = (first_in_sight / self.columns as f64).floor() * height;
        }
        let track = self.track(viewport, count);
        let before = self.revealed.replace(cursor);
        if before != Some(cursor) {
            let top = (cursor / self.columns) as f64 * height;
            let is_new = before.is_none();
            let placement = if is_new { Placement::Centre } else { Placement::Nearest };
            self.scroller.reveal(track, top..top + height, placement, is_new);
        }
        self.scroller.update(ui, canvas, track, "Grid");
        canvas.scene.masks =
            vec![Mask::hard(canvas.pixels(ui.ctx().viewport_rect())), self.scroller.mask(canvas, track)];

        let offset = self.scroller.offset;
        let [first, end] = [offset / height, (offset + f64::from(viewport.height())) / height + 1.0]
            .map(|row| row as usize * self.columns);
        let cell = |index: usize| {
            let across = ((index % self.columns) as f32 - (self.columns.min(count) - 1) as f32 / 2.0) * cell_size.x;
            let top = ((index / self.columns) as f64 * height - offset) as f32;
            let middle =
                viewport.center_top() + vec2(if is_mirrored { -across } else { across }, top + cell_size.y / 2.0);
            Cell { index, rect: Rect::from_center_size(middle, cell_size) }
        };
        (first..end.min(count)).map(cell).collect()
    }

    pub fn finish(&mut self, ui: &Ui, canvas: &Canvas, viewport: Rect, contents: GridContents, hovered: Option<usize>) {
        self.sparkler.light(ui, canvas, hovered.into_iter().chain([contents.cursor]).collect());
        let track = self.track(viewport, contents.count);
        self.scroller.bar(ui, track);
    }
}

impl ZoomSteps {
    /// The step in the cells' size that Ctrl with the wheel, or a pinch, asks for.
    pub fn read(&mut self, ui: &Ui) -> Option<Command> {
        self.0 += ui.input(|input| input.zoom_delta()).ln();
        let step = match self.0 {
            ZOOM_STEP.. => Action::ZoomIn,
            zoom if zoom < -ZOOM_STEP => Action::ZoomOut,
            _ => return None,
        };
        self.0 = 0.0;
        Some(Command::Read(step))
    }
}
