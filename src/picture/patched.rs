//! A file that reads as if a few of its bytes were others.

use std::io::{self, Read, Seek, SeekFrom};

/// A reader that gives `bytes` in place of those of `file` at `offset`.
#[derive(Clone)]
pub struct Patched<R> {
    file: R,
    offset: u64,
    bytes: Vec<u8>,
}

impl<R> Patched<R> {
    pub fn new(file: R, offset: u64, bytes: Vec<u8>) -> Self {
        Self { file, offset, bytes }
    }
}

impl<R: Read + Seek> Read for Patched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.stream_position()?;
        let count = self.file.read(buffer)?;
        for (position, &byte) in (self.offset..).zip(&self.bytes) {
            if (start..start + count as u64).contains(&position) {
                buffer[(position - start) as usize] = byte;
            }
        }
        Ok(count)
    }
}

impl<R: Seek> Seek for Patched<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
