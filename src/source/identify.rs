//! The first step of opening: what a path names, and which manifest file goes with it.

use std::fs;
use std::path::{Path, PathBuf};

use super::blob::Blob;
use super::container::{self, Kind};
use super::files::is_picture;
use super::volumes::VolumeSet;
use super::{ContentHash, Error};
use crate::book::Name;
use crate::limits;
use crate::manifest::{self, Home, Manifest};
use crate::picture::Format;

/// Where a book's pages are. Paths are canonical.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Location {
    /// The book that is built into the program.
    #[default]
    Sample,
    Folder {
        path: PathBuf,
        has_subfolders: bool,
    },
    Container(PathBuf),
}

impl Location {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Sample => None,
            Self::Folder { path, .. } | Self::Container(path) => Some(path),
        }
    }

    /// Where the manifest would be that a folder is arranged by without being asked.
    pub fn own_manifest(&self) -> Option<PathBuf> {
        if let Self::Folder { path, .. } = self { Some(path.join(manifest::FILE_NAME)) } else { None }
    }

    /// Where a manifest can lie beside an archive or PDF, and be used without being asked for.
    pub fn sidecars(&self) -> Vec<PathBuf> {
        let Self::Container(path) = self else { return Vec::new() };
        let by_title = format!("{}.json", container::title(&Name::of_file(path)));
        vec![path.with_file_name(by_title), path.with_added_extension("json"), path.with_file_name(manifest::FILE_NAME)]
    }
}

/// What is to be opened.
#[derive(Default)]
pub struct Target {
    pub location: Location,
    pub named_by: NamedBy,
    /// The manifest that the user named, or one that lies beside the book's file.
    pub manifest: Option<ManifestFile>,
    /// A file beside the book's that should have been its manifest, and why it is not.
    pub broken_sidecar: Option<(Name, Error)>,
}

/// What the user's path led to.
#[derive(Default, PartialEq)]
pub enum NamedBy {
    /// The folder or the container itself.
    #[default]
    Book,
    /// One of a folder's pictures.
    Picture(Name),
    Manifest,
}

/// A manifest that is a file of its own.
pub struct ManifestFile {
    pub path: PathBuf,
    pub hash: ContentHash,
    pub manifest: Manifest,
}

impl Target {
    pub fn sample() -> Self {
        Self::default()
    }
}

impl ManifestFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = Blob::open(path)?.to_vec(limits::TEXT_BYTES)?;
        let path = parent(path)?.join(path.file_name().unwrap_or_default());
        Ok(Self { path, hash: ContentHash::of(&bytes), manifest: manifest::read(&bytes)? })
    }

    fn names_absent_container(&self) -> bool {
        matches!(self.manifest.home, Home::Container(_))
            && self.location().is_err_and(|error| matches!(error.cause(), Error::NotFound))
    }

    /// Where the manifest says that its book is.
    pub fn location(&self) -> Result<Location, Error> {
        let (Home::Container(name) | Home::Folder { path: name, .. }) = &self.manifest.home;
        let path = name.path_in(self.path.parent().unwrap_or(&self.path)).ok_or(Error::Outside);
        let path = path.and_then(|path| canonical(&path)).map_err(|error| error.within(name))?;
        Ok(match self.manifest.home {
            Home::Container(_) => Location::Container(path),
            Home::Folder { has_subfolders, .. } => Location::Folder { path, has_subfolders },
        })
    }
}

pub fn identify(path: &Path) -> Result<Target, Error> {
    let resolved = canonical(path)?;
    if resolved.is_dir() {
        return Ok(Target { location: Location::Folder { path: resolved, has_subfolders: true }, ..Target::default() });
    }
    let start = Blob::open(path)?.magic()?;
    if let Some(set) = VolumeSet::around(&resolved) {
        return Ok(container_at(set.main().into()));
    }
    let name = Name::of_file(path);
    let is_image = Format::sniff(&start).is_some();
    if !is_image && Kind::sniff(&start).is_some() {
        Ok(container_at(resolved))
    } else if is_image || is_picture(&name) {
        Ok(picture_in(parent(path)?, name))
    } else if name.extension() == "json" || encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('{') {
        let file = ManifestFile::read(path)?;
        Ok(Target {
            location: file.location()?,
            named_by: NamedBy::Manifest,
            manifest: Some(file),
            ..Target::default()
        })
    } else if name.extension() == "html" {
        Err(Error::WebPage)
    } else {
        Err(Error::NotABook)
    }
}

fn container_at(path: PathBuf) -> Target {
    let mut target = Target { location: Location::Container(path), ..Target::default() };
    for sidecar in target.location.sidecars().into_iter().filter(|sidecar| sidecar.is_file()) {
        let name = Name::of_file(&sidecar);
        match ManifestFile::read(&sidecar) {
            Ok(file) if file.location().is_ok_and(|named| named == target.location) => {
                return Target { manifest: Some(file), broken_sidecar: None, ..target };
            }
            // The two were renamed together, so the manifest still has the book's old name.
            Ok(file) if name != manifest::FILE_NAME.into() && file.names_absent_container() => {
                target.manifest.get_or_insert(file);
            }
            Ok(_) | Err(Error::Manifest(manifest::Error::NotAPublication(_))) => {}
            // That name is not particular to this book.
            Err(_) if name == manifest::FILE_NAME.into() => {}
            Err(error) => target.broken_sidecar = Some((name, error)),
        }
    }
    target
}

/// A picture opens its own folder alone, unless the folder's manifest says what the book is.
fn picture_in(folder: PathBuf, name: Name) -> Target {
    let own_manifest = ManifestFile::read(&folder.join(manifest::FILE_NAME));
    let has_subfolders =
        own_manifest.is_ok_and(|file| file.location().is_ok_and(|named| named.path() == Some(&folder)));
    let location = Location::Folder { path: folder, has_subfolders };
    Target { location, named_by: NamedBy::Picture(name), ..Target::default() }
}

fn canonical(path: &Path) -> Result<PathBuf, Error> {
    fs::canonicalize(path).map_err(Error::of_path)
}

/// The folder that a file is listed in, even if the file is a link to somewhere else.
fn parent(path: &Path) -> Result<PathBuf, Error> {
    canonical(std::path::absolute(path)?.parent().unwrap_or(path))
}
