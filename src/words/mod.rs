//! A whole book's words: reading them, searching them, and having them recognised where there are none.

mod store;
pub mod tesseract;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::book::{PageId, Panel};
use crate::source::{self, OpenBook};
use crate::text::{Builder, PageText};
use crate::work::{self, Cancelled, Progress};
use store::Store;
use tesseract::Tesseract;

/// A PDF's fonts are read once for each batch of pages. The first batches are smaller, so that their words come soon.
const LARGEST_BATCH: usize = 32;
/// About 50 MiB of dense pages.
const MOST_KEPT_PAGES: usize = 2000;

/// A page's words, or why they cannot be read.
pub type Outcome = Result<Arc<PageText>, source::Error>;

/// Why words cannot be recognised.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Tesseract(#[from] tesseract::Error),
    #[error("the recognised words cannot be kept in {0}: {1}")]
    Store(String, std::io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The way to the words of one open book, for any thread.
pub struct BookText {
    pub source: Arc<OpenBook>,
    store: Store,
    /// The panels of those pages whose publisher has put them into words.
    described: HashMap<PageId, Vec<Panel>>,
    /// The pages that were recognised since the book was read.
    recognised: Mutex<HashSet<PageId>>,
    kept: Option<Mutex<HashMap<PageId, Arc<PageText>>>>,
}

impl BookText {
    /// `data` is the folder of the user's stored data.
    pub fn new(source: Arc<OpenBook>, data: Option<&Path>) -> Self {
        // The words of a book that needed a password are as secret as its pages.
        let store = Store::new(data.filter(|_| !source.needed_password));
        Self::with_store(source, store)
    }

    /// The words of the same book, after it was mended or read again.
    pub fn renewed(&self, source: Arc<OpenBook>) -> Self {
        Self::with_store(source, self.store.renewed())
    }

    fn with_store(source: Arc<OpenBook>, store: Store) -> Self {
        let described = source.book.pages.iter().filter(|page| page.panels_in_file().iter().any(Panel::has_words));
        let described = described.map(|page| (page.id, page.panels_under(source.mend_of(page.id)))).collect();
        Self { source, store, described, recognised: Mutex::default(), kept: None }
    }

    /// Whether it is worth reading any page for its words.
    pub fn may_have_any(&self) -> bool {
        !self.described.is_empty() || self.source.may_have_text() || self.store.knows(&self.source)
    }

    /// From now on, pages that have been read are kept, so that the next search need not read them again.
    pub fn keeping_pages(self) -> Self {
        Self { kept: Some(Mutex::default()), ..self }
    }

    pub fn read(&self, pages: &[PageId]) -> Vec<Outcome> {
        let Some(kept) = &self.kept else { return self.read_anew(pages) };
        let known: Option<Vec<_>> = pages.iter().map(|page| kept.lock().get(page).cloned().map(Ok)).collect();
        known.unwrap_or_else(|| {
            let texts = self.read_anew(pages);
            let mut kept = kept.lock();
            for (page, text) in pages.iter().zip(&texts).filter_map(|(page, text)| Some((page, text.as_ref().ok()?))) {
                // A page may have been recognised meanwhile.
                if kept.len() < MOST_KEPT_PAGES && !self.recognised.lock().contains(page) {
                    kept.insert(*page, text.clone());
                }
            }
            texts
        })
    }

    /// What is printed on a page, and then what its panels are said to show and say.
    fn read_anew(&self, pages: &[PageId]) -> Vec<Outcome> {
        let with_panels = |(printed, page): (Outcome, &PageId)| {
            let Some(panels) = self.described.get(page) else { return printed };
            let mut builder = Builder::after(Arc::unwrap_or_clone(printed?));
            panels.iter().flat_map(Panel::words).for_each(|(text, rect)| builder.push_paragraph(text, rect));
            Ok(builder.finish().into())
        };
        self.read_printed(pages).into_iter().zip(pages).map(with_panels).collect()
    }

    /// A page's own words, or else those that were recognised.
    pub fn read_printed(&self, pages: &[PageId]) -> Vec<Outcome> {
        let with_recognised = |(own, &page): (Result<PageText, _>, &PageId)| {
            if own.as_ref().is_ok_and(PageText::has_words) {
                return own.map(Arc::new);
            }
            match self.store.read(&self.source, page) {
                Some(mut text) => {
                    text.links = own.map(|own| own.links).unwrap_or_default();
                    Ok(text.into())
                }
                None => own.map(Arc::new),
            }
        };
        self.source.texts(pages).into_iter().zip(pages).map(with_recognised).collect()
    }

    /// Reads pages on all cores. `examine` runs there too, with each index among `pages`, and `take` gets its results in order.
    pub fn read_all<R: Send, E: From<Cancelled>>(
        &self,
        pages: &[PageId],
        progress: &Progress,
        examine: impl Fn(usize, Outcome) -> R + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let after = |last: &Range<usize>| Some(last.end..pages.len().min(last.end + LARGEST_BATCH.min(2 * last.len())));
        let batches: Vec<_> =
            std::iter::successors(Some(0..pages.len().min(2)), after).take_while(|it| !it.is_empty()).collect();
        let read = |batch: &Range<usize>| -> Vec<_> {
            batch.clone().zip(self.read(&pages[batch.clone()])).map(|(index, text)| examine(index, text)).collect()
        };
        work::in_order(&batches, progress, read, |_, results| results.into_iter().try_for_each(&mut take))
    }

    /// Recognises those of these pages that have no words of their own. Each is kept as it is done, so a later run goes
    /// on where this one stopped. Returns how many pages could not be drawn.
    pub fn recognise(&self, pages: &[PageId], language: &str, progress: &Progress) -> Result<usize, Error> {
        let tesseract = Tesseract::find(language)?;
        self.store.note_book(&self.source)?;
        let recognise = |&page: &PageId| {
            let has_own = self.source.texts(&[page]).into_iter().flatten().any(|text| text.has_words());
            if has_own || self.store.has(&self.source, page, tesseract.language()) {
                return Ok(true);
            }
            let Ok(image) = self.source.image(page) else { return Ok(false) };
            let Some(hocr) = tesseract.run(&*image, &progress.cancel)? else { return Ok(false) };
            self.store.keep(&self.source, page, tesseract.language(), &hocr)?;
            self.recognised.lock().insert(page);
            if let Some(kept) = &self.kept {
                kept.lock().remove(&page);
            }
            Ok::<_, Error>(true)
        };
        let mut undrawn = 0;
        work::in_order(pages, progress, recognise, |_, was_drawn| {
            was_drawn.map(|was_drawn| undrawn += usize::from(!was_drawn))
        })?;
        Ok(undrawn)
    }
}
