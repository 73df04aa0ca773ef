//! Making the pictures of one page, on a worker.

use glam::{UVec2, Vec2};

use super::images::SharedImages;
use super::{Key, Kind, Pages, Urgency, Want};
use crate::book::{Bounds, Shape, Tone};
use crate::geometry::{Rect, fit};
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
    /// Of the whole page. Tiles have none.
    pub tone: Option<Tone>,
    /// Whether the page may have more frames.
    pub may_play: bool,
}

impl Job {
    pub fn run(&self, pages: &dyn Pages, images: &SharedImages, treatment: Treatment) -> Result<Made, source::Error> {
        let Want { key, bounds, is_draft, urgency } = self.wants[0];
        let is_zoomed = matches!(key.kind, Kind::Tile(_));
        let image = images.get_or_open(key.page, is_zoomed, || pages.image(key.page, &self.cancel))?;
        let may_play = key.kind == Kind::Page && image.animation().is_some();
        let image = Treated::new(image, treatment)?;
        let shape = image.shape();
        let request = |crop, size: Vec2, is_draft| Request {
            crop,
            is_draft,
            cancel: self.cancel.clone(),
            ..Request::whole(size.as_uvec2())
        };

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
            return Ok(Made { shape, pictures: tiles.map(cut).collect(), is_draft: false, tone: None, may_play });
        }

        let is_page = key.kind == Kind::Page;
        let size = if is_page { bounds.fit(shape) } else { uncut_size(bounds, shape) };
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
        let picture = image.draw(&request(Crop::WHOLE, asked, is_draft))?;
        let tone = Some(picture.tone());
        let pictures = if is_page {
            let thumbnail = small_picture(&picture, self.thumbnail, shape)?;
            vec![(Key { kind: Kind::Thumbnail, ..key }, thumbnail), (key, picture)]
        } else {
            vec![(key, small_picture(&picture, bounds, shape)?)]
        };
        Ok(Made { shape, pictures, is_draft: is_draft && is_page || is_spare, tone, may_play })
    }
}

/// The size of the whole page, at the scale of its small picture.
fn uncut_size(bounds: Bounds, shape: Shape) -> Vec2 {
    let size = bounds.fit_small(shape);
    if shape.is_tall() { fit(shape.size.as_vec2(), size.with_y(f32::INFINITY)).max(size) } else { size }
}

/// All of a webtoon's strip would be a sliver, so its small picture is its busiest stretch.
fn small_picture(whole: &Picture, bounds: Bounds, shape: Shape) -> Result<Picture, source::Error> {
    let size = bounds.fit_small(shape).as_uvec2();
    let uncut = uncut_size(bounds, shape).as_uvec2();
    let picture = if whole.size() == uncut { whole.clone() } else { whole.resized(uncut)? };
    Ok(if uncut == size { picture } else { picture.cut(UVec2::Y * picture.busiest_stretch(size.y), size) })
}
