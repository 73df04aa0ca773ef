//! What is made from a book: its manifest, a package, one page as a file, and a report of its damage.
//!
//! The window and the command line both call these. None needs a display.

mod check;
mod output;
mod pack;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use glam::Vec2;
use image::ImageFormat;

use crate::book::{Book, FileInfo, Name, Page, PageId};
use crate::geometry::fit;
use crate::manifest::{self, Home};
use crate::picture::{self, Format, Picture, Request};
use crate::source::{self, Location, OpenBook};
use crate::work::{self, Cancelled, Panicked, Progress};
pub use check::{Finding, Problem, check};
pub use output::{Overwrite, Target};
pub use pack::{PackageKind, pack};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: already exists with other contents", .0.display())]
    Exists(PathBuf),
    #[error("{}: is part of the book itself, and is never replaced; choose another name", .0.display())]
    OwnFile(PathBuf),
    #[error("{}: cannot be written: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{}: has no relative path to the book; choose a folder on the same drive", .0.display())]
    NoRelativePath(PathBuf),
    #[error("{}: is not written, since the book is a damaged archive; unpack that, and pack what is left", .0.display())]
    Incomplete(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    UnknownKind(PathBuf, &'static str),
    #[error(transparent)]
    Page(#[from] source::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Panicked(#[from] Panicked),
}

/// What to do about a page that no longer matches its recorded hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hashes {
    /// So that editing a title cannot bless a damaged page.
    Keep,
    Renew,
}

/// The facts to write for a page, given those just measured, and whatever is amiss.
fn reconcile(page: &Page, measured: Result<FileInfo, source::Error>, hashes: Hashes) -> (FileInfo, Option<Problem>) {
    let (mut facts, problem) = match measured {
        Err(source::Error::TextPage) => (page.recorded.clone(), None),
        Err(error) => (page.recorded.clone(), Some(Problem::Unreadable(error))),
        Ok(facts) if hashes == Hashes::Keep && check::differs(&page.recorded, &facts) => {
            (page.recorded.clone(), Some(Problem::Changed))
        }
        Ok(facts) => {
            let problem = facts.size_px.is_none().then_some(Problem::NoSize);
            (FileInfo { former_sha256: None, ..facts }, problem)
        }
    };
    let by_name = || Format::from_extension(&page.name.extension()).map(|format| format.media_type().into());
    facts.media_type = facts.media_type.or_else(by_name);
    (facts, problem)
}

pub struct Described {
    /// With each page's facts as they were written.
    pub book: Book,
    pub json: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// The manifest of `book`, which is the volume's own or a rearrangement of it, for writing to `target`.
pub fn describe(
    volume: &OpenBook,
    mut book: Book,
    target: Option<&Target>,
    hashes: Hashes,
    progress: &Progress,
) -> Result<Described, Error> {
    let home = home(&volume.location, target)?;
    adopt_hashes(&mut book, &home, target);
    let mut facts = Vec::new();
    let mut findings = Vec::new();
    work::in_order(
        &book.pages,
        progress,
        |page| reconcile(page, volume.file_info(page.id), hashes),
        |page, (measured, problem)| {
            facts.push(measured);
            findings.extend(problem.map(|problem| Finding { name: page.name.clone(), problem }));
            Ok::<_, Error>(())
        },
    )?;
    for (page, facts) in book.pages.iter_mut().zip(facts) {
        page.recorded = facts;
    }
    Ok(Described { json: manifest::write(&book, &home), book, findings })
}

/// An earlier manifest of the same book that is about to be replaced keeps its say on the hashes.
fn adopt_hashes(book: &mut Book, home: &Home, target: Option<&Target>) {
    let earlier = target.and_then(Target::present_text).and_then(|bytes| manifest::read(&bytes).ok());
    let Some(earlier) = earlier.filter(|earlier| earlier.home == *home) else { return };
    let mut recorded: HashMap<_, _> = earlier.book.pages.into_iter().map(|page| (page.name, page.recorded)).collect();
    for page in book.pages.iter_mut().filter(|page| page.recorded.sha256.is_none()) {
        page.recorded = recorded.remove(&page.name).unwrap_or(std::mem::take(&mut page.recorded));
    }
}

fn home(location: &Location, target: Option<&Target>) -> Result<Home, Error> {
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

/// A page upright and in sRGB, at its own size or with its longer side at `side_px`.
pub fn picture(volume: &OpenBook, page: PageId, side_px: Option<u32>) -> Result<Picture, source::Error> {
    let image = volume.image(page)?;
    let own = image.header().size;
    let size = side_px.map_or(own, |side| fit(own.as_vec2(), Vec2::splat(side as f32)).as_uvec2());
    picture::check_size(size)?;
    Ok(image.draw(&Request::whole(size))?)
}

/// Writes a page in the format that the target's name asks for, or as PNG if it asks for none.
pub fn save_page(volume: &OpenBook, page: &Page, side_px: Option<u32>, target: &Target) -> Result<(), Error> {
    let extension = target.extension();
    let format = match Format::from_extension(&extension) {
        Some(Format::Png) => ImageFormat::Png,
        // A temporary file's name can end in anything.
        None if !source::CONTAINER_EXTENSIONS.contains(&extension.as_str()) => ImageFormat::Png,
        Some(Format::Jpeg) => ImageFormat::Jpeg,
        Some(Format::WebP) => ImageFormat::WebP,
        Some(Format::Bmp) => ImageFormat::Bmp,
        _ => {
            return Err(Error::UnknownKind(target.path().into(), "a page is saved as .png, .jpg, .webp or .bmp"));
        }
    };
    let picture = picture(volume, page.id, side_px).map_err(|error| error.within(&page.name))?;
    target.write(&picture.encode(format).map_err(|error| target.failed(io::Error::other(error)))?)
}
