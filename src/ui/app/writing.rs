//! Asking where to write, writing off the window's thread, and telling how it went.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui;

use super::App;
use crate::book::Book;
use crate::export::{self, Finding, Hashes, Overwrite, Problem};
use crate::manifest;
use crate::source::Location;
use crate::store::StoredPath;
use crate::ui::canvas::repaint_after;
use crate::ui::commands::Write;
use crate::ui::errand::{Errand, Order, Picked, Purpose, Written};
use crate::ui::sheets::{self, Prompt, Question, Sheet};
use crate::work::Progress;

/// A job that is done sooner than this shows no progress sheet.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) struct Writing {
    /// False once the system has been found to have none.
    has_dialogs: bool,
    dialog: Option<(Purpose, Errand<Picked>)>,
    job: Option<Job>,
}

struct Job {
    order: Order,
    progress: Progress,
    started: Instant,
    errand: Errand<Result<Written, export::Error>>,
}

impl Writing {
    pub fn new(has_dialogs: bool) -> Self {
        Self { has_dialogs, dialog: None, job: None }
    }

    pub fn is_idle(&self) -> bool {
        self.job.is_none()
    }

    pub fn forget_dialog(&mut self) {
        self.dialog = None;
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }
}

impl App {
    /// The manifest in the book's own folder, which rules it without being remembered.
    fn own_manifest(&self) -> Option<PathBuf> {
        match &self.books.reading.as_ref()?.volume.location {
            Location::Folder { path, .. } => Some(path.join(manifest::FILE_NAME)),
            Location::Container(_) | Location::Sample => None,
        }
    }

    pub(super) fn write(&mut self, what: Write) {
        let ruling = self.books.reading.as_ref().and_then(|reading| reading.manifest_path.clone());
        match (what, ruling, self.own_manifest()) {
            (Write::CopyPage, ..) => self.start_writing(Order::new(what, PathBuf::new(), Overwrite::IfSame)),
            (Write::Save, Some(path), _) => self.start_writing(Order::new(what, path, Overwrite::Always)),
            (Write::Save, None, Some(path)) => self.start_writing(Order::new(what, path, Overwrite::IfSame)),
            _ => self.ask_for_path(Purpose::Write(what)),
        }
    }

    fn suggestion(&self, purpose: Purpose) -> PathBuf {
        let reading = self.books.reading.as_deref();
        let book = reading.and_then(|reading| reading.volume.location.path());
        let beside = book.and_then(Path::parent).map(Path::to_owned).or_else(std::env::home_dir).unwrap_or_default();
        let (Purpose::Write(what), Some(reading)) = (purpose, reading) else { return beside };
        let title =
            reading.book().metadata.title.replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), " ");
        let named = |ending: &str| beside.join(format!("{}{ending}", title.trim()));
        match what {
            Write::Export => self.own_manifest().unwrap_or_else(|| named(".json")),
            Write::Save => named(".json"),
            Write::Pack if book == Some(&named(".cbz")) => named(".divina"),
            Write::Pack => named(".cbz"),
            Write::SavePage | Write::CopyPage => named(&format!(" {}.png", reading.reader.open_pages().start() + 1)),
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let suggestion = self.suggestion(purpose);
        if !self.writing.has_dialogs {
            let text =
                if matches!(purpose, Purpose::Write(_)) { suggestion.display().to_string() } else { String::new() };
            self.sheet = Some(Sheet::Prompt(Prompt::new(Question::Path(purpose), text)));
        } else if !self.writing.is_asking() {
            self.writing.dialog = Some((purpose, purpose.pick(&suggestion, &self.wake)));
        }
    }

    pub(super) fn use_path(&mut self, ctx: &egui::Context, purpose: Purpose, path: PathBuf, overwrite: Overwrite) {
        match purpose {
            Purpose::Write(what) => self.start_writing(Order::new(what, path, overwrite)),
            Purpose::OpenFolder | Purpose::OpenFile => self.open(ctx, Some(path)),
        }
    }

    pub(super) fn start_writing(&mut self, order: Order) {
        let Some(reading) = self.books.whole() else { return };
        let (volume, mut book, page) = (reading.volume.clone(), reading.book().clone(), reading.current_page().clone());
        book.metadata = reading.metadata();
        let progress = Progress::default();
        let (own_order, own_progress) = (order.clone(), progress.clone());
        let errand = Errand::start(&self.wake, move || own_order.run(&volume, book, &page, &own_progress));
        self.writing.job = Some(Job { order, progress, started: Instant::now(), errand });
    }

    pub(super) fn follow_writing(&mut self, ctx: &egui::Context) {
        let picked = self.writing.dialog.as_ref().and_then(|(.., errand)| errand.outcome());
        match picked.and_then(|picked| Some((picked, self.writing.dialog.take()?))) {
            // The system's dialog has asked about replacing.
            Some((Picked::Path(path), (purpose, ..))) => self.use_path(ctx, purpose, path, Overwrite::Always),
            Some((Picked::NoDialog, (purpose, _))) => {
                self.writing.has_dialogs = false;
                self.ask_for_path(purpose);
            }
            Some((Picked::Cancelled, _)) => self.books.departure = None,
            None => {}
        }

        let Some(job) = &self.writing.job else { return };
        if let Some(outcome) = job.errand.outcome() {
            let order = job.order.clone();
            self.writing.job = None;
            return self.finish_writing(ctx, order, outcome);
        }
        repaint_after(ctx, 0.1);
        if job.started.elapsed() > PATIENCE
            && sheets::progress(ctx, Purpose::Write(job.order.what).title(), job.progress.counts())
        {
            job.progress.cancel.cancel();
        }
    }

    fn finish_writing(&mut self, ctx: &egui::Context, order: Order, outcome: Result<Written, export::Error>) {
        match outcome {
            Ok(Written::Copy(picture)) => {
                let size = picture.size().as_usizevec2().into();
                ctx.copy_image(egui::ColorImage::from_rgba_premultiplied(size, &picture.pixels));
                self.notices.tell("The page is on the clipboard.");
            }
            Ok(Written::Manifest(book, findings)) => {
                self.note_manifest(&order, &book);
                self.report(order, &findings);
                if self.sheet.is_none() {
                    self.leave(ctx);
                }
            }
            Ok(Written::File(findings)) => self.report(order, &findings),
            Err(export::Error::Exists(_)) => {
                self.sheet = Some(Sheet::Replace(Order { overwrite: Overwrite::Always, ..order }))
            }
            Err(export::Error::Write(_, cause))
                if order.what == Write::Save && self.own_manifest() == Some(order.path) =>
            {
                self.notices.tell(format!("The book's folder cannot be written ({cause}). Choose another place."));
                self.ask_for_path(Purpose::Write(Write::Save));
            }
            Err(error) => {
                self.books.departure = None;
                if !matches!(error, export::Error::Cancelled(_)) {
                    self.notices.warn(error);
                }
            }
        }
    }

    /// A manifest that was saved, or exported to where it rules the book, is the book from now on.
    fn note_manifest(&mut self, order: &Order, written: &Book) {
        let path = std::fs::canonicalize(&order.path).unwrap_or(order.path.clone());
        let is_own = self.own_manifest().as_ref() == Some(&path);
        let Some(reading) = &mut self.books.reading else { return };
        if order.what == Write::Save || is_own || reading.manifest_path.as_ref() == Some(&path) {
            reading.edit(|editor| {
                editor.change(|book| book.metadata.clone_from(&written.metadata));
                editor.mark_saved(written);
            });
            let remembered = (!is_own).then(|| StoredPath::new(&path));
            reading.memory.change(&mut self.store.library, move |record| record.manifest.clone_from(&remembered));
            reading.shelve(&mut self.store.library);
            reading.manifest_path = Some(path);
        }
    }

    fn report(&mut self, order: Order, findings: &[Finding]) {
        self.notices.tell(format!("Saved {}", order.path.display()));
        let (changed, others): (Vec<_>, Vec<_>) =
            findings.iter().partition(|finding| matches!(finding.problem, Problem::Changed));
        let more = |findings: &[&Finding]| {
            if findings.len() > 1 { format!(" (and {} more)", findings.len() - 1) } else { String::new() }
        };
        others.first().into_iter().for_each(|first| self.notices.warn(format!("{first}{}", more(&others))));
        if let Some(first) = changed.first() {
            let text = format!(
                "{}{} no longer matches its recorded hash. Accept this only if you changed it on purpose.",
                first.name,
                more(&changed)
            );
            self.sheet =
                Some(Sheet::Rehash(Order { overwrite: Overwrite::Always, hashes: Hashes::Renew, ..order }, text));
        }
    }
}
