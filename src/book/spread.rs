//! Pairing pages into what lies open at once.
//!
//! Sides are named in reading order, so that pairing is the same in both directions:
//! the *verso* is read first, and the *recto* is the page that one lifts to go on.

/// Where a page has to lie in a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Any,
    Verso,
    Recto,
    Across,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    FirstHalf,
    SecondHalf,
}

/// What one side of a leaf shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// The page's position in reading order, from 0.
    pub page: usize,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spread {
    pub verso: Option<Face>,
    pub recto: Option<Face>,
}

impl Spread {
    pub fn faces(self) -> impl DoubleEndedIterator<Item = Face> {
        self.verso.into_iter().chain(self.recto)
    }

    pub fn first_page(self) -> usize {
        self.faces().next().map_or(0, |face| face.page)
    }

    pub fn last_page(self) -> usize {
        self.faces().next_back().map_or(0, |face| face.page)
    }

    pub fn pages(self) -> std::ops::RangeInclusive<usize> {
        self.first_page()..=self.last_page()
    }
}

fn face(page: usize, part: Part) -> Option<Face> {
    Some(Face { page, part })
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
pub fn spread_of(spreads: &[Spread], page: usize) -> usize {
    spreads.partition_point(|spread| spread.last_page() < page).min(spreads.len().saturating_sub(1))
}
