//! Parts of a page that draw one another without end.
//!
//! The library limits only how deep they go, so two draws at each level never finish. Counting the draws beforehand is
//! quick, since each part is counted once at each depth.

use std::collections::HashMap;
use std::rc::Rc;

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream, String as PdfString};
use hayro::hayro_syntax::page::{Page, Resources};

use super::forms::{Form, is_form};
use super::survey::paints_path;

const DEEPEST: usize = 32;
/// A map with a symbol at every place has far fewer.
const MOST_DRAWS: u64 = 10_000_000;

/// Whether drawing the page would take too many draws of its forms, patterns, soft masks and glyphs.
pub fn is_endless(page: &Page<'_>) -> bool {
    let resources = page.resources();
    let mut counter = Counter::default();
    let mut count = 0;
    if has_parts(resources) {
        count += counter.commands(page.page_stream().unwrap_or_default(), resources, State::default(), 0);
    }
    let notes = page.raw().get::<Array<'_>>("Annots").unwrap_or_default();
    for appearance in notes.filter_iter::<Dict<'_>>().filter_map(|note| appearance_of(&note)) {
        count += counter.part(&appearance, resources, &State::default(), 0);
    }
    count > MOST_DRAWS
}

/// Most pages have none, and their commands need not be read.
fn has_parts(resources: &Resources<'_>) -> bool {
    let Resources { x_objects, patterns, ext_g_states, fonts, .. } = resources;
    let any_has = |table: &Dict<'_>, key: &str| {
        table.keys().filter_map(|name| table.get::<Dict<'_>>(&*name)).any(|entry| entry.contains_key(key))
    };
    !patterns.is_empty()
        || x_objects.keys().filter_map(|name| resources.get_x_object(&name)).any(|object| is_form(&object))
        || any_has(ext_g_states, "SMask")
        || any_has(ext_g_states, "Font")
        || any_has(fonts, "CharProcs")
}

fn appearance_of<'a>(note: &Dict<'a>) -> Option<Stream<'a>> {
    match note.get::<Dict<'a>>("AP")?.get::<Object<'a>>("N")? {
        Object::Stream(stream) => Some(stream),
        Object::Dict(states) => {
            note.get::<Name<'_>>("AS").and_then(|state| states.get(&*state)).or_else(|| states.get("Off"))
        }
        _ => None,
    }
}

/// A font whose glyphs are drawing commands.
struct Type3Font<'a> {
    /// Fonts are told apart by the order in which they were met.
    number: usize,
    glyphs: HashMap<i64, Stream<'a>>,
    resources: Option<Resources<'a>>,
}

impl<'a> Type3Font<'a> {
    fn read(font: &Dict<'a>, number: usize) -> Option<Self> {
        let procedures = font.get::<Dict<'a>>("CharProcs")?;
        let mut glyphs = HashMap::new();
        let mut code = 0;
        for item in font.get::<Dict<'a>>("Encoding")?.get::<Array<'a>>("Differences")?.iter::<Object<'a>>() {
            match item {
                Object::Number(number) => code = number.as_i64(),
                Object::Name(name) => {
                    glyphs.extend(procedures.get(&*name).map(|glyph| (code, glyph)));
                    code = code.saturating_add(1);
                }
                _ => {}
            }
        }
        Some(Self { number, glyphs, resources: font.get("Resources").map(Resources::new) })
    }
}

/// What of the graphics state can make a command draw another part.
#[derive(Clone, Default)]
struct State<'a> {
    font: Option<Rc<Type3Font<'a>>>,
    /// Those for filling and for stroking.
    patterns: [Option<Stream<'a>>; 2],
}

/// A part, its depth, and the font and the patterns that it starts with.
type Key = (ObjectIdentifier, usize, Option<usize>, [Option<ObjectIdentifier>; 2]);

#[derive(Default)]
struct Counter<'a> {
    known: HashMap<Key, u64>,
    /// By the text of their dictionaries, since a font need not be an object of its own.
    fonts: HashMap<Vec<u8>, Option<Rc<Type3Font<'a>>>>,
}

impl<'a> Counter<'a> {
    /// How many draws it takes to draw this part once, that one included.
    fn part(&mut self, stream: &Stream<'a>, outer: &Resources<'a>, state: &State<'a>, depth: usize) -> u64 {
        let patterns = state.patterns.each_ref().map(|pattern| pattern.as_ref().map(Stream::obj_id));
        let key = (stream.obj_id(), depth, state.font.as_ref().map(|font| font.number), patterns);
        if let Some(&count) = self.known.get(&key) {
            return count;
        }
        let form = Form::read(stream, outer);
        let count = 1 + self.commands(&form.commands, &form.resources, state.clone(), depth + 1).min(MOST_DRAWS);
        self.known.insert(key, count);
        count
    }

    fn commands(&mut self, commands: &[u8], resources: &Resources<'a>, mut state: State<'a>, depth: usize) -> u64 {
        let pattern = |name: Option<&Name<'_>>| resources.patterns.get::<Stream<'a>>(&**name?);
        let mut saved = Vec::new();
        let mut count = 0;
        let mut operations = TypedIter::new(commands);
        while let Some(operation) = operations.next().filter(|_| depth < DEEPEST && count <= MOST_DRAWS) {
            match operation {
                Op::SaveState(_) => saved.push(state.clone()),
                Op::RestoreState(_) => state = saved.pop().unwrap_or(state),
                Op::TextFont(font) => state.font = self.font(resources.get_font(font.0)),
                Op::NonStrokeColorNamed(colour) => state.patterns[0] = pattern(colour.1),
                Op::StrokeColorNamed(colour) => state.patterns[1] = pattern(colour.1),
                Op::ColorSpaceNonStroke(_)
                | Op::NonStrokeColorDeviceGray(_)
                | Op::NonStrokeColorDeviceRgb(_)
                | Op::NonStrokeColorCmyk(_) => state.patterns[0] = None,
                Op::ColorSpaceStroke(_)
                | Op::StrokeColorDeviceGray(_)
                | Op::StrokeColorDeviceRgb(_)
                | Op::StrokeColorCmyk(_) => state.patterns[1] = None,
                Op::SetGraphicsState(name) => {
                    let parameters = resources.get_ext_g_state(name.0).unwrap_or_default();
                    if let Some(font) = parameters.get::<Array<'a>>("Font") {
                        state.font = self.font(font.iter().next());
                    }
                    if let Some(mask) = parameters.get::<Dict<'a>>("SMask").and_then(|mask| mask.get("G")) {
                        count += self.part(&mask, resources, &State::default(), depth);
                    }
                }
                Op::XObject(name) => {
                    if let Some(form) = resources.get_x_object(name.0).filter(is_form) {
                        count += self.part(&form, resources, &state, depth);
                    }
                }
                Op::ShowText(text) => count += self.text(text.0, resources, &state, depth),
                Op::NextLineAndShowText(text) => count += self.text(text.0, resources, &state, depth),
                Op::ShowTextWithParameters(text) => count += self.text(text.2, resources, &state, depth),
                Op::ShowTexts(texts) => {
                    for text in texts.0.iter::<Object<'_>>().filter_map(Object::into_string) {
                        count += self.text(&text, resources, &state, depth);
                    }
                }
                _ if paints_path(&operation) => count += self.paint(resources, &state, depth),
                _ => {}
            }
        }
        count
    }

    fn font(&mut self, font: Option<Dict<'a>>) -> Option<Rc<Type3Font<'a>>> {
        let font = font.filter(|font| font.contains_key("CharProcs"))?;
        let number = self.fonts.len();
        self.fonts.entry(font.data().into()).or_insert_with(|| Type3Font::read(&font, number).map(Rc::new)).clone()
    }

    fn paint(&mut self, resources: &Resources<'a>, state: &State<'a>, depth: usize) -> u64 {
        state.patterns.iter().flatten().map(|pattern| self.part(pattern, resources, &State::default(), depth)).sum()
    }

    fn text(&mut self, text: &PdfString<'_>, resources: &Resources<'a>, state: &State<'a>, depth: usize) -> u64 {
        let Some(font) = &state.font else { return self.paint(resources, state, depth) };
        let inner = State { font: None, ..state.clone() };
        let glyphs = text.as_bytes().iter().filter_map(|&code| font.glyphs.get(&code.into()));
        glyphs.map(|glyph| self.part(glyph, font.resources.as_ref().unwrap_or(resources), &inner, depth)).sum()
    }
}
