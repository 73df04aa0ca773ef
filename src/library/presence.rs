//! Whether a book that is not at its path is gone, or only on a drive that is away.

use std::fs;
use std::path::Path;

use super::StoredPath;

pub fn is_gone(path: &StoredPath) -> bool {
    path.to_path().try_exists().is_ok_and(|exists| !exists)
}

/// `None` for anything but a folder that can be read.
pub fn is_empty_folder(path: &Path) -> Option<bool> {
    fs::read_dir(path).ok().map(|mut entries| entries.next().is_none())
}

/// Whether a book that is not there may be on a drive that is not. A mount point is empty then.
pub fn may_come_back(path: &Path, root: &Path) -> bool {
    let nearest = path.ancestors().skip(1).find(|folder| folder.exists()).filter(|folder| folder.starts_with(root));
    nearest.is_none_or(|folder| is_empty_folder(folder) != Some(false))
}
