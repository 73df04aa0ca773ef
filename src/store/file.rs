//! A versioned JSON file that several windows may change at once.
//!
//! A change is a function. It is applied to this window's copy at once, and again by a writer
//! thread to what the file holds by then, under a lock. So no window undoes another's changes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const VERSION: u64 = 1;
/// Changes within this time share one write.
const GATHER: Duration = Duration::from_millis(300);
/// Changes that could not be written are tried again this often, and once more on quitting.
const RETRY: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("{} was damaged ({cause}). It is kept as {}, and Riffle starts a new one.", .path.display(), .aside.display())]
    SetAside { path: PathBuf, aside: PathBuf, cause: String },
    #[error("{} is from a newer Riffle and is left alone. Changes are not saved until you upgrade.", .0.display())]
    Newer(PathBuf),
    /// It names no file, so that one full disk gives one notice.
    #[error("Your place and settings cannot be saved: {0}. Reading goes on.")]
    Unsaved(#[from] io::Error),
}

/// Tells the user of a trouble, from any thread.
pub type Report = Arc<dyn Fn(Trouble) + Send + Sync>;

pub trait Contents: Clone + Default + Serialize + DeserializeOwned + Send + 'static {}
impl<T: Clone + Default + Serialize + DeserializeOwned + Send + 'static> Contents for T {}

type Change<T> = Box<dyn Fn(&mut T) + Send>;

type Changes<T> = mpsc::Sender<Change<T>>;

pub struct Stored<T> {
    value: T,
    writer: Option<(Arc<Changes<T>>, JoinHandle<()>)>,
}

impl<T: Contents> Stored<T> {
    /// With no path, changes last only as long as the window.
    pub fn open(path: Option<PathBuf>, report: &Report) -> Self {
        let Some(path) = path else { return Self { value: T::default(), writer: None } };
        let value = load(&path, report).map_err(&**report).unwrap_or_default();
        let (sender, changes) = mpsc::channel();
        let report = report.clone();
        Self { value, writer: Some((Arc::new(sender), thread::spawn(move || keep_saving(&path, &changes, &report)))) }
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    /// A function that returns once the changes so far are on disk, or have had their time to get there.
    pub fn flusher(&self) -> impl Fn() + Send + use<T> {
        let writer = self.writer.as_ref().map(|(sender, _)| Arc::downgrade(sender)).unwrap_or_default();
        move || {
            // The writer drops a change once it is saved, and that ends the wait.
            let (token, saved) = mpsc::channel::<()>();
            if writer.upgrade().is_some_and(|writer| writer.send(Box::new(move |_| drop(token.clone()))).is_ok()) {
                let _ = saved.recv_timeout(5 * GATHER);
            }
        }
    }

    /// `change` must set what it means rather than toggle it, since it runs twice.
    pub fn change(&mut self, change: impl Fn(&mut T) + Send + 'static) {
        change(&mut self.value);
        if let Some((sender, _)) = &self.writer {
            // The writer stops only when this sender is dropped.
            let _ = sender.send(Box::new(change));
        }
    }
}

impl<T> Drop for Stored<T> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            // A writer that panicked has already said so.
            let _ = thread.join();
        }
    }
}

/// What the file holds now, for a thread that may not touch the window's copy.
pub fn peek<T: Contents>(path: &Path) -> Option<T> {
    parse(&fs::read(path).ok()?).ok()?
}

/// `None` for a newer version.
fn parse<T: Contents>(bytes: &[u8]) -> serde_json::Result<Option<T>> {
    let document: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    match document["version"].as_u64() {
        Some(VERSION) => serde_json::from_value(document).map(Some),
        Some(later) if later > VERSION => Ok(None),
        _ => Err(serde::de::Error::missing_field("version")),
    }
}

fn load<T: Contents>(path: &Path, report: &Report) -> Result<T, Trouble> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(T::default()),
        read => read?,
    };
    match parse(&bytes) {
        Ok(value) => value.ok_or_else(|| Trouble::Newer(path.into())),
        Err(cause) => {
            let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
            let aside = names.find(|name| !name.exists()).unwrap_or_default();
            fs::rename(path, &aside)?;
            report(Trouble::SetAside { path: path.into(), aside, cause: cause.to_string() });
            Ok(T::default())
        }
    }
}

fn keep_saving<T: Contents>(path: &Path, changes: &mpsc::Receiver<Change<T>>, report: &Report) {
    let mut waiting = Vec::new();
    let mut is_open = true;
    while is_open {
        match changes.recv_timeout(if waiting.is_empty() { Duration::MAX } else { RETRY }) {
            Ok(first) => {
                let deadline = Instant::now() + GATHER;
                let next = || changes.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
                waiting.extend([first].into_iter().chain(std::iter::from_fn(next)));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if waiting.is_empty() => return,
            Err(RecvTimeoutError::Disconnected) => is_open = false,
        }
        let saved = save(path, &waiting, report);
        if !matches!(saved, Err(Trouble::Unsaved(_))) {
            waiting.clear();
        }
        saved.unwrap_or_else(&**report);
    }
}

fn save<T: Contents>(path: &Path, changes: &[Change<T>], report: &Report) -> Result<(), Trouble> {
    let lock = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let lock = File::create(path.with_extension("lock"))?;
        lock.lock().map(|()| lock)
    };
    let _lock = lock()?;
    let mut contents = load(path, report)?;
    for change in changes.iter() {
        change(&mut contents);
    }

    #[derive(Serialize)]
    struct Versioned<T> {
        version: u64,
        #[serde(flatten)]
        contents: T,
    }
    let write = || {
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec_pretty(&Versioned { version: VERSION, contents })?)?;
        file.commit()
    };
    Ok(write()?)
}
