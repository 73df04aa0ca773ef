//! A page as JPEG files of the sizes that screens need. Each is made anew, so no camera's notes get onto the web.

use glam::{UVec2, Vec2};
use image::ImageFormat;

use crate::book::Shape;
use crate::export::packed_page::PackedPage;
use crate::export::{Edition, Error};
use crate::geometry::fit;
use crate::picture::Picture;
use crate::source;

const QUALITY: u8 = 85;
const THUMBNAIL_PX: Vec2 = Vec2::new(280.0, 160.0);
/// The longest side that browsers decode in a JPEG.
const LONGEST_JPEG_PX: f32 = 65_000.0;
/// A smaller size is not worth a file unless it is at most this share of the largest.
const WORTHWHILE_SHARE: f32 = 0.8;

/// A page at one size.
pub struct Jpeg {
    pub size: UVec2,
    pub bytes: Vec<u8>,
}

/// A page at each size.
pub struct Pictures {
    pub thumbnail: Jpeg,
    /// From the smallest up.
    pub smaller: Vec<Jpeg>,
    pub largest: Jpeg,
    /// The colour of its margin.
    pub paper: [u8; 3],
}

/// Which sizes a form of flip-book has.
pub struct Sizes {
    /// The longest side, unless the user gives another.
    pub longest_px: u32,
    /// Of the smaller copies of an upright page. A wide page lies across two, and has twice as much.
    pub widths_px: &'static [u32],
}

impl Pictures {
    pub fn of(edition: &Edition<'_>, packed: &PackedPage<'_>, sizes: &Sizes) -> Result<Self, Error> {
        let longest_px = edition.reduction.max_side_px.unwrap_or(sizes.longest_px);
        let quality = edition.reduction.quality.unwrap_or(QUALITY);
        let wanted = packed.size_within(longest_px).as_vec2();
        let size = fit(wanted, wanted.min(Vec2::splat(LONGEST_JPEG_PX))).as_uvec2();
        packed.draw(size, |picture| Self::encode(packed, picture, sizes.widths_px, quality))
    }

    fn encode(
        packed: &PackedPage<'_>,
        picture: Picture,
        widths_px: &[u32],
        quality: u8,
    ) -> Result<Self, source::Error> {
        let shape = Shape::of(packed.image.header().size);
        let own = shape.size.as_vec2();
        let within = |bounds: Vec2| fit(own, bounds.min(own)).as_uvec2();
        let encoded = |picture: Picture| {
            let size = picture.size();
            packed.encode(picture, ImageFormat::Jpeg, quality).map(|bytes| Jpeg { size, bytes })
        };
        let mut smaller = Vec::new();
        for width in widths_px {
            let width = (width * if shape.is_wide { 2 } else { 1 }) as f32;
            if width <= WORTHWHILE_SHARE * picture.size().x as f32 {
                smaller.push(encoded(picture.resized(within(own.with_x(width)))?)?);
            }
        }
        let thumbnail = picture.resized(within(THUMBNAIL_PX.min(picture.size().as_vec2())))?;
        Ok(Self { thumbnail: encoded(thumbnail)?, smaller, paper: picture.tone().margin, largest: encoded(picture)? })
    }
}
