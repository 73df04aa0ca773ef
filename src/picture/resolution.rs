//! How many pixels of a picture make an inch.

use std::io::{Cursor, Read, Seek};

use super::tiff::{Directory, Tag};
use super::{Error, Format, Header, PageImage, Picture, Request, Stream, markers};

const METRE_IN: f64 = 39.370_079;
/// Any other figure is a ratio of the sides, or nonsense.
const PLAUSIBLE_DPI: std::ops::RangeInclusive<f64> = 20.0..=20_000.0;

/// A figure that was stored by the metre is a whole number again.
fn plausible(dpi: f64) -> Option<f32> {
    PLAUSIBLE_DPI.contains(&dpi).then_some(if (dpi - dpi.round()).abs() < 0.03 { dpi.round() } else { dpi } as f32)
}

pub(super) fn per_metre(dpi: f32) -> u32 {
    (f64::from(dpi) * METRE_IN).round() as u32
}

/// Oblong pixels are shown at the finer of their two resolutions.
pub(super) fn of_tiff(directory: &mut Directory<impl Read + Seek>) -> Option<f32> {
    let finer =
        [Tag::XResolution, Tag::YResolution].into_iter().flat_map(|tag| directory.fractions(tag)).reduce(f64::max)?;
    match directory.number(Tag::ResolutionUnit).unwrap_or(2) {
        2 => plausible(finer),
        3 => plausible(finer * 2.54),
        _ => None,
    }
}

fn of_tiff_bytes(bytes: &[u8]) -> Option<f32> {
    of_tiff(&mut Directory::open(Cursor::new(bytes), None).ok()?)
}

fn of_jpeg(file: &[u8]) -> Option<f32> {
    let content = |start: &[u8]| markers::segments(file).find_map(|segment| file[segment.content].strip_prefix(start));
    let of_jfif = content(b"JFIF\0").and_then(|jfif| match *jfif {
        [_, _, unit @ (1 | 2), high, low, ..] => {
            plausible(f64::from(u16::from_be_bytes([high, low])) * if unit == 2 { 2.54 } else { 1.0 })
        }
        _ => None,
    });
    of_jfif.or_else(|| of_tiff_bytes(content(b"Exif\0\0")?))
}

/// The resolution of capture or of display lies in a box of the header.
fn of_jpeg2000(file: &[u8]) -> Option<f32> {
    let header = &file[..file.windows(4).position(|name| name == b"jp2c")?];
    let found = header.windows(14).find(|it| it.starts_with(b"resc") || it.starts_with(b"resd"))?;
    let number = |at: usize| f64::from(u16::from_be_bytes([found[at], found[at + 1]]));
    plausible(number(8) / number(10) * 10_f64.powi((found[13] as i8).into()) / METRE_IN)
}

pub(super) fn of_file(file: &[u8], format: Format) -> Option<f32> {
    match format {
        Format::Jpeg => of_jpeg(file),
        Format::Tiff => of_tiff_bytes(file),
        Format::Jpeg2000 => of_jpeg2000(file),
        Format::Bmp => plausible(f64::from(u32::from_le_bytes(*file.get(38..)?.first_chunk()?)) / METRE_IN),
        Format::Png => {
            let density = png::Decoder::new(Cursor::new(file)).read_info().ok()?.info().pixel_dims?;
            plausible(f64::from(density.xppu) / METRE_IN).filter(|_| density.unit == png::Unit::Meter)
        }
        _ => None,
    }
}

/// A page whose container knows more of it than its pixels do.
pub struct Measured<I> {
    pub image: I,
    pub dpi: Option<f32>,
    /// Reads its data, if the image itself cannot.
    pub stream: Option<Box<dyn Fn() -> Option<Stream> + Send + Sync>>,
}

impl<I: PageImage> Measured<I> {
    pub fn new(image: I, dpi: f32) -> Self {
        Self { image, dpi: plausible(dpi.into()), stream: None }
    }
}

impl<I: PageImage> PageImage for Measured<I> {
    fn header(&self) -> Header {
        self.image.header()
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        self.image.draw(request)
    }

    fn has_draft(&self, size: glam::UVec2) -> bool {
        self.image.has_draft(size)
    }

    fn dpi(&self) -> Option<f32> {
        self.dpi
    }

    fn stream(&self) -> Option<Stream> {
        self.stream.as_ref().map_or_else(|| self.image.stream(), |read| read())
    }
}
