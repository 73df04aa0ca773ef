//! What the user can do on the home screen.

use std::collections::HashSet;
use std::path::PathBuf;

use super::scanner::Job;
use super::{Filter, Home, NameForm, Order, Shelf, ShelfQuery, Tile};
use crate::library::{Entry, Record, Status};
use crate::session::opening::OpenRequest;
use crate::session::saving::PathRequest;
use crate::session::switching::Departure;
use crate::session::{Arrange, Command, Dialog, GridCommand, PathPurpose, Session};
use crate::turn::Way;

/// A command for the library. Those that act on books take the selection, or else the tile under the cursor.
#[derive(Clone, Debug, PartialEq)]
pub enum LibraryCommand {
    AddFolder,
    /// Adds the folder of books that is showing.
    AddOpened,
    Import,
    Scan,
    /// Marks the books read or, if they all are, unread.
    ToggleRead,
    Mark(Status),
    ToggleFavourite,
    AddToList,
    Rename,
    About,
    /// Takes them off the shelf that is showing.
    Remove,
    /// Goes to one of the shelves in the sidebar.
    Show(Shelf),
    ShowNext(Way),
    /// Goes to a shelf from which Back returns.
    Enter(Shelf),
    Back,
    Search(String),
    SetFilter(Filter),
    SetOrder(Order),
    /// The dialog for renaming now holds this.
    TypeName(NameForm),
}

impl<T> Home<T> {
    fn chosen_entries(&self) -> Vec<Entry> {
        let mut met = HashSet::new();
        self.chosen_books().filter(|entry| met.insert(&entry.path)).cloned().collect()
    }

    pub(super) fn change(&self, entries: Vec<Entry>, change: impl Fn(&Entry, &mut Record) + Send + 'static) {
        self.service.change(entries, Box::new(change));
    }

    fn toggle_favourite(&self) {
        let is_favourite = !self.chosen_books().all(|entry| entry.state.is_favourite);
        self.change(self.chosen_entries(), move |_, record| record.favourite = is_favourite);
    }

    fn mark(&self, status: Status) {
        self.change(self.chosen_entries(), move |_, record| record.set_status(status));
    }

    /// What [`LibraryCommand::Remove`] does here, if anything.
    pub fn removal(&self) -> Option<&'static str> {
        match (self.view.tiles.get(self.cursor)?, &self.query.shelf) {
            (Tile::Continuing(..), _) => Some("Remove from Continue reading"),
            _ if !self.query.search.is_empty() => None,
            (Tile::Folder(_), Shelf::Folders) => Some("Remove from the library…"),
            (_, Shelf::List(_)) => Some("Remove from this list"),
            (_, Shelf::Favourites) => Some("Remove from the favourites"),
            _ => None,
        }
    }
}

impl<T: Send + 'static> Session<T> {
    pub(in crate::session) fn use_library_path(&mut self, purpose: PathPurpose, path: PathBuf) {
        self.show_home();
        self.home_mut().service.run(if purpose == PathPurpose::Import { Job::Import(path) } else { Job::Add(path) });
    }

    pub(in crate::session) fn apply_to_library(&mut self, command: LibraryCommand) {
        let home = self.home_mut();
        match command {
            LibraryCommand::AddFolder => self.ask_for_path(PathRequest::new(PathPurpose::AddFolder)),
            LibraryCommand::Import => self.ask_for_path(PathRequest::new(PathPurpose::Import)),
            LibraryCommand::AddOpened => {
                if let Some(folder) = home.addable_folder() {
                    home.service.run(Job::Add(folder.into()));
                }
            }
            LibraryCommand::Scan => home.service.run(Job::Scan),
            LibraryCommand::ToggleRead if home.chosen_books().all(|entry| entry.state.status == Status::Read) => {
                home.mark(Status::Unread)
            }
            LibraryCommand::ToggleRead => home.mark(Status::Read),
            LibraryCommand::Mark(status) => home.mark(status),
            LibraryCommand::ToggleFavourite => home.toggle_favourite(),
            LibraryCommand::AddToList => {
                let entries = home.chosen_entries();
                self.show_dialog(Dialog::AddToList(entries));
            }
            LibraryCommand::Rename => {
                let entries = home.chosen_entries();
                let form = entries.first().map(NameForm::of).unwrap_or_default();
                self.show_dialog(Dialog::Rename(entries, form));
            }
            LibraryCommand::TypeName(typed) => {
                if let Some(Dialog::Rename(_, form)) = self.dialog.as_mut().map(|open| &mut open.dialog) {
                    *form = typed;
                }
            }
            LibraryCommand::About => self.show_book_info(),
            LibraryCommand::Remove => self.remove_chosen(),
            LibraryCommand::Show(shelf) => home.show(shelf),
            LibraryCommand::ShowNext(way) => {
                let shelves = home.shelves();
                let index = shelves.iter().position(|shelf| shelf == home.top_shelf()).unwrap_or(0);
                let next = (index as isize + way.sign() as isize).rem_euclid(shelves.len() as isize);
                home.show(shelves[next as usize].clone());
            }
            LibraryCommand::Enter(shelf) => home.enter(shelf),
            LibraryCommand::Back => drop(home.go_back()),
            LibraryCommand::Search(search) => home.set_query(ShelfQuery { search, ..home.query.clone() }, None),
            LibraryCommand::SetFilter(filter) => home.set_query(ShelfQuery { filter, ..home.query.clone() }, None),
            LibraryCommand::SetOrder(order) => home.set_query(ShelfQuery { order, ..home.query.clone() }, None),
        }
    }

    /// The commands that mean something else in a book.
    pub(in crate::session) fn apply_to_home(&mut self, command: &Command) {
        let home = self.home_mut();
        match *command {
            Command::Grid(GridCommand::Select { cell, how }) => home.select(cell, how),
            Command::Arrange(Arrange::SelectAll) => {
                // A row of suggestions is no part of what the shelf holds.
                let whole = home.view.sections.iter().filter(|section| section.more.is_none());
                let tiles = whole.flat_map(|section| &home.view.tiles[section.tiles.clone()]);
                home.selection = tiles.map(|tile| tile.id(&home.catalogue)).collect();
            }

            Command::Choose => self.choose(),
            _ => {}
        }
    }

    pub(super) fn choose(&mut self) {
        let home = self.home_mut();
        let catalogue = home.catalogue.clone();
        let book = match home.view.tiles.get(home.cursor).cloned() {
            Some(Tile::Book(book) | Tile::Continuing(book, _)) => book,
            Some(Tile::Series(series)) if catalogue.series[series].books.len() == 1 => {
                catalogue.series[series].books.start
            }
            Some(Tile::Series(series)) => {
                let books = catalogue.series[series].books.clone();
                home.enter(Shelf::Series(catalogue.books[books.start].series_key.clone()));
                // The cursor starts on the book to read next.
                let next = catalogue.books[books].iter().position(|entry| entry.state.status != Status::Read);
                return home.select(next.unwrap_or(0), Default::default());
            }
            Some(Tile::Folder(folder)) => return home.enter(Shelf::Folder(folder.path)),
            None => return,
        };
        let entry = &catalogue.books[book];
        let open = self.books.active().and_then(|book| book.source.location.path());
        if open == Some(&entry.path.to_path()) {
            self.books.cancel_opening();
            self.back_to_reading();
        } else {
            self.depart(Departure::Open(OpenRequest {
                // The sample book has no path.
                path: Some(entry.opens_at()).filter(|path| !path.as_os_str().is_empty()),
                away_name: entry.is_away.then(|| entry.naming.label()),
                ..OpenRequest::default()
            }));
        }
    }

    fn remove_chosen(&mut self) {
        let home = self.home_mut();
        match (home.view.tiles.get(home.cursor).filter(|_| home.removal().is_some()), home.query.shelf.clone()) {
            (Some(Tile::Continuing(..)), _) => {
                let cause = |tile: &Tile| {
                    if let &Tile::Continuing(_, cause) = tile {
                        Some(home.catalogue.books[cause].clone())
                    } else {
                        None
                    }
                };
                home.change(home.chosen_tiles().into_iter().filter_map(cause).collect(), |_, record| {
                    record.is_continued = false
                });
                self.notices.tell("Removed from Continue reading. Its files, place and bookmarks are kept.");
            }
            (Some(Tile::Folder(folder)), _) => {
                let folder = folder.path.clone();
                self.show_dialog(Dialog::RemoveFolder(folder));
            }
            (Some(_), Shelf::List(name)) => {
                home.change(home.chosen_entries(), move |_, record| _ = record.lists.remove(&name))
            }
            (Some(_), _) => home.change(home.chosen_entries(), |_, record| record.favourite = false),
            (None, _) => {}
        }
    }
}
