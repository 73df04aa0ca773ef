//! Nothing is lost: places, bookmarks and settings, through moves, damage and other windows.

use std::fs;

use riffle::book::{Direction, Layout};
use riffle::session::{Launch, Overrides};

use crate::driver::launch;
use crate::fixtures::{Scratch, flat, json_in, numbered, records_in, tiff_of, zip};

#[test]
fn a_book_reopens_at_its_place_after_a_move_and_new_pages_but_a_copy_does_not() {
    let scratch = Scratch::new();
    scratch.read(&numbered(9)).press("D M Space Space Space B");
    assert_eq!(scratch.window(launch(&scratch.folder("copy", &numbered(9)))).showing(), [0]);

    fs::rename(scratch.path("book"), scratch.path("moved")).unwrap();
    scratch.file("moved/0.png", flat(30, 70, 100));
    let mut rig = scratch.window(launch(&scratch.path("moved")));
    assert_eq!((rig.showing(), rig.reader().mode().direction), (vec![3], Direction::RightToLeft));
    assert!(rig.press("C").says("Bookmark, page 5"));
    drop(rig);
    assert_eq!(records_in(&scratch.home().data).len(), 2);
}

#[test]
fn flags_win_for_one_run_and_merely_opening_elsewhere_keeps_the_place() {
    let scratch = Scratch::new();
    scratch.read(&numbered(9)).press("Right Right");
    let book = scratch.path("book");
    let overrides = Overrides {
        page: Some(riffle::book::Position(7)),
        layout: Some(Layout::Single),
        direction: Some(Direction::RightToLeft),
    };
    assert_eq!(scratch.window(Launch { overrides, ..launch(&book) }).showing(), [7]);
    assert_eq!(scratch.window(launch(&book.join("1.png"))).showing(), [0]);
    assert_eq!(scratch.window(launch(&book)).showing(), [3, 4]);
}

#[test]
fn the_shelf_is_the_start_screen_and_removing_a_book_keeps_its_place() {
    let scratch = Scratch::new();
    let books = ["first", "second"].map(|name| scratch.file(format!("{name}.cbz"), zip(&numbered(5))));
    for book in &books {
        scratch.window(launch(book)).press("Right");
    }
    let mut rig = scratch.window(Launch::default());
    assert!(rig.centre_of("second").x < rig.centre_of("first").x);
    assert_eq!(rig.press("Delete Enter").showing(), [1, 2]);
    drop(rig);
    assert!(!scratch.window(Launch::default()).says("second"));
    assert_eq!(scratch.window(launch(&books[1])).showing(), [1, 2]);
}

#[test]
fn two_windows_keep_each_others_changes() {
    let scratch = Scratch::new();
    let mut first = scratch.read(&numbered(9));
    let mut second = scratch.window(launch(&scratch.path("book")));
    first.press("B T");
    second.press("End B N");
    drop((first, second));
    assert!(records_in(&scratch.home().data)[0]["bookmarks"].as_object().unwrap().keys().eq(["1.png", "8.png"]));
    let settings = json_in(&scratch.home().config.join("settings.json"));
    assert!(settings["strip"] == false && settings["night"] == true);
}

#[test]
fn a_damaged_file_and_a_newer_one_are_left_alone() {
    let scratch = Scratch::new();
    let damaged = r#"{"version": 1, "books": [{"#;
    let newer = r#"{"version": 2, "strip": "sometimes"}"#;
    scratch.file("home/data/library.json", damaged);
    let settings = scratch.file("home/config/settings.json", newer);
    let mut rig = scratch.read(&numbered(5));
    assert!(rig.says("was damaged") && rig.says("from a newer Riffle"));
    rig.press("Right T");
    drop(rig);
    assert_eq!(fs::read_to_string(scratch.path("home/data/library.json")).unwrap(), damaged);
    assert_eq!(fs::read_to_string(settings).unwrap(), newer);
    assert_eq!(scratch.window(launch(&scratch.path("book"))).showing(), [1, 2]);
}

#[test]
fn a_page_that_is_listed_twice_keeps_the_place_at_its_second_listing() {
    let scratch = Scratch::new();
    let links = ["1", "2", "1", "3", "1"].map(|name| serde_json::json!({"href": format!("{name}.png")}));
    scratch.file("book/manifest.json", serde_json::json!({"readingOrder": links}).to_string());
    scratch.read(&numbered(3)).press("D Right Right");
    let mut rig = scratch.window(launch(&scratch.path("book")));
    assert_eq!(rig.open_pages(), [2]);
    assert_eq!(rig.press("A Alt+1 Ctrl+Z Escape").open_pages(), [2]);
    scratch.file("book/4.png", flat(4, 70, 100));
    assert_eq!(rig.wait_until(|rig| rig.reader().page_count() == 6).open_pages(), [2]);
}

#[test]
fn a_place_far_down_the_last_strip_outlasts_a_jump_and_a_new_window() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&vec![("1.png".into(), flat(0, 200, 30_000))]);
    let place = rig.press("V V End Shift+Space Shift+Space").reader().spot();
    assert!(place.share > 0.9);
    assert_eq!(rig.press("Home Alt+Left").reader().spot(), place);
    drop(rig);
    assert!((scratch.window(launch(&scratch.path("book"))).reader().spot().share - place.share).abs() < 1e-4);
}

#[test]
fn a_book_that_is_slow_to_list_shows_no_other_page_than_its_place() {
    let scratch = Scratch::new();
    let chapter = |number| (format!("{number}.cbz"), zip(&numbered(3)));
    let filler = ("2.cbz".into(), zip(&(0..30_000).map(|number| (format!("{number}.txt"), Vec::new())).collect()));
    let book = scratch.file("all.zip", zip(&vec![chapter(1), filler, chapter(3)]));
    scratch.window(launch(&book)).press("End");
    let mut rig = scratch.window(Launch::default());
    rig.chord("Enter");
    while rig.harness.state().reader().is_none() {
        rig.step(0.0);
    }
    assert_eq!(rig.open_pages(), [5]);
}

/// These are the files as version 0.1.1 writes them. They must open in every later version.
#[test]
fn version_1_files_open_whole() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(9));
    let record = r#""title": "Kept", "changed": 1, "on_shelf": true, "pages": 9, "place": {"page": "4.png", "index": 0, "share": 0.0},
        "bookmarks": ["7.png"], "marks": [], "manifest": null, "layout": "single", "direction": "rtl", "fit": "width",
        "shifted": true, "split": true, "quarter_turns": 2, "trimmed": false"#;
    scratch.file(
        "home/data/library.json",
        format!(r#"{{"version": 1, "books": [{{"path": "{}", {record}}}]}}"#, book.display()),
    );
    let settings = r#"{"version": 1, "animation": false, "turn_speed": 1.5, "sparkles": false, "gutter_shade": false, "strip": false,
        "night": false, "theme": "light", "window": {"size": [900.0, 600.0], "maximised": false, "scale": 1.0}, "keys": {"contents": ["Alt+Y"]}}"#;
    scratch.file("home/config/settings.json", settings);
    let mut rig = scratch.window(launch(&book));
    let layout = Layout::Single;
    let direction = Direction::RightToLeft;
    let fit = riffle::book::Fit::Width;
    let mode = riffle::book::Mode {
        layout,
        direction,
        fit,
        is_shifted: true,
        splits_wide_pages: true,
        quarter_turns: 2,
        trims_margins: false,
        column_zoom: 1.0,
        is_webtoon: false,
    };
    assert_eq!((rig.showing(), rig.reader().mode()), (vec![3], mode));
    assert!(!rig.says("Page 4") && rig.press("Alt+Y").says("Bookmark, page 7"));
}

#[test]
fn a_tiff_of_many_pages_reopens_at_its_place() {
    let scratch = Scratch::new();
    let book = scratch.file("book/scan.tif", tiff_of(6));
    scratch.window(launch(&book)).press("Right Right");
    assert_eq!(scratch.window(launch(&book)).open_pages(), [3, 4]);
}

#[test]
fn the_offer_of_a_draft_says_how_old_it_is() {
    let scratch = Scratch::new();
    scratch.read(&numbered(3)).press("A Alt+Down");
    let then = std::time::SystemTime::now() - std::time::Duration::from_secs(3 * 3600 + 60);
    for draft in std::fs::read_dir(scratch.home().data.join("drafts")).unwrap() {
        std::fs::File::open(draft.unwrap().path()).unwrap().set_modified(then).unwrap();
    }
    assert!(scratch.window(launch(&scratch.path("book"))).says("made 3 hours ago"));
}
