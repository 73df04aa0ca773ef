//! An open book: what it is, and where each page comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ContentHash, Error, Origin, Source};
use crate::book::{Book, FileInfo, Name, Page, PageId};
use crate::picture::{Header, PageImage};
use crate::{limits, manifest, work};

#[derive(Clone, Default)]
pub struct OpenBook {
    pub book: Book,
    pub location: Location,
    /// The page that was asked for by opening its file.
    pub start: Option<PageId>,
    /// The manifest that rules the book, if it is a file of its own.
    pub ruler: Option<ManifestRef>,
    /// Whether it leaves out pictures that lie in the folder's subfolders.
    pub omits_subfolders: bool,
    /// Whether that manifest is what was asked for, rather than found in the book.
    pub is_opened_by_manifest: bool,
    /// Why the book's own manifest could not be applied.
    pub manifest_fault: Option<Error>,
    /// Pages that the manifest does not list.
    pub new_pages: Vec<PageId>,
    /// Parts of the book that had to be left out.
    pub faults: Vec<Error>,
    /// The archives and PDFs in its folder, which are not part of it.
    pub other_books: Vec<PathBuf>,
    /// Its `ComicInfo.xml`, for the fields that a package takes over unread.
    pub comicinfo: Vec<u8>,
    /// Indexed by [`PageId`].
    pub(super) origins: Vec<Result<Origin, Error>>,
    /// The pages as they were before any manifest, once one has been applied.
    pub(super) unarranged: Option<Arc<[(Name, PageId)]>>,
    pub(super) sources: Vec<Arc<dyn Source>>,
}

/// A manifest that rules a book, and what it held when it was last read or written. Saving replaces it.
#[derive(Clone)]
pub struct ManifestRef {
    pub path: PathBuf,
    pub hash: ContentHash,
}

/// Paths are canonical.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Location {
    /// The book that is built into the program.
    #[default]
    Sample,
    Folder {
        path: PathBuf,
        has_subfolders: bool,
    },
    Container(PathBuf),
}

impl Location {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Sample => None,
            Self::Folder { path, .. } | Self::Container(path) => Some(path),
        }
    }

    /// Where a manifest that rules the book by itself would be.
    pub fn own_manifest(&self) -> Option<PathBuf> {
        if let Self::Folder { path, .. } = self { Some(path.join(manifest::FILE_NAME)) } else { None }
    }
}

impl OpenBook {
    pub const OMITS_SUBFOLDERS: &str = "manifest.json leaves out the pictures in the subfolders; to take them in, delete its line \"urn:riffle:subfolders\"";

    /// Gives a page its id, without adding it to the book.
    pub(super) fn enrol(&mut self, origin: Result<Origin, Error>) -> PageId {
        self.origins.push(origin);
        PageId(self.origins.len() - 1)
    }

    pub(super) fn push(&mut self, page: Page, origin: Result<Origin, Error>) -> Result<(), Error> {
        let id = self.enrol(origin);
        self.book.pages.push(Page { id, ..page });
        Ok(limits::PAGES.check(self.book.pages.len() as u64)?)
    }

    fn with_origin<T>(
        &self,
        page: PageId,
        read: impl FnOnce(&dyn Source, usize) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let origin = self.origins[page.0].as_ref().map_err(Error::clone)?;
        work::contain(|| read(&*origin.source, origin.entry))
    }

    pub fn header(&self, page: PageId) -> Result<Header, Error> {
        self.with_origin(page, |source, entry| source.header(entry))
    }

    pub fn image(&self, page: PageId) -> Result<Box<dyn PageImage>, Error> {
        self.with_origin(page, |source, entry| source.image(entry))
    }

    /// Finds the damage that drawing the page would not.
    pub fn verify(&self, page: PageId) -> Result<(), Error> {
        self.with_origin(page, |source, _| source.verify())
    }

    /// Reads and hashes the whole page.
    pub fn file_info(&self, page: PageId) -> Result<FileInfo, Error> {
        self.with_origin(page, |source, entry| source.file_info(entry))
    }

    /// The image file that holds the page, as it is stored. A page that has none of its own is drawn as a PNG.
    pub fn file(&self, page: PageId) -> Result<Vec<u8>, Error> {
        self.with_origin(page, |source, entry| source.read(entry, limits::ENTRY_BYTES))
    }

    /// Whether reading the page would not have to wait for a solid archive.
    pub fn is_ready(&self, page: PageId) -> bool {
        self.origins[page.0].as_ref().map_or(true, |origin| origin.source.is_ready(origin.entry))
    }

    /// How much of a solid archive is unpacked, from 0 to 1, while that goes on.
    pub fn progress(&self) -> Option<f32> {
        self.sources.iter().find_map(|source| source.progress())
    }

    /// Whether `path` is the book's archive or one of its pages, under any name.
    pub fn owns(&self, path: &Path) -> bool {
        // Comparing opens both files, and a pipe would wait.
        let is_same =
            |own: &Path| path.is_file() && own.is_file() && same_file::is_same_file(own, path).unwrap_or(false);
        match &self.location {
            Location::Sample => false,
            Location::Container(container) => is_same(container),
            Location::Folder { path: root, .. } => {
                path.exists()
                    && self.book.pages.iter().filter_map(|page| page.name.path_in(root)).any(|own| is_same(&own))
            }
        }
    }
}
