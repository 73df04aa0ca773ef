//! Where jumps came from, as in a browser.

#[derive(Clone, Debug, Default)]
pub struct History {
    back: Vec<usize>,
    forward: Vec<usize>,
}

impl History {
    pub fn record(&mut self, from: usize) {
        self.back.push(from);
        self.forward.clear();
    }

    pub fn back(&mut self, from: usize) -> Option<usize> {
        self.back.pop().inspect(|_| self.forward.push(from))
    }

    pub fn forward(&mut self, from: usize) -> Option<usize> {
        self.forward.pop().inspect(|_| self.back.push(from))
    }

    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }
}
