//! Finding a book's record in the library, by its path or, once it has moved, by its first pages.

use std::collections::HashMap;

use crate::book::Name;
use crate::source::{Location, OpenBook};
use crate::store::{Library, PageHash, Record, StoredPath};

const MARKED_PAGES: usize = 3;

pub fn stored_path(volume: &OpenBook) -> StoredPath {
    volume.location.path().map(StoredPath::new).unwrap_or_default()
}

fn or_new(record: Option<&Record>, volume: &OpenBook) -> Record {
    record.cloned().unwrap_or_else(|| Record { path: stored_path(volume), ..Record::default() })
}

/// This reads no page.
pub fn at_path(library: &Library, volume: &OpenBook) -> Record {
    or_new(library.get(&stored_path(volume)), volume)
}

pub fn recognise(library: &Library, volume: &OpenBook) -> Record {
    let mut ids = None;
    let mut facts = HashMap::new();
    let has_page = |mark: &PageHash| {
        let ids = ids.get_or_insert_with(|| volume.book.ids_by_name());
        let id = Name::from_href(&mark.page).and_then(|name| ids.get(&name)?.front().copied());
        id.is_some_and(|id| {
            facts
                .entry(id)
                .or_insert_with(|| {
                    volume
                        .book
                        .pages
                        .iter()
                        .find(|page| page.id == id)
                        .and_then(|page| volume.file_info(page).ok())
                        .unwrap_or_default()
                })
                .sha256
                .as_ref()
                == Some(&mark.sha256)
        })
    };
    let record = or_new(library.recognise(&stored_path(volume), has_page), volume);
    Record { manifest: moved_manifest(&record, volume).or(record.manifest), ..record }
}

/// Where a manifest that is gone would be, had it moved along with the book.
fn moved_manifest(record: &Record, volume: &OpenBook) -> Option<StoredPath> {
    let before = record.manifest.as_ref()?.to_path();
    let from_book = pathdiff::diff_paths(&before, record.path.to_path().parent()?).filter(|_| !before.exists())?;
    Some(StoredPath::new(&volume.location.path()?.parent()?.join(from_book).canonicalize().ok()?))
}

pub fn marks(volume: &OpenBook) -> Vec<PageHash> {
    let pages = volume.book.shown().take(if volume.location == Location::Sample { 0 } else { MARKED_PAGES });
    pages
        .filter_map(|page| Some(PageHash { page: page.name.href(), sha256: volume.file_info(page).ok()?.sha256? }))
        .collect()
}
