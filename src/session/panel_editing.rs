//! Editing the panels of the pages that lie open.

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;

use super::{ReaderTools, Screen, Session};
use crate::book::{Book, PageId, PanelEdit, Position};
use crate::geometry::Rect;
use crate::turn::Way;

/// Something to do with panels. Rectangles are fractions of the upright picture, and points are on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelCommand {
    /// Starts editing, or ends it.
    Edit,
    /// Splits the selected panel at a point, or else in its middle.
    SplitAcross(Option<Vec2>),
    SplitDown(Option<Vec2>),
    Join,
    /// Has the selected panels read earlier or later.
    Move(Way),
    Remove,
    /// Gives the open pages their publisher's panels, or the found ones, again.
    Reset,

    // The rest come from the pointer.
    Select {
        page: Position,
        panel: Option<usize>,
        toggles: bool,
    },
    Draw(Position, Rect),
    Place(Rect),
}

/// The panels that edits act on. They are all on one page.
#[derive(Default)]
pub struct PanelSelection {
    page: PageId,
    panels: BTreeSet<usize>,
}

impl PanelSelection {
    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        match new_ids.get(&self.page) {
            Some(&page) => self.page = page,
            None => self.panels.clear(),
        }
    }
}

impl<T> Session<T> {
    pub fn is_editing_panels(&self) -> bool {
        matches!(self.screen, Screen::Reader(tools) if tools.edits_panels)
    }

    pub fn is_panel_selected(&self, page: PageId, panel: usize) -> bool {
        self.per_book.panel_selection.page == page && self.per_book.panel_selection.panels.contains(&panel)
    }

    /// The page of the selection, and how many panels that has. A selection that is out of sight is none.
    pub(super) fn selected_panels(&self) -> Option<(Position, usize)> {
        let book = self.books.editable().filter(|_| self.is_editing_panels())?;
        let PanelSelection { page, panels } = &self.per_book.panel_selection;
        let position = book.reader.page_layout().pages().find(|&position| book.page(position).id == *page)?;
        (!panels.is_empty()).then_some((position, panels.len()))
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn apply_to_panels(&mut self, command: PanelCommand) {
        match command {
            PanelCommand::Edit => self.toggle_panel_editing(),
            PanelCommand::SplitAcross(at) => self.split_panel(1, at),
            PanelCommand::SplitDown(at) => self.split_panel(0, at),
            PanelCommand::Join => self.edit_selected_panels(PanelEdit::Join),
            PanelCommand::Move(Way::Backward) => self.edit_selected_panels(PanelEdit::MoveEarlier),
            PanelCommand::Move(Way::Forward) => self.edit_selected_panels(PanelEdit::MoveLater),
            PanelCommand::Remove => self.edit_selected_panels(PanelEdit::Remove),
            PanelCommand::Reset => self.reset_panels(),
            PanelCommand::Select { page, panel, toggles } => {
                self.select_on(page);
                let panels = &mut self.per_book.panel_selection.panels;
                let chosen = BTreeSet::from_iter(panel);
                *panels = if toggles { &*panels ^ &chosen } else { chosen };
            }
            PanelCommand::Draw(page, rect) => {
                self.select_on(page);
                self.edit_panels(page, PanelEdit::Draw(rect));
            }
            PanelCommand::Place(rect) => self.edit_selected_panels(PanelEdit::Place(rect)),
        }
    }

    fn toggle_panel_editing(&mut self) {
        let edits_panels = !self.is_editing_panels();
        self.go_to_cursor();

        self.per_book.panel_selection = PanelSelection::default();
        self.set_screen(Screen::Reader(ReaderTools { edits_panels, ..ReaderTools::default() }));
    }

    fn select_on(&mut self, page: Position) {
        let Some(page) =
            self.books.active().filter(|book| page.0 < book.reader.page_count()).map(|book| book.page(page).id)
        else {
            return;
        };
        if page != self.per_book.panel_selection.page {
            self.per_book.panel_selection = PanelSelection { page, panels: BTreeSet::new() };
        }
    }

    fn edit_selected_panels(&mut self, edit: PanelEdit) {
        if let Some((page, _)) = self.selected_panels() {
            self.edit_panels(page, edit);
        }
    }

    fn edit_panels(&mut self, page: Position, edit: PanelEdit) {
        let Some(book) = self.books.active_mut().filter(|book| page.0 < book.reader.page_count()) else { return };
        let Some(before) = book.panels(page) else { return };
        let mut panels = before.clone();
        edit.apply(&mut panels, &mut self.per_book.panel_selection.panels);
        let index = book.index_of(page);
        let mend = book.page(page).mend;
        let in_file = panels.iter().filter_map(|panel| panel.moved(|rect| Some(mend.in_file(rect))));
        let correct = |book: &mut Book| book.pages[index.0].own_panels = in_file.collect();
        if panels != before {
            book.edit(|editor| editor.change(correct));
        }
    }

    /// `axis` is that of the screen along which the parts follow one another.
    fn split_panel(&mut self, axis: usize, at: Option<Vec2>) {
        let halves = || {
            let (page, _) = self.selected_panels()?;
            let book = self.books.active()?;
            let transform = book.reader.transform(page)?;
            let whole = transform
                .screen_from_fractions(book.panels(page)?.get(*self.per_book.panel_selection.panels.first()?)?.rect);
            let mut parts = [whole; 2];
            parts[0].max[axis] = at.filter(|&at| whole.contains(at)).unwrap_or(whole.centre())[axis];
            parts[1].min[axis] = parts[0].max[axis];
            if axis == 0 && book.reader.mode().direction.sign() < 0.0 {
                parts.reverse();
            }
            Some(parts.map(|part| transform.fractions_of_rect(part)))
        };
        if let Some(halves) = halves() {
            self.edit_selected_panels(PanelEdit::Split(halves));
        }
    }

    fn reset_panels(&mut self) {
        let Some(book) = self.books.active_mut() else { return };
        let open: Vec<_> = book.reader.open_pages().iter().map(|position| book.index_of(position)).collect();
        let reset = |book: &mut Book| open.iter().for_each(|index| book.pages[index.0].own_panels = [].into());
        book.edit(|editor| editor.change(reset));
        self.per_book.panel_selection = PanelSelection::default();
    }
}
