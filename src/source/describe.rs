//! The last step of opening: the listing is given its title, its manifest and its first page.

use std::collections::HashSet;
use std::path::PathBuf;

use super::arrange::{InnerManifest, NewPages, Scope};
use super::folder::loose_file;
use super::identify::{ManifestFile, NamedBy, Target};
use super::listing::Listing;
use super::sidecars::Sidecars;
use super::{Error, Location, ManifestRef, OpenBook, container};
use crate::book::{Book, Name, Page, Problem, ProblemKind};
use crate::manifest;

/// So many of a folder's JSON files are read to see whether they are its manifest.
const MOST_JSON_FILES: usize = 16;

/// The manifest that arranges a whole book.
struct Arrangement {
    book: Book,
    scope: Scope,
    file: Option<ManifestRef>,
}

pub fn describe(mut listing: Listing, target: Target) -> Result<OpenBook, Error> {
    let Target { mut location, named_by, manifest, broken_sidecar } = target;
    if listing.book.metadata.title.is_empty() {
        listing.book.metadata.title = default_title(&location);
    }
    if let (NamedBy::Picture(name), Some(root)) = (&named_by, location.path())
        && !listing.book.pages.iter().any(|page| page.name == *name)
    {
        // It is hidden or oddly named, but it is what was asked for.
        listing.problems.retain(|problem| problem.file != *name);
        listing.push(Page::named(name.clone()), Ok(loose_file(root, name)))?;
    }

    if let Some(path) = location.path() {
        listing.sidecars = Sidecars::beside(path.with_file_name(format!("{}.mokuro", default_title(&location)))).into();
    }

    let mut unusable = broken_sidecar;
    let arrangement = match manifest {
        Some(file) => {
            let root = if let Location::Folder { path, .. } = &location { Some(path.clone()) } else { None };
            let mut scope = Scope::of_named(&file, root);
            // Such a manifest took over its other links from the archive's own.
            if let (Location::Container(_), Some(own)) = (&location, &listing.own_manifest) {
                scope.folder = own.folder();
            }
            let reference = ManifestRef { path: file.path, hash: file.hash, was_named: named_by == NamedBy::Manifest };
            Some(Arrangement { book: file.manifest.book, scope, file: Some(reference) })
        }
        None => own_arrangement(&listing, &location).unwrap_or_else(|failure| {
            unusable = Some(failure);
            None
        }),
    };
    if let Some((name, error)) = &unusable {
        listing.problems.push(Problem::of_file(ProblemKind::BrokenManifest, name, error));
    }
    if let (Location::Folder { has_subfolders, .. }, Some(arrangement)) = (&mut location, &arrangement) {
        *has_subfolders &= !matches!(arrangement.scope.new_pages, NewPages::OwnFolder);
    }

    let unused = if arrangement.is_none() { unused_manifests(&listing, &location) } else { Vec::new() };
    listing.problems.retain(|problem| !unused.contains(&problem.file));

    let mut book = OpenBook::unarranged(listing, location);
    // These are not the listing's problems, so that they go if the book is arranged after all.
    for name in unused {
        let message = "describes this folder, but is not used; open it as the book, or rename it to manifest.json";
        book.problems.add(Problem::of_file(ProblemKind::Excluded, &name, message));
    }
    if let Some(Arrangement { book: arranged, scope, file }) = arrangement {
        book = book.arranged_within(arranged, scope)?;
        book.manifest = file;
    }
    // A file that is not even JSON may never have been a manifest, so commands still work on the book.
    let held_an_order = |error: &Error| !matches!(error, Error::Manifest(manifest::Error::NotJson(_)));
    book.manifest_error = unusable.filter(|(_, error)| held_an_order(error)).map(|(name, error)| error.within(name));
    if let NamedBy::Picture(name) = &named_by {
        let from_there = book.book.pages.iter().skip_while(|page| page.name != *name);
        book.start = from_there.filter(|page| !page.is_hidden).map(|page| page.id).next();
    }
    if book.book.cover().is_some() {
        return Ok(book);
    }
    // What is wrong with it says more than that it is empty.
    let problems = book.problems.of(&book.book);
    let cause =
        problems.iter().find(|problem| problem.kind.is_unsound()).map(|problem| Error::Unreadable(problem.to_string()));
    Err(book.manifest_error.or(cause).unwrap_or(Error::NoPages))
}

/// The manifests in a book's folder that describe it, but do not have the name by which they would be used.
fn unused_manifests(listing: &Listing, location: &Location) -> Vec<Name> {
    let is_json_here = |path: &&PathBuf| path.parent() == location.path() && Name::of_file(path).extension() == "json";
    let mut files: Vec<_> = listing.neighbours.iter().filter(is_json_here).collect();
    if files.len() > MOST_JSON_FILES {
        // Downloaders leave one beside each picture.
        let pages: HashSet<_> = listing.book.pages.iter().map(|page| page.name.without_extension()).collect();
        files.retain(|path| {
            let stem = Name::of_file(path).without_extension();
            !pages.contains(&stem) && !pages.contains(&stem.without_extension())
        });
    }
    let describes_folder = |path: &&PathBuf| ManifestFile::read(path).is_ok_and(|file| file.manifest.home.is_here());
    files.into_iter().take(MOST_JSON_FILES).filter(describes_folder).map(|path| Name::of_file(path)).collect()
}

fn default_title(location: &Location) -> String {
    match location {
        Location::Sample => String::new(),
        Location::Folder { path, .. } => Name::of_file(path).to_string(),
        Location::Container(path) => container::title(&Name::of_file(path)),
    }
}

/// The error comes with the manifest's name.
fn own_arrangement(listing: &Listing, location: &Location) -> Result<Option<Arrangement>, (Name, Error)> {
    let (Some(files), Some(name)) = (&listing.files, &listing.own_manifest) else { return Ok(None) };
    let read = InnerManifest::read(files, name).map_err(|error| (name.clone(), error))?;
    Ok(read.map(|InnerManifest { book, scope, hash }| {
        let path = if let Location::Folder { path, .. } = location { name.path_in(path) } else { None };
        Arrangement { book, scope, file: path.map(|path| ManifestRef { path, hash, was_named: false }) }
    }))
}
