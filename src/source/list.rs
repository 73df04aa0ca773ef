//! The second step of opening: which files are pages, and in what order.
//!
//! Every file that is not clutter ends up as a page, as metadata, or on the list of problems.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::blob::Blob;
use super::chapters::{self, Run, shared_folder};
use super::classify::{FilePages, Overview, is_never_a_page, not_a_page};
use super::container::{self, Kind};
use super::files::{Files, is_called, is_picture};
use super::identify::{NamedBy, Target};
use super::listing::Listing;
use super::recent::Recent;
use super::volumes::{Scheme, VolumeSet};
use super::{
    Collection, Error, Extent, Location, Options, archive, arrange, collection, covers, djvu, epub, folder, frames,
    guides, mobi, nested, pdf, tags,
};
use crate::book::{Name, Page, PageId, Problem, ProblemKind};
use crate::manifest;
use crate::{limits, work};

const SAMPLE: &[u8] = include_bytes!("../../assets/sample.pdf");

/// What listing a path gives.
pub enum Listed {
    Pages(Box<Listing>),
    Collection(Collection),
}

pub fn list(target: &Target, options: &Options) -> Result<Listed, Error> {
    // A manifest can put any page first.
    let extent = if target.manifest.is_some() { Extent::Whole } else { options.extent };
    let lister = Lister::new(Options { extent, ..options.clone() }, 0);
    let listing = match &target.location {
        Location::Sample => lister.container(SAMPLE.to_vec().into())?,
        Location::Container(path) => match VolumeSet::around(path) {
            Some(set) => lister.volumes(set)?,
            None => {
                let blob = Blob::open(path)?;
                Listing { container: Some(blob.clone()), ..lister.container(blob)? }
            }
        },
        Location::Folder { path, has_subfolders } => {
            let goes_deep = *has_subfolders && target.manifest.as_ref().is_none_or(arrange::reaches_subfolders);
            let files = Arc::new(folder::open(path, goes_deep, &options.cancel)?);
            // Apple Books keeps its EPUBs unpacked.
            if let Some(root) = epub::root_of(&files).filter(Name::is_empty) {
                return Ok(Listed::Pages(epub::list(&files, &root)?.into()));
            }
            let names = files.in_order();
            if target.named_by == NamedBy::Book
                && let Some(collection) = collection::find(path, &files, &names)
            {
                return Ok(Listed::Collection(collection));
            }
            let mut listing = lister.files(&files, &names)?;
            if target.named_by == NamedBy::Book {
                note_neighbours(&mut listing, path, &names);
            } else if target.manifest.as_ref().is_none_or(arrange::claims_whole_folder) {
                // A picture may lie among any number of downloads, so these are not opened.
                let archives = names.iter().filter(|name| container::has_extension(name));
                listing.problems.extend(archives.map(|name| other_book(name)));
            }
            listing
        }
    };
    Ok(Listed::Pages(listing.into()))
}

/// The archives and PDFs beside a folder's pages are books of their own, and its JSON files may be manifests.
fn note_neighbours(listing: &mut Listing, root: &Path, names: &[&Name]) {
    for name in names.iter().filter(|name| container::has_extension(name) || name.extension() == "json") {
        let Some(path) = name.path_in(root) else { continue };
        if name.extension() == "json" {
            listing.neighbours.push(path);
        } else if collection::holds_a_book(&path) {
            listing.problems.push(other_book(name));
            listing.neighbours.push(path);
        } else {
            listing.problems.push(not_a_page(name));
        }
    }
}

fn other_book(name: &Name) -> Problem {
    Problem::of_file(ProblemKind::Excluded, name, "is left out: an archive or PDF in a folder is a book of its own")
}

/// Lists one folder or container.
pub struct Lister {
    options: Options,
    /// How many containers lie around the files at hand.
    depth: u64,
    chapters: Arc<Recent<Arc<Listing>>>,
    tiffs: Arc<Recent<Blob>>,
}

impl Lister {
    pub fn new(options: Options, depth: u64) -> Self {
        Self { options, depth, chapters: Arc::default(), tiffs: Arc::default() }
    }

    pub fn container(self, blob: Blob) -> Result<Listing, Error> {
        limits::NESTING.check(self.depth + 1)?;
        work::contain(|| match Kind::sniff(&blob.magic()?).ok_or(Error::NotABook)? {
            Kind::Pdf => pdf::list(&blob, self.options.password.as_deref()),
            Kind::Djvu => djvu::list(&blob),
            Kind::Mobi => mobi::list(&blob),
            Kind::Locked => Err(Error::Drm),
            Kind::Archive(kind) => {
                let files = kind.open(blob, &self.options)?;
                self.archive(files)
            }
        })
    }

    fn volumes(self, set: VolumeSet) -> Result<Listing, Error> {
        let parts = set.open()?;
        let whole = Blob::joined(parts.clone());
        let mut listing = work::contain(|| match (&set.scheme, set.gap) {
            (Scheme::OldRar | Scheme::RarParts(_), gap) => {
                let files = archive::open_rar_set(parts, gap, &self.options)?;
                self.archive(files)
            }
            (_, Some(gap)) => Err(Error::MissingPart(gap)),
            (Scheme::Zip, None) => {
                let files = archive::open_split_zip(parts, self.options.password.as_deref())?;
                self.archive(files)
            }
            // All pieces but the last are of one length.
            (Scheme::Pieces, None) => self.container(whole.clone()).map_err(|error| match error {
                Error::Unreadable(_) if parts.iter().all(|part| part.len() == parts[0].len()) => {
                    Error::MissingPart(parts.len() + 1)
                }
                error => error,
            }),
        })?;
        if listing.book.metadata.title.is_empty() && set.scheme != Scheme::Pieces {
            listing.book.metadata.title = set.title;
        }
        Ok(Listing { container: Some(whole), volumes: set.paths, ..listing })
    }

    fn archive(mut self, files: Files) -> Result<Listing, Error> {
        self.depth += 1;
        let files = Arc::new(files);
        match epub::root_of(&files) {
            Some(root) => epub::list(&files, &root),
            None if files.origin(&"license.lcpl".into()).is_ok() => Err(Error::Drm),
            None => self.files(&files, &files.in_order()),
        }
    }

    /// `names` are those of `files`, in natural order.
    fn files(&self, files: &Arc<Files>, names: &[&Name]) -> Result<Listing, Error> {
        let problems = files.problems.clone();
        let mut listing =
            Listing { files: Some(files.clone()), problems, is_partial: files.is_partial, ..Listing::default() };
        let (manifests, is_partial) =
            self.quick_to_read(files, names.iter().copied().filter(|name| is_called(name, manifest::FILE_NAME)));
        listing.is_partial |= is_partial;
        let extent = if manifests.is_empty() { self.options.extent } else { Extent::Whole };
        let in_archives = self.add_pages(&mut listing, files, names, extent)?;
        listing.problems.extend(epub::lost_container(files));
        for folder in files.empty_folders() {
            let message = "is an empty folder, so a chapter may be missing";
            listing.problems.push(Problem::of_file(ProblemKind::Excluded, folder, message));
        }

        let shared = shared_folder(&listing.book.pages);
        let tagged = tags::FILE_NAMES.iter().find_map(|name| files.find(name, &shared));
        let (tagged, is_partial) = self.quick_to_read(files, tagged.into_iter());
        listing.is_partial |= is_partial;
        if self.depth <= 1 {
            tags::apply(&mut listing, files, tagged.first().copied());
        }
        let (guides, is_partial) =
            self.quick_to_read(files, names.iter().copied().filter(|name| name.extension() == "acbf"));
        listing.is_partial |= is_partial;
        if let Some(name) = guides.first() {
            guides::apply_acbf(&mut listing, files, name);
        }
        // Taggers count pages in the plain order of their names, so this comes after.
        covers::put_in_place(&mut listing.book, &in_archives);
        // A book that was zipped keeps its manifest. A folder around a book does not, or saving would write over it.
        let root = Name::default();
        let own = files.find(manifest::FILE_NAME, if self.depth > 0 { &shared } else { &root });
        listing.own_manifest = own.filter(|name| self.depth <= 1 && manifests.contains(name)).cloned();
        // Natural order has a folder's files before its subfolders', so this takes inner manifests first.
        for name in manifests.into_iter().rev() {
            if Some(name) != listing.own_manifest.as_ref() {
                arrange::by_inner_manifest(&mut listing, files, name)?;
            }
        }
        self.options.cancel.check()?;
        Ok(listing)
    }

    /// The files that the extent allows the time to read, and whether that leaves any out.
    fn quick_to_read<'a>(&self, files: &Files, names: impl Iterator<Item = &'a Name>) -> (Vec<&'a Name>, bool) {
        let (quick, slow): (Vec<_>, Vec<_>) =
            names.partition(|name| self.options.extent != Extent::Cover || files.is_near_start(name));
        (quick, !slow.is_empty())
    }

    /// Returns the pages of the chapter archives, each of which has put its own in order.
    fn add_pages(
        &self,
        listing: &mut Listing,
        files: &Files,
        names: &[&Name],
        extent: Extent,
    ) -> Result<HashSet<PageId>, Error> {
        let overview = Overview::of(names)?;
        let is_solid = names.first().is_some_and(|name| !files.storage_order(name).is_empty());
        let mut sequence: Vec<_> = (0..names.len()).collect();
        if is_solid && extent != Extent::Cover {
            sequence.sort_by_cached_key(|&index| files.storage_order(names[index]));
        }
        let enough_pages = match extent {
            Extent::Cover => 1,
            Extent::Pages(count) if !is_solid => count,
            Extent::Pages(_) | Extent::Whole => usize::MAX,
        };

        let mut parts: Vec<_> = names.iter().map(|_| FilePages::default()).collect();
        let mut pages = 0;
        for index in sequence {
            self.options.cancel.check()?;
            let name = names[index];
            let is_chapter = self.depth > 0 && container::has_extension(name);
            if is_chapter && pages >= enough_pages {
                listing.is_partial = true;
                break;
            }
            let needs_reading = !is_picture(name) && !is_never_a_page(name) || frames::is_tiff(name);
            let is_slow = !files.is_near_start(name) || overview.has_many_tiffs && frames::is_tiff(name);
            parts[index] = if is_chapter {
                nested::list(name, files.origin(name), &self.options, self.depth, &self.chapters)?
            } else if extent == Extent::Cover && needs_reading && is_slow {
                listing.is_partial = true;
                if is_picture(name) && !name.is_hidden() {
                    FilePages::page(name, files.origin(name))
                } else {
                    FilePages::default()
                }
            } else {
                overview.classify(name, files, &self.tiffs)
            };
            pages += parts[index].pages.iter().filter(|(page, _)| !page.is_hidden).count();
            limits::PAGES.check(pages as u64)?;
        }

        let mut runs = Vec::new();
        let mut in_archives = HashSet::new();
        for (file, part) in names.iter().zip(parts) {
            runs.push(Run { file, pages: part.pages.len(), is_archive: part.is_archive });
            let first_id = listing.entries.len();
            for (page, origin) in part.pages {
                let id = listing.push(Page { former_name: files.former_name(file, &page), ..page }, origin)?;
                if part.is_archive {
                    in_archives.insert(id);
                }
            }
            for mut problem in part.problems {
                if let Some(page) = &mut problem.page {
                    page.0 += first_id;
                }
                listing.problems.push(problem);
            }
        }
        chapters::add_headings(&mut listing.book.pages, &runs);
        Ok(in_archives)
    }
}
