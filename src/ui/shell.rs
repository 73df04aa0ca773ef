//! The window as the desktop sees it: its title, its size, and full screen.

use eframe::egui::{self, ViewportCommand};

use crate::store::{self, Settings, Stored};

pub struct Shell {
    title: String,
    /// Asked for at launch, and not yet passed on: Weston ends a window that asks before it has been drawn.
    owes_fullscreen: bool,
}

pub fn is_fullscreen(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.viewport().fullscreen == Some(true))
}

impl Shell {
    pub fn new(starts_fullscreen: bool) -> Self {
        Self { title: String::new(), owes_fullscreen: starts_fullscreen }
    }

    pub fn keep_up(&mut self, ctx: &egui::Context, book_title: Option<&str>, settings: &mut Stored<Settings>) {
        let title = book_title.map_or("Riffle".into(), |title| format!("{title} – Riffle"));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.replace(char::is_control, " ")));
            self.title = title;
        }
        if self.owes_fullscreen {
            self.owes_fullscreen = ctx.cumulative_frame_nr() < 2;
            if self.owes_fullscreen {
                ctx.request_repaint()
            } else {
                ctx.send_viewport_cmd(ViewportCommand::Fullscreen(true))
            }
        }
        let maximised = ctx.input(|input| input.viewport().maximized == Some(true));
        let size = ctx.content_rect().size().into();
        let before = settings.get().window;
        // A maximised window goes back to the size that it had.
        let window = store::WindowState {
            size: if maximised { before.size } else { size },
            maximised,
            scale: ctx.pixels_per_point(),
        };
        if window != before && !is_fullscreen(ctx) {
            settings.change(move |settings| settings.window = window);
        }
    }
}
