//! Mending pages: those that are selected in the overview, or else those that lie open.

mod detection;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::saving::PathRequest;
use super::{Dialog, PathPurpose, ReaderTools, Screen, Session};
use crate::book::{Book, Edit, Name, PageId, PageIndex, numbering};
use crate::display::counted;
use crate::geometry::Rect;
use crate::source::{self, OpenBook};
use crate::work::{self, Task};
use detection::{Detection, Sought};

/// Something that mends pages or their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MendCommand {
    /// By this many quarters, clockwise.
    Rotate(u8),
    Crop,
    /// Starts cropping by hand, or ends it.
    CropByHand,
    Split,
    Reset,
    Reverse,
    Interleave {
        is_second_pass_reversed: bool,
    },
    Replace,
    Number,
    /// From the pointer: keeps this part of a page, as it shows uncropped.
    CropTo(PageIndex, Rect),
}

/// A picture that is being brought into the book's folder, to take a page's place.
struct Replacement {
    page: PageId,
    file: PathBuf,
    task: Task<Result<Name, source::Error>>,
}

/// What is kept while pages are mended.
#[derive(Default)]
pub struct Mending {
    detection: Option<Detection>,
    replacement: Option<Replacement>,
    /// The pages that a crop by hand applies to, if several were selected for it.
    cropped_together: BTreeSet<PageId>,
}

impl Mending {
    pub fn is_idle(&self) -> bool {
        self.detection.is_none() && self.replacement.is_none()
    }

    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.cropped_together = self.cropped_together.iter().filter_map(|id| new_ids.get(id).copied()).collect();
    }
}

impl<T> Session<T> {
    pub fn is_cropping(&self) -> bool {
        matches!(self.screen, Screen::Reader(tools) if tools.crops)
    }

    /// Pages done and in all, while their edges or gutters are looked for.
    pub fn mending_progress(&self) -> Option<(usize, usize)> {
        self.per_book.mending.detection.as_ref().map(|detection| detection.progress.counts())
    }

    fn chosen_pages(&self) -> BTreeSet<PageId> {
        match (&self.screen, self.books.active()) {
            (Screen::Overview(overview), _) => overview.selection().clone(),
            (_, Some(book)) => book.reader.open_pages().iter().map(|position| book.page(position).id).collect(),
            (_, None) => BTreeSet::new(),
        }
    }
}

impl<T: Send + 'static> Session<T> {
    pub(super) fn mend(&mut self, command: MendCommand) {
        match command {
            MendCommand::Rotate(quarters) => self.edit_chosen(&Edit::Rotate(quarters)),
            MendCommand::Reset => self.edit_chosen(&Edit::Unmend),
            MendCommand::Reverse => self.edit_chosen(&Edit::Reverse),
            MendCommand::Interleave { is_second_pass_reversed } => {
                self.edit_chosen(&Edit::Interleave { is_second_pass_reversed })
            }
            MendCommand::Crop => self.start_detection(Sought::Paper),
            MendCommand::Split => {
                let direction = self.books.active().map(|book| book.reader.mode().direction);
                self.start_detection(Sought::Gutter(direction.unwrap_or_default()));
            }
            MendCommand::CropByHand => self.toggle_cropping(),
            MendCommand::Number => self.show_dialog(Dialog::Number),
            MendCommand::Replace => self.ask_for_path(PathRequest::new(PathPurpose::Replace)),
            MendCommand::CropTo(index, part) => {
                let together = &self.per_book.mending.cropped_together;
                if let Some(book) = self.books.active_mut().filter(|book| index.0 < book.book().pages.len()) {
                    book.edit(|editor| editor.change(|book| book.crop(index, part, together)));
                }
            }
        }
    }

    fn edit_chosen(&mut self, edit: &Edit) {
        let chosen = self.chosen_pages();
        if let Some(book) = self.books.active_mut() {
            book.edit(|editor| editor.change(|book| book.apply(edit, &chosen)));
        }
        if let Screen::Overview(overview) = &mut self.screen {
            overview.is_arranging = true;
        }
    }

    pub(super) fn number_pages(&mut self, first: &str) -> Result<(), String> {
        let first = Some(first.trim()).filter(|first| !first.is_empty());
        let start = first.map(|first| numbering::read(first).ok_or("Type a number such as 1, i or IV.")).transpose()?;
        self.edit_chosen(&Edit::Number(start));
        Ok(())
    }

    fn toggle_cropping(&mut self) {
        let crops = !self.is_cropping();
        self.per_book.mending.cropped_together.clear();
        if let Screen::Overview(overview) = &self.screen {
            self.per_book.mending.cropped_together = overview.selection().clone();
        }
        self.go_to_cursor();
        self.set_screen(Screen::Reader(ReaderTools { crops, ..ReaderTools::default() }));
    }

    fn start_detection(&mut self, sought: Sought) {
        let chosen = self.chosen_pages();
        if self.is_cropping() {
            self.back_to_reading();
        }
        let Some(book) = self.books.active() else { return };
        let pages = book.book().pages.iter().filter(|page| chosen.contains(&page.id)).cloned().collect();
        self.per_book.mending.detection = Some(Detection::start(book.source.clone(), pages, sought, &self.host.wake));
    }

    /// Returns whether anything was under way.
    pub(super) fn stop_mending(&mut self) -> bool {
        let mending = &mut self.per_book.mending;
        let was_busy = !mending.is_idle();
        mending.detection = None;
        mending.replacement = None;
        was_busy
    }

    /// Takes in what the mending threads have done, each as one step that can be undone.
    pub(super) fn poll_mending(&mut self) {
        self.poll_detection();
        self.poll_replacement();
    }

    fn poll_detection(&mut self) {
        let pending = &mut self.per_book.mending.detection;
        let Some(detected) = pending.as_ref().and_then(|detection| detection.task.take_result()) else { return };
        let Some((detection, active)) = pending.take().zip(self.books.active_mut()) else { return };
        let chosen = detected.len();
        let mut source = OpenBook::clone(&active.source);
        let mut book = active.book().clone();
        let changed = book.replace_by_parts(detected, |page| source.add_copy(page));
        active.take_source(source);
        active.edit(|editor| editor.change(|edited: &mut Book| *edited = book));
        let verb = match detection.sought {
            Sought::Paper => "Cropped",
            Sought::Gutter(_) => "Split",
        };
        self.notices.tell(match chosen - changed {
            0 => format!("{verb} {}.", counted(changed, "page")),
            left => format!("{verb} {}, and left {left} unchanged.", counted(changed, "page")),
        });
    }

    pub(super) fn replace_page(&mut self, file: PathBuf) {
        let chosen = self.chosen_pages();
        let Some(active) = self.books.active() else { return };
        let Some(page) = active.book().pages.iter().find(|page| chosen.contains(&page.id)) else { return };
        let task = Task::spawn(&self.host.wake, {
            let source = active.source.clone();
            let file = file.clone();
            let neighbour = page.name.clone();
            move || work::contain(|| source.bring_in(&file, &neighbour))
        });
        self.per_book.mending.replacement = Some(Replacement { page: page.id, file, task });
    }

    fn poll_replacement(&mut self) {
        let pending = &mut self.per_book.mending.replacement;
        let Some(brought) = pending.as_ref().and_then(|replacement| replacement.task.take_result()) else { return };
        let Some((replacement, active)) = pending.take().zip(self.books.active_mut()) else { return };
        let Some(index) = active.book().pages.iter().position(|page| page.id == replacement.page) else { return };
        let mut source = OpenBook::clone(&active.source);
        match brought.and_then(|name| source.add_file(name)) {
            Ok(page) => {
                active.take_source(source);
                active.edit(|editor| editor.change(|book| book.replace(PageIndex(index), page)));
            }
            Err(error) => self.notices.warn(format!("{}: {error}", replacement.file.display())),
        }
    }
}
