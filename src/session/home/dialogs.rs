//! What the home screen's dialogs hold, and what their answers do.

use super::Shelf;
use super::scanner::Job;
use crate::book::PageId;
use crate::library::naming::NameCorrection;
use crate::library::{About, Entry, Status};
use crate::session::{Answer, Dialog, Session};
use crate::work::Task;

/// A book's or a series' details, of which the summary and people come a moment later.
pub struct BookInfo {
    pub entry: Entry,
    /// How many books there are, and how many of them are unread.
    pub counts: (usize, usize),
    pub cover: Option<PageId>,
    pub about: Option<About>,
    task: Task<About>,
}

/// What the dialog for renaming holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameForm {
    pub series: String,
    pub volume: String,
    pub number: String,
    pub title: String,
}

impl BookInfo {
    pub(in crate::session) fn receive(&mut self) {
        self.about = self.about.take().or_else(|| self.task.take_result());
    }
}

impl NameForm {
    pub(super) fn of(entry: &Entry) -> Self {
        let naming = entry.naming.clone();
        Self { series: naming.series, volume: naming.volume, number: naming.number, title: naming.subtitle }
    }

    /// Only what differs from `shown` is a correction. Several books can only be given a series.
    fn apply(&self, shown: &Self, is_one_book: bool, correction: &mut NameCorrection) {
        let typed = |text: &String| Some(text.trim().to_owned());
        if !self.series.trim().is_empty() && (self.series != shown.series || !is_one_book) {
            correction.series = typed(&self.series);
        }
        let fields = [
            (&mut correction.volume, &self.volume, &shown.volume),
            (&mut correction.number, &self.number, &shown.number),
            (&mut correction.title, &self.title, &shown.title),
        ];
        for (corrected, text, _) in fields.into_iter().filter(|(_, text, shown)| is_one_book && text != shown) {
            *corrected = typed(text);
        }
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn show_book_info(&mut self) {
        let library = self.store.records.latest().library;
        let Some(home) = &self.home else { return };
        let Some(tile) = home.view.tiles.get(home.cursor).cloned() else { return };
        let entries: Vec<_> = tile.books(&home.catalogue).map(|book| &home.catalogue.books[book]).collect();
        let Some(&entry) = entries.first() else { return };
        let counts = (entries.len(), entries.iter().filter(|entry| entry.state.status != Status::Read).count());
        let asked = entry.clone();
        let task = Task::spawn(&self.host.wake, move || library.about(&asked));
        let details = BookInfo { cover: home.cover_of(&tile), entry: entry.clone(), counts, about: None, task };
        self.show_dialog(Dialog::BookInfo(details.into()));
    }

    pub(in crate::session) fn answer_at_home(&mut self, dialog: Dialog, answer: Answer) {
        let home = self.home_mut();
        match (dialog, answer) {
            (Dialog::RemoveFolder(folder), Answer::Yes) => home.service.run(Job::Remove(folder)),
            (Dialog::BookInfo(_), Answer::Yes) => self.choose(),
            (Dialog::AddToList(entries), Answer::Text(name)) if !name.trim().is_empty() => {
                // A list is the same list in any case of letters.
                let known = home.catalogue.lists.iter().find(|list| list.to_lowercase() == name.trim().to_lowercase());
                let name = known.cloned().unwrap_or_else(|| name.trim().to_owned());
                self.notices.tell(format!("Added to {name}."));
                self.home_mut().change(entries, move |_, record| _ = record.lists.insert(name.clone()));
            }
            (Dialog::Rename(entries, form), Answer::Yes) => {
                let is_one_book = entries.len() == 1;
                // The shelf of a series follows it to its new name.
                if let (Shelf::Series(_), Some(first), false) = (&home.query.shelf, entries.first(), is_one_book) {
                    let renamed = NameCorrection { series: Some(form.series.clone()), ..NameCorrection::default() };
                    home.query.shelf = Shelf::Series(first.naming.clone().corrected(&renamed).series_key());
                }
                home.change(entries, move |entry, record| {
                    let correction = record.correction.get_or_insert_default();
                    form.apply(&NameForm::of(entry), is_one_book, correction);
                    record.series = entry.naming.clone().corrected(correction).series_key();
                });
            }
            (Dialog::Rename(entries, _), Answer::No) => home.change(entries, |_, record| record.correction = None),
            _ => {}
        }
    }
}
