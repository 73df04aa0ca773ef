//! The pages that are shown, and their shapes as far as they are known. Nothing else holds the shapes.

use std::collections::HashMap;

use glam::UVec2;

use crate::book::{Book, PageId, Position, Shape, Side};
use crate::geometry::Rect;

/// What the reader needs to know of a page before it is decoded.
#[derive(Clone, Copy, Debug)]
pub struct ShownPage {
    pub id: PageId,
    pub side: Option<Side>,
}

impl ShownPage {
    pub fn all_of(book: &Book) -> Vec<Self> {
        book.shown().map(|page| Self { id: page.id, side: page.side }).collect()
    }
}

/// The shown pages in reading order.
#[derive(Clone, Debug)]
pub struct Pages {
    shown: Vec<ShownPage>,
    /// By id, so that they outlast a change of order.
    shapes: HashMap<PageId, Shape>,
    /// In fractions of the upright picture, while guided view needs them.
    panels: HashMap<PageId, Vec<Rect>>,
    /// Stands for pages whose shape is not known.
    typical: Option<Shape>,
    pairing_revision: u64,
}

impl Pages {
    pub fn new(shown: Vec<ShownPage>) -> Self {
        Self { shown, shapes: HashMap::new(), panels: HashMap::new(), typical: None, pairing_revision: 0 }
    }

    /// The paper keeps its size.
    pub fn replace(&mut self, shown: Vec<ShownPage>) {
        self.shown = shown;
        self.pairing_revision += 1;
    }

    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.panels.clear();
        self.shapes = self.shapes.iter().filter_map(|(id, &shape)| Some((*new_ids.get(id)?, shape))).collect();
    }

    pub fn count(&self) -> usize {
        self.shown.len()
    }

    pub fn last(&self) -> Position {
        Position(self.shown.len() - 1)
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        (0..self.shown.len()).map(Position)
    }

    /// The page this many on, or back, if the book goes so far.
    pub fn offset(&self, page: Position, steps: isize) -> Option<Position> {
        page.0.checked_add_signed(steps).filter(|&page| page < self.shown.len()).map(Position)
    }

    pub fn side(&self, page: Position) -> Option<Side> {
        self.shown[page.0].side
    }

    /// A number that changes whenever the pages may have to be paired anew.
    pub fn pairing_revision(&self) -> u64 {
        self.pairing_revision
    }

    /// `None` until an upright page has been seen.
    pub fn known_typical(&self) -> Option<Shape> {
        self.typical
    }

    pub fn typical(&self) -> Shape {
        self.typical.unwrap_or(Shape::of(UVec2::new(1400, 2000)))
    }

    pub fn known_shape(&self, page: PageId) -> Option<Shape> {
        self.shapes.get(&page).copied()
    }

    pub fn shape(&self, page: Position) -> Shape {
        self.known_shape(self.shown[page.0].id).unwrap_or(self.typical())
    }

    pub fn set_shape(&mut self, page: PageId, shape: Shape) {
        let was_wide = self.shapes.insert(page, shape).is_some_and(|before| before.is_wide);
        self.pairing_revision += u64::from(shape.is_wide != was_wide);
        self.typical = self.typical.or((!shape.is_wide).then_some(shape));
    }

    pub fn panels(&self, page: Position) -> Option<&[Rect]> {
        self.panels.get(&self.shown[page.0].id).map(Vec::as_slice)
    }

    pub fn set_panels(&mut self, page: PageId, panels: Option<Vec<Rect>>) {
        self.panels.remove(&page);
        self.panels.extend(panels.map(|panels| (page, panels)));
    }

    pub fn forget_shapes(&mut self) {
        self.shapes.clear();
        self.typical = None;
        self.pairing_revision += 1;
    }
}
