//! A page as JPEG files of the sizes that screens need. Each is made anew, so no camera's notes get onto the web.

use glam::{UVec2, Vec2};
use image::ImageFormat;

use crate::book::Shape;
use crate::export::sheet::Sheet;
use crate::export::{Edition, Error};
use crate::geometry::fit;
use crate::picture::{self, Picture, Request};
use crate::{source, work};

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
    pub fn of(edition: &Edition<'_>, sheet: &Sheet<'_>, sizes: &Sizes) -> Result<Self, Error> {
        let longest_px = edition.reduction.max_side_px.unwrap_or(sizes.longest_px);
        let quality = edition.reduction.quality.unwrap_or(QUALITY);
        Ok(Self::draw(sheet, longest_px, sizes.widths_px, quality).map_err(source::Error::from)?)
    }

    fn draw(sheet: &Sheet<'_>, longest_px: u32, widths_px: &[u32], quality: u8) -> Result<Self, picture::Error> {
        let shape = Shape::of(sheet.image.header().size);
        let own = shape.size.as_vec2();
        let longest = longest_px as f32;
        let bounds = Vec2::new(longest, if shape.is_tall() { LONGEST_JPEG_PX } else { longest });
        let within = |bounds: Vec2| fit(own, bounds.min(own)).as_uvec2().max(UVec2::ONE);
        let request = Request::whole(within(bounds.min(Vec2::splat(LONGEST_JPEG_PX))));
        // The picture is held for longer than it takes to draw.
        let _memory = work::reserve_memory(2 * request.peak_bytes());
        let picture = sheet.image.draw(&request)?;

        let encoded = |picture: Picture| {
            let size = picture.size();
            let dpi = sheet.image.dpi_at(size.x);
            let bytes = picture.encode_with(ImageFormat::Jpeg, quality, dpi);
            Ok::<_, picture::Error>(Jpeg {
                size,
                bytes: bytes.map_err(|error| picture::Error::Unavailable(error.to_string()))?,
            })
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
