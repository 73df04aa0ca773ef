//! The book in the window: its arrangement, the reader, the loader, and what is remembered of it.

mod editing;
mod files;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::editor::Editor;
use super::guide::FoundPanels;
use super::problem_report::ProblemReport;
use super::record_keeper::RecordKeeper;
use crate::book::{
    Adjustments, Book, DetailsForm, Layout, Metadata, Mode, Name, Page, PageId, PageIndex, Position, ProblemKind,
};
use crate::library::naming::Naming;
use crate::loader::{Loader, Survey};
use crate::picture::Picture;
use crate::picture::treat::Treatment;
use crate::reader::{Action, Reader, ShownPage, Spot, Viewport};
use crate::source::{ManifestRef, OpenBook};
use crate::work::Wake;

/// A book that is open for reading and arranging. `T` is what its pictures become.
pub struct ActiveBook<T> {
    pub source: Arc<OpenBook>,
    pub editor: Editor,
    pub reader: Reader,
    pub loader: Loader<T>,
    pub problems: ProblemReport,
    pub(super) record: RecordKeeper,
    /// The manifest that arranges the book, as it was last read or written. Saving replaces it.
    pub manifest: Option<ManifestRef>,
    /// For each position, the index of the page that is shown there.
    shown: Vec<PageIndex>,
    /// Each chapter's first position and title.
    chapters: Vec<(Position, String)>,
    naming: Naming,
    survey: Option<Survey>,
    /// The mode that the book opened in.
    opened_in: Mode,
    /// The open page's name if its file went away, and the spot that the reader was put at instead.
    lost_page: Option<(Name, Spot)>,
    pub(super) found: FoundPanels,
    /// While pages are cropped by hand.
    shows_uncropped: bool,
    pub(super) wake: Wake,
}

pub(super) fn treatment_of(mode: Mode) -> Treatment {
    Treatment { quarter_turns: mode.quarter_turns, trims_margins: mode.trims_margins }
}

impl<T> ActiveBook<T> {
    pub(super) fn new(
        source: Arc<OpenBook>,
        record: RecordKeeper,
        mode: Mode,
        spot: Spot,
        viewport: Viewport,
        wake: Wake,
    ) -> Self {
        let mut book = Self {
            editor: Editor::new(source.book.clone()),
            reader: Reader::new(ShownPage::all_of(&source.book), mode, spot, viewport),
            loader: Loader::new(source.clone(), treatment_of(mode), &wake),
            problems: ProblemReport::default(),
            manifest: source.manifest.clone(),
            source,
            record,
            shown: Vec::new(),
            chapters: Vec::new(),
            naming: Naming::default(),
            survey: None,
            opened_in: mode,
            lost_page: None,
            found: FoundPanels::default(),
            shows_uncropped: false,
            wake,
        };
        book.index_pages();
        book.record.settle(&book.reader);
        book
    }

    /// The book as it is arranged now, saved or not.
    pub fn book(&self) -> &Book {
        self.editor.shared_book()
    }

    /// The metadata that is shown and saved, whose direction is the one that the book is being read in.
    pub fn metadata(&self) -> Metadata {
        Metadata { direction: self.reader.mode().direction, ..self.book().metadata.clone() }
    }

    /// What the window calls the book: its series, its number there, and its own title. A book of no series has only
    /// the first.
    pub fn names(&self) -> [Cow<'_, str>; 3] {
        let naming = &self.naming;
        if naming.is_numbered() {
            [(&naming.series).into(), naming.numbering().into(), (&naming.subtitle).into()]
        } else {
            [(&self.book().metadata.title).into(), "".into(), "".into()]
        }
    }

    pub fn details(&self) -> DetailsForm {
        DetailsForm { direction: self.reader.mode().direction, ..DetailsForm::of(&self.book().metadata) }
    }

    pub fn page(&self, position: Position) -> &Page {
        &self.book()[self.index_of(position)]
    }

    /// The first of the pages that lie open.
    pub fn current_page(&self) -> &Page {
        self.page(self.reader.open_pages().first)
    }

    /// Where a page is shown, or the next one if it is hidden.
    pub fn position_of(&self, index: PageIndex) -> Position {
        Position(self.shown.partition_point(|&shown| shown < index).min(self.shown.len() - 1))
    }

    pub fn index_of(&self, position: Position) -> PageIndex {
        self.shown[position.0]
    }

    pub fn has_labels(&self) -> bool {
        self.book().shown().any(|page| page.label().is_some())
    }

    /// A page's printed number, if that is not just its place in the book.
    pub fn label(&self, position: Position) -> Option<&str> {
        self.page(position).label().filter(|label| label.parse() != Ok(position.number()))
    }

    /// A page's number as lists give it: `iv (4)`, or `4`.
    pub fn page_name(&self, position: Position) -> String {
        self.label(position).map_or(position.number().to_string(), |label| format!("{label} ({})", position.number()))
    }

    /// The title of the chapter that is open, or nothing.
    pub fn chapter(&self) -> &str {
        let begun = self.chapters.partition_point(|&(position, _)| position <= self.reader.open_pages().last);
        self.chapters[..begun].last().map_or("", |(_, title)| title)
    }

    pub fn adjustments(&self) -> Adjustments {
        self.record.adjustments()
    }

    /// Whether the book lists the page, but had no file for it when it was read. A drive that is away does not count.
    pub fn is_missing(&self, page: PageId) -> bool {
        !self.source.has_file(page) && self.source.problems.has(page, ProblemKind::Missing)
    }

    /// Whether nothing is being read or decoded.
    pub fn is_idle(&self) -> bool {
        self.loader.is_idle() && self.found.is_idle() && self.survey.as_ref().is_none_or(Survey::is_finished)
    }

    fn index_pages(&mut self) {
        let book = self.editor.shared_book();
        self.naming = self.record.naming(book);
        self.shown = (0..book.pages.len()).map(PageIndex).filter(|&index| !book[index].is_hidden).collect();
        self.chapters =
            book.chapters().into_iter().map(|(position, heading)| (position, heading.title.clone())).collect();
    }

    /// Takes in what the workers have made, and moves time on.
    pub(super) fn advance(&mut self, now_s: f64, viewport: Viewport, upload: impl Fn(&Picture) -> T) {
        let mode = self.reader.mode();
        // Only pairing and splitting need shapes before the pages themselves.
        if self.survey.is_none() && (self.reader.layout() == Layout::Spread || mode.splits_wide_pages) {
            self.survey = Some(Survey::start(self.source.clone(), treatment_of(mode), self.wake.clone()));
        }
        for (page, shape) in self.survey.iter().flat_map(Survey::news) {
            // A decoded page's shape is trimmed, and so the better one.
            if self.reader.known_shape(page).is_none() {
                self.reader.set_shape(page, shape);
            }
        }
        for (page, shape) in self.loader.receive(&upload) {
            self.reader.set_shape(page, shape);
        }
        self.loader.advance(now_s, upload);
        let book = self.editor.shared_book();
        self.reader.advance(now_s, viewport, |position| self.loader.has_answer(book[self.shown[position.0]].id));
    }

    pub(super) fn act(&mut self, action: Action) {
        let before = self.reader.mode();
        self.reader.act(action);
        self.sync_treatment(before);
    }

    fn sync_treatment(&mut self, before: Mode) {
        if treatment_of(before) != treatment_of(self.reader.mode()) {
            self.restart_loader(&HashMap::new());
        }
    }

    /// The pictures of pages that have new ids stay as stand-ins.
    fn restart_loader(&mut self, new_ids: &HashMap<PageId, PageId>) {
        let loader = Loader::new(self.source.clone(), treatment_of(self.reader.mode()), &self.wake);
        let earlier = std::mem::replace(&mut self.loader, loader);
        self.loader.inherit(earlier, |id| new_ids.get(&id).copied());
        self.survey = None;
        self.found = FoundPanels::default();
    }

    /// The pages that have failed since the last call in a way that may pass.
    pub(super) fn take_failed_pages(&mut self) -> Vec<Name> {
        let mut failed = self.loader.take_new_failures();
        failed.retain(|&page| self.source.has_file(page) && self.loader.failure(page).is_some_and(|it| it.may_pass()));
        let pages = self.book().pages.iter().filter(|page| failed.contains(&page.id));
        if failed.is_empty() { Vec::new() } else { pages.map(|page| page.name.clone()).collect() }
    }
}
