//! The reading state, changed only by actions, the pointer and time.
//!
//! A [`Reader`] is a `View`, which every layout shares, and the `Navigator` of the layout that is in effect.

mod action;
mod camera;
mod glide;
mod guided;
mod history;
mod layout;
mod navigator;
mod paged;
mod pages;
mod player;
mod pointer;
mod scroll;
mod transform;
mod view;

use std::collections::HashMap;

use glam::Vec2;

use crate::book::{Bounds, Layout, Mode, PageId, PageRange, Position, Shape};
use crate::geometry::Rect;
use crate::turn::Way;
pub use action::Action;
pub use glide::Glide;
pub use guided::Guidance;
pub use layout::{FlyingLeaf, Focus, PageLayout, PlacedPage, Stack};
pub use navigator::{ColumnSpan, Lookahead};
use navigator::{Navigator, SCREENFUL};
use pages::Pages;
pub use pages::ShownPage;
pub use player::Player;
use pointer::Drag;
pub use pointer::{PointerInput, WheelInput};
pub use transform::PageTransform;
use view::View;
pub use view::{Spot, Viewport};

/// After a longer stall than this, a steady scroll goes on from where it was rather than catch up.
const LONGEST_FRAME_S: f32 = 0.1;

/// Where one is in a book, and how it lies on the screen.
pub struct Reader {
    view: View,
    navigator: Box<dyn Navigator>,
    /// The press of the pointer that is going on.
    drag: Option<Drag>,
    /// The layout that leaving guided view goes back to.
    unguided_layout: Layout,
    /// The page that was being read when a column was left, and the spot to go back to while that page stays open.
    left_column_at: Option<(Position, Spot)>,
    /// The pages that a link, a search hit or a bookmark has led to. To look at the index is not to finish the book.
    looked_up: Option<PageRange>,
}

impl Reader {
    /// There is at least one page.
    pub fn new(pages: Vec<ShownPage>, mode: Mode, spot: Spot, viewport: Viewport) -> Self {
        let view = View::new(Pages::new(pages), mode, viewport);
        let spot = Spot { page: spot.page.min(view.pages.last()), ..spot };
        let unguided_layout = if mode.is_webtoon { Layout::Scroll } else { Layout::Spread };
        Self {
            navigator: navigator::for_view(&view, spot),
            view,
            drag: None,
            unguided_layout,
            left_column_at: None,
            looked_up: None,
        }
    }

    /// Goes on reading at `page` of a book whose pages have changed.
    pub fn replace_pages(&mut self, pages: Vec<ShownPage>, page: Position) {
        if pages.len() != self.page_count() || page != self.spot().page {
            self.view.history.clear();
            self.left_column_at = None;
        }
        self.view.pages.replace(pages);
        self.drag = None;
        self.navigator.follow_pages(&self.view, page.min(self.view.pages.last()));
    }

    /// Takes effect at the next [`Self::advance`].
    pub fn set_shape(&mut self, page: PageId, shape: Shape) {
        self.view.pages.set_shape(page, shape);
    }

    /// Takes effect at the next [`Self::advance`], as the panels do.
    pub fn set_guidance(&mut self, guidance: Guidance) {
        self.view.guidance = guidance;
    }

    /// In reading order, once they are known to guided view.
    pub fn panels(&self, page: Position) -> Option<&[Rect]> {
        self.view.pages.panels(page)
    }

    pub fn set_panels(&mut self, page: PageId, panels: Option<Vec<Rect>>) {
        self.view.pages.set_panels(page, panels);
    }

    pub fn known_shape(&self, page: PageId) -> Option<Shape> {
        self.view.pages.known_shape(page)
    }

    /// Keeps the shapes through a new reading of the book, in which its pages have these ids.
    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.view.pages.change_ids(new_ids);
    }

    /// As chosen. A narrow window may be showing single pages all the same.
    pub fn mode(&self) -> Mode {
        self.view.mode
    }

    /// The layout that is in effect.
    pub fn layout(&self) -> Layout {
        self.view.layout()
    }

    pub fn viewport(&self) -> Viewport {
        self.view.viewport
    }

    pub fn spot(&self) -> Spot {
        self.navigator.spot()
    }

    pub fn page_count(&self) -> usize {
        self.view.pages.count()
    }

    pub fn zoom(&self) -> f32 {
        self.view.camera.zoom
    }

    pub fn player(&self) -> Player {
        self.view.player
    }

    pub fn stop_playing(&mut self) {
        self.view.player.play(self.view.now_s, false);
    }

    pub fn can_go_back(&self) -> bool {
        self.view.history.can_go_back()
    }

    /// Whether the reader has turned, jumped or scrolled at all, rather than only opened the book.
    pub fn has_moved(&self) -> bool {
        self.view.travel.last_move_s.is_some()
    }

    /// Whether the last step tried to go past the end.
    pub fn is_against_end(&self) -> bool {
        self.view.travel.is_against_end
    }

    /// Forgets that it did.
    pub fn leave_end(&mut self) {
        self.view.travel.is_against_end = false;
    }

    /// Whether the reader has come to the book's end.
    pub fn has_finished(&self) -> bool {
        let shows_end =
            self.column_span().map_or(self.open_pages().last == self.view.pages.last(), |span| span.read >= 1.0);
        shows_end && self.has_moved() && self.looked_up != Some(self.open_pages()) || self.is_against_end()
    }

    /// Where the pages and leaves lie at this moment.
    pub fn page_layout(&self) -> PageLayout {
        self.navigator.page_layout(&self.view)
    }

    /// The size at which whole pages are decoded. Anything shown at another size comes from tiles.
    pub fn picture_bounds(&self) -> Bounds {
        self.navigator.picture_bounds(&self.view)
    }

    /// The pages that lie open, or will once every leaf has landed.
    pub fn open_pages(&self) -> PageRange {
        self.navigator.open_pages(&self.view)
    }

    /// All pages, in the groups that are shown together. They stay the same while [`Self::pairing`] does.
    pub fn page_groups(&self) -> Vec<PageRange> {
        self.navigator.page_groups(&self.view)
    }

    /// All that the pairing of the pages depends on.
    pub fn pairing(&self) -> (Mode, u64) {
        self.view.pairing()
    }

    /// A page's shape, or a typical one while its own is not known.
    pub fn shape(&self, page: Position) -> Shape {
        self.view.pages.shape(page)
    }

    /// In the scroll layout, where the view lies along the column.
    pub fn column_span(&self) -> Option<ColumnSpan> {
        self.navigator.column_span(&self.view)
    }

    /// The pages that are in sight or soon may be, with up to `further` beyond the next.
    pub fn lookahead(&self, further: usize) -> Lookahead {
        self.navigator.lookahead(&self.view, further)
    }

    /// The pages that will come into sight next while the view pans, each with the region that will show.
    pub fn upcoming(&self) -> Vec<(PlacedPage, Rect)> {
        if self.pans() || self.view.is_guided() { self.navigator.upcoming(&self.view) } else { Vec::new() }
    }

    /// The pages that the player will show next, and does not go on without.
    pub fn awaited_pages(&self) -> Vec<Position> {
        if self.view.player.is_playing() { self.navigator.awaited_pages(&self.view) } else { Vec::new() }
    }

    /// Whether a drag moves the view rather than a leaf.
    pub fn pans(&self) -> bool {
        self.navigator.pans(&self.view)
    }

    /// The way between the screen and the pixels of a page, if it lies in the present layout.
    pub fn transform(&self, page: Position) -> Option<PageTransform> {
        Some(self.transform_at(page, self.navigator.page_rect(&self.view, page)?))
    }

    /// The same, for a page that lies anywhere, such as on a leaf.
    pub fn transform_at(&self, page: Position, page_rect: Rect) -> PageTransform {
        PageTransform::new(page_rect, self.view.pages.shape(page), self.view.mode.quarter_turns)
    }

    /// When the present skim will count as over, if there is one.
    pub fn skim_ends_s(&self) -> Option<f64> {
        self.view.skim_ends_s()
    }

    /// Whether time alone would change the picture.
    pub fn is_moving(&self) -> bool {
        self.navigator.is_moving() || self.view.camera.is_moving() || self.scrolls_by_itself()
    }

    /// Whether the player moves a column steadily, rather than a screenful at a time.
    fn scrolls_by_itself(&self) -> bool {
        let player = self.view.player;
        let has_way_to_go = || self.column_span().is_some_and(|span| span.read < 1.0);
        player.is_playing()
            && !player.is_flip_book()
            && self.view.is_animated()
            && !self.view.is_guided()
            && has_way_to_go()
    }

    /// Call this before the frame's actions. The player waits for a page of which `is_loaded` says no.
    pub fn advance(&mut self, now_s: f64, viewport: Viewport, is_loaded: impl Fn(Position) -> bool) {
        let elapsed_s = (now_s - self.view.now_s).max(0.0) as f32;
        let layout = self.layout();
        self.view.now_s = now_s;
        self.view.viewport = viewport;
        if self.layout() != layout {
            self.change_navigator(Spot::top_of(self.spot().page));
        }
        self.navigator.advance(&mut self.view, self.drag);
        self.glide(elapsed_s);
        if self.drag.is_some() || !self.awaited_pages().into_iter().all(is_loaded) {
            return;
        }
        if self.scrolls_by_itself() {
            let screenfuls = elapsed_s.min(LONGEST_FRAME_S) / self.view.player.interval_s() as f32;
            self.navigator.scroll(&mut self.view, Vec2::Y * screenfuls * SCREENFUL * viewport.area.size().y);
            // The end then stays in sight for a whole interval.
            self.view.player.play(now_s, true);
        } else if self.view.player.tick(now_s) {
            self.play_on();
        }
    }

    fn change_navigator(&mut self, spot: Spot) {
        self.drag = None;
        self.navigator = navigator::for_view(&self.view, spot);
    }

    fn glide(&mut self, elapsed_s: f32) {
        let distance = self.view.camera.advance(if self.view.is_animated() { elapsed_s } else { f32::INFINITY });
        let before = (self.view.camera.pan, self.spot());
        self.navigator.scroll(&mut self.view, distance);
        if distance.length() > 0.5 && before == (self.view.camera.pan, self.spot()) {
            self.view.camera.stop();
        }
    }

    fn play_on(&mut self) {
        if self.view.player.is_flip_book() {
            self.navigator.step(&mut self.view, Way::Forward);
        } else {
            self.navigator.read_on(&mut self.view, Way::Forward);
        }
        if std::mem::take(&mut self.view.travel.is_against_end) {
            if self.view.player.loops {
                self.navigator.go_to(&mut self.view, Spot::default());
            } else {
                self.stop_playing();
            }
        }
        self.view.travel.way = Way::Forward;
    }

    /// Brings the camera back within what there is to see.
    fn clamp_camera(&mut self) {
        self.navigator.scroll(&mut self.view, Vec2::ZERO);
    }
}
