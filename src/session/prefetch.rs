//! What to decode, and in which order.

use glam::Vec2;

use super::ActiveBook;
use crate::book::{Bounds, Position};
use crate::loader::{Key, Kind, Urgency, Want, budget_bytes};

/// The room of a picture in the strip. Every decode of a page makes one.
pub const THUMBNAIL_PT: Vec2 = Vec2::new(52.0, 70.0);
/// Pages ahead that have a stand-in for a skim. This reaches the strip's end, so that one decode makes
/// both a page's thumbnail and its stand-in.
const DRAFTS_AHEAD: usize = 17;
const FLIP_BOOK_AHEAD: usize = 8;

/// How good a picture has to be.
#[derive(Clone, Copy, PartialEq)]
enum Quality {
    /// Any stand-in will do.
    Draft,
    Sharp,
}

/// What pictures for a room of this size in points are decoded to fit.
pub fn small_picture_bounds(size_pt: Vec2, pixels_per_point: f32) -> Bounds {
    Bounds::of((size_pt * pixels_per_point).floor().max(Vec2::ONE))
}

impl<T> ActiveBook<T> {
    /// Asks for these and nothing else, while the book itself is out of sight.
    pub(super) fn request_only(&mut self, wants: Vec<Want>) {
        let reader = &self.reader;
        let viewport = reader.viewport();
        let thumbnail = small_picture_bounds(THUMBNAIL_PT, viewport.pixels_per_point);
        self.loader.set_hurried(reader.skim_ends_s().is_some() || reader.is_moving() || reader.pans());
        self.loader.want(wants, thumbnail, budget_bytes(viewport.area.size()));
    }

    /// Asks for the pages that show or soon may, with the screen's own wants among them by their urgency.
    pub(super) fn request_for_reading(&mut self, of_screen: &[Want]) {
        let reader = &self.reader;
        let bounds = reader.picture_bounds();
        let pages = |pages: &[Position], quality, urgency| -> Vec<_> {
            let key = |page| Key { page: self.page(page).id, kind: Kind::Page };
            pages
                .iter()
                .map(|&page| Want { key: key(page), bounds, is_draft: quality == Quality::Draft, urgency })
                .collect()
        };
        let screen = |urgency| of_screen.iter().filter(|want| want.urgency == urgency).copied().collect();
        let mut near = reader.lookahead(DRAFTS_AHEAD);
        // A jump to the end is not worth unpacking a solid archive for before it is made.
        near.ends.retain(|&page| self.source.is_ready(self.page(page).id));
        let passing: Vec<_> = reader.page_layout().pages().collect();
        let frames = if reader.player().is_flip_book() { FLIP_BOOK_AHEAD } else { 0 };
        let looped: Vec<_> =
            (1..=frames).map(|step| Position((reader.spot().page.0 + step) % reader.page_count())).collect();

        // While pages fly by, a sharp one would be too late, and would hold up the stand-ins for the next.
        let is_skimming = reader.skim_ends_s().is_some();
        let quality = if is_skimming { Quality::Draft } else { Quality::Sharp };
        // These are uploaded as they come, so that the frame of a turn or a drag has nothing to upload.
        let neighbours = if is_skimming { Urgency::Ahead } else { Urgency::Soon };
        let wants = [
            pages(&near.open, Quality::Draft, Urgency::Now),
            pages(&near.open, quality, Urgency::Now),
            screen(Urgency::Now),
            pages(&passing, Quality::Draft, Urgency::Now),
            pages(&reader.awaited_pages(), Quality::Sharp, Urgency::Ahead),
            pages(&looped, Quality::Sharp, Urgency::Ahead),
            pages(&near.next, quality, neighbours),
            pages(&near.previous, quality, neighbours),
            screen(Urgency::Ahead),
            pages(&near.further, Quality::Draft, neighbours),
            screen(Urgency::Soon),
            pages(&near.ends, Quality::Draft, Urgency::Ahead),
        ];
        self.request_only(wants.concat());
    }
}
