//! PNG, GIF, BMP, PNM, TGA and some WebP, through `image`. An animation gives its first frame.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use moxcms::ColorProfile;

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{CUT_SHORT, Decoded, Error, Format, Stored, damaged, salvage};
use crate::work::{self, Cancel};

/// A decode can be stopped each time that it has read this much.
const PIECE_BYTES: usize = 64 << 10;

fn open<'a>(file: impl BufRead + Seek + 'a, format: Format) -> Result<impl ImageDecoder + 'a, Error> {
    let format = ImageFormat::from_mime_type(format.media_type()).ok_or(Error::Unknown)?;
    ImageReader::with_format(file, format).into_decoder().map_err(damaged)
}

pub(super) fn inspect(file: impl BufRead + Seek, format: Format) -> Result<Stored, Error> {
    let mut decoder = open(file, format)?;
    // Many WebP files keep JPEG's prefix on their Exif data, and `image` then finds no orientation in it.
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    let orientation = Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif))
        .unwrap_or(Orientation::NoTransforms);
    Ok(Stored { size: decoder.dimensions().into(), orientation })
}

pub(super) fn profile(bytes: &[u8], format: Format) -> Option<ColorProfile> {
    parse_profile(open(Cursor::new(bytes), format).ok()?.icc_profile().ok()?)
}

pub(super) fn decode(bytes: &[u8], format: Format, cancel: &Cancel) -> Result<Decoded, Error> {
    let file = BufReader::with_capacity(PIECE_BYTES, Cancellable { file: Cursor::new(bytes), cancel });
    let whole = decode_whole(file, format);
    cancel.check()?;
    match whole {
        Err(error) if format == Format::Png => {
            salvage::png(bytes).map(|raster| Decoded::new(raster, Some(CUT_SHORT.into()))).ok_or(error)
        }
        whole => whole.map(|raster| Decoded::new(raster, None)),
    }
}

fn decode_whole(file: impl BufRead + Seek, format: Format) -> Result<Raster, Error> {
    let mut decoder = open(file, format)?;
    // The header has passed Riffle's own limit, which is the higher one.
    decoder.set_limits(image::Limits::no_limits()).map_err(damaged)?;
    let size = decoder.dimensions().into();
    let colour = decoder.color_type();
    let profile = parse_profile(decoder.icc_profile().ok().flatten());
    let mut samples = work::large_buffer(decoder.total_bytes() as usize);
    decoder.read_image(&mut samples).map_err(damaged)?;
    // These formats have samples of one byte or of two.
    if colour.bytes_per_pixel() > colour.channel_count() {
        let narrow = |&pair| ((u32::from(u16::from_ne_bytes(pair)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    let model = if colour.has_color() { Model::Rgb } else { Model::Grey };
    if colour.has_alpha() {
        samples = Alpha::Straight.on_paper(samples, model);
    }
    Ok(Raster { size, model, samples, profile })
}

/// A file that fails once its decode is no longer wanted. The decoders have no other way to be stopped.
struct Cancellable<'a> {
    file: Cursor<&'a [u8]>,
    cancel: &'a Cancel,
}

impl Read for Cancellable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.file.read(buffer)
    }
}

impl Seek for Cancellable<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// A picture's alpha as shades of grey, if it has one.
pub(super) fn alpha(bytes: &[u8], format: Format) -> Result<Option<Raster>, Error> {
    if !matches!(format, Format::Png | Format::WebP | Format::Gif) {
        return Ok(None);
    }
    let decoder = open(Cursor::new(bytes), format)?;
    if !decoder.color_type().has_alpha() {
        return Ok(None);
    }
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
    let samples = image.pixels().map(|pixel| pixel[3]).collect();
    Ok(Some(Raster { size: image.dimensions().into(), model: Model::Grey, samples, profile: None }))
}
