//! The spreads that follow from the pages' shapes and the mode.

use std::ops::Index;

use crate::book::spread::{self, Seat, Spread};
use crate::book::{Layout, Mode, PageRange, Position, SpreadNumber};
use crate::reader::view::View;

/// A book's spreads, of which there is at least one.
pub struct Spreads {
    list: Vec<Spread>,
    /// The mode, and the pages' revision.
    made_for: (Mode, u64),
}

impl Spreads {
    pub fn of(view: &View) -> Self {
        let is_wide = |page| view.pages.shape(page).is_wide;
        let seat = |page| Seat::of(page == Position(0), is_wide(page), view.pages.side(page), view.mode.direction);
        let list = if view.layout() == Layout::Spread {
            spread::pairs(view.pages.positions().map(seat), view.mode.is_shifted)
        } else {
            spread::singles(view.pages.positions().map(|page| view.splits_wide_pages() && is_wide(page)))
        };
        Self { list, made_for: view.pairing() }
    }

    pub fn is_current(&self, view: &View) -> bool {
        self.made_for == view.pairing()
    }

    pub fn get(&self, number: SpreadNumber) -> Option<Spread> {
        self.list.get(number.0).copied()
    }

    /// The pages of each spread. The halves of a split page count as one.
    pub fn page_groups(&self) -> Vec<PageRange> {
        let mut groups: Vec<_> = self.list.iter().map(|spread| spread.pages()).collect();
        groups.dedup();
        groups
    }

    pub fn last(&self) -> SpreadNumber {
        SpreadNumber(self.list.len() - 1)
    }

    /// The spread this many on, or back, if the book goes so far.
    pub fn offset(&self, from: SpreadNumber, steps: isize) -> Option<SpreadNumber> {
        from.0.checked_add_signed(steps).filter(|&number| number < self.list.len()).map(SpreadNumber)
    }

    pub fn first_with(&self, page: Position) -> SpreadNumber {
        spread::spread_of(&self.list, page)
    }

    /// A page that is split has two spreads.
    pub fn last_with(&self, page: Position) -> SpreadNumber {
        let first = self.first_with(page);
        self.offset(first, 1).filter(|&next| self[next].pages().contains(page)).unwrap_or(first)
    }

    /// The spread that shows just what `spread` shows.
    pub fn find(&self, spread: Spread) -> Option<SpreadNumber> {
        let page = spread.pages().first;
        [self.first_with(page), self.last_with(page)].into_iter().find(|&number| self[number] == spread)
    }
}

impl Index<SpreadNumber> for Spreads {
    type Output = Spread;

    fn index(&self, number: SpreadNumber) -> &Spread {
        &self.list[number.0]
    }
}
