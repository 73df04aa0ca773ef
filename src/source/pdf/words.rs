//! A PDF page's words, seen or unseen, and its links.

use glam::Vec2;
use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Name as PdfName, String as PdfString};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, Affine, BezPath, Point};

use super::destinations::Destinations;
use super::text::text;
use crate::geometry::Rect;
use crate::source::listing::drawn_page_name;
use crate::text::assemble::Assembler;
use crate::text::{Flow, Link, PageText, Target};

/// The library gives glyphs in thousandths of their size.
const EM: f64 = 1000.0;
/// How far a glyph's box reaches below its baseline, in ems.
const DESCENT: f32 = 0.22;
const SLOTS: usize = 128;

/// `cache` keeps the fonts for other pages of the file.
pub fn read<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> PageText {
    let size = Vec2::from(page.render_dimensions());
    let sheet = Rect::new(Vec2::ZERO, size);
    let bounds = kurbo::Rect::new(0.0, 0.0, size.x.into(), size.y.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
    let mut collector = Collector {
        assembler: Assembler::default(),
        sheet,
        depth: 0,
        replacement: None,
        known: Vec::new(),
        slots: [0; SLOTS],
    };
    interpret_page(page, &mut context, &mut collector);
    collector.assembler.finish(sheet)
}

pub fn links<'a>(pdf: &'a Pdf, page: &Page<'a>, destinations: &Destinations) -> Vec<Link> {
    let size = Vec2::from(page.render_dimensions());
    let link = |note: Dict<'a>| {
        let [left, bottom, right, top] = note.get::<[f64; 4]>("Rect")?;
        let area =
            page.initial_transform(true).to_kurbo().transform_rect_bbox(kurbo::Rect::new(left, bottom, right, top));
        let [min, max] = [(area.x0, area.y0), (area.x1, area.y1)].map(|corner| vector(corner.into()) / size);
        let address = || Some(text(note.get::<Dict<'_>>("A")?.get::<PdfString<'_>>("URI")?.as_bytes()));
        let inside = destinations.of(pdf, &note).map(|(index, share)| Target::Page(drawn_page_name(index), share));
        Some(Link { rect: Rect { min, max }, target: inside.or_else(|| address().map(Target::Address))? })
    };
    let notes = page.raw().get::<Array<'a>>("Annots").unwrap_or_default();
    let is_link = |note: &Dict<'_>| note.get::<PdfName<'_>>("Subtype").is_some_and(|kind| kind.as_str() == "Link");
    notes.filter_iter::<Dict<'a>>().filter(is_link).filter_map(link).collect()
}

fn vector(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

/// What some glyphs say, where the file says that it is not what they seem to.
struct Replacement {
    text: String,
    depth: usize,
    place: Option<(Rect, Flow)>,
}

/// What a character code stands for, in the run at hand.
struct Known {
    code: u32,
    advance: f32,
    text: Option<BfString>,
}

struct Collector {
    assembler: Assembler,
    sheet: Rect,
    /// Of marked content.
    depth: usize,
    replacement: Option<Replacement>,
    known: Vec<Known>,
    /// Where among `known` a code may be.
    slots: [usize; SLOTS],
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let advance_of = |glyph: &Glyph<'_>| match glyph {
            Glyph::Outline(glyph) => glyph.advance_width(),
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let Some(first) = run.glyphs().first() else { return };
        // A substitute's glyphs are each stretched to the width that the file gives, which would then count twice.
        let is_stretched =
            run.glyphs().iter().any(|glyph| glyph.transform().as_coeffs()[..2] != first.transform().as_coeffs()[..2]);
        // A bitmap font often claims a size of one pixel.
        let is_bitmap = matches!(**first, Glyph::Type3(_));
        let mean_advance =
            || run.glyphs().iter().filter_map(|glyph| advance_of(glyph)).sum::<f32>() / run.glyphs().len() as f32;
        let ems = is_bitmap.then(|| 2.0 * mean_advance() / EM as f32).filter(|&ems| ems > 4.0).unwrap_or(1.0);
        // The library looks a glyph up by its name each time. A run is in one font, so its codes can be remembered.
        self.known.clear();
        for glyph in run.glyphs() {
            let code = glyph.char_code();
            let slot = &mut self.slots[code as usize % SLOTS];
            if self.known.get(*slot).is_none_or(|known| known.code != code) {
                *slot = self.known.len();
                self.known.push(Known { code, advance: advance_of(glyph).unwrap_or(500.0), text: glyph.as_unicode() });
            }
            let known = &self.known[*slot];
            let transform: Affine = props.transform * glyph.transform();
            let origin = vector(transform * Point::ZERO);
            let [mut across, up] = [(EM, 0.0), (0.0, EM)].map(|point| vector(transform * Point::from(point)) - origin);
            let up = across.perp().normalize_or_zero() * -up.reject_from(across).length();
            if is_stretched {
                across = up.perp();
            }
            let foot = origin - up * ems * DESCENT;
            let diagonal = across * known.advance / EM as f32 + up * ems;
            let rect = Rect { min: foot.min(foot + diagonal), max: foot.max(foot + diagonal) };
            let flow = Flow::towards(if run.writing_mode() == WritingMode::Vertical { -up } else { across });
            if let Some(replacement) = &mut self.replacement {
                replacement.place = Some((replacement.place.map_or(rect, |(earlier, _)| earlier.union(rect)), flow));
            } else if rect.max.cmpge(self.sheet.min).all() && rect.min.cmple(self.sheet.max).all() {
                // Without a table, a code in ASCII's range is mostly that character.
                let guess = || char::from_u32(code).filter(|it| is_bitmap && it.is_ascii_graphic()).map(BfString::Char);
                match known.text.clone().or_else(guess) {
                    Some(BfString::Char(character)) => {
                        self.assembler.push(character.encode_utf8(&mut [0; 4]), rect, flow)
                    }
                    Some(BfString::String(text)) => self.assembler.push(&text, rect, flow),
                    None => {}
                }
            }
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.depth += 1;
        let actual =
            properties.and_then(|it| it.get::<PdfString<'_>>("ActualText")).filter(|_| self.replacement.is_none());
        if let Some(actual) = actual {
            let text = Some(text(actual.as_bytes())).filter(|text| !text.is_empty()).unwrap_or(" ".into());
            self.replacement = Some(Replacement { text, depth: self.depth, place: None });
        }
    }

    fn end_marked_content(&mut self) {
        if let Some(Replacement { text, place: Some((rect, flow)), .. }) =
            self.replacement.take_if(|it| it.depth == self.depth)
        {
            self.assembler.push(&text, rect, flow);
        }
        self.depth = self.depth.saturating_sub(1);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_rect(&mut self, _: &kurbo::Rect, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
