//! Bringing the index up to date with the library's folders. Only new and changed books are opened.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fmt, fs};

use super::index::{Condition, Index, Known, Row};
use super::presence::{is_empty_folder, may_come_back};
use super::walk::{Found, Walked};
use super::{Error, Library, StoredPath, covers, identity, naming, probe};
use crate::book::{Name, order};
use crate::display::counted;
use crate::source::FileStamp;
use crate::work::{self, Progress};

/// Books are written, and so shown, this often while a scan goes on.
const BATCH: Duration = Duration::from_millis(400);

/// How a window steers a scan.
pub struct ScanHooks<'a> {
    /// Called on a worker before each book. It may wait.
    pub before_book: &'a (dyn Fn() + Sync),
    /// Called whenever the index has changed.
    pub on_change: &'a dyn Fn(),
}

impl Default for ScanHooks<'_> {
    fn default() -> Self {
        Self { before_book: &|| {}, on_change: &|| {} }
    }
}

/// What a scan did, and what it could not do.
#[derive(Clone, Debug, Default)]
pub struct Scanned {
    pub books: usize,
    pub new: usize,
    pub changed: usize,
    pub removed: usize,
    pub away: usize,
    /// The library folders that are missing or empty.
    pub away_folders: Vec<PathBuf>,
    /// One book from each folder that has some away.
    awaited: Vec<PathBuf>,
    /// The files and folders that were newly found to be unreadable, or to be no books, and why.
    pub problems: Vec<(PathBuf, String)>,
}

/// A book that has to be opened, and the library folder that it is in.
struct Job<'a> {
    found: Found,
    root: &'a Path,
    is_new: bool,
}

/// A path as the index holds it.
fn path_of(stored: &str) -> PathBuf {
    StoredPath::from_stored(stored.into()).to_path()
}

impl Library {
    pub fn scan(&self, progress: &Progress, hooks: &ScanHooks<'_>) -> Result<Scanned, Error> {
        let roots = self.read(|records| records.folders())?;
        let mut known = self.index.read(|connection| Index(connection).known())?;
        let mut scanned = Scanned::default();
        let mut walked = Walked::default();
        let mut seen = HashSet::new();
        let mut jobs = Vec::new();
        let mut unchanged = Vec::new();
        for root in &roots {
            walked.walk(root, &progress.cancel)?;
            let stored_root = StoredPath::new(root);
            if walked.books.is_empty() && may_come_back(&root.join("book"), root) {
                scanned.away_folders.push(root.clone());
            }
            for found in walked.books.drain(..) {
                let path = StoredPath::new(&found.path);
                match known.remove_entry(path.as_str()) {
                    Some((path, known)) if known.stamp == found.stamp && known.condition != Condition::Unreadable => {
                        scanned.books += usize::from(known.condition != Condition::NoBook);
                        unchanged.extend(
                            (known.is_away || known.root != stored_root.as_str()).then(|| (path, stored_root.clone())),
                        );
                    }
                    // Links can lead to one book twice.
                    None if seen.contains(&path) => {}
                    known => jobs.push(Job { found, root, is_new: known.is_none() }),
                }
                seen.insert(path);
            }
        }
        scanned.problems =
            walked.unreadable.drain(..).filter(|(path, _)| !scanned.away_folders.contains(path)).collect();

        let gone = self.note_absences(known, &unchanged, &roots, &mut scanned)?;
        let has_new_posters = self.note_posters(&walked.posters)?;
        if !unchanged.is_empty() || scanned.removed + scanned.away > 0 || has_new_posters {
            (hooks.on_change)();
        }
        // Series then fill one after another, each from its start.
        jobs.sort_by_cached_key(|job| order::sort_key(&Name::from_path(&job.found.path)));
        self.read_books(&jobs, &gone, progress, hooks, &mut scanned)?;
        Ok(scanned)
    }

    /// `absent` are the books that the walk did not find. Returns when each that is gone had been added.
    fn note_absences(
        &self,
        absent: HashMap<String, Known>,
        unchanged: &[(String, StoredPath)],
        roots: &[PathBuf],
        scanned: &mut Scanned,
    ) -> Result<HashMap<FileStamp, u64>, Error> {
        let is_away = |(path, known): &(String, Known)| {
            let root = path_of(&known.root);
            let path = path_of(path);
            let is_there = path.try_exists().is_ok_and(|exists| exists) && is_empty_folder(&path) != Some(true);
            !is_there && roots.iter().any(|own| root.starts_with(own)) && (path == root || may_come_back(&path, &root))
        };
        let (mut away, gone): (Vec<_>, Vec<_>) = absent.into_iter().partition(is_away);
        let count =
            |books: &[(String, Known)]| books.iter().filter(|(_, known)| known.condition != Condition::NoBook).count();
        scanned.away = count(&away);
        scanned.books += scanned.away;
        scanned.removed = count(&gone);
        let by_folder: HashMap<_, _> =
            away.iter().map(|(path, _)| path_of(path)).map(|path| (path.parent().map(Path::to_owned), path)).collect();
        scanned.awaited = by_folder.into_values().collect();
        away.retain(|(_, known)| !known.is_away);
        if away.is_empty() && gone.is_empty() && unchanged.is_empty() {
            return Ok(HashMap::new());
        }
        let _ = self.covers.write(|connection| gone.iter().try_for_each(|(path, _)| covers::delete(connection, path)));
        self.index.write(|connection| {
            let index = Index(connection);
            unchanged.iter().try_for_each(|(path, root)| index.note(path, root.as_str(), false))?;
            away.iter().try_for_each(|(path, known)| index.note(path, &known.root, true))?;
            gone.iter().map(|(path, known)| Ok((known.stamp, index.delete(path)?.unwrap_or_default()))).collect()
        })
    }

    /// Returns whether they have changed.
    fn note_posters(&self, found: &[(PathBuf, PathBuf)]) -> Result<bool, Error> {
        let before = self.index.read(|connection| Index(connection).posters())?;
        let mut posters = before.clone();
        posters.retain(|_, (path, _)| path.to_path().parent().is_some_and(|folder| !folder.exists()));
        // A volume's own cover is no picture of its series.
        for (folder, picture) in
            found.iter().filter(|(folder, _)| !naming::is_volume(&Name::of_file(folder).to_string()))
        {
            let modified = fs::metadata(picture).map_or(0, |metadata| FileStamp::of(&metadata).modified);
            posters.insert(naming::series_of_folder(folder), (StoredPath::new(picture), modified));
        }
        if posters != before {
            self.index.write(|connection| Index(connection).set_posters(&posters))?;
        }
        Ok(posters != before)
    }

    fn read_books(
        &self,
        jobs: &[Job<'_>],
        gone: &HashMap<FileStamp, u64>,
        progress: &Progress,
        hooks: &ScanHooks<'_>,
        scanned: &mut Scanned,
    ) -> Result<(), Error> {
        let mut batch = Vec::new();
        let mut displacing = Vec::new();
        let mut written = Instant::now();
        let started_ms = super::now_ms();
        let before_book = hooks.before_book;
        let read = |job: &Job<'_>| {
            before_book();
            probe::probe(&job.found, job.root, &progress.cancel)
        };
        work::in_order(jobs, progress, read, |job, (mut row, cover)| {
            // A book that was cut short by a cancel says nothing of its file.
            progress.cancel.check()?;
            // One that has only moved is not newly added.
            row.entry.added = gone.get(&row.entry.stamp).copied().unwrap_or(started_ms);
            scanned.count(job, &row);
            displacing.extend((!job.is_new).then(|| row.clone()));
            batch.push((row, cover));
            if written.elapsed() > BATCH {
                self.write_batch(&std::mem::take(&mut batch), hooks)?;
                written = Instant::now();
            }
            Ok::<_, Error>(())
        })?;
        self.write_batch(&batch, hooks)?;
        // Of two books that have swapped names, the first was read before the second's record had made way.
        self.have_records_follow(&displacing.iter().collect::<Vec<_>>())
    }

    fn write_batch(&self, batch: &[(Row, Option<Vec<u8>>)], hooks: &ScanHooks<'_>) -> Result<(), Error> {
        if batch.is_empty() {
            return Ok(());
        }
        // The records come first: after a kill, a book that is not yet in the index is looked at again.
        self.have_records_follow(&batch.iter().map(|(row, _)| row).collect::<Vec<_>>())?;
        // A cache that cannot be written costs only time.
        let _ = self.covers.write(|connection| {
            batch.iter().try_for_each(|(Row { entry, .. }, cover)| match cover {
                Some(jpeg) => covers::put(connection, &entry.path, entry.stamp, jpeg),
                None => covers::delete(connection, entry.path.as_str()),
            })
        });
        self.index.write(|connection| batch.iter().try_for_each(|(row, _)| Index(connection).put(row)))?;
        (hooks.on_change)();
        Ok(())
    }

    /// Gives each book its own record: not that of another whose name it took, and the one from where it was before.
    fn have_records_follow(&self, rows: &[&Row]) -> Result<(), Error> {
        if rows.is_empty() {
            return Ok(());
        }
        self.write(|records| {
            rows.iter().try_for_each(|row| identity::make_way(records, row))?;
            rows.iter().try_for_each(|row| identity::adopt(records, row))
        })
    }

    /// Drops the books of folders that are no longer the library's.
    pub(super) fn forget_removed_folders(&self) -> Result<(), Error> {
        let roots = self.read(|records| records.folders())?;
        let mut known = self.index.read(|connection| Index(connection).known())?;
        known.retain(|_, known| !roots.iter().any(|root| path_of(&known.root).starts_with(root)));
        self.note_absences(known, &[], &roots, &mut Scanned::default()).map(drop)
    }
}

impl fmt::Display for Scanned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "The library has {}", counted(self.books, "book"))?;
        let counts = [(self.new, "new"), (self.changed, "changed"), (self.removed, "gone"), (self.away, "away")];
        let news: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
        if news.is_empty() { write!(formatter, ".") } else { write!(formatter, ": {}.", news.join(", ")) }
    }
}

impl Scanned {
    /// Whether a book that was away is there again. It is quick to ask.
    pub fn may_have_come_back(&self) -> bool {
        self.awaited.iter().any(|path| path.is_file() || is_empty_folder(path) == Some(false))
    }

    fn count(&mut self, job: &Job<'_>, row: &Row) {
        let condition = row.entry.condition;
        if condition != Condition::NoBook {
            self.books += 1;
            *if job.is_new { &mut self.new } else { &mut self.changed } += 1;
        }
        if !matches!(condition, Condition::Sound | Condition::Locked) {
            self.problems.push((job.found.path.clone(), row.about.problem.clone()));
        }
    }
}
