//! A book's pages as its container gives them, each with the place that it is read from.

use std::path::PathBuf;
use std::sync::Arc;

use super::Error;
use super::blob::Blob;
use super::files::Files;
use super::origin::{Origin, Source};
use crate::book::{Book, Name, Page, PageId, Problem};
use crate::limits;

/// The result of listing a container, before the manifest that arranges the whole book.
#[derive(Clone, Default)]
pub struct Listing {
    pub book: Book,
    /// Indexed by [`PageId`].
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// All the files of a folder or an archive, pages or not.
    pub files: Option<Arc<Files>>,
    /// The one among them that is the manifest of the whole book, if any is.
    pub own_manifest: Option<Name>,
    /// Its `ComicInfo.xml`, for the fields that a package takes over unread.
    pub comicinfo: Arc<[u8]>,
    /// Other books and JSON files in the book's folder.
    pub neighbours: Vec<PathBuf>,
    /// The file that holds the whole book, if one does.
    pub container: Option<Blob>,
    /// The files that it lies in, if there are several.
    pub volumes: Vec<PathBuf>,
    /// Whether listing stopped short, as the options allowed.
    pub is_partial: bool,
}

/// Where one page is read from, or why it cannot be.
#[derive(Clone)]
pub struct Entry {
    pub name: Name,
    pub origin: Result<Origin, Error>,
    /// Whether only a manifest names it: a placeholder, or a second listing of a page.
    pub is_from_manifest: bool,
}

impl Listing {
    /// The pages of a document that has no files, each under the name that it is packed with.
    pub fn of_drawn_pages(source: Arc<dyn Source>, count: usize) -> Result<Self, Error> {
        let mut listing = Self::default();
        for entry in 0..count {
            let page = Page::named(format!("page-{:04}.png", entry + 1).as_str().into());
            listing.push(page, Ok(Origin { source: source.clone(), entry }))?;
        }
        Ok(listing)
    }

    /// Gives a page its id, without adding it to the book.
    pub fn register(&mut self, entry: Entry) -> PageId {
        self.entries.push(entry);
        PageId(self.entries.len() - 1)
    }

    /// Adds a page at the book's end.
    pub fn push(&mut self, page: Page, origin: Result<Origin, Error>) -> Result<PageId, Error> {
        limits::PAGES.check(self.book.pages.len() as u64 + 1)?;
        let id = self.register(Entry { name: page.name.clone(), origin, is_from_manifest: false });
        self.book.pages.push(Page { id, ..page });
        Ok(id)
    }
}
