//! The changes that a person can make to a book's arrangement.

use std::collections::BTreeSet;

use super::numbering::Style;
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
    /// By this many quarters, clockwise.
    Rotate(u8),
    Unmend,
    /// Puts them in the opposite order. This and the next take all that are shown, if only one is selected.
    Reverse,
    /// Takes their first half for the fronts of the leaves, and the second for the backs.
    Interleave {
        is_second_pass_reversed: bool,
    },
    /// Numbers them from this on, or takes their numbers away. One page stands for all from there to the end.
    Number(Option<(Style, usize)>),
}

impl Book {
    /// Removes the hidden pages for good. Their chapters start at the next page, as they did while hidden.
    pub fn drop_hidden(&mut self) {
        let hidden = self.pages.iter().filter(|page| page.is_hidden).map(|page| page.id).collect();
        self.remove(&hidden);
    }

    pub(super) fn remove(&mut self, ids: &BTreeSet<PageId>) {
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

    /// Puts the selected pages that are shown into one another's places. `order` gives each place its page, by their count.
    fn permute(&mut self, selection: &BTreeSet<PageId>, order: impl Fn(usize, usize) -> usize) {
        let is_taken = |page: &Page| !page.is_hidden && (selection.len() < 2 || selection.contains(&page.id));
        let places: Vec<_> = (0..self.pages.len()).filter(|&index| is_taken(&self.pages[index])).collect();
        let mut pages: Vec<_> = places.iter().map(|&index| std::mem::take(&mut self.pages[index])).collect();
        for (number, &index) in places.iter().enumerate() {
            self.pages[index] = std::mem::take(&mut pages[order(number, places.len())]);
        }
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
            Edit::Rotate(quarters) => selected.for_each(|page| page.mend = page.mend.turned(*quarters)),
            Edit::Unmend => self.unmend(selection),
            Edit::Reverse => self.permute(selection, |place, count| count - 1 - place),
            &Edit::Interleave { is_second_pass_reversed } => {
                self.permute(selection, |place, count| match (place % 2, is_second_pass_reversed) {
                    (0, _) => place / 2,
                    (_, true) => count - 1 - place / 2,
                    (_, false) => count.div_ceil(2) + place / 2,
                })
            }
            Edit::Number(start) => {
                let onward = self.pages.iter_mut().skip_while(|page| !is_selected(page));
                let pages = onward.filter(|page| !page.is_hidden && (selection.len() == 1 || is_selected(page)));
                for (offset, page) in pages.enumerate() {
                    page.labels =
                        Vec::from_iter(start.map(|(style, first)| Heading::new(style.spell(first + offset), 0)));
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
