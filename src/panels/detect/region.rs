//! A convex part of a page.

use std::ops::Range;

use glam::{Vec2, Vec2Swizzles};

use super::page::OrientedPage;
use crate::geometry::Rect;

/// Fewer pixels of art than this, with bare rows after them, are dust.
const DUST_PX: usize = 14;

/// A straight line that runs more along the rows than down.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// At the left edge of the page.
    pub y: f32,
    pub slope: f32,
}

impl Line {
    pub fn level(y: f32) -> Self {
        Self { y, slope: 0.0 }
    }

    pub fn at(self, x: f32) -> f32 {
        self.y + self.slope * x
    }
}

/// Its corners, in order.
#[derive(Clone, Debug)]
pub struct Region(Vec<Vec2>);

impl Region {
    pub fn of(Rect { min, max }: Rect) -> Self {
        Self(vec![min, min.with_x(max.x), max, max.with_x(min.x)])
    }

    /// As it lies on the page that is oriented along this axis, or back again.
    pub fn along(&self, axis: usize) -> Self {
        Self(self.0.iter().map(|&corner| if axis == 1 { corner.yx() } else { corner }).collect())
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn bounds(&self) -> Rect {
        self.0.iter().map(|&corner| Rect::new(corner, Vec2::ZERO)).reduce(Rect::union).unwrap_or_default()
    }

    pub fn area(&self) -> f32 {
        self.sides().map(|(from, to)| from.perp_dot(to)).sum::<f32>().abs() / 2.0
    }

    fn crossing(line: Line, (from, to): (Vec2, Vec2)) -> Option<Vec2> {
        let [a, b] = [from, to].map(|corner| corner.y - line.at(corner.x));
        ((a < 0.0) != (b < 0.0)).then(|| from.lerp(to, a / (a - b)))
    }

    /// The columns in which the line lies within.
    pub fn chord(&self, line: Line) -> Range<usize> {
        let crossings = self.sides().filter_map(|side| Self::crossing(line, side));
        let (first, last) = crossings.fold((f32::MAX, 0.0_f32), |(first, last), at| (first.min(at.x), last.max(at.x)));
        first.min(last).round() as usize..last.round() as usize
    }

    fn beside(&self, line: Line, is_below: bool) -> Self {
        let kept = |side: (Vec2, Vec2)| {
            let is_kept = (side.0.y >= line.at(side.0.x)) == is_below;
            is_kept.then_some(side.0).into_iter().chain(Self::crossing(line, side))
        };
        Self(self.sides().flat_map(kept).collect())
    }

    /// What lies above the line and below it, but for `kerf` on each side.
    pub fn split(&self, line: Line, kerf: f32) -> [Self; 2] {
        [self.beside(Line { y: line.y - kerf, ..line }, false), self.beside(Line { y: line.y + kerf, ..line }, true)]
    }

    /// The first row, and how many pixels of art each row has.
    pub fn profile(&self, oriented: &OrientedPage) -> (usize, Vec<usize>) {
        let bounds = self.bounds().round();
        let rows = bounds.min.y as usize..bounds.max.y as usize;
        (rows.start, rows.map(|y| oriented.art_in(y, self.chord(Line::level(y as f32 + 0.5)))).collect())
    }

    /// Without the bare rows and columns around its art. `None` if it has none.
    pub fn trimmed(&self, orientations: &[OrientedPage; 2]) -> Option<Self> {
        let mut region = self.clone();
        for oriented in [0, 1, 0] {
            let turned = region.along(oriented);
            let (first, counts) = turned.profile(&orientations[oriented]);
            let top = first + bare_rows(counts.iter())?;
            let foot = first + counts.len() - bare_rows(counts.iter().rev())?;
            region =
                turned.beside(Line::level(top as f32), true).beside(Line::level(foot as f32), false).along(oriented);
        }
        Some(region)
    }
}

/// How many rows come before the art.
fn bare_rows<'a>(counts: impl Iterator<Item = &'a usize>) -> Option<usize> {
    let mut start = 0;
    let mut seen = 0;
    for (row, &count) in counts.enumerate() {
        seen += count;
        if count == 0 {
            (start, seen) = (row + 1, 0);
        } else if seen >= DUST_PX {
            return Some(start);
        }
    }
    None
}
