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
}

impl Metadata {
    pub fn people(&self, role: Role) -> &[String] {
        self.people.get(&role).map_or(&[], Vec::as_slice)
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
