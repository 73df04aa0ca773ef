//! `riffle pack`.

use std::path::Path;

use super::arguments::Writing;
use super::progress::with_progress;
use super::{Outcome, book, text};
use crate::export::{self, Losses};
use crate::source::Extent;

pub fn run(path: &Path, output: &Path, allows_incomplete: bool, writing: &Writing) -> Outcome {
    let source = book::open(path, Extent::Whole)?;
    let target = book::target(path, output, &source, writing.force)?;
    let source = book::follow_renames(path, source)?;
    let accepted = book::with_changes_accepted(path, &source, writing)?;
    let losses = if allows_incomplete { Losses::Allow } else { Losses::Refuse };
    let words = text::words_of(source);
    match with_progress(|progress| export::pack(&words, &accepted, &target, losses, progress)) {
        Ok(problems) => {
            book::report(path, &problems);
            Ok(())
        }
        Err(error) => {
            if let export::Error::Incomplete(_, problems) = &error {
                book::report(path, problems);
            }
            Err(book::explain(path, &error))
        }
    }
}
