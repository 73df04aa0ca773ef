//! Changing the open book's arrangement.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::ActiveBook;
use crate::book::{Book, Edit, Layout, Metadata, Mode, Page, PageId, PageIndex, Problem};
use crate::reader::ShownPage;
use crate::session::editor::Editor;
use crate::source::OpenBook;

impl<T> ActiveBook<T> {
    /// Changes the book through the editor, and stays at the same page, or the next if that is now hidden.
    pub(in crate::session) fn edit(&mut self, change: impl FnOnce(&mut Editor)) {
        let id = self.page(self.reader.spot().page).id;
        change(&mut self.editor);
        self.lay_out_pages(Some(id));
    }

    /// Goes on with a source that has more ids than this one.
    pub(in crate::session) fn take_source(&mut self, source: OpenBook) {
        self.source = Arc::new(source);
        self.restart_loader(&self.book().pages.iter().map(|page| (page.id, page.id)).collect());
    }

    pub(in crate::session) fn show_uncropped(&mut self, shows_uncropped: bool) {
        if std::mem::replace(&mut self.shows_uncropped, shows_uncropped) != shows_uncropped {
            self.edit(|_| {});
        }
    }

    /// Has the source give each page as it is now mended. The others keep their pictures and shapes.
    fn sync_mends(&mut self) {
        let wanted = |page: &Page| (page.id, if self.shows_uncropped { page.mend.uncropped() } else { page.mend });
        let mends = self.book().pages.iter().map(wanted);
        let same: HashMap<_, _> =
            mends.clone().filter(|&(id, mend)| self.source.mend_of(id) == mend).map(|(id, _)| (id, id)).collect();
        if same.len() < self.book().pages.len() {
            self.source = Arc::new(self.source.with_mends(mends));
            self.reader.change_ids(&same);
            self.restart_loader(&same);
        }
    }

    pub(super) fn lay_out_pages(&mut self, staying_at: Option<PageId>) {
        self.sync_mends();
        self.index_pages();
        let index = self.book().pages.iter().position(|page| Some(page.id) == staying_at);
        let position = index.map_or(self.reader.spot().page, |index| self.position_of(PageIndex(index)));
        self.reader.replace_pages(ShownPage::all_of(self.book()), position);
    }

    /// The reader takes up a direction or a layout that the book is given.
    pub(in crate::session) fn set_metadata(&mut self, metadata: Metadata) {
        let direction = metadata.direction;
        self.edit_metadata(|editor| editor.change(|book| book.metadata = metadata));
        self.reader.set_mode(Mode { direction, ..self.reader.mode() });
    }

    /// An edit, or an undo or redo, that may change the book's direction or layout, which the reader then follows.
    pub(in crate::session) fn edit_metadata(&mut self, change: impl FnOnce(&mut Editor)) {
        let before = self.editor.shared_book().clone();
        self.edit(change);
        let after = &self.book().metadata;
        let mut mode = self.reader.mode();
        if after.direction != before.metadata.direction {
            mode.direction = after.direction;
        }
        if after.is_scrolled != before.metadata.is_scrolled {
            mode.is_webtoon = after.is_scrolled == Some(true);
            match after.is_scrolled {
                Some(true) => mode.layout = Layout::Scroll,
                _ if before.metadata.is_scrolled == Some(true) => mode.layout = Layout::Spread,
                Some(false) if mode.layout == Layout::Scroll => mode.layout = Layout::Spread,
                Some(false) | None => {}
            }
        }
        self.reader.set_mode(mode);
    }

    /// Records one changed page as it was found.
    pub(in crate::session) fn accept(&mut self, change: &Problem) {
        let record = |book: &mut Book| {
            let page = book.pages.iter_mut().find(|page| Some(page.id) == change.page);
            if let (Some(page), Some(found)) = (page, &change.found) {
                page.recorded = found.clone();
            }
        };
        self.edit(|editor| editor.change(record));
    }

    pub(in crate::session) fn remove_missing_pages(&mut self) {
        let missing: BTreeSet<_> =
            self.book().pages.iter().map(|page| page.id).filter(|&id| self.is_missing(id)).collect();
        self.edit(|editor| editor.change(|book| book.apply(&Edit::Remove, &missing)));
    }

    /// Takes up the arrangement of a draft, as one step. Returns how many of its pages the book no longer has.
    pub(in crate::session) fn restore(&mut self, drafted: &Book) -> usize {
        // The second half of a scan that the draft splits needs an id of its own.
        let mut current = self.book().clone();
        let found = drafted.ids_in(&current);
        let names: HashSet<_> = current.pages.iter().map(|page| &page.name).collect();
        let halves = drafted.pages.iter().filter(|page| !found.contains_key(&page.id) && names.contains(&page.name));
        let (source, halves) = self.source.with_placeholders(halves);
        if !halves.is_empty() {
            current.pages.extend(halves);
            self.take_source(source);
        }
        let found = drafted.ids_in(&current);
        let restored = drafted.rebased_on(&current, |page| !self.is_missing(page.id));
        self.edit_metadata(|editor| editor.change(|book| *book = restored));
        drafted.pages.iter().filter(|page| !found.contains_key(&page.id)).count()
    }
}
