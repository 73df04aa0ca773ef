//! Samples of any depth and order, as rows of bytes.

use std::io::{Read, Seek};

use glam::UVec2;

use super::chunk::OnRow;
use super::{Directory, Tag};
use crate::picture::{Error, damaged};

const HORIZONTAL_PREDICTOR: u32 = 2;
const FLOAT_PREDICTOR: u32 = 3;
const SIGNED: u32 = 2;
const FLOAT: u32 = 3;

/// How samples lie in a chunk once it is decompressed.
pub struct Layout {
    /// In one chunk, which is 1 where each channel has a plane of its own.
    pub channels: usize,
    pub bits: usize,
    /// The block of pixels that share their chroma.
    pub block: UVec2,
    /// Whether samples are a palette's indices, which are not scaled.
    pub is_indexed: bool,
    format: u32,
    predictor: u32,
    is_big_endian: bool,
}

impl Layout {
    pub fn of(directory: &mut Directory<impl Read + Seek>, channels: usize) -> Result<Self, Error> {
        let bits = directory.number(Tag::BitsPerSample).unwrap_or(1) as usize;
        let format = directory.number(Tag::SampleFormat).unwrap_or(1);
        let is_known = if format == FLOAT { [16, 32, 64].contains(&bits) } else { (1..=32).contains(&bits) };
        if !is_known {
            return Err(damaged(format!("TIFF samples of {bits} bits are not supported")));
        }
        let is_planar = directory.number(Tag::PlanarConfiguration) == Some(2);
        // Without a compression that can use it, libtiff ignores the predictor.
        let is_predicted =
            !matches!(directory.number(Tag::Compression), None | Some(1 | 32773)) && bits.is_multiple_of(8);
        Ok(Self {
            channels: if is_planar { 1 } else { channels },
            bits,
            block: UVec2::ONE,
            is_indexed: false,
            format,
            predictor: directory.number(Tag::Predictor).filter(|_| is_predicted).unwrap_or(1),
            is_big_endian: directory.is_big_endian(),
        })
    }

    /// What a one-bit sample becomes if it is 1.
    pub fn set_bit(&self) -> u8 {
        if self.is_indexed { 1 } else { u8::MAX }
    }

    /// The length of a row, or of a row of blocks. Each block has its lumas, and then two chromas.
    fn row_bytes(&self, width: usize) -> usize {
        match self.block.as_usizevec2() {
            block if block.element_product() > 1 => width.div_ceil(block.x) * (block.element_product() + 2),
            _ => (width * self.channels * self.bits).div_ceil(8),
        }
    }

    pub fn stored_bytes(&self, size: UVec2) -> usize {
        self.row_bytes(size.x as usize) * size.y.div_ceil(self.block.y) as usize
    }

    pub fn unpack(&self, bytes: &mut [u8], width: usize, on_row: OnRow<'_>) {
        let mut row = Vec::new();
        for stored in bytes.chunks_exact_mut(self.row_bytes(width)) {
            row.clear();
            if self.block != UVec2::ONE {
                self.spread_chroma(stored, on_row);
            } else if self.bits == 8 && self.format != SIGNED {
                if self.predictor == HORIZONTAL_PREDICTOR {
                    accumulate(stored, self.channels);
                }
                on_row(stored);
            } else {
                if self.bits.is_multiple_of(8) {
                    self.whole_bytes(stored, &mut row)
                } else {
                    self.packed_bits(stored, &mut row)
                }
                on_row(&row);
            }
        }
    }

    fn spread_chroma(&self, blocks: &[u8], on_row: OnRow<'_>) {
        let block = self.block.as_usizevec2();
        for line in 0..block.y {
            let pixels = blocks.chunks_exact(block.element_product() + 2).flat_map(|samples| {
                let (lumas, chromas) = samples.split_at(block.element_product());
                lumas[line * block.x..][..block.x].iter().flat_map(|&luma| [luma, chromas[0], chromas[1]])
            });
            on_row(&pixels.collect::<Vec<_>>());
        }
    }

    fn packed_bits(&self, stored: &[u8], row: &mut Vec<u8>) {
        if self.bits == 1 {
            let set = self.set_bit();
            return row
                .extend(stored.iter().flat_map(|byte| [7, 6, 5, 4, 3, 2, 1, 0].map(|at| (byte >> at & 1) * set)));
        }
        let most = (1 << self.bits) - 1;
        let mut held = 0_u64;
        let mut held_bits = 0;
        for &byte in stored {
            held = held << 8 | u64::from(byte);
            held_bits += 8;
            while held_bits >= self.bits {
                held_bits -= self.bits;
                let sample = held >> held_bits & most;
                row.push(if self.is_indexed { sample } else { (sample * 255 + most / 2) / most } as u8);
            }
        }
    }

    fn whole_bytes(&self, stored: &mut [u8], row: &mut Vec<u8>) {
        let width = self.bits / 8;
        let count = stored.len() / width;
        if self.predictor == FLOAT_PREDICTOR {
            accumulate(stored, self.channels);
        }
        let mut previous = vec![0_u64; self.channels];
        for (index, channel) in (0..count).zip((0..self.channels).cycle()) {
            // That predictor stores all of the row's first bytes, then its second bytes, and so on.
            let byte = |rank: usize| match self.predictor {
                FLOAT_PREDICTOR => stored[rank * count + index],
                _ if self.is_big_endian => stored[index * width + rank],
                _ => stored[(index + 1) * width - 1 - rank],
            };
            let mut sample = (0..width).fold(0, |sample, rank| sample << 8 | u64::from(byte(rank)));
            if self.predictor == HORIZONTAL_PREDICTOR {
                sample = sample.wrapping_add(previous[channel]);
                previous[channel] = sample;
            }
            row.push(self.to_byte(sample));
        }
    }

    fn to_byte(&self, sample: u64) -> u8 {
        let top = (sample >> (self.bits - 8)) as u8;
        let share = match (self.format, self.bits) {
            (FLOAT, 16) => half::f16::from_bits(sample as u16).to_f32(),
            (FLOAT, 32) => f32::from_bits(sample as u32),
            (FLOAT, _) => f64::from_bits(sample) as f32,
            (SIGNED, _) => return top ^ 0x80,
            _ => return top,
        };
        (share * 255.0).round() as u8
    }
}

/// Undoes the differences from each byte to the one `step` before it.
fn accumulate(bytes: &mut [u8], step: usize) {
    fn by<const STEP: usize>(bytes: &mut [u8]) {
        let mut sums = [0_u8; STEP];
        for pixel in bytes.as_chunks_mut::<STEP>().0 {
            sums = std::array::from_fn(|channel| sums[channel].wrapping_add(pixel[channel]));
            *pixel = sums;
        }
    }
    match step {
        1 => by::<1>(bytes),
        3 => by::<3>(bytes),
        _ => (step..bytes.len()).for_each(|index| bytes[index] = bytes[index].wrapping_add(bytes[index - step])),
    }
}
