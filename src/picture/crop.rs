//! Parts of a picture, and where they lie once it is turned.

use glam::{DVec2, UVec2, Vec2Swizzles};
use image::DynamicImage;
use image::metadata::Orientation;

use super::{Error, Picture, Request};

/// A part of a picture, in fractions of its size. `f32` would misplace tiles of a 60,000-pixel strip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub min: DVec2,
    pub max: DVec2,
}

impl Crop {
    pub const WHOLE: Self = Self { min: DVec2::ZERO, max: DVec2::ONE };

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The part of this crop that `inner` is of the whole.
    pub fn part(self, inner: Self) -> Self {
        Self { min: self.min + inner.min * self.size(), max: self.min + inner.max * self.size() }
    }
}

/// Whether `orientation` swaps the axes, and then whether it mirrors the stored x and y.
fn steps(orientation: Orientation) -> (bool, glam::BVec2) {
    let (swaps, mirrors_x, mirrors_y) = match orientation {
        Orientation::NoTransforms => (false, false, false),
        Orientation::FlipHorizontal => (false, true, false),
        Orientation::FlipVertical => (false, false, true),
        Orientation::Rotate180 => (false, true, true),
        Orientation::Rotate90FlipH => (true, false, false),
        Orientation::Rotate90 => (true, false, true),
        Orientation::Rotate270 => (true, true, false),
        Orientation::Rotate270FlipH => (true, true, true),
    };
    (swaps, glam::BVec2::new(mirrors_x, mirrors_y))
}

pub fn turned(size: UVec2, orientation: Orientation) -> UVec2 {
    if steps(orientation).0 { size.yx() } else { size }
}

/// Answers a request for a turned picture with a function that draws it unturned.
pub fn draw_turned(
    request: &Request,
    orientation: Orientation,
    draw: impl FnOnce(&Request) -> Result<Picture, Error>,
) -> Result<Picture, Error> {
    let (swaps, mirrors) = steps(orientation);
    let Crop { min, max } = request.crop;
    let (min, max) = if swaps { (min.yx(), max.yx()) } else { (min, max) };
    let crop = Crop { min: DVec2::select(mirrors, 1.0 - max, min), max: DVec2::select(mirrors, 1.0 - min, max) };
    let picture = draw(&Request { crop, size: turned(request.size, orientation), ..request.clone() })?;
    let mut image = DynamicImage::from(picture.pixels);
    image.apply_orientation(orientation);
    Ok(Picture { pixels: image.into_rgba8(), ..picture })
}
