//! The thread that unpacks a solid archive, as each format's reader sees it.

use std::io::Cursor;
use std::sync::Arc;
use std::thread;

use parking_lot::MutexGuard;

use super::state::{Shared, State, Step};
use crate::book::Name;
use crate::source::Error;
use crate::source::files::Link;
use crate::source::spool::Spool;
use crate::{limits, picture, work};

/// Unpacks the whole archive from its start into the sink, for as long as that wants more.
pub type Unpack = Box<dyn Fn(&mut Sink) -> Result<(), Error> + Send>;

/// Where an archive's reader puts what it unpacks.
pub struct Sink {
    shared: Arc<Shared>,
    spool: Spool,
    /// Whether this pass has been told to stop.
    is_stopped: bool,
}

impl Sink {
    /// Starts the thread.
    pub(super) fn start(shared: Arc<Shared>, unpack: Unpack) {
        let sink = Self { shared, spool: Spool::default(), is_stopped: false };
        thread::spawn(move || sink.serve(&unpack));
    }

    /// Makes pass after pass over the archive, until it is closed.
    fn serve(mut self, unpack: &Unpack) {
        while self.wait_for_work() {
            self.shared.state.lock().cursor = 0;
            self.is_stopped = false;
            tracing::debug!("unpacking a solid archive from its start");
            let outcome = work::contain(|| unpack(&mut self));
            if !self.is_stopped {
                let mut state = self.shared.state.lock();
                state.skip_to(usize::MAX, outcome.as_ref().err().unwrap_or(&Error::Missing));
                state.outcome.get_or_insert(outcome);
                self.shared.changed.notify_all();
            }
        }
    }

    /// Returns `false` once the archive is closed.
    fn wait_for_work(&self) -> bool {
        let mut state = self.shared.state.lock();
        while !state.demand.is_closed && state.next_step() == Step::Pause {
            state.progress = None;
            self.shared.changed.wait(&mut state);
        }
        !state.demand.is_closed
    }

    /// Waits until another file is wanted. `false` ends this pass.
    pub fn wants_more(&mut self) -> bool {
        self.is_stopped =
            self.is_stopped || !self.wait_for_work() || self.shared.state.lock().next_step() == Step::StartOver;
        !self.is_stopped
    }

    /// Names a file of an archive that has no list of them. Later passes name it again, to no effect.
    pub fn announce(&mut self, entry: usize, name: Name, size: u64) {
        let mut state = self.shared.state.lock();
        if entry == state.entries.len() {
            state.push_entry(size);
            state.directory.names.push(name);
        }
    }

    /// The same for the link with this index among the archive's links.
    pub fn announce_link(&mut self, index: usize, link: Link) {
        let links = &mut self.shared.state.lock().directory.links;
        if index == links.len() {
            links.push(link);
        }
    }

    /// Names a folder. Once a pass has got to the end, all are known.
    pub fn announce_folder(&mut self, name: Name) {
        let mut state = self.shared.state.lock();
        if state.outcome.is_none() && limits::FILES.check(state.directory.folders.len() as u64).is_ok() {
            state.directory.folders.push(name);
        }
    }

    /// `progress` is the share of the archive that is now behind.
    pub fn put(&mut self, entry: usize, content: Result<Vec<u8>, Error>, progress: f32) {
        if self.is_stopped {
            return;
        }
        let header = content.as_ref().ok().map(|bytes| picture::header(Cursor::new(bytes)).map_err(Error::from));
        let mut state = self.shared.state.lock();
        state.skip_to(entry, &Error::unreadable("the archive has no data for it"));
        match content {
            Err(error) => drop(state.entries[entry].failure.get_or_insert(error)),
            Ok(bytes) if state.entries[entry].failure.is_none() && state.is_worth_keeping(entry) => {
                let blob = MutexGuard::unlocked(&mut state, || self.spool.keep(bytes));
                let State { cache, demand, .. } = &mut *state;
                cache.insert(entry, blob, &demand.awaited);
            }
            Ok(_) => {}
        }
        if state.is_ready(entry) {
            state.demand.prepared.take_if(|prepared| *prepared == entry);
        }
        state.entries[entry].header = header;
        state.cursor = entry + 1;
        state.progress = Some(progress);
        self.shared.changed.notify_all();
    }
}
