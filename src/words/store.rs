//! The words that were recognised, as an hOCR file for each page, named by the page's hash. So they follow a page that is
//! renamed, moved or packed, and do not stay with one that is scanned again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Error;
use crate::atomic;
use crate::book::{Mend, Page, PageId};
use crate::source::OpenBook;
use crate::text::{PageText, ocr};

/// A book is known by any of its first pages, so that one which was never recognised need not be hashed throughout.
const MARKED_PAGES: usize = 3;

/// The stored words of one book.
pub struct Store {
    folder: Option<PathBuf>,
    is_known: OnceLock<bool>,
}

/// What a file ends in, so that a page is recognised again for another language.
fn language_note(language: &str) -> String {
    format!("<!-- {language} -->\n")
}

impl Store {
    pub fn new(data: Option<&Path>) -> Self {
        Self { folder: data.map(|data| data.join("text")), is_known: OnceLock::new() }
    }

    /// A mended page's words are those of the page as it was seen.
    fn path(&self, book: &OpenBook, id: PageId, mend: Mend, extension: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let hash = book.hash_of(id)?;
        let crop = mend.crop.to_array().map(|share| format!("-{:.0}", share * 1e4)).concat();
        let mend = if mend == Mend::NONE { String::new() } else { format!("{crop}-{}", mend.quarter_turns) };
        Some(folder.join(format!("{hash}-{}{mend}.{extension}", book.name_of(id).frame + 1)))
    }

    fn marks(&self, book: &OpenBook) -> impl Iterator<Item = PathBuf> {
        book.book.pages.iter().take(MARKED_PAGES).filter_map(|page: &Page| self.path(book, page.id, Mend::NONE, "book"))
    }

    pub fn knows(&self, book: &OpenBook) -> bool {
        let has_any = || self.folder.as_ref().is_some_and(|folder| folder.is_dir());
        *self.is_known.get_or_init(|| has_any() && self.marks(book).any(|mark| mark.exists()))
    }

    pub fn read(&self, book: &OpenBook, page: PageId) -> Option<PageText> {
        let read = |mend| {
            let bytes = fs::read(self.knows(book).then(|| self.path(book, page, mend, "hocr"))??).ok()?;
            ocr::read(&bytes).pop().map(|found| found.text)
        };
        // Words that were recognised before the page was cropped still hold. Those of a sideways page are no words.
        let mend = book.mend_of(page);
        let cropped = || Some(read(mend.uncropped())?.mended(Mend::NONE.cropped(mend.uncropped().seen(mend.crop))));
        read(mend).or_else(|| (mend != mend.uncropped()).then(cropped)?)
    }

    pub fn has(&self, book: &OpenBook, page: PageId, language: &str) -> bool {
        let bytes = self
            .path(book, page, book.mend_of(page), "hocr")
            .filter(|_| self.knows(book))
            .and_then(|path| fs::read(path).ok());
        bytes.is_some_and(|bytes| bytes.ends_with(language_note(language).as_bytes()))
    }

    pub fn note_book(&self, book: &OpenBook) -> Result<(), Error> {
        self.knows(book);
        self.marks(book).try_for_each(|mark| write(&mark, &[]))
    }

    pub fn keep(&self, book: &OpenBook, page: PageId, language: &str, hocr: &[u8]) -> Result<(), Error> {
        self.path(book, page, book.mend_of(page), "hocr")
            .map_or(Ok(()), |path| write(&path, &[hocr, language_note(language).as_bytes()].concat()))
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| atomic::write(path, bytes));
    written.map_err(|error| Error::Store(folder.display().to_string(), error))
}
