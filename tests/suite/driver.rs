//! Using the window as a reader would: by keys, by the names of controls, and by what shows.

use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use riffle::session::Launch;

use crate::fixtures::{Files, Scratch, colour, is_near};
use crate::support::rig::{FRAME_S, Rig};

pub const WINDOW: [f32; 2] = [1000.0, 700.0];

pub fn launch(book: &Path) -> Launch {
    Launch { book: Some(book.into()), ..Launch::default() }
}

impl Scratch {
    /// A window that keeps its places in this folder.
    pub fn window(&self, launch: Launch) -> Rig {
        Rig::new(launch, Some(&self.home()), WINDOW, 1.0)
    }

    pub fn read(&self, files: &Files) -> Rig {
        self.window(launch(&self.folder("book", files)))
    }
}

impl Rig {
    /// Presses keys such as `"Right Right Ctrl+Z"`, and lets each take its course.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for chord in keys.split(' ') {
            self.chord(chord);
            self.settle();
        }
        self
    }

    pub fn chord(&mut self, chord: &str) {
        let alt = chord.contains("Alt+");
        let shift = chord.contains("Shift+");
        let command = chord.contains("Ctrl+");
        let key = Key::from_name(chord.rsplit('+').next().unwrap()).unwrap();
        self.key(Modifiers { alt, shift, command, ctrl: command, mac_cmd: false }, key);
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.events.push(Event::Text(text.into()));
        self.settle();
        self
    }

    /// Replaces the text of the focused field, and presses Enter.
    pub fn answer(&mut self, text: impl AsRef<Path>) -> &mut Self {
        self.press("Ctrl+A").type_text(text.as_ref().to_str().unwrap()).press("Enter")
    }

    pub fn centre_of(&self, label: &str) -> Pos2 {
        // A dialog comes after the toolbar, which may have a control of the same name.
        self.harness.get_all_by_label(label).last().unwrap().rect().center()
    }

    pub fn click(&mut self, label: &str) -> &mut Self {
        self.click_at(self.centre_of(label))
    }

    pub fn click_at(&mut self, position: Pos2) -> &mut Self {
        self.drag(position, position, 0)
    }

    /// Presses, moves over `frames`, and holds still.
    pub fn pull(&mut self, from: Pos2, to: Pos2, frames: usize) -> &mut Self {
        self.move_to(from);
        self.step(FRAME_S);
        self.button(from, true);
        self.step(FRAME_S);
        for frame in 1..=frames {
            self.move_to(from.lerp(to, frame as f32 / frames as f32));
            self.step(FRAME_S);
        }
        self
    }

    /// A drag that comes to rest before it lets go.
    pub fn drag(&mut self, from: Pos2, to: Pos2, frames: usize) -> &mut Self {
        self.pull(from, to, frames).step(0.3);
        self.button(to, false);
        self.settle();
        self
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// Steps until something that another thread brings about has happened.
    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..1000 {
            if has_happened(self) {
                self.settle();
                return self;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.step(0.0);
        }
        panic!("it never happened");
    }

    /// Whether the last frame asked for another, at any time.
    pub fn asks_for_frame(&self) -> bool {
        self.harness.output().viewport_output.values().any(|output| output.repaint_delay != std::time::Duration::MAX)
    }

    pub fn open_pages(&self) -> Vec<usize> {
        self.reader().open_pages().iter().map(|page| page.0).collect()
    }

    /// The fixture pages whose true colour shows across the middle of the window, from left to right.
    pub fn showing(&mut self) -> Vec<usize> {
        let picture = self.picture();
        let page_at = |x| (0..60).find(|&page| is_near(&picture[(x, picture.height() * 45 / 100)].0, colour(page), 0));
        let mut pages: Vec<_> = (0..picture.width()).filter_map(page_at).collect();
        pages.dedup();
        pages
    }
}
