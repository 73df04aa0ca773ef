//! The application: what is open, and the course of one frame.

mod books;
mod execute;
mod screens;
mod startup;
mod writing;

use std::sync::mpsc;

use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use super::canvas::{self, Canvas};
use super::chrome::{Chrome, Needs, Panels};
use super::desk::Desk;
use super::keyboard::Keyboard;
use super::keymap::Keymap;
use super::notices::Notices;
use super::overview::Overview;
use super::sheets::Sheet;
use super::shelf::Shelf;
use super::strip::Strip;
use super::theme::{self, Palette};
use super::wheel::Echoes;
use crate::loader::Wake;
use crate::reader::{Reader, Surroundings};
use crate::render::{Renderer, Uploader};
use crate::store::{self, Settings, Store};
use books::Books;
pub use startup::{Launch, Startup};
use writing::Writing;

const BRIGHTNESS_UNDER_SHEET: f32 = 0.5;

pub struct App {
    store: Store,
    keymap: Keymap,
    books: Books,
    screen: Screen,
    /// The folder that was last opened as a shelf, and its books.
    series: Option<(std::path::PathBuf, Vec<std::path::PathBuf>)>,
    sheet: Option<Sheet>,
    writing: Writing,
    notices: Notices,
    warnings: mpsc::Receiver<String>,
    chrome: Chrome,
    echoes: Echoes,
    keyboard: Keyboard,
    surroundings: Surroundings,
    is_still: bool,
    /// Asked for at launch, and not yet passed on: Weston ends a window that asks before it has been drawn.
    owes_fullscreen: bool,
    gpu: Gpu,
    wake: Wake,
    open_book: super::restart::OpenBook,
    /// What the window's title bar says.
    title: String,
}

enum Screen {
    Book(Box<BookScreen>),
    Overview(Box<Overview>),
    Shelf(Box<Shelf>),
}

#[derive(Default)]
struct BookScreen {
    desk: Desk,
    strip: Strip,
    has_loupe: bool,
}

struct Gpu {
    state: RenderState,
    uploader: Uploader,
    warmth: Warmth,
}

enum Warmth {
    Cold,
    Due,
    Warm,
}

impl App {
    pub fn new(ctx: &egui::Context, gpu: &RenderState, startup: Startup) -> Self {
        let Startup { launch, store, opening, surroundings, context, wake, warnings, open_book, .. } = startup;
        context.get_or_init(|| ctx.clone());
        theme::install(ctx);
        theme::choose(ctx, store.settings.get().theme);
        let renderer = Renderer::new(&gpu.device, &gpu.queue, gpu.target_format);
        let uploader = renderer.uploader().clone();
        gpu.renderer.write().callback_resources.insert(renderer);
        Self {
            keymap: Keymap::new(&store.settings.get().keys),
            screen: match opening {
                Some(_) => Screen::Book(Box::default()),
                None => Screen::Shelf(Shelf::of_recent(store.library.get(), &wake).into()),
            },
            books: Books::starting_with(opening),
            store,
            sheet: None,
            series: None,
            writing: Writing::new(launch.has_dialogs),
            notices: Notices::default(),
            warnings,
            chrome: Chrome::default(),
            echoes: Echoes::default(),
            keyboard: Keyboard::default(),
            surroundings,
            is_still: launch.is_still,
            owes_fullscreen: launch.is_fullscreen,
            gpu: Gpu { state: gpu.clone(), uploader, warmth: Warmth::Cold },
            wake,
            open_book,
            title: String::new(),
        }
    }

    pub fn reader(&self) -> Option<&Reader> {
        self.books.reading.as_ref().map(|reading| &reading.reader)
    }

    /// Whether no thread is at work for the window.
    pub fn is_idle(&self) -> bool {
        let is_shelf_idle = if let Screen::Shelf(shelf) = &self.screen { shelf.is_idle() } else { true };
        is_shelf_idle && self.books.is_idle() && self.writing.is_idle() && !self.writing.is_asking()
    }

    fn settings(&self) -> &Settings {
        self.store.settings.get()
    }

    fn is_animated(&self) -> bool {
        self.settings().animation && !self.is_still
    }

    fn lay_out(&mut self, ctx: &egui::Context) -> Panels {
        let is_reading = matches!(self.screen, Screen::Book(_)) && self.books.reading.is_some();
        let needs = Needs {
            has_strip: self.settings().strip,
            is_immersed: is_reading && is_fullscreen(ctx),
            is_calling: self.reader().is_some_and(Reader::is_against_end) && self.books.neighbours[1].is_some(),
            is_animated: self.is_animated(),
        };
        let panels = self.chrome.panels(ctx, &needs);
        let speeds = Settings::TURN_SPEEDS;
        self.surroundings = Surroundings {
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
        let answer = sheet.show(ctx, &mut self.store.settings, &self.keymap);
        if matches!(sheet, Sheet::Keys(_)) {
            self.keymap = Keymap::new(&self.settings().keys);
        }
        if let Some(answer) = answer {
            self.sheet = None;
            self.take_answer(ctx, answer);
            ctx.request_repaint();
        }
    }

    fn keep_window_up_to_date(&mut self, ctx: &egui::Context) {
        theme::choose(ctx, self.settings().theme);
        let title =
            self.books.reading.as_ref().map_or("Riffle".into(), |it| format!("{} – Riffle", it.book().metadata.title));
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
        let (size, before) = (ctx.content_rect().size().into(), self.settings().window);
        // A maximised window goes back to the size that it had.
        let window = store::Window {
            size: if maximised { before.size } else { size },
            maximised,
            scale: ctx.pixels_per_point(),
        };
        if window != before && !is_fullscreen(ctx) {
            self.store.settings.change(move |settings| settings.window = window);
        }
    }

    /// Once the first page is up and a turn could come, has the driver compile what a turn needs.
    fn warm_up(&mut self, ctx: &egui::Context) {
        let may_turn = self.is_animated() || ctx.input(|input| input.pointer.is_moving());
        let has_page =
            self.books.reading.as_ref().is_some_and(|reading| reading.loader.has_answer(reading.current_page().id));
        match self.gpu.warmth {
            // The frame that first shows the page is not to wait for the compiler.
            Warmth::Cold if may_turn && has_page => {
                self.gpu.warmth = Warmth::Due;
                canvas::repaint_after(ctx, 0.0);
            }
            Warmth::Due => {
                self.gpu.warmth = Warmth::Warm;
                self.gpu.state.renderer.write().callback_resources.get_mut().map(Renderer::warm_up);
            }
            Warmth::Cold | Warmth::Warm => {}
        }
    }
}

fn is_fullscreen(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.viewport().fullscreen == Some(true))
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        let now_s = input.time.unwrap_or_default();
        input.events.retain(|event| !self.echoes.is_echo(event, now_s));
        let is_reading = self.sheet.is_none() && self.writing.is_idle() && !ctx.any_popup_open();
        self.keyboard.take(ctx, &mut input.events, is_reading.then_some(&self.keymap));
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.warnings.try_iter().for_each(|warning| self.notices.warn(warning));
        self.follow_books(ctx);
        self.follow_writing(ctx);
        self.show_sheet(ctx);
        let had_sheet = self.sheet.is_some();
        let mut canvas = Canvas::new(ui, self.is_animated(), self.settings().sparkles);
        let mut panels = self.lay_out(ctx);
        if let Some(reading) = &mut self.books.reading {
            reading.advance(canvas.now_s, self.surroundings, &self.gpu.uploader);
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
        self.books.remember(&mut self.store.library);
        self.keep_window_up_to_date(ctx);
        self.warm_up(ctx);
        if self.keyboard.needs_frame() || self.sheet.is_some() && !had_sheet {
            canvas::repaint_after(ctx, 0.0);
        }
    }

    /// The desk is the clear colour: painting it would cost a software renderer more than the book does.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        Palette::of(visuals).desk.to_normalized_gamma_f32()
    }
}
