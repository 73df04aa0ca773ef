//! One page on its way into a package.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::ImageFormat;

use super::{Edition, Error, Reduction, check};
use crate::book::{FileInfo, Mend, Page, Panel, Problem, ProblemKind, Shape};
use crate::picture::treat::{Treated, Treatment};
use crate::picture::{self, FINE_QUALITY, Format, Header, PageImage, Picture, Request};
use crate::source::{self, PageFile};
use crate::text::{PageText, ocr};
use crate::work;

/// For a small copy of which only the size is given.
const SMALL_QUALITY: u8 = 80;

/// A page as it is seen: mended, turned and trimmed.
pub struct PackedPage<'a> {
    pub page: &'a Page,
    pub image: Arc<dyn PageImage>,
    /// What is printed on it, in fractions of `image`.
    pub text: PageText,
    /// What makes `image` of `whole`.
    pub mend: Mend,
    pub whole: Arc<dyn PageImage>,
    /// What the page was found to be.
    pub info: FileInfo,
    /// Whether any of it can be decoded, once that has been tried.
    is_decoded: OnceCell<bool>,
    is_animated: bool,
    /// Whether its own file has been handed out to go into the package.
    is_copied: Cell<bool>,
    file: PageFile,
    reduction: Reduction,
}

/// Stands for a file that cannot be decoded, which an archive can hold all the same.
struct Undecodable;

impl PageImage for Undecodable {
    fn header(&self) -> Header {
        Header { format: Format::Png, size: UVec2::ONE }
    }

    fn draw(&self, _: &Request) -> Result<Picture, picture::Error> {
        Err(picture::Error::Unknown)
    }
}

impl<'a> PackedPage<'a> {
    pub(super) fn of(edition: &'a Edition<'_>, page: &'a Page, has_words: bool) -> Result<Self, Error> {
        let source = edition.source();
        let loaded = source.load(page)?;
        let whole = loaded.image.map_or(Arc::new(Undecodable) as Arc<dyn PageImage>, Arc::from);
        let is_animated = check::decode_frames(&*whole) > 1;
        let mended = Treated::mended(whole.clone(), page.mend);
        let kept = Treated::new(mended, Treatment { quarter_turns: 0, ..edition.treatment }).map(|it| it.shape().kept);
        let as_read = kept.map_or(Mend::NONE, |kept| Mend::NONE.cropped(kept)).turned(edition.treatment.quarter_turns);
        let mend = page.mend.cropped(as_read.crop).turned(as_read.quarter_turns);

        let note = |error| {
            let message = format!("its words are left out: {error}");
            source.problems.add(Problem::of_page(ProblemKind::LeftOut, page.id, &page.name, message));
        };
        let text = has_words.then(|| edition.words.read_printed(&[page.id]).pop()?.map_err(note).ok()).flatten();
        let text = text.map(Arc::unwrap_or_clone).unwrap_or_default().mended(as_read);
        let image = Treated::mended(whole.clone(), mend);
        Ok(Self {
            page,
            image,
            text,
            mend,
            whole,
            info: loaded.info,
            is_decoded: OnceCell::new(),
            is_animated,
            is_copied: Cell::new(false),
            file: loaded.file,
            reduction: edition.reduction,
        })
    }

    /// Its text as a file, if it has any.
    pub fn hocr(&self) -> Option<String> {
        self.text.has_words().then(|| ocr::write(&self.text))
    }

    /// The publisher's or the user's, in fractions of `image`.
    pub fn panels(&self) -> Vec<Panel> {
        self.page.panels_under(self.mend)
    }

    /// Whether any of it can be decoded. Unless it has been drawn already, this decodes it, which reports its damage.
    pub fn is_decoded(&self) -> bool {
        *self.is_decoded.get_or_init(|| check::decode_picture(&*self.whole))
    }

    /// Its size in the package.
    pub fn size(&self) -> UVec2 {
        self.size_within(self.reduction.max_side_px.unwrap_or(u32::MAX))
    }

    /// Its size if its longer side, or the width of a webtoon's strip, is at most this.
    pub fn size_within(&self, longest_px: u32) -> UVec2 {
        let own = self.image.header().size;
        let side = if Shape::of(own).is_tall() { own.x } else { own.max_element() };
        let scale = (longest_px as f32 / side as f32).min(1.0);
        (own.as_vec2() * scale).round().max(Vec2::ONE).as_uvec2()
    }

    /// Draws it, and hands the picture to `encode` while the memory for both is reserved.
    pub fn draw<R>(&self, size: UVec2, encode: impl FnOnce(Picture) -> Result<R, source::Error>) -> Result<R, Error> {
        let request = Request::whole(size);
        let _memory = work::reserve_memory(2 * request.peak_bytes());
        let picture = self.image.draw(&request).map_err(source::Error::from)?;
        self.is_decoded.get_or_init(|| true);
        Ok(encode(picture)?)
    }

    /// A picture of it as a file, at the resolution that keeps its size on paper.
    pub fn encode(&self, picture: Picture, format: ImageFormat, quality: u8) -> Result<Vec<u8>, source::Error> {
        let dpi = self.image.dpi_at(picture.size().x);
        Ok(picture.encode_with(format, quality, dpi)?)
    }

    /// Whether it is to be made smaller.
    pub fn is_reduced(&self) -> bool {
        self.reduction.quality.is_some() || self.size() != self.image.header().size
    }

    /// Its own file, byte for byte, if that is of a format that `is_taken` and shows just this. Any other is made anew.
    pub fn file(&self, is_taken: impl Fn(Option<Format>) -> bool) -> Result<Arc<Vec<u8>>, Error> {
        let own = match &self.file {
            PageFile::Own(bytes) | PageFile::Embedded(bytes) if is_taken(Format::sniff(bytes)) => Some(bytes.clone()),
            _ => None,
        };
        let is_same = self.mend == Mend::NONE && self.size() == self.image.header().size;
        // An animation is worth more than what a lower quality would save.
        if let Some(own) = own.as_ref().filter(|_| is_same && (self.is_animated || !self.is_reduced())) {
            self.is_copied.set(true);
            return Ok(own.clone());
        }
        match (own, self.encoded()) {
            (Some(own), Ok(made)) if is_same && own.len() <= made.len() => Ok(own),
            (Some(own), Err(_)) if !self.is_decoded() => Ok(own),
            (_, made) => Ok(made?.into()),
        }
    }

    /// Whether it is animated, and only its first frame has gone into the package.
    pub(super) fn is_flattened(&self) -> bool {
        self.is_animated && !self.is_copied.get()
    }

    /// Whether the source has lost detail already, so that keeping every pixel would only take room.
    fn is_lossy(&self) -> bool {
        match (self.whole.header().format, &self.file) {
            (Format::WebP, PageFile::Own(bytes)) => !bytes.windows(4).take(1 << 16).any(|chunk| chunk == b"VP8L"),
            (format, _) => matches!(format, Format::Jpeg | Format::Avif),
        }
    }

    /// Made anew, as JPEG or PNG.
    pub fn encoded(&self) -> Result<Vec<u8>, Error> {
        let size = self.size();
        let is_jpeg = (self.is_reduced() || self.is_lossy()) && size.max_element() <= u16::MAX.into();
        let format = if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png };
        let quality = self.reduction.quality.unwrap_or(if self.is_reduced() { SMALL_QUALITY } else { FINE_QUALITY });
        self.draw(size, |picture| self.encode(picture, format, quality))
    }

    /// What the package records of `bytes`. A changed page keeps its old hash, so that it does not pass for sound there.
    pub fn record_of(&self, bytes: &Arc<Vec<u8>>) -> FileInfo {
        let is_own = matches!(&self.file, PageFile::Own(own) if Arc::ptr_eq(own, bytes));
        let found = if is_own { self.info.clone() } else { source::file_info_of(bytes) };
        if self.page.recorded.conflicts_with(&self.info) {
            super::manifest::to_record(self.page, Some(found))
        } else {
            found
        }
    }
}
