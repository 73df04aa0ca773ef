//! Knowing a book again: by its path, unless another book has taken that, and by its first pages once it has moved.

use std::cell::RefCell;
use std::collections::HashMap;

use super::index::Row;
use super::presence::is_gone;
use super::{Latest, PageHash, Record, Records, StoredPath};
use crate::book::{Name, Page, PageId};
use crate::source::{Location, OpenBook};

const MARKED_PAGES: usize = 3;
/// A marked page that has lost its name is looked for among this many first pages.
const SEARCHED_PAGES: usize = 6;
/// No more pages than this are hashed to find out whether an unknown book is one that has moved.
const MOST_HASHED_PAGES: usize = 32;

/// Which record is a book's.
pub struct Identity {
    /// It is under another path if the book has moved, and new if the book is.
    pub record: Record,
    /// The marks of another book's record, which has to make way for it.
    pub displaces: Option<Vec<PageHash>>,
}

pub fn stored_path(book: &OpenBook) -> StoredPath {
    book.location.path().map(StoredPath::new).unwrap_or_default()
}

/// The records that may be a book's: the one at its path, and those that start with one of its first pages.
pub struct Candidates {
    at_path: Option<Record>,
    alike: Vec<Record>,
}

impl Candidates {
    /// A library that cannot be read is reported, and the book then opens as a new one.
    pub fn find(latest: &Latest, book: &OpenBook) -> Self {
        latest.flush();
        let path = stored_path(book);
        let pages = Hasher::new(book);
        let found = latest.library.read(|records| {
            let at_path = records.get(&path)?;
            let mut alike = Vec::new();
            if at_path.as_ref().is_some_and(|record| pages.is_own(record)) {
                return Ok((at_path, alike));
            }
            let hrefs: Vec<_> = book.book.pages.iter().map(|page| page.name.href()).collect();
            let first_pages = records.first_pages_among(&hrefs)?;
            // An arrangement can make any page the first.
            let is_likely = |&(index, href): &(usize, &String)| {
                first_pages
                    .get(href)
                    .is_some_and(|&was_arranged| was_arranged || index < SEARCHED_PAGES || book.manifest.is_some())
            };
            let mark = |(index, href): (usize, &String)| {
                Some(PageHash { page: href.clone(), sha256: pages.hash(&book.book.pages[index])? })
            };
            for mark in hrefs.iter().enumerate().filter(is_likely).filter_map(mark).take(MOST_HASHED_PAGES) {
                alike.extend(records.starting_with(&mark)?);
            }
            Ok((at_path, alike))
        });
        let (stored, alike) = found.map_err(|error| latest.library.report(error)).unwrap_or_default();
        Self { at_path: latest.or_own(&path, stored), alike }
    }
}

fn new_record(book: &OpenBook) -> Record {
    Record { path: stored_path(book), ..Record::default() }
}

/// The record of a book of which only the first pages are listed, if those suffice to tell it.
pub fn record_of_preview(candidates: &Candidates, book: &OpenBook) -> Option<Record> {
    match &candidates.at_path {
        Some(record) => (record.stamp == book.stamp()).then(|| record.clone()),
        None => (!candidates.alike.iter().any(|record| is_gone(&record.path))).then(|| new_record(book)),
    }
}

pub fn recognise(candidates: &Candidates, book: &OpenBook) -> Identity {
    let pages = Hasher::new(book);
    let at_path = candidates.at_path.as_ref();
    if let Some(record) = at_path.filter(|record| pages.is_own(record)) {
        return Identity { record: record.clone(), displaces: None };
    }
    let has_moved = |record: &&Record| pages.has_moved_from(&record.path, &record.marks);
    let record = match candidates.alike.iter().filter(has_moved).max_by_key(|record| record.changed) {
        Some(record) => {
            let moved = book.location.path().and_then(|path| moved_manifest(record, path));
            Record { manifest: moved.or(record.manifest.clone()), ..record.clone() }
        }
        None => new_record(book),
    };
    Identity { record, displaces: at_path.map(|record| record.marks.clone()) }
}

/// Whether a container is still the one that had these marks, edits and additions aside.
pub fn is_same_container(book: &OpenBook, marks: &[PageHash]) -> bool {
    Hasher::new(book).has_half_of(marks)
}

/// Whether something that was stored with this path and these marks is of the book whose record this is.
pub fn belongs_to(book: &OpenBook, record: &Record, path: &StoredPath, marks: &[PageHash]) -> bool {
    let pages = Hasher::new(book);
    if *path == stored_path(book) || *path == record.path {
        pages.is_same_book(&Record { marks: marks.into(), pages: record.pages, ..Record::default() })
    } else {
        pages.has_moved_from(path, marks)
    }
}

/// Where a manifest that is gone would be, had it moved along with the book.
fn moved_manifest(record: &Record, book: &std::path::Path) -> Option<StoredPath> {
    let before = record.manifest.as_ref()?.to_path();
    let from_book = pathdiff::diff_paths(&before, record.path.to_path().parent()?).filter(|_| !before.exists())?;
    Some(StoredPath::new(&book.parent()?.join(from_book).canonicalize().ok()?))
}

/// The book's first pages with their hashes.
pub fn marks(book: &OpenBook) -> Vec<PageHash> {
    let pages = book.book.shown().take(if book.location == Location::Sample { 0 } else { MARKED_PAGES });
    pages
        .filter_map(|page| Some(PageHash { page: page.name.href(), sha256: book.file_info(page).ok()?.sha256? }))
        .collect()
}

/// The same, or none if they lie deep in a solid archive.
pub(super) fn quick_marks(book: &OpenBook) -> Vec<PageHash> {
    let is_quick = book.has_all_names() && book.book.shown().take(MARKED_PAGES).all(|page| book.is_near_start(page));
    if is_quick { marks(book) } else { Vec::new() }
}

/// Sets aside the record at a scanned container's path, if that is of a book with other pages.
///
/// A scan has only a book's marks and not its pages, so it decides only the cases that are plain from those.
pub(super) fn make_way(records: Records<'_>, row: &Row) -> rusqlite::Result<()> {
    let Some(record) = records.get(&row.entry.path)?.filter(|_| !row.marks.is_empty()) else { return Ok(()) };
    let is_container = row.entry.path.to_path().is_file();
    let shared = record.marks.iter().filter(|mark| row.marks.iter().any(|own| own.sha256 == mark.sha256)).count();
    // With any page in common it may have gained some in front, which opening it tells.
    if is_container && shared == 0 && !record.marks.is_empty() && record.stamp != Some(row.entry.stamp) {
        records.set_aside(&record.path, &record.marks)?;
    }
    Ok(())
}

/// Takes up the record of the same book at a path where it no longer is.
pub(super) fn adopt(records: Records<'_>, row: &Row) -> rusqlite::Result<()> {
    let entry = &row.entry;
    if records.get(&entry.path)?.is_some() {
        return Ok(());
    }
    let mut same = match row.marks.first() {
        Some(first) => records.starting_with(first)?,
        None => Vec::new(),
    };
    same.retain(|record| record.marks == row.marks && (record.pages == entry.pages || entry.pages == 0));
    same.extend(records.of_length(entry.stamp.bytes)?.into_iter().filter(|record| record.stamp == Some(entry.stamp)));
    same.retain(|record| is_gone(&record.path));
    let Some(record) = same.into_iter().max_by_key(|record| record.changed) else { return Ok(()) };

    let manifest = moved_manifest(&record, &entry.path.to_path()).or(record.manifest.clone());
    let moved = records.move_record(record, &entry.path)?;
    records.put(&Record { manifest, ..moved })
}

/// Hashes a book's pages as they are asked about, each once.
struct Hasher<'a> {
    book: &'a OpenBook,
    by_name: std::cell::OnceCell<HashMap<&'a Name, &'a Page>>,
    hashes: RefCell<HashMap<PageId, Option<String>>>,
}

impl<'a> Hasher<'a> {
    fn new(book: &'a OpenBook) -> Self {
        Self { book, by_name: std::cell::OnceCell::new(), hashes: RefCell::default() }
    }

    fn named(&self, href: &str) -> Option<&'a Page> {
        let by_name = self.by_name.get_or_init(|| {
            let pages = self.book.book.pages.iter();
            let former = pages.clone().filter_map(|page| Some((page.former_name.as_ref()?, page)));
            former.chain(pages.map(|page| (&page.name, page))).collect()
        });
        by_name.get(&Name::from_href(href)?).copied()
    }

    fn hash(&self, page: &Page) -> Option<String> {
        self.hashes.borrow_mut().entry(page.id).or_insert_with(|| self.book.file_info(page).ok()?.sha256).clone()
    }

    fn matches(&self, page: &Page, mark: &PageHash) -> bool {
        self.hash(page).as_ref() == Some(&mark.sha256)
    }

    /// Whether the record at the book's path is its own.
    fn is_own(&self, record: &Record) -> bool {
        record.stamp.is_some() && record.stamp == self.book.stamp() || self.is_same_book(record)
    }

    fn has_under_its_name(&self, mark: &PageHash) -> bool {
        self.named(&mark.page).is_some_and(|page| self.matches(page, mark))
    }

    fn has(&self, mark: &PageHash) -> bool {
        self.has_under_its_name(mark)
            || self.book.book.shown().take(SEARCHED_PAGES).any(|page| self.matches(page, mark))
    }

    fn has_moved_from(&self, path: &StoredPath, marks: &[PageHash]) -> bool {
        !marks.is_empty() && marks.iter().all(|mark| self.has_under_its_name(mark)) && is_gone(path)
    }

    /// One page in common may be no more than a credits page.
    fn has_half_of(&self, marks: &[PageHash]) -> bool {
        let needed = marks.len().div_ceil(2);
        marks.iter().filter(|mark| self.has(mark)).take(needed).count() == needed
    }

    /// Whether the book starts with pages of these names, in any format.
    fn starts_as(&self, marks: &[PageHash]) -> bool {
        let stems = marks.iter().map(|mark| Name::from_href(&mark.page).map(|name| name.without_extension()));
        let first_pages = self.book.book.shown().take(marks.len());
        stems.eq(first_pages.map(|page| Some(page.name.without_extension())))
    }

    fn is_same_book(&self, record: &Record) -> bool {
        let marks = &record.marks;
        let book = &self.book.book;
        if !matches!(self.book.location, Location::Folder { .. }) {
            return self.has_half_of(marks);
        }
        // A folder is worked on in place, so any sign will do, and those that cost no reading come first.
        let named = marks.iter().filter(|mark| self.named(&mark.page).is_some()).count();
        let is_recorded =
            |mark: &PageHash| book.pages.iter().any(|page| page.recorded.sha256.as_ref() == Some(&mark.sha256));
        let lost_only_its_start = named == 0 && record.place.as_ref().is_some_and(|it| self.named(&it.page).is_some());
        marks.is_empty()
            || (named == marks.len() || self.starts_as(marks)) && book.shown().count() == record.pages
            || lost_only_its_start
            || marks.iter().any(is_recorded)
            || marks.iter().any(|mark| self.has(mark))
    }
}
