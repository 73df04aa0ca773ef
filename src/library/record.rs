//! What is remembered of each book. Pages are named by their `href`, which survives added pages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use super::naming::NameCorrection;
use crate::book::{Adjustments, Direction, Fit, Layout, Mode, Name, path_from_bytes};
use crate::source::FileStamp;

/// How far a book has been read. One that was finished stays so until the user says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Unread,
    Reading,
    Read,
}

/// The ways of showing a book that carry over from its series or the settings. `None` is no choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub layout: Option<Layout>,
    pub direction: Option<Direction>,
    pub fit: Option<Fit>,
    pub trimmed: Option<bool>,
}

/// What is remembered of one book.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub path: StoredPath,
    /// Where it lately was before, so that a window which opened it there finds the record.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_paths: Vec<StoredPath>,
    pub title: String,
    /// Milliseconds since 1970.
    pub changed: u64,
    /// When it was last opened, and when its place or status last changed. 0 is never.
    pub opened: u64,
    pub progressed: u64,
    pub status: Status,
    pub favourite: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub lists: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<NameCorrection>,
    /// The key of its series, if it is a numbered book of one.
    pub series: String,
    /// Whether it is listed under Continue reading.
    pub is_continued: bool,
    /// Whether it was opened by one of its pictures, and so is its folder without the subfolders.
    pub opens_by_page: bool,
    pub pages: usize,
    pub place: Option<Place>,
    /// By `href`.
    pub bookmarks: BTreeMap<String, BookmarkedPage>,
    /// The book's first pages, by which it is known again after a move.
    pub marks: Vec<PageHash>,
    /// What its file was like when it had those marks. While that holds, no page has to be read to know it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<FileStamp>,
    /// Where its arrangement was saved, if not in its own folder.
    pub manifest: Option<StoredPath>,
    /// What was chosen for this very book.
    pub choices: Choices,
    pub shifted: bool,
    pub split: bool,
    pub quarter_turns: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column_zoom: Option<f32>,
    #[serde(skip_serializing_if = "Adjustments::is_off")]
    pub adjustments: Adjustments,
}

/// The bookmarks on one file. It has at least one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BookmarkedPage {
    /// The file's recorded hash, by which the bookmarks follow a renaming.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// From the top down.
    pub spots: Vec<Bookmark>,
}

/// One bookmark on a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// Which of the pages that show this file it is on, from 0. A split scan has two.
    pub part: usize,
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

    /// From what [`Self::as_str`] gave.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn to_path(&self) -> PathBuf {
        path_from_bytes(&percent_decode_str(&self.0).collect::<Vec<_>>())
    }
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Unread, Self::Reading, Self::Read];
}

impl Choices {
    /// These, and `other`'s where there is none.
    pub fn or(self, other: Self) -> Self {
        Self {
            layout: self.layout.or(other.layout),
            direction: self.direction.or(other.direction),
            fit: self.fit.or(other.fit),
            trimmed: self.trimmed.or(other.trimmed),
        }
    }
}

impl BookmarkedPage {
    /// One bookmark without a note, at the top of the page.
    pub fn plain() -> Self {
        Self { sha256: None, spots: vec![Bookmark::default()] }
    }
}

impl Record {
    /// For a book that opens by a page, the file to open: that of its place, or else one of its first.
    pub fn opening_page(&self) -> Option<PathBuf> {
        let folder = self.opens_by_page.then(|| self.path.to_path())?;
        let hrefs = self.place.iter().map(|place| &place.page).chain(self.marks.iter().map(|mark| &mark.page));
        hrefs.filter_map(|href| Name::from_href(href)?.path_in(&folder)).find(|file| file.is_file())
    }

    pub fn mode(&self, choices: Choices) -> Mode {
        Mode {
            layout: choices.layout.unwrap_or_default(),
            direction: choices.direction.unwrap_or_default(),
            fit: choices.fit.unwrap_or_default(),
            is_shifted: self.shifted,
            splits_wide_pages: self.split,
            quarter_turns: self.quarter_turns % 4,
            trims_margins: choices.trimmed.unwrap_or_default(),
            column_zoom: self.column_zoom.map_or(1.0, |zoom| zoom.clamp(0.25, 16.0)),
            is_webtoon: false,
        }
    }

    /// What a flag, the book or its series chose is kept only once the reader changes it.
    pub fn note_mode(&mut self, before: Mode, mode: Mode) {
        let changed = Choices {
            layout: (mode.layout != before.layout).then_some(mode.layout),
            direction: (mode.direction != before.direction).then_some(mode.direction),
            fit: (mode.fit != before.fit).then_some(mode.fit),
            trimmed: (mode.trims_margins != before.trims_margins).then_some(mode.trims_margins),
        };
        self.choices = changed.or(self.choices);
        self.shifted = mode.is_shifted;
        self.split = mode.splits_wide_pages;
        self.quarter_turns = mode.quarter_turns;

        self.column_zoom = Some(mode.column_zoom).filter(|&zoom| zoom != 1.0);
    }

    /// Marks the book read or unread. One that had been read to its end then starts again; any other keeps its place.
    pub fn set_status(&mut self, status: Status) {
        let is_at_end = self.place.as_ref().is_some_and(|place| place.index + 2 >= self.pages);
        if status == Status::Unread {
            self.is_continued = false;
            self.place.take_if(|_| is_at_end);
        }
        self.status = status;
        self.progressed = super::now_ms();
    }
}
