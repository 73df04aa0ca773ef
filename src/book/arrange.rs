//! The changes that a person can make to a book's arrangement.

use std::collections::BTreeSet;

use super::{Book, Heading, Page, PageId, PageIndex, Side};

/// A change to the selected pages.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Moves them, in their order, before the page now at this index.
    MoveBefore(PageIndex),
    Hide(bool),
    /// Takes them out of the book for good. Their chapters start at the next page.
    Remove,
    Pin(Option<Side>),
    /// Makes the first of them the cover.
    MakeCover,
    /// Starts or renames a chapter at the first of them. An empty title removes it.
    Chapter(String),
}

impl Book {
    /// Removes the hidden pages for good. Their chapters start at the next page, as they did while hidden.
    pub fn drop_hidden(&mut self) {
        let hidden = self.pages.iter().filter(|page| page.is_hidden).map(|page| page.id).collect();
        self.remove(&hidden);
    }

    fn remove(&mut self, ids: &BTreeSet<PageId>) {
        let mut waiting: Vec<Heading> = Vec::new();
        self.pages.retain_mut(|page| {
            if let Some(outermost) = page.headings.first() {
                waiting.retain(|heading| heading.depth < outermost.depth);
            }
            waiting.append(&mut page.headings);
            let stays = !ids.contains(&page.id);
            if stays {
                page.headings = std::mem::take(&mut waiting);
            }
            stays
        });
    }

    /// The last page that is shown cannot be hidden.
    pub fn apply(&mut self, edit: &Edit, selection: &BTreeSet<PageId>) {
        let is_selected = |page: &Page| selection.contains(&page.id);
        let would_hide_all = self.shown().all(is_selected);
        let mut selected = self.pages.iter_mut().filter(|page| is_selected(page));
        match edit {
            Edit::MoveBefore(index) => {
                let staying_before = self.pages.iter().take(index.0).filter(|page| !is_selected(page)).count();
                let moved: Vec<_> = self.pages.extract_if(.., |page| is_selected(page)).collect();
                self.pages.splice(staying_before..staying_before, moved);
            }
            Edit::Hide(true) | Edit::Remove if would_hide_all => {}
            Edit::Remove => self.remove(selection),
            Edit::Hide(is_hidden) => {
                for page in selected {
                    page.is_hidden = *is_hidden;
                }
            }
            Edit::Pin(side) => {
                for page in selected {
                    page.side = *side;
                }
            }
            Edit::MakeCover => self.cover = selected.next().map(|page| page.id).or(self.cover),
            Edit::Chapter(title) => {
                let Some(page) = selected.next() else { return };
                match (title.trim(), page.headings.last_mut()) {
                    ("", _) => drop(page.headings.pop()),
                    (title, Some(heading)) => heading.title = title.into(),
                    (title, None) => page.headings.push(Heading::new(title, 0)),
                }
            }
        }
    }
}
