//! The dialog that says what each kind of package is for, and asks where to write one.

use std::path::Path;

use eframe::egui::Ui;

use super::parts::{buttons, field, focus_once, heading, is_entered, show_complaint};
use crate::export::PackageKind;
use crate::session::{Answer, PathPurpose, Write};

fn words_for(kind: PackageKind) -> (&'static str, &'static str) {
    match kind {
        PackageKind::Cbz => ("CBZ", "For comic readers, and for keeping. Untouched pages stay byte for byte."),
        PackageKind::Pdf => ("PDF", "For anyone, and for printing. Pages keep their size on paper."),
        PackageKind::Epub => ("EPUB", "For e-readers, phones and shops, with fixed pages and their panels."),
        PackageKind::WebPage => {
            ("Flip-book file", "One file for any browser, with this page turn. It can go by e-mail.")
        }
        PackageKind::Site => ("Flip-book site", "A folder to put on any web host. Its pages load as they are read."),
        PackageKind::Divina => ("Divina", "For Readium's readers."),
    }
}

/// The kind follows the end of `path`, and choosing another changes that.
pub fn show(
    ui: &mut Ui,
    path: &mut String,
    is_small: &mut bool,
    can_browse: bool,
    complaint: Option<&str>,
    wants_focus: &mut bool,
) -> Option<Answer> {
    heading(ui, PathPurpose::Write(Write::Pack).title());
    let chosen = PackageKind::of(Path::new(path.trim()));
    for kind in PackageKind::ALL {
        let (name, purpose) = words_for(kind);
        ui.horizontal_wrapped(|ui| {
            if ui.radio(chosen == Some(kind), name).clicked() {
                let stem = path.trim().len().saturating_sub(chosen.map_or(0, |it| it.ending().len()));
                *path = format!("{}{}", path.trim().get(..stem).unwrap_or_default(), kind.ending());
                *wants_focus = true;
            }
            ui.weak(purpose);
        });
    }
    ui.add_space(4.0);
    ui.checkbox(is_small, "A small copy for sending");
    let label = ui.weak("Path of the file to write");
    let response = field(ui, ui.scope_id().with("path"), path, "", false).labelled_by(label.id);
    focus_once(ui, &response, wants_focus);
    show_complaint(ui, complaint);

    let answer = |browses| Answer::Pack { path: path.clone(), is_small: *is_small, browses };
    let browse = can_browse.then(|| ("Choose a place…", answer(true)));
    let choices: Vec<_> =
        [("Pack", answer(false))].into_iter().chain(browse).chain([("Cancel", Answer::Cancel)]).collect();

    let answer = buttons(ui, &choices).or(is_entered(&response).then(|| answer(false)));
    *wants_focus |= answer.is_some();
    answer
}
