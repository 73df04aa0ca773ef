//! A PDF's outline as chapters. Its links can form loops, so each object is visited once.

use std::collections::HashSet;

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Dict, String as PdfString};

use super::destinations::Destinations;
use super::text::text;
use crate::book::Heading;

/// Each heading with the index of its page.
pub fn headings<'a>(pdf: &'a Pdf, root: &Dict<'a>, destinations: &Destinations) -> Vec<(usize, Heading)> {
    let first = root.get::<Dict<'a>>("Outlines").and_then(|outline| outline.get::<Dict<'a>>("First"));
    let mut headings = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting = Vec::from_iter(first.map(|first| (first, 0)));
    while let Some((item, depth)) = waiting.pop() {
        if !seen.insert(item.obj_id()) {
            continue;
        }
        let title = item.get::<PdfString<'_>>("Title").map(|title| text(title.as_bytes())).unwrap_or_default();
        headings.extend(destinations.of(pdf, &item).map(|(page, _)| (page, Heading::new(title, depth))));
        waiting.extend(item.get("Next").map(|next| (next, depth)));
        waiting.extend(item.get("First").map(|child| (child, depth + 1)));
    }
    headings
}
