//! The home screen, and reading on through a series.

use riffle::book::{Direction, Layout};
use riffle::session::Launch;

use crate::driver::launch;
use crate::fixtures::{Scratch, colour, text, zip};
use crate::shelves::pages_of;

#[test]
fn space_reads_on_into_the_next_volume_which_opens_as_the_last_was_read() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls/Vol 01/Ch 003", "Owls/Vol 02/Ch 004"]);
    let mut rig = scratch.window(launch(&books[0]));
    assert!(rig.press("M D End Space").says("Next volume"));
    assert_eq!(rig.press("Space").open_pages(), [0]);
    assert_eq!((rig.reader().mode().direction, rig.reader().mode().layout), (Direction::RightToLeft, Layout::Single));
    assert!(rig.press("End Space Space").says("The end"));
}

#[test]
fn a_book_that_gives_its_direction_keeps_it_against_its_series() {
    let scratch = Scratch::new();
    let first = scratch.archives(&["Owls 1"]);
    let manifest = r#"{"metadata": {"readingProgression": "ltr"}, "readingOrder": [{"href": "1.png"}]}"#;
    let second =
        scratch.file("books/Owls 2.cbz", zip(&[pages_of(5, 1), vec![text("manifest.json", manifest)]].concat()));
    scratch.window(launch(&first[0])).press("M");
    assert_eq!(scratch.window(launch(&second)).reader().mode().direction, Direction::LeftToRight);
}

#[test]
fn a_finished_book_stays_read_and_the_home_screen_offers_the_next() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1", "Owls 2", "Wrens 1"]);
    scratch.add_books();
    scratch.window(launch(&books[0])).press("End");
    scratch.window(launch(&books[0])).press("Home Right");
    scratch.window(Launch::default()).press("Enter Right");
    assert_eq!(scratch.listed("", "series status"), ["Owls read", "Owls reading", "Wrens unread"]);
}

#[test]
fn keys_find_mark_list_and_correct_books() {
    let scratch = Scratch::new();
    scratch.archives(&["Owls 1", "Owls 2", "Wrens 1", "Wrnes 2"]);
    scratch.add_books();
    let mut rig = scratch.window(Launch::default());
    rig.type_text("owls").press("Ctrl+R Escape");
    rig.type_text("wrnes").press("Ctrl+Shift+B").answer("Holiday").press("Ctrl+B Ctrl+Shift+R").answer("Wrens");
    assert!(rig.press("Escape").click("Holiday").says("Wrens 2") && !rig.says("Wrens 1"));
    assert!(rig.click("Favourites").says("Wrens 2") && !rig.press("Delete").says("Wrens 2"));
    drop(rig);
    assert_eq!(scratch.listed("", "series status"), ["Owls read", "Owls read", "Wrens unread", "Wrens unread"]);
}

#[test]
fn a_folder_of_books_can_be_added_and_a_new_book_in_it_shows_up() {
    let scratch = Scratch::new();
    scratch.archives(&["Owls 1", "Owls 2"]);
    let mut rig = scratch.window(launch(&scratch.path("books")));
    assert!(rig.says("Owls 2"));
    rig.click("Add to the library").click("All books");
    scratch.file("books/Wrens 1.cbz", zip(&pages_of(9, 2)));
    rig.wait_until(|rig| rig.says("Wrens 1"));
    assert_eq!(scratch.listed("", "pages"), ["5", "5", "2"]);
}

#[test]
fn a_cover_that_shows_at_two_sizes_is_loaded_once() {
    let scratch = Scratch::new();
    let pages = ["1.png", "2.png", "3.png", "4.png"].map(|name| (name.into(), crate::fixtures::flat(1, 300, 420)));
    let book = scratch.file("books/Owls 1.cbz", zip(&pages.to_vec()));
    scratch.add_books();
    scratch.window(launch(&book)).press("Right");
    let mut rig = scratch.window(Launch::default());
    assert!(rig.says("Continue reading"));
    let first = rig.picture();
    for _ in 0..4 {
        rig.step(0.1);
        rig.load();
        assert!(rig.picture() == first);
    }
}

#[test]
fn a_book_that_was_opened_by_a_picture_is_continued_without_its_subfolders() {
    let scratch = Scratch::new();
    let folder = scratch.folder("downloads", &pages_of(0, 5));
    scratch.folder("downloads/other", &pages_of(1, 3));
    scratch.window(launch(&folder.join("1.png"))).press("Right");
    let mut rig = scratch.window(Launch::default());
    assert_eq!(rig.press("Enter").open_pages(), [1, 2]);
    assert_eq!(rig.reader().page_count(), 5);
}

#[test]
fn a_new_cover_shows_in_the_library_once_it_is_saved() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1"]);
    let mut rig = scratch.window(launch(&books[0]));
    assert!(rig.press("S").pixels_of(colour(0)) > 5000);
    rig.press("Escape A End Shift+C Ctrl+S").answer(scratch.path("elsewhere.json")).press("S");
    assert!(rig.pixels_of(colour(4)) > 5000 && rig.pixels_of(colour(0)) < 100);
}

#[test]
fn a_book_of_another_series_is_not_offered_at_the_end() {
    for (names, is_offered) in [(["Owls 03", "Wrens 01"], false), (["01 - The mill", "02 - The weir"], true)] {
        let scratch = Scratch::new();
        let books = scratch.archives(&names);
        assert_eq!(scratch.window(launch(&books[0])).press("End Space").says("Next volume"), is_offered, "{names:?}");
    }
}

#[test]
fn choosing_a_book_that_is_away_says_so() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1"]);
    scratch.window(launch(&books[0])).press("Right");
    std::fs::rename(scratch.path("books"), scratch.path("unplugged")).unwrap();
    let mut rig = scratch.window(Launch::default());
    assert!(rig.press("Enter").says("Owls 1 is away") && !rig.says("cannot be opened"));
}
