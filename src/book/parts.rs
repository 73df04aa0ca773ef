//! Pages that are cropped, split into parts, or replaced by another file.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::{Book, Mend, Page, PageId, PageIndex};
use crate::geometry::Rect;

impl Book {
    /// The page at an index, with its neighbours that are other parts of the same scan.
    pub fn parts_around(&self, index: PageIndex) -> Range<usize> {
        let page = &self[index];
        let is_part = |other: &&Page| other.name == page.name && other.mend.crop != page.mend.crop;
        let before = self.pages[..index.0].iter().rev().take_while(is_part).count();
        index.0 - before..index.0 + 1 + self.pages[index.0 + 1..].iter().take_while(is_part).count()
    }

    /// Puts each list of pages after the page of that id, but not between the halves of a scan. `None` is the book's start.
    pub fn insert_followers(&mut self, mut followers: HashMap<Option<PageId>, Vec<Page>>) {
        let mut waiting = followers.remove(&None).unwrap_or_default();
        for page in std::mem::take(&mut self.pages) {
            if self.pages.last().is_none_or(|last| last.name != page.name || last.mend.crop == page.mend.crop) {
                self.pages.append(&mut waiting);
            }
            waiting.extend(followers.remove(&Some(page.id)).unwrap_or_default());
            self.pages.push(page);
        }
        self.pages.append(&mut waiting);
    }

    /// Keeps `part` of a page as it shows uncropped. The other half of a scan follows the gutter, and if the page is
    /// among `together`, those of them that are no halves get the same crop.
    pub fn crop(&mut self, index: PageIndex, part: Rect, together: &BTreeSet<PageId>) {
        let before = self[index].mend.crop;
        let after = self[index].mend.uncropped().cropped(part).crop;
        let parts = self.parts_around(index);
        for other in parts.clone().filter(|&other| other != index.0) {
            let mend = &mut self.pages[other].mend;
            let mut crop = mend.crop;
            for axis in 0..2 {
                if crop.min[axis] == before.max[axis] {
                    crop.min[axis] = after.max[axis];
                } else if crop.max[axis] == before.min[axis] {
                    crop.max[axis] = after.min[axis];
                }
            }
            mend.crop = Mend::NONE.cropped(crop).crop;
        }
        let is_together = parts.len() == 1 && together.contains(&self[index].id);
        for other in (0..self.pages.len()).map(PageIndex) {
            if other == index
                || is_together && together.contains(&self[other].id) && self.parts_around(other).len() == 1
            {
                self.pages[other.0].mend = self[other].mend.uncropped().cropped(part);
            }
        }
    }

    /// Gives each page that is still as it was found these mends, one for each part of it. `copy` makes the id of a
    /// further part. Returns how many pages have changed.
    pub fn replace_by_parts(
        &mut self,
        findings: Vec<(Page, Vec<Mend>)>,
        mut copy: impl FnMut(PageId) -> PageId,
    ) -> usize {
        let mut findings: HashMap<_, _> = findings.into_iter().map(|(page, mends)| (page.id, (page, mends))).collect();
        let mut changed = 0;
        for mut page in std::mem::take(&mut self.pages) {
            let is_current = |(then, mends): &(Page, Vec<Mend>)| {
                (&then.name, then.mend) == (&page.name, page.mend) && *mends != [page.mend]
            };
            let mends = findings.remove(&page.id).filter(is_current).map(|(_, mends)| mends).unwrap_or_default();
            changed += usize::from(!mends.is_empty());
            page.mend = mends.first().copied().unwrap_or(page.mend);
            let further = |&mend: &Mend| {
                page.side = None;
                let labels = page.labels.split_off(page.labels.len().min(1));
                Page { id: copy(page.id), mend, labels, headings: Vec::new(), ..page.clone() }
            };
            let further: Vec<_> = mends.iter().skip(1).map(further).collect();
            self.pages.push(page);
            self.pages.extend(further);
        }
        changed
    }

    /// Takes the mends off these pages, and makes a split scan one page again.
    pub(super) fn unmend(&mut self, selection: &BTreeSet<PageId>) {
        let mut spare = BTreeSet::new();
        for index in (0..self.pages.len()).map(PageIndex) {
            if selection.contains(&self[index].id) && !spare.contains(&self[index].id) {
                let parts = self.parts_around(index);
                spare.extend(self.pages[parts.start + 1..parts.end].iter().map(|page| page.id));
                self.pages[parts.start].mend = Mend::NONE;
            }
        }
        self.remove(&spare);
    }

    /// `new` takes a page's place, its chapters and its numbers. The old one stays, hidden, so that nothing is lost.
    pub fn replace(&mut self, index: PageIndex, new: Page) {
        let old = &mut self.pages[index.0];
        if old.name == new.name {
            return;
        }
        let (headings, labels) = (std::mem::take(&mut old.headings), std::mem::take(&mut old.labels));
        let is_hidden = std::mem::replace(&mut old.is_hidden, true);
        let new = Page { headings, labels, is_hidden, side: old.side, ..new };
        self.cover = self.cover.map(|cover| if cover == old.id { new.id } else { cover });
        let elsewhere = self.pages.iter().filter(|page| page.name == new.name).map(|page| page.id).collect();
        self.pages.insert(index.0, new);
        self.remove(&elsewhere);
    }
}
