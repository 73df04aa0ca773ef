//! What Riffle keeps between runs: each book's record, the library's folders and their books, drafts, and the settings.
//!
//! What the user made is in one database, and what a scan can rebuild in two others. `docs/stored-data.md` has the formats.

mod catalogue;
mod covers;
mod database;
mod drafts;
mod error;
pub mod identity;
mod import;
mod index;
mod json_file;
pub mod naming;
mod neighbours;
mod presence;
mod probe;
mod record;
mod recorder;
mod records;
mod released;
mod scan;
mod settings;
mod walk;
mod writer;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, SystemTime};

pub use catalogue::{Catalogue, Entry, Query, Series};
pub use covers::CoverSource;
use database::Database;
pub use drafts::{Drafts, FoundDraft, Unsaved, find_draft};
pub use error::{Error, Report};
pub use import::Imported;
pub use index::{About, Condition};
pub use json_file::JsonFile;
pub use neighbours::Neighbour;
pub use record::{Bookmark, BookmarkedPage, Choices, PageHash, Place, Record, Status, StoredPath};
pub use recorder::{Field, Latest, Recorder};
pub use records::{Records, State};
pub use scan::{ScanHooks, Scanned};
pub use settings::{SettingChange, Settings, StripPlace, Theme, WindowState};

/// Where the user's stored data is.
#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
}

/// The way to the library's databases, for any thread or process. It holds nothing open.
#[derive(Clone)]
pub struct Library {
    user: Database,
    index: Database,
    covers: Database,
    report: Report,
    /// Done before the first use, on whichever thread that is.
    takeover: Arc<Once>,
}

/// All of a window's stored data, each part with a thread that writes it.
pub struct Store {
    pub settings: JsonFile<Settings>,
    pub records: Recorder,
    pub drafts: Drafts,
    /// The folder of the user's data, if there is one.
    pub data: Option<PathBuf>,
    /// Holds the library of a user who has no home, for as long as the window lasts.
    _scratch: Option<tempfile::TempDir>,
}

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

/// Waits for the lock on a file that is only there to be locked. It holds until the file is dropped.
fn lock_file(path: &Path) -> std::io::Result<File> {
    let lock = File::create(path)?;
    lock.lock().map(|()| lock)
}

/// A name to keep a damaged file under.
fn unused_name_beside(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.{extension}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

impl Folders {
    /// The platform's standard ones, if the user has a home.
    pub fn standard() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Riffle")?;
        Some(Self {
            config: folders.config_dir().into(),
            data: folders.data_dir().into(),
            cache: folders.cache_dir().into(),
        })
    }
}

impl Library {
    pub fn new(folders: &Folders, report: &Report) -> Self {
        Self {
            user: Database::new(folders.data.join("library.sqlite"), &records::SCHEMA, report),
            index: Database::new(folders.data.join("index.sqlite"), &index::SCHEMA, report),
            covers: Database::new(folders.cache.join("covers.sqlite"), &covers::SCHEMA, report),
            report: report.clone(),
            takeover: Arc::new(Once::new()),
        }
    }

    fn user(&self) -> &Database {
        self.takeover.call_once(|| {
            let released = self.user.path.with_file_name("library.json");
            released::take_over(&released, &self.user).unwrap_or_else(|error| self.report(error));
        });
        &self.user
    }

    /// `work` runs again if the file had to be restored.
    pub fn read<T>(&self, work: impl Fn(Records<'_>) -> rusqlite::Result<T>) -> Result<T, Error> {
        self.user().read(|connection| work(Records(connection)))
    }

    /// The same, in one transaction.
    pub fn write<T>(&self, work: impl Fn(Records<'_>) -> rusqlite::Result<T>) -> Result<T, Error> {
        self.user().write(|connection| work(Records(connection)))
    }

    /// Makes a new backup of what the user made, if that has changed and the last one is at least this old.
    pub fn back_up(&self, least_age: Duration) -> Result<(), Error> {
        self.user.back_up(least_age)
    }

    pub fn report(&self, error: Error) {
        (self.report)(error);
    }

    /// The files that change when another process changes what a home screen shows.
    pub fn files(&self) -> [&Path; 2] {
        [&self.user.path, &self.index.path]
    }

    /// The folders that Riffle itself writes in, which may lie inside one of the library's.
    pub fn own_folders(&self) -> Vec<PathBuf> {
        [&self.user.path, &self.covers.path].into_iter().filter_map(|path| Some(path.parent()?.into())).collect()
    }

    /// Returns the folder's true path. Its books are found by the next scan.
    pub fn add_folder(&self, folder: &Path) -> Result<PathBuf, Error> {
        let canonical = std::fs::canonicalize(folder)
            .map_err(|error| Error::refused(folder, crate::source::Error::of_path(error)))?;
        if !canonical.is_dir() {
            return Err(Error::refused(folder, "is a file; add the folder that it lies in"));
        }
        std::fs::read_dir(&canonical).map_err(|error| Error::refused(folder, error))?;
        self.write(|records| records.add_folder(&canonical))?;
        Ok(canonical)
    }

    /// Its books' files and records are kept. A folder that is away can be removed too.
    pub fn remove_folder(&self, folder: &Path) -> Result<(), Error> {
        let known = std::fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
        let known: PathBuf = known.components().collect();
        if !self.write(|records| records.remove_folder(&known))? {
            return Err(Error::refused(folder, "is not one of the library's folders"));
        }
        self.forget_removed_folders()
    }
}

impl Store {
    /// With no folders, changes last only as long as the window.
    pub fn open(folders: Option<&Folders>, report: &Report) -> Self {
        let scratch = folders.is_none().then(|| tempfile::tempdir().ok()).flatten();
        let nowhere = scratch.as_ref().map_or(Path::new("/nonexistent"), tempfile::TempDir::path);
        let of_library =
            folders.cloned().unwrap_or(Folders { config: nowhere.into(), data: nowhere.into(), cache: nowhere.into() });
        Self {
            settings: JsonFile::open(folders.map(|folders| folders.config.join("settings.json")), report),
            records: Recorder::new(Library::new(&of_library, report)),
            drafts: Drafts::new(folders.map(|folders| folders.data.join("drafts")), report),
            data: folders.map(|folders| folders.data.clone()),
            _scratch: scratch,
        }
    }

    /// A function for any thread, which returns once the changes so far are on disk or have had their time to get there.
    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<> {
        let flush_drafts = self.drafts.flusher();
        let flush_settings = self.settings.flusher();
        let flush_records = self.records.flusher();
        move || {
            flush_drafts();
            flush_settings();
            flush_records();
        }
    }
}
