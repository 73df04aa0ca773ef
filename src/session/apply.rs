//! The one place where commands are carried out.

use super::editor::Editor;
use super::saving::PathRequest;
use super::switching::Departure;
use super::{
    Arrange, Command, Dialog, Effect, GridCommand, OpenDialog, Overview, PageCommand, PathPurpose, ReaderTools, Screen,
    Selecting, Session, TextCommand, Write,
};
use crate::book::{Adjustments, Edit, Layout, PageIndex};
use crate::library::{SettingChange, StripPlace};
use crate::reader::{Action, Spot};
use crate::turn::Way;

/// The factor by which a key resizes a grid's cells.
const GRID_STEP: f32 = 1.2;

impl<T: Send + 'static> Session<T> {
    /// A command that cannot be given just now does nothing.
    pub fn apply(&mut self, command: Command) {
        if !self.is_enabled(&command) {
            return;
        }
        let is_reading = matches!(self.screen, Screen::Reader(_));

        match command {
            Command::OpenFolder => self.ask_for_path(PathRequest::new(PathPurpose::OpenFolder)),
            Command::OpenFile => self.ask_for_path(PathRequest::new(PathPurpose::OpenFile)),
            Command::OpenTyped => self.ask_for_typed_path(PathRequest::new(PathPurpose::OpenFile)),
            Command::OpenSample => self.open(None),
            Command::Open(path) => self.open(Some(path)),
            Command::Volume(way) => self.open_neighbour(way),
            Command::Read(action) if self.reads_on_to_next_volume(action) => self.open_neighbour(Way::Forward),
            Command::Library(command) => self.apply_to_library(command),
            Command::Quit => self.depart(Departure::Quit),
            Command::Home => self.next_shelf(),

            Command::Text(command) => self.apply_to_text(command),
            Command::Mend(command) => self.mend(command),
            Command::Panels(command) => self.apply_to_panels(command),

            Command::Point(input) => self.point(input),
            Command::Write(Write::CopyPage) if is_reading && self.per_book.text.has_selection() => {
                self.apply_to_text(TextCommand::Copy)
            }
            Command::Arrange(Arrange::SelectAll) if is_reading => self.apply_to_text(TextCommand::SelectAll),

            Command::Write(what) => self.write(what, None),
            Command::PathPicked(picked) => self.take_picked_path(picked),
            Command::CancelWriting => self.saving.cancel(),

            Command::Strip => self.change_setting(SettingChange::Strip(!self.settings().strip)),
            Command::StripAtSide => self.move_strip(),
            Command::Read(action @ (Action::ZoomIn | Action::ZoomOut | Action::ResetZoom))
                if !matches!(self.screen, Screen::Reader(_)) =>
            {
                self.resize_grid(action);
            }
            Command::Night => self.change_setting(SettingChange::Night(!self.settings().night)),
            Command::ChangeSetting(change) => self.change_setting(change),
            Command::Fullscreen => self.host.effects.push(Effect::SetFullscreen(!self.host.is_fullscreen)),
            Command::Escape => self.escape(),
            Command::Warn(text) => self.notices.warn(text),
            Command::DismissNotice(index) => self.notices.dismiss(index),

            Command::Settings => self.show_dialog(Dialog::Settings),
            Command::Help => self.show_dialog(Dialog::Keys),
            Command::Contents => self.show_dialog(Dialog::Contents),
            Command::Problems => self.show_dialog(Dialog::Problems),
            Command::GoTo => self.show_dialog(Dialog::GoTo),
            Command::Bookmark => self.toggle_bookmark(),
            Command::NoteBookmark(spot, note) => self.note_bookmark(spot, note),
            Command::RemoveBookmark(spot) => self.remove_bookmarks(&[spot]),
            Command::OnPage(index, command) => self.apply_to_page(index, command),
            Command::Answer(answer) => self.take_answer(answer),
            Command::TypeDetails(typed) => {
                if let Some(OpenDialog { dialog: Dialog::EditDetails(form), .. }) = &mut self.dialog {
                    *form = typed;
                }
            }

            command if matches!(self.screen, Screen::Home) => self.apply_to_home(&command),
            command => self.apply_to_book(&command),
        }
        self.sync_text();
        self.persist();
    }

    fn change_setting(&mut self, change: SettingChange) {
        self.store.settings.change(move |settings| change.apply(settings));
    }

    fn move_strip(&mut self) {
        let is_at_side = self.settings().strip && self.settings().strip_place != StripPlace::Bottom;
        self.change_setting(SettingChange::StripPlace(if is_at_side { StripPlace::Bottom } else { StripPlace::Left }));
        self.change_setting(SettingChange::Strip(true));
    }

    fn resize_grid(&mut self, zoom: Action) {
        let scale = match zoom {
            Action::ZoomIn => self.settings().grid_scale() * GRID_STEP,
            Action::ZoomOut => self.settings().grid_scale() / GRID_STEP,
            _ => 1.0,
        };
        self.change_setting(SettingChange::GridScale(scale));
    }

    fn apply_to_page(&mut self, index: PageIndex, command: PageCommand) {
        let Some(book) = self.books.active().filter(|book| index.0 < book.book().pages.len()) else { return };
        let position = book.position_of(index);
        match command {
            PageCommand::GoTo => self.go_to(Spot::top_of(position)),
            PageCommand::Bookmark => self.toggle_bookmark_on(index),
            PageCommand::Write(what) => self.write_page(what, index),
            PageCommand::Arrange => {
                let mut overview = Overview::new(book);
                overview.is_arranging = true;
                overview.select(index, Selecting::default(), book.book());
                self.set_screen(Screen::Overview(overview));
            }
        }
    }

    fn apply_to_book(&mut self, command: &Command) {
        let is_editable = self.books.editable().is_some();
        let Some(book) = self.books.active_mut() else { return };
        match (command, &mut self.screen) {
            (Command::Read(Action::ToggleSpread), _)
                if (book.reader.mode().layout, book.reader.layout()) == (Layout::Spread, Layout::Single) =>
            {
                self.notices.tell("The window is too narrow for two pages.");
            }
            (&Command::Read(action), _) => book.act(action),
            (Command::Loupe, Screen::Reader(tools)) => tools.has_loupe ^= true,
            (Command::Adjustments, Screen::Reader(tools)) => tools.is_adjusting ^= true,
            (Command::Adjust(adjustments), _) => book.record.adjust(adjustments.clamped(), &self.store.records),
            (Command::AutoLevels, _) => {
                let adjusted = Adjustments { auto_levels: !book.adjustments().auto_levels, ..book.adjustments() };
                book.record.adjust(adjusted, &self.store.records);
            }
            (Command::Invert, _) => {
                let adjusted = Adjustments { inverted: !book.adjustments().inverted, ..book.adjustments() };
                book.record.adjust(adjusted, &self.store.records);
            }
            (Command::Details, _) => {
                let form = book.details();
                self.show_dialog(Dialog::EditDetails(form));
            }
            (Command::Arrange(Arrange::Undo), _) => book.edit_metadata(Editor::undo),
            (Command::Arrange(Arrange::Redo), _) => book.edit_metadata(Editor::redo),

            (Command::Overview, Screen::Overview(_)) => self.back_to_reading(),
            (Command::Arrange(Arrange::Toggle), Screen::Overview(overview)) => overview.is_arranging ^= true,
            (Command::Overview | Command::Arrange(Arrange::Toggle), _) => {
                let mut overview = Overview::new(book);
                overview.is_arranging = *command != Command::Overview;
                self.set_screen(Screen::Overview(overview));
            }
            (Command::Choose, _) => self.go_to_cursor(),
            (Command::Arrange(Arrange::Chapter), Screen::Overview(overview)) => {
                let title = overview.chapter_title(book.book());
                self.show_dialog(Dialog::Chapter(title));
            }
            (&Command::Arrange(arrange), Screen::Overview(overview)) => overview.arrange(arrange, book),
            (&Command::Grid(command), Screen::Overview(overview)) => match command {
                GridCommand::Select { cell, how } => {
                    overview.select(PageIndex(cell), how, book.book());
                }
                GridCommand::StartArranging => overview.is_arranging = true,
                GridCommand::MoveSelection { before } if is_editable => overview.apply(&Edit::MoveBefore(before), book),
                GridCommand::MoveSelection { .. } => {}
            },
            _ => {}
        }
    }

    pub(super) fn back_to_reading(&mut self) {
        self.set_screen(Screen::Reader(ReaderTools::default()));
    }

    pub(super) fn go_to(&mut self, spot: Spot) {
        if let Some(book) = self.books.active_mut() {
            book.act(Action::GoToSpot(spot));
        }
        if !matches!(self.screen, Screen::Reader(_)) {
            self.back_to_reading();
        }
    }

    /// In the overview, opens the book at the page under the cursor.
    pub(super) fn go_to_cursor(&mut self) {
        if let (Screen::Overview(overview), Some(book)) = (&self.screen, self.books.active()) {
            self.go_to(Spot::top_of(book.position_of(overview.cursor(book.book()))));
        }
    }

    /// Undoes the nearest thing that stands between the user and plain reading.
    fn escape(&mut self) {
        // Whoever has just copied a selection means to leave that, and not the news of it.
        if self.notices.dismiss_all() && !self.per_book.text.has_selection() {
            return;
        }
        if self.books.cancel_opening() {
            if self.books.active().is_none() && !matches!(self.screen, Screen::Home) {
                self.show_home();
            }
            return;
        }
        if self.stop_mending() || self.escape_at_home() || self.escape_from_text() {
            return;
        }
        let offers_volume = self.offered_volume().is_some();
        match (&mut self.screen, self.books.active_mut()) {
            (_, Some(book)) if offers_volume => book.reader.leave_end(),
            (Screen::Overview(_) | Screen::Home, Some(_)) => self.back_to_reading(),
            (Screen::Reader(tools), _) if tools.edits_panels || tools.crops => self.back_to_reading(),
            (Screen::Reader(tools), _) if tools.has_loupe => tools.has_loupe = false,
            (Screen::Reader(tools), _) if tools.is_adjusting => tools.is_adjusting = false,
            (_, Some(book)) if book.reader.player().is_playing() => book.reader.stop_playing(),
            _ => self.host.effects.push(Effect::SetFullscreen(false)),
        }
    }
}
