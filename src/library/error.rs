//! What can go wrong with stored data, in words for the user.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::work::Cancelled;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} was damaged ({cause}). It is kept as {}, and Riffle starts a new one.", .path.display(), .aside.display())]
    SetAside { path: PathBuf, aside: PathBuf, cause: String },
    #[error(
        "The library was damaged ({0}), and has been restored from its backup. Your very latest changes may be missing."
    )]
    Restored(String),
    #[error("{} was damaged ({}), so its places and bookmarks cannot be taken over. It is left as it is.", .0.display(), .1)]
    NotTakenOver(PathBuf, String),
    #[error("{} is from a newer Riffle and is left alone. Changes are not saved until you upgrade.", .0.display())]
    Newer(PathBuf),
    /// It names no file, so that one full disk gives one notice.
    #[error("Your place and settings cannot be saved: {0}. Reading goes on.")]
    Unsaved(#[from] io::Error),
    #[error("No draft of your changes can be kept: {0}. Save them before you quit.")]
    Draft(io::Error),
    #[error("The library cannot be read or written: {0}.")]
    Database(rusqlite::Error),
    /// A folder to add, or a file to import.
    #[error("{}: {}", .0.display(), .1)]
    Refused(PathBuf, String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Tells the user of an error, from any thread.
pub type Report = Arc<dyn Fn(Error) + Send + Sync>;

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DiskFull) => Self::Unsaved(io::Error::other("No space left on device")),
            Some(rusqlite::ErrorCode::ReadOnly) => Self::Unsaved(io::Error::other("Read-only file or disk")),
            _ => Self::Database(error),
        }
    }
}

impl Error {
    pub(super) fn refused(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::Refused(path.into(), cause.to_string())
    }
}
