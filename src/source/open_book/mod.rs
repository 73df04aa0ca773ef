//! An open book: what it is, what is wrong with it, and the way to each of its pages.
//!
//! Every read and every decode goes through here, so that none can fail, or half succeed, without the book's list of
//! problems hearing of it.

mod arranging;
mod reporter;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arrange::Scope;
use super::blob::Blob;
use super::listing::{Entry, Listing};
use super::origin::{LoadedPage, Origin, Source};
use super::{ContentHash, Error, FileStamp, Location};
use crate::book::{Book, FileInfo, Mend, Name, Page, PageId, Problem, ProblemKind, Problems};
use crate::picture::treat::Treated;
use crate::picture::{Header, PageImage};
use crate::text::PageText;
use crate::work;
use reporter::{Reported, Reporter};

/// A book whose pages can be read, from any thread.
#[derive(Clone)]
pub struct OpenBook {
    pub book: Book,
    pub location: Location,
    /// The page that was asked for by opening its file.
    pub start: Option<PageId>,
    /// The manifest that arranges the book, if it is a file of its own. Saving replaces it.
    pub manifest: Option<ManifestRef>,
    /// Why the book is in natural order although it has a manifest.
    pub manifest_error: Option<Error>,
    pub problems: Arc<Problems>,
    /// Whether it was opened with a password, so that nothing of it may be written unasked.
    pub needed_password: bool,
    /// The pages as they were found, for arranging them anew.
    listing: Arc<Listing>,
    /// Indexed by [`PageId`].
    pub(super) entries: Arc<Vec<Entry>>,
    pub(super) mends: Arc<HashMap<PageId, Mend>>,
    scope: Scope,
}

/// A manifest file, and what it held when it was last read or written.
#[derive(Clone, Debug)]
pub struct ManifestRef {
    pub path: PathBuf,
    pub hash: ContentHash,
    /// Whether the user opened the manifest, rather than the book that it belongs to.
    pub was_named: bool,
}

impl OpenBook {
    /// Whether all of the book was listed.
    pub fn is_whole(&self) -> bool {
        !self.listing.is_partial
    }

    /// Whether its pages can be had only by unpacking those before them.
    pub fn is_solid(&self) -> bool {
        let is_ordered = |origin: &Origin| !origin.storage_order().is_empty();
        self.entries.iter().filter_map(|entry| entry.origin.as_ref().ok()).take(1).any(is_ordered)
    }

    /// Whether the names of all of its files are known. A compressed tar gives them only as it is unpacked.
    pub fn has_all_names(&self) -> bool {
        self.listing.files.as_ref().is_none_or(|files| !files.is_partial)
    }

    /// Whether reading the page unpacks little besides.
    pub fn is_near_start(&self, page: &Page) -> bool {
        self.entries[page.id.0].origin.as_ref().map_or(true, |origin| origin.source.is_near_start(origin.entry))
    }

    /// The cover or, if that lies deep in a solid archive, the first page that does not.
    pub fn quick_cover(&self) -> Option<&Page> {
        let cover = self.book.cover()?;
        [cover].into_iter().chain(self.book.shown()).find(|page| self.is_near_start(page))
    }

    /// The book's `ComicInfo.xml`, or nothing.
    pub fn comicinfo(&self) -> &[u8] {
        &self.listing.comicinfo
    }

    /// The archives, PDFs and JSON files in the book's folder, which may be or describe other books.
    pub fn neighbours(&self) -> &[PathBuf] {
        &self.listing.neighbours
    }

    /// What the book's file was like when it was opened. A folder has none.
    pub fn stamp(&self) -> Option<FileStamp> {
        self.listing.container.as_ref().and_then(Blob::stamp)
    }

    fn reporter(&self, page: PageId) -> Reporter {
        let name = self.entries[page.0].name.clone();
        Reporter { problems: self.problems.clone(), page, name, container: self.listing.container.clone() }
    }

    fn read<T>(&self, page: PageId, read: impl FnOnce(&dyn Source, usize) -> Result<T, Error>) -> Result<T, Error> {
        let origin = self.entries[page.0].origin.as_ref().map_err(Error::clone);
        let result = origin.and_then(|origin| work::contain(|| read(&*origin.source, origin.entry)));
        self.reporter(page).checked(result)
    }

    pub fn header(&self, page: PageId) -> Result<Header, Error> {
        let header = self.read(page, |source, entry| source.header(entry))?;
        Ok(Header { size: self.mend_of(page).size_of(header.size), ..header })
    }

    /// The page as it is mended.
    pub fn image(&self, page: PageId) -> Result<Box<dyn PageImage>, Error> {
        let image = self.read(page, |source, entry| source.image(entry))?;
        Ok(Box::new(Reported {
            image: Treated::mended(image.into(), self.mend_of(page)),
            reporter: self.reporter(page),
        }))
    }

    /// Reads and hashes the whole page, and notes a change from what was recorded of it.
    pub fn file_info(&self, page: &Page) -> Result<FileInfo, Error> {
        let info = self.read(page.id, |source, entry| source.file_info(entry))?;
        self.compare(page, &info);
        Ok(info)
    }

    /// The same, with the page's unmended picture and its file. What an earlier reading found wrong is found again, if it holds.
    pub fn load(&self, page: &Page) -> Result<LoadedPage, Error> {
        self.problems.forget(page.id, &[ProblemKind::Missing, ProblemKind::Unreadable]);
        let loaded = self.read(page.id, |source, entry| source.load(entry))?;
        self.compare(page, &loaded.info);
        let reporter = self.reporter(page.id);
        let image =
            reporter.checked(loaded.image).map(|image| Box::new(Reported { image: image.into(), reporter }) as _);
        Ok(LoadedPage { image, ..loaded })
    }

    pub(super) fn compare(&self, page: &Page, found: &FileInfo) {
        if page.recorded.conflicts_with(found) {
            let problem =
                Problem::of_page(ProblemKind::Changed, page.id, &page.name, "changed since the manifest recorded it");
            self.problems.add(Problem { found: Some(found.clone()), ..problem });
        } else {
            self.problems.forget(page.id, &[ProblemKind::Changed]);
        }
    }

    /// A hash that differs between pages that look different. A failure is left for the reading of the page to report.
    pub fn hash_of(&self, page: PageId) -> Option<String> {
        let Origin { source, entry } = self.entries[page.0].origin.as_ref().ok()?;
        let hash = work::contain(|| source.file_info(*entry)).ok()?.sha256?;
        Some(match source.composition(*entry) {
            Some(composition) => ContentHash::of((hash + &composition.to_hex()).as_bytes()).to_hex(),
            None => hash,
        })
    }

    pub fn name_of(&self, page: PageId) -> &Name {
        &self.entries[page.0].name
    }

    /// Whether any page may have words of its own, or in a file that lies with it.
    pub fn may_have_text(&self) -> bool {
        self.listing.may_have_text()
    }

    pub fn texts(&self, pages: &[PageId]) -> Vec<Result<PageText, Error>> {
        let texts = self.listing.texts(&pages.iter().map(|page| &self.entries[page.0]).collect::<Vec<_>>());
        texts.into_iter().zip(pages).map(|(text, &page)| Ok(text?.mended(self.mend_of(page)))).collect()
    }

    /// Whether the page had a file when the book was opened.
    pub fn has_file(&self, page: PageId) -> bool {
        self.entries[page.0].origin.is_ok()
    }

    /// Whether reading the page would not have to wait for a solid archive.
    pub fn is_ready(&self, page: PageId) -> bool {
        self.entries[page.0].origin.as_ref().map_or(true, |origin| origin.is_ready())
    }

    /// Has a solid archive unpacked as far as the page.
    pub fn prepare(&self, page: PageId) {
        if let Ok(origin) = &self.entries[page.0].origin {
            origin.prepare();
        }
    }

    /// Puts pages into the order in which they are quickest to read one after another.
    pub fn sort_for_reading<T>(&self, items: &mut [T], page_of: impl Fn(&T) -> PageId) {
        items.sort_by_cached_key(|item| {
            self.entries[page_of(item).0].origin.as_ref().map(|origin| origin.storage_order()).ok()
        });
    }

    /// Has as much of a solid archive unpacked as may be kept, for a reader who may jump anywhere.
    pub fn unpack_ahead(&self) {
        if let Some(files) = &self.listing.files {
            files.source.unpack_ahead();
        }
    }

    /// How far the unpacking of a solid archive has come, from 0 to 1, while it goes on.
    pub fn progress(&self) -> Option<f32> {
        self.listing.files.as_ref()?.source.progress()
    }

    /// Whether `path` is the book's archive or one of its pages, under any name.
    pub fn owns(&self, path: &Path) -> bool {
        // Comparing opens both files, and a pipe would wait.
        let is_same =
            |own: &Path| path.is_file() && own.is_file() && same_file::is_same_file(own, path).unwrap_or(false);
        match &self.location {
            Location::Sample => false,
            Location::Container(container) => is_same(container) || self.listing.volumes.iter().any(|own| is_same(own)),
            Location::Folder { path: root, .. } => {
                path.exists()
                    && self.book.pages.iter().filter_map(|page| page.name.path_in(root)).any(|own| is_same(&own))
            }
        }
    }
}
