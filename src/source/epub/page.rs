//! What one item of the spine is to the book.

use glam::Vec2;

use super::composed::Composed;
use super::layout::{Layer, Layout, Paint, view_box};
use super::package::{Package, XmlFile};
use super::{kindle, lettering};
use crate::book::{Name, Panel};
use crate::display::counted;
use crate::geometry::Rect;
use crate::source::Error;
use crate::text::PageText;
use crate::xml::Element;

/// In an EPUB that does not declare its layout, a page with more characters than this is a text page.
const CAPTION_CHARACTERS: usize = 200;
/// For a document that gives no size, and has no picture to take it from.
const PLAIN_PAGE: Vec2 = Vec2::new(800.0, 1200.0);

/// What an item of the spine shows.
pub enum Content {
    /// Each is a page, as it is.
    Pictures(Vec<Name>),
    Composed(Composed),
}

/// What an item of the spine has besides its pictures.
#[derive(Default)]
pub struct Extras {
    pub words: PageText,
    pub panels: std::sync::Arc<[Panel]>,
    /// The size that it gives its page.
    pub size: Option<Vec2>,
}

/// The content, and what of it is not drawn as it should be. `extras` is filled even if the item has only text.
pub fn read(
    package: &Package,
    item: &Element,
    name: &Name,
    is_fixed: bool,
    extras: &mut Extras,
) -> Result<(Content, Vec<String>), Error> {
    let media_type = item.get("media-type");
    if media_type.starts_with("image/") && !media_type.contains("svg") {
        return Ok((Content::Pictures(vec![name.clone()]), Vec::new()));
    }
    let part = XmlFile::read(&package.files, name)?;
    let document = &part.document;
    if !document.elements.iter().any(|element| ["body", "svg", "img"].contains(&element.name.as_str())) {
        return Err(Error::unreadable("it is neither XHTML nor SVG"));
    }
    let own = part.viewport();
    let of_drawing = || Some(view_box(document.all("svg").next()?)?.size());
    let stated = own
        .or_else(|| package.viewport())
        .or_else(of_drawing)
        .filter(|size| size.is_finite() && size.min_element() >= 1.0);
    let mut page = stated.unwrap_or(PLAIN_PAGE);
    let mut layout = Layout::of(package, &part, page);
    if let (None, [(_, first, _), _, ..]) = (stated, &pictures_of(&layout.layers)[..]) {
        page = first.max(Vec2::ONE);
        layout = Layout::of(package, &part, page);
    }

    // A novel is refused, and its text need not be laid out first.
    if !layout.runs.is_empty() && (is_fixed || !layout.layers.is_empty()) {
        extras.words = lettering::text_of(&layout.runs, page);
    }
    let pictures = pictures_of(&layout.layers);
    let lettering = document.characters_without(|element| layout.unseen.contains(&element.index));
    let most_characters = if pictures.is_empty() {
        0
    } else if is_fixed {
        usize::MAX
    } else {
        CAPTION_CHARACTERS
    };
    if lettering > most_characters {
        return Err(Error::TextPage);
    }
    let mut names: Vec<_> = pictures.iter().map(|(name, ..)| (*name).clone()).collect();
    names.dedup();
    let is_composed = match &pictures[..] {
        [] => true,
        [(_, _, layer), ..] if names.len() == 1 => stated.is_some() && is_fixed && is_placed(layer, page),
        _ => {
            let is_layered = pictures.iter().any(|(.., layer)| layer.stacking.1);
            let fits = pictures.iter().all(|(.., layer)| layer.rect.max.y < 1.1 * page.y);
            // Without its style, a page's layers would seem to follow one another.
            is_layered || fits && (is_fixed || stated.is_some()) || is_fixed && layout.cascade.is_incomplete
        }
    };
    let faults = [
        (document.is_cut, "its document is cut short or damaged".into()),
        (lettering > 0, format!("its lettering is text ({}), which is not drawn", counted(lettering, "character"))),
        (layout.has_undrawn, "it has shapes, gradients or embedded content, which are not drawn".into()),
        (layout.has_turned, "a picture on it should be turned or mirrored, and is not".into()),
        (
            is_composed && layout.cascade.is_incomplete,
            "its style cannot be read, so pictures may be missing or out of place".into(),
        ),
    ];
    let faults = faults.into_iter().filter(|(holds, _)| *holds).map(|(_, fault)| fault).collect();
    let picture = pictures.first().filter(|_| !is_composed).map(|(.., layer)| layer.rect);
    extras.panels = kindle::panels(layout.regions, picture.unwrap_or(Rect::new(Vec2::ZERO, page)));
    extras.size = stated;
    let content = if is_composed {
        Content::Composed(Composed::new(package.files.clone(), page, layout.layers)?)
    } else {
        Content::Pictures(names)
    };
    Ok((content, faults))
}

/// Each with its own size.
fn pictures_of(layers: &[Layer]) -> Vec<(&Name, Vec2, &Layer)> {
    layers
        .iter()
        .filter_map(
            |layer| if let Paint::Picture(name, size) = &layer.paint { Some((name, *size, layer)) } else { None },
        )
        .collect()
}

/// Whether a page's only picture is half of a spread, or a small one set on the page. Any other is the page, uncut.
fn is_placed(layer: &Layer, page: Vec2) -> bool {
    let share = layer.rect.size() / page;
    let is_half = share.x > 1.8 && (share.y - 1.0).abs() < 0.1;
    is_half || share.element_product() < 0.5 && layer.rect.min.max_element() > 1.0
}
