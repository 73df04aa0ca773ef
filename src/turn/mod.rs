//! The leaf: its shape, the grip, and its motion over time.
//!
//! Everything is in *reading space*: pixels, with x growing towards the recto and y downwards.
//! A leaf's `progress` is 0 where it lies on the recto side and 1 where it lies on the verso side.

mod bend;
pub mod drawing;
mod fall;
mod flight;
mod hold;
mod pose;
mod sheet;
mod tables;

pub use bend::{Bend, project};
pub use flight::{Flight, Leaf, MOST_LEAVES};
pub use sheet::{Outline, Sheet};
pub use tables::Tables;

/// Towards the book's end or its start, whichever side that lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Forward,
    Backward,
}

impl Way {
    pub fn sign(self) -> f32 {
        match self {
            Self::Forward => 1.0,
            Self::Backward => -1.0,
        }
    }

    pub fn of(sign: f32) -> Self {
        if sign < 0.0 { Self::Backward } else { Self::Forward }
    }

    pub fn reversed(self) -> Self {
        Self::of(-self.sign())
    }

    /// The progress at which a turn this way ends.
    fn end(self) -> f32 {
        self.sign().max(0.0)
    }

    /// How much of a turn this way is done.
    fn done(self, progress: f32) -> f32 {
        1.0 - (self.end() - progress).abs()
    }
}
