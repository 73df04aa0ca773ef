//! A page's hash, which is of its drawing commands and images, since its pixels depend on the renderer.

use std::collections::{HashSet, VecDeque};

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::Stream;
use hayro::hayro_syntax::page::{Page, Resources};
use sha2::{Digest, Sha256};

use super::forms::{Form, is_form};

pub fn of(page: &Page<'_>) -> Sha256 {
    let mut hash = Sha256::new_with_prefix(page.page_stream().unwrap_or_default());
    let drawn = objects_drawn(page.typed_operations(), page.resources());
    for object in drawn.iter() {
        hash.update(object.raw_data());
    }

    let mut waiting = VecDeque::from(drawn);
    let mut seen = HashSet::new();
    while let Some(object) = waiting.pop_front() {
        if seen.insert(object.obj_id()) {
            for part in parts_of(&object, page.resources()) {
                hash.update(part.raw_data());
                waiting.push_back(part);
            }
        }
    }
    hash
}

/// What a form draws, or an image's masks.
fn parts_of<'a>(object: &Stream<'a>, of_page: &Resources<'a>) -> Vec<Stream<'a>> {
    let dict = object.dict();
    if !is_form(object) {
        return ["SMask", "Mask"].into_iter().filter_map(|key| dict.get(key)).collect();
    }
    let form = Form::read(object, of_page);
    objects_drawn(TypedIter::new(&form.commands), &form.resources)
}

fn objects_drawn<'a>(mut operations: TypedIter<'_>, resources: &Resources<'a>) -> Vec<Stream<'a>> {
    let mut objects = Vec::new();
    while let Some(operation) = operations.next() {
        if let Op::XObject(name) = operation {
            objects.extend(resources.get_x_object(name.0));
        }
    }
    objects
}
