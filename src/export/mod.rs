//! What is made from a book: its manifest, a package, one page as a file, and a report of its soundness.
//!
//! The window and the command line both call these. None needs a display. What they find wrong goes on the book's own
//! list of problems.

mod archive;
mod check;
mod comic;
mod edition;
mod epub;
mod manifest;
mod output;
mod pack;
mod packed_page;
mod page;
mod panels;
mod pdf;
mod web;

use std::io;
use std::path::PathBuf;

use crate::book::Problem;
use crate::display::counted;
use crate::limits::Exceeded;
use crate::source;
use crate::work::{Cancelled, Panicked};
pub use check::{CheckReport, check};
pub use edition::{Edition, Losses, Reduction};
pub use manifest::{Depth, Described, adopt_hashes, describe};
pub use output::{Overwrite, Target};
pub use pack::{PackageKind, pack};
pub use page::{picture, save_page};
pub use panels::list_panels;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: already exists with other contents", .0.display())]
    Exists(PathBuf),
    #[error("{}: is part of the book itself, and is never replaced; choose another name", .0.display())]
    OwnFile(PathBuf),
    #[error("{}: cannot be written: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{}: has no relative path to the book; choose a folder on the same drive", .0.display())]
    NoRelativePath(PathBuf),
    /// With the problems by which something would be lost.
    #[error("{}: is not written, since {} could lose part of the book", .0.display(), counted(.1.len(), "problem"))]
    Incomplete(PathBuf, Vec<Problem>),
    #[error("{}: is not written, since no page can be read", .0.display())]
    Empty(PathBuf),
    #[error("the manifest is not written, since it would be {0} and could not be read again")]
    ManifestTooLong(#[from] Exceeded),
    #[error("{}: {}", .0.display(), .1)]
    UnknownKind(PathBuf, &'static str),
    #[error(transparent)]
    Page(#[from] source::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Panicked(#[from] Panicked),
}
