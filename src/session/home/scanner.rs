//! The thread that scans the library's folders, watches them, and imports.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::service::{News, Request, SCAN_PAUSE, Shared};
use crate::library::{Error, Library, ScanHooks, Scanned};
use crate::session::watch::is_change;
use crate::work;
use crate::work::deadline::{Settling, receive_by};

/// The first scan waits this long, so that the home screen's covers come first.
const FIRST_SCAN: Duration = Duration::from_millis(700);
/// Folders are scanned once their files have been still for this long.
const SETTLE: Duration = Duration::from_millis(1500);
/// While a long copy goes on, the books that have arrived are taken in this often.
const LONGEST_UNSETTLED: Duration = Duration::from_secs(30);
/// No event tells that a drive has come back, so it is looked for this often.
const AWAY_POLL: Duration = Duration::from_secs(4);
/// A network drive sends no events, so the home screen scans when it comes up after this long.
const STALE: Duration = Duration::from_secs(120);

/// Something for the scanning thread to do.
pub enum Job {
    Scan,
    /// Scans unless that was done lately.
    ScanIfStale,
    Add(PathBuf),
    Remove(PathBuf),
    Import(PathBuf),
    /// Files have changed, and may go on changing.
    Touched,
    Close,
}

/// The thread's state.
pub struct Scanner {
    pub library: Library,
    pub shared: Arc<Shared>,
    pub requests: Sender<Request>,
    pub jobs: Sender<Job>,
}

/// Watches the library's folders, as they were when it was made.
struct FolderWatch {
    folders: Vec<PathBuf>,
    _watcher: Option<RecommendedWatcher>,
}

impl Scanner {
    pub fn run(self, inbox: &Receiver<Job>) {
        work::yield_to_the_window();
        let mut scan_at = Some(Instant::now() + FIRST_SCAN);
        let mut settling = Settling::new(SETTLE, Some(LONGEST_UNSETTLED));
        let mut scanned_at = Instant::now();
        let mut watch: Option<FolderWatch> = None;
        let mut last = Scanned::default();
        loop {
            let due = scan_at.or(settling.due());
            let poll_at = (last.away > 0).then(|| Instant::now() + AWAY_POLL);
            let job = match receive_by(inbox, due.or(poll_at)) {
                Ok(Job::Close) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Job::Touched) => {
                    settling.note_change(Instant::now());
                    continue;
                }
                Ok(Job::ScanIfStale) if scanned_at.elapsed() < STALE => continue,
                Err(RecvTimeoutError::Timeout) if due.is_none() && !last.may_have_come_back() => continue,
                Ok(Job::ScanIfStale) | Err(RecvTimeoutError::Timeout) => None,
                Ok(job) => Some(job),
            };
            // Walking the folders gives way to a turning page, unless the user has asked for it.
            let paused_until = *self.shared.paused_until.lock();
            if job.is_none() && Instant::now() < paused_until {
                scan_at = Some(paused_until);
                continue;
            }
            scan_at = None;
            settling.clear();
            self.shared.is_scanning.store(true, Relaxed);
            let outcome = work::contain(|| Ok::<_, work::Panicked>(self.carry_out(job.as_ref(), &mut last)));
            self.shared.is_scanning.store(false, Relaxed);
            scanned_at = Instant::now();
            match outcome {
                Ok(Ok(Some(done))) => self.shared.tell(News::Done(done)),
                Ok(Ok(None) | Err(Error::Cancelled(_))) => {}
                Ok(Err(error)) if job.is_none() => self.library.report(error),
                Ok(Err(error)) => self.shared.tell(News::Failed(error.to_string())),
                Err(panic) => self.shared.tell(News::Failed(panic.to_string())),
            }
            if job.is_some() {
                let _ = self.requests.send(Request::JobDone);
            }
            let mut folders = self.library.read(|records| records.folders()).unwrap_or_default();
            folders.retain(|folder| !last.away_folders.contains(folder));
            if watch.as_ref().is_none_or(|watch| watch.folders != folders) {
                watch = Some(self.watch(folders));
            }
        }
    }

    /// Returns what to tell the user. A scan that nobody asked for is `None`.
    fn carry_out(&self, job: Option<&Job>, last: &mut Scanned) -> Result<Option<String>, Error> {
        let Shared { progress, paused_until, .. } = &*self.shared;
        let before_book = || {
            while Instant::now() < *paused_until.lock() && !progress.cancel.is_cancelled() {
                thread::sleep(SCAN_PAUSE / 5);
            }
        };
        let on_change = || drop(self.requests.send(Request::Refresh));
        let hooks = ScanHooks { before_book: &before_book, on_change: &on_change };
        match job {
            Some(Job::Add(folder)) => self.library.add_folder(folder).map(|_| on_change())?,
            Some(Job::Remove(folder)) => {
                self.library.remove_folder(folder)?;
                return Ok(Some("Removed from the library. Its files, places and bookmarks are kept.".into()));
            }
            Some(Job::Import(path)) => {
                let imported = self.library.import(path, progress, &hooks)?;
                self.name_problems(&imported.problems);
                return Ok(Some(imported.to_string()));
            }
            _ => {}
        }

        *last = self.library.scan(progress, &hooks)?;
        if job.is_some() {
            self.name_problems(&last.problems);
        }
        Ok(job.map(|_| last.to_string()))
    }

    fn name_problems(&self, problems: &[(PathBuf, String)]) {
        if let [(path, problem), others @ ..] = problems {
            let more = if others.is_empty() { String::new() } else { format!(" There are {} more.", others.len()) };
            self.shared.tell(News::Failed(format!("{}: {problem}.{more}", path.display())));
        }
    }

    /// A folder that cannot be watched is scanned when the home screen comes up.
    fn watch(&self, folders: Vec<PathBuf>) -> FolderWatch {
        let databases = self.library.files().map(PathBuf::from);
        let data_folder = databases[0].parent().map(PathBuf::from).unwrap_or_default();
        let own_folders = self.library.own_folders();
        let jobs = self.jobs.clone();
        let requests = self.requests.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| is_change(event.kind)) else { return };
            // Merely reading a database opens it for writing, and closes it again.
            if event.kind.is_modify() && event.paths.iter().any(|path| databases.contains(path)) {
                let _ = requests.send(Request::Refresh);
            } else if !event.paths.iter().any(|path| own_folders.iter().any(|own| path.starts_with(own))) {
                let _ = jobs.send(Job::Touched);
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).ok();
        let watched = folders.iter().map(|folder| (folder, RecursiveMode::Recursive));
        for (folder, depth) in [(&data_folder, RecursiveMode::NonRecursive)].into_iter().chain(watched) {
            if let Some(Err(error)) = watcher.as_mut().map(|watcher| watcher.watch(folder, depth)) {
                tracing::debug!(%error, ?folder, "the folder cannot be watched");
            }
        }
        FolderWatch { folders, _watcher: watcher }
    }
}
