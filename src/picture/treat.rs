//! What a reader can ask to be done to every page: rotation, and trimming of scan margins.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use image::metadata::Orientation;

use super::{Crop, Error, Header, PageImage, Picture, Request, crop};
use crate::book::Shape;
use crate::geometry::{Rect, fit};

/// The rotation and trimming that the reader has chosen for all of a book's pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Treatment {
    /// Clockwise.
    pub quarter_turns: u8,
    pub trims_margins: bool,
}

impl Treatment {
    fn orientation(self) -> Orientation {
        [Orientation::NoTransforms, Orientation::Rotate90, Orientation::Rotate180, Orientation::Rotate270]
            [usize::from(self.quarter_turns % 4)]
    }

    /// A page's shape after rotation alone.
    pub fn shape(self, size: UVec2) -> Shape {
        Shape::of(crop::turned(size, self.orientation()))
    }
}

/// A page as it looks after a [`Treatment`].
pub struct Treated {
    image: Arc<dyn PageImage>,
    treatment: Treatment,
    content: Crop,
}

impl Treated {
    pub fn new(image: Arc<dyn PageImage>, treatment: Treatment) -> Result<Self, Error> {
        const SURVEY_PX: f32 = 300.0;
        let mut content = Crop::WHOLE;
        if treatment.trims_margins {
            let size = fit(image.header().size.as_vec2(), Vec2::splat(SURVEY_PX)).as_uvec2();
            content = content_of(&image.draw(&Request { is_draft: true, ..Request::whole(size) })?);
        }
        Ok(Self { image, treatment, content })
    }

    /// Another frame of the same page, trimmed alike.
    pub fn with_image(&self, image: Arc<dyn PageImage>) -> Self {
        Self { image, treatment: self.treatment, content: self.content }
    }

    pub fn shape(&self) -> Shape {
        let kept = Rect { min: self.content.min.as_vec2(), max: self.content.max.as_vec2() };
        Shape { size: self.header().size, kept, ..self.treatment.shape(self.image.header().size) }
    }
}

impl PageImage for Treated {
    fn header(&self) -> Header {
        let header = self.image.header();
        let size = (header.size.as_dvec2() * self.content.size()).round().as_uvec2().max(UVec2::ONE);
        Header { size: self.treatment.shape(size).size, ..header }
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.treatment.orientation(), |request| {
            self.image.draw(&Request { crop: self.content.part(request.crop), ..request.clone() })
        })
    }

    fn has_draft(&self, size: UVec2) -> bool {
        self.image.has_draft(size)
    }
}

/// What is left of a page without the plain lines, of any one tone, at each edge.
fn content_of(survey: &Picture) -> Crop {
    /// A title alone on a page is not blown up to fill the window.
    const MOST_PER_EDGE: f64 = 0.2;
    const TONE_TOLERANCE: u8 = 28;
    /// Dust does not end a margin.
    const SPECKS_PER_LINE: usize = 1;
    let size = survey.size();
    let margin = |axis: usize, from_far_edge: bool| {
        let tone = |line: u32, along: u32| {
            let line = if from_far_edge { size[axis] - 1 - line } else { line };
            survey.pixels[if axis == 0 { (line, along) } else { (along, line) }][1]
        };
        let paper = tone(0, size[1 - axis] / 2);
        let marks =
            |line| (0..size[1 - axis]).filter(|&along| tone(line, along).abs_diff(paper) > TONE_TOLERANCE).count();
        let plain = (0..size[axis]).take_while(|&line| marks(line) <= SPECKS_PER_LINE).count();
        (plain.saturating_sub(1) as f64 / f64::from(size[axis])).min(MOST_PER_EDGE)
    };
    Crop {
        min: DVec2::new(margin(0, false), margin(1, false)),
        max: 1.0 - DVec2::new(margin(0, true), margin(1, true)),
    }
}
