//! Making the pictures of one page, on a worker.

use glam::Vec2;

use super::images::SharedImages;
use super::{Key, Kind, Pages, Urgency, Want};
use crate::book::{Bounds, Shape};
use crate::geometry::Rect;
use crate::picture::treat::{Treated, Treatment};
use crate::picture::{Crop, DRAFT_SHARE, PageImage, Picture, Request};
use crate::source;
use crate::work::Cancel;

/// One picture, or neighbouring tiles of one page, which share a decode.
#[derive(Clone)]
pub struct Job {
    pub wants: Vec<Want>,
    /// Every decode of a whole page yields its thumbnail too.
    pub thumbnail: Bounds,
    pub cancel: Cancel,
}

/// The pictures that a job made of one page.
pub struct Made {
    pub shape: Shape,
    pub pictures: Vec<(Key, Picture)>,
    pub is_draft: bool,
}

impl Job {
    pub fn run(&self, pages: &dyn Pages, images: &SharedImages, treatment: Treatment) -> Result<Made, source::Error> {
        let Want { key, bounds, is_draft, urgency } = self.wants[0];
        let is_zoomed = matches!(key.kind, Kind::Tile(_));
        let image = images.get_or_open(key.page, is_zoomed, || pages.image(key.page, &self.cancel))?;
        let image = Treated::new(image, treatment)?;
        let shape = image.shape();
        let request =
            |crop, size: Vec2, is_draft| Request { crop, size: size.as_uvec2(), is_draft, cancel: self.cancel.clone() };

        if let Kind::Tile(first) = key.kind {
            let tiles = self.wants.iter().filter_map(|want| {
                if let Kind::Tile(tile) = want.key.kind { Some((want.key, tile.rect())) } else { None }
            });
            let region = tiles.clone().map(|(_, rect)| rect).fold(first.rect(), Rect::union);
            let page_px = first.page_px.as_dvec2();
            let crop = Crop { min: region.min.as_dvec2() / page_px, max: region.max.as_dvec2() / page_px };
            let whole = image.draw(&request(crop, region.size(), false))?;
            let cut =
                |(key, rect): (Key, Rect)| (key, whole.cut((rect.min - region.min).as_uvec2(), rect.size().as_uvec2()));
            return Ok(Made { shape, pictures: tiles.map(cut).collect(), is_draft: false });
        }

        let size = bounds.fit(shape);
        let is_page = key.kind == Kind::Page;
        // A stand-in that is made in case of a skim is kept small, so that many fit the budget.
        let is_spare = is_page && is_draft && urgency != Urgency::Now;
        // A small picture may come from a draft too, if that has pixels to spare.
        let draft_size = if is_page { size } else { (size / DRAFT_SHARE).ceil() };
        let is_draft = (is_draft || !is_page) && image.has_draft(draft_size.as_uvec2());
        let asked = if is_spare {
            (size * DRAFT_SHARE).ceil()
        } else if is_draft {
            draft_size
        } else {
            size
        };
        let mut picture = image.draw(&request(Crop::WHOLE, asked, is_draft))?;
        let mut pictures = Vec::new();
        if is_page {
            pictures
                .push((Key { kind: Kind::Thumbnail, ..key }, picture.resized(self.thumbnail.fit(shape).as_uvec2())?));
        } else if picture.size() != size.as_uvec2() {
            picture = picture.resized(size.as_uvec2())?;
        }
        pictures.push((key, picture));
        Ok(Made { shape, pictures, is_draft: is_draft && is_page || is_spare })
    }
}
