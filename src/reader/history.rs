//! Where jumps came from, as in a browser.

use super::Spot;

/// The places that jumps have left, for going back and forward among them.
#[derive(Clone, Debug, Default)]
pub struct History {
    back: Vec<Spot>,
    forward: Vec<Spot>,
}

impl History {
    pub fn record(&mut self, from: Spot) {
        self.back.push(from);
        self.forward.clear();
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn back(&mut self, from: Spot) -> Option<Spot> {
        self.back.pop().inspect(|_| self.forward.push(from))
    }

    pub fn forward(&mut self, from: Spot) -> Option<Spot> {
        self.forward.pop().inspect(|_| self.back.push(from))
    }

    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }
}
