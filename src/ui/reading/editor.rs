//! The book as it is being arranged, with undo.

use std::sync::Arc;

use crate::book::Book;

/// Undo keeps whole copies, so a long book gets fewer steps.
const UNDO_PAGES: usize = 500_000;

pub struct Editor {
    book: Arc<Book>,
    saved: Book,
    undo: Vec<Book>,
    redo: Vec<Book>,
    is_changed: bool,
}

impl Editor {
    pub fn new(book: Book) -> Self {
        Self { saved: book.clone(), book: book.into(), undo: Vec::new(), redo: Vec::new(), is_changed: false }
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Whether it differs from what was opened or last saved.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub fn unsaved(&self) -> Option<Arc<Book>> {
        self.is_changed.then(|| self.book.clone())
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    fn swap_in(&mut self, book: Book) -> Book {
        self.is_changed = book != self.saved;
        Arc::unwrap_or_clone(std::mem::replace(&mut self.book, book.into()))
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Book)) {
        let mut book = self.book().clone();
        change(&mut book);
        if book != *self.book {
            let before = self.swap_in(book);
            self.undo.push(before);
            self.undo.drain(..self.undo.len().saturating_sub(UNDO_PAGES / self.book.pages.len()));
            self.redo.clear();
        }
    }

    pub fn undo(&mut self) {
        let undone = self.undo.pop().map(|book| self.swap_in(book));
        self.redo.extend(undone);
    }

    pub fn redo(&mut self) {
        let redone = self.redo.pop().map(|book| self.swap_in(book));
        self.undo.extend(redone);
    }

    /// Takes the facts that were written into every step, so that undoing cannot forget a hash.
    pub fn mark_saved(&mut self, written: &Book) {
        let facts: std::collections::HashMap<_, _> =
            written.pages.iter().map(|page| (page.id, &page.recorded)).collect();
        for page in self
            .undo
            .iter_mut()
            .chain(&mut self.redo)
            .chain([Arc::make_mut(&mut self.book)])
            .flat_map(|book| &mut book.pages)
        {
            page.recorded = facts.get(&page.id).map_or(std::mem::take(&mut page.recorded), |&facts| facts.clone());
        }
        self.saved = written.clone();
        self.is_changed = *self.book != self.saved;
    }
}
