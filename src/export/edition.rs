//! A book on its way into a package of any kind: its pages as they are seen, and the account of what would be lost.
//!
//! Whoever packs a book may go on to delete it. So every page is decoded from the very bytes that are packed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde_json::Value;

use super::Error;
use super::packed_page::PackedPage;
use crate::book::{Book, Mend, Name, Page, Problem, ProblemKind};
use crate::picture::treat::Treatment;
use crate::source::{self, OpenBook};
use crate::words::BookText;
use crate::work::{self, Cancelled, Progress};

/// What to do when a package would lack something of the book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Losses {
    #[default]
    Refuse,
    /// Pack what there is.
    Allow,
}

/// How a small copy is made. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reduction {
    /// The longest side that a page may have. For a webtoon's strip it is the width.
    pub max_side_px: Option<u32>,
    /// Of JPEG, from 1 to 100.
    pub quality: Option<u8>,
}

impl Reduction {
    /// What the window makes for sending.
    pub const SMALL: Self = Self { max_side_px: Some(1600), quality: Some(75) };
}

/// What is packed, and how.
pub struct Edition<'a> {
    pub words: &'a BookText,
    /// The source's own book, or a rearrangement of it.
    pub book: &'a Book,
    /// The rotation and trimming that all pages are being read with.
    pub treatment: Treatment,
    pub reduction: Reduction,
    pub losses: Losses,
}

/// What went into a package.
pub struct Contents {
    /// With only the pages that did, under their old ids and names, and with nothing left to mend.
    pub book: Book,
    /// Those that bear on the package.
    pub problems: Vec<Problem>,
}

impl Edition<'_> {
    pub fn source(&self) -> &OpenBook {
        &self.words.source
    }

    /// How many digits a page's number has in a file's name.
    pub fn digits(&self) -> usize {
        self.book.shown().count().to_string().len().max(3)
    }

    /// Has `make` work on each page that can be had, on all cores, and hands its results to `take`.
    ///
    /// Pages come in the order that is quickest to read, each with its place among those shown. This fails at the end if
    /// the package at `path` would lack something, so nothing may be committed before it returns.
    pub fn each_page<R: Send>(
        &self,
        path: &Path,
        progress: &Progress,
        make: impl Fn(&PackedPage<'_>) -> Result<R, Error> + Sync,
        mut take: impl FnMut(usize, &Page, R) -> Result<(), Error>,
    ) -> Result<Contents, Error> {
        let has_words = self.words.may_have_any();
        let mut pages: Vec<_> = self.book.shown().enumerate().collect();
        self.source().sort_for_reading(&mut pages, |(_, page)| page.id);
        let mut taken = HashMap::new();
        // These are faults of this package alone, and so stay off the book's own list.
        let mut flattened = Vec::new();
        let read = |(_, page): &(usize, &Page)| {
            let packed = PackedPage::of(self, page, has_words)?;
            let made = make(&packed)?;
            // A page that was only copied has not been decoded yet.
            packed.is_decoded();
            Ok((made, packed.panels(), packed.is_flattened()))
        };
        work::in_order(&pages, progress, read, |&(place, page), made| match made {
            Ok((made, panels, is_flattened)) => {
                if is_flattened {
                    let message = "is animated, and this package can hold only its first frame";
                    flattened.push(Problem::of_page(ProblemKind::Incomplete, page.id, &page.name, message));
                }
                taken.insert(page.id, panels);
                take(place, page, made)
            }
            Err(Error::Page(error)) if error.is_cancellation() => Err(Cancelled.into()),
            Err(Error::Page(error)) => {
                self.note_failure(page, &error);
                Ok(())
            }
            Err(error) => Err(error),
        })?;

        let problems = [self.problems(path), flattened].concat();
        let lost: Vec<_> = problems.iter().filter(|problem| problem.kind.is_loss()).cloned().collect();
        if self.losses == Losses::Refuse && !lost.is_empty() {
            return Err(Error::Incomplete(path.into(), lost));
        }
        if taken.is_empty() {
            return Err(Error::Empty(path.into()));
        }
        let mut book = self.book.clone();
        for page in &mut book.pages {
            let panels = taken.remove(&page.id);
            page.is_hidden = panels.is_none();
            (page.mend, page.own_panels, page.listed_panels) =
                (Mend::NONE, [].into(), panels.unwrap_or_default().into());
            page.extra_fields.shift_remove("alternate");
        }
        book.drop_hidden();
        // The files that these name are not in the package.
        book.extra_fields.shift_remove("resources");
        for key in ["links", "toc", "pageList"] {
            if let Some(links) = book.extra_fields.get_mut(key).and_then(|links| links.as_array_mut()) {
                links.retain(|link| !names_a_file(link));
            }
        }
        Ok(Contents { book, problems })
    }

    /// Makes sure that the book's list of problems says why a page is not in the package.
    fn note_failure(&self, page: &Page, error: &source::Error) {
        let problems = &self.source().problems;
        if !problems.has(page.id, ProblemKind::Missing) && !problems.has(page.id, ProblemKind::Unreadable) {
            problems.add(Problem::of_page(ProblemKind::Unreadable, page.id, &page.name, error));
        }
    }

    /// Hidden pages are meant to be left out, and so are an earlier package that this one replaces and an empty
    /// folder that was made for it.
    fn problems(&self, path: &Path) -> Vec<Problem> {
        let source = self.source();
        let shown: HashSet<_> = self.book.shown().map(|page| page.id).collect();
        let package_folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.to_owned()));
        let is_the_package = |name: &Name| {
            let Some(file) = source.location.path().and_then(|root| name.path_in(root)) else { return false };
            let is_same = |other: &Path| same_file::is_same_file(&file, other).unwrap_or(false);
            let is_its_folder = !name.is_empty() && file.is_dir() && package_folder.as_deref().is_some_and(is_same);
            is_its_folder || path.is_file() && is_same(path)
        };
        let mut problems = source.problems.of(self.book);
        problems.retain(|problem| match problem.page {
            Some(page) => shown.contains(&page),
            None => !is_the_package(&problem.file),
        });
        problems
    }
}

/// Whether a link, or any beneath it, leads to a file rather than a URL.
fn names_a_file(link: &Value) -> bool {
    link["href"].as_str().and_then(Name::from_href).is_some()
        || link["children"].as_array().is_some_and(|children| children.iter().any(names_a_file))
}
