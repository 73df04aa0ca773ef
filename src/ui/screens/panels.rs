//! How the window is shared among the toolbar, the book and the strip.

use eframe::egui::{self, Pos2, Rect, vec2};
use glam::Vec2;

use crate::library::StripPlace;
use crate::session::Screen;
use crate::ui::input::keyboard::find_id;
use crate::ui::platform::is_fullscreen;
use crate::ui::widgets::canvas::repaint_after;
use crate::ui::widgets::{find, strip, toolbar};
use crate::ui::{ActiveBook, Session};

/// In full screen, the pointer hides after this long without a move.
const LINGER_S: f64 = 2.0;
const SLIDE_S: f32 = 0.22;
/// In full screen, a control comes when the pointer is this near its edge of the screen.
const EDGE_PT: f32 = 10.0;
/// It stays until the pointer is this far off it.
const SLACK_PT: f32 = 12.0;
/// The desk that is left under the book when no strip is there.
const FOOT_PT: f32 = 6.0;

/// The parts of the window, in points. The stage is the book's.
#[derive(Clone, Copy)]
pub struct Panels {
    pub toolbar: Option<Rect>,
    pub stage: Rect,
    pub strip: Option<Rect>,
    /// The panel for finding words. It takes its room from the stage, in full screen too.
    pub find: Option<Rect>,
    strip_place: StripPlace,
    /// Whether the toolbar and the strip lie over the stage.
    pub overlaps: bool,
    pub hides_cursor: bool,
}

impl Panels {
    /// `strip_share` is how far the strip has slid in, from 0 to 1.
    pub fn new(window: Rect, strip_share: f32, strip_place: StripPlace) -> Self {
        let toolbar = window.with_max_y(window.top() + toolbar::HEIGHT);
        let below = window.with_min_y(toolbar.bottom());
        let (strip, outwards) = match strip_place {
            StripPlace::Bottom => (below.with_min_y(below.bottom() - strip::HEIGHT), vec2(0.0, strip::HEIGHT)),
            StripPlace::Left => (below.with_max_x(below.left() + strip::WIDTH), vec2(-strip::WIDTH, 0.0)),
            StripPlace::Right => (below.with_min_x(below.right() - strip::WIDTH), vec2(strip::WIDTH, 0.0)),
        };
        let strip = (strip_share > 0.0).then(|| strip.translate(outwards * (1.0 - strip_share)));
        let stage = below.with_max_y(below.bottom() - FOOT_PT);
        let panels = Self {
            toolbar: Some(toolbar),
            stage,
            strip,
            find: None,
            strip_place,
            overlaps: false,
            hides_cursor: false,
        };
        Self { stage: panels.uncovered_stage(), ..panels }
    }

    fn with_find(self) -> Self {
        let room = self.uncovered_stage();
        let find = room.with_min_x(room.right() - find::WIDTH.min(room.width() / 2.0));
        let right = if self.overlaps { self.stage.right() - find.width() } else { find.left() };
        Self { stage: self.stage.with_max_x(right), find: Some(find), ..self }
    }

    /// The part of the stage that no control lies over.
    pub fn uncovered_stage(self) -> Rect {
        let mut stage = self.toolbar.map_or(self.stage, |toolbar| self.stage.with_min_y(toolbar.bottom()));
        match (self.strip, self.strip_place) {
            (Some(strip), StripPlace::Bottom) => stage.max.y = stage.max.y.min(strip.top()),
            (Some(strip), StripPlace::Left) => stage.min.x = strip.right(),
            (Some(strip), StripPlace::Right) => stage.max.x = stage.max.x.min(strip.left()),
            (None, _) => {}
        }
        stage.max = stage.max.max(stage.min + egui::Vec2::splat(1.0));
        stage
    }
}

/// Which controls show in full screen. Each comes when the pointer goes to its edge, and goes when that leaves it.
#[derive(Default)]
pub struct PanelState {
    shows_toolbar: bool,
    shows_strip: bool,
    last_move_s: f64,
}

impl PanelState {
    pub fn panels(&mut self, ctx: &egui::Context, session: &Session) -> Panels {
        let panels = self.around_stage(ctx, session);
        let is_finding = session.text().search().is_some() && matches!(session.screen(), Screen::Reader(_));
        if is_finding { Panels { hides_cursor: false, ..panels.with_find() } } else { panels }
    }

    fn around_stage(&mut self, ctx: &egui::Context, session: &Session) -> Panels {
        let window = ctx.content_rect();
        let seconds = if session.is_animated() { SLIDE_S } else { 0.0 };
        let easing = egui::emath::easing::cubic_in_out;
        let share =
            ctx.animate_bool_with_time_and_easing(egui::Id::unique("strip"), session.settings().strip, seconds, easing);
        let panels = Panels::new(window, share, session.settings().strip_place);
        let (Screen::Reader(tools), Some(book), true) = (session.screen(), session.book(), is_fullscreen(ctx)) else {
            *self = Self::default();
            return panels;
        };

        let calling = pointer_at_edge(ctx, book, panels.strip_place).filter(|_| !tools.has_loupe);
        let has_focus = ctx.memory(|memory| memory.focused().is_some_and(|id| id != find_id())) && !tools.is_adjusting;
        let is_tabbing = has_focus || ctx.input(|input| input.key_pressed(egui::Key::Tab));
        let is_wanted = |is_shown: bool, panel: Option<Rect>| {
            panel.is_some_and(|panel| {
                if is_shown {
                    stays(ctx, panel, book)
                } else {
                    calling.is_some_and(|at| panel.expand(1.0).contains(at))
                }
            })
        };
        self.shows_toolbar = is_wanted(self.shows_toolbar, panels.toolbar) || is_tabbing;
        self.shows_strip = is_wanted(self.shows_strip, panels.strip);

        let now_s = ctx.input(|input| input.time);
        let is_busy = self.shows_toolbar || self.shows_strip || tools.is_adjusting || session.dialog().is_some();
        if is_busy || ctx.any_popup_open() || ctx.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            self.last_move_s = now_s;
        }
        let left_s = self.last_move_s + LINGER_S - now_s;
        if left_s > 0.0 && !is_busy {
            repaint_after(ctx, left_s);
        }
        Panels {
            toolbar: panels.toolbar.filter(|_| self.shows_toolbar),
            strip: panels.strip.filter(|_| self.shows_strip),
            stage: window,
            overlaps: true,
            hides_cursor: left_s <= 0.0,
            ..panels
        }
    }
}

/// The pointer, if it is at an edge of the screen and has nothing to do with the book there.
fn pointer_at_edge(ctx: &egui::Context, book: &ActiveBook, strip_place: StripPlace) -> Option<Pos2> {
    let pointer = ctx.input(|input| input.pointer.hover_pos())?;
    let inner = ctx.content_rect().shrink(EDGE_PT);
    let is_at_edge =
        if strip_place == StripPlace::Bottom { !inner.y_range().contains(pointer.y) } else { !inner.contains(pointer) };
    // A column's scroll bar lies along the right side, so the strip comes only to the very edge there.
    let is_on_bar =
        book.reader.column_span().is_some() && (inner.right()..inner.right() + EDGE_PT - 2.0).contains(&pointer.x);
    let is_at_corner = book.reader.is_near_corner(Vec2::new(pointer.x, pointer.y) * ctx.pixels_per_point());
    let is_dragging = ctx.input(|input| input.pointer.any_down() && !input.pointer.any_pressed());
    (is_at_edge && !is_on_bar && !is_at_corner && !is_dragging && !ctx.any_popup_open()).then_some(pointer)
}

/// Whether a control that shows is still in use.
fn stays(ctx: &egui::Context, panel: Rect, book: &ActiveBook) -> bool {
    let is_in_use = ctx.input(|input| {
        let is_dragged = input.pointer.press_origin().is_some_and(|origin| panel.contains(origin));
        // A finger that is lifted is nowhere, and may come down on the control next.
        let is_near =
            input.pointer.hover_pos().map_or(input.has_touch_screen(), |at| panel.expand(SLACK_PT).contains(at));
        is_dragged || is_near
    });
    (is_in_use || ctx.any_popup_open()) && !book.reader.is_grabbed()
}
