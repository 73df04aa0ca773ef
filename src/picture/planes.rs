//! Pictures whose decoder gives luma and chroma in planes.
//!
//! Each plane is resampled by itself, and only the result is converted to RGB. So subsampled chroma is never enlarged
//! only to be reduced, and the conversion costs as much as the result, not the scan.

use fast_image_resize::FilterType;
use glam::{DVec2, UVec2};
use moxcms::ColorProfile;

use super::raster::{Model, Raster};
use super::resample::{Resampler, lanczos};
use super::{Error, Picture, Request};
use crate::work;

/// The chroma of grey.
pub const NEUTRAL: u8 = 128;

/// How luma and chroma stand for red, green and blue. Its factors are in 16-bit fixed point.
#[derive(Clone, Copy)]
pub struct YCbCr {
    black: i32,
    luma_gain: i32,
    red_by_cr: i32,
    green_by_cb: i32,
    green_by_cr: i32,
    blue_by_cb: i32,
}

/// The shares of red and of blue in luma, as a standard gives them.
#[derive(Clone, Copy)]
pub struct Matrix(f64, f64);

/// Which of a sample's 256 values are used.
#[derive(Clone, Copy)]
pub enum Range {
    Full,
    /// As in video: luma from 16 to 235, and chroma from 16 to 240.
    Limited,
}

impl Matrix {
    pub const BT_601: Self = Self(0.299, 0.114);
    pub const BT_709: Self = Self(0.2126, 0.0722);
    pub const BT_2020: Self = Self(0.2627, 0.0593);
}

impl YCbCr {
    pub const JPEG: Self = Self::new(Matrix::BT_601, Range::Full);

    pub const fn new(Matrix(red, blue): Matrix, range: Range) -> Self {
        const fn fixed(factor: f64) -> i32 {
            (factor * 65536.0).round() as i32
        }
        let (black, luma_gain, chroma_gain) = match range {
            Range::Full => (0, 1.0, 1.0),
            Range::Limited => (16, 255.0 / 219.0, 255.0 / 224.0),
        };
        let green = 1.0 - red - blue;
        let red_by_cr = 2.0 * (1.0 - red) * chroma_gain;
        let blue_by_cb = 2.0 * (1.0 - blue) * chroma_gain;
        Self {
            black,
            luma_gain: fixed(luma_gain),
            red_by_cr: fixed(red_by_cr),
            green_by_cb: fixed(-blue_by_cb * blue / green),
            green_by_cr: fixed(-red_by_cr * red / green),
            blue_by_cb: fixed(blue_by_cb),
        }
    }

    #[inline]
    pub fn to_rgb(self, [y, cb, cr]: [u8; 3]) -> [u8; 3] {
        let y = (i32::from(y) - self.black) * self.luma_gain + (1 << 15);
        let cb = i32::from(cb) - i32::from(NEUTRAL);
        let cr = i32::from(cr) - i32::from(NEUTRAL);
        let sample = |value: i32| (value >> 16).clamp(0, 255) as u8;
        let green = y + self.green_by_cb * cb + self.green_by_cr * cr;
        [sample(y + self.red_by_cr * cr), sample(green), sample(y + self.blue_by_cb * cb)]
    }

    /// Interleaves three planes of one size as RGB.
    pub fn interleave(self, luma: &[u8], blue: &[u8], red: &[u8]) -> Vec<u8> {
        let mut rgb = vec![[0; 3]; luma.len()];
        for (((rgb, &y), &cb), &cr) in rgb.iter_mut().zip(luma).zip(blue).zip(red) {
            *rgb = self.to_rgb([y, cb, cr]);
        }
        rgb.into_flattened()
    }
}

/// One channel of a picture.
pub struct Plane {
    pub samples: Vec<u8>,
    /// The length of a row, which may have padding at its end.
    pub stride: usize,
    /// How many pixels a sample covers along each axis.
    pub step: UVec2,
}

impl Plane {
    /// A plane of zeros that covers a picture of this size.
    pub fn covering(size: UVec2, step: UVec2) -> Self {
        let own = ((size + step - 1) / step).as_usizevec2();
        Self { samples: work::large_buffer(own.element_product()), stride: own.x, step }
    }
}

/// A decoded picture, before its conversion to RGB.
pub struct Planes {
    pub size: UVec2,
    /// Luma, and then blue and red chroma unless the picture is grey.
    pub planes: Vec<Plane>,
    pub colours: YCbCr,
    pub profile: Option<ColorProfile>,
}

impl Planes {
    pub fn draw(&self, request: &Request) -> Result<Picture, Error> {
        let resampled = |plane: &Plane| {
            let mut resampler = resampler(self.size, plane.step.as_dvec2(), request);
            for row in plane.samples.chunks_exact(plane.stride) {
                resampler.push(row)?;
            }
            resampler.finish(NEUTRAL)
        };
        let planes: Vec<_> = self.planes.iter().map(resampled).collect::<Result<_, _>>()?;
        let (model, samples) = match planes.as_slice() {
            [luma, blue, red] => (Model::Rgb, self.colours.interleave(luma, blue, red)),
            _ => (Model::Grey, planes[0].iter().map(|&y| self.colours.to_rgb([y, NEUTRAL, NEUTRAL])[1]).collect()),
        };
        Raster { size: request.size, model, samples, profile: self.profile.clone() }.to_picture()
    }
}

/// The resampler for a plane whose samples each cover `step` pixels of a picture of this size.
pub fn resampler(size: UVec2, step: DVec2, request: &Request) -> Resampler {
    let extent = size.as_dvec2() / step;
    // Lanczos would ring in chroma that has to be enlarged.
    let is_coarse = step != DVec2::ONE && extent.x * request.crop.size().x < f64::from(request.size.x);
    Resampler::new(extent, 1, if is_coarse { FilterType::Bilinear } else { lanczos() }, request)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The codes are those of the standards' colour bars.
    #[test]
    fn each_standards_primaries_come_out_pure() {
        let limited = |matrix| YCbCr::new(matrix, Range::Limited);
        for (colours, red, blue) in [
            (YCbCr::JPEG, [76, 85, 255], [29, 255, 107]),
            (limited(Matrix::BT_601), [81, 90, 240], [41, 240, 110]),
            (limited(Matrix::BT_709), [63, 102, 240], [32, 240, 118]),
            (limited(Matrix::BT_2020), [74, 97, 240], [29, 240, 119]),
        ] {
            for (codes, wanted) in [(red, [255, 0, 0]), (blue, [0, 0, 255])] {
                let got = colours.to_rgb(codes);
                assert!(got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1), "{codes:?}: {got:?}");
            }
        }
        assert_eq!(limited(Matrix::BT_709).to_rgb([235, NEUTRAL, NEUTRAL]), [255; 3]);
        assert_eq!(limited(Matrix::BT_709).to_rgb([16, NEUTRAL, NEUTRAL]), [0; 3]);
    }
}
