//! The "Book details" dialog.

use eframe::egui::{self, Ui};

use super::parts::{buttons, choice_row, field, focus_once, heading, show_complaint};
use crate::book::{DetailsForm, Direction};
use crate::session::{Answer, Command};

const DIRECTIONS: [(Direction, &str); 2] =
    [(Direction::LeftToRight, "Left to right"), (Direction::RightToLeft, "Right to left")];
const LAYOUTS: [(Option<bool>, &str); 3] = [(None, "Automatic"), (Some(false), "Pages"), (Some(true), "Scroll")];

pub fn show(
    ui: &mut Ui,
    form: &DetailsForm,
    complaint: Option<&str>,
    wants_focus: &mut bool,
    edits: &mut Vec<Command>,
) -> Option<Answer> {
    heading(ui, "Book details");
    let mut typed = form.clone();
    egui::Grid::new("details").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
        let fields = [
            ("Title", &mut typed.title, ""),
            ("Authors", &mut typed.authors, "First Author; Second Author"),
            ("Series", &mut typed.series, ""),
            ("Number", &mut typed.number, "Its place in the series"),
            ("Language", &mut typed.language, "en, ja, pt-BR"),
        ];
        for (name, text, hint) in fields {
            let label = ui.weak(name);
            let response = field(ui, ui.scope_id().with(name), text, hint, false).labelled_by(label.id);
            focus_once(ui, &response, wants_focus);
            ui.end_row();
        }
        choice_row(ui, "Direction", &mut typed.direction, &DIRECTIONS);
        choice_row(ui, "Layout", &mut typed.is_scrolled, &LAYOUTS);
    });
    if typed != *form {
        edits.push(Command::TypeDetails(typed));
    }
    show_complaint(ui, complaint);
    buttons(ui, &[("Save", Answer::Yes), ("Apply", Answer::No), ("Cancel", Answer::Cancel)])
}
