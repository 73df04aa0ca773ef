//! One thing to write from the open book, and the writing of it on a thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Write;
use super::switching::Departure;
use crate::book::{Book, Page, Problem};
use crate::export::{self, Depth, Edition, Losses, Overwrite, Reduction, Target};
use crate::library::{Library, StoredPath};
use crate::picture::Picture;
use crate::picture::treat::Treatment;
use crate::source::{ContentHash, Location};
use crate::words::BookText;
use crate::work::{self, Progress};

/// Larger pictures than this choke clipboards.
const LARGEST_COPY_PX: u32 = 8192;

/// Something to write, with what the user has agreed to so far and where they were going.
#[derive(Clone)]
pub struct WriteJob {
    pub what: Write,
    pub path: PathBuf,
    /// The page to write, if it is not the one that lies open.
    pub(super) page: Option<Page>,
    pub(super) overwrite: Overwrite,
    pub(super) losses: Losses,
    pub(super) reduction: Reduction,
    /// Whether the user has been asked about the changed pages already.
    pub(super) is_reviewed: bool,
    /// What follows once it is written.
    pub(super) then: Option<Departure>,
}

/// What a job needs of the open book, as that is when the job starts.
pub(super) struct Snapshot {
    pub words: Arc<BookText>,
    pub book: Book,
    pub page: Page,
    pub treatment: Treatment,
    /// The manifest that arranges the book, if one does.
    pub manifest: Option<PathBuf>,
    pub library: Library,
}

/// What a job made.
pub enum Written {
    Manifest {
        /// The book as it was recorded.
        book: Box<Book>,
        hash: ContentHash,
        /// The manifest's path, if it arranges the book from now on.
        own_path: Option<PathBuf>,
    },
    /// With what the package lacks.
    Package(Vec<Problem>),
    Page,
    Copy(Picture),
}

impl WriteJob {
    pub(super) fn new(what: Write, path: PathBuf, overwrite: Overwrite, then: Option<Departure>) -> Self {
        Self {
            what,
            path,
            page: None,
            overwrite,
            losses: Losses::Refuse,
            reduction: Reduction::default(),
            is_reviewed: false,
            then,
        }
    }

    /// A manifest that was exported to where the book's own would be saved counts as saved.
    fn as_own_manifest(&self, location: &Location, in_use: Option<PathBuf>) -> Option<PathBuf> {
        let resolved = |path: &Path| std::fs::canonicalize(path).unwrap_or(path.into());
        let path = resolved(&self.path);
        let mut own = in_use.into_iter().chain(location.own_manifest()).chain(location.sidecars());
        own.find(|own| resolved(own) == path).or((self.what == Write::Save).then_some(path))
    }

    pub(super) fn run(&self, snapshot: Snapshot, progress: &Progress) -> Result<Written, export::Error> {
        let Snapshot { words, mut book, page, treatment, manifest, library } = snapshot;
        let source = &*words.source;
        let target = || Target::new(&self.path, source, self.overwrite);
        // A thread that died would leave its progress dialog up for good.
        work::contain(|| match self.what {
            Write::Save | Write::Export => {
                let target = target()?;
                export::adopt_hashes(&mut book, &source.location, &target);
                let described = export::describe(source, book, Some(&target), Depth::Hash, progress)?;
                described.write(&target)?;
                let own_path = self.as_own_manifest(&source.location, manifest);
                if let Some(path) = source.location.path().filter(|_| own_path.is_some()) {
                    library.forget_cover(&StoredPath::new(path));
                }
                Ok(Written::Manifest { hash: ContentHash::of(&described.json), book: described.book.into(), own_path })
            }
            Write::Pack => {
                let edition =
                    Edition { words: &words, book: &book, treatment, reduction: self.reduction, losses: self.losses };
                export::pack(&edition, &self.path, self.overwrite, progress).map(Written::Package)
            }
            Write::SavePage => export::save_page(source, &page, None, &target()?).map(|()| Written::Page),
            Write::CopyPage => {
                let side_px = source.header(page.id)?.size.max_element().min(LARGEST_COPY_PX);
                Ok(Written::Copy(export::picture(source, page.id, Some(side_px))?))
            }
        })
    }
}
