//! A book to a manifest's bytes. The same book gives the same bytes.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::metadata::{self, list, list_value, set};
use super::read::is_cover;
use super::{
    CHAPTERS_KEY, CONTAINER_KEY, CROP_KEY, DEPTH_KEY, FOLDER_KEY, HIDDEN_KEY, Home, LABELS_KEY, REPEAT_KEY, ROTATE_KEY,
    SHA256_KEY, STARTS_KEY, SUBFOLDERS_KEY,
};
use crate::book::{Book, ChapterStart, ExtraFields, Heading, Name, Page, Side};
use crate::display::printable_json;
use crate::limits::{self, Exceeded};

const UNKNOWN_TYPE: &str = "application/octet-stream";
const CONTEXT: &str = "https://readium.org/webpub-manifest/context.jsonld";

/// Fails for a manifest that would be too long to be read again.
pub fn write(book: &Book, home: &Home) -> Result<Vec<u8>, Exceeded> {
    let document = document(book, home);
    let mut text = printable_json(&format!("{document:#}\n"));
    if limits::TEXT_BYTES.check(text.len() as u64).is_err() {
        text = printable_json(&format!("{document}\n"));
    }
    limits::TEXT_BYTES.check(text.len() as u64)?;
    Ok(text.into_bytes())
}

/// The manifest as JSON, of whatever length.
pub fn document(book: &Book, home: &Home) -> Value {
    let before = |key| book.extra_fields.get(key).unwrap_or(&Value::Null);
    let prefix = home.prefix();
    let is_page = |link: &&Value| !link["properties"][HIDDEN_KEY].is_null();
    let mut resources: Vec<_> = distinct(list(before("resources")).iter().filter(|link| !is_page(link)));
    for link in resources.iter_mut().filter_map(Value::as_object_mut) {
        link.entry("type").or_insert(UNKNOWN_TYPE.into());
    }
    let has_other_cover = resources.iter().chain(list(before("links"))).any(|link| is_cover(&link["rel"]));
    let cover = book.cover().filter(|_| book.cover.is_some() || !has_other_cover).map(|page| page.id);

    let (mut toc, mut unlisted) = contents(book, &prefix);
    let mut reading_order = Vec::new();
    let mut listings = HashMap::<&Name, usize>::new();
    let mut page_list = Vec::new();
    let mut seen = HashSet::new();
    let repeated: HashSet<_> = book.pages.iter().map(|page| &page.name).filter(|name| !seen.insert(*name)).collect();
    let has_labels = book.pages.iter().any(|page| !page.labels.is_empty());
    for (index, page) in book.pages.iter().enumerate() {
        let mut link = link(page, &prefix, Some(page.id) == cover);
        set_property(&mut link, HIDDEN_KEY, page.is_hidden.then_some(index + 1));
        set_property(&mut link, CHAPTERS_KEY, unlisted.remove(&index));
        // The schema allows no two equal links, so a picture that is listed again says which time this is.
        let times = listings.entry(&page.name).or_default();
        *times += 1;
        set_property(&mut link, REPEAT_KEY, Some(*times).filter(|&times| times > 1));
        let labels: Vec<Value> = page.labels.iter().map(|label| link_to(page, label, &prefix).into()).collect();
        let needs_own = page.is_hidden && !labels.is_empty() || has_labels && repeated.contains(&page.name);
        set_property(&mut link, LABELS_KEY, needs_own.then(|| labels.clone()));
        page_list.extend(labels.into_iter().filter(|_| !page.is_hidden));
        if page.is_hidden { &mut resources } else { &mut reading_order }.push(link.into());
    }

    toc.extend_from_slice(list(before("toc")));
    page_list.extend_from_slice(list(before("pageList")));

    let mut metadata = metadata::write(&book.metadata, before("metadata"));
    set(&mut metadata, "numberOfPages", Some(reading_order.len()).filter(|&count| count > 0));
    set(&mut metadata, CONTAINER_KEY, if let Home::Container(path) = home { Some(path.href()) } else { None });
    set(&mut metadata, FOLDER_KEY, (!prefix.is_empty()).then(|| prefix.href()));
    set(&mut metadata, SUBFOLDERS_KEY, matches!(home, Home::Folder { has_subfolders: false, .. }).then_some(false));

    let mut document = book.extra_fields.clone();
    document.entry("@context").or_insert(CONTEXT.into());
    set(&mut document, "metadata", metadata);
    set(&mut document, "readingOrder", reading_order);
    set(&mut document, "resources", Some(resources).filter(|links| !links.is_empty()));
    set(&mut document, "toc", Some(toc).filter(|links| !links.is_empty()));
    set(&mut document, "pageList", Some(distinct(page_list.iter())).filter(|links| !links.is_empty()));
    if let Some(Value::Array(links)) = document.get_mut("links") {
        *links = distinct(links.iter());
    }
    document.into()
}

fn distinct<'a>(links: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    links.filter(|link| seen.insert(*link)).cloned().collect()
}

/// A fragment that the link had, such as a panel's `#xywh=`, is kept.
fn href(page: &Page, prefix: &Name, link: &ExtraFields) -> String {
    let href = page.url.clone().unwrap_or_else(|| prefix.join(&page.name).href());
    match link.get("href").and_then(Value::as_str).and_then(|before| before.split_once('#')) {
        Some((_, fragment)) if !href.contains('#') && !fragment.starts_with("page=") => format!("{href}#{fragment}"),
        _ => href,
    }
}

fn link(page: &Page, prefix: &Name, is_the_cover: bool) -> ExtraFields {
    let mut link = page.extra_fields.clone();
    let facts = &page.recorded;
    set(&mut link, "href", href(page, prefix, &page.extra_fields));
    set(&mut link, "type", facts.media_type.as_deref().unwrap_or(UNKNOWN_TYPE));
    let rel = page.extra_fields.get("rel").unwrap_or(&Value::Null);
    if is_cover(rel) != is_the_cover {
        let others = list(rel).iter().filter(|rel| !is_cover(rel)).cloned();
        set(&mut link, "rel", list_value(others.chain(is_the_cover.then(|| "cover".into())).collect()));
    }
    set(&mut link, "width", facts.size_px.map(|size| size.x));
    set(&mut link, "height", facts.size_px.map(|size| size.y));
    set(&mut link, "size", facts.size_bytes.filter(|&bytes| bytes > 0));

    let side = page.side.map(|side| match side {
        Side::Left => "left",
        Side::Right => "right",
        Side::Centre => "center",
    });
    set_property(&mut link, "page", side);
    let crop = page.mend.crop.to_array().map(|share| (f64::from(share) * 1e4).round() / 100.0);
    set_property(&mut link, CROP_KEY, (crop != [0.0, 0.0, 100.0, 100.0]).then_some(crop));
    set_property(&mut link, ROTATE_KEY, Some(90 * u32::from(page.mend.quarter_turns)).filter(|&degrees| degrees > 0));
    set_property(&mut link, SHA256_KEY, facts.sha256.as_deref());
    link
}

fn set_property(link: &mut ExtraFields, key: &str, value: impl Into<Value>) {
    let mut properties = match link.get_mut("properties") {
        Some(Value::Object(properties)) => std::mem::take(properties),
        _ => ExtraFields::new(),
    };
    set(&mut properties, key, value);
    set(link, "properties", Some(properties).filter(|properties| !properties.is_empty()));
}

fn link_to(page: &Page, heading: &Heading, prefix: &Name) -> ExtraFields {
    let mut link = heading.extra_fields.clone();
    set(&mut link, "href", href(page, prefix, &heading.extra_fields));
    set(&mut link, "title", Some(heading.title.as_str()).filter(|title| !title.is_empty()));
    link
}

/// The `toc`, which is what a reader sees, and by page the chapters that are hidden from it.
fn contents(book: &Book, prefix: &Name) -> (Vec<Value>, HashMap<usize, Vec<Value>>) {
    let shown: Vec<_> = book.shown().collect();
    let mut listings = HashMap::<_, usize>::new();
    for page in &book.pages {
        *listings.entry(&page.name).or_default() += 1;
    }
    let starts = book.chapter_starts();
    let link_of = |start: ChapterStart, heading: &Heading| {
        let page = &book[start.page];
        let mut link = link_to(shown[start.position.0], heading, prefix);
        let is_told_by_href = !page.is_hidden && listings[&page.name] == 1;
        set_property(&mut link, STARTS_KEY, (!is_told_by_href).then_some(start.page.0 + 1));
        link
    };
    let chapters: Vec<_> = starts.iter().map(|&start| (start, &book[start.page].headings[start.heading])).collect();
    let toc = nest(&chapters, &link_of);

    let listed: HashSet<_> = starts.iter().map(|start| (start.page.0, start.heading)).collect();
    let mut unlisted = HashMap::<_, Vec<Value>>::new();
    for (index, page) in book.pages.iter().enumerate() {
        for (_, heading) in page.headings.iter().enumerate().filter(|(heading, _)| !listed.contains(&(index, *heading)))
        {
            let mut link = link_to(page, heading, prefix);
            set_property(&mut link, STARTS_KEY, Value::Null);
            set(&mut link, DEPTH_KEY, heading.depth);
            unlisted.entry(index).or_default().push(link.into());
        }
    }
    (toc, unlisted)
}

/// The links of the outermost chapters, each with its deeper followers as its children.
fn nest(chapters: &[(ChapterStart, &Heading)], link_of: &impl Fn(ChapterStart, &Heading) -> ExtraFields) -> Vec<Value> {
    let mut level = Vec::new();
    for ((start, heading), inner) in Heading::nested(chapters) {
        let mut link = link_of(start, heading);
        set(&mut link, "children", Some(nest(inner, link_of)).filter(|children| !children.is_empty()));
        level.push(link.into());
    }
    level
}
