//! Following pages that were renamed or renumbered, by their recorded hashes.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use super::listing::Entry;
use super::{Error, Location, OpenBook};
use crate::book::{Book, FileInfo, Name, Page, PageId, Problem, ProblemKind, order};
use crate::work::{self, Progress};

/// Which pages are hashed to see whether they still are what their names say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspects {
    All,
    /// Those that are new, and those whose files were written or renamed after the manifest.
    Touched,
}

/// What became of a page whose name no longer leads to it.
#[derive(Clone, Debug, PartialEq)]
enum Move {
    To(Name),
    /// No file has its content, and another page has its name.
    Gone,
}

/// A hash, and which image of that file is meant.
type Content<'a> = (&'a str, u32);

impl OpenBook {
    /// The book with each recorded page at whichever file now has its content, or `None` if no page has moved.
    ///
    /// Either way, the pages that were hashed and have changed are on the list of problems afterwards.
    pub fn following_renames(&self, suspects: Suspects, progress: &Progress) -> Result<Option<Self>, Error> {
        let found = self.hash(suspects, progress)?;
        let moves = moves(&self.book, &found, |page| self.has_file(page.id));
        if moves.is_empty() {
            return Ok(None);
        }
        let mut book = self.book.clone();
        book.pages.retain(|page| !self.problems.has(page.id, ProblemKind::New));
        let mut outcomes = Vec::new();
        for page in &mut book.pages {
            let page_move = moves.get(&page.id);
            outcomes.push((page.name.clone(), page_move));
            if let Some(Move::To(name)) = page_move {
                page.name = name.clone();
            }
        }
        let mut followed = self.arranged_as(book)?;
        followed.note_moves(&outcomes);
        for page in &followed.book.pages {
            if let Some(info) = found.get(&page.name).filter(|_| followed.has_file(page.id)) {
                followed.compare(page, info);
            }
        }
        Ok(Some(followed))
    }

    /// What the suspects' files hold, by their names. Nothing is read unless some page has a recorded hash.
    fn hash(&self, suspects: Suspects, progress: &Progress) -> Result<HashMap<Name, FileInfo>, Error> {
        let mut found = HashMap::new();
        let is_touched = self.touch_test();
        let is_in_doubt = |page: &&Page| {
            page.recorded.sha256.is_some() && (suspects == Suspects::All || !self.has_file(page.id) || is_touched(page))
        };
        let mut pages: Vec<_> = self.book.pages.iter().filter(is_in_doubt).collect();
        // With every recorded page in its place, a new page is none of them.
        if !pages.is_empty() {
            let is_new = |page: &&Page| page.recorded.sha256.is_none() && self.problems.has(page.id, ProblemKind::New);
            pages.extend(self.book.pages.iter().filter(is_new));
        }
        pages.retain(|page| self.has_file(page.id));
        self.sort_for_reading(&mut pages, |page| page.id);
        work::in_order(
            &pages,
            progress,
            |page| self.file_info(page),
            |page, info| {
                if let Ok(info) = info {
                    found.insert(page.name.clone(), info);
                }
                Ok::<_, Error>(())
            },
        )?;
        Ok(found)
    }

    /// Tells without reading a page whether its file may have changed since the manifest was written.
    fn touch_test(&self) -> impl Fn(&Page) -> bool {
        let written = self.manifest.as_ref().and_then(|manifest| fs::metadata(&manifest.path).ok()?.modified().ok());
        let is_touched = move |path: &Path, size_bytes: Option<u64>| {
            let Ok(metadata) = fs::metadata(path) else { return true };
            let is_later = status_changed(&metadata).zip(written).is_none_or(|(changed, written)| changed >= written);
            is_later || size_bytes.is_some_and(|bytes| bytes != metadata.len())
        };
        // A manifest inside an archive was written along with it.
        let is_container_touched =
            matches!(&self.location, Location::Container(path) if written.is_some() && is_touched(path, None));
        move |page| match &self.location {
            Location::Folder { path, .. } => {
                page.name.path_in(path).is_some_and(|path| is_touched(&path, page.recorded.size_bytes))
            }
            Location::Container(_) | Location::Sample => is_container_touched,
        }
    }

    /// `outcomes` has the former name and the move of each page that is not new, in their order.
    fn note_moves(&mut self, outcomes: &[(Name, Option<&Move>)]) {
        let mut entries = self.entries.to_vec();
        let problems = &self.problems;
        let listed = self.book.pages.iter_mut().filter(|page| !problems.has(page.id, ProblemKind::New));
        for (page, (former, page_move)) in listed.zip(outcomes) {
            match page_move {
                Some(Move::To(_)) => {
                    let message = format!("was {former} when the manifest was saved");
                    problems.add(Problem::of_page(ProblemKind::Renamed, page.id, &page.name, message));
                }
                // It would otherwise pass for a second listing of the page that has its name.
                Some(Move::Gone) => {
                    page.id = PageId(entries.len());
                    entries.push(Entry {
                        name: page.name.clone(),
                        origin: Err(Error::Missing),
                        is_from_manifest: true,
                    });
                    let message = "the file is missing, and another page now has its name";
                    problems.add(Problem::of_page(ProblemKind::Missing, page.id, &page.name, message));
                }
                None => {}
            }
        }
        self.entries = entries.into();
    }
}

/// When the file was last written or renamed, where the platform tells.
fn status_changed(metadata: &fs::Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(since)
    }
    #[cfg(not(unix))]
    {
        let _ = metadata;
        None
    }
}

fn content_of(page: &Page) -> Option<Content<'_>> {
    Some((page.recorded.sha256.as_deref()?, page.name.frame))
}

/// The pages that have moved. One that merely changed, or merely went missing, is not among them.
fn moves(book: &Book, found: &HashMap<Name, FileInfo>, has_file: impl Fn(&Page) -> bool) -> HashMap<PageId, Move> {
    let mut recorded = HashMap::<Content<'_>, Vec<&Name>>::new();
    for page in book.pages.iter().filter(|page| found.contains_key(&page.name) || !has_file(page)) {
        if let Some(content) = content_of(page) {
            recorded.entry(content).or_default().push(&page.name);
        }
    }
    let mut present = HashMap::<Content<'_>, Vec<&Name>>::new();
    for (name, info) in found {
        present.entry((info.sha256.as_deref().unwrap_or_default(), name.frame)).or_default().push(name);
    }
    let mut files = HashMap::new();
    for (content, names) in recorded {
        for (name, file) in pair_up(names, present.remove(&content).unwrap_or_default()) {
            files.insert((name, content), file);
        }
    }

    let claimed: HashSet<_> = files.values().copied().collect();
    let move_of = |page: &Page| match files.get(&(&page.name, content_of(page)?)) {
        Some(&file) => (*file != page.name).then(|| Move::To(file.clone())),
        None => claimed.contains(&page.name).then_some(Move::Gone),
    };
    book.pages.iter().filter_map(|page| Some((page.id, move_of(page)?))).collect()
}

/// Pairs the names that one content was recorded under with the files that have it now.
///
/// Exact duplicates keep their order. Where some were added or lost, those that still have their names keep them.
fn pair_up<'a>(mut names: Vec<&'a Name>, mut files: Vec<&'a Name>) -> Vec<(&'a Name, &'a Name)> {
    for list in [&mut names, &mut files] {
        list.sort_by_cached_key(|name| order::sort_key(name));
        list.dedup();
    }
    let mut pairs = Vec::new();
    if names.len() != files.len() {
        let named: HashSet<_> = names.iter().copied().collect();
        let in_place: HashSet<_> = files.extract_if(.., |file| named.contains(file)).collect();
        pairs.extend(names.extract_if(.., |name| in_place.contains(name)).map(|name| (name, name)));
    }
    pairs.extend(names.into_iter().zip(files));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each list is of `name=hash`. Gives what became of each recorded page.
    fn outcomes(recorded: &str, present: &str) -> Vec<String> {
        let parse = |item: &str| {
            let (name, sha256) = item.split_once('=').unwrap();
            (Name::from(name), FileInfo { sha256: Some(sha256.into()), ..FileInfo::default() })
        };
        let found: HashMap<_, _> = present.split(' ').map(parse).collect();
        let page = |(id, (name, recorded))| Page { id: PageId(id), name, recorded, ..Page::default() };
        let book = Book { pages: recorded.split(' ').map(parse).enumerate().map(page).collect(), ..Book::default() };
        let moves = moves(&book, &found, |page| found.contains_key(&page.name));
        let outcome = |page: &Page| match moves.get(&page.id) {
            Some(Move::To(name)) => name.to_string(),
            Some(Move::Gone) => "gone".into(),
            None => "same".into(),
        };
        book.pages.iter().map(outcome).collect()
    }

    #[test]
    fn renumbered_pages_are_followed_and_duplicates_keep_their_order() {
        assert_eq!(outcomes("3=a 2=blank 1=blank", "2=blank 3=blank 4=a"), ["4", "3", "2"]);
    }

    #[test]
    fn a_page_whose_name_went_to_its_successor_is_gone() {
        assert_eq!(outcomes("1=a 2=b 3=c", "1=a 2=c"), ["same", "gone", "2"]);
        assert_eq!(outcomes("1=a 2=b 2=c", "1=a 2=c"), ["same", "gone", "same"], "also once that is saved");
    }

    #[test]
    fn a_page_that_was_overwritten_with_its_neighbour_has_only_changed() {
        assert_eq!(outcomes("1=a 2=b", "1=b 2=b"), ["same", "same"]);
    }
}
