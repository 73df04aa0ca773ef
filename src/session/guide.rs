//! The panels of the pages around the reader: the book's own, or else those that are found in the background.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use super::ActiveBook;
use crate::book::{Book, Direction, Layout, PageId, Panel, Position};
use crate::geometry::Rect;
use crate::reader::Guidance;
use crate::source;
use crate::work::{self, Task};

/// The pages whose panels are wanted, from the open one, in the order of need.
const AROUND: [isize; 5] = [0, 1, -1, 2, 3];

/// The panels that have been found. They hold for one direction, one rotation and one reading of the book.
#[derive(Default)]
pub struct FoundPanels {
    by_page: HashMap<PageId, Vec<Rect>>,
    direction: Direction,
    task: Option<Task<(PageId, Vec<Rect>)>>,
    /// The arrangement and the open page for which the reader has been handed all that is known.
    handed: (Weak<Book>, Option<Position>),
}

impl FoundPanels {
    pub fn is_idle(&self) -> bool {
        self.task.is_none()
    }
}

impl<T> ActiveBook<T> {
    /// `None` until they have been found.
    pub fn panels(&self, position: Position) -> Option<Vec<Panel>> {
        let page = self.page(position);
        let found = || Some(self.found.by_page.get(&page.id)?.iter().copied().filter_map(Panel::at).collect());
        Some(page.panels()).filter(|panels| !panels.is_empty()).or_else(found)
    }

    /// Hands the reader the panels that it may need soon, and has the next page searched that lacks them.
    pub(super) fn guide(&mut self, guidance: Guidance) {
        self.reader.set_guidance(guidance);
        let mode = self.reader.mode();
        if mode.direction != self.found.direction {
            self.found = FoundPanels { direction: mode.direction, ..FoundPanels::default() };
        }
        if let Some((page, panels)) = self.found.task.as_ref().and_then(Task::take_result) {
            self.found.by_page.insert(page, panels);
            self.found.task = None;
            self.found.handed.1 = None;
        }
        if mode.layout != Layout::Panels && !guidance.is_paused {
            self.found.handed.1 = None;
            return;
        }
        let book = self.editor.shared_book();
        let open = self.reader.open_pages().first;
        if self.found.handed.0.as_ptr() == Arc::as_ptr(book) && self.found.handed.1 == Some(open) {
            return;
        }
        self.found.handed = (Arc::downgrade(book), Some(open));
        let count = self.reader.page_count();
        // A column may be made of many short pictures.
        let further = if self.reader.column_span().is_some() { 4..8 } else { 0..0 };
        let around = AROUND
            .into_iter()
            .chain(further)
            .filter_map(|step| open.0.checked_add_signed(step).filter(|&it| it < count));
        let mut lacking = None;
        for position in around.map(Position) {
            let id = self.page(position).id;
            let panels = self.panels(position).map(|panels| panels.iter().map(|panel| panel.rect).collect());
            lacking = lacking.or(panels.is_none().then_some(id));
            self.reader.set_panels(id, panels);
        }
        if let Some(page) = lacking.filter(|_| self.found.task.is_none()) {
            let source = self.source.clone();
            let find = move || Ok(crate::panels::find(&*source.image(page)?, mode.direction, mode.quarter_turns)?);
            self.found.task = Some(Task::spawn(&self.wake, move || {
                work::yield_to_the_window();
                (page, work::contain::<_, source::Error>(find).unwrap_or(vec![Rect::UNIT]))
            }));
        }
    }
}
