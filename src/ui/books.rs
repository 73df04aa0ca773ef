//! Which book is open, and how the next one, or a new reading of its folder, takes its place.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::opening::{News, Opening, Request};
use super::reading::Reading;
use crate::book::{Book, PageId};
use crate::source::{self, ManifestRef, OpenBook};
use crate::store::{Library, Stored};
use crate::turn::Way;

#[derive(Default)]
pub struct Books {
    open: Option<Open>,
    /// The book that will replace it, if it opens.
    coming: Option<Opening>,
}

struct Open {
    reading: Box<Reading>,
    thread: Opening,
    known: Known,
    /// The folder's new state, held back until it can lose nothing.
    changed: Option<Arc<OpenBook>>,
}

enum Known {
    FirstPages,
    AllPages,
    /// With the volumes before and after it.
    Everything([Option<PathBuf>; 2]),
}

/// What the rest of the window can bear just now.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub may_replace: bool,
    pub may_refresh: bool,
}

pub enum Event {
    /// Another book is being read, though perhaps only its first pages.
    Replaced,
    /// All of it is known.
    Opened,
    /// Its folder was read again, and its pages have these new ids.
    Refreshed(HashMap<PageId, PageId>),
    Refused(super::opening::Refusal, Request),
    /// Its folder can no longer be read.
    Lost(source::Error),
}

impl Books {
    pub fn expect(&mut self, opening: Opening) {
        self.coming = Some(opening);
    }

    pub fn reading(&self) -> Option<&Reading> {
        self.open.as_ref().map(|open| &*open.reading)
    }

    pub fn reading_mut(&mut self) -> Option<&mut Reading> {
        self.open.as_mut().map(|open| &mut *open.reading)
    }

    /// The book, if it can be changed or written: all of it is known, and no other is about to replace it.
    pub fn whole(&self) -> Option<&Reading> {
        self.reading().filter(|_| !self.is_opening())
    }

    pub fn neighbour(&self, way: Way) -> Option<&Path> {
        let Known::Everything([before, after]) = &self.open.as_ref()?.known else { return None };
        if way == Way::Forward { after } else { before }.as_deref()
    }

    pub fn is_opening(&self) -> bool {
        self.coming.is_some() || self.open.as_ref().is_some_and(|open| matches!(open.known, Known::FirstPages))
    }

    pub fn is_idle(&self) -> bool {
        let is_done = |open: &Open| matches!(open.known, Known::Everything(_)) && open.reading.is_idle();
        self.coming.is_none() && self.open.as_ref().is_none_or(is_done)
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.reading().is_some_and(|reading| reading.editor.is_changed())
    }

    pub fn remember(&mut self, library: &mut Stored<Library>) {
        if let Some(open) = self.open.as_mut().filter(|open| !matches!(open.known, Known::FirstPages)) {
            open.reading.remember(library);
        }
    }

    /// `written`, which is now in that manifest, is the book from here on.
    pub fn note_save(&mut self, ruler: ManifestRef, written: &Book, library: &mut Stored<Library>) {
        let Some(open) = &mut self.open else { return };
        open.thread.note_save(ruler.path.clone());
        open.reading.note_save(ruler, written, library);
        if open.changed.take().is_some() {
            open.thread.read_again();
        }
    }

    /// Takes in what the books' threads have to say.
    pub fn follow(&mut self, leeway: Leeway, library: &mut Stored<Library>) -> Vec<Event> {
        let mut events = if leeway.may_replace { self.follow_coming() } else { Vec::new() };
        let Some(open) = &mut self.open else { return events };
        while let Some(news) = open.thread.next() {
            match news {
                News::Opened(whole) => {
                    open.reading.complete(*whole);
                    open.known = Known::AllPages;
                    events.push(Event::Opened);
                }
                News::Failed(error) => {
                    events.push(Event::Refused(error, open.thread.request.clone()));
                    self.open = None;
                    return events;
                }
                News::Details { marks, neighbours } => {
                    open.known = Known::Everything(neighbours);
                    open.reading.memory.note_identity(library, marks);
                }
                News::Changed { volume: Ok(volume), .. } => open.changed = Some(volume),
                News::Changed { volume: Err(error), .. } => events.push(Event::Lost(error)),
                News::Preview(_) => {}
            }
        }
        if let Some(volume) = open.changed.take_if(|_| leeway.may_refresh && !open.reading.editor.is_changed()) {
            events.push(Event::Refreshed(open.reading.refresh(volume)));
        }
        events
    }

    fn follow_coming(&mut self) -> Vec<Event> {
        let Some(news) = self.coming.as_ref().and_then(Opening::next) else { return Vec::new() };
        let Some(thread) = self.coming.take() else { return Vec::new() };
        let (reading, known, events) = match news {
            News::Preview(reading) => (reading, Known::FirstPages, vec![Event::Replaced]),
            News::Opened(reading) => (reading, Known::AllPages, vec![Event::Replaced, Event::Opened]),
            News::Failed(error) => return vec![Event::Refused(error, thread.request.clone())],
            News::Details { .. } | News::Changed { .. } => unreachable!("these come only after the book"),
        };
        self.open = Some(Open { reading, thread, known, changed: None });
        events
    }
}
