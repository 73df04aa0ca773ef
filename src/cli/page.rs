//! `riffle page`.

use std::path::Path;

use super::arguments::PageChoice;
use super::{Outcome, book};
use crate::book::ProblemKind;
use crate::display::complain;
use crate::export;
use crate::source::{Extent, OpenBook};

pub fn run(path: &Path, page: PageChoice, output: &Path, side_px: Option<u32>, force: bool) -> Outcome {
    let number = if let PageChoice::Number(number) = page { Some(number) } else { None };
    let mut source = book::open(path, Extent::Pages(number.unwrap_or(1)))?;
    let number = number
        .or_else(|| Some(source.book.shown().position(|page| Some(page.id) == source.book.cover)? + 1))
        .unwrap_or(1);
    if may_have_moved(&source, number) {
        source = book::follow_renames(path, source)?;
    }
    let saved = match source.book.shown().nth(number - 1) {
        Some(page) => book::target(path, output, &source, force).and_then(|target| {
            export::save_page(&source, page, side_px, &target).map_err(|error| book::explain(path, &error))
        }),
        None => Err(book::about(path, format!("has no page {number}; its last is {}", source.book.shown().count()))),
    };
    let failed_page = source.book.shown().nth(number - 1).map(|page| page.id).filter(|_| saved.is_err());
    for problem in source.problems.of(&source.book) {
        // A page that failed is named by the failure.
        let is_named = failed_page.is_some() && problem.page == failed_page && problem.kind != ProblemKind::Changed;
        if problem.kind.is_unsound() && !is_named {
            complain(&book::about(path, problem));
        }
    }
    saved
}

/// Whether this page may be another file than its name says. Only then is the whole book hashed.
fn may_have_moved(source: &OpenBook, number: usize) -> bool {
    let has_new_pages = source.book.pages.iter().any(|page| source.problems.has(page.id, ProblemKind::New));
    let recorded = source.book.shown().nth(number - 1).filter(|page| page.recorded.sha256.is_some());
    has_new_pages
        || recorded.is_some_and(|page| !source.file_info(page).is_ok_and(|found| !page.recorded.conflicts_with(&found)))
}
