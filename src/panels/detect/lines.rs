//! The long straight edges in a region.
//!
//! Short straight pieces of edge are found once for the page. Each then votes for the lines that it could be part of.
//! Screentone and lettering have few such pieces, however many edges they have.

use super::page::{OrientedPage, Plane};
use super::region::{Line, Region};

const DASH_PX: usize = 12;
/// The most that a dash rises or falls over its length, which is 23 degrees.
const STEEPEST_PX: isize = 5;
/// The least change across two pixels that is an edge.
pub const STEP_LEVELS: i16 = 18;
const MOST_CANDIDATES: usize = 20;

/// A short straight piece of edge.
#[derive(Clone, Copy)]
pub struct Dash {
    /// Of its middle.
    x: f32,
    y: f32,
    /// The least and the most that it may rise.
    rises: [i8; 2],
    has_art_below: bool,
}

/// A straight edge, with the side of it that is further from the gutters' colour.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub line: Line,
    /// 1 for below, or -1.
    pub towards_art: isize,
}

/// `columns` has the page's columns as its rows.
pub fn dashes(columns: &Plane) -> Vec<Dash> {
    const PAD: usize = STEEPEST_PX as usize;
    let height = columns.width;
    let mut dashes = Vec::new();
    let mut steps = vec![vec![0_u8; height + 2 * PAD]; DASH_PX];
    let mut straight = vec![0_u8; height];
    let mut rises = vec![[0_u16; 2]; height];
    for left in (0..columns.height / DASH_PX).map(|strip| strip * DASH_PX) {
        for (offset, steps) in steps.iter_mut().enumerate() {
            let column = columns.row(left + offset);
            for ((&above, &below), step) in column.iter().zip(column.iter().skip(2)).zip(&mut steps[PAD + 1..]) {
                let change = i16::from(below) - i16::from(above);
                *step = u8::from(change <= -STEP_LEVELS) | u8::from(change >= STEP_LEVELS) << 1;
            }
        }
        rises.fill([0; 2]);
        for rise in -STEEPEST_PX..=STEEPEST_PX {
            straight.fill(3);
            for (offset, steps) in steps.iter().enumerate() {
                let shift = rise as f32 * ((offset as f32 + 0.5) / DASH_PX as f32 - 0.5);
                let steps = &steps[(PAD as f32 + shift).round() as usize..];
                straight.iter_mut().zip(steps).for_each(|(all, step)| *all &= step);
            }
            for (rises, &all) in rises.iter_mut().zip(&straight) {
                rises[0] |= u16::from(all & 1) << (rise + STEEPEST_PX);
                rises[1] |= u16::from(all >> 1) << (rise + STEEPEST_PX);
            }
        }
        for (y, both) in rises.iter().enumerate().filter(|(_, both)| **both != [0; 2]) {
            for (side, bits) in both.iter().enumerate().filter(|(_, bits)| **bits != 0) {
                let rises = [bits.trailing_zeros(), bits.ilog2()].map(|bit| bit as i8 - STEEPEST_PX as i8);
                dashes.push(Dash {
                    x: (left + DASH_PX / 2) as f32,
                    y: y as f32 + 0.5,
                    rises,
                    has_art_below: side == 1,
                });
            }
        }
    }
    dashes.sort_by(|a, b| a.y.total_cmp(&b.y));
    dashes
}

/// The best supported edges that cross the region's middle at least `margin` from its top and its foot.
pub fn candidates(oriented: &OrientedPage, region: &Region, margin: f32) -> Vec<Edge> {
    let bounds = region.bounds();
    let (top, rows) = (bounds.min.y + margin, (bounds.size().y - 2.0 * margin) as usize);
    if rows == 0 {
        return Vec::new();
    }
    let middle = bounds.centre().x;
    // From one slope to the next, each end of the line moves by a pixel.
    let slope_step = 2.0 / bounds.size().x;
    let steepest = (STEEPEST_PX as f32 / DASH_PX as f32).min(bounds.size().y / bounds.size().x);
    let most = (steepest / slope_step) as isize;
    let slopes = 2 * most as usize + 1;
    let mut votes = vec![0_u16; 2 * rows * slopes];
    let [first, end] = [bounds.min.y, bounds.max.y].map(|y| oriented.dashes.partition_point(|dash| dash.y < y));
    for dash in oriented.dashes[first..end].iter().filter(|dash| (bounds.min.x..bounds.max.x).contains(&dash.x)) {
        let slope_of = |rise: f32| ((rise / DASH_PX as f32 / slope_step) as isize).clamp(-most, most);
        for slope in slope_of(f32::from(dash.rises[0]) - 0.6)..=slope_of(f32::from(dash.rises[1]) + 0.6) {
            let row = dash.y + slope as f32 * slope_step * (middle - dash.x) - top;
            if row >= 0.0 && (row as usize) < rows {
                let cell = (usize::from(dash.has_art_below) * rows + row as usize) * slopes + (slope + most) as usize;
                votes[cell] = votes[cell].saturating_add(1);
            }
        }
    }

    let tallies: Vec<_> = votes.chunks_exact(slopes).collect();
    let peaks: Vec<_> = tallies.iter().map(|tally| tally.iter().copied().max().unwrap_or(0)).collect();
    let least = (0.2 * bounds.size().x / DASH_PX as f32).max(3.0) as u16;
    let is_peak = |&row: &usize| {
        let near = row.saturating_sub(1)..peaks.len().min(row + 2);
        peaks[row] >= least && near.into_iter().all(|other| (peaks[other], other) <= (peaks[row], row))
    };
    let mut best: Vec<_> = (0..peaks.len()).filter(is_peak).collect();
    best.sort_by_key(|&row| std::cmp::Reverse(peaks[row]));
    let edge_at = |row: usize| {
        let best = (-most..=most).filter(|slope| tallies[row][(slope + most) as usize] == peaks[row]);
        let slope = best.min_by_key(|slope| slope.abs()).unwrap_or(0) as f32 * slope_step;
        let line = Line { y: top + (row % rows) as f32 + 0.5 - slope * middle, slope };
        Edge { line, towards_art: if row >= rows { 1 } else { -1 } }
    };
    best.into_iter().take(MOST_CANDIDATES).map(edge_at).collect()
}
