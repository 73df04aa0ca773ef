//! The table of the books that scans have found. All of it can be rebuilt from the folders.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Params, Result, params};
use serde::{Deserialize, Serialize};

use super::catalogue::Entry;
use super::database::{Schema, from_json, to_json};
use super::naming::Naming;
use super::{Error, Library, PageHash, StoredPath};
use crate::source::FileStamp;

/// What only one book's details need is in a table of its own, so that listing every book reads little.
pub const SCHEMA: Schema = Schema {
    is_precious: false,
    migrations: &["
        CREATE TABLE books (
            path TEXT NOT NULL UNIQUE, root TEXT NOT NULL, bytes INTEGER NOT NULL, modified INTEGER NOT NULL,
            added INTEGER NOT NULL, condition INTEGER NOT NULL, is_away INTEGER NOT NULL, pages INTEGER NOT NULL,
            first_page TEXT, series_key TEXT NOT NULL, series TEXT NOT NULL, run INTEGER, volume TEXT NOT NULL,
            number TEXT NOT NULL, special TEXT NOT NULL, subtitle TEXT NOT NULL, year INTEGER, words TEXT NOT NULL
        );
        CREATE INDEX books_by_series ON books (series_key);
        CREATE TABLE details (path TEXT PRIMARY KEY, title TEXT NOT NULL, marks TEXT NOT NULL, about TEXT NOT NULL);
        CREATE TABLE posters (series_key TEXT PRIMARY KEY, path TEXT NOT NULL, modified INTEGER NOT NULL);
    "],
};

/// Whether a file that a scan found could be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    Sound,
    Locked,
    /// It is damaged. It stays among the books, and opening it says why.
    Damaged,
    /// Reading it failed in a way that may pass, so every scan tries again.
    Unreadable,
    /// An archive of something else. It is noted so that no scan opens it again.
    NoBook,
}

impl Condition {
    const ALL: [Self; 5] = [Self::Sound, Self::Locked, Self::Damaged, Self::Unreadable, Self::NoBook];
}

/// What a book says of itself besides its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub summary: String,
    /// Each role with its people.
    pub people: Vec<(String, String)>,
    pub publisher: String,
    pub tags: Vec<String>,
    /// Why it cannot be read, if it cannot.
    pub problem: String,
}

/// All that a scan has found of one book.
#[derive(Clone, Debug)]
pub struct Row {
    pub entry: Entry,
    pub root: StoredPath,
    pub title: String,
    pub marks: Vec<PageHash>,
    pub about: About,
}

/// What tells whether a book has to be read again.
pub struct Known {
    pub root: String,
    pub stamp: FileStamp,
    pub condition: Condition,
    pub is_away: bool,
}

/// The table of books, through one connection.
#[derive(Clone, Copy)]
pub struct Index<'a>(pub &'a Connection);

fn condition_in(row: &rusqlite::Row<'_>, column: usize) -> Result<Condition> {
    Ok(Condition::ALL.get(row.get::<_, usize>(column)?).copied().unwrap_or_default())
}

impl Index<'_> {
    /// The books for which `condition` holds, which is SQL.
    pub fn entries(self, condition: &str, values: impl Params) -> Result<Vec<Entry>> {
        let columns = "path, bytes, modified, added, condition, is_away, pages, first_page, series_key, series, run, \
            volume, number, special, subtitle, year, words";
        let is_book = format!("condition != {}", Condition::NoBook as u8);
        let mut statement =
            self.0.prepare_cached(&format!("SELECT {columns} FROM books WHERE {is_book} AND ({condition})"))?;
        let entry = |row: &rusqlite::Row<'_>| {
            let naming = Naming {
                series: row.get(9)?,
                run: row.get(10)?,
                volume: row.get(11)?,
                number: row.get(12)?,
                special: row.get(13)?,
                subtitle: row.get(14)?,
                year: row.get(15)?,
            };
            Ok(Entry {
                path: StoredPath::from_stored(row.get(0)?),
                stamp: FileStamp { bytes: row.get(1)?, modified: row.get(2)? },
                added: row.get(3)?,
                condition: condition_in(row, 4)?,
                is_away: row.get(5)?,
                pages: row.get(6)?,
                first_page: row.get::<_, Option<String>>(7)?.map(StoredPath::from_stored),
                series_key: row.get(8)?,
                naming,
                words: row.get(16)?,
                is_in_library: true,
                state: Default::default(),
            })
        };
        statement.query_map(values, entry)?.collect()
    }

    /// By path.
    pub fn known(self) -> Result<HashMap<String, Known>> {
        let mut statement = self.0.prepare("SELECT path, root, bytes, modified, condition, is_away FROM books")?;
        let known = |row: &rusqlite::Row<'_>| {
            let stamp = FileStamp { bytes: row.get(2)?, modified: row.get(3)? };
            Ok((
                row.get(0)?,
                Known { root: row.get(1)?, stamp, condition: condition_in(row, 4)?, is_away: row.get(5)? },
            ))
        };
        statement.query_map([], known)?.collect()
    }

    /// A book that is there already keeps the time at which it was added.
    pub fn put(self, Row { entry, root, title, marks, about }: &Row) -> Result<()> {
        let path = entry.path.as_str();
        let naming = &entry.naming;
        let insert = "INSERT OR REPLACE INTO books \
            VALUES (?1, ?2, ?3, ?4, coalesce((SELECT added FROM books WHERE path = ?1), ?5), ?,?,?,?,?,?,?,?,?,?,?,?,?)";
        self.0.prepare_cached(insert)?.execute(params![
            path,
            root.as_str(),
            entry.stamp.bytes,
            entry.stamp.modified,
            entry.added,
            entry.condition as u8,
            entry.is_away,
            entry.pages,
            entry.first_page.as_ref().map(StoredPath::as_str),
            entry.series_key,
            naming.series,
            naming.run,
            naming.volume,
            naming.number,
            naming.special,
            naming.subtitle,
            naming.year,
            entry.words,
        ])?;
        let mut details = self.0.prepare_cached("INSERT OR REPLACE INTO details VALUES (?, ?, ?, ?)")?;
        details.execute([path, title, &to_json(marks)?, &to_json(about)?]).map(drop)
    }

    /// Notes where a book that has not changed is now, or that it is away.
    pub fn note(self, path: &str, root: &str, is_away: bool) -> Result<()> {
        self.0
            .prepare_cached("UPDATE books SET root = ?, is_away = ? WHERE path = ?")?
            .execute(params![root, is_away, path])
            .map(drop)
    }

    /// Returns when it was added.
    pub fn delete(self, path: &str) -> Result<Option<u64>> {
        self.0.prepare_cached("DELETE FROM details WHERE path = ?")?.execute([path])?;
        self.0
            .prepare_cached("DELETE FROM books WHERE path = ? RETURNING added")?
            .query_row([path], |row| row.get(0))
            .optional()
    }

    pub fn marks(self, path: &StoredPath) -> Result<Vec<PageHash>> {
        let mut statement = self.0.prepare_cached("SELECT marks FROM details WHERE path = ?")?;
        Ok(statement.query_row([path.as_str()], |row| from_json(row, 0)).optional()?.unwrap_or_default())
    }

    /// Each series' own picture, by the series' name as a key, with its time of change.
    pub fn posters(self) -> Result<HashMap<String, (StoredPath, u64)>> {
        let mut statement = self.0.prepare("SELECT series_key, path, modified FROM posters")?;
        statement.query_map([], |row| Ok((row.get(0)?, (StoredPath::from_stored(row.get(1)?), row.get(2)?))))?.collect()
    }

    pub fn set_posters(self, posters: &HashMap<String, (StoredPath, u64)>) -> Result<()> {
        self.0.execute("DELETE FROM posters", [])?;
        let mut insert = self.0.prepare("INSERT INTO posters VALUES (?, ?, ?)")?;
        posters
            .iter()
            .try_for_each(|(key, (path, modified))| insert.execute(params![key, path.as_str(), modified]).map(drop))
    }
}

impl Library {
    /// A book's summary, people and tags. One outside the library is opened for them.
    pub fn about(&self, entry: &Entry) -> About {
        let query = "SELECT about FROM details WHERE path = ?";
        let indexed = self
            .index
            .read(|connection| connection.query_row(query, [entry.path.as_str()], |row| from_json(row, 0)).optional());
        indexed.ok().flatten().unwrap_or_else(|| match super::probe::open(&entry.opens_at(), &Default::default()) {
            Ok(book) => About::of(&book.book.metadata),
            Err(error) => About { problem: error.to_string(), ..About::default() },
        })
    }

    /// The title that each book gives itself, or else its name, by its path.
    pub fn titles(&self) -> std::result::Result<HashMap<String, String>, Error> {
        self.index.read(|connection| {
            connection
                .prepare("SELECT path, title FROM details")?
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        })
    }
}
