//! Keeping an open book's record in the library up to date.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Reading;
use crate::book::{Book, Mode, Name};
use crate::reader::{Reader, Spot};
use crate::source::ManifestRef;
use crate::store::{Library, PageHash, Place, Record, Stored, StoredPath};

pub struct Memory {
    path: StoredPath,
    /// The record as it was found, which is under another path if the book has moved.
    found: Arc<Record>,
    bookmarks: BTreeSet<String>,
    /// What the reader was last seen at. Only a change from this is saved, so merely opening saves nothing.
    seen: (Mode, Spot),
}

impl Memory {
    pub fn new(path: StoredPath, found: Record) -> Self {
        Self { path, bookmarks: found.bookmarks.clone(), found: Arc::new(found), seen: Default::default() }
    }

    fn change(&self, library: &mut Stored<Library>, change: impl Fn(&mut Record) + Send + 'static) {
        let path = self.path.clone();
        let found = self.found.clone();
        library.change(move |library| change(library.record(&path, &found)));
    }

    /// Notes how to know the book again, and where its manifest is if it has moved with it.
    pub fn note_identity(&self, library: &mut Stored<Library>, marks: Vec<PageHash>) {
        let moved_manifest = self.found.manifest.clone().filter(|_| self.found.path != self.path);
        self.change(library, move |record| {
            record.marks.clone_from(&marks);
            record.manifest = moved_manifest.clone().or(record.manifest.take());
        });
    }

    pub(super) fn settle(&mut self, reader: &Reader) {
        self.seen = (reader.mode(), reader.spot());
    }

    /// The mode when the record was last brought up to date.
    pub(super) fn mode(&self) -> Mode {
        self.seen.0
    }

    pub fn has_bookmark(&self, page: &Name) -> bool {
        !self.bookmarks.is_empty() && self.bookmarks.contains(&page.href())
    }
}

impl Reading {
    /// Puts the book on the shelf, under its present title.
    pub fn shelve(&self, library: &mut Stored<Library>) {
        let title = self.book().metadata.title.clone();
        let pages = self.reader.page_count();
        let on_shelf = self.volume.location.path().is_some();
        self.memory.change(library, move |record| {
            (record.title, record.pages, record.on_shelf) = (title.clone(), pages, on_shelf)
        });
    }

    /// A manifest in the book's own folder rules it without being remembered.
    pub fn note_save(&mut self, ruler: ManifestRef, written: &Book, library: &mut Stored<Library>) {
        self.edit(|editor| {
            editor.change(|book| book.metadata.clone_from(&written.metadata));
            editor.mark_saved(written);
        });
        let remembered =
            (self.volume.location.own_manifest().as_ref() != Some(&ruler.path)).then(|| StoredPath::new(&ruler.path));
        self.memory.change(library, move |record| record.manifest.clone_from(&remembered));
        self.shelve(library);
        self.ruler = Some(ruler);
    }

    pub fn remember(&mut self, library: &mut Stored<Library>) {
        let (mode_before, spot_before) = self.memory.seen;
        let mode = self.reader.mode();
        let spot = self.reader.spot();
        if mode != mode_before {
            self.memory.change(library, move |record| record.note_mode(mode_before, mode));
        }
        if self.reader.has_moved() && spot != spot_before {
            let place = Place { page: self.page(spot.page).name.href(), index: spot.page, share: spot.share };
            self.memory.change(library, move |record| record.place = Some(place.clone()));
        }
        self.memory.settle(&self.reader);
    }

    pub fn has_open_bookmark(&self) -> bool {
        self.reader.open_pages().any(|page| self.is_bookmarked(self.page(page)))
    }

    /// Marks the open spread, or takes its marks away.
    pub fn toggle_bookmark(&mut self, library: &mut Stored<Library>) {
        let adds = !self.has_open_bookmark();
        let pages: Vec<_> = self.reader.open_pages().map(|page| self.page(page).name.href()).collect();
        let apply = move |bookmarks: &mut BTreeSet<String>| match adds {
            true => bookmarks.extend(pages.first().cloned()),
            false => bookmarks.retain(|page| !pages.contains(page)),
        };
        apply(&mut self.memory.bookmarks);
        self.memory.change(library, move |record| apply(&mut record.bookmarks));
    }
}
