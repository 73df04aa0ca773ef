//! DjVu: one page, or many bundled in one file.

use std::collections::HashMap;
use std::sync::Arc;

use djvu_rs::text::{TextZone, TextZoneKind};
use djvu_rs::{DjVuBookmark, DjVuDocument, DjVuPage, DocError};
use glam::Vec2;
use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};

use super::Error;
use super::blob::Blob;
use super::listing::Listing;
use super::origin::{LoadedPage, PageFile, Source, drawn_page_info};
use crate::book::{FileInfo, Heading, Problem, ProblemKind, Role};
use crate::geometry::Rect;
use crate::limits;
use crate::picture::{self, Header, PageImage};
use crate::text::{Builder, PageText, ocr};

/// The chunks that make a page's picture. Its text and links can change while it stays the same page.
const LAYERS: [&[u8; 4]; 10] =
    [b"INFO", b"Sjbz", b"Smmr", b"BG44", b"FG44", b"FGbz", b"BGjp", b"FGjp", b"PM44", b"BM44"];

struct Djvu(Arc<DjVuDocument>);

pub fn list(blob: &Blob) -> Result<Listing, Error> {
    let document = DjVuDocument::parse(&blob.to_vec(limits::ENTRY_BYTES)?).map_err(|error| match error {
        DocError::NoResolver => Error::Unreadable(
            "is only the index of a DjVu whose pages are files of their own; `djvmcvt -b` bundles them into one".into(),
        ),
        DocError::Iff(_) => Error::unreadable("the DjVu is cut short or damaged"),
        error => Error::unreadable(error),
    })?;
    let document = Arc::new(document);
    let mut listing = Listing::of_drawn_pages(Arc::new(Djvu(document.clone())), document.page_count())?;
    let components = document.component_directory().unwrap_or_default();
    let ids: HashMap<_, _> = components.iter().filter(|it| it.kind == 'P').map(|it| it.id.as_str()).zip(0..).collect();
    if ids.len() > document.page_count() {
        listing.problems.push(Problem::of_book(ProblemKind::Damaged, "the DjVu lists more pages than it has"));
    }
    add_headings(&mut listing, document.bookmarks(), &ids, 0);
    if let Ok(Some(found)) = document.metadata() {
        let metadata = &mut listing.book.metadata;
        metadata.title = found.title.unwrap_or_default();
        metadata.set_people(Role::Author, found.author.as_deref());
        metadata.set_people(Role::Publisher, found.publisher.as_deref());
        metadata.set_date(&found.year.unwrap_or_default());
    }
    Ok(listing)
}

/// An outline names a page by its id or its number.
fn add_headings(listing: &mut Listing, bookmarks: &[DjVuBookmark], ids: &HashMap<&str, usize>, depth: usize) {
    for bookmark in bookmarks {
        let index = bookmark.url.strip_prefix('#').and_then(|target| {
            let by_id = ids.get(target).or_else(|| ids.get(&*percent_decode_str(target).decode_utf8_lossy()));
            by_id.copied().or_else(|| target.parse::<usize>().ok()?.checked_sub(1))
        });
        if let Some(page) = index.and_then(|index| listing.book.pages.get_mut(index)) {
            page.headings.push(Heading::new(bookmark.title.trim(), depth));
        }
        add_headings(listing, &bookmark.children, ids, depth + 1);
    }
}

fn add_words(zone: &TextZone, builder: &mut Builder) {
    if zone.children.first().is_none_or(|child| child.kind == TextZoneKind::Character) {
        let [x, y, width, height] = [zone.rect.x, zone.rect.y, zone.rect.width, zone.rect.height].map(|px| px as f32);
        let rect = Rect::new(Vec2::new(x, y), Vec2::new(width, height));
        builder.push(&zone.text, rect, ocr::flow_of(rect, &zone.text));
    } else {
        zone.children.iter().for_each(|child| add_words(child, builder));
    }
    match zone.kind {
        TextZoneKind::Word | TextZoneKind::Character => {}
        TextZoneKind::Line => builder.end_line(),
        _ => builder.end_paragraph(),
    }
}

fn page_of(document: &DjVuDocument, index: usize) -> Result<&DjVuPage, picture::Error> {
    document.page(index).map_err(|error| picture::Error::Damaged(error.to_string()))
}

impl Source for Djvu {
    fn header(&self, entry: usize) -> Result<Header, Error> {
        Ok(self.image(entry)?.header())
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(Box::new(picture::djvu::image(self.0.clone(), move |document| page_of(document, entry))?))
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        let page = page_of(&self.0, entry)?;
        let chunks = LAYERS.iter().flat_map(|id| page.all_chunks(id));
        Ok(drawn_page_info(self.header(entry)?, chunks.fold(Sha256::new(), Sha256::chain_update)))
    }

    fn texts(&self, entries: &[usize]) -> Vec<Result<PageText, Error>> {
        let read = |&entry: &usize| {
            let size = self.header(entry)?.size;
            let layer = page_of(&self.0, entry)?.text_layer_at_size(size.x, size.y).map_err(Error::unreadable)?;
            let mut builder = Builder::new(Rect::new(Vec2::ZERO, size.as_vec2()));
            layer.iter().flat_map(|layer| &layer.zones).for_each(|zone| add_words(zone, &mut builder));
            Ok(builder.finish())
        };
        entries.iter().map(read).collect()
    }

    fn may_have_text(&self) -> bool {
        true
    }

    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        Ok(LoadedPage { info: self.file_info(entry)?, image: self.image(entry), file: PageFile::None })
    }
}
