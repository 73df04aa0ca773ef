//! `riffle check`: each book that is named, every book beneath a folder, and every manifest there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::progress::with_progress;
use super::{Outcome, book, print};
use crate::book::{Name, Problem, ProblemKind};
use crate::display::{complain, counted, printable, printable_json};
use crate::export::{self, CheckReport};
use crate::manifest;
use crate::source::{self, Extent, OpenBook, Opened};

/// How a path came to be checked.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Named,
    /// It lies beneath a folder that was named, and may be no book at all.
    Found,
}

#[derive(Default)]
struct Run {
    is_json: bool,
    /// The next path is the last.
    waiting: Vec<(PathBuf, Source)>,
    /// The manifests that have had their book checked.
    used_manifests: HashSet<PathBuf>,
    entries: Vec<Value>,
    books: usize,
    failed: usize,
}

pub fn run(paths: Vec<PathBuf>, is_json: bool) -> Outcome {
    let waiting = paths.into_iter().rev().map(|path| (path, Source::Named)).collect();
    let mut run = Run { is_json, waiting, ..Run::default() };
    while let Some((path, source)) = run.waiting.pop() {
        run.visit(&path, source)?;
    }
    if is_json {
        let document = json!({ "sound": run.failed == 0, "books": run.entries });
        print(printable_json(&format!("{document:#}\n")).as_bytes())?;
    }
    match run.failed {
        0 => Ok(()),
        _ if run.books == 1 => Err("the book is not sound".into()),
        failed => Err(format!("problems were found in {failed} of {} books", run.books)),
    }
}

impl Run {
    fn visit(&mut self, path: &Path, source: Source) -> Outcome {
        if source == Source::Found && self.used_manifests.contains(path) {
            return Ok(());
        }
        match book::open_path(path, Extent::Whole) {
            Ok(Opened::Collection(collection)) => {
                self.queue(collection.books.into_iter().chain(collection.json_files));
                let report = CheckReport { problems: collection.problems, ..CheckReport::default() };
                if report.faults() > 0 {
                    return self.tell(path, None, &report);
                }
                Ok(())
            }
            Ok(Opened::Book(book)) => self.check(path, *book),
            Err(error) if source == Source::Found && is_no_book(path, &error) => Ok(()),
            Err(error) => {
                let kind = match error.cause() {
                    source::Error::Manifest(_) => ProblemKind::BrokenManifest,
                    _ => ProblemKind::Unreadable,
                };
                let problems = vec![Problem::of_book(kind, book::refusal(&error))];
                self.tell(path, None, &CheckReport { problems, ..CheckReport::default() })
            }
        }
    }

    /// Manifests come after the books, since a book may have used one of them by then.
    fn queue(&mut self, paths: impl Iterator<Item = PathBuf>) {
        let (manifests, books): (Vec<_>, Vec<_>) = paths.partition(|path| is_json(path));
        self.waiting.extend(books.into_iter().chain(manifests).rev().map(|path| (path, Source::Found)));
    }

    fn check(&mut self, path: &Path, book: OpenBook) -> Outcome {
        self.queue(book.neighbours().iter().cloned());
        if let Some(manifest) = &book.manifest {
            self.used_manifests.insert(manifest.path.clone());
        }
        // The book's own report names this one, if it is broken.
        self.used_manifests.extend(book.location.own_manifest().filter(|_| book.manifest.is_none()));
        let check = |book: &OpenBook| {
            with_progress(|progress| export::check(book, progress)).map_err(|error| book::about(path, error))
        };
        let (book, report) = book::with_renames_followed(path, book, false, check)?;
        self.tell(path, Some(&book), &report)
    }

    /// `book` is `None` where no book was opened.
    fn tell(&mut self, path: &Path, book: Option<&OpenBook>, report: &CheckReport) -> Outcome {
        let faults = report.faults();
        self.books += 1;
        self.failed += usize::from(faults > 0);
        if self.is_json {
            self.entries.push(json_entry(path, book, report));
            return Ok(());
        }
        let is_told = |problem: &&Problem| problem.kind != ProblemKind::NotAPage && !is_checked_next(problem, book);
        for problem in report.problems.iter().filter(is_told) {
            complain(&book::about(path, problem));
        }
        if book.is_none() {
            return Ok(());
        }
        let pages = counted(report.pages, "page");
        let done = match report.hashes_recorded {
            0 => format!("{} decoded; no hashes are recorded", report.decoded),
            _ => format!("{} decoded; {} compared", report.decoded, counted(report.hashes_compared, "hash")),
        };
        if faults > 0 {
            complain(&book::about(path, format!("{pages}, {} ({done})", counted(faults, "problem"))));
            return Ok(());
        }
        print((printable(&book::about(path, format!("{pages}, all sound ({done})"))) + "\n").as_bytes())
    }
}

/// An archive beside a book's pages gets a line of its own.
fn is_checked_next(problem: &Problem, book: Option<&OpenBook>) -> bool {
    let has_neighbours = book.is_some_and(|book| !book.neighbours().is_empty());
    has_neighbours && problem.kind == ProblemKind::Excluded && source::is_named_as_container(&problem.file)
}

fn is_json(path: &Path) -> bool {
    Name::of_file(path).extension() == "json"
}

/// Among a collection's files, a zip need not be a comic, nor a JSON file a manifest.
fn is_no_book(path: &Path, error: &source::Error) -> bool {
    match error {
        source::Error::NoPages | source::Error::Reflowable => !source::is_named_as_book(&Name::of_file(path)),
        source::Error::Manifest(manifest::Error::NotAPublication(_) | manifest::Error::NotJson(_)) => true,
        source::Error::Limit(_) => is_json(path),
        _ => false,
    }
}

fn json_entry(path: &Path, book: Option<&OpenBook>, report: &CheckReport) -> Value {
    let shown = book.into_iter().flat_map(|book| book.book.shown());
    let numbers: std::collections::HashMap<_, _> =
        shown.zip(1_usize..).map(|(page, number)| (page.id, number)).collect();
    let problem = |problem: &Problem| {
        json!({
            "kind": problem.kind,
            "fails": problem.kind.is_unsound(),
            "file": (!problem.file.is_empty()).then(|| problem.file.to_string()),
            "page": problem.page.and_then(|page| numbers.get(&page)),
            "message": problem.message,
        })
    };
    json!({
        "path": path.to_string_lossy(),
        "manifest": book.and_then(|book| book.manifest.as_ref()).map(|manifest| manifest.path.to_string_lossy()),
        "sound": report.faults() == 0,
        "pages": report.pages,
        "pages_decoded": report.decoded,
        "hashes_recorded": report.hashes_recorded,
        "hashes_compared": report.hashes_compared,
        "problems": report.problems.iter().map(problem).collect::<Vec<_>>(),
    })
}
