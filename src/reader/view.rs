//! What every layout shares: the pages, the camera, the window, and how the reader has been moving.

use super::camera::Camera;
use super::history::History;
use super::pages::Pages;
use super::{Guidance, Player};
use crate::book::{Fit, Layout, Mode, Position};
use crate::geometry::Rect;
use crate::turn::Way;

/// Turns that come quicker than this are a skim, and the skim is over this long after the last.
const SKIM_S: f64 = 0.12;

/// The part of the window that the book has, and how quickly things move in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In pixels.
    pub area: Rect,
    pub pixels_per_point: f32,
    /// `None` makes turns instant; 1 is the normal speed.
    pub turn_speed: Option<f32>,
}

/// A place in a book: a page, and the share of it that is scrolled past or, in guided view, of its panels.
///
/// It is no distance from the book's top, so it holds still while other pages' heights become known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub page: Position,
    pub share: f32,
}

/// The state that a navigator works on.
pub struct View {
    pub mode: Mode,
    pub pages: Pages,
    pub camera: Camera,
    pub viewport: Viewport,
    pub history: History,
    pub player: Player,
    pub travel: Travel,
    pub guidance: Guidance,
    pub now_s: f64,
}

/// How the reader has been moving lately.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    pub way: Way,
    pub last_move_s: Option<f64>,
    pub is_hurried: bool,
    /// The last step tried to go past the end.
    pub is_against_end: bool,
}

impl Spot {
    pub fn top_of(page: Position) -> Self {
        Self { page, share: 0.0 }
    }
}

impl View {
    pub fn new(pages: Pages, mode: Mode, viewport: Viewport) -> Self {
        let mut view = Self {
            mode,
            pages,
            camera: Camera::default(),
            viewport,
            history: History::default(),
            player: Player::default(),
            travel: Travel { way: Way::Forward, last_move_s: None, is_hurried: false, is_against_end: false },
            guidance: Guidance::default(),
            now_s: 0.0,
        };
        view.start_zoom();
        view
    }

    /// Sets the zoom that the layout starts with. Only a column's is remembered.
    pub fn start_zoom(&mut self) {
        self.camera.zoom = if self.layout() == Layout::Scroll { self.mode.column_zoom } else { 1.0 };
        self.camera.pan = glam::Vec2::ZERO;
    }

    /// Call this after the reader has zoomed.
    pub fn note_zoom(&mut self) {
        if self.layout() == Layout::Scroll {
            self.mode.column_zoom = self.camera.zoom;
        }
    }

    /// A window that is taller than wide has no room for two pages.
    pub fn layout(&self) -> Layout {
        let size = self.viewport.area.size();
        match self.mode.layout {
            Layout::Spread if size.x < size.y => Layout::Single,
            Layout::Panels if self.mode.is_webtoon => Layout::Scroll,
            layout => layout,
        }
    }

    /// Whether a step goes to the next panel, on a page or down a column.
    pub fn is_guided(&self) -> bool {
        self.mode.layout == Layout::Panels
    }

    /// Guided view starts from whole pages.
    pub fn fit(&self) -> Fit {
        if self.layout() == Layout::Panels { Fit::Page } else { self.mode.fit }
    }

    pub fn splits_wide_pages(&self) -> bool {
        self.mode.splits_wide_pages && self.layout() != Layout::Panels
    }

    /// All that the pairing of the pages depends on.
    pub fn pairing(&self) -> (Mode, u64) {
        (Mode { layout: self.layout(), ..self.mode }, self.pages.pairing_revision())
    }

    pub fn is_animated(&self) -> bool {
        self.viewport.turn_speed.is_some()
    }

    /// 1 where later pages lie to the right, -1 where they lie to the left.
    pub fn onward(&self) -> f32 {
        self.mode.direction.sign()
    }

    /// Notes that the reader has come to other pages.
    pub fn note_turn(&mut self, way: Way) {
        let is_hurried = self.travel.last_move_s.is_some_and(|last_s| self.now_s - last_s < SKIM_S);
        self.travel = Travel { way, last_move_s: Some(self.now_s), is_hurried, is_against_end: false };
    }

    /// Notes that the reader has moved within the page.
    pub fn note_move(&mut self, way: Way) {
        self.travel = Travel { way, last_move_s: Some(self.now_s), is_hurried: false, is_against_end: false };
    }

    pub fn skim_ends_s(&self) -> Option<f64> {
        let end_s = self.travel.last_move_s? + SKIM_S;
        (self.travel.is_hurried && end_s > self.now_s && !self.player.is_playing()).then_some(end_s)
    }
}
