//! Finds a page's panels by cutting it along gutters and borders, again and again.
//!
//! A cut loses nothing: what is not bare paper ends up in some panel. Where no cut is convincing, the piece stays whole.

mod balloons;
mod border;
mod lines;
mod order;
mod page;
mod region;

use glam::{Vec2, Vec2Swizzles};
use image::RgbaImage;

use crate::book::Shape;
use crate::geometry::Rect;
use border::Evidence;
use lines::Edge;
use page::PreparedPage;
use region::{Line, Region};

// Sizes are shares of the page's shorter side.
const NARROWEST_PANEL: f32 = 0.085;
const SMALLEST_AREA: f32 = 0.022;
/// Art without a straight border is parted only by this much bare paper, so that lines of text are not.
const WIDE_GAP: f32 = 0.03;
/// What a cut along a border takes from each side. Panels get it back.
const KERF_PX: f32 = 2.5;
const WIDE_GUTTER_PX: usize = 4;
/// No balloon or figure hides more of a border than this.
const LONGEST_GAP: f32 = 0.45;
const CONVINCING: f32 = 1.0;
/// A border that is neither whole nor two-sided may be the side of a caption or of a door. It must leave larger panels.
const NARROWEST_IN_DOUBT: f32 = 0.24;
/// For each page's height of the picture. A table or a sheet of stamps is left in larger pieces.
const MOST_CUTS: f32 = 40.0;

/// Where a region is parted.
struct Cut {
    /// 0 for a cut across the page, and 1 for one down it.
    axis: usize,
    line: Line,
    /// How many rows of bare paper it runs through. A cut along a border has none.
    bare_rows: usize,
    /// Where something lies across it.
    gaps: Vec<std::ops::Range<usize>>,
}

/// The panels in reading order, in fractions of the picture. A blank page has none.
pub fn detect(picture: &RgbaImage, is_right_to_left: bool) -> Vec<Rect> {
    let size = Vec2::new(picture.width() as f32, picture.height() as f32);
    if size.min_element() < 32.0 {
        return Vec::new();
    }
    let mut page = PreparedPage::of(picture);
    let mut cuts_left = (MOST_CUTS * size.max_element() / page.unit) as usize;
    let mut waiting = std::collections::VecDeque::from([Region::of(page.paper)]);
    let mut panels = Vec::new();
    let mut balloons = Vec::new();
    while let Some(region) = waiting.pop_front() {
        let Some(region) = region.trimmed(&page.orientations) else { continue };
        let may_cut = cuts_left > 0 && !is_scrap(region.bounds(), page.unit);
        let cut = may_cut.then(|| bare_cut(&page, &region).or_else(|| border_cut(&page, &region)));
        let Some(Cut { axis, line, bare_rows, gaps }) = cut.flatten() else {
            panels.push(region.bounds());
            continue;
        };
        cuts_left -= 1;
        page.has_wide_gutters |= bare_rows >= WIDE_GUTTER_PX;
        let found = gaps.into_iter().filter_map(|gap| balloons::across(&page.orientations[axis], page.unit, line, gap));
        balloons.extend(found.map(|it| if axis == 1 { Rect { min: it.min.yx(), max: it.max.yx() } } else { it }));
        let kerf = if bare_rows > 0 { 0.0 } else { KERF_PX };
        waiting.extend(region.along(axis).split(line, kerf).map(|part| part.along(axis)));
    }

    let (scraps, mut panels): (Vec<_>, Vec<_>) = panels.into_iter().partition(|&panel| is_scrap(panel, page.unit));
    let mut whole = take_in_scraps(&mut panels, scraps);
    let unsorted = panels.clone();
    order::sort(&mut panels, is_right_to_left, Shape::of(size.as_uvec2()).is_wide.then_some(size.x / 2.0));
    for balloon in balloons {
        let shared = |index: &usize| unsorted[*index].intersect(balloon).area();
        if let Some(owner) = (0..whole.len()).max_by(|a, b| shared(a).total_cmp(&shared(b))) {
            whole[owner] = whole[owner].union(balloon);
        }
    }
    let bounds = Rect::new(Vec2::ZERO, size);
    let in_order = panels.iter().filter_map(|panel| unsorted.iter().position(|other| other == panel));
    in_order
        .map(|index| bounds.fractions_of(whole[index].expand(Vec2::splat(KERF_PX + 1.0)).intersect(bounds)))
        .collect()
}

/// Whether it is too small for a panel, as a caption or a page's number is.
fn is_scrap(piece: Rect, unit: f32) -> bool {
    piece.size().min_element() < NARROWEST_PANEL * unit || piece.area() < SMALLEST_AREA * unit * unit
}

/// Returns the panels, each with the scraps that are nearest to it. A scrap that is far from all becomes a panel.
fn take_in_scraps(panels: &mut Vec<Rect>, mut scraps: Vec<Rect>) -> Vec<Rect> {
    let mut whole = panels.clone();
    scraps.sort_by(|a, b| b.area().total_cmp(&a.area()));
    for scrap in scraps {
        let growth = |panel: &Rect| panel.union(scrap).area() - panel.area();
        match whole.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
            Some(nearest) if growth(nearest) < nearest.area().max(4.0 * scrap.area()) => {
                *nearest = nearest.union(scrap)
            }
            _ => {
                panels.push(scrap);
                whole.push(scrap);
            }
        }
    }
    whole
}

/// A level gutter that nothing lies across.
fn bare_cut(page: &PreparedPage, region: &Region) -> Option<Cut> {
    (0..2).find_map(|axis| {
        let region = region.along(axis);
        let (mut row, counts) = region.profile(&page.orientations[axis]);
        let first = row;
        let length = region.bounds().size().x;
        let mut best = None;
        for run in counts.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
            let (start, end) = (row - first, row - first + run.len());
            row += run.len();
            if run[0] != 0 || start == 0 || end == counts.len() {
                continue;
            }
            let beside = counts[start.saturating_sub(3)..start].iter().chain(counts[end..].iter().take(3));
            let inked = beside.max().map_or(0.0, |&count| count as f32 / length);
            let is_bordered = inked > 0.75;
            // Line art without frames ends less evenly. Unlike lines of text, it goes on unbroken on both sides.
            let deep = (NARROWEST_PANEL * page.unit) as usize;
            let is_deep = counts
                .get(start.wrapping_sub(deep)..end + deep)
                .is_some_and(|around| around.iter().filter(|&&count| count == 0).count() == run.len());
            let is_between_art = inked > 0.2 && is_deep && run.len() >= WIDE_GUTTER_PX;
            if is_bordered || is_between_art || run.len() as f32 > WIDE_GAP * page.unit {
                best = best.max(Some((is_bordered, run.len(), first + start)));
            }
        }
        let (_, rows, top) = best?;
        Some(Cut { axis, line: Line::level(top as f32 + rows as f32 / 2.0), bare_rows: rows, gaps: Vec::new() })
    })
}

fn confidence(evidence: &Evidence, edge: Edge) -> f32 {
    let slant = if edge.line.slope.abs() > 0.03 { 0.02 } else { 0.0 };
    // A true gutter has its other side all along.
    let two_sided = evidence.parallel * (evidence.parallel / evidence.support.max(0.1)).powi(2);
    evidence.support + 0.05 * evidence.gutter + 1.1 * two_sided + 0.06 * evidence.ends as f32 - slant
}

/// The most convincing border that leaves a panel on each side.
fn border_cut(page: &PreparedPage, region: &Region) -> Option<Cut> {
    let narrowest = NARROWEST_PANEL * page.unit;
    let mut cuts = Vec::new();
    for (index, oriented) in page.orientations.iter().enumerate() {
        let region = region.along(index);
        // No border runs all down a webtoon's strip.
        if region.bounds().size().x > 2.5 * page.unit {
            continue;
        }
        for edge in lines::candidates(oriented, &region, narrowest) {
            let evidence = border::weigh(page, oriented, &region, edge);
            let confidence = confidence(&evidence, edge);
            let ends_at_a_panel = evidence.gaps.iter().any(|gap| gap.len() as f32 > LONGEST_GAP * page.unit);
            if confidence >= CONVINCING && !ends_at_a_panel {
                // Of two convincing cuts, the less interrupted comes first: the other may end at it.
                let rank = evidence.support + 0.15 * confidence;
                let is_sure =
                    evidence.support >= 0.93 && evidence.ends == 2 || evidence.parallel >= 0.9 * evidence.support;
                cuts.push((rank, is_sure, Cut { axis: index, line: edge.line, bare_rows: 0, gaps: evidence.gaps }));
            }
        }
    }
    cuts.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let leaves_panels = |(_, is_sure, cut): &(f32, bool, Cut)| {
        let narrowest = if *is_sure { narrowest } else { NARROWEST_IN_DOUBT * page.unit };
        let is_panel = |part: Region| {
            let thickness = part.area() / part.bounds().size().x;
            let art = part.along(cut.axis).trimmed(&page.orientations);
            thickness >= narrowest && art.is_some_and(|art| !is_scrap(art.bounds(), page.unit))
        };
        region.along(cut.axis).split(cut.line, KERF_PX).into_iter().all(is_panel)
    };
    cuts.into_iter().find(leaves_panels).map(|(.., cut)| cut)
}
