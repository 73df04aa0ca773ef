//! Taking over the `library.json` of Riffle 0.1. The file is only read, so that version can still be used.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::naming::{Naming, Surroundings};
use super::records::Records;
use super::{Error, Record, Status, json_file};
use crate::book::Fit;
use crate::source::FileStamp;

const FACT: &str = "library.json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    books: Vec<Record>,
}

/// The file as it last was, and the time of its latest record then.
#[derive(Serialize, Deserialize)]
struct Taken {
    stamp: FileStamp,
    latest: Option<u64>,
}

/// With what later versions keep besides.
fn completed(record: Record) -> Record {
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
        has_own_fit: record.fit != Fit::Page,
        has_own_trim: record.trimmed,
        ..record
    }
}

/// What only later versions keep stays as it is.
fn merged(earlier: Record, own: Record) -> Record {
    let Record { favourite, lists, correction, bookmark_spots, adjustments, column_zoom, status, .. } = own;
    let status = if status == Status::Read { status } else { earlier.status };
    Record { favourite, lists, correction, bookmark_spots, adjustments, column_zoom, status, ..earlier }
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
        for earlier in books.iter().filter(|record| Some(record.changed) > since).cloned().map(completed) {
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
