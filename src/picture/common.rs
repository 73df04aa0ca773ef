//! PNG, WebP, GIF, BMP, PNM and TGA, through `image`. An animation gives its first frame.

use std::io::{BufRead, Cursor, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{CUT_SHORT, Decoded, Error, Format, Stored, damaged, salvage};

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

pub(super) fn decode(bytes: &[u8], format: Format) -> Result<Decoded, Error> {
    let cut_short = |raster| Decoded { raster, damage: Some(CUT_SHORT.into()) };
    match decode_whole(bytes, format) {
        Err(error) if format == Format::Png => salvage::png(bytes).map(cut_short).ok_or(error),
        Ok(raster) if format == Format::WebP && is_shorter_than_it_says(bytes) => Ok(cut_short(raster)),
        raster => raster.map(Decoded::from),
    }
}

/// A WebP file gives its length, and its lossy decoder makes up what is missing at the end.
fn is_shorter_than_it_says(riff: &[u8]) -> bool {
    let stated = riff.get(4..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length));
    // The last byte may be mere padding.
    stated.is_some_and(|stated| stated as usize + 8 > riff.len() + 1)
}

fn decode_whole(bytes: &[u8], format: Format) -> Result<Raster, Error> {
    let mut decoder = open(Cursor::new(bytes), format)?;
    // The header has passed Riffle's own limit, which is the higher one.
    decoder.set_limits(image::Limits::no_limits()).map_err(damaged)?;
    let size = decoder.dimensions().into();
    let colour = decoder.color_type();
    let profile = parse_profile(decoder.icc_profile().ok().flatten());
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let (model, samples) = match (colour.has_color(), colour.has_alpha()) {
        (false, false) => (Model::Grey, image.into_luma8().into_raw()),
        (false, true) => (Model::Grey, Alpha::Straight.on_paper(image.into_luma_alpha8().into_raw(), Model::Grey)),
        (true, false) => (Model::Rgb, image.into_rgb8().into_raw()),
        (true, true) => (Model::Rgb, Alpha::Straight.on_paper(image.into_rgba8().into_raw(), Model::Rgb)),
    };
    Ok(Raster { size, model, samples, profile })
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
