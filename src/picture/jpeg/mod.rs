//! JPEG, through `zune-jpeg` itself: `image` offers neither its scaled decoding nor its raw planes.
//!
//! Each plane is resampled as its rows come, so a scan is never whole in memory.

mod huffman;
mod means;

use std::io::{BufRead, Seek};

use glam::{DVec2, UVec2};
use image::metadata::Orientation;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::{ZByteReaderTrait, ZCursor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale, RawImcuRowStatus};

use super::planes::{self, Planes, YCbCr};
use super::raster::{Model, Raster, parse_profile};
use super::resample::Resampler;
use super::{CUT_SHORT, Crop, DRAFT_SHARE, Error, Picture, Request, Stored, damaged, markers};
use crate::work::{self, Cancelled};

/// Neutral in every plane, so the lost part of a file is a plain grey.
const MISSING_SAMPLE: u8 = 128;

impl From<DecodeErrors> for Error {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::Cancelled => Cancelled.into(),
            error => damaged(error),
        }
    }
}

fn open<T: ZByteReaderTrait>(file: T) -> Result<(JpegDecoder<T>, UVec2), Error> {
    let side = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(side).set_max_height(side);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    Ok((decoder, UVec2::new(width as u32, height as u32)))
}

pub(super) fn inspect(mut file: impl BufRead + Seek) -> Result<Stored, Error> {
    let (decoder, mut size) = open(&mut file)?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    if markers::is_placeholder(size.y) {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(damaged)?;
        size = open(ZCursor::new(&*markers::with_early_height(&bytes)))?.1;
    }
    Ok(Stored { size, orientation: orientation.unwrap_or(Orientation::NoTransforms) })
}

/// A JPEG's samples as they are stored, interleaved.
pub(super) struct Samples {
    pub samples: Vec<u8>,
    pub width: usize,
    pub damage: Option<String>,
}

/// For a container that says itself what the samples mean, and about how many there are.
pub(super) fn samples(bytes: &[u8], expected: UVec2, channels: usize) -> Result<Samples, Error> {
    /// A JPEG may be padded to whole blocks.
    const LARGEST_BLOCK_PX: u32 = 32;
    let decode = |is_strict| {
        let bytes = markers::with_early_height(bytes);
        let (mut decoder, size) = open(ZCursor::new(&*bytes))?;
        let space = decoder.input_colorspace().filter(|space| space.num_components() == channels);
        let Some(space) = space.filter(|_| size.cmple(expected + LARGEST_BLOCK_PX).all()) else {
            return Err(damaged("its JPEG data does not match its tags"));
        };
        decoder.set_options(decoder.options().set_strict_mode(is_strict).jpeg_set_out_colorspace(space));
        Ok(Samples {
            samples: decoder.decode()?,
            width: size.x as usize,
            damage: (!is_strict).then(|| CUT_SHORT.into()),
        })
    };
    decode(true).or_else(|_| decode(false))
}

/// The coarsest scale that gives a legible share of `wanted`, if one saves enough time to be worth its moiré.
pub(super) fn draft_scale(full: UVec2, wanted: UVec2) -> Option<JpegScale> {
    let reduction = full.max_element() as f32 / wanted.max_element() as f32;
    [JpegScale::Eighth, JpegScale::Quarter].into_iter().find(|scale| {
        reduction * scale.numerator() as f32 / scale.denominator() as f32 >= DRAFT_SHARE && reduction >= 2.0
    })
}

/// The decoder is strict at first, since it otherwise fills in for damage without a word. Only a file that fails so is
/// decoded again, as far as it goes.
pub(super) fn draw(bytes: &[u8], request: &Request) -> Result<Picture, Error> {
    let start = |is_strict| {
        // Stray bytes among the headers are common, and harm no pixel.
        let (mut decoder, size) = open(ZCursor::new(bytes))?;
        decoder.set_options(decoder.options().set_strict_mode(is_strict));
        let cancel = request.cancel.clone();
        decoder.set_cancel(move || cancel.is_cancelled());
        Ok::<_, Error>((decoder, size))
    };
    let (decoder, size) = start(true)?;
    let holds_all = decoder.buffers_all_coefficients() == Some(true);
    let coefficient_bytes = if holds_all { 6 * size.as_u64vec2().element_product() } else { 0 };
    let _memory = work::reserve_memory(coefficient_bytes + request.peak_bytes());

    let shown = request.whole_size().as_uvec2();
    let has_ink = matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK));
    let scale = draft_scale(size, shown).filter(|_| request.is_draft && !has_ink);
    let has_luma = matches!(decoder.input_colorspace(), Some(ColorSpace::Luma | ColorSpace::YCbCr));
    // The means of a progressive file say nothing of its later scans.
    let means_will_do = has_luma && !(request.is_check && holds_all);
    if means_will_do
        && scale == Some(JpegScale::Eighth)
        && let Some(means) = means::read(bytes, &request.cancel)
    {
        let request = draft_request(means.size, request);
        return Planes { profile: parse_profile(decoder.icc_profile()), ..means }.draw(&request);
    }
    let strictly = match scale {
        // The scaled decoder does not take every sound file.
        Some(scale) => match draft(decoder, scale, request) {
            Err(Error::Damaged(_)) => by_planes(start(true)?.0, size, request),
            result => result,
        },
        None => by_planes(decoder, size, request),
    };
    match strictly {
        Err(Error::Damaged(cause)) => {
            tracing::debug!(cause, "a JPEG is damaged");
            Ok(Picture { damage: Some(CUT_SHORT.into()), ..by_planes(start(false)?.0, size, request)? })
        }
        result => result,
    }
}

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

fn draft(mut decoder: Decoder<'_>, scale: JpegScale, request: &Request) -> Result<Picture, Error> {
    let (model, space) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (Model::Grey, ColorSpace::Luma),
        _ => (Model::Rgb, ColorSpace::RGB),
    };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(space));
    let (width, height) = decoder.scaled_dimensions(scale).unwrap_or_default();
    let mut samples = vec![0; width * height * model as usize];
    decoder.decode_scaled_into(scale, &mut samples)?;
    let size = UVec2::new(width as u32, height as u32);
    let raster = Raster { size, model, samples, profile: parse_profile(decoder.icc_profile()) };
    raster.draw(&draft_request(size, request))
}

/// A draft of the whole page is not enlarged, since the screen can do that.
fn draft_request(decoded: UVec2, request: &Request) -> Request {
    let is_kept = request.crop == Crop::WHOLE && decoded.y <= request.size.y;
    Request { size: if is_kept { decoded } else { request.size }, ..request.clone() }
}

fn by_planes(mut decoder: Decoder<'_>, size: UVec2, request: &Request) -> Result<Picture, Error> {
    let space = decoder.input_colorspace();
    let profile = parse_profile(decoder.icc_profile());
    let is_strict = decoder.options().strict_mode();
    let mut raw = decoder.raw_output();
    raw.set_input_complete();
    let (Some(layout), Some(count)) = (raw.layout(), raw.num_components()) else {
        return Err(damaged("its planes have no layout"));
    };
    let layout = &layout[..count];
    let sampling: Vec<_> = layout
        .iter()
        .map(|plane| DVec2::new(plane.horizontal_sampling_factor as f64, plane.vertical_sampling_factor as f64))
        .collect();
    let finest = sampling.iter().copied().fold(DVec2::ONE, DVec2::max);
    let mut resamplers: Vec<_> = sampling.iter().map(|&own| planes::resampler(size, finest / own, request)).collect();
    let strides: Vec<_> = layout.iter().map(|plane| plane.stride).collect();
    let mut stripes: Vec<_> =
        layout.iter().map(|plane| vec![0; plane.stride * plane.vertical_sampling_factor * 8]).collect();

    let mut has_rows = false;
    while resamplers.iter().any(Resampler::wants_rows) {
        let mut planes: Vec<_> = stripes.iter_mut().map(Vec::as_mut_slice).collect();
        match raw.decode_next_imcu_row(&mut planes, &strides) {
            Ok(RawImcuRowStatus::RowReady { rows_written }) => {
                for (plane, resampler) in resamplers.iter_mut().enumerate() {
                    let mut rows = stripes[plane].chunks_exact(strides[plane]).take(rows_written[plane]);
                    rows.try_for_each(|row| resampler.push(row))?;
                }
                has_rows = true;
            }
            Err(error) if is_strict || !has_rows || matches!(error, DecodeErrors::Cancelled) => {
                return Err(error.into());
            }
            Ok(_) if is_strict => return Err(damaged("its rows end early")),
            Ok(_) | Err(_) => break,
        }
    }
    let planes = resamplers.into_iter().map(|resampler| resampler.finish(MISSING_SAMPLE));
    let (model, samples) = interleave(planes.collect::<Result<_, _>>()?, space)?;
    Raster { size: request.size, model, samples, profile }.to_picture()
}

fn interleave(mut planes: Vec<Vec<u8>>, space: Option<ColorSpace>) -> Result<(Model, Vec<u8>), Error> {
    fn each<const N: usize>(planes: [&Vec<u8>; N], convert: impl Fn([u8; N]) -> [u8; N]) -> Vec<u8> {
        let pixels = (0..planes[0].len()).map(|pixel| convert(planes.map(|plane| plane[pixel])));
        pixels.collect::<Vec<_>>().into_flattened()
    }
    // Four-plane files follow Adobe, who store inks inverted.
    Ok(match (planes.as_slice(), space) {
        ([_], _) => (Model::Grey, planes.remove(0)),
        ([r, g, b], Some(ColorSpace::RGB)) => (Model::Rgb, each([r, g, b], |rgb| rgb)),
        ([y, cb, cr], _) => (Model::Rgb, YCbCr::JPEG.interleave(y, cb, cr)),
        ([y, cb, cr, k], Some(ColorSpace::YCCK)) => {
            let inks = |[y, cb, cr, k]: [u8; 4]| {
                let [c, m, y] = YCbCr::JPEG.to_rgb([y, cb, cr]);
                [c, m, y, !k]
            };
            (Model::Cmyk, each([y, cb, cr, k], inks))
        }
        ([c, m, y, k], _) => (Model::Cmyk, each([c, m, y, k], |inverted| inverted.map(|ink| !ink))),
        _ => return Err(damaged("its number of colour planes is not 1, 3 or 4")),
    })
}
