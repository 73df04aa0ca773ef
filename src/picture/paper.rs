//! Where the paper lies in a scan, and where its gutter is. Both are found in a small picture of it.

use glam::Vec2;

use super::{Error, PageImage, Picture, Request};
use crate::geometry::{Rect, fit};

/// The longer side of a survey whose findings are saved.
pub const FINE_PX: f32 = 900.0;
const DARK: u8 = 90;

pub fn survey(image: &dyn PageImage, side_px: f32) -> Result<Picture, Error> {
    let own = image.header().size.as_vec2();
    image.draw(&Request { is_draft: true, ..Request::whole(fit(own, own.min(Vec2::splat(side_px))).as_uvec2()) })
}

/// The tones of a column (`axis` 0) or a row, within a stretch that is given in shares.
fn line(survey: &Picture, axis: usize, place: u32, within: [f32; 2]) -> impl ExactSizeIterator<Item = u8> {
    let [from, to] = within.map(|share| (share * survey.size()[1 - axis] as f32).round() as u32);
    (from..to).map(move |along| survey.pixels[if axis == 0 { (place, along) } else { (along, place) }][1])
}

/// `area` without what `depth` says is to go at each side. That is given the lines from the outside in.
fn inset(survey: &Picture, area: Rect, depth: impl Fn(&mut dyn Iterator<Item = Vec<u8>>, u32) -> usize) -> Rect {
    let mut inner = area;
    for axis in 0..2 {
        let length = survey.size()[axis];
        let places = (area.min[axis] * length as f32).round() as u32..(area.max[axis] * length as f32).round() as u32;
        let tones = |place| line(survey, axis, place, [area.min[1 - axis], area.max[1 - axis]]).collect();
        inner.min[axis] += depth(&mut places.clone().map(tones), length) as f32 / length as f32;
        inner.max[axis] -= depth(&mut places.rev().map(tones), length) as f32 / length as f32;
    }
    inner
}

fn dark_share(tones: &[u8]) -> f32 {
    tones.iter().filter(|&&tone| tone < DARK).count() as f32 / tones.len().max(1) as f32
}

/// What is left without a scanner's dark lid. Dark art is no lid, since no margin of paper follows it.
pub fn without_lid(survey: &Picture) -> Rect {
    // Of a page in a corner of the glass, the lid may have more than half.
    let rough = inset(survey, Rect::UNIT, |lines, length| {
        let depth = lines.take_while(|tones| dark_share(tones) > 0.85).count();
        if depth < length as usize * 6 / 10 { depth } else { 0 }
    });
    if rough == Rect::UNIT || rough.is_empty() {
        return Rect::UNIT;
    }
    // Paper that lies askew leaves wedges. The other sides' wedges lie at the ends of each line.
    let is_margin = |tones: &Vec<u8>| dark_share(&tones[tones.len() / 12..tones.len() - tones.len() / 12]) < 0.01;
    let fine = inset(survey, rough, |lines, length| {
        lines.take(length as usize / 16).position(|tones| is_margin(&tones)).map_or(length as usize, |depth| depth + 2)
    });
    let choose = |side: usize| {
        let [whole, rough, fine] = [Rect::UNIT, rough, fine].map(|rect| rect.to_array()[side]);
        let has_margin = (fine - rough).abs() < 0.5;
        if has_margin && (rough != whole || (fine - rough).abs() > 3.0 / survey.size()[side % 2] as f32) {
            fine
        } else {
            whole
        }
    };
    Rect { min: Vec2::new(choose(0), choose(1)), max: Vec2::new(choose(2), choose(3)) }
}

/// What is left of `paper` without the plain lines, of any one tone, at each edge.
pub fn without_margins(survey: &Picture, paper: Rect) -> Rect {
    /// A title alone on a page is not blown up to fill the window.
    const MOST_PER_EDGE: f32 = 0.2;
    const TONE_TOLERANCE: u8 = 28;
    /// Dust does not end a margin.
    const SPECKS_PER_LINE: usize = 1;
    let most = paper.size().min_element() * MOST_PER_EDGE;
    inset(survey, paper, |lines, length| {
        let mut margin = None;
        let is_plain = |tones: &Vec<u8>| {
            let margin = *margin.get_or_insert(tones.get(tones.len() / 2).copied().unwrap_or_default());
            tones.iter().filter(|tone| tone.abs_diff(margin) > TONE_TOLERANCE).count() <= SPECKS_PER_LINE
        };
        lines.take_while(is_plain).count().saturating_sub(1).min((most * length as f32) as usize)
    })
}

/// Where two pages meet, as a share of the width: at the fold's shadow, or else amid the blank between them.
pub fn gutter(survey: &Picture) -> f32 {
    let width = survey.size().x as usize;
    let darkest_and_lightest = |x: usize| {
        let mut tones: Vec<_> = line(survey, 0, x as u32, [0.06, 0.94]).collect();
        tones.sort_unstable();
        [1, 90].map(|percent| tones.get(tones.len() * percent / 100).copied().map_or(0, i32::from))
    };
    let columns: Vec<_> = (0..width).map(darkest_and_lightest).collect();
    let middle = width * 35 / 100..width * 65 / 100;
    // Print leaves paper between its lines, and a shadow does not.
    let depth = |x: usize| columns[x - width / 25][1].min(columns[x + width / 25][1]) - columns[x][1];
    let deepest = middle.clone().map(depth).max().unwrap_or(0);
    let paper = middle.clone().map(|x| columns[x][0]).max().unwrap_or(0);
    let is_gutter = |x: usize| if deepest > 16 { 10 * depth(x) >= 9 * deepest } else { columns[x][0] > paper - 24 };
    let places: Vec<_> = middle.filter(|&x| is_gutter(x)).collect();
    let widest = places.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len());
    widest.map_or(0.5, |run| (run[0] + run[run.len() - 1] + 1) as f32 / (2 * width) as f32)
}
