//! The panels of a Kindle comic. They are links that its style sheets place, as in the EPUB that it was made from.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Records, pictures_in};
use crate::book::Panel;
use crate::source::epub::{MAGNIFY, PlacedRegions};
use crate::source::files::{Directory, Files};
use crate::xml::Document;

const STYLE: &str = "style.css";

/// By the number of the page's picture. `resolution` is the size of the pages that give none, as in `1200x1920`.
pub fn read(text: &str, flows: &[Vec<u8>], resolution: &str) -> HashMap<usize, Arc<[Panel]>> {
    if !text.contains(MAGNIFY) {
        return HashMap::new();
    }
    let is_style = |flow: &&Vec<u8>| !flow.trim_ascii_start().starts_with(b"<");
    let sheets: Vec<_> =
        flows.iter().map(|flow| Some(flow).filter(is_style).cloned().unwrap_or_default().into()).collect();
    let names: Vec<_> = (0..sheets.len()).map(|flow| format!("{flow}{STYLE}").as_str().into()).collect();
    let placer = PlacedRegions::among(
        Files::as_named(Arc::new(Records(sheets)), Directory { names, ..Directory::default() }),
        resolution,
    );
    let panels_of = |page: &str| {
        let document = Document::parse(page.as_bytes());
        let picture = *pictures_in(&document, flows).first()?;
        let linked = document.all("link").filter_map(|link| super::linked(link, "kindle:flow:"));
        let links: String = linked.map(|flow| format!(r#"<link rel="stylesheet" href="{flow}{STYLE}"/>"#)).collect();
        Some((picture, placer.panels_of(&format!("{links}{page}"))?))
    };
    // Each page's contents follow its empty frame.
    let starts: Vec<_> = text.match_indices("<html").map(|(start, _)| start).chain([text.len()]).collect();
    starts.windows(2).filter_map(|ends| panels_of(&text[ends[0]..ends[1]])).collect()
}
