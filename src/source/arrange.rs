//! Letting a manifest rule a book: its order stands, pages it lists that are gone become
//! placeholders, and pages it does not list are put in at their natural place.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::files::Files;
use super::{ContentHash, Error, OpenBook, Origin};
use crate::book::{Book, Name, Page, PageId};
use crate::limits;
use crate::manifest::{self, Home, Manifest};

/// A manifest among a book's own files, which rules it.
pub struct OwnManifest {
    pub name: Name,
    pub hash: ContentHash,
    pub has_subfolders: bool,
}

/// Applies the manifest that lies among a book's own files. It can name nothing but those files.
pub fn apply_own(volume: &mut OpenBook, files: &Files, name: &Name) -> Option<OwnManifest> {
    let read = files.text(name).and_then(|bytes| {
        let manifest = manifest::read(&bytes).map_err(|error| Error::from(error).within(name))?;
        Ok((manifest, ContentHash::of(&bytes)))
    });
    let applied = read.and_then(|(Manifest { mut book, home }, hash)| match home {
        Home::Folder { path, has_subfolders } if path.is_empty() => {
            let folder = name.folder();
            for page in &mut book.pages {
                page.name = folder.join(&page.name);
            }
            let reach =
                |name: &Name| if name.parts().next() == Some(b"..") { Err(Error::Outside) } else { files.origin(name) };
            apply(volume, book, &folder, reach, |page| has_subfolders || page.folder() == folder)?;
            Ok(Some(OwnManifest { name: name.clone(), hash, has_subfolders }))
        }
        // It was exported into this folder from some other book.
        _ => Ok(None),
    });
    applied.unwrap_or_else(|error| {
        let is_another_programs = matches!(error.cause(), Error::Manifest(manifest::Error::NotAPublication(_)));
        volume.manifest_fault = (!is_another_programs).then_some(error);
        None
    })
}

/// Applies a manifest that can add no file to the volume's own pages.
pub fn apply_within(volume: &mut OpenBook, book: Book) -> Result<(), Error> {
    apply(volume, book, &Name::default(), |_| Err(Error::Missing), |_| true)
}

/// `folder` is what the manifest's other links are relative to.
/// `reach` finds a listed file that is not among the volume's pages. `may_be_new` says where new pages are looked for.
pub fn apply(
    volume: &mut OpenBook,
    mut book: Book,
    folder: &Name,
    mut reach: impl FnMut(&Name) -> Result<Origin, Error>,
    may_be_new: impl Fn(&Name) -> bool,
) -> Result<(), Error> {
    limits::PAGES.check(book.pages.len() as u64)?;
    let natural = std::mem::take(&mut volume.book.pages);
    // An earlier manifest may have left pages out, and may have added repeats and placeholders, which are never new.
    let list = || natural.iter().map(|page| (page.name.clone(), page.id)).collect();
    let unarranged = volume.unarranged.get_or_insert_with(list).clone();
    let own: HashSet<_> = unarranged.iter().map(|&(_, id)| id).collect();
    let added = natural.iter().filter(|page| !own.contains(&page.id)).map(|page| (&page.name, page.id));
    let mut found = HashMap::<_, VecDeque<_>>::new();
    for (name, id) in unarranged.iter().map(|(name, id)| (name, *id)).chain(added) {
        found.entry(name).or_default().push_back(id);
    }
    let mut taken = HashSet::new();
    let cover = book.cover.take();
    for page in &mut book.pages {
        let listed_id = page.id;
        let next = |ids: &mut VecDeque<_>| if ids.len() > 1 { ids.pop_front() } else { ids.front().copied() };
        page.id = match found.get_mut(&page.name).and_then(next) {
            _ if page.url.is_some() => volume.enrol(Err(Error::Outside)),
            Some(id) if taken.insert(id) => id,
            // A blank page may be listed many times, and each needs an id of its own.
            Some(id) => volume.enrol(volume.origins[id.0].clone()),
            None => volume.enrol(reach(&page.name)),
        };
        book.cover = book.cover.or((cover == Some(listed_id)).then_some(page.id));
    }

    let mut mentioned = HashSet::new();
    for object in book.pages.iter().map(|page| &page.extra_fields).chain([&book.extra_fields]) {
        for value in object.values() {
            collect_hrefs(value, &mut mentioned);
        }
    }
    let mentioned: HashSet<_> = mentioned.iter().map(|name| folder.join(name)).collect();
    // Each new page follows the listed page that precedes it in natural order.
    let mut followers = HashMap::<Option<PageId>, Vec<Page>>::new();
    let mut last_listed = None;
    volume.new_pages.clear();
    for page in &natural {
        if taken.contains(&page.id) {
            last_listed = Some(page.id);
        } else if own.contains(&page.id) && may_be_new(&page.name) && !mentioned.contains(&page.name) {
            volume.new_pages.push(page.id);
            followers.entry(last_listed).or_default().push(page.clone());
        }
    }
    let listed = std::mem::replace(&mut book.pages, followers.remove(&None).unwrap_or_default());
    for page in listed {
        let after = followers.remove(&Some(page.id)).unwrap_or_default();
        book.pages.extend([page].into_iter().chain(after));
    }
    drop_repeated_headings(&mut book, &volume.new_pages);
    if book.metadata.title.is_empty() {
        book.metadata.title = std::mem::take(&mut volume.book.metadata.title);
    }
    volume.book = book;
    Ok(())
}

/// Covers, alternates and other resources are files of the book, but not new pages.
fn collect_hrefs(value: &Value, names: &mut HashSet<Name>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_hrefs(item, names)),
        Value::Object(object) => {
            names.extend(value["href"].as_str().and_then(Name::from_href));
            for item in object.values() {
                collect_hrefs(item, names);
            }
        }
        _ => {}
    }
}

/// A new page at the head of a folder takes over the chapter that the manifest starts just after it.
fn drop_repeated_headings(book: &mut Book, new_pages: &[PageId]) {
    let new_pages: HashSet<_> = new_pages.iter().collect();
    let mut started = Vec::new();
    for page in &mut book.pages {
        if new_pages.contains(&page.id) {
            started.extend(page.headings.iter().map(|heading| heading.title.clone()));
        } else {
            page.headings.retain(|heading| !started.contains(&heading.title));
            started.clear();
        }
    }
}
