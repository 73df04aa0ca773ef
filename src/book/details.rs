//! A book's details as a person types them.

use serde::{Deserialize, Serialize};

use super::{Direction, Metadata, Role, language_tag, series_number};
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
            direction: metadata.direction,
            is_scrolled: metadata.is_scrolled,
        }
    }

    /// `metadata` with the fields that were edited, so that text which was only cut for showing stays whole.
    pub fn applied_to(&self, metadata: &Metadata) -> Result<Metadata, &'static str> {
        let shown = Self::of(metadata);
        let mut metadata = Metadata { direction: self.direction, is_scrolled: self.is_scrolled, ..metadata.clone() };
        if self.title != shown.title {
            metadata.title = self.title.trim().into();
        }
        if self.series != shown.series {
            metadata.series = self.series.trim().into();
        }
        if self.authors != shown.authors {
            metadata.set_people(Role::Author, self.authors.split(SEPARATOR));
        }
        if metadata.title.is_empty() {
            return Err("A book needs a title.");
        }
        metadata.number = match self.number.trim() {
            "" => None,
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
}
