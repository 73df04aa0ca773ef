//! What a TIFF's samples mean.

use std::io::{Read, Seek};

use glam::UVec2;
use moxcms::ColorProfile;

use super::samples::Layout;
use super::{Directory, Tag};
use crate::picture::planes::YCbCr;
use crate::picture::raster::{Alpha, Model, Raster, parse_profile, rgb_from_lab};
use crate::picture::{Error, damaged};

const MOST_CHANNELS: usize = 16;

/// The colour model of an image, with the layout of its samples.
pub struct Colours {
    pub layout: Layout,
    /// All that the file has for a pixel, in whichever planes.
    pub channels: usize,
    meaning: Meaning,
    alpha: Option<Alpha>,
    profile: Option<ColorProfile>,
}

enum Meaning {
    Plain(Model),
    WhiteIsZero,
    Palette(Vec<[u8; 3]>),
    /// With the samples that stand for the ends of each channel's range, if they are given.
    YCbCr(Option<[f64; 6]>),
    /// With what turns its chroma into an unsigned number.
    Lab(u8),
}

impl Meaning {
    fn stored_model(&self) -> Model {
        match self {
            Self::Plain(model) => *model,
            Self::WhiteIsZero | Self::Palette(_) => Model::Grey,
            Self::YCbCr(_) | Self::Lab(_) => Model::Rgb,
        }
    }
}

impl Colours {
    pub fn of(directory: &mut Directory<impl Read + Seek>) -> Result<Self, Error> {
        let compression = directory.number(Tag::Compression).unwrap_or(1);
        let range = directory.fractions(Tag::ReferenceBlackWhite).try_into().ok();
        let bit_depths = directory.numbers(Tag::BitsPerSample).len().max(1);
        let channels = directory.number(Tag::SamplesPerPixel).map_or(bit_depths, |count| count as usize);
        let mut layout = Layout::of(directory, channels)?;
        let meaning = match directory.number(Tag::Photometric) {
            // Old-style JPEG is YCbCr whatever its tags say.
            _ if compression == 6 && channels == 3 => Meaning::YCbCr(range),
            None if channels >= 3 => Meaning::Plain(Model::Rgb),
            None if layout.bits == 1 => Meaning::WhiteIsZero,
            Some(0 | 4) => Meaning::WhiteIsZero,
            None | Some(1) => Meaning::Plain(Model::Grey),
            Some(2 | 6 | 8) if channels < 3 => Meaning::Plain(Model::Grey),
            Some(2) => Meaning::Plain(Model::Rgb),
            Some(3) if layout.bits <= 8 => {
                layout.is_indexed = true;
                Meaning::Palette(palette(&directory.numbers(Tag::ColourMap))?)
            }
            Some(5) => Meaning::Plain(Model::Cmyk),
            Some(6) if compression == 7 => Meaning::YCbCr(None),
            Some(6) => {
                layout.block = subsampling(directory)?;
                Meaning::YCbCr(range)
            }
            Some(8) => Meaning::Lab(0x80),
            Some(9) => Meaning::Lab(0),
            Some(other) => return Err(damaged(format!("TIFF's colour model number {other} is not supported"))),
        };
        let colour_channels = meaning.stored_model() as usize;
        let is_subsampled_oddly = layout.block != UVec2::ONE && (layout.channels, layout.bits) != (3, 8);
        if !(colour_channels..=MOST_CHANNELS).contains(&channels) || is_subsampled_oddly {
            return Err(damaged("this arrangement of a TIFF's samples is not supported"));
        }
        let alpha = match directory.number(Tag::ExtraSamples) {
            _ if channels == colour_channels => None,
            Some(0) => None,
            Some(1) => Some(Alpha::Premultiplied),
            _ => Some(Alpha::Straight),
        };
        Ok(Self { layout, channels, meaning, alpha, profile: parse_profile(directory.bytes(Tag::IccProfile)) })
    }

    /// Those of the colour, and the alpha.
    pub fn kept_channels(&self) -> usize {
        self.meaning.stored_model() as usize + usize::from(self.alpha.is_some())
    }

    /// The sample of white paper in a one-bit image.
    pub fn paper(&self) -> u8 {
        if matches!(self.meaning, Meaning::Plain(_)) { u8::MAX } else { 0 }
    }

    pub fn raster(self, size: UVec2, mut samples: Vec<u8>) -> Raster {
        let channels = self.kept_channels();
        let mut model = self.meaning.stored_model();
        let pixels = samples.chunks_exact_mut(channels);
        let colours = |convert: &dyn Fn([u8; 3]) -> [u8; 3], pixels: std::slice::ChunksExactMut<'_, u8>| {
            for colour in pixels.filter_map(<[u8]>::first_chunk_mut) {
                *colour = convert(*colour);
            }
        };
        match &self.meaning {
            Meaning::Plain(_) => {}
            Meaning::WhiteIsZero if channels == 1 => samples.iter_mut().for_each(|sample| *sample = !*sample),
            Meaning::WhiteIsZero => pixels.for_each(|pixel| pixel[0] = !pixel[0]),
            Meaning::YCbCr(None) => colours(&|pixel| YCbCr::JPEG.to_rgb(pixel), pixels),
            Meaning::YCbCr(Some(range)) => colours(&|pixel| YCbCr::JPEG.to_rgb(in_full_range(pixel, range)), pixels),
            Meaning::Lab(sign) => colours(&|[lightness, a, b]| rgb_from_lab([lightness, a ^ sign, b ^ sign]), pixels),
            Meaning::Palette(palette) => {
                let mut coloured = Vec::with_capacity(pixels.len() * (channels + 2));
                for pixel in pixels {
                    coloured.extend(palette.get(usize::from(pixel[0])).unwrap_or(&[0; 3]));
                    coloured.extend(&pixel[1..]);
                }
                samples = coloured;
                model = Model::Rgb;
            }
        }
        if let Some(alpha) = self.alpha {
            samples = alpha.on_paper(samples, model);
        }
        Raster { size, model, samples, profile: self.profile }
    }
}

/// The block of pixels that share their chroma.
pub fn subsampling(directory: &mut Directory<impl Read + Seek>) -> Result<UVec2, Error> {
    match directory.numbers(Tag::YCbCrSubsampling)[..] {
        [] => Ok(UVec2::splat(2)),
        [across @ 1..=4, down @ 1..=4] => Ok(UVec2::new(across as u32, down as u32)),
        _ => Err(damaged("its chroma subsampling makes no sense")),
    }
}

/// The file has all the reds, then the greens, then the blues.
fn palette(map: &[u64]) -> Result<Vec<[u8; 3]>, Error> {
    let count = map.len() / 3;
    if count == 0 {
        return Err(damaged("its palette is missing"));
    }
    // They should have 16 bits, but old writers gave them 8.
    let shift = if map.iter().all(|&value| value < 256) { 0 } else { 8 };
    Ok((0..count).map(|index| [0, 1, 2].map(|channel| (map[channel * count + index] >> shift) as u8)).collect())
}

fn in_full_range([luma, blue, red]: [u8; 3], range: &[f64; 6]) -> [u8; 3] {
    let share = |sample: u8, at: usize| (f64::from(sample) - range[at]) / (range[at + 1] - range[at]);
    [255.0 * share(luma, 0), 128.0 + 127.0 * share(blue, 2), 128.0 + 127.0 * share(red, 4)].map(|it| it.round() as u8)
}
