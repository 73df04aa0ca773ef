//! Fixed-layout EPUB whose pages are images, direct or wrapped in XHTML or SVG.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Error;
use super::files::{Files, is_picture};
use super::listing::Listing;
use crate::book::{
    Direction, Heading, Metadata, Name, Page, Problem, ProblemKind, Role, Side, language_tag, series_number,
};
use crate::display::counted;
use crate::manifest::xml::{Document, Element};

const CONTAINER: &str = "META-INF/container.xml";
/// In an EPUB that does not declare its layout, a page with more text than this is a text page.
const CAPTION_BYTES: usize = 200;

pub fn is_epub(files: &Files) -> bool {
    files.origin(&CONTAINER.into()).is_ok()
}

/// The problem of an archive that has an EPUB's other files, but not the one that leads to its order.
pub fn lost_container(files: &Files) -> Option<Problem> {
    let is_epub = files.origin(&"mimetype".into()).is_ok() && files.names.iter().any(|name| name.extension() == "opf");
    let message = "the EPUB is read as a plain set of pictures, so its order and lettering are lost";
    is_epub.then(|| Problem::of_book(ProblemKind::Damaged, message))
}

/// What an item of the spine shows.
struct Content {
    pictures: Vec<Name>,
    /// How many characters of text lie over or beside them.
    lettering: usize,
}

/// An XML file of the book, and the folder that its links are relative to.
struct Part {
    document: Document,
    folder: Name,
}

impl Part {
    fn read(files: &Files, name: &Name) -> Result<Self, Error> {
        Ok(Self {
            document: Document::parse(&files.text(name).map_err(|error| error.within(name))?),
            folder: name.folder(),
        })
    }

    fn resolve(&self, href: &str) -> Option<Name> {
        Some(self.folder.join(&Name::from_href(href).filter(|name| !name.is_empty())?).with_frame(0))
    }
}

fn has_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it.ends_with(word))
}

pub fn list(files: &Arc<Files>) -> Result<Listing, Error> {
    let container = Part::read(files, &CONTAINER.into())?.document;
    let package_name = container.all("rootfile").find_map(|root| Name::from_href(root.get("full-path")));
    let package = Part::read(files, &package_name.ok_or_else(|| Error::unreadable("the EPUB names no package"))?)?;
    let opf = &package.document;
    let items: HashMap<_, _> = opf.all("item").map(|item| (item.get("id"), item)).collect();
    let is_fixed = opf.all("meta").any(|meta| {
        opf.text(meta) == "pre-paginated" || (meta.get("name"), meta.get("content")) == ("fixed-layout", "true")
    });

    let mut listing = Listing { files: Some(files.clone()), problems: files.problems.clone(), ..Listing::default() };
    let mut positions = HashMap::new();
    let mut pictures = 0;
    for reference in opf.all("itemref") {
        let item = items.get(reference.get("idref"));
        let Some((item, name)) = item.and_then(|item| Some((item, package.resolve(item.get("href"))?))) else {
            let message = format!("the EPUB's spine has a page, {:?}, that leads to no file", reference.get("idref"));
            listing.problems.push(Problem::of_book(ProblemKind::Damaged, message));
            continue;
        };
        positions.insert(name.clone(), listing.book.pages.len());
        let sides = [
            ("page-spread-left", Side::Left),
            ("page-spread-right", Side::Right),
            ("page-spread-center", Side::Centre),
        ];
        let side =
            sides.into_iter().find(|(word, _)| has_word(reference.get("properties"), word)).map(|(_, side)| side);
        match content_of(files, item, &name, is_fixed) {
            Ok(content) => {
                pictures += 1;
                for (index, name) in content.pictures.into_iter().enumerate() {
                    let id = listing.push(Page { name: name.clone(), side, ..Page::default() }, files.origin(&name))?;
                    if index == 0 && content.lettering > 0 {
                        let message = format!(
                            "its lettering is text ({}), which is not drawn",
                            counted(content.lettering, "character")
                        );
                        listing.problems.push(Problem::of_page(ProblemKind::Incomplete, id, &name, message));
                    }
                }
            }
            Err(error) => {
                let mut page = Page { name, side, ..Page::default() };
                page.recorded.media_type = Some(item.get("media-type").into());
                listing.push(page, Err(error))?;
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

    listing.book.metadata = metadata(opf);
    let marked = |word| opf.all("item").find(|item| has_word(item.get("properties"), word));
    let cover = marked("cover-image").and_then(|item| package.resolve(item.get("href")));
    listing.book.cover = listing.book.pages.iter().find(|page| Some(&page.name) == cover.as_ref()).map(|page| page.id);
    let contents = marked("nav").or_else(|| items.get(opf.all("spine").next()?.get("toc")).copied());
    if let Some(Ok(contents)) =
        contents.and_then(|item| package.resolve(item.get("href"))).map(|name| Part::read(files, &name))
    {
        for (name, heading) in headings(&contents) {
            if let Some(&position) = positions.get(&name) {
                listing.book.pages[position].headings.push(heading);
            }
        }
    }
    listing.problems.extend(unshown_pictures(files, &listing));
    Ok(listing)
}

/// The pictures that are no page. Those that a style draws are a loss; the others are covers and leftovers.
fn unshown_pictures(files: &Files, listing: &Listing) -> Vec<Problem> {
    let shown: HashSet<_> = listing.book.pages.iter().map(|page| &page.name).collect();
    let unshown: Vec<_> =
        files.in_order().into_iter().filter(|name| is_picture(name) && !shown.contains(name)).collect();
    let may_have_styles = |name: &&Name| ["css", "xhtml", "html", "htm", "svg"].contains(&name.extension().as_str());
    let mut styled = HashSet::new();
    for name in files.names.iter().filter(may_have_styles).filter(|_| !unshown.is_empty()) {
        let text = String::from_utf8_lossy(&files.text(name).unwrap_or_default()).into_owned();
        let urls = text.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
        let names = urls.filter_map(|url| Name::from_href(url.trim().trim_matches(['"', '\''])));
        styled.extend(names.map(|relative| name.folder().join(&relative)));
    }
    let problem = |name: &Name| match styled.contains(name) {
        true => Problem::of_file(ProblemKind::LeftOut, name, "is left out: only a style draws it"),
        false => Problem::of_file(ProblemKind::NotAPage, name, "is left out, since it is not a page of the EPUB"),
    };
    unshown.into_iter().map(problem).collect()
}

fn content_of(files: &Files, item: &Element, name: &Name, is_fixed: bool) -> Result<Content, Error> {
    let media_type = item.get("media-type");
    if media_type.starts_with("image/") && !media_type.contains("svg") {
        return Ok(Content { pictures: vec![name.clone()], lettering: 0 });
    }
    let part = Part::read(files, name)?;
    let links = part.document.elements.iter().filter_map(|element| match element.name.as_str() {
        "img" => part.resolve(element.get("src")),
        "image" => part.resolve(element.get("href")),
        _ => None,
    });
    let mut pictures: Vec<_> = links.collect();
    pictures.dedup();

    let document = &part.document;
    let is_unseen = |element: &Element| {
        let style = element.get("style").replace(' ', "");
        ["style", "script", "title", "desc", "metadata"].contains(&element.name.as_str())
            || element.has("hidden")
            || style.contains("display:none")
            || style.contains("visibility:hidden")
    };
    let body = document.all("body").next().or_else(|| document.all("svg").next());
    let text = body.map(|body| document.text_without(body, is_unseen).concat()).unwrap_or_default();
    // Unknown entities are kept as they are written.
    let text: String = text.replace("&nbsp;", "").split_whitespace().collect();
    if pictures.is_empty() || text.len() > CAPTION_BYTES && !is_fixed {
        return Err(Error::TextPage);
    }
    Ok(Content { pictures, lettering: text.chars().count() })
}

fn metadata(opf: &Document) -> Metadata {
    let progresses = |direction| opf.all("spine").any(|spine| spine.get("page-progression-direction") == direction);
    // EPUB 3 has properties for a series, and calibre its own names.
    let meta = |property: &str, name: &str| {
        let own = opf.all("meta").find(|meta| meta.get("property") == property).map(|meta| opf.text(meta));
        own.or_else(|| opf.all("meta").find(|meta| meta.get("name") == name).map(|meta| meta.get("content")))
            .unwrap_or_default()
    };
    let mut metadata = Metadata {
        title: opf.text_of("title").into(),
        language: language_tag(opf.text_of("language")).unwrap_or_default(),
        description: opf.text_of("description").into(),
        series: meta("belongs-to-collection", "calibre:series").into(),
        number: series_number(meta("group-position", "calibre:series_index")),
        says_left_to_right: progresses("ltr"),
        direction: if progresses("rtl") { Direction::RightToLeft } else { Direction::LeftToRight },
        ..Metadata::default()
    };
    metadata.set_year(opf.text_of("date"));
    metadata.set_tags(opf.all("subject").map(|element| opf.text(element)));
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
