//! What every command promises: exit statuses, and care with the file that it writes.

use std::fs;

use crate::fixtures::{Scratch, named, numbered, run, text, zip};

#[test]
fn failures_exit_with_1_and_name_the_path_and_wrong_usage_with_2() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    let out = scratch.path("out.png");
    run(&[&"manifest", &scratch.path("absent")]).failed_with(&["absent", "check the path"]);
    run(&[&scratch.folder("bare", &vec![])]).failed_with(&["bare", "holds no pages"]);
    run(&[&"page", &book, &"3", &"-o", &out]).failed_with(&["book", "no page 3"]);
    run(&[&"manifest", &book, &"-o", &scratch.path("no/such.json")]).failed_with(&["no/such.json"]);
    let wrong = [
        run(&[&"page", &book, &"0", &"-o", &out]),
        run(&[&"--layout", &"fan"]),
        run(&[&"pack", &book, &"-o", &"book.rar"]),
        run(&[&"check"]),
    ];
    assert_eq!(wrong.map(|outcome| outcome.status), [2; 4]);
}

#[test]
fn output_replaces_a_different_file_only_by_force_and_never_the_books_own() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    for (command, name) in [("manifest", "out.json"), ("pack", "out.cbz")] {
        let out = scratch.file(name, "");
        for _ in 0..2 {
            run(&[&command, &book, &"-o", &out]).succeeded();
        }
        scratch.file(name, "precious");
        run(&[&command, &book, &"-o", &out]).failed_with(&[name, "--force"]);
        assert_eq!(fs::read(&out).unwrap(), b"precious");
        assert!(run(&[&command, &book, &"-o", &out, &"--force"]).status == 0 && fs::read(&out).unwrap() != b"precious");
    }
    std::os::unix::fs::symlink(book.join("2.png"), scratch.path("alias.png")).unwrap();
    run(&[&"page", &book, &"1", &"-o", &scratch.path("alias.png"), &"--force"]).failed_with(&["part of the book"]);
    let archive = scratch.file("book.cbz", zip(&numbered(2)));
    run(&[&"pack", &archive, &"-o", &archive, &"--force"]).failed_with(&["part of the book"]);
    assert_eq!(fs::read(book.join("2.png")).unwrap(), numbered(2)[1].1);
}

#[test]
fn page_scales_its_longer_side_and_follows_the_extension() {
    let scratch = Scratch::new();
    run(&[&"page", &scratch.folder("book", &numbered(1)), &"1", &"-o", &scratch.path("small.JPG"), &"--size", &"50"])
        .succeeded();
    let file = fs::read(scratch.path("small.JPG")).unwrap();
    assert!(
        file.starts_with(b"\xFF\xD8") && image::load_from_memory(&file).unwrap().into_rgb8().dimensions() == (35, 50)
    );
}

#[test]
fn check_names_each_bad_page_of_each_book() {
    let scratch = Scratch::new();
    let bad = scratch.folder(
        "bad",
        &named(&["1.png"]).into_iter().chain([text("2.jpg", ""), text("3\x1b[2J.png", "junk")]).collect(),
    );
    let outcome = run(&[&"check", &scratch.path("absent"), &bad, &scratch.folder("good", &numbered(2))]);
    assert!(
        String::from_utf8_lossy(&outcome.output).contains("good: 2 pages, all sound")
            && !outcome.errors.contains(['\x1b'])
    );
    assert!(!outcome.errors.contains("1.png"));
    outcome.failed_with(&["absent", "2.jpg", "[2J.png", "2 of 3 books"]);
}

#[test]
fn archives_beside_a_books_pages_are_checked_too_and_named_when_they_are_left_out() {
    let scratch = Scratch::new();
    let others = vec![
        text("a.cbz", "PK\x03 cut short"),
        ("b\x1b.cbz".into(), zip(&numbered(2))),
        ("notes.zip".into(), zip(&vec![text("a.txt", "")])),
    ];
    let book = scratch.folder("book", &[numbered(5), others].concat());
    let outcome = run(&[&"check", &book]);
    assert!(String::from_utf8_lossy(&outcome.output).contains("b\u{FFFD}.cbz: 2 pages, all sound"));
    outcome.failed_with(&["a.cbz", "1 of 3 books"]);
    run(&[&"pack", &book, &"-o", &book.join("own.cbz")]).failed_with(&["a.cbz: is left out", "--allow-incomplete"]);
    let pack = || run(&[&"pack", &book, &"-o", &book.join("own.cbz"), &"--allow-incomplete"]).succeeded().errors;
    let warnings = [pack(), pack()];
    assert!(warnings[1].contains("a.cbz: is left out") && !warnings[1].contains("own.cbz"));
    run(&[&"page", &book, &"1", &"-o", &scratch.path("page.pdf")]).failed_with(&["a page is saved as"]);
}

#[test]
fn an_archive_among_the_pages_is_named_however_the_folder_is_opened() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    run(&[&"manifest", &book, &"-o", &book.join("manifest.json")]).succeeded();
    scratch.file("book/extra.cbz.001", zip(&numbered(1)));
    for path in [book.clone(), book.join("manifest.json"), book.join("1.png")] {
        run(&[&"pack", &path, &"-o", &scratch.path("a.cbz")]).failed_with(&["extra.cbz"]);
    }
    assert!(!run(&[&"check", &book]).succeeded().errors.contains("extra.cbz"), "it has a line of its own");
}

#[test]
fn a_folder_is_not_packed_past_a_manifest_of_another_name() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    let package = scratch.path("a.cbz");
    let manifest = book.join("herons.json");
    run(&[&"manifest", &book, &"-o", &manifest]).succeeded();
    run(&[&"pack", &book, &"-o", &package]).failed_with(&["herons.json", "is not used"]);
    run(&[&"pack", &manifest, &"-o", &package]).succeeded();
    run(&[&"check", &book]).succeeded();
}
