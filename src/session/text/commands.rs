//! What can be done with a book's words.

use std::sync::Arc;

use glam::Vec2;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::search::FirstHit;
use super::{Recognition, Search};
use crate::book::Position;
use crate::display::counted;
use crate::geometry::Rect;
use crate::reader::{Action, PointerInput, Spot};
use crate::session::{Dialog, Effect, Screen, Session};
use crate::text::{Target, Unit};
use crate::turn::Way;
use crate::words::{self, tesseract};
use crate::work::{Progress, Task};

/// What no address holds as it is, and a shell might take for its own. All that is not ASCII is escaped as well, so that
/// an address cannot pass for another.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'|');
const OPENED_SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

/// Something to do with the open book's words.
#[derive(Clone, Debug, PartialEq)]
pub enum TextCommand {
    /// Opens the panel for finding, or goes back to its field.
    Find,
    NextHit(Way),
    /// Switches between selecting and turning by dragging.
    SelectingTool,
    /// Starts recognition, or stops it.
    Recognise,

    // The rest come from the panel, the pointer and menus.
    CloseFind,
    Type(String),
    GoToHit(usize),
    /// A press at a point of the screen, with what its number of clicks selects.
    SelectAt(Vec2, Option<Unit>),
    SelectTo(Vec2),
    SelectAll,
    Copy,
}

impl<T: Send + 'static> Session<T> {
    /// Call this after the book may have changed, since hits and the selection refer to its pages by position.
    pub(in crate::session) fn sync_text(&mut self) {
        if let Some(active) = self.books.active() {
            self.per_book.text.sync(active, self.store.data.as_deref(), &self.host.wake);
        }
    }

    /// Takes in what the threads that read words have done.
    pub(in crate::session) fn poll_text(&mut self) {
        self.sync_text();
        let Some(active) = self.books.active() else { return };
        if matches!(self.screen, Screen::Reader(_)) {
            self.per_book.text.read_open_pages(active, &self.host.wake);
        }
        if self.per_book.text.search.as_mut().is_some_and(Search::receive) {
            self.show_current_hit();
        }
        if let Some(result) =
            self.per_book.text.recognition.as_ref().and_then(|recognition| recognition.task.take_result())
        {
            self.end_recognition(result);
        }
    }

    pub(in crate::session) fn apply_to_text(&mut self, command: TextCommand) {
        self.poll_text();
        let Some(active) = self.books.active() else { return };
        let text = &mut self.per_book.text;
        match command {
            TextCommand::NextHit(way) if let Some(search) = &mut text.search => {
                search.step(way, active.reader.open_pages());
                self.show_current_hit();
            }
            TextCommand::Find | TextCommand::NextHit(_) => {
                text.times_asked += 1;
                let selected =
                    text.selected_words(active).filter(|words| words.len() < 100).map(|it| it.replace('\n', " "));
                if let Some(query) = selected.or_else(|| text.search.is_none().then(|| text.last_query.clone())) {
                    self.start_search(query, if command == TextCommand::Find { FirstHit::Stay } else { FirstHit::Go });
                }
                if !matches!(self.screen, Screen::Reader(_)) {
                    self.back_to_reading();
                }
            }
            TextCommand::CloseFind => {
                text.last_query = text.search.take().map(|it| it.query().into()).unwrap_or_default()
            }
            TextCommand::Type(query) => self.start_search(query, FirstHit::Go),
            TextCommand::GoToHit(hit) => {
                text.search.iter_mut().for_each(|search| search.choose(hit));
                self.show_current_hit();
            }
            TextCommand::SelectingTool => text.is_selecting ^= true,
            TextCommand::SelectAt(point, unit) => text.select_at(active, point, unit),
            TextCommand::SelectTo(point) => text.select_to(active, point),
            TextCommand::SelectAll => text.select_open_pages(active),
            TextCommand::Copy => {
                if let Some(words) = text.selected_words(active) {
                    self.notices.tell(format!("Copied {}.", counted(words.chars().count(), "character")));
                    self.host.effects.push(Effect::CopyText(words));
                }
            }
            TextCommand::Recognise if let Some(recognition) = &text.recognition => recognition.progress.cancel.cancel(),
            TextCommand::Recognise => self.start_recognition(),
        }
    }

    fn start_search(&mut self, query: String, first_hit: FirstHit) {
        let Some((active, words)) = self.books.active().zip(self.per_book.text.words.clone()) else { return };

        self.per_book.text.search = Some(Search::start(query, first_hit, &words, active, &self.host.wake));
        self.per_book.text.selection = None;
    }

    fn show_current_hit(&mut self) {
        let hit = self.per_book.text.search.as_ref().and_then(|search| search.hits().get(search.current()?));
        if let Some((hit, active)) = hit.zip(self.books.active_mut()) {
            active.reader.reveal(hit.page, hit.rects.iter().copied().reduce(Rect::union).unwrap_or(Rect::UNIT));
        }
    }

    fn start_recognition(&mut self) {
        let Some((active, words)) = self.books.active().zip(self.per_book.text.words.clone()) else { return };
        let pages: Vec<_> = active.book().shown().map(|page| page.id).collect();
        let language = active.book().metadata.language.clone();
        let progress = Progress::default();
        let task = Task::spawn(&self.host.wake, {
            let words = words.clone();
            let progress = progress.clone();
            move || words.recognise(&pages, &language, &progress)
        });
        self.per_book.text.recognition = Some(Recognition { task, progress, words });
    }

    fn end_recognition(&mut self, result: Result<usize, words::Error>) {
        let is_current = self
            .per_book
            .text
            .recognition
            .take()
            .zip(self.per_book.text.words.clone())
            .is_some_and(|(it, words)| Arc::ptr_eq(&it.words, &words));
        if !is_current {
            self.per_book.text.words = None;
        }
        self.per_book.text.forget_pages();
        self.per_book.text.book = Arc::default();
        match result {
            Ok(0) => self.notices.tell("The text is recognised."),
            Ok(undrawn) => self
                .notices
                .warn(format!("The text is recognised, but for {} that cannot be drawn.", counted(undrawn, "page"))),
            Err(words::Error::Cancelled(_) | words::Error::Tesseract(tesseract::Error::Cancelled(_))) => {
                self.notices.tell("Stopped. The pages that are done keep their text.");
            }
            // This comes at any time, and the dialog that is up may hold what the user has typed.
            Err(error) if self.dialog.is_some() => {
                self.notices.warn(format!("The text cannot be recognised: {error}."))
            }
            Err(error) => self.show_dialog(Dialog::Message {
                title: "The text cannot be recognised".into(),
                text: format!("{error}."),
            }),
        }
        self.poll_text();
    }

    /// Hands the pointer to the reader, unless it clicks on a link.
    pub(in crate::session) fn point(&mut self, input: PointerInput) {
        let Some(active) = self.books.active_mut() else { return };
        match input {
            // The press itself lifts the leaf, so the link is looked up before it.
            PointerInput::Press(point) => {
                self.per_book.text.selection = None;
                self.per_book.text.pressed_link =
                    self.per_book.text.link_at(active, point).map(|(page, link)| (page, link.target.clone()));
            }
            PointerInput::Release(_) if active.reader.is_clicking() => {
                if let Some((page, target)) = self.per_book.text.pressed_link.take() {
                    active.reader.point(PointerInput::LetGo);
                    return self.follow_link(page, target);
                }
            }
            _ => {}
        }
        active.reader.point(input);
    }

    fn follow_link(&mut self, from: Position, target: Target) {
        let Some(active) = self.books.active_mut() else { return };
        match target {
            Target::Page(name, share) => {
                let name = active.page(from).name.folder().join(&name);
                let share = if active.reader.column_span().is_some() { share } else { 0.0 };
                match active.book().position_near(|page| page.name == name, from) {
                    Some(page) => active.act(Action::GoToSpot(Spot { page, share })),
                    None => self.notices.tell("That link leads to a page that is hidden."),
                }
            }
            Target::Address(address) => {
                let address = utf8_percent_encode(address.trim(), ESCAPED).to_string();
                let starts =
                    |scheme: &&str| address.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
                self.show_dialog(match OPENED_SCHEMES.iter().any(starts) {
                    true => Dialog::Link(address),
                    false => Dialog::Message {
                        title: "This link is not opened".into(),
                        text: format!("Riffle opens only web and mail addresses, and this one is {address}"),
                    },
                });
            }
        }
    }

    /// Returns whether there was a selection, a tool or a search to leave.
    pub(in crate::session) fn escape_from_text(&mut self) -> bool {
        let text = &mut self.per_book.text;
        if !matches!(self.screen, Screen::Reader(_)) {
            return false;
        }
        if text.selection.take().is_some_and(|it| it.has_words()) || std::mem::take(&mut text.is_selecting) {
            return true;
        }
        let was_finding = text.search.is_some();
        if was_finding {
            self.apply_to_text(TextCommand::CloseFind);
        }
        was_finding
    }
}
