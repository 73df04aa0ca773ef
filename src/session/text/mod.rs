//! The open book's words in the window: the pages that have been read, the search, the selection and recognition.

mod commands;
mod search;
mod selection;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use super::ActiveBook;
use crate::book::{Book, PageId, Position};
use crate::geometry::Rect;
use crate::source::OpenBook;
use crate::text::{Link, PageText, Target};
use crate::words::{self, BookText, Outcome};
use crate::work::{self, Progress, Task, Wake};
pub use commands::TextCommand;
use search::FirstHit;
pub use search::{Hit, Search};
use selection::Selection;

/// How a stretch of a page's words is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Hit,
    CurrentHit,
    Selected,
}

type ReadPages = Vec<(PageId, Outcome)>;

/// Tesseract, at work on the book.
struct Recognition {
    task: Task<Result<usize, words::Error>>,
    progress: Progress,
    words: Arc<BookText>,
}

impl Drop for Recognition {
    fn drop(&mut self) {
        self.progress.cancel.cancel();
    }
}

/// What the window knows of the open book's words, and does with them.
#[derive(Default)]
pub struct TextState {
    words: Option<Arc<BookText>>,
    /// The arrangement that positions in here refer to.
    book: Arc<Book>,
    /// Those that lie open or lately did.
    pages: HashMap<PageId, Arc<PageText>>,
    /// Its result is `None` for a book that can have no words.
    reading: Option<Task<Option<ReadPages>>>,
    is_textless: bool,
    has_words: bool,
    /// While the panel for finding is open.
    search: Option<Search>,
    /// What was last looked for, once the panel is closed.
    last_query: String,
    /// Counts the times that the panel has been asked for, so that its field can take the focus.
    times_asked: u64,
    is_selecting: bool,
    selection: Option<Selection>,
    /// The link that the pointer is down on, and its page.
    pressed_link: Option<(Position, Target)>,
    recognition: Option<Recognition>,
}

/// Beyond this many, the words of pages that are out of sight are let go.
const KEPT_PAGES: usize = 32;

impl TextState {
    /// Starts afresh where the book has been read again or rearranged.
    fn sync<T>(&mut self, active: &ActiveBook<T>, data: Option<&Path>, wake: &Wake) {
        if !self.is_of(&active.source) {
            self.words = Some(self.words_of(&active.source, data));
            self.forget_pages();
        } else if Arc::ptr_eq(&self.book, active.editor.shared_book()) {
            return;
        }
        self.book = active.editor.shared_book().clone();
        self.selection = None;
        self.pressed_link = None;
        self.search_again(active, wake);
    }

    fn is_of(&self, source: &Arc<OpenBook>) -> bool {
        self.words.as_ref().is_some_and(|words| Arc::ptr_eq(&words.source, source))
    }

    fn forget_pages(&mut self) {
        self.pages.clear();
        self.reading = None;
        self.is_textless = false;
    }

    fn search_again<T>(&mut self, active: &ActiveBook<T>, wake: &Wake) {
        if let (Some(search), Some(words)) = (&mut self.search, &self.words) {
            *search = Search::start(search.query().into(), FirstHit::Stay, words, active, wake);
        }
    }

    /// Has the open pages' words read, once their pictures are there and nothing moves.
    fn read_open_pages<T>(&mut self, active: &ActiveBook<T>, wake: &Wake) {
        if let Some(result) = self.reading.as_ref().and_then(Task::take_result) {
            self.reading = None;
            self.is_textless = result.is_none();
            for (page, text) in result.into_iter().flatten() {
                let text = text.unwrap_or_default();
                self.has_words |= text.has_words();
                self.pages.insert(page, text);
            }
        }
        let Some(words) = self.words.clone().filter(|_| self.reading.is_none() && !self.is_textless) else { return };
        let open: Vec<_> = active.reader.open_pages().iter().map(|position| active.page(position).id).collect();
        let is_ready = !active.reader.is_moving() && open.iter().all(|&page| active.loader.has_answer(page));
        if !is_ready || open.iter().all(|page| self.pages.contains_key(page)) {
            return;
        }
        if self.pages.len() > KEPT_PAGES && self.selection.is_none() {
            self.pages.clear();
        }
        self.reading = Some(Task::spawn(wake, move || {
            work::yield_to_the_window();
            words.may_have_any().then(|| open.iter().copied().zip(words.read(&open)).collect())
        }));
    }

    /// The way to a book's words. It is the one in use, unless the book has only just been read.
    pub(super) fn words_of(&self, source: &Arc<OpenBook>, data: Option<&Path>) -> Arc<BookText> {
        match &self.words {
            Some(words) if self.is_of(source) => words.clone(),
            Some(earlier) if earlier.source.needed_password == source.needed_password => {
                earlier.renewed(source.clone()).keeping_pages().into()
            }
            _ => BookText::new(source.clone(), data).keeping_pages().into(),
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.reading.is_none() && self.recognition.is_none() && self.search.as_ref().is_none_or(Search::is_finished)
    }

    /// Whether any words have been met in the book so far.
    pub fn has_words(&self) -> bool {
        self.has_words
    }

    /// A page's words, if it lies open and they have been read.
    pub fn of_page(&self, page: PageId) -> Option<&PageText> {
        self.pages.get(&page).map(Arc::as_ref)
    }

    pub fn search(&self) -> Option<&Search> {
        self.search.as_ref()
    }

    pub fn times_asked(&self) -> u64 {
        self.times_asked
    }

    /// Whether a drag selects words rather than takes a leaf.
    pub fn is_selecting(&self) -> bool {
        self.is_selecting
    }

    pub fn has_selection(&self) -> bool {
        self.selection.as_ref().is_some_and(Selection::has_words)
    }

    /// Pages done and pages in all, while words are being recognised.
    pub fn recognised(&self) -> Option<(usize, usize)> {
        self.recognition.as_ref().map(|recognition| recognition.progress.counts())
    }

    /// What is marked on a page, in fractions of its upright picture, from the bottom up.
    pub fn highlights_on(&self, position: Position, page: PageId) -> Vec<(Rect, Highlight)> {
        let mut highlights = self.search.as_ref().map(|search| search.highlights_on(position)).unwrap_or_default();
        if let Some((selection, text)) = self.selection.as_ref().zip(self.of_page(page)) {
            highlights
                .extend(text.rects(selection.on(position, text)).into_iter().map(|rect| (rect, Highlight::Selected)));
        }
        highlights
    }

    /// The link at a point of the screen, and the page that it is on.
    pub fn link_at<T>(&self, active: &ActiveBook<T>, point: Vec2) -> Option<(Position, &Link)> {
        if self.pages.is_empty() || active.reader.is_moving() {
            return None;
        }
        let layout = active.reader.page_layout();
        let placed = layout.resting.iter().find(|placed| placed.sheet.contains(point))?;
        let position = placed.page?;
        let on_page = active.reader.transform_at(position, placed.page_rect).fractions_from_screen(point);
        let links = &self.of_page(active.page(position).id)?.links;
        Some((position, links.iter().rfind(|link| link.rect.contains(on_page))?))
    }
}
