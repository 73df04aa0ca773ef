//! Selected words, which may reach from one page onto others.

use std::ops::Range;

use glam::Vec2;

use super::TextState;
use crate::book::Position;
use crate::session::ActiveBook;
use crate::text::{PageText, Unit};

/// A place in the book's text: a page, and a byte of its words.
type Place = (Position, usize);

/// Everything from the word, line or paragraph that was pressed on to the one that was dragged to.
pub struct Selection {
    unit: Unit,
    anchor: Range<Place>,
    /// `None` until a single press has become a drag.
    reach: Option<Range<Place>>,
}

impl Selection {
    pub fn has_words(&self) -> bool {
        self.reach.is_some()
    }

    fn span(&self) -> Option<Range<Place>> {
        self.reach.as_ref().map(|reach| self.anchor.start.min(reach.start)..self.anchor.end.max(reach.end))
    }

    /// Its stretch of one page, which may be empty.
    pub fn on(&self, page: Position, text: &PageText) -> Range<usize> {
        let Some(span) = self.span().filter(|span| (span.start.0..=span.end.0).contains(&page)) else { return 0..0 };
        let start = if span.start.0 == page { span.start.1 } else { 0 };
        start..if span.end.0 == page { span.end.1 } else { text.whole().end }
    }
}

impl TextState {
    /// The word, line or paragraph that is nearest to a point of the screen, on the page that is nearest.
    fn unit_at<T>(&self, active: &ActiveBook<T>, point: Vec2, unit: Unit) -> Option<Range<Place>> {
        let page = active.reader.page_layout().page_nearest(point)?;
        let transform = active.reader.transform(page)?;
        let text = self.of_page(active.page(page).id)?;
        let bytes = text.nearest(transform.fractions_from_screen(point), transform.source_px(), unit)?;
        Some((page, bytes.start)..(page, bytes.end))
    }

    /// Without a unit, nothing is selected until the pointer is dragged, and then it is word by word.
    pub(super) fn select_at<T>(&mut self, active: &ActiveBook<T>, point: Vec2, unit: Option<Unit>) {
        let by = unit.unwrap_or(Unit::Word);
        let found = self.unit_at(active, point, by);
        self.selection = found.map(|anchor| Selection { unit: by, reach: unit.map(|_| anchor.clone()), anchor });
    }

    pub(super) fn select_to<T>(&mut self, active: &ActiveBook<T>, point: Vec2) {
        let reach = self.selection.as_ref().and_then(|selection| self.unit_at(active, point, selection.unit));
        if let Some(selection) = self.selection.as_mut().filter(|_| reach.is_some()) {
            selection.reach = reach;
        }
    }

    pub(super) fn select_open_pages<T>(&mut self, active: &ActiveBook<T>) {
        let open = active.reader.open_pages();
        let end = self.of_page(active.page(open.last).id).map_or(0, |text| text.whole().end);
        let all = (open.first, 0)..(open.last, end);
        self.selection = Some(Selection { unit: Unit::Word, anchor: all.clone(), reach: Some(all) });
    }

    pub(super) fn selected_words<T>(&self, active: &ActiveBook<T>) -> Option<String> {
        let selection = self.selection.as_ref()?;
        let span = selection.span()?;
        let quote = |page| self.of_page(active.page(page).id).map(|text| text.quote(selection.on(page, text)));
        let parts: Vec<_> =
            (span.start.0.0..=span.end.0.0).map(Position).filter_map(quote).filter(|it| !it.is_empty()).collect();
        Some(parts.join("\n\n"))
    }
}
