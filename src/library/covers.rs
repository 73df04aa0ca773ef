//! Small pictures of covers, kept within a bound. One that has made way for others is made again when it is needed.

use std::path::PathBuf;

use glam::Vec2;
use image::ImageFormat;
use rusqlite::{Connection, OptionalExtension, params};

use super::database::Schema;
use super::{Library, StoredPath, probe};
use crate::geometry::fit;
use crate::picture::{self, DRAFT_SHARE, Encoded, PageImage, Request};
use crate::source::{self, FileStamp, OpenBook};
use crate::work::Cancel;

pub const SCHEMA: Schema = Schema {
    is_precious: false,
    migrations: &[
        "CREATE TABLE covers (path TEXT NOT NULL UNIQUE, bytes INTEGER, modified INTEGER, jpeg BLOB NOT NULL);",
    ],
};

/// Twice a card's room, for a dense display.
const SIZE_PX: Vec2 = Vec2::new(300.0, 420.0);
/// A scaled decode that misses that size by no more than this share is kept as it is, since it is resampled for the screen anyway.
const LEEWAY: f32 = 0.15;
const QUALITY: u8 = 85;
/// Room for some 20,000 covers.
const MOST_BYTES: u64 = 512 << 20;

/// Where a cover comes from.
#[derive(Clone, Debug)]
pub struct CoverSource {
    /// A book, or a series' own picture.
    pub path: StoredPath,
    /// The path to open it by.
    pub opens_at: PathBuf,
    /// What its file was like at the last scan. A book outside the library has none.
    pub stamp: Option<FileStamp>,
    pub is_poster: bool,
}

/// The book's cover as a JPEG file.
pub fn make(book: &OpenBook, cancel: &Cancel) -> Result<Vec<u8>, source::Error> {
    let page = book.quick_cover().ok_or(source::Error::NoPages)?;
    Ok(small(&*book.image(page.id)?, cancel)?)
}

fn small(image: &dyn PageImage, cancel: &Cancel) -> Result<Vec<u8>, picture::Error> {
    let own = image.header().size.as_vec2();
    // A webtoon's strip would be a sliver, so its top stands for it.
    let is_tall = crate::book::Shape::of(image.header().size).is_tall();
    let shown = if is_tall { own.with_y((own.x * SIZE_PX.y / SIZE_PX.x).ceil()) } else { own };
    let size = fit(shown, SIZE_PX.min(shown));
    let crop = picture::Crop { max: (shown / own).as_dvec2(), ..picture::Crop::WHOLE };
    // A draft may be smaller than it is asked for.
    let draft_size = (size * (1.0 - LEEWAY) / DRAFT_SHARE).ceil().as_uvec2();
    let is_draft = !is_tall && image.has_draft(draft_size);
    let asked = if is_draft { draft_size } else { size.as_uvec2() };
    let mut picture = image.draw(&Request { crop, is_draft, cancel: cancel.clone(), ..Request::whole(asked) })?;
    if picture.size().y as f32 > size.y * (1.0 + LEEWAY) {
        picture = picture.resized(size.as_uvec2())?;
    }
    picture.encode_with(ImageFormat::Jpeg, QUALITY, None).map_err(|error| picture::Error::Damaged(error.to_string()))
}

/// Stores a cover, and drops the oldest while there are too many.
pub fn put(connection: &Connection, path: &StoredPath, stamp: FileStamp, jpeg: &[u8]) -> rusqlite::Result<()> {
    put_within(connection, path, stamp, jpeg, MOST_BYTES)
}

fn put_within(
    connection: &Connection,
    path: &StoredPath,
    stamp: FileStamp,
    jpeg: &[u8],
    most_bytes: u64,
) -> rusqlite::Result<()> {
    let mut insert = connection.prepare_cached("INSERT OR REPLACE INTO covers VALUES (?, ?, ?, ?)")?;
    insert.execute(params![path.as_str(), stamp.bytes, stamp.modified, jpeg])?;
    let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let drop_oldest = "DELETE FROM covers WHERE rowid = (SELECT min(rowid) FROM covers)";
    while connection.prepare_cached(used)?.query_row([], |row| row.get::<_, u64>(0))? > most_bytes
        && connection.execute(drop_oldest, [])? > 0
    {}
    Ok(())
}

pub fn delete(connection: &Connection, path: &str) -> rusqlite::Result<()> {
    connection.prepare_cached("DELETE FROM covers WHERE path = ?")?.execute([path]).map(drop)
}

impl Library {
    /// The cover from the cache, or else from the book. A book that needs a password has none.
    pub fn cover(&self, cover: &CoverSource, cancel: &Cancel) -> Result<Encoded, source::Error> {
        let own_stamp = || std::fs::metadata(&cover.opens_at).ok().map(|metadata| FileStamp::of(&metadata));
        let stamp = cover.stamp.or_else(own_stamp);
        let cached = self.covers.read(|connection| {
            let query = "SELECT bytes, modified, jpeg FROM covers WHERE path = ?";
            let row = |row: &rusqlite::Row<'_>| {
                Ok((FileStamp { bytes: row.get(0)?, modified: row.get(1)? }, row.get::<_, Vec<u8>>(2)?))
            };
            connection.query_row(query, [cover.path.as_str()], row).optional()
        });
        // A book that is away keeps the cover that it had.
        let cached = cached.ok().flatten().filter(|(kept, _)| stamp.is_none_or(|stamp| stamp == *kept));
        if let Some(picture) = cached.and_then(|(_, jpeg)| Encoded::new(jpeg).ok()) {
            return Ok(picture);
        }
        let jpeg = if cover.is_poster {
            small(&Encoded::new(source::read_picture(&cover.opens_at)?)?, cancel)?
        } else {
            let book = probe::open(&cover.opens_at, cancel)?;
            let record = self.read(|records| records.get(&cover.path)).ok().flatten();
            let manifest = record.and_then(|record| record.manifest).filter(|_| book.is_whole());
            make(&manifest.map_or(book.clone(), |manifest| book.arranged_by(&manifest.to_path())), cancel)?
        };
        // A cache that cannot be written costs only time.
        let _ = self.covers.write(|connection| put(connection, &cover.path, stamp.unwrap_or_default(), &jpeg));
        Ok(Encoded::new(jpeg)?)
    }

    /// Has a book's cover made anew, after its arrangement was saved.
    pub fn forget_cover(&self, path: &StoredPath) {
        let _ = self.covers.write(|connection| delete(connection, path.as_str()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_covers_make_way_at_the_bound() {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch(SCHEMA.migrations[0]).unwrap();
        for number in 0..100 {
            let path = StoredPath::from_stored(number.to_string());
            put_within(&connection, &path, FileStamp::default(), &[7; 20_000], 300_000).unwrap();
        }
        let query = "SELECT count(*), min(cast(path AS INTEGER)), page_count * page_size FROM covers, pragma_page_count, pragma_page_size";
        let (kept, oldest, bytes): (u32, u32, u32) = connection.query_row(query, [], |row| row.try_into()).unwrap();
        assert!(kept >= 10 && oldest == 100 - kept && bytes < 350_000, "{kept} from {oldest}, in {bytes} bytes");
    }
}
