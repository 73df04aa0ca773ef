//! The library's covers, as a loader asks for them.

use std::sync::{Arc, Once};

use parking_lot::Mutex;

use crate::book::PageId;
use crate::library::{Catalogue, Latest};
use crate::loader::Pages;
use crate::picture::PageImage;
use crate::source;
use crate::work::Cancel;

/// Looks covers up by their ids in the catalogue that is showing.
pub struct Covers {
    latest: Latest,
    catalogue: Mutex<Arc<Catalogue>>,
    /// A cover follows the manifest that the book's record names, which may not have been written yet.
    flush: Once,
}

impl Covers {
    pub fn new(latest: Latest, catalogue: Arc<Catalogue>) -> Self {
        Self { latest, catalogue: Mutex::new(catalogue), flush: Once::new() }
    }

    pub fn set_catalogue(&self, catalogue: Arc<Catalogue>) {
        *self.catalogue.lock() = catalogue;
    }
}

impl Pages for Covers {
    fn image(&self, page: PageId, cancel: &Cancel) -> Result<Box<dyn PageImage>, source::Error> {
        self.flush.call_once(|| self.latest.flush());
        let source = self.catalogue.lock().cover(page.0 as u64).ok_or(source::Error::Missing)?;
        Ok(Box::new(self.latest.library.cover(&source, cancel)?))
    }
}
