//! `check` and `pack` call nothing sound that is not, and a folder of books is not one book.

use std::fs;
use std::path::Path;

use riffle::source::{self, Opened};
use serde_json::{Value, json};

use crate::archives::epub;
use crate::fixtures::{
    Files, Scratch, flat, hrefs, json_in, manifest_of, named, names, numbered, open, run, text, zip,
};

fn record(book: &Path) {
    run(&[&"manifest", &book, &"-o", &book.join("manifest.json"), &"--force"]).succeeded();
}

fn report(path: &Path) -> Value {
    serde_json::from_slice(&run(&[&"check", &"--json", &path]).output).unwrap()
}

/// Both commands fail with these words, and only the flag makes a package, which names the loss too.
#[track_caller]
fn assert_refused(scratch: &Scratch, book: &Path, words: &[&str]) {
    let package = scratch.path("package.cbz");
    run(&[&"check", &book]).failed_with(words);
    run(&[&"pack", &book, &"-o", &package]).failed_with(words);
    assert!(!package.exists());
    let forced = run(&[&"pack", &book, &"-o", &package, &"--allow-incomplete"]).succeeded();
    assert!(words.iter().all(|word| forced.errors.contains(word)), "{}", forced.errors);
    fs::remove_file(package).unwrap();
}

fn shelf_of(path: &Path) -> Option<Vec<String>> {
    let Opened::Collection(collection) = source::open(path, &Default::default()).unwrap() else { return None };
    Some(collection.books.iter().map(|book| book.strip_prefix(path).unwrap().display().to_string()).collect())
}

#[test]
fn a_picture_that_cannot_be_decoded_keeps_its_place_and_names_its_format() {
    let scratch = Scratch::new();
    let foreign: [(&str, &[u8], &str); 3] = [
        ("2.psd", b"8BPS\0\x01", "Photoshop"),
        ("2.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEI"),
        ("2.pcx", b"\x0A\x05\x01\x08", "PCX"),
    ];
    for (name, bytes, format) in foreign {
        let book = scratch.folder(format, &[named(&["1.png", "3.png"]), vec![(name.into(), bytes.into())]].concat());
        assert_eq!(names(&open(&book)), ["1.png", name, "3.png"]);
        assert_refused(&scratch, &book, &[&format!("{name}: "), format]);
        assert!(run(&[&"manifest", &book]).succeeded().errors.contains(name));
    }
}

#[test]
fn what_a_listing_would_pass_over_is_a_page_or_a_problem() {
    let scratch = Scratch::new();
    let dotted = scratch.folder("dotted", &named(&["1/1.png", "...And Then/1.png", ".thumbnails/1.png"]));
    assert_eq!(open(&dotted).book.pages.len(), 2);

    let linked = scratch.folder("linked", &numbered(2));
    std::os::unix::fs::symlink("../gone", linked.join("chapter 2")).unwrap();
    assert_refused(&scratch, &linked, &["chapter 2"]);

    let mut twice = zip(&named(&["1.png", "2.png", "X.png"]));
    for start in 0..twice.len() - 5 {
        if twice[start..].starts_with(b"X.png") {
            twice[start] = b'2';
        }
    }
    assert_refused(&scratch, &scratch.file("twice.cbz", twice), &["2.png"]);

    for (index, stand_in) in [".3.png.icloud", "3.png.part", "more.cbz.crdownload"].into_iter().enumerate() {
        let book = scratch.folder(&index.to_string(), &[numbered(2), vec![text(stand_in, "")]].concat());
        assert_refused(&scratch, &book, &[stand_in]);
    }

    let emptied = scratch.folder("emptied", &[numbered(2), vec![text("manifest.json", "")]].concat());
    assert_refused(&scratch, &emptied, &["manifest.json"]);
}

#[test]
fn the_first_volume_of_a_rar_set_and_an_epub_with_lettering_are_not_whole() {
    let scratch = Scratch::new();
    let mut builder = rars::Builder::new(rars::ArchiveVersion::Rar50).volume_size(Some(900));
    for (name, bytes) in numbered(12) {
        builder.add_bytes(name.into(), bytes, None, None).unwrap();
    }
    let volumes = builder.build_volumes(None).unwrap();
    assert!(volumes.len() > 1);
    run(&[&"check", &scratch.file("set.part1.rar", &volumes[0])]).failed_with(&["volume"]);

    let package = r#"<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/></spine></package>"#;
    let page = text("OPS/a.xhtml", r#"<html><body><img src="a.png"/><p>Look out!</p></body></html>"#);
    let book = scratch.file("lettered.epub", epub(package, [named(&["OPS/a.png"]), vec![page]].concat()));
    assert_refused(&scratch, &book, &["a.png"]);
}

#[test]
fn check_says_what_it_did_in_words_and_as_json() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let said = || String::from_utf8(run(&[&"check", &book]).succeeded().output).unwrap();
    assert!(said().contains("3 decoded; no hashes are recorded"));
    record(&book);
    assert!(said().contains("3 decoded; 3 hashes compared"));

    scratch.file("book/2.png", flat(9, 70, 100));
    let report = report(&book);
    let entry = &report["books"][0];
    let problem = &entry["problems"][0];
    assert_eq!([&report["sound"], &entry["hashes_compared"]], [&json!(false), &json!(3)]);
    assert_eq!([&problem["kind"], &problem["file"], &problem["page"]], [&json!("changed"), &json!("2.png"), &json!(2)]);
}

#[test]
fn every_manifest_beneath_a_folder_counts() {
    let scratch = Scratch::new();
    for name in ["lib/a", "lib/deep/b"] {
        record(&scratch.folder(name, &numbered(3)));
    }
    let archive = scratch.file("lib/c.cbz", zip(&numbered(3)));
    run(&[&"manifest", &archive, &"-o", &scratch.path("lib/c.json")]).succeeded();
    let library = scratch.path("lib");
    assert_eq!(report(&library)["books"].as_array().unwrap().len(), 3);
    run(&[&"check", &library]).succeeded();
    run(&[&"pack", &library, &"-o", &scratch.path("all.cbz")]).failed_with(&["books"]);

    scratch.file("lib/a/1.png", flat(9, 70, 100));
    fs::remove_file(scratch.path("lib/deep/b/2.png")).unwrap();
    scratch.file("lib/c.cbz", zip(&numbered(2)));
    run(&[&"check", &library]).failed_with(&["1.png: changed", "2.png", "3.png", "3 of 3 books"]);
}

#[test]
fn archives_with_a_few_pictures_are_a_shelf_and_a_tree_of_pictures_is_a_book() {
    let scratch = Scratch::new();
    let with_volumes = |pictures: &[&str]| -> Files {
        let volumes = ["v1.cbz", "v2.cbz"].map(|name| (name.into(), zip(&numbered(2))));
        [named(pictures), volumes.into()].concat()
    };
    let shelf = |name, files| shelf_of(&scratch.folder(name, &files));
    assert_eq!(shelf("covers", with_volumes(&["cover.jpg", "v1.jpg"])).unwrap(), ["v1.cbz", "v2.cbz"]);
    let series = with_volumes(&["s/1/1.png", "s/1/2.png", "s/2/1.png", "s/2/2.png"]);
    assert_eq!(shelf("mixed", series).unwrap(), ["v1.cbz", "v2.cbz", "s"]);
    let noted = [named(&["1/1.png", "2/1.png"]), vec![text("notes.pdf", "%PDF-")]].concat();
    assert_eq!(shelf("noted", noted), None);
    assert_eq!(shelf("tree", named(&["1/1.png", "1/2.png", "2/1.png"])), None);
}

#[test]
fn an_arrangement_follows_renumbered_scans_and_duplicates_keep_their_order() {
    let scratch = Scratch::new();
    let scans = |names: [&str; 4]| -> Files {
        names.into_iter().zip([0, 1, 2, 0]).map(|(name, page)| (name.into(), flat(page, 70, 100))).collect()
    };
    let book = scratch.folder("book", &scans(["1.png", "2.png", "3.png", "4.png"]));
    let mut manifest = manifest_of(&book);
    manifest["readingOrder"].as_array_mut().unwrap().swap(0, 2);
    let arrangement = manifest.to_string();
    for (names, order) in [
        (["a.png", "b.png", "c.png", "d.png"], ["c.png", "b.png", "a.png", "d.png"]),
        (["2.png", "3.png", "4.png", "5.png"], ["4.png", "3.png", "2.png", "5.png"]),
    ] {
        fs::remove_dir_all(&book).unwrap();
        scratch.folder("book", &[scans(names), vec![text("manifest.json", &arrangement)]].concat());
        run(&[&"manifest", &book, &"-o", &book.join("manifest.json"), &"--force", &"--rehash"]).succeeded();
        assert_eq!(hrefs(&json_in(&book.join("manifest.json"))), order);
        run(&[&"check", &book]).succeeded();
    }
}

#[test]
fn a_rescan_takes_the_old_pages_place_and_accepting_it_blesses_no_other_change() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let mut manifest = manifest_of(&book);
    manifest["readingOrder"].as_array_mut().unwrap().reverse();
    manifest["toc"] = json!([{"href": "3.png", "title": "Start"}]);
    let path = scratch.file("book/manifest.json", manifest.to_string());
    fs::remove_file(book.join("3.png")).unwrap();
    scratch.file("book/3.bmp", crate::fixtures::encode(image::RgbImage::new(9, 9), image::ImageFormat::Bmp));
    scratch.file("book/1.png", flat(9, 70, 100));

    run(&[&"manifest", &book, &"-o", &path, &"--force", &"--accept", &"3.bmp"]).succeeded();
    let saved = json_in(&path);
    assert_eq!((hrefs(&saved), &saved["toc"][0]["href"]), (vec!["3.bmp", "2.png", "1.png"], &json!("3.bmp")));
    let problems = &report(&book)["books"][0]["problems"];
    assert_eq!((problems.as_array().unwrap().len(), &problems[0]["file"]), (1, &json!("1.png")));
}

#[test]
fn a_picture_that_is_listed_twice_gives_distinct_links_and_a_long_number_survives() {
    let scratch = Scratch::new();
    let long = "123456789012345678901234567890.000000000000000000001";
    let links = r#"[{"href": "1.png"}, {"href": "2.png"}, {"href": "2.png"}]"#;
    let manifest = format!(r#"{{"metadata": {{"title": "T"}}, "x": {long}, "readingOrder": {links}}}"#);
    let book = scratch.folder("book", &[numbered(2), vec![text("manifest.json", &manifest)]].concat());
    let written = manifest_of(&book);
    assert_eq!(hrefs(&written), ["1.png", "2.png", "2.png"]);
    // The schema wants no two links alike.
    assert_ne!(written["readingOrder"][1], written["readingOrder"][2]);
    assert_eq!(written["x"].to_string(), long);
}

#[test]
fn a_manifest_that_would_be_too_large_to_open_is_not_written() {
    let scratch = Scratch::new();
    // Each of these zeroes gets a line of its own, deeply indented.
    let nested = format!("{}{}0{}", "[".repeat(60), "0,".repeat(600_000), "]".repeat(60));
    let manifest = format!(r#"{{"metadata": {{"title": "T"}}, "x": {nested}, "readingOrder": [{{"href": "1.png"}}]}}"#);
    let book = scratch.folder("book", &[numbered(1), vec![text("manifest.json", &manifest)]].concat());
    let outcome = run(&[&"manifest", &book]);
    assert!(outcome.output.len() <= 64 << 20 && (outcome.status == 0 || outcome.errors.contains("64 MiB")));
}

#[test]
fn controls_in_names_never_reach_the_terminal() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &[numbered(1), vec![text("2\u{202E}\u{9B}\x1B.png", "junk")]].concat());
    for outcome in [run(&[&"check", &book]), run(&[&"check", &"--json", &book]), run(&[&"manifest", &book])] {
        let shown = String::from_utf8(outcome.output).unwrap() + &outcome.errors;
        assert!(shown.contains(".png") && !shown.contains(['\u{202E}', '\u{9B}', '\x1B']), "{shown:?}");
    }
}

#[test]
fn a_file_of_tags_panels_or_words_that_breaks_off_is_named() {
    for (command, name, start) in [
        ("check", "ComicInfo.xml", "<ComicInfo><Title>Herons</Title><Series>Bi"),
        ("check", "MetronInfo.xml", "<MetronInfo><Number>1</Number><Ser"),
        ("check", "book.acbf", "<ACBF><body><page>"),
        ("text", "1.hocr", "<html><div class='ocr_page'><span class='ocrx_word'>Grey</span>"),
    ] {
        let scratch = Scratch::new();
        let book = scratch.folder("book", &[numbered(2), vec![text(name, start)]].concat());
        run(&[&command, &book]).failed_with(&[name, "cut short"]);
    }
}

#[test]
fn an_archive_that_is_renamed_with_its_manifest_keeps_its_arrangement() {
    let scratch = Scratch::new();
    let manifest = json!({
        "metadata": {"urn:riffle:container": "Vol1.cbz"},
        "readingOrder": [{"href": "2.png"}, {"href": "1.png"}],
    });
    scratch.file("V01.json", manifest.to_string());
    let book = scratch.file("V01.cbz", zip(&numbered(2)));
    assert_eq!(names(&open(&book)), ["2.png", "1.png"]);
    scratch.file("Vol1.cbz", zip(&numbered(2)));
    assert_eq!(names(&open(&book)), ["1.png", "2.png"], "a manifest of another book is not applied");
}

#[test]
fn pages_that_swapped_names_are_followed_by_every_command_that_writes() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    record(&book);
    scratch.folder("book", &named(&["2.png", "1.png"]));
    assert_eq!(hrefs(&manifest_of(&book)), ["2.png", "1.png"]);
    assert_eq!(report(&book)["books"][0]["problems"][0]["kind"], "renamed");
    for flag in ["--force", "--allow-incomplete"] {
        let package = scratch.path(format!("{flag}.cbz"));
        run(&[&"pack", &book, &"-o", &package, &flag]).succeeded();
        assert_eq!(crate::fixtures::pixels(&open(&package), 0).unwrap()[(0, 0)].0, crate::fixtures::colour(0));
    }
}
