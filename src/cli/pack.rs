//! `riffle pack`.

use std::path::Path;

use super::arguments::Writing;
use super::progress::with_progress;
use super::{Outcome, book, text};
use crate::export::{self, Edition, Losses, Reduction};
use crate::source::Extent;

pub fn run(path: &Path, output: &Path, losses: Losses, reduction: Reduction, writing: &Writing) -> Outcome {
    let source = book::open(path, Extent::Whole)?;
    let source = book::follow_renames(path, source)?;
    let accepted = book::with_changes_accepted(path, &source, writing)?;
    let words = text::words_of(source);
    let edition = Edition { words: &words, book: &accepted, treatment: Default::default(), reduction, losses };
    match with_progress(|progress| export::pack(&edition, output, book::overwrite(writing.force), progress)) {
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
