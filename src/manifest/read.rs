//! A manifest's bytes to a book.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::metadata::{self, list};
use super::{
    CHAPTERS_KEY, CONTAINER_KEY, CROP_KEY, DEPTH_KEY, FOLDER_KEY, HIDDEN_KEY, Home, LABELS_KEY, Manifest, ROTATE_KEY,
    SHA256_KEY, STARTS_KEY, SUBFOLDERS_KEY,
};
use crate::book::{Book, FileInfo, Heading, Mend, Name, Page, PageId, Side};

/// Why a file cannot be taken as a manifest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Some other program's file, which is none of Riffle's business unless it was asked to open it.
    #[error("not a publication manifest: {0}")]
    NotAPublication(String),
    /// So little of it is left that only its name can tell whether it was a manifest.
    #[error("the manifest is empty or damaged: {0}")]
    NotJson(String),
    #[error("the manifest is broken: {0}")]
    Broken(String),
}

const NO_ORDER: &str = "it has no \"readingOrder\"";

/// Pages get their index as their id.
pub fn read(bytes: &[u8]) -> Result<Manifest, Error> {
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    if !["readingOrder", "readium.org"].iter().any(|word| text.contains(word)) {
        let fault = serde_json::from_str::<serde::de::IgnoredAny>(&text).err();
        return Err(fault.map_or(Error::NotAPublication(NO_ORDER.into()), |fault| Error::NotJson(fault.to_string())));
    }
    if has_bad_bytes {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Error::Broken(format!("line {line} is not in UTF-8; save the file as UTF-8")));
    }
    let document: Value = serde_json::from_str(&text).map_err(|error| Error::Broken(error.to_string()))?;
    let links = match &document["readingOrder"] {
        Value::Null => return Err(Error::NotAPublication(NO_ORDER.into())),
        Value::Array(links) => links,
        _ => return Err(Error::Broken(format!("\"readingOrder\" at line {} is not a list", order_line(&text)))),
    };
    let page_at = |(index, link)| {
        let item = index + 1;
        let fault =
            || format!("item {item} of \"readingOrder\", which starts at line {}, has no \"href\"", order_line(&text));
        page(link).ok_or_else(|| Error::Broken(fault()))
    };
    let pages = links.iter().enumerate().map(page_at).collect::<Result<_, _>>()?;
    let mut book = Book { metadata: metadata::read(&document["metadata"]), pages, ..Book::default() };
    add_hidden_pages(&mut book, &document);
    for (index, page) in book.pages.iter_mut().enumerate() {
        page.id = PageId(index);
    }
    book.cover = book.pages.iter().find(|page| page.extra_fields.get("rel").is_some_and(is_cover)).map(|page| page.id);

    let other_chapters = add_headings(&mut book, &document["toc"]);
    let other_labels = add_labels(&mut book, &document["pageList"]);
    let home = settle_home(&mut book, &document["metadata"]);
    if let Value::Object(mut document) = document {
        // The pages keep their own links. The key stays, to keep its place.
        document.insert("readingOrder".into(), Value::Null);
        // Of these two lists, only the links that lead to no page stay here.
        for (key, others) in [("toc", other_chapters), ("pageList", other_labels)] {
            if let Some(links) = document.get_mut(key) {
                *links = others.into();
            }
        }
        book.extra_fields = document;
    }
    Ok(Manifest { book, home })
}

/// The files that a book's manifest names other than as pages and chapters: covers, alternates and other resources.
pub fn other_files(book: &Book) -> Vec<Name> {
    let of_book = book.extra_fields.iter().filter(|(key, _)| *key != "toc" && *key != "pageList");
    let of_pages = book.pages.iter().flat_map(|page| &page.extra_fields).filter(|(key, _)| *key != "properties");
    let mut waiting: Vec<_> = of_book.chain(of_pages).map(|(_, value)| value).collect();
    let mut names = Vec::new();
    while let Some(value) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(items),
            Value::Object(object) if value["properties"][HIDDEN_KEY].is_null() => {
                names.extend(value["href"].as_str().and_then(Name::from_href));
                waiting.extend(object.values());
            }
            _ => {}
        }
    }
    names
}

/// The alternates of a book's pages that are only smaller copies of them, as a web site has.
pub fn smaller_copies(book: &Book) -> Vec<Name> {
    let mut names = Vec::new();
    for page in &book.pages {
        let (Some(alternates), Some(size)) = (page.extra_fields.get("alternate"), page.recorded.size_px) else {
            continue;
        };
        let is_copy = |link: &&Value| {
            link["language"].is_null() && link["width"].as_u64().is_some_and(|width| width <= size.x.into())
        };
        names
            .extend(list(alternates).iter().filter(is_copy).filter_map(|link| Name::from_href(link["href"].as_str()?)));
    }
    names
}

fn order_line(text: &str) -> usize {
    text.lines().take_while(|line| !line.contains("\"readingOrder\"")).count() + 1
}

pub(super) fn is_cover(rel: &Value) -> bool {
    list(rel).contains(&"cover".into())
}

/// A fragment names a part of a page, whether the page is a file or a URL.
fn name(href: &str) -> Name {
    Name::from_href(href).unwrap_or_else(|| href.split('#').next().unwrap_or(href).into())
}

fn mend(properties: &Value) -> Mend {
    let sides: Vec<_> =
        list(&properties[CROP_KEY]).iter().filter_map(Value::as_f64).map(|percent| (percent / 100.0) as f32).collect();
    let crop = crate::book::bounds_of(&sides).filter(|_| sides.len() == 4);
    let degrees = properties[ROTATE_KEY].as_f64().unwrap_or(0.0);
    crop.map_or(Mend::NONE, |crop| Mend::NONE.cropped(crop)).turned((degrees / 90.0).round().rem_euclid(4.0) as u8)
}

fn page(link: &Value) -> Option<Page> {
    let href = link["href"].as_str()?;
    let positive = |key| link[key].as_f64().map(|number| number as u64).filter(|&number| number > 0);
    let side_px = |key| u32::try_from(positive(key)?).ok();
    Some(Page {
        name: name(href),
        url: Name::from_href(href).is_none().then(|| href.into()),
        side: match link["properties"]["page"].as_str().map(str::to_lowercase).as_deref() {
            Some("left") => Some(Side::Left),
            Some("right") => Some(Side::Right),
            Some("center" | "centre") => Some(Side::Centre),
            _ => None,
        },
        mend: mend(&link["properties"]),
        recorded: FileInfo {
            media_type: link["type"].as_str().map(String::from),
            size_px: side_px("width").zip(side_px("height")).map(Into::into),
            size_bytes: positive("size"),
            sha256: link["properties"][SHA256_KEY].as_str().map(str::to_lowercase),
            former_sha256: None,
        },
        extra_fields: link.as_object()?.clone(),
        ..Page::default()
    })
}

fn add_hidden_pages(book: &mut Book, document: &Value) {
    let hidden_page = |link: &Value| Some((link["properties"][HIDDEN_KEY].as_f64()? as u64, page(link)?));
    let mut hidden: Vec<_> = list(&document["resources"]).iter().filter_map(hidden_page).collect();
    hidden.sort_by_key(|&(position, _)| position);
    let mut shown = std::mem::take(&mut book.pages).into_iter();
    for (position, page) in hidden {
        let gap = (position as usize).saturating_sub(book.pages.len() + 1);
        book.pages.extend(shown.by_ref().take(gap));
        book.pages.push(Page { is_hidden: true, ..page });
    }
    book.pages.extend(shown);
}

fn heading(link: &Value, depth: usize) -> Option<Heading> {
    let mut extra_fields = link.as_object()?.clone();
    extra_fields.retain(|key, _| key != "children" && key != DEPTH_KEY);
    Some(Heading { title: link["title"].as_str().unwrap_or_default().into(), depth, extra_fields })
}

/// The chapters of the `toc`, and then those that lie wholly among hidden pages. Returns the links that
/// lead to no page.
fn add_headings(book: &mut Book, toc: &Value) -> Vec<Value> {
    let mut first_with = HashMap::new();
    let mut shown_from = vec![None; book.pages.len() + 1];
    for (index, page) in book.pages.iter().enumerate().rev() {
        first_with.insert(&page.name, index);
        shown_from[index] = if page.is_hidden { shown_from[index + 1] } else { Some(&page.name) };
    }
    let page_of = |link: &Value| {
        let name = name(link["href"].as_str()?);
        let stated = link["properties"][STARTS_KEY].as_u64().and_then(|place| (place as usize).checked_sub(1));
        // A place that no longer leads to the `href` is from before someone edited the file.
        stated.filter(|&index| shown_from.get(index) == Some(&Some(&name))).or(first_with.get(&name).copied())
    };
    let mut headings = Vec::new();
    let mut others = Vec::new();
    let mut waiting: Vec<_> = list(toc).iter().rev().map(|it| (it, 0)).collect();
    while let Some((link, depth)) = waiting.pop() {
        let Some(fields) = link.as_object() else { continue };
        let Some(first_page) = first_page_under(link, &page_of) else {
            others.push(link.clone());
            continue;
        };
        // A group without a link of its own starts where its first chapter does.
        let is_chapter = page_of(link).is_some() || link["href"].is_null();
        if is_chapter {
            headings.extend(heading(link, depth).map(|heading| (first_page, heading)));
        } else {
            let mut alone = fields.clone();
            alone.shift_remove("children");
            others.push(alone.into());
        }
        waiting.extend(list(&link["children"]).iter().rev().map(|child| (child, depth + usize::from(is_chapter))));
    }
    for (index, page) in book.pages.iter().enumerate().filter(|(_, page)| page.is_hidden) {
        for link in list(&page.extra_fields["properties"][CHAPTERS_KEY]) {
            let depth = link[DEPTH_KEY].as_u64().unwrap_or(0).min(Heading::DEEPEST as u64) as usize;
            headings.extend(heading(link, depth).map(|heading| (index, heading)));
        }
    }
    for (index, heading) in headings {
        book.pages[index].headings.push(heading);
    }
    others
}

/// The page of a link, or else of the first link beneath it that has one.
fn first_page_under(link: &Value, page_of: &impl Fn(&Value) -> Option<usize>) -> Option<usize> {
    page_of(link).or_else(|| list(&link["children"]).iter().find_map(|child| first_page_under(child, page_of)))
}

/// A page that the `pageList` cannot name, since it is hidden or listed twice, has its numbers in its own link.
/// Returns the links that lead to no page.
fn add_labels(book: &mut Book, page_list: &Value) -> Vec<Value> {
    let label = |link: &Value| heading(link, 0).filter(|label| !label.title.is_empty());
    let mut listed = HashMap::<_, Vec<_>>::new();
    for link in list(page_list) {
        if let Some((href, label)) = link["href"].as_str().zip(label(link)) {
            listed.entry(name(href)).or_default().push(label);
        }
    }
    for page in &mut book.pages {
        page.labels = match page.extra_fields.get("properties").and_then(|properties| properties.get(LABELS_KEY)) {
            Some(own) => list(own).iter().filter_map(label).collect(),
            None => listed.remove(&page.name).unwrap_or_default(),
        };
    }
    let pages: HashSet<_> = book.pages.iter().map(|page| &page.name).collect();
    let leads_elsewhere = |link: &&Value| link["href"].as_str().is_some_and(|href| !pages.contains(&name(href)));
    list(page_list).iter().filter(leads_elsewhere).cloned().collect()
}

/// Finds where the pages are, and names them relative to that.
fn settle_home(book: &mut Book, metadata: &Value) -> Home {
    let path_under = |key| metadata[key].as_str().and_then(Name::from_href);
    if let Some(container) = path_under(CONTAINER_KEY) {
        return Home::Container(container);
    }
    let mut local: Vec<_> = book.pages.iter_mut().filter(|page| page.url.is_none()).collect();
    let holds_all = |folder: &Name| local.iter().all(|page| page.name.within(folder).is_some());
    let path = path_under(FOLDER_KEY).filter(holds_all).unwrap_or_default();
    for page in &mut local {
        page.name = page.name.within(&path).unwrap_or_default();
    }
    Home::Folder { path, has_subfolders: metadata[SUBFOLDERS_KEY] != false }
}
