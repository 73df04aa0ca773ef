//! Where and how a book opens: as the flags ask, or else as its record says, or else as the book suggests.

use std::sync::Arc;

use super::ActiveBook;
use super::record_keeper::{RecordKeeper, find_page, named};
use crate::book::{Direction, Layout, Mode, Name, Page, PageId, Position, Shape};
use crate::library::identity::{Identity, stored_path};
use crate::library::naming::Naming;
use crate::library::{Choices, Library};
use crate::picture::treat::Treatment;
use crate::reader::{Spot, Viewport};
use crate::source::OpenBook;
use crate::work::Wake;

/// How many pages' headers decide whether a book is a webtoon, and the size of its paper.
const SAMPLED_PAGES: usize = 3;

/// What the command line asks for in place of what was saved. It is not remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub page: Option<Position>,
    pub layout: Option<Layout>,
    pub direction: Option<Direction>,
}

/// A book, and the place at which it is about to open.
pub struct Resumption {
    source: Arc<OpenBook>,
    identity: Identity,
    overrides: Overrides,
    spot: Spot,
    /// False if `spot` only stands in for a page that the book does not have.
    has_its_page: bool,
}

impl Resumption {
    pub fn new(source: Arc<OpenBook>, identity: Identity, overrides: Overrides) -> Self {
        let book = &source.book;
        let place = identity.record.place.as_ref();
        // A TIFF of many pages is opened as a book is, so a place within it stands.
        let saved_file = place.and_then(|place| Name::from_href(&place.page)).map(|name| name.with_frame(0));
        let is_asked = |page: &Page| Some(page.id) == source.start && Some(&page.name) != saved_file.as_ref();
        let asked = overrides.page.or_else(|| book.shown().position(is_asked).map(Position));
        let (spot, has_its_page) = match (asked, place) {
            (Some(page), _) => (Spot::top_of(page), page.0 < book.shown().count()),
            (None, Some(place)) => {
                let found = find_page(book, &place.page, place.sha256.as_deref(), Position(place.index));
                (
                    Spot { page: found.unwrap_or(Position(place.index)), share: place.share.clamp(0.0, 1.0) },
                    found.is_some(),
                )
            }
            (None, None) => (Spot::default(), true),
        };
        Self { source, identity, overrides, spot, has_its_page }
    }

    pub fn has_its_page(&self) -> bool {
        self.has_its_page
    }

    /// Each choice of how to show it is the user's for this book, or else the book's, its series', or `defaults`.
    pub fn into_active_book<T>(
        self,
        library: &Library,
        defaults: Choices,
        viewport: Viewport,
        wake: Wake,
    ) -> ActiveBook<T> {
        let Self { source, identity, overrides, spot, .. } = self;
        let record = &identity.record;
        let treatment = Treatment { quarter_turns: record.quarter_turns, trims_margins: false };
        let shape_of = |page: &Page| Some((page.id, treatment.shape(source.header(page.id).ok()?.size)));
        let needs_shapes = overrides.layout.or(record.choices.layout) != Some(Layout::Single);
        let sampled = source.book.shown().take(if needs_shapes { SAMPLED_PAGES } else { 0 });
        let mut shapes: Vec<(PageId, Shape)> = sampled.filter_map(shape_of).collect();

        let is_webtoon = 2 * shapes.iter().filter(|(_, shape)| shape.is_tall()).count() >= shapes.len().max(1);
        let metadata = &source.book.metadata;
        let is_scrolled = metadata.is_scrolled.unwrap_or(is_webtoon);
        let of_book = Choices {
            layout: is_scrolled.then_some(Layout::Scroll),
            direction: metadata.stated_direction(),
            ..Choices::default()
        };
        let path = stored_path(&source);
        let naming = source.location.path().map(|path| library.naming_of(path)).unwrap_or_default();
        let in_series = Some(named(naming.clone(), &source.book, record, &path)).filter(Naming::is_numbered);
        let mut inherited =
            in_series.map(|naming| library.choices_in(&naming.series_key())).unwrap_or_default().or(defaults);
        inherited.layout.take_if(|layout| *layout == Layout::Scroll && metadata.is_scrolled == Some(false));
        let own = record.mode(record.choices.or(of_book).or(inherited));
        let mode = Mode {
            layout: overrides.layout.unwrap_or(own.layout),
            direction: overrides.direction.unwrap_or(own.direction),
            is_webtoon: is_scrolled,
            ..own
        };
        // With a guessed height, a place far down the last strip would seem to lie past the book's end.
        shapes.extend(source.book.shown().nth(spot.page.0).filter(|_| spot.share > 0.0).and_then(shape_of));

        let record = RecordKeeper::new(path, identity, naming);
        let mut book = ActiveBook::new(source, record, mode, spot, viewport, wake);
        for (page, shape) in shapes {
            book.reader.set_shape(page, shape);
        }
        book
    }
}
