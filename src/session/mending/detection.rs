//! Finding where pages are to be cropped or split, in the background.

use std::sync::Arc;

use crate::book::{Direction, Mend, Page, Shape};
use crate::geometry::Rect;
use crate::picture::{Picture, paper};
use crate::source::{self, OpenBook};
use crate::work::{self, Cancelled, Progress, Task, Wake};

/// What is looked for in each page.
#[derive(Clone, Copy)]
pub enum Sought {
    /// The edges of the paper, to crop to.
    Paper,
    /// The gutter, to split at. The halves come in this direction.
    Gutter(Direction),
}

/// Each page, with the mends of the pages that it becomes.
pub type DetectedMends = Vec<(Page, Vec<Mend>)>;

/// One search through some pages, which stops when this is dropped.
pub struct Detection {
    pub sought: Sought,
    pub progress: Progress,
    pub task: Task<DetectedMends>,
}

impl Detection {
    pub fn start(source: Arc<OpenBook>, mut pages: Vec<Page>, sought: Sought, wake: &Wake) -> Self {
        source.sort_for_reading(&mut pages, |page| page.id);
        let progress = Progress::default();
        let shared = progress.clone();
        let task = Task::spawn(wake, move || {
            let mut detected = Vec::new();
            let detect = |page: &Page| work::contain(|| detect_mends(&source, page, sought, pages.len()));
            let _ = work::in_order(&pages, &shared, detect, |page, mends| {
                detected.push((page.clone(), mends.unwrap_or(vec![page.mend])));
                Ok::<_, Cancelled>(())
            });
            detected
        });
        Self { sought, progress, task }
    }
}

impl Drop for Detection {
    fn drop(&mut self) {
        self.progress.cancel.cancel();
    }
}

/// `chosen` is how many pages are searched. Among several, only the wide ones are split.
fn detect_mends(source: &OpenBook, page: &Page, sought: Sought, chosen: usize) -> Result<Vec<Mend>, source::Error> {
    let survey = paper::survey(&*source.image(page.id)?, paper::FINE_PX)?;
    Ok(match sought {
        Sought::Paper => vec![page.mend.cropped(paper_in(&survey))],
        Sought::Gutter(_) if chosen > 1 && !Shape::of(survey.size()).is_wide => vec![page.mend],
        Sought::Gutter(direction) => halves_of(&survey, direction).map(|half| page.mend.cropped(half)).into(),
    })
}

/// The page without the scanner's lid or, if it shows none, without its margins.
fn paper_in(survey: &Picture) -> Rect {
    let paper = paper::without_lid(survey);
    if paper == Rect::UNIT { paper::without_margins(survey, paper) } else { paper }
}

fn halves_of(survey: &Picture, direction: Direction) -> [Rect; 2] {
    let mut halves = [Rect::UNIT; 2];
    halves[0].max.x = paper::gutter(survey);
    halves[1].min.x = halves[0].max.x;
    if direction == Direction::RightToLeft {
        halves.reverse();
    }
    halves
}
