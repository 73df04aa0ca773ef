//! Decompressing one strip or tile.

use std::io::{self, Read, Seek};

use glam::UVec2;
use hayro_ccitt::{DecodeSettings, EncodingMode};
use weezl::BitOrder;

use super::colours::Colours;
use super::jpeg::JpegChunks;
use super::samples::Layout;
use super::{Directory, Grid, Tag};
use crate::picture::{CUT_SHORT, Error, damaged, fax};

/// Room for the headers inside a chunk's data.
const OVERHEAD_BYTES: u64 = 64 << 10;

/// A strip or a tile.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub size: UVec2,
    /// Its part that lies within the image.
    pub shown: UVec2,
}

impl Chunk {
    /// No compression makes data longer than this, so a false length costs nothing.
    pub fn longest_data(self, layout: &Layout) -> u64 {
        let sample_bytes = layout.channels * layout.bits.div_ceil(8);
        2 * self.size.as_u64vec2().element_product() * sample_bytes as u64 + OVERHEAD_BYTES
    }
}

/// Takes a row of 8-bit samples.
pub type OnRow<'a> = &'a mut dyn FnMut(&[u8]);

/// How an image's chunks are compressed.
pub enum Compression {
    Bytes(Codec),
    /// For a chunk of no size.
    Fax(DecodeSettings),
    Jpeg(JpegChunks),
    WebP,
}

/// A compression that knows nothing of pictures.
#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    None,
    Lzw,
    Deflate,
    PackBits,
    Lzma,
    Zstandard,
}

impl Compression {
    /// An old-style JPEG may have other chunks than its tags say, and `grid` is then corrected.
    pub(super) fn of(
        directory: &mut Directory<impl Read + Seek>,
        colours: &Colours,
        grid: &mut Grid,
        size: UVec2,
    ) -> Result<Self, Error> {
        let code = directory.number(Tag::Compression).unwrap_or(1);
        let is_two_dimensional = directory.number(Tag::T4Options).is_some_and(|options| options & 1 == 1);
        let refuse = |name: &str| Err(damaged(format!("TIFF's {name} compression is not supported")));
        Ok(match code {
            1 => Self::Bytes(Codec::None),
            2..=4 if colours.channels != 1 => return Err(damaged("its fax data claims to be in colour")),
            2..=4 => Self::Fax(DecodeSettings {
                columns: 0,
                rows: 0,
                end_of_block: true,
                end_of_line: code == 3,
                rows_are_byte_aligned: code == 2,
                encoding: match code {
                    4 => EncodingMode::Group4,
                    3 if is_two_dimensional => EncodingMode::Group3_2D,
                    _ => EncodingMode::Group3_1D,
                },
                strict: false,
                cancel: None,
            }),
            5 => Self::Bytes(Codec::Lzw),
            6 => Self::Jpeg(JpegChunks::old_style(directory, colours.layout.channels, grid, size)?),
            7 => Self::Jpeg(JpegChunks::new_style(directory)),
            8 | 32946 => Self::Bytes(Codec::Deflate),
            32773 => Self::Bytes(Codec::PackBits),
            34925 => Self::Bytes(Codec::Lzma),
            50000 => Self::Bytes(Codec::Zstandard),
            50001 => Self::WebP,
            32809 => return refuse("ThunderScan"),
            32909 => return refuse("PixarLog"),
            34661 => return refuse("JBIG"),
            34676 | 34677 => return refuse("SGILog"),
            34712 => return refuse("JPEG 2000"),
            34887 => return refuse("LERC"),
            _ => return Err(damaged(format!("TIFF's compression number {code} is not supported"))),
        })
    }

    /// Gives the rows that can be had. The error says what is wrong with the data.
    pub fn decode(&self, data: Vec<u8>, chunk: Chunk, layout: &Layout, on_row: OnRow<'_>) -> Result<(), String> {
        match self {
            Self::Bytes(codec) => {
                let (mut bytes, result) = codec.decompress(data, layout.stored_bytes(chunk.size));
                layout.unpack(&mut bytes, chunk.size.x as usize, on_row);
                result.map_err(|_| CUT_SHORT.into())
            }
            Self::Fax(settings) => {
                let settings = DecodeSettings { columns: chunk.size.x, rows: chunk.shown.y, ..settings.clone() };
                let mut row = vec![0; chunk.size.x as usize];
                fax::decode(&data, &settings, |changes| {
                    row.fill(0);
                    for run in changes.chunks(2) {
                        let end = run.get(1).map_or(row.len(), |&end| row.len().min(end as usize));
                        row[(run[0] as usize).min(end)..end].fill(layout.set_bit());
                    }
                    on_row(&row);
                })
            }
            Self::Jpeg(jpeg) => jpeg.decode(data, chunk, layout.channels, on_row),
            Self::WebP => {
                let mut reader = image::ImageReader::with_format(io::Cursor::new(data), image::ImageFormat::WebP);
                let mut limits = image::Limits::no_limits();
                limits.max_image_width = Some(chunk.size.x);
                limits.max_image_height = Some(chunk.size.y);
                reader.limits(limits);
                let image = reader.decode().map_err(|error| error.to_string())?;
                let row_samples = image.width() as usize * layout.channels;
                let samples =
                    if layout.channels == 4 { image.into_rgba8().into_raw() } else { image.into_rgb8().into_raw() };
                samples.chunks_exact(row_samples).for_each(on_row);
                Ok(())
            }
        }
    }
}

impl Codec {
    /// Gives what comes before any damage, and at most a byte more than `length`.
    fn decompress(self, data: Vec<u8>, length: usize) -> (Vec<u8>, io::Result<()>) {
        let read_all = |stream: &mut dyn Read| {
            let mut bytes = Vec::with_capacity(length.min(8 * data.len()));
            // The extra byte has the decoder go on to its checksum.
            let result = stream.take(length as u64 + 1).read_to_end(&mut bytes).map(drop);
            (bytes, result)
        };
        match self {
            Self::None => (data, Ok(())),
            Self::Lzw => (lzw(&data, length), Ok(())),
            Self::PackBits => (unpack_bits(&data, length), Ok(())),
            Self::Deflate => read_all(&mut flate2::bufread::ZlibDecoder::new(&data[..])),
            Self::Lzma => read_all(&mut lzma_rust2::XzReader::new(&data[..], false)),
            Self::Zstandard => match ruzstd::decoding::StreamingDecoder::new(&data[..]) {
                Ok(mut decoder) => read_all(&mut decoder),
                Err(error) => (Vec::new(), Err(io::Error::other(error))),
            },
        }
    }
}

/// Damage shows as bytes that are missing. Many writers leave out the end code, so its absence is none.
fn lzw(mut data: &[u8], length: usize) -> Vec<u8> {
    // Before version 5 of libtiff, the bits went the other way.
    let mut decoder = match data {
        [0, second, ..] if second & 1 == 1 => weezl::decode::Decoder::new(BitOrder::Lsb, 8),
        _ => weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    // A code stands for at most 4096 bytes.
    let mut bytes = vec![0; length.min(data.len().saturating_mul(4096))];
    let mut filled = 0;
    while filled < bytes.len() {
        let step = decoder.decode_bytes(data, &mut bytes[filled..]);
        data = &data[step.consumed_in..];
        filled += step.consumed_out;
        if !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
            break;
        }
    }
    bytes.truncate(filled);
    bytes
}

fn unpack_bits(data: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut data = data.iter();
    while let Some(&count) = data.next().filter(|_| bytes.len() < length) {
        match count {
            0..128 => bytes.extend(data.by_ref().take(usize::from(count) + 1)),
            128 => {}
            _ => bytes
                .extend(data.next().into_iter().flat_map(|&byte| std::iter::repeat_n(byte, 257 - usize::from(count)))),
        }
    }
    bytes
}
