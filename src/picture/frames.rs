//! The pages of a TIFF that has several.
//!
//! Each keeps the offset of its directory. Going there along the file's chain would make a book take quadratic time.

use std::collections::HashSet;
use std::io::{BufReader, Read, Seek};

use super::tiff::{self, Directory, Tag};
use super::{Error, Format, Measured, PageImage, WholePage, resolution, stream};
use crate::{limits, work};

/// One image of a TIFF file.
pub struct Frame {
    /// Among all of the file's images, from 0.
    pub index: u32,
    directory: u64,
}

/// The images that are pages rather than previews. The error is why the chain of them broke off.
pub fn list(file: impl Read + Seek) -> (Vec<Frame>, Option<Error>) {
    let mut frames = Vec::new();
    let walked = work::contain(|| {
        let mut directory = Directory::open(file, None)?;
        let mut seen = HashSet::from([directory.offset()]);
        for index in 0..=limits::PAGES.most as u32 {
            if index == 0 || directory.number(Tag::NewSubfileType).is_none_or(|kind| kind & 1 == 0) {
                frames.push(Frame { index, directory: directory.offset() });
            }
            if !directory.advance()? || !seen.insert(directory.offset()) {
                break;
            }
        }
        Ok::<_, Error>(())
    });
    (frames, walked.err())
}

impl Frame {
    pub fn within<R: Read + Seek + Clone + Send + Sync + 'static>(
        &self,
        file: R,
    ) -> Result<impl PageImage + use<R>, Error> {
        let offset = Some(self.directory);
        let open = move || Directory::open(BufReader::new(file.clone()), offset);
        let mut directory = open()?;
        let reopen = open.clone();
        let image = WholePage::new(Format::Tiff, tiff::inspect(&mut directory)?, move |_| tiff::decode(&mut open()?))?;
        let stream = Box::new(move || stream::of_tiff(&mut reopen().ok()?));
        Ok(Measured { image, dpi: resolution::of_tiff(&mut directory), stream: Some(stream) })
    }
}
