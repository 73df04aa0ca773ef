//! Where pages and leaves lie on the screen, in whole pixels wherever they are at rest.

use glam::Vec2;

use crate::book::Position;
use crate::geometry::Rect;
use crate::turn::Bend;

/// Everything that shows of the book at one moment.
#[derive(Clone, Debug, Default)]
pub struct PageLayout {
    pub resting: Vec<PlacedPage>,
    pub stacks: Vec<Stack>,
    /// In the book's order.
    pub leaves: Vec<FlyingLeaf>,
    pub focus: Option<Focus>,
    /// While the camera glides to a panel, where the page will come to lie.
    pub destination: Option<PlacedPage>,
}

/// The part of the screen that guided view leaves undimmed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub lit: Rect,
    /// How far the rest is dimmed, from 0 to 1.
    pub dimness: f32,
    /// Which of the open page's panels it is, or soon will be.
    pub panel: Option<usize>,
}

/// A page, or blank paper, lying flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedPage {
    pub page: Option<Position>,
    /// For blank paper, the page opposite.
    pub facing: Option<Position>,
    /// Where the whole page lies.
    pub page_rect: Rect,
    /// The paper: half of a wide page, or less than the page while a smaller leaf uncovers it.
    pub sheet: Rect,
    /// Where the gutter's shade is deepest, if the page has one.
    pub gutter_x: Option<f32>,
}

/// The edges of the leaves under a page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stack {
    /// The top of the page's outer edge.
    pub corner: Vec2,
    pub height: f32,
    /// Negative to the left.
    pub thickness: f32,
}

/// A leaf that is in the air.
#[derive(Clone, Copy, Debug)]
pub struct FlyingLeaf {
    pub bend: Bend,
    /// The middle of its bound edge, on the screen.
    pub spine: Vec2,
    pub size: Vec2,
    /// Front and back, each where it would lie flat, relative to `spine`.
    pub faces: [PlacedPage; 2],
    /// Whether its back is unprinted, so that the front shows through.
    pub is_one_sided: bool,
    pub opacity: f32,
}

impl PageLayout {
    /// The resting page that is under a point of the screen, or else nearest to it.
    pub fn page_nearest(&self, point: Vec2) -> Option<Position> {
        let distance = |placed: &PlacedPage| point.distance(point.max(placed.sheet.min).min(placed.sheet.max));
        let pages = self.resting.iter().filter(|placed| placed.page.is_some());
        pages.min_by(|a, b| distance(a).total_cmp(&distance(b)))?.page
    }

    /// All that lies at rest or on a leaf.
    pub fn placed(&self) -> impl Iterator<Item = &PlacedPage> {
        self.resting.iter().chain(self.leaves.iter().flat_map(|leaf| &leaf.faces))
    }

    /// The pages that show anywhere.
    pub fn pages(&self) -> impl Iterator<Item = Position> {
        self.placed().filter_map(|placed| placed.page)
    }
}

impl PlacedPage {
    /// A page that fills its paper, and has no gutter.
    pub fn of_page(page: Option<Position>, rect: Rect) -> Self {
        Self { page, facing: None, page_rect: rect, sheet: rect, gutter_x: None }
    }

    pub fn translate(self, by: Vec2) -> Self {
        let gutter_x = self.gutter_x.map(|x| x + by.x);
        Self { page_rect: self.page_rect.translate(by), sheet: self.sheet.translate(by), gutter_x, ..self }
    }
}
