//! What the window and the web flip-book both tell `shaders/leaf.wgsl` about a leaf's light and its mesh.

pub const SHADOW_DARKNESS: f32 = 0.62;
/// How much of a print shows on the other side of its paper.
pub const SHOW_THROUGH: f32 = 0.15;
/// Perspective and tilt can show a face that is this many radians short of upright.
pub const FACING_MARGIN: f32 = 0.3;

pub const FEWEST_COLUMNS: u16 = 10;
pub const MOST_COLUMNS: u16 = 56;
/// For each radian that a bend turns through in the width of its Gaussian.
pub const COLUMNS_PER_CURVATURE: f32 = 7.0;
