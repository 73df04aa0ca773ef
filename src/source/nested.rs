//! An archive, PDF or EPUB inside an archive, as a chapter.
//!
//! It is unpacked to be listed and then let go, and unpacked again when its pages are read. Holding on to every chapter
//! would take as much room as the whole book.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::classify::FilePages;
use super::list::Lister;
use super::listing::Listing;
use super::origin::{ContentHash, LoadedPage, Origin, Source};
use super::recent::{Recent, Slot};
use super::spool::Spool;
use super::{Error, Extent, Options};
use crate::book::{FileInfo, Name, Page, PageId, Problem};
use crate::limits;
use crate::picture::{Header, PageImage};
use crate::text::PageText;

/// Its entries are those of the chapter's own listing.
struct Chapter {
    file: Origin,
    options: Options,
    /// How many containers lie around it.
    depth: u64,
    slot: Slot<Arc<Listing>>,
    /// For each entry, its key in the chapter's own storage order.
    storage_orders: OnceLock<Vec<Vec<usize>>>,
    /// Whether the chapter matches the checksum that the archive around it has.
    verified: OnceLock<Result<(), Error>>,
}

/// The pages of a chapter. If it does not open, one page says why.
pub fn list(
    name: &Name,
    file: Result<Origin, Error>,
    options: &Options,
    depth: u64,
    recent: &Arc<Recent<Arc<Listing>>>,
) -> Result<FilePages, Error> {
    let opened = file.and_then(|file| {
        let chapter = Arc::new(Chapter {
            file,
            options: Options { extent: Extent::Whole, ..options.clone() },
            depth,
            slot: Slot::new(recent),
            storage_orders: OnceLock::new(),
            verified: OnceLock::new(),
        });
        Ok((chapter.listing()?, chapter))
    });
    let (inner, chapter) = match opened {
        Ok(opened) => opened,
        Err(error)
            if error.is_about_password() || error.is_cancellation() || matches!(error.cause(), Error::Limit(_)) =>
        {
            return Err(error.within(name));
        }
        Err(error) => return Ok(FilePages::page(name, Err(error))),
    };
    let order_of = |origin: &Result<Origin, Error>| origin.as_ref().map(Origin::storage_order).unwrap_or_default();
    chapter.storage_orders.get_or_init(|| inner.entries.iter().map(|entry| order_of(&entry.origin)).collect());

    let mut part = FilePages { is_archive: true, ..FilePages::default() };
    let mut new_ids = HashMap::new();
    for page in &inner.book.pages {
        let entry = page.id.0;
        let origin = inner.entries[entry].origin.clone().map(|_| Origin { source: chapter.clone(), entry });
        let former_name = page.former_name.as_ref().map(|former| name.join(former));
        new_ids.insert(page.id, PageId(part.pages.len()));
        part.pages.push((Page { name: name.join(&page.name), former_name, ..page.clone() }, origin));
    }
    for problem in &inner.problems {
        let page = problem.page.and_then(|page| new_ids.get(&page).copied());
        part.problems.push(Problem { file: name.join(&problem.file), page, ..problem.clone() });
    }
    Ok(part)
}

impl Chapter {
    fn listing(&self) -> Result<Arc<Listing>, Error> {
        self.slot.get_or_unpack(|| {
            let mut blob = self.file.open()?;
            let bytes = if blob.in_file().is_some() { 0 } else { blob.len() };
            if blob.is_in_memory() {
                blob = Spool::default().keep(blob.into_vec(limits::ENTRY_BYTES)?);
            }
            Ok((Lister::new(self.options.clone(), self.depth).container(blob)?.into(), bytes))
        })
    }

    fn origin(&self, entry: usize) -> Result<Origin, Error> {
        self.listing()?.entries.get(entry).ok_or(Error::FileChanged)?.origin.clone()
    }
}

impl Source for Chapter {
    fn header(&self, entry: usize) -> Result<Header, Error> {
        let Origin { source, entry } = self.origin(entry)?;
        source.header(entry)
    }

    fn image(&self, entry: usize) -> Result<Box<dyn PageImage>, Error> {
        let Origin { source, entry } = self.origin(entry)?;
        source.image(entry)
    }

    fn file_info(&self, entry: usize) -> Result<FileInfo, Error> {
        let Origin { source, entry } = self.origin(entry)?;
        source.file_info(entry)
    }

    fn load(&self, entry: usize) -> Result<LoadedPage, Error> {
        let Origin { source, entry } = self.origin(entry)?;
        let mut page = source.load(entry)?;
        // The page's own bytes may well be sound, so they are still given.
        if let Err(error) = self.verified.get_or_init(|| self.file.source.verify(self.file.entry)) {
            page.image = Err(error.clone().within("its chapter"));
        }
        Ok(page)
    }

    fn texts(&self, entries: &[usize]) -> Vec<Result<PageText, Error>> {
        let read = |listing: Arc<Listing>| {
            let pages: Option<Vec<_>> = entries.iter().map(|&entry| listing.entries.get(entry)).collect();
            Ok(listing.texts(&pages.ok_or(Error::FileChanged)?))
        };
        self.listing().and_then(read).unwrap_or_else(|error| vec![Err(error); entries.len()])
    }

    fn composition(&self, entry: usize) -> Option<ContentHash> {
        let Origin { source, entry } = self.origin(entry).ok()?;
        source.composition(entry)
    }

    fn may_have_text(&self) -> bool {
        true
    }

    fn is_ready(&self, _: usize) -> bool {
        self.slot.is_filled() || self.file.is_ready()
    }

    fn prepare(&self, _: usize) {
        self.file.prepare();
    }

    fn storage_order(&self, entry: usize) -> Vec<usize> {
        let outer = self.file.storage_order();
        let inner = self.storage_orders.get().map_or(&[][..], |orders| &orders[entry]);
        // Even where chapters can be had in any order, each one's pages are read together.
        if outer.is_empty() && inner.is_empty() { outer } else { [&outer, &[self.file.entry][..], inner].concat() }
    }
}
