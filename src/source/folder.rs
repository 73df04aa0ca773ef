//! A folder of files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::blob::Blob;
use super::files::{Directory, Files, is_picture};
use super::origin::{Origin, Source};
use super::{Error, container, is_later_volume};
use crate::book::{Name, Problem, ProblemKind, order};
use crate::limits::{self, Limit};
use crate::work::Cancel;

struct Folder {
    root: PathBuf,
    names: Vec<Name>,
}

/// The regular files under `root`, which must be canonical.
pub fn open(root: &Path, has_subfolders: bool, cancel: &Cancel) -> Result<Files, Error> {
    let name_of = |path: &Path| Name::from_path(path.strip_prefix(root).unwrap_or(path));
    let leads_back = |entry: &DirEntry| fs::canonicalize(entry.path()).is_ok_and(|target| root.starts_with(target));
    let is_skipped =
        |entry: &DirEntry| Name::of_file(entry.path()).is_clutter() || entry.path_is_symlink() && leads_back(entry);
    let depth = if has_subfolders { usize::MAX } else { 1 };
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).max_depth(depth);

    fs::read_dir(root)?;
    let mut directory = Directory::default();
    for entry in walk.into_iter().filter_entry(|entry| !is_skipped(entry)) {
        cancel.check()?;
        limits::FILES.check(directory.names.len() as u64)?;
        match entry {
            Ok(entry) if entry.file_type().is_file() => directory.names.push(name_of(entry.path())),
            Ok(entry) if entry.file_type().is_dir() => {
                if has_subfolders {
                    directory.folders.push(name_of(entry.path()));
                }
            }
            Ok(entry) => {
                let name = name_of(entry.path());
                directory.problems.push(Problem::of_file(ProblemKind::NotAPage, &name, "is not a regular file"));
            }
            // A link back to a folder around it leads to nothing new.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let name = name_of(path);
                if is_picture(&name) && !path.is_dir() {
                    // A broken link to a page keeps the page's place.
                    directory.names.push(name);
                } else if !name.is_clutter() && (has_subfolders || !path.is_dir()) {
                    directory.problems.push(unreachable(&name, &error));
                }
            }
        }
    }
    directory.problems.sort_by_cached_key(|problem| order::sort_key(&problem.file));
    Ok(Files::as_named(Arc::new(Folder { root: root.into(), names: directory.names.clone() }), directory))
}

/// What a folder or link that cannot be entered means for the book.
fn unreachable(name: &Name, error: &walkdir::Error) -> Problem {
    let cause = match error.io_error() {
        Some(cause) if cause.kind() == std::io::ErrorKind::NotFound => "is a link that leads nowhere".into(),
        Some(cause) => format!("cannot be read: {cause}"),
        None => format!("cannot be read: {error}"),
    };
    if name.is_hidden() || super::classify::is_never_a_page(name) {
        Problem::of_file(ProblemKind::NotAPage, name, cause)
    } else {
        Problem::of_file(ProblemKind::Damaged, name, format!("{cause}, so pages may be missing"))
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
    books.retain(|(name, path)| {
        !name.is_clutter()
            && !name.is_hidden()
            && (container::has_extension(name) && !is_later_volume(path) || path.is_dir())
    });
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
