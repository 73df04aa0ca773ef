//! The sheets that come up over the book, one at a time.

mod contents;
mod details;
mod keys;
mod prompt;
mod settings;

use eframe::egui::{self, Align, Key, Layout, Ui};

use super::controls::primary_button;
use super::errand::{Order, Purpose};
use super::keymap::Keymap;
use super::opening::Request;
use super::theme::Palette;
use crate::book::Metadata;
use crate::store::{Settings, Stored};
pub use contents::Contents;
pub use details::Details;
pub use prompt::{Prompt, Question};

pub enum Sheet {
    Message {
        title: String,
        text: String,
    },
    Prompt(Prompt),
    Replace(Order),
    /// Some pages no longer match their recorded hashes.
    Rehash(Order, String),
    Unsaved,
    Contents(Contents),
    Details(Details),
    Settings,
    /// With the name of the command that waits for a new key.
    Keys(Option<&'static str>),
}

/// How a sheet was closed.
pub enum Answer {
    Nothing,
    GoTo(usize),
    Open(Request),
    Path(Purpose, std::path::PathBuf),
    Chapter(String),
    Write(Order),
    Details { metadata: Metadata, saves: bool },
    SaveAndLeave,
    Leave,
}

impl Sheet {
    pub fn show(&mut self, ctx: &egui::Context, settings: &mut Stored<Settings>, keymap: &Keymap) -> Option<Answer> {
        let modal = modal(ctx, egui::Id::unique(("sheet", std::mem::discriminant(self)))).show(ctx, |ui| {
            let room = ctx.content_rect().size() - egui::vec2(70.0, 190.0);
            ui.set_width(room.x.min(if matches!(self, Self::Keys(_)) { 1000.0 } else { 420.0 }).max(1.0));
            match self {
                Self::Message { title, text } => ask(ui, title, text, &["Close"]).map(|_| Answer::Nothing),
                Self::Prompt(prompt) => prompt.show(ui),
                Self::Replace(order) => {
                    let text = format!("{} already exists with other contents.", order.path.display());
                    ask(ui, "Replace the file?", &text, &["Cancel", "Replace"]).map(|choice| agreed(choice, order))
                }
                Self::Rehash(order, text) => {
                    ask(ui, "Some pages have changed", text, &["Keep the old hashes", "Accept the changes"])
                        .map(|choice| agreed(choice, order))
                }
                Self::Unsaved => {
                    let choice = ask(
                        ui,
                        "Save the arrangement?",
                        "This book has changes that are not saved.",
                        &["Save", "Discard", "Cancel"],
                    );
                    [Answer::SaveAndLeave, Answer::Leave, Answer::Nothing].into_iter().nth(choice?)
                }
                Self::Contents(contents) => contents.show(ui, room.y),
                Self::Details(details) => details.show(ui),
                Self::Settings => settings::show(ui, settings),
                Self::Keys(remapping) => keys::show(ui, room.y, remapping, settings, keymap),
            }
        });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Nothing))
    }
}

/// The scene dims itself: egui's own backdrop would cost a software renderer 40 ms a frame.
fn modal(ctx: &egui::Context, id: egui::Id) -> egui::Modal {
    egui::Modal::new(id)
        .frame(egui::Frame::window(&ctx.global_style()).inner_margin(22))
        .backdrop_color(egui::Color32::TRANSPARENT)
}

fn agreed(choice: usize, order: &Order) -> Answer {
    if choice == 1 { Answer::Write(order.clone()) } else { Answer::Nothing }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.heading(title);
    ui.add_space(6.0);
}

fn ask(ui: &mut Ui, title: &str, text: &str, choices: &[&str]) -> Option<usize> {
    heading(ui, title);
    ui.label(text);
    buttons(ui, choices)
}

/// The first choice is the one that Enter gives, and stands at the right.
fn buttons(ui: &mut Ui, choices: &[&str]) -> Option<usize> {
    ui.add_space(10.0);
    let row = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 28.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            let mut button =
                |(index, text): (usize, &&str)| if index == 0 { primary_button(ui, text) } else { ui.button(*text) };
            choices.iter().enumerate().map(|choice| button(choice).clicked()).collect::<Vec<_>>()
        },
    );
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    row.inner.iter().position(|&is_clicked| is_clicked).or(is_entered.then_some(0))
}

fn complaint(ui: &mut Ui, text: &str) {
    ui.colored_label(Palette::of(ui.visuals()).warning, text);
}

fn field(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).margin(egui::vec2(8.0, 6.0)).desired_width(f32::INFINITY)
}

fn focus_once(ui: &Ui, field: &egui::Response, wants_focus: &mut bool) {
    // A sheet's first pass only measures it, and focus given then is lost.
    if !ui.is_sizing_pass() && std::mem::take(wants_focus) {
        field.request_focus();
    }
}

/// A labelled row of a two-column grid, with one of a few values chosen.
fn choice_row<T: PartialEq + Copy>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    ui.weak(label);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        choices.iter().for_each(|&(choice, name)| drop(ui.selectable_value(value, choice, name)));
    });
    ui.end_row();
}

/// The sheet of a job that takes a while. Returns whether it was cancelled.
pub fn progress(ctx: &egui::Context, title: &str, (done, total): (usize, usize)) -> bool {
    let modal = modal(ctx, egui::Id::unique("progress")).show(ctx, |ui| {
        ui.set_width(360.0);
        heading(ui, title);
        ui.add(egui::ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(6.0));
        ui.weak(format!("{done} of {total} pages"));
        buttons(ui, &["Cancel"]).is_some()
    });
    modal.inner || ctx.input(|input| input.key_pressed(Key::Escape))
}
