//! The book in the window: its arrangement, the reader, the loader, and what is remembered of it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::editor::Editor;
use super::guide::FoundPanels;
use super::problem_report::ProblemReport;
use super::record_keeper::RecordKeeper;
use crate::book::{
    Adjustments, Book, DetailsForm, Edit, Layout, Metadata, Mode, Name, Page, PageId, PageIndex, Position, Problem,
    ProblemKind,
};
use crate::library::naming::Naming;
use crate::library::{Recorder, StoredPath};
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
        self.follow_treatment(before);
    }

    fn follow_treatment(&mut self, before: Mode) {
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

/// Changing the arrangement.
impl<T> ActiveBook<T> {
    /// Changes the book through the editor, and stays at the same page, or the next if that is now hidden.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Editor)) {
        let id = self.page(self.reader.spot().page).id;
        change(&mut self.editor);
        self.lay_out_pages(Some(id));
    }

    /// Goes on with a source that has more ids than this one.
    pub(super) fn take_source(&mut self, source: OpenBook) {
        self.source = Arc::new(source);
        self.restart_loader(&self.book().pages.iter().map(|page| (page.id, page.id)).collect());
    }

    pub(super) fn show_uncropped(&mut self, shows_uncropped: bool) {
        if std::mem::replace(&mut self.shows_uncropped, shows_uncropped) != shows_uncropped {
            self.edit(|_| {});
        }
    }

    /// Has the source give each page as it is now mended. The others keep their pictures and shapes.
    fn follow_mends(&mut self) {
        let wanted = |page: &Page| (page.id, if self.shows_uncropped { page.mend.uncropped() } else { page.mend });
        let mends = self.book().pages.iter().map(wanted);
        let same: HashMap<_, _> =
            mends.clone().filter(|&(id, mend)| self.source.mend_of(id) == mend).map(|(id, _)| (id, id)).collect();
        if same.len() < self.book().pages.len() {
            self.source = Arc::new(self.source.with_mends(mends));
            self.reader.change_ids(&same);
            self.restart_loader(&same);
        }
    }

    fn lay_out_pages(&mut self, staying_at: Option<PageId>) {
        self.follow_mends();
        self.index_pages();
        let index = self.book().pages.iter().position(|page| Some(page.id) == staying_at);
        let position = index.map_or(self.reader.spot().page, |index| self.position_of(PageIndex(index)));
        self.reader.replace_pages(ShownPage::all_of(self.book()), position);
    }

    /// The reader takes up a direction or a layout that the book is given.
    pub(super) fn set_metadata(&mut self, metadata: Metadata) {
        let direction = metadata.direction;
        self.edit_metadata(|editor| editor.change(|book| book.metadata = metadata));
        self.reader.set_mode(Mode { direction, ..self.reader.mode() });
    }

    /// An edit, or an undo or redo, that may change the book's direction or layout, which the reader then follows.
    pub(super) fn edit_metadata(&mut self, change: impl FnOnce(&mut Editor)) {
        let before = self.editor.shared_book().clone();
        self.edit(change);
        let after = &self.book().metadata;
        let mut mode = self.reader.mode();
        if after.direction != before.metadata.direction {
            mode.direction = after.direction;
        }
        if after.is_scrolled != before.metadata.is_scrolled {
            mode.is_webtoon = after.is_scrolled == Some(true);
            match after.is_scrolled {
                Some(true) => mode.layout = Layout::Scroll,
                _ if before.metadata.is_scrolled == Some(true) => mode.layout = Layout::Spread,
                Some(false) if mode.layout == Layout::Scroll => mode.layout = Layout::Spread,
                Some(false) | None => {}
            }
        }
        self.reader.set_mode(mode);
    }

    /// Records one changed page as it was found.
    pub(super) fn accept(&mut self, change: &Problem) {
        let record = |book: &mut Book| {
            let page = book.pages.iter_mut().find(|page| Some(page.id) == change.page);
            if let (Some(page), Some(found)) = (page, &change.found) {
                page.recorded = found.clone();
            }
        };
        self.edit(|editor| editor.change(record));
    }

    pub(super) fn remove_missing_pages(&mut self) {
        let missing: BTreeSet<_> =
            self.book().pages.iter().map(|page| page.id).filter(|&id| self.is_missing(id)).collect();
        self.edit(|editor| editor.change(|book| book.apply(&Edit::Remove, &missing)));
    }

    /// Takes up the arrangement of a draft, as one step. Returns how many of its pages the book no longer has.
    pub(super) fn restore(&mut self, drafted: &Book) -> usize {
        // The second half of a scan that the draft splits needs an id of its own.
        let mut current = self.book().clone();
        let found = drafted.ids_in(&current);
        let names: HashSet<_> = current.pages.iter().map(|page| &page.name).collect();
        let halves = drafted.pages.iter().filter(|page| !found.contains_key(&page.id) && names.contains(&page.name));
        let (source, halves) = self.source.with_placeholders(halves);
        if !halves.is_empty() {
            current.pages.extend(halves);
            self.take_source(source);
        }
        let found = drafted.ids_in(&current);
        let restored = drafted.rebased_on(&current, |page| !self.is_missing(page.id));
        self.edit_metadata(|editor| editor.change(|book| *book = restored));
        drafted.pages.iter().filter(|page| !found.contains_key(&page.id)).count()
    }
}

/// Following the book's files, and keeping its record.
impl<T> ActiveBook<T> {
    /// Goes from the first pages of a book to all of it, keeping what the reader has done meanwhile.
    pub(super) fn complete(&mut self, whole: Self) {
        let preview = std::mem::replace(self, whole);
        let before = self.reader.mode();
        self.reader.set_mode(before.with_change(preview.opened_in, preview.reader.mode()));
        self.follow_treatment(before);
        let spot = preview.reader.spot();
        let name = &preview.page(spot.page).name;
        if let Some(page) =
            self.book().position_near(|page| page.name == *name, spot.page).filter(|_| preview.reader.has_moved())
        {
            self.reader.put_at(Spot { page, ..spot });
        }
        let new_ids = preview.book().ids_in(self.book());
        self.loader.inherit(preview.loader, |id| new_ids.get(&id).copied());
    }

    /// Goes on with the book as it now is on disk, and returns the new id of each page that it still has.
    ///
    /// Changes that are not saved are carried over, with their undo steps.
    pub(super) fn refresh(&mut self, source: Arc<OpenBook>) -> HashMap<PageId, PageId> {
        let open = self.page(self.reader.spot().page).clone();
        let new_ids = if self.editor.is_changed() {
            // The manifest stays as it was last seen, so that saving asks about another program's changes to it.
            self.carry_changes_over(&source)
        } else {
            let new_ids = self.book().ids_in(&source.book);
            self.editor = Editor::new(source.book.clone());
            self.manifest.clone_from(&source.manifest);
            self.source = source;
            new_ids
        };
        let id_of = |name: &Name| self.book().pages.iter().find(|page| page.name == *name).map(|page| page.id);
        // While a book is being copied over, it may be read again with only some of its pages.
        let lost = self.lost_page.clone().filter(|&(_, spot)| spot == self.reader.spot());
        let (name, staying_at) = match lost {
            Some((name, _)) => (name.clone(), id_of(&name)),
            None => (open.name.clone(), new_ids.get(&open.id).copied().or_else(|| id_of(&open.name))),
        };
        self.reader.change_ids(&new_ids);
        self.restart_loader(&new_ids);
        self.lay_out_pages(staying_at);
        self.lost_page = staying_at.is_none().then(|| (name, self.reader.spot()));
        self.record.settle(&self.reader);
        new_ids
    }

    /// A page whose file is gone stays as a placeholder, since the file may come back to its place in the arrangement.
    fn carry_changes_over(&mut self, source: &OpenBook) -> HashMap<PageId, PageId> {
        let present = self.book().ids_in(&source.book);
        let absent = self.book().pages.iter().filter(|page| !present.contains_key(&page.id));
        let (source, placeholders) = source.with_placeholders(absent);
        let mut all_pages = source.book.clone();
        all_pages.pages.extend(placeholders);

        let new_ids = self.book().ids_in(&all_pages);
        self.editor.revise(source.book.clone(), |book| book.rebased_on(&all_pages, |page| source.has_file(page.id)));
        self.source = Arc::new(source);
        new_ids
    }

    /// Brings the record up to date with a book that was just read from disk, or written to it.
    pub(super) fn update_record(&mut self, library: &Recorder) {
        self.record.note_book(self.editor.shared_book(), &self.source.location, library);
    }

    pub(super) fn note_save(&mut self, manifest: ManifestRef, written: &Book, library: &Recorder) {
        self.edit(|editor| {
            editor.change(|book| book.metadata.clone_from(&written.metadata));
            editor.mark_saved(written);
        });
        for page in &written.pages {
            self.source.problems.forget(page.id, &[ProblemKind::New, ProblemKind::Renamed]);
        }
        let is_own = self.source.location.own_manifest().as_ref() == Some(&manifest.path);
        self.record.note_manifest((!is_own).then(|| StoredPath::new(&manifest.path)), library);
        self.update_record(library);
        self.manifest = Some(manifest);
    }

    pub(super) fn remember(&mut self, library: &Recorder) {
        let page = &self.editor.shared_book()[self.index_of(self.reader.spot().page)];
        self.record.remember(&self.reader, page, self.source.is_whole(), library);
    }
}
