//! The threads behind the home screen: one reads the catalogue and changes records, and one scans.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::library::{Catalogue, Entry, Error, Latest, Library, Record, ScanHooks, Scanned};
use crate::session::watch::is_change;
use crate::work::{self, Progress, Wake};

/// The first scan waits this long, so that the home screen's covers come first.
const FIRST_SCAN: Duration = Duration::from_millis(700);
/// Folders are scanned once their files have been still for this long.
const SETTLE: Duration = Duration::from_millis(1500);
/// No event tells that a drive has come back.
const AWAY_POLL: Duration = Duration::from_secs(4);
/// Nor does any come from a network drive, so the home screen scans when it comes up after this long.
const STALE: Duration = Duration::from_secs(120);
/// A scan leaves the processor to a turning page for this long after each frame.
const HUSH: Duration = Duration::from_millis(250);
/// A large catalogue is read again for a scan's news only after this many times as long as the reading took.
const READING_SHARE: u32 = 8;
const BACKUP_AGE: Duration = Duration::from_secs(10);

pub type RecordChange = Box<dyn Fn(&Entry, &mut Record) + Send>;

enum Request {
    /// With the books outside the library to list, if they have changed.
    Show(Option<Vec<PathBuf>>),
    Hide,
    /// Something has changed the databases.
    Refresh,
    Change(Vec<Entry>, RecordChange),
    Close,
}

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

/// What the threads tell the session.
pub enum News {
    Catalogue(Arc<Catalogue>),
    Done(String),
    Failed(String),
}

/// The session's end of the threads, which end when this is dropped.
pub struct Service {
    requests: Sender<Request>,
    jobs: Sender<Job>,
    news: Receiver<News>,
    shared: Arc<Shared>,
    reader: Option<JoinHandle<()>>,
}

struct Shared {
    news: Sender<News>,
    wake: Wake,
    progress: Progress,
    quiet_until: Mutex<Instant>,
    /// How many requests and jobs of the user's have not been carried out yet.
    pending: Mutex<usize>,
    is_scanning: Mutex<bool>,
}

impl Shared {
    fn tell(&self, news: News) {
        if self.news.send(news).is_ok() {
            (self.wake)(Duration::ZERO);
        }
    }
}

impl Service {
    pub fn start(latest: Latest, wake: &Wake) -> Self {
        let (requests, request_inbox) = mpsc::channel();
        let (jobs, job_inbox) = mpsc::channel();
        let (outbox, news) = mpsc::channel();
        let shared = Arc::new(Shared {
            news: outbox,
            wake: wake.clone(),
            progress: Progress::default(),
            quiet_until: Mutex::new(Instant::now()),
            pending: Mutex::new(0),
            is_scanning: Mutex::new(false),
        });
        let scanner = Scanner {
            library: latest.library.clone(),
            shared: shared.clone(),
            requests: requests.clone(),
            jobs: jobs.clone(),
        };
        thread::spawn(move || scanner.run(&job_inbox));
        let of_reader = shared.clone();
        let reader = thread::spawn(move || read_catalogues(&latest, &of_reader, &request_inbox));
        Self { requests, jobs, news, shared, reader: Some(reader) }
    }

    fn request(&self, request: Request) {
        *self.shared.pending.lock() += 1;
        // The thread stops only when it is told to.
        let _ = self.requests.send(request);
    }

    /// The catalogue is kept up to date from now on. `others` are books outside the library that it is to list.
    pub fn show(&self, others: Option<Vec<PathBuf>>) {
        self.request(Request::Show(others));
        let _ = self.jobs.send(Job::ScanIfStale);
    }

    pub fn hide(&self) {
        self.request(Request::Hide);
    }

    pub fn change(&self, entries: Vec<Entry>, change: RecordChange) {
        self.request(Request::Change(entries, change));
    }

    pub fn run(&self, job: Job) {
        *self.shared.pending.lock() += 1;
        let _ = self.jobs.send(job);
    }

    /// Call this in each frame of a motion.
    pub fn hush(&self) {
        *self.shared.quiet_until.lock() = Instant::now() + HUSH;
    }

    pub fn next_news(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    /// The books read and to be read, while a scan has any.
    pub fn progress(&self) -> Option<(usize, usize)> {
        Some(self.shared.progress.counts()).filter(|(done, total)| *self.shared.is_scanning.lock() && done < total)
    }

    pub fn is_idle(&self) -> bool {
        *self.shared.pending.lock() == 0
    }
}

impl Drop for Service {
    /// A scan is left to stop by itself, since a drive may never answer. The user's changes are waited for.
    fn drop(&mut self) {
        self.shared.progress.cancel.cancel();
        let _ = self.jobs.send(Job::Close);
        let _ = self.requests.send(Request::Close);
        if let Some(reader) = self.reader.take() {
            let _ = reader.join();
        }
    }
}

fn read_catalogues(latest: &Latest, shared: &Shared, inbox: &Receiver<Request>) {
    let library = &latest.library;
    let mut others = Vec::new();
    let mut is_shown = false;
    let mut due: Option<Instant> = None;
    let mut rested = Instant::now();
    loop {
        let patience =
            due.filter(|_| is_shown).map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        let first = inbox.recv_timeout(patience).ok();
        let mut answered = 0;
        for request in first.into_iter().chain(inbox.try_iter()) {
            answered += usize::from(!matches!(request, Request::Refresh));
            match request {
                Request::Show(paths) => {
                    others = paths.unwrap_or(others);
                    is_shown = true;
                }
                Request::Hide => is_shown = false,
                Request::Refresh => due = due.or(Some(rested)),
                Request::Change(entries, change) => {
                    latest.flush();
                    let changed = library.change_records(&entries, |index, record| change(&entries[index], record));
                    changed.unwrap_or_else(|error| shared.tell(News::Failed(error.to_string())));
                }
                Request::Close => return,
            }
        }
        if is_shown && (answered > 0 || due.is_some_and(|due| due <= Instant::now())) {
            due = None;
            latest.flush();
            let started = Instant::now();
            match library.catalogue(&others) {
                Ok(catalogue) => shared.tell(News::Catalogue(catalogue.into())),
                Err(error) => library.report(error),
            }
            rested = Instant::now() + started.elapsed() * READING_SHARE;
        }
        *shared.pending.lock() -= answered;
        if answered > 0 {
            library.back_up(BACKUP_AGE).unwrap_or_else(|error| library.report(error));
        }
    }
}

struct Scanner {
    library: Library,
    shared: Arc<Shared>,
    requests: Sender<Request>,
    jobs: Sender<Job>,
}

/// Watches the library's folders, as they were when it was made.
struct FolderWatch {
    folders: Vec<PathBuf>,
    _watcher: Option<RecommendedWatcher>,
}

impl Scanner {
    fn run(self, inbox: &Receiver<Job>) {
        work::yield_to_the_window();
        let mut due = Some(Instant::now() + FIRST_SCAN);
        let mut scanned_at = Instant::now();
        let mut watch: Option<FolderWatch> = None;
        let mut last = Scanned::default();
        loop {
            let patience = due.map_or(if last.away > 0 { AWAY_POLL } else { Duration::MAX }, |due| {
                due.saturating_duration_since(Instant::now())
            });
            let job = match inbox.recv_timeout(patience) {
                Ok(Job::Close) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Job::Touched) => {
                    due = due.or(Some(Instant::now() + SETTLE));
                    continue;
                }
                Ok(Job::ScanIfStale) if scanned_at.elapsed() < STALE => continue,
                Err(RecvTimeoutError::Timeout) if due.is_none() && !last.may_have_come_back() => continue,
                Ok(Job::ScanIfStale) | Err(RecvTimeoutError::Timeout) => None,
                Ok(job) => Some(job),
            };
            due = None;
            *self.shared.is_scanning.lock() = true;
            let outcome = work::contain(|| Ok::<_, work::Panicked>(self.carry_out(job.as_ref(), &mut last)));
            *self.shared.is_scanning.lock() = false;
            scanned_at = Instant::now();
            match outcome {
                Ok(Ok(Some(done))) => self.shared.tell(News::Done(done)),
                Ok(Ok(None) | Err(Error::Cancelled(_))) => {}
                Ok(Err(error)) if job.is_none() => self.library.report(error),
                Ok(Err(error)) => self.shared.tell(News::Failed(error.to_string())),
                Err(panic) => self.shared.tell(News::Failed(panic.to_string())),
            }
            if job.is_some() {
                // The reading of the catalogue takes over the count of this job.
                let _ = self.requests.send(Request::Change(Vec::new(), Box::new(|_, _| {})));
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
        let Shared { progress, quiet_until, .. } = &*self.shared;
        let before_book = || {
            while Instant::now() < *quiet_until.lock() && !progress.cancel.is_cancelled() {
                thread::sleep(HUSH / 5);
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
