//! A page as the detector sees it: how far each pixel is from the colour of the gutters, and how dark it is.

use std::ops::Range;

use glam::Vec2;
use image::RgbaImage;

use super::lines::{self, Dash};
use crate::geometry::Rect;

/// A line of pixels is of one colour if this share of them are within `EVEN_LEVELS` of its median.
const EVEN_SHARE: f32 = 0.96;
const EVEN_LEVELS: u8 = 26;
const FLAT_LEVELS: u8 = 12;
const SAMPLES: usize = 64;

type Colour = [u8; 3];

/// One byte for each pixel.
pub struct Plane {
    pub width: usize,
    pub height: usize,
    values: Vec<u8>,
}

impl Plane {
    fn of(picture: &RgbaImage, value: impl Fn(Colour) -> u8) -> Self {
        let values = picture.as_raw().as_chunks().0.iter().map(|&[red, green, blue, _]| value([red, green, blue]));
        Self { width: picture.width() as usize, height: picture.height() as usize, values: values.collect() }
    }

    fn transposed(&self) -> Self {
        let mut values = vec![0; self.values.len()];
        // A band of rows at a time stays in the cache.
        for top in (0..self.height).step_by(16) {
            for (x, column) in values.chunks_exact_mut(self.height).enumerate() {
                for (y, value) in column.iter_mut().enumerate().skip(top).take(16) {
                    *value = self.values[y * self.width + x];
                }
            }
        }
        Self { width: self.height, height: self.width, values }
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    /// Beyond the top and the foot, the outermost row goes on.
    pub fn at(&self, x: usize, y: isize) -> u8 {
        self.values[y.clamp(0, self.height as isize - 1) as usize * self.width + x]
    }
}

/// The page, turned so that the cuts that are looked for run along its rows.
pub struct OrientedPage {
    /// From the gutters' colour.
    pub distance: Plane,
    pub lightness: Plane,
    pub dashes: Vec<Dash>,
    /// For each row, how many pixels of art lie before each column.
    art_before: Vec<u16>,
}

impl OrientedPage {
    fn new(distance: Plane, lightness: Plane, dashes: Vec<Dash>, tolerance: u8) -> Self {
        let mut art_before = vec![0_u16; (distance.width + 1) * distance.height];
        for (y, counts) in art_before.chunks_exact_mut(distance.width + 1).enumerate() {
            let mut count = 0_u16;
            for (&value, slot) in distance.row(y).iter().zip(&mut counts[1..]) {
                count = count.wrapping_add((value > tolerance).into());
                *slot = count;
            }
        }
        Self { distance, lightness, dashes, art_before }
    }

    /// How many pixels of a stretch of a row are not of the gutters' colour.
    pub fn art_in(&self, y: usize, columns: Range<usize>) -> usize {
        let counts = &self.art_before[y * (self.distance.width + 1)..];
        counts[columns.end].wrapping_sub(counts[columns.start]).into()
    }
}

/// A page, ready to be cut.
pub struct PreparedPage {
    /// For cuts across the page, and for cuts down it.
    pub orientations: [OrientedPage; 2],
    /// A pixel that is no further than this from the gutters' colour is bare.
    pub tolerance: u8,
    /// The page without a scanner's border.
    pub paper: Rect,
    /// The shorter side. Sizes are judged against it.
    pub unit: f32,
    /// Whether one has been found. A faint thin line is then more likely art than another gutter.
    pub has_wide_gutters: bool,
}

impl PreparedPage {
    pub fn of(picture: &RgbaImage) -> Self {
        let whole = Rect::new(Vec2::ZERO, Vec2::new(picture.width() as f32, picture.height() as f32));
        let lightness = Plane::of(picture, lightness_of);
        let paper = within_border(picture, whole).unwrap_or(whole);
        let (ground, tolerance) = ground_of(picture, paper);
        let distance = Plane::of(picture, |colour| difference(colour, ground));
        let (turned_distance, turned_lightness) = (distance.transposed(), lightness.transposed());
        let (across, down) = (lines::dashes(&turned_distance), lines::dashes(&distance));
        let orientations = [
            OrientedPage::new(distance, lightness, across, tolerance),
            OrientedPage::new(turned_distance, turned_lightness, down, tolerance),
        ];
        Self { orientations, tolerance, paper, unit: whole.size().min_element(), has_wide_gutters: false }
    }
}

fn lightness_of([red, green, blue]: Colour) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8
}

fn is_paper(colour: Colour) -> bool {
    lightness_of(colour) > 180
}

fn difference(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn samples(picture: &RgbaImage, from: Vec2, to: Vec2) -> [Colour; SAMPLES] {
    std::array::from_fn(|index| {
        let at = from.lerp(to, (index as f32 + 0.5) / SAMPLES as f32).as_uvec2();
        let [red, green, blue, _] = picture[(at.x.min(picture.width() - 1), at.y.min(picture.height() - 1))].0;
        [red, green, blue]
    })
}

/// The colour of a line of pixels that has only one.
fn even_colour(mut line: [Colour; SAMPLES]) -> Option<Colour> {
    let median = *line.select_nth_unstable_by_key(SAMPLES / 2, |&colour| lightness_of(colour)).1;
    // Paper varies, but a printed ground must be flatter than any art.
    let levels = if is_paper(median) { EVEN_LEVELS } else { FLAT_LEVELS };
    let near = line.iter().filter(|&&colour| difference(colour, median) <= levels).count();
    (near as f32 >= EVEN_SHARE * SAMPLES as f32).then_some(median)
}

/// The row (`axis` 1) or the column (0) of `area` that lies at `place`.
fn line_of(picture: &RgbaImage, area: Rect, axis: usize, place: f32) -> [Colour; SAMPLES] {
    let [from, to] = [area.min, area.max].map(|mut end| {
        end[axis] = place;
        end
    });
    samples(picture, from, to)
}

/// Where light paper with margins lies on a scanner's dark lid.
fn within_border(picture: &RgbaImage, whole: Rect) -> Option<Rect> {
    let middle = whole.expand(-0.12 * whole.size());
    let mut paper = whole;
    let mut margins = 0;
    for (axis, is_far) in [(0, false), (0, true), (1, false), (1, true)] {
        let length = whole.max[axis];
        let place = |depth: usize| if is_far { length - 1.0 - depth as f32 } else { depth as f32 };
        let line = |depth| line_of(picture, middle, axis, place(depth));
        let is_margin = |&depth: &usize| {
            [depth, depth + 3].iter().all(|&it| even_colour(line(it)).is_some_and(|colour| lightness_of(colour) > 160))
        };
        let Some(depth) = (0..(0.12 * length) as usize).find(is_margin) else { continue };
        margins += 1;
        if depth > 0 && even_colour(line(0)).is_some_and(|colour| lightness_of(colour) < 70) {
            // Only what is dark or light is cut off: the lid, and a slanted edge of the paper.
            let is_art = |depth| line(depth).iter().filter(|&&it| (70..160).contains(&lightness_of(it))).count() > 16;
            if (0..depth).filter(|&depth| is_art(depth)).count() <= 2 && depth as f32 <= 0.08 * length {
                let corner = if is_far { &mut paper.max } else { &mut paper.min };
                corner[axis] = place(depth + 2);
            }
        }
    }
    (margins == 4).then_some(paper)
}

/// The colour of the margins and the gutters, and how much it varies. It is that of the lines which are even from end to end.
fn ground_of(picture: &RgbaImage, paper: Rect) -> (Colour, u8) {
    let places = |axis: usize| (paper.min[axis] as usize..paper.max[axis] as usize).map(move |place| (axis, place));
    let lines = places(0).chain(places(1)).step_by(2).map(|(axis, place)| line_of(picture, paper, axis, place as f32));
    let even: Vec<_> = lines.filter_map(|line| Some((even_colour(line)?, line))).collect();
    let like = |colour| even.iter().filter(move |(other, _)| difference(colour, *other) <= EVEN_LEVELS);
    let ends = [(0, paper.min.x + 1.0), (0, paper.max.x - 2.0), (1, paper.min.y + 1.0), (1, paper.max.y - 2.0)];
    let margins = ends.map(|(axis, place)| even_colour(line_of(picture, paper, axis, place)));
    let is_margin = |colour| margins.iter().flatten().filter(|&&it| difference(it, colour) <= FLAT_LEVELS).count() >= 3;
    // White is the likeliest gutter. A few black lines are frames, and a colour that is no margin is a sky.
    let votes = |colour| match like(colour).count() {
        count if is_paper(colour) => 3 * count,
        count if is_margin(colour) || lightness_of(colour) < 24 => count.saturating_sub(6),
        _ => 0,
    };
    let candidates = even.iter().step_by(1 + even.len() / 64).map(|(colour, _)| (votes(*colour), *colour));
    let Some((_, ground)) = candidates.max().filter(|&(votes, _)| votes > 0) else {
        let mut colours: Vec<_> =
            (1..32).flat_map(|row| line_of(picture, paper, 1, paper.max.y * row as f32 / 32.0)).collect();
        colours.sort_by_key(|&colour| lightness_of(colour));
        let lightest = Some(colours[colours.len() * 97 / 100]).filter(|&colour| lightness_of(colour) > 200);
        return (lightest.unwrap_or([u8::MAX; 3]), 20);
    };
    let mut colours: Vec<_> = like(ground).flat_map(|(_, line)| *line).collect();
    let middle = colours.len() / 2;
    let ground = *colours.select_nth_unstable_by_key(middle, |&colour| lightness_of(colour)).1;
    let mut spread: Vec<_> = colours.iter().map(|&colour| difference(colour, ground)).collect();
    let usual = *spread.select_nth_unstable(colours.len() * 8 / 10).1;
    (ground, (14 + 2 * usual.min(14)))
}
