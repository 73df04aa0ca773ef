//! TIFF, with any number of pages.
//!
//! The `tiff` crate reads neither palettes, nor Group 3 or bit-reversed fax data, all of which
//! scanners write. Fax data goes to `hayro-ccitt`; a palette image is read as grey and looked up here.

use std::io::{Cursor, Read, Seek};

use glam::UVec2;
use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::metadata::Orientation;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use super::raster::{Model, Raster, on_paper, parse_profile, rgb_from_ycbcr};
use super::{Error, Stored, damaged};
use crate::{limits, work};

const T4_OPTIONS: Tag = Tag::Unknown(292);
const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        damaged(error)
    }
}

fn number(decoder: &mut Decoder<impl Read + Seek>, tag: Tag) -> Option<u32> {
    decoder.find_tag_unsigned(tag).ok().flatten()
}

fn open<R: Read + Seek>(file: R, frame: u32) -> Result<Decoder<R>, Error> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits::PAGE_PIXELS.most as usize * 10;
    limits.intermediate_buffer_size = limits::ENTRY_BYTES.most as usize;
    let mut decoder = Decoder::new(file)?.with_limits(limits);
    if frame > 0 {
        decoder.seek_to_image(frame as usize)?;
    }
    Ok(decoder)
}

/// The frames that are pages rather than previews. A file that cannot be read is one page, to carry the error.
pub fn count_frames(file: impl Read + Seek) -> Vec<u32> {
    let mut frames = vec![0];
    // An error ends the list, and leaves the frames before it.
    let _ = work::contain(|| {
        let mut decoder = open(file, 0)?;
        for frame in 1..=limits::PAGES.most as u32 {
            decoder.next_image()?;
            if number(&mut decoder, Tag::NewSubfileType).is_none_or(|kind| kind & 1 == 0) {
                frames.push(frame);
            }
        }
        Ok::<_, Error>(())
    });
    frames
}

pub(super) fn inspect(file: impl Read + Seek, frame: u32) -> Result<Stored, Error> {
    let mut decoder = open(file, frame)?;
    let orientation = number(&mut decoder, Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    Ok(Stored { size: decoder.dimensions()?.into(), orientation: orientation.unwrap_or(Orientation::NoTransforms) })
}

pub(super) fn decode(bytes: &[u8], frame: u32) -> Result<Raster, Error> {
    let mut decoder = open(Cursor::new(bytes), frame)?;
    let size = decoder.dimensions()?.into();
    let profile = parse_profile(decoder.get_tag_u8_vec(Tag::IccProfile).ok());
    let (model, samples) =
        match (number(&mut decoder, Tag::Compression), number(&mut decoder, Tag::PhotometricInterpretation)) {
            (Some(compression @ 2..=4), _) => (Model::Grey, fax(&mut decoder, compression, size)?),
            (_, Some(photometric)) if photometric == u32::from(PALETTE) => (Model::Rgb, palette(decoder, frame, size)?),
            _ => direct(&mut decoder, size)?,
        };
    Ok(Raster { size, model, samples, profile })
}

type InMemory<'a> = Decoder<Cursor<&'a [u8]>>;

fn direct(decoder: &mut InMemory<'_>, size: UVec2) -> Result<(Model, Vec<u8>), Error> {
    let colour = decoder.colortype()?;
    let (model, has_alpha) = match colour {
        ColorType::Gray(_) => (Model::Grey, false),
        ColorType::GrayA(_) | ColorType::Multiband { num_samples: 2, .. } => (Model::Grey, true),
        ColorType::RGB(_) | ColorType::YCbCr(_) => (Model::Rgb, false),
        ColorType::RGBA(_) => (Model::Rgb, true),
        ColorType::CMYK(_) => (Model::Cmyk, false),
        ColorType::CMYKA(_) => (Model::Cmyk, true),
        other => return Err(damaged(format!("TIFF colours of the kind {other:?} are not supported"))),
    };
    let mut samples = read_samples(decoder, size, model as usize + usize::from(has_alpha), colour.bit_depth())?;
    if matches!(colour, ColorType::YCbCr(_)) {
        samples.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb_from_ycbcr(*pixel));
    }
    Ok((model, if has_alpha { on_paper(samples, model) } else { samples }))
}

/// Interleaved samples from 0 to 255, whatever their depth and planes in the file.
fn read_samples(decoder: &mut InMemory<'_>, size: UVec2, channels: usize, bits: u8) -> Result<Vec<u8>, Error> {
    let mut result = DecodingResult::U8(Vec::new());
    let planes = decoder.read_image_to_buffer(&mut result)?.planes.max(1);
    let row_samples = size.x as usize * channels / planes;
    let samples = match result {
        DecodingResult::U8(samples) if bits == 8 => samples,
        DecodingResult::U8(packed) if 8 % bits == 0 => {
            let (bits, most) = (usize::from(bits), (1 << bits) - 1);
            let sample = move |row: &[u8], at: usize| (row[at / 8] >> (8 - bits - at % 8) & most) * (255 / most);
            let rows = packed.chunks_exact((row_samples * bits).div_ceil(8));
            rows.flat_map(|row| (0..row_samples).map(move |index| sample(row, index * bits))).collect()
        }
        DecodingResult::U16(samples) if bits == 16 => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        DecodingResult::F32(samples) => samples.iter().map(|sample| (sample * 255.0).round() as u8).collect(),
        _ => return Err(damaged(format!("TIFF samples of {bits} bits are not supported"))),
    };
    let pixels = size.as_usizevec2().element_product();
    if samples.len() < pixels * channels {
        return Err(damaged("pixels are missing"));
    }
    Ok(match planes {
        1 => samples,
        _ => (0..pixels * channels).map(|index| samples[index % channels * pixels + index / channels]).collect(),
    })
}

fn palette(mut decoder: InMemory<'_>, frame: u32, size: UVec2) -> Result<Vec<u8>, Error> {
    let colours = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let bytes = retagged_as_grey(&mut decoder).ok_or_else(|| damaged("its palette is not described"))?;
    let mut decoder = open(Cursor::new(bytes.as_slice()), frame)?;
    let bits = decoder.colortype()?.bit_depth();
    let count = colours.len() / 3;
    let colour = |grey: u8| {
        let index = usize::from(grey) * count.saturating_sub(1) / 255;
        [0, 1, 2].map(|channel| colours.get(channel * count + index).map_or(0, |value| (value >> 8) as u8))
    };
    Ok(read_samples(&mut decoder, size, 1, bits)?.into_iter().flat_map(colour).collect())
}

/// A copy of the file in which the current frame claims to be grey.
fn retagged_as_grey(decoder: &mut InMemory<'_>) -> Option<Vec<u8>> {
    let directory = decoder.ifd_pointer()?.0 as usize;
    let encode = if decoder.byte_order() == ByteOrder::LittleEndian { u16::to_le_bytes } else { u16::to_be_bytes };
    let mut bytes = decoder.inner().get_ref().to_vec();
    let is_big = bytes.get(2..4)? == encode(43);
    let (first_entry, entry_bytes, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let tag = encode(Tag::PhotometricInterpretation.to_u16());
    let mut entries = bytes.get_mut(directory + first_entry..)?.chunks_exact_mut(entry_bytes);
    entries.find(|entry| entry.starts_with(&tag))?[value_at..][..2].copy_from_slice(&encode(BLACK_IS_ZERO));
    Some(bytes)
}

fn fax(decoder: &mut InMemory<'_>, compression: u32, size: UVec2) -> Result<Vec<u8>, Error> {
    let encoding = match (compression, number(decoder, T4_OPTIONS)) {
        (4, _) => EncodingMode::Group4,
        (3, Some(options)) if options & 1 == 1 => EncodingMode::Group3_2D,
        _ => EncodingMode::Group3_1D,
    };
    let (offsets, lengths) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let chunks = decoder.get_tag_u64_vec(offsets)?.into_iter().zip(decoder.get_tag_u64_vec(lengths)?);
    let chunk_size = UVec2::from(decoder.chunk_dimensions()).max(UVec2::ONE);
    let is_reversed = number(decoder, Tag::FillOrder) == Some(2);
    let paper = if number(decoder, Tag::PhotometricInterpretation) == Some(BLACK_IS_ZERO.into()) { 0 } else { u8::MAX };
    let settings = DecodeSettings {
        columns: chunk_size.x,
        rows: chunk_size.y.min(size.y),
        end_of_block: true,
        end_of_line: compression == 3,
        rows_are_byte_aligned: compression == 2,
        encoding,
        strict: false,
        cancel: None,
    };
    let file = *decoder.inner().get_ref();
    let mut samples = vec![paper; size.as_usizevec2().element_product()];
    let chunks_across = size.x.div_ceil(chunk_size.x) as usize;
    for (index, (offset, length)) in chunks.enumerate() {
        let data = file.get(offset as usize..).unwrap_or_default().iter().take(length as usize);
        let data: Vec<u8> = data.map(|&byte| if is_reversed { byte.reverse_bits() } else { byte }).collect();
        let (left, top) =
            (index % chunks_across * chunk_size.x as usize, index / chunks_across * chunk_size.y as usize);
        let rows = samples.chunks_exact_mut(size.x as usize).skip(top).map(|row| &mut row[left..]);
        hayro_ccitt::decode(&data, &mut FaxRows { rows, ink: !paper, columns: chunk_size.x }, &settings)
            .map_err(damaged)?;
    }
    Ok(samples)
}

struct FaxRows<I> {
    rows: I,
    ink: u8,
    columns: u32,
}

impl<'a, I: Iterator<Item = &'a mut [u8]>> hayro_ccitt::Decoder for FaxRows<I> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.rows.next() else { return };
        for run in changes.chunks(2) {
            let end = (*run.get(1).unwrap_or(&self.columns) as usize).min(row.len());
            row[(run[0] as usize).min(end)..end].fill(self.ink);
        }
    }
}
