//! Reading on past a book's last page.

use super::opening::OpenRequest;
use super::switching::Departure;
use super::{Screen, Session};
use crate::library::Neighbour;
use crate::picture::{PageImage, Picture, Request};
use crate::reader::Action;
use crate::turn::Way;
use crate::work::{Cancel, Task};

/// The next volume's cover is made once the reader is this near the end.
const NEAR_END_PAGES: usize = 4;

/// The next volume's cover, for the card at the book's end.
#[derive(Default)]
pub enum NextCover {
    #[default]
    Unasked,
    Loading(Task<Option<Picture>>),
    Ready(Option<Picture>),
}

impl<T> Session<T> {
    /// The volume before or after the open book.
    pub fn neighbour(&self, way: Way) -> Option<&Neighbour> {
        self.books.neighbour(way)
    }

    /// The volume that is offered past the last page, with its cover if that has come.
    pub fn offered_volume(&self) -> Option<(&Neighbour, Option<&Picture>)> {
        let is_at_end = matches!(self.screen, Screen::Reader(_)) && self.books.active()?.reader.is_against_end();
        let cover = if let NextCover::Ready(cover) = &self.per_book.next_cover { cover.as_ref() } else { None };
        Some((self.neighbour(Way::Forward).filter(|next| is_at_end && next.is_of_series)?, cover))
    }

    /// Whether this would open that volume.
    pub fn reads_on_to_next_volume(&self, action: Action) -> bool {
        let onward = self.books.active().map_or(1.0, |book| book.reader.mode().direction.sign());
        let is_onward = match action {
            Action::ReadOn(way) | Action::Turn(way) => way == Way::Forward,
            Action::Right => onward > 0.0,
            Action::Left => onward < 0.0,
            _ => false,
        };
        is_onward && self.offered_volume().is_some()
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn open_neighbour(&mut self, way: Way) {
        let path = self.neighbour(way).map(|neighbour| neighbour.path().into());
        self.depart(Departure::Open(OpenRequest {
            path,
            restarts_if_read: way == Way::Forward,
            ..OpenRequest::default()
        }));
    }

    pub(super) fn poll_next_cover(&mut self) {
        let is_near_end =
            |book: &super::ActiveBook<T>| book.reader.open_pages().last.0 + NEAR_END_PAGES >= book.reader.page_count();
        match (&self.per_book.next_cover, self.neighbour(Way::Forward).filter(|next| next.is_of_series)) {
            (NextCover::Unasked, Some(next))
                if self.books.active().is_some_and(|book| {
                    book.reader.has_moved() && is_near_end(book) || book.reader.is_against_end()
                }) =>
            {
                let library = self.store.records.latest().library;
                let source = next.cover.clone();
                self.per_book.next_cover = NextCover::Loading(Task::spawn(&self.host.wake, move || {
                    crate::work::yield_to_the_window();
                    let cover = library.cover(&source, &Cancel::default()).ok()?;
                    cover.draw(&Request::whole(cover.header().size)).ok()
                }));
            }
            (NextCover::Loading(task), _) => {
                if let Some(cover) = task.take_result() {
                    self.per_book.next_cover = NextCover::Ready(cover);
                }
            }
            _ => {}
        }
    }
}
