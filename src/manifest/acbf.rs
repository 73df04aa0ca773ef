//! The frames and balloons of an Advanced Comic Book Format file.

use glam::Vec2;

use crate::book::{Name, Panel, PanelText, bounds_of};
use crate::geometry::Rect;
use crate::xml::{Document, Element};

/// Each panel with the picture that it is on, named from the file's folder.
pub fn read(bytes: &[u8], size_of: impl Fn(&Name) -> Option<Vec2>) -> Vec<(Name, Panel)> {
    let document = Document::parse(bytes);
    let pages = document.elements.iter().filter(|element| ["coverpage", "page"].contains(&element.name.as_str()));
    pages.filter_map(|page| panels_on(&document, page, &size_of)).flatten().collect()
}

fn panels_on(
    document: &Document,
    page: &Element,
    size_of: impl Fn(&Name) -> Option<Vec2>,
) -> Option<Vec<(Name, Panel)>> {
    let all = |parent, name: &'static str| document.children(parent).filter(move |child| child.name == name);
    all(page, "frame").next()?;
    let href = all(page, "image").next()?.get("href");
    // The format says that this is a URI, but most files have a plain name.
    let names = [Some(Name::from_entry(href.as_bytes())), Name::from_href(href)];
    let (size, name) = names.into_iter().flatten().find_map(|name| Some((size_of(&name)?, name)))?;
    let place_of = |shape: &Element| {
        let numbers: Vec<_> =
            shape.get("points").split([' ', ',', '\n', '\t']).filter_map(|it| it.parse().ok()).collect();
        Panel::at(Rect::new(Vec2::ZERO, size).fractions_of(bounds_of(&numbers)?))
    };
    let mut panels: Vec<_> = all(page, "frame").filter_map(place_of).take(2 * Panel::MOST).collect();
    // The other layers are translations.
    for area in all(page, "text-layer").take(1).flat_map(|layer| all(layer, "text-area")) {
        let paragraphs = document.children(area).flat_map(|paragraph| document.text(paragraph).split_whitespace());
        let text = paragraphs.collect::<Vec<_>>().join(" ");
        let rect = place_of(area).map(|it| it.rect);
        let shared = |panel: &Panel| rect.map_or(0.0, |rect| rect.intersect(panel.rect).area());
        if let Some(panel) =
            panels.iter_mut().max_by(|a, b| shared(a).total_cmp(&shared(b))).filter(|_| !text.is_empty())
        {
            panel.texts.push(PanelText { text, rect, roles: Vec::new() });
        }
    }
    Some(panels.into_iter().map(|panel| (name.clone(), panel)).collect())
}
