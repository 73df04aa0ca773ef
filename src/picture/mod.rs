//! Bytes to upright sRGB pixels at a wanted size.
//!
//! Pixels are resampled as they are stored, and only then converted and turned upright,
//! so that everything but the decoding itself costs as much as the result, not the scan.

mod animation;
pub mod avif;
mod common;
mod crop;
mod decoded;
pub mod djvu;
mod encode;
pub mod fax;
mod format;
pub mod frames;
mod jpeg;
mod jpeg2000;
mod jxl;
mod markers;
pub mod paper;
mod planes;
mod raster;
mod resample;
mod resolution;
mod salvage;
mod stream;
mod tiff;
mod tone;
pub mod treat;
pub mod unsupported;
mod webp;

use std::io::{BufRead, Cursor, Seek};
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use image::metadata::Orientation;

use crate::geometry::fit;
use crate::limits::{self, Exceeded};
use crate::work::{self, Cancel, Cancelled, Panicked};
pub use animation::Animation;
pub use crop::Crop;
use decoded::{DecodeOnce, Decoded, WholePage};
pub use encode::FINE_QUALITY;
pub use format::Format;
pub use resolution::Measured;
pub use stream::{Coding, Stream};

/// A draft has at least this share of the size that was asked for.
pub const DRAFT_SHARE: f32 = 0.4;

/// A check decodes every sample, but nothing is gained by resampling to more than this.
const CHECKED_PX: f32 = 128.0;
const CUT_SHORT: &str = "the picture is cut short or damaged";

/// Why a picture cannot be had.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("not a picture in a format that Riffle reads")]
    Unknown,
    #[error("the file is empty")]
    Empty,
    #[error("is a picture in {0} format, which Riffle cannot decode")]
    Unsupported(&'static str),
    #[error("cannot be decoded: {0}")]
    Damaged(String),
    /// Its file failed while it was being drawn.
    #[error("{0}")]
    Unavailable(String),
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
    /// What is wrong with the file, if only part of it could be decoded. The rest is filled in.
    pub damage: Option<String>,
}

/// Which part of a page to draw, and at what size.
#[derive(Clone, Debug)]
pub struct Request {
    pub crop: Crop,
    pub size: UVec2,
    /// Asks for speed. A draft may be smaller than `size` and show moiré, so it is only a stand-in.
    pub is_draft: bool,
    /// Asks that even a draft reads all of the page's data, and so finds any damage.
    pub is_check: bool,
    pub cancel: Cancel,
}

impl Header {
    pub fn pixels(self) -> u64 {
        self.size.as_u64vec2().element_product()
    }
}

impl Request {
    /// The quickest request that still has all of a page's data decoded, and so finds its damage.
    pub fn for_checking(header: Header) -> Self {
        let own = header.size.as_vec2();
        Self { is_draft: true, is_check: true, ..Self::whole(fit(own, own.min(Vec2::splat(CHECKED_PX))).as_uvec2()) }
    }

    /// The size that the whole page has at the scale of this request.
    pub fn whole_size(&self) -> DVec2 {
        self.size.as_dvec2() / self.crop.size()
    }

    /// About the memory that the result takes while it is made.
    pub fn peak_bytes(&self) -> u64 {
        8 * self.size.as_u64vec2().element_product()
    }

    pub fn whole(size: UVec2) -> Self {
        Self { crop: Crop::WHOLE, size, is_draft: false, is_check: false, cancel: Cancel::default() }
    }
}

/// A page that can be drawn at any size.
pub trait PageImage: Send + Sync {
    fn header(&self) -> Header;

    fn draw(&self, request: &Request) -> Result<Picture, Error>;

    /// Whether a draft of the whole page at `size` is much quicker than the real thing.
    fn has_draft(&self, _size: UVec2) -> bool {
        false
    }

    /// How many of its pixels make an inch, if it says.
    fn dpi(&self) -> Option<f32> {
        None
    }

    /// The resolution at which a copy of this width keeps its size on paper.
    fn dpi_at(&self, width_px: u32) -> Option<f32> {
        Some(self.dpi()? * width_px as f32 / self.header().size.x as f32)
    }

    /// Its data as it is stored, if a PDF can hold that.
    fn stream(&self) -> Option<Stream> {
        None
    }

    /// Its frames, if it may have more than one. [`Self::draw`] draws the first.
    fn animation(&self) -> Option<Animation<'_>> {
        None
    }
}

/// How a picture lies in its file.
#[derive(Clone, Copy)]
struct Stored {
    size: UVec2,
    orientation: Orientation,
}

impl Stored {
    fn header(self, format: Format) -> Result<Header, Error> {
        check_size(self.size)?;
        Ok(Header { format, size: crop::turned(self.size, self.orientation) })
    }
}

fn inspect(mut file: impl BufRead + Seek) -> Result<(Header, Orientation), Error> {
    let start = file.fill_buf().map_err(damaged)?;
    if start.is_empty() {
        return Err(Error::Empty);
    }
    let unknown = || unsupported::by_content(start).map_or(Error::Unknown, Error::Unsupported);
    let format = Format::sniff(start).ok_or_else(unknown)?;
    let stored = work::contain(|| match format {
        Format::Jpeg => jpeg::inspect(file),
        Format::Tiff => tiff::inspect(&mut tiff::Directory::open(file, None)?),
        Format::Jpeg2000 => jpeg2000::inspect(file),
        Format::JpegXl => jxl::inspect(file),
        Format::Avif => avif::inspect(file),
        Format::Png | Format::WebP | Format::Gif | Format::Bmp | Format::Pnm | Format::Tga => {
            common::inspect(file, format)
        }
    })?;
    Ok((stored.header(format)?, stored.orientation))
}

/// Whether a lower-case extension is that of a picture, in a format that Riffle may or may not decode.
pub fn is_extension(extension: &str) -> bool {
    Format::from_extension(extension).is_some() || unsupported::by_extension(extension).is_some()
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

/// The header of a file that starts with these bytes, if the rest of it cannot change that.
pub fn header_in_start(start: &[u8]) -> Option<Header> {
    header(Cursor::new(start)).ok().filter(|header| match header.format {
        // These two may keep their orientation at their end, and parse without it.
        Format::Tiff | Format::WebP => false,
        Format::Jpeg => !markers::is_placeholder(header.size.max_element()),
        _ => true,
    })
}

/// An image file in memory.
pub struct Encoded {
    bytes: Arc<Vec<u8>>,
    header: Header,
    orientation: Orientation,
    decoded: DecodeOnce,
}

impl Encoded {
    pub fn new(bytes: impl Into<Arc<Vec<u8>>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let (header, orientation) = inspect(Cursor::new(&*bytes))?;
        Ok(Self { bytes, header, orientation, decoded: DecodeOnce::default() })
    }

    pub fn is_stored_upright(&self) -> bool {
        self.orientation == Orientation::NoTransforms
    }

    /// How much the picture covers each pixel of a draw, if it has transparent parts. A draw itself lies on white.
    pub fn coverage(&self, request: &Request) -> Result<Option<Picture>, Error> {
        let Some(alpha) = work::contain(|| common::alpha(&self.bytes, self.header.format))? else { return Ok(None) };
        crop::draw_turned(request, self.orientation, |stored| alpha.draw(stored)).map(Some)
    }

    pub fn bytes(&self) -> &Arc<Vec<u8>> {
        &self.bytes
    }

    fn decode(&self, least: UVec2, cancel: &Cancel) -> Result<Decoded, Error> {
        match self.header.format {
            Format::Tiff => tiff::decode(&mut tiff::Directory::open(Cursor::new(&*self.bytes), None)?),
            Format::Jpeg2000 => jpeg2000::decode(&self.bytes, least),
            Format::JpegXl => Ok(Decoded::new(jxl::decode(&self.bytes)?, None)),
            Format::Avif => avif::decode(&self.bytes),
            Format::WebP => webp::decode(&self.bytes, cancel),
            format => common::decode(&self.bytes, format, cancel),
        }
    }
}

impl PageImage for Encoded {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.orientation, |stored| match self.header.format {
            Format::Jpeg => work::contain(|| jpeg::draw(&markers::with_early_height(&self.bytes), stored)),
            _ => self.decoded.draw(self.header, stored, |least| self.decode(least, &request.cancel)),
        })
    }

    fn has_draft(&self, size: UVec2) -> bool {
        match self.header.format {
            Format::Jpeg => jpeg::draft_scale(self.header.size, size).is_some(),
            Format::Jpeg2000 => size.cmple(self.header.size).all(),
            _ => false,
        }
    }

    fn dpi(&self) -> Option<f32> {
        resolution::of_file(&self.bytes, self.header.format)
    }

    fn stream(&self) -> Option<Stream> {
        stream::of_file(
            &self.bytes,
            self.header.format,
            crop::turned(self.header.size, self.orientation),
            self.orientation,
        )
    }

    fn animation(&self) -> Option<Animation<'_>> {
        animation::of(&self.bytes, self.header, self.orientation)
    }
}

impl Picture {
    pub fn from_rgba(size: UVec2, rgba: Vec<u8>) -> Result<Self, Error> {
        let pixels = image::RgbaImage::from_raw(size.x, size.y, rgba).ok_or_else(|| damaged("pixels are missing"))?;
        Ok(Self { pixels, damage: None })
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }

    pub fn resized(&self, size: UVec2) -> Result<Self, Error> {
        self.resampled(&Request::whole(size))
    }

    pub fn resampled(&self, request: &Request) -> Result<Self, Error> {
        let rgba = resample::whole(&self.pixels, self.size(), 4, request)?;
        Ok(Self { damage: self.damage.clone(), ..Self::from_rgba(request.size, rgba)? })
    }

    pub fn cut(&self, corner: UVec2, size: UVec2) -> Self {
        let row_bytes = self.pixels.width() as usize * 4;
        let columns = corner.x as usize * 4..(corner.x + size.x) as usize * 4;
        let mut pixels = image::RgbaImage::new(size.x, size.y);
        let rows = self.pixels.chunks_exact(row_bytes).skip(corner.y as usize);
        for (to, from) in pixels.chunks_exact_mut(columns.len()).zip(rows) {
            to.copy_from_slice(&from[columns.clone()]);
        }
        Self { pixels, damage: self.damage.clone() }
    }
}
