//! Recognising a PDF page that is a scan.

use glam::{UVec2, Vec2};
use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Array, Name, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

/// An image that covers this much of a page is its scan.
const COVERAGE: f64 = 0.7;
/// How far, in points, a scan's edge may miss the page's and still be the whole page.
const SLACK: f64 = 0.75;
const INVISIBLE_TEXT: i64 = 3;

/// The large image that a scanned page consists of.
pub struct Scan<'a> {
    /// The whole page at the resolution of its sharpest large image.
    pub page_px: UVec2,
    /// The image, if it is a plain JPEG that fills the page and nothing else shows.
    pub jpeg: Option<Stream<'a>>,
    /// Whether text, lines or smaller pictures show too, so that the image may be a mere background.
    pub is_drawn_over: bool,
}

impl<'a> Scan<'a> {
    pub fn of(page: &Page<'a>) -> Option<Self> {
        if page.resources().x_objects.is_empty() {
            return None;
        }
        let points = Vec2::from(page.render_dimensions());
        let sheet = Rect::new(0.0, 0.0, points.x.into(), points.y.into());
        let mut transform = page.initial_transform(true).to_kurbo();
        let mut text_mode = 0;
        let mut saved = Vec::new();
        let mut images = Vec::new();
        let mut marks = 0_usize;
        let mut operations = page.typed_operations();
        while let Some(operation) = operations.next() {
            match operation {
                Op::SaveState(_) => saved.push((transform, text_mode)),
                Op::RestoreState(_) => (transform, text_mode) = saved.pop().unwrap_or((transform, text_mode)),
                Op::Transform(m) => transform *= Affine::new([m.0, m.1, m.2, m.3, m.4, m.5].map(|it| it.as_f64())),
                Op::TextRenderingMode(mode) => text_mode = mode.0.as_i64(),
                Op::XObject(name) => {
                    let found =
                        page.resources().get_x_object(name.0).and_then(|image| Self::placed(image, transform, sheet));
                    marks += usize::from(found.is_none());
                    images.extend(found);
                }
                // Recognised text lies unseen over many scans.
                Op::ShowText(_) | Op::ShowTexts(_) | Op::NextLineAndShowText(_) | Op::ShowTextWithParameters(_) => {
                    marks += usize::from(text_mode != INVISIBLE_TEXT);
                }
                Op::MoveTo(_) | Op::RectPath(_) | Op::InlineImage(_) | Op::Shading(_) => marks += 1,
                // A path that is only a clip, or nothing at all.
                Op::EndPath(_) => marks = marks.saturating_sub(1),
                _ => {}
            }
        }
        let has_notes = page.raw().get::<Array<'_>>("Annots").is_some_and(|it| it.raw_iter().next().is_some());
        let is_alone = images.len() == 1 && marks == 0 && !has_notes;
        let sharpest = images.into_iter().max_by_key(|scan| scan.page_px.x)?;
        Some(Self { jpeg: sharpest.jpeg.filter(|_| is_alone), is_drawn_over: marks > 0, ..sharpest })
    }

    fn placed(image: Stream<'a>, transform: Affine, sheet: Rect) -> Option<Self> {
        let dict = image.dict();
        let image_px = UVec2::new(dict.get("Width")?, dict.get("Height")?);
        let area = transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        if area.intersect(sheet).area() < COVERAGE * sheet.area() {
            return None;
        }
        let [across, skew_y, skew_x, down, ..] = transform.as_coeffs();
        let misses = [area.x0 - sheet.x0, area.y0 - sheet.y0, area.x1 - sheet.x1, area.y1 - sheet.y1];
        let is_upright = across > 0.0 && down < 0.0 && skew_x == 0.0 && skew_y == 0.0;
        let is_unstretched =
            (area.aspect_ratio_width() * f64::from(image_px.y) / f64::from(image_px.x) - 1.0).abs() < 0.01;
        if !(is_upright && is_unstretched && misses.iter().all(|miss| miss.abs() < SLACK)) {
            let pixels_per_point = (image_px.as_dvec2().element_product() / area.area()).sqrt();
            let page_px = glam::DVec2::new(sheet.width(), sheet.height()) * pixels_per_point;
            return Some(Self { page_px: page_px.round().as_uvec2(), jpeg: None, is_drawn_over: false });
        }
        let is_plain =
            ["SMask", "Mask", "Decode"].iter().all(|key| !dict.contains_key(key)) && has_plain_colours(&image);
        let is_jpeg = matches!(image.filters().as_slice(), [Filter::DctDecode]);
        Some(Self { page_px: image_px, jpeg: (is_plain && is_jpeg).then_some(image), is_drawn_over: false })
    }
}

/// Grey or RGB. A profile given only in the PDF is taken to be sRGB or the JPEG's own, as scanners write it.
fn has_plain_colours(image: &Stream<'_>) -> bool {
    let dict = image.dict();
    let profile = dict.get::<Array<'_>>("ColorSpace").and_then(|space| space.filter_iter::<Stream<'_>>().next());
    match dict.get::<Name<'_>>("ColorSpace") {
        Some(name) => ["DeviceRGB", "DeviceGray"].contains(&name.as_str()),
        None => matches!(profile.and_then(|profile| profile.dict().get::<u8>("N")), Some(1 | 3)),
    }
}
