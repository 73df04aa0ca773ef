//! The course of one frame: take in what has happened, apply the user's input, draw, and apply what was clicked.

use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use super::Session;
use super::dialogs::Dialogs;
use super::input::keyboard::{KeyUse, Keyboard, Pressed, find_id};
use super::platform::{Gpu, Shell, Startup, Termination, is_fullscreen};
use super::screens::{Panels, Screens};
use super::widgets::canvas::{self, Canvas};
use super::widgets::controls::Controls;
use super::widgets::theme::{self, Palette};
use super::widgets::{notices, toolbar};
use crate::loader::Kind;
use crate::reader::{Reader, Viewport};
use crate::session::Command;

const BRIGHTNESS_UNDER_DIALOG: f32 = 0.5;

/// The eframe application. Besides the session it holds only what drawing and input need.
pub struct App {
    session: Session,
    screens: Screens,
    dialogs: Dialogs,
    keyboard: Keyboard,
    shell: Shell,
    gpu: Gpu,
    termination: Termination,
}

impl App {
    pub fn new(ctx: &egui::Context, gpu: &RenderState, startup: Startup) -> Self {
        let Startup { launch, session, context, wake, restart, termination } = startup;
        context.get_or_init(|| ctx.clone());
        theme::install(ctx);
        theme::choose(ctx, session.settings().theme);
        Self {
            keyboard: Keyboard::new(&session.settings().keys),
            session,
            screens: Screens::default(),
            dialogs: Dialogs::default(),
            shell: Shell::new(launch.is_fullscreen, wake),
            gpu: Gpu::new(gpu, restart),
            termination,
        }
    }

    /// For tests and benchmarks, which have no other way to the session.
    pub fn reader(&self) -> Option<&Reader> {
        self.session.book().map(|book| &book.reader)
    }

    /// Whether no thread is at work for the window.
    pub fn is_idle(&self) -> bool {
        self.session.is_idle()
    }

    /// Returns whether there were any.
    fn apply(&mut self, commands: impl IntoIterator<Item = Command>) -> bool {
        let mut has_applied = false;
        for command in commands {
            self.session.apply(command);
            has_applied = true;
        }
        has_applied
    }

    /// Shares out the window, and tells the session how much of it the book has.
    fn lay_out(&mut self, ctx: &egui::Context) -> (Panels, Viewport) {
        let panels = self.screens.lay_out(ctx, &self.session);
        let turn_speed = self.session.settings().turn_speed();
        let viewport = Viewport {
            area: canvas::pixels(panels.stage, ctx.pixels_per_point()),
            pixels_per_point: ctx.pixels_per_point(),
            turn_speed: self.session.is_animated().then_some(turn_speed),
        };
        self.session.set_window(viewport, is_fullscreen(ctx));
        (panels, viewport)
    }

    fn advance(&mut self, ctx: &egui::Context) {
        let now_s = ctx.input(|input| input.time);
        self.session.advance(now_s, |picture| self.gpu.uploader.upload(&picture.pixels));
    }

    /// Applies the input that is to show in this very frame, and returns the layout after it.
    fn take_input(&mut self, ui: &egui::Ui) -> Panels {
        let ctx = ui.ctx();
        let (_, viewport_before) = self.lay_out(ctx);
        self.advance(ctx);

        let from_platform = self.shell.commands(ctx, &self.session);
        self.apply(from_platform);
        let from_dialog = self.dialogs.show(ctx, &self.session, self.keyboard.keymap());
        if self.apply(from_dialog) {
            ctx.request_repaint();
        }
        for Pressed { command, modifiers, is_repeat } in self.keyboard.take_commands() {
            // A key that is held stops at the book's end.
            if is_repeat && matches!(command, Command::Read(action) if self.session.reads_on_to_next_volume(action)) {
                continue;
            }
            let command = self.screens.interpret_key(&self.session, command, modifiers);
            self.session.apply(command);
        }

        let (panels, viewport) = self.lay_out(ctx);
        if viewport != viewport_before {
            self.advance(ctx);
        }
        panels
    }

    fn finish_frame(&mut self, ctx: &egui::Context) {
        let window_change = self.shell.sync_window(ctx, &self.session);
        self.apply(window_change);
        for effect in self.session.take_effects() {
            self.shell.carry_out(ctx, effect);
        }
        theme::choose(ctx, self.session.settings().theme);
        self.keyboard.sync_settings(&self.session.settings().keys);

        if let Some(book) = self.session.book() {
            self.gpu.note_book(book);
            let may_turn = self.session.is_animated() || ctx.input(|input| input.pointer.is_moving());
            self.gpu.warm_up(ctx, may_turn && book.loader.has_answer(book.current_page().id));
        }
        self.termination.end_if_asked(self.session.flusher());
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        let takes_commands = self.session.dialog().is_none() && !self.session.is_writing() && !ctx.any_popup_open();
        let key_use = match self.session.home() {
            _ if !takes_commands => KeyUse::Typing,
            Some(home) => KeyUse::Searching { is_empty: home.query().search.is_empty() },
            None if ctx.memory(|memory| memory.has_focus(find_id())) => KeyUse::Finding,
            None => KeyUse::Commands,
        };
        self.keyboard.take(ctx, &mut input.events, key_use);
    }

    /// Unlike `ui`, this is called for a minimised window too, which is brought back if there is something to ask.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        let must_wait = self.session.has_unsaved_changes() || self.session.is_writing();
        if ctx.input(|input| input.viewport().close_requested()) && must_wait {
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                ctx.send_viewport_cmd(command);
            }
            self.session.apply(Command::Quit);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        let panels = self.take_input(ui);
        let mut canvas =
            Canvas::new(ui, self.session.settings(), self.session.is_animated(), self.gpu.shortest_frame_s());
        let from_screen = self.screens.read_input(ui, &canvas, panels, &self.session);
        self.apply(from_screen);

        let mut controls = Controls::new(&self.session, self.keyboard.keymap());
        self.screens.show(ui, &mut canvas, &mut controls, panels);
        if let Some(rect) = panels.toolbar {
            toolbar::show(ui, rect, &mut controls);
        }
        controls.give(notices::show(ctx, self.session.notices()));
        let clicked = controls.into_commands();
        if let Some((home, (cover, room))) = self.session.home().zip(self.dialogs.cover(&self.session)) {
            canvas.draw_cover_in_dialog(home.covers.get(cover, Kind::Card), room);
        }
        if let Some(book) = self.session.book() {
            canvas.scene.adjustments = book.adjustments();
            for picture in self.dialogs.pictures(&self.session) {
                canvas.draw_in_dialog(book, *picture);
            }
        }
        // Covers that were dimmed on an undimmed ground would look blotched.
        if self.session.dialog().is_some() && self.session.home().is_none() {
            canvas.scene.dimming = BRIGHTNESS_UNDER_DIALOG;
        }
        self.session.request_pictures(std::mem::take(&mut canvas.wants));
        canvas.paint(ui);

        let has_clicked = self.apply(clicked);
        self.finish_frame(ctx);
        if has_clicked || self.keyboard.needs_frame() || !self.dialogs.is_up_to_date(&self.session) {
            canvas::repaint_after(ctx, 0.0);
        }
    }

    /// macOS ends the process after this on Cmd+Q, without dropping anything.
    fn on_exit(&mut self) {
        self.session.flusher()();
    }

    /// The desk is the clear colour: painting it would cost a software renderer more than the book does.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        Palette::of(visuals).desk.to_normalized_gamma_f32()
    }
}
