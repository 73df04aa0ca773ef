//! What is remembered of each book. Pages are named by their `href`, which survives added pages.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use crate::book::{Direction, Fit, Layout, Mode, path_from_bytes};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Library {
    pub books: Vec<Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub path: StoredPath,
    pub title: String,
    /// Milliseconds since 1970.
    pub changed: u64,
    pub on_shelf: bool,
    pub pages: usize,
    pub place: Option<Place>,
    pub bookmarks: BTreeSet<String>,
    /// The book's first pages, by which it is known again after a move.
    pub marks: Vec<PageHash>,
    /// Where its arrangement was saved, if not in its own folder.
    pub manifest: Option<StoredPath>,
    /// `None` leaves it to the book.
    pub layout: Option<Layout>,
    pub direction: Option<Direction>,
    pub fit: Fit,
    pub shifted: bool,
    pub split: bool,
    pub quarter_turns: u8,
    pub trimmed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub page: String,
    /// From 0. It stands in when the page is gone.
    pub index: usize,
    /// How far down the page a scrolled book is.
    pub share: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageHash {
    pub page: String,
    pub sha256: String,
}

/// An absolute path, percent-encoded because it need not be UTF-8. The sample book's is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StoredPath(String);

impl StoredPath {
    pub fn new(path: &Path) -> Self {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
        Self(percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string())
    }

    pub fn to_path(&self) -> PathBuf {
        path_from_bytes(&percent_decode_str(&self.0).collect::<Vec<_>>())
    }
}

impl Library {
    pub fn get(&self, path: &StoredPath) -> Option<&Record> {
        self.books.iter().find(|record| record.path == *path)
    }

    /// The record to change. A book that has none starts from `template`, whose own path it replaces.
    pub fn record(&mut self, path: &StoredPath, template: &Record) -> &mut Record {
        let position = |path: &StoredPath| self.books.iter().position(|record| record.path == *path);
        let index = position(path).or_else(|| position(&template.path)).unwrap_or(self.books.len());
        if index == self.books.len() {
            self.books.push(template.clone());
        }
        let record = &mut self.books[index];
        record.path = path.clone();
        record.changed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        record
    }

    /// The record of the book at `path`, or else that of a book which is gone and began with the same pages.
    pub fn recognise(&self, path: &StoredPath, mut has_page: impl FnMut(&PageHash) -> bool) -> Option<&Record> {
        let is_gone = |record: &Record| record.path.to_path().try_exists().is_ok_and(|exists| !exists);
        let has_moved =
            |record: &&Record| !record.marks.is_empty() && record.marks.iter().all(&mut has_page) && is_gone(record);
        self.get(path).or_else(|| self.books.iter().filter(has_moved).max_by_key(|record| record.changed))
    }

    /// Its place and bookmarks are kept.
    pub fn take_off_shelf(&mut self, path: &StoredPath) {
        self.books.iter_mut().filter(|record| record.path == *path).for_each(|record| record.on_shelf = false);
    }

    /// The books on the shelf, last read first.
    pub fn recent(&self) -> Vec<&Record> {
        let mut recent: Vec<_> = self.books.iter().filter(|record| record.on_shelf).collect();
        recent.sort_by_key(|record| std::cmp::Reverse(record.changed));
        recent
    }

    /// The later record of each book.
    pub(super) fn merged(self, other: Self) -> Self {
        let mut books: Vec<_> = other.books.into_iter().chain(self.books).collect();
        books.sort_by_key(|record| record.changed);
        let latest: HashMap<_, _> = books.into_iter().map(|record| (record.path.clone(), record)).collect();
        Self { books: latest.into_values().collect() }
    }
}

impl Record {
    pub fn mode(&self, layout: Layout, direction: Direction) -> Mode {
        Mode {
            layout: self.layout.unwrap_or(layout),
            direction: self.direction.unwrap_or(direction),
            fit: self.fit,
            is_shifted: self.shifted,
            splits_wide_pages: self.split,
            quarter_turns: self.quarter_turns % 4,
            trims_margins: self.trimmed,
        }
    }

    /// A layout or direction that a flag or the book chose is kept only once the reader changes it.
    pub fn note_mode(&mut self, before: Mode, mode: Mode) {
        self.layout = (mode.layout != before.layout).then_some(mode.layout).or(self.layout);
        self.direction = (mode.direction != before.direction).then_some(mode.direction).or(self.direction);
        self.fit = mode.fit;
        self.shifted = mode.is_shifted;
        self.split = mode.splits_wide_pages;
        self.quarter_turns = mode.quarter_turns;
        self.trimmed = mode.trims_margins;
    }

    /// How much has been read, from 0 to 1.
    pub fn progress(&self) -> f32 {
        // The place is a spread's first page, so the last but one can be the end.
        let share = |place: &Place| {
            if place.index + 2 >= self.pages && place.index > 0 {
                1.0
            } else {
                place.index as f32 / self.pages.max(1) as f32
            }
        };
        self.place.as_ref().map_or(0.0, share)
    }
}
