//! Rectangles, for the parts of Riffle that know no window.

use glam::Vec2;

/// An upright rectangle, by its least and its greatest corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const UNIT: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };

    pub fn new(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// A rectangle about `centre` whose corner lies on a whole pixel.
    pub fn snapped_about(centre: Vec2, size: Vec2) -> Self {
        Self::new((centre - size / 2.0).floor(), size)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// 0 if it is empty.
    pub fn area(self) -> f32 {
        self.size().max(Vec2::ZERO).element_product()
    }

    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn is_empty(self) -> bool {
        !self.size().cmpgt(Vec2::ZERO).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Up to four rectangles that make up this one without `hole`.
    pub fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = Some(self.intersect(hole)).filter(|hole| !hole.is_empty());
        let Self { min, max } = hole.unwrap_or(Self { min: self.max, max: self.max });
        let parts = [
            Self { min: self.min, max: self.max.with_x(min.x) },
            Self { min: self.min.with_x(max.x), max: self.max },
            Self { min: self.min.with_x(min.x), max: min.with_x(max.x) },
            Self { min: max.with_x(min.x), max: self.max.with_x(max.x) },
        ];
        parts.into_iter().filter(|part| !part.is_empty())
    }

    pub fn expand(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// With each edge on the nearest whole pixel.
    pub fn round(self) -> Self {
        Self { min: self.min.round(), max: self.max.round() }
    }

    pub fn translate(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The part of this rectangle that `fractions` is of [`Self::UNIT`].
    pub fn part(self, fractions: Self) -> Self {
        Self { min: self.min + fractions.min * self.size(), max: self.min + fractions.max * self.size() }
    }

    /// The inverse of [`Self::part`].
    pub fn fractions_of(self, part: Self) -> Self {
        Self { min: (part.min - self.min) / self.size(), max: (part.max - self.min) / self.size() }
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }
}

/// The largest size in whole pixels that has the proportions of `shape` and fits `bounds`.
pub fn fit(shape: Vec2, bounds: Vec2) -> Vec2 {
    (shape * (bounds / shape).min_element()).round().max(Vec2::ONE)
}

/// Rises from 0 at `from` to 1 at `to`, level at both ends, as WGSL's function does.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
