//! Reading one book for the library: its name, what it says of itself, and its cover.

use std::path::Path;

use super::catalogue::Entry;
use super::index::{About, Condition, Row};
use super::naming::{self, Naming, Surroundings};
use super::walk::Found;
use super::{StoredPath, covers, identity};
use crate::book::{Metadata, Role};
use crate::display::shortened;
use crate::source::{self, Extent, OpenBook, Options};
use crate::work::{self, Cancel};

/// The most characters of a summary that are kept.
const LONGEST_SUMMARY: usize = 4000;

/// Lists as much as can be had without unpacking a solid archive.
pub fn open(path: &Path, cancel: &Cancel) -> Result<OpenBook, source::Error> {
    let open = |extent| source::open(path, &Options { extent, cancel: cancel.clone(), password: None })?.into_book();
    work::contain(|| match open(Extent::Cover) {
        Ok(start) if start.is_whole() || start.is_solid() => Ok(start),
        Ok(_) | Err(source::Error::NoPages) => open(Extent::Whole),
        Err(error) => Err(error),
    })
}

impl About {
    pub fn of(metadata: &Metadata) -> Self {
        let joined = |names: &[String]| shortened(&names.join(", ")).into_owned();
        let people = metadata.people.iter().filter(|(role, _)| **role != Role::Publisher);
        Self {
            summary: metadata.description.chars().take(LONGEST_SUMMARY).collect(),
            people: people.map(|(role, names)| (role.name().into(), joined(names))).collect(),
            publisher: joined(metadata.people(Role::Publisher)),
            tags: metadata.tags.iter().take(100).map(|tag| shortened(tag).into()).collect(),
            problem: String::new(),
        }
    }
}

fn condition_after(error: &source::Error, path: &Path) -> Condition {
    let holds_no_pages =
        matches!(error.cause(), source::Error::NoPages | source::Error::Reflowable | source::Error::NotABook);
    match error {
        _ if error.is_about_password() => Condition::Locked,
        _ if holds_no_pages && !source::is_named_as_book(&crate::book::Name::of_file(path)) => Condition::NoBook,
        source::Error::NotFound | source::Error::Missing | source::Error::FileChanged => Condition::Unreadable,
        _ if std::fs::File::open(path).is_err() => Condition::Unreadable,
        _ => Condition::Damaged,
    }
}

/// The book's row, and its cover as a JPEG file. A book that cannot be read is still listed by its name.
pub fn probe(found: &Found, root: &Path, cancel: &Cancel) -> (Row, Option<Vec<u8>>) {
    let stem = naming::stem(&found.path);
    let surroundings = Surroundings { root: Some(root), is_among_titles: found.is_among_titles };
    let mut naming = Naming::of_path(&found.path, surroundings);
    let mut row = Row {
        entry: Entry::default(),
        root: StoredPath::new(root),
        title: stem.clone(),
        marks: Vec::new(),
        about: About::default(),
    };
    let mut cover = None;
    match open(found.first_page.as_ref().unwrap_or(&found.path), cancel) {
        Ok(book) => {
            let metadata = &book.book.metadata;
            naming = naming.described_by(metadata, &stem);
            row.title = shortened(&metadata.title).into();
            row.about = About::of(metadata);
            row.entry.pages = if book.has_all_names() { book.book.shown().count() } else { 0 };
            row.marks = identity::quick_marks(&book);
            cover = covers::make(&book, cancel).ok();
        }
        Err(error) => {
            row.entry.condition = condition_after(&error, &found.path);
            row.about.problem = error.to_string();
        }
    }
    naming.series = shortened(&naming.series).into();
    naming.subtitle = shortened(&naming.subtitle).into();
    let About { people, publisher, tags, .. } = &row.about;
    let others = people.iter().map(|(_, names)| names).chain(tags).chain([publisher]);
    let words =
        others.fold(format!("{} {} {}", naming.label(), naming.subtitle, row.title), |words, more| words + " " + more);
    row.entry = Entry {
        path: StoredPath::new(&found.path),
        first_page: found.first_page.as_deref().map(StoredPath::new),
        stamp: found.stamp,
        series_key: naming.series_key(),
        words: without_repeats(&naming::fold(&words)),
        naming,
        is_in_library: true,
        ..row.entry
    };
    (row, cover)
}

fn without_repeats(words: &str) -> String {
    let mut seen = std::collections::HashSet::new();
    words.split(' ').filter(|word| seen.insert(*word)).collect::<Vec<_>>().join(" ")
}
