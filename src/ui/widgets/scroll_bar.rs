//! A slim scroll bar along the far edge of a viewport.

use eframe::egui::{self, Rect, Sense, Ui};

use super::theme::Palette;

pub const THICKNESS: f32 = 12.0;
const SHORTEST_HANDLE_PT: f32 = 36.0;

/// Where a bar lies, and where its handle is.
pub struct ScrollBar {
    pub viewport: Rect,
    /// The unit vector towards the end.
    pub onward: egui::Vec2,
    /// The share of the content that is in sight.
    pub in_sight: f32,
    /// How far it is scrolled, from 0 to 1.
    pub share: f64,
}

impl ScrollBar {
    /// Returns the share that the user is dragging it to.
    pub fn show(self, ui: &Ui, name: &str) -> Option<f64> {
        let Self { viewport, onward, in_sight, share } = self;
        let along = onward.abs();
        let across = egui::Vec2::splat(1.0) - along;
        let corner = viewport.min + across * (viewport.size() - egui::Vec2::splat(THICKNESS));
        let rail = Rect::from_min_max(corner, viewport.max).shrink2(along * 12.0);
        let length = rail.size().dot(along).max(SHORTEST_HANDLE_PT + 1.0);
        let handle = (length * in_sight).clamp(SHORTEST_HANDLE_PT, length - 1.0);
        let centre_at = |share: f64| rail.center() + onward * (length - handle) * (share as f32 - 0.5);

        let response = ui.interact(rail, ui.scope_id().with(("bar", name)), Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo {
            value: Some(share),
            ..egui::WidgetInfo::labeled(egui::Role::ScrollBar, true, name)
        });
        let dragged_to = response.interact_pointer_pos().map(|pointer| {
            let from_handle = (pointer - centre_at(share)).dot(onward);
            let step = if from_handle.abs() > handle / 2.0 { from_handle } else { response.drag_delta().dot(onward) };
            (share + f64::from(step / (length - handle))).clamp(0.0, 1.0)
        });
        let palette = Palette::of(ui.visuals());
        let is_lit = response.hovered() || response.dragged();
        let (thickness, colour) = if is_lit { (7.0, palette.quiet_text) } else { (4.0, palette.handle) };
        let size = along * handle + across * thickness;
        ui.painter().rect_filled(Rect::from_center_size(centre_at(dragged_to.unwrap_or(share)), size), 3.0, colour);
        dragged_to.filter(|&to| to != share)
    }
}
