//! One image of a TIFF.
//!
//! Libraries read the directory and each compression, and the strips or tiles are put together here. The `tiff` crate
//! refuses too much of what scanners write: palettes, Group 3 fax, reversed bits, planar tiles and old-style JPEG.

mod chunk;
mod colours;
mod directory;
mod jpeg;
mod samples;

use std::io::{Read, Seek};

use glam::{DVec2, UVec2};
use image::metadata::Orientation;

use super::{CUT_SHORT, Decoded, Error, Stored, damaged};
use crate::limits;
use crate::work;
use chunk::{Chunk, Compression};
use colours::Colours;
pub(super) use directory::{Directory, Tag};

/// As in a truncated JPEG, the lost part is grey.
const MISSING_SAMPLE: u8 = 128;
/// Pixels whose sides differ by less count as square. Where they differ by more than the other, the tags are nonsense.
const OBLONG_RATIOS: std::ops::Range<f64> = 1.02..4.5;

pub(super) fn inspect(directory: &mut Directory<impl Read + Seek>) -> Result<Stored, Error> {
    let size = directory.size()?.as_dvec2() * stretch(directory).unwrap_or(DVec2::ONE);
    let orientation = directory.number(Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    Ok(Stored { size: size.round().as_uvec2(), orientation: orientation.unwrap_or(Orientation::NoTransforms) })
}

/// What makes a fax's oblong pixels square, without losing any.
fn stretch(directory: &mut Directory<impl Read + Seek>) -> Option<DVec2> {
    let across = *directory.fractions(Tag::XResolution).first()?;
    let down = *directory.fractions(Tag::YResolution).first()?;
    let stretch = across.max(down) / DVec2::new(across, down);
    (across.min(down) > 0.0 && OBLONG_RATIOS.contains(&stretch.max_element())).then_some(stretch)
}

/// The strips or tiles of an image.
struct Grid {
    chunk_size: UVec2,
    /// Each one's offset and length, in rows from the top, and plane after plane.
    places: Vec<(u64, u64)>,
}

impl Grid {
    fn of(directory: &mut Directory<impl Read + Seek>, size: UVec2) -> Result<Self, Error> {
        let tile = directory.number(Tag::TileWidth).zip(directory.number(Tag::TileHeight));
        let rows = directory.number(Tag::RowsPerStrip).filter(|&rows| rows > 0).unwrap_or(size.y);
        let chunk_size = tile.map_or(size.with_y(rows.min(size.y)), UVec2::from).max(UVec2::ONE);
        limits::PAGE_PIXELS.check(size.max(chunk_size).as_u64vec2().element_product())?;
        let (offsets, lengths) = match directory.has(Tag::TileOffsets) {
            true => (Tag::TileOffsets, Tag::TileByteCounts),
            false => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        // Some old scanners give no lengths.
        let lengths = directory.numbers(lengths).into_iter().chain(std::iter::repeat(u64::MAX));
        Ok(Self { chunk_size, places: directory.numbers(offsets).into_iter().zip(lengths).collect() })
    }
}

/// What cannot be decoded is filled in, and the result then says why.
pub(super) fn decode(directory: &mut Directory<impl Read + Seek>) -> Result<Decoded, Error> {
    let size = directory.size()?;
    super::check_size(size)?;
    let mut grid = Grid::of(directory, size)?;
    let colours = Colours::of(directory)?;
    let compression = Compression::of(directory, &colours, &mut grid, size)?;
    let is_reversed = directory.number(Tag::FillOrder) == Some(2) && !matches!(compression, Compression::Jpeg(_));
    let channels = colours.kept_channels();
    let planes = if colours.layout.channels < colours.channels { channels } else { 1 };
    let corners = (0..size.y)
        .step_by(grid.chunk_size.y as usize)
        .flat_map(|top| (0..size.x).step_by(grid.chunk_size.x as usize).map(move |left| UVec2::new(left, top)));
    let chunks = (0..planes).flat_map(|plane| corners.clone().map(move |corner| (plane, corner)));

    let filler = if matches!(compression, Compression::Fax(_)) { colours.paper() } else { MISSING_SAMPLE };
    let mut samples = work::large_buffer(size.as_usizevec2().element_product() * channels);
    samples.fill(filler);
    let mut places = grid.places.iter();
    let mut failure = None;
    let mut has_rows = false;
    for (plane, corner) in chunks {
        let Some(&(offset, length)) = places.next() else {
            failure.get_or_insert(CUT_SHORT.into());
            break;
        };
        let chunk = Chunk { size: grid.chunk_size, shown: grid.chunk_size.min(size - corner) };
        let mut data = directory.read(offset, length.min(chunk.longest_data(&colours.layout)))?;
        for byte in data.iter_mut().filter(|_| is_reversed) {
            *byte = byte.reverse_bits();
        }
        let start = corner.x as usize * channels;
        let columns = start..start + chunk.shown.x as usize * channels;
        let rows =
            samples[corner.y as usize * size.x as usize * channels..].chunks_exact_mut(size.x as usize * channels);
        let mut rows = rows.take(chunk.shown.y as usize);
        let decoded = compression.decode(data, chunk, &colours.layout, &mut |from| {
            if let Some(row) = rows.next() {
                copy_row(from, colours.layout.channels, &mut row[columns.clone()], channels, plane);
                has_rows = true;
            }
        });
        if let Some(cause) = decoded.err().or_else(|| rows.next().map(|_| CUT_SHORT.into())) {
            failure.get_or_insert(cause);
        }
    }
    match failure {
        Some(cause) if !has_rows => Err(damaged(cause)),
        damage => Ok(Decoded::new(colours.raster(size, samples), damage)),
    }
}

/// Puts a row of one plane, or of all of them, among the samples of a row of the image.
fn copy_row(from: &[u8], from_channels: usize, to: &mut [u8], to_channels: usize, plane: usize) {
    if from_channels == to_channels {
        let length = to.len().min(from.len());
        return to[..length].copy_from_slice(&from[..length]);
    }
    let kept = from_channels.min(to_channels);
    for (to, from) in to.chunks_exact_mut(to_channels).zip(from.chunks_exact(from_channels)) {
        to[plane..plane + kept].copy_from_slice(&from[..kept]);
    }
}
