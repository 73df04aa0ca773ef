//! A page's hash, which is of its drawing commands and images, since its pixels depend on the renderer.

use std::collections::{HashSet, VecDeque};

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Name, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use sha2::{Digest, Sha256};

use super::forms::{Form, is_form};

/// A picture counts each time that it is drawn, until the repeats come to this much.
const MOST_REPEATED_BYTES: usize = 256 << 20;

/// The hash, and the one that Riffle 0.1 recorded if that differs: it left out the pictures in patterns.
pub fn of(page: &Page<'_>) -> (Sha256, Option<Sha256>) {
    let commands = page.page_stream().unwrap_or_default();
    let mut walk = Walk {
        of_page: page.resources(),
        hash: Sha256::new_with_prefix(commands),
        seen: HashSet::new(),
        repeated_bytes: 0,
        patterns: VecDeque::new(),
    };
    let drawn = walk.objects_drawn(commands, page.resources());
    walk.add_with_parts(drawn);

    let without_patterns = walk.hash.clone();
    let mut has_pictures = false;
    let mut seen_patterns = HashSet::new();
    while let Some(pattern) = walk.patterns.pop_front() {
        if seen_patterns.insert(pattern.obj_id()) {
            let form = Form::read(&pattern, page.resources());
            let drawn = walk.objects_drawn(&form.commands, &form.resources);
            has_pictures |= !drawn.is_empty();
            walk.add_with_parts(drawn);
        }
    }
    (walk.hash, has_pictures.then_some(without_patterns))
}

struct Walk<'a, 'b> {
    of_page: &'b Resources<'a>,
    hash: Sha256,
    seen: HashSet<ObjectIdentifier>,
    repeated_bytes: usize,
    /// Those that have been named, and are still to be looked into.
    patterns: VecDeque<Stream<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// Hashes these objects, and then what they are made of, level by level.
    fn add_with_parts(&mut self, objects: Vec<Stream<'a>>) {
        let mut waiting = VecDeque::from(objects);
        while let Some(object) = waiting.pop_front() {
            if self.seen.insert(object.obj_id()) {
                self.hash.update(object.raw_data());
                waiting.extend(self.parts_of(&object));
            } else if self.repeated_bytes < MOST_REPEATED_BYTES {
                let bytes = object.raw_data();
                self.repeated_bytes += bytes.len();
                self.hash.update(bytes);
            }
        }
    }

    /// What a form draws, or an image's masks.
    fn parts_of(&mut self, object: &Stream<'a>) -> Vec<Stream<'a>> {
        if !is_form(object) {
            return ["SMask", "Mask"].into_iter().filter_map(|key| object.dict().get(key)).collect();
        }
        let form = Form::read(object, self.of_page);
        self.objects_drawn(&form.commands, &form.resources)
    }

    fn objects_drawn(&mut self, commands: &[u8], resources: &Resources<'a>) -> Vec<Stream<'a>> {
        let pattern = |name: Option<&Name<'_>>| resources.patterns.get::<Stream<'a>>(&**name?);
        let mut objects = Vec::new();
        let mut operations = TypedIter::new(commands);
        while let Some(operation) = operations.next() {
            match operation {
                Op::XObject(name) => objects.extend(resources.get_x_object(name.0)),
                Op::NonStrokeColorNamed(colour) => self.patterns.extend(pattern(colour.1)),
                Op::StrokeColorNamed(colour) => self.patterns.extend(pattern(colour.1)),
                _ => {}
            }
        }
        objects
    }
}
