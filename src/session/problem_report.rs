//! The open book's problems as the window shows them, and the notices that announce new ones.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use super::Notices;
use super::notices::Subject;
use crate::book::{Book, Name, Problem, ProblemKind};
use crate::display::counted;
use crate::source::OpenBook;

/// A copy of the book's list of problems that is cheap to draw from in every frame.
#[derive(Default)]
pub struct ProblemReport {
    list: Vec<Problem>,
    /// The arrangement, and the revision of the book's list, that the copy was made for.
    made_for: (Weak<Book>, u64),
    announced: HashSet<(ProblemKind, Name)>,
}

/// The first of some problems, and how many follow.
pub fn first_and_count(problems: &[Problem]) -> Option<String> {
    Some(match problems {
        [] => return None,
        [only] => only.to_string(),
        [first, rest @ ..] => format!("{first} (and {} more)", rest.len()),
    })
}

impl ProblemReport {
    pub fn all(&self) -> &[Problem] {
        &self.list
    }

    /// How many of them could lose the user something.
    pub fn losses(&self) -> usize {
        self.list.iter().filter(|problem| problem.kind.is_loss()).count()
    }

    pub(super) fn update(&mut self, source: &OpenBook, book: &Arc<Book>, notices: &mut Notices) {
        let revision = source.problems.revision();
        if self.made_for.0.as_ptr() == Arc::as_ptr(book) && self.made_for.1 == revision {
            return;
        }
        self.made_for = (Arc::downgrade(book), revision);
        let had_losses = self.losses() > 0;
        self.list = source.problems.of(book);
        if had_losses && self.losses() == 0 {
            notices.withdraw_book_warnings();
            self.announced.retain(|(kind, _)| !kind.is_loss());
        }
        self.list.sort_by_key(|problem| problem.kind);
        for same_kind in self.list.chunk_by(|a, b| a.kind == b.kind) {
            let mut fresh = same_kind.to_vec();
            fresh.retain(|problem| self.announced.insert((problem.kind, problem.file.clone())));
            let Some(text) = first_and_count(&fresh) else { continue };
            let pages = counted(same_kind.len(), "page");
            match same_kind[0].kind {
                // Such a page says so itself, where it lies.
                ProblemKind::Missing | ProblemKind::Unreadable | ProblemKind::NotAPage => {}
                ProblemKind::New => {
                    notices.tell_latest(Subject::NewPages, &format!("New since the manifest was saved: {pages}."))
                }
                ProblemKind::Renamed => notices
                    .tell_latest(Subject::RenamedPages, &format!("Renamed since the manifest was saved: {pages}.")),
                ProblemKind::Excluded => notices.tell(text),
                ProblemKind::BrokenManifest => notices.warn_of_book(format!("{text}. It is not applied.")),
                ProblemKind::Damaged | ProblemKind::Incomplete | ProblemKind::Changed | ProblemKind::LeftOut => {
                    notices.warn_of_book(text);
                }
            }
        }
    }
}
