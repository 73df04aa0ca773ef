//! A PDF's outline as chapters. Its links can form loops, so each object is visited once.

use std::collections::{HashMap, HashSet};

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, String as PdfString};

use super::text::text;
use crate::book::Heading;

/// Each heading with the index of its page.
pub fn headings(pdf: &Pdf, root: &Dict<'_>) -> Vec<(usize, Heading)> {
    let Some(first) = root.get::<Dict<'_>>("Outlines").and_then(|outline| outline.get::<Dict<'_>>("First")) else {
        return Vec::new();
    };
    let pages: HashMap<_, _> =
        pdf.pages().iter().enumerate().map(|(index, page)| (page.raw().obj_id(), index)).collect();
    let named = named_destinations(root);
    let page_of = |item: &Dict<'_>| {
        let destination = match item
            .get("Dest")
            .or_else(|| item.get::<Dict<'_>>("A").filter(|action| !action.contains_key("F"))?.get("D"))?
        {
            Object::String(name) => named.get(name.as_bytes())?.clone(),
            Object::Name(name) => root.get::<Dict<'_>>("Dests")?.get(&*name)?,
            direct => direct,
        };
        let target: Array<'_> =
            if let Object::Dict(wrapper) = destination { wrapper.get("D")? } else { destination.into_array()? };
        match target.raw_iter().next()?.as_obj_ref() {
            Some(page) => pages.get(&Some(page.into())).copied(),
            // Only a link to another file should give an index, but many writers do so.
            None => target.iter::<usize>().next().filter(|&index| index < pdf.pages().len()),
        }
    };

    let mut headings = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting = vec![(first, 0)];
    while let Some((item, depth)) = waiting.pop() {
        if !seen.insert(item.obj_id()) {
            continue;
        }
        let title = item.get::<PdfString<'_>>("Title").map(|title| text(title.as_bytes())).unwrap_or_default();
        headings.extend(page_of(&item).map(|page| (page, Heading::new(title, depth))));
        waiting.extend(item.get("Next").map(|next| (next, depth)));
        waiting.extend(item.get("First").map(|child| (child, depth + 1)));
    }
    headings
}

fn named_destinations<'a>(root: &Dict<'a>) -> HashMap<Vec<u8>, Object<'a>> {
    let mut named = HashMap::new();
    let mut seen = HashSet::new();
    let mut nodes: Vec<Dict<'a>> =
        root.get::<Dict<'a>>("Names").and_then(|names| names.get("Dests")).into_iter().collect();
    while let Some(node) = nodes.pop() {
        if !seen.insert(node.obj_id()) {
            continue;
        }
        nodes.extend(node.get::<Array<'a>>("Kids").iter().flat_map(Array::iter::<Dict<'a>>));
        let pairs: Vec<Object<'a>> = node.get::<Array<'a>>("Names").iter().flat_map(Array::iter).collect();
        for [name, destination] in pairs.as_chunks().0 {
            named.extend(name.clone().into_string().map(|name| (name.as_bytes().to_vec(), destination.clone())));
        }
    }
    named
}
