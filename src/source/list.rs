//! From a container's list of files to a book: which files are pages, and in what order.

use std::sync::Arc;

use super::chapters::{self, Run, shared_folder};
use super::container::{self, Kind};
use super::described::{self, OwnManifest};
use super::files::{Files, is_picture};
use super::frames::{self, is_tiff};
use super::spool::Spool;
use super::{Blob, Error, OpenBook, epub, pdf, rar, sevenz, tar, zip};
use crate::book::{Name, Page};
use crate::manifest::{self, comicinfo};
use crate::picture::Format;
use crate::{limits, work};

/// More TIFFs than this take long enough to count the pages of to be worth a preview.
const FEW_TIFFS: usize = 16;

/// Catalogues one book, and the archives inside it.
pub struct Cataloguer<'a> {
    password: Option<&'a str>,
    /// Is shown a first few pages if the whole list will take a while.
    preview: Option<&'a dyn Fn(OpenBook)>,
    spool: Spool,
    /// How many containers lie around the files at hand.
    depth: u64,
}

impl<'a> Cataloguer<'a> {
    pub fn new(password: Option<&'a str>, preview: Option<&'a dyn Fn(OpenBook)>) -> Self {
        Self { password, preview, spool: Spool::default(), depth: 0 }
    }

    pub fn container(&mut self, blob: Blob) -> Result<OpenBook, Error> {
        limits::NESTING.check(self.depth + 1)?;
        self.depth += 1;
        let volume = work::contain(|| self.open_container(blob));
        self.depth -= 1;
        volume
    }

    fn open_container(&mut self, blob: Blob) -> Result<OpenBook, Error> {
        let files = match Kind::sniff(&blob.magic()?).ok_or(Error::NotABook)? {
            Kind::Zip => zip::open(blob, self.password)?,
            Kind::Rar => rar::open(blob, self.password)?,
            Kind::SevenZ => sevenz::open(blob, self.password)?,
            Kind::Tar(None) => tar::open(&blob)?,
            Kind::Tar(Some(compression)) => {
                let solid = Arc::new(tar::compressed(blob, compression));
                if let Some(listing) = self.preview.and_then(|_| solid.first_listing()) {
                    self.show_preview(&Files::new(solid.clone(), listing));
                }
                Files::new(solid.clone(), solid.whole_listing()?)
            }
            Kind::Pdf => return pdf::open(&blob, self.password),
        };
        if epub::is_epub(&files) { epub::open(&files) } else { Ok(self.arranged(&files)?.0) }
    }

    /// The pages among `files`, as the book's own `ComicInfo.xml` and manifest arrange them.
    pub fn arranged(&mut self, files: &Files) -> Result<(OpenBook, Option<OwnManifest>), Error> {
        let mut volume = self.pages(files)?;
        if self.depth > 1 {
            return Ok((volume, None));
        }
        let root = Name::default();
        let shared = shared_folder(&volume.book.pages);
        let info = files.find(comicinfo::FILE_NAME, &shared);
        // A book that was zipped keeps its manifest. A folder around a book does not, or saving would write over it.
        let own_manifest = files.find(manifest::FILE_NAME, if self.depth > 0 { &shared } else { &root });
        if info.into_iter().chain(own_manifest).any(|name| !files.is_ready(name)) {
            self.show_preview(files);
        }
        match info.map(|name| files.text(name)) {
            Some(Ok(bytes)) => {
                comicinfo::apply(&bytes, &mut volume.book);
                volume.comicinfo = bytes;
            }
            Some(Err(error)) => volume.faults.push(error),
            None => {}
        }
        let applied = own_manifest.and_then(|name| described::apply_own(&mut volume, files, name));
        Ok((volume, applied))
    }

    /// The plain pictures alone, which takes no reading.
    fn show_preview(&mut self, files: &Files) {
        let mut volume = OpenBook { sources: vec![files.source.clone()], ..OpenBook::default() };
        let mut pictures = files.in_order().into_iter().filter(|name| is_picture(name));
        let listed = pictures.try_for_each(|name| volume.push(Page::named(name.clone()), files.origin(name)));
        if let Some(preview) = self.preview.take_if(|_| listed.is_ok() && !volume.book.pages.is_empty()) {
            preview(volume);
        }
    }

    /// The pages among `files`, in natural order.
    pub fn pages(&mut self, files: &Files) -> Result<OpenBook, Error> {
        limits::PAGES.check(files.names.iter().filter(|name| is_picture(name)).count() as u64)?;
        let mut tiffs = files.names.iter().filter(|name| is_tiff(name));
        if self.preview.is_some() && (tiffs.clone().count() > FEW_TIFFS || tiffs.any(|name| !files.is_ready(name))) {
            self.show_preview(files);
        }
        let faults = files.fault.iter().cloned().collect();
        let mut volume = OpenBook { sources: vec![files.source.clone()], faults, ..OpenBook::default() };
        let mut runs = Vec::new();
        for file in files.in_order() {
            let before = volume.book.pages.len();
            let mut is_archive = false;
            if is_picture(file) || has_no_extension(file) && files.open(file).is_ok_and(looks_like_picture) {
                self.add_picture(&mut volume, file, files)?;
            } else if self.depth > 0 && container::has_extension(file) {
                is_archive = self.add_chapter(&mut volume, file, files.open(file))?;
            }
            runs.push(Run { file, pages: volume.book.pages.len() - before, is_archive });
        }
        chapters::add_headings(&mut volume.book.pages, &runs);
        Ok(volume)
    }

    fn add_picture(&mut self, volume: &mut OpenBook, name: &Name, files: &Files) -> Result<(), Error> {
        match files.origin(name) {
            Ok(file) => frames::pages_of(name, file, &self.spool, &mut volume.faults)
                .into_iter()
                .try_for_each(|(name, origin)| volume.push(Page::named(name), Ok(origin))),
            missing => volume.push(Page::named(name.clone()), missing),
        }
    }

    /// Adds the pages of an archive inside this one, and says whether it opened. If not, one page says why.
    fn add_chapter(&mut self, volume: &mut OpenBook, name: &Name, blob: Result<Blob, Error>) -> Result<bool, Error> {
        let preview = self.preview.take();
        let inner = blob.and_then(|blob| self.spool.move_out_of_memory(blob)).and_then(|blob| self.container(blob));
        let has_opened = inner.is_ok();
        match inner {
            Ok(inner) => {
                for page in inner.book.pages {
                    let origin = inner.origins[page.id.0].clone();
                    volume.push(Page { name: name.join(&page.name), ..page }, origin)?;
                }
                volume.sources.extend(inner.sources);
                volume.faults.extend(inner.faults.into_iter().map(|it| it.within(name)));
            }
            Err(error) if error.is_about_password() || matches!(error.cause(), Error::Limit(_)) => {
                return Err(error.within(name));
            }
            Err(error) => volume.push(Page::named(name.clone()), Err(error))?,
        }
        match preview {
            Some(preview) if !volume.book.pages.is_empty() => preview(volume.clone()),
            unused => self.preview = unused,
        }
        Ok(has_opened)
    }
}

/// Also true of `Vol. 1 page 12`.
fn has_no_extension(name: &Name) -> bool {
    let extension = name.extension();
    extension.contains(' ') || extension.bytes().all(|byte| byte.is_ascii_digit())
}

fn looks_like_picture(blob: Blob) -> bool {
    blob.magic().is_ok_and(|start| Format::sniff(&start).is_some())
}
