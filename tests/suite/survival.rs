//! Abuse: kills, random input and mangled files. `RIFFLE_TEST_EFFORT=20` gives the long run.

use std::fs;
use std::time::Duration;

use eframe::egui::{Event, Modifiers, MouseWheelUnit, pos2, vec2};
use egui_kittest::kittest::Queryable;
use riffle::book::{Book, Name, Page, order};
use riffle::manifest::{self, Home, comicinfo};
use riffle::source;
use riffle::ui::commands::{self, Command};

use crate::driver::launch;
use crate::effort;
use crate::fixtures::*;
use crate::window::{Display, Process};

#[test]
fn kills_at_random_moments_leave_every_file_whole() {
    let (scratch, mut luck) = (Scratch::new(), fastrand::Rng::with_seed(5));
    let book = scratch.folder("book", &(0..300).map(|index| (format!("{index}.png"), flat(0, 70, 100))).collect());
    let (display, package) = (Display::start(&scratch), scratch.file("out/book.cbz", ""));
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
        for file in ["home/.local/share/riffle/library.json", "home/.config/riffle/settings.json"]
            .map(|name| scratch.path(name))
        {
            assert!(!file.exists() || json_in(&file)["version"] == 1);
        }
    }
    let record = &json_in(&scratch.path("home/.local/share/riffle/library.json"))["books"][0];
    assert!(
        record["place"]["index"].as_u64() > Some(0) && book.join("manifest.json").exists(),
        "the keys had no effect"
    );
}

#[test]
fn random_input_never_panics_sticks_a_leaf_or_mixes_books() {
    let (scratch, mut luck) = (Scratch::new(), fastrand::Rng::with_seed(6));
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
    let is_harmless = |command| {
        !matches!(
            command,
            Command::OpenFile
                | Command::OpenFolder
                | Command::Write(_)
                | Command::Quit
                | Command::Help
                | Command::Shelf
        )
    };
    let keys: Vec<_> =
        commands::entries().filter(|entry| is_harmless(entry.command)).filter_map(|entry| entry.keys.first()).collect();
    let mut rig = crate::support::rig::Rig::new(launch(&scratch.path("red.cbz")), None, [640.0, 480.0], 1.0);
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
        let is_titled = |title| rig.harness.query_all_by_label(title).next().is_some();
        if round % 50 == 0 && is_titled("Thumbnails") && is_titled("red") != is_titled("blue") {
            let (own, other) = if is_titled("red") { (0, 2) } else { (2, 0) };
            let strays =
                rig.picture().pixels().filter(|pixel| pixel[other] > 120 && pixel[own] < 20 && pixel[1] < 20).count();
            assert_eq!(strays, 0, "the other book shows in round {round}");
        }
    }
    rig.events.push(Event::PointerGone);
    // Enough to close a menu, a sheet, a notice, a grid and the loupe, and to stop playing.
    rig.press(&["Escape"; 8].join(" "));
    assert!(rig.reader().tableau().leaves.is_empty());
}

fn mangled(luck: &mut fastrand::Rng, sound: &str) -> Vec<u8> {
    const TOKENS: [&str; 14] = [
        "null",
        "[]",
        "{}",
        "-1",
        "1e999",
        "99999999999999999999",
        "\"",
        "../",
        "#page=0",
        "%",
        "<",
        "</a>",
        "&#0;",
        "\\",
    ];
    let mut bytes = sound.as_bytes().to_vec();
    for _ in 0..luck.usize(1..4) {
        let start = luck.usize(..=bytes.len());
        let range = start..(start + luck.usize(..12)).min(bytes.len());
        let from = luck.usize(..sound.len());
        let with = match luck.u8(..3) {
            0 => vec![luck.u8(..)],
            1 => TOKENS[luck.usize(..TOKENS.len())].into(),
            _ => sound.as_bytes()[from..(from + luck.usize(..80)).min(sound.len())].into(),
        };
        bytes.splice(range, with);
    }
    bytes
}

#[test]
fn mangled_names_manifests_comicinfo_and_epubs_never_panic() {
    let (scratch, mut luck) = (Scratch::new(), fastrand::Rng::with_seed(8));
    let json = r#"{"metadata":{"title":{"en":"T"},"author":["A",{"name":"B"}],"language":"en","belongsTo":{"series":{"name":"S","position":1}},
        "urn:riffle:folder":"a"},"readingOrder":[{"href":"a/1.png","rel":["cover"],"width":1,"height":2,"properties":{"page":"left"}},{"href":"a/2.tif#page=2"}],
        "resources":[{"href":"a/3.png","properties":{"urn:riffle:hidden":2}}],"toc":[{"href":"a/1.png","title":"C","children":[{"href":"a/3.png"}]}]}"#;
    let info = r#"<ComicInfo><Title>T &amp; <![CDATA[U]]></Title><Number>1</Number><Pages><Page Image="0" Type="FrontCover" Bookmark="B"/></Pages></ComicInfo>"#;
    let package = r#"<package><item id="a" href="1.png" media-type="image/png"/><item id="n" href="p" properties="nav"/><itemref idref="a"/>
        <itemref idref="n"/><meta>pre-paginated</meta><nav><li><a href="p">C</a><img src="1.png"/></li></nav></package>"#;
    let mut opened = [0; 2];
    for round in 0..20_000 * effort() {
        let name = Name::from_entry(&mangled(&mut luck, "第２話/../p\\007.5.png"));
        assert!(!order::sort_key(&name).is_empty() && Name::from_href(&name.href()) == Some(name));
        if let Ok(read) = manifest::read(&mangled(&mut luck, json)) {
            assert_eq!(
                manifest::read(&manifest::write(&read.book, &Home::here())).unwrap().book.pages.len(),
                read.book.pages.len()
            );
            opened[0] += 1;
        }
        let mut book = Book { pages: vec![Page::default()], ..Book::default() };
        comicinfo::apply(&mangled(&mut luck, info), &mut book);
        comicinfo::write(&book).unwrap();
        if round % 10 == 0 {
            let files = vec![
                text("META-INF/container.xml", r#"<rootfile full-path="p"/>"#),
                ("p".into(), mangled(&mut luck, package)),
            ];
            fs::write(scratch.path("b.epub"), zip_with(&files, stored())).unwrap();
            let outcome = source::open(&scratch.path("b.epub"), Default::default());
            assert!(!matches!(outcome, Err(source::Error::Panicked(_))), "{}", String::from_utf8_lossy(&files[1].1));
            opened[1] += u32::from(outcome.is_ok());
        }
    }
    assert!(opened.iter().all(|&count| count > 100), "too little got past the parsers: {opened:?}");
}
