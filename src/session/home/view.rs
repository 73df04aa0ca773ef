//! Which tiles the home screen shows, in which sections.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::book::{Name, order};
use crate::library::naming::fold;
use crate::library::{Catalogue, Entry, Query, Status, StoredPath};
use crate::source::Collection;

/// The most tiles of a section that has one row.
const LONGEST_ROW: usize = 24;

/// A part of the library.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shelf {
    #[default]
    Front,
    Continuing,
    Added,
    AllBooks,
    /// By its key.
    Series(String),
    Folders,
    Folder(PathBuf),
    Favourites,
    List(String),
    /// The folder of books that was last opened, in the library or not.
    Opened,
}

/// Which books are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    /// All that are not finished.
    Unread,
    Reading,
    Read,
    /// Added, or last read, in the past 30 days.
    AddedLately,
    ReadLately,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Name,
    Added,
    LastRead,
    MostUnread,
}

/// One thing to choose. Numbers are indices in the catalogue.
#[derive(Clone, Debug)]
pub enum Tile {
    Book(usize),
    /// A book to go on with, and the one whose reading put it there.
    Continuing(usize, usize),
    Series(usize),
    Folder(Box<FolderTile>),
}

#[derive(Clone, Debug)]
pub struct FolderTile {
    pub path: PathBuf,
    pub books: Vec<usize>,
    pub unread: usize,
}

/// A run of tiles under one heading.
pub struct Section {
    pub title: &'static str,
    pub tiles: Range<usize>,
    /// A section of one row, which shows as many tiles as fit, leads on to this shelf.
    pub more: Option<Shelf>,
}

/// What the user has asked to see.
#[derive(Clone, Default)]
pub struct ShelfQuery {
    pub shelf: Shelf,
    pub search: String,
    pub filter: Filter,
    pub order: Order,
}

#[derive(Default)]
pub struct View {
    pub tiles: Vec<Tile>,
    pub sections: Vec<Section>,
}

impl Filter {
    fn passes(self, entry: &Entry, now_ms: u64) -> bool {
        const LATELY_MS: u64 = 30 * 24 * 3600 * 1000;
        match self {
            Self::All => true,
            Self::Unread => entry.state.status != Status::Read,
            Self::Reading => entry.state.status == Status::Reading,
            Self::Read => entry.state.status == Status::Read,
            Self::AddedLately => entry.added + LATELY_MS > now_ms,
            Self::ReadLately => entry.state.opened + LATELY_MS > now_ms,
        }
    }
}

impl Tile {
    /// The indices of its books.
    pub fn books<'a>(&'a self, catalogue: &Catalogue) -> impl Iterator<Item = usize> + use<'a> {
        let (run, listed) = match self {
            &Self::Book(book) | &Self::Continuing(book, _) => (book..book + 1, &[][..]),
            &Self::Series(series) => (catalogue.series[series].books.clone(), &[][..]),
            Self::Folder(folder) => (0..0, &folder.books[..]),
        };
        run.chain(listed.iter().copied())
    }

    /// A number that is the same in the next catalogue.
    pub fn id(&self, catalogue: &Catalogue) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        std::mem::discriminant(self).hash(&mut hasher);
        match self {
            &Self::Book(book) | &Self::Continuing(book, _) => catalogue.books[book].path.hash(&mut hasher),
            &Self::Series(series) => catalogue.books[catalogue.series[series].books.start].series_key.hash(&mut hasher),
            Self::Folder(folder) => folder.path.hash(&mut hasher),
        }
        hasher.finish()
    }
}

impl FolderTile {
    fn tile(catalogue: &Catalogue, path: PathBuf, books: Vec<usize>) -> Tile {
        let unread = books.iter().filter(|&&book| catalogue.books[book].state.status != Status::Read).count();
        Tile::Folder(Self { path, books, unread }.into())
    }
}

struct Builder<'a> {
    catalogue: &'a Catalogue,
    query: &'a ShelfQuery,
    now_ms: u64,
    view: View,
}

impl View {
    pub fn of(catalogue: &Catalogue, query: &ShelfQuery, opened: Option<&Collection>) -> Self {
        let mut builder = Builder { catalogue, query, now_ms: crate::library::now_ms(), view: Self::default() };
        let words = Query::new(&query.search);
        let books = |is_wanted: &dyn Fn(&Entry) -> bool| -> Vec<_> {
            catalogue
                .books
                .iter()
                .enumerate()
                .filter(|(_, entry)| is_wanted(entry))
                .map(|(book, _)| Tile::Book(book))
                .collect()
        };
        match &query.shelf {
            _ if !words.is_empty() => builder.found(&words),
            Shelf::Front => builder.front(),
            Shelf::Continuing => builder.add("", continuing(catalogue)),
            Shelf::Added => builder.add("", latest_added(catalogue).into_iter().map(Tile::Book).collect()),
            Shelf::AllBooks => builder.add("", books(&|entry| entry.is_in_library)),
            Shelf::Series(key) => builder.add("", books(&|entry| entry.is_in_library && entry.series_key == *key)),
            Shelf::Favourites => builder.add("", books(&|entry| entry.state.is_favourite)),
            Shelf::List(name) => builder.add("", books(&|entry| entry.state.lists.contains(name))),
            Shelf::Folders => {
                let tile = |folder: &PathBuf| {
                    FolderTile::tile(catalogue, folder.clone(), beneath(catalogue, folder).map(|it| it.0).collect())
                };
                builder.add("", catalogue.folders.iter().map(tile).collect());
            }
            Shelf::Folder(folder) => builder.folder(folder),
            Shelf::Opened => {
                let places: HashMap<_, _> = catalogue
                    .books
                    .iter()
                    .enumerate()
                    .map(|(book, entry)| (entry.first_page.as_ref().unwrap_or(&entry.path), book))
                    .collect();
                let paths = opened.iter().flat_map(|collection| &collection.books);
                builder.add(
                    "",
                    paths.filter_map(|path| places.get(&StoredPath::new(path))).map(|&book| Tile::Book(book)).collect(),
                );
            }
        }
        builder.view
    }
}

fn continuing(catalogue: &Catalogue) -> Vec<Tile> {
    catalogue.continuing().into_iter().map(|(book, cause)| Tile::Continuing(book, cause)).collect()
}

/// Books that were added together keep their order.
fn latest_added(catalogue: &Catalogue) -> Vec<usize> {
    let mut books: Vec<_> = (0..catalogue.series.last().map_or(0, |series| series.books.end)).collect();
    books.sort_by_key(|&book| std::cmp::Reverse(catalogue.books[book].added));
    books
}

/// The library's books beneath a folder, each with the rest of its stored path.
fn beneath<'a>(catalogue: &'a Catalogue, folder: &Path) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    let prefix = StoredPath::new(folder).as_str().trim_end_matches(std::path::is_separator).to_owned();
    let books = catalogue.books.iter().enumerate().filter(|(_, entry)| entry.is_in_library);
    books.filter_map(move |(book, entry)| match entry.path.as_str().strip_prefix(&prefix)? {
        "" => Some((book, "")),
        rest => Some((book, rest.strip_prefix(std::path::is_separator)?)),
    })
}

impl Builder<'_> {
    /// Adds a section of those tiles that pass the filter, in the order that was asked for.
    fn add(&mut self, title: &'static str, mut tiles: Vec<Tile>) {
        let catalogue = self.catalogue;
        let filter = self.query.filter;
        let entries = |tile: &Tile| tile.books(catalogue).map(|book| &catalogue.books[book]).collect::<Vec<_>>();
        match filter {
            Filter::All => {}
            Filter::Read => tiles
                .retain(|tile| tile.books(catalogue).all(|book| filter.passes(&catalogue.books[book], self.now_ms))),
            _ => tiles
                .retain(|tile| tile.books(catalogue).any(|book| filter.passes(&catalogue.books[book], self.now_ms))),
        }
        let rank = |tile: &Tile| match self.query.order {
            Order::Name => 0,
            Order::Added => entries(tile).iter().map(|entry| entry.added).max().unwrap_or(0),
            Order::LastRead => entries(tile).iter().map(|entry| entry.state.opened).max().unwrap_or(0),
            Order::MostUnread => entries(tile).iter().filter(|entry| entry.state.status != Status::Read).count() as u64,
        };
        if self.query.order != Order::Name {
            tiles.sort_by_cached_key(|tile| std::cmp::Reverse(rank(tile)));
        }
        self.push(title, tiles, None);
    }

    fn push(&mut self, title: &'static str, mut tiles: Vec<Tile>, more: Option<Shelf>) {
        tiles.truncate(if more.is_some() { LONGEST_ROW } else { usize::MAX });
        if !tiles.is_empty() {
            let start = self.view.tiles.len();
            self.view.sections.push(Section { title, tiles: start..start + tiles.len(), more });
            self.view.tiles.extend(tiles);
        }
    }

    fn front(&mut self) {
        let catalogue = self.catalogue;
        if self.query.filter == Filter::All {
            // Someone who has no library sees all that they were reading.
            self.push(
                "Continue reading",
                continuing(catalogue),
                (!catalogue.series.is_empty()).then_some(Shelf::Continuing),
            );
            // One of each series, or a long one would fill the row.
            let mut met = std::collections::HashSet::new();
            let latest =
                latest_added(catalogue).into_iter().filter(|&book| met.insert(&catalogue.books[book].series_key));
            let is_worth_a_row = catalogue.series.len() > 1;
            self.push(
                "Recently added",
                latest.take(LONGEST_ROW).filter(|_| is_worth_a_row).map(Tile::Book).collect(),
                Some(Shelf::Added),
            );
        }
        self.add("All series", (0..catalogue.series.len()).map(Tile::Series).collect());
    }

    fn found(&mut self, query: &Query) {
        let catalogue = self.catalogue;
        let is_found = |&index: &usize| {
            let books = &catalogue.series[index].books;
            let first = &catalogue.books[books.start];
            books.len() > 1 && query.finds(&first.words) && query.finds(&fold(&first.naming.series))
        };
        self.add("Series", (0..catalogue.series.len()).filter(is_found).take(LONGEST_ROW).map(Tile::Series).collect());
        self.add(
            "Books",
            (0..catalogue.books.len())
                .filter(|&book| query.finds(&catalogue.books[book].words))
                .map(Tile::Book)
                .collect(),
        );
    }

    fn folder(&mut self, folder: &Path) {
        let mut inner: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut own = Vec::new();
        for (book, rest) in beneath(self.catalogue, folder) {
            match rest.split_once(std::path::is_separator) {
                Some((name, _)) => inner.entry(name).or_default().push(book),
                None => own.push(Tile::Book(book)),
            }
        }
        let mut inner: Vec<_> = inner
            .into_iter()
            .map(|(name, books)| (folder.join(StoredPath::from_stored(name.into()).to_path()), books))
            .collect();
        inner.sort_by_cached_key(|(path, _)| order::sort_key(&Name::of_file(path).join(&"page".into())));
        let titles = if inner.is_empty() || own.is_empty() { ["", ""] } else { ["Folders", "Books"] };
        self.add(
            titles[0],
            inner.into_iter().map(|(path, books)| FolderTile::tile(self.catalogue, path, books)).collect(),
        );
        self.add(titles[1], own);
    }
}
