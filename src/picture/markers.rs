//! The segments of a JPEG file, for the few repairs that its decoder needs made.

use std::borrow::Cow;
use std::ops::Range;

use glam::UVec2;

pub const START: [u8; 2] = [0xFF, 0xD8];
pub const END: [u8; 2] = [0xFF, 0xD9];
pub const START_OF_SCAN: u8 = 0xDA;
/// The marker and length of the segment that gives the number of lines.
const LINE_COUNT: [u8; 4] = [0xFF, 0xDC, 0, 4];
/// Sheet feeders that do not write 0 for a height still to come write the most that their encoder allows.
const PLACEHOLDER_HEIGHT: u32 = 65_500;

/// A marker, and where its content lies in the file.
pub struct Segment {
    pub marker: u8,
    pub content: Range<usize>,
}

/// The segments up to the first scan's header.
pub fn segments(file: &[u8]) -> impl Iterator<Item = Segment> {
    let at = |start: usize| {
        let start = start + file.get(start..)?.windows(2).position(|pair| pair[0] == 0xFF && pair[1] != 0xFF)?;
        let &[_, marker, high, low] = file[start..].first_chunk()?;
        let content = start + 4..start + 2 + usize::from(u16::from_be_bytes([high, low]));
        (content.start <= content.end && content.end <= file.len()).then_some(Segment { marker, content })
    };
    std::iter::successors(at(START.len()), move |last| at(last.content.end).filter(|_| last.marker != START_OF_SCAN))
}

/// The content of the frame's header: the precision, the height, the width and the components.
pub fn frame(file: &[u8]) -> Option<Range<usize>> {
    let is_frame = |segment: &Segment| matches!(segment.marker, 0xC0..=0xC3 | 0xC9..=0xCB) && segment.content.len() > 5;
    segments(file).find(is_frame).map(|segment| segment.content)
}

pub fn set_size(file: &mut [u8], size: UVec2) {
    if let Some(frame) = frame(file) {
        file[frame.start + 1..][..4]
            .copy_from_slice([size.y, size.x].map(|side| (side as u16).to_be_bytes()).as_flattened());
    }
}

pub fn is_placeholder(height: u32) -> bool {
    height == 0 || height >= PLACEHOLDER_HEIGHT
}

/// The file with its height in its header, where a sheet feeder gave it only once the sheet had passed.
pub fn with_early_height(file: &[u8]) -> Cow<'_, [u8]> {
    let moved = || {
        let height_at = frame(file)?.start + 1;
        let stated = u16::from_be_bytes(*file[height_at..].first_chunk()?);
        let data_at = segments(file).last().filter(|_| is_placeholder(stated.into()))?.content.end;
        let late_at = data_at + file[data_at..].windows(6).position(|bytes| bytes.starts_with(&LINE_COUNT))?;
        let (late, rest) = file[late_at..].split_at(6);
        Some([&file[..height_at], &late[4..], &file[height_at + 2..late_at], rest].concat())
    };
    moved().map_or(Cow::Borrowed(file), Cow::Owned)
}
