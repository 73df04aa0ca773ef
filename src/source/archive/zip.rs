//! Zip: CBZ, EPUB and Divina packages.

use std::io::{BufReader, Cursor, Read};
use std::sync::Arc;

use zip::read::{ZipArchiveMetadata, ZipFile, ZipReadOptions};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::files::{Files, Link, Listing};
use super::{Blob, Error, Source, read_limited};
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::picture::{self, Format, Header};

/// Most headers end well within the first of these, and the rest within the second.
const HEADER_BYTES: [u64; 2] = [4 << 10, 128 << 10];

struct Zip {
    blob: Blob,
    directory: Arc<ZipArchiveMetadata>,
    /// The directory's index of each file, and then of each link, whose content is its target.
    files: Vec<usize>,
    password: Option<String>,
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::InvalidPassword => Self::WrongPassword,
            ZipError::InvalidArchive(cause) => {
                Self::unreadable(format!("the archive is incomplete or damaged ({cause})"))
            }
            error => Self::unreadable(error),
        }
    }
}

pub fn open(blob: Blob, password: Option<&str>) -> Result<Files, Error> {
    let directory = ZipArchive::new(BufReader::new(blob.clone()))?.metadata();
    let mut files = Vec::new();
    let mut links = Vec::new();
    let mut encrypted = Vec::new();
    let mut listing = Listing::default();
    for index in 0..directory.len() {
        let entry = directory.entry(index)?;
        let name = Name::from_entry(entry.name_raw());
        if entry.is_file() {
            encrypted.extend((entry.encrypted() && entry.size() > 0).then_some(files.len()));
            files.push(index);
            listing.names.push(name);
        } else if entry.is_symlink() {
            links.push((index, name));
        }
    }
    files.extend(links.iter().map(|(index, _)| index));
    let zip = Zip { blob, directory, files, password: password.map(String::from) };
    super::container::try_password(&zip, &encrypted, password)?;
    for (entry, (_, name)) in (listing.names.len()..).zip(links) {
        let target = zip.start_of(entry, HEADER_BYTES[0]).unwrap_or_default();
        listing.links.push(Link::symbolic(name, &target));
    }
    Ok(Files::new(Arc::new(zip), listing))
}

impl Zip {
    fn start_of(&self, entry: usize, length: u64) -> Result<Vec<u8>, Error> {
        self.with_file(entry, |file| read_limited(file.take(length), length, limits::ENTRY_BYTES))
    }

    fn with_file<T>(
        &self,
        entry: usize,
        read: impl FnOnce(ZipFile<'_, BufReader<Blob>>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let entry = self.directory.entry(self.files[entry])?;
        limits::ENTRY_BYTES.check(entry.size())?;
        let password = self.password.as_deref().filter(|_| entry.encrypted()).map(str::as_bytes);
        let mut reader = BufReader::new(self.blob.clone());
        read(entry.with_reader(&mut reader, ZipReadOptions::new().password(password))?)
    }
}

impl Source for Zip {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.with_file(entry, |file| {
            let size = file.size();
            read_limited(file, size, limit)
        })
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let in_place = self.with_file(entry, |file| {
            let is_plain = file.compression() == CompressionMethod::Stored && !file.encrypted();
            Ok(file.data_start().filter(|_| is_plain).map(|start| self.blob.slice(start, file.size())))
        })?;
        in_place.map_or_else(|| Ok(self.read(entry, limits::ENTRY_BYTES)?.into()), Ok)
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        for length in HEADER_BYTES {
            let start = self.start_of(entry, length)?;
            // These two may keep their orientation at their end, and parse without it.
            let found = picture::header(Cursor::new(start)).ok();
            if let Some(header) = found.filter(|header| !matches!(header.format, Format::Tiff | Format::WebP)) {
                return Ok(header);
            }
        }
        Ok(picture::header(BufReader::new(self.open(entry)?))?)
    }
}
