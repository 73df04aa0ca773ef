//! What a key, a button or a menu can ask of the reader.

use glam::Vec2;

use super::{PlacedPage, Reader, Spot};
use crate::book::{Fit, Layout, Mode, PageRange, Position};
use crate::geometry::Rect;
use crate::turn::Way;

const ZOOM_STEP: f32 = 1.25;
const LINE_PT: f32 = 90.0;

/// Something that moves through the book, or changes how it is shown.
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
    GoTo(Position),
    GoToSpot(Spot),
    /// Goes this share of the way down a column.
    ScrollTo(f32),
    /// Back and forward among jumps.
    Retrace(Way),
    ToggleSpread,
    SetLayout(Layout),
    ToggleScroll,
    TogglePanels,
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
        if self.looked_up != Some(self.open_pages()) {
            self.looked_up = None;
        }
        let mut mode = self.mode();
        let line = Vec2::Y * LINE_PT * self.view.viewport.pixels_per_point;
        let unless = |layout, other| if mode.layout == layout { other } else { layout };
        let now_s = self.view.now_s;
        match action {
            Action::ReadOn(way) => {
                self.drag = None;
                self.navigator.read_on(&mut self.view, way);
            }
            Action::Turn(way) => self.step(way),
            Action::Left => self.step(Way::of(-self.view.onward())),
            Action::Right => self.step(Way::of(self.view.onward())),
            Action::Up if self.pans() => self.navigator.scroll_smoothly(&mut self.view, -line),
            Action::Down if self.pans() => self.navigator.scroll_smoothly(&mut self.view, line),
            Action::Up => self.step(Way::Backward),
            Action::Down => self.step(Way::Forward),
            Action::First => self.jump(Spot::default()),
            Action::Last => self.jump(Spot { page: self.view.pages.last(), share: 1.0 }),
            Action::GoTo(page) => self.jump(Spot::top_of(page)),
            Action::GoToSpot(spot) => self.look_up(spot),
            Action::ScrollTo(share) => self.navigator.scroll_to(&mut self.view, share),
            Action::Retrace(way) => self.retrace(way),
            Action::ToggleSpread => mode.layout = unless(Layout::Spread, Layout::Single),
            Action::ToggleScroll => mode.layout = unless(Layout::Scroll, Layout::Spread),
            Action::TogglePanels => mode.layout = unless(Layout::Panels, self.unguided_layout),
            Action::SetLayout(layout) => mode.layout = layout,
            Action::Mirror => mode.direction = mode.direction.reversed(),
            Action::ShiftPairing => mode.is_shifted ^= true,
            Action::SplitWidePages => mode.splits_wide_pages ^= true,
            Action::SetFit(fit) => {
                mode.fit = fit;
                self.view.camera.zoom = 1.0;
                self.view.note_zoom();
            }
            Action::ZoomIn => self.zoom_by_key(ZOOM_STEP),
            Action::ZoomOut => self.zoom_by_key(1.0 / ZOOM_STEP),
            Action::ResetZoom => self.zoom_by_key(1.0 / self.zoom()),
            Action::Rotate => mode.quarter_turns = (mode.quarter_turns + 1) % 4,
            Action::TrimMargins => mode.trims_margins ^= true,
            Action::Play => self.view.player.play(now_s, !self.view.player.is_playing()),
            Action::ChangePace(steps) => self.view.player.change_pace(now_s, steps),
            Action::Loop => self.view.player.loops ^= true,
        }
        self.set_mode(Mode { column_zoom: self.mode().column_zoom, ..mode });
        self.clamp_camera();
    }

    pub fn set_mode(&mut self, mode: Mode) {
        let layout_before = self.layout();
        // In a column this depends on the mode, so it is asked first.
        let open = self.open_pages();
        let before = std::mem::replace(&mut self.view.mode, mode);
        if mode == before {
            return;
        }
        if before.layout != Layout::Panels {
            self.unguided_layout = before.layout;
        }
        self.drag = None;
        self.navigator.land();
        if mode.quarter_turns != before.quarter_turns || mode.trims_margins != before.trims_margins {
            self.view.pages.forget_shapes();
        }
        if self.layout() != layout_before {
            self.view.start_zoom();
            let spot = self.spot_after_leaving(layout_before, open);
            self.change_navigator(spot);
        }
        self.navigator.advance(&mut self.view, None);
        self.navigator.show_start(&mut self.view);
    }

    /// Where the new layout starts, given the pages that lay open in the one that is left.
    fn spot_after_leaving(&mut self, left: Layout, open: PageRange) -> Spot {
        if left == Layout::Scroll {
            self.left_column_at = Some((open.first, self.spot()));
            return Spot::top_of(open.first);
        }
        match self.left_column_at {
            Some((page, spot)) if self.layout() == Layout::Scroll && open.contains(page) => spot,
            _ => Spot::top_of(self.spot().page),
        }
    }

    /// A jump that is over at once.
    pub fn put_at(&mut self, spot: Spot) {
        self.jump(spot);
        self.navigator.land();
    }

    /// Brings a part of a page into sight, given in fractions of its upright picture. A view that has it stays as it is.
    pub fn reveal(&mut self, page: Position, part: Rect) {
        if self.layout() == Layout::Panels && !self.open_pages().contains(page) {
            self.look_up(Spot::top_of(page));
        }
        if self.navigator.show_part(&mut self.view, part) {
            return;
        }
        let area = self.view.viewport.area;
        let on_screen = |reader: &Self, page_rect| reader.transform_at(page, page_rect).screen_from_fractions(part);
        let is_in_sight = |placed: &PlacedPage| {
            let rect = on_screen(self, placed.page_rect);
            placed.page == Some(page)
                && placed.sheet.contains(rect.centre())
                && area.contains(rect.min)
                && area.contains(rect.max)
        };
        if self.open_pages().contains(page) && self.page_layout().resting.iter().any(is_in_sight) {
            return;
        }
        let across = (on_screen(self, Rect::UNIT).centre().x - 0.5) * self.view.onward();
        let is_in_second_half = self.mode().splits_wide_pages && across > 0.0 && self.column_span().is_none();
        self.look_up(Spot { page, share: is_in_second_half.into() });
        if self.pans() {
            self.navigator.land();
            let centre =
                self.navigator.page_rect(&self.view, page).map_or(area.centre(), |rect| on_screen(self, rect).centre());
            self.navigator.scroll(&mut self.view, centre - area.centre());
        }
    }

    fn step(&mut self, way: Way) {
        self.drag = None;
        self.navigator.step(&mut self.view, way);
    }

    fn look_up(&mut self, spot: Spot) {
        self.jump(spot);
        self.looked_up = Some(self.open_pages());
    }

    fn jump(&mut self, spot: Spot) {
        self.looked_up = None;
        if !self.navigator.shows(&self.view, spot) {
            self.view.history.record(self.spot());
        }
        self.go_to(spot);
    }

    fn retrace(&mut self, way: Way) {
        let here = self.spot();
        let there = if way == Way::Backward { self.view.history.back(here) } else { self.view.history.forward(here) };
        if let Some(spot) = there {
            self.go_to(spot);
        }
    }

    fn go_to(&mut self, spot: Spot) {
        self.drag = None;
        let page = spot.page.min(self.view.pages.last());
        self.navigator.go_to(&mut self.view, Spot { page, ..spot });
    }

    /// About the centre, unless one is still at the start of what lies open, where one then stays.
    fn zoom_by_key(&mut self, factor: f32) {
        let is_at_start = self.navigator.is_at_start(&self.view);
        self.zoom_about(self.view.viewport.area.centre(), factor);
        if is_at_start {
            self.navigator.show_start(&mut self.view);
        }
    }
}
