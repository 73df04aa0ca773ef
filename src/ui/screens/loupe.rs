//! The loupe, which shows what lies around the pointer larger, and from the scan's own detail.

use eframe::egui::{self, Event};
use glam::Vec2;

use crate::geometry::Rect;
use crate::library::{SettingChange, Settings};
use crate::loader::Urgency;
use crate::reader::{PageLayout, PlacedPage};
use crate::render::Quad;
use crate::session::Command;
use crate::ui::ActiveBook;
use crate::ui::input::wheel::Roll;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::page_quads::{quads, want_tiles};

const SIZE_PT: Vec2 = Vec2::new(420.0, 300.0);
/// The factor by which a notch of the wheel changes the power or the size.
const NOTCH: f32 = 1.15;

/// The wheel sets the power, and with Shift, Ctrl or the right button held the size.
pub fn read_wheel(ctx: &egui::Context, settings: &Settings) -> Option<Command> {
    let (notches, resizes) = ctx.input(|input| {
        let is_modified = |event: &Event| matches!(event, Event::MouseWheel { modifiers, .. } if modifiers.any());
        let notches: f32 = input.events.iter().filter_map(Roll::of).map(Roll::notches_away).sum();
        (notches, input.pointer.secondary_down() || input.events.iter().any(is_modified))
    });
    let change = if resizes {
        SettingChange::LoupeScale(settings.loupe_scale() * NOTCH.powf(notches))
    } else {
        SettingChange::LoupePower(settings.loupe_power() * NOTCH.powf(notches))
    };
    (notches != 0.0).then_some(Command::ChangeSetting(change))
}

pub fn draw(canvas: &mut Canvas, book: &ActiveBook, layout: &PageLayout, pointer: Vec2, settings: &Settings) {
    let glass = Rect::snapped_about(pointer, (SIZE_PT * settings.loupe_scale() * canvas.pixels_per_point).round());
    let rim = glass.expand(Vec2::splat((2.0 * canvas.pixels_per_point).round()));
    canvas.scene.overlay.push(Quad::solid(rim, canvas.palette.accent.to_array()));
    canvas.scene.overlay.push(Quad::solid(glass, canvas.palette.desk.to_array()));
    let power = settings.loupe_power();
    let enlarged =
        |rect: Rect| Rect::new(((rect.min - pointer) * power + pointer).round(), (rect.size() * power).round());
    for placed in &layout.resting {
        let placed = PlacedPage {
            page_rect: enlarged(placed.page_rect),
            sheet: enlarged(placed.sheet),
            gutter_x: None,
            ..*placed
        };
        canvas.scene.overlay.extend(quads(book, &placed, glass, canvas.palette.raised));
        if layout.leaves.is_empty() {
            want_tiles(canvas, book, &placed, glass, Urgency::Now);
            want_tiles(canvas, book, &placed, glass.expand(SIZE_PT * canvas.pixels_per_point), Urgency::Ahead);
        }
    }
}
