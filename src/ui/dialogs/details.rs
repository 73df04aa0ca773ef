//! The dialog that edits a book's details.

use eframe::egui::{self, Ui};

use super::parts::{buttons, choice_row, field, focus_once, heading, show_complaint};
use crate::book::{DetailsForm, Direction};
use crate::session::{Answer, Command};

const DIRECTIONS: [(Direction, &str); 2] =
    [(Direction::LeftToRight, "Left to right"), (Direction::RightToLeft, "Right to left")];
const LAYOUTS: [(Option<bool>, &str); 3] = [(None, "Automatic"), (Some(false), "Pages"), (Some(true), "One column")];

pub fn show(
    ui: &mut Ui,
    most_height: f32,
    form: &DetailsForm,
    complaint: Option<&str>,
    wants_focus: &mut bool,
    edits: &mut Vec<Command>,
) -> Option<Answer> {
    heading(ui, "Edit details");
    let mut typed = form.clone();
    let rows = |ui: &mut Ui| {
        let fields = [
            ("Title", &mut typed.title, ""),
            ("Authors", &mut typed.authors, "First Author; Second Author"),
            ("Series", &mut typed.series, ""),
            ("Number", &mut typed.number, "Its place in the series"),
            ("Language", &mut typed.language, "en, ja, pt-BR"),
            ("Date", &mut typed.date, "1923 or 1923-05-17"),
            ("Publisher", &mut typed.publisher, ""),
            ("Identifier", &mut typed.identifier, "An ISBN, a DOI or an address"),
            ("Rights", &mut typed.rights, ""),
            ("Description", &mut typed.description, ""),
        ];
        for (name, text, hint) in fields {
            let label = ui.weak(name);
            let response = field(ui, ui.scope_id().with(name), text, hint, false).labelled_by(label.id);
            focus_once(ui, &response, wants_focus);
            ui.end_row();
        }
        choice_row(ui, "Direction", &mut typed.direction, &DIRECTIONS);
        choice_row(ui, "Made as", &mut typed.is_scrolled, &LAYOUTS);
    };
    let grid = egui::Grid::new("details").num_columns(2).spacing([16.0, 8.0]);
    egui::ScrollArea::vertical()
        .max_height(most_height)
        .min_scrolled_height(most_height)
        .show(ui, |ui| grid.show(ui, rows));
    if typed != *form {
        edits.push(Command::TypeDetails(typed));
    }
    show_complaint(ui, complaint);
    buttons(ui, &[("Save", Answer::Yes), ("Apply", Answer::No), ("Cancel", Answer::Cancel)])
}
