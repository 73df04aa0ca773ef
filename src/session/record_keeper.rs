//! Keeping an open book's record in the library up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::book::{Adjustments, Book, Mode, Name, Page, Position};
use crate::display::shortened;
use crate::library::identity::Identity;
use crate::library::naming::{self, Naming};
use crate::library::{Bookmark, BookmarkedPage, Field, PageHash, Place, Record, Recorder, Status, StoredPath, now_ms};
use crate::reader::{Reader, Spot};
use crate::source::{FileStamp, Location};

/// Writes what changes about one book to its record, as changes, so that another window's stand too.
pub struct RecordKeeper {
    path: StoredPath,
    /// The record as it was found, with the book's present marks. It is under another path if the book has moved.
    found: Arc<Record>,
    /// The marks of another book whose record is at `path`. That record is set aside before the first change.
    displaces: Option<Vec<PageHash>>,
    /// Where the manifest is now, if the book has moved, until the record has been told.
    moved_manifest: Option<StoredPath>,
    place: Option<Place>,
    /// By `href`.
    bookmarks: BTreeMap<String, BookmarkedPage>,
    adjustments: Adjustments,
    /// As the library or the book's path has it.
    naming: Naming,
    /// Whether the reader was at the end when last seen.
    was_at_end: bool,
    /// Only a change from these is saved, so merely opening saves no place.
    seen_mode: Mode,
    seen_spot: Spot,
}

/// A page's place among those that show the same file, such as the halves of a split scan.
#[derive(Clone, Copy)]
struct Part {
    index: usize,
    last: usize,
}

impl Part {
    fn of(book: &Book, page: &Page) -> Self {
        let mut of_file = book.pages.iter().filter(|other| other.name == page.name);
        let last = of_file.clone().count().saturating_sub(1);
        Self { index: of_file.position(|other| other.id == page.id).unwrap_or(0), last }
    }

    /// A scan that is joined again shows the bookmarks of both halves.
    fn has(self, bookmark: &Bookmark) -> bool {
        bookmark.part.min(self.last) == self.index
    }
}

/// The shown page that has this recorded hash, whatever it is now called, or else this name in any format.
pub fn find_page(book: &Book, href: &str, sha256: Option<&str>, near: Position) -> Option<Position> {
    let name = Name::from_href(href)?;
    let stem = name.without_extension();
    let has_name = |page: &Page| page.answers_to(&name);
    let has_hash =
        |page: &Page| sha256.is_some() && page.recorded.sha256.as_deref() == sha256 && page.name.frame == name.frame;
    book.position_near(|page| has_name(page) && has_hash(page), near)
        .or_else(|| book.position_near(has_hash, near))
        .or_else(|| book.position_near(has_name, near))
        .or_else(|| book.position_near(|page| page.name.without_extension() == stem, near))
}

/// `naming` is what the library or the book's path says.
pub fn named(naming: Naming, book: &Book, record: &Record, path: &StoredPath) -> Naming {
    let described = naming.described_by(&book.metadata, &naming::stem(&path.to_path()));
    described.corrected(&record.correction.clone().unwrap_or_default())
}

impl RecordKeeper {
    pub fn new(path: StoredPath, Identity { record, displaces }: Identity, naming: Naming) -> Self {
        Self {
            moved_manifest: record.manifest.clone().filter(|_| record.path != path),
            path,
            displaces,

            place: record.place.clone(),
            bookmarks: record.bookmarks.clone(),
            adjustments: record.adjustments.clamped(),
            naming,
            was_at_end: false,
            found: Arc::new(record),
            seen_mode: Mode::default(),
            seen_spot: Spot::default(),
        }
    }

    pub fn path(&self) -> &StoredPath {
        &self.path
    }

    /// The book's place in its series, with what it says of itself and what the user has corrected.
    pub fn naming(&self, book: &Book) -> Naming {
        named(self.naming.clone(), book, &self.found, &self.path)
    }

    pub fn marks(&self) -> &[PageHash] {
        &self.found.marks
    }

    fn change(&mut self, library: &Recorder, change: impl Fn(&mut Record) + Send + 'static) {
        library.change(&self.path, &self.found, self.displaces.take(), None, change);
    }

    fn set(&mut self, field: Field, library: &Recorder, change: impl Fn(&mut Record) + Send + 'static) {
        library.change(&self.path, &self.found, self.displaces.take(), Some(field), change);
    }

    /// Notes how to know the book again, and where its manifest is if it has moved with it.
    pub fn note_identity(&mut self, marks: Vec<PageHash>, stamp: Option<FileStamp>, library: &Recorder) {
        // Pages that cannot be read just now say nothing of which book this is.
        if !marks.is_empty() {
            Arc::make_mut(&mut self.found).marks = marks;
        }
        let marks = self.found.marks.clone();
        let moved_manifest = self.moved_manifest.take();
        self.change(library, move |record| {
            record.marks.clone_from(&marks);
            record.stamp = stamp;
            record.manifest = moved_manifest.clone().or(record.manifest.take());
        });
    }

    /// Notes where the arrangement was saved, unless the book finds it there by itself.
    pub fn note_manifest(&mut self, manifest: Option<StoredPath>, library: &Recorder) {
        self.moved_manifest = None;
        self.change(library, move |record| record.manifest.clone_from(&manifest));
    }

    /// Lists the book in Continue reading under its present title, and has the place and bookmarks follow their pages.
    pub fn note_book(&mut self, book: &Book, location: &Location, library: &Recorder) {
        let is_continued = location.path().is_some();
        let opens_by_page = matches!(location, Location::Folder { has_subfolders: false, .. });
        let title = shortened(&book.metadata.title).into_owned();
        let pages = book.shown().count();
        let naming = self.naming(book);
        let series =
            if naming.is_numbered() || self.found.correction.is_some() { naming.series_key() } else { String::new() };
        self.change(library, move |record| {
            record.opened = now_ms();
            record.series.clone_from(&series);
            record.title.clone_from(&title);
            record.pages = pages;
            record.is_continued = is_continued;
            record.opens_by_page = opens_by_page;
        });

        let shown: Vec<_> = book.shown().collect();
        let hidden: Vec<_> = book.pages.iter().filter(|page| page.is_hidden).collect();
        let followed = |href: &String, sha256: &Option<String>, near| {
            let has_hash = |page: &&Page| sha256.is_some() && page.recorded.sha256 == *sha256;
            let found = find_page(book, href, sha256.as_deref(), near).map(|position| shown[position.0]);
            // A hidden page keeps its bookmark, rather than leave it to the page that now has its name.
            let page = found.filter(has_hash).or_else(|| hidden.iter().copied().find(has_hash)).or(found);
            page.map_or((href.clone(), sha256.clone()), |page| (page.name.href(), page.recorded.sha256.clone()))
        };
        let mut bookmarks = BTreeMap::new();
        for (href, page) in &self.bookmarks {
            let (href, sha256) = followed(href, &page.sha256, Position(0));
            // Two pages may have become one, which keeps the notes of both.
            let spots = &mut bookmarks.entry(href).or_insert(BookmarkedPage { sha256, spots: Vec::new() }).spots;
            spots.extend(page.spots.iter().cloned());
            spots.dedup();
        }
        self.set_bookmarks(bookmarks, library);
        if let Some(place) = &self.place {
            let (page, sha256) = followed(&place.page, &place.sha256, Position(place.index));
            let before = self.place.replace(Place { page, sha256, ..place.clone() });
            let after = self.place.clone();
            self.change(library, move |record| {
                // Another window may have read on since.
                if record.place == before {
                    record.place.clone_from(&after);
                }
            });
        }
    }

    /// Takes the reader's state as it is, without saving it.
    pub fn settle(&mut self, reader: &Reader) {
        self.seen_mode = reader.mode();
        self.seen_spot = reader.spot();
    }

    /// `page` is the one at the reader's spot. `is_whole` is false while only the book's first pages are known.
    pub fn remember(&mut self, reader: &Reader, page: &Page, is_whole: bool, library: &Recorder) {
        let before = self.seen_mode;
        let mode = reader.mode();
        if mode != before {
            self.change(library, move |record| record.note_mode(before, mode));
        }
        let spot = reader.spot();
        if reader.has_moved() && spot != self.seen_spot {
            let sha256 = page.recorded.sha256.clone();
            let place = Some(Place { page: page.name.href(), index: spot.page.0, share: spot.share, sha256 });
            self.place.clone_from(&place);
            self.set(Field::Place, library, move |record| {
                record.place.clone_from(&place);
                record.status = if record.status == Status::Read { Status::Read } else { Status::Reading };
                record.is_continued = !record.path.as_str().is_empty();
                record.opened = now_ms();
                record.progressed = record.opened;
            });
        }
        let is_at_end = is_whole && reader.has_finished();
        if !std::mem::replace(&mut self.was_at_end, is_at_end) && is_at_end {
            self.change(library, |record| record.set_status(Status::Read));
        }
        self.settle(reader);
    }

    pub fn adjustments(&self) -> Adjustments {
        self.adjustments
    }

    pub fn adjust(&mut self, adjustments: Adjustments, library: &Recorder) {
        self.adjustments = adjustments;
        self.set(Field::Adjustments, library, move |record| record.adjustments = adjustments);
    }

    /// The bookmarks on one of the book's pages, from the top down.
    pub fn bookmarks_on<'a>(&'a self, book: &Book, page: &Page) -> impl Iterator<Item = &'a Bookmark> + use<'a> {
        // Most books have none, and an `href` takes a while to make.
        let bookmarked = (!self.bookmarks.is_empty()).then(|| self.bookmarks.get(&page.name.href())).flatten();
        let on_file = bookmarked.map(|bookmarked| (&bookmarked.spots, Part::of(book, page)));
        on_file.into_iter().flat_map(|(spots, part)| spots.iter().filter(move |bookmark| part.has(bookmark)))
    }

    /// Adds, removes or rewrites the bookmarks on a page.
    pub fn change_bookmarks(
        &mut self,
        book: &Book,
        page: &Page,
        change: impl FnOnce(&mut Vec<Bookmark>),
        library: &Recorder,
    ) {
        let part = Part::of(book, page);
        let on_file = self.bookmarks.get(&page.name.href()).into_iter().flat_map(|page| page.spots.iter().cloned());
        let (mut own, mut spots): (Vec<_>, Vec<_>) = on_file.partition(|bookmark| part.has(bookmark));
        change(&mut own);
        spots.extend(own.into_iter().map(|bookmark| Bookmark { part: bookmark.part.max(part.index), ..bookmark }));
        spots.sort_by(|a, b| a.share.total_cmp(&b.share));
        let mut bookmarks = self.bookmarks.clone();
        bookmarks.insert(page.name.href(), BookmarkedPage { sha256: page.recorded.sha256.clone(), spots });
        bookmarks.retain(|_, page| !page.spots.is_empty());
        self.set_bookmarks(bookmarks, library);
    }

    fn set_bookmarks(&mut self, bookmarks: BTreeMap<String, BookmarkedPage>, library: &Recorder) {
        let before = std::mem::replace(&mut self.bookmarks, bookmarks.clone());
        if before == bookmarks {
            return;
        }
        let removed: BTreeSet<_> = before.keys().filter(|href| !bookmarks.contains_key(*href)).cloned().collect();
        let mut changed = bookmarks;
        changed.retain(|href, page| before.get(href) != Some(page));
        self.change(library, move |record| {
            record.bookmarks.retain(|href, _| !removed.contains(href));
            record.bookmarks.extend(changed.clone());
        });
    }
}
