//! Drawing a PDF page that is more than one JPEG.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use hayro::RenderSettings;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning, TransformExt};
use hayro::hayro_syntax::object::{Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::peniko::ImageAlphaType;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use parking_lot::Mutex;

use super::{Document, fonts};
use crate::picture::{self, Crop, Header, PageImage, Picture, Request};
use crate::work;

/// About what the library holds for each pixel of a page's scan.
const BYTES_PER_SCAN_PIXEL: u64 = 7;
/// The library counts pixels in 16 bits, so a longer page is drawn in bands.
const BAND_ROWS: u32 = 16_384;
/// The library's own reduction leaves moiré in screentone. Drawn this much larger and then resampled, it has none.
const OVERSAMPLING: f64 = 2.0;
/// Text that is drawn without smooth edges needs this much.
const HARD_EDGE_OVERSAMPLING: f64 = 3.0;
/// Past this, a page is drawn at the size asked for.
const MOST_OVERSAMPLED_PIXELS: f64 = 64e6;
/// The reach of the resampling filter, in pixels of the result.
const MARGIN_PX: f64 = 3.0;

/// A page of a PDF, drawn anew at each size.
pub struct DrawnPage {
    pub document: Document,
    pub index: usize,
    pub header: Header,
    /// The page at the resolution of its finest large image.
    pub image_px: Option<UVec2>,
    pub has_marks: bool,
    /// Where two smooth edges meet, the paper shows through. So such a page is drawn with hard ones.
    pub has_clipped_strips: bool,
    /// What is known to be wrong before it is drawn.
    pub damage: Option<String>,
}

impl PageImage for DrawnPage {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, picture::Error> {
        let wanted = request.whole_size();
        let whole_px = self.size_to_draw(request);
        // The part to draw has a margin for the filter, and lies on whole pixels.
        let margin = if whole_px == wanted { DVec2::ZERO } else { MARGIN_PX * whole_px / wanted };
        let (corner, size) = match margin {
            DVec2::ZERO => (request.crop.min * whole_px, request.size.as_dvec2()),
            _ => {
                let corner = (request.crop.min * whole_px - margin).floor().max(DVec2::ZERO);
                (corner, (request.crop.max * whole_px + margin).ceil().min(whole_px) - corner)
            }
        };
        let scan_bytes = self.image_px.map_or(0, |_| self.header.pixels() * BYTES_PER_SCAN_PIXEL);
        let _memory = work::reserve_memory(scan_bytes + Request::whole(size.as_uvec2()).peak_bytes());
        let drawn = work::contain(|| self.draw_part(whole_px, corner, size.as_uvec2(), request));
        self.document.check_present().map_err(|error| picture::Error::Unavailable(error.to_string()))?;
        if margin == DVec2::ZERO {
            return drawn;
        }
        let within = |point: DVec2| (point * whole_px - corner) / size;
        drawn?.resampled(&Request {
            crop: Crop { min: within(request.crop.min), max: within(request.crop.max) },
            ..request.clone()
        })
    }
}

impl DrawnPage {
    /// The size at which the whole page is drawn.
    fn size_to_draw(&self, request: &Request) -> DVec2 {
        let wanted = request.whole_size();
        let larger = match self.image_px.map(|size| size.as_dvec2()) {
            _ if request.is_draft => return wanted,
            _ if self.has_clipped_strips && self.has_marks => (wanted * HARD_EDGE_OVERSAMPLING).round(),
            Some(own) if own.x > wanted.x + 1.0 => own.min((wanted * OVERSAMPLING).round()),
            _ => return wanted,
        };
        if (larger * request.crop.size()).element_product() > MOST_OVERSAMPLED_PIXELS { wanted } else { larger }
    }

    fn draw_part(
        &self,
        whole_px: DVec2,
        corner: DVec2,
        size: UVec2,
        request: &Request,
    ) -> Result<Picture, picture::Error> {
        let too_wide = |_| picture::Error::Damaged("a PDF page is drawn at most 65,535 pixels wide".into());
        let width = u16::try_from(size.x).map_err(too_wide)?;
        let page = self.document.page(self.index);
        let scale = whole_px / Vec2::from(page.render_dimensions()).as_dvec2();
        let transform = Affine::scale_non_uniform(scale.x, scale.y) * page.initial_transform(true).to_kurbo();

        let warnings = Arc::new(Mutex::new(Vec::new()));
        let missing_font = Arc::new(Mutex::new(None));
        let settings = InterpreterSettings {
            warning_sink: Arc::new({
                let warnings = warnings.clone();
                move |warning| warnings.lock().push(warning)
            }),
            font_resolver: Arc::new({
                let missing_font = missing_font.clone();
                move |query| Some(fonts::resolve(query, |language| *missing_font.lock() = Some(language)))
            }),
            ..InterpreterSettings::default()
        };
        let rendering = RenderSettings {
            aliasing_threshold: self.has_clipped_strips.then_some(1),
            force_image_interpolation: self.image_px.is_some(),
            ..RenderSettings::default()
        };
        let cache = hayro::RenderCache::new();
        let mut rgba = Vec::new();
        for top in (0..size.y).step_by(BAND_ROWS as usize) {
            request.cancel.check()?;
            let height = (size.y - top).min(BAND_ROWS) as u16;
            let mut context = RenderContext::new(width, height);
            let shift = Affine::translate((-corner.x, -corner.y - f64::from(top)));
            hayro::render_into(page, &cache, &settings, &rendering, &mut context, shift * transform);
            context.flush();
            let mut pixmap = Pixmap::new(width, height);
            let on_white = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
            context.render_with(&mut pixmap, &mut Resources::default(), on_white);
            let mut band = pixmap.take_rgba8(ImageAlphaType::AlphaPremultiplied);
            if top == 0 { rgba = band } else { rgba.append(&mut band) }
        }
        let warning = warnings.lock().iter().find_map(|&warning| explain(warning, page)).map(String::from);
        let font =
            missing_font.lock().map(|language| format!("its text needs a font for {language}, and none is installed"));
        Ok(Picture { damage: self.damage.clone().or(warning).or(font), ..Picture::from_rgba(size, rgba)? })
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
