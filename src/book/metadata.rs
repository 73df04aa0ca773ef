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
    pub direction: Direction,
    /// Whether the book is one continuous column, if it says.
    pub is_scrolled: Option<bool>,

    // The rest is only read. A manifest or `ComicInfo.xml` that has it keeps it as it is.
    pub volume: String,
    pub year: Option<u16>,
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

    /// Takes the year from a date that starts with it.
    pub fn set_year(&mut self, date: &str) {
        self.year = date.trim().get(..4).and_then(|year| year.parse().ok()).filter(|&year| year >= 1000);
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

/// A book's place in its series, with a decimal point or comma.
pub fn series_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
