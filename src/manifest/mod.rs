//! A book to and from the files that describe one: Readium's Divina manifest, and `ComicInfo.xml`.
//!
//! Every object that was read is kept whole beside the fields taken from it. Writing starts from
//! that object and changes only what differs, so unknown fields and spellings survive.

pub mod acbf;
pub mod comicinfo;
pub mod guided;
mod metadata;
pub mod other_tags;
mod read;
mod write;

use crate::book::{Book, Name};
pub use read::{Error, other_files, read, smaller_copies};
pub use write::{document, write};

/// What a folder's or a package's own manifest is called.
pub const FILE_NAME: &str = "manifest.json";

// Riffle's own keys. Readium asks that extensions be named by URIs.
const CONTAINER_KEY: &str = "urn:riffle:container";
const FOLDER_KEY: &str = "urn:riffle:folder";
const SUBFOLDERS_KEY: &str = "urn:riffle:subfolders";
const HIDDEN_KEY: &str = "urn:riffle:hidden";
const STARTS_KEY: &str = "urn:riffle:starts";
const CHAPTERS_KEY: &str = "urn:riffle:chapters";
const CROP_KEY: &str = "urn:riffle:crop";
const ROTATE_KEY: &str = "urn:riffle:rotate";
const DEPTH_KEY: &str = "urn:riffle:depth";
const LABELS_KEY: &str = "urn:riffle:labels";
const REPEAT_KEY: &str = "urn:riffle:repeat";
const SHA256_KEY: &str = "urn:riffle:sha256";

/// A manifest as it was read: the book that it describes, and where that book's pages are.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// Its pages are named relative to `home`.
    pub book: Book,
    pub home: Home,
}

/// Where the pages are, relative to the manifest's own folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Folder { path: Name, has_subfolders: bool },
    Container(Name),
}

impl Home {
    /// The folder or package that holds the manifest.
    pub fn here() -> Self {
        Self::Folder { path: Name::default(), has_subfolders: true }
    }

    /// Whether the pages are in the folder or package that holds the manifest.
    pub fn is_here(&self) -> bool {
        matches!(self, Self::Folder { path, .. } if path.is_empty())
    }

    /// What stands before a page's name in an `href`.
    pub fn prefix(&self) -> Name {
        match self {
            Self::Folder { path, .. } => path.clone(),
            Self::Container(_) => Name::default(),
        }
    }
}
