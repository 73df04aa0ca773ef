//! Playing an animated page. A thread of its own decodes a frame or two ahead, at the size shown.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::time::Duration;

use glam::UVec2;
use parking_lot::Mutex;

use super::Pages;
use crate::book::PageId;
use crate::picture::treat::{Treated, Treatment};
use crate::picture::{PageImage, Picture, Request};
use crate::source;
use crate::work::{self, Cancel, Wake};

/// One page's animation. Its thread ends when this is dropped.
pub struct Playback<T> {
    frames: Receiver<(Picture, Duration)>,
    shared: Arc<Shared>,
    /// The frame that shows now.
    pub shown: Option<T>,
    /// When the next is to show. `None` while it is awaited, and after the last.
    due_s: Option<f64>,
    has_ended: bool,
}

struct Shared {
    size: Mutex<UVec2>,
    /// Whether a frame is overdue, so that its arrival has to wake the window.
    is_awaited: AtomicBool,
    wake: Wake,
}

impl<T> Playback<T> {
    pub fn start(pages: Arc<dyn Pages>, page: PageId, treatment: Treatment, size: UVec2, wake: Wake) -> Self {
        let (sender, frames) = mpsc::sync_channel(1);
        let shared = Arc::new(Shared { size: Mutex::new(size), is_awaited: AtomicBool::new(true), wake });
        let of_thread = shared.clone();
        std::thread::spawn(move || {
            work::yield_to_the_window();
            // The page has put any error on the book's list, and its last frame stays.
            let _ = work::contain(|| of_thread.play(&*pages, page, treatment, &sender));
        });
        Self { frames, shared, shown: None, due_s: None, has_ended: false }
    }

    /// Later frames are made at this size.
    pub fn resize(&self, size: UVec2) {
        *self.shared.size.lock() = size;
    }

    pub fn due_s(&self) -> Option<f64> {
        self.due_s
    }

    /// Whether a frame is overdue.
    pub fn is_waiting(&self) -> bool {
        self.due_s.is_none() && !self.has_ended
    }

    /// Shows the next frame if its time has come. A late frame is shown late rather than skipped.
    pub fn advance(&mut self, now_s: f64, upload: impl FnOnce(&Picture) -> T) {
        if self.due_s.is_some_and(|due_s| due_s > now_s + 1e-3) {
            return;
        }
        self.shared.is_awaited.store(true, SeqCst);
        match self.frames.try_recv() {
            Ok((picture, delay)) => {
                self.shared.is_awaited.store(false, SeqCst);
                self.shown = Some(upload(&picture));
                self.due_s = Some((self.due_s.unwrap_or(now_s) + delay.as_secs_f64()).max(now_s));
            }
            Err(error) => {
                self.due_s = None;
                self.has_ended = error == TryRecvError::Disconnected;
            }
        }
    }
}

impl Shared {
    fn play(
        &self,
        pages: &dyn Pages,
        page: PageId,
        treatment: Treatment,
        sender: &SyncSender<(Picture, Duration)>,
    ) -> Result<(), source::Error> {
        let image: Arc<dyn PageImage> = pages.image(page, &Cancel::default())?.into();
        let treated = Treated::new(image.clone(), treatment)?;
        for run in 1_u32.. {
            let Some(animation) = image.animation() else { break };
            let mut frames = animation.frames.map_while(Result::ok).peekable();
            let first = frames.next();
            if frames.peek().is_none() {
                break;
            }
            for frame in first.into_iter().chain(frames) {
                let size = *self.size.lock();
                let picture = treated.with_image(frame.image).draw(&Request::whole(size))?;
                if sender.send((picture, frame.delay)).is_err() {
                    return Ok(());
                }
                if self.is_awaited.swap(false, SeqCst) {
                    (self.wake)(Duration::ZERO);
                }
            }
            if animation.runs == Some(run) {
                break;
            }
        }
        Ok(())
    }
}
