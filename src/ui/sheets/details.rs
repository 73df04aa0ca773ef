//! The "Book details" panel.

use eframe::egui::{self, Ui};

use super::{Answer, buttons, choice_row, complaint, field, focus_once, heading};
use crate::book::{Direction, Metadata, Role, language_tag};

/// Between authors. A comma can be part of a name.
const SEPARATOR: char = ';';

pub struct Details {
    metadata: Metadata,
    authors: String,
    number: String,
    complaint: Option<&'static str>,
    wants_focus: bool,
}

impl Details {
    pub fn new(metadata: Metadata) -> Self {
        let authors = metadata.people(Role::Author).join(&format!("{SEPARATOR} "));
        Self {
            authors,
            number: metadata.number.map(|number| number.to_string()).unwrap_or_default(),
            metadata,
            complaint: None,
            wants_focus: true,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        heading(ui, "Book details");
        let metadata = &mut self.metadata;
        egui::Grid::new("details").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            let fields = [
                ("Title", &mut metadata.title, ""),
                ("Authors", &mut self.authors, "First Author; Second Author"),
                ("Series", &mut metadata.series, ""),
                ("Number", &mut self.number, "Its place in the series"),
                ("Language", &mut metadata.language, "en, ja, pt-BR"),
            ];
            for (name, text, hint) in fields {
                let label = ui.weak(name);
                let response = ui.add(field(text).hint_text(hint)).labelled_by(label.id);
                focus_once(ui, &response, &mut self.wants_focus);
                ui.end_row();
            }
            let directions = [(Direction::LeftToRight, "Left to right"), (Direction::RightToLeft, "Right to left")];
            choice_row(ui, "Direction", &mut metadata.direction, &directions);
            choice_row(
                ui,
                "Layout",
                &mut metadata.is_scrolled,
                &[(None, "Automatic"), (Some(false), "Pages"), (Some(true), "Scroll")],
            );
        });
        self.complaint.iter().for_each(|text| complaint(ui, text));
        match buttons(ui, &["Save", "Apply", "Cancel"])? {
            2 => Some(Answer::Nothing),
            choice => self
                .checked()
                .map(|metadata| Answer::Details { metadata, saves: choice == 0 })
                .map_err(|text| self.complaint = Some(text))
                .ok(),
        }
    }

    fn checked(&self) -> Result<Metadata, &'static str> {
        let mut metadata = self.metadata.clone();
        metadata.title = metadata.title.trim().into();
        metadata.series = metadata.series.trim().into();
        metadata.set_people(Role::Author, self.authors.split(SEPARATOR));
        if metadata.title.is_empty() {
            return Err("A book needs a title.");
        }
        metadata.number = match self.number.trim() {
            "" => None,
            _ if metadata.series.is_empty() => return Err("A number needs a series."),
            text => Some(crate::book::series_number(text).ok_or("The number is written like 3 or 3.5.")?),
        };
        metadata.language = match metadata.language.trim() {
            "" => String::new(),
            text => language_tag(text).ok_or("The language is a code such as en, ja or pt-BR.")?,
        };
        Ok(metadata)
    }
}
