//! Measuring the colours of a page's paper and ink, from a few thousand of its pixels.

use super::Picture;
use crate::book::{Levels, Tone};

/// Along each side.
const SAMPLES: u32 = 72;
/// Paper is at least this light in its lightest channel, and its channels lie no further apart than `MOST_STAIN`.
const DARKEST_PAPER: u8 = 150;
const MOST_STAIN: u8 = 85;
/// Faded ink is no lighter than this.
const LIGHTEST_INK: u8 = 110;
/// A blank page is no more colourful than old paper.
const MOST_TINT: f32 = 36.0;

type Rgb = [u8; 3];

fn lightness(colour: &Rgb) -> u8 {
    ((77 * u32::from(colour[0]) + 150 * u32::from(colour[1]) + 29 * u32::from(colour[2])) >> 8) as u8
}

fn chroma(colour: Rgb) -> u8 {
    colour[0].max(colour[1]).max(colour[2]) - colour[0].min(colour[1]).min(colour[2])
}

fn median(colours: &[Rgb]) -> Rgb {
    [0, 1, 2].map(|channel| {
        let mut values: Vec<_> = colours.iter().map(|colour| colour[channel]).collect();
        *values.select_nth_unstable(colours.len() / 2).1
    })
}

fn muted(colour: Rgb) -> Rgb {
    let grey = f32::from(lightness(&colour));
    let kept = (MOST_TINT / f32::from(chroma(colour))).min(1.0);
    colour.map(|channel| (grey + (f32::from(channel) - grey) * kept).round() as u8)
}

/// `colours` are in order of lightness. A page with no paper in sight, such as a night scene, is left as it is.
fn levels(colours: &[Rgb]) -> Levels {
    let lightest = lightness(&colours[colours.len() * 97 / 100]);
    let paper = &colours[colours.partition_point(|colour| lightness(colour) < lightest.saturating_sub(24))..];
    // The darker side of the paper's grain becomes white too.
    let white = median(&paper[..paper.len().div_ceil(2)]);
    let is_paper = white.iter().any(|&channel| channel >= DARKEST_PAPER)
        && chroma(white) <= MOST_STAIN
        && white[0].saturating_add(12) >= white[2]
        && paper.len() >= colours.len() / 12;
    if !is_paper {
        return Levels::NEUTRAL;
    }
    let ink = lightness(&colours[colours.len() / 200]);
    let has_ink = ink <= LIGHTEST_INK && white.iter().all(|&channel| channel >= ink.saturating_add(40));
    Levels { white, black: if has_ink { ink } else { 0 } }
}

impl Picture {
    pub fn tone(&self) -> Tone {
        let size = self.size();
        let spread = |length: u32| (0..SAMPLES).map(move |step| (2 * step + 1) * length / (2 * SAMPLES));
        let row = |y: u32| {
            spread(size.x).map(move |x| {
                let [red, green, blue, _] = self.pixels[(x, y)].0;
                [red, green, blue]
            })
        };
        let edges: Vec<_> = [0, size.y - 1].into_iter().flat_map(row).collect();
        let mut all: Vec<_> = spread(size.y).flat_map(row).collect();
        all.sort_by_cached_key(lightness);
        Tone { margin: median(&edges), ground: muted(median(&all)), levels: levels(&all) }
    }

    /// The top row of the stretch of this height that has the most going on in it.
    pub fn busiest_stretch(&self, height: u32) -> u32 {
        let detail = |row: image::buffer::Pixels<'_, image::Rgba<u8>>| {
            let steps = row.clone().zip(row.skip(1));
            steps.map(|(left, right)| u64::from(left[1].abs_diff(right[1]))).sum::<u64>()
        };
        let rows: Vec<_> = self.pixels.rows().map(detail).collect();
        let stretches = rows.windows(height as usize).map(|stretch| stretch.iter().sum::<u64>());
        stretches.enumerate().rev().max_by_key(|&(_, detail)| detail).map_or(0, |(top, _)| top as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(pixel: impl Fn(u32, u32) -> Rgb) -> Picture {
        let pixel = |x, y| {
            let [red, green, blue] = pixel(x, y);
            image::Rgba([red, green, blue, u8::MAX])
        };
        Picture { pixels: image::RgbaImage::from_fn(200, 300, pixel), damage: None }
    }

    #[test]
    fn yellowed_paper_and_faded_ink_are_found() {
        let tone = picture(|x, y| if y % 11 == 3 && x % 3 == 0 { [70, 60, 50] } else { [226, 206, 160] }).tone();
        assert_eq!(tone.levels, Levels { white: [226, 206, 160], black: 61 });
        assert_eq!(tone.margin, [226, 206, 160]);
    }

    #[test]
    fn a_page_without_paper_keeps_its_levels() {
        for colour in [[20, 40, 90], [250, 220, 30], [150, 200, 230], [110; 3]] {
            assert_eq!(picture(|_, _| colour).tone().levels, Levels::NEUTRAL, "{colour:?}");
        }
    }

    #[test]
    fn dark_art_in_a_white_margin_has_a_dark_and_muted_ground() {
        let is_art = |x, y| (10..190).contains(&x) && (10..290).contains(&y);
        let tone = picture(|x, y| if is_art(x, y) { [10, 70, 140] } else { [255; 3] }).tone();
        assert_eq!(tone.margin, [255; 3]);
        assert!(lightness(&tone.ground).abs_diff(60) <= 2 && chroma(tone.ground) <= 37, "{:?}", tone.ground);
    }

    #[test]
    fn the_busiest_stretch_is_where_the_art_is() {
        let strip = picture(|x, y| if (200..240).contains(&y) && x % 4 == 0 { [0; 3] } else { [255; 3] });
        assert_eq!(strip.busiest_stretch(40), 200);
    }
}
