//! A stretch of bytes that any number of threads can read, each at its own position.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Error;
use super::origin::read_limited;
use super::spool::SpoolFile;
use crate::limits::{self, Limit};

/// A file, or a part of one, wherever its bytes are kept. Clones are cheap, and each has its own position.
#[derive(Clone)]
pub struct Blob {
    store: Store,
    start: u64,
    len: u64,
    position: u64,
}

/// Where a [`Blob`]'s bytes are.
#[derive(Clone)]
pub enum Store {
    /// With what the file was like when it was opened.
    File(Arc<File>, FileStamp),
    Memory(Arc<Vec<u8>>),
    Spool(Arc<SpoolFile>),
    /// One after another, each with where it starts.
    Joined(Arc<[(u64, Blob)]>),
}

/// A file's length and time of change, which tell without reading it that it is still the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileStamp {
    pub bytes: u64,
    /// In microseconds since 1970.
    pub modified: u64,
}

impl FileStamp {
    pub fn of(metadata: &fs::Metadata) -> Self {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Self { bytes: metadata.len(), modified: modified.unwrap_or_default().as_micros() as u64 }
    }
}

/// Reads without moving the file's cursor where the platform can, and never by mapping the file.
pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, position);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, position);
}

impl Blob {
    pub fn new(store: Store, start: u64, len: u64) -> Self {
        Self { store, start, len, position: 0 }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        // Opening a pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(Error::unreadable("it is not a regular file"));
        }
        let file = File::open(path)?;
        let stamp = FileStamp::of(&file.metadata()?);
        Ok(Self::new(Store::File(file.into(), stamp), 0, stamp.bytes))
    }

    pub fn joined(parts: Vec<Self>) -> Self {
        let mut len = 0;
        let mut placed = Vec::new();
        for part in parts {
            len += part.len;
            placed.push((len - part.len, part));
        }
        Self::new(Store::Joined(placed.into()), 0, len)
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.store, Store::Memory(_))
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The user's file that the bytes lie in as they are, and where they start.
    pub fn in_file(&self) -> Option<(&File, u64)> {
        if let Store::File(file, _) = &self.store { Some((file, self.start)) } else { None }
    }

    pub fn stamp(&self) -> Option<FileStamp> {
        match &self.store {
            Store::File(_, stamp) => Some(*stamp),
            Store::Joined(parts) => parts.first()?.1.stamp(),
            Store::Memory(_) | Store::Spool(_) => None,
        }
    }

    /// Fails if the file has been written to since it was opened, so that what was read cannot be trusted.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        match &self.store {
            Store::File(file, stamp) if FileStamp::of(&file.metadata()?) != *stamp => Err(Error::FileChanged),
            Store::Joined(parts) => parts.iter().try_for_each(|(_, part)| part.check_unchanged()),
            _ => Ok(()),
        }
    }

    pub fn slice(&self, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self::new(self.store.clone(), self.start + offset, len.min(self.len - offset))
    }

    pub fn to_vec(&self, limit: Limit) -> Result<Vec<u8>, Error> {
        read_limited(self.slice(0, self.len), self.len, limit)
    }

    /// The same, without a copy if nobody else holds the bytes.
    pub fn into_vec(self, limit: Limit) -> Result<Vec<u8>, Error> {
        match self.store {
            Store::Memory(bytes) if bytes.len() as u64 == self.len => Ok(Arc::unwrap_or_clone(bytes)),
            _ => self.to_vec(limit),
        }
    }

    /// Enough of the start to recognise any format by.
    pub fn magic(&self) -> Result<Vec<u8>, Error> {
        self.slice(0, 1024).to_vec(limits::ENTRY_BYTES)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(Store::Memory(bytes.into()), 0, len)
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let at = self.start + self.position.min(self.len);
        let buffer = &mut buffer[..wanted];
        let count = match &self.store {
            Store::File(file, _) => read_at(file, buffer, at),
            Store::Memory(bytes) => (&bytes[at as usize..]).read(buffer),
            Store::Spool(spool) => spool.read_at(buffer, at),
            Store::Joined(parts) => match parts[..parts.partition_point(|(start, _)| *start <= at)].last() {
                Some((start, part)) => part.slice(at - start, u64::MAX).read(buffer),
                None => Ok(0),
            },
        }?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blob {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
