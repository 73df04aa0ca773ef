//! A question that is answered with one line of text.

use std::path::PathBuf;

use eframe::egui::{Key, Ui};

use super::{Answer, buttons, complaint, field, focus_once, heading};
use crate::ui::errand::Purpose;
use crate::ui::opening::Request;

pub enum Question {
    Page { count: usize },
    Password(Request),
    Path(Purpose),
    Chapter,
}

pub struct Prompt {
    question: Question,
    text: String,
    complaint: Option<String>,
    wants_focus: bool,
}

impl Prompt {
    pub fn new(question: Question, text: String) -> Self {
        let is_retry = matches!(&question, Question::Password(request) if request.password.is_some());
        Self { question, text, complaint: is_retry.then(|| "That password is wrong.".into()), wants_focus: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (title, label, verb) = match &self.question {
            Question::Page { count } => ("Go to page", format!("Page number, from 1 to {count}"), "Go"),
            Question::Password(request) => {
                let name = request.path.as_deref().map(crate::book::Name::of_file).unwrap_or_default();
                ("This book is locked", format!("Password for {name}"), "Open")
            }
            Question::Path(purpose @ Purpose::Write(_)) => {
                (purpose.title(), "Path of the file to write".into(), "Save")
            }
            Question::Path(purpose) => (purpose.title(), "Path of a folder or file".into(), "Open"),
            Question::Chapter => ("Start a chapter", "Chapter title; none removes the chapter".into(), "Apply"),
        };
        heading(ui, title);
        let label = ui.weak(label);
        let response = ui
            .add(field(&mut self.text).password(matches!(self.question, Question::Password(_))))
            .labelled_by(label.id);
        focus_once(ui, &response, &mut self.wants_focus);
        self.complaint.iter().for_each(|text| complaint(ui, text));
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        match buttons(ui, &[verb, "Cancel"]).or(is_entered.then_some(0))? {
            0 => self.answer().map_err(|text| (self.complaint, self.wants_focus) = (Some(text), true)).ok(),
            _ => Some(Answer::Nothing),
        }
    }

    fn answer(&self) -> Result<Answer, String> {
        match &self.question {
            Question::Page { count } => match self.text.trim().parse() {
                Ok(number) if (1..=*count).contains(&number) => Ok(Answer::GoTo(number - 1)),
                _ => Err(format!("Type a number from 1 to {count}.")),
            },
            Question::Password(request) => {
                Ok(Answer::Open(Request { password: Some(self.text.clone()), ..request.clone() }))
            }
            Question::Path(_) if self.text.trim().is_empty() => Err("Type a path.".into()),
            Question::Path(purpose) => Ok(Answer::Path(*purpose, typed_path(&self.text))),
            Question::Chapter => Ok(Answer::Chapter(self.text.clone())),
        }
    }
}

/// A path as people type or paste one: in quotes, from `~`, or as a file manager's URL.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let text = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(url) = text.strip_prefix("file://") {
        return crate::book::path_from_bytes(&percent_encoding::percent_decode_str(url).collect::<Vec<_>>());
    }
    let path = std::path::Path::new(text);
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
}
