//! The sliders for a poor scan. They lie in a corner of the stage, and the book can be read on beside them.

use std::ops::RangeInclusive;

use eframe::egui::{self, Align2, Rect, RichText, Sides, Ui, vec2};
use lucide_icons::Icon;

use super::controls::{icon_button, named};
use super::theme;
use crate::book::Adjustments;
use crate::session::Command;

const WIDTH: f32 = 212.0;

pub fn show(ctx: &egui::Context, stage: Rect, present: Adjustments) -> Option<Command> {
    let area = egui::Area::new(egui::Id::unique("adjustments"))
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(stage.right_bottom() - vec2(16.0, 8.0));
    let mut chosen = present;
    let frame = egui::Frame::menu(&ctx.global_style()).inner_margin(12);
    let is_closed = area.show(ctx, |ui| frame.show(ui, |ui| controls(ui, &mut chosen)).inner).inner;
    if is_closed { Some(Command::Adjustments) } else { (chosen != present).then_some(Command::Adjust(chosen)) }
}

/// Returns whether the user closed them.
fn controls(ui: &mut Ui, adjustments: &mut Adjustments) -> bool {
    ui.set_width(WIDTH);
    ui.spacing_mut().slider_width = WIDTH;
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 20.0;
    let (_, is_closed) = Sides::new().show(
        ui,
        |ui| ui.label(RichText::new("Adjust pages").font(theme::strong_font(13.5))),
        |ui| named(ui.add(icon_button(Icon::X).small()), "Close the adjustments", None).clicked(),
    );
    ui.checkbox(&mut adjustments.auto_levels, "Whiten the paper");
    ui.checkbox(&mut adjustments.inverted, "Invert this book");
    let signed = |share: f32| format!("{:+.0}", share * 100.0).replace("+0", "0").replace("-0", "0");
    slider(ui, "Brightness", &mut adjustments.brightness, Adjustments::BRIGHTNESS, signed);
    slider(ui, "Contrast", &mut adjustments.contrast, Adjustments::CONTRAST, |factor| signed(factor - 1.0));
    slider(ui, "Gamma", &mut adjustments.gamma, Adjustments::GAMMA, |gamma| format!("{gamma:.2}"));
    slider(ui, "Sharpening", &mut adjustments.sharpening, Adjustments::SHARPENING, |it| format!("{:.0}", it * 100.0));
    ui.add_space(4.0);
    if ui.add_enabled(!adjustments.is_off(), egui::Button::new("Reset")).clicked() {
        *adjustments = Adjustments::default();
    }
    is_closed
}

fn slider(ui: &mut Ui, name: &str, value: &mut f32, range: RangeInclusive<f32>, spell: impl Fn(f32) -> String) {
    Sides::new().show(ui, |ui| ui.weak(name), |ui| ui.weak(spell(*value)));
    // A factor's range is as wide above 1 as below it.
    let is_factor = *range.start() > 0.0;
    let mut moved = *value;
    let response =
        ui.add(egui::Slider::new(&mut moved, range).logarithmic(is_factor).show_value(false).smart_aim(true));
    response.widget_info(|| egui::WidgetInfo::slider(true, moved.into(), name));
    if response.changed() {
        *value = (moved * 100.0).round() / 100.0;
    }
}
