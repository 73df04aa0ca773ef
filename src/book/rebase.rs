//! Carrying an arrangement over to another reading of the same book, whose pages have other ids and perhaps names.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Book, Page, PageId};

impl Book {
    /// The id that each page has in another reading of the same book: by its recorded hash, or else by its name.
    pub fn ids_in(&self, other: &Self) -> HashMap<PageId, PageId> {
        let mut ids = HashMap::new();
        let mut taken = HashSet::new();
        // Pages that are exact duplicates are told apart by their names where they still have them.
        let keys: [fn(&Page) -> Option<Key<'_>>; 3] = [
            |page| Some((Some(page.recorded.sha256.as_deref()?), Some(&page.name))),
            |page| Some((Some(page.recorded.sha256.as_deref()?), None)),
            |page| Some((None, Some(&page.name))),
        ];
        for key_of in keys {
            let mut free = HashMap::<_, VecDeque<_>>::new();
            for page in other.pages.iter().filter(|page| !taken.contains(&page.id)) {
                if let Some(key) = key_of(page) {
                    free.entry(key).or_default().push_back(page.id);
                }
            }
            for page in &self.pages {
                if !ids.contains_key(&page.id)
                    && let Some(id) = key_of(page).and_then(|key| free.get_mut(&key)?.pop_front())
                {
                    ids.insert(page.id, id);
                    taken.insert(id);
                }
            }
        }
        ids
    }

    /// This arrangement, of the pages of `current`.
    ///
    /// A page that only `current` has follows the page before it there, if `is_added` says so.
    pub fn rebased_on(&self, current: &Self, is_added: impl Fn(&Page) -> bool) -> Self {
        let ids = self.ids_in(current);
        let kept: HashSet<_> = ids.values().collect();
        let by_id: HashMap<_, _> = current.pages.iter().map(|page| (page.id, page)).collect();
        let mut followers = HashMap::<Option<PageId>, Vec<Page>>::new();
        let mut last_kept = None;
        for page in &current.pages {
            if kept.contains(&page.id) {
                last_kept = Some(page.id);
            } else if is_added(page) {
                followers.entry(last_kept).or_default().push(page.clone());
            }
        }

        let mut pages = Vec::new();
        for page in &self.pages {
            let Some(&now) = ids.get(&page.id).and_then(|id| by_id.get(id)) else { continue };
            let recorded = if page.recorded.sha256.is_some() { &page.recorded } else { &now.recorded };
            pages.push(Page {
                id: now.id,
                name: now.name.clone(),
                recorded: recorded.clone(),
                listed_panels: now.listed_panels.clone(),
                ..page.clone()
            });
        }
        let cover = self.cover.and_then(|cover| ids.get(&cover).copied());
        let mut rebased =
            Self { metadata: self.metadata.clone(), pages, cover, extra_fields: self.extra_fields.clone() };
        rebased.insert_followers(followers);
        if rebased.cover().is_some() { rebased } else { current.clone() }
    }
}

/// A hash, a name, or both.
type Key<'a> = (Option<&'a str>, Option<&'a super::Name>);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::FileInfo;

    /// Each page is `name` or `name=hash`, and has its index as its id.
    fn book(pages: &str) -> Book {
        let page = |(id, item): (usize, &str)| {
            let (name, sha256) = item.split_once('=').map_or((item, None), |(name, hash)| (name, Some(hash.into())));
            Page { id: PageId(id), recorded: FileInfo { sha256, ..FileInfo::default() }, ..Page::named(name.into()) }
        };
        Book { pages: pages.split(' ').enumerate().map(page).collect(), ..Book::default() }
    }

    #[test]
    fn an_arrangement_keeps_its_order_through_renamed_added_and_deleted_pages() {
        let mut edited = book("c=3 gone a=1 b");
        edited.pages[2].is_hidden = true;
        let rebased = edited.rebased_on(&book("first x=1 new b y=3 unwanted"), |page| page.name != "unwanted".into());
        let pages: Vec<_> =
            rebased.pages.iter().map(|page| (page.name.to_string(), page.id.0, page.is_hidden)).collect();
        let expected = [("first", 0, false), ("y", 4, false), ("x", 1, true), ("new", 2, false), ("b", 3, false)];
        assert_eq!(pages, expected.map(|(name, id, is_hidden)| (name.to_owned(), id, is_hidden)));
    }

    #[test]
    fn no_id_is_given_twice() {
        // The page that was thought new turns out to be the one that was thought missing.
        assert_eq!(book("old=1 renamed").ids_in(&book("renamed=1")), [(PageId(0), PageId(0))].into());
    }
}
