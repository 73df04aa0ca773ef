//! One open book in the window: its pages, the reader, the loader, and what is remembered of it.

mod compose;
mod editor;
mod memory;
mod wants;

use std::collections::HashMap;
use std::sync::Arc;

use crate::book::{Book, Layout, Metadata, Mode, Page, PageId, Shape};
use crate::loader::{Loader, Survey, Wake, Want};
use crate::picture::treat::Treatment;
use crate::reader::{Reader, Spot, Surroundings};
use crate::render::{Texture, Uploader};
use crate::source::Volume;
pub use editor::Editor;
pub use memory::Memory;
pub use wants::budget_bytes;

pub struct Reading {
    pub volume: Arc<Volume>,
    pub editor: Editor,
    pub reader: Reader,
    pub loader: Loader<Texture>,
    pub memory: Memory,
    /// The manifest that rules the book, which saving replaces.
    pub manifest_path: Option<std::path::PathBuf>,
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
        volume: Arc<Volume>,
        memory: Memory,
        (mode, spot): (Mode, Spot),
        surroundings: Surroundings,
        wake: Wake,
    ) -> Self {
        let treatment = treatment_of(mode);
        let mut reading = Self {
            editor: Editor::new(volume.book.clone()),
            reader: Reader::new(volume.book.shown().map(|page| page.side).collect(), mode, spot, surroundings),
            loader: Loader::new(volume.clone(), treatment, &wake),
            manifest_path: volume.manifest_path.clone(),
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

    /// Goes from the first pages of a book to all of it, and to its saved place unless the reader has moved on.
    pub fn complete(&mut self, whole: Self) {
        let preview = std::mem::replace(self, whole);
        let ids: HashMap<_, _> = self.editor.book().pages.iter().map(|page| (&page.name, page.id)).collect();
        if let Some(&position) = ids
            .get(&preview.current_page().name)
            .and_then(|id| self.positions.get(id))
            .filter(|_| preview.reader.has_moved())
        {
            self.reader.replace_pages(self.editor.book().shown().map(|page| page.side).collect(), position);
        }
        // In a preview, each page's id is its index.
        let pages = &preview.editor.book().pages;
        self.loader.inherit(preview.loader, |id| ids.get(&pages.get(id.0)?.name).copied());
    }

    /// Changes the book through the editor, and stays at the same page.
    pub fn edit(&mut self, change: impl FnOnce(&mut Editor)) {
        let (position, name) = (self.reader.spot().page, self.page(self.reader.spot().page).name.clone());
        change(&mut self.editor);
        self.index_pages();
        let index = self.book().pages.iter().position(|page| page.name == name);
        let position = index.map_or(position, |index| self.position_of(index));
        self.reader.replace_pages(self.editor.book().shown().map(|page| page.side).collect(), position);
        self.learn_shapes(self.shapes.clone());
    }

    /// Goes on with the book as it now is on disk.
    pub fn refresh(&mut self, volume: Arc<Volume>) {
        let by_name: HashMap<_, _> = volume.book.pages.iter().map(|page| (&page.name, page.id)).collect();
        let renamed = |page: &Page| Some((page.id, *by_name.get(&page.name)?));
        let new_ids: HashMap<_, _> = self.book().pages.iter().filter_map(renamed).collect();
        self.shapes = self.shapes.iter().filter_map(|(id, &shape)| Some((*new_ids.get(id)?, shape))).collect();
        (self.volume, self.manifest_path) = (volume.clone(), volume.manifest_path.clone());
        self.restart_loader(|id| new_ids.get(&id).copied());
        self.edit(|editor| *editor = Editor::new(volume.book.clone()));
        self.memory.settle(&self.reader);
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
    pub fn advance(&mut self, now_s: f64, surroundings: Surroundings, uploader: &Uploader) {
        let mode = self.reader.mode();
        if self.treatment != treatment_of(mode) {
            self.treatment = treatment_of(mode);
            self.shapes.clear();
            self.restart_loader(|_| None);
        }
        // Only pairing and splitting need shapes before the pages themselves.
        if self.survey.is_none() && (self.reader.layout() == Layout::Spread || mode.splits_wide_pages) {
            self.survey = Some(Survey::start(self.volume.clone(), self.treatment, self.wake.clone()));
        }
        // A decoded page's shape is trimmed, and so the better one.
        let surveyed: Vec<_> =
            self.survey.iter().flat_map(Survey::news).filter(|(id, _)| !self.shapes.contains_key(id)).collect();
        let decoded = self.loader.receive(|picture| uploader.upload(&picture.pixels));
        self.learn_shapes(surveyed.into_iter().chain(decoded));

        let (loader, pages, shown) = (&self.loader, &self.editor.book().pages, &self.shown);
        self.reader.advance(now_s, surroundings, |position| loader.has_answer(pages[shown[position]].id));
    }

    /// Whether nothing is being read or decoded.
    pub fn is_idle(&self) -> bool {
        self.loader.is_idle() && self.survey.as_ref().is_none_or(Survey::is_finished)
    }
}
