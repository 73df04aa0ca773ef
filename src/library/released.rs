//! Taking over the `library.json` of Riffle 0.1. The file is only read, so that version can still be used.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::naming::{Naming, Surroundings};
use super::records::Records;
use super::{BookmarkedPage, Choices, Error, PageHash, Place, Record, Status, StoredPath, json_file};
use crate::book::{Direction, Fit, Layout};
use crate::source::FileStamp;

const FACT: &str = "library.json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    books: Vec<ReleasedRecord>,
}

/// A record as 0.1 wrote it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct ReleasedRecord {
    path: StoredPath,
    title: String,
    changed: u64,
    on_shelf: bool,
    pages: usize,
    place: Option<Place>,
    bookmarks: Vec<String>,
    marks: Vec<PageHash>,
    manifest: Option<StoredPath>,
    layout: Option<Layout>,
    direction: Option<Direction>,
    fit: Fit,
    shifted: bool,
    split: bool,
    quarter_turns: u8,
    trimmed: bool,
}

/// The file as it last was, and the time of its latest record then.
#[derive(Serialize, Deserialize)]
struct Taken {
    stamp: FileStamp,
    latest: Option<u64>,
}

/// The same record in the present shape. What 0.1 did not keep is worked out from the place and the path.
fn converted(record: ReleasedRecord) -> Record {
    // The place is a spread's first page, so the last but one can be the end.
    let status = match &record.place {
        Some(place) if place.index + 2 >= record.pages && place.index > 0 => Status::Read,
        Some(place) if place.index > 0 || place.share > 0.0 => Status::Reading,
        _ => Status::Unread,
    };
    let naming = Naming::of_path(&record.path.to_path(), Surroundings::default());
    Record {
        status,
        opened: record.changed,
        progressed: if record.place.is_some() { record.changed } else { 0 },
        series: if naming.is_numbered() { naming.series_key() } else { String::new() },
        choices: Choices {
            layout: record.layout,
            direction: record.direction,
            // 0.1 did not tell a choice from a default.
            fit: (record.fit != Fit::Page).then_some(record.fit),
            trimmed: record.trimmed.then_some(true),
        },
        bookmarks: record.bookmarks.into_iter().map(|href| (href, BookmarkedPage::plain())).collect(),
        path: record.path,
        title: record.title,
        changed: record.changed,
        is_continued: record.on_shelf,
        pages: record.pages,
        place: record.place,
        marks: record.marks,
        manifest: record.manifest,
        shifted: record.shifted,
        split: record.split,
        quarter_turns: record.quarter_turns,
        ..Record::default()
    }
}

/// The record of a book that was read on in 0.1. What only later versions keep stays as it is in `own`.
fn merged(mut earlier: Record, mut own: Record) -> Record {
    for (href, page) in &mut earlier.bookmarks {
        if let Some(with_notes) = own.bookmarks.remove(href) {
            *page = with_notes;
        }
    }
    let Record { favourite, lists, correction, adjustments, column_zoom, status, .. } = own;
    let status = if status == Status::Read { status } else { earlier.status };
    Record { favourite, lists, correction, adjustments, column_zoom, status, ..earlier }
}

/// Takes over the records that are new since the last time. It costs next to nothing while the file stays the same.
pub fn take_over(path: &Path, database: &Database) -> Result<(), Error> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(()) };
    let stamp = FileStamp::of(&metadata);
    let taken = database.read(|connection| Records(connection).fact::<Taken>(FACT))?;
    if taken.as_ref().is_some_and(|taken| taken.stamp == stamp) {
        return Ok(());
    }
    let contents = json_file::parse::<Contents>(&fs::read(path).map_err(|error| Error::refused(path, error))?);
    let books = contents.as_ref().ok().and_then(Option::as_ref).map_or(&[][..], |contents| &contents.books);
    database.write(|connection| {
        let records = Records(connection);
        let since = records.fact::<Taken>(FACT)?.and_then(|taken| taken.latest);
        for earlier in books.iter().filter(|record| Some(record.changed) > since).cloned().map(converted) {
            match records.get(&earlier.path)? {
                Some(own) if own.changed >= earlier.changed => {}
                Some(own) => records.put(&merged(earlier, own))?,
                None => records.put(&earlier)?,
            }
        }
        records.set_fact(FACT, &Taken { stamp, latest: books.iter().map(|record| record.changed).max().max(since) })
    })?;
    contents.map(drop).map_err(|cause| Error::NotTakenOver(path.into(), cause.to_string()))
}
