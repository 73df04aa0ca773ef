//! PDF. Pages are drawn at the size shown; one that is just a JPEG goes to Riffle's own decoder.

mod hash;
mod outline;
mod scan;
mod text;

use std::fs::File;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::object::{Dict, Name as PdfName};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, PdfData};
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};

use super::{Blob, Error, OpenBook, Origin, Source, as_png};
use crate::book::{Direction, FileInfo, Page, Role};
use crate::geometry::fit;
use crate::limits::{self, Limit};
use crate::picture::{self, Encoded, Format, Header, PageImage, Picture, Request};
use crate::work;
use scan::Scan;
use text::text;

const VECTOR_PIXELS_PER_POINT: f32 = 300.0 / 72.0;
/// A poster's own size is capped at this, which keeps it within the pixel limit.
const LARGEST_VECTOR_PX: f32 = 16_384.0;
/// Text over a coarse image gets 300 dpi up to this length: some scanners give a page a point for each pixel.
const A4_PX: f32 = 3508.0;
/// Larger files are mapped rather than read, so that the first page does not wait for the rest.
const LARGEST_READ_BYTES: u64 = 8 << 20;

#[derive(Clone)]
struct Document {
    pdf: Arc<Pdf>,
    /// The mapped file and its length then.
    mapped: Option<(Arc<File>, u64)>,
}

pub fn open(blob: &Blob, password: Option<&str>) -> Result<OpenBook, Error> {
    let mapped = blob.as_file().filter(|_| blob.len() > LARGEST_READ_BYTES).map(|file| (file.clone(), blob.len()));
    let data: PdfData = match &mapped {
        // SAFETY: the map is only read. A file that shrinks under it would fault, so `Document::page` checks first.
        Some((file, _)) => Arc::new(unsafe { memmap2::Mmap::map(&**file) }?).into(),
        None => blob.to_vec(limits::ENTRY_BYTES)?.into(),
    };
    let pdf = Pdf::new_with_password(data, password.unwrap_or_default()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::for_password(password),
        LoadPdfError::Decryption(cause) => Error::unreadable(cause),
        LoadPdfError::Invalid => Error::unreadable("the PDF is damaged"),
    })?;
    let document = Arc::new(Document { pdf: pdf.into(), mapped });
    let pdf = &document.pdf;
    let mut volume = OpenBook::default();
    for entry in 0..pdf.pages().len() {
        let page = Page::named(format!("page-{:04}.png", entry + 1).as_str().into());
        volume.push(page, Ok(Origin { source: document.clone(), entry }))?;
    }
    let metadata = &mut volume.book.metadata;
    metadata.title = text(pdf.metadata().title.as_deref().unwrap_or_default());
    metadata.set_people(Role::Author, [text(pdf.metadata().author.as_deref().unwrap_or_default()).as_str()]);
    let root: Dict<'_> = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    let direction = root.get::<Dict<'_>>("ViewerPreferences").and_then(|it| it.get::<PdfName<'_>>("Direction"));
    if direction.is_some_and(|direction| direction.as_str() == "R2L") {
        metadata.direction = Direction::RightToLeft;
    }
    for (page, heading) in outline::headings(pdf, &root) {
        volume.book.pages[page].headings.push(heading);
    }
    Ok(volume)
}

impl Document {
    fn page(&self, index: usize) -> Result<&PdfPage<'_>, Error> {
        match &self.mapped {
            Some((file, length)) if file.metadata()?.len() < *length => {
                Err(Error::unreadable("the PDF changed while it was open"))
            }
            _ => Ok(&self.pdf.pages()[index]),
        }
    }
}

/// A scan's own resolution, or 300 dpi.
fn header_of(page: &PdfPage<'_>, scan: Option<&Scan<'_>>) -> Result<Header, Error> {
    let points = Vec2::from(page.render_dimensions());
    let drawn = |largest_px| fit(points, (points * VECTOR_PIXELS_PER_POINT).min(Vec2::splat(largest_px))).as_uvec2();
    let size = match scan {
        Some(scan) if scan.is_drawn_over => scan.page_px.max(drawn(A4_PX)),
        Some(scan) => scan.page_px,
        None => drawn(LARGEST_VECTOR_PX),
    };
    picture::check_size(size)?;
    Ok(Header { format: Format::Png, size })
}

/// The JPEG that is all there is to a page, and its decoder.
fn jpeg_of(scan: Option<&Scan<'_>>) -> Option<Encoded> {
    let jpeg = Encoded::new(scan?.jpeg.as_ref()?.raw_data().into_owned()).ok()?;
    // PDF ignores a JPEG's own orientation.
    (jpeg.is_stored_upright() && jpeg.header().size == scan?.page_px).then_some(jpeg)
}

impl Source for Document {
    fn read(&self, entry: usize, _: Limit) -> Result<Vec<u8>, Error> {
        if let Some(jpeg) = jpeg_of(Scan::of(self.page(entry)?).as_ref()) {
            return Ok(jpeg.into_bytes());
        }
        as_png(&*self.image(entry)?)
    }

    fn header(&self, entry: usize) -> Result<Header, Error> {
        let page = self.page(entry)?;
        header_of(page, Scan::of(page).as_ref())
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        let page = self.page(entry)?;
        let scan = Scan::of(page);
        let header = header_of(page, scan.as_ref())?;
        Ok(match jpeg_of(scan.as_ref()) {
            Some(jpeg) => Box::new(jpeg),
            None => Box::new(Drawn { pdf: self.pdf.clone(), index: entry, header }),
        })
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        let header = self.header(entry)?;
        let [sha256, former_sha256] = hash::of(self.page(entry)?).map(Some);
        let media_type = Some(header.format.media_type().into());
        Ok(FileInfo { media_type, size_px: Some(header.size), size_bytes: None, sha256, former_sha256 })
    }
}

struct Drawn {
    pdf: Arc<Pdf>,
    index: usize,
    header: Header,
}

impl PageImage for Drawn {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, picture::Error> {
        let (Ok(width), Ok(height)) = (u16::try_from(request.size.x), u16::try_from(request.size.y)) else {
            return Err(picture::Error::Damaged("a PDF page is drawn at most 65,535 pixels long".into()));
        };
        let page = &self.pdf.pages()[self.index];
        let whole_px = request.size.as_dvec2() / request.crop.size();
        let scale: DVec2 = whole_px / Vec2::from(page.render_dimensions()).as_dvec2();
        let transform = Affine::translate(<(f64, f64)>::from(-request.crop.min * whole_px))
            * Affine::scale_non_uniform(scale.x, scale.y)
            * page.initial_transform(true).to_kurbo();
        work::contain(|| {
            let mut context = RenderContext::new(width, height);
            let mut pixmap = Pixmap::new(width, height);
            let cache = hayro::RenderCache::new();
            hayro::render_into(page, &cache, &Default::default(), &Default::default(), &mut context, transform);
            context.flush();
            let settings = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
            context.render_with(&mut pixmap, &mut Resources::default(), settings);
            Picture::from_rgba(UVec2::new(width.into(), height.into()), pixmap.data_as_u8_slice().to_vec())
        })
    }
}
