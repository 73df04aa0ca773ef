//! Where and how a book opens: as the flags ask, or else as its record says, or else as the book suggests.

use std::sync::Arc;

use super::identity::stored_path;
use crate::book::{Direction, Layout, Mode, Name, Page, PageId, Shape};
use crate::picture::treat::Treatment;
use crate::reader::{Spot, Viewport};
use crate::source::OpenBook;
use crate::store::Record;
use crate::ui::reading::{Memory, Reading};
use crate::work::Wake;

/// How many pages' headers decide whether a book is a webtoon, and the size of its paper.
const SAMPLED_PAGES: usize = 3;

/// What flags ask for. They win for one run, and are not remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// From 0.
    pub page: Option<usize>,
    pub layout: Option<Layout>,
    pub direction: Option<Direction>,
}

pub struct Resumption {
    volume: Arc<OpenBook>,
    record: Record,
    overrides: Overrides,
    /// `Err` stands in for a page that the book does not have.
    spot: Result<Spot, Spot>,
}

impl Resumption {
    pub fn new(volume: Arc<OpenBook>, record: Record, overrides: Overrides) -> Self {
        let book = &volume.book;
        let saved = record.place.as_ref().and_then(|place| Name::from_href(&place.page));
        // A TIFF of many pages is opened as a book is, so a place within it stands.
        let saved_file = saved.clone().map(|name| name.with_frame(0));
        let is_asked = |page: &Page| Some(page.id) == volume.start && Some(&page.name) != saved_file.as_ref();
        let asked = overrides.page.or_else(|| book.shown().position(is_asked));
        let spot = match (asked, &record.place) {
            (Some(page), _) if page < book.shown().count() => Ok(Spot::top_of(page)),
            (Some(page), _) => Err(Spot::top_of(page)),
            (None, Some(place)) => {
                let at = |page| Spot { page, share: place.share.clamp(0.0, 1.0) };
                let found = saved.and_then(|name| book.position_near(&name, place.index));
                found.map(at).ok_or(at(place.index))
            }
            (None, None) => Ok(Spot::default()),
        };
        Self { volume, record, overrides, spot }
    }

    pub fn has_its_page(&self) -> bool {
        self.spot.is_ok()
    }

    pub fn into_reading(self, viewport: Viewport, wake: Wake) -> Reading {
        let Self { volume, record, overrides, spot: Ok(spot) | Err(spot) } = self;
        let treatment = Treatment { quarter_turns: record.quarter_turns, trims_margins: false };
        let shape_of = |id: PageId| Some((id, treatment.shape(volume.header(id).ok()?.size)));
        let may_pair = overrides.layout.or(record.layout).is_none_or(|layout| layout == Layout::Spread);
        let sampled = volume.book.shown().take(if may_pair { SAMPLED_PAGES } else { 0 });
        let mut shapes: Vec<(PageId, Shape)> = sampled.filter_map(|page| shape_of(page.id)).collect();

        let is_webtoon = 2 * shapes.iter().filter(|(_, shape)| shape.is_tall()).count() >= shapes.len().max(1);
        let metadata = &volume.book.metadata;
        let own_layout = if metadata.is_scrolled.unwrap_or(is_webtoon) { Layout::Scroll } else { Layout::Spread };
        let own = record.mode(own_layout, metadata.direction);
        let mode = Mode {
            layout: overrides.layout.unwrap_or(own.layout),
            direction: overrides.direction.unwrap_or(own.direction),
            ..own
        };
        // With a guessed height, a place far down the last strip would seem to lie past the book's end.
        let scrolled_page = volume.book.shown().nth(spot.page).filter(|_| spot.share > 0.0);
        shapes.extend(scrolled_page.and_then(|page| shape_of(page.id)));

        let memory = Memory::new(stored_path(&volume), record);
        let mut reading = Reading::new(volume, memory, (mode, spot), viewport, wake);
        reading.learn_shapes(shapes);
        reading
    }
}
