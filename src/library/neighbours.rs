//! What a book has from its series: its name there, the choices of how to show it, and the volumes beside it.

use std::path::{Path, PathBuf};

use super::catalogue::Entry;
use super::index::Index;
use super::naming::{self, Naming, Surroundings};
use super::{Choices, CoverSource, Error, Library, State, StoredPath};
use crate::book::Name;
use crate::source;

/// The volume before or after a book.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub naming: Naming,
    pub cover: CoverSource,
    /// Whether it seems to belong with the book, rather than merely lie beside it.
    pub is_of_series: bool,
}

impl Neighbour {
    fn of(entry: &Entry) -> Self {
        Self { naming: entry.naming.clone(), cover: entry.cover(), is_of_series: true }
    }

    /// The book at `path`, which lies beside `book`. That says of itself that it is of the series with this key.
    fn beside(path: &Path, book: &Path, series_key: &str) -> Self {
        let entry = Entry::of_path(path);
        let has_same_name = entry.series_key == series_key || entry.series_key == Entry::of_path(book).series_key;
        let are_titles = naming::are_titles([&*naming::stem(book), &*naming::stem(path)]);
        Self { is_of_series: entry.naming.is_numbered() && (has_same_name || are_titles), ..Self::of(&entry) }
    }

    pub fn path(&self) -> &Path {
        &self.cover.opens_at
    }
}

impl Library {
    /// A book's name as the last scan found it, or else by its path.
    pub fn naming_of(&self, path: &Path) -> Naming {
        let stored = StoredPath::new(path);
        // Someone who has no library gets no index.
        let indexed = self
            .index
            .path
            .exists()
            .then(|| self.index.read(|connection| Index(connection).entries("path = ?", [stored.as_str()])));
        let indexed = indexed.and_then(Result::ok).and_then(|mut entries| entries.pop());
        indexed.map_or_else(|| Naming::of_path(path, Surroundings::default()), |entry| entry.naming)
    }

    /// Each choice as it was last made in any book of the series.
    pub fn choices_in(&self, series_key: &str) -> Choices {
        let records =
            (!series_key.is_empty()).then(|| self.read(|records| records.of_series(series_key)).ok()).flatten();
        records.iter().flatten().fold(Choices::default(), |later, record| later.or(record.choices))
    }

    /// In the library these are the series' own, wherever their files lie. Otherwise they are those in the folders.
    pub fn neighbours(&self, path: &Path, series_key: &str) -> [Option<Neighbour>; 2] {
        let stored = StoredPath::new(path);
        let series = self.books_of(series_key).unwrap_or_default();
        match series.iter().position(|entry| entry.path == stored).filter(|_| series.len() > 1) {
            Some(index) => [-1, 1].map(|step| series.get(index.checked_add_signed(step)?).map(Neighbour::of)),
            None => [-1, 1].map(|step| in_folders(path, step).map(|found| Neighbour::beside(&found, path, series_key))),
        }
    }

    fn books_of(&self, series_key: &str) -> Result<Vec<Entry>, Error> {
        if !self.index.path.exists() {
            return Ok(Vec::new());
        }
        let corrected = self.read(|records| records.corrected_into(series_key))?;
        let mut books = self.index.read(|connection| {
            let mut books = Index(connection).entries("series_key = ?", [series_key])?;
            for record in &corrected {
                books.extend(
                    Index(connection).entries("path = ? AND series_key != ?", [record.path.as_str(), series_key])?,
                );
            }
            Ok(books)
        })?;
        let stored =
            self.read(|records| books.iter().map(|entry| records.get(&entry.path)).collect::<Result<Vec<_>, _>>())?;
        for (entry, record) in books.iter_mut().zip(stored) {
            entry.take_state(State {
                correction: record.and_then(|record| record.correction).map(Box::new),
                ..State::default()
            });
        }
        books.retain(|entry| entry.series_key == series_key);
        books.sort_by(Entry::cmp_for_reading);
        Ok(books)
    }
}

/// The book's sibling of the same kind. Past either end of a volume's folder, it is in the next volume's.
fn in_folders(book: &Path, step: isize) -> Option<PathBuf> {
    let of_kind = |folder: &Path, is_folder: bool| -> Vec<_> {
        source::books_in(folder).into_iter().filter(|path| path.is_dir() == is_folder).collect()
    };
    let beside = |path: &Path| {
        let siblings = of_kind(path.parent()?, path.is_dir());
        siblings.get(siblings.iter().position(|sibling| sibling == path)?.checked_add_signed(step)?).cloned()
    };
    let is_volume = |folder: &Path| naming::is_volume(&Name::of_file(folder).to_string());
    beside(book).or_else(|| {
        let volume = beside(book.parent().filter(|folder| is_volume(folder))?).filter(|folder| is_volume(folder))?;
        let mut chapters = of_kind(&volume, book.is_dir());
        if step < 0 { chapters.pop() } else { chapters.into_iter().next() }
    })
}
