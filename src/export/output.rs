//! The file that a command writes: atomically, and never over something that the user would miss.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Error;
use crate::book::Name;
use crate::limits;
use crate::source::{ContentHash, OpenBook};

/// Which files that are already there may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    /// Only a file that is empty, or that would not change.
    IfSame,
    /// Also one that still holds what Riffle last read from it or wrote to it.
    IfStill(ContentHash),
    Always,
}

/// A path that has been found fit to write to.
pub struct Target {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays one.
    resolved: PathBuf,
    folder: PathBuf,
    overwrite: Overwrite,
}

impl Target {
    pub fn new(path: &Path, source: &OpenBook, overwrite: Overwrite) -> Result<Self, Error> {
        if source.owns(path) {
            return Err(Error::OwnFile(path.into()));
        }
        let failed = |error| Error::Write(path.into(), error);
        if path.is_dir() {
            return Err(failed(io::ErrorKind::IsADirectory.into()));
        }
        let absolute = std::path::absolute(path).map_err(failed)?;
        let folder = fs::canonicalize(absolute.parent().unwrap_or(&absolute)).map_err(failed)?;
        Ok(Self { path: path.into(), resolved: fs::canonicalize(path).unwrap_or(absolute), folder, overwrite })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Canonical.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn extension(&self) -> String {
        Name::from_path(&self.path).extension()
    }

    /// What the file holds now, if that could be JSON.
    pub fn present_text(&self) -> Option<Vec<u8>> {
        let metadata = fs::metadata(&self.resolved).ok().filter(fs::Metadata::is_file)?;
        limits::TEXT_BYTES.check(metadata.len()).ok()?;
        fs::read(&self.resolved).ok()
    }

    pub(super) fn failed(&self, error: io::Error) -> Error {
        Error::Write(self.path.clone(), error)
    }

    fn may_replace(&self) -> bool {
        match self.overwrite {
            Overwrite::IfSame => false,
            Overwrite::IfStill(hash) => self.present_text().is_some_and(|bytes| ContentHash::of(&bytes) == hash),
            Overwrite::Always => true,
        }
    }

    /// A file beside this one that belongs to it, and is replaced with it. Fails if this one would refuse `own_bytes`.
    pub(super) fn companion(&self, name: &Name, own_bytes: &[u8]) -> Result<Self, Error> {
        let may_replace = self.may_replace();
        if !may_replace && self.present_text().is_some_and(|bytes| !bytes.is_empty() && bytes != own_bytes) {
            return Err(Error::Exists(self.path.clone()));
        }
        let path = name.path_in(&self.folder).ok_or_else(|| self.failed(io::ErrorKind::InvalidFilename.into()))?;
        let overwrite = if may_replace { Overwrite::Always } else { Overwrite::IfSame };
        Ok(Self {
            resolved: fs::canonicalize(&path).unwrap_or(path.clone()),
            path,
            folder: self.folder.clone(),
            overwrite,
        })
    }

    /// Renames a damaged file that is about to be replaced, as in `a.damaged-1.json`, since it may still be repaired.
    pub(super) fn set_aside(&self) -> Result<(), Error> {
        if !self.may_replace() || !self.resolved.is_file() {
            return Ok(());
        }
        let named = |number: u32| self.resolved.with_extension(format!("damaged-{number}.{}", self.extension()));
        let mut number = 1;
        while named(number).exists() {
            number += 1;
        }
        fs::rename(&self.resolved, named(number)).map_err(|error| self.failed(error))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.write_with(|file| file.write_all(bytes).map_err(|error| self.failed(error)))
    }

    /// Nothing appears under the name unless `fill` succeeds.
    pub(super) fn write_with<T>(&self, fill: impl FnOnce(&mut File) -> Result<T, Error>) -> Result<T, Error> {
        let failed = |error| self.failed(error);
        let present = fs::metadata(&self.resolved).ok();
        // A terminal, a pipe or `/dev/null` is written to, not replaced.
        if present.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fill(&mut File::options().write(true).open(&self.path).map_err(failed)?);
        }
        let mut file = AtomicWriteFile::options().read(true).open(&self.resolved).map_err(failed)?;
        let result = fill(&mut file)?;
        if !self.may_replace() && fs::metadata(&self.resolved).is_ok_and(|metadata| metadata.len() > 0) {
            let is_same = same_contents(&file, &self.resolved).map_err(failed)?;
            return if is_same { Ok(result) } else { Err(Error::Exists(self.path.clone())) };
        }
        file.commit().map_err(failed)?;
        Ok(result)
    }
}

fn same_contents(mut written: &File, present: &Path) -> io::Result<bool> {
    written.rewind()?;
    let mut files = [BufReader::new(written.try_clone()?), BufReader::new(File::open(present)?)];
    loop {
        let [left, right] = files.each_mut().map(BufRead::fill_buf);
        let left = left?;
        let right = right?;
        let shared = left.len().min(right.len());
        if shared == 0 || left[..shared] != right[..shared] {
            return Ok(left.is_empty() && right.is_empty());
        }
        for file in files.iter_mut() {
            file.consume(shared);
        }
    }
}
