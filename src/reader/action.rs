//! What a key, a button or a menu can ask of the reader.

use glam::Vec2;

use super::{Reader, Spot};
use crate::book::{Fit, Layout};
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
        let (before, layout_before, here) = (self.mode, self.layout(), self.spot.page);
        let line = Vec2::Y * LINE_PT * self.surroundings.pixels_per_point;
        let unless = |layout, other| if before.layout == layout { other } else { layout };
        match action {
            Action::ReadOn(way) => self.read_on(way),
            Action::Turn(way) => self.step(way),
            Action::Left => self.step(Way::of(-self.mode.direction.sign())),
            Action::Right => self.step(Way::of(self.mode.direction.sign())),
            Action::Up if self.pans() => self.scroll_smoothly(-line),
            Action::Down if self.pans() => self.scroll_smoothly(line),
            Action::Up => self.step(Way::Backward),
            Action::Down => self.step(Way::Forward),
            Action::First => self.jump(0),
            Action::Last => {
                self.jump(self.page_count() - 1);
                self.turn_to(self.pagination.spreads.len() - 1);
                self.spot.share = f32::from(self.layout() == Layout::Scroll);
            }
            Action::GoTo(page) => self.jump(page),
            Action::Retrace(way) => {
                let page = if way == Way::Backward { self.history.back(here) } else { self.history.forward(here) };
                page.into_iter().for_each(|page| self.go_to_page(page));
            }
            Action::ToggleSpread => self.mode.layout = unless(Layout::Spread, Layout::Single),
            Action::ToggleScroll => self.mode.layout = unless(Layout::Scroll, Layout::Spread),
            Action::SetLayout(layout) => self.mode.layout = layout,
            Action::Mirror => self.mode.direction = self.mode.direction.reversed(),
            Action::ShiftPairing => self.mode.is_shifted ^= true,
            Action::SplitWidePages => self.mode.splits_wide_pages ^= true,
            Action::SetFit(fit) => (self.mode.fit, self.view.zoom) = (fit, 1.0),
            Action::ZoomIn => self.zoom_by_key(ZOOM_STEP),
            Action::ZoomOut => self.zoom_by_key(1.0 / ZOOM_STEP),
            Action::ResetZoom => self.zoom_by_key(1.0 / self.view.zoom),
            Action::Rotate => self.mode.quarter_turns = (self.mode.quarter_turns + 1) % 4,
            Action::TrimMargins => self.mode.trims_margins ^= true,
            Action::Play => self.player.play(self.now_s, !self.player.is_playing()),
            Action::ChangePace(steps) => self.player.change_pace(self.now_s, steps),
            Action::Loop => self.player.loops ^= true,
        }
        if self.mode != before {
            self.gesture = None;
            self.flight.clear();
            if (self.mode.quarter_turns, self.mode.trims_margins) != (before.quarter_turns, before.trims_margins) {
                self.pagination.forget_shapes();
            }
            if self.layout() != layout_before {
                (self.spot, self.view.zoom) = (Spot { share: 0.0, ..self.spot }, 1.0);
            }
            self.paginate();
            self.show_start(Way::Forward);
        }
        self.scroll(Vec2::ZERO);
    }

    fn jump(&mut self, page: usize) {
        self.gesture = None;
        if !self.open_pages().contains(&page) {
            self.history.record(self.spot.page);
        }
        self.go_to_page(page);
    }
}
