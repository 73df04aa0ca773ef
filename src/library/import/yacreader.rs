//! YACReaderLibrary's `library.ydb`.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Connection, Result};

use super::{Foreign, has_table};

/// The id of the list that every library has.
const FAVOURITES: i64 = 1;

/// The folder that the library's paths start from.
pub fn folder_of(file: &Path) -> Option<&Path> {
    file.parent().filter(|own| own.ends_with(".yacreaderlibrary"))?.parent()
}

pub fn read(connection: &Connection, folder: &Path) -> Result<Vec<Foreign>> {
    let mut books = HashMap::new();
    // Older libraries lack some of these columns.
    let query = "SELECT comic.id AS comic_id, comic.path AS comic_path, comic_info.* \
        FROM comic JOIN comic_info ON comic_info.id = comic.comicInfoId";
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let number = |name: &str| row.get::<_, i64>(name).ok();
        let is_set =
            |name: &str| number(name) == Some(1) || row.get::<_, String>(name).is_ok_and(|text| text == "true");
        let Ok(path) = row.get::<_, String>("comic_path") else { continue };
        let book = Foreign {
            path: folder.join(path.trim_start_matches('/')),
            is_read: is_set("read"),
            // The place counts from 1, and the bookmarks from 0.
            page: number("currentPage").filter(|&page| page > 1).map(|page| page as usize - 1),
            time: number("lastTimeOpened").map_or(0, |seconds| seconds.clamp(0, i64::MAX / 1000) as u64 * 1000),
            bookmarks: ["bookmark1", "bookmark2", "bookmark3"]
                .iter()
                .filter_map(|name| number(name)?.try_into().ok())
                .collect(),
            is_right_to_left: is_set("manga") || number("type") == Some(1),
            ..Foreign::default()
        };
        books.insert(row.get::<_, i64>("comic_id")?, book);
    }

    for table in ["label", "reading_list", "default_reading_list"] {
        if !has_table(connection, table)? {
            continue;
        }
        let query =
            format!("SELECT comic_id, {table}.id, name FROM comic_{table} JOIN {table} ON {table}.id = {table}_id");
        let mut statement = connection.prepare(&query)?;
        for member in statement.query_map([], |row| <(i64, i64, String)>::try_from(row))? {
            let (comic, list, name) = member?;
            match books.get_mut(&comic) {
                Some(book) if table == "default_reading_list" && list == FAVOURITES => book.is_favourite = true,
                Some(book) => book.lists.push(name),
                None => {}
            }
        }
    }
    Ok(books.into_values().collect())
}
