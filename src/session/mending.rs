//! Mending pages: those that are selected in the overview, or else those that lie open.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::saving::PathRequest;
use super::{Dialog, PathPurpose, ReaderTools, Screen, Session};
use crate::book::numbering;
use crate::book::{Book, Direction, Edit, Mend, Page, PageId, PageIndex, Shape};
use crate::display::counted;
use crate::geometry::Rect;
use crate::picture::{self, paper};
use crate::reader::Spot;
use crate::source::OpenBook;
use crate::work::{self, Cancelled, Progress, Task};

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

/// Each page that was looked at, with the mends of what becomes of it.
type Findings = Vec<(Page, Vec<Mend>)>;

/// What is kept while pages are mended.
#[derive(Default)]
pub struct Mending {
    search: Option<(Task<Findings>, Progress)>,
    /// The pages that a crop by hand applies to, if several were selected for it.
    cropped_together: BTreeSet<PageId>,
}

impl Mending {
    pub fn is_idle(&self) -> bool {
        self.search.is_none()
    }

    pub fn change_ids(&mut self, new_ids: &HashMap<PageId, PageId>) {
        self.cropped_together = self.cropped_together.iter().filter_map(|id| new_ids.get(id).copied()).collect();
    }
}

impl Drop for Mending {
    fn drop(&mut self) {
        if let Some((_, progress)) = &self.search {
            progress.cancel.cancel();
        }
    }
}

impl<T> Session<T> {
    pub fn is_cropping(&self) -> bool {
        matches!(self.screen, Screen::Reader(tools) if tools.crops)
    }

    /// Pages done and in all, while their edges or gutters are looked for.
    pub fn mending_progress(&self) -> Option<(usize, usize)> {
        self.per_book.mending.search.as_ref().map(|(_, progress)| progress.counts())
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
            MendCommand::Crop | MendCommand::Split => self.start_looking(command == MendCommand::Split),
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
        if let (Screen::Overview(overview), Some(book)) = (&self.screen, self.books.active()) {
            self.per_book.mending.cropped_together = overview.selection().clone();
            self.go_to(Spot::top_of(book.position_of(overview.cursor(book.book()))));
        }
        self.set_screen(Screen::Reader(ReaderTools { crops, ..ReaderTools::default() }));
    }

    fn start_looking(&mut self, splits: bool) {
        let chosen = self.chosen_pages();
        if self.is_cropping() {
            self.back_to_reading();
        }
        let Some(book) = self.books.active() else { return };
        let (source, direction) = (book.source.clone(), book.reader.mode().direction);
        let mut pages: Vec<_> = book.book().pages.iter().filter(|page| chosen.contains(&page.id)).cloned().collect();
        source.sort_for_reading(&mut pages, |page| page.id);
        let progress = Progress::default();
        let shared = progress.clone();
        let task = Task::spawn(&self.host.wake, move || {
            let mut findings = Vec::new();
            let look =
                |page: &Page| work::contain(|| look_at(&source, page, splits.then_some(direction), pages.len() == 1));
            let _ = work::in_order(&pages, &shared, look, |page, mends| {
                findings.push((page.clone(), mends.unwrap_or(vec![page.mend])));
                Ok::<_, Cancelled>(())
            });
            findings
        });
        self.per_book.mending.search = Some((task, progress));
    }

    /// Returns whether there was a search to stop.
    pub(super) fn stop_looking(&mut self) -> bool {
        self.per_book.mending.search.take().inspect(|(_, progress)| progress.cancel.cancel()).is_some()
    }

    /// Takes up what was found, as one step that can be undone.
    pub(super) fn follow_mending(&mut self) {
        let Some(findings) = self.per_book.mending.search.as_ref().and_then(|(task, _)| task.take_result()) else {
            return;
        };
        self.per_book.mending.search = None;
        let Some(active) = self.books.active_mut() else { return };
        let looked_at = findings.len();
        let mut source = OpenBook::clone(&active.source);
        let mut book = active.book().clone();
        let changed = book.replace_by_parts(findings, |page| source.add_copy(page));
        active.take_source(source);
        active.edit(|editor| editor.change(|edited: &mut Book| *edited = book));
        self.notices.tell(match looked_at - changed {
            0 => format!("Mended {}.", counted(changed, "page")),
            left => format!("Mended {}, and left {left} as they were.", counted(changed, "page")),
        });
    }

    pub(super) fn replace_page(&mut self, file: &Path) {
        let chosen = self.chosen_pages();
        let Some(active) = self.books.active_mut() else { return };
        let Some(index) = active.book().pages.iter().position(|page| chosen.contains(&page.id)) else { return };
        let mut source = OpenBook::clone(&active.source);
        match source.add_file(file, &active.book().pages[index].name) {
            Ok(page) => {
                active.take_source(source);
                active.edit(|editor| editor.change(|book| book.replace(PageIndex(index), page)));
            }
            Err(error) => self.notices.warn(format!("{}: {error}", file.display())),
        }
    }
}

/// The page without the scanner's lid or, if it has none, without its margins. To be split, it is parted at its gutter
/// instead. Among several pages, only the wide ones are.
fn look_at(
    source: &OpenBook,
    page: &Page,
    splits: Option<Direction>,
    is_alone: bool,
) -> Result<Vec<Mend>, crate::source::Error> {
    let image = source.image(page.id)?;
    let survey: picture::Picture = paper::survey(&*image, paper::FINE_PX)?;
    let Some(direction) = splits else {
        let paper = paper::without_lid(&survey);
        return Ok(vec![page.mend.cropped(if paper == Rect::UNIT {
            paper::without_margins(&survey, paper)
        } else {
            paper
        })]);
    };
    if !is_alone && !Shape::of(survey.size()).is_wide {
        return Ok(vec![page.mend]);
    }
    let mut halves = [Rect::UNIT; 2];
    halves[0].max.x = paper::gutter(&survey);
    halves[1].min.x = halves[0].max.x;
    if direction == Direction::RightToLeft {
        halves.reverse();
    }
    Ok(halves.map(|half| page.mend.cropped(half)).into())
}
