//! What the session keeps beside the open book.

use std::collections::HashMap;

use super::TextState;
use super::mending::Mending;
use super::next_volume::NextCover;
use super::panel_editing::PanelSelection;
use crate::book::PageId;

/// State that refers to one book's pages. Another book's have the same ids, so all of it is dropped with the book.
#[derive(Default)]
pub struct PerBook {
    pub text: TextState,
    pub panel_selection: PanelSelection,
    pub mending: Mending,
    pub next_cover: NextCover,
}

impl PerBook {
    /// Keeps the selections through a new reading of the book.
    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.panel_selection.change_ids(new_ids);
        self.mending.change_ids(new_ids);
    }
}
