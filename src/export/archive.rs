//! A zip file that is the same bytes each time.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Error, Target};

/// A zip file that is being written.
pub struct Archive<'a> {
    writer: ZipWriter<BufWriter<&'a mut File>>,
    target: &'a Target,
}

impl<'a> Archive<'a> {
    pub fn new(file: &'a mut File, target: &'a Target) -> Self {
        Self { writer: ZipWriter::new(BufWriter::with_capacity(256 << 10, file)), target }
    }

    /// For what is compressed already.
    pub fn store(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.add(name, bytes, CompressionMethod::Stored)
    }

    pub fn deflate(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.add(name, bytes.as_ref(), CompressionMethod::Deflated)
    }

    fn add(&mut self, name: &str, bytes: &[u8], method: CompressionMethod) -> Result<(), Error> {
        // The default date is fixed.
        let started = self.writer.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method));
        started
            .map_err(io::Error::from)
            .and_then(|()| self.writer.write_all(bytes))
            .map_err(|error| self.target.failed(error))
    }

    pub fn finish(self) -> Result<(), Error> {
        let finished = self.writer.finish().map_err(io::Error::from).and_then(|mut writer| writer.flush());
        finished.map_err(|error| self.target.failed(error))
    }
}
