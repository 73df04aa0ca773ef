//! What a reader can ask to be done to every page: rotation, and trimming of scan margins.

use std::sync::Arc;

use glam::UVec2;
use image::metadata::Orientation;

use super::{Crop, Error, Header, PageImage, Picture, Request, crop, paper};
use crate::book::{Mend, Shape};
use crate::geometry::Rect;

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
            let survey = paper::survey(&*image, SURVEY_PX)?;
            let Rect { min, max } = paper::without_margins(&survey, paper::without_lid(&survey));
            content = Crop { min: min.as_dvec2(), max: max.as_dvec2() };
        }
        Ok(Self { image, treatment, content })
    }

    /// The crop lies on whole pixels, so that it blurs nothing.
    pub fn mended(image: Arc<dyn PageImage>, mend: Mend) -> Arc<dyn PageImage> {
        if mend == Mend::NONE {
            return image;
        }
        let size = image.header().size;
        let [min, max] = <[UVec2; 2]>::from(mend.crop_px(size)).map(|corner| corner.as_dvec2() / size.as_dvec2());
        Arc::new(Self {
            image,
            treatment: Treatment { quarter_turns: mend.quarter_turns, trims_margins: false },
            content: Crop { min, max },
        })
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

    fn dpi(&self) -> Option<f32> {
        self.image.dpi()
    }
}
