//! The file dialog and the write that are under way, one of each at most.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui;

use super::canvas::repaint_after;
use super::commands::Write;
use super::errand::{Errand, Order, Picked, Purpose, Written};
use super::reading::Reading;
use super::sheets::{self, Prompt, Question, Sheet};
use crate::export;
use crate::work::{Progress, Wake};

/// A job that is done sooner than this shows no progress sheet.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Writing {
    /// False once the system has been found to have none.
    has_dialogs: bool,
    dialog: Option<(Purpose, Errand<Picked>)>,
    job: Option<Job>,
    wake: Wake,
}

struct Job {
    order: Order,
    progress: Progress,
    started: Instant,
    errand: Errand<Result<Written, export::Error>>,
}

impl Writing {
    pub fn new(has_dialogs: bool, wake: Wake) -> Self {
        Self { has_dialogs, dialog: None, job: None, wake }
    }

    pub fn is_writing(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// Shows the system's dialog or, where there is none, returns the sheet that asks instead.
    pub fn ask_for_path(&mut self, purpose: Purpose, reading: Option<&Reading>) -> Option<Sheet> {
        let suggestion = suggestion(purpose, reading);
        if self.has_dialogs {
            self.dialog.get_or_insert_with(|| (purpose, purpose.pick(&suggestion, &self.wake)));
            return None;
        }
        let text = if matches!(purpose, Purpose::Write(_)) { suggestion.display().to_string() } else { String::new() };
        Some(Sheet::Prompt(Prompt::new(Question::Path(purpose), text)))
    }

    pub fn forget_dialog(&mut self) {
        self.dialog = None;
    }

    /// The dialog's answer, once.
    pub fn picked(&mut self) -> Option<(Purpose, Picked)> {
        let picked = self.dialog.as_ref()?.1.outcome()?;
        self.has_dialogs &= !matches!(picked, Picked::NoDialog);
        Some((self.dialog.take()?.0, picked))
    }

    pub fn start(&mut self, order: Order, reading: &Reading) {
        let volume = reading.volume.clone();
        let mut book = reading.book().clone();
        let page = reading.current_page().clone();
        book.metadata = reading.metadata();
        let progress = Progress::default();
        let own_order = order.clone();
        let own_progress = progress.clone();
        let errand = Errand::start(&self.wake, move || own_order.run(&volume, book, &page, &own_progress));
        self.job = Some(Job { order, progress, started: Instant::now(), errand });
    }

    /// Shows the write's progress, and returns its outcome once.
    pub fn follow(&mut self, ctx: &egui::Context) -> Option<(Order, Result<Written, export::Error>)> {
        let job = self.job.as_ref()?;
        if let Some(outcome) = job.errand.outcome() {
            return Some((self.job.take()?.order, outcome));
        }
        repaint_after(ctx, 0.1);
        let title = Purpose::Write(job.order.what).title();
        if job.started.elapsed() > PATIENCE && sheets::progress(ctx, title, job.progress.counts()) {
            job.progress.cancel.cancel();
        }
        None
    }
}

fn suggestion(purpose: Purpose, reading: Option<&Reading>) -> PathBuf {
    let book = reading.and_then(|reading| reading.volume.location.path());
    let beside = book.and_then(Path::parent).map(Path::to_owned).or_else(std::env::home_dir).unwrap_or_default();
    let (Purpose::Write(what), Some(reading)) = (purpose, reading) else { return beside };
    let title = reading.book().metadata.title.replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), " ");
    let named = |ending: &str| beside.join(format!("{}{ending}", title.trim()));
    match what {
        Write::Export => reading.volume.location.own_manifest().unwrap_or_else(|| named(".json")),
        Write::Save => named(".json"),
        Write::Pack if book == Some(&named(".cbz")) => named(".divina"),
        Write::Pack => named(".cbz"),
        Write::SavePage | Write::CopyPage => named(&format!(" {}.png", reading.reader.open_pages().start() + 1)),
    }
}
