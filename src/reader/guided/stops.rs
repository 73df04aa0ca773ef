//! Where the camera stops on a page, and how it is set for each stop.

use glam::Vec2;

use super::MARGIN_PT;
use crate::book::{Bounds, Position, WholePage};
use crate::geometry::Rect;
use crate::reader::PageTransform;
use crate::reader::view::View;

/// A small panel is enlarged no more than this, or than makes the page as wide as the window.
const DEEPEST_ZOOM: f32 = 4.0;
/// A panel that covers more of its page than this is a splash or a page of text, and is stepped through.
const SPLASH_SHARE: f32 = 0.55;
/// How much more a splash is enlarged than would show all of it.
const SPLASH_ZOOM: f32 = 2.0;
/// The least that two views of a splash share.
const OVERLAP: f32 = 0.2;

/// One thing that the camera shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// What a spot calls it: 0 for the page's start and 1 for its end, with the panels evenly between.
    pub share: f32,
    /// Which view of its panel it is.
    pub part: usize,
    pub panel: Option<usize>,
    /// What is to be in sight, and what is not dimmed, in fractions of the page as it is shown.
    pub framed: Rect,
    pub lit: Rect,
}

impl Stop {
    pub fn whole(share: f32) -> Self {
        Self { share, part: 0, panel: None, framed: Rect::UNIT, lit: Rect::UNIT }
    }

    pub fn is_whole(self) -> bool {
        self.framed == Rect::UNIT
    }
}

/// A page in the window.
pub struct Frame<'a> {
    pub view: &'a View,
    pub page: Position,
    /// The room that the whole page has.
    pub bounds: Bounds,
}

impl Frame<'_> {
    fn page_px(&self, zoom: f32) -> Vec2 {
        let Bounds { upright, wide } = self.bounds;
        Bounds { upright: upright * zoom, wide: wide * zoom }.fit(self.view.pages.shape(self.page))
    }

    fn room(&self) -> Vec2 {
        let viewport = self.view.viewport;
        (viewport.area.size() - 2.0 * MARGIN_PT * viewport.pixels_per_point).max(Vec2::ONE)
    }

    fn zoom_to(&self, framed: Rect) -> f32 {
        let page = self.page_px(1.0);
        let deepest = DEEPEST_ZOOM.max(self.room().x / page.x);
        (self.room() / (framed.size() * page)).min_element().clamp(1.0, deepest)
    }

    /// The camera's zoom and pan.
    pub fn camera_for(&self, stop: Stop) -> (f32, Vec2) {
        let zoom = if stop.is_whole() { 1.0 } else { self.zoom_to(stop.framed) };
        (zoom, ((0.5 - stop.framed.centre()) * self.page_px(zoom)).round())
    }

    /// Where the page then lies.
    pub fn page_rect_for(&self, stop: Stop) -> Rect {
        let (zoom, pan) = self.camera_for(stop);
        Rect::snapped_about(self.view.viewport.area.centre() + pan, self.page_px(zoom))
    }

    /// From fractions of the upright picture to those of the page as it is shown, trimmed and turned.
    pub fn shown(&self, part: Rect) -> Rect {
        let transform = PageTransform::new(Rect::UNIT, self.view.pages.shape(self.page), self.view.mode.quarter_turns);
        transform.screen_from_fractions(part).intersect(Rect::UNIT)
    }

    /// In order, and at least one. `None` until the page's panels are known.
    pub fn stops(&self) -> Option<Vec<Stop>> {
        let panels = self.view.pages.panels(self.page)?;
        let whole_page = self.view.guidance.whole_page;
        let mut stops = Vec::from_iter((whole_page == WholePage::First).then_some(Stop::whole(0.0)));
        for (index, lit) in panels.iter().map(|&panel| self.shown(panel)).enumerate().filter(|(_, it)| !it.is_empty()) {
            let is_splash = lit.area() > SPLASH_SHARE || panels.len() == 1 && lit.area() > SPLASH_SHARE / 2.0;
            let parts = if is_splash { self.views_of(lit) } else { Vec::new() };
            // The whole page has just shown all of its only panel.
            let is_seen = whole_page == WholePage::First && panels.len() == 1 && is_splash;
            let share = (index + 1) as f32 / (panels.len() + 1) as f32;
            let views = (!is_seen).then_some(lit).into_iter().chain(parts).enumerate();
            stops.extend(views.map(|(part, framed)| Stop { share, part, panel: Some(index), framed, lit }));
        }
        if whole_page == WholePage::Last || stops.is_empty() {
            stops.push(Stop::whole(1.0));
        }
        Some(stops)
    }

    /// Overlapping views, row by row. There are none if the panel could hardly be shown larger.
    fn views_of(&self, panel: Rect) -> Vec<Rect> {
        let at_unit_zoom = self.room() / (panel.size() * self.page_px(1.0));
        // Lines of text stay whole, so an upright panel is never made wider than the window.
        let widest =
            if self.view.pages.shape(self.page).is_wide { at_unit_zoom.max_element().max(1.6) } else { at_unit_zoom.x };
        let is_strip = self.view.pages.shape(self.page).is_tall();
        let zoom = if is_strip { 0.6 * widest } else { widest.min(SPLASH_ZOOM * at_unit_zoom.min_element()) };
        if zoom < 1.25 * at_unit_zoom.min_element() {
            return Vec::new();
        }
        let size = (at_unit_zoom / zoom).min(Vec2::ONE);
        let steps = ((1.0 - size - 1e-3) / (size * (1.0 - OVERLAP))).ceil().max(Vec2::ZERO);
        let view_at = |column: u32, row: u32| {
            let mut along = Vec2::new(column as f32, row as f32) / steps.max(Vec2::ONE);
            if self.view.onward() < 0.0 {
                along.x = 1.0 - along.x;
            }
            panel.part(Rect::new(along * (1.0 - size), size))
        };
        (0..=steps.y as u32).flat_map(|row| (0..=steps.x as u32).map(move |column| view_at(column, row))).collect()
    }
}
