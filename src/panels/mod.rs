//! Finding a page's panels, and the order in which they are read.

mod detect;

use glam::Vec2;
use image::imageops;

use crate::book::{Direction, Mend};
use crate::geometry::Rect;
use crate::picture::{Error, PageImage, Request};
pub use detect::detect;

/// The shorter side of the picture that is searched. A gutter of two pixels in 1,400 still shows at this size.
const SEARCHED_PX: f32 = 640.0;
/// A very long strip is searched at a smaller size.
const MOST_PIXELS: f32 = 12e6;

/// The panels of a page that is read turned clockwise, in fractions of its upright picture. There is at least one.
pub fn find(image: &dyn PageImage, direction: Direction, quarter_turns: u8) -> Result<Vec<Rect>, Error> {
    let own = image.header().size.as_vec2();
    let scale = (SEARCHED_PX / own.min_element()).min((MOST_PIXELS / own.element_product()).sqrt()).min(1.0);
    let upright = image.draw(&Request::whole((own * scale).round().max(Vec2::ONE).as_uvec2()))?.pixels;
    let turned = (0..quarter_turns).fold(upright, |picture, _| imageops::rotate90(&picture));
    let turning = Mend::NONE.turned(quarter_turns);
    let found = detect(&turned, direction == Direction::RightToLeft).into_iter();
    let found: Vec<_> = found.map(|panel| turning.in_file(panel)).collect();
    Ok(if found.is_empty() { vec![Rect::UNIT] } else { found })
}
