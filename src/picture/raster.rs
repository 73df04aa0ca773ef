//! Decoded samples, and their way to sRGB.

use std::borrow::Cow;

use glam::UVec2;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransferCharacteristics, TransformOptions};

use super::{Crop, Error, Picture, Request, resample};
use crate::work;

/// What a pixel's samples mean. Each value is the number of samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Grey = 1,
    Rgb = 3,
    /// Amounts of ink: 0 is bare paper.
    Cmyk = 4,
}

/// A decoded picture, before its conversion to sRGB.
pub struct Raster {
    pub size: UVec2,
    pub model: Model,
    pub samples: Vec<u8>,
    pub profile: Option<ColorProfile>,
}

/// A profile that cannot be read is ignored, like any broken metadata.
pub fn parse_profile(icc: Option<impl AsRef<[u8]>>) -> Option<ColorProfile> {
    ColorProfile::new_from_slice(icc?.as_ref()).ok()
}

/// How a pixel's colour relates to the alpha sample that follows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Straight,
    Premultiplied,
}

impl Alpha {
    /// Lays pixels that end in such a sample on white paper.
    pub fn on_paper(self, mut samples: Vec<u8>, model: Model) -> Vec<u8> {
        match model {
            Model::Grey => self.blend::<1>(&mut samples, 255),
            Model::Rgb => self.blend::<3>(&mut samples, 255),
            Model::Cmyk => self.blend::<4>(&mut samples, 0),
        }
        samples
    }

    fn blend<const CHANNELS: usize>(self, samples: &mut Vec<u8>, paper: u32) {
        let pixels = samples.len() / (CHANNELS + 1);
        for pixel in 0..pixels {
            let from = pixel * (CHANNELS + 1);
            let alpha = u32::from(samples[from + CHANNELS]);
            let weight = if self == Self::Premultiplied { 255 } else { alpha };
            for channel in 0..CHANNELS {
                let mixed = u32::from(samples[from + channel]) * weight + paper * (255 - alpha);
                samples[pixel * CHANNELS + channel] = ((mixed + 127) / 255).min(255) as u8;
            }
        }
        samples.truncate(pixels * CHANNELS);
    }
}

/// The first samples of each RGBA pixel. This works in place, since the picture may take a gigabyte.
pub fn without_alpha(mut rgba: Vec<u8>, model: Model) -> Vec<u8> {
    fn pack<const CHANNELS: usize>(rgba: &mut Vec<u8>) {
        let pixels = rgba.len() / 4;
        for pixel in 0..pixels {
            rgba.copy_within(4 * pixel..4 * pixel + CHANNELS, CHANNELS * pixel);
        }
        rgba.truncate(CHANNELS * pixels);
    }
    if model == Model::Grey {
        pack::<1>(&mut rgba)
    } else {
        pack::<3>(&mut rgba)
    }
    rgba.shrink_to_fit();
    rgba
}

/// CIELAB under D50, with its chroma offset by 128.
pub fn rgb_from_lab([lightness, a, b]: [u8; 3]) -> [u8; 3] {
    const LINEAR_FROM_XYZ: [[f32; 3]; 3] =
        [[3.1339, -1.6169, -0.4906], [-0.9788, 1.9161, 0.0335], [0.0719, -0.2290, 1.4052]];
    let xyz = moxcms::Lab::new(f32::from(lightness) / 2.55, f32::from(a) - 128.0, f32::from(b) - 128.0).to_xyz();
    // The library gives XYZ at the half scale that ICC profiles store it in.
    LINEAR_FROM_XYZ.map(|[x, y, z]| from_linear(2.0 * (x * xyz.x + y * xyz.y + z * xyz.z)))
}

fn to_linear(sample: u8) -> f32 {
    TransferCharacteristics::Srgb.linearize(f64::from(sample) / 255.0) as f32
}

fn from_linear(light: f32) -> u8 {
    (TransferCharacteristics::Srgb.gamma(light.clamp(0.0, 1.0).into()) * 255.0).round() as u8
}

/// Black point compensation: the darkest that inks can print becomes the screen's black. Otherwise print looks faded.
fn deepen_black(rgba: &mut [u8], [red, green, blue, _]: [u8; 4]) {
    // A profile whose darkest is lighter than this is not to be believed.
    const LIGHTEST_BLACK: f32 = 0.18;
    let black = (0.2126 * to_linear(red) + 0.7152 * to_linear(green) + 0.0722 * to_linear(blue)).min(LIGHTEST_BLACK);
    let table: [u8; 256] = std::array::from_fn(|sample| from_linear((to_linear(sample as u8) - black) / (1.0 - black)));
    for sample in rgba {
        *sample = table[usize::from(*sample)];
    }
}

impl Raster {
    pub fn draw(&self, request: &Request) -> Result<Picture, Error> {
        if request.size == self.size && request.crop == Crop::WHOLE {
            return self.to_picture();
        }
        let samples = resample::whole(&self.samples, self.size, self.model as usize, request)?;
        Self { size: request.size, model: self.model, samples, profile: self.profile.clone() }.to_picture()
    }

    pub fn to_picture(&self) -> Result<Picture, Error> {
        let mut rgba = work::large_buffer(4 * self.size.as_usizevec2().element_product());
        if self.convert_by_profile(&mut rgba).is_none() {
            self.convert_plainly(rgba.as_chunks_mut().0);
        }
        Picture::from_rgba(self.size, rgba)
    }

    fn convert_by_profile(&self, rgba: &mut [u8]) -> Option<()> {
        let profile = self.profile.as_ref()?;
        let is_neutral = |pixel: &[u8; 3]| pixel[0].abs_diff(pixel[1]) <= 1 && pixel[1].abs_diff(pixel[2]) <= 1;
        let (layout, samples): (_, Cow<'_, [u8]>) = match (self.model, profile.color_space) {
            (Model::Grey, DataColorSpace::Gray) => (Layout::Gray, self.samples.as_slice().into()),
            // AVIF and WebP give a grey picture as RGB.
            (Model::Rgb, DataColorSpace::Gray) if self.samples.as_chunks().0.iter().all(is_neutral) => {
                (Layout::Gray, self.samples.iter().step_by(3).copied().collect())
            }
            (Model::Rgb, DataColorSpace::Rgb) => (Layout::Rgb, self.samples.as_slice().into()),
            (Model::Cmyk, DataColorSpace::Cmyk) => (Layout::Rgba, self.samples.as_slice().into()),
            _ => return None,
        };
        let srgb = ColorProfile::new_srgb();
        let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, TransformOptions::default()).ok()?;
        rgba.fill(u8::MAX);
        transform.transform(&samples, rgba).ok()?;
        if self.model == Model::Cmyk {
            let mut darkest = [0; 4];
            transform.transform(&[u8::MAX; 4], &mut darkest).ok()?;
            deepen_black(rgba, darkest);
        }
        Some(())
    }

    fn convert_plainly(&self, rgba: &mut [[u8; 4]]) {
        fn each<const N: usize>(samples: &[u8], rgba: &mut [[u8; 4]], convert: impl Fn([u8; N]) -> [u8; 3]) {
            for (to, from) in rgba.iter_mut().zip(samples.as_chunks().0) {
                let [red, green, blue] = convert(*from);
                *to = [red, green, blue, u8::MAX];
            }
        }
        match self.model {
            Model::Grey => each(&self.samples, rgba, |[grey]| [grey; 3]),
            Model::Rgb => each(&self.samples, rgba, |rgb| rgb),
            Model::Cmyk => each(&self.samples, rgba, |[c, m, y, k]| {
                [c, m, y].map(|ink| ((u32::from(!ink) * u32::from(!k) + 127) / 255) as u8)
            }),
        }
    }
}
