//! Kindle's panels: the links on a page that magnify a part of it.

use std::sync::Arc;

use glam::Vec2;

use super::layout::Layout;
use super::package::{self, Package, XmlFile};
use crate::book::{Name, Panel};
use crate::geometry::Rect;
use crate::source::files::Files;
use crate::xml::{Document, Element};

/// The attribute of such a link.
pub const MAGNIFY: &str = "data-app-amzn-magnify";

/// Its place in the order of reading, if it is such a link.
pub fn ordinal_of(element: &Element) -> Option<u64> {
    let data: serde_json::Value = serde_json::from_str(element.get(MAGNIFY)).ok()?;
    Some(data["ordinal"].as_u64().or_else(|| data["ordinal"].as_str()?.parse().ok()).unwrap_or(u64::MAX))
}

/// `picture` is where the page's picture lies among the regions.
pub fn panels(mut regions: Vec<(u64, Rect)>, picture: Rect) -> Arc<[Panel]> {
    regions.sort_by_key(|&(ordinal, _)| ordinal);
    Panel::list(regions.into_iter().filter_map(|(_, rect)| Panel::at(picture.fractions_of(rect))).collect())
}

/// Finds the panels of pages that lie in no EPUB.
pub struct PlacedRegions {
    package: Package,
    resolution: Option<Vec2>,
}

impl PlacedRegions {
    /// `files` are the style sheets.
    pub fn among(files: Files, resolution: &str) -> Self {
        Self { package: Package::around(files.into()), resolution: package::resolution(resolution) }
    }

    pub fn panels_of(&self, markup: &str) -> Option<Arc<[Panel]>> {
        let part = XmlFile { document: Document::parse(markup.as_bytes()), folder: Name::default() };
        let size = part.viewport().or(self.resolution)?;
        Some(panels(Layout::of(&self.package, &part, size).regions, Rect::new(Vec2::ZERO, size)))
    }
}
