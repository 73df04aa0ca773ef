//! A book's pages as its container gives them, each with the place that it is read from.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::Error;
use super::blob::Blob;
use super::files::Files;
use super::origin::{Origin, Source};
use super::sidecars::Sidecars;
use crate::book::{Book, Name, Page, PageId, Problem, ProblemKind};
use crate::text::PageText;
use crate::xml::Document;
use crate::{limits, work};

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
    /// The words that were met while listing, by the page's name.
    pub lettering: HashMap<Name, PageText>,
    pub sidecars: Arc<Sidecars>,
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

pub fn drawn_page_name(index: usize) -> Name {
    format!("page-{:04}.png", index + 1).as_str().into()
}

impl Listing {
    /// The pages of a document that has no files, each under the name that it is packed with.
    pub fn of_drawn_pages(source: Arc<dyn Source>, count: usize) -> Result<Self, Error> {
        let mut listing = Self::default();
        for entry in 0..count {
            listing.push(Page::named(drawn_page_name(entry)), Ok(Origin { source: source.clone(), entry }))?;
        }
        Ok(listing)
    }

    /// An EPUB's own XHTML files are no recognised words.
    fn files_for_sidecars(&self) -> Option<&Arc<Files>> {
        self.files.as_ref().filter(|files| super::epub::root_of(files).is_none())
    }

    pub fn may_have_text(&self) -> bool {
        let mut origins = self.entries.iter().filter_map(|entry| entry.origin.as_ref().ok());
        !self.lettering.is_empty()
            || origins.any(|origin| origin.source.may_have_text())
            || self.sidecars.exist(self.files_for_sidecars(), &self.entries)
    }

    /// The words of these pages: their own, or else those of a file that lies with them.
    pub fn texts(&self, pages: &[&Entry]) -> Vec<Result<PageText, Error>> {
        let source_of =
            |entry: &Entry| entry.origin.as_ref().ok().map(|origin| Arc::as_ptr(&origin.source).cast::<()>());
        let own = pages.chunk_by(|a, b| source_of(a) == source_of(b)).flat_map(|run| {
            let entries: Vec<_> = run.iter().filter_map(|page| Some(page.origin.as_ref().ok()?.entry)).collect();
            let Ok(origin) = &run[0].origin else { return vec![Ok(PageText::default()); run.len()] };
            work::contain(|| Ok(origin.source.texts(&entries))).unwrap_or_else(|error| vec![Err(error); run.len()])
        });
        let names: Vec<_> = pages.iter().map(|page| &page.name).collect();
        let beside = self.sidecars.read(self.files_for_sidecars(), &self.entries, &names);
        let choose =
            |((own, beside), name): ((Result<PageText, Error>, _), &Name)| match (own, self.lettering.get(name)) {
                (_, Some(lettering)) => Ok(lettering.clone()),
                (Ok(own), None) if !own.has_words() && own.links.is_empty() => beside,
                (own, None) => own.map_err(|error| error.within(name)),
            };
        own.zip(beside).zip(names).map(choose).collect()
    }

    /// Adds a problem if this XML file breaks off.
    pub fn note_if_cut(&mut self, name: &Name, xml: &[u8]) {
        if Document::parse(xml).is_cut {
            self.problems.push(Problem::of_file(ProblemKind::Damaged, name, Error::CutXml));
        }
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
