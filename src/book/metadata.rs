//! What is said about a book: its title, series, people and language.

use std::collections::BTreeMap;

use super::Direction;

/// What a person did for a book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Author,
    Penciller,
    Inker,
    Colourist,
    Letterer,
    CoverArtist,
    Editor,
    Translator,
    Publisher,
}

/// Empty text stands for a field that is not given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    pub title: String,
    pub series: String,
    /// The book's place in its series.
    pub number: Option<f64>,
    pub people: BTreeMap<Role, Vec<String>>,
    /// A BCP 47 tag.
    pub language: String,
    pub description: String,
    /// When it was published: a year, a year and a month, or a day, as ISO 8601 writes them.
    pub date: String,
    /// A URI, such as `urn:isbn:9780000000002`.
    pub identifier: String,
    pub rights: String,
    pub direction: Direction,
    /// Whether the book is one continuous column, if it says.
    pub is_scrolled: Option<bool>,

    // The rest cannot be edited. It is kept as the book gave it.
    pub volume: String,
    /// Genres, tags and subjects.
    pub tags: Vec<String>,
    /// Whether the book says that it runs left to right, rather than nothing.
    pub says_left_to_right: bool,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Author => "Writer",
            Self::Penciller => "Pencils",
            Self::Inker => "Inks",
            Self::Colourist => "Colours",
            Self::Letterer => "Letters",
            Self::CoverArtist => "Cover",
            Self::Editor => "Editor",
            Self::Translator => "Translator",
            Self::Publisher => "Publisher",
        }
    }
}

impl Metadata {
    pub fn people(&self, role: Role) -> &[String] {
        self.people.get(&role).map_or(&[], Vec::as_slice)
    }

    /// The direction that the book asks for, if it does.
    pub fn stated_direction(&self) -> Option<Direction> {
        Some(self.direction).filter(|&direction| direction == Direction::RightToLeft || self.says_left_to_right)
    }

    pub fn year(&self) -> Option<u16> {
        self.date.get(..4)?.parse().ok()
    }

    /// Takes as much of the start of a date or a time as is valid.
    pub fn set_date(&mut self, text: &str) {
        self.date = [10, 7, 4].into_iter().find_map(|length| date_of(text.trim().get(..length)?)).unwrap_or_default();
    }

    pub fn set_tags<'a>(&mut self, tags: impl IntoIterator<Item = &'a str>) {
        self.tags = tags.into_iter().map(str::trim).filter(|tag| !tag.is_empty()).map(String::from).collect();
    }

    pub fn set_people<'a>(&mut self, role: Role, names: impl IntoIterator<Item = &'a str>) {
        let names: Vec<_> =
            names.into_iter().map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
        if names.is_empty() {
            self.people.remove(&role);
        } else {
            self.people.insert(role, names);
        }
    }
}

/// A language as people type it (`en_US`, ` JA `) as a BCP 47 tag, if it is one.
pub fn language_tag(text: &str) -> Option<String> {
    let tag = oxilangtag::LanguageTag::parse_and_normalize(&text.trim().replace('_', "-")).ok()?;
    // Longer ones are well formed, but name no language: `english`.
    (tag.primary_language().len() <= 3).then(|| tag.into_inner())
}

/// A year, a month or a day, with the year first, as ISO 8601 writes it.
pub fn date_of(text: &str) -> Option<String> {
    let parts: Vec<u16> =
        text.trim().split(['-', '/', '.']).map(|part| part.parse::<u16>().ok()).collect::<Option<_>>()?;
    let days_in = |year: u16, month| match month {
        2 => 28 + u16::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    match parts[..] {
        [year @ 1000..=9999] => Some(year.to_string()),
        [year @ 1000..=9999, month @ 1..=12] => Some(format!("{year}-{month:02}")),
        [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] if day <= days_in(year, month) => {
            Some(format!("{year}-{month:02}-{day:02}"))
        }
        _ => None,
    }
}

/// An identifier as a URI, which an ISBN and a DOI are made into.
pub fn identifier_of(text: &str) -> Option<String> {
    let text = text.trim();
    let digits = text.to_uppercase().trim_start_matches("ISBN").replace(['-', ' ', ':'], "");
    let is_isbn =
        [10, 13].contains(&digits.len()) && digits.trim_end_matches('X').bytes().all(|byte| byte.is_ascii_digit());
    let has_scheme =
        text.split_once(':').is_some_and(|(scheme, _)| scheme.starts_with(|it: char| it.is_ascii_alphabetic()));
    if is_isbn {
        Some(format!("urn:isbn:{digits}"))
    } else if !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        None
    } else if text.starts_with("10.") && text.contains('/') {
        Some(format!("doi:{text}"))
    } else {
        has_scheme.then(|| text.into())
    }
}

/// A book's place in its series, with a decimal point or comma.
pub fn series_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
