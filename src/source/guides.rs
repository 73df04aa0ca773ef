//! The files that list a book's panels: the Guided Navigation documents that its manifest names, and ACBF.

use std::collections::HashMap;

use glam::Vec2;

use super::Error;
use super::arrange::Scope;
use super::blob::Blob;
use super::files::Files;
use super::listing::{Entry, Listing};
use crate::book::{Book, Name, Problem, ProblemKind};
use crate::manifest::{acbf, guided};
use crate::{limits, work};

/// Gives the size of a page by its name.
pub fn sizes(entries: &[Entry]) -> impl Fn(&Name) -> Option<Vec2> {
    let origins: HashMap<_, _> =
        entries.iter().filter_map(|entry| Some((&entry.name, entry.origin.as_ref().ok()?))).collect();
    move |name| {
        let origin = origins.get(name)?;
        Some(work::contain(|| origin.source.header(origin.entry)).ok()?.size.as_vec2())
    }
}

pub fn apply_acbf(listing: &mut Listing, files: &Files, name: &Name) {
    listing.problems.retain(|problem| problem.file != *name);
    match files.text(name) {
        Ok(bytes) => {
            listing.note_if_cut(name, &bytes);
            let (folder, size_of) = (name.folder(), sizes(&listing.entries));
            let panels = acbf::read(&bytes, |page| size_of(&folder.join(page)));
            guided::give(&mut listing.book.pages, panels.into_iter().map(|(page, it)| (folder.join(&page), it)), false);
        }
        Err(error) => listing.problems.push(Problem::of_file(ProblemKind::Damaged, name, error)),
    }
}

/// Gives a manifest's pages the panels of the documents that it names. Of two, the earlier prevails.
pub fn apply_linked(listing: &mut Listing, book: &mut Book, scope: &Scope) {
    let links = guided::take_links(book);
    if links.is_empty() {
        return;
    }
    let size_of = sizes(&listing.entries);
    let mut problems = Vec::new();
    let mut documents = std::collections::HashSet::new();
    for link in links {
        let name = scope.folder.join(&link);
        // A manifest that is a file of its own has its documents beside it, unless it was exported away from them.
        let beside = scope.file.as_ref().filter(|_| link.parts().next() != Some(b".."));
        let beside =
            beside.and_then(|(folder, prefix)| Some((link.path_in(folder).filter(|path| path.is_file())?, prefix)));
        let (bytes, folder, prefix) = match beside {
            Some((path, prefix)) => {
                (Blob::open(&path).and_then(|it| it.to_vec(limits::TEXT_BYTES)), link.folder(), prefix.clone())
            }
            None => (
                listing.files.as_ref().ok_or(Error::Missing).and_then(|files| files.text(&name)),
                name.folder(),
                Name::default(),
            ),
        };
        let page_of = |picture: &Name| folder.join(picture).within(&prefix);
        let read =
            |bytes: Vec<u8>| guided::read(&bytes, |picture| size_of(&page_of(picture)?)).map_err(Error::unreadable);
        match bytes.and_then(read) {
            Ok(panels) => {
                let panels = panels.into_iter().filter_map(|(picture, panel)| Some((page_of(&picture)?, panel)));
                guided::give(&mut book.pages, panels, guided::is_own(&link));
            }
            Err(error) => {
                let kind = if matches!(error, Error::Missing) { ProblemKind::Excluded } else { ProblemKind::Damaged };
                // Corrections that could not be read are still the book's, so a save must not forget them.
                if kind == ProblemKind::Damaged && guided::is_own(&link) {
                    guided::add_link(book, &link);
                }
                problems.push(Problem::of_file(kind, &name, format!("should list the panels, but {error}")));
            }
        }
        documents.insert(name);
    }
    listing.problems.retain(|problem| !documents.contains(&problem.file));
    listing.problems.extend(problems);
}
