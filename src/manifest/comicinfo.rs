//! `ComicInfo.xml`, the metadata of comic archives. The sizes that it claims are never used.

use std::collections::{HashMap, HashSet};
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::book::{Book, Direction, Heading, PageId, Position, Role, Side, language_tag, series_number};
use crate::xml::{Document, writable};

pub const FILE_NAME: &str = "ComicInfo.xml";

/// The elements of the schema's version 2.1, in its order. Those that 2.0 lacks are written only if the book has them.
const BEFORE_PAGES: &str = "Title Series Number Count Volume AlternateSeries AlternateNumber AlternateCount Summary \
    Notes Year Month Day Writer Penciller Inker Colorist Letterer CoverArtist Editor Translator Publisher Imprint Genre \
    Tags Web PageCount LanguageISO Format BlackAndWhite Manga Characters Teams Locations ScanInformation StoryArc \
    StoryArcNumber SeriesGroup AgeRating";
const AFTER_PAGES: &str = "CommunityRating MainCharacterOrTeam Review GTIN";
const AGE_RATINGS: &str = "Adults Only 18+|Early Childhood|Everyone|Everyone 10+|G|Kids to Adults|M|MA15+|Mature 17+|PG|\
    R18+|Rating Pending|Teen|X18+";

const ROLES: [(Role, &str); 9] = [
    (Role::Author, "Writer"),
    (Role::Penciller, "Penciller"),
    (Role::Inker, "Inker"),
    (Role::Colourist, "Colorist"),
    (Role::Letterer, "Letterer"),
    (Role::CoverArtist, "CoverArtist"),
    (Role::Editor, "Editor"),
    (Role::Translator, "Translator"),
    (Role::Publisher, "Publisher"),
];

/// Fills in what the file says of a book whose pages are in their natural order. Returns the pages that it hides.
pub fn apply(bytes: &[u8], book: &mut Book) -> Vec<PageId> {
    let document = Document::parse(bytes);
    let metadata = &mut book.metadata;
    let title = document.text_of("title");
    let series = document.text_of("series");
    let number = document.text_of("number");
    if !title.is_empty() {
        metadata.title = title.into();
    } else if !series.is_empty() {
        metadata.title = format!("{series} {number}").trim().into();
    }
    metadata.series = series.into();
    metadata.number = series_number(number);
    // Some programs write -1 for none.
    metadata.volume =
        Some(document.text_of("volume")).filter(|volume| !volume.starts_with('-')).unwrap_or_default().into();
    let [year, month, day] = ["year", "month", "day"].map(|part| document.text_of(part));
    metadata.set_date(&format!("{year}-{month:0>2}-{day:0>2}"));
    metadata.set_tags(["genre", "tags"].into_iter().flat_map(|element| document.text_of(element).split(',')));
    metadata.description = document.text_of("summary").into();
    metadata.language = language_tag(document.text_of("languageiso")).unwrap_or_default();
    if document.text_of("manga").eq_ignore_ascii_case("YesAndRightToLeft") {
        metadata.direction = Direction::RightToLeft;
    }
    for (role, element) in ROLES {
        let text = document.text_of(&element.to_lowercase());
        let names = if role == Role::Publisher { vec![text.into()] } else { people_in(text) };
        metadata.set_people(role, names.iter().map(String::as_str));
    }

    let mut deleted = HashSet::new();
    for entry in document.all("page") {
        let Some(page) = entry.get("image").parse().ok().and_then(|index: usize| book.pages.get_mut(index)) else {
            continue;
        };
        if ["true", "1", "yes"].contains(&entry.get("doublepage").to_lowercase().as_str()) {
            page.side = Some(Side::Centre);
        }
        if entry.get("type").to_lowercase().contains("frontcover") {
            book.cover.get_or_insert(page.id);
        }
        if entry.get("type").to_lowercase().contains("deleted") {
            deleted.insert(page.id);
        }
        if !entry.get("bookmark").is_empty() && page.headings.is_empty() {
            page.headings.push(Heading::new(entry.get("bookmark"), 0));
        }
    }
    if book.shown().all(|page| deleted.contains(&page.id)) {
        return Vec::new();
    }
    for page in &mut book.pages {
        page.is_hidden |= deleted.contains(&page.id);
    }
    deleted.into_iter().collect()
}

/// Whether it is the end of a name, as in `John Romita, Jr.`.
fn is_name_suffix(text: &str) -> bool {
    ["jr", "sr", "ii", "iii"].iter().any(|suffix| text.trim_end_matches('.').eq_ignore_ascii_case(suffix))
}

/// Commas separate people, unless semicolons do. `Heron, Ann` alone cannot be told from `Goscinny, Uderzo`.
fn people_in(text: &str) -> Vec<String> {
    let mut people = Vec::<String>::new();
    for name in text.split(if text.contains(';') { ';' } else { ',' }).map(str::trim) {
        match people.last_mut() {
            Some(last) if is_name_suffix(name) => *last += &format!(" {name}"),
            _ => people.push(name.into()),
        }
    }
    people
}

/// Other readers take a comma to separate two people, so `Surname, Given` is turned about.
fn without_comma(name: &str) -> String {
    let (suffixes, parts): (Vec<_>, Vec<_>) = name.rsplit(',').map(str::trim).partition(|part| is_name_suffix(part));
    [parts, suffixes].concat().join(" ")
}

/// Other readers refuse the whole file for one value that the schema does not allow.
fn is_valid(element: &str, text: &str) -> bool {
    match element {
        "Count" | "Volume" | "AlternateCount" | "Year" | "Month" | "Day" => text.parse::<i32>().is_ok(),
        "BlackAndWhite" | "Manga" => ["Yes", "No"].contains(&text),
        "AgeRating" => AGE_RATINGS.split('|').any(|rating| rating == text),
        "CommunityRating" => text.len() <= 4 && text.parse().is_ok_and(|stars: f32| (0.0..=5.0).contains(&stars)),
        _ => true,
    }
}

/// What the book says for an element, or `None` if Riffle keeps no such thing.
fn own_text(book: &Book, element: &str, earlier: &str) -> Option<String> {
    let metadata = &book.metadata;
    Some(match element {
        "Title" => metadata.title.clone(),
        "Series" => metadata.series.clone(),
        // An issue can be numbered `12a`.
        "Number" if metadata.number == series_number(earlier) => return None,
        "Number" => metadata.number.map(|number| number.to_string()).unwrap_or_default(),
        "Summary" => metadata.description.clone(),
        "PageCount" => book.shown().count().to_string(),
        "LanguageISO" => metadata.language.clone(),
        "Manga" if metadata.direction == Direction::RightToLeft => "YesAndRightToLeft".into(),
        "Manga" if earlier.to_lowercase().starts_with("yes") => "Yes".into(),
        "Year" | "Month" | "Day" if !metadata.date.is_empty() => {
            let part = metadata.date.split('-').zip(["Year", "Month", "Day"]).find(|(_, name)| *name == element);
            part.map_or("", |(number, _)| number.trim_start_matches('0')).into()
        }
        "Publisher" => metadata.people(Role::Publisher).join(", "),
        element => {
            let people = metadata.people(ROLES.iter().find(|(_, name)| *name == element)?.0);
            people.iter().map(|name| without_comma(name)).collect::<Vec<_>>().join(", ")
        }
    })
}

/// Elements that Riffle has no use for are taken over from `earlier`, the book's present `ComicInfo.xml`.
pub fn write(book: &Book, earlier: &[u8]) -> io::Result<Vec<u8>> {
    let earlier = Document::parse(earlier);
    let write_all = |writer: &mut Writer<Vec<u8>>, elements: &str| {
        for element in elements.split_whitespace() {
            let before = earlier.text_of(&element.to_lowercase());
            let text =
                own_text(book, element, before).unwrap_or(if is_valid(element, before) { before } else { "" }.into());
            if !text.is_empty() {
                writer.create_element(element).write_text_content(BytesText::new(&writable(&text)))?;
            }
        }
        io::Result::Ok(())
    };
    let bookmarks: HashMap<_, _> = book.chapters().into_iter().collect();
    let cover = book.cover().map(|page| page.id);

    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)))?;
    writer.create_element("ComicInfo").write_inner_content(|writer| {
        write_all(writer, BEFORE_PAGES)?;
        writer.create_element("Pages").write_inner_content(|writer| {
            for (index, page) in book.shown().enumerate() {
                let attributes = [
                    ("Image", Some(index.to_string())),
                    ("Type", (Some(page.id) == cover).then(|| "FrontCover".into())),
                    ("DoublePage", (page.side == Some(Side::Centre)).then(|| "true".into())),
                    ("ImageSize", page.recorded.size_bytes.map(|bytes| bytes.to_string())),
                    ("Bookmark", bookmarks.get(&Position(index)).map(|heading| writable(&heading.title))),
                    ("ImageWidth", page.recorded.size_px.map(|size| size.x.to_string())),
                    ("ImageHeight", page.recorded.size_px.map(|size| size.y.to_string())),
                ];
                let given = attributes.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?)));
                writer.create_element("Page").with_attributes(given).write_empty()?;
            }
            Ok(())
        })?;
        write_all(writer, AFTER_PAGES)
    })?;
    Ok(writer.into_inner())
}
