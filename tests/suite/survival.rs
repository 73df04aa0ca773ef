//! Abuse: kills and random input. `RIFFLE_TEST_EFFORT=20` gives the long run.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Modifiers, MouseWheelUnit, pos2, vec2};
use egui_kittest::kittest::Queryable;
use riffle::session::Command;
use riffle::ui::input::commands;

use crate::driver::launch;
use crate::effort;
use crate::fixtures::*;
use crate::window::{Display, Process};

#[test]
fn kills_at_random_moments_leave_every_file_whole() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(5);
    let book = scratch.folder("book", &(0..300).map(|index| (format!("{index}.png"), flat(0, 70, 100))).collect());
    let display = Display::start(&scratch);
    let package = scratch.file("out/book.cbz", "");
    run(&[&"pack", &book, &"-o", &package]).succeeded();
    for _ in 0..10 * effort() {
        let window = Process(display.riffle(&scratch, &[&book, &"--layout", &"single"]).spawn().unwrap());
        // With no window manager, nothing else gives the window the keyboard.
        display.xdotool(
            "search --sync --onlyvisible --name book.*Riffle windowfocus key --delay 40 Right b Right ctrl+s Right b",
        );
        let packer = Process(program(&[&"pack", &book, &"-o", &package, &"--force"]).spawn().unwrap());
        std::thread::sleep(Duration::from_millis(luck.u64(..40)));
        drop(packer);
        std::thread::sleep(Duration::from_millis(luck.u64(..400)));
        drop(window);
        run(&[&"check", &package, &book]).succeeded();
        let settings = scratch.path("home/.config/riffle/settings.json");
        assert!(!settings.exists() || json_in(&settings)["version"] == 1);
    }
    assert_databases_are_sound(&scratch.data());
    let record = &records_in(&scratch.data())[0];
    assert!(
        record["place"]["index"].as_u64() > Some(0) && book.join("manifest.json").exists(),
        "the keys had no effect"
    );
}

/// Runs a command to its end, and then kills it again and again at moments spread over the time that that took.
///
/// `prepare` comes before each run, and `inspect` after it.
fn kill_repeatedly(mut command: std::process::Command, prepare: impl Fn(), inspect: impl Fn()) {
    let mut luck = fastrand::Rng::with_seed(7);
    prepare();
    let start = Instant::now();
    finish(&mut command).succeeded();
    let whole = start.elapsed();
    inspect();
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let rounds = 10 * effort();
    let mut interrupted = 0;
    for round in 0..rounds {
        prepare();
        let mut process = Process(command.spawn().unwrap());
        std::thread::sleep(whole.mul_f64((round as f64 + luck.f64()) / rounds as f64));
        interrupted += usize::from(process.0.try_wait().unwrap().is_none());
        drop(process);
        inspect();
    }
    assert!(interrupted > 0, "every run had ended before its kill");
    finish(&mut command).succeeded();
}

#[test]
fn a_kill_leaves_every_kind_of_package_as_it_was_or_finished() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &noisy(12));
    for name in PACKAGES {
        let package = scratch.path(name);
        let pack = |title: &str| program(&[&"pack", &book, &"-o", &package, &"--force", &"--title", &title]);
        finish(&mut pack("New")).succeeded();
        let new = contents_of(&package);
        let prepare = || drop(finish(&mut pack("Old")).succeeded());
        prepare();
        let old = contents_of(&package);
        kill_repeatedly(pack("New"), prepare, || {
            let left = contents_of(&package);
            assert!(left == old || left == new, "{name} is half written");
        });
    }
}

#[test]
fn a_kill_loses_no_corrected_panel() {
    let scratch = Scratch::new();
    let book = scratch.corrected_book("book", 200);
    let save = program(&[&"manifest", &book, &"-o", &book.join("manifest.json"), &"--force"]);
    kill_repeatedly(save, || {}, || assert_eq!(crate::panels::listed(&book), vec![[[0, 0, 50, 50]]; 200]));
}

#[test]
fn a_kill_during_a_scan_leaves_the_library_sound_and_the_next_scan_finishes_it() {
    let scratch = Scratch::new();
    let books = (0..40).map(|index| (format!("{index}.cbz"), zip(&vec![("1.png".into(), flat(index, 70, 100))])));
    let shelf = scratch.folder("shelf", &books.collect());
    let prepare = || drop(fs::remove_dir_all(scratch.path("home")));
    let add = || scratch.at_home(&[&"library", &"add", &shelf]);
    kill_repeatedly(add(), prepare, || {
        assert_eq!(finish(&mut add()).succeeded().errors, "");
        let listed = finish(&mut scratch.at_home(&[&"library", &"list"])).succeeded().output;
        assert_eq!(String::from_utf8(listed).unwrap().lines().count(), 40);
        assert_databases_are_sound(&scratch.data());
        assert_databases_are_sound(&scratch.path("home/.cache/riffle"));
    });
}

#[test]
fn a_kill_during_recognition_keeps_whole_pages_of_words_and_the_next_run_adds_the_rest() {
    const WORDS: usize = 300;
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(12));
    scratch.install_quick_tesseract(WORDS);
    let words_by_page = || -> Vec<_> {
        let printed = String::from_utf8(finish(&mut scratch.at_home(&[&"text", &book])).output).unwrap();
        printed.split('\u{C}').map(|page| page.matches("heron").count()).collect()
    };
    let prepare = || drop(fs::remove_dir_all(scratch.path("home")));
    kill_repeatedly(scratch.at_home(&[&"text", &"--recognise", &book]), prepare, || {
        let counts = words_by_page();
        assert!(counts.iter().all(|count| [0, WORDS].contains(count)), "{counts:?}");
    });
    assert_eq!(words_by_page(), [WORDS; 12]);
}

#[test]
fn a_kill_while_pages_are_being_hidden_leaves_a_whole_draft() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(9);
    let book = scratch.folder("book", &numbered(300));
    let drafts = scratch.data().join("drafts");
    let display = Display::start(&scratch);
    for _ in 0..3 * effort() {
        let window = Process(display.riffle(&scratch, &[&book]).spawn().unwrap());
        display.xdotool("search --sync --onlyvisible --name book.*Riffle windowfocus key --delay 40 a h");
        let deadline = Instant::now() + Duration::from_secs(30);
        while files_with("json", &drafts).is_empty() {
            assert!(Instant::now() < deadline, "no draft was written");
            std::thread::sleep(Duration::from_millis(10));
        }
        display.xdotool("key --delay 40 Right h Right h");
        std::thread::sleep(Duration::from_millis(luck.u64(..300)));
        drop(window);
        let draft = riffle::library::find_draft(&drafts, |_, _| true).unwrap().book.unwrap();
        assert!(draft.pages.len() == 300 && draft.shown().count() < 300);
        fs::remove_dir_all(&drafts).unwrap();
    }
}

#[test]
fn random_input_never_panics_sticks_a_leaf_or_mixes_books() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(6);
    // One book is all red and the other all blue, in shapes of every kind.
    for (name, colour, count) in [("red", [255, 0, 0], 31), ("blue", [0, 0, 255], 6)] {
        let page = |index: u32| {
            encode(
                image::RgbImage::from_pixel(20 + index * 37 % 90, 30 + index * 53 % 140, colour.into()),
                image::ImageFormat::Png,
            )
        };
        scratch
            .file(format!("{name}.cbz"), zip(&(0..count).map(|index| (format!("{index}.png"), page(index))).collect()));
    }
    let is_harmless = |command: &Command| {
        !matches!(command, Command::OpenFile | Command::OpenFolder | Command::Write(_) | Command::Quit | Command::Help)
    };
    let keys: Vec<_> = commands::entries()
        .filter(|entry| is_harmless(&entry.command))
        .filter_map(|entry| entry.keys.first())
        .collect();
    let mut rig = crate::support::rig::Rig::new(launch(&scratch.path("red.cbz")), None, [640.0, 480.0], 1.0);
    let mut inspections = [0; 3];
    for round in 0..10_000 * effort() {
        let at = pos2(luck.f32() * 700.0 - 30.0, 45.0 + luck.f32() * 480.0);
        match luck.u8(..100) {
            0..25 => rig.chord(keys[luck.usize(..keys.len())]),
            25..35 => rig.chord(["Right", "Left", "Escape", "Escape", "Ctrl+Z"][luck.usize(..5)]),
            35..55 => rig.move_to(at),
            55..80 => rig.button(at, luck.bool()),
            80..90 => {
                rig.wheel(MouseWheelUnit::Point, vec2(luck.f32() - 0.5, luck.f32() - 0.5) * 900.0, Modifiers::NONE)
            }
            90..93 => rig.events.push(Event::Zoom(0.3 + luck.f32() * 1.2)),
            93..96 => rig.events.push(if luck.bool() { Event::PointerGone } else { Event::WindowFocused(false) }),
            96 => drop(rig.harness.set_size(vec2(1.0, 1.0) + vec2(luck.u8(..3).into(), luck.u8(..3).into()) * 90.0)),
            _ => drop(rig.harness.set_size(vec2(640.0, 480.0))),
        }
        rig.step(luck.f64() * 0.05);
        if round % 20 == 0 {
            // wgpu panics here at a validation error.
            rig.draw();
        }
        let is_titled = |title| rig.harness.query_all_by_label(title).next().is_some();
        if round % 50 == 0 && is_titled("Thumbnails") && is_titled("red") != is_titled("blue") {
            let (own, other) = if is_titled("red") { (0, 2) } else { (2, 0) };
            let strays =
                rig.picture().pixels().filter(|pixel| pixel[other] > 120 && pixel[own] < 20 && pixel[1] < 20).count();
            assert_eq!(strays, 0, "the other book shows in round {round}");
            inspections[own] += 1;
        }
    }
    assert!(inspections[0] > 0 && inspections[2] > 0, "one book was never looked at: {inspections:?}");
    rig.events.push(Event::PointerGone);
    // Enough to close a menu, a sheet, a notice, a grid and the loupe, and to stop playing.
    rig.press(&["Escape"; 8].join(" "));
    assert!(rig.reader().page_layout().leaves.is_empty());
}
