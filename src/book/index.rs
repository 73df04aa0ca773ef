//! The three ways of counting through a book, as types that cannot be mixed up. Each counts from 0.

/// A page's place among all of a book's pages, hidden ones included: an index into [`super::Book::pages`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageIndex(pub usize);

/// A page's place among those that are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub usize);

/// A spread's place among the book's spreads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpreadNumber(pub usize);

/// One or more shown pages in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageRange {
    pub first: Position,
    pub last: Position,
}

impl Position {
    /// The page's number as a person counts, from 1.
    pub fn number(self) -> usize {
        self.0 + 1
    }
}

impl PageRange {
    pub fn single(page: Position) -> Self {
        Self { first: page, last: page }
    }

    pub fn contains(self, page: Position) -> bool {
        (self.first..=self.last).contains(&page)
    }

    pub fn iter(self) -> impl Iterator<Item = Position> {
        (self.first.0..=self.last.0).map(Position)
    }
}
