//! How much a straight edge looks like the border of a panel.

use std::ops::Range;

use super::lines::{Edge, STEP_LEVELS};
use super::page::{OrientedPage, PreparedPage};
use super::region::Region;

/// An edge counts only where it goes on for this long.
const SHORTEST_RUN_PX: usize = 10;
const SURE_RUN_PX: f32 = 36.0;
const INK_LIGHTNESS: u8 = 100;
/// As shares of the page's shorter side.
const WIDEST_GUTTER: f32 = 0.05;

/// What lies at one point of an edge.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    Bare,
    /// Art that the edge would cut through.
    Art,
    /// The edge of a gutter, with its width if it has another side.
    Gutter(Option<usize>),
    /// A drawn line, with art on both sides.
    Rule,
    /// The edge of something black, such as a rule beside dark art.
    Black,
}

/// What speaks for an edge.
pub struct Evidence {
    /// The share of it that is a border of any kind.
    pub support: f32,
    /// The share that is a gutter's edge.
    pub gutter: f32,
    /// The share along which that gutter has another side, at one distance.
    pub parallel: f32,
    /// How many of its two ends are borders.
    pub ends: usize,
    /// The stretches where it is interrupted.
    pub gaps: Vec<Range<usize>>,
}

fn point_at(page: &PreparedPage, oriented: &OrientedPage, edge: Edge, x: usize) -> Point {
    let y = edge.line.at(x as f32 + 0.5) as isize;
    let distance = |steps: isize| i16::from(oriented.distance.at(x, y + steps * edge.towards_art));
    let lightness = |steps: isize| oriented.lightness.at(x, y + steps * edge.towards_art);
    let tolerance = i16::from(page.tolerance);
    let Some(at) = [0, -1, 1].into_iter().find(|at| distance(at + 1) - distance(at - 1) >= STEP_LEVELS) else {
        return if distance(-2).max(distance(0)) <= tolerance { Point::Bare } else { Point::Art };
    };
    let outside = distance(at - 1).min(distance(at - 2));
    let inside = distance(at).max(distance(at + 1)).max(distance(at + 2));
    let beyond = distance(at - 2).max(distance(at - 3)).max(distance(at - 4));
    let darkest = (at - 1..=at + 2).map(lightness).min().unwrap_or(0);

    // Scaling mixes a thin gutter with its sides.
    let sides = inside.min(beyond);
    let is_thin_gutter = match page.has_wide_gutters {
        true => 2 * outside <= sides && sides - outside >= 2 * STEP_LEVELS,
        false => 10 * outside <= 7 * sides && sides - outside >= STEP_LEVELS,
    };
    if outside <= tolerance + 12 || is_thin_gutter {
        let widest = (WIDEST_GUTTER * page.unit) as isize;
        let width = (2..widest).find(|steps| distance(at - steps) >= outside + STEP_LEVELS);
        return Point::Gutter(width.map(|width| (width - at + 1) as usize));
    }
    let is_lighter = |side: isize| (1..=4).any(|steps| lightness(at + side * steps) >= darkest.saturating_add(30));
    match (darkest <= INK_LIGHTNESS, is_lighter(-1) && is_lighter(1)) {
        (true, true) => Point::Rule,
        (true, false) => Point::Black,
        (false, _) => Point::Art,
    }
}

/// The margins that the edge runs on into do not count against it.
pub fn weigh(page: &PreparedPage, oriented: &OrientedPage, region: &Region, edge: Edge) -> Evidence {
    let chord = region.chord(edge.line);
    let points: Vec<_> = chord.clone().map(|x| point_at(page, oriented, edge, x)).collect();
    let is_bare = |point: &&Point| **point == Point::Bare;
    let first = points.iter().take_while(is_bare).count();
    let end = first.max(points.len() - points.iter().rev().take_while(is_bare).count());
    let length = ((end - first) as f32).max(0.6 * points.len() as f32).max(1.0);

    let mut evidence = Evidence { support: 0.0, gutter: 0.0, parallel: 0.0, ends: 0, gaps: Vec::new() };
    let mut widths = vec![0.0; (WIDEST_GUTTER * page.unit) as usize + 4];
    let is_border = |point: &Point| !matches!(point, Point::Bare | Point::Art);
    let (mut x, mut gap_start) = (first, first);
    for run in points[first..end].chunk_by(|a, b| is_border(a) == is_border(b)) {
        x += run.len();
        if !is_border(&run[0]) || run.len() < SHORTEST_RUN_PX {
            continue;
        }
        evidence.gaps.push(gap_start..x - run.len());
        gap_start = x;
        // Short runs are as likely to be strokes of the art that happen to lie in line.
        let length = length * (SURE_RUN_PX / run.len() as f32).max(1.0);
        for &point in run {
            evidence.support += if point == Point::Black { 0.7 } else { 1.0 } / length;

            if let Point::Gutter(width) = point {
                evidence.gutter += 1.0 / length;
                if let Some(width) = width {
                    widths[width] += 1.0 / length;
                }
            }
        }
    }
    evidence.gaps.push(gap_start..end);
    let is_short = |gap: &&Range<usize>| gap.len() < SHORTEST_RUN_PX;
    evidence.ends = [evidence.gaps.first(), evidence.gaps.last()].into_iter().flatten().filter(is_short).count();
    evidence.gaps.retain(|gap| !is_short(&gap));
    evidence.gaps.iter_mut().for_each(|gap| *gap = chord.start + gap.start..chord.start + gap.end);
    evidence.parallel = widths.windows(3).map(|near| near.iter().sum()).fold(0.0, f32::max);
    evidence
}
