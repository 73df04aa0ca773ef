//! What can be asked of the user, one thing at a time.
//!
//! Whatever is to follow an answer lies in the dialog itself, so it is dropped with a dialog that is replaced.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::opening::OpenRequest;
use super::saving::PathRequest;
use super::switching::Departure;
use super::write_job::WriteJob;
use super::{BookInfo, NameForm};
use crate::book::{DetailsForm, Problem};
use crate::export;
use crate::library::{Entry, FoundDraft};
use crate::picture::Picture;
use crate::reader::Spot;
use crate::source::{self, OpenBook};
use crate::work::{Task, Wake};

/// The longer side of the picture that a changed page is shown by.
const REVIEWED_PX: u32 = 1000;

/// The dialog that is up.
pub struct OpenDialog {
    pub dialog: Dialog,
    /// Why the last answer was not taken.
    pub complaint: Option<String>,
    /// No two dialogs of a session have the same.
    pub serial: u64,
}

/// A question or a panel that comes up over the screen.
pub enum Dialog {
    Message {
        title: String,
        text: String,
    },
    GoTo,
    /// Whether to open this web or mail address.
    Link(String),
    Password(OpenRequest),
    /// With the text to start from.
    Path(PathRequest, String),
    /// With the chapter's present title.
    Chapter(String),
    /// Asks for the printed number of the first selected page.
    Number,
    /// The file that this job would write holds something else.
    Replace(WriteJob),
    /// The package that this job would write has these problems.
    PackIncomplete(WriteJob, Vec<Problem>),
    Changes(Review),
    Unsaved(Departure),
    Draft(FoundDraft),
    Contents,
    /// Whether to remove these bookmarks, of which one has this note.
    RemoveBookmarks(Vec<Spot>, String),
    Problems,
    EditDetails(DetailsForm),
    /// The details of a book or a series in the library.
    BookInfo(Box<BookInfo>),
    Rename(Vec<Entry>, NameForm),
    AddToList(Vec<Entry>),
    RemoveFolder(PathBuf),
    Settings,
    Keys,
}

/// How the user answered the dialog that is up.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// Closes it without deciding anything.
    Cancel,
    /// Replace, save, restore, accept or pack.
    Yes,
    /// The dialog's second choice: discard, keep the old hash, apply without saving, or reset a name.
    No,
    Text(String),
    /// With `browses`, the system's dialog starts from the path.
    Pack {
        path: String,
        is_small: bool,
        browses: bool,
    },
    GoTo(Spot),
    RemoveMissingPages,
    ReviewChanges,
}

/// Pages that no longer match their recorded hashes, which are shown and accepted one by one.
pub struct Review {
    /// The first is the one being asked about.
    changes: VecDeque<Problem>,
    total: usize,
    picture: Preview,
    pub(super) has_accepted: bool,
    /// The save that found the changes. It is done again if any is accepted.
    pub(super) save: Option<WriteJob>,
}

enum Preview {
    Loading(Task<Result<Picture, source::Error>>),
    Ready(Result<Picture, source::Error>),
}

impl Review {
    /// `None` if there are no changes.
    pub(super) fn new(changes: Vec<Problem>, source: &Arc<OpenBook>, wake: &Wake) -> Option<Self> {
        let picture = Preview::of(changes.first()?, source, wake);
        Some(Self { total: changes.len(), changes: changes.into(), picture, has_accepted: false, save: None })
    }

    pub fn change(&self) -> &Problem {
        &self.changes[0]
    }

    /// Which change this is, from 1, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.total - self.changes.len() + 1, self.total)
    }

    /// The page as it now is, once it has been decoded.
    pub fn picture(&self) -> Option<&Result<Picture, source::Error>> {
        if let Preview::Ready(picture) = &self.picture { Some(picture) } else { None }
    }

    pub(super) fn is_loading(&self) -> bool {
        self.picture().is_none()
    }

    pub(super) fn receive_picture(&mut self) {
        if let Preview::Loading(task) = &self.picture
            && let Some(picture) = task.take_result()
        {
            self.picture = Preview::Ready(picture);
        }
    }

    /// Goes on to the next change, and returns whether there is one.
    pub(super) fn next(&mut self, source: &Arc<OpenBook>, wake: &Wake) -> bool {
        let Some(next) = self.changes.get(1) else { return false };
        self.picture = Preview::of(next, source, wake);
        self.changes.pop_front();
        true
    }
}

impl Preview {
    fn of(change: &Problem, source: &Arc<OpenBook>, wake: &Wake) -> Self {
        let source = source.clone();
        let page = change.page;
        Self::Loading(Task::spawn(wake, move || {
            export::picture(&source, page.ok_or(source::Error::Missing)?, Some(REVIEWED_PX))
        }))
    }
}
