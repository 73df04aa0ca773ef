//! The folder that a command writes: built beside its place and then renamed, and never over files of the user's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::export::{Error, Overwrite};
use crate::source::OpenBook;

/// A folder in the making. Nothing appears under its name before [`Self::commit`].
pub struct Folder {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays one.
    resolved: PathBuf,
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
        let scratch = tempfile::Builder::new().prefix(".riffle-").tempdir_in(parent).map_err(failed)?;
        Ok(Self { path: path.into(), resolved, scratch })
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
        let old = self.scratch.path().join("old");
        fs::rename(&self.resolved, &old)?;
        fs::rename(self.built(), &self.resolved).or_else(|error| fs::rename(&old, &self.resolved).and(Err(error)))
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
