//! How the window is shared among the toolbar, the book and the strip.

use eframe::egui::{self, Rect, pos2};

use super::canvas::repaint_after;
use super::{strip, toolbar};

/// In full screen, the controls and the pointer hide after this long without a move.
const LINGER_S: f64 = 2.0;
const SLIDE_S: f32 = 0.22;

#[derive(Clone, Copy)]
pub struct Panels {
    pub toolbar: Option<Rect>,
    pub stage: Rect,
    pub strip: Option<Rect>,
    /// Whether the toolbar and the strip lie over the stage.
    pub overlaps: bool,
}

impl Panels {
    /// `strip_share` is how far the strip has slid in, from 0 to 1.
    pub fn new(window: Rect, strip_share: f32) -> Self {
        let toolbar = window.with_max_y(window.top() + toolbar::HEIGHT);
        let strip = Rect::from_min_size(
            pos2(window.left(), window.bottom() - strip_share * strip::HEIGHT),
            egui::vec2(window.width(), strip::HEIGHT),
        );
        let foot = if strip_share == 1.0 { strip.top() } else { strip.top().min(window.bottom() - 6.0) };
        let stage = Rect::from_x_y_ranges(window.x_range(), toolbar.bottom()..=foot.max(toolbar.bottom() + 1.0));
        Self { toolbar: Some(toolbar), stage, strip: (strip_share > 0.0).then_some(strip), overlaps: false }
    }
}

#[derive(Default)]
pub struct Chrome {
    needed_s: Option<f64>,
}

pub struct Needs {
    pub has_strip: bool,
    /// Whether the book is to have the whole screen.
    pub is_immersed: bool,
    /// Whether the toolbar has something to say.
    pub is_calling: bool,
    pub is_animated: bool,
}

impl Chrome {
    pub fn panels(&mut self, ctx: &egui::Context, needs: &Needs) -> Panels {
        let window = ctx.content_rect();
        let seconds = if needs.is_animated { SLIDE_S } else { 0.0 };
        let share = ctx.animate_bool_with_time_and_easing(
            egui::Id::unique("strip"),
            needs.has_strip,
            seconds,
            egui::emath::easing::cubic_in_out,
        );
        let panels = Panels::new(window, share);
        if !needs.is_immersed {
            return panels;
        }
        let (now_s, pointer, has_moved) =
            ctx.input(|input| (input.time, input.pointer.hover_pos(), input.pointer.delta() != egui::Vec2::ZERO));
        let is_dragging = ctx.input(|input| input.pointer.any_down());
        let is_shown = self.needed_s.is_some_and(|needed_s| now_s < needed_s + LINGER_S);
        let is_over_controls = is_shown && pointer.is_some_and(|pointer| !panels.stage.contains(pointer));
        let has_focus =
            ctx.memory(|memory| memory.focused().is_some()) || ctx.input(|input| input.key_pressed(egui::Key::Tab));
        let is_held = is_over_controls || has_focus || needs.is_calling || ctx.any_popup_open();
        if is_held || has_moved && !is_dragging {
            self.needed_s = Some(now_s);
        }
        match self.needed_s.map(|needed_s| needed_s + LINGER_S - now_s).filter(|&left_s| left_s > 0.0) {
            Some(left_s) => {
                if !is_held {
                    repaint_after(ctx, left_s);
                }
                Panels { stage: window, overlaps: true, ..panels }
            }
            None => Panels { toolbar: None, stage: window, strip: None, overlaps: true },
        }
    }
}
