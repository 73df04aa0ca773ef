//! One frame's scene, and its way into egui's render pass. egui measures in points and the scene in pixels.

use eframe::egui::{self, Color32};
use eframe::egui_wgpu::{self, CallbackResources, ScreenDescriptor};
use glam::Vec2;

use super::page_quads::Miniature;
use super::theme::Palette;
use crate::geometry::{Rect, fit};
use crate::library::Settings;
use crate::loader::Want;
use crate::picture::Picture;
use crate::reader::Spot;
use crate::render::{Layer, Quad, Renderer, Scene, Texture};
use crate::ui::ActiveBook;

const NIGHT_BRIGHTNESS: f32 = 0.55;
const GUTTER_PT: f32 = 34.0;

/// What a frame draws with Riffle's own renderer, and the pictures that it asks for.
pub struct Canvas {
    pub scene: Scene,
    pub wants: Vec<Want>,
    pub palette: Palette,
    pub pixels_per_point: f32,
    pub now_s: f64,
    pub is_animated: bool,
    pub has_sparkles: bool,
    /// The least time between the frames of a motion.
    pub shortest_frame_s: f64,
    /// Held for the scene, so that its lower layer lies under whatever egui paints.
    slot: egui::layers::ShapeIdx,
}

/// A page's picture that a dialog has left room for.
#[derive(Clone, Copy)]
pub struct DialogPicture {
    pub spot: Spot,
    pub room: egui::Rect,
    pub clip: egui::Rect,
}

impl Canvas {
    pub fn new(ui: &egui::Ui, settings: &Settings, is_animated: bool, shortest_frame_s: f64) -> Self {
        let scene = Scene {
            brightness: if settings.night { NIGHT_BRIGHTNESS } else { 1.0 },
            gutter_px: f32::from(settings.gutter_shade) * GUTTER_PT * ui.pixels_per_point(),
            ..Scene::default()
        };
        Self {
            scene,
            wants: Vec::new(),
            palette: Palette::of(ui.visuals()),
            pixels_per_point: ui.pixels_per_point(),
            now_s: ui.input(|input| input.time),
            is_animated,
            has_sparkles: settings.sparkles && is_animated,
            shortest_frame_s,
            slot: ui.painter().add(egui::Shape::Noop),
        }
    }

    pub fn pixel(&self, position: egui::Pos2) -> Vec2 {
        Vec2::new(position.x, position.y) * self.pixels_per_point
    }

    pub fn pixels(&self, rect: egui::Rect) -> Rect {
        pixels(rect, self.pixels_per_point)
    }

    pub fn points(&self, rect: Rect) -> egui::Rect {
        let [left, top, right, bottom] = rect.to_array().map(|pixels| pixels / self.pixels_per_point);
        egui::Rect::from_min_max(egui::pos2(left, top), egui::pos2(right, bottom))
    }

    /// A masked rectangle of one colour.
    pub fn block(&mut self, rect: Rect, colour: Color32) {
        self.scene.cards.push(Quad::solid(rect, colour.to_array()));
    }

    pub fn draw_in_dialog(&mut self, book: &ActiveBook, picture: DialogPicture) {
        let room = self.pixels(picture.room);
        let miniature = Miniature::new(book, picture.spot, room.size());
        let quads = miniature.draw(self, book, room.centre() - miniature.size() / 2.0, self.pixels(picture.clip));
        self.scene.foreground.extend(quads);
    }

    pub fn draw_cover_in_dialog(&mut self, cover: Option<&Texture>, room: egui::Rect) {
        let room = self.pixels(room);
        let quad = |cover: &Texture| Quad::picture(Rect::new(room.min, fit(cover.size(), room.size())), cover);
        self.scene.foreground.extend(cover.map(quad));
    }

    pub fn paint(self, ui: &egui::Ui) {
        let callback = |paint| egui_wgpu::Callback::new_paint_callback(ui.ctx().viewport_rect(), paint);
        if !self.scene.foreground.is_empty() {
            let over_dialogs = egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("foreground"));
            ui.ctx().layer_painter(over_dialogs).add(callback(Paint::Later(Layer::AboveDialogs)));
        }
        ui.painter().set(self.slot, callback(Paint::First(self.scene.into())));
        ui.painter().add(callback(Paint::Later(Layer::AboveControls)));
    }
}

pub fn egui_image(picture: &Picture) -> egui::ColorImage {
    egui::ColorImage::from_rgba_premultiplied(picture.size().as_usizevec2().into(), &picture.pixels)
}

/// On whole pixels.
pub fn pixels(rect: egui::Rect, pixels_per_point: f32) -> Rect {
    let [min, max] = [rect.min, rect.max].map(|corner| (Vec2::new(corner.x, corner.y) * pixels_per_point).round());
    Rect { min, max }
}

/// Asks for a frame after `delay_s`. egui would paint twice for a delay of none.
pub fn repaint_after(ctx: &egui::Context, delay_s: f64) {
    ctx.request_repaint_after(std::time::Duration::from_secs_f64(delay_s.max(1e-9)));
}

/// egui prepares every callback before it paints any, so the first carries the scene for all.
enum Paint {
    First(Box<Scene>),
    Later(Layer),
}

impl egui_wgpu::CallbackTrait for Paint {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        if let (Self::First(scene), Some(renderer)) = (self, resources.get_mut::<Renderer>()) {
            renderer.prepare(scene, screen.size_in_pixels.into());
        }
        Vec::new()
    }

    fn paint(&self, _: egui::PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        if let Some(renderer) = resources.get::<Renderer>() {
            renderer.paint(pass, if let Self::Later(layer) = *self { layer } else { Layer::BelowControls });
        }
    }
}
