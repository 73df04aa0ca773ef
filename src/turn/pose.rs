//! How a leaf is held, as opposed to the shape that follows from it.

use glam::Vec2;

use super::{Bend, Sheet};

/// All that decides a leaf's bend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub progress: f32,
    pub lead: f32,
    pub width: f32,
    pub tilt: f32,
    pub is_board: bool,
}

impl Pose {
    pub fn bend(self) -> Bend {
        match self.is_board {
            true => Bend::of_board(self.progress, self.width, self.tilt),
            false => Bend::of_paper(self.progress, self.lead, self.width, self.tilt),
        }
    }

    pub fn x_of(self, sheet: Sheet, anchor: Vec2) -> f32 {
        let outline = sheet.at(self.progress);
        outline.spine.x + self.bend().place(outline.size, anchor * outline.size).x
    }
}
