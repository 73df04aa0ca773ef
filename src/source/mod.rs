//! Opening a path as a book, and reading its pages: one trait, and one file for each kind of container.

mod blob;
mod catalogue;
mod chapters;
mod container;
mod described;
mod epub;
mod files;
mod folder;
mod frames;
mod open;
mod pdf;
mod rar;
mod sevenz;
mod solid;
mod spool;
mod tar;
mod volume;
mod zip;

use std::io::{self, BufReader, Cursor};
use std::path::PathBuf;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::book::FileInfo;
use crate::limits::{self, Exceeded, Limit};
use crate::picture::{self, Encoded, Header, PageImage, Request};
use crate::work::{Cancelled, Panicked};
use crate::{manifest, work};
use blob::Blob;
pub use container::{EXTENSIONS as CONTAINER_EXTENSIONS, title as container_title};
pub use folder::books_in;
pub use open::{Options, open, open_sample, rule_by};
pub use volume::{Location, ManifestRef, OpenBook};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("no such file or folder; check the path")]
    NotFound,
    #[error("the file is missing")]
    Missing,
    #[error("{0}")]
    Unreadable(String),
    #[error("holds no pages; Riffle reads JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF and JPEG XL pictures")]
    NoPages,
    #[error("holds {} books rather than pages; name one of them", .0.len())]
    Collection(Vec<PathBuf>),
    #[error("not a folder, picture, comic archive, PDF, EPUB or manifest")]
    NotABook,
    #[error("a password is needed")]
    PasswordNeeded,
    #[error("the password is wrong")]
    WrongPassword,
    #[error("this EPUB is reflowable text; Riffle reads fixed-layout EPUBs whose pages are images")]
    Reflowable,
    #[error("this page is text, not a picture")]
    TextPage,
    #[error("lies outside the book, and Riffle fetches nothing")]
    Outside,
    #[error("the archive is cut short or damaged, so pages may be missing ({0})")]
    BrokenOff(String),
    #[error("it is cut short or damaged after image {0}, so pages may be missing")]
    MorePages(usize),
    #[error("now describes another book, {}", .0.display())]
    OtherBook(PathBuf),
    #[error("{0}: {1}")]
    In(String, Box<Self>),
    #[error(transparent)]
    Manifest(#[from] manifest::Error),
    #[error(transparent)]
    Picture(#[from] picture::Error),
    #[error(transparent)]
    Limit(#[from] Exceeded),
    #[error(transparent)]
    Panicked(#[from] Panicked),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Names the file within a book that the error is about.
    pub fn within(self, name: impl ToString) -> Self {
        Self::In(name.to_string(), Box::new(self))
    }

    pub fn cause(&self) -> &Self {
        if let Self::In(_, inner) = self { inner.cause() } else { self }
    }

    pub fn is_about_password(&self) -> bool {
        matches!(self.cause(), Self::PasswordNeeded | Self::WrongPassword)
    }

    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Cancelled(_) | Self::Picture(picture::Error::Cancelled(_)))
    }

    fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(format!("cannot be read: {}", cause.to_string()))
    }

    fn for_password(password: Option<&str>) -> Self {
        if password.is_some() { Self::WrongPassword } else { Self::PasswordNeeded }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::unreadable(error) }
    }
}

/// Files that can be read by their index, from any thread.
trait Source: Send + Sync {
    /// A whole file, unless it is larger than `limit`.
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error>;

    /// A file to seek in, without reading it where the container allows.
    fn open(&self, entry: usize) -> Result<Blob, Error> {
        Ok(self.read(entry, limits::ENTRY_BYTES)?.into())
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        Ok(picture::header(BufReader::new(self.open(entry)?))?)
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(Box::new(Encoded::new(self.read(entry, limits::ENTRY_BYTES)?)?))
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        Ok(file_info_of(&self.read(entry, limits::ENTRY_BYTES)?))
    }

    /// Holds the source against its checksum, if [`Self::image`] reads too little of it to do so.
    fn verify(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether reading would return without waiting for earlier files to be unpacked.
    fn is_ready(&self, _entry: usize) -> bool {
        true
    }

    /// How much is unpacked, from 0 to 1, while unpacking goes on.
    fn progress(&self) -> Option<f32> {
        None
    }
}

/// A file's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContentHash([u8; 32]);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

/// Where one page or file comes from.
#[derive(Clone)]
struct Origin {
    source: Arc<dyn Source>,
    entry: usize,
}

impl Origin {
    fn open(&self) -> Result<Blob, Error> {
        self.source.open(self.entry)
    }
}

/// A file for a page that has none of its own.
fn as_png(page: &dyn PageImage) -> Result<Vec<u8>, Error> {
    page.draw(&Request::whole(page.header().size))?.encode(image::ImageFormat::Png).map_err(Error::unreadable)
}

/// What a manifest records of an image file.
pub fn file_info_of(bytes: &[u8]) -> FileInfo {
    FileInfo {
        media_type: picture::Format::sniff(bytes).map(|format| format.media_type().into()),
        size_px: picture::header(Cursor::new(bytes)).ok().map(|header| header.size),
        size_bytes: Some(bytes.len() as u64),
        sha256: Some(hex::encode(ContentHash::of(bytes).0)),
        former_sha256: None,
    }
}

/// Reads a stream that claims to be `claimed` bytes long, and may be lying.
fn read_limited(stream: impl io::Read, claimed: u64, limit: Limit) -> Result<Vec<u8>, Error> {
    limit.check(claimed)?;
    let mut bytes = Vec::with_capacity(claimed as usize);
    work::contain(|| Ok::<_, Error>(io::Read::read_to_end(&mut stream.take(limit.most + 1), &mut bytes)?))?;
    limit.check(bytes.len() as u64)?;
    Ok(bytes)
}
