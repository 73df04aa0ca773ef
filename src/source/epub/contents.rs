//! An EPUB's table of contents, and its list of printed pages.

use std::collections::HashMap;

use super::package::{Package, has_property};
use crate::book::{Heading, Name};
use crate::xml::{Document, Element};

/// Which of the two is wanted.
#[derive(Clone, Copy)]
pub enum List {
    Chapters,
    Pages,
}

/// From the EPUB 3 navigation document, or else the EPUB 2 NCX. Each comes with the file that it leads to.
pub fn read(package: &Package, items: &HashMap<&str, &Element>, list: List) -> Vec<(Name, Heading)> {
    let opf = &package.opf.document;
    let navigation = opf.all("item").find(|item| item.get("properties").split_whitespace().any(|word| word == "nav"));
    let ncx = opf.all("spine").next().and_then(|spine| items.get(spine.get("toc")).copied());
    let read = |item: &Element| {
        let part = package.read_item(item)?;
        let entries = entries(&part.document, element_of(&part.document, list)?).into_iter();
        let found: Vec<_> =
            entries.filter_map(|(href, heading)| Some((package.resolve(&part.folder, href)?, heading))).collect();
        Some(found).filter(|found| !found.is_empty())
    };
    navigation.into_iter().chain(ncx).find_map(read).unwrap_or_default()
}

fn element_of(document: &Document, list: List) -> Option<&Element> {
    let marked =
        |kind, role| document.all("nav").find(|nav| has_property(nav.get("type"), kind) || nav.get("role") == role);
    let unmarked = || document.all("nav").find(|nav| !nav.has("type"));
    match list {
        List::Chapters => marked("toc", "doc-toc").or_else(unmarked).or_else(|| document.all("navmap").next()),
        List::Pages => marked("page-list", "doc-pagelist").or_else(|| document.all("pagelist").next()),
    }
}

fn entries<'a>(document: &'a Document, list: &Element) -> Vec<(&'a str, Heading)> {
    let mut entries = Vec::new();
    let mut open_entries = Vec::new();
    let mut label = "";
    for element in document.inside(list) {
        let href = match element.name.as_str() {
            "li" | "navpoint" => {
                open_entries.truncate(open_entries.partition_point(|&depth| depth < element.depth));
                open_entries.push(element.depth);
                continue;
            }
            "a" | "text" => {
                label = document.text(element);
                element.get("href")
            }
            "content" => element.get("src"),
            _ => continue,
        };
        entries.push((href, Heading::new(label, open_entries.len().saturating_sub(1))));
    }
    entries
}
