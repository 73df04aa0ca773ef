//! The one trait behind every container, and a page's place in its container.

use std::io::{self, BufReader, Cursor};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Error;
use super::blob::Blob;
use crate::book::FileInfo;
use crate::limits::{self, Limit};
use crate::picture::{self, Encoded, Header, PageImage};
use crate::text::PageText;
use crate::work;

/// Files, or pages, that can be read by their index from any thread.
///
/// A container of files implements [`Self::read`] alone. One whose pages are not files overrides the page methods.
pub(super) trait Source: Send + Sync {
    /// A whole file, unless it is larger than `limit`.
    fn read(&self, _entry: usize, _limit: Limit) -> Result<Vec<u8>, Error> {
        Err(Error::unreadable("this page is not a file"))
    }

    /// A file to seek in, without reading it where the container allows.
    fn open(&self, entry: usize) -> Result<Blob, Error> {
        Ok(self.read(entry, limits::ENTRY_BYTES)?.into())
    }

    /// Holds a file against its checksum, which [`Self::open`] may have skipped.
    fn verify(&self, _entry: usize) -> Result<(), Error> {
        Ok(())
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

    /// Everything about a page from one reading of it.
    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        let bytes = Arc::new(self.read(entry, limits::ENTRY_BYTES)?);
        let image = Encoded::new(bytes.clone()).map(|image| Box::new(image) as _).map_err(Error::from);
        Ok(LoadedPage { info: file_info_of(&bytes), image, file: PageFile::Own(bytes) })
    }

    /// The words that these pages have in themselves. Several are read at once, since they share their fonts.
    fn texts(&self, entries: &[usize]) -> Vec<Result<PageText, Error>> {
        vec![Ok(PageText::default()); entries.len()]
    }

    /// What tells a page from others of the same hash: for one that is composed, where its pictures lie.
    fn composition(&self, _entry: usize) -> Option<ContentHash> {
        None
    }

    /// Whether [`Self::texts`] may give any.
    fn may_have_text(&self) -> bool {
        false
    }

    /// Whether reading would return without waiting for other files to be unpacked.
    fn is_ready(&self, _entry: usize) -> bool {
        true
    }

    /// Starts the unpacking that makes a file ready.
    fn prepare(&self, _entry: usize) {}

    /// Whether little has to be unpacked to get to the file, from the container's start.
    fn is_near_start(&self, _entry: usize) -> bool {
        true
    }

    /// A key that sorts files into the order in which they are quickest to read. It is empty if any order will do.
    fn storage_order(&self, _entry: usize) -> Vec<usize> {
        Vec::new()
    }

    /// Unpacks as much as may be kept, before it is asked for.
    fn unpack_ahead(&self) {}

    /// How far unpacking has come, from 0 to 1, while it goes on.
    fn progress(&self) -> Option<f32> {
        None
    }
}

/// A page as it was read once: for hashing, checking and packing the very same bytes.
pub struct LoadedPage {
    pub info: FileInfo,
    pub image: Result<Box<dyn PageImage>, Error>,
    pub file: PageFile,
}

/// The image file that holds a page and nothing else.
pub enum PageFile {
    /// The file that [`LoadedPage::info`] describes.
    Own(Arc<Vec<u8>>),
    /// One that lies inside the page, as a scan does in a PDF.
    Embedded(Arc<Vec<u8>>),
    /// There is none, so the page has to be drawn.
    None,
}

/// Where one page or file comes from.
#[derive(Clone)]
pub(super) struct Origin {
    pub source: Arc<dyn Source>,
    pub entry: usize,
}

impl Origin {
    pub fn open(&self) -> Result<Blob, Error> {
        self.source.open(self.entry)
    }

    pub fn is_ready(&self) -> bool {
        self.source.is_ready(self.entry)
    }

    pub fn prepare(&self) {
        self.source.prepare(self.entry);
    }

    pub fn storage_order(&self) -> Vec<usize> {
        self.source.storage_order(self.entry)
    }
}

/// A file's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContentHash([u8; 32]);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

/// What a manifest records of an image file.
pub fn file_info_of(bytes: &[u8]) -> FileInfo {
    FileInfo {
        media_type: picture::Format::sniff(bytes).map(|format| format.media_type().into()),
        size_px: picture::header(Cursor::new(bytes)).ok().map(|header| header.size),
        size_bytes: Some(bytes.len() as u64),
        sha256: Some(ContentHash::of(bytes).to_hex()),
        former_sha256: None,
    }
}

/// What a manifest records of a page that has to be drawn. `contents` has been given all that it is drawn from.
pub(super) fn drawn_page_info(header: Header, contents: Sha256) -> FileInfo {
    FileInfo {
        media_type: Some(header.format.media_type().into()),
        size_px: Some(header.size),
        size_bytes: None,
        sha256: Some(hex::encode(contents.finalize())),
        former_sha256: None,
    }
}

/// Reads a stream that claims to be `claimed` bytes long, and may be lying.
pub(super) fn read_limited(stream: impl io::Read, claimed: u64, limit: Limit) -> Result<Vec<u8>, Error> {
    limit.check(claimed)?;
    let mut bytes = work::large_buffer(claimed as usize);
    bytes.clear();
    work::contain(|| Ok::<_, Error>(io::Read::read_to_end(&mut stream.take(limit.most + 1), &mut bytes)?))?;
    limit.check(bytes.len() as u64)?;
    Ok(bytes)
}
