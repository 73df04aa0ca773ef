//! The files of a flip-book, and what they may replace.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::pack;
use crate::fixtures::{Scratch, hrefs, json_in, numbered, run, text};

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(|file| (file.strip_prefix(folder).unwrap().into(), fs::read(file).unwrap())).collect()
}

#[test]
fn both_forms_are_the_same_bytes_each_time_and_the_site_is_a_sound_book() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    for output in ["a.html", "b.html", "a/", "b/", "a/"] {
        pack(&scratch, &book, output);
    }
    assert!(fs::read(scratch.path("a.html")).unwrap() == fs::read(scratch.path("b.html")).unwrap());
    assert!(contents(&scratch.path("a")) == contents(&scratch.path("b")));
    assert_eq!(hrefs(&json_in(&scratch.path("a/manifest.json"))), ["pages/001.jpg", "pages/002.jpg", "pages/003.jpg"]);
    run(&[&"check", &scratch.path("a")]).succeeded();
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 5, "a temporary file is left");
}

#[test]
fn a_site_replaces_only_an_earlier_site_and_only_by_force() {
    let scratch = Scratch::new();
    let long = scratch.folder("long", &numbered(3));
    let short = scratch.folder("short", &numbered(2));
    let site = scratch.path("site/");
    fs::create_dir(&site).unwrap();
    pack(&scratch, &long, "site/");
    run(&[&"pack", &short, &"-o", &site]).failed_with(&["--force"]);
    assert!(site.join("pages/003.jpg").exists());
    run(&[&"pack", &short, &"-o", &site, &"--force"]).succeeded();
    assert!(site.join("pages/002.jpg").exists() && !site.join("pages/003.jpg").exists());

    scratch.file("site/pages/009.jpg", "the user's own");
    scratch.folder("home", &vec![text("index.html", "<p>The user's own")]);
    scratch.file("notes", "the user's own");
    let before = contents(&scratch.path(""));
    for (output, reason) in [
        ("site/", "did not write"),
        ("home/", "did not write"),
        ("long/", "the book itself"),
        ("long/web/", "the book itself"),
        ("./", "the book itself"),
        ("notes/", "not a directory"),
    ] {
        run(&[&"pack", &long, &"-o", &scratch.path(output), &"--force"]).failed_with(&[reason]);
    }
    assert!(contents(&scratch.path("")) == before);
}

#[test]
fn a_damaged_book_leaves_nothing_behind() {
    let scratch = Scratch::new();
    let mut pages = numbered(3);
    pages[1].1.truncate(20);
    let book = scratch.folder("book", &pages);
    for output in ["book.html", "site/"] {
        run(&[&"pack", &book, &"-o", &scratch.path(output)]).failed_with(&["--allow-incomplete"]);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn the_player_is_under_40_kb_gzipped() {
    let scratch = Scratch::new();
    pack(&scratch, &scratch.folder("book", &numbered(1)), "site/");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    for name in ["site/index.html", "site/paper.js"] {
        gzip.write_all(&fs::read(scratch.path(name)).unwrap()).unwrap();
    }
    let bytes = gzip.finish().unwrap().len();
    assert!(bytes < 40_000, "{bytes} bytes");
}
