//! What a PDF page is made of: whether it is a scan, and how fine its pictures are.
//!
//! This reads the drawing commands itself. The library's interpreter would load every font, and each page is asked for
//! its size when a book opens.

use glam::{DVec2, UVec2, Vec2};
use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::{Affine, Point, Rect};

use super::forms::{Form, is_form};
use crate::geometry::fit;

const VECTOR_PIXELS_PER_POINT: f32 = 300.0 / 72.0;
/// A poster's own size is capped at this, which keeps it within the pixel limit.
const LARGEST_VECTOR_PX: f32 = 16_384.0;
/// Text over a coarse image gets 300 dpi up to this length: some scanners give a page a point for each pixel.
const A4_PX: f32 = 3508.0;
/// Images that together cover this much of a page are its scan.
const COVERAGE: f64 = 0.7;
/// Images that cover less of a page than this, such as a stamp, do not give it its resolution.
const SMALL_SHARE: f64 = 0.1;
/// How far, in points, a scan's edge may miss the page's and still be the whole page.
const SLACK: f64 = 0.75;
/// Forms can draw forms, and round in a circle.
const MOST_FORMS: usize = 2000;
const DEEPEST_FORM: usize = 16;

/// What there is to know of a page before it is drawn.
pub struct Survey<'a> {
    /// Its own size.
    pub page_px: UVec2,
    /// The page at the resolution of its finest large image, if it has one.
    pub image_px: Option<UVec2>,
    /// Its image, if that is a plain JPEG which fills the page, and nothing else shows.
    pub jpeg: Option<Stream<'a>>,
    /// Whether text or lines show.
    pub has_marks: bool,
    /// Whether it has images that are clipped, and so may meet at an edge.
    pub has_clipped_strips: bool,
    pub longest_image_px: u32,
}

#[derive(Clone, Copy)]
struct State {
    transform: Affine,
    clip: Rect,
    /// Whether the clip is no mere rectangle, or what is drawn is blended with what lies beneath.
    is_altered: bool,
    hides_text: bool,
    is_clear: bool,
}

struct Image<'a> {
    stream: Stream<'a>,
    /// Its own or its mask's, whichever is finer.
    size_px: UVec2,
    state: State,
}

impl Image<'_> {
    fn area(&self) -> Rect {
        self.state.transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0))
    }

    fn shown(&self) -> Rect {
        self.area().intersect(self.state.clip)
    }

    fn pixels_per_point(&self) -> f64 {
        let [a, b, c, d, ..] = self.state.transform.as_coeffs();
        (self.size_px.as_dvec2() / DVec2::new(a.hypot(b), c.hypot(d))).max_element()
    }

    fn is_opaque(&self) -> bool {
        let dict = self.stream.dict();
        let is_masked = ["SMask", "Mask", "SMaskInData", "OC"].iter().any(|key| dict.contains_key(key));
        !self.state.is_altered && !is_masked && dict.get::<bool>("ImageMask") != Some(true)
    }

    /// Whether its pixels are the page's own, one for one.
    fn lies_square_on(&self, sheet: Rect) -> bool {
        let [across, skew_y, skew_x, down, ..] = self.state.transform.as_coeffs();
        let size = self.size_px.as_dvec2();
        let is_unstretched = (self.area().aspect_ratio_width() * size.y / size.x - 1.0).abs() < 0.01;
        across > 0.0 && down < 0.0 && skew_x == 0.0 && skew_y == 0.0 && is_unstretched && is_about(self.area(), sheet)
    }
}

fn is_about(a: Rect, b: Rect) -> bool {
    [a.x0 - b.x0, a.y0 - b.y0, a.x1 - b.x1, a.y1 - b.y1].iter().all(|miss| miss.abs() < SLACK)
}

struct Walk<'a> {
    sheet: Rect,
    images: Vec<Image<'a>>,
    has_marks: bool,
    forms: usize,
}

impl<'a> Survey<'a> {
    pub fn of(page: &Page<'a>) -> Self {
        let points = Vec2::from(page.render_dimensions());
        let sheet = Rect::new(0.0, 0.0, points.x.into(), points.y.into());
        let mut walk = Walk { sheet, images: Vec::new(), has_marks: true, forms: 0 };
        if !page.resources().x_objects.is_empty() {
            let transform = page.initial_transform(true).to_kurbo();
            let state = State { transform, clip: sheet, is_altered: false, hides_text: false, is_clear: false };
            walk.has_marks = false;
            walk.commands(page.typed_operations(), page.resources(), state, 0);
        }
        let Walk { mut images, has_marks, .. } = walk;
        images.sort_by(|a, b| b.pixels_per_point().total_cmp(&a.pixels_per_point()));
        let shares = images.iter().scan(0.0, |covered, image| {
            *covered += image.shown().area() / sheet.area();
            Some((image, *covered))
        });
        let finest = shares.clone().find(|(_, covered)| *covered >= SMALL_SHARE).map(|(image, _)| image);
        let is_scan = shares.last().is_some_and(|(_, covered)| covered >= COVERAGE);
        let image_px = finest.map(|image| match image.lies_square_on(sheet) {
            true => image.size_px,
            false => (points.as_dvec2() * image.pixels_per_point()).round().as_uvec2(),
        });
        let has_fine_details = finest.is_some_and(|it| images[0].pixels_per_point() > 1.05 * it.pixels_per_point());
        let within = |size: Vec2, largest_px| fit(points, size.min(Vec2::splat(largest_px))).as_uvec2();
        let page_px = match image_px {
            Some(size) if is_scan && !has_marks && !has_fine_details => size,
            Some(size) if is_scan => size.max(within(points * VECTOR_PIXELS_PER_POINT, A4_PX)),
            size => {
                within((points * VECTOR_PIXELS_PER_POINT).max(size.unwrap_or_default().as_vec2()), LARGEST_VECTOR_PX)
            }
        };
        let has_notes = page
            .raw()
            .get::<Array<'_>>("Annots")
            .is_some_and(|notes| notes.filter_iter::<Dict<'_>>().any(|note| note.contains_key("AP")));
        let is_whole = |it: &Image<'_>| it.is_opaque() && it.lies_square_on(sheet) && is_about(it.shown(), sheet);
        let jpeg = match &images[..] {
            [only] if !has_marks && !has_notes && is_whole(only) && is_plain_jpeg(&only.stream) => {
                Some(only.stream.clone())
            }
            _ => None,
        };
        Self {
            page_px,
            image_px,
            jpeg,
            has_marks: has_marks || has_notes,
            has_clipped_strips: is_scan && images.iter().filter(|image| !is_about(image.state.clip, sheet)).count() > 1,
            longest_image_px: images.iter().map(|image| image.size_px.max_element()).max().unwrap_or(0),
        }
    }
}

/// The path that is being built, if it is one rectangle.
#[derive(Clone, Copy)]
enum Path {
    Empty,
    Rectangle(Rect),
    Other,
}

impl<'a> Walk<'a> {
    fn commands(&mut self, mut operations: TypedIter<'_>, resources: &Resources<'a>, mut state: State, depth: usize) {
        let mut saved = Vec::new();
        let mut path = Path::Empty;
        let mut corners = Vec::new();
        while let Some(operation) = operations.next() {
            match operation {
                Op::SaveState(_) => saved.push(state),
                Op::RestoreState(_) => state = saved.pop().unwrap_or(state),
                Op::Transform(m) => {
                    state.transform *= Affine::new([m.0, m.1, m.2, m.3, m.4, m.5].map(|it| it.as_f64()))
                }
                // Recognised text lies unseen over many scans.
                Op::TextRenderingMode(mode) => {
                    state.hides_text = matches!(mode.0.as_i64(), 3 | 7);
                    state.is_altered |= mode.0.as_i64() >= 4;
                }
                Op::SetGraphicsState(name) => {
                    state.apply(&resources.get_ext_g_state(name.0).unwrap_or_default());
                }
                Op::XObject(name) => match resources.get_x_object(name.0) {
                    Some(object) => self.object(object, resources, state, depth),
                    None => self.has_marks = true,
                },
                Op::ShowText(_) | Op::ShowTexts(_) | Op::NextLineAndShowText(_) | Op::ShowTextWithParameters(_) => {
                    self.has_marks |= !state.hides_text && !state.is_clear;
                }
                Op::RectPath(it) => {
                    let size = (it.2.as_f64(), it.3.as_f64());
                    let rect = state
                        .transform
                        .transform_rect_bbox(Rect::from_origin_size((it.0.as_f64(), it.1.as_f64()), size));
                    path = if matches!(path, Path::Empty) { Path::Rectangle(rect) } else { Path::Other };
                }
                Op::MoveTo(to) => corners.push(state.transform * Point::new(to.0.as_f64(), to.1.as_f64())),
                Op::LineTo(to) => corners.push(state.transform * Point::new(to.0.as_f64(), to.1.as_f64())),
                Op::CubicTo(_) | Op::CubicStartTo(_) | Op::CubicEndTo(_) => path = Path::Other,
                Op::ClipNonZero(_) | Op::ClipEvenOdd(_) => match (path, rectangle_of(&corners)) {
                    (Path::Rectangle(rect), _) if corners.is_empty() => state.clip = state.clip.intersect(rect),
                    (Path::Empty, Some(rect)) => state.clip = state.clip.intersect(rect),
                    _ => state.is_altered = true,
                },
                Op::InlineImage(_) | Op::Shading(_) => self.has_marks = true,
                _ if paints_path(&operation) || matches!(operation, Op::EndPath(_)) => {
                    self.has_marks |= paints_path(&operation);
                    path = Path::Empty;
                    corners.clear();
                }
                // A layer may be switched off.
                Op::BeginMarkedContentWithProperties(it) if it.0.as_str() == "OC" => state.is_altered = true,
                _ => {}
            }
        }
    }

    fn object(&mut self, stream: Stream<'a>, resources: &Resources<'a>, mut state: State, depth: usize) {
        let dict = stream.dict();
        if is_form(&stream) {
            self.forms += 1;
            if self.forms > MOST_FORMS || depth > DEEPEST_FORM {
                self.has_marks = true;
                return;
            }
            state.transform *= dict.get("Matrix").map_or(Affine::IDENTITY, Affine::new);
            if let Some([left, bottom, right, top]) = dict.get::<[f64; 4]>("BBox") {
                state.clip =
                    state.clip.intersect(state.transform.transform_rect_bbox(Rect::new(left, bottom, right, top)));
            }
            state.is_altered |= dict.contains_key("OC");
            let form = Form::read(&stream, resources);
            return self.commands(TypedIter::new(&form.commands), &form.resources, state, depth + 1);
        }
        let masks = ["Mask", "SMask"].into_iter().filter_map(|key| dict.get::<Stream<'a>>(key));
        let sizes = masks
            .chain([stream.clone()])
            .filter_map(|it| Some(UVec2::new(it.dict().get("Width")?, it.dict().get("Height")?)));
        let image = sizes.reduce(UVec2::max).map(|size_px| Image { stream, size_px, state });
        let Some(image) = image.filter(|image| image.shown().area() > 0.0) else { return };
        // Recognised text is also put under a scan, and so is white paper.
        if image.is_opaque() && is_about(image.shown(), self.sheet) {
            self.images.clear();
            self.has_marks = false;
        }
        self.images.push(image);
    }
}

impl State {
    fn apply(&mut self, parameters: &Dict<'_>) {
        let is_other_than = |key: &str, plain: &[&str]| match parameters.get::<Object<'_>>(key) {
            Some(Object::Name(name)) => !plain.contains(&name.as_str()),
            other => other.is_some(),
        };
        if let Some(opacity) = parameters.get::<f32>("ca") {
            self.is_clear = opacity == 0.0;
            self.is_altered |= opacity < 1.0;
        }
        self.is_altered |= is_other_than("SMask", &["None"])
            || is_other_than("BM", &["Normal", "Compatible"])
            || ["TR", "TR2"].iter().any(|key| is_other_than(key, &["Identity", "Default"]));
    }
}

/// The rectangle that these lines go round, if they do.
fn rectangle_of(corners: &[Point]) -> Option<Rect> {
    let ([first, _, opposite, _] | [first, _, opposite, _, _]) = *corners else { return None };
    let is_straight = |side: &[Point]| (side[0].x - side[1].x).abs() < 0.01 || (side[0].y - side[1].y).abs() < 0.01;
    (corners.windows(2).all(is_straight) && is_straight(&[corners[3], first]))
        .then(|| Rect::from_points(first, opposite))
}

/// Grey or RGB. A profile given only in the PDF is taken to be sRGB or the JPEG's own, as scanners write it.
fn is_plain_jpeg(image: &Stream<'_>) -> bool {
    let dict = image.dict();
    let profile = dict.get::<Array<'_>>("ColorSpace").and_then(|space| space.filter_iter::<Stream<'_>>().next());
    let has_plain_colours = match dict.get::<Name<'_>>("ColorSpace") {
        Some(name) => ["DeviceRGB", "DeviceGray"].contains(&name.as_str()),
        None => matches!(profile.and_then(|profile| profile.dict().get::<u8>("N")), Some(1 | 3)),
    };
    has_plain_colours && !dict.contains_key("Decode") && matches!(image.filters().as_slice(), [Filter::DctDecode])
}

/// Whether an operation fills or strokes the path that has been built.
pub(super) fn paints_path(operation: &Op<'_, '_>) -> bool {
    matches!(
        operation,
        Op::StrokePath(_)
            | Op::CloseAndStrokePath(_)
            | Op::FillPathNonZero(_)
            | Op::FillPathNonZeroCompatibility(_)
            | Op::FillPathEvenOdd(_)
            | Op::FillAndStrokeNonZero(_)
            | Op::FillAndStrokeEvenOdd(_)
            | Op::CloseFillAndStrokeNonZero(_)
            | Op::CloseFillAndStrokeEvenOdd(_)
    )
}
