//! The cursor and the selection among all of a book's pages, and the edits that act on them.

use std::collections::{BTreeSet, HashMap};

use super::{ActiveBook, Arrange, Selecting};
use crate::book::{Book, Edit, Page, PageId, PageIndex};
use crate::display::shortened;
use crate::turn::Way;

/// The state of the grid of pages.
pub struct Overview {
    pub is_arranging: bool,
    selection: BTreeSet<PageId>,
    cursor: PageIndex,
    /// Where a selection that is extended starts.
    anchor: PageIndex,
}

/// The book may have lost pages since the index was taken.
fn within(index: PageIndex, book: &Book) -> PageIndex {
    index.min(PageIndex(book.pages.len() - 1))
}

impl Overview {
    pub(super) fn new<T>(book: &ActiveBook<T>) -> Self {
        let cursor = book.index_of(book.reader.open_pages().first);
        Self { is_arranging: false, selection: [book.book()[cursor].id].into(), cursor, anchor: cursor }
    }

    pub fn cursor(&self, book: &Book) -> PageIndex {
        within(self.cursor, book)
    }

    pub(super) fn selection(&self) -> &BTreeSet<PageId> {
        &self.selection
    }

    pub fn is_selected(&self, page: PageId) -> bool {
        self.selection.contains(&page)
    }

    /// Keeps the selection through a new reading of the book.
    pub(super) fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.selection = self.selection.iter().filter_map(|id| new_ids.get(id).copied()).collect();
    }

    fn selected<'a>(&self, book: &'a Book) -> Vec<(PageIndex, &'a Page)> {
        let pages = book.pages.iter().enumerate().map(|(index, page)| (PageIndex(index), page));
        pages.filter(|(_, page)| self.is_selected(page.id)).collect()
    }

    /// The title of the chapter that starts at the first selected page, if one does.
    pub(super) fn chapter_title(&self, book: &Book) -> String {
        let heading = self.selected(book).first().and_then(|(_, page)| page.headings.last());
        heading.map(|heading| shortened(&heading.title).into()).unwrap_or_default()
    }

    pub(super) fn select(&mut self, index: PageIndex, how: Selecting, book: &Book) {
        self.cursor = within(index, book);
        self.anchor = if how.extends { within(self.anchor, book) } else { self.cursor };
        let pages = &book.pages[self.anchor.min(self.cursor).0..=self.anchor.max(self.cursor).0];
        let range = pages.iter().map(|page| page.id).collect();
        self.selection = if how.toggles { &self.selection ^ &range } else { range };
    }

    pub(super) fn apply<T>(&mut self, edit: &Edit, book: &mut ActiveBook<T>) {
        book.edit(|editor| editor.change(|book| book.apply(edit, &self.selection)));
        match (edit, self.selected(book.book()).first()) {
            (Edit::MoveBefore(_), Some(&(first, _))) => {
                self.cursor = first;
                self.anchor = first;
            }
            (Edit::Remove, None) => self.select(self.cursor, Selecting::default(), book.book()),
            _ => {}
        }
    }

    /// The commands that act on the selection at once.
    pub(super) fn arrange<T>(&mut self, command: Arrange, book: &mut ActiveBook<T>) {
        if command == Arrange::SelectAll {
            self.selection = book.book().pages.iter().map(|page| page.id).collect();
            return;
        }
        let selected = self.selected(book.book());
        let (Some(&(first, _)), Some(&(last, _))) = (selected.first(), selected.last()) else { return };
        let all = |holds: &dyn Fn(&Page) -> bool| selected.iter().all(|(_, page)| holds(page));
        let edit = match command {
            Arrange::Move(Way::Backward) => Edit::MoveBefore(PageIndex(first.0.saturating_sub(1))),
            Arrange::Move(Way::Forward) => Edit::MoveBefore(PageIndex(last.0 + 2)),
            Arrange::Hide if all(&|page| book.is_missing(page.id)) => Edit::Remove,
            Arrange::Hide => Edit::Hide(!all(&|page| page.is_hidden)),
            Arrange::Cover => Edit::MakeCover,
            Arrange::Pin(side) => Edit::Pin(Some(side).filter(|_| !all(&|page| page.side == Some(side)))),
            Arrange::SelectAll | Arrange::Toggle | Arrange::Chapter | Arrange::Undo | Arrange::Redo => return,
        };
        self.is_arranging = true;
        self.apply(&edit, book);
    }
}
