//! A list of books with their covers: the recent ones, or those of a collection.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::thumbnail_bounds;
use crate::book::{Name, PageId};
use crate::library::{Library, Record, StoredPath};
use crate::loader::{Loader, Pages, Want, budget_bytes};
use crate::picture::{self, PageImage};
use crate::reader::Viewport;
use crate::source::{self, Collection, Extent, Options};
use crate::work::{Cancel, Wake};

/// The books that a shelf shows. `T` is what their covers become.
pub struct Shelf<T> {
    pub title: String,
    pub books: Vec<ShelfBook>,
    /// Only recent books can be taken off their shelf.
    pub is_recent: bool,
    pub covers: Loader<T>,
    cursor: usize,
}

/// One book on a shelf.
pub struct ShelfBook {
    /// What the shelf's loader knows its cover by.
    pub cover: PageId,
    pub path: PathBuf,
    pub title: String,
    /// How much has been read, from 0 to 1.
    pub progress: f32,
}

/// Each book's path, and its remembered manifest.
struct Covers(Vec<(PathBuf, Option<PathBuf>)>);

impl Pages for Covers {
    fn image(&self, page: PageId, cancel: &Cancel) -> Result<Box<dyn PageImage>, source::Error> {
        let (path, manifest) = &self.0[page.0];
        let extent = if manifest.is_some() { Extent::Whole } else { Extent::Cover };
        let mut book = source::open(path, &Options { extent, cancel: cancel.clone(), password: None })?.into_book()?;
        if let Some(manifest) = manifest {
            book = book.arranged_by(manifest);
        }
        book.image(book.book.cover().ok_or(source::Error::NoPages)?.id)
    }
}

/// A book's title as far as its path tells. Loose pages are named by the first of them.
fn title_of(path: &Path) -> String {
    let name = Name::of_file(path);
    match name.extension() {
        extension if source::CONTAINER_EXTENSIONS.contains(&extension.as_str()) => source::container_title(&name),
        extension if picture::is_extension(&extension) => Name::of_file(path.parent().unwrap_or(path)).to_string(),
        _ => name.to_string(),
    }
}

impl<T> Shelf<T> {
    pub(super) fn of_recent(library: &Library, wake: &Wake) -> Self {
        let books = library.recent().into_iter().map(|record| (record.path.to_path(), Some(record))).collect();
        Self { is_recent: true, ..Self::new("Recent books".into(), books, wake) }
    }

    pub(super) fn of_collection(collection: &Collection, library: &Library, wake: &Wake) -> Self {
        let records: HashMap<_, _> = library.books.iter().map(|record| (&record.path, record)).collect();
        let books = collection.books.iter().map(|path| (path.clone(), records.get(&StoredPath::new(path)).copied()));
        Self::new(Name::of_file(&collection.folder).to_string(), books.collect(), wake)
    }

    fn new(title: String, books: Vec<(PathBuf, Option<&Record>)>, wake: &Wake) -> Self {
        let manifest = |record: Option<&Record>| record?.manifest.as_ref().map(StoredPath::to_path);
        let covers = Covers(books.iter().map(|(path, record)| (path.clone(), manifest(*record))).collect());
        let book = |(index, (path, record)): (usize, (PathBuf, Option<&Record>))| ShelfBook {
            cover: PageId(index),
            title: record.map_or_else(|| title_of(&path), |record| crate::display::shortened(&record.title).into()),
            progress: record.map_or(0.0, Record::progress),
            path,
        };
        Self {
            title,
            books: books.into_iter().enumerate().map(book).collect(),
            is_recent: false,
            covers: Loader::new(Arc::new(covers), Default::default(), wake),
            cursor: 0,
        }
    }

    pub fn cursor(&self) -> usize {
        self.cursor.min(self.books.len().saturating_sub(1))
    }

    pub(super) fn set_cursor(&mut self, cell: usize) {
        self.cursor = cell;
    }

    pub(super) fn chosen(&self) -> Option<&Path> {
        self.books.get(self.cursor()).map(|book| &*book.path)
    }

    /// Returns the path of the book that was taken off.
    pub(super) fn remove(&mut self, cell: usize) -> Option<PathBuf> {
        (self.is_recent && cell < self.books.len()).then(|| self.books.remove(cell).path)
    }

    pub(super) fn request_covers(&mut self, wants: Vec<Want>, viewport: Viewport) {
        let thumbnail = thumbnail_bounds(viewport.pixels_per_point);
        self.covers.want(wants, thumbnail, budget_bytes(viewport.area.size()));
    }
}
