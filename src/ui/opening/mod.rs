//! One book's thread: it opens the book, and reads it again whenever its folder changes.

mod identity;
mod resume;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::reading::Reading;
use crate::book::Book;
use crate::reader::Viewport;
use crate::source::{self, Extent, OpenBook, Opened, Options};
use crate::store::{Library, PageHash, StoredPath};
use crate::work::{self, Wake};
pub use resume::Overrides;
use resume::Resumption;
use watch::{Signal, Watch};

#[derive(Clone, Default)]
pub struct Request {
    /// `None` is the sample book.
    pub path: Option<PathBuf>,
    pub password: Option<String>,
    pub overrides: Overrides,
    /// A temporary manifest to take up as changes that are not saved yet.
    pub unsaved: Option<PathBuf>,
}

/// Why a path gave no book.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is a shelf")]
    Collection(Vec<PathBuf>),
    #[error(transparent)]
    Error(#[from] source::Error),
    #[error(transparent)]
    Panicked(#[from] work::Panicked),
}

pub enum News {
    /// The first pages of a book that is still being listed.
    Preview(Box<Reading>),
    Opened(Box<Reading>),
    Failed(Refusal),
    /// What was put off so as not to delay the first page.
    Details {
        marks: Vec<PageHash>,
        neighbours: [Option<PathBuf>; 2],
    },
    /// The book as it was on disk after this many saves.
    Changed {
        saves: u32,
        volume: Result<Arc<OpenBook>, source::Error>,
    },
}

/// The thread ends when this is dropped.
pub struct Opening {
    pub request: Request,
    news: mpsc::Receiver<News>,
    signals: mpsc::Sender<Signal>,
    saves: u32,
}

impl Opening {
    pub fn start(
        request: Request,
        library: impl FnOnce() -> Library + Send + 'static,
        viewport: Viewport,
        wake: Wake,
    ) -> Self {
        let (outbox, news) = mpsc::channel();
        let (watch, signals) = Watch::new();
        let opener = Opener { request: request.clone(), viewport, wake, outbox };
        thread::spawn(move || opener.run(library(), watch));
        Self { request, news, signals, saves: 0 }
    }

    pub fn next(&self) -> Option<News> {
        self.news.try_iter().find(|news| {
            // Taking it would bring back the arrangement from before the save.
            let is_outdated = matches!(news, News::Changed { saves, .. } if *saves < self.saves);
            if is_outdated {
                self.read_again();
            }
            !is_outdated
        })
    }

    /// From now on this manifest rules the book.
    pub fn note_save(&mut self, manifest: PathBuf) {
        self.saves += 1;
        self.signal(Signal::Saved(manifest));
    }

    pub fn read_again(&self) {
        self.signal(Signal::Touched(vec![PathBuf::new()]));
    }

    fn signal(&self, signal: Signal) {
        // The thread of a book that failed to open is gone.
        let _ = self.signals.send(signal);
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.signal(Signal::Closed);
    }
}

struct Opener {
    request: Request,
    viewport: Viewport,
    wake: Wake,
    outbox: mpsc::Sender<News>,
}

impl Opener {
    fn tell(&self, news: News) {
        let is_pressing = !matches!(news, News::Details { .. });
        if self.outbox.send(news).is_ok() {
            (self.wake)(if is_pressing { Duration::ZERO } else { Duration::from_millis(250) });
        }
    }

    fn run(self, library: Library, mut watch: Watch) {
        let (volume, remembered) = match work::contain(|| self.open_at_its_place(library)) {
            Ok(opened) => opened,
            Err(error) => return self.tell(News::Failed(error)),
        };
        work::yield_to_the_window();
        let _watcher = watch.start(&volume.location);
        self.tell(News::Details {
            marks: identity::marks(&volume),
            neighbours: volume.location.path().map(neighbours).unwrap_or_default(),
        });
        drop(volume);

        while watch.wait_for_change() {
            let manifest = watch.saved_manifest().or(remembered.as_deref());
            let volume = work::contain(|| {
                let volume = self.open(Extent::Whole)?.into_book()?;
                // The folder's own manifest has had its say, and may have been deleted on purpose.
                let is_own = !volume.manifest.as_ref().is_some_and(|it| it.was_named)
                    && volume.location.own_manifest().as_deref() == manifest;
                Ok(ruled_by(volume, manifest.filter(|_| !is_own)))
            });
            self.tell(News::Changed { saves: watch.saves(), volume });
        }
    }

    /// Also returns the manifest that the library has for the book.
    fn open_at_its_place(&self, library: Library) -> Result<(Arc<OpenBook>, Option<PathBuf>), Refusal> {
        let preview = |volume: OpenBook| {
            let record = identity::at_path(&library, &volume);
            let resumption = Resumption::new(Arc::new(volume), record, self.request.overrides);
            // Otherwise the reader would be shown a page that is not theirs, and might read on from it.
            if resumption.has_its_page() {
                self.tell(News::Preview(self.reading(resumption)));
            }
        };
        let volume = match self.open(Extent::Cover) {
            Ok(Opened::Collection(collection)) => return Err(Refusal::Collection(collection.books)),
            Ok(Opened::Book(volume)) if volume.is_whole() => *volume,
            first => {
                if let Ok(Opened::Book(volume)) = first {
                    preview(*volume);
                }
                self.open(Extent::Whole)?.into_book()?
            }
        };
        volume.unpack_ahead();
        let record = identity::recognise(&library, &volume);
        let manifest = record
            .manifest
            .as_ref()
            .map(StoredPath::to_path)
            .filter(|_| !volume.manifest.as_ref().is_some_and(|it| it.was_named));
        let volume = ruled_by(volume, manifest.as_deref());
        let (volume, unsaved) = self.with_unsaved_changes(volume);
        let mut reading = self.reading(Resumption::new(volume.clone(), record, self.request.overrides));
        if let Some(book) = unsaved {
            reading.edit(|editor| editor.change(|saved| *saved = book));
        }
        self.tell(News::Opened(reading));
        Ok((volume, manifest))
    }

    /// The volume gains the placeholders and repeats that the changed book names.
    fn with_unsaved_changes(&self, volume: Arc<OpenBook>) -> (Arc<OpenBook>, Option<Book>) {
        let Some(path) = &self.request.unsaved else { return (volume, None) };
        let Ok(mut changed) = volume.arranged_by(path) else { return (volume, None) };
        // A file that stays behind in the temporary folder does no harm.
        let _ = std::fs::remove_file(path);
        let book = std::mem::replace(&mut changed.book, volume.book.clone());
        changed.manifest.clone_from(&volume.manifest);
        (Arc::new(changed), Some(book))
    }

    fn open(&self, extent: Extent) -> Result<Opened, source::Error> {
        let options = Options { password: self.request.password.clone(), extent, ..Options::default() };
        self.request.path.as_ref().map_or_else(source::open_sample, |path| source::open(path, &options))
    }

    fn reading(&self, resumption: Resumption) -> Box<Reading> {
        let mut reading = Box::new(resumption.into_reading(self.viewport, self.wake.clone()));
        // At launch this starts the first decode while the window is still being made.
        reading.load(Some(&reading.reader.page_layout()));
        reading
    }
}

fn ruled_by(mut volume: OpenBook, manifest: Option<&Path>) -> Arc<OpenBook> {
    if let Some(path) = manifest.filter(|&path| volume.manifest.as_ref().is_none_or(|ruler| ruler.path != path)) {
        match volume.arranged_by(path) {
            Ok(ruled) => volume = ruled,
            Err(error) => volume.manifest_error = Some(error.within(path.display())),
        }
    }
    Arc::new(volume)
}

/// The volumes before and after a book: its siblings of the same kind.
fn neighbours(book: &Path) -> [Option<PathBuf>; 2] {
    let mut siblings = book.parent().map(source::books_in).unwrap_or_default();
    siblings.retain(|sibling| sibling.is_dir() == book.is_dir());
    let index = siblings.iter().position(|sibling| sibling == book);
    [-1, 1].map(|step| siblings.get(index?.checked_add_signed(step)?).cloned())
}
