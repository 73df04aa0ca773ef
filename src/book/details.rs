//! A book's details as a person types them.

use serde::{Deserialize, Serialize};

use super::{Direction, Metadata, Role, date_of, identifier_of, language_tag, series_number};
use crate::display::shortened;

/// Between authors. A comma can be part of a name.
const SEPARATOR: char = ';';

/// The text of the "Book details" dialog, which need not be valid yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DetailsForm {
    pub title: String,
    pub authors: String,
    pub series: String,
    pub number: String,
    pub language: String,
    pub date: String,
    pub publisher: String,
    pub identifier: String,
    pub rights: String,
    pub description: String,
    pub direction: Direction,
    pub is_scrolled: Option<bool>,
}

impl DetailsForm {
    /// Text that is too long to lay out is cut.
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            title: shortened(&metadata.title).into(),
            authors: shortened(&metadata.people(Role::Author).join(&format!("{SEPARATOR} "))).into(),
            series: shortened(&metadata.series).into(),
            number: metadata.number.map(|number| number.to_string()).unwrap_or_default(),
            language: shortened(&metadata.language).into(),
            date: metadata.date.clone(),
            publisher: shortened(&metadata.people(Role::Publisher).join(&format!("{SEPARATOR} "))).into(),
            identifier: shortened(&metadata.identifier).into(),
            rights: shortened(&metadata.rights).into(),
            description: shortened(&metadata.description).into(),
            direction: metadata.direction,
            is_scrolled: metadata.is_scrolled,
        }
    }

    /// `metadata` with the fields that were edited, so that text which was only cut for showing stays whole.
    pub fn applied_to(&self, metadata: &Metadata) -> Result<Metadata, &'static str> {
        let shown = Self::of(metadata);
        let mut metadata = Metadata { direction: self.direction, is_scrolled: self.is_scrolled, ..metadata.clone() };
        let texts = [
            (&self.title, &shown.title, &mut metadata.title),
            (&self.series, &shown.series, &mut metadata.series),
            (&self.rights, &shown.rights, &mut metadata.rights),
            (&self.description, &shown.description, &mut metadata.description),
        ];
        for (typed, _, field) in texts.into_iter().filter(|(typed, shown, _)| typed != shown) {
            *field = typed.trim().into();
        }
        let people =
            [(Role::Author, &self.authors, &shown.authors), (Role::Publisher, &self.publisher, &shown.publisher)];
        for (role, typed, _) in people.into_iter().filter(|(_, typed, shown)| typed != shown) {
            metadata.set_people(role, typed.split(SEPARATOR));
        }
        if self.identifier != shown.identifier {
            metadata.identifier = match self.identifier.trim() {
                "" => String::new(),
                text => identifier_of(text)
                    .ok_or("The identifier is an ISBN, a DOI or an address such as ark:/13960/t0.")?,
            };
        }
        metadata.date = match self.date.trim() {
            "" => String::new(),
            text => date_of(text).ok_or("The date is written like 1923, 1923-05 or 1923-05-17.")?,
        };
        if metadata.title.is_empty() {
            return Err("A book needs a title.");
        }
        metadata.number = match self.number.trim() {
            "" => None,
            // A tagger may have given a number alone, which must not stand in the way of other changes.
            _ if self.number == shown.number && self.series == shown.series => metadata.number,
            _ if metadata.series.is_empty() => return Err("A number needs a series."),
            text => Some(series_number(text).ok_or("The number is written like 3 or 3.5.")?),
        };
        metadata.language = match self.language.trim() {
            "" => String::new(),
            text => language_tag(text).ok_or("The language is a code such as en, ja or pt-BR.")?,
        };
        Ok(metadata)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_that_was_cut_for_showing_stays_whole_unless_it_is_edited() {
        let metadata = Metadata { title: "x".repeat(5000), ..Metadata::default() };
        let mut form = DetailsForm::of(&metadata);
        form.language = "pt_br".into();
        let applied = form.applied_to(&metadata).unwrap();
        assert!(form.title.len() < 2000 && applied.title == metadata.title && applied.language == "pt-BR");

        form.title = " Short ".into();
        assert_eq!(form.applied_to(&metadata).unwrap().title, "Short");
    }

    #[test]
    fn a_number_without_a_series_is_refused_only_if_it_is_typed() {
        let metadata = Metadata { title: "Old".into(), number: Some(7.0), ..Metadata::default() };
        let mut form = DetailsForm { title: "New".into(), ..DetailsForm::of(&metadata) };
        assert_eq!(form.applied_to(&metadata), Ok(Metadata { title: "New".into(), ..metadata.clone() }));
        form.number = "8".into();
        assert_eq!(form.applied_to(&metadata), Err("A number needs a series."));
    }
}
