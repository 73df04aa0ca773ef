//! Where a PDF's outline and links lead.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, ObjectIdentifier};
use hayro::kurbo::Point;

/// The index of a page, and how far down it, from 0 to 1.
type Place = (usize, f32);

/// A file's pages and named places, each listed once, when it is first needed.
#[derive(Default)]
pub struct Destinations {
    pages: OnceLock<HashMap<Option<ObjectIdentifier>, usize>>,
    named: OnceLock<HashMap<Vec<u8>, Place>>,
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

impl Destinations {
    /// Where a link or an outline's item leads.
    pub fn of<'a>(&self, pdf: &'a Pdf, item: &Dict<'a>) -> Option<Place> {
        let of_action = || item.get::<Dict<'a>>("A").filter(|action| !action.contains_key("F"))?.get("D");
        let named = |name: &[u8]| self.named.get_or_init(|| self.list_named(pdf)).get(name).copied();
        match item.get("Dest").or_else(of_action)? {
            Object::String(name) => named(name.as_bytes()),
            Object::Name(name) => named(&name),
            direct => self.place_of(pdf, direct),
        }
    }

    /// Older files have a dictionary of them, and newer ones a tree.
    fn list_named<'a>(&self, pdf: &'a Pdf) -> HashMap<Vec<u8>, Place> {
        let root = super::root_of(pdf);
        let table = root.get::<Dict<'a>>("Dests").unwrap_or_default();
        let older = table.keys().filter_map(|name| Some((name.to_vec(), table.get::<Object<'a>>(&*name)?)));
        let tree = tree_entries(root.get::<Dict<'a>>("Names").and_then(|names| names.get("Dests")), "Names");
        let newer = tree.into_iter().filter_map(|[name, place]| Some((name.into_string()?.as_bytes().to_vec(), place)));
        older.chain(newer).filter_map(|(name, place)| Some((name, self.place_of(pdf, place)?))).collect()
    }

    fn place_of<'a>(&self, pdf: &'a Pdf, destination: Object<'a>) -> Option<Place> {
        let target: Array<'a> =
            if let Object::Dict(wrapper) = destination { wrapper.get("D")? } else { destination.into_array()? };
        let index = match target.raw_iter().next()?.as_obj_ref() {
            Some(page) => {
                let ids = || pdf.pages().iter().map(|page| page.raw().obj_id()).zip(0..).collect();
                *self.pages.get_or_init(ids).get(&Some(page.into()))?
            }
            // Only a link to another file should give an index, but many writers do so.
            None => target.iter::<usize>().next()?,
        };
        let page = pdf.pages().get(index)?;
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
