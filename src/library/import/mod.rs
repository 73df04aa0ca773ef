//! Taking over what was read in other programs. Their files are only read.

mod mcomix;
mod yacreader;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::catalogue::Entry;
use super::index::Index;
use super::{BookmarkedPage, Error, Library, Place, Record, ScanHooks, Scanned, Status};
use crate::book::Direction;
use crate::source::{self, Options};
use crate::work::{self, Progress};

/// Where each program keeps its database, from a folder that someone might name.
const USUAL_PLACES: [&str; 3] = [".yacreaderlibrary/library.ydb", "library.ydb", "library.db"];

/// What another program knows of one book. Pages count from 0.
#[derive(Default)]
struct Foreign {
    path: PathBuf,
    is_read: bool,
    page: Option<usize>,
    /// When it was last read, in milliseconds since 1970, or 0.
    time: u64,
    bookmarks: Vec<usize>,
    is_right_to_left: bool,
    is_favourite: bool,
    lists: Vec<String>,
}

/// What an import did.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    pub program: &'static str,
    /// The books of which the other program had anything to take over.
    pub books: usize,
    /// Of those, the ones that had been read later in Riffle, and keep that.
    pub kept: usize,
    /// The scan of a YACReader library's folder.
    pub scanned: Option<Scanned>,
    /// The books whose bookmarks could not be taken over, and why.
    pub problems: Vec<(PathBuf, String)>,
}

impl std::fmt::Display for Imported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Took over what {} had for {}.", self.program, crate::display::counted(self.books, "book"))?;
        if self.kept > 0 { write!(formatter, " Later progress in Riffle stays for {}.", self.kept) } else { Ok(()) }
    }
}

/// How many pages a book has, and the `href` of those that are marked.
struct PageNames {
    count: usize,
    by_index: HashMap<usize, String>,
}

impl PageNames {
    fn needed_by(book: &Foreign, all: Vec<String>) -> Self {
        let is_needed = |(index, _): &(usize, String)| book.page == Some(*index) || book.bookmarks.contains(index);
        Self { count: all.len(), by_index: all.into_iter().enumerate().filter(is_needed).collect() }
    }
}

impl Foreign {
    fn has_progress(&self) -> bool {
        self.is_read || self.page.is_some()
    }

    fn has_anything(&self) -> bool {
        self.has_progress()
            || !self.bookmarks.is_empty()
            || self.is_right_to_left
            || self.is_favourite
            || !self.lists.is_empty()
    }

    /// The `href` of each of its pages, if a place or a bookmark needs them.
    fn page_names(&self, progress: &Progress) -> Result<Vec<String>, source::Error> {
        if self.page.is_none() && self.bookmarks.is_empty() {
            return Ok(Vec::new());
        }
        let options = Options { cancel: progress.cancel.clone(), ..Options::default() };
        let book = work::contain(|| source::open(&self.path, &options)?.into_book())?;
        Ok(book.book.shown().map(|page| page.name.href()).collect())
    }

    /// Returns false if Riffle's own progress is later, and so stays.
    fn apply(&self, names: &PageNames, record: &mut Record) -> bool {
        for href in self.bookmarks.iter().filter_map(|page| names.by_index.get(page)) {
            record.bookmarks.entry(href.clone()).or_insert_with(BookmarkedPage::plain);
        }
        record.lists.extend(self.lists.iter().cloned());
        record.favourite |= self.is_favourite;
        record.choices.direction = record.choices.direction.or(self.is_right_to_left.then_some(Direction::RightToLeft));
        record.pages = if names.count == 0 { record.pages } else { names.count };
        if !self.has_progress() || record.progressed > self.time {
            return !self.has_progress();
        }
        if let Some(index) = self.page {
            // Without its name, a place is found by its index.
            record.place = Some(Place {
                page: names.by_index.get(&index).cloned().unwrap_or_default(),
                index,
                ..Place::default()
            });
        }
        record.status = if self.is_read || record.status == Status::Read { Status::Read } else { Status::Reading };
        record.progressed = self.time;
        record.opened = record.opened.max(self.time);
        record.is_continued |= self.time > 0;
        true
    }
}

/// Neither locks the file nor makes a journal beside it.
fn open_foreign(path: &Path) -> rusqlite::Result<Connection> {
    let escaped =
        percent_encoding::percent_encode(path.as_os_str().as_encoded_bytes(), percent_encoding::NON_ALPHANUMERIC);
    Connection::open_with_flags(
        format!("file:{escaped}?immutable=1"),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )
}

fn has_table(connection: &Connection, name: &str) -> rusqlite::Result<bool> {
    connection.prepare("SELECT 1 FROM sqlite_master WHERE name = ?")?.exists([name])
}

impl Library {
    /// `path` is a YACReader library's folder or its `library.ydb`, or MComix's `library.db` or the folder of that.
    pub fn import(&self, path: &Path, progress: &Progress, hooks: &ScanHooks<'_>) -> Result<Imported, Error> {
        const NEITHER: &str = "is neither a YACReader library nor MComix's library.db";
        let named = std::fs::canonicalize(path).map_err(|error| Error::refused(path, source::Error::of_path(error)))?;
        let mut places = USUAL_PLACES.iter().map(|place| named.join(place)).chain([named.clone()]);
        let file = places.find(|place| place.is_file()).ok_or_else(|| Error::refused(path, NEITHER))?;
        let unreadable =
            |error: rusqlite::Error| Error::refused(&file, format!("{NEITHER} that can be read ({error})"));
        let connection = open_foreign(&file).map_err(unreadable)?;

        let mut imported = Imported::default();
        let books = if has_table(&connection, "comic_info").map_err(unreadable)? {
            let misplaced = || {
                Error::refused(&file, "is not in its library's .yacreaderlibrary folder, so its books cannot be found")
            };
            let folder = yacreader::folder_of(&file).ok_or_else(misplaced)?;
            let books = yacreader::read(&connection, folder).map_err(unreadable)?;
            self.add_folder(folder)?;
            imported.program = "YACReader";
            imported.scanned = Some(self.scan(progress, hooks)?);
            books
        } else if has_table(&connection, "recent").map_err(unreadable)? {
            let mut books = mcomix::read(&connection).map_err(unreadable)?;
            let bookmarks = file.with_file_name(mcomix::BOOKMARKS);
            imported
                .problems
                .extend(mcomix::add_bookmarks(&bookmarks, &mut books).err().map(|cause| (bookmarks, cause)));
            imported.program = "MComix";
            books
        } else {
            return Err(Error::refused(path, NEITHER));
        };
        self.take_over(books, progress, &mut imported)?;
        Ok(imported)
    }

    fn take_over(&self, mut books: Vec<Foreign>, progress: &Progress, imported: &mut Imported) -> Result<(), Error> {
        books.retain(Foreign::has_anything);
        imported.books = books.len();
        let mut entries = Vec::new();
        let mut page_names = Vec::new();
        let take = |book: &Foreign, names: Result<Vec<String>, source::Error>| {
            let lost = names.as_ref().err().filter(|_| !book.bookmarks.is_empty());
            imported
                .problems
                .extend(lost.map(|error| (book.path.clone(), format!("its bookmarks are left out: {error}"))));
            let entry = Entry::of_path(&std::fs::canonicalize(&book.path).unwrap_or(book.path.clone()));
            let indexed = self.index.read(|connection| Index(connection).entries("path = ?", [entry.path.as_str()]))?;
            entries.push(indexed.into_iter().next().unwrap_or(entry));
            page_names.push(PageNames::needed_by(book, names.unwrap_or_default()));
            Ok::<_, Error>(())
        };
        work::in_order(&books, progress, |book| book.page_names(progress), take)?;
        let kept = RefCell::new(HashSet::new());
        self.change_records(&entries, |index, record| {
            if !books[index].apply(&page_names[index], record) {
                kept.borrow_mut().insert(index);
            }
        })?;
        imported.kept = kept.borrow().len();
        Ok(())
    }
}
