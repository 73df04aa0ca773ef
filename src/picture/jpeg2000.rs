//! JPEG 2000. Its wavelets hold the picture at each half of its size, so only as many are decoded as are needed.

use std::io::BufRead;

use glam::UVec2;
use hayro_jpeg2000::{ColorSpace, DecodeSettings, DecoderContext, Image};
use image::metadata::Orientation;

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{CUT_SHORT, Decoded, Error, Stored, damaged};

const END_OF_CODESTREAM: [u8; 2] = [0xFF, 0xD9];

pub(super) fn inspect(mut file: impl BufRead) -> Result<Stored, Error> {
    let size_in = |bytes: &[u8]| {
        let image = Image::new(bytes, &DecodeSettings::default()).map_err(damaged)?;
        Ok(UVec2::new(image.width(), image.height()))
    };
    let size = size_in(file.fill_buf().map_err(damaged)?).or_else(|_: Error| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(damaged)?;
        size_in(&bytes)
    })?;
    Ok(Stored { size, orientation: Orientation::NoTransforms })
}

/// At `least` size or larger, or at its own.
pub(super) fn decode(bytes: &[u8], least: UVec2) -> Result<Decoded, Error> {
    let settings = DecodeSettings { target_resolution: Some(least.into()), ..DecodeSettings::default() };
    let image = Image::new(bytes, &settings).map_err(damaged)?;
    let model = match image.color_space().num_channels() {
        1 => Model::Grey,
        3 => Model::Rgb,
        4 => Model::Cmyk,
        channels => return Err(damaged(format!("it has {channels} channels of no known colour"))),
    };
    let profile =
        if let ColorSpace::Icc { profile, .. } = image.color_space() { parse_profile(Some(profile)) } else { None };
    let mut samples = image.decode(&mut DecoderContext::default()).map_err(damaged)?.data_u8().map_err(damaged)?;
    let size = UVec2::new(image.width(), image.height());
    if samples.len() != size.as_usizevec2().element_product() * (model as usize + usize::from(image.has_alpha())) {
        return Err(damaged("its channels do not match its colours"));
    }
    if image.has_alpha() {
        samples = Alpha::Straight.on_paper(samples, model);
    }
    let damage = (!has_end(bytes)).then(|| CUT_SHORT.into());
    Ok(Decoded::new(Raster { size, model, samples, profile }, damage))
}

/// The decoder makes do with what there is. Coded data cannot hold the end's marker, and metadata may follow it.
fn has_end(bytes: &[u8]) -> bool {
    const START_OF_TILE: [u8; 4] = [0xFF, 0x90, 0, 10];
    let last_marker = (0..bytes.len()).rev().map(|at| &bytes[at..]).find_map(|rest| match () {
        () if rest.starts_with(&END_OF_CODESTREAM) => Some(true),
        () => rest.starts_with(&START_OF_TILE).then_some(false),
    });
    last_marker == Some(true)
}
