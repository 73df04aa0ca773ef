//! What each layout has to answer for itself.

use glam::Vec2;

use super::guided::Guided;
use super::paged::Paged;
use super::pointer::Drag;
use super::scroll::Scroll;
use super::view::View;
use super::{PageLayout, PlacedPage, Spot};
use crate::book::{Bounds, Layout, PageRange, Position};
use crate::geometry::Rect;
use crate::turn::Way;

/// How much of the viewport reading on scrolls by; the rest overlaps, so that the eye finds its line.
pub const SCREENFUL: f32 = 0.85;

/// The navigator of the layout that is in effect. A new layout is added here.
pub fn for_view(view: &View, spot: Spot) -> Box<dyn Navigator> {
    match view.layout() {
        Layout::Spread | Layout::Single => Box::new(Paged::new(view, spot.page)),
        Layout::Scroll => Box::new(Scroll::new(spot)),
        Layout::Panels => Box::new(Guided::new(view, spot)),
    }
}

/// The pages that are worth decoding, by how soon they may be seen.
#[derive(Debug, Default)]
pub struct Lookahead {
    pub open: Vec<Position>,
    /// In the direction of travel.
    pub next: Vec<Position>,
    pub previous: Vec<Position>,
    /// The next ones and those after them, for a skim.
    pub further: Vec<Position>,
    /// What a jump to either end shows.
    pub ends: Vec<Position>,
}

/// Where the view lies along a column of pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnSpan {
    /// From 0 at the top to 1 at the end.
    pub read: f32,
    /// The share of the column that is in sight.
    pub in_sight: f32,
}

/// One layout's idea of where the reader is, what shows, and what moving on means.
pub trait Navigator: Send {
    fn spot(&self) -> Spot;

    fn open_pages(&self, view: &View) -> PageRange;

    /// All pages, in the groups that are shown together.
    fn page_groups(&self, view: &View) -> Vec<PageRange> {
        view.pages.positions().map(PageRange::single).collect()
    }

    /// Whether going to `spot` would show nothing else.
    fn shows(&self, view: &View, spot: Spot) -> bool;

    fn page_layout(&self, view: &View) -> PageLayout;

    /// Where the whole of a page lies on the screen, in sight or not, if it has a place just now.
    fn page_rect(&self, view: &View, page: Position) -> Option<Rect>;

    fn picture_bounds(&self, view: &View) -> Bounds;

    fn lookahead(&self, view: &View, further: usize) -> Lookahead;

    fn upcoming(&self, view: &View) -> Vec<(PlacedPage, Rect)>;

    fn awaited_pages(&self, view: &View) -> Vec<Position>;

    /// Whether a drag moves the view.
    fn pans(&self, view: &View) -> bool;

    /// The furthest that one can zoom out.
    fn least_zoom(&self, view: &View) -> f32;

    /// Whether the wheel, rolled this way, should move the view rather than read on.
    fn takes_scroll(&self, view: &View, direction: Vec2) -> bool;

    /// Moves the view at once, as far as it can go.
    fn scroll(&mut self, view: &mut View, distance: Vec2);

    fn scroll_smoothly(&mut self, view: &mut View, distance: Vec2) {
        view.camera.glide_by(distance);
    }

    /// Goes to the next page that way.
    fn step(&mut self, view: &mut View, way: Way);

    /// Shows what a reader would look at next.
    fn read_on(&mut self, view: &mut View, way: Way);

    /// A share of 1 asks for the end of the page.
    fn go_to(&mut self, view: &mut View, spot: Spot);

    /// Goes to a part of the open page's upright picture, if the layout has a way of its own to. Returns whether it has.
    fn show_part(&mut self, _view: &mut View, _part: Rect) -> bool {
        false
    }

    /// Stays at `page` after the view's pages were replaced.
    fn follow_pages(&mut self, view: &View, page: Position);

    fn click(&mut self, view: &mut View, pointer: Vec2);

    /// For a layout that is one column, where the view lies along it.
    fn column_span(&self, _view: &View) -> Option<ColumnSpan> {
        None
    }

    /// Goes this share of the way down such a column.
    fn scroll_to(&mut self, _view: &mut View, _share: f32) {}

    // A layout without leaves has no use for the rest.

    /// Moves time on, and takes up what has become known of the pages.
    fn advance(&mut self, _view: &mut View, _drag: Option<Drag>) {}

    /// Whether time alone would change the picture, apart from the camera.
    fn is_moving(&self) -> bool {
        false
    }

    /// Ends every motion at once.
    fn land(&mut self) {}

    /// Whether the camera is where one starts to read what lies open.
    fn is_at_start(&self, _view: &View) -> bool {
        false
    }

    /// Puts the camera there.
    fn show_start(&mut self, _view: &mut View) {}

    /// Whether a press here would take hold of something.
    fn can_grab(&self, _view: &View, _pointer: Vec2) -> bool {
        false
    }

    fn is_holding(&self) -> bool {
        false
    }

    fn hover(&mut self, _view: &View, _pointer: Option<Vec2>) {}

    fn grab(&mut self, _view: &View, _pointer: Vec2) {}

    /// Takes hold of the leaf on this side, for a drag that has nowhere left to pan.
    fn grab_leaf(&mut self, _view: &View, _pointer: Vec2, _side: Way) {}

    /// `starts_moving` is true the first time that the press is more than a click.
    fn drag(&mut self, _view: &mut View, _drag: Drag, _starts_moving: bool) {}

    fn let_go(&mut self, _view: &mut View) {}
}
