//! Finding the books beneath a library folder, by names alone. Nothing is opened but manifests.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::naming;
use crate::book::{Name, order};
use crate::source::{self, FileStamp};
use crate::work::{Cancel, Cancelled};

/// Deeper folders are a loop that no link gives away.
const DEEPEST: usize = 64;

/// A book as the folders show it.
#[derive(Clone, Debug)]
pub struct Found {
    /// With every link resolved, as its record has it.
    pub path: PathBuf,
    /// For loose pages among other books, the page by which they are opened.
    pub first_page: Option<PathBuf>,
    /// For a folder, the number of its files and their latest change.
    pub stamp: FileStamp,
    pub is_among_titles: bool,
}

/// What a walk has found.
#[derive(Default)]
pub struct Walked {
    pub books: Vec<Found>,
    /// Each folder that has a picture of its own, and that picture.
    pub posters: Vec<(PathBuf, PathBuf)>,
    /// The folders that cannot be read, and why.
    pub unreadable: Vec<(PathBuf, String)>,
    visited: HashSet<PathBuf>,
}

/// One folder, with the folders in it that hold any picture or book.
struct Folder {
    path: PathBuf,
    name: String,
    containers: Vec<(PathBuf, FileStamp)>,
    first_page: Option<PathBuf>,
    pages: usize,
    /// Whether it has a manifest or is an unpacked EPUB. Either makes it one book.
    has_manifest: bool,
    stamp: FileStamp,
    inner: Vec<Self>,
}

impl Folder {
    /// Whether it holds nothing but pictures, in folders that are named as chapters of `book`.
    fn has_only_chapters(&self, book: &str) -> bool {
        let is_chapter = |inner: &Self| {
            inner.is_only_pictures() && naming::is_chapter(&inner.name, book) && inner.has_only_chapters(&inner.name)
        };
        self.inner.iter().all(is_chapter)
    }

    fn is_only_pictures(&self) -> bool {
        self.containers.is_empty() && !self.has_manifest && self.inner.iter().all(Self::is_only_pictures)
    }

    fn is_one_book(&self) -> bool {
        let has_pictures = self.pages > 0 || !self.inner.is_empty();
        // As in opening a folder, a few archives among many pages are their notes or copies.
        let has_few_containers = self.containers.is_empty() || self.pages > self.containers.len();
        self.has_manifest || has_pictures && has_few_containers && self.has_only_chapters(&self.name)
    }

    fn whole_stamp(&self) -> FileStamp {
        self.inner.iter().map(Self::whole_stamp).fold(self.stamp, joined)
    }
}

fn joined(a: FileStamp, b: FileStamp) -> FileStamp {
    FileStamp { bytes: a.bytes + b.bytes, modified: a.modified.max(b.modified) }
}

impl Walked {
    /// Adds the books beneath `root`, which is a true path.
    pub fn walk(&mut self, root: &Path, cancel: &Cancel) -> Result<(), Cancelled> {
        if let Some(folder) = self.read(root.into(), 0, cancel)? {
            self.gather(&folder, true);
        }
        Ok(())
    }

    fn read(&mut self, path: PathBuf, depth: usize, cancel: &Cancel) -> Result<Option<Folder>, Cancelled> {
        cancel.check()?;
        if depth > DEEPEST || !self.visited.insert(path.clone()) {
            return Ok(None);
        }
        let entries = match fs::read_dir(&path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(entries) => entries,
            Err(error) => {
                self.unreadable.push((path, error.to_string()));
                return Ok(None);
            }
        };
        let mut files = Vec::new();
        let mut inner = Vec::new();
        for entry in entries {
            let name = Name::of_file(entry.file_name().as_ref());
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let target = || if is_link { fs::canonicalize(entry.path()).ok() } else { Some(entry.path()) };
            let is_folder =
                if is_link { entry.path().is_dir() } else { entry.file_type().is_ok_and(|kind| kind.is_dir()) };
            let is_cache = is_folder && depth > 0 && Name::of_file(&path).join(&name).is_clutter();
            if name.is_clutter() || is_cache || is_folder && name.join(&"x".into()).is_hidden() {
                continue;
            }
            match is_folder.then(target) {
                // A link to a folder around this one leads to nothing new.
                Some(Some(folder)) if !path.starts_with(&folder) => {
                    inner.extend(self.read(folder, depth + 1, cancel)?)
                }
                Some(_) => {}
                None => files.push((name, entry, is_link)),
            }
        }
        let folder = self.describe(path, &files, inner);
        Ok((folder.pages > 0 || !folder.containers.is_empty() || !folder.inner.is_empty()).then_some(folder))
    }

    fn describe(&mut self, path: PathBuf, files: &[(Name, fs::DirEntry, bool)], inner: Vec<Folder>) -> Folder {
        let stamp_of = |path: &Path| fs::metadata(path).ok().map(|metadata| FileStamp::of(&metadata));
        let changed = |path: &Path| FileStamp { bytes: 0, ..stamp_of(path).unwrap_or_default() };
        let mut stamp = FileStamp { bytes: files.len() as u64, ..changed(&path) };
        let mut containers = Vec::new();
        let mut has_manifest = false;
        for (name, entry, is_link) in files {
            if source::is_named_as_container(name) && !source::is_later_volume(&entry.path()) {
                let file = if *is_link { fs::canonicalize(entry.path()).unwrap_or(entry.path()) } else { entry.path() };
                let metadata = if *is_link { fs::metadata(&file) } else { entry.metadata() };
                if metadata.is_err() && *is_link {
                    self.unreadable.push((entry.path(), "it is a link that leads nowhere".into()));
                }
                let metadata = metadata.ok().filter(fs::Metadata::is_file);
                containers.extend(metadata.map(|metadata| (file, FileStamp::of(&metadata))));
            } else if name.file_name() == b"mimetype" {
                has_manifest |= source::is_unpacked_epub(&path);
            } else if name.extension() == "json" || name.extension() == "xml" {
                // These are changed in place, which leaves the folder's own time as it was.
                stamp = joined(stamp, changed(&entry.path()));
                has_manifest |= source::is_own_manifest(&entry.path());
            }
        }
        let names: Vec<_> = files.iter().map(|(name, ..)| name).collect();
        let pages = source::pages_among(&names);
        let path_of = |name: &Name| name.path_in(&path);
        self.posters.extend(source::poster_among(&names).and_then(path_of).map(|poster| (path.clone(), poster)));
        Folder {
            name: Name::of_file(&path).to_string(),
            first_page: pages.iter().min_by_key(|name| order::sort_key(name)).and_then(|name| path_of(name)),
            pages: pages.len(),
            containers,
            has_manifest,
            stamp,
            inner,
            path,
        }
    }

    fn gather(&mut self, folder: &Folder, is_root: bool) {
        let mut books: Vec<_> = folder.containers.iter().map(|(path, stamp)| (path.clone(), None, *stamp)).collect();
        if folder.is_one_book() {
            self.books.push(Found {
                path: folder.path.clone(),
                first_page: None,
                stamp: folder.whole_stamp(),
                is_among_titles: false,
            });
        } else {
            books.extend(folder.first_page.clone().map(|page| (folder.path.clone(), Some(page), folder.stamp)));
            for inner in &folder.inner {
                self.gather(inner, false);
            }
        }
        let stems: Vec<_> = books.iter().map(|(path, ..)| naming::stem(path)).collect();
        let is_among_titles = !is_root && naming::are_titles(stems.iter().map(String::as_str));
        self.books.extend(books.into_iter().map(|(path, first_page, stamp)| Found {
            path,
            first_page,
            stamp,
            is_among_titles,
        }));
    }
}
