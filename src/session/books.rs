//! Which book is open, and how the next one, or a new reading of its files, takes its place.

use std::collections::HashMap;
use std::sync::Arc;

use super::ActiveBook;
use super::opening::{BookThread, Message, OpenRequest};
use crate::book::{Book, PageId};
use crate::library::{FoundDraft, Neighbour, Recorder};
use crate::source::{self, Collection, ManifestRef, OpenBook};
use crate::turn::Way;

/// The open book, and the one that is being opened.
pub struct Books<T> {
    open: Option<Open<T>>,
    /// The book that will replace it, if it opens.
    coming: Option<BookThread<T>>,
}

struct Open<T> {
    book: Box<ActiveBook<T>>,
    thread: BookThread<T>,
    stage: Stage,
    /// The volumes before and after it.
    neighbours: [Option<Neighbour>; 2],
    /// Its files' new state, held back while something refers to its pages by their ids.
    changed: Option<Arc<OpenBook>>,
}

/// How much is known of the open book.
#[derive(PartialEq)]
enum Stage {
    FirstPages,
    AllPages,
    /// Its thread has nothing left to do but watch. Tests wait for this.
    Settled,
}

/// Whether another book may replace the open one just now, and whether its pages may get new ids.
#[derive(Clone, Copy)]
pub struct Permissions {
    pub may_replace: bool,
    pub may_refresh: bool,
}

/// Something that happened to the open book, or to the one that was coming.
pub enum Event {
    /// Another book is being read, though perhaps only its first pages.
    Replaced,
    /// All of it is known.
    Opened {
        draft: Option<Box<FoundDraft>>,
        restores_draft: bool,
    },
    /// Its files were read again, and its pages have these new ids.
    Refreshed(HashMap<PageId, PageId>),
    /// Its files can no longer be read.
    Lost(source::Error),
    /// Its file now holds another book, which this opens.
    Overwritten(OpenRequest),
    Collection(Collection),
    Refused(source::Error, OpenRequest),
}

impl<T> Default for Books<T> {
    fn default() -> Self {
        Self { open: None, coming: None }
    }
}

impl<T> Books<T> {
    pub fn begin_opening(&mut self, thread: BookThread<T>) {
        self.coming = Some(thread);
    }

    /// Returns whether a book was coming.
    pub fn cancel_opening(&mut self) -> bool {
        self.coming.take().is_some()
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    pub fn active(&self) -> Option<&ActiveBook<T>> {
        self.open.as_ref().map(|open| &*open.book)
    }

    pub fn active_mut(&mut self) -> Option<&mut ActiveBook<T>> {
        self.open.as_mut().map(|open| &mut *open.book)
    }

    /// The book, if it can be changed or written: all of it is known, and no other is about to replace it.
    pub fn editable(&self) -> Option<&ActiveBook<T>> {
        self.active().filter(|_| !self.is_opening())
    }

    pub fn neighbour(&self, way: Way) -> Option<&Neighbour> {
        self.open.as_ref()?.neighbours[usize::from(way == Way::Forward)].as_ref()
    }

    pub fn is_opening(&self) -> bool {
        self.coming.is_some() || self.open.as_ref().is_some_and(|open| open.stage == Stage::FirstPages)
    }

    pub fn is_idle(&self) -> bool {
        self.coming.is_none()
            && self.open.as_ref().is_none_or(|open| open.stage == Stage::Settled && open.book.is_idle())
    }

    pub fn remember(&mut self, library: &Recorder) {
        if let Some(open) = &mut self.open {
            open.book.remember(library);
        }
    }

    /// Has the book's thread look for the pages that have just failed, until they are back.
    pub fn ask_for_failed_pages(&mut self) {
        if let Some(open) = &mut self.open {
            for page in open.book.take_failed_pages() {
                open.thread.look_for(page);
            }
        }
    }

    /// `written`, which is now in that manifest, is the book from here on.
    pub fn note_save(&mut self, manifest: ManifestRef, written: &Book, library: &Recorder) {
        let Some(open) = &mut self.open else { return };
        open.thread.note_save(manifest.path.clone());
        open.book.note_save(manifest, written, library);
        if open.changed.take().is_some() {
            open.thread.read_again();
        }
    }

    /// Takes in what the books' threads have to say.
    pub fn poll(&mut self, permissions: Permissions, library: &Recorder) -> Vec<Event> {
        let mut events = Vec::new();
        if !permissions.may_replace {
            return events;
        }
        self.poll_coming(library, &mut events);
        let Some(open) = &mut self.open else { return events };
        while let Some(message) = open.thread.next() {
            let request = &open.thread.request;
            match message {
                Message::Opened(whole, draft) => {
                    open.book.complete(*whole);
                    open.book.update_record(library);
                    open.stage = Stage::AllPages;
                    events.push(Event::Opened { draft, restores_draft: request.restores_draft });
                }
                Message::Failed(error) => {
                    events.push(Event::Refused(error, request.clone()));
                    self.open = None;
                    return events;
                }
                Message::Identified(marks, stamp) => open.book.record.note_identity(marks, stamp, library),
                Message::Neighbours(neighbours) => open.neighbours = *neighbours,
                Message::Settled => open.stage = Stage::Settled,
                Message::Changed { source, .. } => open.changed = Some(source),
                Message::Lost(error) => events.push(Event::Lost(error)),
                Message::Overwritten => events
                    .push(Event::Overwritten(OpenRequest { path: request.path.clone(), ..OpenRequest::default() })),
                Message::Preview(_) | Message::Collection(_) => {}
            }
        }
        if let Some(source) = open.changed.take_if(|_| permissions.may_refresh) {
            events.push(Event::Refreshed(open.book.refresh(source)));
            open.book.update_record(library);
        }
        events
    }

    fn poll_coming(&mut self, library: &Recorder, events: &mut Vec<Event>) {
        let Some(message) = self.coming.as_ref().and_then(BookThread::next) else { return };
        let Some(thread) = self.coming.take() else { return };
        let (book, stage) = match message {
            Message::Preview(book) => {
                events.push(Event::Replaced);
                (book, Stage::FirstPages)
            }
            Message::Opened(mut book, draft) => {
                book.update_record(library);
                events
                    .extend([Event::Replaced, Event::Opened { draft, restores_draft: thread.request.restores_draft }]);
                (book, Stage::AllPages)
            }
            Message::Collection(collection) => return events.push(Event::Collection(collection)),
            Message::Failed(error) => return events.push(Event::Refused(error, thread.request.clone())),
            _ => unreachable!("the other messages come only after the book"),
        };
        self.open = Some(Open { book, thread, stage, neighbours: [None, None], changed: None });
    }
}
