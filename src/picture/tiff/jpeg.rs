//! JPEG inside a TIFF. Each chunk is made a whole JPEG file again.

use std::io::{Read, Seek};

use glam::UVec2;

use super::chunk::{Chunk, OnRow};
use super::{Directory, Grid, Tag, colours};
use crate::picture::markers::{self, END, START, START_OF_SCAN};
use crate::picture::{Error, damaged, jpeg};

const QUANTISATION_TABLE: u8 = 0xDB;
const HUFFMAN_TABLE: u8 = 0xC4;
const BASELINE_FRAME: u8 = 0xC0;
const RESTART_INTERVAL: u8 = 0xDD;
/// Far more than any header needs.
const LONGEST_HEADER_BYTES: u64 = 64 << 10;

/// What the chunks of an image share.
pub enum JpegChunks {
    /// Each chunk is a JPEG file, but for these segments.
    Files { tables: Vec<u8> },
    /// Each chunk is bare scan data, which this header is to be put before.
    Scans { header: Vec<u8> },
}

fn segment(marker: u8, content: &[u8]) -> Vec<u8> {
    [&[0xFF, marker], &(content.len() as u16 + 2).to_be_bytes()[..], content].concat()
}

fn without_ends(file: &[u8]) -> &[u8] {
    let rest = file.strip_prefix(&START).unwrap_or(file);
    rest.strip_suffix(&END).unwrap_or(rest)
}

impl JpegChunks {
    pub fn new_style(directory: &mut Directory<impl Read + Seek>) -> Self {
        Self::Files { tables: without_ends(&directory.bytes(Tag::JpegTables).unwrap_or_default()).into() }
    }

    /// TIFF 6.0's own way, which was withdrawn and which no two copiers follow alike.
    pub(super) fn old_style(
        directory: &mut Directory<impl Read + Seek>,
        channels: usize,
        grid: &mut Grid,
        size: UVec2,
    ) -> Result<Self, Error> {
        let first = grid.places.first().map(|&(offset, _)| offset);
        if directory.read(first.unwrap_or_default(), 2)? == START {
            if grid.places.len() > 1 && directory.read(grid.places[1].0, 2)? != START {
                *grid = Grid { chunk_size: size, places: vec![(grid.places[0].0, u64::MAX)] };
            }
            return Ok(Self::Files { tables: Vec::new() });
        }
        let stream = directory.number(Tag::OldJpegOffset).map(u64::from);
        let stated = directory.number(Tag::OldJpegLength).filter(|&length| length > 0).map(u64::from);
        let length = stated.unwrap_or(u64::MAX).min(LONGEST_HEADER_BYTES);
        let mut header = directory.read(stream.unwrap_or_default(), length)?;
        if let Some(stream) = stream.filter(|_| header.starts_with(&START)) {
            let scan = markers::segments(&header).find(|segment| segment.marker == START_OF_SCAN);
            let end = markers::segments(&header).last().map_or(START.len(), |segment| segment.content.end);
            let stream_end = stream + stated.unwrap_or_default().max(end as u64 + 1);
            if scan.is_some() && grid.places.last().is_none_or(|&(offset, _)| (stream..stream_end).contains(&offset)) {
                // The stream is a whole file, and the strips only point into it.
                *grid = Grid { chunk_size: size, places: vec![(stream, u64::MAX)] };
                return Ok(Self::Files { tables: Vec::new() });
            }
            header.truncate(end);
        } else {
            header = header_from_tags(directory, channels as u8)?;
        }
        Ok(Self::Scans { header })
    }

    pub fn decode(&self, data: Vec<u8>, chunk: Chunk, channels: usize, on_row: OnRow<'_>) -> Result<(), String> {
        let file = match self {
            Self::Files { tables } if tables.is_empty() => data,
            Self::Files { tables } => [&START, &tables[..], data.strip_prefix(&START).unwrap_or(&data)].concat(),
            Self::Scans { header } => whole_file(header, &data, chunk, channels as u8),
        };
        let decoded = jpeg::samples(&file, chunk.size, channels).map_err(|error| match error {
            Error::Damaged(cause) => cause,
            error => error.to_string(),
        })?;
        decoded.samples.chunks_exact(decoded.width * channels).for_each(on_row);
        decoded.damage.map_or(Ok(()), Err)
    }
}

fn whole_file(header: &[u8], data: &[u8], chunk: Chunk, channels: u8) -> Vec<u8> {
    let mut file = header.to_vec();
    markers::set_size(&mut file, chunk.size.with_y(chunk.shown.y));
    let has_scan_header = markers::segments(header).any(|segment| segment.marker == START_OF_SCAN);
    if !has_scan_header && !data.starts_with(&[0xFF, START_OF_SCAN]) {
        let frame = markers::frame(header).and_then(|frame| header.get(frame.start + 6..frame.end)).unwrap_or_default();
        let table = |index: u8| index.min(1) * 0x11;
        let components = frame.chunks(3).zip(0..channels).flat_map(|(component, index)| [component[0], table(index)]);
        let content: Vec<_> = [channels].into_iter().chain(components).chain([0, 63, 0]).collect();
        file.extend(segment(START_OF_SCAN, &content));
    }
    // A strip may begin or end with the marker that restarts the scan between it and its neighbour.
    let data = if let [0xFF, 0xD0..=0xD7, rest @ ..] = data { rest } else { data };
    let data = if let [rest @ .., 0xFF, 0xD0..=0xD9] = data { rest } else { data };
    [&file, data, &END].concat()
}

/// The first component has its own tables, and the others share the second's.
fn header_from_tags(directory: &mut Directory<impl Read + Seek>, channels: u8) -> Result<Vec<u8>, Error> {
    let mut header = START.to_vec();
    for index in 0..channels.min(2) {
        let mut table = |tag: Tag, length: u64| {
            let offsets = directory.numbers(tag);
            let offset = offsets.get(usize::from(index)).or(offsets.first());
            directory.read(*offset.ok_or_else(|| damaged("its JPEG tables are missing"))?, length)
        };
        header.extend(segment(QUANTISATION_TABLE, &[vec![index], table(Tag::OldJpegQuantisationTables, 64)?].concat()));
        for (class, tag) in [(0, Tag::OldJpegDcTables), (0x10, Tag::OldJpegAcTables)] {
            let codes: u64 = table(tag, 16)?.into_iter().map(u64::from).sum();
            header.extend(segment(HUFFMAN_TABLE, &[vec![class | index], table(tag, 16 + codes)?].concat()));
        }
    }
    if let Some(interval) = directory.number(Tag::OldJpegRestartInterval) {
        header.extend(segment(RESTART_INTERVAL, &(interval as u16).to_be_bytes()));
    }
    let block = if channels == 3 { colours::subsampling(directory)? } else { UVec2::ONE };
    let mut frame = vec![8, 0, 0, 0, 0, channels];
    for index in 0..channels {
        frame.extend([index + 1, if index == 0 { (block.x << 4 | block.y) as u8 } else { 0x11 }, index.min(1)]);
    }
    header.extend(segment(BASELINE_FRAME, &frame));
    Ok(header)
}
