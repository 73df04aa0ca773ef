//! Scrolling a long list along one axis: by wheel, by drag with inertia, and by a bar.
//!
//! egui's own scroll area positions in `f32`, which is too coarse at the end of 100,000 thumbnails.

use std::ops::Range;

use eframe::egui::{self, Rect, Sense, Ui};
use glam::Vec2;

use super::canvas::{Canvas, repaint_after};
use super::scroll_bar::ScrollBar;
use crate::reader::Glide;
use crate::render::Mask;
use crate::ui::input::wheel;

const SOFT_PT: f32 = 44.0;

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

/// Where something is put that is to be brought into view.
#[derive(Clone, Copy)]
pub enum Placement {
    Centre,
    /// Wherever the least scrolling brings it.
    Nearest,
}

impl Track {
    /// How much of the list is in sight.
    pub fn view(self) -> f32 {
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

    /// Brings `span` of the content into view.
    pub fn reveal(&mut self, track: Track, span: Range<f64>, placement: Placement, is_instant: bool) {
        let view = f64::from(track.view());
        let target = match placement {
            Placement::Centre => (span.start + span.end - view) / 2.0,
            Placement::Nearest => self.offset.max(span.end - view).min(span.start),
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
            repaint_after(ui.ctx(), canvas.shortest_frame_s);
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
    pub fn bar(&mut self, ui: &Ui, track: Track) {
        if track.most() == 0.0 {
            return;
        }
        let in_sight = (f64::from(track.view()) / track.content) as f32;
        let bar =
            ScrollBar { viewport: track.viewport, onward: track.onward, in_sight, share: self.offset / track.most() };
        if let Some(share) = bar.show(ui, "Scroll bar") {
            self.offset = share * track.most();
            self.glide = Glide::default();
        }
    }
}
