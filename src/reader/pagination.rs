//! The pages' shapes as far as they are known, and the spreads that follow from them.

use glam::UVec2;

use crate::book::spread::{self, Seat, Spread};
use crate::book::{Layout, Mode, Shape, Side};

#[derive(Clone, Debug)]
pub struct Pagination {
    shapes: Vec<Option<Shape>>,
    sides: Vec<Option<Side>>,
    /// Stands for pages whose shape is not known.
    typical: Option<Shape>,
    pub spreads: Vec<Spread>,
    /// What `spreads` was made for; `None` once a shape has outdated it.
    made_for: Option<Mode>,
}

impl Pagination {
    pub fn new(sides: Vec<Option<Side>>) -> Self {
        Self { shapes: vec![None; sides.len()], sides, typical: None, spreads: Vec::new(), made_for: None }
    }

    /// The paper keeps its size.
    pub fn replace_pages(&mut self, sides: Vec<Option<Side>>) {
        *self = Self { typical: self.typical, ..Self::new(sides) };
    }

    pub fn page_count(&self) -> usize {
        self.shapes.len()
    }

    /// `None` until an upright page has been seen.
    pub fn known_typical(&self) -> Option<Shape> {
        self.typical
    }

    pub fn typical(&self) -> Shape {
        self.typical.unwrap_or(Shape::of(UVec2::new(1400, 2000)))
    }

    pub fn shape(&self, page: usize) -> Shape {
        self.shapes[page].unwrap_or(self.typical())
    }

    pub fn set_shape(&mut self, page: usize, shape: Shape) {
        if shape.is_wide != self.shape(page).is_wide {
            self.made_for = None;
        }
        self.shapes[page] = Some(shape);
        self.typical = self.typical.or((!shape.is_wide).then_some(shape));
    }

    pub fn forget_shapes(&mut self) {
        self.shapes.fill(None);
        self.typical = None;
        self.made_for = None;
    }

    /// Pairs the pages again if need be, and then returns the spreads as they were.
    pub fn update(&mut self, mode: Mode) -> Option<Vec<Spread>> {
        if self.made_for.replace(mode) == Some(mode) {
            return None;
        }
        let are_wide = (0..self.page_count()).map(|page| self.shape(page).is_wide);
        let spreads = match mode.layout {
            Layout::Spread => {
                let seat = |(page, (is_wide, side)): (usize, (bool, &Option<Side>))| match side {
                    _ if is_wide => Seat::Across,
                    // A closed book is centred anyway.
                    Some(Side::Centre) if page == 0 => Seat::Recto,
                    Some(side) => side.seat(mode.direction),
                    None => Seat::Any,
                };
                spread::pairs(are_wide.zip(&self.sides).enumerate().map(seat), mode.is_shifted)
            }
            Layout::Single => spread::singles(are_wide.map(|is_wide| is_wide && mode.splits_wide_pages)),
            Layout::Scroll => spread::singles(are_wide.map(|_| false)),
        };
        Some(std::mem::replace(&mut self.spreads, spreads))
    }
}
