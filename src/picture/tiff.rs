//! The first image of a TIFF.
//!
//! The `tiff` crate reads neither palettes, nor Group 3 or bit-reversed fax data, all of which
//! scanners write. Fax data goes to `hayro-ccitt`; a palette image is read as grey and looked up here.

use std::io::{Read, Seek};

use glam::UVec2;
use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::metadata::Orientation;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use super::patched::Patched;
use super::raster::{Model, Raster, on_paper, parse_profile, rgb_from_ycbcr};
use super::{Decoded, Error, Stored, damaged, fax};
use crate::limits;

const T4_OPTIONS: Tag = Tag::Unknown(292);
const BIG_TIFF: u16 = 43;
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

pub(super) fn open<R: Read + Seek>(file: R) -> Result<Decoder<R>, Error> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits::PAGE_PIXELS.most as usize * 10;
    limits.intermediate_buffer_size = limits::ENTRY_BYTES.most as usize;
    Ok(Decoder::new(file)?.with_limits(limits))
}

/// How a file writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    order: ByteOrder,
    /// 8 in a BigTIFF, and otherwise 4.
    pub offset_bytes: usize,
}

impl Dialect {
    pub fn of(decoder: &mut Decoder<impl Read + Seek>) -> Result<Self, Error> {
        let version = decoder.goto_offset(2).and_then(|()| decoder.read_short()).map_err(damaged)?;
        Ok(Self { order: decoder.byte_order(), offset_bytes: if version == BIG_TIFF { 8 } else { 4 } })
    }

    /// A directory is a count and then entries: a tag, a type, a count and a value. These are the lengths of the
    /// directory's count and of an entry.
    fn directory_layout(self) -> (u64, u64) {
        (if self.offset_bytes == 8 { 8 } else { 2 }, 4 + 2 * self.offset_bytes as u64)
    }

    /// Whether the last entry of the directory at this offset has no type, as every sound one has.
    pub fn has_wiped_entry(self, decoder: &mut Decoder<impl Read + Seek>, directory: u64) -> Result<bool, Error> {
        let (count_bytes, entry_bytes) = self.directory_layout();
        decoder.goto_offset_u64(directory).map_err(damaged)?;
        let count = if count_bytes == 8 { decoder.read_long8() } else { decoder.read_short().map(u64::from) };
        let last = count.map_err(damaged)?.saturating_sub(1).saturating_mul(entry_bytes);
        decoder.goto_offset_u64(last.saturating_add(directory + count_bytes + 2)).map_err(damaged)?;
        Ok(decoder.read_short().map_err(damaged)? == 0)
    }

    pub fn encode(self, number: u64, width: usize) -> Vec<u8> {
        match self.order {
            ByteOrder::LittleEndian => number.to_le_bytes()[..width].into(),
            ByteOrder::BigEndian => number.to_be_bytes()[8 - width..].into(),
        }
    }
}

pub(super) fn inspect(file: impl Read + Seek) -> Result<Stored, Error> {
    let mut decoder = open(file)?;
    let orientation = number(&mut decoder, Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    Ok(Stored { size: decoder.dimensions()?.into(), orientation: orientation.unwrap_or(Orientation::NoTransforms) })
}

pub(super) fn decode(file: impl Read + Seek) -> Result<Decoded, Error> {
    let mut decoder = open(file)?;
    let size = decoder.dimensions()?.into();
    let profile = parse_profile(decoder.get_tag_u8_vec(Tag::IccProfile).ok());
    let mut damage = None;
    let (model, samples) =
        match (number(&mut decoder, Tag::Compression), number(&mut decoder, Tag::PhotometricInterpretation)) {
            (Some(compression @ 2..=4), _) => (Model::Grey, fax(&mut decoder, compression, size, &mut damage)?),
            (_, Some(photometric)) if photometric == u32::from(PALETTE) => (Model::Rgb, palette(&mut decoder, size)?),
            _ => direct(&mut decoder, size)?,
        };
    Ok(Decoded { raster: Raster { size, model, samples, profile }, damage })
}

fn direct(decoder: &mut Decoder<impl Read + Seek>, size: UVec2) -> Result<(Model, Vec<u8>), Error> {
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
        for pixel in samples.as_chunks_mut().0.iter_mut() {
            *pixel = rgb_from_ycbcr(*pixel);
        }
    }
    Ok((model, if has_alpha { on_paper(samples, model) } else { samples }))
}

/// Interleaved samples from 0 to 255, whatever their depth and planes in the file.
fn read_samples(
    decoder: &mut Decoder<impl Read + Seek>,
    size: UVec2,
    channels: usize,
    bits: u8,
) -> Result<Vec<u8>, Error> {
    let mut result = DecodingResult::U8(Vec::new());
    let planes = decoder.read_image_to_buffer(&mut result)?.planes.max(1);
    let row_samples = size.x as usize * channels / planes;
    let samples = match result {
        DecodingResult::U8(samples) if bits == 8 => samples,
        DecodingResult::U8(packed) if 8 % bits == 0 => {
            let most = (1 << bits) - 1;
            let bits = usize::from(bits);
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

fn palette(decoder: &mut Decoder<impl Read + Seek>, size: UVec2) -> Result<Vec<u8>, Error> {
    let colours = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let mut decoder = open(retagged_as_grey(decoder)?)?;
    let bits = decoder.colortype()?.bit_depth();
    let count = colours.len() / 3;
    let colour = |grey: u8| {
        let index = usize::from(grey) * count.saturating_sub(1) / 255;
        [0, 1, 2].map(|channel| colours.get(channel * count + index).map_or(0, |value| (value >> 8) as u8))
    };
    Ok(read_samples(&mut decoder, size, 1, bits)?.into_iter().flat_map(colour).collect())
}

/// The file, with its image claiming to be grey.
fn retagged_as_grey<R: Read + Seek>(decoder: &mut Decoder<R>) -> Result<Patched<&mut R>, Error> {
    let dialect = Dialect::of(decoder)?;
    let (count_bytes, entry_bytes) = dialect.directory_layout();
    let value_at = entry_bytes - dialect.offset_bytes as u64;
    let mut entry = decoder.ifd_pointer().map_or(0, |pointer| pointer.0) + count_bytes;
    let mut tag_at = |entry| decoder.goto_offset_u64(entry).and_then(|()| decoder.read_short()).map_err(damaged);
    while tag_at(entry)? != Tag::PhotometricInterpretation.to_u16() {
        entry += entry_bytes;
    }
    decoder.goto_offset(0).map_err(damaged)?;
    Ok(Patched::new(decoder.inner(), entry + value_at, dialect.encode(BLACK_IS_ZERO.into(), 2)))
}

/// Rows that cannot be decoded stay blank, and `damage` then says why.
fn fax(
    decoder: &mut Decoder<impl Read + Seek>,
    compression: u32,
    size: UVec2,
    damage: &mut Option<String>,
) -> Result<Vec<u8>, Error> {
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
    let settings_for = |rows| DecodeSettings {
        columns: chunk_size.x,
        rows,
        end_of_block: true,
        end_of_line: compression == 3,
        rows_are_byte_aligned: compression == 2,
        encoding,
        strict: false,
        cancel: None,
    };
    let mut samples = vec![paper; size.as_usizevec2().element_product()];
    let chunks_across = size.x.div_ceil(chunk_size.x) as usize;
    for (index, (offset, length)) in chunks.enumerate() {
        let mut data = Vec::new();
        decoder.goto_offset_u64(offset).map_err(damaged)?;
        decoder.inner().take(length).read_to_end(&mut data).map_err(damaged)?;
        for byte in data.iter_mut().filter(|_| is_reversed) {
            *byte = byte.reverse_bits();
        }
        let left = index % chunks_across * chunk_size.x as usize;
        let top = index / chunks_across * chunk_size.y as usize;
        let mut rows = samples.chunks_exact_mut(size.x as usize).skip(top).map(|row| &mut row[left..]);
        let settings = settings_for(chunk_size.y.min(size.y.saturating_sub(top as u32)));
        let decoded = fax::decode(&data, &settings, |changes| {
            let Some(row) = rows.next() else { return };
            for run in changes.chunks(2) {
                let end = (*run.get(1).unwrap_or(&chunk_size.x) as usize).min(row.len());
                row[(run[0] as usize).min(end)..end].fill(!paper);
            }
        });
        if let Err(cause) = decoded {
            damage.get_or_insert(cause);
        }
    }
    Ok(samples)
}
