//! What is done to one page's picture, without touching its file.

use glam::{UVec2, Vec2, Vec2Swizzles};

use crate::geometry::Rect;

/// No crop keeps less of a side than this.
const LEAST_SIDE: f32 = 0.01;

/// A crop, and then a rotation. A scan of two pages is listed twice, with a crop for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mend {
    /// In fractions of the upright file.
    pub crop: Rect,
    /// Clockwise, from 0 to 3.
    pub quarter_turns: u8,
}

impl Default for Mend {
    fn default() -> Self {
        Self::NONE
    }
}

fn turned(part: Rect, quarter_turns: u8) -> Rect {
    let turn = |Rect { min, max }| Rect { min: Vec2::new(1.0 - max.y, min.x), max: Vec2::new(1.0 - min.y, max.x) };
    (0..quarter_turns % 4).fold(part, |part, _| turn(part))
}

impl Mend {
    pub const NONE: Self = Self { crop: Rect::UNIT, quarter_turns: 0 };

    /// Where a part of the file lies on the mended page. Both are in fractions.
    pub fn seen(self, in_file: Rect) -> Rect {
        turned(self.crop.fractions_of(in_file), self.quarter_turns)
    }

    /// The inverse of [`Self::seen`].
    pub fn in_file(self, seen: Rect) -> Rect {
        self.crop.part(turned(seen, 4 - self.quarter_turns))
    }

    /// Where a part of the file lies on the mended page, or `None` if its middle is cropped off.
    pub fn kept(self, in_file: Rect) -> Option<Rect> {
        (self == Self::NONE || self.crop.contains(in_file.centre())).then(|| self.seen(in_file).intersect(Rect::UNIT))
    }

    pub fn turned(self, quarter_turns: u8) -> Self {
        Self { quarter_turns: (self.quarter_turns + quarter_turns % 4) % 4, ..self }
    }

    pub fn uncropped(self) -> Self {
        Self { crop: Rect::UNIT, ..self }
    }

    /// With only a part of the mended page kept, to the precision that a manifest has. Too small a part changes nothing.
    pub fn cropped(self, seen: Rect) -> Self {
        let Rect { min, max } = self.in_file(seen).intersect(Rect::UNIT);
        let [min, max] = [min, max].map(|corner| (corner * 1e4).round() / 1e4);
        if (max - min).cmpge(Vec2::splat(LEAST_SIDE)).all() { Self { crop: Rect { min, max }, ..self } } else { self }
    }

    /// The crop in whole pixels of a file of this size.
    pub fn crop_px(self, size: UVec2) -> (UVec2, UVec2) {
        let [min, max] = [self.crop.min, self.crop.max].map(|corner| (corner * size.as_vec2()).round().as_uvec2());
        let min = min.min(size - 1);
        (min, max.max(min + 1))
    }

    /// What becomes of a file's size.
    pub fn size_of(self, size: UVec2) -> UVec2 {
        let (min, max) = self.crop_px(size);
        if self.quarter_turns % 2 == 1 { (max - min).yx() } else { max - min }
    }
}
