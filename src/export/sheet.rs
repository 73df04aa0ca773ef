//! One page on its way into a package.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::ImageFormat;

use super::{Edition, Error, Reduction, check};
use crate::book::{FileInfo, Mend, Page, Panel, Problem, ProblemKind, Shape};
use crate::picture::treat::{Treated, Treatment};
use crate::picture::{self, FINE_QUALITY, Format, Header, PageImage, Picture, Request};
use crate::source::{self, PageFile};
use crate::text::PageText;
use crate::work;

/// For a small copy of which only the size is given.
const SMALL_QUALITY: u8 = 80;

/// A page as it is seen: mended, turned and trimmed.
pub struct Sheet<'a> {
    pub page: &'a Page,
    pub image: Arc<dyn PageImage>,
    /// What is printed on it, in fractions of `image`.
    pub text: PageText,
    /// What makes `image` of `whole`.
    pub mend: Mend,
    pub whole: Arc<dyn PageImage>,
    /// What the page was found to be.
    pub info: FileInfo,
    /// Whether any of it could be decoded.
    pub is_decoded: bool,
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

impl<'a> Sheet<'a> {
    pub(super) fn of(edition: &'a Edition<'_>, page: &'a Page, has_words: bool) -> Result<Self, Error> {
        let source = edition.source();
        let loaded = source.load(page)?;
        let is_decoded = check::decode(&loaded.image);
        let whole = loaded.image.map_or(Arc::new(Undecodable) as Arc<dyn PageImage>, Arc::from);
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
            is_decoded,
            file: loaded.file,
            reduction: edition.reduction,
        })
    }

    /// The publisher's or the user's, in fractions of `image`.
    pub fn panels(&self) -> Vec<Panel> {
        self.page.panels_under(self.mend)
    }

    /// Its size in the package.
    pub fn size(&self) -> UVec2 {
        let own = self.image.header().size;
        let side = if Shape::of(own).is_tall() { own.x } else { own.max_element() };
        let scale = self.reduction.max_side_px.map_or(1.0, |most| (most as f32 / side as f32).min(1.0));
        (own.as_vec2() * scale).round().max(Vec2::ONE).as_uvec2()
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
        match own.filter(|_| is_same || !self.is_decoded) {
            Some(own) if !self.is_reduced() || !self.is_decoded => Ok(own),
            Some(own) => Ok(std::cmp::min_by_key(own, self.encoded()?.into(), |bytes| bytes.len())),
            None => Ok(self.encoded()?.into()),
        }
    }

    /// Whether the source has lost detail already, so that keeping every pixel would only take room.
    fn is_lossy(&self) -> bool {
        match (self.whole.header().format, &self.file) {
            (Format::WebP, PageFile::Own(bytes)) => !bytes.windows(4).take(1 << 16).any(|chunk| chunk == b"VP8L"),
            (format, _) => matches!(format, Format::Jpeg | Format::Avif),
        }
    }

    /// As JPEG or PNG, at the resolution that keeps its size on paper.
    pub fn encoded(&self) -> Result<Vec<u8>, Error> {
        let request = Request::whole(self.size());
        // The picture is held for longer than it takes to draw.
        let _memory = work::reserve_memory(2 * request.peak_bytes());
        let picture = self.image.draw(&request).map_err(source::Error::from)?;
        let is_jpeg = (self.is_reduced() || self.is_lossy()) && request.size.max_element() <= u16::MAX.into();
        let quality = self.reduction.quality.unwrap_or(if self.is_reduced() { SMALL_QUALITY } else { FINE_QUALITY });
        let dpi = self.image.dpi_at(request.size.x);
        let format = if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png };
        Ok(picture.encode_with(format, quality, dpi).map_err(source::Error::from)?)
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
