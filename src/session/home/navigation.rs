//! Going to the home screen, from shelf to shelf, and back.

use super::{Home, Shelf, ShelfQuery};
use crate::session::{Screen, Session};
use crate::source::Collection;

impl<T> Home<T> {
    /// The shelves in the sidebar, from the top.
    pub fn shelves(&self) -> Vec<Shelf> {
        let lists = self.catalogue.lists.iter().cloned().map(Shelf::List);
        [Shelf::Front, Shelf::AllBooks, Shelf::Folders, Shelf::Favourites].into_iter().chain(lists).collect()
    }

    /// The one of those that the present shelf was reached from.
    pub fn top_shelf(&self) -> &Shelf {
        self.trail.first().map_or(&self.query.shelf, |(query, _)| &query.shelf)
    }

    pub(super) fn show(&mut self, shelf: Shelf) {
        self.trail.clear();
        self.set_query(ShelfQuery { shelf, search: String::new(), ..self.query.clone() }, None);
    }

    /// Goes to a shelf from which Back returns.
    pub(super) fn enter(&mut self, shelf: Shelf) {
        self.trail.push((self.query.clone(), self.cursor_id()));
        // A series is read in its order, whatever that of the series was.
        let (filter, order) =
            if matches!(shelf, Shelf::Folder(_)) { (self.query.filter, self.query.order) } else { Default::default() };
        self.set_query(ShelfQuery { shelf, search: String::new(), filter, order }, None);
    }

    /// Returns whether there was anywhere to go back to.
    pub(super) fn go_back(&mut self) -> bool {
        let could = self.can_go_back();
        if !self.query.search.is_empty() {
            self.set_query(ShelfQuery { search: String::new(), ..self.query.clone() }, None);
        } else if could {
            let (query, at) = self.trail.pop().unwrap_or_default();
            self.set_query(query, at);
        }
        could
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn home_mut(&mut self) -> &mut Home<T> {
        self.home.get_or_insert_with(|| Home::new(self.store.records.latest(), &self.host.wake))
    }

    pub(in crate::session) fn show_home(&mut self) {
        let home = self.home_mut();
        // What was just read has moved to the front.
        if home.query.shelf == Shelf::Front && home.query.search.is_empty() {
            home.set_query(home.query.clone(), None);
        }
        home.service.show(None);
        self.set_screen(Screen::Home);
    }

    /// Call this when another screen takes the home screen's place.
    pub(in crate::session) fn leave_home(&self) {
        if let Some(home) = &self.home {
            home.service.hide();
        }
    }

    pub(in crate::session) fn show_opened_folder(&mut self, collection: Collection) {
        let home = self.home_mut();
        home.service.show(Some(collection.books.clone()));
        home.opened = Some(collection);
        home.is_loaded = false;
        home.trail.clear();
        home.set_query(ShelfQuery { shelf: Shelf::Opened, ..ShelfQuery::default() }, None);
        self.set_screen(Screen::Home);
    }

    /// From a book to the shelf that it was taken from, then to the front of the home screen, then back.
    pub(in crate::session) fn next_shelf(&mut self) {
        match (&self.screen, &mut self.home) {
            (Screen::Home, Some(home)) if home.can_go_back() => home.show(Shelf::Front),
            (Screen::Home, _) if self.books.active().is_some() => self.back_to_reading(),
            _ => self.show_home(),
        }
    }

    /// Returns whether there was a selection, a search or a shelf to leave.
    pub(in crate::session) fn escape_at_home(&mut self) -> bool {
        let is_opened_beside_book = |home: &Home<T>| home.query.shelf == Shelf::Opened && home.query.search.is_empty();
        match self.home.as_mut().filter(|_| matches!(self.screen, Screen::Home)) {
            Some(home) if !home.selection.is_empty() => {
                home.selection.clear();
                true
            }
            Some(home) if is_opened_beside_book(home) && self.books.active().is_some() => false,
            Some(home) => home.go_back(),
            None => false,
        }
    }
}
