//! Tar, plain or compressed.

use std::io::{self, BufReader, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;

use super::solid::{Sink, Solid};
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::source::blob::Blob;
use crate::source::files::{Directory, Files, Link, is_picture};
use crate::source::origin::{Source, read_limited};
use crate::source::{Error, Extent, Options};

const BLOCK_BYTES: u64 = 512;
/// Tars are padded to a whole record.
const LONGEST_TAIL_BYTES: u64 = 16 << 20;

/// The record of GNU tar and bsdtar, unless it was chosen otherwise.
const USUAL_RECORD_BYTES: u64 = 10 << 10;

/// How a tar is compressed as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
}

pub fn has_checksum(start: &[u8]) -> bool {
    let Some(header) = start.get(..BLOCK_BYTES as usize).map(tar::Header::from_byte_slice) else { return false };
    let mut summed = header.clone();
    summed.set_cksum();
    header.cksum().is_ok_and(|given| summed.cksum().ok() == Some(given))
}

/// A plain tar, whose files are read where they lie. Each has the size that it claims.
struct Tar(Vec<(u64, Blob)>);

enum Member {
    File(Name),
    Link(Link),
    Folder(Name),
    Other,
}

fn member(entry: &tar::Entry<'_, impl Read>) -> Member {
    let name = Name::from_entry(&entry.path_bytes());
    match (entry.header().entry_type(), entry.link_name_bytes()) {
        (tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse, _) => Member::File(name),
        (tar::EntryType::Link, Some(target)) => Member::Link(Link::hard(name, &target)),
        (tar::EntryType::Symlink, Some(target)) => Member::Link(Link::symbolic(name, &target)),
        (tar::EntryType::Directory, _) => Member::Folder(name),
        _ => Member::Other,
    }
}

pub fn open(blob: &Blob) -> Result<Files, Error> {
    let mut files = Vec::new();
    let mut listing = Directory::default();
    let mut end = 0;
    for entry in tar::Archive::new(blob.clone()).entries_with_seek()? {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if files.is_empty() => return Err(error.into()),
            // The files before a break are still a book.
            Err(error) => {
                listing.note_damage(Error::BrokenOff(error.to_string()));
                break;
            }
        };
        let content = blob.slice(entry.raw_file_position(), entry.size());
        end = entry.raw_file_position().saturating_add(entry.size().div_ceil(BLOCK_BYTES).saturating_mul(BLOCK_BYTES));
        match member(&entry) {
            Member::File(name) => {
                listing.names.push(name);
                files.push((entry.size(), content));
            }
            Member::Link(link) => listing.links.push(link),
            Member::Folder(name) => listing.folders.push(name),
            Member::Other => {}
        }
    }
    let tail = blob.slice(end, LONGEST_TAIL_BYTES).to_vec(limits::ENTRY_BYTES)?;
    if let Some(cause) = check_end(&tail, blob.len()).err().filter(|_| listing.problems.is_empty()) {
        listing.note_damage(cause);
    }
    Ok(Files::new(Arc::new(Tar(files)), listing))
}

/// `tail` is what follows the last file of a plain tar of this length.
fn check_end(tail: &[u8], length: u64) -> Result<(), Error> {
    let padding = (tail.len() as u64).saturating_sub(2 * BLOCK_BYTES);
    if tail.len() < BLOCK_BYTES as usize {
        Err(Error::BrokenOff("its end is missing".into()))
    } else if padding >= USUAL_RECORD_BYTES && !length.is_multiple_of((padding + 1).next_power_of_two()) {
        // Larger records are powers of two, so these zeros are no padding.
        check_tail(tail).and(Err(Error::BrokenOff("its end is zeroed".into())))
    } else {
        check_tail(tail)
    }
}

/// A header that was zeroed looks like the end of the archive, but for what follows it.
fn check_tail(tail: &[u8]) -> Result<(), Error> {
    if tail.iter().all(|&byte| byte == 0) { Ok(()) } else { Err(Error::BrokenOff("data follows its end".into())) }
}

impl Source for Tar {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let (size, blob) = &self.0[entry];
        limits::ENTRY_BYTES.check(*size)?;
        Ok(blob.clone())
    }
}

/// Shows how far into the compressed file its decoder has come.
struct Watched(Blob, Arc<AtomicU64>);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.store(self.0.stream_position()?, Relaxed);
        self.0.read(buffer)
    }
}

pub fn open_compressed(blob: Blob, compression: Compression, options: &Options) -> Result<Files, Error> {
    let solid = as_solid(blob, compression, options);
    let directory = if options.extent == Extent::Cover { solid.first_files() } else { solid.all_files() }?;
    Ok(Files::new(Arc::new(solid), directory))
}

fn as_solid(blob: Blob, compression: Compression, options: &Options) -> Solid {
    Solid::new(Vec::new(), &options.cancel, move |sink| {
        let length = blob.len() as f32;
        let position = Arc::new(AtomicU64::new(0));
        let file = BufReader::with_capacity(64 << 10, Watched(blob.clone(), position.clone()));
        let progress = || position.load(Relaxed) as f32 / length;
        match compression {
            Compression::Gzip => unpack(MultiGzDecoder::new(file), sink, progress, |gzip, _| gzip.header().is_none()),
            Compression::Bzip2 => unpack(MultiBzDecoder::new(file), sink, progress, |_, error| {
                error.get_ref().and_then(|cause| cause.downcast_ref()) == Some(&bzip2::Error::DataMagic)
            }),
            Compression::Xz => unpack(lzma_rust2::XzReader::new(file, true), sink, progress, |_, _| false),
        }
    })
}

/// `is_padding` tells whether an error is only about what follows the compressed data, as bsdtar's zeros do.
fn unpack<R: Read>(
    stream: R,
    sink: &mut Sink,
    progress: impl Fn() -> f32,
    is_padding: impl Fn(&R, &io::Error) -> bool,
) -> Result<(), Error> {
    let mut archive = tar::Archive::new(stream);
    let mut pictures = 0;
    let mut files = 0;
    let mut links = 0;
    let broken_off = |error: io::Error| Error::BrokenOff(error.to_string());
    for entry in archive.entries()? {
        let entry = entry.map_err(broken_off)?;
        let name = Name::from_entry(&entry.path_bytes());
        let size = entry.size();
        pictures += u64::from(is_picture(&name));
        limits::PAGES.check(pictures)?;
        // Getting past such an entry means unpacking it.
        limits::ENTRY_BYTES.check(size).map_err(|error| Error::from(error).within(&name))?;
        match member(&entry) {
            Member::File(name) => {
                sink.announce(files, name, size);
                let content = read_limited(entry, size, limits::ENTRY_BYTES);
                sink.put(files, content, progress());
                files += 1;
            }
            Member::Link(link) => {
                sink.announce_link(links, link);
                links += 1;
            }
            Member::Folder(name) => sink.announce_folder(name),
            Member::Other => {}
        }
        if !sink.wants_more() {
            return Ok(());
        }
    }
    // The stream's checksum comes after the tar's own end.
    let mut stream = archive.into_inner();
    let mut tail = Vec::new();
    match (&mut stream).take(LONGEST_TAIL_BYTES).read_to_end(&mut tail) {
        Err(error) if !is_padding(&stream, &error) => Err(broken_off(error)),
        _ => check_tail(&tail),
    }
}
