//! EPUB whose pages are pictures: direct, wrapped in XHTML or SVG, or laid one over another.

mod composed;
mod contents;
mod css;
mod kindle;
mod layout;
mod lettering;
mod package;
mod page;
mod regions;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Error;
use super::files::{Files, is_picture};
use super::listing::Listing;
use super::origin::Origin;
use crate::book::{Heading, Name, Page, Problem, ProblemKind, Side};
use crate::manifest::guided;
use contents::List;
pub use kindle::{MAGNIFY, PlacedRegions};
pub use package::{CONTAINER, lost_container, root_of};
use package::{Package, has_property};
use page::{Content, Extras};

/// A book is one long column if a single document has at least this many of its pictures, and nearly all of them.
const LONG_DOCUMENT_PICTURES: usize = 4;
const SIDES: [(&str, Side); 3] =
    [("page-spread-left", Side::Left), ("page-spread-right", Side::Right), ("page-spread-center", Side::Centre)];

/// `root` is the folder among `files` that is the EPUB.
pub fn list(files: &Arc<Files>, root: &Name) -> Result<Listing, Error> {
    let package = Package::read(files, root)?;
    let opf = &package.opf.document;
    let items: HashMap<_, _> = opf.all("item").map(|item| (item.get("id"), item)).collect();
    let mut listing = Listing { files: Some(files.clone()), problems: files.problems.clone(), ..Listing::default() };
    listing.book.metadata = package.metadata();
    let mut positions = HashMap::new();
    let mut sizes = HashMap::new();
    let mut drawn = HashSet::new();
    let mut picture_items = 0;
    let mut text_items = 0;
    let mut unread_items = 0;
    let mut longest_run = 0;
    for reference in opf.all("itemref") {
        let item = items.get(reference.get("idref"));
        let Some((item, name)) = item.and_then(|item| Some((item, package.linked(item.get("href"))?))) else {
            let message = format!("the EPUB's spine has a page, {:?}, that leads to no file", reference.get("idref"));
            listing.problems.push(Problem::of_book(ProblemKind::Damaged, message));
            continue;
        };
        let position = listing.book.pages.len();
        positions.insert(name.clone(), position);
        let properties = reference.get("properties");
        let side = SIDES.into_iter().find(|(word, _)| has_property(properties, word)).map(|(_, side)| side);
        let is_fixed = has_property(properties, "layout-pre-paginated") || package.is_fixed;
        let mut extras = Extras::default();
        let read = page::read(&package, item, &name, is_fixed, &mut extras);
        let Extras { words, panels, size } = extras;
        sizes.extend(size.map(|size| (name.clone(), size)));
        let page = |name: &Name| Page { side, ..Page::named(name.clone()) };
        if words.has_words() {
            let first = if let Ok((Content::Pictures(pictures), _)) = &read { &pictures[0] } else { &name };
            listing.lettering.insert(first.clone(), words);
        }
        let (content, faults) = match read {
            Ok(read) => read,
            Err(error) => {
                let mut page = page(&name);
                page.recorded.media_type = Some(item.get("media-type").into());
                if matches!(error, Error::TextPage) {
                    text_items += 1;
                } else {
                    unread_items += 1;
                }
                listing.push(page, Err(error))?;
                continue;
            }
        };
        match content {
            Content::Pictures(pictures) => {
                for picture in &pictures {
                    listing.push(page(picture), files.origin(picture))?;
                }
                picture_items += 1;
                longest_run = longest_run.max(pictures.len());
                drawn.extend(pictures);
            }
            Content::Composed(composed) => {
                let former_name = composed.pictures().next().cloned();
                picture_items += usize::from(former_name.is_some());
                drawn.extend(composed.pictures().cloned());
                listing
                    .push(Page { former_name, ..page(&name) }, Ok(Origin { source: Arc::new(composed), entry: 0 }))?;
            }
        }
        if let [page] = &mut listing.book.pages[position..] {
            page.listed_panels = panels;
        }
        if let Some(page) = listing.book.pages.get(position).filter(|_| !faults.is_empty()) {
            listing.problems.push(Problem::of_page(ProblemKind::Incomplete, page.id, &page.name, faults.join("; ")));
        }
    }
    if picture_items == 0 && text_items == 0 && unread_items > 0 {
        return Err(Error::unreadable("this EPUB's pages are missing or damaged"));
    }
    // Many comics never declare their layout, so the pages decide.
    if !package.is_fixed && picture_items <= text_items && longest_run < LONG_DOCUMENT_PICTURES * text_items.max(1) {
        return Err(Error::Reflowable);
    }
    if picture_items == 0 {
        return Err(Error::unreadable("none of this EPUB's pages is an image"));
    }
    if longest_run >= LONG_DOCUMENT_PICTURES && 5 * longest_run >= 4 * listing.book.pages.len() {
        listing.book.metadata.is_scrolled.get_or_insert(true);
    }

    let cover = package.cover(&items);
    let is_cover = |page: &&Page| cover.as_ref().is_some_and(|cover| page.answers_to(cover));
    listing.book.cover = listing.book.pages.iter().find(is_cover).map(|page| page.id);
    for (name, heading) in contents::read(&package, &items, List::Chapters) {
        if let Some(&position) = positions.get(&name) {
            listing.book.pages[position].headings.push(heading);
        }
    }
    for (name, label) in contents::read(&package, &items, List::Pages) {
        if let Some(&position) = positions.get(&name).filter(|_| !label.title.is_empty()) {
            listing.book.pages[position].labels.push(Heading::new(label.title, 0));
        }
    }
    let page_of = |item: &Name| Some(&listing.book.pages.get(*positions.get(item)?)?.name);
    let own_size = super::guides::sizes(&listing.entries);
    let regions = regions::read(&package, |item| sizes.get(item).copied().or_else(|| own_size(page_of(item)?)));
    drop(own_size);
    let regions: Vec<_> =
        regions.into_iter().filter_map(|(item, panel)| Some((page_of(&item)?.clone(), panel))).collect();
    guided::give(&mut listing.book.pages, regions, false);
    listing.problems.extend(package.damage.take());
    let unshown = files.in_order().into_iter().filter(|name| is_picture(name) && !drawn.contains(name));
    for name in unshown.filter(|name| !positions.contains_key(name)) {
        let cause = if name.is_in(root) { "no page of the EPUB shows it" } else { "it lies outside the EPUB" };
        listing.problems.push(Problem::of_file(ProblemKind::Excluded, name, format!("is left out, since {cause}")));
    }
    Ok(listing)
}
