//! The window as the desktop sees it: its title and size, full screen, dropped files, the clipboard and file dialogs.

use eframe::egui::{self, ViewportCommand};

use super::file_dialog;
use crate::display::{shortened, with_number};
use crate::library::{SettingChange, WindowState};
use crate::session::{Command, Dialog, Effect, Picked};
use crate::ui::Session;
use crate::ui::widgets::canvas::egui_image;
use crate::work::{Task, Wake};

/// What the desktop has been told, or is being asked.
pub struct Shell {
    title: String,
    /// Asked for at launch, and not yet passed on: Weston ends a window that asks before it has been drawn.
    owes_fullscreen: bool,
    file_dialog: Option<Task<Picked>>,
    opening: Option<Task<std::io::Result<()>>>,
    wake: Wake,
}

pub fn is_fullscreen(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.viewport().fullscreen == Some(true))
}

impl Shell {
    pub fn new(starts_fullscreen: bool, wake: Wake) -> Self {
        Self { title: String::new(), owes_fullscreen: starts_fullscreen, file_dialog: None, opening: None, wake }
    }

    /// What the user has done outside the window.
    pub fn commands(&mut self, ctx: &egui::Context, session: &Session) -> Vec<Command> {
        let mut commands = Vec::new();
        if let Some(picked) = self.file_dialog.as_ref().and_then(Task::take_result) {
            self.file_dialog = None;
            commands.push(Command::PathPicked(picked));
        }
        if let Some(Err(error)) = self.opening.as_ref().and_then(Task::take_result) {
            commands.push(Command::Warn(format!("The link cannot be opened: {error}")));
        }
        // A file that is dropped on a form is more likely a slip than a wish to leave it.
        if !session.dialog().is_some_and(|open| matches!(open.dialog, Dialog::EditDetails(_))) {
            let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
            commands.extend(dropped.map(Command::Open));
        }
        commands
    }

    pub fn carry_out(&mut self, ctx: &egui::Context, effect: Effect) {
        match effect {
            Effect::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Effect::SetFullscreen(is_on) => ctx.send_viewport_cmd(ViewportCommand::Fullscreen(is_on)),
            Effect::Copy(picture) => ctx.copy_image(egui_image(&picture)),
            Effect::CopyText(text) => ctx.copy_text(text),
            Effect::OpenAddress(address) => {
                self.opening = Some(Task::spawn(&self.wake, move || open::that_detached(address)))
            }
            Effect::PickPath(purpose, suggestion) => {
                self.file_dialog = Some(file_dialog::pick(purpose, &suggestion, &self.wake))
            }
        }
    }

    /// Sets the title. Returns the command that records the window's size, if that has changed.
    pub fn sync_window(&mut self, ctx: &egui::Context, session: &Session) -> Option<Command> {
        let book_title = session.book().map(|book| {
            let [name, numbering, subtitle] = book.names().map(|part| shortened(&part).into_owned());
            let label = with_number(&name, &numbering);
            if subtitle.is_empty() { label } else { format!("{label}: {subtitle}") }
        });
        let title = book_title.map_or("Riffle".into(), |title| format!("{title} – Riffle"));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.replace(char::is_control, " ")));
            self.title = title;
        }
        if self.owes_fullscreen && ctx.cumulative_frame_nr() < 2 {
            ctx.request_repaint();
        } else if std::mem::take(&mut self.owes_fullscreen) {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(true));
        }

        let before = session.settings().window;
        let maximised = ctx.input(|input| input.viewport().maximized == Some(true));
        // A maximised window goes back to the size that it had.
        let size = if maximised { before.size } else { ctx.content_rect().size().into() };
        let window = WindowState { size, maximised, scale: ctx.pixels_per_point() };
        (window != before && !is_fullscreen(ctx)).then_some(Command::ChangeSetting(SettingChange::Window(window)))
    }
}
