//! A directory for a zip that has lost its own, or has it in another file, made from the header before each entry.

use std::io::Read;

use crate::book::Name;
use crate::limits;
use crate::source::Error;
use crate::source::blob::Blob;

const ENTRY: &[u8] = b"PK\x03\x04";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const HEADER_BYTES: u64 = 30;
/// The flag of an entry whose checksum and sizes follow its data.
const HAS_DESCRIPTOR: u64 = 8;
/// The extra field that holds sizes past 4 GiB.
const ZIP64: u64 = 1;
/// The end record, with the longest comment.
const LONGEST_END_BYTES: u64 = 22 + 0xFFFF;

/// The zip with its new directory, and what may have been lost.
pub struct Rebuilt {
    pub zip: Blob,
    pub entries: u64,
    /// The entry in which the file breaks off.
    pub cut_entry: Option<Name>,
}

/// What the last record of a zip says.
pub struct End {
    /// From 0.
    pub disk: u64,
    /// `None` if there are too many for this record.
    pub entries: Option<u64>,
}

fn number(bytes: &[u8], at: usize, length: usize) -> u64 {
    let field = bytes.get(at..at + length).unwrap_or_default();
    field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn read(zip: &Blob, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
    zip.slice(offset, length).to_vec(limits::ENTRY_BYTES)
}

pub fn end_of(zip: &Blob) -> Option<End> {
    let tail = read(zip, zip.len().saturating_sub(LONGEST_END_BYTES), LONGEST_END_BYTES).ok()?;
    let record = &tail[tail.windows(22).rposition(|record| record.starts_with(END))?..];
    Some(End { disk: number(record, 4, 2), entries: Some(number(record, 10, 2)).filter(|&count| count < 0xFFFF) })
}

#[derive(Clone, Copy)]
struct Sizes {
    checksum: u64,
    packed: u64,
    unpacked: u64,
}

pub fn rebuild(zip: &Blob) -> Result<Rebuilt, Error> {
    let mut directory = Vec::new();
    let mut entries = 0;
    let mut cut_entry = None;
    // A zip that is, or might have been, split starts with a mark.
    let mut offset = if read(zip, 0, 4)? == ENTRY { 0 } else { 4 };
    loop {
        let header = read(zip, offset, HEADER_BYTES)?;
        if header.len() as u64 != HEADER_BYTES || !header.starts_with(ENTRY) {
            break;
        }
        let name = read(zip, offset + HEADER_BYTES, number(&header, 26, 2))?;
        let extra = read(zip, offset + HEADER_BYTES + name.len() as u64, number(&header, 28, 2))?;
        let data_at = offset + HEADER_BYTES + (name.len() + extra.len()) as u64;
        let (zip64, other_fields) = split_extra(&extra);
        let mut sizes = Sizes {
            checksum: number(&header, 14, 4),
            packed: number(&header, 18, 4),
            unpacked: number(&header, 22, 4),
        };
        if let Some(field) = zip64.filter(|field| field.len() >= 16) {
            sizes = Sizes { unpacked: number(field, 0, 8), packed: number(field, 8, 8), ..sizes };
        }
        let found = match number(&header, 6, 2) & HAS_DESCRIPTOR {
            0 => Some((sizes, sizes.packed)),
            _ => find_descriptor(zip.slice(data_at, u64::MAX), if zip64.is_some() { 8 } else { 4 })?,
        };
        let Some((sizes, length)) = found.filter(|(_, length)| *length <= zip.len() - data_at) else {
            cut_entry = Some(Name::from_entry(&name));
            break;
        };
        push_entry(&mut directory, &header, &name, &other_fields, sizes, offset);
        entries += 1;
        limits::FILES.check(entries)?;
        offset = data_at + length;
    }
    push_end(&mut directory, entries, offset);
    Ok(Rebuilt { zip: Blob::joined(vec![zip.slice(0, offset), directory.into()]), entries, cut_entry })
}

/// The content of the Zip64 field, and all the other fields.
fn split_extra(mut extra: &[u8]) -> (Option<&[u8]>, Vec<u8>) {
    let mut zip64 = None;
    let mut others = Vec::new();
    while let Some((field, rest)) = extra.split_at_checked(4 + number(extra, 2, 2) as usize) {
        match number(field, 0, 2) {
            ZIP64 => zip64 = Some(&field[4..]),
            // Only AES and the Unicode name bear on reading, and some others differ between the two headers.
            0x9901 | 0x7075 => others.extend(field),
            _ => {}
        }
        extra = rest;
    }
    (zip64, others)
}

/// The sizes that follow the data, which are known by giving its very length, and where they end.
fn find_descriptor(mut data: Blob, size_bytes: usize) -> Result<Option<(Sizes, u64)>, Error> {
    const STEP_BYTES: u64 = 64 << 10;
    let descriptor_bytes = 8 + 2 * size_bytes;
    let mut window = Vec::new();
    let mut window_at = 0;
    while (&mut data).take(STEP_BYTES).read_to_end(&mut window)? > 0 {
        for (packed, bytes) in (window_at..).zip(window.windows(descriptor_bytes)) {
            if bytes.starts_with(DESCRIPTOR) && number(bytes, 8, size_bytes) == packed {
                let sizes = Sizes {
                    checksum: number(bytes, 4, 4),
                    packed,
                    unpacked: number(bytes, 8 + size_bytes, size_bytes),
                };
                return Ok(Some((sizes, packed + descriptor_bytes as u64)));
            }
        }
        window_at += window.drain(..window.len().saturating_sub(descriptor_bytes - 1)).len() as u64;
    }
    Ok(None)
}

/// Each field is a number and its length in bytes.
fn push_fields(to: &mut Vec<u8>, fields: &[(u64, usize)]) {
    for &(number, length) in fields {
        to.extend(&number.to_le_bytes()[..length]);
    }
}

/// All sizes and offsets are written in Zip64's way, so that one way will do.
fn push_entry(to: &mut Vec<u8>, header: &[u8], name: &[u8], extra: &[u8], sizes: Sizes, offset: u64) {
    to.extend(DIRECTORY_ENTRY);
    push_fields(to, &[(45, 2)]);
    // The version, the flags, the method and the time.
    to.extend(&header[4..14]);
    push_fields(to, &[(sizes.checksum, 4), (u64::MAX, 8), (name.len() as u64, 2), (extra.len() as u64 + 28, 2)]);
    push_fields(to, &[(0, 6), (0, 4), (u64::MAX, 4)]);
    to.extend(name);
    push_fields(to, &[(ZIP64, 2), (24, 2), (sizes.unpacked, 8), (sizes.packed, 8), (offset, 8)]);
    to.extend(extra);
}

fn push_end(directory: &mut Vec<u8>, entries: u64, directory_at: u64) {
    let length = directory.len() as u64;
    directory.extend(b"PK\x06\x06");
    push_fields(
        directory,
        &[(44, 8), (45, 2), (45, 2), (0, 8), (entries, 8), (entries, 8), (length, 8), (directory_at, 8)],
    );
    directory.extend(b"PK\x06\x07");
    push_fields(directory, &[(0, 4), (directory_at + length, 8), (1, 4)]);
    directory.extend(END);
    push_fields(directory, &[(0, 4), (u64::MAX, 4), (u64::MAX, 8), (0, 2)]);
}
