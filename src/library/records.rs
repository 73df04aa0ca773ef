//! The tables of what the user made: each book's record, and the library's folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, Params, Result, params};

use super::database::{Schema, from_json, to_json};
use super::naming::NameCorrection;
use super::presence::{is_gone, may_come_back};
use super::{PageHash, Record, Status, StoredPath};

/// A record is kept whole as JSON. The other columns repeat the parts of it that are searched or listed.
pub const SCHEMA: Schema = Schema {
    is_precious: true,
    migrations: &["
        CREATE TABLE records (
            path TEXT PRIMARY KEY, changed INTEGER NOT NULL, first_page TEXT, first_hash TEXT, bytes INTEGER,
            series TEXT NOT NULL, is_continued INTEGER NOT NULL, opened INTEGER NOT NULL, status INTEGER NOT NULL,
            page INTEGER NOT NULL, pages INTEGER NOT NULL, favourite INTEGER NOT NULL,
            lists TEXT, correction TEXT, record TEXT NOT NULL
        );
        CREATE INDEX records_by_first_page ON records (first_page, first_hash);
        CREATE INDEX records_by_length ON records (bytes);
        CREATE INDEX records_by_series ON records (series, changed);
        CREATE INDEX records_in_brief
            ON records (path, is_continued, opened, status, page, pages, favourite, lists, correction);
        CREATE TABLE folders (path TEXT PRIMARY KEY);
        CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    "],
};

/// A series' latest records are asked for the choices that carry over, up to this many.
const ASKED_IN_SERIES: usize = 200;
const MOST_FORMER_PATHS: usize = 8;

/// What the home screen needs of a record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub is_continued: bool,
    /// When it was last read, in milliseconds since 1970, or 0.
    pub opened: u64,
    pub status: Status,
    /// The place, from 0.
    pub page: usize,
    pub pages: usize,
    pub is_favourite: bool,
    pub lists: Vec<String>,
    pub correction: Option<Box<NameCorrection>>,
}

/// The user's tables, through one connection.
#[derive(Clone, Copy)]
pub struct Records<'a>(pub(super) &'a Connection);

impl Records<'_> {
    fn select(self, condition: &str, values: impl Params) -> Result<Vec<Record>> {
        let mut statement = self.0.prepare_cached(&format!("SELECT record FROM records WHERE {condition}"))?;
        statement.query_map(values, |row| from_json(row, 0))?.collect()
    }

    pub fn get(self, path: &StoredPath) -> Result<Option<Record>> {
        Ok(self.select("path = ?", [path.as_str()])?.pop())
    }

    /// Those of these `href`s that are some book's first page. Each comes with whether such a book was arranged in a
    /// manifest outside its own folder.
    pub fn first_pages_among(self, hrefs: &[String]) -> Result<HashMap<String, bool>> {
        let query = "SELECT first_page, max(record ->> 'manifest' IS NOT NULL) FROM records
            WHERE first_page IN (SELECT value FROM json_each(?)) GROUP BY first_page";
        self.0.prepare(query)?.query_map([to_json(&hrefs)?], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    pub fn starting_with(self, mark: &PageHash) -> Result<Vec<Record>> {
        self.select("first_page = ? AND first_hash = ?", [&mark.page, &mark.sha256])
    }

    /// The records of containers that had this length.
    pub fn of_length(self, bytes: u64) -> Result<Vec<Record>> {
        self.select("bytes = ?", [bytes])
    }

    /// The latest first.
    pub fn of_series(self, series_key: &str) -> Result<Vec<Record>> {
        self.select("series = ? ORDER BY changed DESC LIMIT ?", params![series_key, ASKED_IN_SERIES])
    }

    /// The books that were corrected into this series.
    pub fn corrected_into(self, series_key: &str) -> Result<Vec<Record>> {
        self.select("series = ? AND correction IS NOT NULL", [series_key])
    }

    /// Whether there is anything for a home screen to show.
    pub fn has_books(self) -> Result<bool> {
        self.0.prepare("SELECT 1 FROM folders UNION ALL SELECT 1 FROM records WHERE is_continued")?.exists([])
    }

    pub fn put(self, record: &Record) -> Result<()> {
        let first = record.marks.first();
        let mut insert =
            self.0.prepare_cached("INSERT OR REPLACE INTO records VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)")?;
        insert.execute(params![
            record.path.as_str(),
            record.changed,
            first.map(|mark| &mark.page),
            first.map(|mark| &mark.sha256),
            record.stamp.map(|stamp| stamp.bytes),
            record.series,
            record.is_continued,
            record.opened,
            record.status as u8,
            record.place.as_ref().map_or(0, |place| place.index),
            record.pages,
            record.favourite,
            (!record.lists.is_empty()).then(|| to_json(&record.lists)).transpose()?,
            record.correction.as_ref().map(to_json).transpose()?,
            to_json(record)?,
        ])?;
        Ok(())
    }

    fn delete(self, path: &StoredPath) -> Result<()> {
        self.0.prepare_cached("DELETE FROM records WHERE path = ?")?.execute([path.as_str()]).map(drop)
    }

    /// Takes a record from its old path, and returns it with the new one for the caller to store.
    ///
    /// If the old path is on a drive that is away, the book at the new one may be a copy. Then both keep what was read.
    pub(super) fn move_record(self, mut record: Record, path: &StoredPath) -> Result<Record> {
        let old = record.path.to_path();
        if self.folders()?.iter().any(|root| old.starts_with(root) && may_come_back(&old, root)) {
            self.put(&Record { is_continued: false, ..record.clone() })?;
        } else {
            self.delete(&record.path)?;
        }
        let former = std::mem::replace(&mut record.path, path.clone());
        record.former_paths.insert(0, former);
        record.former_paths.truncate(MOST_FORMER_PATHS);
        Ok(record)
    }

    /// Where the record is now of the book that was opened at `path`. A scan moves it if the book is moved meanwhile.
    pub(super) fn present_path(self, path: &StoredPath, marks: &[PageHash]) -> Result<StoredPath> {
        let alike = marks.first().map(|first| self.starting_with(first)).transpose()?.unwrap_or_default();
        let moved = alike.into_iter().filter(|record| record.former_paths.contains(path));
        // A move leaves a record behind if its old folder seems to be away, so the last one has the most former paths.
        let latest = moved.max_by_key(|record| record.former_paths.len());
        Ok(latest.filter(|_| is_gone(path)).map_or_else(|| path.clone(), |record| record.path))
    }

    /// Changes a book's record. A book that has none starts from `template`, whose own path it replaces.
    pub fn change(self, path: &StoredPath, template: &Record, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut record = match self.get(path)? {
            Some(record) => record,
            None => match self.get(&template.path)? {
                Some(moved) => self.move_record(moved, path)?,
                None => template.clone(),
            },
        };
        record.path = path.clone();
        record.changed = super::now_ms();
        change(&mut record);
        self.put(&record)
    }

    /// Moves the record with this path and these marks out of the way of another book that now has the path.
    ///
    /// It gets a path where nothing is, as if its book had moved. So it is found again if the book turns up.
    pub fn set_aside(self, path: &StoredPath, marks: &[PageHash]) -> Result<()> {
        let Some(record) = self.get(path)?.filter(|record| record.marks == marks) else { return Ok(()) };
        let hashes: String = marks.iter().map(|mark| format!("{:.4}", mark.sha256)).collect();
        self.delete(path)?;
        let path = StoredPath::from_stored(format!("{} (replaced {hashes})", path.as_str()));
        self.put(&Record { path, is_continued: false, stamp: None, ..record })
    }

    /// Calls `take` with each record's path and state.
    pub fn each_state(self, mut take: impl FnMut(&str, State)) -> Result<()> {
        let columns = "path, is_continued, opened, status, page, pages, favourite, lists, correction";
        let mut statement = self.0.prepare(&format!("SELECT {columns} FROM records INDEXED BY records_in_brief"))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let is_given = |column| row.get_ref(column).is_ok_and(|value| value != rusqlite::types::ValueRef::Null);
            let state = State {
                is_continued: row.get(1)?,
                opened: row.get(2)?,
                status: Status::ALL.get(row.get::<_, usize>(3)?).copied().unwrap_or_default(),
                page: row.get(4)?,
                pages: row.get(5)?,
                is_favourite: row.get(6)?,
                lists: if is_given(7) { from_json(row, 7)? } else { Vec::new() },
                correction: if is_given(8) { from_json(row, 8)? } else { None },
            };
            take(row.get_ref(0)?.as_str()?, state);
        }
        Ok(())
    }

    pub fn folders(self) -> Result<Vec<PathBuf>> {
        let mut statement = self.0.prepare("SELECT path FROM folders ORDER BY path")?;
        statement.query_map([], |row| Ok(StoredPath::from_stored(row.get(0)?).to_path()))?.collect()
    }

    /// A folder takes the place of those inside it, and one inside another is there already.
    pub fn add_folder(self, folder: &Path) -> Result<()> {
        let folders = self.folders()?;
        if !folders.iter().any(|known| folder.starts_with(known)) {
            for inner in folders.iter().filter(|known| known.starts_with(folder)) {
                self.remove_folder(inner)?;
            }
            self.0.execute("INSERT INTO folders VALUES (?)", [StoredPath::new(folder).as_str()])?;
        }
        Ok(())
    }

    /// Returns whether it was there. Its books' records stay.
    pub fn remove_folder(self, folder: &Path) -> Result<bool> {
        Ok(self.0.execute("DELETE FROM folders WHERE path = ?", [StoredPath::new(folder).as_str()])? > 0)
    }

    pub(super) fn fact<T: serde::de::DeserializeOwned>(self, name: &str) -> Result<Option<T>> {
        self.0.query_row("SELECT value FROM facts WHERE name = ?", [name], |row| from_json(row, 0)).optional()
    }

    pub(super) fn set_fact(self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        self.0.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, &to_json(value)?]).map(drop)
    }
}
