//! The one list of all that is wrong with a book, or was left out of it.
//!
//! Whoever meets a problem adds it here, while listing or while decoding. The window and every command report from it.

use std::collections::HashMap;
use std::fmt;

use parking_lot::Mutex;
use serde::Serialize;

use super::{Book, FileInfo, Name, PageId};

/// What sort of thing is wrong. The names appear in `riffle check --json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    /// The container or a folder is damaged, so pages may be missing that nobody can name.
    Damaged,
    /// A manifest cannot be read, so its arrangement and hashes are not applied.
    BrokenManifest,
    /// A page's file is gone.
    Missing,
    /// Nothing of a page can be decoded.
    Unreadable,
    /// Only part of a page shows.
    Incomplete,
    /// A page no longer matches its recorded hash.
    Changed,
    /// A picture that may well be a page is not shown as one.
    LeftOut,
    /// The manifest does not list a page.
    New,
    /// The manifest lists a page under another name.
    Renamed,
    /// A picture or another book lies with this book, but is rightly no part of it.
    Excluded,
    /// A file lies with the book, and is no picture.
    NotAPage,
}

impl ProblemKind {
    /// Whether `check` fails for it.
    pub fn is_unsound(self) -> bool {
        !matches!(self, Self::Excluded | Self::NotAPage)
    }

    /// Whether someone who kept only a package of the book could lose something by it.
    pub fn is_loss(self) -> bool {
        !matches!(self, Self::New | Self::Renamed | Self::NotAPage)
    }
}

/// One thing that is wrong with a book, or was left out of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The file or folder within the book. It is empty for the book as a whole.
    pub file: Name,
    pub page: Option<PageId>,
    pub message: String,
    /// For a changed page, what its file holds now.
    pub found: Option<FileInfo>,
}

impl Problem {
    pub fn of_book(kind: ProblemKind, message: impl ToString) -> Self {
        Self::of_file(kind, &Name::default(), message)
    }

    pub fn of_file(kind: ProblemKind, file: &Name, message: impl ToString) -> Self {
        Self { kind, file: file.clone(), page: None, message: message.to_string(), found: None }
    }

    pub fn of_page(kind: ProblemKind, page: PageId, file: &Name, message: impl ToString) -> Self {
        Self { page: Some(page), ..Self::of_file(kind, file, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "{}: ", self.file)?;
        }
        f.write_str(&self.message)
    }
}

/// A book's problems, which any thread may add to.
#[derive(Debug, Default)]
pub struct Problems(Mutex<List>);

#[derive(Clone, Debug, Default)]
struct List {
    general: Vec<Problem>,
    /// At most one of each kind for a page.
    by_page: HashMap<PageId, Vec<Problem>>,
    revision: u64,
}

impl Problems {
    pub fn add(&self, problem: Problem) {
        let mut list = self.0.lock();
        let known = match problem.page {
            Some(page) => list.by_page.entry(page).or_default(),
            None => &mut list.general,
        };
        if problem.page.is_some() {
            if known.contains(&problem) {
                return;
            }
            known.retain(|other| other.kind != problem.kind);
        }
        tracing::debug!(kind = ?problem.kind, problem = problem.to_string(), "found a problem");
        known.push(problem);
        list.revision += 1;
    }

    /// Forgets these kinds of problem of one page, which no longer hold.
    pub fn forget(&self, page: PageId, kinds: &[ProblemKind]) {
        let mut list = self.0.lock();
        let Some(known) = list.by_page.get_mut(&page) else { return };
        let forgotten = known.extract_if(.., |problem| kinds.contains(&problem.kind)).count();
        list.revision += forgotten as u64;
    }

    pub fn has(&self, page: PageId, kind: ProblemKind) -> bool {
        self.0.lock().by_page.get(&page).is_some_and(|known| known.iter().any(|problem| problem.kind == kind))
    }

    /// A number that grows whenever the list changes.
    pub fn revision(&self) -> u64 {
        self.0.lock().revision
    }

    /// Those that hold for this arrangement of the book: the general ones, and then its pages' in their order.
    pub fn of(&self, book: &Book) -> Vec<Problem> {
        let list = self.0.lock();
        let mut problems = list.general.clone();
        for page in &book.pages {
            let is_accepted =
                |problem: &Problem| problem.found.as_ref().is_some_and(|found| !page.recorded.conflicts_with(found));
            let known = list.by_page.get(&page.id).into_iter().flatten();
            let start = problems.len();
            problems.extend(known.filter(|problem| !is_accepted(problem)).cloned());
            problems[start..].sort_by_key(|problem| problem.kind);
        }
        problems
    }
}

impl Clone for Problems {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Page;

    #[test]
    fn a_problem_is_listed_once_in_page_order_until_its_page_is_removed_or_accepted() {
        let hashed = |sha256: &str| FileInfo { sha256: Some(sha256.into()), ..FileInfo::default() };
        let page = |id| Page { id: PageId(id), recorded: hashed("old"), ..Page::default() };
        let mut book = Book { pages: vec![page(1), page(0)], ..Book::default() };
        let problems = Problems::default();
        let changed = Problem::of_page(ProblemKind::Changed, PageId(1), &"b.png".into(), "changed");
        for _ in 0..2 {
            problems.add(Problem::of_page(ProblemKind::Missing, PageId(0), &"a.png".into(), "gone"));
            problems.add(Problem { found: Some(hashed("new")), ..changed.clone() });
        }
        problems.add(Problem::of_book(ProblemKind::Damaged, "cut"));
        let listed = |book: &Book| problems.of(book).iter().map(Problem::to_string).collect::<Vec<_>>();
        assert_eq!(listed(&book), ["cut", "b.png: changed", "a.png: gone"]);

        book.pages[0].recorded = hashed("new");
        book.pages.pop();
        assert_eq!(listed(&book), ["cut"]);
    }
}
