//! A book as a flip-book for the web.
//!
//! Both forms are one HTML document, with the player from `web/` and a plain list of the pages. The player takes its
//! pictures from that list. One file has them as `data:` addresses; a site has files in several sizes beside it.

mod document;
mod folder;
mod markup;
mod paper;
mod pictures;
mod single;
mod site;
mod words;

use std::path::Path;

use super::{Edition, Error, Overwrite};
use crate::book::Problem;
use crate::work::Progress;

/// How a flip-book is laid down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One file.
    Page,
    /// A folder for a static host.
    Site,
}

/// Returns the problems that bear on the flip-book.
pub fn write(
    edition: &Edition<'_>,
    form: Form,
    path: &Path,
    overwrite: Overwrite,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    match form {
        Form::Page => single::write(edition, path, overwrite, progress),
        Form::Site => site::write(edition, path, overwrite, progress),
    }
}
