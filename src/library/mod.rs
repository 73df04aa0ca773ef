//! What Riffle keeps between runs: each book's record, how a book is known again, drafts, and the settings.
//!
//! `docs/stored-data.md` gives the formats.

mod drafts;
pub mod identity;
mod json_file;
mod record;
mod settings;
mod writer;

use std::path::PathBuf;

pub use drafts::{Drafts, FoundDraft, Unsaved, find_draft};
pub use json_file::{Error, JsonFile, Report};
pub use record::{Bookmark, Library, PageHash, Place, Record, StoredPath};
pub use settings::{SettingChange, Settings, StripPlace, Theme, WindowState};

/// Where the user's stored data is.
#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

/// All of the stored data, each part with a thread that writes it.
pub struct Store {
    pub settings: JsonFile<Settings>,
    pub library: JsonFile<Library>,
    pub drafts: Drafts,
}

impl Folders {
    /// The platform's standard ones, if the user has a home.
    pub fn standard() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Riffle")?;
        Some(Self { config: folders.config_dir().into(), data: folders.data_dir().into() })
    }
}

impl Store {
    /// With no folders, changes last only as long as the window.
    pub fn open(folders: Option<&Folders>, report: &Report) -> Self {
        Self {
            settings: JsonFile::open(folders.map(|folders| folders.config.join("settings.json")), report),
            library: JsonFile::open(folders.map(|folders| folders.data.join("library.json")), report),
            drafts: Drafts::new(folders.map(|folders| folders.data.join("drafts")), report),
        }
    }

    /// A function that gives the library with what other windows have since added. It reads the disk.
    pub fn latest_library(&self) -> impl FnOnce() -> Library + Send + use<> {
        let own = self.library.get().clone();
        let path = self.library.path().map(PathBuf::from);
        move || own.merged(path.as_deref().and_then(json_file::peek).unwrap_or_default())
    }

    /// A function for any thread, which returns once the changes so far are on disk or have had their time to get there.
    pub fn flusher(&self) -> impl Fn() + Send + Sync + use<> {
        let flush_drafts = self.drafts.flusher();
        let flush_library = self.library.flusher();
        let flush_settings = self.settings.flusher();
        move || {
            flush_drafts();
            flush_library();
            flush_settings();
        }
    }
}
