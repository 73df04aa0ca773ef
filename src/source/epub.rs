//! Fixed-layout EPUB whose pages are images, direct or wrapped in XHTML or SVG.

use std::collections::HashMap;

use super::files::Files;
use super::{Error, OpenBook};
use crate::book::{Direction, Heading, Metadata, Name, Page, Role, Side, language_tag};
use crate::manifest::xml::{Document, Element};

const CONTAINER: &str = "META-INF/container.xml";
/// A picture page may carry a caption or a page number, but no more text than this.
const CAPTION_BYTES: usize = 200;

pub fn is_epub(files: &Files) -> bool {
    files.origin(&CONTAINER.into()).is_ok()
}

/// An XML file of the book, and the folder that its links are relative to.
struct Part {
    document: Document,
    folder: Name,
}

impl Part {
    fn read(files: &Files, name: &Name) -> Result<Self, Error> {
        Ok(Self { document: Document::parse(&files.text(name)?), folder: name.folder() })
    }

    fn resolve(&self, href: &str) -> Option<Name> {
        Some(self.folder.join(&Name::from_href(href).filter(|name| !name.is_empty())?).with_frame(0))
    }
}

fn has_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it.ends_with(word))
}

pub fn open(files: &Files) -> Result<OpenBook, Error> {
    let container = Part::read(files, &CONTAINER.into())?.document;
    let package_name = container.all("rootfile").find_map(|root| Name::from_href(root.get("full-path")));
    let package = Part::read(files, &package_name.ok_or_else(|| Error::unreadable("the EPUB names no package"))?)?;
    let opf = &package.document;
    let items: HashMap<_, _> = opf.all("item").map(|item| (item.get("id"), item)).collect();
    let is_fixed = opf.all("meta").any(|meta| {
        opf.text(meta) == "pre-paginated" || (meta.get("name"), meta.get("content")) == ("fixed-layout", "true")
    });

    let mut volume = OpenBook::default();
    let mut positions = HashMap::new();
    let mut pictures = 0;
    for reference in opf.all("itemref") {
        let Some(item) = items.get(reference.get("idref")) else { continue };
        let Some(name) = package.resolve(item.get("href")) else { continue };
        positions.insert(name.clone(), volume.book.pages.len());
        let sides = [
            ("page-spread-left", Side::Left),
            ("page-spread-right", Side::Right),
            ("page-spread-center", Side::Centre),
        ];
        let side =
            sides.into_iter().find(|(word, _)| has_word(reference.get("properties"), word)).map(|(_, side)| side);
        match pictures_of(files, item, &name, is_fixed) {
            Ok(names) => {
                pictures += 1;
                for name in names {
                    let origin = files.origin(&name);
                    volume.push(Page { name, side, ..Page::default() }, origin)?;
                }
            }
            Err(error) => {
                let mut page = Page { name, side, ..Page::default() };
                page.recorded.media_type = Some(item.get("media-type").into());
                volume.push(page, Err(error))?;
            }
        }
    }
    // Many comics never declare their layout, so the pages decide.
    if !is_fixed && pictures * 2 <= positions.len() {
        return Err(Error::Reflowable);
    }
    if pictures == 0 {
        return Err(Error::unreadable("none of this EPUB's pages is an image"));
    }

    volume.book.metadata = metadata(opf);
    let marked = |word| opf.all("item").find(|item| has_word(item.get("properties"), word));
    let cover = marked("cover-image").and_then(|item| package.resolve(item.get("href")));
    volume.book.cover = volume.book.pages.iter().find(|page| Some(&page.name) == cover.as_ref()).map(|page| page.id);
    let contents = marked("nav").or_else(|| items.get(opf.all("spine").next()?.get("toc")).copied());
    if let Some(Ok(contents)) =
        contents.and_then(|item| package.resolve(item.get("href"))).map(|name| Part::read(files, &name))
    {
        for (name, heading) in headings(&contents) {
            if let Some(&position) = positions.get(&name) {
                volume.book.pages[position].headings.push(heading);
            }
        }
    }
    Ok(volume)
}

/// The images that an item of the spine shows.
fn pictures_of(files: &Files, item: &Element, name: &Name, is_fixed: bool) -> Result<Vec<Name>, Error> {
    let media_type = item.get("media-type");
    if media_type.starts_with("image/") && !media_type.contains("svg") {
        return Ok(vec![name.clone()]);
    }
    let part = Part::read(files, name)?;
    let links = part.document.elements.iter().filter_map(|element| match element.name.as_str() {
        "img" => part.resolve(element.get("src")),
        "image" => part.resolve(element.get("href")),
        _ => None,
    });
    let mut images: Vec<_> = links.collect();
    images.dedup();
    let text_bytes: usize = part.document.text_of("body").split_whitespace().map(str::len).sum();
    if images.is_empty() || text_bytes > CAPTION_BYTES && !is_fixed { Err(Error::TextPage) } else { Ok(images) }
}

fn metadata(opf: &Document) -> Metadata {
    let is_rtl = opf.all("spine").any(|spine| spine.get("page-progression-direction") == "rtl");
    let mut metadata = Metadata {
        title: opf.text_of("title").into(),
        language: language_tag(opf.text_of("language")).unwrap_or_default(),
        description: opf.text_of("description").into(),
        direction: if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight },
        ..Metadata::default()
    };
    for (role, name) in [(Role::Author, "creator"), (Role::Publisher, "publisher")] {
        metadata.set_people(role, opf.all(name).map(|element| opf.text(element)));
    }
    metadata
}

/// The entries of an EPUB 3 navigation document's first list, or of an EPUB 2 NCX.
fn headings(contents: &Part) -> Vec<(Name, Heading)> {
    let document = &contents.document;
    let mut elements =
        document.elements.iter().skip_while(|element| !["nav", "navmap"].contains(&element.name.as_str()));
    let list_depth = elements.next().map_or(0, |list| list.depth);
    let mut headings = Vec::new();
    let mut open_entries = Vec::new();
    let mut label = "";
    for element in elements.take_while(|element| element.depth > list_depth) {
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
        headings.extend(
            contents.resolve(href).map(|name| (name, Heading::new(label, open_entries.len().saturating_sub(1)))),
        );
    }
    headings
}
