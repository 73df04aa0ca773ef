//! The triangles of a leaf, and which of them need what. `shaders/leaf.wgsl` places their corners.
//!
//! The mesh has a rim along the sheet's cut edges, which the fragment stage trims and outlines. Inside the rim, paper
//! that faces the eye needs one or two taps and little else, and so costs a software renderer less than half as much.

use std::ops::Range;

use super::pipelines::Shader;
use crate::turn::Bend;
use crate::turn::drawing::{COLUMNS_PER_CURVATURE, FEWEST_COLUMNS, MOST_COLUMNS};

/// Of vertices in each column. Mirrors `ROWS` in `shaders/leaf.wgsl`.
const ROWS: u16 = 7;
/// Perspective can show paper that faces away by up to this.
const UNSEEN: f32 = -0.15;
/// Paper that faces the eye less than this may be near a fold's outline.
const STEEP: f32 = 0.33;
/// The most texels to a pixel that one tap is enough for.
const ONE_TAP: f32 = 1.5;

/// The three sets of cells in the index buffer, each column by column from the spine.
#[derive(Clone, Copy)]
enum Cells {
    Inside,
    Rim,
    /// All of the sheet, coarsely.
    Shadow,
}

impl Cells {
    const ALL: [Self; 3] = [Self::Inside, Self::Rim, Self::Shadow];

    /// The rows that each of a column's cells lies between.
    fn rows(self) -> &'static [[u16; 2]] {
        match self {
            Self::Inside => &[[1, 2], [2, 3], [3, 4], [4, 5]],
            Self::Rim => &[[0, 1], [5, 6]],
            Self::Shadow => &[[0, 3], [3, 6]],
        }
    }

    fn indices(self, columns: Range<u16>) -> Range<u32> {
        let per_column = |cells: &Self| 6 * cells.rows().len() as u32;
        let start = Self::ALL[..self as usize].iter().map(per_column).sum::<u32>() * u32::from(MOST_COLUMNS);
        let index = |column: u16| start + u32::from(column) * per_column(&self);
        index(columns.start)..index(columns.end)
    }
}

pub fn indices() -> Vec<u16> {
    let mut indices = Vec::new();
    for cells in Cells::ALL {
        for column in 0..MOST_COLUMNS {
            for [low, high] in cells.rows() {
                let corners = [*low, *high, low + ROWS, low + ROWS, *high, high + ROWS];
                indices.extend(corners.map(|corner| column * ROWS + corner));
            }
        }
    }
    indices
}

/// The mesh for one bend.
#[derive(Clone, Copy)]
pub struct Mesh {
    bend: Bend,
    /// No more than the bend needs: each triangle's border is shaded twice, and a narrow one is mostly border.
    pub columns: u16,
}

impl Mesh {
    pub fn of_face(bend: Bend) -> Self {
        let wanted = (COLUMNS_PER_CURVATURE * bend.amplitude.abs() / bend.width).ceil() as u16;
        Self { bend, columns: (wanted + 2).clamp(FEWEST_COLUMNS, MOST_COLUMNS) }
    }

    /// With the indices that draw it.
    pub fn of_shadow(bend: Bend) -> (Self, Range<u32>) {
        let columns = (Self::of_face(bend).columns / 2).max(FEWEST_COLUMNS);
        (Self { bend, columns }, Cells::Shadow.indices(0..columns))
    }

    /// About how far along the bend a column's near side is. The twin of `column_x` in `shaders/leaf.wgsl`.
    fn along(self, column: u16) -> f32 {
        let step = (f32::from(column.max(1) - 1) / f32::from(self.columns - 2)).min(1.0);
        step * (1.6 - 0.6 * step)
    }

    /// The indices of what can be seen of the front (`face` 1) or the back, each with the shader that it needs.
    ///
    /// `density` is the picture's texels to a pixel of the sheet, if it has a picture all over.
    pub fn parts(self, face: f32, density: Option<f32>) -> Vec<(Shader, Range<u32>)> {
        let mut runs: Vec<(Shader, Range<u16>)> = Vec::new();
        for column in 0..self.columns {
            let [near, far] = [column, column + 1].map(|side| self.bend.facing(self.along(side)) * face);
            let facing = near.min(far);
            let shader = match density {
                _ if near.max(far) < UNSEEN => continue,
                // The last column is the rim of the free edge.
                Some(_) if facing < STEEP || column + 1 == self.columns => Shader::Face,
                Some(density) if density <= ONE_TAP * facing => Shader::FlatFace,
                Some(density) if density <= 2.0 * ONE_TAP * facing => Shader::SlantedFace,
                Some(_) | None => Shader::Face,
            };
            match runs.last_mut() {
                Some((last, columns)) if *last == shader && columns.end == column => columns.end += 1,
                _ => runs.push((shader, column..column + 1)),
            }
        }
        let seen = runs.first().zip(runs.last()).map(|((_, first), (_, last))| first.start..last.end);
        let rim = seen.map(|columns| (Shader::Face, Cells::Rim.indices(columns)));
        runs.into_iter().map(|(shader, columns)| (shader, Cells::Inside.indices(columns))).chain(rim).collect()
    }
}
