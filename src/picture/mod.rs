//! Bytes to upright sRGB pixels at a wanted size.
//!
//! Pixels are resampled as they are stored, and only then converted and turned upright,
//! so that everything but the decoding itself costs as much as the result, not the scan.

pub mod avif;
mod common;
mod crop;
mod format;
pub mod frames;
mod jpeg;
mod jxl;
mod patched;
mod raster;
mod resample;
mod salvage;
mod tiff;
pub mod treat;

use std::io::{BufRead, Cursor, Seek};

use glam::UVec2;
use image::metadata::Orientation;

use crate::limits::{self, Exceeded};
use crate::work::{self, Cancel, Cancelled, Panicked};
pub use crop::Crop;
pub use format::Format;

/// A draft has at least this share of the size that was asked for.
pub const DRAFT_SHARE: f32 = 0.4;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("not a picture in a format that Riffle reads")]
    Unknown,
    #[error("cannot be decoded: {0}")]
    Damaged(String),
    #[error(transparent)]
    Limit(#[from] Exceeded),
    #[error(transparent)]
    Panicked(#[from] Panicked),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string().trim().trim_matches('"').to_owned())
}

/// What a file says of itself before any pixel is decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub format: Format,
    /// Upright, in pixels.
    pub size: UVec2,
}

/// Opaque sRGB pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub pixels: image::RgbaImage,
    /// The file is cut short or damaged; what is missing is filled in.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub crop: Crop,
    pub size: UVec2,
    /// Asks for speed. A draft may be smaller than `size` and show moiré, so it is only a stand-in.
    pub is_draft: bool,
    pub cancel: Cancel,
}

impl Request {
    pub fn whole(size: UVec2) -> Self {
        Self { crop: Crop::WHOLE, size, is_draft: false, cancel: Cancel::default() }
    }
}

/// A page that can be drawn at any size.
pub trait PageImage {
    fn header(&self) -> Header;

    fn draw(&self, request: &Request) -> Result<Picture, Error>;

    /// Whether a draft of the whole page at `size` is much quicker than the real thing.
    fn has_draft(&self, _size: UVec2) -> bool {
        false
    }
}

/// How a picture lies in its file.
#[derive(Clone, Copy)]
struct Stored {
    size: UVec2,
    orientation: Orientation,
}

fn inspect(mut file: impl BufRead + Seek) -> Result<(Header, Orientation), Error> {
    let format = Format::sniff(file.fill_buf().map_err(damaged)?).ok_or(Error::Unknown)?;
    let Stored { size, orientation } = work::contain(|| match format {
        Format::Jpeg => jpeg::inspect(file),
        Format::Tiff => tiff::inspect(file),
        Format::JpegXl => jxl::inspect(file),
        Format::Avif => avif::inspect(file),
        Format::Png | Format::WebP | Format::Gif | Format::Bmp => common::inspect(file, format),
    })?;
    check_size(size)?;
    Ok((Header { format, size: crop::turned(size, orientation) }, orientation))
}

/// Refuses a picture of no pixels or too many.
pub fn check_size(size: UVec2) -> Result<(), Error> {
    if size.min_element() == 0 {
        return Err(damaged("it has no pixels"));
    }
    Ok(limits::PAGE_PIXELS.check(size.as_u64vec2().element_product())?)
}

/// Reads no more of `file` than it must.
pub fn header(file: impl BufRead + Seek) -> Result<Header, Error> {
    Ok(inspect(file)?.0)
}

/// An image file in memory.
pub struct Encoded {
    bytes: Vec<u8>,
    header: Header,
    orientation: Orientation,
}

impl Encoded {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        let (header, orientation) = inspect(Cursor::new(&bytes))?;
        Ok(Self { bytes, header, orientation })
    }

    pub fn is_stored_upright(&self) -> bool {
        self.orientation == Orientation::NoTransforms
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl PageImage for Encoded {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.orientation, |stored| {
            work::contain(|| {
                let raster = match self.header.format {
                    Format::Jpeg => return jpeg::draw(&self.bytes, stored),
                    Format::Tiff => tiff::decode(Cursor::new(&self.bytes)),
                    Format::JpegXl => jxl::decode(&self.bytes),
                    Format::Avif => avif::decode(&self.bytes),
                    format => common::decode(&self.bytes, format),
                };
                match raster {
                    Err(error) if self.header.format == Format::Png => {
                        Ok(Picture { is_partial: true, ..salvage::png(&self.bytes).ok_or(error)?.draw(stored)? })
                    }
                    raster => raster?.draw(stored),
                }
            })
        })
    }

    fn has_draft(&self, size: UVec2) -> bool {
        self.header.format == Format::Jpeg && jpeg::draft_scale(self.header.size, size).is_some()
    }
}

impl Picture {
    pub fn from_rgba(size: UVec2, rgba: Vec<u8>) -> Result<Self, Error> {
        let pixels = image::RgbaImage::from_raw(size.x, size.y, rgba).ok_or_else(|| damaged("pixels are missing"))?;
        Ok(Self { pixels, is_partial: false })
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }

    pub fn resized(&self, size: UVec2) -> Result<Self, Error> {
        let rgba = resample::whole(&self.pixels, self.size(), 4, &Request::whole(size))?;
        Ok(Self { is_partial: self.is_partial, ..Self::from_rgba(size, rgba)? })
    }

    pub fn cut(&self, corner: UVec2, size: UVec2) -> Self {
        let row_bytes = self.pixels.width() as usize * 4;
        let columns = corner.x as usize * 4..(corner.x + size.x) as usize * 4;
        let mut pixels = image::RgbaImage::new(size.x, size.y);
        let rows = self.pixels.chunks_exact(row_bytes).skip(corner.y as usize);
        for (to, from) in pixels.chunks_exact_mut(columns.len()).zip(rows) {
            to.copy_from_slice(&from[columns.clone()]);
        }
        Self { pixels, is_partial: self.is_partial }
    }

    /// The picture as a file, in grey if it has no colour.
    pub fn encode(self, format: image::ImageFormat) -> Result<Vec<u8>, image::ImageError> {
        let is_grey = self.pixels.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]);
        let image = image::DynamicImage::from(self.pixels);
        let image: image::DynamicImage = if is_grey { image.into_luma8().into() } else { image.into_rgb8().into() };
        let mut file = Cursor::new(Vec::new());
        match format {
            image::ImageFormat::Jpeg => {
                image.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 92))?;
            }
            format => image.write_to(&mut file, format)?,
        }
        Ok(file.into_inner())
    }
}
