//! `riffle panels`.

use std::path::Path;

use super::progress::with_progress;
use super::{Outcome, book, print};
use crate::book::Direction;
use crate::export;

pub fn run(path: &Path, direction: Option<Direction>, output: Option<&Path>, force: bool) -> Outcome {
    let source = book::open_arranged(path)?;
    let output = output.filter(|&output| output != "-");
    let target = output.map(|output| book::target(path, output, &source, force)).transpose()?;
    let direction = direction.unwrap_or(source.book.metadata.direction);
    let json = with_progress(|progress| export::list_panels(&source, direction, target.as_ref(), progress));
    let json = json.map_err(|error| book::explain(path, &error))?;
    match target {
        Some(target) => target.write(&json).map_err(|error| book::explain(path, &error))?,
        None => print(&json)?,
    }
    book::report_after_listing(path, &source.problems.of(&source.book));
    Ok(())
}
