//! An element's `transform`, and the points that it and a background are anchored at.

use glam::{Affine2, Vec2};

use super::Layout;
use crate::geometry::Rect;
use crate::source::epub::css::{Style, Value};

impl Layout<'_> {
    /// From the element's own space to that of its parent.
    pub(super) fn transform(&self, style: &Style, rect: Rect, is_in_svg: bool) -> Affine2 {
        let mut transform = Affine2::IDENTITY;
        for step in style.get("transform") {
            let Value::Function(name, arguments) = step else { continue };
            let length =
                |index: usize, axis: usize| self.length(arguments.get(index), rect.size()[axis]).unwrap_or(0.0);
            let number = |index: usize| self.length(arguments.get(index).or(arguments.first()), 1.0).unwrap_or(1.0);
            transform *= match name.as_str() {
                "translate" | "translate3d" | "translatex" => {
                    Affine2::from_translation(Vec2::new(length(0, 0), length(1, 1)))
                }
                "translatey" => Affine2::from_translation(Vec2::Y * length(0, 1)),
                "scale" => Affine2::from_scale(Vec2::new(number(0), number(1))),
                "scalex" => Affine2::from_scale(Vec2::new(number(0), 1.0)),
                "scaley" => Affine2::from_scale(Vec2::new(1.0, number(0))),
                "matrix" => Affine2::from_cols_array(&std::array::from_fn(number)),
                // Whatever else it is, a picture that it acts on is not upright.
                _ => Affine2::from_angle(number(0).to_radians()),
            };
        }
        let centre = if is_in_svg {
            Vec2::ZERO
        } else {
            rect.min + self.anchor(style.get("transform-origin"), rect.size(), 50.0)
        };
        Affine2::from_translation(centre) * transform * Affine2::from_translation(-centre)
    }

    /// A point in `room`, from lengths and words for sides.
    pub(super) fn anchor(&self, values: &[Value], room: Vec2, default_percent: f32) -> Vec2 {
        let mut point = None;
        let mut axes = 0..2;
        for value in values {
            let (axis, length) = match value {
                Value::Word(side) if side == "left" || side == "right" => (0, room.x * f32::from(side == "right")),
                Value::Word(side) if side == "top" || side == "bottom" => (1, room.y * f32::from(side == "bottom")),
                Value::Word(word) if word == "center" => (axes.start.min(1), f32::NAN),
                _ if let Some(length) = self.length(Some(value), room[axes.start.min(1)]) => {
                    (axes.start.min(1), length)
                }
                _ => continue,
            };
            axes.next();
            let point = point.get_or_insert(room / 2.0);
            if !length.is_nan() {
                point[axis] = length;
            }
        }
        point.unwrap_or(room * default_percent / 100.0)
    }
}
