//! A folder of files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::files::{Files, is_picture};
use super::{Blob, Error, Origin, Source, container};
use crate::book::{Name, order};
use crate::limits::{self, Limit};

pub struct Folder {
    root: PathBuf,
    names: Vec<Name>,
}

impl Folder {
    /// The regular files under `root`, which must be canonical. Subfolders that cannot be read go to `faults`.
    pub fn walk(root: &Path, has_subfolders: bool, faults: &mut Vec<Error>) -> Result<Self, Error> {
        let name_of = |path: &Path| Name::from_path(path.strip_prefix(root).unwrap_or(path));
        let leads_back = |entry: &DirEntry| fs::canonicalize(entry.path()).is_ok_and(|target| root.starts_with(target));
        let is_clutter = |entry: &DirEntry| Name::of_file(entry.path()).is_clutter();
        let walk =
            WalkDir::new(root).follow_links(true).min_depth(1).max_depth(if has_subfolders { usize::MAX } else { 1 });

        fs::read_dir(root)?;
        let mut names = Vec::new();
        let mut pictures = 0;
        for entry in
            walk.into_iter().filter_entry(|entry| !(is_clutter(entry) || entry.path_is_symlink() && leads_back(entry)))
        {
            let name = match entry {
                Ok(entry) if entry.file_type().is_file() => name_of(entry.path()),
                Ok(_) => continue,
                Err(error) => {
                    let (path, name) = error.path().map(|path| (path.to_owned(), name_of(path))).unwrap_or_default();
                    // A broken link to a page keeps the page's place.
                    if name.is_clutter() || !is_picture(&name) {
                        let cause = error.into_io_error().filter(|_| path.is_dir() && !name.is_clutter());
                        faults.extend(cause.map(|cause| Error::from(cause).within(name)));
                        continue;
                    }
                    name
                }
            };
            pictures += u64::from(is_picture(&name));
            limits::PAGES.check(pictures)?;
            names.push(name);
        }
        Ok(Self { root: root.into(), names })
    }

    pub fn into_files(self) -> Files {
        let listing = self.names.clone().into();
        Files::new(Arc::new(self), listing)
    }

    /// The archives and PDFs in it, in natural order.
    pub fn books(&self) -> Vec<PathBuf> {
        let mut books: Vec<_> = self.names.iter().filter(|name| container::has_extension(name)).collect();
        books.sort_by_cached_key(|name| order::sort_key(name));
        books.iter().filter_map(|name| name.path_in(&self.root)).collect()
    }
}

/// A file that no walk found, whether or not it exists.
pub fn loose_file(root: &Path, name: &Name) -> Origin {
    Origin { source: Arc::new(Folder { root: root.into(), names: vec![name.clone()] }), entry: 0 }
}

/// The archives, PDFs and subfolders directly in a folder, in natural order: the volumes of a series.
pub fn books_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut books: Vec<_> = entries.map(|entry| (Name::of_file(&entry.path()), entry.path())).collect();
    books.retain(|(name, path)| !name.is_clutter() && (container::has_extension(name) || path.is_dir()));
    // A folder's name has no extension to leave out.
    books.sort_by_cached_key(|(name, path)| {
        order::sort_key(&if path.is_dir() { format!("{name}.").as_str().into() } else { name.clone() })
    });
    books.into_iter().map(|(_, path)| path).collect()
}

impl Source for Folder {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        let blob = Blob::open(&self.names[entry].path_in(&self.root).ok_or(Error::Outside)?)?;
        limits::ENTRY_BYTES.check(blob.len())?;
        Ok(blob)
    }
}
