//! `riffle pack`.

use std::path::Path;

use super::arguments::Writing;
use super::progress::with_progress;
use super::{Outcome, book, text};
use crate::export::{self, Edition, Losses, Reduction};
use crate::source::{Extent, OpenBook};

pub fn run(path: &Path, output: &Path, losses: Losses, reduction: Reduction, writing: &Writing) -> Outcome {
    let source = book::open(path, Extent::Whole)?;
    let pack = |source: &OpenBook| {
        let accepted = book::with_changes_accepted(path, source, writing)?;
        let words = text::words_of(source.clone());
        let edition = Edition { words: &words, book: &accepted, treatment: Default::default(), reduction, losses };
        Ok(with_progress(|progress| export::pack(&edition, output, book::overwrite(writing.force), progress)))
    };
    // A first try is harmless only if a changed page leaves nothing written, which is not so for a pipe.
    let is_pipe = output.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    let must_follow_first = losses == Losses::Allow || is_pipe || book::accepts_changes(writing);
    let (_, packed) = book::with_renames_followed(path, source, must_follow_first, pack)?;
    match packed {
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
