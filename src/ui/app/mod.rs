//! The application: its parts, and the course of one frame.
//!
//! Each part keeps its own state and reports what happened. The files here only pass that from one part to another.

mod execute;
mod saving;
mod screens;
mod standing;
mod startup;
mod visiting;

use std::path::PathBuf;

use eframe::egui;
use eframe::egui_wgpu::RenderState;

use super::books::Books;
use super::canvas::{self, Canvas};
use super::chrome::{Chrome, Needs, Panels};
use super::gpu::Gpu;
use super::keyboard::Keyboard;
use super::keymap::Keymap;
use super::notices::Notices;
use super::sheets::Sheet;
use super::shelf::Shelf;
use super::shell::{Shell, is_fullscreen};
use super::theme::{self, Palette};
use super::wheel::Echoes;
use super::writing::Writing;
use crate::reader::{Action, Reader, Viewport};
use crate::store::{Settings, Store};
use crate::turn::Way;
use crate::work::Wake;
use screens::Screen;
pub use startup::{Launch, Startup};
use visiting::Departure;

const BRIGHTNESS_UNDER_SHEET: f32 = 0.5;

pub struct App {
    store: Store,
    books: Books,
    writing: Writing,
    /// Where the user was going when asked about unsaved changes.
    departure: Option<Departure>,
    /// The folder that was last opened as a shelf, and its books.
    series: Option<(PathBuf, Vec<PathBuf>)>,

    screen: Screen,
    sheet: Option<Sheet>,
    notices: Notices,
    chrome: Chrome,
    viewport: Viewport,
    is_still: bool,

    keyboard: Keyboard,
    echoes: Echoes,
    shell: Shell,
    gpu: Gpu,
    wake: Wake,
}

impl App {
    pub fn new(ctx: &egui::Context, gpu: &RenderState, startup: Startup) -> Self {
        let Startup { launch, store, opening, viewport, context, wake, warnings, handover, .. } = startup;
        context.get_or_init(|| ctx.clone());
        theme::install(ctx);
        theme::choose(ctx, store.settings.get().theme);
        let mut books = Books::default();
        let screen = match opening {
            Some(opening) => {
                books.expect(opening);
                Screen::Book(Box::default())
            }
            None => Screen::Shelf(Shelf::of_recent(store.library.get(), &wake).into()),
        };
        Self {
            keyboard: Keyboard::new(Keymap::new(&store.settings.get().keys)),
            store,
            books,
            writing: Writing::new(launch.has_dialogs, wake.clone()),
            departure: None,
            series: None,
            screen,
            sheet: None,
            notices: Notices::new(warnings),
            chrome: Chrome::default(),
            viewport,
            is_still: launch.is_still,
            echoes: Echoes::default(),
            shell: Shell::new(launch.is_fullscreen),
            gpu: Gpu::new(gpu, handover),
            wake,
        }
    }

    pub fn reader(&self) -> Option<&Reader> {
        self.books.reading().map(|reading| &reading.reader)
    }

    /// Whether no thread is at work for the window.
    pub fn is_idle(&self) -> bool {
        let is_shelf_idle = if let Screen::Shelf(shelf) = &self.screen { shelf.is_idle() } else { true };
        is_shelf_idle && self.books.is_idle() && !self.writing.is_writing() && !self.writing.is_asking()
    }

    fn settings(&self) -> &Settings {
        self.store.settings.get()
    }

    fn is_animated(&self) -> bool {
        self.settings().animation && !self.is_still
    }

    fn lay_out(&mut self, ctx: &egui::Context) -> Panels {
        let is_reading = matches!(self.screen, Screen::Book(_)) && self.books.reading().is_some();
        let has_next_volume = self.books.neighbour(Way::Forward).is_some();
        let needs = Needs {
            has_strip: self.settings().strip,
            is_immersed: is_reading && is_fullscreen(ctx),
            is_calling: self.reader().is_some_and(Reader::is_against_end) && has_next_volume,
            is_animated: self.is_animated(),
        };
        let panels = self.chrome.panels(ctx, &needs);
        let speeds = Settings::TURN_SPEEDS;
        self.viewport = Viewport {
            area: canvas::pixels(panels.stage, ctx.pixels_per_point()),
            pixels_per_point: ctx.pixels_per_point(),
            turn_speed: needs.is_animated.then(|| self.settings().turn_speed.clamp(*speeds.start(), *speeds.end())),
        };
        panels
    }

    fn show_sheet(&mut self, ctx: &egui::Context) {
        let Some(sheet) = &mut self.sheet else {
            // Or Undo in the next sheet would bring back the last one's text, which may be a password.
            return ctx.data_mut(|data| data.remove_by_type::<egui::text_edit::TextEditState>());
        };
        let answer = sheet.show(ctx, &mut self.store.settings, &self.keyboard.keymap);
        if matches!(sheet, Sheet::Keys(_)) {
            self.keyboard.keymap = Keymap::new(&self.settings().keys);
        }
        if let Some(answer) = answer {
            self.sheet = None;
            self.take_answer(ctx, answer);
            ctx.request_repaint();
        }
    }

    fn finish_frame(&mut self, ctx: &egui::Context) {
        self.books.remember(&mut self.store.library);
        theme::choose(ctx, self.settings().theme);
        let reading = self.books.reading();
        self.shell.keep_up(ctx, reading.map(|it| it.book().metadata.title.as_str()), &mut self.store.settings);
        self.books.whole().into_iter().for_each(|reading| self.gpu.hand_over(reading));
        let may_turn = self.is_animated() || ctx.input(|input| input.pointer.is_moving());
        self.gpu.warm_up(ctx, may_turn && reading.is_some_and(|it| it.loader.has_answer(it.current_page().id)));
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        let now_s = input.time.unwrap_or_default();
        input.events.retain(|event| !self.echoes.is_echo(event, now_s));
        let takes_commands = self.sheet.is_none() && !self.writing.is_writing() && !ctx.any_popup_open();
        self.keyboard.take(ctx, &mut input.events, takes_commands);
    }

    /// Unlike `ui`, this is called for a minimised window too.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.ask_before_closing(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.follow_books(ctx);
        self.follow_writing(ctx);
        self.show_sheet(ctx);
        let had_sheet = self.sheet.is_some();
        let mut canvas = Canvas::new(ui, self.is_animated(), self.settings().sparkles);
        let mut panels = self.lay_out(ctx);
        if let Some(reading) = self.books.reading_mut() {
            if had_sheet && reading.reader.player().is_playing() {
                reading.act(Action::Play);
            }
            reading.advance(canvas.now_s, self.viewport, &self.gpu.uploader);
        }
        for (command, modifiers) in std::mem::take(&mut self.keyboard.commands) {
            self.execute(ctx, command, modifiers);
            panels = self.lay_out(ctx);
        }
        self.show_screen(ui, &mut canvas, panels);
        if self.sheet.is_some() {
            canvas.scene.brightness *= BRIGHTNESS_UNDER_SHEET;
        }
        canvas.paint(ui);
        self.notices.show(ctx);
        self.finish_frame(ctx);
        if self.keyboard.needs_frame() || self.sheet.is_some() && !had_sheet {
            canvas::repaint_after(ctx, 0.0);
        }
    }

    /// The desk is the clear colour: painting it would cost a software renderer more than the book does.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        Palette::of(visuals).desk.to_normalized_gamma_f32()
    }
}
