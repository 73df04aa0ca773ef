//! Where a PDF's outline and links lead.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, ObjectIdentifier};
use hayro::kurbo::Point;

/// A file's pages and named places, each listed when it is first needed.
pub struct Destinations<'a> {
    pdf: &'a Pdf,
    root: Dict<'a>,
    pages: OnceCell<HashMap<Option<ObjectIdentifier>, usize>>,
    named: OnceCell<HashMap<Vec<u8>, Object<'a>>>,
}

/// The keys and values of a tree of names or numbers. Its links can form loops, so each node is visited once.
pub fn tree_entries<'a>(root: Option<Dict<'a>>, key: &str) -> Vec<[Object<'a>; 2]> {
    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    let mut nodes = Vec::from_iter(root);
    while let Some(node) = nodes.pop() {
        if seen.insert(node.obj_id()) {
            nodes.extend(node.get::<Array<'a>>("Kids").iter().flat_map(Array::iter::<Dict<'a>>));
            let items: Vec<Object<'a>> = node.get::<Array<'a>>(key).iter().flat_map(Array::iter).collect();
            entries.extend(items.as_chunks().0.iter().cloned());
        }
    }
    entries
}

impl<'a> Destinations<'a> {
    pub fn new(pdf: &'a Pdf) -> Self {
        Self { pdf, root: super::root_of(pdf), pages: OnceCell::new(), named: OnceCell::new() }
    }

    fn named(&self, name: &[u8]) -> Option<Object<'a>> {
        let named = self.named.get_or_init(|| {
            let tree = self.root.get::<Dict<'a>>("Names").and_then(|names| names.get("Dests"));
            let entry = |[name, place]: [Object<'a>; 2]| Some((name.into_string()?.as_bytes().to_vec(), place));
            tree_entries(tree, "Names").into_iter().filter_map(entry).collect()
        });
        named.get(name).cloned()
    }

    /// The index of the page that a link or an outline's item leads to, and how far down it.
    pub fn of(&self, item: &Dict<'a>) -> Option<(usize, f32)> {
        let of_action = || item.get::<Dict<'a>>("A").filter(|action| !action.contains_key("F"))?.get("D");
        let destination = match item.get("Dest").or_else(of_action)? {
            Object::String(name) => self.named(name.as_bytes())?,
            Object::Name(name) => self.root.get::<Dict<'a>>("Dests")?.get(&*name)?,
            direct => direct,
        };
        let target: Array<'a> =
            if let Object::Dict(wrapper) = destination { wrapper.get("D")? } else { destination.into_array()? };
        let index = match target.raw_iter().next()?.as_obj_ref() {
            Some(page) => {
                let ids = || self.pdf.pages().iter().map(|page| page.raw().obj_id()).zip(0..).collect();
                *self.pages.get_or_init(ids).get(&Some(page.into()))?
            }
            // Only a link to another file should give an index, but many writers do so.
            None => target.iter::<usize>().next()?,
        };
        let page = self.pdf.pages().get(index)?;
        let parts: Vec<Object<'a>> = target.iter().collect();
        let top = match &parts[..] {
            [_, Object::Name(kind), _, Object::Number(top), ..] if kind.as_str() == "XYZ" => Some(top),
            [_, Object::Name(kind), Object::Number(top)] if kind.as_str().ends_with('H') => Some(top),
            _ => None,
        };
        let down = top.map_or(0.0, |top| (page.initial_transform(true).to_kurbo() * Point::new(0.0, top.as_f64())).y);
        Some((index, (down as f32 / page.render_dimensions().1).clamp(0.0, 0.95)))
    }
}
