//! The whole application under `egui_kittest`, on a real device, with a clock that the caller turns.

use std::time::{Duration, Instant};

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use eframe::egui_wgpu::{RenderState, ScreenDescriptor};
use egui_kittest::Harness;
use glam::UVec2;
use image::RgbaImage;
use riffle::library::Folders;
use riffle::reader::Reader;
use riffle::session::Launch;
use riffle::ui::{App, Startup};

use super::gpu::{self, Target};

pub const FRAME_S: f64 = 1.0 / 60.0;

pub struct Rig {
    pub harness: Harness<'static, App>,
    pub gpu: RenderState,
    /// What the next frame is given.
    pub events: Vec<Event>,
    now_s: f64,
    target: Option<Target>,
}

/// Keeps egui's own textures on the device, so that [`Rig::draw`] can draw any frame.
struct TextureUploads(RenderState);

impl egui_kittest::TestRenderer for TextureUploads {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        let RenderState { device, queue, renderer, .. } = &self.0;
        let mut renderer = renderer.write();
        for (id, changes) in delta.set.drain() {
            for change in changes {
                renderer.update_texture(device, queue, id, &change);
            }
        }
        for id in delta.free.drain() {
            renderer.free_texture(&id);
        }
    }
}

impl Rig {
    pub fn new(launch: Launch, folders: Option<&Folders>, size_pt: [f32; 2], scale: f32) -> Self {
        let gpu = gpu::device();
        let builder = Harness::builder().with_size(size_pt).with_pixels_per_point(scale).with_step_dt(FRAME_S as f32);
        let builder = builder.allow_missing_glyphs().renderer(TextureUploads(gpu.clone()));
        let harness = builder.build_eframe(|context| App::new(&context.egui_ctx, &gpu, Startup::new(launch, folders)));
        let mut rig = Self { harness, gpu, events: Vec::new(), now_s: 10.0, target: None };
        rig.settle();
        rig
    }

    pub fn reader(&self) -> &Reader {
        self.harness.state().reader().expect("an open book")
    }

    /// One frame, `elapsed_s` after the last.
    pub fn step(&mut self, elapsed_s: f64) {
        self.now_s += elapsed_s;
        let mut input =
            egui::RawInput { events: std::mem::take(&mut self.events), time: Some(self.now_s), ..Default::default() };
        let ctx = self.harness.ctx.clone();
        // eframe calls this, and the harness does not.
        eframe::App::raw_input_hook(self.harness.state_mut(), &ctx, &mut input);
        self.harness.input_mut().events.extend(input.events);
        self.harness.input_mut().time = Some(self.now_s);
        self.harness.step();
    }

    /// Waits for the threads, with the clock standing still.
    pub fn load(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        let mut idle_frames = 0;
        while idle_frames < 2 {
            assert!(Instant::now() < deadline, "the threads never finished");
            self.step(0.0);
            idle_frames = if self.harness.state().is_idle() { idle_frames + 1 } else { 0 };
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Lets the threads finish and every motion end.
    pub fn settle(&mut self) {
        for elapsed_s in [FRAME_S, 0.7, 4.0] {
            self.step(elapsed_s);
            self.load();
        }
    }

    /// Presses and releases a key with the next frame.
    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    pub fn move_to(&mut self, position: Pos2) {
        self.events.push(Event::PointerMoved(position));
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.move_to(pos);
        self.events.push(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    pub fn wheel(&mut self, unit: egui::MouseWheelUnit, delta: egui::Vec2, modifiers: Modifiers) {
        self.events.push(Event::MouseWheel {
            unit,
            delta,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers,
        });
    }

    /// A point of the open book, in shares of its width and height.
    pub fn on_book(&self, x: f32, y: f32) -> Pos2 {
        let sheets = self.reader().page_layout().resting.into_iter().map(|placed| placed.sheet);
        let book = sheets.reduce(riffle::geometry::Rect::union).expect("a page");
        ((book.min + book.size() * glam::vec2(x, y)) / self.harness.ctx.pixels_per_point()).to_array().into()
    }

    /// Draws the last frame as the window would, and waits for the GPU.
    pub fn draw(&mut self) -> &Target {
        let ctx = &self.harness.ctx;
        let gpu = &self.gpu;
        let pixels_per_point = ctx.pixels_per_point();
        let size = (glam::Vec2::from(<[f32; 2]>::from(ctx.viewport_rect().size())) * pixels_per_point)
            .round()
            .as_uvec2()
            .max(UVec2::ONE);
        self.target.take_if(|target| target.size != size);
        let target = self.target.get_or_insert_with(|| Target::new(gpu, size));
        let screen = ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point };
        let primitives = ctx.tessellate(self.harness.output().shapes.clone(), pixels_per_point);
        let mut renderer = gpu.renderer.write();
        let mut encoder = target.encoder();
        renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &primitives, &screen);
        let clear = eframe::App::clear_color(self.harness.state(), &ctx.global_style().visuals);
        target.draw(encoder, clear, |pass| renderer.render(pass, &primitives, &screen));
        target
    }

    pub fn picture(&mut self) -> RgbaImage {
        self.draw().pixels()
    }
}
