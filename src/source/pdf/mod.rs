//! PDF. Pages are drawn at the size shown; one that is just a JPEG goes to Riffle's own decoder.

mod damage;
mod destinations;
mod draw;
mod fonts;
mod forms;
mod hash;
mod labels;
#[cfg(unix)]
mod mapping;
mod outline;
mod recursion;
mod survey;
mod text;
mod words;

use std::sync::{Arc, OnceLock};

use hayro::hayro_syntax::object::{Dict, Name as PdfName};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, PdfData};
use sha2::Digest;

use super::Error;
use super::blob::Blob;
use super::listing::Listing;
use super::origin::{LoadedPage, PageFile, Source, drawn_page_info};
use crate::book::{Direction, FileInfo, Heading, Problem, ProblemKind, Role, Side};
use crate::picture::{self, Encoded, Format, Header, Measured, PageImage};
use crate::text::PageText;
use crate::{limits, work};
use damage::CheckedStreams;
use destinations::Destinations;
use draw::DrawnPage;
use hayro::hayro_interpret::InterpreterCache;
use survey::Survey;
use text::text;

/// An open PDF. Clones share it.
#[derive(Clone)]
struct Document(Arc<Shared>);

struct Shared {
    pdf: Pdf,
    is_lost: IsLost,
    /// For each page, what is wrong with the objects that it draws.
    damage: Vec<OnceLock<Option<String>>>,
    /// For each page, whether its parts draw one another without end.
    is_endless: Vec<OnceLock<bool>>,
    checked_streams: CheckedStreams,
    destinations: Destinations,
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

fn root_of(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

pub fn list(blob: &Blob, password: Option<&str>) -> Result<Listing, Error> {
    let (data, is_lost) = contents(blob)?;
    let pdf = Pdf::new_with_password(data, password.unwrap_or_default()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::for_password(password),
        LoadPdfError::Decryption(DecryptionError::UnsupportedAlgorithm) => Error::Drm,
        LoadPdfError::Decryption(cause) => Error::unreadable(cause),
        LoadPdfError::Invalid => Error::unreadable("the PDF is damaged"),
    })?;
    let damage = pdf.pages().iter().map(|_| OnceLock::new()).collect();
    let is_endless = pdf.pages().iter().map(|_| OnceLock::new()).collect();
    let document = Document(Arc::new(Shared {
        pdf,
        is_lost,
        damage,
        is_endless,
        checked_streams: CheckedStreams::default(),
        destinations: Destinations::default(),
    }));
    let pdf = &document.0.pdf;
    let mut listing = Listing::of_drawn_pages(Arc::new(document.clone()), pdf.pages().len())?;
    let root = root_of(pdf);
    if let Some(damage) = damage::of_document(pdf, &root) {
        listing.problems.push(Problem::of_book(ProblemKind::Damaged, damage));
    }
    let metadata = &mut listing.book.metadata;
    metadata.title = text(pdf.metadata().title.as_deref().unwrap_or_default());
    metadata.set_people(Role::Author, text(pdf.metadata().author.as_deref().unwrap_or_default()).split(';'));
    let direction = root.get::<Dict<'_>>("ViewerPreferences").and_then(|it| it.get::<PdfName<'_>>("Direction"));
    if direction.is_some_and(|direction| direction.as_str() == "R2L") {
        metadata.direction = Direction::RightToLeft;
    }
    // These two have no cover that lies alone. Their names are for a book that runs left to right.
    let layout = root.get::<PdfName<'_>>("PageLayout");
    if let (Some(first), Some("TwoPageLeft" | "TwoColumnLeft")) =
        (listing.book.pages.first_mut(), layout.as_ref().map(PdfName::as_str))
    {
        first.side = Some(if metadata.direction == Direction::RightToLeft { Side::Right } else { Side::Left });
    }
    for (page, heading) in outline::headings(pdf, &root, &document.0.destinations) {
        listing.book.pages[page].headings.push(heading);
    }
    for (page, label) in listing.book.pages.iter_mut().zip(labels::of(&root, pdf.pages().len())) {
        page.labels.extend((!label.is_empty()).then(|| Heading::new(label, 0)));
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
    fn into_image(self, page: &PdfPage<'_>) -> Box<dyn PageImage> {
        fn measured(image: impl PageImage + 'static, width_pt: f32) -> Box<dyn PageImage> {
            let dpi = 72.0 * image.header().size.x as f32 / width_pt;
            Box::new(Measured::new(image, dpi))
        }
        match self {
            Self::Jpeg(jpeg) => measured(jpeg, page.render_dimensions().0),
            Self::Drawn(drawn) => measured(drawn, page.render_dimensions().0),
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

    /// The page, unless the library would never finish drawing it.
    fn drawable_page(&self, index: usize) -> Result<&PdfPage<'_>, Error> {
        let page = self.page(index);
        if *self.0.is_endless[index].get_or_init(|| recursion::is_endless(page)) {
            return Err(Error::unreadable("parts of the page draw one another without end"));
        }
        Ok(page)
    }

    fn content(&self, index: usize) -> Result<Content, Error> {
        let page = self.drawable_page(index)?;
        let survey = Survey::of(page);
        let jpeg = jpeg_of(&survey);
        let damage = self.0.damage[index].get_or_init(|| {
            let is_too_long = survey.longest_image_px > u16::MAX.into();
            let too_long =
                is_too_long.then(|| "a picture on the page is over 65,535 pixels long, and cannot be drawn".into());
            damage::of_page(page, &self.0.checked_streams, jpeg.is_none()).or(too_long)
        });
        self.check_present()?;
        Ok(match jpeg.filter(|_| damage.is_none()) {
            Some(jpeg) => Content::Jpeg(jpeg),
            None => Content::Drawn(DrawnPage {
                document: self.clone(),
                index,
                header: header_of(&survey)?,
                image_px: survey.image_px,
                has_marks: survey.has_marks,
                has_clipped_strips: survey.has_clipped_strips,
                damage: damage.clone(),
            }),
        })
    }
}

fn header_of(survey: &Survey<'_>) -> Result<Header, Error> {
    picture::check_size(survey.page_px)?;
    Ok(Header { format: Format::Png, size: survey.page_px })
}

/// The JPEG that is all there is to a page, and its decoder.
fn jpeg_of(survey: &Survey<'_>) -> Option<Encoded> {
    let jpeg = Encoded::new(survey.jpeg.as_ref()?.raw_data().into_owned()).ok()?;
    // PDF ignores a JPEG's own orientation.
    (jpeg.is_stored_upright() && jpeg.header().size == survey.page_px).then_some(jpeg)
}

impl Source for Document {
    fn header(&self, entry: usize) -> Result<Header, Error> {
        let header = header_of(&Survey::of(self.page(entry)));
        self.check_present().and(header)
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(self.content(entry)?.into_image(self.page(entry)))
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        let (contents, former) = hash::of(self.page(entry));
        let former_sha256 = former.map(|hash| hex::encode(hash.finalize()));
        Ok(FileInfo { former_sha256, ..drawn_page_info(self.header(entry)?, contents) })
    }

    fn texts(&self, entries: &[usize]) -> Vec<Result<PageText, Error>> {
        let cache = InterpreterCache::new();
        let read = |entry| {
            let page = self.drawable_page(entry)?;
            let mut text = words::read(page, &cache);
            text.links = words::links(&self.0.pdf, page, &self.0.destinations);
            self.check_present().map(|()| text)
        };
        entries.iter().map(|&entry| work::contain(|| read(entry))).collect()
    }

    fn may_have_text(&self) -> bool {
        true
    }

    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        let content = self.content(entry)?;
        let file = match &content {
            Content::Jpeg(jpeg) => PageFile::Embedded(jpeg.bytes().clone()),
            Content::Drawn(_) => PageFile::None,
        };
        Ok(LoadedPage { info: self.file_info(entry)?, image: Ok(content.into_image(self.page(entry))), file })
    }
}
