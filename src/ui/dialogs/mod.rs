//! Drawing the session's dialog. Each returns the user's answer, and the session decides what follows.

mod changes;
mod contents;
mod details;
mod keys;
mod library;
mod pack;
mod parts;
mod problems;
mod prompt;
mod settings;

use std::time::Duration;

use eframe::egui::{self, Key, Ui};

use super::Session;
use super::input::keymap::Keymap;
use super::widgets::canvas::{DialogPicture, repaint_after};
use crate::book::PageId;
use crate::display::counted;
use crate::session::{Answer, Command, Dialog, OpenDialog, PathPurpose, Write};
use contents::ContentsList;
use parts::{ask, buttons, heading};

/// How often the count of pages written is brought up to date.
const PROGRESS_S: f64 = 0.1;

/// What the dialog that is up keeps between frames. Each new dialog starts afresh.
#[derive(Default)]
pub struct Dialogs {
    serial: Option<u64>,
    /// What has been typed into a prompt.
    text: String,
    wants_focus: bool,
    is_small_copy: bool,
    contents: Option<ContentsList>,
    /// The name of the command that waits for a new key.
    remapping: Option<&'static str>,
    picture: Option<egui::TextureHandle>,
    /// The cover that the last frame left room for.
    cover: Option<(PageId, egui::Rect)>,
}

impl Dialogs {
    /// Whether the last frame showed the dialog that is up now.
    pub fn is_up_to_date(&self, session: &Session) -> bool {
        self.serial == session.dialog().map(|open| open.serial)
    }

    /// The pictures of pages that the dialog has left room for.
    pub fn pictures(&self, session: &Session) -> &[DialogPicture] {
        self.contents.as_ref().filter(|_| self.is_up_to_date(session)).map_or(&[], |contents| &contents.pictures)
    }

    /// The cover that the dialog has left room for.
    pub fn cover(&self, session: &Session) -> Option<(PageId, egui::Rect)> {
        self.cover.filter(|_| self.is_up_to_date(session))
    }

    pub fn show(&mut self, ctx: &egui::Context, session: &Session, keymap: &Keymap) -> Vec<Command> {
        if !self.is_up_to_date(session) {
            self.start(ctx, session.dialog());
        }
        let mut commands = Vec::from_iter(show_writing(ctx, session));
        let Some(open) = session.dialog() else { return commands };
        let id = egui::Id::unique(("dialog", std::mem::discriminant(&open.dialog)));
        let modal = modal(ctx, id).show(ctx, |ui| {
            let room = ctx.content_rect().size() - egui::vec2(70.0, 190.0);
            ui.set_width(room.x.min(width_of(&open.dialog)).max(1.0));
            self.show_inside(ui, open, session, keymap, &mut commands)
        });
        // A stray click beside a form must not cost what was typed into it.
        let is_stray_click = modal.backdrop_response.clicked() && matches!(open.dialog, Dialog::EditDetails(_));
        let is_dismissed = modal.should_close() && !is_stray_click;
        let answer = modal.inner.or(is_dismissed.then_some(Answer::Cancel));
        commands.extend(answer.map(Command::Answer));
        commands
    }

    fn start(&mut self, ctx: &egui::Context, open: Option<&OpenDialog>) {
        // Or Undo in the next dialog would bring back the last one's text, which may be a password.
        ctx.data_mut(|data| data.remove_by_type::<egui::text_edit::TextEditState>());
        let text = match open.map(|open| &open.dialog) {
            Some(Dialog::Path(_, text) | Dialog::Chapter(text)) => text.clone(),
            _ => String::new(),
        };
        *self = Self { serial: open.map(|open| open.serial), text, wants_focus: true, ..Self::default() };
    }

    /// `edits` takes what the user changes without closing the dialog.
    fn show_inside(
        &mut self,
        ui: &mut Ui,
        open: &OpenDialog,
        session: &Session,
        keymap: &Keymap,
        edits: &mut Vec<Command>,
    ) -> Option<Answer> {
        let most_height = (ui.ctx().content_rect().height() - 190.0).max(1.0);
        let complaint = open.complaint.as_deref();
        match &open.dialog {
            Dialog::Message { title, text } => ask(ui, title, text, &[("Close", Answer::Cancel)]),
            Dialog::Path(request, _) if request.purpose == PathPurpose::Write(Write::Pack) => pack::show(
                ui,
                &mut self.text,
                &mut self.is_small_copy,
                session.has_file_dialogs(),
                complaint,
                &mut self.wants_focus,
            ),
            dialog @ (Dialog::GoTo | Dialog::Number | Dialog::Password(_) | Dialog::Path(..) | Dialog::Chapter(_)) => {
                prompt::Prompt::of(dialog, session)?.show(ui, &mut self.text, complaint, &mut self.wants_focus)
            }
            Dialog::Link(address) => {
                let text = format!("{address}\n\nIt opens in your browser or mail program.");
                ask(ui, "Open this link?", &text, &[("Cancel", Answer::Cancel), ("Open", Answer::Yes)])
            }
            Dialog::Replace(job) => {
                let text = format!("{} already exists with other contents.", job.path.display());
                ask(ui, "Replace the file?", &text, &[("Cancel", Answer::Cancel), ("Replace", Answer::Yes)])
            }
            Dialog::Unsaved(_) => {
                let choices = [("Save", Answer::Yes), ("Discard", Answer::No), ("Cancel", Answer::Cancel)];
                ask(ui, "Save your changes?", "This book has changes that are not saved.", &choices)
            }
            Dialog::Draft(draft) => {
                let when = draft.age.map(|age| format!(" The last was made {}.", ago(age))).unwrap_or_default();
                let text = format!("This book was left with changes that were never saved.{when}");
                let choices = [("Restore", Answer::Yes), ("Discard", Answer::No), ("Not now", Answer::Cancel)];
                ask(ui, "Restore your changes?", &text, &choices)
            }
            Dialog::PackIncomplete(_, problems) => {
                problems::ask_about_packing(ui, most_height, problems, session.book()?)
            }
            Dialog::Problems => problems::show(ui, most_height, session.book()?),
            Dialog::Changes(review) => changes::show(ui, most_height, review, &mut self.picture),
            Dialog::Contents => {
                let book = session.book()?;
                self.contents.get_or_insert_with(|| ContentsList::new(book)).show(ui, most_height, edits)
            }
            Dialog::RemoveBookmarks(_, note) => {
                ask(ui, "Remove the bookmark and its note?", note, &[("Keep", Answer::Cancel), ("Remove", Answer::Yes)])
            }
            Dialog::EditDetails(form) => details::show(ui, most_height, form, complaint, &mut self.wants_focus, edits),
            Dialog::BookInfo(details) => {
                let (answer, room) = library::about(ui, most_height - 40.0, details);
                self.cover = details.cover.filter(|_| !ui.is_sizing_pass()).map(|cover| (cover, room));
                answer
            }
            Dialog::Rename(entries, form) => library::rename(ui, entries, form, &mut self.wants_focus, edits),
            dialog @ Dialog::AddToList(_) => {
                let typed =
                    prompt::Prompt::of(dialog, session)?.show(ui, &mut self.text, complaint, &mut self.wants_focus);
                typed.or(library::known_lists(ui, session.home()?.catalogue().lists.iter()))
            }
            Dialog::RemoveFolder(folder) => {
                let text = format!(
                    "The files in {} are not touched, and their places and bookmarks are kept.",
                    folder.display()
                );
                ask(
                    ui,
                    "Remove this folder from the library?",
                    &text,
                    &[("Remove", Answer::Yes), ("Cancel", Answer::Cancel)],
                )
            }
            Dialog::Settings => settings::show(ui, session.settings(), edits),
            Dialog::Keys => keys::show(ui, most_height, &mut self.remapping, keymap, edits),
        }
    }
}

/// Such as `3 hours ago`.
fn ago(age: Duration) -> String {
    let units = [(24 * 3600, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|&(length_s, _)| age.as_secs() >= length_s) {
        Some((length_s, unit)) => format!("{} ago", counted((age.as_secs() / length_s) as usize, unit)),
        None => "a moment ago".into(),
    }
}

fn width_of(dialog: &Dialog) -> f32 {
    match dialog {
        Dialog::Keys => 1000.0,
        Dialog::BookInfo(_) | Dialog::Problems | Dialog::PackIncomplete(..) | Dialog::Changes(_) => 620.0,
        Dialog::Path(request, _) if request.purpose == PathPurpose::Write(Write::Pack) => 640.0,
        Dialog::Contents | Dialog::Settings | Dialog::EditDetails(_) => 540.0,
        _ => 420.0,
    }
}

/// The scene dims itself: egui's own backdrop would cost a software renderer 40 ms a frame.
fn modal(ctx: &egui::Context, id: egui::Id) -> egui::Modal {
    egui::Modal::new(id)
        .frame(egui::Frame::window(&ctx.global_style()).inner_margin(22))
        .backdrop_color(egui::Color32::TRANSPARENT)
}

/// The progress of a file that takes a while to write.
fn show_writing(ctx: &egui::Context, session: &Session) -> Option<Command> {
    if session.is_writing() {
        repaint_after(ctx, PROGRESS_S);
    }
    let (what, (done, total)) = session.writing_progress()?;
    let modal = modal(ctx, egui::Id::unique("progress")).show(ctx, |ui| {
        ui.set_width(360.0);
        heading(ui, PathPurpose::Write(what).title());
        ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(6.0));
        ui.weak(format!("{done} of {total} pages"));
        buttons(ui, &[("Cancel", Command::CancelWriting)])
    });
    modal.inner.or(ctx.input(|input| input.key_pressed(Key::Escape)).then_some(Command::CancelWriting))
}
