//! The session's short messages, under the toolbar.

use eframe::egui::{self, Align2, Ui, vec2};
use lucide_icons::Icon;

use super::canvas::repaint_after;
use super::controls::{icon_button, named};
use super::theme::{self, Palette};
use super::{text, toolbar};
use crate::session::{Command, Notice, Notices};

pub fn show(ctx: &egui::Context, notices: &Notices) -> Option<Command> {
    if notices.shown().is_empty() {
        return None;
    }
    let now_s = ctx.input(|input| input.time);
    let area = egui::Area::new(egui::Id::unique("notices"))
        .order(egui::Order::Foreground)
        .anchor(Align2::RIGHT_TOP, vec2(-12.0, toolbar::HEIGHT + 4.0));
    let mut dismissed = None;
    area.show(ctx, |ui| {
        for (index, notice) in notices.shown().iter().enumerate() {
            if !notice.is_warning() {
                repaint_after(ctx, notice.ends_s().unwrap_or(now_s) - now_s);
            }
            let frame = egui::Frame::menu(ui.style()).inner_margin(10);
            if frame.show(ui, |ui| ui.horizontal_top(|ui| row(ui, notice)).inner).inner {
                dismissed = Some(Command::DismissNotice(index));
            }
        }
    });
    dismissed
}

/// Returns whether it was dismissed.
fn row(ui: &mut Ui, notice: &Notice) -> bool {
    let palette = Palette::of(ui.visuals());
    ui.spacing_mut().button_padding = egui::Vec2::ZERO;
    ui.spacing_mut().interact_size.y = 0.0;
    ui.label(if notice.is_warning() {
        theme::icon(Icon::TriangleAlert, 17.0).color(palette.warning)
    } else {
        theme::icon(Icon::Info, 17.0).color(palette.accent)
    });
    ui.vertical(|ui| {
        ui.set_width(300.0);
        text::wrapped(ui, &notice.text);
    });
    named(ui.add(icon_button(Icon::X)), "Dismiss", None).clicked()
}
