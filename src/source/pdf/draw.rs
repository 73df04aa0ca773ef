//! Drawing a PDF page that is more than one JPEG.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning, TransformExt};
use hayro::hayro_syntax::object::{Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::peniko::ImageAlphaType;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use parking_lot::Mutex;

use super::Document;
use crate::picture::{self, Header, PageImage, Picture, Request};
use crate::work;

/// About what the library holds for each pixel of a page's scan.
const BYTES_PER_SCAN_PIXEL: u64 = 7;

/// A page of a PDF, drawn anew at each size.
pub struct DrawnPage {
    pub document: Document,
    pub index: usize,
    pub header: Header,
    pub has_scan: bool,
    /// What is known to be wrong before it is drawn.
    pub damage: Option<String>,
}

impl PageImage for DrawnPage {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, picture::Error> {
        let (Ok(width), Ok(height)) = (u16::try_from(request.size.x), u16::try_from(request.size.y)) else {
            return Err(picture::Error::Damaged("a PDF page is drawn at most 65,535 pixels long".into()));
        };
        let scan_bytes = if self.has_scan { self.header.pixels() * BYTES_PER_SCAN_PIXEL } else { 0 };
        let _memory = work::reserve_memory(scan_bytes + request.peak_bytes());
        request.cancel.check()?;

        let page = self.document.page(self.index);
        let whole_px = request.size.as_dvec2() / request.crop.size();
        let scale: DVec2 = whole_px / Vec2::from(page.render_dimensions()).as_dvec2();
        let transform = Affine::translate(<(f64, f64)>::from(-request.crop.min * whole_px))
            * Affine::scale_non_uniform(scale.x, scale.y)
            * page.initial_transform(true).to_kurbo();
        let warnings = Arc::new(Mutex::new(Vec::new()));
        let sink = warnings.clone();
        let settings =
            InterpreterSettings { warning_sink: Arc::new(move |it| sink.lock().push(it)), ..Default::default() };
        let picture = work::contain(|| {
            let mut context = RenderContext::new(width, height);
            hayro::render_into(
                page,
                &hayro::RenderCache::new(),
                &settings,
                &Default::default(),
                &mut context,
                transform,
            );
            context.flush();
            let mut pixmap = Pixmap::new(width, height);
            let on_white = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
            context.render_with(&mut pixmap, &mut Resources::default(), on_white);
            let rgba = pixmap.take_rgba8(ImageAlphaType::AlphaPremultiplied);
            Picture::from_rgba(UVec2::new(width.into(), height.into()), rgba)
        });
        self.document.check_present().map_err(|error| picture::Error::Unavailable(error.to_string()))?;
        let warning = warnings.lock().iter().find_map(|&warning| explain(warning, page));
        Ok(Picture { damage: self.damage.clone().or(warning.map(String::from)), ..picture? })
    }
}

/// `None` for a warning about nothing that should show.
fn explain(warning: InterpreterWarning, page: &Page<'_>) -> Option<&'static str> {
    // A form's box that is not ticked often has no appearance at all.
    let is_unticked =
        |annotation: Dict<'_>| annotation.get::<Name<'_>>("AS").is_some_and(|state| state.as_str() == "Off");
    let has_unticked_box = || page.raw().get::<Array<'_>>("Annots").is_some_and(|it| it.filter_iter().any(is_unticked));
    Some(match warning {
        InterpreterWarning::ImageDecodeFailure => "a picture on the page cannot be decoded",
        InterpreterWarning::UnsupportedFont => "a font of the page cannot be read, so its text may be wrong or absent",
        InterpreterWarning::UnresolvedAnnotationAppearance if has_unticked_box() => return None,
        InterpreterWarning::UnresolvedAnnotationAppearance => "a note or stamp on the page cannot be drawn",
        _ => "part of the page cannot be drawn",
    })
}
