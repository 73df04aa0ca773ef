//! A grid of books: the recent ones, or those in a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::gallery::{self, Card};
use super::grid::{self, Cell, Grid};
use crate::book::{Name, PageId};
use crate::geometry;
use crate::loader::{Key, Kind, Loader, Pages, Urgency, Want, budget_bytes};
use crate::picture::PageImage;
use crate::render::{Texture, Uploader};
use crate::source;
use crate::store::{Library, Record, StoredPath};
use crate::work::Wake;

pub struct Shelf {
    pub title: String,
    pub grid: Grid,
    books: Vec<Book>,
    /// Only recent books can be taken off their shelf.
    pub is_recent: bool,
    loader: Loader<Texture>,
}

struct Book {
    /// Its cover's.
    id: PageId,
    path: PathBuf,
    title: String,
    progress: f32,
}

pub enum Choice {
    Open(PathBuf),
    Removed(PathBuf),
}

/// Each book's path, and its remembered manifest.
struct Covers(Vec<(PathBuf, Option<PathBuf>)>);

impl Pages for Covers {
    fn image(&self, page: PageId) -> Result<Box<dyn PageImage>, source::Error> {
        let (path, manifest) = &self.0[page.0];
        let volume = source::open(path, &source::Options { extent: source::Extent::Cover, ..Default::default() })?
            .into_book()?;
        let volume = manifest.as_ref().and_then(|manifest| volume.arranged_by(manifest).ok()).unwrap_or(volume);
        volume.image(volume.book.cover().ok_or(source::Error::NoPages)?.id)
    }
}

impl Shelf {
    pub fn of_recent(library: &Library, wake: &Wake) -> Self {
        let books = library.recent().into_iter().map(|record| (record.path.to_path(), Some(record))).collect();
        Self { is_recent: true, ..Self::new("Recent books".into(), books, wake) }
    }

    pub fn of_folder(folder: &Path, books: Vec<PathBuf>, library: &Library, wake: &Wake) -> Self {
        let records: std::collections::HashMap<_, _> =
            library.books.iter().map(|record| (&record.path, record)).collect();
        let books = books.into_iter().map(|path| (path.clone(), records.get(&StoredPath::new(&path)).copied()));
        Self::new(Name::of_file(folder).to_string(), books.collect(), wake)
    }

    fn new(title: String, books: Vec<(PathBuf, Option<&Record>)>, wake: &Wake) -> Self {
        let manifest = |record: Option<&Record>| record?.manifest.as_ref().map(StoredPath::to_path);
        let covers = Covers(books.iter().map(|(path, record)| (path.clone(), manifest(*record))).collect());
        let book = |(index, (path, record)): (usize, (PathBuf, Option<&Record>))| Book {
            id: PageId(index),
            title: record.map_or_else(|| source::container_title(&Name::of_file(&path)), |record| record.title.clone()),
            progress: record.map_or(0.0, Record::progress),
            path,
        };
        let loader = Loader::new(Arc::new(covers), Default::default(), wake);
        Self {
            title,
            grid: Grid::default(),
            books: books.into_iter().enumerate().map(book).collect(),
            is_recent: false,
            loader,
        }
    }

    /// With the cursor on this book, if it is there.
    pub fn at(mut self, book: Option<&Path>) -> Self {
        self.grid.cursor = self.books.iter().position(|own| Some(own.path.as_path()) == book).unwrap_or(0);
        self
    }

    pub fn chosen(&self) -> Option<Choice> {
        self.books.get(self.grid.cursor).map(|book| Choice::Open(book.path.clone()))
    }

    pub fn remove(&mut self, index: usize) -> Option<Choice> {
        (self.is_recent && index < self.books.len()).then(|| Choice::Removed(self.books.remove(index).path))
    }

    pub fn is_idle(&self) -> bool {
        self.loader.is_idle()
    }

    pub fn show(&mut self, ui: &mut Ui, canvas: &mut Canvas, viewport: Rect, uploader: &Uploader) -> Option<Choice> {
        self.loader.receive(|picture| uploader.upload(&picture.pixels));
        let cells = self.grid.begin(ui, canvas, viewport, self.books.len(), false);
        let mut hovered = None;
        let mut choice = None;
        let mut removed = None;
        for cell in &cells {
            let book = &self.books[cell.index];
            let response = ui.interact(
                cell.rect.shrink(8.0).intersect(viewport),
                ui.scope_id().with(("book", book.id)),
                Sense::CLICK,
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &book.title));
            let is_hovered = response.contains_pointer();
            hovered = hovered.or(is_hovered.then_some(cell.index));
            if response.on_hover_text(book.path.display().to_string()).clicked() {
                choice = Some(Choice::Open(book.path.clone()));
            }
            self.paint_card(ui, canvas, cell, is_hovered);
            if is_hovered && self.is_recent && viewport.contains_rect(cell.room()) {
                let spot = Rect::from_center_size(cell.room().right_top() + vec2(-6.0, 6.0), vec2(26.0, 26.0));
                let button =
                    ui.put(spot, super::controls::icon_button(Icon::X).frame_when_inactive(true).corner_radius(13));
                removed = removed
                    .or(super::controls::named(button, "Remove from the shelf", None).clicked().then_some(cell.index));
            }
        }
        if self.books.is_empty() {
            let place = (viewport.center(), Align2::CENTER_CENTER);
            canvas.label(
                ui,
                place,
                viewport.width(),
                "Drop a folder, comic archive or PDF here, or open one above.",
                FontId::proportional(15.0),
                canvas.palette.quiet_text,
            );
        }
        let bounds = gallery::bounds(grid::PICTURE, canvas.pixels_per_point);
        let want = |cell: &Cell| Want {
            key: Key { page: self.books[cell.index].id, kind: Kind::Card },
            bounds,
            is_draft: false,
            urgency: Urgency::Soon,
        };
        self.loader.want(cells.iter().map(want).collect(), bounds, budget_bytes(canvas.pixels(viewport).size()));
        self.grid.finish(ui, canvas, viewport, hovered);
        removed.and_then(|index| self.remove(index)).or(choice)
    }

    fn paint_card(&self, ui: &Ui, canvas: &mut Canvas, cell: &Cell, is_hovered: bool) {
        let book = &self.books[cell.index];
        let palette = canvas.palette;
        let frame = if cell.index == self.grid.cursor {
            Some(palette.accent)
        } else {
            is_hovered.then_some(palette.quiet_text)
        };
        let picture = canvas.card(&Card {
            room: cell.room(),
            texture: self.loader.get(book.id, Kind::Card),
            frame,
            opacity: 1.0,
        });
        self.grid.sparkler.paint(ui, canvas, cell.index, picture);
        canvas.failure_mark(ui, picture, self.loader.failure(book.id));
        canvas.label(
            ui,
            cell.caption(0),
            cell.rect.width() - 12.0,
            &book.title,
            FontId::proportional(12.5),
            palette.text,
        );
        if book.progress > 0.0 {
            let bar = canvas.pixels(Rect::from_center_size(cell.caption(1).0, vec2(0.7 * grid::PICTURE.x, 3.0)));
            canvas.block(bar, palette.hover);
            canvas.block(bar.part(geometry::Rect::new(Vec2::ZERO, Vec2::new(book.progress, 1.0))), palette.accent);
        }
    }
}
