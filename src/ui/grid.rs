//! A scrolling grid of cards with a keyboard cursor. It costs only what is visible.

use eframe::egui::{self, Rect, Ui, vec2};

use super::canvas::Canvas;
use super::gallery::Sparkler;
use super::scroller::{Scroller, Track};
use crate::reader::Action;
use crate::render::Mask;

pub const PICTURE: egui::Vec2 = vec2(148.0, 208.0);
const CELL: egui::Vec2 = vec2(176.0, 268.0);
const PICTURE_TOP: f32 = 16.0;

#[derive(Default)]
pub struct Grid {
    pub cursor: usize,
    pub sparkler: Sparkler,
    pub scroller: Scroller,
    /// As last shown.
    columns: usize,
    count: usize,
    is_mirrored: bool,
    revealed: Option<usize>,
}

pub struct Cell {
    pub index: usize,
    pub rect: Rect,
}

impl Cell {
    pub fn room(&self) -> Rect {
        Rect::from_min_size(self.rect.center_top() + vec2(-PICTURE.x / 2.0, PICTURE_TOP), PICTURE)
    }

    /// The middle of a line of text under the picture.
    pub fn caption(&self, line: u8) -> (egui::Pos2, egui::Align2) {
        (self.room().center_bottom() + vec2(0.0, 17.0 + 17.0 * f32::from(line)), egui::Align2::CENTER_CENTER)
    }
}

impl Grid {
    pub fn at(cursor: usize) -> Self {
        Self { cursor, ..Self::default() }
    }

    /// Moves the cursor as the reading keys suggest, and says whether this was one of them.
    pub fn steer(&mut self, action: Action) -> bool {
        let row = self.columns.max(1) as isize;
        let rightwards = if self.is_mirrored { -1 } else { 1 };
        let step = match action {
            Action::Left => -rightwards,
            Action::Right => rightwards,
            Action::Up => -row,
            Action::Down => row,
            Action::ReadOn(way) => 3 * row * way.sign() as isize,
            Action::First => isize::MIN,
            Action::Last => isize::MAX,
            _ => return false,
        };
        self.cursor = self.cursor.saturating_add_signed(step).min(self.count.saturating_sub(1));
        true
    }

    fn track(&self, viewport: Rect) -> Track {
        Track {
            viewport,
            onward: egui::Vec2::DOWN,
            content: self.count.div_ceil(self.columns) as f64 * f64::from(CELL.y),
        }
    }

    /// Sets the masks, and returns the cells in sight. Call [`Self::finish`] once they are added.
    pub fn begin(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        viewport: Rect,
        count: usize,
        is_mirrored: bool,
    ) -> Vec<Cell> {
        self.columns = (((viewport.width() - 24.0) / CELL.x) as usize).max(1);
        self.count = count;
        self.is_mirrored = is_mirrored;
        self.cursor = self.cursor.min(count.saturating_sub(1));
        let track = self.track(viewport);
        let height = f64::from(CELL.y);
        let before = self.revealed.replace(self.cursor);
        if before != Some(self.cursor) {
            let top = (self.cursor / self.columns) as f64 * height;
            self.scroller.reveal(track, top..top + height, before.is_none(), before.is_none());
        }
        self.scroller.update(ui, canvas, track, "Grid");
        canvas.scene.masks =
            vec![Mask::hard(canvas.pixels(ui.ctx().viewport_rect())), self.scroller.mask(canvas, track)];

        let offset = self.scroller.offset;
        let [first, end] = [offset / height, (offset + f64::from(viewport.height())) / height + 1.0]
            .map(|row| row as usize * self.columns);
        let cell = |index: usize| {
            let across = ((index % self.columns) as f32 - (self.columns.min(count) - 1) as f32 / 2.0) * CELL.x;
            let top = ((index / self.columns) as f64 * height - offset) as f32;
            let middle = viewport.center_top() + vec2(if is_mirrored { -across } else { across }, top + CELL.y / 2.0);
            Cell { index, rect: Rect::from_center_size(middle, CELL) }
        };
        (first..end.min(count)).map(cell).collect()
    }

    pub fn finish(&mut self, ui: &Ui, canvas: &Canvas, viewport: Rect, hovered: Option<usize>) {
        self.sparkler.light(ui, canvas, hovered.into_iter().chain([self.cursor]).collect());
        let track = self.track(viewport);
        self.scroller.bar(ui, canvas, track);
    }
}
