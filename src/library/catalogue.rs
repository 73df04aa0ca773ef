//! All of the library's books at one moment, in memory, in their series and with what the user made of each.
//!
//! Searching and sorting 50,000 of these takes less than a frame, so nothing asks the database twice.

use std::collections::{BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::index::{Condition, Index};
use super::naming::{self, Naming, Surroundings};
use super::{CoverSource, Error, Library, Record, Records, State, Status, StoredPath};
use crate::book::{Name, order};
use crate::source::FileStamp;

/// The books outside the library that are listed, last read first.
const MOST_LOOSE: usize = 500;

/// One book.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub path: StoredPath,
    /// For loose pages among other books, the page by which they are opened.
    pub first_page: Option<StoredPath>,
    pub stamp: FileStamp,
    /// In milliseconds since 1970.
    pub added: u64,
    pub condition: Condition,
    /// Whether its file is out of reach just now.
    pub is_away: bool,
    /// 0 while it is not known.
    pub pages: usize,
    pub naming: Naming,
    pub series_key: String,
    /// All that a search looks through, folded.
    pub words: String,
    /// False for a book that was only opened.
    pub is_in_library: bool,
    pub state: State,
}

/// The books of one series.
#[derive(Clone, Debug)]
pub struct Series {
    /// Indices of the catalogue's books, in reading order.
    pub books: Range<usize>,
    pub unread: usize,
    /// Its own picture, if its folder has one.
    pub poster: Option<CoverSource>,
}

/// The library at one moment.
#[derive(Default)]
pub struct Catalogue {
    /// The library's by series and in reading order, and then those that were only opened.
    pub books: Vec<Entry>,
    pub series: Vec<Series>,
    pub folders: Vec<PathBuf>,
    pub lists: BTreeSet<String>,
    /// Each book's index, by the id of its cover.
    by_cover: HashMap<u64, usize>,
}

/// The words of a search, each of which has to be found.
#[derive(Default)]
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        let words = naming::fold(text);
        let unpadded = |word: &str| {
            if word.bytes().all(|it| it.is_ascii_digit()) { naming::without_leading_zeros(word) } else { word.into() }
        };
        Self(words.split_whitespace().map(unpadded).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn finds(&self, words: &str) -> bool {
        self.0.iter().all(|word| words.contains(word.as_str()))
    }
}

/// The book that a path stands for. A picture's is its folder.
pub(super) fn book_at(path: &Path) -> &Path {
    let is_page = crate::picture::is_extension(&Name::of_file(path).extension());
    path.parent().filter(|_| is_page).unwrap_or(path)
}

/// A number that stays the same while a cover does. One that failed while its book was away is tried again.
fn cover_id(path: &StoredPath, stamp: FileStamp, is_away: bool) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    (path, stamp, is_away).hash(&mut hasher);
    hasher.finish()
}

impl Entry {
    /// A book that no scan has read, as far as its path tells. Loose pages are named by the first of them.
    pub fn of_path(path: &Path) -> Self {
        let book = book_at(path);
        let naming = Naming::of_path(book, Surroundings::default());
        Self {
            path: StoredPath::new(book),
            first_page: (book != path).then(|| StoredPath::new(path)),
            series_key: naming.series_key(),
            words: naming::fold(&naming::stem(book)),
            naming,
            ..Self::default()
        }
    }

    pub fn opens_at(&self) -> PathBuf {
        self.first_page.as_ref().unwrap_or(&self.path).to_path()
    }

    pub fn cover(&self) -> CoverSource {
        let stamp = self.is_in_library.then_some(self.stamp);
        CoverSource { path: self.path.clone(), opens_at: self.opens_at(), stamp, is_poster: false }
    }

    /// What [`Catalogue::cover`] knows its cover by.
    pub fn cover_id(&self) -> u64 {
        cover_id(&self.path, self.stamp, self.is_away)
    }

    /// How much has been read, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.state.page as f32 / self.pages.max(1) as f32).min(1.0)
    }

    pub(super) fn take_state(&mut self, state: State) {
        if let Some(correction) = &state.correction {
            self.naming = std::mem::take(&mut self.naming).corrected(correction);
            self.series_key = self.naming.series_key();
            self.words = format!(
                "{} {}",
                self.words,
                naming::fold(&format!("{} {}", self.naming.label(), self.naming.subtitle))
            );
        }
        self.pages = if self.pages == 0 { state.pages } else { self.pages };
        self.state = state;
    }

    /// The order of series, and of the books in each.
    pub(super) fn cmp_for_reading(&self, other: &Self) -> std::cmp::Ordering {
        let by_name = |entry: &Self| order::sort_key(&Name::from_path(&entry.path.to_path()));
        let in_series = || self.naming.cmp_in_series(&other.naming).then_with(|| by_name(self).cmp(&by_name(other)));
        self.series_key.cmp(&other.series_key).then_with(in_series)
    }
}

impl Library {
    /// Reads all of it. `others` are books outside it that are to be listed too.
    pub fn catalogue(&self, others: &[PathBuf]) -> Result<Catalogue, Error> {
        let (mut books, posters) =
            self.index.read(|connection| Ok((Index(connection).entries("1", [])?, Index(connection).posters()?)))?;
        let in_library = books.len();
        let known: std::collections::HashSet<_> =
            books.iter().map(|entry| &entry.path).filter(|_| !others.is_empty()).collect();
        let others: Vec<_> =
            others.iter().map(|path| Entry::of_path(path)).filter(|entry| !known.contains(&entry.path)).collect();
        books.extend(others);

        let (folders, states, loose) = self.read(|records| {
            let places: HashMap<_, _> =
                books.iter().enumerate().map(|(index, entry)| (entry.path.as_str(), index)).collect();
            let mut states = Vec::new();
            let mut loose = Vec::new();
            records.each_state(|path, state| match places.get(path) {
                Some(&index) => states.push((index, state)),
                None if state.is_continued || state.is_favourite || !state.lists.is_empty() => {
                    loose.push((path.to_owned(), state))
                }
                None => {}
            })?;
            Ok((records.folders()?, states, loose_entries(records, loose)?))
        })?;
        for (index, state) in states {
            books[index].take_state(state);
        }
        books[..in_library].sort_by(Entry::cmp_for_reading);
        let series = series_among(&books[..in_library], &posters);
        books.extend(loose);
        let lists = books.iter().flat_map(|entry| &entry.state.lists).cloned().collect();
        let by_cover = books.iter().map(Entry::cover_id).zip(0..).collect();
        Ok(Catalogue { books, series, folders, lists, by_cover })
    }

    /// Changes the records of these books, each with its index among them. One that has none gets one, by which it is
    /// known again after a move.
    pub fn change_records(&self, entries: &[Entry], change: impl Fn(usize, &mut Record)) -> Result<(), Error> {
        let marks = self.index.read(|connection| {
            entries.iter().map(|entry| Index(connection).marks(&entry.path)).collect::<Result<Vec<_>, _>>()
        })?;
        self.write(|records| {
            for (index, (entry, marks)) in entries.iter().zip(&marks).enumerate() {
                let is_container = entry.is_in_library && entry.first_page.is_none() && !entry.path.to_path().is_dir();
                let template = Record {
                    path: entry.path.clone(),
                    title: entry.naming.label(),
                    pages: entry.pages,
                    marks: marks.clone(),
                    stamp: is_container.then_some(entry.stamp),
                    ..Record::default()
                };
                records.change(&entry.path, &template, |record| change(index, record))?;
            }
            Ok(())
        })
    }
}

/// The books that were opened from outside the library, or that have left it.
fn loose_entries(records: Records<'_>, mut loose: Vec<(String, State)>) -> rusqlite::Result<Vec<Entry>> {
    loose.sort_by_key(|(_, state)| (!state.is_favourite && state.lists.is_empty(), std::cmp::Reverse(state.opened)));
    let entry = |(path, state): (String, State)| {
        let path = StoredPath::from_stored(path);
        let record = records.get(&path)?.unwrap_or_default();
        let mut entry = Entry { is_away: super::presence::is_gone(&path), ..Entry::of_path(&path.to_path()) };
        entry.first_page = record.opening_page().map(|file| StoredPath::new(&file));
        let title = record.title;
        if !entry.naming.is_numbered() && !title.is_empty() {
            entry.words = format!("{} {}", entry.words, naming::fold(&title));
            entry.naming.series = title;
        }
        entry.take_state(state);
        Ok(entry)
    };
    loose.into_iter().take(MOST_LOOSE).map(entry).collect()
}

fn series_among(books: &[Entry], posters: &HashMap<String, (StoredPath, u64)>) -> Vec<Series> {
    let mut start = 0;
    let series = |books: &[Entry]| {
        let poster = (!posters.is_empty()).then(|| posters.get(&naming::key(&books[0].naming.series))).flatten();
        let is_beside = |path: &StoredPath| {
            path.to_path().parent().is_some_and(|folder| books[0].path.to_path().starts_with(folder))
        };
        let poster = poster.filter(|(path, _)| is_beside(path)).map(|(path, modified)| CoverSource {
            path: path.clone(),
            opens_at: path.to_path(),
            stamp: Some(FileStamp { bytes: 0, modified: *modified }),
            is_poster: true,
        });
        start += books.len();
        Series {
            books: start - books.len()..start,
            unread: books.iter().filter(|entry| entry.state.status != Status::Read).count(),
            poster,
        }
    };
    books.chunk_by(|a, b| a.series_key == b.series_key).map(series).collect()
}

impl Catalogue {
    /// What [`Self::cover`] knows a series' own picture by, if it has one.
    pub fn poster_id(&self, series: &Series) -> Option<u64> {
        let poster = series.poster.as_ref()?;
        Some(cover_id(&poster.path, poster.stamp.unwrap_or_default(), self.books[series.books.start].is_away))
    }

    /// Where a book's cover or a series' own picture comes from.
    pub fn cover(&self, id: u64) -> Option<CoverSource> {
        match self.by_cover.get(&id) {
            Some(&book) => Some(self.books[book].cover()),
            None => self.series.iter().find(|series| self.poster_id(series) == Some(id))?.poster.clone(),
        }
    }

    /// The series that has the book at this index, if it is in the library.
    pub fn series_of(&self, book: usize) -> Option<&Series> {
        self.series.get(self.series.partition_point(|series| series.books.end <= book))
    }

    /// The books that are being read, and the next of each series whose last one was finished, the latest first.
    ///
    /// Each comes with the book that put it there.
    pub fn continuing(&self) -> Vec<(usize, usize)> {
        let mut opened: Vec<_> = (0..self.books.len()).filter(|&index| self.books[index].state.opened > 0).collect();
        opened.sort_by_key(|&index| std::cmp::Reverse(self.books[index].state.opened));
        let mut met = std::collections::HashSet::new();
        let mut listed = std::collections::HashSet::new();
        let mut continuing = Vec::new();
        for index in opened {
            let entry = &self.books[index];
            let is_latest = met.insert(&entry.series_key);
            let later = self.series_of(index).map_or(0..0, |series| index + 1..series.books.end);
            let offered = match entry.state.status {
                _ if !entry.state.is_continued => None,
                Status::Read if entry.is_in_library => {
                    later.filter(|_| is_latest).find(|&next| self.books[next].state.status != Status::Read)
                }
                _ => Some(index),
            };
            continuing.extend(offered.filter(|&offered| listed.insert(offered)).map(|offered| (offered, index)));
        }
        continuing
    }
}
