//! The panels of an EPUB's region-based navigation.

use glam::Vec2;

use super::package::{Package, has_property};
use crate::book::{Name, Panel, PanelText};
use crate::manifest::guided;
use crate::xml::{Document, Element};

/// Each panel with the item of the spine that it is on. `size_of` gives an item's size.
pub fn read(package: &Package, size_of: impl Fn(&Name) -> Option<Vec2>) -> Vec<(Name, Panel)> {
    let item = package.opf.document.all("item").find(|item| has_property(item.get("properties"), "data-nav"));
    let Some(part) = item.and_then(|item| package.read_item(item)) else {
        return Vec::new();
    };
    let document = &part.document;
    let Some(navigation) = document.all("nav").find(|nav| has_property(nav.get("type"), "region-based")) else {
        return Vec::new();
    };
    let place_of = |entry: &Element| {
        let href = link_of(document, entry)?.get("href");
        let item = package.resolve(&part.folder, href)?;
        Some((Panel::at(guided::region(href, || size_of(&item))?)?, item))
    };
    let label_of = |entry: &Element| link_of(document, entry).map_or("", |link| document.text(link));
    let mut panels = Vec::<(Name, Panel)>::new();
    let mut panel_depth = usize::MAX;
    for entry in document.inside(navigation).iter().filter(|element| element.name == "li") {
        let place = place_of(entry);
        if entry.depth > panel_depth {
            let panel_text =
                PanelText { text: label_of(entry).into(), rect: place.map(|(it, _)| it.rect), roles: Vec::new() };
            if let Some((_, panel)) = panels.last_mut().filter(|_| !panel_text.text.is_empty()) {
                panel.texts.push(panel_text);
            }
            continue;
        }
        // A group with a region is followed by its panels.
        let is_group =
            has_property(entry.get("type"), "panel-group") && document.children(entry).any(|it| it.name == "ol");
        panel_depth = usize::MAX;
        if let Some((panel, item)) = place.filter(|_| !is_group) {
            panel_depth = entry.depth;
            panels.push((item, Panel { description: label_of(entry).into(), ..panel }));
        }
    }
    panels
}

fn link_of<'a>(document: &'a Document, entry: &'a Element) -> Option<&'a Element> {
    document.children(entry).find(|child| child.name == "a")
}
