//! An element's background colour and pictures, as layers.

use glam::Vec2;

use super::{Context, Layer, Layout, Paint, on_page};
use crate::geometry::Rect;
use crate::source::epub::css::{Style, Value};

const MOST_TILES: f32 = 256.0;

impl Layout<'_> {
    /// From the bottom up.
    pub(super) fn backgrounds(&mut self, style: &Style, rect: Rect, context: &Context) -> Vec<Layer> {
        let property = |name: &str| style.any_of(&["background", name]).unwrap_or_default();
        let around_slash = |name: &str, index: usize| match property(name) {
            ("background", values) => values.split(|value| *value == Value::Slash).nth(index).unwrap_or_default(),
            (_, values) => values,
        };
        let has_word =
            |values: &[Value], word: &str| values.iter().any(|it| matches!(it, Value::Word(it) if it == word));
        let context = &Context { clip: context.clip.intersect(on_page(rect, context)), ..*context };
        let mut layers = Vec::new();
        for value in property("background-color").1 {
            if let Value::Colour([red, green, blue, alpha @ (1..)]) = *value {
                let layer = self.layer(Paint::Colour([red, green, blue]), rect, context);
                layers.push(Layer { opacity: layer.opacity * f32::from(alpha) / 255.0, ..layer });
            }
        }
        // The first that is named lies on top.
        for value in property("background-image").1.iter().rev() {
            self.has_undrawn |= matches!(value, Value::Function(..));
            let Value::Url(name) = value else { continue };
            let Some((name, own_size)) = self.picture(name.clone()) else { continue };
            let shape = if own_size.x > 0.0 { own_size } else { self.page };
            let sizing = around_slash("background-size", 1);
            let size = match [0, 1].map(|axis| self.length(sizing.get(axis), rect.size()[axis])) {
                _ if has_word(sizing, "cover") => shape * (rect.size() / shape).max_element(),
                _ if has_word(sizing, "contain") => shape * (rect.size() / shape).min_element(),
                [Some(width), Some(height)] => Vec2::new(width, height),
                [Some(width), None] => shape * width / shape.x,
                [None, Some(height)] => shape * height / shape.y,
                [None, None] => shape,
            };
            let mut corner = rect.min + self.anchor(around_slash("background-position", 0), rect.size() - size, 0.0);
            let mut tiles = Vec2::ONE;
            if !has_word(property("background-repeat").1, "no-repeat") && size.cmplt(0.95 * rect.size()).any() {
                corner -= ((corner - rect.min) / size).ceil() * size;
                tiles = ((rect.max - corner) / size).ceil().max(Vec2::ONE);
            }
            if tiles.element_product() > MOST_TILES {
                self.has_undrawn = true;
                tiles = Vec2::ONE;
            }
            for tile in 0..tiles.element_product() as u32 {
                let step = Vec2::new((tile % tiles.x as u32) as f32, (tile / tiles.x as u32) as f32);
                layers.push(self.layer(
                    Paint::Picture(name.clone(), own_size),
                    Rect::new(corner + step * size, size),
                    context,
                ));
            }
        }
        layers
    }
}
