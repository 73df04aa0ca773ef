//! Pairing pages into what lies open at once.
//!
//! Sides are named in reading order, so that pairing is the same in both directions:
//! the *verso* is read first, and the *recto* is the page that one lifts to go on.

use super::{PageRange, Position, SpreadNumber};

/// Where a page has to lie in a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Any,
    Verso,
    Recto,
    Across,
}

impl Seat {
    pub fn of(is_first: bool, is_wide: bool, side: Option<super::Side>, direction: super::Direction) -> Self {
        match side {
            _ if is_wide => Self::Across,
            // A closed book is centred anyway.
            Some(super::Side::Centre) if is_first => Self::Recto,
            Some(side) => side.seat(direction),
            None => Self::Any,
        }
    }
}

/// Which part of a page a face shows. Halves count in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    FirstHalf,
    SecondHalf,
}

/// What one side of a leaf shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub page: Position,
    pub part: Part,
}

/// What lies open at once: the face that is read first, and the one across the spine from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spread {
    pub verso: Option<Face>,
    pub recto: Option<Face>,
}

impl Spread {
    pub fn faces(self) -> impl DoubleEndedIterator<Item = Face> {
        self.verso.into_iter().chain(self.recto)
    }

    pub fn pages(self) -> PageRange {
        let page = |face: Option<Face>| face.map(|face| face.page).unwrap_or_default();
        PageRange { first: page(self.verso.or(self.recto)), last: page(self.recto.or(self.verso)) }
    }
}

fn face(page: usize, part: Part) -> Option<Face> {
    Some(Face { page: Position(page), part })
}

/// Two pages at a time, with the cover alone. `is_shifted` moves every run of unpinned pages by one.
pub fn pairs(seats: impl IntoIterator<Item = Seat>, is_shifted: bool) -> Vec<Spread> {
    let mut spreads: Vec<Spread> = Vec::new();
    let mut opens_on_recto = !is_shifted;
    for (page, seat) in seats.into_iter().enumerate() {
        let whole = face(page, Part::Whole);
        let waiting = spreads.last_mut().filter(|last| last.recto.is_none());
        match (seat, waiting) {
            (Seat::Across, _) => {
                spreads.push(Spread { verso: face(page, Part::FirstHalf), recto: face(page, Part::SecondHalf) });
            }
            (Seat::Any | Seat::Recto, Some(waiting)) => waiting.recto = whole,
            (Seat::Any, None) if !opens_on_recto => spreads.push(Spread { verso: whole, recto: None }),
            (Seat::Any | Seat::Recto, None) => spreads.push(Spread { verso: None, recto: whole }),
            (Seat::Verso, _) => spreads.push(Spread { verso: whole, recto: None }),
        }
        opens_on_recto = seat == Seat::Across && is_shifted;
    }
    spreads
}

/// One page at a time. A page that is to be split comes as two.
pub fn singles(splits: impl IntoIterator<Item = bool>) -> Vec<Spread> {
    let spreads_of = |(page, is_split)| {
        let parts: &[Part] = if is_split { &[Part::FirstHalf, Part::SecondHalf] } else { &[Part::Whole] };
        parts.iter().map(move |&part| Spread { verso: None, recto: face(page, part) })
    };
    splits.into_iter().enumerate().flat_map(spreads_of).collect()
}

/// The first spread that shows `page`.
pub fn spread_of(spreads: &[Spread], page: Position) -> SpreadNumber {
    SpreadNumber(spreads.partition_point(|spread| spread.pages().last < page).min(spreads.len().saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_cover_is_alone_and_a_wide_page_has_its_own_spread() {
        let seats = [Seat::Any, Seat::Any, Seat::Any, Seat::Any, Seat::Across, Seat::Any, Seat::Any];
        let pages = |is_shifted| {
            pairs(seats, is_shifted)
                .iter()
                .map(|spread| spread.pages().first.0..=spread.pages().last.0)
                .collect::<Vec<_>>()
        };
        assert_eq!(pages(false), [0..=0, 1..=2, 3..=3, 4..=4, 5..=6]);
        assert_eq!(pages(true), [0..=1, 2..=3, 4..=4, 5..=5, 6..=6]);
    }

    proptest! {
        #![proptest_config(crate::testing::cases(256))]

        #[test]
        fn pairing_shows_each_page_once_in_its_seat(
            seats in prop::collection::vec(prop::sample::select(&[Seat::Any, Seat::Any, Seat::Verso, Seat::Recto, Seat::Across][..]), 1..40),
            is_shifted: bool,
        ) {
            let spreads = pairs(seats.iter().copied(), is_shifted);
            prop_assert!(spreads.iter().flat_map(|spread| spread.pages().iter()).eq((0..seats.len()).map(Position)));
            for (page, seat) in seats.iter().enumerate() {
                let spread = spreads[spread_of(&spreads, Position(page)).0];
                let [on_verso, on_recto] = [spread.verso, spread.recto].map(|face| face.is_some_and(|face| face.page.0 == page));
                prop_assert!(match seat {
                    Seat::Any => on_verso != on_recto,
                    Seat::Verso => on_verso && !on_recto,
                    Seat::Recto => on_recto && !on_verso,
                    Seat::Across => spread.faces().map(|face| face.part).eq([Part::FirstHalf, Part::SecondHalf]),
                }, "page {} is out of its seat", page);
            }
        }
    }
}
