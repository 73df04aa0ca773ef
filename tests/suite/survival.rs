//! Abuse: kills and random input. `RIFFLE_TEST_EFFORT=20` gives the long run.

use std::time::Duration;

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
    let data = scratch.path("home/.local/share/riffle");
    assert!(!data.join("library.damaged-1.sqlite").exists());
    let record = &records_in(&data)[0];
    assert!(
        record["place"]["index"].as_u64() > Some(0) && book.join("manifest.json").exists(),
        "the keys had no effect"
    );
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
