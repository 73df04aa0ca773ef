//! The home screen: the library's books, what is being looked at among them, and the cursor.

mod commands;
mod covers;
mod dialogs;
mod navigation;
mod scanner;
mod service;
mod view;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Notices, Selecting, thumbnail_bounds};
use crate::book::{Bounds, Name, PageId};
use crate::library::{Catalogue, Condition, Entry, Latest};
use crate::loader::{Loader, Want, budget_bytes};
use crate::reader::Viewport;
use crate::source::Collection;
use crate::work::Wake;
pub use commands::LibraryCommand;
use covers::Covers;
pub use dialogs::{BookInfo, NameForm};
use service::{News, Service};
pub use view::{Filter, Order, Section, Shelf, ShelfQuery, Tile, View};

/// The home screen's state, which lasts while a book is read. `T` is what its covers become.
pub struct Home<T> {
    service: Service,
    catalogue: Arc<Catalogue>,
    is_loaded: bool,
    pub covers: Loader<T>,
    cover_sources: Arc<Covers>,
    query: ShelfQuery,
    /// The way back: each earlier shelf and search, with the tile that the cursor was on.
    trail: Vec<(ShelfQuery, Option<u64>)>,
    opened: Option<Collection>,
    view: View,
    cursor: usize,
    /// Where a selection that is extended starts.
    anchor: usize,
    /// The ids of the chosen tiles, if there are more than the one under the cursor.
    selection: HashSet<u64>,
    /// Counts the changes of shelf and search, after which the window scrolls anew.
    serial: u64,
    /// Whether the user has moved the cursor since then. Until they do, it stays on the first tile.
    has_moved: bool,
}

impl<T> Home<T> {
    pub(super) fn new(latest: Latest, wake: &Wake) -> Self {
        let cover_sources = Arc::new(Covers::new(latest.clone(), Arc::default()));
        Self {
            service: Service::start(latest, wake),
            catalogue: Arc::default(),
            is_loaded: false,
            covers: Loader::new(cover_sources.clone(), Default::default(), wake),
            cover_sources,
            query: ShelfQuery::default(),
            trail: Vec::new(),
            opened: None,
            view: View::default(),
            cursor: 0,
            anchor: 0,
            selection: HashSet::new(),
            serial: 0,
            has_moved: false,
        }
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn query(&self) -> &ShelfQuery {
        &self.query
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn is_selected(&self, tile: &Tile) -> bool {
        !self.selection.is_empty() && self.selection.contains(&tile.id(&self.catalogue))
    }

    pub fn selected_count(&self) -> usize {
        self.selection.len()
    }

    pub fn can_go_back(&self) -> bool {
        !self.query.search.is_empty() || self.query.shelf != Shelf::Front
    }

    /// The books read and to be read, while a scan has any.
    pub fn scan_progress(&self) -> Option<(usize, usize)> {
        self.service.progress()
    }

    /// The folder of books that is showing, if it is not in the library.
    pub fn addable_folder(&self) -> Option<&std::path::Path> {
        let folder = &self.opened.as_ref().filter(|_| self.query.shelf == Shelf::Opened && self.is_loaded)?.folder;
        (!self.catalogue.folders.iter().any(|own| folder.starts_with(own))).then_some(folder)
    }

    pub fn title(&self) -> String {
        let name_of = |folder| Name::of_file(folder).to_string();
        match &self.query.shelf {
            _ if !self.query.search.trim().is_empty() => "Search".into(),
            Shelf::Front => "Home".into(),
            Shelf::Continuing => "Continue reading".into(),
            Shelf::Added => "Recently added".into(),
            Shelf::AllBooks => "All books".into(),
            Shelf::Series(key) => {
                let first = self.view.tiles.first().and_then(|tile| tile.books(&self.catalogue).next());
                let any = || self.catalogue.books.iter().position(|entry| entry.series_key == *key);
                first.or_else(any).map(|book| self.catalogue.books[book].naming.series_label()).unwrap_or_default()
            }
            Shelf::Folders => "Folders".into(),
            Shelf::Folder(folder) => name_of(folder),
            Shelf::Favourites => "Favourites".into(),
            Shelf::List(name) => name.clone(),
            Shelf::Opened => self.opened.as_ref().map(|opened| name_of(&opened.folder)).unwrap_or_default(),
        }
    }

    /// What the loader knows a tile's picture by. A series shows its own, or else its first readable book's.
    pub fn cover_of(&self, tile: &Tile) -> Option<PageId> {
        let catalogue = &*self.catalogue;
        let series = if let &Tile::Series(series) = tile { Some(&catalogue.series[series]) } else { None };
        let books = || tile.books(catalogue).map(|book| &catalogue.books[book]);
        let entry = books().find(|entry| entry.condition == Condition::Sound).or_else(|| books().next())?;
        let poster = series.and_then(|series| catalogue.poster_id(series));
        Some(PageId(poster.unwrap_or_else(|| entry.cover_id()) as usize))
    }

    /// Call this once a book may have another cover. The old pictures stand in until the new ones come.
    pub(super) fn reload_covers(&mut self, latest: Latest, wake: &Wake) {
        self.cover_sources = Arc::new(Covers::new(latest, self.catalogue.clone()));
        let loader = Loader::new(self.cover_sources.clone(), Default::default(), wake);
        let earlier = std::mem::replace(&mut self.covers, loader);
        self.covers.inherit(earlier, Some);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.service.is_idle() && self.covers.is_idle()
    }

    /// Takes in what the threads have done.
    pub(super) fn advance(&mut self, notices: &mut Notices, upload: impl FnMut(&crate::picture::Picture) -> T) {
        self.covers.receive(upload);
        while let Some(news) = self.service.next_news() {
            match news {
                News::Catalogue(catalogue) => {
                    let at = self.cursor_id().filter(|_| self.has_moved);
                    self.cover_sources.set_catalogue(catalogue.clone());
                    self.catalogue = catalogue;
                    self.is_loaded = true;
                    self.rebuild(at);
                }
                News::Done(text) => notices.tell(text),
                News::Failed(text) => notices.warn(text),
            }
        }
    }

    /// A cover that shows in two places is loaded for the larger, or else each size would replace the other for ever.
    pub(super) fn request_covers(&mut self, mut wants: Vec<Want>, viewport: Viewport) {
        let mut rooms = HashMap::new();
        for want in &wants {
            let room = rooms.entry(want.key).or_insert(want.bounds.upright);
            *room = room.max(want.bounds.upright);
        }
        for want in &mut wants {
            want.bounds = Bounds::of(rooms[&want.key]);
        }
        self.covers.want(wants, thumbnail_bounds(viewport.pixels_per_point), budget_bytes(viewport.area.size()));
    }

    /// Has a scan wait, since a page is moving.
    pub(super) fn pause_scan(&self) {
        self.service.pause_scan();
    }

    fn cursor_id(&self) -> Option<u64> {
        self.view.tiles.get(self.cursor).map(|tile| tile.id(&self.catalogue))
    }

    /// The cursor goes to the tile with this id. If that is gone, it stays where it is.
    fn rebuild(&mut self, at: Option<u64>) {
        self.view = View::of(&self.catalogue, &self.query, self.opened.as_ref());
        let is_it = |tile: &Tile| Some(tile.id(&self.catalogue)) == at;
        // A book may be in two sections.
        let stays = at.is_none() || self.view.tiles.get(self.cursor).is_some_and(is_it);
        let found = if stays { None } else { self.view.tiles.iter().position(is_it) };
        self.cursor = found.unwrap_or(self.cursor).min(self.view.tiles.len().saturating_sub(1));
        self.anchor = self.anchor.min(self.view.tiles.len().saturating_sub(1));
    }

    fn set_query(&mut self, query: ShelfQuery, at: Option<u64>) {
        self.query = query;
        self.serial += 1;
        self.cursor = 0;
        self.has_moved = at.is_some();
        self.selection.clear();
        self.rebuild(at);
        self.anchor = self.cursor;
    }

    fn select(&mut self, tile: usize, how: Selecting) {
        let ids = |tiles: &[Tile]| tiles.iter().map(|tile| tile.id(&self.catalogue)).collect::<HashSet<_>>();
        if tile >= self.view.tiles.len() {
            return;
        }
        if how.toggles && self.selection.is_empty() && self.has_moved && self.cursor != tile {
            self.selection.extend(self.cursor_id());
        }
        self.cursor = tile;
        self.has_moved = true;
        self.anchor = if how.extends { self.anchor } else { tile };
        let range = ids(&self.view.tiles[self.anchor.min(tile)..=self.anchor.max(tile)]);
        self.selection = match how {
            Selecting { toggles: true, .. } => &self.selection ^ &range,
            Selecting { extends: true, .. } => range,
            Selecting { .. } => HashSet::new(),
        };
    }

    /// The selected tiles, or else the one under the cursor.
    pub fn chosen_tiles(&self) -> Vec<&Tile> {
        if self.selection.is_empty() {
            return self.view.tiles.get(self.cursor).into_iter().collect();
        }
        self.view.tiles.iter().filter(|tile| self.is_selected(tile)).collect()
    }

    /// The books of those tiles. One that is in two of them comes twice.
    pub fn chosen_books(&self) -> impl Iterator<Item = &Entry> {
        self.chosen_tiles()
            .into_iter()
            .flat_map(|tile| tile.books(&self.catalogue))
            .map(|book| &self.catalogue.books[book])
    }
}
