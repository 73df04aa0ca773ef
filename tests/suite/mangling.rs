//! The fuzzer's trials, on its seeds and on seeded mutations of them, and the same for what Riffle stores.

use std::fs;
use std::path::Path;

use crate::effort;
use crate::fixtures::*;
use crate::parsers::PARSERS;

const TOKENS: [&str; 14] =
    ["null", "[]", "{}", "-1", "1e999", "99999999999999999999", "\"", "../", "#page=0", "%", "<", "</a>", "&#0;", "\\"];

fn mangled(luck: &mut fastrand::Rng, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..luck.usize(1..4) {
        let start = luck.usize(..=bytes.len());
        let range = start..(start + luck.usize(..12)).min(bytes.len());
        let from = luck.usize(..sound.len());
        let with = match luck.u8(..3) {
            0 => vec![luck.u8(..)],
            1 => TOKENS[luck.usize(..TOKENS.len())].into(),
            _ => sound[from..(from + luck.usize(..80)).min(sound.len())].into(),
        };
        bytes.splice(range, with);
    }
    bytes
}

#[test]
fn whatever_is_mangled_is_refused_or_survives_being_drawn_and_written() {
    riffle::work::install_panic_hook();
    for (parser, trial) in PARSERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds").join(parser);
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let seed = fs::read(&path).unwrap();
            let mut luck = fastrand::Rng::with_seed(8);
            trial(&seed);
            // Each of those writes five packages.
            let rounds = if parser == "packages" { 150 } else { 1000 };
            let taken = (0..rounds * effort()).filter(|_| trial(&mangled(&mut luck, &seed))).count();
            assert!(
                taken * 100 > 3 * rounds as usize,
                "only {taken} mutations of {} got past the parser",
                path.display()
            );
        }
    }
}

#[test]
fn mangled_databases_and_stored_words_never_crash_a_command_or_stop_the_library() {
    let scratch = Scratch::new();
    let books = (0..4).map(|index| (format!("{index}.cbz"), zip(&vec![("1.png".into(), flat(index, 70, 100))])));
    let shelf = scratch.folder("shelf", &books.collect());
    let book = shelf.join("0.cbz");
    scratch.install_quick_tesseract(3);
    let add = || finish(&mut scratch.at_home(&[&"library", &"add", &shelf]));
    add().succeeded();
    finish(&mut scratch.at_home(&[&"text", &"--recognise", &book])).succeeded();
    let files = [
        files_with("sqlite", &scratch.data()),
        files_with("sqlite", &scratch.path("home/.cache/riffle")),
        files_with("hocr", &scratch.data().join("text")),
    ];
    let mut sound: Vec<_> = files.concat().into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    sound.sort_by(|a, b| a.1.cmp(&b.1));
    assert_eq!(sound.len(), 5, "three databases, a backup and a page's words");

    let mut luck = fastrand::Rng::with_seed(10);
    for round in 0..40 * effort() as usize {
        fs::remove_dir_all(scratch.path("home")).unwrap();
        for (bytes, path) in &sound {
            scratch.file(path, bytes);
        }
        let (bytes, path) = &sound[round % sound.len()];
        fs::write(path, mangled(&mut luck, bytes)).unwrap();
        let found = finish(&mut scratch.at_home(&[&"find", &book, &"heron"]));
        let added = add();
        let listed = finish(&mut scratch.at_home(&[&"library", &"list", &"--json"]));
        let errors = [found.errors, added.errors, listed.errors].concat();
        assert!(
            !errors.contains("bug in Riffle") && [added.status, listed.status] == [0; 2],
            "{}: {errors}",
            path.display()
        );
    }
}
