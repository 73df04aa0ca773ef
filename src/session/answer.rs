//! What each answer to a dialog does.

use std::path::{Path, PathBuf};

use super::opening::OpenRequest;
use super::write_job::WriteJob;
use super::{Answer, Dialog, Effect, OpenDialog, Review, Screen, Session, Write};
use crate::book::{DetailsForm, Edit, Page, Position, ProblemKind, path_from_bytes};
use crate::display::counted;
use crate::export::{Losses, Overwrite, PackageKind, Reduction};
use crate::library::FoundDraft;
use crate::reader::Spot;

impl<T: Send + 'static> Session<T> {
    pub(super) fn take_answer(&mut self, answer: Answer) {
        let Some(OpenDialog { dialog, serial, .. }) = self.dialog.take() else { return };
        let complaint = match (&dialog, &answer) {
            (Dialog::GoTo, Answer::Text(text)) => self.go_to_typed(text).err(),
            (Dialog::Number, Answer::Text(text)) => self.number_pages(text).err(),
            (Dialog::Path(..), Answer::Text(text) | Answer::Pack { path: text, browses: false, .. })
                if text.trim().is_empty() =>
            {
                Some("Type a path.".into())
            }
            (Dialog::EditDetails(form), Answer::Yes | Answer::No) => self.apply_details(form).err(),
            _ => None,
        };
        if complaint.is_some() {
            self.dialog = Some(OpenDialog { dialog, complaint, serial });
            return;
        }
        match (dialog, answer) {
            (_, Answer::GoTo(spot)) => self.go_to(spot),
            (Dialog::Link(address), Answer::Yes) => self.host.effects.push(Effect::OpenAddress(address)),
            (Dialog::RemoveBookmarks(spots, _), Answer::Yes) => self.remove_bookmarks(&spots),
            (
                dialog @ (Dialog::BookInfo(_) | Dialog::Rename(..) | Dialog::AddToList(_) | Dialog::RemoveFolder(_)),
                answer,
            ) => {
                self.answer_at_home(dialog, answer);
            }
            (Dialog::Password(request), Answer::Text(password)) => {
                self.start_opening(OpenRequest { password: Some(password), ..request });
            }
            (Dialog::Path(request, _), Answer::Text(text)) => {
                self.use_path(request, typed_path(&text), Overwrite::IfSame)
            }
            (Dialog::Path(mut request, _), Answer::Pack { path, is_small, browses }) => {
                request.reduction = if is_small { Reduction::SMALL } else { Reduction::default() };
                request.kind = PackageKind::of(&typed_path(&path)).unwrap_or(request.kind);
                if browses {
                    self.pick_path(request, typed_path(&path))
                } else {
                    self.use_path(request, typed_path(&path), Overwrite::IfSame)
                }
            }
            (Dialog::Chapter(_), Answer::Text(title)) => {
                if let (Screen::Overview(overview), Some(book)) = (&mut self.screen, self.books.active_mut()) {
                    overview.apply(&Edit::Chapter(title), book);
                }
            }
            (Dialog::Replace(job), Answer::Yes) => self.start_writing(WriteJob { overwrite: Overwrite::Always, ..job }),
            (Dialog::PackIncomplete(job, _), Answer::Yes) => {
                self.start_writing(WriteJob { losses: Losses::Allow, ..job })
            }
            (Dialog::Changes(review), answer) => self.answer_review(review, &answer),
            (Dialog::Unsaved(departure), Answer::Yes) => self.write(Write::Save, Some(departure)),
            (Dialog::Unsaved(departure), Answer::No) => self.leave(departure),
            (Dialog::Draft(draft), Answer::Yes) => self.restore(draft),
            (Dialog::Draft(draft), Answer::No) => self.store.drafts.delete(draft),
            (Dialog::EditDetails(_), Answer::Yes) => self.write(Write::Save, None),
            (Dialog::Problems, Answer::RemoveMissingPages) => {
                if let Some(book) = self.books.active_mut() {
                    book.remove_missing_pages();
                }
            }
            (Dialog::Problems, Answer::ReviewChanges) => {
                if let Some(review) = self.review_of_changes() {
                    self.show_dialog(Dialog::Changes(review));
                }
            }
            _ => {}
        }
    }

    /// A printed number comes first. With `#` before it, a number counts the pages from 1.
    fn go_to_typed(&mut self, text: &str) -> Result<(), String> {
        let Some(book) = self.books.active() else { return Ok(()) };
        let count = book.reader.page_count();
        let text = text.trim();
        let is_printed =
            |page: &Page| page.labels.iter().any(|label| label.title.to_lowercase() == text.to_lowercase());
        let counted = text.trim_start_matches('#').trim().parse().ok().filter(|number| (1..=count).contains(number));
        let found =
            book.book().position_near(is_printed, book.reader.spot().page).or(counted.map(|it| Position(it - 1)));
        let or_printed = if book.has_labels() { ", or one that is printed" } else { "" };
        self.go_to(Spot::top_of(found.ok_or_else(|| format!("Type a number from 1 to {count}{or_printed}."))?));
        Ok(())
    }

    fn apply_details(&mut self, form: &DetailsForm) -> Result<(), String> {
        if let Some(book) = self.books.active_mut() {
            book.set_metadata(form.applied_to(&book.metadata())?);
        }
        Ok(())
    }

    /// Takes up a draft as changes that are not saved, and that can be undone.
    pub(super) fn restore(&mut self, mut draft: FoundDraft) {
        if let (Some(book), Some(drafted)) = (self.books.active_mut(), draft.book.take()) {
            let gone = book.restore(&drafted);
            if gone > 0 {
                self.notices.warn(format!(
                    "The changes to {} cannot be restored, since their files are gone or renamed.",
                    counted(gone, "page")
                ));
            }
        }
        if let Some(form) = draft.details.take() {
            self.show_dialog(Dialog::EditDetails(*form));
        }
        // This window's own draft takes over before the old one goes.
        self.persist();
        self.store.drafts.delete(draft);
    }

    pub(super) fn review_of_changes(&self) -> Option<Review> {
        let book = self.books.active()?;
        let mut changes = book.source.problems.of(book.book());
        changes.retain(|problem| problem.kind == ProblemKind::Changed);
        Review::new(changes, &book.source, &self.host.wake)
    }

    fn answer_review(&mut self, mut review: Review, answer: &Answer) {
        let Some(book) = self.books.active_mut() else { return };
        if *answer == Answer::Yes {
            book.accept(review.change());
            review.has_accepted = true;
        }
        if *answer != Answer::Cancel && review.next(&book.source, &self.host.wake) {
            return self.show_dialog(Dialog::Changes(review));
        }
        let Some(mut save) = review.save else { return };
        if *answer == Answer::Cancel {
            save.then = None;
        }
        if review.has_accepted {
            self.start_writing(save);
        } else if let Some(departure) = save.then {
            self.leave(departure);
        }
    }
}

/// A path as people type or paste one: in quotes, from `~`, or as a file manager's URL.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let text = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(url) = text.strip_prefix("file://") {
        return path_from_bytes(&percent_encoding::percent_decode_str(url).collect::<Vec<_>>());
    }
    let path = Path::new(text);
    // A slash at the end asks for a folder, and stays.
    let rest = text
        .strip_prefix('~')
        .filter(|_| path.starts_with("~"))
        .map(|rest| rest.trim_start_matches(std::path::is_separator));
    rest.zip(std::env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_be_quoted_or_a_url() {
        for typed in [" /books/a b ", "'/books/a b'", "\"/books/a b\"", "file:///books/a%20b"] {
            assert_eq!(typed_path(typed), Path::new("/books/a b"));
        }
    }
}
