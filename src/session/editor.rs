//! The book as it is being arranged, with undo.

use std::collections::HashMap;
use std::sync::Arc;

use crate::book::{Book, Page};

/// A save or a new reading of the files goes through every step, on the window's thread.
const MOST_STEPS: usize = 200;
/// Undo keeps whole copies, so a long book gets fewer steps.
const UNDO_PAGES: usize = 500_000;

/// An arrangement, the one that was last saved, and the steps between.
pub struct Editor {
    book: Arc<Book>,
    saved: Arc<Book>,
    undo: Vec<Arc<Book>>,
    redo: Vec<Arc<Book>>,
    is_changed: bool,
}

impl Editor {
    pub fn new(book: Book) -> Self {
        let book = Arc::new(book);
        Self { saved: book.clone(), book, undo: Vec::new(), redo: Vec::new(), is_changed: false }
    }

    /// Every change makes a new one, so its address tells whether it is the same.
    pub fn shared_book(&self) -> &Arc<Book> {
        &self.book
    }

    /// Whether it differs from what was opened or last saved.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    fn swap_in(&mut self, book: Arc<Book>) -> Arc<Book> {
        self.is_changed = book != self.saved;
        std::mem::replace(&mut self.book, book)
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Book)) {
        let mut book = Book::clone(&self.book);
        change(&mut book);
        if book != *self.book {
            let before = self.swap_in(book.into());
            self.undo.push(before);
            let most_steps = MOST_STEPS.min(UNDO_PAGES / self.book.pages.len());
            self.undo.drain(..self.undo.len().saturating_sub(most_steps));
            self.redo.clear();
        }
    }

    pub fn undo(&mut self) {
        if let Some(book) = self.undo.pop() {
            let undone = self.swap_in(book);
            self.redo.push(undone);
        }
    }

    pub fn redo(&mut self) {
        if let Some(book) = self.redo.pop() {
            let redone = self.swap_in(book);
            self.undo.push(redone);
        }
    }

    /// Takes what was recorded of each page into every step, so that undoing cannot forget a hash.
    pub fn mark_saved(&mut self, written: &Book) {
        let records: HashMap<_, _> = written.pages.iter().map(|page| (page.id, &page.recorded)).collect();
        let is_outdated = |page: &Page| records.get(&page.id).is_some_and(|&record| *record != page.recorded);
        for book in self.steps().filter(|book| book.pages.iter().any(is_outdated)) {
            let mut updated = Book::clone(book);
            for page in &mut updated.pages {
                if let Some(&record) = records.get(&page.id) {
                    page.recorded = record.clone();
                }
            }
            *book = updated.into();
        }
        self.set_saved(written.clone());
    }

    /// Takes `saved` for what is on disk, and replaces every step with what `revised` makes of it.
    pub fn revise(&mut self, saved: Book, revised: impl Fn(&Book) -> Book) {
        for book in self.steps() {
            *book = revised(book).into();
        }
        self.set_saved(saved);
    }

    fn steps(&mut self) -> impl Iterator<Item = &mut Arc<Book>> {
        self.undo.iter_mut().chain(&mut self.redo).chain([&mut self.book])
    }

    fn set_saved(&mut self, saved: Book) {
        self.saved = saved.into();
        self.is_changed = self.book != self.saved;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_bounded_and_a_save_copies_none_that_it_leaves_the_same() {
        let mut editor = Editor::new(Book { pages: vec![Page::default()], ..Book::default() });
        for step in 0..2 * MOST_STEPS {
            editor.change(|book| book.metadata.title = step.to_string());
        }
        let steps = editor.undo.clone();
        editor.mark_saved(&editor.shared_book().clone());
        assert_eq!(steps.len(), MOST_STEPS);
        assert!(steps.iter().zip(&editor.undo).all(|(before, after)| Arc::ptr_eq(before, after)));
    }

    #[test]
    fn undoing_past_a_save_is_a_change_but_keeps_the_hashes() {
        let mut editor = Editor::new(Book { pages: vec![Page::default()], ..Book::default() });
        editor.change(|book| book.metadata.title = "New".into());
        let mut written = Book::clone(editor.shared_book());
        written.pages[0].recorded.sha256 = Some("hash".into());
        editor.mark_saved(&written);
        assert!(!editor.is_changed());

        editor.undo();
        let book = editor.shared_book();
        assert!(editor.is_changed() && book.metadata.title.is_empty() && book.pages[0].recorded.sha256.is_some());
        editor.redo();
        assert!(!editor.is_changed());
    }
}
