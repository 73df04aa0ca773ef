//! Scrolling a long list along one axis: by wheel, by drag with inertia, and by a bar.
//!
//! egui's own scroll area positions in `f32`, which is too coarse at the end of 100,000 thumbnails.

use std::ops::Range;

use eframe::egui::{self, Rect, Sense, Ui};
use glam::Vec2;

use super::canvas::{Canvas, repaint_after};
use crate::reader::Glide;
use crate::render::Mask;
use crate::ui::input::wheel;

const SOFT_PT: f32 = 44.0;
const BAR_PT: f32 = 11.0;
const SHORTEST_HANDLE_PT: f32 = 36.0;

/// How far a list is scrolled, and how it is still moving.
#[derive(Default)]
pub struct Scroller {
    /// In points.
    pub offset: f64,
    glide: Glide,
    last_s: f64,
}

/// Where a list shows, which way it runs, and how long it is in points.
#[derive(Clone, Copy)]
pub struct Track {
    pub viewport: Rect,
    /// The unit vector towards later items.
    pub onward: egui::Vec2,
    pub content: f64,
}

impl Track {
    fn view(self) -> f32 {
        self.viewport.size().dot(self.onward).abs()
    }

    fn most(self) -> f64 {
        (self.content - f64::from(self.view())).max(0.0)
    }
}

impl Scroller {
    pub fn push(&mut self, distance: f32) {
        self.glide.push(Vec2::X * distance);
    }

    /// Scrolls as little as brings `span` of the content into view, or to centre it.
    pub fn reveal(&mut self, track: Track, span: Range<f64>, centres: bool, is_instant: bool) {
        let view = f64::from(track.view());
        let target = if centres {
            (span.start + span.end - view) / 2.0
        } else {
            self.offset.max(span.end - view).min(span.start)
        };
        let target = target.clamp(0.0, track.most());
        // Only the last of a long way is animated: all of it would ask for thumbnails that nobody sees.
        let animated = if is_instant { 0.0 } else { (target - self.offset).clamp(-view / 2.0, view / 2.0) };
        self.offset = target - animated;
        self.glide = Glide::default();
        self.push(animated as f32);
    }

    /// Call this before the items are added, so that they get clicks and it gets drags.
    pub fn update(&mut self, ui: &Ui, canvas: &Canvas, track: Track, name: &str) {
        let area = ui.interact(track.viewport, ui.scope_id().with(name), Sense::DRAG);
        area.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ScrollView, true, name));
        if area.contains_pointer() {
            for roll in wheel::rolls(ui.ctx()) {
                let distance = roll.points.y + roll.points.x * track.onward.x;
                if roll.is_notched { self.push(1.6 * distance) } else { self.offset += f64::from(distance) }
            }
        }
        if area.is_pointer_button_down_on() {
            self.glide = Glide::default();
        }
        self.offset -= f64::from(area.drag_delta().dot(track.onward));
        if area.drag_stopped() && canvas.is_animated {
            self.glide.fling(Vec2::X * -ui.input(|input| input.pointer.velocity()).dot(track.onward));
        }
        let elapsed_s = (canvas.now_s - std::mem::replace(&mut self.last_s, canvas.now_s)).clamp(0.0, 0.05) as f32;
        let wanted =
            self.offset + f64::from(self.glide.advance(if canvas.is_animated { elapsed_s } else { f32::INFINITY }).x);
        self.offset = wanted.clamp(0.0, track.most());
        if self.offset != wanted {
            self.glide = Glide::default();
        }
        if self.glide.is_moving() {
            repaint_after(ui.ctx(), 0.0);
        }
    }

    /// An end with nothing more to scroll to does not dim its thumbnail.
    pub fn mask(&self, canvas: &Canvas, track: Track) -> Mask {
        let [before, after] =
            [self.offset, track.most() - self.offset].map(|left| (left as f32).min(SOFT_PT) * canvas.pixels_per_point);
        let soft_px = match track.onward.x {
            1.0 => [before, 0.0, after, 0.0],
            -1.0 => [after, 0.0, before, 0.0],
            _ => [0.0, before / 2.0, 0.0, after / 2.0],
        };
        Mask { rect: canvas.pixels(track.viewport), soft_px }
    }

    /// Call this after the items are added, so that it lies over them.
    pub fn bar(&mut self, ui: &Ui, canvas: &Canvas, track: Track) {
        if track.most() == 0.0 {
            return;
        }
        let viewport = track.viewport;
        let along = track.onward.abs();
        let across = egui::Vec2::splat(1.0) - along;
        let rail =
            Rect::from_min_max(viewport.min + across * (viewport.size() - egui::Vec2::splat(BAR_PT)), viewport.max)
                .shrink2(along * 12.0);
        let length = rail.size().dot(along).max(SHORTEST_HANDLE_PT + 1.0);
        let handle =
            (length * (f64::from(track.view()) / track.content) as f32).clamp(SHORTEST_HANDLE_PT, length - 1.0);
        let centre_at =
            |offset: f64| rail.center() + track.onward * (length - handle) * ((offset / track.most()) as f32 - 0.5);

        let response = ui.interact(rail, ui.scope_id().with("bar"), Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ScrollBar, true, "Scroll bar"));
        if let Some(pointer) = response.interact_pointer_pos() {
            let from_handle = (pointer - centre_at(self.offset)).dot(track.onward);
            let step =
                if from_handle.abs() > handle / 2.0 { from_handle } else { response.drag_delta().dot(track.onward) };
            self.offset = (self.offset + f64::from(step / (length - handle)) * track.most()).clamp(0.0, track.most());
            self.glide = Glide::default();
        }
        let is_lit = response.hovered() || response.dragged();
        let (thickness, colour) = if is_lit { (6.0, canvas.palette.quiet_text) } else { (3.0, canvas.palette.hover) };
        ui.painter().rect_filled(
            Rect::from_center_size(centre_at(self.offset), along * handle + across * thickness),
            3.0,
            colour,
        );
    }
}
