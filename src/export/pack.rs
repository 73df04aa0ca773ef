//! A book as one file. Pages are stored, not deflated: they are compressed already.
//!
//! Whoever packs a book may go on to delete it. So every page is decoded from the very bytes that are packed.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::manifest::to_record;
use super::{Error, Target, check};
use crate::book::{Book, FileInfo, Name, Page, PageId, Problem, ProblemKind};
use crate::manifest::{self, Home, comicinfo, guided};
use crate::picture::{Format, PageImage, Request};
use crate::source::{self, LoadedPage, OpenBook, PageFile};
use crate::text::ocr;
use crate::words::BookText;
use crate::work::{self, Progress};

const PANELS_NAME: &str = "guided.json";

/// A kind of package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    Divina,
    /// A Divina package that also has a `ComicInfo.xml`.
    Cbz,
}

/// What to do when a package would lack something of the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Losses {
    Refuse,
    /// Pack what there is.
    Allow,
}

impl PackageKind {
    pub const HINT: &str = "a package's name ends in .divina or .cbz";

    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "divina" => Some(Self::Divina),
            "cbz" => Some(Self::Cbz),
            _ => None,
        }
    }
}

/// A page's file in the package.
struct Packed {
    bytes: Arc<Vec<u8>>,
    extension: String,
    record: FileInfo,
}

/// Packs `book`, which is the source's own or a rearrangement of it. Returns the problems that bear on the package.
pub fn pack(
    words: &BookText,
    book: &Book,
    target: &Target,
    losses: Losses,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    let source = &*words.source;
    let has_words = words.may_have_any();
    let unknown_kind = || Error::UnknownKind(target.path().into(), PackageKind::HINT);
    let kind = PackageKind::from_extension(&target.extension()).ok_or_else(unknown_kind)?;
    let mut pages: Vec<_> = book.shown().enumerate().collect();
    let digits = pages.len().to_string().len().max(3);
    source.sort_for_reading(&mut pages, |(_, page)| page.id);
    let failed = |error| target.failed(error);

    target.write_with(|file| {
        let mut archive = ZipWriter::new(BufWriter::with_capacity(256 << 10, file));
        let mut written = HashMap::new();
        let store = |&(position, page): &(usize, &Page), (packed, hocr): (Option<Packed>, Option<String>)| {
            if let Some(Packed { bytes, extension, record }) = packed {
                let name = format!("{:0digits$}.{extension}", position + 1);
                add(&mut archive, &name, &bytes, CompressionMethod::Stored).map_err(failed)?;
                if let Some(hocr) = hocr {
                    let name = format!("{:0digits$}.hocr", position + 1);
                    add(&mut archive, &name, hocr.as_bytes(), CompressionMethod::Deflated).map_err(failed)?;
                }
                written.insert(page.id, (name, record));
            }
            Ok::<_, Error>(())
        };
        let read =
            |(_, page): &(usize, &Page)| (file_of(source, page), has_words.then(|| hocr_of(words, page)).flatten());
        work::in_order(&pages, progress, read, store)?;

        let problems = problems_of(source, book, target);
        let lost: Vec<_> = problems.iter().filter(|problem| problem.kind.is_loss()).cloned().collect();
        if losses == Losses::Refuse && !lost.is_empty() {
            return Err(Error::Incomplete(target.path().into(), lost));
        }
        if written.is_empty() {
            return Err(Error::Empty(target.path().into()));
        }
        let mut book = as_packed(book.clone(), written);
        if book.pages.iter().any(|page| !page.panels().is_empty()) {
            let json = guided::write(book.pages.iter(), &Name::default())?;
            add(&mut archive, PANELS_NAME, &json, CompressionMethod::Deflated).map_err(failed)?;
            guided::add_link(&mut book, &PANELS_NAME.into());
        }
        let json = manifest::write(&book, &Home::here())?;
        add(&mut archive, manifest::FILE_NAME, &json, CompressionMethod::Deflated).map_err(failed)?;
        if kind == PackageKind::Cbz {
            let info = comicinfo::write(&book, source.comicinfo()).map_err(failed)?;
            add(&mut archive, comicinfo::FILE_NAME, &info, CompressionMethod::Deflated).map_err(failed)?;
        }
        archive.finish().map_err(io::Error::from).and_then(|mut writer| writer.flush()).map_err(failed)?;
        Ok(problems)
    })
}

/// Hidden pages are meant to be left out, and so is an earlier package that this one replaces.
fn problems_of(source: &OpenBook, book: &Book, target: &Target) -> Vec<Problem> {
    let shown: HashSet<_> = book.shown().map(|page| page.id).collect();
    let own_name = target.folder().join(target.path().file_name().unwrap_or_default());
    let is_the_target =
        |name: &Name| source.location.path().and_then(|root| name.path_in(root)) == Some(own_name.clone());
    let mut problems = source.problems.of(book);
    problems.retain(|problem| problem.page.map_or_else(|| !is_the_target(&problem.file), |page| shown.contains(&page)));
    problems
}

/// The book as its package has it.
fn as_packed(mut book: Book, mut written: HashMap<PageId, (String, FileInfo)>) -> Book {
    for page in &mut book.pages {
        match written.remove(&page.id) {
            Some((name, record)) => {
                page.name = name.as_str().into();
                page.recorded = record;
            }
            None => page.is_hidden = true,
        }
        page.extra_fields.shift_remove("alternate");
    }
    book.drop_hidden();
    // The files that these name are not in the package.
    book.extra_fields.shift_remove("resources");
    if let Some(links) = book.extra_fields.get_mut("links").and_then(|links| links.as_array_mut()) {
        links.retain(|link| link["href"].as_str().and_then(Name::from_href).is_none());
    }
    book
}

fn add(
    archive: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    bytes: &[u8],
    method: CompressionMethod,
) -> io::Result<()> {
    // The default date is fixed, so that the same book gives the same bytes.
    archive.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method))?;
    archive.write_all(bytes)
}

/// `None` if nothing of the page can be had. The book's list then says why.
fn file_of(source: &OpenBook, page: &Page) -> Option<Packed> {
    let LoadedPage { info, image, file } = source.load(page).ok()?;
    let is_changed = page.recorded.conflicts_with(&info);
    let (bytes, found) = match file {
        PageFile::Own(bytes) => {
            check::decode(&image);
            (bytes, info)
        }
        PageFile::Embedded(bytes) => {
            check::decode(&image);
            let found = source::file_info_of(&bytes);
            (bytes, found)
        }
        PageFile::None => {
            let bytes = as_png(source, page, &*image.ok()?)?;
            let found = source::file_info_of(&bytes);
            (bytes.into(), found)
        }
    };
    let extension = match Format::sniff(&bytes) {
        Some(format) => format.extensions()[0].into(),
        None => Some(page.name.extension()).filter(|it| crate::picture::is_extension(it)).unwrap_or("png".into()),
    };
    // A changed page keeps its old hash, so that the package does not pass for sound either.
    let record = if is_changed { to_record(page, Some(found)) } else { found };
    Some(Packed { bytes, extension, record })
}

fn hocr_of(words: &BookText, page: &Page) -> Option<String> {
    let note = |error| {
        let message = format!("its words are left out: {error}");
        words.source.problems.add(Problem::of_page(ProblemKind::LeftOut, page.id, &page.name, message));
    };
    let text = words.read_printed(&[page.id]).pop()?.map_err(note).ok()?;
    text.has_words().then(|| ocr::write(&text))
}

fn as_png(source: &OpenBook, page: &Page, image: &dyn PageImage) -> Option<Vec<u8>> {
    let request = Request::whole(image.header().size);
    // The picture is held for longer than it takes to draw.
    let _memory = work::reserve_memory(2 * request.peak_bytes());
    let encoded = image.draw(&request).ok()?.encode(image::ImageFormat::Png);
    encoded
        .map_err(|error| source.problems.add(Problem::of_page(ProblemKind::Unreadable, page.id, &page.name, error)))
        .ok()
}
