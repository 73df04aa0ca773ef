//! An EPUB's package document: what the book is, its files and their order.

use super::Item;
use crate::book::spread::{self, Seat};
use crate::book::{Book, Direction, Role, Shape};
use crate::source::ContentHash;
use crate::xml::escaped;

/// The date of a zip file that has none. A true one would make each package of the same book differ.
const MODIFIED: &str = "1980-01-01T00:00:00Z";

/// A book must name one, and `und` names none in particular.
pub fn language(book: &Book) -> &str {
    Some(book.metadata.language.as_str()).filter(|tag| !tag.is_empty()).unwrap_or("und")
}

/// As the Library of Congress codes them.
fn relator(role: Role) -> &'static str {
    match role {
        Role::Author => "aut",
        Role::Penciller | Role::Inker => "ill",
        Role::Colourist => "clr",
        Role::Letterer => "ctb",
        Role::CoverArtist => "cov",
        Role::Editor => "edt",
        Role::Translator => "trl",
        Role::Publisher => "pbl",
    }
}

fn element(name: &str, attributes: &str, text: &str) -> String {
    let text = escaped(text);
    if text.trim().is_empty() { String::new() } else { format!("<{name}{attributes}>{text}</{name}>\n") }
}

fn property(name: &str, refined: &str, text: &str) -> String {
    let refines = if refined.is_empty() { String::new() } else { format!(" refines=\"#{refined}\"") };
    element("meta", &format!(" property=\"{name}\"{refines}"), text)
}

fn metadata(book: &Book, items: &[Item]) -> String {
    let metadata = &book.metadata;
    let hashes: String = items.iter().filter_map(|item| item.record.sha256.as_deref()).collect();
    let by_contents = || format!("urn:sha256:{}", ContentHash::of(hashes.as_bytes()).to_hex());
    let identifier = Some(metadata.identifier.clone()).filter(|it| !it.is_empty()).unwrap_or_else(by_contents);
    let mut parts = vec![
        element("dc:identifier", " id=\"identifier\"", &identifier),
        element("dc:title", "", Some(&*metadata.title).filter(|title| !title.trim().is_empty()).unwrap_or("Untitled")),
        element("dc:language", "", language(book)),
        element("dc:date", "", &metadata.date),
        element("dc:rights", "", &metadata.rights),
        element("dc:description", "", &metadata.description),
        property("dcterms:modified", "", MODIFIED),
        property("rendition:layout", "", "pre-paginated"),
        property("rendition:flow", "", if metadata.is_scrolled == Some(true) { "scrolled-continuous" } else { "" }),
    ];
    parts.extend(metadata.tags.iter().map(|tag| element("dc:subject", "", tag)));
    let people = metadata.people.iter().flat_map(|(&role, names)| names.iter().map(move |name| (role, name)));
    for (number, (role, name)) in people.enumerate() {
        let id = format!("person{number}");
        let kind = match role {
            Role::Author => "dc:creator",
            Role::Publisher => "dc:publisher",
            _ => "dc:contributor",
        };
        parts.push(element(kind, &format!(" id=\"{id}\""), name));
        if role != Role::Publisher {
            parts.push(element(
                "meta",
                &format!(" property=\"role\" scheme=\"marc:relators\" refines=\"#{id}\""),
                relator(role),
            ));
        }
    }
    if !metadata.series.is_empty() {
        parts.push(element("meta", " property=\"belongs-to-collection\" id=\"series\"", &metadata.series));
        parts.push(property("collection-type", "series", "series"));
        parts.extend(metadata.number.map(|number| property("group-position", "series", &number.to_string())));
    }
    parts.concat()
}

/// Each page is on the side that it has in Riffle.
fn spine(book: &Book, items: &[Item]) -> String {
    let direction = book.metadata.direction;
    let pages = book.pages.iter().zip(items).enumerate();
    let seats: Vec<_> = pages
        .map(|(place, (page, item))| Seat::of(place == 0, Shape::of(item.size).is_wide, page.side, direction))
        .collect();
    let [verso, recto] = if direction == Direction::RightToLeft { ["right", "left"] } else { ["left", "right"] };
    let mut sides = vec![String::new(); items.len()];
    for spread in
        spread::pairs(seats.iter().copied(), false).into_iter().filter(|_| book.metadata.is_scrolled != Some(true))
    {
        for (face, side) in
            [(spread.verso, verso), (spread.recto, recto)].into_iter().filter_map(|(face, side)| Some((face?, side)))
        {
            let side = if seats[face.page.0] == Seat::Across {
                "rendition:page-spread-center".into()
            } else {
                format!("page-spread-{side}")
            };
            sides[face.page.0] = format!(" properties=\"{side}\"");
        }
    }
    items.iter().zip(sides).map(|(item, side)| format!("<itemref idref=\"page{}\"{side}/>\n", item.stem)).collect()
}

pub fn write(book: &Book, items: &[Item], has_regions: bool) -> String {
    const XHTML: &str = "application/xhtml+xml";
    let file = |id: &str, href: &str, media_type: &str, property: Option<&str>| {
        let property = property.map(|it| format!(" properties=\"{it}\"")).unwrap_or_default();
        format!("<item id=\"{id}\" href=\"{href}\" media-type=\"{media_type}\"{property}/>\n")
    };
    let mut files =
        file("contents", "contents.xhtml", XHTML, Some("nav")) + &file("style", "style.css", "text/css", None);
    files.extend(has_regions.then(|| file("regions", "regions.xhtml", XHTML, Some("data-nav"))));
    let cover = book.cover().map(|page| page.id);
    for (page, item) in book.pages.iter().zip(items) {
        let property = (Some(page.id) == cover).then_some("cover-image");
        files += &file(&format!("page{}", item.stem), &item.document(), XHTML, None);
        files += &file(&format!("picture{}", item.stem), &item.picture(), item.format.media_type(), property);
    }
    let progression = if book.metadata.direction == Direction::RightToLeft { "rtl" } else { "ltr" };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <package xmlns=\"http://www.idpf.org/2007/opf\" version=\"3.0\" unique-identifier=\"identifier\">\n\
         <metadata xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\n{}</metadata>\n<manifest>\n{files}</manifest>\n\
         <spine page-progression-direction=\"{progression}\">\n{}</spine>\n</package>\n",
        metadata(book, items),
        spine(book, items),
    )
}
