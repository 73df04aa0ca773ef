//! Short messages under the toolbar.

use std::sync::mpsc;

use eframe::egui::{self, Align2, vec2};
use lucide_icons::Icon;

use super::canvas::repaint_after;
use super::controls::{icon_button, named};
use super::theme::{self, Palette};
use super::toolbar;

const NEWS_S: f64 = 4.0;
const MOST: usize = 4;

pub struct Notices {
    shown: Vec<Notice>,
    /// From other threads.
    warnings: mpsc::Receiver<String>,
}

struct Notice {
    text: String,
    is_warning: bool,
    shown_s: Option<f64>,
}

impl Notices {
    pub fn new(warnings: mpsc::Receiver<String>) -> Self {
        Self { shown: Vec::new(), warnings }
    }

    /// Goes away by itself.
    pub fn tell(&mut self, text: impl ToString) {
        self.add(text.to_string(), false);
    }

    /// Stays until it is dismissed.
    pub fn warn(&mut self, text: impl ToString) {
        self.add(text.to_string(), true);
    }

    fn add(&mut self, text: String, is_warning: bool) {
        self.shown.retain(|notice| notice.text != text);
        self.shown.push(Notice { text, is_warning, shown_s: None });
        if self.shown.len() > MOST {
            // The first warning may be the only word of a full disk, so the ones after it make room.
            let oldest_news = self.shown[..MOST].iter().position(|notice| !notice.is_warning);
            self.shown.remove(oldest_news.unwrap_or(MOST - 1));
        }
    }

    /// Keeps only the warnings.
    pub fn dismiss_news(&mut self) {
        self.shown.retain(|notice| notice.is_warning);
    }

    /// Returns whether there was a warning among them.
    pub fn dismiss(&mut self) -> bool {
        std::mem::take(&mut self.shown).iter().any(|notice| notice.is_warning)
    }

    pub fn show(&mut self, ctx: &egui::Context) {
        while let Ok(warning) = self.warnings.try_recv() {
            self.warn(warning);
        }
        let now_s = ctx.input(|input| input.time);
        self.shown.retain(|notice| notice.is_warning || notice.shown_s.is_none_or(|shown_s| now_s < shown_s + NEWS_S));
        if self.shown.is_empty() {
            return;
        }
        egui::Area::new(egui::Id::unique("notices"))
            .order(egui::Order::Foreground)
            .anchor(Align2::RIGHT_TOP, vec2(-12.0, toolbar::HEIGHT + 4.0))
            .show(ctx, |ui| {
                self.shown.retain_mut(|notice| {
                    let shown_s = *notice.shown_s.get_or_insert(now_s);
                    if !notice.is_warning {
                        repaint_after(ctx, shown_s + NEWS_S - now_s);
                    }
                    !egui::Frame::menu(ui.style())
                        .inner_margin(10)
                        .show(ui, |ui| ui.horizontal_top(|ui| notice.row(ui)).inner)
                        .inner
                });
            });
    }
}

impl Notice {
    /// Returns whether it was dismissed.
    fn row(&self, ui: &mut egui::Ui) -> bool {
        let palette = Palette::of(ui.visuals());
        let (icon, colour) =
            if self.is_warning { (Icon::TriangleAlert, palette.warning) } else { (Icon::Check, palette.accent) };
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label(theme::icon(icon, 17.0).color(colour));
        ui.vertical(|ui| {
            ui.set_width(300.0);
            ui.add(egui::Label::new(&self.text).wrap());
        });
        named(ui.add(icon_button(Icon::X)), "Dismiss", None).clicked()
    }
}
