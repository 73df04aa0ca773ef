//! A manifest defines a book, and comes back as it went.

use std::fs;

use proptest::prelude::*;
use riffle::book::ProblemKind::{Excluded, Missing, New};
use riffle::book::{Book, Direction, Heading, Metadata, Name, Page, PageId, Role, Side};
use riffle::manifest::{self, Home};
use riffle::source::Error;
use serde_json::json;

use crate::fixtures::*;

#[test]
fn a_folders_manifest_describes_each_page_relative_to_where_it_is_written() {
    let scratch = Scratch::new();
    let book = scratch.folder("My book", &named(&["a#1 é.jpg", "One: %/1.png"]));
    let manifest = manifest_of(&book);
    assert_eq!(hrefs(&manifest), ["a%231%20%C3%A9.jpg", "One%3A%20%25/1.png"]);
    let first = &manifest["readingOrder"][0];
    let metadata = &manifest["metadata"];
    assert!(first["type"] == "image/png" && first["rel"] == "cover" && first["width"] == 70 && first["height"] == 100);
    assert!(
        metadata["title"] == "My book"
            && metadata["readingProgression"] == "ltr"
            && first["size"] == flat(0, 70, 100).len()
    );
    assert_eq!(manifest["toc"], json!([{"href": "One%3A%20%25/1.png", "title": "One: %"}]));

    let elsewhere = scratch.file("lists/book.json", "");
    run(&[&"manifest", &book, &"-o", &elsewhere]).succeeded();
    assert_eq!(hrefs(&json_in(&elsewhere))[0], "../My%20book/a%231%20%C3%A9.jpg");
}

#[test]
fn export_open_and_export_again_gives_the_same_bytes() {
    let scratch = Scratch::new();
    let files = named(&["1.png", "a/1.png", "a/b/1.png"]);
    let folder = scratch.folder("book", &files);
    let scan = encode(image::RgbImage::new(10, 20), image::ImageFormat::Jpeg);
    let books = [
        folder.join("1.png"),
        folder.clone(),
        scratch.file("b.cbz", zip(&files)),
        scratch.file("b.pdf", scan_and_drawing(&scan, [10, 20])),
    ];
    for (book, place) in books.iter().flat_map(|book| ["", "book/", "book/a/"].map(|place| (book, place))) {
        let [first, second] = ["first", "second"].map(|name| scratch.path(format!("{place}{name}.json")));
        run(&[&"manifest", book, &"-o", &first, &"--force"]).succeeded();
        run(&[&"manifest", &first, &"-o", &second, &"--force"]).succeeded();
        assert_eq!(fs::read_to_string(&first).unwrap(), fs::read_to_string(second).unwrap());
        run(&[&"check", &first]).succeeded();
    }
}

#[test]
fn another_tools_manifest_rules_and_its_unknown_fields_survive_a_windows_editor() {
    let theirs = json!({
        "metadata": {"title": {"fr": "Lune", "en": "Moon"}, "author": {"name": "H", "identifier": "urn:h"}, "x:shelf": 1.10},
        "links": [{"rel": "cover", "href": "art.png"}],
        "readingOrder": [{"href": "./3.png", "x:note": true}, {"href": "gone.png", "type": "image/png"}, {"href": "1.png"}],
        "toc": [{"href": "1.png#xywh=0,0,5,5", "title": "Panel", "rel": "episode"}],
    });
    let written = format!("\u{FEFF}{theirs:#}").replace('\n', "\r\n");
    for bytes in [written.clone().into_bytes(), written.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let scratch = Scratch::new();
        scratch.file("book/manifest.json", bytes);
        let book = scratch.folder("book", &named(&["1.png", "2.png", "3.png", "art.png"]));
        let volume = open(&book);
        let ours = manifest_of(&book);
        assert_eq!(names(&volume), ["3.png", "gone.png", "1.png", "2.png"]);
        let expected = [(Excluded, "art.png"), (Missing, "gone.png"), (New, "2.png")];
        assert_eq!(problems(&volume), expected.map(|(kind, file)| (kind, file.to_owned())));
        assert!(matches!(pixels(&volume, 1), Err(Error::Missing)));
        for pointer in
            ["/metadata/title", "/metadata/author", "/metadata/x:shelf", "/links", "/readingOrder/0/x:note", "/toc"]
        {
            assert_eq!(ours.pointer(pointer), theirs.pointer(pointer));
        }
    }
}

#[test]
fn a_broken_manifest_gives_its_line_and_another_programs_is_ignored() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    for (bytes, words) in [
        (&b"{\n\"readingOrder\": [\n{\"href\": \"1.png\"},\n]}"[..], ["line 4", "comma"]),
        (b"{\"readingOrder\": [],\n\"a\": \"\xE9\"}", ["line 2", "UTF-8"]),
    ] {
        scratch.file("book/manifest.json", bytes);
        run(&[&"manifest", &book]).failed_with(&words);
        assert_eq!(names(&open(&book)).len(), 2, "the window still shows the pages");
    }
    let foreign = scratch.file("book/manifest.json", r#"{"name": "a web app"}"#);
    assert_eq!(hrefs(&manifest_of(&book)), ["1.png", "2.png"]);
    run(&[&"manifest", &foreign]).failed_with(&["not a publication"]);
}

#[test]
fn a_manifest_found_inside_a_book_reaches_nothing_outside_it() {
    let scratch = Scratch::new();
    let secret = scratch.file("secret.png", flat(9, 7, 7));
    let links = [
        "1.png",
        "../secret.png",
        "%2E%2E/secret.png",
        "a/../../secret.png",
        "..%2Fsecret.png",
        secret.to_str().unwrap(),
        "http://127.0.0.1:9/a.png",
    ];
    let mut files = numbered(1);
    files.push(text("manifest.json", &json!({"readingOrder": links.map(|href| json!({"href": href}))}).to_string()));
    for book in [scratch.folder("book", &files), scratch.file("book.divina", zip(&files))] {
        let volume = open(&book);
        assert!(
            (1..links.len()).all(|index| matches!(pixels(&volume, index), Err(Error::Outside)))
                && pixels(&volume, 0).is_ok()
        );
    }
}

#[test]
fn check_reports_changed_missing_and_new_pages_and_only_rehash_blesses_a_change() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let path = scratch.path("book/manifest.json");
    run(&[&"manifest", &book, &"-o", &path]).succeeded();
    scratch.file("book/1.png", flat(9, 70, 100));
    run(&[&"manifest", &book, &"-o", &path, &"--force"]).succeeded();
    let second = scratch.path("2.png");
    fs::rename(book.join("2.png"), &second).unwrap();
    scratch.file("book/4.png", flat(8, 70, 100));
    run(&[&"check", &book]).failed_with(&["1.png: changed", "2.png: the file is missing", "4.png: is new"]);
    fs::copy(second, book.join("2.png")).unwrap();
    run(&[&"manifest", &book, &"-o", &path, &"--force", &"--rehash"]).succeeded();
    run(&[&"check", &book]).succeeded();
}

/// This is a manifest as version 0.1.1 writes it. It must open in every later version.
#[test]
fn a_version_1_manifest_opens_whole() {
    let scratch = Scratch::new();
    scratch.file("b.cbz", zip(&numbered(3)));
    let manifest = json!({
        "metadata": {"title": "Kept", "readingProgression": "rtl", "urn:riffle:container": "b.cbz"},
        "readingOrder": [{"href": "3.png", "properties": {"urn:riffle:sha256": "00"}}, {"href": "1.png"}],
        "resources": [{"href": "2.png", "properties": {"urn:riffle:hidden": 2}}],
    });
    let path = scratch.file("b.json", manifest.to_string());
    let pages: Vec<_> = open(&path).book.pages.iter().map(|page| (page.name.to_string(), page.is_hidden)).collect();
    assert_eq!(pages, [("3.png".into(), false), ("2.png".into(), true), ("1.png".into(), false)]);
    run(&[&"check", &path]).failed_with(&["3.png: changed"]);
}

fn any_book() -> impl Strategy<Value = Book> {
    let side = prop::option::of(prop::sample::select(&[Side::Left, Side::Right, Side::Centre][..]));
    let page = (any::<Vec<u8>>(), side, prop::bool::weighted(0.2), prop::option::of("\\PC+"));
    (
        prop::collection::vec(page, 1..12),
        "\\PC+",
        prop::collection::vec(any::<String>(), 0..3),
        any::<(bool, Option<bool>)>(),
    )
        .prop_map(|(pages, title, authors, (is_rtl, is_scrolled))| {
            let direction = if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
            let mut metadata = Metadata {
                series: title.clone(),
                number: Some(1.5),
                title,
                direction,
                is_scrolled,
                ..Metadata::default()
            };
            metadata.set_people(Role::Author, authors.iter().map(String::as_str));
            let page = |(index, (raw, side, is_hidden, title)): (usize, (Vec<u8>, _, bool, Option<String>))| Page {
                id: PageId(index),
                // About one in four is the same blank page.
                name: if raw.len() % 4 == 0 {
                    "blank.png".into()
                } else {
                    Name::from_entry(&raw).join(&format!("{index}.png").as_str().into())
                },
                side,
                is_hidden: is_hidden && index > 0,
                headings: title.map(|title| Heading::new(title, 0)).into_iter().collect(),
                ..Page::default()
            };
            Book { metadata, pages: pages.into_iter().enumerate().map(page).collect(), ..Book::default() }
        })
}

proptest! {
    #![proptest_config(crate::cases(200))]

    #[test]
    fn any_book_survives_its_manifest(book in any_book(), place in "(\\.\\./){0,2}[a-z é]{0,5}", is_container: bool) {
        let path = Name::from(place.as_str());
        let home = if is_container { Home::Container(path) } else { Home::Folder { path, has_subfolders: true } };
        let written = manifest::write(&book, &home).unwrap();
        let read = manifest::read(&written).unwrap();
        let essence = |book: &Book| {
            let titles = |page: &Page| -> Vec<_> { page.headings.iter().map(|heading| heading.title.clone()).collect() };
            let pages: Vec<_> = book.pages.iter().map(|page| (page.name.clone(), page.side, page.is_hidden, titles(page))).collect();
            (Metadata { says_left_to_right: false, ..book.metadata.clone() }, pages, book.chapters().into_iter().map(|(page, it)| (page, it.title.clone())).collect::<Vec<_>>())
        };
        prop_assert_eq!((essence(&read.book), &read.home), (essence(&book), &home));
        prop_assert_eq!(String::from_utf8(manifest::write(&read.book, &read.home).unwrap()), String::from_utf8(written));
    }

    #[test]
    fn any_book_survives_its_comicinfo(mut book in any_book()) {
        book.drop_hidden();
        prop_assume!(!book.metadata.title.trim().is_empty());
        let mut read = Book { pages: vec![Page::default(); book.pages.len()], ..Book::default() };
        manifest::comicinfo::apply(&manifest::comicinfo::write(&book, &[]).unwrap(), &mut read);
        prop_assert_eq!((read.metadata.title.as_str(), read.metadata.direction), (book.metadata.title.trim(), book.metadata.direction));
        prop_assert!(read.pages.iter().zip(&book.pages).all(|(read, page)| read.side.is_some() == (page.side == Some(Side::Centre))));
    }
}

#[test]
fn contents_and_page_numbers_that_lead_to_no_page_survive_a_save() {
    let shop = json!({"href": "https://example.org/shop", "title": "Shop"});
    let notes = json!({"href": "notes.html", "title": "Notes"});
    let theirs = json!({
        "readingOrder": [{"href": "1.png"}, {"href": "2.png"}],
        "toc": [{"title": "Part", "children": [{"href": "2.png", "title": "Two"}]}, notes, shop],
        "pageList": [{"href": "1.png", "title": "i"}, notes],
    });
    let scratch = Scratch::new();
    let book = scratch.folder("book", &[numbered(2), vec![text("manifest.json", &theirs.to_string())]].concat());
    assert_eq!(chapters(&open(&book)), [(1, 0, "Part"), (1, 1, "Two")]);
    let ours = manifest_of(&book);
    assert_eq!([&ours["toc"][1], &ours["toc"][2], &ours["pageList"]], [&notes, &shop, &theirs["pageList"]]);

    let package = scratch.path("a.cbz");
    run(&[&"pack", &book, &"-o", &package]).succeeded();
    assert_eq!(manifest_of(&package)["toc"].as_array().unwrap()[1..], [shop]);
}
