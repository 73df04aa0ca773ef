//! The words that were recognised, as an hOCR file for each page, named by the page's hash. So they follow a page that is
//! renamed, moved or packed, and do not stay with one that is scanned again.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Error;
use crate::atomic;
use crate::book::{Mend, Page, PageId};
use crate::source::OpenBook;
use crate::text::{PageText, ocr};

/// A book is known by any of its first pages, so that one which was never recognised need not be hashed throughout.
/// Some of them are still among the first after a cover and front matter have been put in.
const MARKED_PAGES: usize = 8;

/// The stored words of one book.
pub struct Store {
    files: Files,
    was_known: OnceLock<bool>,
    has_been_noted: AtomicBool,
}

/// Where the files are kept.
#[derive(Clone)]
enum Files {
    Folder(PathBuf),
    /// For as long as the book is open.
    Memory(Arc<Mutex<HashMap<String, Vec<u8>>>>),
}

impl Files {
    fn may_have_any(&self) -> bool {
        match self {
            Self::Folder(folder) => folder.is_dir(),
            Self::Memory(files) => !files.lock().is_empty(),
        }
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        match self {
            Self::Folder(folder) => fs::read(folder.join(name)).ok(),
            Self::Memory(files) => files.lock().get(name).cloned(),
        }
    }

    fn write(&self, name: String, bytes: Vec<u8>) -> Result<(), Error> {
        match self {
            Self::Folder(folder) => fs::create_dir_all(folder)
                .and_then(|()| atomic::write(&folder.join(name), &bytes))
                .map_err(|error| Error::Store(folder.display().to_string(), error)),
            Self::Memory(files) => {
                files.lock().insert(name, bytes);
                Ok(())
            }
        }
    }
}

/// What a file ends in, so that a page is recognised again for another language.
fn language_note(language: &str) -> String {
    format!("<!-- {language} -->\n")
}

/// A mended page's words are those of the page as it was seen.
fn file_name(book: &OpenBook, id: PageId, mend: Mend, extension: &str) -> Option<String> {
    let hash = book.hash_of(id)?;
    let crop = mend.crop.to_array().map(|share| format!("-{:.0}", share * 1e4)).concat();
    let mend = if mend == Mend::NONE { String::new() } else { format!("{crop}-{}", mend.quarter_turns) };
    Some(format!("{hash}-{}{mend}.{extension}", book.name_of(id).frame + 1))
}

fn marks(book: &OpenBook) -> impl Iterator<Item = String> {
    book.book.pages.iter().take(MARKED_PAGES).filter_map(|page: &Page| file_name(book, page.id, Mend::NONE, "book"))
}

impl Store {
    /// Without a folder for the user's data, nothing is written to disk.
    pub fn new(data: Option<&Path>) -> Self {
        Self::of(data.map_or_else(|| Files::Memory(Arc::default()), |data| Files::Folder(data.join("text"))))
    }

    /// The same files, for a new reading of the book.
    pub fn renewed(&self) -> Self {
        Self::of(self.files.clone())
    }

    fn of(files: Files) -> Self {
        Self { files, was_known: OnceLock::new(), has_been_noted: AtomicBool::new(false) }
    }

    pub fn knows(&self, book: &OpenBook) -> bool {
        let is_marked = || self.files.may_have_any() && marks(book).any(|mark| self.files.read(&mark).is_some());
        self.has_been_noted.load(Relaxed) || *self.was_known.get_or_init(is_marked)
    }

    fn hocr(&self, book: &OpenBook, page: PageId, mend: Mend) -> Option<Vec<u8>> {
        self.files.read(&self.knows(book).then(|| file_name(book, page, mend, "hocr"))??)
    }

    pub fn read(&self, book: &OpenBook, page: PageId) -> Option<PageText> {
        let read = |mend| ocr::read(&self.hocr(book, page, mend)?).pop().map(|found| found.text);
        // Words that were recognised before the page was cropped still hold. Those of a sideways page are no words.
        let mend = book.mend_of(page);
        let cropped = || Some(read(mend.uncropped())?.mended(Mend::NONE.cropped(mend.uncropped().seen(mend.crop))));
        read(mend).or_else(|| (mend != mend.uncropped()).then(cropped)?)
    }

    pub fn has(&self, book: &OpenBook, page: PageId, language: &str) -> bool {
        let hocr = self.hocr(book, page, book.mend_of(page));
        hocr.is_some_and(|hocr| hocr.ends_with(language_note(language).as_bytes()))
    }

    pub fn note_book(&self, book: &OpenBook) -> Result<(), Error> {
        marks(book).try_for_each(|mark| self.files.write(mark, Vec::new()))?;
        self.has_been_noted.store(true, Relaxed);
        Ok(())
    }

    pub fn keep(&self, book: &OpenBook, page: PageId, language: &str, hocr: &[u8]) -> Result<(), Error> {
        let Some(name) = file_name(book, page, book.mend_of(page), "hocr") else { return Ok(()) };
        self.files.write(name, [hocr, language_note(language).as_bytes()].concat())
    }
}
