//! The thread that reads the catalogue and changes records, and the session's way to it and to the scanner.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::scanner::{Job, Scanner};
use crate::library::{Catalogue, Entry, Latest, Record};
use crate::work::deadline::receive_by;
use crate::work::{Progress, Wake};

/// A scan leaves the processor to a turning page for this long after each frame.
pub const SCAN_PAUSE: Duration = Duration::from_millis(250);
/// A large catalogue is read again for a scan's news only after this many times as long as the reading took.
const READING_SHARE: u32 = 8;
const BACKUP_AGE: Duration = Duration::from_secs(10);

pub type RecordChange = Box<dyn Fn(&Entry, &mut Record) + Send>;

/// Something for the catalogue's thread to do.
pub enum Request {
    /// With the books outside the library to list, if they have changed.
    Show(Option<Vec<PathBuf>>),
    Hide,
    /// Something has changed the databases.
    Refresh,
    Change(Vec<Entry>, RecordChange),
    /// The scanner has carried out a job of the user's.
    JobDone,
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

/// What the session and both threads share.
pub struct Shared {
    news: Sender<News>,
    wake: Wake,
    pub progress: Progress,
    pub paused_until: Mutex<Instant>,
    pub is_scanning: AtomicBool,
    /// How many requests and jobs of the user's do not show in a catalogue yet. Tests wait for there to be none.
    pending: AtomicUsize,
}

impl Shared {
    pub fn tell(&self, news: News) {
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
            paused_until: Mutex::new(Instant::now()),
            is_scanning: AtomicBool::new(false),
            pending: AtomicUsize::new(0),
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
        self.shared.pending.fetch_add(1, Relaxed);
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
        self.shared.pending.fetch_add(1, Relaxed);
        let _ = self.jobs.send(job);
    }

    /// Call this in each frame of a motion.
    pub fn pause_scan(&self) {
        *self.shared.paused_until.lock() = Instant::now() + SCAN_PAUSE;
    }

    pub fn next_news(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    /// The books read and to be read, while a scan has any.
    pub fn progress(&self) -> Option<(usize, usize)> {
        Some(self.shared.progress.counts())
            .filter(|(done, total)| self.shared.is_scanning.load(Relaxed) && done < total)
    }

    pub fn is_idle(&self) -> bool {
        self.shared.pending.load(Relaxed) == 0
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
    let mut next_read_at = Instant::now();
    loop {
        let first = receive_by(inbox, due.filter(|_| is_shown)).ok();
        let mut answered = 0;
        for request in first.into_iter().chain(inbox.try_iter()) {
            answered += usize::from(!matches!(request, Request::Refresh));
            match request {
                Request::Show(paths) => {
                    others = paths.unwrap_or(others);
                    is_shown = true;
                }
                Request::Hide => is_shown = false,
                Request::Refresh => due = due.or(Some(next_read_at)),
                Request::Change(entries, change) => {
                    latest.flush();
                    let changed = library.change_records(&entries, |index, record| change(&entries[index], record));
                    changed.unwrap_or_else(|error| shared.tell(News::Failed(error.to_string())));
                }
                Request::JobDone => {}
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
            next_read_at = Instant::now() + started.elapsed() * READING_SHARE;
        }
        shared.pending.fetch_sub(answered, Relaxed);
        if answered > 0 {
            library.back_up(BACKUP_AGE).unwrap_or_else(|error| library.report(error));
        }
    }
}
