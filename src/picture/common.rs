//! PNG, WebP, GIF and BMP, through `image`. An animation gives its first frame.

use std::io::{BufRead, Cursor, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::raster::{Model, Raster, on_paper, parse_profile};
use super::{Error, Format, Stored, damaged};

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

pub(super) fn decode(bytes: &[u8], format: Format) -> Result<Raster, Error> {
    let mut decoder = open(Cursor::new(bytes), format)?;
    // The header has passed Riffle's own limit, which is the higher one.
    decoder.set_limits(image::Limits::no_limits()).map_err(damaged)?;
    let size = decoder.dimensions().into();
    let colour = decoder.color_type();
    let profile = parse_profile(decoder.icc_profile().ok().flatten());
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let (model, samples) = match (colour.has_color(), colour.has_alpha()) {
        (false, false) => (Model::Grey, image.into_luma8().into_raw()),
        (false, true) => (Model::Grey, on_paper(image.into_luma_alpha8().into_raw(), Model::Grey)),
        (true, false) => (Model::Rgb, image.into_rgb8().into_raw()),
        (true, true) => (Model::Rgb, on_paper(image.into_rgba8().into_raw(), Model::Rgb)),
    };
    Ok(Raster { size, model, samples, profile })
}
