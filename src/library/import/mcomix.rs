//! MComix's `library.db`, and the bookmarks beside it. Its pages count from 1.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Result};
use serde_pickle::{DeOptions, Deserializer, Value};

use super::Foreign;
use crate::book::path_from_bytes;
use crate::library::catalogue::book_at;

pub const BOOKMARKS: &str = "bookmarks.pickle";

pub fn read(connection: &Connection) -> Result<Vec<Foreign>> {
    // Its times are local ones. Its list of recent books has a negative id.
    let query = "SELECT book.id, path, pages, page, unixepoch(time_set, 'utc') FROM book LEFT JOIN recent ON recent.book = book.id";
    let mut lists =
        connection.prepare("SELECT name FROM contain JOIN collection ON id = collection WHERE book = ? AND id >= 0")?;
    let mut statement = connection.prepare(query)?;
    let books = statement.query_map([], |row| {
        let number = |column: usize| row.get::<_, usize>(column).ok();
        Ok(Foreign {
            path: path_from_bytes(row.get_ref(1)?.as_bytes()?),
            // With two pages open it keeps the first.
            is_read: number(3).zip(number(2)).is_some_and(|(page, pages)| page > 1 && page + 1 >= pages),
            page: number(3).filter(|&page| page > 1).map(|page| page - 1),
            time: number(4).unwrap_or(0) as u64 * 1000,
            lists: lists.query_map([row.get::<_, i64>(0)?], |row| row.get(0))?.collect::<Result<_>>()?,
            ..Foreign::default()
        })
    })?;
    books.collect()
}

/// A bookmark is a name, a path, a page, and more.
fn bookmark(value: &Value) -> Option<(PathBuf, usize)> {
    let Value::Tuple(fields) = value else { return None };
    let [_, Value::String(path), Value::I64(page), ..] = &fields[..] else { return None };
    // In a folder of pictures, the path is the page's own.
    Some((book_at(Path::new(path)).into(), usize::try_from(*page).ok()?.checked_sub(1)?))
}

/// The file holds MComix's version and then the list. Reading it runs none of the code that a pickle may name.
pub fn add_bookmarks(file: &Path, books: &mut Vec<Foreign>) -> std::result::Result<(), String> {
    let bytes = match std::fs::read(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(()),
        read => read.map_err(|error| error.to_string())?,
    };
    let mut pickles = Deserializer::new(&bytes[..], DeOptions::new().replace_unresolved_globals());
    let mut next = || {
        pickles.reset_memo();
        pickles.deserialize_value().map_err(|error| format!("the bookmarks cannot be read: {error}"))
    };
    let (_, Value::List(list)) = (next()?, next()?) else { return Err("this is no list of bookmarks".into()) };
    for (path, page) in list.iter().filter_map(bookmark) {
        match books.iter_mut().find(|book| book.path == path) {
            Some(book) => book.bookmarks.push(page),
            None => books.push(Foreign { path, bookmarks: vec![page], ..Foreign::default() }),
        }
    }
    Ok(())
}
