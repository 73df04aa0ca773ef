//! What to decode, and in which order.

use std::ops::{Range, RangeInclusive};

use super::Reading;
use crate::book::{Bounds, Layout, PageId};
use crate::loader::{Key, Kind, Urgency, Want, budget_bytes};
use crate::reader::PageLayout;
use crate::ui::gallery;

/// Pages ahead that have a stand-in for a skim. This reaches the strip's end, so that one decode makes
/// both a page's thumbnail and its stand-in.
const DRAFTS_AHEAD: usize = 17;
const FLIP_BOOK_AHEAD: usize = 8;

impl Reading {
    fn thumbnail_bounds(&self) -> Bounds {
        gallery::bounds(gallery::THUMBNAIL, self.reader.stage().pixels_per_point)
    }

    pub fn want_thumbnails(&mut self, visible: Range<usize>) {
        let bounds = self.thumbnail_bounds();
        let centre = self.reader.spot().page;
        let mut pages: Vec<_> = visible.collect();
        pages.sort_by_key(|page| page.abs_diff(centre));
        for page in pages {
            self.want_small(self.page(page).id, Kind::Thumbnail, bounds);
        }
    }

    pub fn want_small(&mut self, page: PageId, kind: Kind, bounds: Bounds) {
        self.extra_wants.push(Want { key: Key { page, kind }, bounds, is_draft: false, urgency: Urgency::Soon });
    }

    /// Hands the loader this frame's wants. `page_layout` is `None` while the book is out of sight.
    pub fn load(&mut self, page_layout: Option<&PageLayout>) {
        let extras = std::mem::take(&mut self.extra_wants);
        let stage = self.reader.stage();
        let wants = match page_layout {
            Some(page_layout) => self.reading_wants(page_layout, extras),
            None => extras,
        };
        self.loader.set_hurried(self.reader.skim_ends_s().is_some() || self.reader.is_moving() || self.reader.pans());
        self.loader.want(wants, self.thumbnail_bounds(), budget_bytes(stage.area.size()));
    }

    fn reading_wants(&self, page_layout: &PageLayout, extras: Vec<Want>) -> Vec<Want> {
        let reader = &self.reader;
        let bounds = self.reader.stage().bounds();
        let pages = |pages: &[usize], is_draft, urgency| -> Vec<_> {
            let want = |&page: &usize| Want {
                key: Key { page: self.page(page).id, kind: Kind::Page },
                bounds,
                is_draft,
                urgency,
            };
            pages.iter().map(want).collect()
        };
        let extras_that_are = |urgency| extras.iter().filter(|want| want.urgency == urgency).copied().collect();
        let turns = |steps: RangeInclusive<isize>| -> Vec<_> {
            steps.filter_map(|step| reader.pages_at(step)).flatten().collect()
        };

        let open: Vec<_> = match reader.layout() {
            Layout::Scroll => page_layout.resting.iter().filter_map(|placed| placed.page).collect(),
            Layout::Spread | Layout::Single => reader.open_pages().collect(),
        };
        let passing = page_layout.resting.iter().chain(page_layout.leaves.iter().flat_map(|leaf| &leaf.faces));
        let passing: Vec<_> = passing.filter_map(|placed| placed.page).collect();
        let next = turns(1..=1);
        let previous = turns(-1..=-1);
        let mut ahead = turns(1..=DRAFTS_AHEAD as isize);
        ahead.truncate(DRAFTS_AHEAD);
        let last = reader.page_count() - 1;
        // While pages fly by, a sharp one would be too late, and would hold up the stand-ins for the next.
        let is_skimming = reader.skim_ends_s().is_some();
        // These are uploaded as they come, so that the frame of a turn or a drag has nothing to upload.
        let neighbour = if is_skimming { Urgency::Ahead } else { Urgency::Soon };

        let mut wants = vec![pages(&open, true, Urgency::Now), pages(&open, is_skimming, Urgency::Now)];
        wants.extend([extras_that_are(Urgency::Now), pages(&passing, true, Urgency::Now)]);
        wants.push(pages(&reader.awaited_pages(), false, Urgency::Ahead));
        if reader.player().is_flip_book() {
            let looped: Vec<_> = (1..=FLIP_BOOK_AHEAD).map(|step| (open[0] + step) % (last + 1)).collect();
            wants.push(pages(&looped, false, Urgency::Ahead));
        }
        if reader.layout() == Layout::Scroll {
            let upcoming: Vec<_> = reader.upcoming().into_iter().filter_map(|(placed, _)| placed.page).collect();
            wants.extend([
                pages(&upcoming, false, Urgency::Soon),
                extras_that_are(Urgency::Ahead),
                extras_that_are(Urgency::Soon),
            ]);
        } else {
            wants.extend([
                pages(&next, is_skimming, neighbour),
                pages(&previous, is_skimming, neighbour),
                extras_that_are(Urgency::Ahead),
            ]);
            wants.extend([pages(&ahead, true, neighbour), extras_that_are(Urgency::Soon)]);
        }
        wants.push(pages(
            &[last, last.saturating_sub(usize::from(reader.layout() == Layout::Spread)), 0],
            true,
            Urgency::Ahead,
        ));
        wants.concat()
    }
}
