//! The one transform between a page's own pixels and the screen.

use glam::{Affine2, Vec2, Vec2Swizzles};

use crate::book::Shape;
use crate::geometry::Rect;

/// Maps between a source pixel and the screen, through the page's trimming and rotation, the layout and the camera.
///
/// Source pixels are those of the upright picture, as `riffle page` writes it.
#[derive(Clone, Copy, Debug)]
pub struct PageTransform {
    screen_from_source: Affine2,
    source_px: Vec2,
}

impl PageTransform {
    /// For a page of this shape that lies in `on_screen`, turned clockwise.
    pub fn new(on_screen: Rect, shape: Shape, quarter_turns: u8) -> Self {
        let shown_px = shape.size.as_vec2();
        let kept_px = if quarter_turns % 2 == 1 { shown_px.yx() } else { shown_px };
        let source_px = kept_px / shape.kept.size();
        // The part that is kept, as a unit square about the origin.
        let unit_from_source =
            Affine2::from_scale(1.0 / kept_px) * Affine2::from_translation(-shape.kept.centre() * source_px);
        let quarter_turn = Affine2::from_cols(Vec2::Y, -Vec2::X, Vec2::ZERO);
        let turned = (0..quarter_turns % 4).fold(unit_from_source, |transform, _| quarter_turn * transform);
        let screen_from_unit = Affine2::from_translation(on_screen.centre()) * Affine2::from_scale(on_screen.size());
        Self { screen_from_source: screen_from_unit * turned, source_px }
    }

    pub fn screen_from_source(&self, source_px: Vec2) -> Vec2 {
        self.screen_from_source.transform_point2(source_px)
    }

    pub fn source_from_screen(&self, screen_px: Vec2) -> Vec2 {
        self.screen_from_source.inverse().transform_point2(screen_px)
    }

    /// The size of the upright picture.
    pub fn source_px(&self) -> Vec2 {
        self.source_px
    }

    /// Where a part of the upright picture lies, given in fractions of that.
    pub fn screen_from_fractions(&self, part: Rect) -> Rect {
        let [a, b] = [part.min, part.max].map(|corner| self.screen_from_source(corner * self.source_px));
        Rect { min: a.min(b), max: a.max(b) }
    }

    pub fn fractions_from_screen(&self, screen_px: Vec2) -> Vec2 {
        self.source_from_screen(screen_px) / self.source_px
    }

    /// The inverse of [`Self::screen_from_fractions`].
    pub fn fractions_of_rect(&self, on_screen: Rect) -> Rect {
        let [a, b] = [on_screen.min, on_screen.max].map(|corner| self.fractions_from_screen(corner));
        Rect { min: a.min(b), max: a.max(b) }
    }

    /// Screen pixels for each source pixel.
    pub fn scale(&self) -> f32 {
        self.screen_from_source.matrix2.x_axis.length()
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, vec2};

    use super::*;

    #[test]
    fn a_trimmed_and_turned_pages_corners_land_where_they_are_drawn() {
        // Of a scan of 1000 by 2000, the part from (100, 400) to (600, 1400) is kept.
        let kept = Rect { min: vec2(0.1, 0.2), max: vec2(0.6, 0.7) };
        let on_screen = Rect::new(vec2(40.0, 10.0), vec2(200.0, 100.0));
        let transform = PageTransform::new(on_screen, Shape { kept, ..Shape::of(UVec2::new(1000, 500)) }, 1);

        // A clockwise turn takes the top left corner to the top right.
        assert!(transform.screen_from_source(vec2(100.0, 400.0)).abs_diff_eq(vec2(240.0, 10.0), 0.01));
        assert!(transform.source_from_screen(vec2(40.0, 110.0)).abs_diff_eq(vec2(600.0, 1400.0), 0.01));
        assert!((transform.scale() - 0.2).abs() < 1e-5);
    }
}
