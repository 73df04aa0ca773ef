//! What one frame shows. Positions are in pixels from the target's top left corner.

use glam::Vec2;

use super::{Mask, Texture};
use crate::book::{Adjustments, Levels, Tone};
use crate::geometry::Rect;
use crate::turn::Bend;

/// Red, green, blue and alpha, premultiplied.
pub type Colour = [u8; 4];

pub const WHITE: Colour = [255; 4];

pub fn opaque([red, green, blue]: [u8; 3]) -> Colour {
    [red, green, blue, u8::MAX]
}

/// Its parts are drawn in the order of the fields.
#[derive(Clone)]
pub struct Scene {
    /// Opaque.
    pub pages: Vec<Quad>,
    /// Opaque: the backs of controls that lie over the book. If there are any, the leaves are drawn before them.
    pub panels: Vec<Quad>,
    /// Thumbnails and their frames, clipped by `masks`. Those without a picture lie over those with one.
    pub cards: Vec<Quad>,
    /// Clipped by `masks`.
    pub sparkles: Vec<Sparkles>,
    /// In the book's order. These and the overlay are [`Layer::AboveControls`].
    pub leaves: Vec<Leaf>,
    /// Opaque, like `pages`.
    pub overlay: Vec<Quad>,
    /// Opaque, and [`Layer::AboveDialogs`].
    pub foreground: Vec<Quad>,
    /// Nested, up to [`Mask::MOST`]: only their intersection shows.
    pub masks: Vec<Mask>,
    /// Leaves are drawn only in here, if it is given.
    pub leaf_bounds: Option<Rect>,
    /// Applied to leaves, and to each quad that has `levels`.
    pub adjustments: Adjustments,
    pub brightness: f32,
    /// A further factor on the brightness of all but the foreground.
    pub dimming: f32,
    /// The reach of the gutter's shade; 0 switches it off.
    pub gutter_px: f32,
}

/// A scene is painted in three parts, with the window's own text and icons between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    BelowControls,
    AboveControls,
    AboveDialogs,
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
            foreground: Vec::new(),
            masks: Vec::new(),
            leaf_bounds: None,
            adjustments: Adjustments::default(),
            brightness: 1.0,
            dimming: 1.0,
            gutter_px: 0.0,
        }
    }
}

/// A flat rectangle of a picture or of one colour.
#[derive(Clone, PartialEq)]
pub struct Quad {
    pub rect: Rect,
    /// A texture and where all of it lies; `rect` shows a part of it.
    pub picture: Option<(Texture, Rect)>,
    /// A picture is multiplied by it.
    pub colour: Colour,
    pub gutter_x: Option<f32>,
    /// The levels of the page, if this is a part of a page.
    pub levels: Option<Levels>,
}

impl Quad {
    pub fn solid(rect: Rect, colour: Colour) -> Self {
        Self { rect, picture: None, colour, gutter_x: None, levels: None }
    }

    pub fn picture(rect: Rect, texture: &Texture) -> Self {
        Self { picture: Some((texture.clone(), rect)), ..Self::solid(rect, WHITE) }
    }

    pub fn clipped(self, to: Rect) -> Option<Self> {
        Some(Self { rect: self.rect.intersect(to), ..self }).filter(|quad| !quad.rect.is_empty())
    }

    /// The parts of it that lie around `hole`.
    pub fn outside(&self, hole: Rect) -> impl Iterator<Item = Self> + use<> {
        let quad = self.clone();
        self.rect.around(hole).map(move |rect| Self { rect, ..quad.clone() })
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
    pub print: Print,
    /// Whether the print is the other face's, which shows through faintly.
    pub shows_through: bool,
    /// What lies around the print.
    pub paper: [u8; 3],
    pub levels: Levels,
    pub has_gutter: bool,
}

/// What is on a face, and where that lies, relative to the spine, when the face is flat and uppermost.
#[derive(Clone)]
pub enum Print {
    None,
    Picture(Texture, Rect),
    /// These lie relative to the rectangle's corner, and fill it.
    Pieces(Vec<Quad>, Rect),
}

impl Face {
    pub fn of(print: Print) -> Self {
        let Tone { margin, levels, .. } = Tone::default();
        Self { print, shows_through: false, paper: margin, levels, has_gutter: false }
    }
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
    pub const LIFE_S: f32 = 0.9;
    pub(super) const COUNT: u32 = 26;
}
