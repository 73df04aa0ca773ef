//! From a command that writes to its file, and from the outcome to what the user is told or asked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::notices::Subject;
use super::problem_report::first_and_count;
use super::switching::Departure;
use super::write_job::{Snapshot, WriteJob, Written};
use super::{ActiveBook, Dialog, Effect, PathPurpose, Picked, Session, Write};
use crate::book::{Book, Page, PageIndex, ProblemKind};
use crate::export::{self, Overwrite, PackageKind, Reduction};
use crate::source::{ContentHash, ManifestRef};
use crate::work::{Progress, Task};

/// A job that is done sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(200);
/// A suggested file name has at most this many characters of the title.
const LONGEST_NAME: usize = 60;
const BUSY: &str = "Another file is being chosen or written. Finish that first.";

/// How far the writing of a file has come. A question on the way is a [`Dialog`] that holds the job.
pub enum Saving {
    Idle,
    /// The system's file dialog is up.
    PickingPath(PathRequest),
    Writing {
        job: WriteJob,
        progress: Progress,
        started: Instant,
        task: Task<Result<Written, export::Error>>,
    },
}

/// What a path is being asked for, and where the user goes once it has been written.
#[derive(Clone)]
pub struct PathRequest {
    pub purpose: PathPurpose,
    /// The page to write, if it is not the one that lies open.
    page: Option<Page>,
    then: Option<Departure>,
    pub(super) reduction: Reduction,
    /// The kind of package that was chosen, for a name that does not say.
    pub(super) kind: PackageKind,
}

impl PathRequest {
    pub(super) fn new(purpose: PathPurpose) -> Self {
        Self { purpose, page: None, then: None, reduction: Reduction::default(), kind: PackageKind::Cbz }
    }
}

impl Saving {
    pub fn is_writing(&self) -> bool {
        matches!(self, Self::Writing { .. })
    }

    /// Drops a file dialog that is about the book that was open until now.
    pub fn forget_book(&mut self) {
        if matches!(self, Self::PickingPath(PathRequest { purpose: PathPurpose::Write(_) | PathPurpose::Replace, .. }))
        {
            *self = Self::Idle;
        }
    }

    pub fn cancel(&self) {
        if let Self::Writing { progress, .. } = self {
            progress.cancel.cancel();
        }
    }
}

impl<T> Session<T> {
    pub fn is_writing(&self) -> bool {
        self.saving.is_writing()
    }

    /// What is being written, with its pages done and in all, once that has taken long enough to be worth showing.
    pub fn writing_progress(&self) -> Option<(Write, (usize, usize))> {
        let Saving::Writing { job, progress, started, .. } = &self.saving else { return None };
        (started.elapsed() > PATIENCE).then(|| (job.what, progress.counts()))
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn write(&mut self, what: Write, then: Option<Departure>) {
        let Some(book) = self.books.active() else { return };
        if what == Write::Pack && self.per_book.text.recognised().is_some() {
            return self
                .notices
                .warn("The book's text is still being recognised. Pack it once that has ended, or stop it first.");
        }
        let known_place = match (what, &book.manifest) {
            (Write::CopyPage, _) => Some((PathBuf::new(), Overwrite::IfSame)),
            (Write::Save, Some(manifest)) => Some((manifest.path.clone(), Overwrite::IfStill(manifest.hash))),
            (Write::Save, None) => book.source.location.own_manifest().map(|path| (path, Overwrite::IfSame)),
            _ => None,
        };
        match known_place {
            Some((path, overwrite)) => self.start_writing(WriteJob::new(what, path, overwrite, then)),
            // Its own dialog says what each kind of package is for.
            None if what == Write::Pack => self.ask_for_typed_path(PathRequest::new(PathPurpose::Write(what))),
            None => self.ask_for_path(PathRequest { then, ..PathRequest::new(PathPurpose::Write(what)) }),
        }
    }

    /// Copies or saves one page.
    pub(super) fn write_page(&mut self, what: Write, index: PageIndex) {
        let page = self.books.active().map(|book| book.book()[index].clone());
        let request = PathRequest { page, ..PathRequest::new(PathPurpose::Write(what)) };
        if what == Write::CopyPage {
            self.use_path(request, PathBuf::new(), Overwrite::IfSame);
        } else {
            self.ask_for_path(request);
        }
    }

    pub(super) fn ask_for_path(&mut self, request: PathRequest) {
        let suggestion = suggestion(&request, self.books.active());
        self.pick_path(request, suggestion);
    }

    pub(super) fn pick_path(&mut self, request: PathRequest, suggestion: PathBuf) {
        if !self.host.has_file_dialogs {
            self.ask_for_typed_path(request);
        } else if !matches!(self.saving, Saving::Idle) {
            self.notices.tell(BUSY);
        } else {
            self.host.effects.push(Effect::PickPath(request.purpose, suggestion));
            self.saving = Saving::PickingPath(request);
        }
    }

    pub(super) fn ask_for_typed_path(&mut self, request: PathRequest) {
        let text = match request.purpose {
            PathPurpose::Write(_) => suggestion(&request, self.books.active()).display().to_string(),
            _ => String::new(),
        };
        self.show_dialog(Dialog::Path(request, text));
    }

    pub(super) fn take_picked_path(&mut self, picked: Picked) {
        let Saving::PickingPath(request) = &self.saving else { return };
        let request = request.clone();
        self.saving = Saving::Idle;
        match picked {
            // The system's dialog has asked about replacing.
            Picked::Path(path) => self.use_path(request, path, Overwrite::Always),
            Picked::Cancelled => {}
            Picked::NoDialog => {
                self.host.has_file_dialogs = false;
                self.ask_for_typed_path(request);
            }
        }
    }

    pub(super) fn use_path(&mut self, request: PathRequest, mut path: PathBuf, mut overwrite: Overwrite) {
        if request.purpose == PathPurpose::Write(Write::Pack) && PackageKind::of(&path).is_none() {
            path.as_mut_os_string().push(request.kind.ending());
            // The user has not seen this name, so has not agreed to replace it.
            overwrite = Overwrite::IfSame;
        }
        match request.purpose {
            PathPurpose::Write(what) => self.start_writing(WriteJob {
                page: request.page,
                reduction: request.reduction,
                ..WriteJob::new(what, path, overwrite, request.then)
            }),
            PathPurpose::Replace => self.replace_page(path),
            PathPurpose::OpenFolder | PathPurpose::OpenFile => self.open(Some(path)),
            purpose @ (PathPurpose::AddFolder | PathPurpose::Import) => self.use_library_path(purpose, path),
        }
    }

    pub(super) fn start_writing(&mut self, job: WriteJob) {
        if self.is_cropping() && !matches!(job.what, Write::Save | Write::Export) {
            self.back_to_reading();
        }
        let Some(active) = self.books.editable() else {
            return self.notices.warn("Nothing was written, since another book is opening.");
        };
        if !matches!(self.saving, Saving::Idle) {
            return self.notices.tell(BUSY);
        }
        let words = self.per_book.text.words_of(&active.source, self.store.data.as_deref());
        let book = Book { metadata: active.metadata(), ..active.book().clone() };
        // The book may have been read again since the page was chosen, which gives its pages other ids.
        let chosen = |chosen: &Page| {
            let of_file = book.pages.iter().filter(|page| page.name == chosen.name);
            // The halves of a split scan differ only in their mends.
            of_file.min_by_key(|page| page.mend != chosen.mend)
        };
        let Some(page) = job.page.as_ref().map_or(Some(active.current_page()), chosen).cloned() else {
            return self.notices.warn("Nothing was written, since that page is no longer in the book.");
        };
        let snapshot = Snapshot {
            words,
            book,
            page,
            treatment: super::active_book::treatment_of(active.reader.mode()),
            manifest: active.manifest.as_ref().map(|manifest| manifest.path.clone()),
            library: self.store.records.latest().library,
        };
        let progress = Progress::default();
        let task = Task::spawn(&self.host.wake, {
            let job = job.clone();
            let progress = progress.clone();
            move || job.run(snapshot, &progress)
        });
        self.saving = Saving::Writing { job, progress, started: Instant::now(), task };
    }

    pub(super) fn poll_saving(&mut self) {
        let Saving::Writing { job, task, .. } = &self.saving else { return };
        let Some(outcome) = task.take_result() else { return };
        let job = job.clone();
        self.saving = Saving::Idle;
        match outcome {
            Ok(written) => self.finish_writing(job, written),
            Err(error) => self.fail_writing(job, error),
        }
    }

    fn finish_writing(&mut self, job: WriteJob, written: Written) {
        let saved = format!("Saved {}", job.path.display());
        match written {
            Written::Copy(picture) => {
                self.host.effects.push(Effect::Copy(picture));
                self.notices.tell("The page is on the clipboard.");
            }
            Written::Page => self.notices.tell(saved),
            Written::Package(mut problems) => {
                problems.retain(|problem| problem.kind.is_loss());
                match first_and_count(&problems) {
                    Some(lack) => self.notices.warn(format!("{saved}, which is incomplete. {lack}")),
                    None => self.notices.tell(saved),
                }
            }
            Written::Manifest { book, hash, own_path } => {
                self.notices.withdraw(Subject::FailedSave);
                self.notices.tell(saved);
                if let Some(path) = own_path {
                    self.note_manifest(path, &book, hash);
                }
                return self.after_manifest(job, &book, hash);
            }
        }
        if let Some(departure) = job.then {
            self.depart(departure);
        }
    }

    /// The manifest at `path` arranges the book from now on.
    fn note_manifest(&mut self, path: PathBuf, written: &Book, hash: ContentHash) {
        let in_use = self.books.active().and_then(|book| book.manifest.as_ref());
        let was_named = in_use.is_some_and(|manifest| manifest.was_named);
        self.books.note_save(ManifestRef { path, hash, was_named }, written, &self.store.records);
        if let Some(home) = &mut self.home {
            home.reload_covers(self.store.records.latest(), &self.host.wake);
        }
    }

    /// Asks about the pages that kept their old hashes, and then goes where the user was going.
    fn after_manifest(&mut self, job: WriteJob, written: &Book, hash: ContentHash) {
        let Some(book) = self.books.active() else { return };
        let mut unread = book.source.problems.of(written);
        unread.retain(|problem| matches!(problem.kind, ProblemKind::Missing | ProblemKind::Unreadable));
        if let Some(text) = first_and_count(&unread) {
            self.notices.warn(text);
        }
        match self.review_of_changes().filter(|_| !job.is_reviewed) {
            Some(mut review) => {
                review.save = Some(WriteJob { overwrite: Overwrite::IfStill(hash), is_reviewed: true, ..job });
                self.show_dialog(Dialog::Changes(review));
            }
            None => {
                if let Some(departure) = job.then {
                    self.depart(departure);
                }
            }
        }
    }

    fn fail_writing(&mut self, job: WriteJob, error: export::Error) {
        match error {
            export::Error::Cancelled(_) => {}
            export::Error::Exists(_) => self.show_dialog(Dialog::Replace(job)),
            export::Error::Incomplete(_, problems) => self.show_dialog(Dialog::PackIncomplete(job, problems)),
            export::Error::Write(..) if job.what == Write::Save => {
                self.notices.warn_of(Subject::FailedSave, &format!("{error}. Choose another place."));
                self.ask_for_path(PathRequest { then: job.then, ..PathRequest::new(PathPurpose::Write(Write::Save)) });
            }
            error => self.notices.warn(error),
        }
    }
}

/// A folder to start in or, for writing, a file in one.
fn suggestion<T>(request: &PathRequest, book: Option<&ActiveBook<T>>) -> PathBuf {
    let path = book.and_then(|book| book.source.location.path());
    let beside = path.and_then(Path::parent).map(Path::to_owned).or_else(std::env::home_dir).unwrap_or_default();
    let (PathPurpose::Write(what), Some(book)) = (request.purpose, book) else { return beside };
    let title: String = book.book().metadata.title.chars().take(LONGEST_NAME).collect();
    let title = title.replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), " ");
    let named = |ending: &str| beside.join(format!("{}{ending}", title.trim()));
    let location = &book.source.location;
    // A manifest under this name is found beside its archive, by the commands too.
    let manifest = location.sidecars().into_iter().next().unwrap_or_else(|| named(".json"));
    match what {
        Write::Export => location.own_manifest().unwrap_or(manifest),
        Write::Save => manifest,
        Write::Pack if path == Some(&named(".cbz")) => named(".divina"),
        Write::Pack => named(".cbz"),
        Write::SavePage | Write::CopyPage => {
            let id = request.page.as_ref().unwrap_or(book.current_page()).id;
            let index = book.book().pages.iter().position(|page| page.id == id).unwrap_or_default();
            named(&format!(" {}.png", book.position_of(PageIndex(index)).number()))
        }
    }
}
