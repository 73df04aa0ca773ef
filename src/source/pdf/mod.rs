//! PDF. Pages are drawn at the size shown; one that is just a JPEG goes to Riffle's own decoder.

mod damage;
mod draw;
mod hash;
#[cfg(unix)]
mod mapping;
mod outline;
mod scan;
mod text;

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use hayro::hayro_syntax::object::{Dict, Name as PdfName};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, PdfData};

use super::Error;
use super::blob::Blob;
use super::listing::Listing;
use super::origin::{LoadedPage, Origin, PageFile, Source};
use crate::book::{Direction, FileInfo, Page, Problem, ProblemKind, Role};
use crate::geometry::fit;
use crate::limits;
use crate::picture::{self, Encoded, Format, Header, PageImage};
use damage::CheckedStreams;
use draw::DrawnPage;
use scan::Scan;
use text::text;

const VECTOR_PIXELS_PER_POINT: f32 = 300.0 / 72.0;
/// A poster's own size is capped at this, which keeps it within the pixel limit.
const LARGEST_VECTOR_PX: f32 = 16_384.0;
/// Text over a coarse image gets 300 dpi up to this length: some scanners give a page a point for each pixel.
const A4_PX: f32 = 3508.0;

/// An open PDF. Clones share it.
#[derive(Clone)]
struct Document(Arc<Shared>);

struct Shared {
    pdf: Pdf,
    is_lost: IsLost,
    /// For each page, what is wrong with the objects that it draws.
    damage: Vec<OnceLock<Option<String>>>,
    checked_streams: CheckedStreams,
}

/// Tells whether the file has failed under its map.
type IsLost = Box<dyn Fn() -> bool + Send + Sync>;

fn contents(blob: &Blob) -> Result<(PdfData, IsLost), Error> {
    #[cfg(unix)]
    {
        /// A smaller file is read in less time than its first page takes.
        const LARGEST_READ_BYTES: u64 = 8 << 20;
        let large_file = blob.in_file().filter(|_| blob.len() > LARGEST_READ_BYTES);
        if let Some(mapping) = large_file.and_then(|(file, start)| mapping::Mapping::new(file, start, blob.len())) {
            let mapping = Arc::new(mapping);
            return Ok((mapping.clone().into(), Box::new(move || mapping.is_lost())));
        }
    }
    Ok((blob.to_vec(limits::ENTRY_BYTES)?.into(), Box::new(|| false)))
}

pub fn list(blob: &Blob, password: Option<&str>) -> Result<Listing, Error> {
    let (data, is_lost) = contents(blob)?;
    let pdf = Pdf::new_with_password(data, password.unwrap_or_default()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::for_password(password),
        LoadPdfError::Decryption(cause) => Error::unreadable(cause),
        LoadPdfError::Invalid => Error::unreadable("the PDF is damaged"),
    })?;
    let damage = pdf.pages().iter().map(|_| OnceLock::new()).collect();
    let document = Document(Arc::new(Shared { pdf, is_lost, damage, checked_streams: CheckedStreams::default() }));
    let source = Arc::new(document.clone());
    let pdf = &document.0.pdf;

    let mut listing = Listing::default();
    for entry in 0..pdf.pages().len() {
        let page = Page::named(format!("page-{:04}.png", entry + 1).as_str().into());
        listing.push(page, Ok(Origin { source: source.clone(), entry }))?;
    }
    let root: Dict<'_> = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    if let Some(damage) = damage::of_document(pdf, &root) {
        listing.problems.push(Problem::of_book(ProblemKind::Damaged, damage));
    }
    let metadata = &mut listing.book.metadata;
    metadata.title = text(pdf.metadata().title.as_deref().unwrap_or_default());
    metadata.set_people(Role::Author, [text(pdf.metadata().author.as_deref().unwrap_or_default()).as_str()]);
    let direction = root.get::<Dict<'_>>("ViewerPreferences").and_then(|it| it.get::<PdfName<'_>>("Direction"));
    if direction.is_some_and(|direction| direction.as_str() == "R2L") {
        metadata.direction = Direction::RightToLeft;
    }
    for (page, heading) in outline::headings(pdf, &root) {
        listing.book.pages[page].headings.push(heading);
    }
    document.check_present()?;
    Ok(listing)
}

/// A page as one of the two things that can draw it.
enum Content {
    Jpeg(Encoded),
    Drawn(DrawnPage),
}

impl Content {
    fn into_image(self) -> Box<dyn PageImage> {
        match self {
            Self::Jpeg(jpeg) => Box::new(jpeg),
            Self::Drawn(page) => Box::new(page),
        }
    }
}

impl Document {
    fn page(&self, index: usize) -> &PdfPage<'_> {
        &self.0.pdf.pages()[index]
    }

    /// Call this after reading: it fails if what was read was not the file.
    fn check_present(&self) -> Result<(), Error> {
        if (self.0.is_lost)() { Err(Error::FileChanged) } else { Ok(()) }
    }

    fn content(&self, index: usize) -> Result<Content, Error> {
        let page = self.page(index);
        let scan = Scan::of(page);
        let header = header_of(page, scan.as_ref());
        let jpeg = jpeg_of(scan.as_ref());
        let damage =
            self.0.damage[index].get_or_init(|| damage::of_page(page, &self.0.checked_streams, jpeg.is_none()));
        self.check_present()?;
        let header = header?;
        Ok(match jpeg.filter(|_| damage.is_none()) {
            Some(jpeg) => Content::Jpeg(jpeg),
            None => {
                let has_scan = scan.is_some();
                Content::Drawn(DrawnPage { document: self.clone(), index, header, has_scan, damage: damage.clone() })
            }
        })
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
    fn header(&self, entry: usize) -> Result<Header, Error> {
        let page = self.page(entry);
        let header = header_of(page, Scan::of(page).as_ref());
        self.check_present().and(header)
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(self.content(entry)?.into_image())
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        let sha256 = Some(hash::of(self.page(entry)));
        let header = self.header(entry)?;
        let media_type = Some(header.format.media_type().into());
        Ok(FileInfo { media_type, size_px: Some(header.size), size_bytes: None, sha256 })
    }

    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        let content = self.content(entry)?;
        let file = match &content {
            Content::Jpeg(jpeg) => PageFile::Embedded(jpeg.bytes().clone()),
            Content::Drawn(_) => PageFile::None,
        };
        Ok(LoadedPage { info: self.file_info(entry)?, image: Ok(content.into_image()), file })
    }
}
