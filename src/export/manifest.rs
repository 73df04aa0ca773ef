//! A book's manifest, with every page measured.

use std::collections::HashMap;
use std::path::Path;

use super::{Error, Target, check};
use crate::book::{Book, FileInfo, Name, Page};
use crate::manifest::{self, Home, guided};
use crate::picture::Format;
use crate::source::{Location, OpenBook};
use crate::work::{self, Progress};

/// How closely pages are looked at for a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// They are hashed, which is enough for saving an arrangement.
    Hash,
    /// They are decoded too, so that their damage is found.
    Decode,
}

/// A manifest that is ready to be written.
pub struct Described {
    /// With what is recorded of each page.
    pub book: Book,
    pub json: Vec<u8>,
    /// It has none unless panels were corrected.
    panels: Option<PanelsFile>,
}

/// The document of corrected panels that lies beside a manifest.
struct PanelsFile {
    name: Name,
    json: Vec<u8>,
    /// Whether the book has a file of that name which could not be read when it was opened.
    replaces_unread: bool,
}

impl Described {
    /// The panels come first, so that no manifest names a document that is not there.
    pub fn write(&self, target: &Target) -> Result<(), Error> {
        if let Some(panels) = &self.panels {
            let file = target.companion(&panels.name, &self.json)?;
            let is_damaged = file.present_text().is_some_and(|bytes| guided::read(&bytes, |_| None).is_err());
            if panels.replaces_unread || is_damaged {
                file.set_aside()?;
            }
            file.write(&panels.json)?;
        }
        target.write(&self.json)
    }
}

/// The manifest of `book`, which is the source's own or a rearrangement of it, for writing to `target`.
pub fn describe(
    source: &OpenBook,
    mut book: Book,
    target: Option<&Target>,
    depth: Depth,
    progress: &Progress,
) -> Result<Described, Error> {
    let home = home(&source.location, target)?;
    let mut pages: Vec<_> = book.pages.iter().collect();
    source.sort_for_reading(&mut pages, |page| page.id);
    let measure = |page: &&Page| match depth {
        Depth::Hash => source.file_info(page).ok(),
        Depth::Decode => check::examine(source, page).map(|(info, _)| info),
    };
    let mut records = HashMap::new();
    work::in_order(&pages, progress, measure, |page, found| {
        records.insert(page.id, to_record(page, found));
        Ok::<_, Error>(())
    })?;
    for page in &mut book.pages {
        page.recorded = records.remove(&page.id).unwrap_or_default();
    }
    if !book.pages.iter().any(|page| !page.own_panels.is_empty()) {
        return Ok(Described { json: manifest::write(&book, &home)?, book, panels: None });
    }
    let name = guided::own_name(&target.map_or(manifest::FILE_NAME.into(), |target| Name::of_file(target.path())));
    let replaces_unread = guided::remove_links(&mut book, |linked| *linked == name);
    let mut linked = book.clone();
    guided::add_link(&mut linked, &name);
    let json = guided::write(book.pages.iter().filter(|page| !page.own_panels.is_empty()), &home.prefix())?;
    Ok(Described {
        json: manifest::write(&linked, &home)?,
        book,
        panels: Some(PanelsFile { name, json, replaces_unread }),
    })
}

/// What to record of a page. A hash that no longer matches is kept, so that editing a title cannot bless damage.
pub(super) fn to_record(page: &Page, found: Option<FileInfo>) -> FileInfo {
    let by_name = || Format::from_extension(&page.name.extension()).map(|format| format.media_type().into());
    let found_type = found.as_ref().and_then(|found| found.media_type.clone());
    let record = found.filter(|found| !page.recorded.conflicts_with(found)).unwrap_or_else(|| page.recorded.clone());
    FileInfo { media_type: found_type.or(record.media_type).or_else(by_name), ..record }
}

/// Gives pages that have no hash the one in an earlier manifest of the same book, which is about to be replaced.
pub fn adopt_hashes(book: &mut Book, location: &Location, target: &Target) {
    let earlier = target.present_text().and_then(|bytes| manifest::read(&bytes).ok());
    let Some(earlier) = earlier.filter(|it| home(location, Some(target)).is_ok_and(|home| home == it.home)) else {
        return;
    };
    let recorded: HashMap<_, _> = earlier.book.pages.into_iter().map(|page| (page.name, page.recorded)).collect();
    for page in book.pages.iter_mut().filter(|page| page.recorded.sha256.is_none()) {
        if let Some(record) = recorded.get(&page.name) {
            page.recorded = record.clone();
        }
    }
}

pub(super) fn home(location: &Location, target: Option<&Target>) -> Result<Home, Error> {
    let relative = |path: &Path, default_base: &Path| {
        let base = target.map_or(default_base, Target::folder);
        let relative = pathdiff::diff_paths(path, base).filter(|relative| relative.is_relative());
        relative.map(|relative| Name::from_path(&relative)).ok_or_else(|| Error::NoRelativePath(base.into()))
    };
    Ok(match location {
        Location::Sample => Home::here(),
        Location::Folder { path, has_subfolders } => {
            Home::Folder { path: relative(path, path)?, has_subfolders: *has_subfolders }
        }
        Location::Container(path) => Home::Container(relative(path, path.parent().unwrap_or(path))?),
    })
}
