//! A stretch of bytes that any number of threads can read, each at its own position.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use positioned_io::ReadAt;

use super::{Error, read_limited};
use crate::limits::Limit;

#[derive(Clone)]
pub struct Blob {
    store: Store,
    start: u64,
    len: u64,
    position: u64,
}

#[derive(Clone)]
pub enum Store {
    File(Arc<File>),
    Memory(Arc<Vec<u8>>),
    Spool(Arc<dyn ReadAt + Send + Sync>),
}

impl Blob {
    pub fn new(store: Store, start: u64, len: u64) -> Self {
        Self { store, start, len, position: 0 }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let metadata = fs::metadata(path)?;
        // Opening a pipe would wait for a writer.
        if !metadata.is_file() {
            return Err(Error::unreadable("it is not a regular file"));
        }
        Ok(Self::new(Store::File(File::open(path)?.into()), 0, metadata.len()))
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.store, Store::Memory(_))
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The file, if this is all of one.
    pub fn as_file(&self) -> Option<&Arc<File>> {
        if let (Store::File(file), 0) = (&self.store, self.start) { Some(file) } else { None }
    }

    pub fn slice(&self, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self::new(self.store.clone(), self.start + offset, len.min(self.len - offset))
    }

    pub fn to_vec(&self, limit: Limit) -> Result<Vec<u8>, Error> {
        read_limited(self.slice(0, self.len), self.len, limit)
    }

    /// Enough of the start to recognise any format by.
    pub fn magic(&self) -> Result<Vec<u8>, Error> {
        self.slice(0, 1024).to_vec(crate::limits::ENTRY_BYTES)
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
            Store::File(file) => file.read_at(at, buffer),
            Store::Memory(bytes) => bytes.read_at(at, buffer),
            Store::Spool(spool) => spool.read_at(at, buffer),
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
