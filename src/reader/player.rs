//! The clock that turns pages by itself.

/// Seconds a page, from a slide show to a flip-book.
const INTERVALS_S: [f64; 13] =
    [30.0, 20.0, 10.0, 5.0, 3.0, 2.0, 1.0, 0.5, 0.25, 0.125, 1.0 / 12.0, 1.0 / 24.0, 1.0 / 30.0];

/// Whether pages are turning by themselves, and how quickly.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    pace: usize,
    pub loops: bool,
    /// When the next page is due, while playing.
    due_s: Option<f64>,
}

impl Default for Player {
    fn default() -> Self {
        Self { pace: 4, loops: true, due_s: None }
    }
}

impl Player {
    pub fn interval_s(self) -> f64 {
        INTERVALS_S[self.pace]
    }

    /// At this pace leaves in the air would hide the frames, so pages replace each other.
    pub fn is_flip_book(self) -> bool {
        self.is_playing() && self.interval_s() < 0.5
    }

    pub fn is_playing(self) -> bool {
        self.due_s.is_some()
    }

    pub fn due_s(self) -> Option<f64> {
        self.due_s
    }

    pub fn play(&mut self, now_s: f64, is_playing: bool) {
        self.due_s = is_playing.then(|| now_s + self.interval_s());
    }

    pub fn change_pace(&mut self, now_s: f64, steps: isize) {
        self.pace = self.pace.saturating_add_signed(steps).min(INTERVALS_S.len() - 1);
        self.play(now_s, self.is_playing());
    }

    /// Whether to turn now. The clock keeps its beat through a late frame, but never skips a page to catch up.
    pub fn tick(&mut self, now_s: f64) -> bool {
        let interval_s = self.interval_s();
        let due_s = self.due_s.as_mut().filter(|due_s| **due_s <= now_s + 1e-3);
        due_s.map(|due_s| *due_s = (*due_s + interval_s).max(now_s)).is_some()
    }
}
