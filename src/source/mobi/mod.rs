//! Kindle comics: MOBI and AZW3. Their pages are the pictures that their text shows, in its order.

mod records;
mod regions;
mod text;

use std::collections::HashSet;
use std::sync::Arc;

use super::Error;
use super::blob::Blob;
use super::listing::Listing;
use super::origin::{Origin, Source};
use crate::book::{Direction, Metadata, Name, Page, Problem, ProblemKind, Role, language_tag};
use crate::display::counted;
use crate::limits::Limit;
use crate::picture::Format;
use crate::xml::{Document, Element};
use records::{Field, Header};

/// A book with more characters than this for each picture is one of text.
const CAPTION_CHARACTERS: usize = 200;
/// Converters head their list of contents with a few words, which are no part of the comic.
const HEADING_CHARACTERS: usize = 24;

struct Records(Vec<Blob>);

impl Source for Records {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        self.open(entry)?.to_vec(limit)
    }

    fn open(&self, entry: usize) -> Result<Blob, Error> {
        self.0.get(entry).filter(|record| record.len() > 0).cloned().ok_or(Error::Missing)
    }
}

pub fn list(blob: &Blob) -> Result<Listing, Error> {
    let records = records::split(blob)?;
    let first = Header::read(&records, 0)?;
    // A file for both old and new Kindles has a second header and text, which share the pictures.
    let second = first.number(Field::NewFormatStart).and_then(|start| Header::read(&records, start).ok());
    let header = second.as_ref().unwrap_or(&first);
    let flows = text::flows(&records, header)?;
    let markup = header.encoding.decode(&flows[0]).0;
    let document = Document::parse(markup.as_bytes());
    let mut shown = pictures_in(&document, &flows);
    shown.dedup();
    let lettering = lettering_in(&document);
    let is_fixed = header.text(Field::FixedLayout) == "true";
    if shown.is_empty() || !is_fixed && lettering > CAPTION_CHARACTERS * shown.len() {
        return Err(Error::Reflowable);
    }
    let cover = first.number(Field::Cover);
    shown.splice(..0, cover.filter(|cover| !shown.contains(cover)));

    let record_count = records.len();
    let source = Arc::new(Records(records));
    let format_of =
        |picture: usize| Format::sniff(&source.open(first.first_resource.checked_add(picture)?).ok()?.magic().ok()?);
    let name_of = |picture: usize| {
        let extension = format_of(picture).unwrap_or(Format::Jpeg).extensions()[0];
        Name::from(format!("image-{:04}.{extension}", picture + 1).as_str())
    };
    let mut listing = Listing::default();
    listing.book.metadata = metadata(header);
    let mut panels = regions::read(&markup, &flows, &header.text(Field::Resolution));
    for &picture in &shown {
        let origin = Origin { source: source.clone(), entry: first.first_resource.saturating_add(picture) };
        let panels = panels.remove(&picture).unwrap_or_default();
        let id = listing.push(Page { listed_panels: panels, ..Page::named(name_of(picture)) }, Ok(origin))?;
        if Some(picture) == cover {
            listing.book.cover.get_or_insert(id);
        }
    }
    if lettering > 0 {
        let kind =
            if is_fixed || lettering > HEADING_CHARACTERS { ProblemKind::Incomplete } else { ProblemKind::NotAPage };
        let message =
            format!("it has text besides its pictures ({}), which is not drawn", counted(lettering, "character"));
        listing.problems.push(Problem::of_book(kind, message));
    }
    let accounted_for: HashSet<_> = shown.into_iter().chain(first.number(Field::Thumbnail)).collect();
    let resources = 0..second.map_or(record_count, |second| second.start).saturating_sub(first.first_resource);
    for picture in resources.filter(|picture| !accounted_for.contains(picture)) {
        // Indexes can pass for a TGA, which no Kindle shows.
        if format_of(picture).is_some_and(|format| format != Format::Tga) {
            let message = "is left out: no page of the book shows it as a picture";
            listing.problems.push(Problem::of_file(ProblemKind::Excluded, &name_of(picture), message));
        }
    }
    Ok(listing)
}

/// What follows a prefix in a link of the newer format, which counts from 1 in base 32.
fn linked(element: &Element, prefix: &str) -> Option<usize> {
    let link = ["src", "href"].iter().find_map(|attribute| element.get(attribute).strip_prefix(prefix))?;
    usize::from_str_radix(link.split('?').next()?, 32).ok()
}

fn picture_of(element: &Element) -> Option<usize> {
    let by_index = ["hirecindex", "recindex"].iter().find_map(|attribute| element.get(attribute).parse().ok());
    by_index.or_else(|| linked(element, "kindle:embed:"))?.checked_sub(1)
}

/// Each is counted from the first resource. An SVG that wraps a picture lies in a flow of its own.
fn pictures_in(document: &Document, flows: &[Vec<u8>]) -> Vec<usize> {
    let mut seen_flows = HashSet::new();
    let mut pictures = Vec::new();
    for element in document.elements.iter().filter(|element| ["img", "image"].contains(&element.name.as_str())) {
        pictures.extend(picture_of(element));
        if let Some(svg) =
            linked(element, "kindle:flow:").filter(|flow| seen_flows.insert(*flow)).and_then(|flow| flows.get(flow))
        {
            pictures.extend(Document::parse(svg).all("image").filter_map(picture_of));
        }
    }
    pictures
}

/// The characters that a Kindle would show, but for a list of contents.
fn lettering_in(document: &Document) -> usize {
    let is_unseen = |element: &Element| {
        let has_link = || document.inside(element).iter().take(4).any(|inner| inner.name == "a");
        ["head", "style", "script", "a", "h1", "h2"].contains(&element.name.as_str())
            || ["p", "li"].contains(&element.name.as_str()) && has_link()
            || element.get("style").replace(' ', "").contains("display:none")
    };
    document.characters_without(is_unseen)
}

fn metadata(header: &Header) -> Metadata {
    let is_right_to_left = header.text(Field::Progression) == "rtl" || header.text(Field::WritingMode).ends_with("-rl");
    let mut metadata = Metadata {
        title: Some(header.text(Field::Title)).filter(|title| !title.is_empty()).unwrap_or(header.name.clone()),
        description: header.text(Field::Description),
        language: language_tag(&header.text(Field::Language)).unwrap_or_default(),
        direction: if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight },
        ..Metadata::default()
    };
    metadata.set_date(&header.text(Field::Date));
    metadata.set_tags(header.texts(Field::Subject).iter().map(String::as_str));
    for (role, field) in [(Role::Author, Field::Author), (Role::Publisher, Field::Publisher)] {
        metadata.set_people(role, header.texts(field).iter().map(String::as_str));
    }
    metadata
}
