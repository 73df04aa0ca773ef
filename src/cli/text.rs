//! `riffle text` and `riffle find`.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::progress::with_progress;
use super::{Outcome, book, printed};
use crate::book::PageId;
use crate::display::{complain, counted, printable};
use crate::library::Folders;
use crate::source::OpenBook;
use crate::text::{PageText, Query};
use crate::words::BookText;
use crate::work::{Cancelled, Progress};

const NO_TEXT: &str = "has no text; `riffle text --recognise` can find the words in scanned pages";

/// Why printing stopped.
struct Stopped(io::Error);

impl From<Cancelled> for Stopped {
    fn from(cause: Cancelled) -> Self {
        Self(io::Error::other(cause))
    }
}

pub fn words_of(source: OpenBook) -> BookText {
    BookText::new(Arc::new(source), Folders::standard().map(|folders| folders.data).as_deref())
}

/// Prints what `describe` makes of each page, given its index among `pages`. Fails unless all were read and one has words.
fn print_pages(
    path: &Path,
    words: &BookText,
    pages: &[PageId],
    describe: impl Fn(usize, &PageText) -> String + Sync,
) -> Outcome {
    let mut output = BufWriter::new(io::stdout());
    let mut has_words = false;
    let mut failures = Vec::new();
    let mut unread = HashSet::new();
    let examine = |index, text: crate::words::Outcome| {
        let (text, failure) = text.map_or_else(|error| (Arc::default(), Some(error.to_string())), |text| (text, None));
        (pages[index], describe(index, &text), text.has_words(), failure)
    };
    let written = words.read_all(pages, &Progress::default(), examine, |(page, lines, has_own, failure)| {
        has_words |= has_own;
        if failure.is_some() || !has_own && !words.source.has_file(page) {
            unread.insert(page);
        }
        failures.extend(failure);
        output.write_all(lines.as_bytes()).map_err(Stopped)
    });
    printed(written.map_err(|Stopped(error)| error).and_then(|()| output.flush()))?;
    report_problems(path, &words.source, &unread);
    failures.dedup();
    for failure in failures {
        complain(&book::about(path, failure));
    }
    match (unread.len(), has_words) {
        (0, true) => Ok(()),
        (0, false) if pages.len() == 1 && words.source.book.shown().count() > 1 => {
            Err(book::about(path, format!("that page {NO_TEXT}")))
        }
        (0, false) => Err(book::about(path, NO_TEXT)),
        (count, _) => Err(book::about(path, format!("the words of {} cannot be read", counted(count, "page")))),
    }
}

/// Names what may have kept words from being printed: the faults of the book as a whole, and of the `unread` pages.
fn report_problems(path: &Path, source: &OpenBook, unread: &HashSet<PageId>) {
    let mut problems = source.problems.of(&source.book);
    problems.retain(|problem| problem.kind.is_unsound() && problem.page.is_none_or(|page| unread.contains(&page)));
    book::report(path, &problems);
}

pub fn text(path: &Path, number: Option<usize>, recognise: bool, language: Option<String>) -> Outcome {
    let words = words_of(book::open_arranged(path)?);
    let mut pages: Vec<_> = words.source.book.shown().map(|page| page.id).collect();
    if let Some(number) = number {
        let page = pages
            .get(number - 1)
            .ok_or_else(|| book::about(path, format!("has no page {number}; its last is {}", pages.len())))?;
        pages = vec![*page];
    }
    if recognise {
        let language = language.unwrap_or_else(|| words.source.book.metadata.language.clone());
        let undrawn = with_progress(|progress| words.recognise(&pages, &language, progress))
            .map_err(|error| book::about(path, error))?;
        if undrawn > 0 {
            complain(&book::about(
                path,
                format!("{} cannot be drawn, and so not recognised", counted(undrawn, "page")),
            ));
        }
    }
    if !words.may_have_any() {
        let absent = pages.into_iter().filter(|&page| !words.source.has_file(page)).collect();
        report_problems(path, &words.source, &absent);
        return Err(book::about(path, NO_TEXT));
    }
    print_pages(path, &words, &pages, |index, text| {
        let form_feed = if index > 0 { "\u{C}" } else { "" };
        let line_end = if text.has_words() { "\n" } else { "" };
        format!("{form_feed}{}{line_end}", text.quote(text.whole()))
    })
}

pub fn find(path: &Path, wanted: &str) -> Outcome {
    let query = Query::new(wanted).ok_or("there is no letter or digit in the words to find")?;
    let words = words_of(book::open_arranged(path)?);
    let shown: Vec<_> = words.source.book.shown().collect();
    let pages: Vec<_> = shown.iter().map(|page| page.id).collect();
    let has_hits = AtomicBool::new(false);
    print_pages(path, &words, &pages, |index, text| {
        let number = (index + 1).to_string();
        let label = printable(shown[index].label().unwrap_or(&number));
        let hits = query.find_in(text);
        has_hits.fetch_or(!hits.is_empty(), Relaxed);
        hits.into_iter().map(|hit| format!("{number}\t{label}\t{}\n", text.context(hit).concat())).collect()
    })?;
    if has_hits.into_inner() { Ok(()) } else { Err(book::about(path, format!("does not have {wanted:?}"))) }
}
