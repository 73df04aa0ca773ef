//! Zip: CBZ, EPUB and Divina packages.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use zip::read::{ZipArchiveMetadata, ZipFile, ZipReadOptions};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::zip_directory::{self, Rebuilt};
use crate::book::{Name, Problem, ProblemKind};
use crate::limits::{self, Limit};
use crate::picture::{self, Header};
use crate::source::blob::Blob;
use crate::source::files::{Directory, Files, Link, is_picture};
use crate::source::origin::{Source, read_limited};
use crate::source::{Error, container};

/// Most headers end well within the first of these, and the rest within the second.
const HEADER_BYTES: [u64; 2] = [4 << 10, 128 << 10];

/// What some programs put before an archive that they might have split.
const SPLIT_MARK_BYTES: u64 = 4;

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
            ZipError::CompressionMethodNotSupported(method) => {
                Self::unreadable(format!("the zip's compression method {method} is not supported"))
            }
            error => Self::unreadable(error),
        }
    }
}

pub fn is_last_part(blob: &Blob) -> bool {
    zip_directory::end_of(blob).is_some_and(|end| end.disk > 0)
}

pub fn open(blob: Blob, password: Option<&str>) -> Result<Files, Error> {
    let failure = match ZipArchive::new(BufReader::new(blob.clone())) {
        // The file starts as a zip does, so a directory that starts the archive elsewhere is that of a zip inside it.
        Ok(archive) if archive.offset() <= SPLIT_MARK_BYTES => return list(blob, &archive, password),
        Ok(_) => Error::BrokenOff("its own directory is gone".into()),
        Err(error) => error.into(),
    };
    let Rebuilt { zip, entries: 1.., cut_entry } = zip_directory::rebuild(&blob)? else {
        return Err(if is_last_part(&blob) { Error::MissingPart(1) } else { failure });
    };
    let mut files = open_rebuilt(zip, password)?;
    let cause =
        cut_entry.map_or("its directory is missing or unreadable".into(), |name| format!("it ends within {name}"));
    files.problems.push(Problem::of_book(ProblemKind::Damaged, Error::BrokenOff(cause)));
    Ok(files)
}

/// The library takes no split zip, whose directory counts from the start of each part. Put together, the parts are a
/// zip that lacks only a directory.
pub fn open_split(parts: Vec<Blob>, password: Option<&str>) -> Result<Files, Error> {
    let end = parts.last().and_then(zip_directory::end_of).filter(|end| end.disk > 0);
    let end = end.ok_or(Error::MissingPart(parts.len() + 1))?;
    if end.disk >= parts.len() as u64 {
        return Err(Error::MissingPart(parts.len()));
    }
    let Rebuilt { zip, entries, cut_entry } = zip_directory::rebuild(&Blob::joined(parts))?;
    let mut files = open_rebuilt(zip, password)?;
    if cut_entry.is_some() || end.entries.is_some_and(|listed| listed != entries) {
        let cause = Error::BrokenOff(format!("its parts hold only {entries} of its files"));
        files.problems.push(Problem::of_book(ProblemKind::Damaged, cause));
    }
    Ok(files)
}

fn open_rebuilt(zip: Blob, password: Option<&str>) -> Result<Files, Error> {
    list(zip.clone(), &ZipArchive::new(BufReader::new(zip))?, password)
}

fn list(blob: Blob, archive: &ZipArchive<BufReader<Blob>>, password: Option<&str>) -> Result<Files, Error> {
    let directory = archive.metadata();
    let mut files = Vec::new();
    let mut links = Vec::new();
    let mut encrypted = Vec::new();
    let mut listing = Directory { comment: archive.comment().into(), ..Directory::default() };
    if archive.has_duplicate_names() {
        listing.problems.extend(shadowed_files(blob.slice(archive.central_directory_start(), u64::MAX)));
    }
    for index in 0..directory.len() {
        let entry = directory.entry(index)?;
        let name = Name::from_entry(entry.name_raw());
        if entry.name_raw().is_empty() || entry.name_raw().contains(&0) {
            listing.note_damage(Error::BrokenOff("a name in its directory is zeroed".into()));
        }
        if entry.is_file() {
            encrypted.extend((entry.encrypted() && entry.size() > 0).then_some(files.len()));
            files.push(index);
            listing.names.push(name);
        } else if entry.is_symlink() {
            links.push((index, name));
        } else {
            listing.folders.push(name);
        }
    }
    files.extend(links.iter().map(|(index, _)| index));
    let zip = Zip { blob, directory, files, password: password.map(String::from) };
    super::try_password(&zip, &encrypted, password)?;
    for (entry, (_, name)) in (listing.names.len()..).zip(links) {
        let target = zip.start_of(entry, HEADER_BYTES[0]).unwrap_or_default();
        listing.links.push(Link::symbolic(name, &target));
    }
    Ok(Files::new(Arc::new(zip), listing))
}

/// The library keeps only the later of two entries with one name, so this reads the directory for the earlier.
fn shadowed_files(directory: Blob) -> Vec<Problem> {
    let mut directory = BufReader::new(directory);
    let mut next_entry = || {
        let mut header = [0; 46];
        directory.read_exact(&mut header).ok().filter(|()| header.starts_with(b"PK\x01\x02"))?;
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let mut rest = vec![0; name + extra + comment];
        directory.read_exact(&mut rest).ok()?;
        rest.truncate(name);
        let checksum = header[16..20].to_vec();
        Some((rest, checksum))
    };
    let mut checksums = HashMap::new();
    let mut problems = Vec::new();
    while let Some((raw_name, checksum)) = next_entry() {
        let name = Name::from_entry(&raw_name);
        if checksums.insert(raw_name, checksum.clone()).is_some_and(|earlier| earlier != checksum) {
            let has_pages = is_picture(&name) || container::has_extension(&name);
            let kind = if has_pages { ProblemKind::LeftOut } else { ProblemKind::NotAPage };
            problems.push(Problem::of_file(
                kind,
                &name,
                "the zip has two different files of this name, and the earlier is left out",
            ));
        }
    }
    problems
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

    fn verify(&self, entry: usize) -> Result<(), Error> {
        self.with_file(entry, |mut file| Ok(io::copy(&mut file, &mut io::sink()).map(drop)?))
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        for length in HEADER_BYTES {
            let start = self.start_of(entry, length)?;
            if let Some(header) = picture::header_in_start(&start) {
                return Ok(header);
            }
        }
        Ok(picture::header(BufReader::new(self.open(entry)?))?)
    }
}
