//! Opening a book off the window's thread, finding its place, and watching its folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};

use super::reading::{Memory, Reading};
use crate::book::{Direction, Layout, Mode, Name, PageId, Shape};
use crate::loader::Wake;
use crate::picture::treat::Treatment;
use crate::reader::{Spot, Surroundings};
use crate::source::{self, Location, Options, Volume};
use crate::store::{Library, Mark, Record, StoredPath};

/// A folder is read again once it has been still for this long.
const SETTLE: Duration = Duration::from_millis(400);
const MARKED_PAGES: usize = 3;
/// How many pages' headers decide whether a book is a webtoon, and the size of its paper.
const SAMPLED_PAGES: usize = 3;

/// What flags ask for. They win for one run, and are not remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// From 0.
    pub page: Option<usize>,
    pub layout: Option<Layout>,
    pub direction: Option<Direction>,
}

#[derive(Clone, Default)]
pub struct Request {
    /// `None` is the sample book.
    pub path: Option<PathBuf>,
    pub password: Option<String>,
    pub overrides: Overrides,
}

pub enum News {
    /// The first pages of a book that is still being listed.
    Preview(Box<Reading>),
    Opened(Box<Reading>),
    Failed(source::Error),
    /// What was put off so as not to delay the first page.
    Details {
        marks: Vec<Mark>,
        neighbours: [Option<PathBuf>; 2],
    },
    Changed(Result<Arc<Volume>, source::Error>),
}

/// One book's thread. It ends when this is dropped.
pub struct Opening {
    pub request: Request,
    news: mpsc::Receiver<News>,
    signals: mpsc::Sender<Signal>,
}

enum Signal {
    FolderChanged,
    Closed,
}

impl Opening {
    pub fn start(
        request: Request,
        library: impl Fn() -> Library + Send + 'static,
        surroundings: Surroundings,
        wake: Wake,
    ) -> Self {
        let ((outbox, news), (signals, inbox)) = (mpsc::channel(), mpsc::channel());
        let (own_request, own_signals) = (request.clone(), signals.clone());
        thread::spawn(move || {
            Opener { request: own_request, library: Box::new(library), surroundings, wake, outbox }
                .run(own_signals, &inbox)
        });
        Self { request, news, signals }
    }

    pub fn next(&self) -> Option<News> {
        self.news.try_recv().ok()
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        // The thread may be gone already.
        let _ = self.signals.send(Signal::Closed);
    }
}

struct Opener {
    request: Request,
    /// Asked again at each reading of the folder, since a manifest may have been saved meanwhile.
    library: Box<dyn Fn() -> Library>,
    surroundings: Surroundings,
    wake: Wake,
    outbox: mpsc::Sender<News>,
}

fn stored_path(volume: &Volume) -> StoredPath {
    volume.location.path().map(StoredPath::new).unwrap_or_default()
}

impl Opener {
    fn tell(&self, news: News) {
        let is_pressing = !matches!(news, News::Details { .. });
        if self.outbox.send(news).is_ok() {
            (self.wake)(if is_pressing { Duration::ZERO } else { Duration::from_millis(250) });
        }
    }

    fn run(self, signals: mpsc::Sender<Signal>, inbox: &mpsc::Receiver<Signal>) {
        let preview = |volume: Volume| {
            let record = (self.library)().get(&stored_path(&volume)).cloned().unwrap_or_else(|| new_record(&volume));
            self.tell(News::Preview(self.reading(Arc::new(volume), record)));
        };
        let (volume, record) = match self.open(Some(&preview)) {
            Ok(opened) => opened,
            Err(error) => return self.tell(News::Failed(error)),
        };
        self.tell(News::Opened(self.reading(volume.clone(), record)));
        crate::work::yield_to_the_window();
        let _watcher = watch(&volume.location, signals);
        self.tell(News::Details {
            marks: marks(&volume),
            neighbours: volume.location.path().map(neighbours).unwrap_or_default(),
        });
        drop(volume);

        while let Ok(Signal::FolderChanged) = inbox.recv() {
            while let Ok(signal) = inbox.recv_timeout(SETTLE) {
                if matches!(signal, Signal::Closed) {
                    return;
                }
            }
            self.tell(News::Changed(self.open(None).map(|(volume, _)| volume)));
        }
    }

    fn open(&self, preview: Option<&dyn Fn(Volume)>) -> Result<(Arc<Volume>, Record), source::Error> {
        let options = Options { password: self.request.password.as_deref(), preview };
        let mut volume =
            self.request.path.as_ref().map_or_else(source::open_sample, |path| source::open(path, options))?;
        let record = recognise(&(self.library)(), &volume).cloned().unwrap_or_else(|| new_record(&volume));
        let is_named_by_manifest = self.request.path.as_deref().and_then(Path::file_name)
            == volume.manifest_path.as_deref().and_then(Path::file_name);
        if let Some(path) = record.manifest.as_ref().map(StoredPath::to_path).filter(|_| !is_named_by_manifest) {
            match source::rule_by(&volume, &path) {
                Ok(ruled) => volume = ruled,
                Err(error) => volume.manifest_fault = Some(error.within(path.display())),
            }
        }
        Ok((Arc::new(volume), record))
    }

    fn reading(&self, volume: Arc<Volume>, record: Record) -> Box<Reading> {
        let Overrides { page, layout, direction } = self.request.overrides;
        let find = |is_it: &dyn Fn(&crate::book::Page) -> bool| volume.book.shown().position(is_it);
        let asked = page.or_else(|| find(&|page| Some(page.id) == volume.start)).map(|page| Spot { page, share: 0.0 });
        let saved = record.place.as_ref().map(|place| {
            let name = Name::from_href(&place.page);
            Spot {
                page: find(&|page| Some(&page.name) == name.as_ref()).unwrap_or(place.index),
                share: place.share.clamp(0.0, 1.0),
            }
        });

        let treatment = Treatment { quarter_turns: record.quarter_turns, trims_margins: false };
        let shape_of = |id: PageId| Some((id, Shape::of(treatment.turned(volume.header(id).ok()?.size))));
        let sampled = if layout.or(record.layout).is_none_or(|it| it == Layout::Spread) { SAMPLED_PAGES } else { 0 };
        let shapes: Vec<_> = volume.book.shown().take(sampled).filter_map(|page| shape_of(page.id)).collect();
        let is_webtoon = 2 * shapes.iter().filter(|(_, shape)| shape.is_tall()).count() >= shapes.len().max(1);
        let metadata = &volume.book.metadata;
        let own = record.mode(
            if metadata.is_scrolled.unwrap_or(is_webtoon) { Layout::Scroll } else { Layout::Spread },
            metadata.direction,
        );
        let mode = Mode { layout: layout.unwrap_or(own.layout), direction: direction.unwrap_or(own.direction), ..own };

        let (memory, start) = (Memory::new(stored_path(&volume), record), (mode, asked.or(saved).unwrap_or_default()));
        let mut reading = Box::new(Reading::new(volume, memory, start, self.surroundings, self.wake.clone()));
        reading.learn_shapes(shapes);
        // At launch this starts the first decode while the window is still being made.
        reading.load(Some(&reading.reader.tableau()));
        reading
    }
}

fn new_record(volume: &Volume) -> Record {
    Record { path: stored_path(volume), ..Record::default() }
}

fn recognise<'a>(library: &'a Library, volume: &Volume) -> Option<&'a Record> {
    let (mut ids, mut hashes) = (None, HashMap::new());
    library.recognise(&stored_path(volume), |mark| {
        let ids: &HashMap<_, _> =
            ids.get_or_insert_with(|| volume.book.pages.iter().map(|page| (&page.name, page.id)).collect());
        let id = Name::from_href(&mark.page).and_then(|name| ids.get(&name).copied());
        id.is_some_and(|id| hashes.entry(id).or_insert_with(|| sha256(volume, id)).as_ref() == Some(&mark.sha256))
    })
}

fn sha256(volume: &Volume, page: PageId) -> Option<String> {
    volume.facts(page).ok()?.sha256
}

fn marks(volume: &Volume) -> Vec<Mark> {
    let pages = volume.book.shown().take(if volume.location == Location::Sample { 0 } else { MARKED_PAGES });
    pages.filter_map(|page| Some(Mark { page: page.name.href(), sha256: sha256(volume, page.id)? })).collect()
}

/// The volumes before and after a book: its siblings of the same kind.
fn neighbours(book: &Path) -> [Option<PathBuf>; 2] {
    let mut siblings = book.parent().map(source::books_in).unwrap_or_default();
    siblings.retain(|sibling| sibling.is_dir() == book.is_dir());
    let index = siblings.iter().position(|sibling| sibling == book);
    [-1, 1].map(|step| siblings.get(index?.checked_add_signed(step)?).cloned())
}

/// Where a folder cannot be watched, its book simply stays as it was opened.
fn watch(location: &Location, signals: mpsc::Sender<Signal>) -> Option<impl Watcher + use<>> {
    let Location::Folder { path, has_subfolders } = location else { return None };
    let on_event = move |event: notify::Result<notify::Event>| {
        // Riffle's own reading shows up as events too.
        let is_change =
            |kind| !matches!(kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
        let matters = |path: &PathBuf| !Name::of_file(path).is_clutter();
        if event.is_ok_and(|event| is_change(event.kind) && event.paths.iter().any(matters)) {
            // Nobody listens once the book is closed.
            let _ = signals.send(Signal::FolderChanged);
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    watcher.watch(path, if *has_subfolders { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }).ok()?;
    Some(watcher)
}
