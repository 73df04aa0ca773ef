//! Decoding every page, and holding it against what the manifest recorded.

use crate::book::{FileInfo, Page, Problem};
use crate::picture::{PageImage, Request};
use crate::source::OpenBook;
use crate::work::{self, Cancelled, Progress};

/// What a check did, and what it found.
#[derive(Debug, Default)]
pub struct CheckReport {
    /// Hidden pages count too.
    pub pages: usize,
    /// Pages of which at least a part was decoded.
    pub decoded: usize,
    pub hashes_recorded: usize,
    pub hashes_compared: usize,
    pub problems: Vec<Problem>,
}

impl CheckReport {
    /// How many of the problems make the book unsound.
    pub fn faults(&self) -> usize {
        self.problems.iter().filter(|problem| problem.kind.is_unsound()).count()
    }
}

pub fn check(source: &OpenBook, progress: &Progress) -> Result<CheckReport, Cancelled> {
    let mut pages: Vec<_> = source.book.pages.iter().collect();
    source.sort_for_reading(&mut pages, |page| page.id);
    let mut report = CheckReport { pages: pages.len(), ..CheckReport::default() };
    let tally = |page: &&Page, examined: Option<(FileInfo, bool)>| {
        let is_recorded = page.recorded.sha256.is_some();
        report.hashes_recorded += usize::from(is_recorded);
        if let Some((_, is_decoded)) = examined {
            report.hashes_compared += usize::from(is_recorded);
            report.decoded += usize::from(is_decoded);
        }
        Ok::<_, Cancelled>(())
    };
    work::in_order(&pages, progress, |page| examine(source, page), tally)?;
    report.problems = source.problems.of(&source.book);
    Ok(report)
}

/// Reads, hashes and decodes a page. Returns what its file holds, and whether any of it could be decoded.
pub(super) fn examine(source: &OpenBook, page: &Page) -> Option<(FileInfo, bool)> {
    let loaded = source.load(page).ok()?;
    let is_decoded = loaded.image.is_ok_and(|image| {
        decode_frames(&*image);
        decode_picture(&*image)
    });
    Some((loaded.info, is_decoded))
}

/// Decodes an animation, so that its damage gets on the book's list. Returns how many frames it has.
pub(super) fn decode_frames(image: &dyn PageImage) -> usize {
    image.animation().map_or(1, |animation| animation.frames.count())
}

/// Decodes all of a page's picture, so that its damage gets on the book's list. Returns whether any of it shows.
pub(super) fn decode_picture(image: &dyn PageImage) -> bool {
    image.draw(&Request::for_checking(image.header())).is_ok()
}
