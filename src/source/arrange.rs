//! Applying a manifest to a listing. Its order stands, pages that it lists and are gone become placeholders, and pages
//! that it does not list are put in at their natural place.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{Files, is_called};
use super::folder::loose_file;
use super::identify::ManifestFile;
use super::listing::{Entry, Listing};
use super::origin::Origin;
use super::{ContentHash, Error, frames, guides};
use crate::book::{Book, FileInfo, Name, Page, PageId, Problem, ProblemKind};
use crate::display::counted;
use crate::limits;
use crate::manifest::{self, Home, Manifest};

/// Which files a manifest speaks for.
#[derive(Clone, Default)]
pub struct Scope {
    /// What its links, other than those of its pages, are relative to.
    pub folder: Name,
    pub new_pages: NewPages,
    /// The book's folder, if the manifest may name any file by a path from there. Only one that the user named may.
    pub open_root: Option<PathBuf>,
    /// For a manifest that is a file of its own: its folder, and what stands before a page's name in its links.
    pub file: Option<(PathBuf, Name)>,
}

/// Where a picture that the manifest does not list counts as a new page.
#[derive(Clone, Default)]
pub enum NewPages {
    #[default]
    Anywhere,
    /// Not in subfolders, which the manifest leaves out in so many words.
    OwnFolder,
    /// Beside its pages. A loose manifest among other things does not claim every picture around it.
    In(HashSet<Name>),
}

impl Scope {
    pub fn of_named(file: &ManifestFile, root: Option<PathBuf>) -> Self {
        let folders = || file.manifest.book.pages.iter().map(|page| page.name.folder()).collect();
        let new_pages = if claims_whole_folder(file) { NewPages::Anywhere } else { NewPages::In(folders()) };
        Self { new_pages, open_root: root, ..Self::default() }.with_file(file)
    }

    pub fn with_file(self, file: &ManifestFile) -> Self {
        Self { file: file.path.parent().map(|folder| (folder.into(), file.manifest.home.prefix())), ..self }
    }

    fn admits(&self, page: &Name) -> bool {
        match &self.new_pages {
            NewPages::Anywhere => true,
            NewPages::OwnFolder => page.folder() == self.folder,
            NewPages::In(folders) => folders.contains(&page.folder()),
        }
    }
}

/// Whether a manifest that the user named speaks for all that is in its book's folder.
pub fn claims_whole_folder(file: &ManifestFile) -> bool {
    !file.manifest.home.is_here() || is_called(&Name::of_file(&file.path), manifest::FILE_NAME)
}

/// Whether a manifest that the user named has any use for its folder's subfolders.
pub fn reaches_subfolders(file: &ManifestFile) -> bool {
    claims_whole_folder(file) || file.manifest.book.pages.iter().any(|page| !page.name.folder().is_empty())
}

/// A manifest that lies among a book's own files, and can name nothing but those.
pub struct InnerManifest {
    /// Its pages are named from the container's root.
    pub book: Book,
    pub scope: Scope,
    pub hash: ContentHash,
}

impl InnerManifest {
    /// `None` for another program's file, and for one that was exported here from some other book.
    pub fn read(files: &Files, name: &Name) -> Result<Option<Self>, Error> {
        let bytes = files.text(name)?;
        let Manifest { mut book, home } = match manifest::read(&bytes) {
            Ok(manifest) if manifest.home.is_here() => manifest,
            Ok(_) | Err(manifest::Error::NotAPublication(_)) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let folder = name.folder();
        for page in &mut book.pages {
            page.name = folder.join(&page.name);
        }
        let new_pages = if home == Home::here() { NewPages::Anywhere } else { NewPages::OwnFolder };
        Ok(Some(Self { book, scope: Scope { folder, new_pages, ..Scope::default() }, hash: ContentHash::of(&bytes) }))
    }
}

/// Lets the manifest of a subfolder, or of a chapter archive, arrange the pages beneath it.
pub fn by_inner_manifest(listing: &mut Listing, files: &Files, name: &Name) -> Result<(), Error> {
    let InnerManifest { mut book, scope, .. } = match InnerManifest::read(files, name) {
        Ok(Some(manifest)) => manifest,
        Ok(None) => return Ok(()),
        Err(error) => {
            listing.problems.push(Problem::of_file(ProblemKind::BrokenManifest, name, error));
            return Ok(());
        }
    };
    let pages = &mut listing.book.pages;
    let start = pages.iter().position(|page| page.name.is_in(&scope.folder)).unwrap_or(pages.len());
    let end = pages.iter().rposition(|page| page.name.is_in(&scope.folder)).map_or(start, |last| last + 1);

    // The chapters that the folder itself and those around it start stay, with the manifest's own inside them.
    let around = pages.iter().chain(&book.pages).map(|page| page.name.folders().count()).min().unwrap_or(0);
    let depth = super::chapters::shared_folder(pages).parts().count().min(around);
    let depth = scope.folder.parts().count().saturating_sub(depth);
    let outer: Vec<_> = pages[start..end]
        .first_mut()
        .map(|first| first.headings.extract_if(.., |heading| heading.depth < depth).collect())
        .unwrap_or_default();
    for heading in book.pages.iter_mut().flat_map(|page| &mut page.headings) {
        heading.depth += depth;
    }
    let mut arranged = arrange(listing, start..end, book, &scope)?.pages;
    if let Some(first) = arranged.first_mut() {
        first.headings.splice(..0, outer);
    }
    listing.book.pages.splice(start..end, arranged);
    Ok(())
}

/// Lets a manifest arrange the whole book.
pub fn by_manifest(listing: &mut Listing, book: Book, scope: &Scope) -> Result<(), Error> {
    let mut book = arrange(listing, 0..listing.book.pages.len(), book, scope)?;
    let own = &mut book.metadata;
    let found = std::mem::take(&mut listing.book.metadata);
    if own.title.is_empty() {
        own.title = found.title;
    }
    if own.tags.is_empty() {
        own.tags = found.tags;
    }
    // A manifest has no field for a volume, nor for a number without a series.
    own.volume = found.volume;
    if own.series.is_empty() && found.series.is_empty() {
        own.number = own.number.or(found.number);
    }
    listing.book = book;
    Ok(())
}

/// `book` with the ids of the listing's pages in `range`, and with those of them that it did not have.
fn arrange(listing: &mut Listing, range: Range<usize>, mut book: Book, scope: &Scope) -> Result<Book, Error> {
    limits::PAGES.check(book.pages.len() as u64)?;
    let found = listing.book.pages[range].to_vec();
    guides::apply_linked(listing, &mut book, scope);
    take_from_found(&mut book, &found);
    let mentioned = mentioned_files(&book, &scope.folder);
    let copies: HashSet<_> = manifest::smaller_copies(&book).iter().map(|name| scope.folder.join(name)).collect();
    let is_unlisted = |page: &Page| !mentioned.contains(&page.name) && scope.admits(&page.name);
    let rescans = take_up_rescans(&mut book, &found, listing, is_unlisted);
    let listed = assign_ids(&mut book, &found, listing, scope);

    // What an inner manifest did not list, this one may.
    listing.problems.retain(|problem| {
        let is_listed = problem.page.is_some_and(|page| listed.contains(&page));
        let is_now_a_page = problem.kind == ProblemKind::LeftOut && mentioned.contains(&problem.file);
        !(problem.kind == ProblemKind::New && is_listed || is_now_a_page)
    });
    for page in &book.pages {
        if let Some(former) = rescans.get(&page.name) {
            let message = format!("has taken the place of {former}, which the manifest lists");
            listing.problems.push(Problem::of_page(ProblemKind::Renamed, page.id, &page.name, message));
        }
    }

    // Each new page follows the listed page that precedes it in natural order.
    let mut followers = HashMap::<Option<PageId>, Vec<Page>>::new();
    let mut last_listed = None;
    let mut in_subfolders = 0;
    for page in found {
        if listed.contains(&page.id) {
            last_listed = Some(page.id);
        } else if listing.entries[page.id.0].is_from_manifest || copies.contains(&page.name) {
            continue;
        } else if is_unlisted(&page) {
            let message = "is new: the manifest does not list it";
            listing.problems.push(Problem::of_page(ProblemKind::New, page.id, &page.name, message));
            followers.entry(last_listed).or_default().push(page);
        } else if mentioned.contains(&page.name) {
            let message = "is left out: the manifest names it, but not as a page";
            listing.problems.push(Problem::of_file(ProblemKind::Excluded, &page.name, message));
        } else if matches!(scope.new_pages, NewPages::OwnFolder) {
            in_subfolders += 1;
        }
    }
    if in_subfolders > 0 {
        let pictures = counted(in_subfolders, "picture");
        let message =
            format!("leaves out {pictures} in subfolders; to take them in, delete its line \"urn:riffle:subfolders\"");
        let file = scope.folder.join(&manifest::FILE_NAME.into());
        listing.problems.push(Problem::of_file(ProblemKind::Excluded, &file, message));
    }
    book.insert_followers(followers);
    limits::PAGES.check(book.pages.len() as u64)?;
    drop_repeated_headings(&mut book, &listed);
    Ok(book)
}

/// Gives the manifest's pages the names that they have now, and their printed numbers and panels if it has none.
fn take_from_found(book: &mut Book, found: &[Page]) {
    let has_labels = book.pages.iter().any(|page| !page.labels.is_empty());
    let renamed = found.iter().filter_map(|page| Some((page.former_name.as_ref()?, page)));
    let mut by_name: HashMap<_, _> = renamed.collect();
    by_name.extend(found.iter().map(|page| (&page.name, page)));
    for page in &mut book.pages {
        let Some(same) = by_name.get(&page.name) else { continue };
        // The hash of a picture says nothing of a page that is composed on it.
        if same.name.extension() != page.name.extension() {
            page.recorded = FileInfo::default();
        }
        if !has_labels {
            page.labels.clone_from(&same.labels);
        }
        if page.listed_panels.is_empty() {
            page.listed_panels = same.listed_panels.clone();
        }
        page.name = same.name.clone();
        page.former_name = same.former_name.clone();
    }
}

/// Gives a page that is gone the file that has its name under another extension. Returns the former names by the new.
fn take_up_rescans(
    book: &mut Book,
    found: &[Page],
    listing: &Listing,
    is_unlisted: impl Fn(&Page) -> bool,
) -> HashMap<Name, Name> {
    let files = || found.iter().filter(|page| !listing.entries[page.id.0].is_from_manifest);
    let listed: HashSet<_> = book.pages.iter().map(|page| page.name.clone()).collect();
    let present: HashSet<_> = files().map(|page| &page.name).collect();
    let unlisted = files().filter(|page| !listed.contains(&page.name) && is_unlisted(page));
    let by_stem: HashMap<_, _> = unlisted.map(|page| (page.name.without_extension(), &page.name)).collect();
    let mut former_names = HashMap::new();
    for page in book.pages.iter_mut().filter(|page| page.url.is_none() && !present.contains(&page.name)) {
        if let Some(&rescan) = by_stem.get(&page.name.without_extension())
            && *former_names.entry(rescan.clone()).or_insert_with(|| page.name.clone()) == page.name
        {
            page.name = rescan.clone();
        }
    }
    former_names
}

/// Gives each of the manifest's pages the id of the page that was found under its name, or else a new one.
fn assign_ids(book: &mut Book, found: &[Page], listing: &mut Listing, scope: &Scope) -> HashSet<PageId> {
    let mut by_name = HashMap::<_, VecDeque<_>>::new();
    for page in found {
        by_name.entry(&page.name).or_default().push_back(page);
    }
    let mut ids = HashSet::new();
    let mut loose_pages = HashMap::new();
    let cover = book.cover.take();
    for page in &mut book.pages {
        let was_cover = cover == Some(page.id);
        let same = by_name.get_mut(&page.name).filter(|_| page.url.is_none());
        let same = same.and_then(|pages| if pages.len() > 1 { pages.pop_front() } else { pages.front().copied() });
        if let Some(same) = same.filter(|_| page.recorded.sha256.is_none()).filter(|it| it.recorded.sha256.is_some()) {
            page.recorded = same.recorded.clone();
        }
        page.id = match same {
            Some(same) if !ids.contains(&same.id) => same.id,
            _ => {
                let origin = match same {
                    // A blank page may be listed many times, and each needs an id of its own.
                    Some(same) => listing.entries[same.id.0].origin.clone(),
                    None if page.url.is_some() => Err(Error::Outside),
                    None => reach(&page.name, listing, scope, &mut loose_pages),
                };
                listing.register(Entry { name: page.name.clone(), origin, is_from_manifest: true })
            }
        };
        ids.insert(page.id);
        if was_cover {
            book.cover.get_or_insert(page.id);
        }
    }
    ids
}

/// Finds a listed file that is not among the listing's pages. `loose_pages` keeps the pages of the files reached so far.
fn reach(
    name: &Name,
    listing: &Listing,
    scope: &Scope,
    loose_pages: &mut HashMap<Name, Result<Origin, Error>>,
) -> Result<Origin, Error> {
    let Some(root) = &scope.open_root else {
        if name.parts().next() == Some(b"..") {
            return Err(Error::Outside);
        }
        return listing.files.as_ref().ok_or(Error::Missing)?.origin(name);
    };
    let file = name.clone().with_frame(0);
    if !loose_pages.contains_key(&file) {
        let origin = loose_file(root, &file);
        let origin =
            if file.path_in(root).is_some_and(|path| !path.exists()) { Err(Error::Missing) } else { Ok(origin) };
        let pages = frames::list(&file, origin, &Arc::default()).pages;
        loose_pages.extend(pages.into_iter().map(|(page, origin)| (page.name, origin)));
    }
    loose_pages.get(name).cloned().unwrap_or(Err(Error::Missing))
}

/// The manifest's pages, and its covers, alternates and other resources, which are not new pages either.
fn mentioned_files(book: &Book, folder: &Name) -> HashSet<Name> {
    let others = manifest::other_files(book).into_iter().map(|name| folder.join(&name));
    book.pages.iter().map(|page| page.name.clone()).chain(others).collect()
}

/// A new page at the head of a folder takes over the chapter that the manifest starts just after it.
fn drop_repeated_headings(book: &mut Book, listed: &HashSet<PageId>) {
    let mut started = Vec::new();
    for page in &mut book.pages {
        if listed.contains(&page.id) {
            page.headings.retain(|heading| !started.contains(&heading.title));
            started.clear();
        } else {
            started.extend(page.headings.iter().map(|heading| heading.title.clone()));
        }
    }
}
