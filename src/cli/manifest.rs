//! `riffle manifest`.

use std::path::Path;

use super::arguments::Writing;
use super::progress::with_progress;
use super::{Outcome, book, print};
use crate::export::{self, Depth};
use crate::source::{Extent, OpenBook};

pub fn run(path: &Path, output: Option<&Path>, writing: &Writing) -> Outcome {
    let mut source = book::open(path, Extent::Whole)?;
    let output = output.filter(|&output| output != "-");
    let target = output.map(|output| book::target(path, output, &source, writing.force)).transpose()?;
    if let Some(target) = &target {
        export::adopt_hashes(&mut source.book, &source.location, target);
    }
    let describe = |source: &OpenBook| {
        let accepted = book::with_changes_accepted(path, source, writing)?;
        with_progress(|progress| export::describe(source, accepted, target.as_ref(), Depth::Decode, progress))
            .map_err(|error| book::explain(path, &error))
    };
    let (source, described) = book::with_renames_followed(path, source, book::accepts_changes(writing), describe)?;
    match target {
        Some(target) => described.write(&target).map_err(|error| book::explain(path, &error))?,
        None => print(&described.json)?,
    }
    book::report_after_listing(path, &source.problems.of(&described.book));
    Ok(())
}
