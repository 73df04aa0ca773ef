//! What is remembered of each book. Pages are named by their `href`, which survives added pages.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use crate::book::{Adjustments, Direction, Fit, Layout, Mode, path_from_bytes};
use crate::source::FileStamp;

/// The contents of `library.json`: a record for each book that was opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Library {
    pub books: Vec<Record>,
}

/// What is remembered of one book.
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
    /// The recorded hashes of bookmarked pages, by which bookmarks follow a renaming.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bookmark_hashes: BTreeMap<String, String>,
    /// The bookmarks on each page of `bookmarks`, unless it has just one, at its top and without a note.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bookmark_spots: BTreeMap<String, Vec<Bookmark>>,
    /// The book's first pages, by which it is known again after a move.
    pub marks: Vec<PageHash>,
    /// What its file was like when it had those marks. While that holds, no page has to be read to know it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<FileStamp>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column_zoom: Option<f32>,
    #[serde(skip_serializing_if = "Adjustments::is_off")]
    pub adjustments: Adjustments,
}

/// One bookmark on a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// How far down the page it is.
    pub share: f32,
    pub note: String,
}

/// Where the reader was in a book.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub page: String,
    /// From 0. It stands in when the page is gone.
    pub index: usize,
    /// How far down the page a scrolled book is.
    pub share: f32,
    /// The page's recorded hash, by which the place follows a renaming.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

/// A page by its `href`, and the hash of its file.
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

    pub fn as_str(&self) -> &str {
        &self.0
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

    /// Moves the record with this path and these marks out of the way of another book that now has the path.
    ///
    /// It gets a path where nothing is, as if its book had moved. So it is found again if the book turns up.
    pub fn set_aside(&mut self, path: &StoredPath, marks: &[PageHash]) {
        let aside = StoredPath(format!(
            "{} (replaced {})",
            path.0,
            marks.iter().map(|mark| format!("{:.4}", mark.sha256)).collect::<String>()
        ));
        if let Some(index) = self.books.iter().position(|record| record.path == *path && record.marks == marks) {
            let record = Record { path: aside, on_shelf: false, stamp: None, ..self.books.remove(index) };
            self.books.retain(|other| other.path != record.path);
            self.books.push(record);
        }
    }

    /// Its place and bookmarks are kept.
    pub fn take_off_shelf(&mut self, path: &StoredPath) {
        for record in self.books.iter_mut().filter(|record| record.path == *path) {
            record.on_shelf = false;
        }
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
            column_zoom: self.column_zoom.map_or(1.0, |zoom| zoom.clamp(0.25, 16.0)),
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
        self.column_zoom = Some(mode.column_zoom).filter(|&zoom| zoom != 1.0);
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
