//! From a command that writes to its file, and from the outcome to what the user is told or asked.

use std::path::PathBuf;

use eframe::egui;

use super::App;
use crate::book::{Book, Problem, ProblemKind};
use crate::export::{self, Overwrite};
use crate::source::{ContentHash, ManifestRef};
use crate::ui::commands::Write;
use crate::ui::errand::{Order, Picked, Purpose, Written};
use crate::ui::sheets::Sheet;

impl App {
    fn own_manifest(&self) -> Option<PathBuf> {
        self.books.reading()?.volume.location.own_manifest()
    }

    fn ruler(&self) -> Option<ManifestRef> {
        self.books.reading()?.ruler.clone()
    }

    pub(super) fn write(&mut self, what: Write) {
        match (what, self.ruler(), self.own_manifest()) {
            (Write::CopyPage, ..) => self.start_writing(Order::new(what, PathBuf::new(), Overwrite::IfSame)),
            (Write::Save, Some(ruler), _) => {
                self.start_writing(Order::new(what, ruler.path, Overwrite::IfStill(ruler.hash)))
            }
            (Write::Save, None, Some(path)) => self.start_writing(Order::new(what, path, Overwrite::IfSame)),
            _ => self.ask_for_path(Purpose::Write(what)),
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        self.sheet = self.writing.ask_for_path(purpose, self.books.reading());
    }

    pub(super) fn use_path(&mut self, ctx: &egui::Context, purpose: Purpose, path: PathBuf, overwrite: Overwrite) {
        match purpose {
            Purpose::Write(what) => self.start_writing(Order::new(what, path, overwrite)),
            Purpose::OpenFolder | Purpose::OpenFile => self.open(ctx, Some(path)),
        }
    }

    pub(super) fn start_writing(&mut self, order: Order) {
        if let Some(reading) = self.books.whole() {
            self.writing.start(order, reading);
        }
    }

    pub(super) fn follow_writing(&mut self, ctx: &egui::Context) {
        // A path that is chosen during a write waits for it.
        match (!self.writing.is_writing()).then(|| self.writing.picked()).flatten() {
            // The system's dialog has asked about replacing.
            Some((purpose, Picked::Path(path))) => self.use_path(ctx, purpose, path, Overwrite::Always),
            Some((purpose, Picked::NoDialog)) => self.ask_for_path(purpose),
            Some((_, Picked::Cancelled)) => self.stay(),
            None => {}
        }
        if let Some((order, outcome)) = self.writing.follow(ctx) {
            self.finish_writing(ctx, order, outcome);
        }
    }

    fn finish_writing(&mut self, ctx: &egui::Context, order: Order, outcome: Result<Written, export::Error>) {
        match outcome {
            Ok(Written::Copy(picture)) => {
                let size = picture.size().as_usizevec2().into();
                ctx.copy_image(egui::ColorImage::from_rgba_premultiplied(size, &picture.pixels));
                self.notices.tell("The page is on the clipboard.");
            }
            Ok(Written::Manifest(book, hash, findings)) => {
                self.note_manifest(&order, &book, hash);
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
                self.stay();
                if !matches!(error, export::Error::Cancelled(_)) {
                    self.notices.warn(error);
                }
            }
        }
    }

    /// A manifest that was exported to where it rules the book counts as saved.
    fn note_manifest(&mut self, order: &Order, written: &Book, hash: ContentHash) {
        let resolved = |path: PathBuf| std::fs::canonicalize(&path).unwrap_or(path);
        let path = resolved(order.path.clone());
        let mut rulers = self.own_manifest().into_iter().chain(self.ruler().map(|ruler| ruler.path));
        match rulers.find(|ruler| resolved(ruler.clone()) == path) {
            None if order.what != Write::Save => {}
            known => self.books.note_save(
                ManifestRef { path: known.unwrap_or(path), hash, was_named: false },
                written,
                &mut self.store.library,
            ),
        }
    }

    fn report(&mut self, order: Order, findings: &[Problem]) {
        self.notices.tell(format!("Saved {}", order.path.display()));
        let (changed, others): (Vec<_>, Vec<_>) =
            findings.iter().filter(|it| it.kind.is_loss()).partition(|it| it.kind == ProblemKind::Changed);
        let more = |findings: &[&Problem]| {
            if findings.len() > 1 { format!(" (and {} more)", findings.len() - 1) } else { String::new() }
        };
        others.first().into_iter().for_each(|first| self.notices.warn(format!("{first}{}", more(&others))));
        if let Some(first) = changed.first() {
            let text = format!(
                "{}{} no longer matches its recorded hash. Accept this only if you changed it on purpose.",
                first.file,
                more(&changed)
            );
            self.sheet =
                Some(Sheet::Rehash(Order { overwrite: Overwrite::Always, renews_hashes: true, ..order }, text));
        }
    }
}
