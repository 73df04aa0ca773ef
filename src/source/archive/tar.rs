//! Tar, plain or compressed.

use std::io::{self, BufReader, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;

use super::container::Compression;
use super::files::{Files, Link, Listing, is_picture};
use super::solid::{Sink, Solid};
use super::{Blob, Error, Source, read_limited};
use crate::book::Name;
use crate::limits::{self, Limit};

const BLOCK_BYTES: u64 = 512;
/// Tars are padded to a whole record, which is 10 KiB unless it was chosen otherwise.
const LONGEST_TAIL_BYTES: u64 = 16 << 20;

/// A plain tar, whose files are read where they lie. Each has the size that it claims.
struct Tar(Vec<(u64, Blob)>);

enum Member {
    File(Name),
    Link(Link),
    Other,
}

fn member(entry: &tar::Entry<'_, impl Read>) -> Member {
    let name = Name::from_entry(&entry.path_bytes());
    match (entry.header().entry_type(), entry.link_name_bytes()) {
        (tar::EntryType::Regular, _) => Member::File(name),
        (tar::EntryType::Link, Some(target)) => Member::Link(Link::hard(name, &target)),
        (tar::EntryType::Symlink, Some(target)) => Member::Link(Link::symbolic(name, &target)),
        _ => Member::Other,
    }
}

pub fn open(blob: &Blob) -> Result<Files, Error> {
    let mut files = Vec::new();
    let mut listing = Listing::default();
    let mut end = 0;
    for entry in tar::Archive::new(blob.clone()).entries_with_seek()? {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if files.is_empty() => return Err(error.into()),
            // The files before a break are still a book.
            Err(error) => {
                listing.fault = Some(Error::BrokenOff(error.to_string()));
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
            Member::Other => {}
        }
    }
    let tail = blob.slice(end, LONGEST_TAIL_BYTES).to_vec(limits::ENTRY_BYTES)?;
    let unmarked = (tail.len() < BLOCK_BYTES as usize).then(|| Error::BrokenOff("its end is missing".into()));
    listing.fault = listing.fault.or(unmarked).or(check_tail(&tail).err());
    Ok(Files::new(Arc::new(Tar(files)), listing))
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

pub fn compressed(blob: Blob, compression: Compression) -> Solid {
    Solid::new(Vec::new(), move |sink| {
        let length = blob.len() as f32;
        let position = Arc::new(AtomicU64::new(0));
        let file = BufReader::with_capacity(64 << 10, Watched(blob, position.clone()));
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
                let index = sink.announce(name, size);
                sink.put(index, read_limited(entry, size, limits::ENTRY_BYTES), progress());
            }
            Member::Link(link) => sink.link(link),
            Member::Other => {}
        }
        if !sink.is_wanted() {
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
