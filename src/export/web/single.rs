//! The flip-book as one file.
//!
//! Pages are read in the order that is quickest, and the document starts with facts about all of them. So their
//! pictures wait in a temporary file, rather than in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use super::Form;
use super::document::{self, Document, Entry};
use super::markup::{data_element, jpeg_address};
use super::pictures::{Pictures, Sizes};
use crate::book::Problem;
use crate::export::packed_page::PackedPage;
use crate::export::{Edition, Error, Overwrite, Target};
use crate::work::Progress;

/// One size, which fills a large screen and keeps the file small enough to send.
const SIZES: Sizes = Sizes { longest_px: 2000, widths_px: &[] };

pub fn write(
    edition: &Edition<'_>,
    path: &Path,
    overwrite: Overwrite,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    let target = Target::new(path, edition.source(), overwrite)?;
    let failed = |error| target.failed(error);
    let mut spool = tempfile::tempfile_in(target.folder()).or_else(|_| tempfile::tempfile()).map_err(failed)?;
    let mut spooled_bytes = 0;
    let mut pages = BTreeMap::new();
    let make = |packed: &PackedPage<'_>| {
        let pictures = Pictures::of(edition, packed, &SIZES)?;
        let picture = jpeg_address(&pictures.largest.bytes);
        let thumbnail = jpeg_address(&pictures.thumbnail.bytes);
        Ok((Entry::new(packed, &pictures), format!("src=\"{picture}\" data-thumbnail=\"{thumbnail}\"")))
    };
    let contents = edition.each_page(path, progress, make, |place, _, (entry, sources)| {
        spool.write_all(sources.as_bytes()).map_err(failed)?;
        let start = spooled_bytes;
        spooled_bytes += sources.len() as u64;
        pages.insert(place, (entry, start..spooled_bytes));
        Ok(())
    })?;

    let (entries, stretches): (_, Vec<_>) = pages.into_values().unzip();
    let document = Document { book: &contents.book, entries };
    target.write_with(|file| write_document(file, &document, &spool, &stretches).map_err(failed))?;
    Ok(contents.problems)
}

fn write_document(file: &File, document: &Document<'_>, mut spool: &File, stretches: &[Range<u64>]) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    file.write_all(document.start(Form::Page).as_bytes())?;
    for (index, stretch) in stretches.iter().enumerate() {
        spool.seek(SeekFrom::Start(stretch.start))?;
        let sources = io::read_to_string(spool.take(stretch.end - stretch.start))?;
        file.write_all(document.picture(index, &sources).as_bytes())?;
    }
    file.write_all(document::LIST_END.as_bytes())?;
    if let Some(words) = document.words_data() {
        file.write_all(data_element("words", &words).as_bytes())?;
    }
    file.write_all(document::END.as_bytes())?;
    file.flush()
}
