//! Following the open book's files, and keeping its record.

use std::collections::HashMap;
use std::sync::Arc;

use super::ActiveBook;
use crate::book::{Book, Name, PageId, ProblemKind};
use crate::library::{Recorder, StoredPath};
use crate::reader::Spot;
use crate::session::editor::Editor;
use crate::source::{ManifestRef, OpenBook};

impl<T> ActiveBook<T> {
    /// Goes from the first pages of a book to all of it, keeping what the reader has done meanwhile.
    pub(in crate::session) fn complete(&mut self, whole: Self) {
        let preview = std::mem::replace(self, whole);
        let before = self.reader.mode();
        self.reader.set_mode(before.with_change(preview.opened_in, preview.reader.mode()));
        self.sync_treatment(before);
        let spot = preview.reader.spot();
        let name = &preview.page(spot.page).name;
        if let Some(page) =
            self.book().position_near(|page| page.name == *name, spot.page).filter(|_| preview.reader.has_moved())
        {
            self.reader.put_at(Spot { page, ..spot });
        }
        let new_ids = preview.book().ids_in(self.book());
        self.loader.inherit(preview.loader, |id| new_ids.get(&id).copied());
    }

    /// Goes on with the book as it now is on disk, and returns the new id of each page that it still has.
    ///
    /// Changes that are not saved are carried over, with their undo steps.
    pub(in crate::session) fn refresh(&mut self, source: Arc<OpenBook>) -> HashMap<PageId, PageId> {
        let open = self.page(self.reader.spot().page).clone();
        let new_ids = if self.editor.is_changed() {
            // The manifest stays as it was last seen, so that saving asks about another program's changes to it.
            self.carry_changes_over(&source)
        } else {
            let new_ids = self.book().ids_in(&source.book);
            self.editor = Editor::new(source.book.clone());
            self.manifest.clone_from(&source.manifest);
            self.source = source;
            new_ids
        };
        let id_of = |name: &Name| self.book().pages.iter().find(|page| page.name == *name).map(|page| page.id);
        // While a book is being copied over, it may be read again with only some of its pages.
        let lost = self.lost_page.clone().filter(|&(_, spot)| spot == self.reader.spot());
        let (name, staying_at) = match lost {
            Some((name, _)) => (name.clone(), id_of(&name)),
            None => (open.name.clone(), new_ids.get(&open.id).copied().or_else(|| id_of(&open.name))),
        };
        self.reader.change_ids(&new_ids);
        self.restart_loader(&new_ids);
        self.lay_out_pages(staying_at);
        self.lost_page = staying_at.is_none().then(|| (name, self.reader.spot()));
        self.record.settle(&self.reader);
        new_ids
    }

    /// A page whose file is gone stays as a placeholder, since the file may come back to its place in the arrangement.
    fn carry_changes_over(&mut self, source: &OpenBook) -> HashMap<PageId, PageId> {
        let present = self.book().ids_in(&source.book);
        let absent = self.book().pages.iter().filter(|page| !present.contains_key(&page.id));
        let (source, placeholders) = source.with_placeholders(absent);
        let mut all_pages = source.book.clone();
        all_pages.pages.extend(placeholders);

        let new_ids = self.book().ids_in(&all_pages);
        self.editor.revise(source.book.clone(), |book| book.rebased_on(&all_pages, |page| source.has_file(page.id)));
        self.source = Arc::new(source);
        new_ids
    }

    /// Brings the record up to date with a book that was just read from disk, or written to it.
    pub(in crate::session) fn update_record(&mut self, library: &Recorder) {
        self.record.note_book(self.editor.shared_book(), &self.source.location, library);
    }

    pub(in crate::session) fn note_save(&mut self, manifest: ManifestRef, written: &Book, library: &Recorder) {
        self.edit(|editor| {
            editor.change(|book| book.metadata.clone_from(&written.metadata));
            editor.mark_saved(written);
        });
        for page in &written.pages {
            self.source.problems.forget(page.id, &[ProblemKind::New, ProblemKind::Renamed]);
        }
        let is_own = self.source.location.own_manifest().as_ref() == Some(&manifest.path);
        self.record.note_manifest((!is_own).then(|| StoredPath::new(&manifest.path)), library);
        self.update_record(library);
        self.manifest = Some(manifest);
    }

    pub(in crate::session) fn remember(&mut self, library: &Recorder) {
        let page = &self.editor.shared_book()[self.index_of(self.reader.spot().page)];
        self.record.remember(&self.reader, page, self.source.is_whole(), library);
    }
}
