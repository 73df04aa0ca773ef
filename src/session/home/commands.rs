//! What the user can do on the home screen.

use std::collections::HashSet;
use std::path::PathBuf;

use super::scanner::Job;
use super::{Filter, Home, Order, Shelf, Tile, Wish};
use crate::library::naming::Correction;
use crate::library::{About, Entry, Record, Status};
use crate::session::opening::OpenRequest;
use crate::session::saving::PathRequest;
use crate::session::switching::Departure;
use crate::session::{Answer, Arrange, Command, Dialog, GridCommand, PathPurpose, Screen, Session};
use crate::source::Collection;
use crate::turn::Way;
use crate::work::Task;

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
    Correct,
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
    TypeCorrection(CorrectionForm),
}

/// A book's or a series' details, of which the summary and people come a moment later.
pub struct BookDetails {
    pub entry: Entry,
    /// How many books there are, and how many of them are unread.
    pub counts: (usize, usize),
    pub cover: Option<crate::book::PageId>,
    pub about: Option<About>,
    task: Task<About>,
}

/// What the dialog for renaming holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CorrectionForm {
    pub series: String,
    pub volume: String,
    pub number: String,
    pub title: String,
}

impl BookDetails {
    pub(in crate::session) fn receive(&mut self) {
        self.about = self.about.take().or_else(|| self.task.take_result());
    }
}

impl CorrectionForm {
    fn of(entry: &Entry) -> Self {
        let naming = entry.naming.clone();
        Self { series: naming.series, volume: naming.volume, number: naming.number, title: naming.subtitle }
    }

    /// Only what differs from `shown` is a correction. Several books can only be given a series.
    fn apply(&self, shown: &Self, is_one_book: bool, correction: &mut Correction) {
        let typed = |text: &String| Some(text.trim().to_owned());
        if !self.series.trim().is_empty() && (self.series != shown.series || !is_one_book) {
            correction.series = typed(&self.series);
        }
        let fields = [
            (&mut correction.volume, &self.volume, &shown.volume),
            (&mut correction.number, &self.number, &shown.number),
            (&mut correction.title, &self.title, &shown.title),
        ];
        for (corrected, text, _) in fields.into_iter().filter(|(_, text, shown)| is_one_book && text != shown) {
            *corrected = typed(text);
        }
    }
}

impl<T> Home<T> {
    /// The shelves in the sidebar, from the top.
    pub fn shelves(&self) -> Vec<Shelf> {
        let lists = self.catalogue.lists.iter().cloned().map(Shelf::List);
        [Shelf::Front, Shelf::AllBooks, Shelf::Folders, Shelf::Favourites].into_iter().chain(lists).collect()
    }

    /// The one of those that the present shelf was reached from.
    pub fn top_shelf(&self) -> &Shelf {
        self.trail.first().map_or(&self.wish.shelf, |(wish, _)| &wish.shelf)
    }

    fn show(&mut self, shelf: Shelf) {
        self.trail.clear();
        self.look_at(Wish { shelf, search: String::new(), ..self.wish.clone() }, None);
    }

    fn chosen_entries(&self) -> Vec<Entry> {
        let mut met = HashSet::new();
        self.chosen_books().filter(|entry| met.insert(&entry.path)).cloned().collect()
    }

    fn change(&self, entries: Vec<Entry>, change: impl Fn(&Entry, &mut Record) + Send + 'static) {
        self.service.change(entries, Box::new(change));
    }

    fn toggle_favourite(&self) {
        let is_favourite = !self.chosen_books().all(|entry| entry.state.is_favourite);
        self.change(self.chosen_entries(), move |_, record| record.favourite = is_favourite);
    }

    fn mark(&self, status: Status) {
        self.change(self.chosen_entries(), move |_, record| record.mark(status));
    }

    /// What [`LibraryCommand::Remove`] does here, if anything.
    pub fn removal(&self) -> Option<&'static str> {
        match (self.view.tiles.get(self.cursor)?, &self.wish.shelf) {
            (Tile::Continuing(..), _) => Some("Remove from Continue reading"),
            _ if !self.wish.search.is_empty() => None,
            (Tile::Folder(_), Shelf::Folders) => Some("Remove from the library…"),
            (_, Shelf::List(_)) => Some("Remove from this list"),
            (_, Shelf::Favourites) => Some("Remove from the favourites"),
            _ => None,
        }
    }
}

impl<T: Send + 'static> Session<T> {
    fn home_mut(&mut self) -> &mut Home<T> {
        self.home.get_or_insert_with(|| Home::new(self.store.records.latest(), &self.host.wake))
    }

    pub(in crate::session) fn show_home(&mut self) {
        let home = self.home_mut();
        // What was just read has moved to the front.
        if home.wish.shelf == Shelf::Front && home.wish.search.is_empty() {
            home.look_at(home.wish.clone(), None);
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
        home.look_at(Wish { shelf: Shelf::Opened, ..Wish::default() }, None);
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
        let is_opened_beside_book = |home: &Home<T>| home.wish.shelf == Shelf::Opened && home.wish.search.is_empty();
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
            LibraryCommand::Correct => {
                let entries = home.chosen_entries();
                let form = entries.first().map(CorrectionForm::of).unwrap_or_default();
                self.show_dialog(Dialog::Correct(entries, form));
            }
            LibraryCommand::TypeCorrection(typed) => {
                if let Some(Dialog::Correct(_, form)) = self.dialog.as_mut().map(|open| &mut open.dialog) {
                    *form = typed;
                }
            }
            LibraryCommand::About => self.show_details(),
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
            LibraryCommand::Search(search) => home.look_at(Wish { search, ..home.wish.clone() }, None),
            LibraryCommand::SetFilter(filter) => home.look_at(Wish { filter, ..home.wish.clone() }, None),
            LibraryCommand::SetOrder(order) => home.look_at(Wish { order, ..home.wish.clone() }, None),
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

    fn choose(&mut self) {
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
        match (home.view.tiles.get(home.cursor).filter(|_| home.removal().is_some()), home.wish.shelf.clone()) {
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

    fn show_details(&mut self) {
        let library = self.store.records.latest().library;
        let Some(home) = &self.home else { return };
        let Some(tile) = home.view.tiles.get(home.cursor).cloned() else { return };
        let entries: Vec<_> = tile.books(&home.catalogue).map(|book| &home.catalogue.books[book]).collect();
        let Some(&entry) = entries.first() else { return };
        let counts = (entries.len(), entries.iter().filter(|entry| entry.state.status != Status::Read).count());
        let asked = entry.clone();
        let task = Task::spawn(&self.host.wake, move || library.about(&asked));
        let details = BookDetails { cover: home.cover_of(&tile), entry: entry.clone(), counts, about: None, task };
        self.show_dialog(Dialog::About(details.into()));
    }

    pub(in crate::session) fn answer_at_home(&mut self, dialog: Dialog, answer: Answer) {
        let home = self.home_mut();
        match (dialog, answer) {
            (Dialog::RemoveFolder(folder), Answer::Yes) => home.service.run(Job::Remove(folder)),
            (Dialog::About(_), Answer::Yes) => self.choose(),
            (Dialog::AddToList(entries), Answer::Text(name)) if !name.trim().is_empty() => {
                // A list is the same list in any case of letters.
                let known = home.catalogue.lists.iter().find(|list| list.to_lowercase() == name.trim().to_lowercase());
                let name = known.cloned().unwrap_or_else(|| name.trim().to_owned());
                self.notices.tell(format!("Added to {name}."));
                self.home_mut().change(entries, move |_, record| _ = record.lists.insert(name.clone()));
            }
            (Dialog::Correct(entries, form), Answer::Yes) => {
                let is_one_book = entries.len() == 1;
                // The shelf of a series follows it to its new name.
                if let (Shelf::Series(_), Some(first), false) = (&home.wish.shelf, entries.first(), is_one_book) {
                    let renamed = Correction { series: Some(form.series.clone()), ..Correction::default() };
                    home.wish.shelf = Shelf::Series(first.naming.clone().corrected(&renamed).series_key());
                }
                home.change(entries, move |entry, record| {
                    let correction = record.correction.get_or_insert_default();
                    form.apply(&CorrectionForm::of(entry), is_one_book, correction);
                    record.series = entry.naming.clone().corrected(correction).series_key();
                });
            }
            (Dialog::Correct(entries, _), Answer::No) => home.change(entries, |_, record| record.correction = None),
            _ => {}
        }
    }
}
