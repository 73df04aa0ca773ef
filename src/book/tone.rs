//! The colours of a page's paper and ink, and the adjustments that a reader makes to a poor scan.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The colours that were measured in one page. Each is red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// Along its top and bottom edge. Paper of this colour continues the page without a step.
    pub margin: [u8; 3],
    /// For a blank page that faces it: as light as the page is on the whole, and less colourful.
    pub ground: [u8; 3],
    pub levels: Levels,
}

/// What automatic levels turn into white and into black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Levels {
    pub white: [u8; 3],
    pub black: u8,
}

/// How one book's pages are changed on their way to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    pub auto_levels: bool,
    /// Added to every sample, where white is 1.
    pub brightness: f32,
    /// A factor about the middle grey.
    pub contrast: f32,
    /// Above 1 it lightens the middle tones.
    pub gamma: f32,
    pub sharpening: f32,
    /// Light for dark, with each hue kept.
    pub inverted: bool,
}

impl Default for Tone {
    fn default() -> Self {
        let paper = [252, 251, 248];
        Self { margin: paper, ground: paper, levels: Levels::NEUTRAL }
    }
}

impl Levels {
    pub const NEUTRAL: Self = Self { white: [u8::MAX; 3], black: 0 };
}

impl Default for Adjustments {
    fn default() -> Self {
        Self { auto_levels: false, brightness: 0.0, contrast: 1.0, gamma: 1.0, sharpening: 0.0, inverted: false }
    }
}

impl Adjustments {
    pub const BRIGHTNESS: RangeInclusive<f32> = -0.5..=0.5;
    pub const CONTRAST: RangeInclusive<f32> = 0.5..=2.0;
    pub const GAMMA: RangeInclusive<f32> = 0.4..=2.5;
    pub const SHARPENING: RangeInclusive<f32> = 0.0..=2.0;

    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }

    /// With each number in its range, whatever a stored file said.
    pub fn clamped(self) -> Self {
        let within = |value: f32, range: RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
        Self {
            brightness: within(self.brightness, Self::BRIGHTNESS),
            contrast: within(self.contrast, Self::CONTRAST),
            gamma: within(self.gamma, Self::GAMMA),
            sharpening: within(self.sharpening, Self::SHARPENING),
            ..self
        }
    }
}
