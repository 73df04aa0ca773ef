//! From a container's list of files to a book: which files are pages, their order, and their chapters.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;
use std::sync::Arc;

use super::blob::Store;
use super::container::{self, Kind};
use super::spool::Spool;
use super::volume::Origin;
use super::{Blob, Error, Source, Volume, described, epub, pdf, rar, sevenz, tar, zip};
use crate::book::{Heading, Name, Page, order};
use crate::manifest::{self, comicinfo};
use crate::picture::{self, Format};
use crate::{limits, work};

/// More TIFFs than this take long enough to count the pages of to be worth a preview.
const FEW_TIFFS: usize = 16;

pub fn is_picture(name: &Name) -> bool {
    Format::from_extension(&name.extension()).is_some() && !name.is_clutter()
}

/// A source with its names.
pub struct Files {
    pub source: Arc<dyn Source>,
    names: Vec<Name>,
    entries: HashMap<Name, usize>,
}

impl Files {
    pub fn new(source: Arc<dyn Source>, mut names: Vec<Name>) -> Self {
        let (mut entries, mut twins) = (HashMap::with_capacity(names.len()), 1);
        for (entry, name) in names.iter_mut().enumerate() {
            // An archive can hold one name twice, and each is a page.
            let given = name.clone();
            while entries.contains_key(name) {
                twins += 1;
                let (stem, extension) = given.stem_and_extension();
                *name = given.folder().join(&format!("{stem} ({twins}).{extension}").as_str().into());
            }
            entries.insert(name.clone(), entry);
        }
        Self { source, names, entries }
    }

    pub fn origin(&self, name: &Name) -> Result<Origin, Error> {
        let entry = *self.entries.get(&name.clone().with_frame(0)).ok_or(Error::Missing)?;
        Ok(Origin { source: self.source.clone(), entry, frame: name.frame })
    }

    /// A JSON or XML file.
    pub fn text(&self, name: &Name) -> Result<Vec<u8>, Error> {
        let read = self.origin(name).and_then(|origin| self.source.read(origin.entry, limits::TEXT_BYTES));
        read.map_err(|error| error.within(name))
    }

    /// The file with this name, in any letter case, that lies in one of `folders`.
    fn find(&self, file_name: &str, folders: &[Name]) -> Option<&Name> {
        let is_called = |name: &&Name| name.file_name().eq_ignore_ascii_case(file_name.as_bytes());
        folders.iter().find_map(|folder| self.names.iter().filter(is_called).find(|name| name.folder() == *folder))
    }
}

/// Catalogues one book, and the archives inside it.
pub struct Cataloguer<'a> {
    password: Option<&'a str>,
    /// Is shown a first few pages if the whole list will take a while.
    preview: Option<&'a dyn Fn(Volume)>,
    spool: Spool,
    /// How many containers lie around the files at hand.
    depth: u64,
}

impl<'a> Cataloguer<'a> {
    pub fn new(password: Option<&'a str>, preview: Option<&'a dyn Fn(Volume)>) -> Self {
        Self { password, preview, spool: Spool::default(), depth: 0 }
    }

    pub fn container(&mut self, blob: Blob) -> Result<Volume, Error> {
        limits::NESTING.check(self.depth + 1)?;
        self.depth += 1;
        let volume = work::contain(|| self.open_container(blob));
        self.depth -= 1;
        volume
    }

    fn open_container(&mut self, blob: Blob) -> Result<Volume, Error> {
        let source: Arc<dyn Source> = match Kind::sniff(&blob.magic()?).ok_or(Error::NotABook)? {
            Kind::Zip => Arc::new(zip::Zip::open(blob, self.password)?),
            Kind::Rar => rar::open(blob, self.password)?,
            Kind::SevenZ => sevenz::open(blob, self.password)?,
            Kind::Tar(None) => Arc::new(tar::Tar::open(&blob)?),
            Kind::Tar(Some(compression)) => Arc::new(tar::compressed(blob, compression)),
            Kind::Pdf => return pdf::open(&blob, self.password),
        };
        if let Some(names) = self.preview.and_then(|_| source.first_names()) {
            self.show_preview(&Files::new(source.clone(), names));
        }
        let files = Files::new(source.clone(), source.names()?);
        if epub::is_epub(&files) { epub::open(&files) } else { self.files(&files) }
    }

    /// The pages among `files`, as the book's own `ComicInfo.xml` and manifest arrange them.
    pub fn files(&mut self, files: &Files) -> Result<Volume, Error> {
        let mut volume = self.pages(files)?;
        if self.depth > 1 {
            return Ok(volume);
        }
        let folders = [Name::default(), shared_folder(&volume.book.pages)];
        let [info, own_manifest] = [(comicinfo::FILE_NAME, &folders[..]), (manifest::FILE_NAME, &folders[..1])]
            .map(|(file_name, folders)| files.find(file_name, folders));
        if info.into_iter().chain(own_manifest).any(|name| !files.source.is_ready(files.entries[name])) {
            self.show_preview(files);
        }
        match info.map(|name| files.text(name)) {
            Some(Ok(bytes)) => comicinfo::apply(&bytes, &mut volume.book),
            Some(Err(error)) => volume.faults.push(error),
            None => {}
        }
        if let Some(name) = own_manifest {
            described::apply_own(&mut volume, files, name);
        }
        Ok(volume)
    }

    /// The plain pictures alone, which takes no reading.
    fn show_preview(&mut self, files: &Files) {
        let mut volume = Volume { sources: vec![files.source.clone()], ..Volume::default() };
        let mut pictures = in_order(files).into_iter().filter(|name| is_picture(name));
        let listed = pictures
            .try_for_each(|name| volume.push(Page { name: name.clone(), ..Page::default() }, files.origin(name)));
        if let Some(preview) = self.preview.take_if(|_| listed.is_ok() && !volume.book.pages.is_empty()) {
            preview(volume);
        }
    }

    /// The pages among `files`, in natural order.
    pub fn pages(&mut self, files: &Files) -> Result<Volume, Error> {
        limits::PAGES.check(files.names.iter().filter(|name| is_picture(name)).count() as u64)?;
        let is_tiff = |name: &Name| Format::from_extension(&name.extension()) == Some(Format::Tiff);
        let is_slow_tiff = |name: &&Name| is_tiff(name) && !files.source.is_ready(files.entries[*name]);
        if files.names.iter().filter(|name| is_tiff(name)).count() > FEW_TIFFS
            || files.names.iter().any(|name| is_slow_tiff(&name))
        {
            self.show_preview(files);
        }
        let mut volume = Volume { sources: vec![files.source.clone()], ..Volume::default() };
        let mut archives = HashSet::new();
        for name in in_order(files) {
            let open = || files.source.open(files.entries[name]);
            let frames = if is_tiff(name) {
                open().map_or(vec![0], |blob| picture::count_frames(BufReader::new(blob)))
            } else if is_picture(name) || has_no_extension(name) && open().is_ok_and(|blob| looks_like_picture(&blob)) {
                vec![0]
            } else if self.depth > 0 && container::has_extension(name) {
                self.add_chapter(&mut volume, name, open())?;
                archives.insert(name.clone());
                continue;
            } else {
                continue;
            };
            for name in frames.into_iter().map(|frame| name.clone().with_frame(frame)) {
                let origin = files.origin(&name);
                volume.push(Page { name, ..Page::default() }, origin)?;
            }
        }
        add_folder_headings(&mut volume.book.pages, &archives);
        Ok(volume)
    }

    /// Adds the pages of an archive inside this one. If it is broken, one page says so in its place.
    fn add_chapter(&mut self, volume: &mut Volume, name: &Name, blob: Result<Blob, Error>) -> Result<(), Error> {
        let preview = self.preview.take();
        let blob = blob.and_then(|blob| match blob.store() {
            Store::Memory(_) => self.spool.keep(blob.to_vec(limits::ENTRY_BYTES)?),
            Store::File(_) | Store::Spool(_) => Ok(blob),
        });
        match blob.and_then(|blob| self.container(blob)) {
            Ok(inner) => {
                for page in inner.book.pages {
                    let origin = inner.origins[page.id.0].clone();
                    volume.push(Page { name: name.join(&page.name), ..page }, origin)?;
                }
                volume.sources.extend(inner.sources);
            }
            Err(error) if error.is_about_password() || matches!(error.cause(), Error::Limit(_)) => {
                return Err(error.within(name));
            }
            Err(error) => volume.push(Page { name: name.clone(), ..Page::default() }, Err(error))?,
        }
        match preview {
            Some(preview) if !volume.book.pages.is_empty() => preview(volume.clone()),
            unused => self.preview = unused,
        }
        Ok(())
    }
}

/// Also true of `Vol. 1 page 12`.
fn has_no_extension(name: &Name) -> bool {
    let extension = name.extension();
    extension.contains(' ') || extension.bytes().all(|byte| byte.is_ascii_digit())
}

fn looks_like_picture(blob: &Blob) -> bool {
    blob.magic().is_ok_and(|start| Format::sniff(&start).is_some())
}

fn in_order(files: &Files) -> Vec<&Name> {
    let mut names: Vec<_> = files.names.iter().filter(|name| !name.is_clutter()).collect();
    names.sort_by_cached_key(|name| order::sort_key(name));
    names
}

/// The deepest folder that holds every page.
fn shared_folder(pages: &[Page]) -> Name {
    let mut shared = pages.first().map(|page| page.name.folder()).unwrap_or_default();
    for page in pages {
        while !shared.is_empty() && page.name.folder().within(&shared).is_none() {
            shared = shared.folder();
        }
    }
    shared
}

/// Starts a chapter at each folder, and at each of `archives`. Inside those, the chapters are already there.
fn add_folder_headings(pages: &mut [Page], archives: &HashSet<Name>) {
    let shared = shared_folder(pages);
    let mut previous = Vec::new();
    for page in pages {
        let mut folder = page.name.folder();
        let mut chapters = Vec::new();
        while folder != shared {
            if archives.contains(&folder) {
                chapters.clear();
            }
            chapters.insert(0, folder.clone());
            folder = folder.folder();
        }
        page.headings.iter_mut().for_each(|heading| heading.depth += chapters.len());
        let kept = chapters.iter().zip(&previous).take_while(|(this, last)| this == last).count();
        let headings = chapters.iter().enumerate().skip(kept).map(|(depth, folder)| match archives.contains(folder) {
            true => Heading::new(container::title(folder), depth),
            false => Heading::new(String::from_utf8_lossy(folder.file_name()), depth),
        });
        page.headings.splice(..0, headings);
        previous = chapters;
    }
}
