//! A book to a manifest's bytes. The same book gives the same bytes.

use std::iter::Peekable;

use serde_json::Value;

use super::metadata::{self, list, list_value, set};
use super::read::is_cover;
use super::{CONTAINER_KEY, FOLDER_KEY, HIDDEN_KEY, Home, SHA256_KEY, SUBFOLDERS_KEY};
use crate::book::{Book, Foreign, Name, Page, Side};

const CONTEXT: &str = "https://readium.org/webpub-manifest/context.jsonld";
/// JSON parsers refuse to nest without end.
const DEEPEST_HEADING: usize = 16;

pub fn write(book: &Book, home: &Home) -> Vec<u8> {
    let before = |key| book.foreign.get(key).unwrap_or(&Value::Null);
    let prefix = home.prefix();
    let is_page = |link: &&Value| !link["properties"][HIDDEN_KEY].is_null();
    let mut resources: Vec<_> = list(before("resources")).iter().filter(|link| !is_page(link)).cloned().collect();
    let has_other_cover = resources.iter().chain(list(before("links"))).any(|link| is_cover(&link["rel"]));
    let cover = book.cover().filter(|_| book.cover.is_some() || !has_other_cover).map(|page| page.id);

    let mut reading_order = Vec::new();
    for (index, page) in book.pages.iter().enumerate() {
        let link = link(page, &prefix, Some(page.id) == cover, page.is_hidden.then_some(index + 1));
        if page.is_hidden { &mut resources } else { &mut reading_order }.push(link);
    }
    let shown: Vec<_> = book.shown().collect();
    let headings = book.chapters().into_iter().map(|(position, heading)| {
        let mut link = heading.foreign.clone();
        let href = href(shown[position], &prefix, &link);
        set(&mut link, "href", href);
        set(&mut link, "title", Some(heading.title.as_str()).filter(|title| !title.is_empty()));
        (heading.depth.min(DEEPEST_HEADING), link)
    });
    let toc = nest(&mut headings.peekable(), 0);

    let mut metadata = metadata::write(&book.metadata, before("metadata"));
    set(&mut metadata, "numberOfPages", Some(shown.len()).filter(|&count| count > 0));
    set(&mut metadata, CONTAINER_KEY, if let Home::Container(path) = home { Some(path.href()) } else { None });
    set(&mut metadata, FOLDER_KEY, (!prefix.is_empty()).then(|| prefix.href()));
    set(&mut metadata, SUBFOLDERS_KEY, matches!(home, Home::Folder { has_subfolders: false, .. }).then_some(false));

    let mut document = book.foreign.clone();
    document.entry("@context").or_insert(CONTEXT.into());
    set(&mut document, "metadata", metadata);
    set(&mut document, "readingOrder", reading_order);
    set(&mut document, "resources", Some(resources).filter(|links| !links.is_empty()));
    set(&mut document, "toc", Some(toc).filter(|links| !links.is_empty()));
    format!("{:#}\n", Value::from(document)).into_bytes()
}

/// A fragment that the link had, such as a panel's `#xywh=`, is kept.
fn href(page: &Page, prefix: &Name, link: &Foreign) -> String {
    let href = page.url.clone().unwrap_or_else(|| prefix.join(&page.name).href());
    match link.get("href").and_then(Value::as_str).and_then(|before| before.split_once('#')) {
        Some((_, fragment)) if !href.contains('#') && !fragment.starts_with("page=") => format!("{href}#{fragment}"),
        _ => href,
    }
}

fn link(page: &Page, prefix: &Name, is_the_cover: bool, hidden_at: Option<usize>) -> Value {
    let (mut link, facts) = (page.foreign.clone(), &page.recorded);
    set(&mut link, "href", href(page, prefix, &page.foreign));
    set(&mut link, "type", facts.media_type.as_deref().unwrap_or("application/octet-stream"));
    let rel = page.foreign.get("rel").unwrap_or(&Value::Null);
    if is_cover(rel) != is_the_cover {
        let others = list(rel).iter().filter(|rel| !is_cover(rel)).cloned();
        set(&mut link, "rel", list_value(others.chain(is_the_cover.then(|| "cover".into())).collect()));
    }
    set(&mut link, "width", facts.size_px.map(|size| size.x));
    set(&mut link, "height", facts.size_px.map(|size| size.y));
    set(&mut link, "size", facts.size_bytes.filter(|&bytes| bytes > 0));

    let mut properties = link.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    let side = page.side.map(|side| match side {
        Side::Left => "left",
        Side::Right => "right",
        Side::Centre => "center",
    });
    set(&mut properties, "page", side);
    set(&mut properties, SHA256_KEY, facts.sha256.as_deref());
    set(&mut properties, HIDDEN_KEY, hidden_at);
    set(&mut link, "properties", Some(properties).filter(|properties| !properties.is_empty()));
    link.into()
}

/// Takes the links at `least_depth` or deeper, with each one's deeper followers as its children.
fn nest(links: &mut Peekable<impl Iterator<Item = (usize, Foreign)>>, least_depth: usize) -> Vec<Value> {
    let mut level = Vec::new();
    while let Some((depth, mut link)) = links.next_if(|&(depth, _)| depth >= least_depth) {
        set(&mut link, "children", Some(nest(links, depth + 1)).filter(|children| !children.is_empty()));
        level.push(link.into());
    }
    level
}
