//! How the window is shared among the toolbar, the book and the strip.

use eframe::egui::{self, Rect, pos2};

use crate::session::Screen;
use crate::turn::Way;
use crate::ui::Session;
use crate::ui::platform::is_fullscreen;
use crate::ui::widgets::canvas::repaint_after;
use crate::ui::widgets::{strip, toolbar};

/// In full screen, the controls and the pointer hide after this long without a move.
const LINGER_S: f64 = 2.0;
const SLIDE_S: f32 = 0.22;

/// The parts of the window, in points. The stage is the book's.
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

    /// The part of the stage that no control lies over.
    pub fn uncovered_stage(self) -> Rect {
        let top = self.toolbar.map_or(self.stage.top(), |toolbar| toolbar.bottom());
        let bottom = self.strip.map_or(self.stage.bottom(), |strip| strip.top());
        Rect::from_x_y_ranges(self.stage.x_range(), top..=bottom)
    }
}

/// Hides the controls in full screen when they have not been needed for a while.
#[derive(Default)]
pub struct PanelTimer {
    needed_s: Option<f64>,
}

impl PanelTimer {
    pub fn panels(&mut self, ctx: &egui::Context, session: &Session) -> Panels {
        let window = ctx.content_rect();
        let seconds = if session.is_animated() { SLIDE_S } else { 0.0 };
        let share = ctx.animate_bool_with_time_and_easing(
            egui::Id::unique("strip"),
            session.settings().strip,
            seconds,
            egui::emath::easing::cubic_in_out,
        );
        let panels = Panels::new(window, share);
        let book = session.book().filter(|_| matches!(session.screen(), Screen::Reader { .. }));
        let Some(book) = book.filter(|_| is_fullscreen(ctx)) else { return panels };

        let offers_next_volume = book.reader.is_against_end() && session.neighbour(Way::Forward).is_some();
        let now_s = ctx.input(|input| input.time);
        let pointer = ctx.input(|input| input.pointer.hover_pos());
        let has_moved = ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        let is_dragging = ctx.input(|input| input.pointer.any_down());
        let is_shown = self.needed_s.is_some_and(|needed_s| now_s < needed_s + LINGER_S);
        let is_over_controls = is_shown && pointer.is_some_and(|pointer| !panels.stage.contains(pointer));
        let has_focus =
            ctx.memory(|memory| memory.focused().is_some()) || ctx.input(|input| input.key_pressed(egui::Key::Tab));
        let is_held = is_over_controls || has_focus || offers_next_volume || ctx.any_popup_open();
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
