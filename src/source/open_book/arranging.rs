//! Making an open book of a listing, and another of the same files in another arrangement.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::{ManifestRef, OpenBook};
use crate::book::{Book, Mend, Page, PageId, Problem, ProblemKind, Problems};
use crate::source::arrange::{self, Scope};
use crate::source::identify::ManifestFile;
use crate::source::listing::{Entry, Listing};
use crate::source::{Error, Location};

impl OpenBook {
    pub(in crate::source) fn unarranged(listing: Listing, location: Location) -> Self {
        let listing = Arc::new(listing);
        let mut book = Self {
            book: Book::default(),
            location,
            start: None,
            needed_password: false,
            manifest: None,
            manifest_error: None,
            problems: Arc::default(),
            entries: Arc::default(),
            mends: Arc::default(),
            listing: listing.clone(),
            scope: Scope::default(),
        };
        book.take_pages(listing.book.clone(), listing.entries.clone(), listing.problems.clone());
        book
    }

    fn take_pages(&mut self, book: Book, entries: Vec<Entry>, problems: Vec<Problem>) {
        self.mends = Arc::new(
            book.pages.iter().filter(|page| page.mend != Mend::NONE).map(|page| (page.id, page.mend)).collect(),
        );
        self.book = book;
        self.entries = entries.into();
        self.problems = Arc::default();
        for problem in problems {
            self.problems.add(problem);
        }
        for page in &self.book.pages {
            if let Err(error) = &self.entries[page.id.0].origin {
                self.reporter(page.id).failure(error);
            }
        }
    }

    pub(in crate::source) fn arranged_within(&self, book: Book, scope: Scope) -> Result<Self, Error> {
        let mut listing = Listing::clone(&self.listing);
        arrange::by_manifest(&mut listing, book, &scope)?;
        let mut arranged = Self {
            book: Book::default(),
            location: self.location.clone(),
            manifest: self.manifest.clone(),
            manifest_error: self.manifest_error.clone(),
            problems: Arc::default(),
            listing: self.listing.clone(),
            entries: Arc::default(),
            mends: Arc::default(),
            scope,
            start: self.start,
            needed_password: self.needed_password,
        };
        arranged.take_pages(listing.book, listing.entries, listing.problems);
        Ok(arranged)
    }

    /// The same files in the order, and with the details, of `book`, whose pages are matched by name.
    pub(in crate::source) fn arranged_as(&self, book: Book) -> Result<Self, Error> {
        self.arranged_whole(book, self.scope.clone())
    }

    fn arranged_whole(&self, book: Book, scope: Scope) -> Result<Self, Error> {
        let arranged = self.arranged_within(book, scope)?;
        if arranged.book.cover().is_some() { Ok(arranged) } else { Err(Error::NoPages) }
    }

    /// The same files as a manifest elsewhere arranges them. If it cannot, the book stays as it is and has a problem.
    pub fn arranged_by(self, manifest: &Path) -> Self {
        self.try_arranged_by(manifest).unwrap_or_else(|error| {
            self.problems.add(Problem::of_book(ProblemKind::BrokenManifest, error.within(manifest.display())));
            self
        })
    }

    /// The book may have moved, but the manifest must not lead to another.
    fn try_arranged_by(&self, manifest: &Path) -> Result<Self, Error> {
        let file = ManifestFile::read(manifest)?;
        let is_elsewhere = |named: &Path| Some(named) != self.location.path() && Some(named) != file.path.parent();
        if let Some(other) = file.location().ok().as_ref().and_then(Location::path).filter(|named| is_elsewhere(named))
        {
            return Err(Error::OtherBook(other.into()));
        }
        let reference = ManifestRef { path: manifest.into(), hash: file.hash, was_named: false };
        let scope = self.scope.clone().with_file(&file);
        Ok(Self { manifest: Some(reference), manifest_error: None, ..self.arranged_whole(file.manifest.book, scope)? })
    }

    /// The same book, with a placeholder for each of these pages. It is among the returned pages, but not in `book`.
    pub fn with_placeholders<'a>(&self, absent: impl Iterator<Item = &'a Page>) -> (Self, Vec<Page>) {
        let mut entries = self.entries.to_vec();
        let problems = Problems::clone(&self.problems);
        let origins: HashMap<_, _> =
            self.entries.iter().filter_map(|entry| Some((&entry.name, entry.origin.as_ref().ok()?))).collect();
        let mut placeholders = Vec::new();
        for page in absent {
            let id = PageId(entries.len());
            // The second half of a scan that was split has the first one's file.
            let origin = origins.get(&page.name).map_or(Err(Error::Missing), |&origin| Ok(origin.clone()));
            if origin.is_err() {
                problems.add(Problem::of_page(ProblemKind::Missing, id, &page.name, Error::Missing));
            }
            entries.push(Entry { name: page.name.clone(), origin, is_from_manifest: true });
            placeholders.push(Page { id, ..page.clone() });
        }
        (Self { entries: entries.into(), problems: problems.into(), ..self.clone() }, placeholders)
    }
}
