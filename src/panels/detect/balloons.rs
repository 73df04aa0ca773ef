//! Balloons that lie across a cut.

use std::ops::Range;

use glam::Vec2;

use super::page::OrientedPage;
use super::region::Line;
use crate::geometry::Rect;

const LIGHT: u8 = 190;
const LETTERING: u8 = 130;
/// As shares of the page's shorter side: how far a balloon reaches from the cut, and the least and the most that it covers.
const REACH: f32 = 0.34;
const WIDTHS: Range<f32> = 0.03..0.5;

/// The light patch with lettering that interrupts a border in the columns of `gap`, if there is one.
pub fn across(oriented: &OrientedPage, unit: f32, line: Line, gap: Range<usize>) -> Option<Rect> {
    if !WIDTHS.contains(&(gap.len() as f32 / unit)) {
        return None;
    }
    let plane = &oriented.lightness;
    let middle = (gap.start + gap.end) as f32 / 2.0;
    let centre = Vec2::new(middle, line.at(middle));
    let reach = Vec2::new(gap.len() as f32 / 2.0 + 0.12 * unit, REACH * unit);
    let page = Rect::new(Vec2::ZERO, Vec2::new(plane.width as f32, plane.height as f32));
    let window = Rect::new(centre, Vec2::ZERO).expand(reach).intersect(page).round();
    let [left, top, right, foot] = window.to_array().map(|side| side as usize);
    let (width, height) = (right.checked_sub(left)?, foot.checked_sub(top)?);

    let mut is_taken = vec![false; width * height];
    let mut counts = [vec![0_usize; width], vec![0; height]];
    let inner = gap.start + gap.len() / 4..gap.end - gap.len() / 4;
    let mut waiting: Vec<_> = inner.map(|x| (x - left, (line.at(x as f32) as usize).wrapping_sub(top))).collect();
    while let Some((x, y)) = waiting.pop() {
        if x < width && y < height && !is_taken[y * width + x] && plane.row(top + y)[left + x] >= LIGHT {
            is_taken[y * width + x] = true;
            counts[0][x] += 1;
            counts[1][y] += 1;
            waiting.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
        }
    }

    // A balloon without an outline leaks into the gutters, but those are narrower.
    let start = centre - window.min;
    let [columns, rows] = [0, 1].map(|axis| extent(&counts[axis], start[axis] as usize, (0.03 * unit) as usize));
    let (columns, rows) = (columns?, rows?);
    let taken: usize = counts[1][rows.clone()].iter().sum();
    let core = |range: &Range<usize>| range.start + range.len() / 5..range.end - range.len() / 5;
    let lettering_in =
        |y: usize| plane.row(top + y)[left..][core(&columns)].iter().filter(|&&it| it < LETTERING).count();
    let lettering =
        core(&rows).map(lettering_in).sum::<usize>() as f32 / (core(&rows).len() * core(&columns).len()) as f32;
    let is_balloon = 2 * taken >= rows.len() * columns.len() && (0.015..0.4).contains(&lettering);
    let [min, max] = [(columns.start, rows.start), (columns.end, rows.end)].map(|(x, y)| Vec2::new(x as f32, y as f32));
    is_balloon.then(|| Rect { min, max }.translate(window.min).expand(Vec2::splat(0.008 * unit)))
}

/// The stretch around `start` whose counts exceed `least`. One that reaches an end is a background, and no balloon.
fn extent(counts: &[usize], start: usize, least: usize) -> Option<Range<usize>> {
    let is_beyond = |run: &[usize]| run.iter().all(|&count| count <= least);
    let first = counts.get(..start)?.windows(4).rposition(is_beyond)? + 4;
    let end = start + counts[start..].windows(4).position(is_beyond)?;
    (end > first + least).then_some(first..end)
}
