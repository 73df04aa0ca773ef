//! Forms that draw one another without end. The library limits only their depth, so two draws at each level never finish.

use std::collections::HashMap;

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Dict, Name, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};

use crate::source::Error;

const DEEPEST: usize = 32;
/// A map with a symbol at every place has far fewer.
const MOST_DRAWS: u64 = 10_000_000;

/// Refuses a page that would draw too many forms.
pub fn check(page: &Page<'_>) -> Result<(), Error> {
    let resources = page.resources();
    let has_form = resources.x_objects.keys().any(|name| form_of(resources, &name).is_some());
    if has_form && draws(page.page_stream().unwrap_or_default(), resources, 0, &mut HashMap::new()) > MOST_DRAWS {
        return Err(Error::unreadable("parts of the page draw one another without end"));
    }
    Ok(())
}

fn form_of<'a>(resources: &Resources<'a>, name: &Name<'_>) -> Option<Stream<'a>> {
    let stream = resources.x_objects.get::<Stream<'a>>(&**name)?;
    stream.dict().get::<Name<'_>>("Subtype").is_some_and(|kind| kind.as_str() == "Form").then_some(stream)
}

/// `known` has the count of each form that has been met, by its depth.
fn draws(
    commands: &[u8],
    resources: &Resources<'_>,
    depth: usize,
    known: &mut HashMap<(ObjectIdentifier, usize), u64>,
) -> u64 {
    let mut count = 0_u64;
    let mut operations = TypedIter::new(commands);
    while let Some(operation) = operations.next().filter(|_| depth < DEEPEST && count <= MOST_DRAWS) {
        let Op::XObject(object) = operation else { continue };
        let Some(form) = form_of(resources, object.0) else { continue };
        let key = (form.obj_id(), depth);
        let inner = known.get(&key).copied().unwrap_or_else(|| {
            let own = form.dict().get::<Dict<'_>>("Resources").map(Resources::new);
            draws(&form.decoded().unwrap_or_default(), own.as_ref().unwrap_or(resources), depth + 1, known)
        });
        known.insert(key, inner);
        count += 1 + inner;
    }
    count
}
