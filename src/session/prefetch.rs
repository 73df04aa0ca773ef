//! What to decode, and in which order.

use glam::Vec2;

use super::ActiveBook;
use crate::book::{Bounds, Position};
use crate::geometry::fit;
use crate::loader::{Key, Kind, Pace, Urgency, Want, budget_bytes};

/// The room of a picture in the strip. Every decode of a page makes one.
pub const THUMBNAIL_PT: Vec2 = Vec2::new(52.0, 70.0);
/// Pages ahead that have a stand-in for a skim. This reaches the strip's end, so that one decode makes
/// both a page's thumbnail and its stand-in.
const DRAFTS_AHEAD: usize = 17;
const FLIP_BOOK_AHEAD: usize = 8;
const LARGEST_FRAME_PX: f32 = 4096.0;

/// How good a picture has to be.
#[derive(Clone, Copy, PartialEq)]
enum Quality {
    /// Any stand-in will do.
    Draft,
    Sharp,
}

/// A wide page's thumbnail has the room of two.
pub fn thumbnail_bounds(pixels_per_point: f32) -> Bounds {
    let upright = small_picture_bounds(THUMBNAIL_PT, pixels_per_point).upright;
    Bounds { upright, wide: upright.with_x(2.0 * upright.x) }
}

/// What pictures for a room of this size in points are decoded to fit.
pub fn small_picture_bounds(size_pt: Vec2, pixels_per_point: f32) -> Bounds {
    Bounds::of((size_pt * pixels_per_point).floor().max(Vec2::ONE))
}

impl<T> ActiveBook<T> {
    /// Asks for these and nothing else, while the book itself is out of sight.
    pub(super) fn request_only(&mut self, wants: Vec<Want>) {
        self.loader.play(&[]);
        self.request(wants);
    }

    fn request(&mut self, wants: Vec<Want>) {
        let reader = &self.reader;
        let viewport = reader.viewport();
        let is_steady = reader.skim_ends_s().is_none() && !reader.player().is_playing();
        self.loader.set_pace(match reader.page_layout().leaves.len() {
            1 if is_steady && reader.is_moving() => Pace::Turning,
            _ if reader.skim_ends_s().is_some() || reader.is_moving() || reader.pans() => Pace::Hurried,
            _ => Pace::Resting,
        });
        self.loader.want(wants, thumbnail_bounds(viewport.pixels_per_point), budget_bytes(viewport.area.size()));
    }

    /// Plays the animated pages that lie open. One that has been turned plays on until its leaf has landed.
    fn play_open_pages(&mut self, open: &[Position]) {
        let viewport = self.reader.viewport();
        let is_watched = viewport.turn_speed.is_some() && self.reader.skim_ends_s().is_none();
        // Beyond twice the window, a frame would take longer to make than it shows.
        let largest = (2.0 * viewport.area.size()).min(Vec2::splat(LARGEST_FRAME_PX));
        let mut playing = Vec::new();
        for placed in self.reader.page_layout().placed().filter(|_| is_watched) {
            let Some(position) = placed.page else { continue };
            let page = self.page(position).id;
            if open.contains(&position) || self.loader.frame(page).is_some() {
                let size = placed.page_rect.size().round();
                playing.push((page, fit(size, size.min(largest)).as_uvec2()));
            }
        }
        self.loader.play(&playing);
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
        self.request(wants.concat());
        self.play_open_pages(&near.open);
    }
}
