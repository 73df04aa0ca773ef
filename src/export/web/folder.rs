//! The folder that a command writes: built beside its place and then renamed, and never over files of the user's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::export::{Error, Overwrite};
use crate::source::OpenBook;

const SCRATCH_PREFIX: &str = ".riffle-";
const LOCK_NAME: &str = "riffle.lock";
const OLD_NAME: &str = "old";

/// A folder in the making. Nothing appears under its name before [`Self::commit`].
pub struct Folder {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays one.
    resolved: PathBuf,
    /// Held for as long as the scratch folder is in use. It comes first, so that it is closed before that is removed.
    _lock: Option<File>,
    /// It holds the new folder, which so has the usual permissions, and at the end the old one.
    scratch: TempDir,
}

impl Folder {
    pub fn new(path: &Path, source: &OpenBook) -> Result<Self, Error> {
        let failed = |error| Error::Write(path.into(), error);
        let resolved = resolve(path).map_err(failed)?;
        let book = source.location.path().and_then(|book| fs::canonicalize(book).ok());
        if book.is_some_and(|book| book.starts_with(&resolved) || resolved.starts_with(&book)) {
            return Err(Error::OwnFile(path.into()));
        }
        if resolved.exists() && !resolved.is_dir() {
            return Err(failed(io::ErrorKind::NotADirectory.into()));
        }
        let parent = resolved.parent().ok_or_else(|| failed(io::ErrorKind::InvalidFilename.into()))?;
        remove_abandoned(parent);
        let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(parent).map_err(failed)?;
        // Not every file system has locks, and there a scratch folder is never taken for abandoned.
        Ok(Self { path: path.into(), resolved, _lock: lock_in(scratch.path()).ok(), scratch })
    }

    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let file = self.built().join(name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, bytes));
        written.map_err(|error| self.failed(error))
    }

    /// `is_replaceable` is asked of a folder that is in the way, with the names of all files in it.
    pub fn commit(self, overwrite: Overwrite, is_replaceable: impl Fn(&Path, &[String]) -> bool) -> Result<(), Error> {
        let failed = |error| self.failed(error);
        if !self.resolved.exists() {
            return fs::rename(self.built(), &self.resolved).map_err(failed);
        }
        if fs::read_dir(&self.resolved).map_err(failed)?.next().is_some() {
            let present = files_in(&self.resolved).map_err(failed)?;
            if self.is_same_as(&present).map_err(failed)? {
                return Ok(());
            }
            if !is_replaceable(&self.resolved, &present) {
                let reason = "it holds files that Riffle did not write, and is never replaced; choose another folder";
                return Err(failed(io::Error::new(io::ErrorKind::DirectoryNotEmpty, reason)));
            }
            if overwrite != Overwrite::Always {
                return Err(Error::Exists(self.path.clone()));
            }
        }
        self.replace().map_err(failed)
    }

    fn built(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::Write(self.path.clone(), error)
    }

    fn is_same_as(&self, present: &[String]) -> io::Result<bool> {
        if files_in(&self.built())? != present {
            return Ok(false);
        }
        for name in present {
            let old = self.resolved.join(name);
            if !old.is_file() || fs::read(old)? != fs::read(self.built().join(name))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn replace(&self) -> io::Result<()> {
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, self.built(), CWD, &self.resolved, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        // Not every file system can exchange two folders in one step.
        let old = self.scratch.path().join(OLD_NAME);
        fs::rename(&self.resolved, &old)?;
        fs::rename(self.built(), &self.resolved).or_else(|error| fs::rename(&old, &self.resolved).and(Err(error)))
    }
}

/// The file gets its name only once it is locked, so that no other run finds it unlocked.
fn lock_in(scratch: &Path) -> io::Result<File> {
    let unnamed = scratch.join("locking");
    let lock = File::create(&unnamed)?;
    lock.try_lock()?;
    fs::rename(unnamed, scratch.join(LOCK_NAME))?;
    Ok(lock)
}

/// Removes the scratch folders of runs that were killed, but for one that may hold the only copy of an earlier site.
fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let scratch = entry.path();
        let is_scratch = entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX);
        let lock = scratch.join(LOCK_NAME);
        let is_unlocked = || lock.is_file() && File::open(&lock).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_scratch && is_unlocked() && !scratch.join(OLD_NAME).exists() {
            // What stays only takes room.
            let _ = fs::remove_dir_all(scratch);
        }
    }
}

/// The canonical path of something that need not exist, in a folder that does.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    // This drops a last slash, with which a file of that name would not be found.
    let absolute: PathBuf = std::path::absolute(path)?.components().collect();
    fs::canonicalize(&absolute).or_else(|error| match (absolute.parent(), absolute.file_name()) {
        (Some(parent), Some(name)) => Ok(fs::canonicalize(parent)?.join(name)),
        _ => Err(error),
    })
}

/// All but the folders, in order, with slashes.
fn files_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let relative = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
            names.push(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"));
        }
    }
    Ok(names)
}
