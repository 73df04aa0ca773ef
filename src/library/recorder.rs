//! The window's way of changing records, which never waits for the disk.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::records::Records;
use super::writer::Writer;
use super::{Error, Library, PageHash, Record, StoredPath};

/// While the user reads, the backup is made anew this often. It is made on quitting too.
const BACKUP_AGE: Duration = Duration::from_secs(60);

/// A part of a record that may be set in every frame, and of which only the last value counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Place,
    Adjustments,
}

type Apply = Box<dyn Fn(Records<'_>) -> rusqlite::Result<()> + Send>;

struct Change {
    /// A later change that sets the same field of the same book takes this one's place.
    sets: Option<(StoredPath, Field)>,
    apply: Apply,
}

/// Keeps the queue short while nothing can be written.
fn drop_replaced(changes: &mut Vec<Change>) {
    let mut set_later = HashSet::new();
    changes.reverse();
    changes.retain(|change| change.sets.clone().is_none_or(|field| set_later.insert(field)));
    changes.reverse();
}

/// Has changes written on a thread. A change is a function of the stored record, so another window's changes stand.
pub struct Recorder {
    writer: Option<Writer<Change>>,
    library: Library,
    /// The records of the books that this window has read, which it falls back on when the disk is full.
    own: Arc<Mutex<HashMap<StoredPath, Record>>>,
}

/// The library as another thread sees it, with all of one window's changes.
#[derive(Clone)]
pub struct Latest {
    pub library: Library,
    flush: Arc<dyn Fn() + Send + Sync>,
    own: Arc<Mutex<HashMap<StoredPath, Record>>>,
}

impl Recorder {
    pub fn new(library: Library) -> Self {
        let of_thread = library.clone();
        let writer = Writer::start(move |changes: &mut Vec<Change>| {
            drop_replaced(changes);
            let written = of_thread.write(|records| changes.iter().try_for_each(|change| (change.apply)(records)));
            if matches!(written, Ok(()) | Err(Error::Newer(_))) {
                changes.clear();
            }
            written.and_then(|()| of_thread.back_up(BACKUP_AGE)).unwrap_or_else(|error| of_thread.report(error));
        });
        Self { writer: Some(writer), library, own: Arc::default() }
    }

    /// Changes the open book's record. `change` must set what it means rather than toggle it, since it runs twice.
    ///
    /// `found` is the record as it was found, and `displaces` the marks of another book's record at `path`. `sets` is the
    /// field, if `change` sets no other.
    pub fn change(
        &self,
        path: &StoredPath,
        found: &Arc<Record>,
        displaces: Option<Vec<PageHash>>,
        sets: Option<Field>,
        change: impl Fn(&mut Record) + Send + 'static,
    ) {
        let mut own = self.own.lock();
        let record = own.entry(path.clone()).or_insert_with(|| Record::clone(found));
        if displaces.is_some() || record.changed < found.changed {
            record.clone_from(found);
        }
        record.path = path.clone();
        record.changed = super::now_ms();
        change(record);

        let sets = sets.filter(|_| displaces.is_none()).map(|field| (path.clone(), field));
        let path = path.clone();
        let found = found.clone();
        let apply: Apply = Box::new(move |records| {
            if let Some(marks) = &displaces {
                records.set_aside(&path, marks)?;
            }
            records.change(&records.present_path(&path, &found.marks)?, &found, &change)
        });
        if let Some(writer) = &self.writer {
            writer.send(Change { sets, apply });
        }
    }

    pub fn latest(&self) -> Latest {
        Latest {
            library: self.library.clone(),
            flush: Arc::new(Writer::flusher(self.writer.as_ref())),
            own: self.own.clone(),
        }
    }

    /// A function for any thread, which returns once the changes so far are on disk and in the backup.
    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<> {
        let latest = self.latest();
        move || {
            latest.flush();
            // The changes themselves have been reported, if they could not be written.
            let _ = latest.library.back_up(Duration::ZERO);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.writer = None;
        self.flusher()();
    }
}

impl Latest {
    /// Returns once the window's changes so far have been written, or have failed to be.
    pub fn flush(&self) {
        (self.flush)();
    }

    /// The later of a stored record and the window's own.
    pub(super) fn or_own(&self, path: &StoredPath, stored: Option<Record>) -> Option<Record> {
        let own = self.own.lock().get(path).cloned();
        own.into_iter().chain(stored).max_by_key(|record| record.changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_place_of_each_book_waits_and_other_changes_keep_their_order() {
        let place = |book: &str| Some((StoredPath::from_stored(book.into()), Field::Place));
        let queued = [place("a"), None, place("b"), place("a"), None, place("a")];
        let mut changes = Vec::from(queued.map(|sets| Change { sets, apply: Box::new(|_| Ok(())) }));
        drop_replaced(&mut changes);
        assert!(changes.into_iter().map(|change| change.sets).eq([None, place("b"), None, place("a")]));
    }
}
