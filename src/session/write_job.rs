//! One thing to write from the open book, and the writing of it on a thread.

use std::path::PathBuf;

use super::Write;
use super::switching::Departure;
use crate::book::{Book, Page, Problem};
use crate::export::{self, Depth, Edition, Losses, Overwrite, Reduction, Target};
use crate::picture::Picture;
use crate::picture::treat::Treatment;
use crate::source::ContentHash;
use crate::words::BookText;
use crate::work::{self, Progress};

/// Larger pictures than this choke clipboards.
const LARGEST_COPY_PX: u32 = 8192;

/// Something to write, with what the user has agreed to so far and where they were going.
#[derive(Clone)]
pub struct WriteJob {
    pub what: Write,
    pub path: PathBuf,
    /// The page to write, if it is not the one that lies open.
    pub(super) page: Option<Page>,
    pub(super) overwrite: Overwrite,
    pub(super) losses: Losses,
    pub(super) reduction: Reduction,
    /// Whether the user has been asked about the changed pages already.
    pub(super) is_reviewed: bool,
    /// What follows once it is written.
    pub(super) then: Option<Departure>,
}

/// What a job made.
pub enum Written {
    /// The book as it was recorded, and the file's hash.
    Manifest(Box<Book>, ContentHash),
    /// With what the package lacks.
    Package(Vec<Problem>),
    Page,
    Copy(Picture),
}

impl WriteJob {
    pub(super) fn new(what: Write, path: PathBuf, overwrite: Overwrite, then: Option<Departure>) -> Self {
        Self {
            what,
            path,
            page: None,
            overwrite,
            losses: Losses::Refuse,
            reduction: Reduction::default(),
            is_reviewed: false,
            then,
        }
    }

    pub(super) fn run(
        &self,
        words: &BookText,
        mut book: Book,
        page: &Page,
        treatment: Treatment,
        progress: &Progress,
    ) -> Result<Written, export::Error> {
        let source = &*words.source;
        let target = || Target::new(&self.path, source, self.overwrite);
        // A thread that died would leave its progress dialog up for good.
        work::contain(|| match self.what {
            Write::Save | Write::Export => {
                let target = target()?;
                export::adopt_hashes(&mut book, &source.location, &target);
                let described = export::describe(source, book, Some(&target), Depth::Hash, progress)?;
                described.write(&target)?;
                Ok(Written::Manifest(described.book.into(), ContentHash::of(&described.json)))
            }
            Write::Pack => {
                let edition = Edition { words, book: &book, treatment, reduction: self.reduction, losses: self.losses };
                export::pack(&edition, &self.path, self.overwrite, progress).map(Written::Package)
            }
            Write::SavePage => export::save_page(source, page, None, &target()?).map(|()| Written::Page),
            Write::CopyPage => {
                let side_px = source.header(page.id)?.size.max_element().min(LARGEST_COPY_PX);
                Ok(Written::Copy(export::picture(source, page.id, Some(side_px))?))
            }
        })
    }
}
