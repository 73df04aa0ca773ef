//! The home screen's dialogs: a book's details, renaming it, and adding it to a list.

use eframe::egui::{self, Ui};

use super::parts::{buttons, field, focus_once, heading, is_entered};
use crate::display::counted;
use crate::library::{Entry, Status};
use crate::session::{Answer, BookInfo, Command, LibraryCommand, NameForm};
use crate::ui::widgets::cards::PICTURE_ROOM_PT;
use crate::ui::widgets::text::{self, Typesetter};
use crate::ui::widgets::theme::{self, Palette};

const NAMES_PT: f32 = 82.0;

/// Returns the answer, and the room that is left for the cover.
pub fn about(ui: &mut Ui, most_height: f32, details: &BookInfo) -> (Option<Answer>, egui::Rect) {
    let BookInfo { entry, counts: (books, unread), .. } = details;
    let naming = &entry.naming;
    let is_one = *books == 1;
    let about = details.about.clone().unwrap_or_default();
    let status = match entry.state.status {
        _ if !is_one => format!("{}, {unread} not finished", counted(*books, "book")),
        Status::Reading => format!("Reading, at page {}", entry.state.page + 1),
        Status::Read => "Read".into(),
        Status::Unread => "Unread".into(),
    };
    let mut facts = about.people.clone();
    let others = [
        ("Publisher", about.publisher.clone()),
        ("Year", naming.year.map(|year| year.to_string()).unwrap_or_default()),
        ("Tags", about.tags.join(", ")),
        ("Pages", if is_one && entry.pages > 0 { entry.pages.to_string() } else { String::new() }),
        ("Status", status),
        ("Lists", if is_one { entry.state.lists.join(", ") } else { String::new() }),
        ("File", if is_one { entry.path.to_path().display().to_string() } else { String::new() }),
        ("Problem", about.problem.clone()),
    ];
    facts.extend(others.map(|(name, text)| (name.into(), text)));
    facts.retain(|(_, text)| !text.is_empty());

    let row = ui.horizontal_top(|ui| {
        let (room, _) = ui.allocate_exact_size(PICTURE_ROOM_PT, egui::Sense::hover());
        ui.add_space(10.0);
        ui.vertical(|ui| {
            let palette = Palette::of(ui.visuals());
            let title = if is_one { naming.label() } else { naming.series_label() };
            let lines = Typesetter { ui, font: theme::strong_font(19.0), colour: palette.text }
                .paragraph(&title, ui.available_width());
            text::label(ui, lines, &title);
            egui::ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height).show(ui, |ui| {
                let subtitle = if is_one { &*naming.subtitle } else { "" };
                for paragraph in
                    [subtitle].into_iter().chain(about.summary.lines()).filter(|text| !text.trim().is_empty())
                {
                    text::wrapped(ui, paragraph);
                }
                ui.add_space(4.0);
                ui.spacing_mut().item_spacing.y = 4.0;
                for (name, text) in &facts {
                    fact(ui, name, text);
                }
            });
        });
        room
    });
    (buttons(ui, &[("Open", Answer::Yes), ("Close", Answer::Cancel)]), row.inner)
}

fn fact(ui: &mut Ui, name: &str, text: &str) {
    ui.horizontal_top(|ui| {
        let name = ui.weak(name);
        ui.add_space((NAMES_PT - name.rect.width()).max(0.0));
        text::wrapped(ui, text);
    });
}

pub fn rename(
    ui: &mut Ui,
    entries: &[Entry],
    form: &NameForm,
    wants_focus: &mut bool,
    edits: &mut Vec<Command>,
) -> Option<Answer> {
    let is_one = entries.len() == 1;
    heading(
        ui,
        &if is_one { "Rename this book".into() } else { format!("Rename the series of {} books", entries.len()) },
    );
    ui.weak("This changes how the library lists it, and no file.");
    let mut typed = form.clone();
    let mut is_done = false;
    egui::Grid::new("correction").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
        let fields = [
            ("Series", &mut typed.series),
            ("Volume", &mut typed.volume),
            ("Number", &mut typed.number),
            ("Subtitle", &mut typed.title),
        ];
        for (name, text) in fields.into_iter().take(if is_one { 4 } else { 1 }) {
            let label = ui.weak(name);
            let response = field(ui, ui.scope_id().with(name), text, "", false).labelled_by(label.id);
            focus_once(ui, &response, wants_focus);
            is_done |= is_entered(&response);
            ui.end_row();
        }
    });
    if typed != *form {
        edits.push(Command::Library(LibraryCommand::TypeName(typed)));
    }
    let mut choices = vec![("Save", Answer::Yes), ("Cancel", Answer::Cancel)];
    if entries.iter().any(|entry| entry.state.correction.is_some()) {
        choices.push(("Reset the name", Answer::No));
    }
    buttons(ui, &choices).or(is_done.then_some(Answer::Yes))
}

/// The lists that there are, under the prompt for a new one. Returns the one that was chosen.
pub fn known_lists<'a>(ui: &mut Ui, lists: impl Iterator<Item = &'a String>) -> Option<Answer> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for name in lists {
            let line = Typesetter::body(ui).line(name, 200.0);
            let button =
                crate::ui::widgets::controls::named(ui.add(egui::Button::new(line)), &format!("Add to {name}"), None);
            chosen = button.clicked().then(|| Answer::Text(name.clone())).or(chosen.take());
        }
    });
    chosen
}
