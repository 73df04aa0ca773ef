//! Opening whatever a path names: a folder, a picture, a container or a manifest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::catalogue::{Cataloguer, Files, is_picture};
use super::container::{self, Kind};
use super::folder::Folder;
use super::volume::Origin;
use super::{Blob, Error, Location, Source, Volume, described};
use crate::book::Name;
use crate::limits;
use crate::manifest::{self, Home, Manifest};
use crate::picture::Format;

const SAMPLE: &[u8] = include_bytes!("../../assets/sample.pdf");
/// What a series' folder calls its own picture.
const POSTERS: [&str; 4] = ["cover", "folder", "poster", "series"];

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub password: Option<&'a str>,
    /// Is handed the first pages of a book whose whole list takes a while.
    pub preview: Option<&'a dyn Fn(Volume)>,
}

pub fn open_sample() -> Result<Volume, Error> {
    Cataloguer::new(None, None).container(SAMPLE.to_vec().into())
}

/// The volume has at least one page to show.
pub fn open(path: &Path, options: Options<'_>) -> Result<Volume, Error> {
    let volume =
        if canonical(path)?.is_dir() { folder(&canonical(path)?, true, options) } else { file(path, options) }?;
    if volume.book.cover().is_some() { Ok(volume) } else { Err(volume.manifest_fault.unwrap_or(Error::NoPages)) }
}

fn canonical(path: &Path) -> Result<PathBuf, Error> {
    fs::canonicalize(path)
        .map_err(|error| if error.kind() == io::ErrorKind::NotFound { Error::NotFound } else { error.into() })
}

/// The folder that a file is listed in, even if the file is a link to somewhere else.
fn parent(path: &Path) -> Result<PathBuf, Error> {
    canonical(std::path::absolute(path)?.parent().unwrap_or(path))
}

fn file(path: &Path, options: Options<'_>) -> Result<Volume, Error> {
    let (blob, name) = (Blob::open(path)?, Name::of_file(path));
    let start = blob.magic()?;
    let is_image = Format::sniff(&start).is_some();
    if !is_image && Kind::sniff(&start).is_some() {
        container(path, options)
    } else if is_image || is_picture(&name) {
        folder_at(&parent(path)?, &name, options)
    } else if name.extension() == "json" || encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('{') {
        described_by(path, manifest::read(&blob.to_vec(limits::TEXT_BYTES)?)?, options)
    } else {
        Err(Error::NotABook)
    }
}

/// Runs a cataloguer, and gives its preview and its result their location and default title.
fn catalogue(
    location: Location,
    title: &str,
    options: Options<'_>,
    list: impl FnOnce(&mut Cataloguer<'_>) -> Result<Volume, Error>,
) -> Result<Volume, Error> {
    let settle = |mut volume: Volume| {
        let is_flat = matches!(volume.location, Location::Folder { has_subfolders: false, .. });
        volume.location = location.clone();
        match &mut volume.location {
            Location::Folder { path, has_subfolders } => {
                *has_subfolders &= !is_flat;
                volume.manifest_path = volume.manifest_path.map(|name| path.join(name));
            }
            Location::Container(_) | Location::Sample => volume.manifest_path = None,
        }
        if volume.book.metadata.title.is_empty() {
            volume.book.metadata.title = title.into();
        }
        volume
    };
    let preview = options.preview.map(|preview| move |volume| preview(settle(volume)));
    list(&mut Cataloguer::new(options.password, preview.as_ref().map(|preview| preview as _))).map(settle)
}

fn container(path: &Path, options: Options<'_>) -> Result<Volume, Error> {
    let (path, title) = (canonical(path)?, container::title(&Name::of_file(path)));
    catalogue(Location::Container(path.clone()), &title, options, |cataloguer| cataloguer.container(Blob::open(&path)?))
}

fn folder(root: &Path, has_subfolders: bool, options: Options<'_>) -> Result<Volume, Error> {
    let mut faults = Vec::new();
    let folder = Arc::new(Folder::walk(root, has_subfolders, &mut faults)?);
    let files = Files::new(folder.clone(), folder.names()?);
    let location = Location::Folder { path: root.into(), has_subfolders };
    let mut volume =
        catalogue(location, &Name::of_file(root).to_string(), options, |cataloguer| cataloguer.files(&files))?;
    volume.faults.extend(faults);
    let is_poster = |name: &Name| POSTERS.contains(&name.stem_and_extension().0.to_lowercase().as_str());
    if has_subfolders && volume.book.pages.iter().all(|page| is_poster(&page.name)) && !folder.books().is_empty() {
        return Err(Error::Collection(folder.books()));
    }
    Ok(volume)
}

/// A folder's own pictures, open at one of them.
fn folder_at(root: &Path, name: &Name, options: Options<'_>) -> Result<Volume, Error> {
    let options = Options { preview: None, ..options };
    let mut volume = folder(root, false, options)?;
    // The folder's manifest rules it, and may list pages in subfolders.
    if volume.manifest_path.is_some() {
        volume = folder(root, true, options)?;
    }
    if !volume.book.pages.iter().any(|page| page.name == *name) {
        // It is hidden or oddly named, but it is what was asked for.
        let source = Arc::new(Folder::of(root, vec![name.clone()]));
        volume.push(
            crate::book::Page { name: name.clone(), ..Default::default() },
            Ok(Origin { source, entry: 0, frame: 0 }),
        )?;
    }
    volume.start =
        volume.book.pages.iter().skip_while(|page| page.name != *name).find(|page| !page.is_hidden).map(|page| page.id);
    Ok(volume)
}

/// Arranges a volume as a manifest says, wherever that manifest believes the book to be.
pub fn rule_by(volume: &Volume, manifest_path: &Path) -> Result<Volume, Error> {
    let Manifest { book, .. } = manifest::read(&Blob::open(manifest_path)?.to_vec(limits::TEXT_BYTES)?)?;
    let mut ruled = Volume { manifest_path: Some(manifest_path.into()), manifest_fault: None, ..volume.clone() };
    described::apply(&mut ruled, book, |_| Err(Error::Missing), |_| true)?;
    if ruled.book.cover().is_some() { Ok(ruled) } else { Err(Error::NoPages) }
}

/// The book of a manifest that the user named, which may lie anywhere.
fn described_by(path: &Path, Manifest { book, home }: Manifest, options: Options<'_>) -> Result<Volume, Error> {
    let (here, options) = (parent(path)?, Options { preview: None, ..options });
    let mut volume;
    match home {
        Home::Container(name) => {
            volume = container(&here.join(name.to_path()), options).map_err(|error| error.within(name))?;
            described::apply(&mut volume, book, |_| Err(Error::Missing), |_| true)?;
        }
        Home::Folder { path: name, has_subfolders } => {
            let root = canonical(&here.join(name.to_path())).map_err(|error| error.within(&name))?;
            // A loose manifest among other things does not claim every picture around it.
            let claims_all = !name.is_empty() || Name::of_file(path) == manifest::FILE_NAME.into();
            let folders: HashSet<_> = book.pages.iter().map(|page| page.name.folder()).collect();
            let goes_deep = claims_all || folders.iter().any(|folder| !folder.is_empty());
            let folder = Arc::new(Folder::walk(&root, has_subfolders && goes_deep, &mut Vec::new())?);
            let files = Files::new(folder.clone(), folder.names()?);
            let location = Location::Folder { path: root.clone(), has_subfolders };
            volume =
                catalogue(location, &Name::of_file(&root).to_string(), options, |cataloguer| cataloguer.pages(&files))?;
            let reach = |name: &Name| {
                let source = Arc::new(Folder::of(&root, vec![name.clone()]));
                Ok(Origin { source, entry: 0, frame: name.frame })
            };
            described::apply(&mut volume, book, reach, |page| claims_all || folders.contains(&page.folder()))?;
        }
    }
    Ok(Volume {
        manifest_path: Some(here.join(Name::of_file(path).to_path())),
        is_opened_by_manifest: true,
        manifest_fault: None,
        ..volume
    })
}
