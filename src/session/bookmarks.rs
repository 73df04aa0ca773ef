//! Setting, finding and removing bookmarks. One marks a page or, in a column, the very spot.

use super::{ActiveBook, Dialog, Screen, Session};
use crate::book::{Layout, Page, PageIndex, Position};
use crate::library::Bookmark;
use crate::reader::Spot;

impl<T> ActiveBook<T> {
    pub fn is_bookmarked(&self, page: &Page) -> bool {
        self.record.bookmarks_on(self.book(), page).next().is_some()
    }

    /// The bookmarks on a shown page from the top down, each with its note.
    pub fn bookmarks_on(&self, page: Position) -> impl Iterator<Item = (Spot, &str)> {
        let bookmarks = self.record.bookmarks_on(self.book(), self.page(page));
        bookmarks.map(move |bookmark| (Spot { page, share: bookmark.share }, &*bookmark.note))
    }

    /// The bookmarks that are in sight.
    pub fn open_bookmarks(&self) -> Vec<Spot> {
        let spots_on = |page| self.bookmarks_on(page).map(|(spot, _)| spot);
        if self.reader.layout() != Layout::Scroll {
            return self.reader.open_pages().iter().flat_map(spots_on).collect();
        }
        let area = self.reader.viewport().area;
        let mut in_sight = Vec::new();
        for placed in self.reader.page_layout().resting {
            let depth = |spot: &Spot| placed.page_rect.min.y + spot.share * placed.page_rect.size().y;
            let spots = placed.page.into_iter().flat_map(spots_on);
            in_sight.extend(spots.filter(|spot| (area.min.y - 2.0..area.max.y).contains(&depth(spot))));
        }
        in_sight
    }
}

impl<T: Send + 'static> Session<T> {
    /// Bookmarks what is in sight, or under a grid's cursor, or removes the bookmarks there.
    pub(super) fn toggle_bookmark(&mut self) {
        let Some(book) = self.books.active() else { return };
        if let Screen::Overview(overview) = &self.screen {
            return self.toggle_bookmark_on(overview.cursor(book.book()));
        }
        let reader = &book.reader;
        let here =
            if reader.layout() == Layout::Scroll { reader.spot() } else { Spot::top_of(reader.open_pages().first) };
        self.toggle(book.open_bookmarks(), here);
    }

    pub(super) fn toggle_bookmark_on(&mut self, index: PageIndex) {
        let Some(book) = self.books.active().filter(|book| !book.book()[index].is_hidden) else { return };
        let page = book.position_of(index);
        self.toggle(book.bookmarks_on(page).map(|(spot, _)| spot).collect(), Spot::top_of(page));
    }

    /// A note is the user's work, so a key does not remove one unasked.
    fn toggle(&mut self, present: Vec<Spot>, new: Spot) {
        let Some(book) = self.books.active() else { return };
        let is_noted = |(spot, note): &(Spot, &str)| present.contains(spot) && !note.trim().is_empty();
        let noted = present.iter().flat_map(|spot| book.bookmarks_on(spot.page)).find(is_noted);
        if let Some(note) = noted.map(|(_, note)| note.to_owned()) {
            self.show_dialog(Dialog::RemoveBookmarks(present, note));
        } else if present.is_empty() {
            self.change_bookmarks(new.page, |spots| spots.push(Bookmark { share: new.share, ..Bookmark::default() }));
        } else {
            self.remove_bookmarks(&present);
        }
    }

    pub(super) fn remove_bookmarks(&mut self, removed: &[Spot]) {
        for spot in removed {
            self.change_bookmarks(spot.page, |spots| spots.retain(|bookmark| bookmark.share != spot.share));
        }
    }

    pub(super) fn note_bookmark(&mut self, spot: Spot, note: String) {
        self.change_bookmarks(spot.page, |spots| {
            if let Some(bookmark) = spots.iter_mut().find(|bookmark| bookmark.share == spot.share) {
                bookmark.note = note;
            }
        });
    }

    fn change_bookmarks(&mut self, page: Position, change: impl FnOnce(&mut Vec<Bookmark>)) {
        if let Some(book) = self.books.active_mut().filter(|book| page.0 < book.reader.page_count()) {
            let page = book.page(page).clone();
            book.record.change_bookmarks(book.editor.shared_book(), &page, change, &self.store.records);
        }
    }
}
