//! A question that is answered with one line of text.

use eframe::egui::Ui;

use super::parts::{buttons, field, focus_once, heading, is_entered, show_complaint};
use crate::book::Name;
use crate::session::{Answer, Dialog, PathPurpose};
use crate::ui::Session;
use crate::ui::widgets::text::{self, Typesetter};
use crate::ui::widgets::theme::Palette;

/// The words of such a question.
pub struct Prompt {
    title: &'static str,
    label: String,
    verb: &'static str,
    is_secret: bool,
}

impl Prompt {
    /// `None` for a dialog that is no prompt.
    pub fn of(dialog: &Dialog, session: &Session) -> Option<Self> {
        let prompt = |title, label: &str, verb| Self { title, label: label.into(), verb, is_secret: false };
        Some(match dialog {
            Dialog::GoTo => {
                let book = session.book()?;
                let count = book.reader.page_count();
                let label = match book.has_labels() {
                    true => format!("Page number as it is printed, or #1 to #{count}"),
                    false => format!("Page number, from 1 to {count}"),
                };
                prompt("Go to page", &label, "Go")
            }
            Dialog::Password(request) => {
                let name = request.path.as_deref().map(Name::of_file).unwrap_or_default();
                Self { is_secret: true, ..prompt("This book is locked", &format!("Password for {name}"), "Open") }
            }
            Dialog::Path(request, _) => match request.purpose {
                purpose @ PathPurpose::Write(_) => prompt(purpose.title(), "Path of the file to write", "Save"),
                purpose @ PathPurpose::Replace => {
                    prompt(purpose.title(), "Path of a picture; the old page stays, hidden", "Replace")
                }
                purpose @ PathPurpose::AddFolder => prompt(purpose.title(), "Path of a folder of books", "Add"),
                purpose @ PathPurpose::Import => {
                    prompt(purpose.title(), "A YACReader library's folder, or MComix's library.db", "Import")
                }
                purpose => prompt(purpose.title(), "Path of a folder or file", "Open"),
            },
            Dialog::Chapter(_) => {
                prompt("Start a chapter", "The chapter's title. Leave it empty to remove the chapter", "Apply")
            }
            Dialog::Number => prompt(
                "Number the pages",
                "The first page's number, such as i or 1. Leave it empty to remove the numbers",
                "Apply",
            ),
            Dialog::AddToList(_) => prompt("Add to a list", "Name of the list", "Add"),
            _ => return None,
        })
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        text: &mut String,
        complaint: Option<&str>,
        wants_focus: &mut bool,
    ) -> Option<Answer> {
        heading(ui, self.title);
        let quiet = Typesetter { colour: Palette::of(ui.visuals()).quiet_text, ..Typesetter::body(ui) };
        let words = quiet.paragraph(&self.label, ui.available_width());
        let label = text::label(ui, words, &self.label);
        let response = field(ui, ui.scope_id().with("prompt"), text, "", self.is_secret).labelled_by(label.id);
        focus_once(ui, &response, wants_focus);
        show_complaint(ui, complaint);

        let typed = Answer::Text(text.clone());

        let answer = buttons(ui, &[(self.verb, typed.clone()), ("Cancel", Answer::Cancel)])
            .or(is_entered(&response).then_some(typed));
        // If the answer is not taken, typing goes on.
        *wants_focus |= answer.is_some();
        answer
    }
}
