//! Reading every page's header in the background, since pairing needs the shapes of all earlier pages.

use std::sync::{Arc, mpsc};
use std::thread;

use super::SOON;
use crate::book::{PageId, Shape};
use crate::picture::treat::Treatment;
use crate::source::OpenBook;
use crate::work::{self, Cancel, Wake};

/// The thread that reads every header. It stops when this is dropped.
pub struct Survey {
    /// Only wide pages are reported: the others pair as an unknown page does.
    wide_pages: mpsc::Receiver<(PageId, Shape)>,
    cancel: Cancel,
    thread: thread::JoinHandle<()>,
}

impl Survey {
    pub fn start(source: Arc<OpenBook>, treatment: Treatment, wake: Wake) -> Self {
        let (sender, wide_pages) = mpsc::channel();
        let cancel = Cancel::default();
        let stop = cancel.clone();
        let thread = thread::spawn(move || {
            work::yield_to_the_window();
            for page in source.book.pages.iter().take_while(|_| !stop.is_cancelled()) {
                let shape = source.header(page.id).map(|header| treatment.shape(header.size));
                if shape.is_ok_and(|shape| shape.is_wide && sender.send((page.id, shape)).is_ok()) {
                    wake(SOON);
                }
            }
        });
        Self { wide_pages, cancel, thread }
    }

    pub fn news(&self) -> impl Iterator<Item = (PageId, Shape)> {
        self.wide_pages.try_iter()
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Drop for Survey {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
