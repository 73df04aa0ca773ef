//! The pages of a picture file, which are one for all but some TIFFs.

use std::io::BufReader;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Error;
use super::blob::Blob;
use super::classify::FilePages;
use super::origin::{LoadedPage, Origin, PageFile, Source};
use super::recent::{Recent, Slot};
use super::spool::Spool;
use crate::book::{FileInfo, Name, Page, Problem, ProblemKind};
use crate::limits;
use crate::picture::frames::{self, Frame};
use crate::picture::{Format, Header, PageImage};

/// A TIFF of several pages, as a container of them.
struct Frames {
    file: Origin,
    /// The file, if getting it again would mean unpacking it again. Others are not held open.
    unpacked: Slot<Blob>,
    frames: Vec<Frame>,
    /// Each page is recorded with the length and hash of the whole file.
    whole: Mutex<Option<FileInfo>>,
}

pub fn is_tiff(name: &Name) -> bool {
    Format::from_extension(&name.extension()) == Some(Format::Tiff)
}

pub fn list(name: &Name, file: Result<Origin, Error>, recent: &Arc<Recent<Blob>>) -> FilePages {
    let may_be_tiff = Format::from_extension(&name.extension()).is_none_or(|format| format == Format::Tiff);
    let (true, Ok(origin)) = (may_be_tiff, &file) else { return FilePages::page(name, file) };
    let (frames, fault) = origin.open().map(|blob| frames::list(BufReader::new(blob))).unwrap_or_default();
    let mut problems = Vec::new();
    if fault.is_some() && !frames.is_empty() {
        let message = format!("it is cut short or damaged after image {}, so pages may be missing", frames.len());
        problems.push(Problem::of_file(ProblemKind::Damaged, name, message));
    }
    if frames.len() < 2 {
        return FilePages { problems, ..FilePages::page(name, file) };
    }
    let source =
        Arc::new(Frames { file: origin.clone(), unpacked: Slot::new(recent), frames, whole: Mutex::default() });
    let page = |(entry, frame): (usize, &Frame)| {
        (Page::named(name.clone().with_frame(frame.index)), Ok(Origin { source: source.clone(), entry }))
    };
    FilePages { pages: source.frames.iter().enumerate().map(page).collect(), problems, is_archive: false }
}

impl Frames {
    fn blob(&self) -> Result<Blob, Error> {
        let keep = |blob: Blob| {
            let bytes = blob.len();
            let is_in_memory = blob.is_in_memory();
            Ok((if is_in_memory { Spool::default().keep(blob.into_vec(limits::ENTRY_BYTES)?) } else { blob }, bytes))
        };
        if self.unpacked.is_filled() {
            return self.unpacked.get_or_unpack(|| keep(self.file.open()?));
        }
        let blob = self.file.open()?;
        if blob.in_file().is_some() { Ok(blob) } else { self.unpacked.get_or_unpack(|| keep(blob)) }
    }

    /// Reading the whole file also holds it against its archive's checksum.
    fn whole(&self) -> Result<FileInfo, Error> {
        let mut whole = self.whole.lock();
        match &*whole {
            Some(info) => Ok(info.clone()),
            None => Ok(whole.insert(self.file.source.file_info(self.file.entry)?).clone()),
        }
    }
}

impl Source for Frames {
    fn header(&self, entry: usize) -> Result<Header, Error> {
        Ok(self.image(entry)?.header())
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(Box::new(self.frames[entry].within(self.blob()?)?))
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        Ok(FileInfo { size_px: self.header(entry).ok().map(|header| header.size), ..self.whole()? })
    }

    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        Ok(LoadedPage { info: self.file_info(entry)?, image: self.image(entry), file: PageFile::None })
    }

    fn is_ready(&self, _: usize) -> bool {
        self.unpacked.is_filled() || self.file.is_ready()
    }

    fn prepare(&self, _: usize) {
        self.file.prepare();
    }

    fn storage_order(&self, _: usize) -> Vec<usize> {
        self.file.storage_order()
    }
}
