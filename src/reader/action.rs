//! What a key, a button or a menu can ask of the reader.

use glam::Vec2;

use super::{Reader, Spot};
use crate::book::{Fit, Layout, Mode};
use crate::turn::Way;

const ZOOM_STEP: f32 = 1.25;
const LINE_PT: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Scrolls while there is more of the page to see, and then turns.
    ReadOn(Way),
    Turn(Way),
    /// The arrow keys, which mirror with the book.
    Left,
    Right,
    Up,
    Down,
    First,
    Last,
    GoTo(usize),
    /// Back and forward among jumps.
    Retrace(Way),
    ToggleSpread,
    SetLayout(Layout),
    ToggleScroll,
    Mirror,
    ShiftPairing,
    SplitWidePages,
    SetFit(Fit),
    ZoomIn,
    ZoomOut,
    ResetZoom,
    Rotate,
    TrimMargins,
    Play,
    ChangePace(isize),
    Loop,
}

impl Reader {
    pub fn act(&mut self, action: Action) {
        let mut mode = self.mode;
        let line = Vec2::Y * LINE_PT * self.viewport.pixels_per_point;
        let unless = |layout, other| if mode.layout == layout { other } else { layout };
        match action {
            Action::ReadOn(way) => self.read_on(way),
            Action::Turn(way) => self.step(way),
            Action::Left => self.step(Way::of(-mode.direction.sign())),
            Action::Right => self.step(Way::of(mode.direction.sign())),
            Action::Up if self.pans() => self.scroll_smoothly(-line),
            Action::Down if self.pans() => self.scroll_smoothly(line),
            Action::Up => self.step(Way::Backward),
            Action::Down => self.step(Way::Forward),
            Action::First => self.jump(Spot::default()),
            Action::Last => {
                self.jump(Spot { page: self.page_count() - 1, share: f32::from(self.layout() == Layout::Scroll) });
                self.turn_to(self.pagination.spreads.len() - 1);
            }
            Action::GoTo(page) => self.jump(Spot::top_of(page)),
            Action::Retrace(way) => {
                let here = self.spot;
                let spot = if way == Way::Backward { self.history.back(here) } else { self.history.forward(here) };
                if let Some(spot) = spot {
                    self.go_to(spot);
                }
            }
            Action::ToggleSpread => mode.layout = unless(Layout::Spread, Layout::Single),
            Action::ToggleScroll => mode.layout = unless(Layout::Scroll, Layout::Spread),
            Action::SetLayout(layout) => mode.layout = layout,
            Action::Mirror => mode.direction = mode.direction.reversed(),
            Action::ShiftPairing => mode.is_shifted ^= true,
            Action::SplitWidePages => mode.splits_wide_pages ^= true,
            Action::SetFit(fit) => (mode.fit, self.view.zoom) = (fit, 1.0),
            Action::ZoomIn => self.zoom_by_key(ZOOM_STEP),
            Action::ZoomOut => self.zoom_by_key(1.0 / ZOOM_STEP),
            Action::ResetZoom => self.zoom_by_key(1.0 / self.view.zoom),
            Action::Rotate => mode.quarter_turns = (mode.quarter_turns + 1) % 4,
            Action::TrimMargins => mode.trims_margins ^= true,
            Action::Play => self.player.play(self.now_s, !self.player.is_playing()),
            Action::ChangePace(steps) => self.player.change_pace(self.now_s, steps),
            Action::Loop => self.player.loops ^= true,
        }
        self.set_mode(mode);
        self.scroll(Vec2::ZERO);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        let layout_before = self.layout();
        let before = std::mem::replace(&mut self.mode, mode);
        if mode == before {
            return;
        }
        self.gesture = None;
        self.flight.clear();
        if (mode.quarter_turns, mode.trims_margins) != (before.quarter_turns, before.trims_margins) {
            self.pagination.forget_shapes();
        }
        if self.layout() != layout_before {
            self.spot = Spot::top_of(self.spot.page);
            self.view.zoom = 1.0;
        }
        self.paginate();
        self.show_start(Way::Forward);
    }

    /// A jump that is over at once.
    pub fn put_at(&mut self, spot: Spot) {
        self.jump(spot);
        self.flight.clear();
    }

    fn jump(&mut self, spot: Spot) {
        self.gesture = None;
        let is_elsewhere =
            if self.layout() == Layout::Scroll { spot != self.spot } else { !self.open_pages().contains(&spot.page) };
        if is_elsewhere {
            self.history.record(self.spot);
        }
        self.go_to(spot);
    }
}
