//! Unsaved work, kept on disk as the user goes, so that no way of ending Riffle loses it.
//!
//! Each window has a draft file of its own and holds a lock beside it. A draft that nobody has locked was left behind,
//! and is offered when its book is next opened.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::writer::Writer;
use super::{Error, PageHash, Report, StoredPath, json_file};
use crate::atomic;
use crate::book::{Book, DetailsForm, Name};
use crate::manifest::{self, Home, guided};

/// What a window holds of one book that is not saved.
#[derive(Clone)]
pub struct Unsaved {
    pub path: StoredPath,
    /// The book's first pages, by which it is told from another at the same path.
    pub marks: Vec<PageHash>,
    pub book: Option<Arc<Book>>,
    /// Text that was typed into the book's details, and not yet applied.
    pub details: Option<Box<DetailsForm>>,
}

impl PartialEq for Unsaved {
    fn eq(&self, other: &Self) -> bool {
        // An edit makes a new book, so there is no need to compare pages in every frame.
        let address = |unsaved: &Self| unsaved.book.as_ref().map(Arc::as_ptr);
        address(self) == address(other)
            && self.path == other.path
            && self.details == other.details
            && self.marks == other.marks
    }
}

/// A draft as it is stored.
#[derive(Serialize, Deserialize)]
struct DraftFile {
    path: StoredPath,
    marks: Vec<PageHash>,
    manifest: Option<Value>,
    /// The corrected ones, as a Guided Navigation document.
    panels: Option<Value>,
    details: Option<Box<DetailsForm>>,
}

/// A draft that an earlier window left behind. No other window is offered it for as long as this is held.
pub struct FoundDraft {
    pub book: Option<Book>,
    pub details: Option<Box<DetailsForm>>,
    /// How long before it was found it was last written, if the file system tells.
    pub age: Option<Duration>,
    file: LockedDraft,
}

struct LockedDraft {
    path: PathBuf,
    _lock: File,
}

enum Change {
    Keep(Unsaved),
    /// Deletes this window's draft.
    Clear,
    /// Leaves it for a later opening.
    Abandon,
    Delete(LockedDraft),
}

/// This window's draft.
pub struct Drafts {
    folder: Option<PathBuf>,
    writer: Option<Writer<Change>>,
    kept: Option<Unsaved>,
}

impl Drafts {
    pub fn new(folder: Option<PathBuf>, report: &Report) -> Self {
        let writer = folder.clone().map(|folder| {
            let report = report.clone();
            let mut own = None;
            Writer::start(move |changes| {
                if let Err(error) = write_all(&folder, &mut own, changes) {
                    report(Error::Draft(error));
                }
            })
        });
        Self { folder, writer, kept: None }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Makes the draft hold this, or deletes it for `None`.
    pub fn keep(&mut self, unsaved: Option<Unsaved>) {
        if unsaved != self.kept {
            self.kept.clone_from(&unsaved);
            self.send(unsaved.map_or(Change::Clear, Change::Keep));
        }
    }

    /// Leaves the draft as it is, for a book that is gone without the user having chosen.
    pub fn abandon(&mut self) {
        self.kept = None;
        self.send(Change::Abandon);
    }

    /// Deletes a draft that was found, once whatever was kept before this call is on disk.
    pub fn delete(&mut self, found: FoundDraft) {
        self.send(Change::Delete(found.file));
    }

    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<> {
        Writer::flusher(self.writer.as_ref())
    }

    fn send(&self, change: Change) {
        if let Some(writer) = &self.writer {
            writer.send(change);
        }
    }
}

/// Carries out the changes in order, and leaves those from the first that fails.
fn write_all(folder: &Path, own: &mut Option<LockedDraft>, changes: &mut Vec<Change>) -> io::Result<()> {
    while let Some(change) = changes.first() {
        match (change, changes.get(1)) {
            (Change::Keep(_), Some(Change::Keep(_) | Change::Clear)) => {}
            (Change::Keep(unsaved), _) => write(folder, own, unsaved)?,
            (Change::Clear, _) => {
                if let Some(draft) = own.take() {
                    draft.delete();
                }
            }
            (Change::Abandon, _) => *own = None,
            (Change::Delete(draft), _) => draft.delete(),
        }
        changes.remove(0);
    }
    Ok(())
}

fn write(folder: &Path, own: &mut Option<LockedDraft>, unsaved: &Unsaved) -> io::Result<()> {
    let draft = match own {
        Some(draft) => draft,
        None => {
            fs::create_dir_all(folder)?;
            let now_ns = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
            own.insert(LockedDraft::lock(folder.join(format!("{now_ns}-{}.json", std::process::id())))?)
        }
    };
    let contents = DraftFile {
        path: unsaved.path.clone(),
        marks: unsaved.marks.clone(),
        manifest: unsaved.book.as_ref().map(|book| manifest::document(book, &Home::here())),
        panels: unsaved.book.as_ref().map(|book| {
            guided::document(book.pages.iter().filter(|page| !page.own_panels.is_empty()), &Name::default())
        }),
        details: unsaved.details.clone(),
    };
    atomic::write(&draft.path, &serde_json::to_vec(&json_file::versioned(contents))?)
}

impl LockedDraft {
    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    fn delete(&self) {
        // A draft that stays is only offered once more.
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

/// The latest draft that was left behind, and whose path and marks `is_of_book` accepts.
pub fn find_draft(folder: &Path, is_of_book: impl Fn(&StoredPath, &[PageHash]) -> bool) -> Option<FoundDraft> {
    let mut files: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension() == Some("json".as_ref()));
    files.sort();
    files.into_iter().rev().find_map(|path| {
        let draft = json_file::peek::<DraftFile>(&path).filter(|draft| is_of_book(&draft.path, &draft.marks))?;
        let age =
            fs::metadata(&path).and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        let file = LockedDraft::lock(path).ok()?;
        let manifest = draft.manifest.and_then(|document| manifest::read(document.to_string().as_bytes()).ok());
        let panels = draft.panels.and_then(|document| guided::read(document.to_string().as_bytes(), |_| None).ok());
        let mut book = manifest.map(|manifest| manifest.book);
        book.iter_mut().zip(panels).for_each(|(book, panels)| guided::give(&mut book.pages, panels, true));
        Some(FoundDraft { book, details: draft.details, age, file })
    })
}
