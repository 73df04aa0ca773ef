//! Where a document's pictures and colours lie on its page.
//!
//! This is the part of CSS that fixed layouts place pictures with: blocks, rows of pictures, positions, backgrounds, and
//! transforms that move and scale. Text takes no room.

mod backgrounds;
mod transform;

use std::collections::HashSet;

use glam::{Affine2, Vec2};

use super::css::{Cascade, Style, Value};
use super::lettering::Run;
use super::package::{Package, XmlFile};
use crate::book::Name;
use crate::geometry::Rect;
use crate::xml::Element;

const DEEPEST_ELEMENT: usize = 48;
/// A longer `alt` than this tells what a picture says, and does not merely name it.
const LONGEST_NAME_CHARACTERS: usize = 24;
const UNSEEN: [&str; 9] = ["head", "style", "script", "title", "desc", "metadata", "defs", "clippath", "template"];
const UNDRAWN: [&str; 12] =
    ["path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "use", "video", "canvas", "iframe", "object"];

/// What a layer is filled with.
#[derive(Clone, Debug)]
pub enum Paint {
    Colour([u8; 3]),
    /// With its own size, which is zero if it cannot be read.
    Picture(Name, Vec2),
}

/// One thing to draw, in the page's pixels.
#[derive(Clone, Debug)]
pub struct Layer {
    pub paint: Paint,
    pub rect: Rect,
    pub clip: Rect,
    pub opacity: f32,
    /// Its z-index, and whether it is taken out of the flow.
    pub stacking: (i32, bool),
}

/// What an element has from those around it.
#[derive(Clone, Copy)]
struct Context {
    parent: Rect,
    /// What absolute positions count from.
    positioned: Rect,
    page_from_local: Affine2,
    clip: Rect,
    opacity: f32,
    stacking: (i32, bool),
    is_in_svg: bool,
    is_centred: bool,
    /// The size of type, and its direction.
    em: f32,
    is_vertical: bool,
    /// Whether an element around this one has given its text already.
    is_in_text: bool,
}

/// Where the next element goes within its parent.
#[derive(Default)]
struct Flow {
    at: Vec2,
    line_height: f32,
}

impl Flow {
    fn break_line(&mut self) {
        self.at = Vec2::new(0.0, self.at.y + std::mem::take(&mut self.line_height));
    }
}

/// One document, as it is laid out.
pub struct Layout<'a> {
    package: &'a Package,
    part: &'a XmlFile,
    page: Vec2,
    pub cascade: Cascade<'a>,
    /// In the document's order.
    pub layers: Vec<Layer>,
    /// Its text, seen or clear, and what its pictures are said to say.
    pub runs: Vec<Run>,
    /// Kindle's panels, each with its number.
    pub regions: Vec<(u64, Rect)>,
    /// The elements whose text does not show.
    pub unseen: HashSet<usize>,
    /// Whether it has shapes, gradients or pictures from elsewhere.
    pub has_undrawn: bool,
    /// Whether a picture is turned, mirrored or slanted.
    pub has_turned: bool,
}

fn fitted(shape: Vec2, room: Rect) -> Rect {
    let size = shape * (room.size() / shape).min_element();
    Rect::new(room.min + (room.size() - size) / 2.0, size)
}

pub fn view_box(svg: &Element) -> Option<Rect> {
    let numbers: Vec<f32> = svg.get("viewbox").split([' ', ',']).filter_map(|number| number.parse().ok()).collect();
    let [x, y, width, height] = numbers.try_into().ok()?;
    (width > 0.0 && height > 0.0).then(|| Rect::new(Vec2::new(x, y), Vec2::new(width, height)))
}

impl<'a> Layout<'a> {
    pub fn of(package: &'a Package, part: &'a XmlFile, page: Vec2) -> Self {
        let cascade = Cascade::of(package, part);
        let mut layout = Self {
            package,
            part,
            page,
            cascade,
            layers: Vec::new(),
            runs: Vec::new(),
            regions: Vec::new(),
            unseen: HashSet::new(),
            has_undrawn: false,
            has_turned: false,
        };
        let whole = Rect::new(Vec2::ZERO, page);
        let context = Context {
            parent: whole,
            positioned: whole,
            page_from_local: Affine2::IDENTITY,
            clip: whole,
            opacity: 1.0,
            stacking: (0, false),
            is_in_svg: false,
            is_centred: false,
            em: 16.0,
            is_vertical: false,
            is_in_text: false,
        };
        let mut flow = Flow::default();
        for root in part.document.elements.iter().filter(|element| element.parent.is_none()) {
            layout.place(root, &context, &mut flow);
        }
        layout
    }

    fn length(&self, value: Option<&Value>, whole: f32) -> Option<f32> {
        match *value? {
            Value::Number(px) => Some(px),
            Value::Percent(share) => Some(whole * share / 100.0),
            Value::OfPage(share, is_of_width) => {
                Some(share / 100.0 * if is_of_width { self.page.x } else { self.page.y })
            }
            _ => None,
        }
    }

    /// A pair of lengths, each from the style or else from the attribute of that name.
    fn pair(&self, element: &Element, style: &Style, names: [&str; 2], whole: Vec2) -> [Option<f32>; 2] {
        [0, 1].map(|axis| {
            let text = element.get(names[axis]).trim_end_matches("px");
            let attribute =
                text.strip_suffix('%').map_or(text.parse().map(Value::Number), |it| it.parse().map(Value::Percent));
            self.length(style.get(names[axis]).first().or(attribute.as_ref().ok()), whole[axis])
        })
    }

    /// The left and top margins or paddings. `None` is `auto`.
    fn edges(&self, style: &Style, property: &str, width: f32) -> [Option<f32>; 2] {
        [("left", [0, 1, 1, 3]), ("top", [0; 4])].map(|(side, by_count)| {
            match style.any_of(&[property, &format!("{property}-{side}")]) {
                Some((_, values @ [_, ..])) => self.length(values.get(by_count[values.len().min(4) - 1]), width),
                _ => Some(0.0),
            }
        })
    }

    fn picture(&mut self, name: Option<Name>) -> Option<(Name, Vec2)> {
        self.has_undrawn |= name.is_none();
        let header = self.package.files.origin(name.as_ref()?).and_then(|file| file.source.header(file.entry));
        Some((name?, header.map_or(Vec2::ZERO, |header| header.size.as_vec2())))
    }

    /// `shape` is a picture's or a drawing's own size. The height of anything else may be left to its content.
    fn size(&self, element: &Element, style: &Style, room: Vec2, shape: Option<Vec2>) -> (Vec2, bool) {
        let [width, height] = self.pair(element, style, ["width", "height"], room);
        let Some(shape) = shape else {
            return (Vec2::new(width.unwrap_or(room.x), height.unwrap_or(room.y)), height.is_some());
        };
        let size = match (width, height) {
            (Some(width), Some(height)) => Vec2::new(width, height),
            (Some(width), None) => shape * width / shape.x,
            (None, Some(height)) => shape * height / shape.y,
            (None, None) => shape,
        };
        let most =
            self.pair(element, style, ["max-width", "max-height"], room).map(|most| most.unwrap_or(f32::INFINITY));
        (size * (Vec2::from(most) / size).min_element().min(1.0), true)
    }

    fn place(&mut self, element: &Element, outer: &Context, flow: &mut Flow) {
        let name = element.name.as_str();
        if UNSEEN.contains(&name) || element.has("hidden") {
            self.unseen.insert(element.index);
            return;
        }
        if element.depth > DEEPEST_ELEMENT {
            self.has_undrawn = true;
            return;
        }
        let style = self.cascade.style_of(element);
        let opacity = outer.opacity * self.length(style.get("opacity").first(), 1.0).unwrap_or(1.0).clamp(0.0, 1.0);
        let is_hidden = style.word("display") == "none" || style.word("visibility") == "hidden" || opacity == 0.0;
        let is_clear = |property| matches!(style.get(property), [Value::Colour([.., 0])] | [Value::Number(0.0)]);
        if is_hidden || is_clear("color") || is_clear("fill") || is_clear("fill-opacity") {
            self.unseen.insert(element.index);
        }
        if is_hidden {
            return;
        }
        // A shape that is not filled is mostly the area of a link.
        self.has_undrawn |=
            UNDRAWN.contains(&name) && !self.unseen.contains(&element.index) && style.word("fill") != "none";
        let link = ["img", "image"].contains(&name).then(|| element.get(if name == "img" { "src" } else { "href" }));
        let picture = link
            .filter(|link| !link.is_empty())
            .and_then(|link| self.picture(self.package.resolve(&self.part.folder, link)));
        let view_box = view_box(element).filter(|_| name == "svg");
        let own_size = picture.as_ref().map(|(_, size)| if size.x > 0.0 { *size } else { self.page });

        let position = style.word("position");
        let is_absolute = matches!(position, "absolute" | "fixed");
        let room = if is_absolute { outer.positioned } else { outer.parent };
        let shape = own_size.or(view_box.map(|view_box| fitted(view_box.size(), room).size()));
        let (size, has_height) = self.size(element, &style, room.size(), shape);
        let is_inline = shape.is_some() && style.word("display") != "block" || !style.word("float").is_empty();
        // A link or a span around a picture leaves it in its line.
        let is_wrapper = ["a", "span"].contains(&name) && !has_height && position.is_empty();
        let is_in_flow = !is_absolute && !outer.is_in_svg && !is_wrapper;
        if is_in_flow && (!is_inline || flow.at.x + size.x > room.size().x + 1.0) {
            flow.break_line();
        }
        let free = room.size() - size;
        let [margin_left, margin_top] = self.edges(&style, "margin", room.size().x);
        let is_alone =
            || element.parent.is_some_and(|it| self.part.document.inside(&self.part.document.elements[it]).len() == 1);
        let margin_left = margin_left.filter(|_| !(outer.is_centred && is_inline && !is_absolute && is_alone()));
        let margin = Vec2::new(margin_left.unwrap_or(free.x.max(0.0) / 2.0), margin_top.unwrap_or(0.0));
        let near = self.pair(element, &style, if outer.is_in_svg { ["x", "y"] } else { ["left", "top"] }, room.size());
        let far = self.pair(element, &style, ["right", "bottom"], room.size());
        let in_flow = outer.parent.min + if outer.is_in_svg { Vec2::ZERO } else { flow.at };
        let corner = [0, 1].map(|axis| match (near[axis], far[axis]) {
            (Some(near), _) if is_absolute => room.min[axis] + near,
            (None, Some(far)) if is_absolute => room.min[axis] + free[axis] - far,
            (Some(near), _) if position == "relative" || outer.is_in_svg => in_flow[axis] + near,
            _ => in_flow[axis],
        });
        let mut rect = Rect::new(Vec2::from(corner) + margin, size);

        let padding = Vec2::from(self.edges(&style, "padding", room.size().x).map(Option::unwrap_or_default));
        let mut context = Context { parent: Rect::new(rect.min + padding, size), opacity, ..*outer };
        context.page_from_local *= self.transform(&style, rect, outer.is_in_svg);
        context.is_centred =
            Some(style.word("text-align")).filter(|it| !it.is_empty()).map_or(outer.is_centred, |it| it == "center");
        if is_absolute || position == "relative" {
            context.positioned = rect;
            let own = self.length(style.get("z-index").first(), 0.0).map_or(0, |index| index as i32);
            context.stacking = (if outer.stacking.0 == 0 { own } else { outer.stacking.0 }, true);
        }
        let around = context;
        if style.word("overflow") == "hidden" && has_height {
            context.clip = context.clip.intersect(on_page(rect, &context));
        }
        if let Some(view_box) = view_box {
            let shown = fitted(view_box.size(), rect);
            let scale = shown.size() / view_box.size();
            context.page_from_local *=
                Affine2::from_scale_angle_translation(scale, 0.0, shown.min - view_box.min * scale);
            context.parent = Rect::new(Vec2::ZERO, view_box.size());
        }
        context.is_in_svg |= name == "svg";

        context.em = self.length(style.get("font-size").first(), outer.em).unwrap_or(outer.em);
        context.is_vertical |=
            ["writing-mode", "-epub-writing-mode"].iter().any(|it| style.word(it).starts_with("vertical"));
        self.note_text(element, rect, &mut context);
        self.regions.extend(super::kindle::ordinal_of(element).map(|ordinal| (ordinal, on_page(rect, &around))));

        let first_layer = self.layers.len();
        if let (Some((name, size)), Some(shape)) = (picture, own_size) {
            let keeps_shape = outer.is_in_svg && element.get("preserveaspectratio") != "none"
                || style.word("object-fit") == "contain";
            let layer =
                self.layer(Paint::Picture(name, size), if keeps_shape { fitted(shape, rect) } else { rect }, &context);
            self.layers.push(layer);
        }
        let mut inner = Flow::default();
        let part = self.part;
        for child in part.document.children(element) {
            if is_wrapper {
                self.place(child, &Context { parent: outer.parent, ..context }, flow)
            } else {
                self.place(child, &context, &mut inner)
            }
        }
        if ["html", "body"].contains(&name) {
            rect = Rect::new(Vec2::ZERO, self.page);
        } else if !has_height {
            rect.max.y = rect.min.y + inner.at.y + inner.line_height;
        }
        let backgrounds = self.backgrounds(&style, rect, &around);
        self.layers.splice(first_layer..first_layer, backgrounds);
        if is_in_flow {
            flow.at.x += margin.x + size.x;
            flow.line_height = flow.line_height.max(margin.y + rect.size().y);
            if !is_inline {
                flow.break_line();
            }
        }
    }

    fn note_text(&mut self, element: &Element, rect: Rect, context: &mut Context) {
        let document = &self.part.document;
        let text = match element.get("alt") {
            alt if alt.chars().count() > LONGEST_NAME_CHARACTERS => alt,
            _ if !context.is_in_text && document.has_own_text(element) => document.text(element),
            _ => return,
        };
        context.is_in_text = true;
        // SVG places text by its baseline.
        let rect = if context.is_in_svg { rect.translate(Vec2::NEG_Y * context.em) } else { rect };
        self.runs.push(Run {
            text: text.into(),
            room: on_page(rect, context),
            em: (context.em * context.page_from_local.matrix2.y_axis.length()).max(1.0),
            is_placed: context.stacking.1 || context.is_in_svg,
            is_vertical: context.is_vertical,
        });
    }

    fn layer(&mut self, paint: Paint, rect: Rect, context: &Context) -> Layer {
        let [across, skew_y, skew_x, down, ..] = context.page_from_local.to_cols_array();
        let is_upright = across > 0.0 && down > 0.0 && skew_x.abs().max(skew_y.abs()) < 1e-3;
        self.has_turned |= !is_upright && matches!(paint, Paint::Picture(..));
        Layer {
            paint,
            rect: on_page(rect, context),
            clip: context.clip,
            opacity: context.opacity,
            stacking: context.stacking,
        }
    }
}

fn on_page(rect: Rect, context: &Context) -> Rect {
    let [a, b] = [rect.min, rect.max].map(|corner| context.page_from_local.transform_point2(corner));
    Rect { min: a.min(b), max: a.max(b) }
}
