//! Waiting for an open book's folder to change, other than by Riffle's own saving.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};

use crate::book::Name;
use crate::source::Location;

/// A folder is read again once it has been still for this long.
const SETTLE: Duration = Duration::from_millis(400);

pub enum Signal {
    Touched(Vec<PathBuf>),
    Saved(PathBuf),
    Closed,
}

pub struct Watch {
    inbox: mpsc::Receiver<Signal>,
    signals: mpsc::Sender<Signal>,
    saves: u32,
    saved_manifest: Option<PathBuf>,
    /// What that manifest holds, for as long as the window's book is the one that it was saved from.
    saved_bytes: Option<Vec<u8>>,
}

impl Watch {
    pub fn new() -> (Self, mpsc::Sender<Signal>) {
        let (signals, inbox) = mpsc::channel();
        (Self { inbox, signals: signals.clone(), saves: 0, saved_manifest: None, saved_bytes: None }, signals)
    }

    /// Where a folder cannot be watched, its book simply stays as it was opened.
    pub fn start(&self, location: &Location) -> Option<impl Watcher + use<>> {
        let Location::Folder { path, has_subfolders } = location else { return None };
        let signals = self.signals.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if let Ok(event) = event
                && is_change(event.kind)
            {
                // Nobody listens once the book is closed.
                let _ = signals.send(Signal::Touched(event.paths.into_iter().filter(|path| matters(path)).collect()));
            }
        };
        let depth = if *has_subfolders { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let mut watcher = notify::recommended_watcher(on_event).ok()?;
        watcher.watch(path, depth).ok()?;
        Some(watcher)
    }

    /// Returns `false` once the book is closed.
    pub fn wait_for_change(&mut self) -> bool {
        let mut touched = HashSet::new();
        loop {
            match self.inbox.recv_timeout(if touched.is_empty() { Duration::MAX } else { SETTLE }) {
                Ok(Signal::Touched(paths)) => touched.extend(paths),
                Ok(Signal::Saved(manifest)) => {
                    self.saves += 1;
                    self.saved_bytes = fs::read(&manifest).ok();
                    self.saved_manifest = Some(manifest);
                }
                Ok(Signal::Closed) | Err(RecvTimeoutError::Disconnected) => return false,
                Err(RecvTimeoutError::Timeout) if touched.iter().all(|path| self.is_as_saved(path)) => touched.clear(),
                Err(RecvTimeoutError::Timeout) => {
                    self.saved_bytes = None;
                    return true;
                }
            }
        }
    }

    pub fn saves(&self) -> u32 {
        self.saves
    }

    pub fn saved_manifest(&self) -> Option<&Path> {
        self.saved_manifest.as_deref()
    }

    fn is_as_saved(&self, path: &Path) -> bool {
        self.saved_manifest() == Some(path) && fs::read(path).is_ok_and(|bytes| Some(bytes) == self.saved_bytes)
    }
}

/// Riffle's own reading shows up as events too.
fn is_change(kind: EventKind) -> bool {
    !matches!(kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write))
}

fn matters(path: &Path) -> bool {
    let name = Name::of_file(path);
    // Linux reports a file that has no name yet, as during an atomic write, by its inode.
    let is_nameless = name.file_name().strip_prefix(b"#").is_some_and(|rest| rest.iter().all(u8::is_ascii_digit));
    !name.is_clutter() && !name.is_hidden() && !is_nameless
}
