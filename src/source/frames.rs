//! A TIFF of several pages, as a container of them.

use std::io::BufReader;
use std::sync::{Arc, OnceLock};

use super::spool::Spool;
use super::{Blob, Error, Origin, Source, as_png};
use crate::book::{Facts, Name};
use crate::limits::Limit;
use crate::picture::frames::{self, Frame};
use crate::picture::{Format, Header, Original};

struct Frames {
    file: Origin,
    /// The file, if getting it again would mean unpacking it again. Others are not held open.
    unpacked: Option<Blob>,
    frames: Vec<Frame>,
    /// Each page is recorded with the length and hash of the whole file.
    whole: OnceLock<Result<Facts, Error>>,
}

pub fn is_tiff(name: &Name) -> bool {
    Format::from_extension(&name.extension()) == Some(Format::Tiff)
}

/// The pages of a picture file, which are one for all but some TIFFs.
pub fn pages_of(name: &Name, file: Origin, spool: &mut Spool) -> Vec<(Name, Origin)> {
    let blob = is_tiff(name).then(|| file.open().ok()).flatten();
    let frames = blob.clone().map_or(Vec::new(), |blob| frames::list(BufReader::new(blob)));
    if frames.len() < 2 {
        return vec![(name.clone(), file)];
    }
    let names: Vec<_> = frames.iter().map(|frame| name.clone().with_frame(frame.index)).collect();
    let unpacked = blob.filter(Blob::is_in_memory).and_then(|blob| spool.move_out_of_memory(blob).ok());
    let source = Arc::new(Frames { file, unpacked, frames, whole: OnceLock::new() });
    names.into_iter().enumerate().map(|(entry, name)| (name, Origin { source: source.clone(), entry })).collect()
}

impl Source for Frames {
    fn read(&self, entry: usize, _: Limit) -> Result<Vec<u8>, Error> {
        as_png(&*self.original(entry)?)
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        Ok(self.original(entry)?.header())
    }

    fn original(&self, entry: usize) -> Result<Box<dyn Original>, Error> {
        let blob = self.unpacked.clone().map_or_else(|| self.file.open(), Ok)?;
        Ok(Box::new(self.frames[entry].within(blob)?))
    }

    fn facts(&self, entry: usize) -> Result<Facts, Error> {
        let whole = self.whole.get_or_init(|| self.file.source.facts(self.file.entry)).clone()?;
        Ok(Facts { size_px: self.header(entry).ok().map(|header| header.size), ..whole })
    }
}
