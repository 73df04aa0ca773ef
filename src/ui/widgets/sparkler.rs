//! The sparkles on small pictures.

use eframe::egui::Ui;

use super::canvas::{Canvas, repaint_after};
use crate::geometry::Rect;
use crate::render::Sparkles;

/// With the life of the last sparkle, this is under two seconds.
const EMITS_S: f64 = 1.0;
/// Every frame redraws the whole window, and sparkles drift so slowly that they look as good at this pace.
const SPARKLE_FRAME_S: f64 = 1.0 / 20.0;
const MOST_BURSTS: usize = 8;

/// Remembers which items sparkle, and since when.
#[derive(Default)]
pub struct Sparkler {
    bursts: Vec<Burst>,
    lit: Vec<usize>,
}

struct Burst {
    item: usize,
    start_s: f64,
    stop_s: f64,
}

impl Sparkler {
    /// An item sparkles for a while from when it joins `lit`, and stops when it leaves.
    pub fn light(&mut self, ui: &Ui, canvas: &Canvas, lit: Vec<usize>) {
        let now_s = canvas.now_s;
        self.bursts.retain(|burst| canvas.has_sparkles && now_s < burst.stop_s + f64::from(Sparkles::LIFE_S));
        for burst in self.bursts.iter_mut().filter(|burst| !lit.contains(&burst.item)) {
            burst.stop_s = burst.stop_s.min(now_s);
        }
        for (index, &item) in lit.iter().enumerate() {
            let count = |items: &[usize]| items.iter().filter(|&&other| other == item).count();
            if canvas.has_sparkles && count(&lit[..=index]) > count(&self.lit) {
                self.bursts.push(Burst { item, start_s: now_s, stop_s: now_s + EMITS_S });
                repaint_after(ui.ctx(), SPARKLE_FRAME_S);
            }
        }
        self.bursts.drain(..self.bursts.len().saturating_sub(MOST_BURSTS));
        self.lit = lit;
    }

    pub fn paint(&self, ui: &Ui, canvas: &mut Canvas, item: usize, picture: Rect) {
        for burst in self.bursts.iter().filter(|burst| burst.item == item) {
            canvas.scene.sparkles.push(Sparkles {
                rect: picture.to_array(),
                age_s: (canvas.now_s - burst.start_s) as f32,
                emits_s: (burst.stop_s - burst.start_s) as f32,
                seed: ((item as f64 * 37.0 + burst.start_s * 100.0) % 4096.0) as f32,
                pixels_per_point: canvas.pixels_per_point,
            });
            repaint_after(ui.ctx(), SPARKLE_FRAME_S);
        }
    }
}
