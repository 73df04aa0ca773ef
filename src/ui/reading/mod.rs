//! One open book in the window: its pages, the reader, the loader, and what is remembered of it.

mod compose;
mod editor;
mod memory;
mod wants;

use std::collections::HashMap;
use std::sync::Arc;

use crate::book::{Book, Layout, Metadata, Mode, Page, PageId, Shape};
use crate::loader::{Loader, Survey, Want};
use crate::picture::treat::Treatment;
use crate::reader::{Action, Reader, Spot, Viewport};
use crate::render::{Texture, Uploader};
use crate::source::{ManifestRef, OpenBook};
use crate::work::Wake;
pub use editor::Editor;
pub use memory::Memory;

pub struct Reading {
    pub volume: Arc<OpenBook>,
    pub editor: Editor,
    pub reader: Reader,
    pub loader: Loader<Texture>,
    pub memory: Memory,
    /// The volume's, until a save.
    pub ruler: Option<ManifestRef>,
    /// Each chapter's first position and title.
    chapters: Vec<(usize, String)>,
    /// For each page that the reader sees, its index among the book's.
    shown: Vec<usize>,
    positions: HashMap<PageId, usize>,
    shapes: HashMap<PageId, Shape>,
    treatment: Treatment,
    survey: Option<Survey>,
    /// What this frame's views have asked for beside whole pages.
    extra_wants: Vec<Want>,
    wake: Wake,
}

fn treatment_of(mode: Mode) -> Treatment {
    Treatment { quarter_turns: mode.quarter_turns, trims_margins: mode.trims_margins }
}

impl Reading {
    pub fn new(
        volume: Arc<OpenBook>,
        memory: Memory,
        (mode, spot): (Mode, Spot),
        viewport: Viewport,
        wake: Wake,
    ) -> Self {
        let treatment = treatment_of(mode);
        let mut reading = Self {
            editor: Editor::new(volume.book.clone()),
            reader: Reader::new(volume.book.sides(), mode, spot, viewport),
            loader: Loader::new(volume.clone(), treatment, &wake),
            ruler: volume.manifest.clone(),
            chapters: Vec::new(),
            volume,
            memory,
            shown: Vec::new(),
            positions: HashMap::new(),
            shapes: HashMap::new(),
            treatment,
            survey: None,
            extra_wants: Vec::new(),
            wake,
        };
        reading.index_pages();
        reading.memory.settle(&reading.reader);
        reading
    }

    pub fn book(&self) -> &Book {
        self.editor.book()
    }

    /// The book's, with the direction that it is being read in: that is what is shown, saved and handed to others.
    pub fn metadata(&self) -> Metadata {
        Metadata { direction: self.reader.mode().direction, ..self.book().metadata.clone() }
    }

    /// The page at this position in reading order.
    pub fn page(&self, position: usize) -> &Page {
        &self.book().pages[self.shown[position]]
    }

    /// The first of the pages that lie open.
    pub fn current_page(&self) -> &Page {
        self.page(*self.reader.open_pages().start())
    }

    /// Where the page at this index of the book's is in reading order, or the next one if it is hidden.
    pub fn position_of(&self, index: usize) -> usize {
        self.shown.partition_point(|&shown| shown < index).min(self.shown.len() - 1)
    }

    pub fn index_of(&self, position: usize) -> usize {
        self.shown[position]
    }

    pub fn is_bookmarked(&self, page: &Page) -> bool {
        self.memory.has_bookmark(&page.name)
    }

    fn index_pages(&mut self) {
        let pages = &self.editor.book().pages;
        self.shown = (0..pages.len()).filter(|&index| !pages[index].is_hidden).collect();
        self.positions = self.shown.iter().enumerate().map(|(position, &index)| (pages[index].id, position)).collect();
        self.chapters =
            self.book().chapters().into_iter().map(|(position, heading)| (position, heading.title.clone())).collect();
    }

    /// The title of the chapter that is open, or nothing.
    pub fn chapter(&self) -> &str {
        let begun = self.chapters.partition_point(|(position, _)| position <= self.reader.open_pages().end());
        self.chapters[..begun].last().map_or("", |(_, title)| title)
    }

    /// Goes from the first pages of a book to all of it, keeping what the reader has done meanwhile.
    pub fn complete(&mut self, whole: Self) {
        let preview = std::mem::replace(self, whole);
        let before = preview.memory.mode();
        let after = preview.reader.mode();
        self.reader.set_mode(self.reader.mode().with_change(before, after));
        self.follow_treatment();
        let spot = preview.reader.spot();
        let name = &preview.page(preview.reader.spot().page).name;
        if let Some(page) = self.book().position_near(name, spot.page).filter(|_| preview.reader.has_moved()) {
            self.reader.put_at(Spot { page, ..spot });
        }
        let new_ids = preview.book().ids_in(self.book());
        self.loader.inherit(preview.loader, |id| new_ids.get(&id).copied());
    }

    /// Use this for any action that may change the mode.
    pub fn act(&mut self, action: Action) {
        self.reader.act(action);
        self.follow_treatment();
    }

    fn follow_treatment(&mut self) {
        if self.treatment != treatment_of(self.reader.mode()) {
            self.treatment = treatment_of(self.reader.mode());
            self.shapes.clear();
            self.restart_loader(|_| None);
        }
    }

    /// Changes the book through the editor, and stays at the same page, or the next if that is now hidden.
    pub fn edit(&mut self, change: impl FnOnce(&mut Editor)) {
        let id = self.page(self.reader.spot().page).id;
        change(&mut self.editor);
        self.lay_out_pages(Some(id));
    }

    fn lay_out_pages(&mut self, staying_at: Option<PageId>) {
        self.index_pages();
        let index = self.book().pages.iter().position(|page| Some(page.id) == staying_at);
        let position = index.map_or(self.reader.spot().page, |index| self.position_of(index));
        self.reader.replace_pages(self.book().sides(), position);
        self.learn_shapes(self.shapes.clone());
    }

    /// The reader takes up a direction or a layout that the book is given.
    pub fn set_details(&mut self, metadata: Metadata) {
        let mut mode = Mode { direction: metadata.direction, ..self.reader.mode() };
        match metadata.is_scrolled.filter(|_| metadata.is_scrolled != self.book().metadata.is_scrolled) {
            Some(true) => mode.layout = Layout::Scroll,
            Some(false) if mode.layout == Layout::Scroll => mode.layout = Layout::Spread,
            Some(false) | None => {}
        }
        self.edit(|editor| editor.change(|book| book.metadata = metadata));
        self.reader.set_mode(mode);
    }

    /// Goes on with the book as it now is on disk, and returns the new id of each page that it still has.
    pub fn refresh(&mut self, volume: Arc<OpenBook>) -> HashMap<PageId, PageId> {
        let new_ids = self.book().ids_in(&volume.book);
        let staying_at = new_ids.get(&self.page(self.reader.spot().page).id).copied();
        self.shapes = self.shapes.iter().filter_map(|(id, &shape)| Some((*new_ids.get(id)?, shape))).collect();
        self.editor = Editor::new(volume.book.clone());
        self.ruler = volume.manifest.clone();
        self.volume = volume;
        self.restart_loader(|id| new_ids.get(&id).copied());
        self.lay_out_pages(staying_at);
        self.memory.settle(&self.reader);
        new_ids
    }

    fn restart_loader(&mut self, new_id: impl Fn(PageId) -> Option<PageId>) {
        let earlier = std::mem::replace(&mut self.loader, Loader::new(self.volume.clone(), self.treatment, &self.wake));
        self.loader.inherit(earlier, new_id);
        self.survey = None;
    }

    pub fn learn_shapes(&mut self, shapes: impl IntoIterator<Item = (PageId, Shape)>) {
        for (id, shape) in shapes {
            self.shapes.insert(id, shape);
            if let Some(&position) = self.positions.get(&id) {
                self.reader.set_shape(position, shape);
            }
        }
    }

    /// Takes in what the workers have made, and moves time on.
    pub fn advance(&mut self, now_s: f64, viewport: Viewport, uploader: &Uploader) {
        let mode = self.reader.mode();
        // Only pairing and splitting need shapes before the pages themselves.
        if self.survey.is_none() && (self.reader.layout() == Layout::Spread || mode.splits_wide_pages) {
            self.survey = Some(Survey::start(self.volume.clone(), self.treatment, self.wake.clone()));
        }
        // A decoded page's shape is trimmed, and so the better one.
        let surveyed: Vec<_> =
            self.survey.iter().flat_map(Survey::news).filter(|(id, _)| !self.shapes.contains_key(id)).collect();
        let decoded = self.loader.receive(|picture| uploader.upload(&picture.pixels));
        self.learn_shapes(surveyed.into_iter().chain(decoded));

        let loader = &self.loader;
        let pages = &self.editor.book().pages;
        let shown = &self.shown;
        self.reader.advance(now_s, viewport, |position| loader.has_answer(pages[shown[position]].id));
    }

    /// Whether nothing is being read or decoded.
    pub fn is_idle(&self) -> bool {
        self.loader.is_idle() && self.survey.as_ref().is_none_or(Survey::is_finished)
    }
}
