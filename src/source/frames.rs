//! A TIFF of several pages, as a container of them.

use std::io::BufReader;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::spool::Spool;
use super::{Blob, Error, Origin, Source, as_png};
use crate::book::{FileInfo, Name};
use crate::limits::Limit;
use crate::picture::frames::{self, Frame};
use crate::picture::{Format, Header, PageImage};

struct Frames {
    file: Origin,
    /// The file, if getting it again would mean unpacking it again. Others are not held open.
    unpacked: Mutex<Option<Blob>>,
    spool: Spool,
    frames: Vec<Frame>,
    /// Each page is recorded with the length and hash of the whole file.
    whole: OnceLock<Result<FileInfo, Error>>,
}

pub fn is_tiff(name: &Name) -> bool {
    Format::from_extension(&name.extension()) == Some(Format::Tiff)
}

/// The pages of a picture file, which are one for all but some TIFFs.
pub fn pages_of(name: &Name, file: Origin, spool: &Spool, faults: &mut Vec<Error>) -> Vec<(Name, Origin)> {
    let may_be_tiff = Format::from_extension(&name.extension()).is_none_or(|format| format == Format::Tiff);
    let blob = may_be_tiff.then(|| file.open().ok()).flatten();
    let (frames, fault) = blob.map(|blob| frames::list(BufReader::new(blob))).unwrap_or_default();
    if fault.is_some() && !frames.is_empty() {
        faults.push(Error::MorePages(frames.len()).within(name));
    }
    if frames.len() < 2 {
        return vec![(name.clone(), file)];
    }
    let names: Vec<_> = frames.iter().map(|frame| name.clone().with_frame(frame.index)).collect();
    let (unpacked, whole) = Default::default();
    let source = Arc::new(Frames { file, spool: spool.clone(), unpacked, frames, whole });
    names.into_iter().enumerate().map(|(entry, name)| (name, Origin { source: source.clone(), entry })).collect()
}

impl Frames {
    fn blob(&self) -> Result<Blob, Error> {
        let mut unpacked = self.unpacked.lock();
        let blob = unpacked.clone().map_or_else(|| self.file.open(), Ok)?;
        if blob.is_in_memory() {
            *unpacked = self.spool.move_out_of_memory(blob.clone()).ok();
        }
        Ok(blob)
    }

    fn whole(&self) -> Result<FileInfo, Error> {
        self.whole.get_or_init(|| self.file.source.file_info(self.file.entry)).clone()
    }
}

impl Source for Frames {
    fn read(&self, entry: usize, _: Limit) -> Result<Vec<u8>, Error> {
        self.verify()?;
        as_png(&*self.image(entry)?)
    }

    fn verify(&self) -> Result<(), Error> {
        self.whole().map(drop)
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        Ok(self.image(entry)?.header())
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(Box::new(self.frames[entry].within(self.blob()?)?))
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        Ok(FileInfo { size_px: self.header(entry).ok().map(|header| header.size), ..self.whole()? })
    }
}
