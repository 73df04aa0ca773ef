//! Opening whatever a path names: a folder, a picture, a container or a manifest.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::catalogue::Cataloguer;
use super::chapters::shared_folder;
use super::container::{self, Kind};
use super::files::is_picture;
use super::folder::{Folder, loose_file};
use super::spool::Spool;
use super::{Blob, ContentHash, Error, Location, ManifestRef, OpenBook, described, frames};
use crate::book::{Name, Page};
use crate::limits;
use crate::manifest::{self, Home, Manifest, comicinfo};
use crate::picture::Format;

const SAMPLE: &[u8] = include_bytes!("../../assets/sample.pdf");
/// What a series' folder calls its own pictures.
const POSTERS: [&str; 7] = ["cover", "folder", "poster", "series", "banner", "fanart", "logo"];

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub password: Option<&'a str>,
    /// Is handed the first pages of a book whose whole list takes a while.
    pub preview: Option<&'a dyn Fn(OpenBook)>,
}

pub fn open_sample() -> Result<OpenBook, Error> {
    Cataloguer::new(None, None).container(SAMPLE.to_vec().into())
}

/// The volume has at least one page to show.
pub fn open(path: &Path, options: Options<'_>) -> Result<OpenBook, Error> {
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

fn file(path: &Path, options: Options<'_>) -> Result<OpenBook, Error> {
    let start = Blob::open(path)?.magic()?;
    let name = Name::of_file(path);
    let is_image = Format::sniff(&start).is_some();
    if !is_image && Kind::sniff(&start).is_some() {
        container(path, options)
    } else if is_image || is_picture(&name) {
        folder_at(&parent(path)?, &name, options)
    } else if name.extension() == "json" || encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('{') {
        described_by(path, options)
    } else {
        Err(Error::NotABook)
    }
}

/// Runs a cataloguer, and gives its preview and its result their location and default title.
fn catalogue(
    location: Location,
    title: &str,
    options: Options<'_>,
    list: impl FnOnce(&mut Cataloguer<'_>) -> Result<OpenBook, Error>,
) -> Result<OpenBook, Error> {
    let settle = |mut volume: OpenBook| {
        volume.location = location.clone();
        if volume.book.metadata.title.is_empty() {
            volume.book.metadata.title = title.into();
        }
        volume
    };
    let preview = options.preview.map(|preview| move |volume| preview(settle(volume)));
    list(&mut Cataloguer::new(options.password, preview.as_ref().map(|preview| preview as _))).map(settle)
}

fn container(path: &Path, options: Options<'_>) -> Result<OpenBook, Error> {
    let (path, title) = (canonical(path)?, container::title(&Name::of_file(path)));
    catalogue(Location::Container(path.clone()), &title, options, |cataloguer| cataloguer.container(Blob::open(&path)?))
}

fn folder(root: &Path, has_subfolders: bool, options: Options<'_>) -> Result<OpenBook, Error> {
    let mut faults = Vec::new();
    let mut own_manifest = None;
    let folder = Folder::walk(root, has_subfolders, &mut faults)?;
    let other_books = folder.books();
    let files = folder.into_files();
    let at = |has_subfolders| Location::Folder { path: root.into(), has_subfolders };
    let mut volume = catalogue(at(has_subfolders), &Name::of_file(root).to_string(), options, |cataloguer| {
        let volume;
        (volume, own_manifest) = cataloguer.arranged(&files)?;
        Ok(volume)
    })?;
    if let Some(own) = own_manifest {
        volume.location = at(has_subfolders && own.has_subfolders);
        volume.ruler = own.name.path_in(root).map(|path| ManifestRef { path, hash: own.hash });
        volume.omits_subfolders =
            !own.has_subfolders && files.names.iter().any(|name| is_picture(name) && !name.folder().is_empty());
    }
    volume.faults.extend(faults);
    let is_poster = |page: &Page| POSTERS.contains(&page.name.stem_and_extension().0.to_lowercase().as_str());
    if has_subfolders && volume.book.pages.iter().all(is_poster) && !other_books.is_empty() {
        return Err(Error::Collection(other_books));
    }
    Ok(OpenBook { other_books, ..volume })
}

/// A folder's own pictures, open at one of them.
fn folder_at(root: &Path, name: &Name, options: Options<'_>) -> Result<OpenBook, Error> {
    let options = Options { preview: None, ..options };
    let mut volume = folder(root, false, options)?;
    // The folder's manifest rules it, and may list pages in subfolders.
    if volume.ruler.is_some() {
        volume = folder(root, true, options)?;
    }
    if !volume.book.pages.iter().any(|page| page.name == *name) {
        // It is hidden or oddly named, but it is what was asked for.
        volume.push(Page::named(name.clone()), Ok(loose_file(root, name)))?;
    }
    volume.other_books.clear();
    volume.start =
        volume.book.pages.iter().skip_while(|page| page.name != *name).find(|page| !page.is_hidden).map(|page| page.id);
    Ok(volume)
}

fn read_manifest(path: &Path) -> Result<(Manifest, ContentHash), Error> {
    let bytes = Blob::open(path)?.to_vec(limits::TEXT_BYTES)?;
    Ok((manifest::read(&bytes)?, ContentHash::of(&bytes)))
}

/// Arranges a volume as a manifest says. The book may have moved, but the manifest must not lead to another.
pub fn rule_by(volume: &OpenBook, path: &Path) -> Result<OpenBook, Error> {
    let (Manifest { book, home: Home::Container(name) | Home::Folder { path: name, .. } }, hash) = read_manifest(path)?;
    let named = name.path_in(&parent(path)?).filter(|_| !name.is_empty()).and_then(|named| canonical(&named).ok());
    if let Some(other) = named.filter(|named| Some(named.as_path()) != volume.location.path()) {
        return Err(Error::OtherBook(other));
    }
    let mut ruled =
        OpenBook { ruler: Some(ManifestRef { path: path.into(), hash }), manifest_fault: None, ..volume.clone() };
    described::apply_within(&mut ruled, book)?;
    if ruled.book.cover().is_some() { Ok(ruled) } else { Err(Error::NoPages) }
}

/// The book of a manifest that the user named, which may lie anywhere.
fn described_by(path: &Path, options: Options<'_>) -> Result<OpenBook, Error> {
    let (Manifest { book, home }, hash) = read_manifest(path)?;
    let here = parent(path)?;
    let options = Options { preview: None, ..options };
    let beside = |name: &Name| name.path_in(&here).ok_or(Error::Outside);
    let mut volume;
    match home {
        Home::Container(name) => {
            volume = beside(&name).and_then(|path| container(&path, options)).map_err(|error| error.within(name))?;
            described::apply_within(&mut volume, book)?;
        }
        Home::Folder { path: name, has_subfolders } => {
            let root = beside(&name).and_then(|path| canonical(&path)).map_err(|error| error.within(&name))?;
            // A loose manifest among other things does not claim every picture around it.
            let claims_all = !name.is_empty() || Name::of_file(path) == manifest::FILE_NAME.into();
            let folders: HashSet<_> = book.pages.iter().map(|page| page.name.folder()).collect();
            let goes_deep = claims_all || folders.iter().any(|folder| !folder.is_empty());
            let files = Folder::walk(&root, has_subfolders && goes_deep, &mut Vec::new())?.into_files();
            let location = Location::Folder { path: root.clone(), has_subfolders };
            volume =
                catalogue(location, &Name::of_file(&root).to_string(), options, |cataloguer| cataloguer.pages(&files))?;
            let info = files.find(comicinfo::FILE_NAME, &shared_folder(&volume.book.pages)).filter(|_| claims_all);
            volume.comicinfo = info.and_then(|name| files.text(name).ok()).unwrap_or_default();

            let mut reached = HashMap::new();
            let reach = |name: &Name| {
                let file = name.clone().with_frame(0);
                if !reached.contains_key(&file) {
                    reached.extend(frames::pages_of(
                        &file,
                        loose_file(&root, &file),
                        &Spool::default(),
                        &mut Vec::new(),
                    ));
                }
                reached.get(name).cloned().ok_or(Error::Missing)
            };
            let may_be_new = |page: &Name| claims_all || folders.contains(&page.folder());
            described::apply(&mut volume, book, &Name::default(), reach, may_be_new)?;
        }
    }
    let ruler = Name::of_file(path).path_in(&here).map(|path| ManifestRef { path, hash });
    Ok(OpenBook { ruler, is_opened_by_manifest: true, manifest_fault: None, ..volume })
}
