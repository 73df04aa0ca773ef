//! Chapters from the folders that pages lie in.

use super::container;
use crate::book::{Heading, Name, Page};

/// A file of the container, and how many pages in a row it gave.
pub struct Run<'a> {
    pub file: &'a Name,
    pub pages: usize,
    pub is_archive: bool,
}

impl Run<'_> {
    /// An archive is a folder to its pages.
    fn folders(&self) -> impl Iterator<Item = &[u8]> {
        self.file.folders().chain(self.is_archive.then(|| self.file.file_name()))
    }
}

fn shared_depth<'a>(first: &[&[u8]], other: impl IntoIterator<Item = &'a [u8]>) -> usize {
    first.iter().zip(other).take_while(|(own, other)| *own == other).count()
}

/// The deepest folder that holds every page.
pub fn shared_folder(pages: &[Page]) -> Name {
    let first: Vec<_> = pages.first().into_iter().flat_map(|page| page.name.folders()).collect();
    let depth = pages.iter().map(|page| shared_depth(&first, page.name.folders())).min().unwrap_or(0);
    Name::from_parts(first.into_iter().take(depth))
}

/// Starts a chapter at each folder and each archive. Inside an archive, the chapters are already there.
pub fn add_headings(mut pages: &mut [Page], runs: &[Run<'_>]) {
    let shared = shared_folder(pages).parts().count();
    let mut previous = Vec::new();
    for run in runs.iter().filter(|run| run.pages > 0) {
        let Some(own) = pages.split_off_mut(..run.pages) else { return };
        let folders: Vec<_> = run.folders().skip(shared).take(Heading::DEEPEST + 1).collect();
        for heading in own.iter_mut().flat_map(|page| &mut page.headings) {
            heading.depth += folders.len();
        }
        let archive_depth = run.is_archive.then(|| run.file.folders().count());
        let heading = |(depth, folder): (usize, &&[u8])| match Some(shared + depth) == archive_depth {
            true => Heading::new(container::title(run.file), depth),
            false => Heading::new(String::from_utf8_lossy(folder), depth),
        };
        own[0].headings.splice(..0, folders.iter().enumerate().skip(shared_depth(&folders, previous)).map(heading));
        previous = folders;
    }
}
