//! Drawing commands other than a page's own: those of forms, patterns, soft masks, annotations and Type 3 glyphs.

use std::borrow::Cow;

use hayro::hayro_syntax::object::{Dict, Name, Stream};
use hayro::hayro_syntax::page::Resources;

/// A stream of drawing commands, with the resources that they name.
pub struct Form<'a> {
    pub commands: Cow<'a, [u8]>,
    pub resources: Resources<'a>,
}

pub fn is_form(stream: &Stream<'_>) -> bool {
    stream.dict().get::<Name<'_>>("Subtype").is_some_and(|kind| kind.as_str() == "Form")
}

impl<'a> Form<'a> {
    /// One that has no resources of its own uses `outer`, which are those of whatever draws it.
    pub fn read(stream: &Stream<'a>, outer: &Resources<'a>) -> Self {
        let own = stream.dict().get::<Dict<'a>>("Resources").map(Resources::new);
        Self { commands: stream.decoded().unwrap_or_default(), resources: own.unwrap_or_else(|| outer.clone()) }
    }
}
