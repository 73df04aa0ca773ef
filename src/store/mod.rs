//! Places, bookmarks and settings on disk. `docs/stored-data.md` gives the formats.

mod file;
mod library;
mod settings;

use std::path::PathBuf;

pub use file::{Report, Stored, Trouble};
pub use library::{Library, PageHash, Place, Record, StoredPath};
pub use settings::{Settings, Theme, WindowState};

/// Where the two files are.
#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

pub struct Store {
    pub settings: Stored<Settings>,
    pub library: Stored<Library>,
    library_path: Option<PathBuf>,
}

impl Folders {
    /// The platform's standard ones, if the user has a home.
    pub fn standard() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Riffle")?;
        Some(Self { config: folders.config_dir().into(), data: folders.data_dir().into() })
    }
}

impl Store {
    pub fn open(folders: Option<&Folders>, report: &Report) -> Self {
        let library_path = folders.map(|folders| folders.data.join("library.json"));
        Self {
            settings: Stored::open(folders.map(|folders| folders.config.join("settings.json")), report),
            library: Stored::open(library_path.clone(), report),
            library_path,
        }
    }

    /// A function that gives the library with what other windows have since added. It reads the disk.
    pub fn latest_library(&self) -> impl FnOnce() -> Library + Send + use<> {
        let own = self.library.get().clone();
        let path = self.library_path.clone();
        move || own.merged(path.as_deref().and_then(file::peek).unwrap_or_default())
    }
}
