//! A picture's compressed data, for a PDF to hold as it is.

use std::io::{Cursor, Read, Seek};
use std::sync::Arc;

use glam::UVec2;
use image::ImageDecoder;
use image::metadata::Orientation;

use super::tiff::{self, Directory, Tag};
use super::{Format, markers};

/// A fax in more strips than this is encoded anew, since each strip is a picture of its own.
const MOST_STRIPS: usize = 128;

/// How a stream is compressed.
#[derive(Clone, Debug, PartialEq)]
pub enum Coding {
    /// Adobe's programs store ink inverted.
    Jpeg {
        is_inverted: bool,
    },
    Jpeg2000,
    Png {
        bits: u8,
        palette: Option<Vec<u8>>,
    },
    /// Group 4.
    Fax {
        is_inverted: bool,
    },
}

/// Compressed pixels, and what is needed to show them.
pub struct Stream {
    pub coding: Coding,
    pub channels: u8,
    /// As stored.
    pub size: UVec2,
    pub orientation: Orientation,
    pub profile: Option<Vec<u8>>,
    /// From the top, each with its number of rows.
    pub strips: Vec<(u32, Arc<Vec<u8>>)>,
}

impl Stream {
    fn whole(coding: Coding, channels: u8, size: UVec2, data: Arc<Vec<u8>>) -> Self {
        Self {
            coding,
            channels,
            size,
            orientation: Orientation::NoTransforms,
            profile: None,
            strips: vec![(size.y, data)],
        }
    }
}

/// `size` is the picture's as it is stored.
pub(super) fn of_file(file: &Arc<Vec<u8>>, format: Format, size: UVec2, orientation: Orientation) -> Option<Stream> {
    let mut stream = match format {
        Format::Jpeg => of_jpeg(file, size),
        // A bare codestream has nothing to say what its channels are.
        Format::Jpeg2000 if file.starts_with(&[0; 3]) => Some(Stream::whole(Coding::Jpeg2000, 0, size, file.clone())),
        Format::Png => of_png(file, size),
        Format::Tiff => of_tiff(&mut Directory::open(Cursor::new(&**file), None).ok()?),
        _ => None,
    }?;
    let space: &[u8] =
        [&b"GRAY"[..], b"RGB ", b"CMYK"][usize::from(stream.colours() > 1) + usize::from(stream.colours() > 3)];
    stream.profile.take_if(|profile| profile.get(16..20) != Some(space));
    Some(Stream { orientation, ..stream })
}

impl Stream {
    /// How many components its colours have.
    pub fn colours(&self) -> u8 {
        if matches!(self.coding, Coding::Png { palette: Some(_), .. }) { 3 } else { self.channels }
    }
}

/// PDF has no arithmetic or lossless JPEG, and few programs take a late height.
fn of_jpeg(file: &Arc<Vec<u8>>, size: UVec2) -> Option<Stream> {
    let frame = markers::frame(file)?;
    let &[8, high, low, _, _, channels @ (1 | 3 | 4), ..] = &file[frame.clone()] else { return None };
    if !matches!(file[frame.start - 3], 0xC0..=0xC2) || u32::from(u16::from_be_bytes([high, low])) != size.y {
        return None;
    }
    let contents = || markers::segments(file).map(|segment| &file[segment.content]);
    let is_inverted = channels == 4 && contents().any(|content| content.starts_with(b"Adobe"));
    let pieces = contents().filter_map(|content| content.strip_prefix(b"ICC_PROFILE\0")?.get(2..));
    let profile = Some(pieces.flatten().copied().collect());
    Some(Stream { profile, ..Stream::whole(Coding::Jpeg { is_inverted }, channels, size, file.clone()) })
}

/// PDF has PNG's filters, but neither its interlacing nor its alpha.
fn of_png(file: &[u8], size: UVec2) -> Option<Stream> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let info = reader.info();
    let channels = Some(info.color_type.samples() as u8).filter(|channels| channels % 2 == 1);
    let channels = channels.filter(|_| !info.interlaced && info.trns.is_none())?;
    let palette = info.palette.as_ref().filter(|_| info.color_type == png::ColorType::Indexed).map(|it| it.to_vec());
    let mut data = Vec::with_capacity(file.len());
    let mut rest = file.get(8..)?;
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let (chunk, after) = chunk.split_at_checked(u32::from_be_bytes(*length) as usize + 8)?;
        match &chunk[..chunk.len() - 4].split_at(4) {
            (b"IDAT", part) => data.extend_from_slice(part),
            (b"IEND", _) => break,
            _ => {}
        }
        rest = after;
    }
    let profile = image::codecs::png::PngDecoder::new(Cursor::new(file)).ok()?.icc_profile().ok().flatten();
    Some(Stream {
        profile,
        ..Stream::whole(Coding::Png { bits: info.bit_depth as u8, palette }, channels, size, data.into())
    })
}

pub(super) fn of_tiff(directory: &mut Directory<impl Read + Seek>) -> Option<Stream> {
    let size = directory.size().ok()?;
    let rows = directory.number(Tag::RowsPerStrip).filter(|&rows| rows > 0).unwrap_or(size.y).min(size.y);
    let places = directory.numbers(Tag::StripOffsets).into_iter().zip(directory.numbers(Tag::StripByteCounts));
    let is_whole = places.len() == size.y.div_ceil(rows.max(1)) as usize && places.len() <= MOST_STRIPS;
    if directory.number(Tag::Compression) != Some(4) || !is_whole || directory.has(Tag::TileWidth) {
        return None;
    }
    let is_reversed = directory.number(Tag::FillOrder) == Some(2);
    let is_inverted = Some(directory.number(Tag::Photometric).unwrap_or(0)).filter(|&meaning| meaning < 2)? == 1;
    let orientation = tiff::inspect(directory).ok()?.orientation;
    let strip = |((offset, length), top): ((u64, u64), u32)| {
        let mut data = directory.read(offset, length).ok()?;
        data.iter_mut().filter(|_| is_reversed).for_each(|byte| *byte = byte.reverse_bits());
        Some((rows.min(size.y - top), data.into()))
    };
    let strips = places.zip((0..size.y).step_by(rows as usize)).map(strip).collect::<Option<_>>()?;
    Some(Stream { coding: Coding::Fax { is_inverted }, channels: 1, size, orientation, profile: None, strips })
}
