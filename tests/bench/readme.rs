//! The frames of the README's pictures, which `docs/record.sh` joins.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Key, Modifiers};
use image::ImageResult;
use riffle::book::Position;
use riffle::library::{Folders, Library, Report, ScanHooks};
use riffle::session::{Launch, Overrides};
use riffle::work::Progress;

use crate::support::rig::Rig;

/// Mirrors `docs/record.sh`.
const FRAME_S: f64 = 0.04;
const WINDOW_PT: [f32; 2] = [1100.0, 800.0];
/// The sample book's comic.
const COMIC_PAGE: Position = Position(8);

/// `folder` has the books of `assets/shelf.py` in `Comics`.
pub fn record(folder: &Path) -> Result<(), Box<dyn Error>> {
    turn(folder)?;
    guided_view(folder)?;
    library(folder)
}

fn launch(book: Option<&Path>, page: Position) -> Launch {
    let overrides = Overrides { page: Some(page), ..Overrides::default() };
    Launch { book: book.map(Into::into), overrides, ..Launch::default() }
}

fn film(rig: &mut Rig, folder: &Path, name: &str, frames: u32, act: impl Fn(&mut Rig, u32)) -> ImageResult<()> {
    for frame in 0..frames {
        act(rig, frame);
        rig.step(FRAME_S);
        rig.load();
        rig.picture().save(folder.join(format!("{name}-{frame:03}.png")))?;
    }
    Ok(())
}

/// A corner is drawn across and let go, and then the leaf turns back.
fn turn(folder: &Path) -> ImageResult<()> {
    let mut rig = Rig::new(launch(None, Position(3)), None, WINDOW_PT, 1.0);
    let from = rig.on_book(0.99, 0.97);
    let to = rig.on_book(0.36, 0.8);
    film(&mut rig, folder, "turn", 100, |rig, frame| match frame {
        0..10 => rig.move_to(from),
        10 => rig.button(from, true),
        11..42 => rig.move_to(from.lerp(to, ((frame - 10) as f32 / 32.0).powf(1.6))),
        42 => rig.button(to, false),
        74 => rig.key(Modifiers::NONE, Key::ArrowLeft),
        _ => {}
    })
}

fn guided_view(folder: &Path) -> ImageResult<()> {
    let mut rig = Rig::new(launch(None, COMIC_PAGE), None, WINDOW_PT, 1.0);
    for key in [Key::D, Key::T, Key::Z] {
        rig.key(Modifiers::NONE, key);
        rig.settle();
    }
    film(&mut rig, folder, "guided", 160, |rig, frame| {
        if frame % 40 == 39 && frame < 120 {
            rig.key(Modifiers::NONE, Key::Space);
        }
    })
}

fn library(folder: &Path) -> Result<(), Box<dyn Error>> {
    let home = folder.join("home");
    let folders = Folders { config: home.join("config"), data: home.join("data"), cache: home.join("cache") };
    let report: Report = Arc::new(|error| panic!("{error}"));
    let library = Library::new(&folders, &report);
    let books = library.add_folder(&folder.join("Comics"))?;
    library.scan(&Progress::default(), &ScanHooks::default())?;
    let begun = [
        ("The Far Hills/The Far Hills 1.pdf", 10),
        ("Ember Valley/Ember Valley 2.pdf", 2),
        ("First Light/First Light 1.pdf", 6),
        ("Paper Cranes/Paper Cranes 3.pdf", 4),
    ];
    for (book, page) in begun {
        let mut rig = Rig::new(launch(Some(&books.join(book)), Position(page)), Some(&folders), WINDOW_PT, 1.0);
        rig.key(Modifiers::NONE, Key::Space);
        rig.settle();
        eframe::App::on_exit(rig.harness.state_mut());
    }
    let mut rig = Rig::new(Launch::default(), Some(&folders), WINDOW_PT, 1.0);
    rig.settle();
    Ok(rig.picture().save(folder.join("library.png"))?)
}
