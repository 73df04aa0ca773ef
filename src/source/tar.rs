//! Tar, plain or compressed.

use std::io::{self, BufReader, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::catalogue::is_picture;
use super::solid::Solid;
use super::{Blob, Error, Source, read_limited};
use crate::book::Name;
use crate::limits::{self, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
}

/// A plain tar, whose files are read where they lie.
pub struct Tar(Vec<(Name, u64, Blob)>);

fn name_of(entry: &tar::Entry<'_, impl Read>) -> Option<Name> {
    entry.header().entry_type().is_file().then(|| Name::from_entry(&entry.path_bytes()))
}

impl Tar {
    pub fn open(blob: &Blob) -> Result<Self, Error> {
        let mut files = Vec::new();
        for entry in tar::Archive::new(blob.clone()).entries_with_seek()? {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if files.is_empty() => return Err(error.into()),
                // The files before a break are still a book.
                Err(_) => break,
            };
            files.extend(
                name_of(&entry).map(|name| (name, entry.size(), blob.slice(entry.raw_file_position(), entry.size()))),
            );
        }
        Ok(Self(files))
    }
}

impl Source for Tar {
    fn names(&self) -> Result<Vec<Name>, Error> {
        Ok(self.0.iter().map(|(name, ..)| name.clone()).collect())
    }

    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let (_, size, blob) = &self.0[entry];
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
    Solid::new(None, move |sink| {
        let (length, position) = (blob.len() as f32, Arc::new(AtomicU64::new(0)));
        let file = BufReader::with_capacity(64 << 10, Watched(blob, position.clone()));
        let stream: Box<dyn Read> = match compression {
            Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            Compression::Xz => Box::new(lzma_rust2::XzReader::new(file, true)),
        };
        let mut pictures = 0;
        for entry in tar::Archive::new(stream).entries()? {
            let entry = entry?;
            let (Some(name), size) = (name_of(&entry), entry.size()) else { continue };
            pictures += u64::from(is_picture(&name));
            limits::PAGES.check(pictures)?;
            // Getting past such an entry means unpacking it.
            limits::ENTRY_BYTES.check(size).map_err(|error| Error::from(error).within(&name))?;
            let index = sink.announce(name, size);
            sink.put(index, read_limited(entry, size, limits::ENTRY_BYTES), position.load(Relaxed) as f32 / length);
            if !sink.is_wanted() {
                break;
            }
        }
        Ok(())
    })
}
