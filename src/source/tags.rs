//! The metadata that taggers leave in a comic archive.

use super::files::{Files, is_called};
use super::listing::Listing;
use crate::book::{Name, Problem, ProblemKind};
use crate::manifest::{comicinfo, other_tags};

/// In the order in which they are preferred.
pub const FILE_NAMES: [&str; 2] = [comicinfo::FILE_NAME, other_tags::METRON_FILE_NAME];

/// Fills in what the file of this name says, or else what the archive's comment does.
pub fn apply(listing: &mut Listing, files: &Files, name: Option<&Name>) {
    let comicinfo = match name.map(|name| (name, files.text(name))) {
        Some((name, Ok(bytes))) => {
            listing.note_if_cut(name, &bytes);
            if is_called(name, comicinfo::FILE_NAME) { Some(bytes) } else { other_tags::from_metron(&bytes) }
        }
        Some((name, Err(error))) => return listing.problems.push(Problem::of_file(ProblemKind::Damaged, name, error)),
        None => other_tags::from_comic_book_info(&files.comment),
    };
    let Some(comicinfo) = comicinfo else { return };
    for page in comicinfo::apply(&comicinfo, &mut listing.book) {
        let message = "starts out hidden, since ComicInfo.xml marks it as deleted";
        listing.problems.push(Problem::of_page(ProblemKind::NotAPage, page, &listing.entries[page.0].name, message));
    }
    listing.comicinfo = comicinfo.into();
}
