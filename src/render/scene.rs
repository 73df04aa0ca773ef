//! What one frame shows. Positions are in pixels from the target's top left corner.

use glam::Vec2;

use super::{Mask, Texture};
use crate::geometry::Rect;
use crate::turn::Bend;

/// Red, green, blue and alpha, premultiplied.
pub type Colour = [u8; 4];

pub const WHITE: Colour = [255; 4];
/// Mirrors `PAPER` in `shaders/leaf.wgsl`.
pub const PAPER: Colour = [252, 251, 248, 255];

/// Its parts are drawn in the order of the fields.
#[derive(Clone)]
pub struct Scene {
    /// Opaque.
    pub pages: Vec<Quad>,
    /// Opaque: the backs of controls that lie over the book. If there are any, the leaves are drawn before them.
    pub panels: Vec<Quad>,
    /// Thumbnails and their frames, clipped by `masks`.
    pub cards: Vec<Quad>,
    /// Clipped by `masks`.
    pub sparkles: Vec<Sparkles>,
    /// In the book's order. These and the overlay are [`Layer::AboveControls`].
    pub leaves: Vec<Leaf>,
    /// Opaque, like `pages`.
    pub overlay: Vec<Quad>,
    /// Nested, up to [`Mask::MOST`]: only their intersection shows.
    pub masks: Vec<Mask>,
    pub brightness: f32,
    /// The reach of the gutter's shade; 0 switches it off.
    pub gutter_px: f32,
}

/// A scene is painted in two parts, with the window's own text and icons between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    BelowControls,
    AboveControls,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            panels: Vec::new(),
            cards: Vec::new(),
            sparkles: Vec::new(),
            leaves: Vec::new(),
            overlay: Vec::new(),
            masks: Vec::new(),
            brightness: 1.0,
            gutter_px: 0.0,
        }
    }
}

/// A flat rectangle of a picture or of one colour.
#[derive(Clone)]
pub struct Quad {
    pub rect: Rect,
    /// A texture and where all of it lies; `rect` shows a part of it.
    pub picture: Option<(Texture, Rect)>,
    pub colour: Colour,
    pub gutter_x: Option<f32>,
}

impl Quad {
    pub fn solid(rect: Rect, colour: Colour) -> Self {
        Self { rect, picture: None, colour, gutter_x: None }
    }

    pub fn picture(rect: Rect, texture: &Texture) -> Self {
        Self { picture: Some((texture.clone(), rect)), ..Self::solid(rect, WHITE) }
    }

    pub fn clipped(self, to: Rect) -> Option<Self> {
        Some(Self { rect: self.rect.intersect(to), ..self }).filter(|quad| !quad.rect.is_empty())
    }
}

/// A bent sheet of paper to draw, with a picture on each face.
#[derive(Clone)]
pub struct Leaf {
    pub bend: Bend,
    /// The middle of its bound edge.
    pub spine: Vec2,
    pub size: Vec2,
    /// 1 if it lies to the right of the spine at hinge 0, else -1.
    pub direction: f32,
    /// Front and back.
    pub faces: [Face; 2],
    pub opacity: f32,
}

/// What one side of a drawn leaf shows.
#[derive(Clone)]
pub struct Face {
    /// A texture and where it lies, relative to the spine, when this face is flat and uppermost. `None` is blank paper.
    pub picture: Option<(Texture, Rect)>,
    pub has_gutter: bool,
}

/// Mirrors `Emitter` in `shaders/sparkle.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sparkles {
    /// The thumbnail that they play on, as [`Rect::to_array`] gives it.
    pub rect: [f32; 4],
    pub age_s: f32,
    /// For how long new ones are born.
    pub emits_s: f32,
    pub seed: f32,
    pub pixels_per_point: f32,
}

impl Sparkles {
    /// Mirrors `LONGEST_LIFE_S` in `shaders/sparkle.wgsl`.
    pub const LIFE_S: f32 = 1.0;
    pub(super) const COUNT: u32 = 26;
}
