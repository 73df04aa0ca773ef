//! Panels to and from a Readium Guided Navigation document.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use serde_json::{Value, json};

use super::metadata::list;
use crate::book::{Book, Name, Page, Panel, PanelText, bounds_of};
use crate::display::printable_json;
use crate::geometry::Rect;
use crate::limits::{self, Exceeded};

pub const MEDIA_TYPE: &str = "application/guided-navigation+json";
/// What a package calls its document.
pub const PACKED_NAME: &str = "guided.json";
/// How the name ends of a document that Riffle saves beside a manifest, and so may replace.
const OWN_ENDING: &str = ".panels.json";

/// The name of the document that goes with a manifest.
pub fn own_name(manifest: &Name) -> Name {
    format!("{}{OWN_ENDING}", manifest.stem_and_extension().0).as_str().into()
}

pub fn is_own(document: &Name) -> bool {
    document.as_bytes().ends_with(OWN_ENDING.as_bytes())
}

fn linked(link: &Value) -> Option<Name> {
    Name::from_href(link["href"].as_str().filter(|_| link["type"] == MEDIA_TYPE)?)
}

/// The documents that a manifest names. The link to Riffle's own is taken out of it, since each save makes that anew.
pub fn take_links(book: &mut Book) -> Vec<Name> {
    let of_pages = book.pages.iter().filter_map(|page| page.extra_fields.get("alternate"));
    let mut names: Vec<_> =
        book.extra_fields.get("links").into_iter().chain(of_pages).flat_map(list).filter_map(linked).collect();
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    remove_links(book, is_own);
    names
}

/// Takes out the links to the documents that `is_chosen` picks. Returns whether there were any.
pub fn remove_links(book: &mut Book, is_chosen: impl Fn(&Name) -> bool) -> bool {
    let Some(Value::Array(links)) = book.extra_fields.get_mut("links") else { return false };
    let has_any = links.extract_if(.., |link| linked(link).is_some_and(|name| is_chosen(&name))).count() > 0;
    if has_any && links.is_empty() {
        book.extra_fields.shift_remove("links");
    }
    has_any
}

/// Puts it first, since that is the one that readers take.
pub fn add_link(book: &mut Book, document: &Name) {
    let link = json!({"rel": "related", "href": document.href(), "type": MEDIA_TYPE});
    let links = book.extra_fields.entry("links").or_insert(Value::Null);
    *links = [link].into_iter().chain(list(links).iter().cloned()).collect();
}

/// What the fragment of a link names, in fractions: `xywh=`, or the corners of `xyn=`. Without one it is the whole picture.
pub fn region(href: &str, size_px: impl FnOnce() -> Option<Vec2>) -> Option<Rect> {
    let fragment = href.split_once('#').map_or("", |(_, fragment)| fragment);
    let mut pairs = fragment.split('&').filter_map(|pair| pair.split_once('='));
    let Some((key, value)) = pairs.find(|(key, _)| ["xywh", "xyn"].contains(key)) else { return Some(Rect::UNIT) };
    let value = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
    let (unit, numbers) = value.split_once(':').unwrap_or(("pixel", &value));
    let numbers: Vec<f32> = numbers.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    let rect = match (key, &numbers[..]) {
        ("xywh", &[x, y, width, height]) => Rect::new(Vec2::new(x, y), Vec2::new(width, height)),
        ("xywh", _) => return None,
        _ => bounds_of(&numbers)?,
    };
    let whole = if unit == "percent" { Vec2::splat(100.0) } else { size_px()? };
    Some(Rect::new(Vec2::ZERO, whole).fractions_of(rect))
}

fn text_of(text: &Value) -> String {
    let from_ssml = || {
        Some(crate::xml::Document::parse(format!("<a>{}</a>", text["ssml"].as_str()?).as_bytes()).text_of("a").into())
    };
    text.as_str().or(text["plain"].as_str()).map(|text| text.trim().into()).or_else(from_ssml).unwrap_or_default()
}

fn roles_of(node: &Value) -> Vec<String> {
    list(&node["role"]).iter().filter_map(Value::as_str).map(String::from).collect()
}

/// A node and all inside it, in order, but for what is inside those that `is_leaf` picks.
fn nodes_in<'a>(nodes: &'a [Value], is_leaf: &impl Fn(&Value) -> bool, found: &mut Vec<&'a Value>) {
    for node in nodes {
        found.push(node);
        if !is_leaf(node) {
            nodes_in(list(&node["children"]), is_leaf, found);
        }
    }
}

/// Each panel with the picture that it is on, named from the document's folder.
pub fn read(bytes: &[u8], size_of: impl Fn(&Name) -> Option<Vec2>) -> Result<Vec<(Name, Panel)>, String> {
    let document: Value =
        serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| error.to_string())?;
    let top = document["guided"].as_array().ok_or("it has no list called \"guided\"")?;
    let place_of = |node: &Value| {
        let href = node["imgref"].as_str()?;
        let name = Name::from_href(href)?;
        Some((Panel::at(region(href, || size_of(&name))?)?, name))
    };
    let is_panel = |node: &Value| {
        let roles = roles_of(node);
        node["imgref"].as_str().is_some_and(|href| {
            roles.iter().any(|role| role.trim().eq_ignore_ascii_case("panel"))
                || roles.is_empty() && href.contains("xywh=")
        })
    };
    let mut nodes = Vec::new();
    nodes_in(top, &is_panel, &mut nodes);
    let panel = |node: &Value| {
        let (panel, name) = place_of(node)?;
        let mut inner = Vec::new();
        nodes_in(list(&node["children"]), &|_| false, &mut inner);
        let panel_text = |node: &Value| PanelText {
            text: text_of(&node["text"]),
            rect: place_of(node).map(|(it, _)| it.rect),
            roles: roles_of(node),
        };
        let own = PanelText { text: text_of(&node["text"]), ..PanelText::default() };
        let texts =
            [own].into_iter().chain(inner.into_iter().map(panel_text)).filter(|it| !it.text.is_empty()).collect();
        let description = text_of(node["description"].get("text").unwrap_or(&node["description"]));
        Some((name, Panel { description, texts, ..panel }))
    };
    Ok(nodes.into_iter().filter(|node| is_panel(node)).filter_map(panel).collect())
}

pub fn image_reference(href: &str, rect: Rect) -> String {
    let [left, top, right, foot] = rect.to_array().map(|share| (f64::from(share) * 1e6).round());
    let [x, y, width, height] = [left, top, right - left, foot - top].map(|millionths| millionths / 1e4);
    format!("{href}{}xywh=percent:{x},{y},{width},{height}", if href.contains('#') { '&' } else { '#' })
}

/// The panels of these pages, whose names follow `prefix`.
pub fn document<'a>(pages: impl Iterator<Item = &'a Page>, prefix: &Name) -> Value {
    let mut nodes = Vec::new();
    for page in pages {
        let href = prefix.join(&page.name).href();
        let child = |panel_text: &PanelText| {
            let mut child = json!({"text": panel_text.text});
            if !panel_text.roles.is_empty() {
                child["role"] = panel_text.roles.clone().into();
            }
            if let Some(rect) = panel_text.rect {
                child["imgref"] = image_reference(&href, rect).into();
            }
            child
        };
        for panel in page.panels_in_file().iter().filter(|panel| page.mend.kept(panel.rect).is_some()) {
            let mut node = json!({"role": ["panel"], "imgref": image_reference(&href, panel.rect)});
            if !panel.description.is_empty() {
                node["description"] = json!({"text": panel.description});
            }
            if !panel.texts.is_empty() {
                node["children"] = panel.texts.iter().map(child).collect();
            }
            nodes.push(node);
        }
    }
    json!({"guided": nodes})
}

/// Fails for a document that would be too long to be read again.
pub fn write<'a>(pages: impl Iterator<Item = &'a Page>, prefix: &Name) -> Result<Vec<u8>, Exceeded> {
    let text = printable_json(&format!("{:#}\n", document(pages, prefix)));
    limits::TEXT_BYTES.check(text.len() as u64)?;
    Ok(text.into_bytes())
}

/// The document of a package whose book has panels. The book is given the link to it.
pub fn for_package(book: &mut Book) -> Result<Option<Vec<u8>>, Exceeded> {
    if book.pages.iter().all(|page| page.panels_in_file().is_empty()) {
        return Ok(None);
    }
    add_link(book, &PACKED_NAME.into());
    write(book.pages.iter(), &Name::default()).map(Some)
}

/// Gives each page its panels, as the user's own or as the publisher's, unless it has such already.
pub fn give(pages: &mut [Page], panels: impl IntoIterator<Item = (Name, Panel)>, are_own: bool) {
    let mut by_page = HashMap::<_, Vec<_>>::new();
    for (name, panel) in panels {
        by_page.entry(name).or_default().push(panel);
    }
    let by_page: HashMap<_, _> = by_page.into_iter().map(|(name, panels)| (name, Panel::list(panels))).collect();
    for page in pages {
        let list = if are_own { &mut page.own_panels } else { &mut page.listed_panels };
        if let Some(panels) = by_page.get(&page.name).filter(|_| list.is_empty()) {
            // Each half of a split scan has its own corrections.
            let is_kept = |panel: &&Panel| page.mend.kept(panel.rect).is_some();
            *list =
                if are_own { Panel::list(panels.iter().filter(is_kept).cloned().collect()) } else { panels.clone() };
        }
    }
}
