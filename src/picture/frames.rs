//! The pages of a TIFF that has several.
//!
//! Each is read as if the file began with it. Going there along the file's chain would make a book take quadratic time.

use std::collections::HashSet;
use std::io::{BufReader, Read, Seek};

use ::tiff::tags::{IfdPointer, Tag};
use image::metadata::Orientation;

use super::patched::Patched;
use super::tiff::{self, Dialect};
use super::{DecodeOnce, Error, Header, PageImage, Picture, Request, crop, inspect};
use crate::{limits, work};

/// One image of a TIFF file, and where its directory lies.
pub struct Frame {
    /// Among all of the file's images, from 0.
    pub index: u32,
    directory: u64,
    dialect: Dialect,
}

/// The images that are pages rather than previews. The error is why the chain of them broke off.
pub fn list(file: impl Read + Seek) -> (Vec<Frame>, Option<Error>) {
    let mut frames = Vec::new();
    let walked = work::contain(|| {
        let mut decoder = tiff::open(file)?;
        let mut seen = HashSet::new();
        let dialect = Dialect::of(&mut decoder)?;
        let mut next = decoder.ifd_pointer();
        for index in 0..=limits::PAGES.most as u32 {
            let Some(IfdPointer(directory)) = next.filter(|pointer| seen.insert(pointer.0)) else { break };
            let tags = decoder.read_directory(IfdPointer(directory))?;
            let kind = decoder.read_directory_tags(&tags).find_tag_unsigned::<u32>(Tag::NewSubfileType);
            if index == 0 || kind.ok().flatten().is_none_or(|kind| kind & 1 == 0) {
                frames.push(Frame { index, directory, dialect });
            }
            // A directory whose end was wiped looks like the last one.
            if tags.next().is_none() && dialect.has_wiped_entry(&mut decoder, directory)? {
                return Err(super::damaged("a directory is partly zeroed"));
            }
            next = tags.next();
        }
        Ok::<_, Error>(())
    });
    (frames, walked.err())
}

impl Frame {
    pub fn within<R: Read + Seek + Clone + Send + Sync>(&self, file: R) -> Result<impl PageImage + use<R>, Error> {
        // The header ends with the first directory's offset, and is twice as long as that.
        let width = self.dialect.offset_bytes;
        let file = Patched::new(file, width as u64, self.dialect.encode(self.directory, width));
        let (header, orientation) = inspect(BufReader::new(file.clone()))?;
        Ok(Page { file, header, orientation, decoded: DecodeOnce::default() })
    }
}

struct Page<R> {
    file: R,
    header: Header,
    orientation: Orientation,
    decoded: DecodeOnce,
}

impl<R: Read + Seek + Clone + Send + Sync> PageImage for Page<R> {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.orientation, |stored| {
            self.decoded.draw(self.header, stored, || tiff::decode(BufReader::new(self.file.clone())))
        })
    }
}
