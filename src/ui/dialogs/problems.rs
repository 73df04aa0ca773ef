//! The list of what is wrong with a book: to look through, and before packing what there is.

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::parts::{buttons, heading, list_row};
use crate::book::{PageIndex, Problem, ProblemKind};
use crate::display::shortened;
use crate::reader::Spot;
use crate::session::Answer;
use crate::ui::ActiveBook;
use crate::ui::widgets::controls::named;
use crate::ui::widgets::theme::Palette;

const ROW_PT: f32 = 28.0;

pub fn show(ui: &mut Ui, most_height: f32, book: &ActiveBook) -> Option<Answer> {
    let problems = book.problems.all();
    heading(ui, "Problems");
    ui.weak(if problems.is_empty() {
        "Nothing is wrong with the pages that have been read so far."
    } else {
        "Found in listing the book, and in the pages that have been read so far."
    });
    let index = list(ui, most_height, problems, book).and_then(|problem| index_of(problem, book));

    let mut choices = vec![("Close", Answer::Cancel)];
    if problems.iter().any(|problem| problem.kind == ProblemKind::Changed) {
        choices.push(("Review changed pages", Answer::ReviewChanges));
    }
    if problems.iter().filter_map(|problem| problem.page).any(|page| book.is_missing(page)) {
        choices.push(("Remove missing pages", Answer::RemoveMissingPages));
    }
    buttons(ui, &choices).or(index.map(|index| Answer::GoTo(Spot::top_of(book.position_of(index)))))
}

pub fn ask_about_packing(ui: &mut Ui, most_height: f32, problems: &[Problem], book: &ActiveBook) -> Option<Answer> {
    heading(ui, "The packed book would be incomplete");
    ui.label("Nothing has been written. If you pack what there is, keep the originals.");
    list(ui, most_height, problems, book);
    buttons(ui, &[("Cancel", Answer::Cancel), ("Pack what there is", Answer::Yes)])
}

fn index_of(problem: &Problem, book: &ActiveBook) -> Option<PageIndex> {
    let id = problem.page?;
    book.book().pages.iter().position(|page| page.id == id).map(PageIndex)
}

/// Where in the book a problem lies, or nothing for one that is of no page.
fn place_of(problem: &Problem, book: &ActiveBook) -> String {
    match index_of(problem, book) {
        Some(index) if book.book()[index].is_hidden => "Hidden page".into(),
        Some(index) => format!("Page {}", book.page_name(book.position_of(index))),
        None => String::new(),
    }
}

/// Returns the problem that was clicked.
fn list<'a>(ui: &mut Ui, most_height: f32, problems: &'a [Problem], book: &ActiveBook) -> Option<&'a Problem> {
    let palette = Palette::of(ui.visuals());
    let height = (problems.len() as f32 * ROW_PT).min(most_height - 40.0).max(0.0);
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.show_rows(ui, ROW_PT, problems.len(), |ui, visible| {
        for problem in &problems[visible] {
            let icon = if problem.kind.is_loss() {
                (Icon::TriangleAlert, palette.warning)
            } else {
                (Icon::Info, palette.quiet_text)
            };
            let text = shortened(&problem.to_string()).into_owned();
            let (rect, response) =
                ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_PT), egui::Sense::click());
            if response.hovered() || response.has_focus() {
                ui.painter().rect_filled(rect, 6.0, palette.raised);
            }
            let place = place_of(problem, book);
            let response = list_row(ui, response, rect.shrink2(egui::vec2(10.0, 0.0)), icon, &text, &place);
            let name = if place.is_empty() { text } else { format!("{place}, {text}") };
            if named(response, &name, None).clicked() {
                clicked = Some(problem);
            }
        }
    });
    clicked
}
