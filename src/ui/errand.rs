//! Slow things that the user asked for, each on a thread: choosing a path, and writing files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::commands::Write;
use crate::book::{Book, Page, Problem};
use crate::export::{self, Depth, Losses, Overwrite, PackageKind, Target};
use crate::picture::{Format, Picture};
use crate::source::{self, ContentHash, OpenBook};
use crate::work::{self, Progress, Wake};

/// rfd gives the same answer for Cancel and for having no dialog to show. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);
/// Larger pictures than this choke clipboards.
const LARGEST_COPY_PX: u32 = 8192;

pub struct Errand<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Errand<T> {
    pub fn start(wake: &Wake, run: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let wake = wake.clone();
        thread::spawn(move || sender.send(run()).map(|()| wake(Duration::ZERO)).is_ok());
        Self(receiver)
    }

    pub fn outcome(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    OpenFolder,
    OpenFile,
    Write(Write),
}

pub enum Picked {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenFolder | Self::OpenFile => "Open a book",
            Self::Write(Write::Save) => "Save the arrangement",
            Self::Write(Write::Export) => "Export the manifest",
            Self::Write(Write::Pack) => "Pack as .cbz or .divina",
            Self::Write(Write::SavePage | Write::CopyPage) => "Save the page",
        }
    }

    /// Shows the system's dialog. `suggestion` is a folder to start in or, for writing, a file in one.
    pub fn pick(self, suggestion: &Path, wake: &Wake) -> Errand<Picked> {
        let dialog = rfd::AsyncFileDialog::new().set_title(self.title());
        let pictures = Format::ALL.iter().flat_map(|format| format.extensions());
        let books: Vec<_> = source::CONTAINER_EXTENSIONS.iter().chain(pictures).chain(&["json"]).collect();
        // Made on this thread, as macOS requires, and awaited on another.
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self {
            Self::OpenFolder => Box::pin(dialog.set_directory(suggestion).pick_folder()),
            Self::OpenFile => Box::pin(
                dialog
                    .set_directory(suggestion)
                    .add_filter("Books", &books)
                    .add_filter("All files", &["*"])
                    .pick_file(),
            ),
            Self::Write(_) => {
                let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
                Box::pin(
                    dialog.set_directory(suggestion.parent().unwrap_or(suggestion)).set_file_name(name).save_file(),
                )
            }
        };
        let asked = Instant::now();
        Errand::start(wake, move || match pollster::block_on(answer) {
            Some(file) => Picked::Path(file.path().into()),
            None if asked.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
            None => Picked::Cancelled,
        })
    }
}

/// Something to write, with what the user has agreed to so far.
#[derive(Clone)]
pub struct Order {
    pub what: Write,
    pub path: PathBuf,
    pub overwrite: Overwrite,
    pub renews_hashes: bool,
}

pub enum Written {
    Manifest(Box<Book>, ContentHash, Vec<Problem>),
    File(Vec<Problem>),
    Copy(Picture),
}

impl Order {
    pub fn new(what: Write, mut path: PathBuf, overwrite: Overwrite) -> Self {
        let is_package = PackageKind::from_extension(&path.extension().unwrap_or_default().to_string_lossy()).is_some();
        if what == Write::Pack && !is_package {
            // The user has not seen this name, so has not agreed to replace it.
            path.add_extension("cbz");
            return Self::new(what, path, Overwrite::IfSame);
        }
        Self { what, path, overwrite, renews_hashes: false }
    }

    pub fn run(
        &self,
        volume: &Arc<OpenBook>,
        mut book: Book,
        page: &Page,
        progress: &Progress,
    ) -> Result<Written, export::Error> {
        let target = || Target::new(&self.path, volume, self.overwrite);
        for problem in volume.problems.of(&book).into_iter().filter(|_| self.renews_hashes) {
            let page = book.pages.iter_mut().find(|page| Some(page.id) == problem.page);
            if let Some((page, found)) = page.zip(problem.found) {
                page.recorded = found;
            }
        }
        // A thread that died would leave its progress sheet up for good.
        work::contain(|| {
            Ok(match self.what {
                Write::Save | Write::Export => {
                    let target = target()?;
                    export::adopt_hashes(&mut book, &volume.location, &target);
                    let described = export::describe(volume, book, Some(&target), Depth::Hash, progress)?;
                    let problems = volume.problems.of(&described.book);
                    target.write(&described.json)?;
                    Written::Manifest(described.book.into(), ContentHash::of(&described.json), problems)
                }
                Write::Pack => Written::File(export::pack(volume, &book, &target()?, Losses::Refuse, progress)?),
                Write::SavePage => {
                    export::save_page(volume, page, None, &target()?).map(|()| Written::File(Vec::new()))?
                }
                Write::CopyPage => {
                    let side_px = volume.header(page.id)?.size.max_element().min(LARGEST_COPY_PX);
                    Written::Copy(export::picture(volume, page.id, Some(side_px))?)
                }
            })
        })
    }
}
