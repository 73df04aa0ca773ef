//! The pages that workers have open, shared so that a page which must be decoded whole is decoded once.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::book::PageId;
use crate::picture::PageImage;

/// Zoomed pages stay decoded up to this many pixels in all. The latest stays whatever its size.
const KEPT_PIXELS: u64 = 100_000_000;

/// The open pages of one loader.
#[derive(Default)]
pub struct SharedImages(Mutex<Images>);

#[derive(Default)]
struct Images {
    in_use: HashMap<PageId, Weak<dyn PageImage>>,
    /// Pages that are shown from tiles, where each pan asks for more. The latest is at the back.
    kept: VecDeque<(PageId, Arc<dyn PageImage>)>,
}

impl SharedImages {
    /// `keeps` has the page stay open after its job, until [`Self::keep_only`] lets it go.
    pub fn get_or_open<E>(
        &self,
        page: PageId,
        keeps: bool,
        open: impl FnOnce() -> Result<Box<dyn PageImage>, E>,
    ) -> Result<Arc<dyn PageImage>, E> {
        let shared = |images: &Images| images.in_use.get(&page).and_then(Weak::upgrade);
        let found = shared(&self.0.lock());
        let opened = found.map_or_else(|| open().map(Arc::from), Ok)?;

        let mut images = self.0.lock();
        // Another worker may have opened it meanwhile.
        let image = shared(&images).unwrap_or(opened);
        images.in_use.retain(|_, image| image.strong_count() > 0);
        images.in_use.insert(page, Arc::downgrade(&image));
        if keeps {
            let kept = &mut images.kept;
            kept.retain(|(other, _)| *other != page);
            kept.push_back((page, image.clone()));
            while kept.len() > 1 && kept.iter().map(|(_, image)| image.header().pixels()).sum::<u64>() > KEPT_PIXELS {
                kept.pop_front();
            }
        }
        Ok(image)
    }

    pub fn keep_only(&self, is_zoomed: impl Fn(PageId) -> bool) {
        self.0.lock().kept.retain(|&(page, _)| is_zoomed(page));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::picture::{Encoded, Picture};

    #[test]
    fn a_page_is_opened_once_while_it_is_in_use_or_zoomed() {
        let png = Picture::from_rgba(glam::UVec2::ONE, vec![9; 4])
            .unwrap()
            .encode_with(image::ImageFormat::Png, 0, None)
            .unwrap();
        let images = SharedImages::default();
        let openings = Cell::new(0);
        let get = |keeps| {
            let open = || {
                openings.set(openings.get() + 1);
                Encoded::new(png.clone()).map(|image| Box::new(image) as _)
            };
            images.get_or_open(PageId(0), keeps, open).unwrap()
        };
        drop([get(false), get(true)]);
        get(false);
        assert_eq!(openings.get(), 1);
        images.keep_only(|_| false);
        get(false);
        assert_eq!(openings.get(), 2);
    }
}
