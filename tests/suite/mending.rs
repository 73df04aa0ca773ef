//! Mending scans in the window, and that what is seen is what is saved and packed.

use image::{ImageFormat, Rgb, RgbImage, imageops};
use riffle::book::{Mend, Role};
use riffle::geometry::Rect;

use crate::driver::launch;
use crate::fixtures::*;
use crate::panels::{assert_near, sides_of};
use crate::support::rig::Rig;

/// Paper of 300 by 450 with lines of print, and a block of the page's colour at its upper left.
fn leaf(index: usize) -> RgbImage {
    RgbImage::from_fn(300, 450, |x, y| match () {
        () if (30..130).contains(&x) && (30..130).contains(&y) => Rgb(colour(index)),
        () if (30..270).contains(&x) && (160..420).contains(&y) && y % 14 < 5 && x % 6 < 3 => Rgb([20; 3]),
        () => Rgb([245, 240, 228]),
    })
}

/// These leaves side by side, on a dark lid that shows at the right and the foot, and a little at the left.
fn scan(leaves: &[usize]) -> RgbImage {
    let mut glass = RgbImage::from_pixel(300 * leaves.len() as u32 + 100, 500, Rgb([14; 3]));
    for (place, &index) in leaves.iter().enumerate() {
        imageops::replace(&mut glass, &leaf(index), 20 + 300 * place as i64, 0);
    }
    glass
}

fn files(pictures: impl IntoIterator<Item = RgbImage>) -> Files {
    pictures
        .into_iter()
        .zip(1..)
        .map(|(picture, number)| (format!("{number}.png"), encode(picture, ImageFormat::Png)))
        .collect()
}

/// Each page's colour, if it is upright and is only paper.
fn leaves_in(book: &std::path::Path) -> Vec<Option<usize>> {
    let book = open(book);
    let leaf_of = |index| {
        let page = pixels(&book, index).unwrap();
        let (width, height) = page.dimensions();
        let is_paper = [(1, 1), (width - 2, height - 2)].iter().all(|&corner| page[corner][0] > 200);
        let is_whole = width.abs_diff(300) <= 12 && height.abs_diff(450) <= 12;
        (0..20).find(|&leaf| is_paper && is_whole && is_near(&page[(80, 80)].0, colour(leaf), 6))
    };
    (0..book.book.shown().count()).map(leaf_of).collect()
}

impl Rig {
    fn mend(&mut self, item: &str) -> &mut Self {
        self.click("Menu").click("Mend").click(item)
    }

    fn reorder(&mut self, item: &str) -> &mut Self {
        self.click("Menu").click("Order").click(item)
    }

    fn pack(&mut self, path: &std::path::Path) -> &mut Self {
        self.press("Ctrl+Shift+E").answer(path)
    }
}

#[test]
fn scans_are_turned_cropped_and_split_without_touching_their_files() {
    let scratch = Scratch::new();
    let originals = files([scan(&[1]), imageops::rotate270(&scan(&[2])), scan(&[3, 4])]);
    let book = scratch.folder("book", &originals);
    let mut rig = scratch.window(launch(&book));
    rig.press("A Right R Ctrl+A K X");
    assert_eq!(rig.reader().page_count(), 4);
    assert_eq!((rig.press("Ctrl+Z").reader().page_count(), rig.press("Ctrl+Y").reader().page_count()), (3, 4));
    // The folder changes while the split is not saved.
    scratch.file("book/4.png", encode(leaf(5), ImageFormat::Png));
    rig.wait_until(|rig| rig.reader().page_count() == 5).press("Ctrl+S");
    assert!(!rig.says("Not saved"));

    let wanted = [1, 2, 3, 4, 5].map(Some);
    assert_eq!(leaves_in(&book), wanted);
    for name in ["a.cbz", "a.epub", "a.pdf"] {
        rig.pack(&scratch.path(name));
        assert_eq!(leaves_in(&scratch.path(name)), wanted, "{name}");
    }
    assert!(originals.iter().all(|(name, bytes)| std::fs::read(book.join(name)).unwrap() == *bytes));
    run(&[&"check", &book]).succeeded();

    rig.press("Ctrl+A").mend("Reset the page").press("Ctrl+S");
    assert!(open(&book).book.pages.iter().map(|page| page.mend).eq([Mend::NONE; 4]));
}

#[test]
fn a_book_that_is_only_read_turned_and_cropped_is_packed_so() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&files([1, 2].map(|index| imageops::rotate270(&scan(&[index])))));
    rig.press("R K").pack(&scratch.path("a.cbz"));
    let page = pixels(&open(&scratch.path("a.cbz")), 0).unwrap();
    assert!(page.width() < 260 && page.height() > 380 && is_near(&page[(20, 20)].0, colour(1), 0));
}

#[test]
fn a_crop_by_hand_applies_to_the_selection_and_a_gutter_is_moved() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &files([leaf(1), leaf(2), leaf(3), scan(&[4, 5])]));
    let mut rig = scratch.window(launch(&book));
    rig.press("Shift+D A Shift+Right Alt+K").drag_on([0.1, 0.2], [0.8, 0.9]).drag_on([0.8, 0.5], [0.7, 0.5]);
    rig.press("Escape End Shift+K Shift+X Alt+K");
    let gutter = (20.0 + 300.0) / 700.0;
    rig.drag_on([gutter, 0.5], [gutter + 0.1, 0.5]).press("Escape Escape Ctrl+S");
    let crops: Vec<_> = open(&book).book.pages.iter().map(|page| sides_of(page.mend.crop)).collect();
    assert_near(&crops, &[[10, 20, 70, 90], [10, 20, 70, 90], sides_of(Rect::UNIT), [3, 0, 56, 90], [56, 0, 88, 90]]);
}

#[test]
fn a_frame_that_is_moved_stops_at_the_edge_of_its_page() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &files([leaf(1), leaf(2)]));
    let mut rig = scratch.window(launch(&book));
    rig.press("Shift+D Alt+K").drag_on([0.1, 0.2], [0.8, 0.9]).drag_on([0.3, 0.4], [0.9, 0.8]).press("Escape Ctrl+S");
    assert_near(&[sides_of(open(&book).book.pages[0].mend.crop)], &[[30, 30, 100, 100]]);
}

#[test]
fn passes_are_interleaved_reversed_and_numbered_in_one_step_each() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &files([1, 3, 5, 4, 2].map(leaf)));
    let mut rig = scratch.window(launch(&book));
    rig.press("A").reorder("Interleave, backs from the end").press("Ctrl+S");
    assert_eq!(leaves_in(&book), [1, 2, 3, 4, 5].map(Some));
    rig.press("Ctrl+Z").reorder("Interleave fronts and backs").press("Home Shift+Right Shift+Right").reorder("Reverse");
    assert!(rig.press("Home Shift+G").answer("iiii").says("Type a number"));
    rig.answer("vii").press("Right Right Shift+G").answer("1").press("Ctrl+S");
    assert_eq!(leaves_in(&book), [3, 4, 1, 2, 5].map(Some));
    let saved = open(&book);
    assert!(saved.book.pages.iter().map(|page| page.label().unwrap()).eq(["vii", "viii", "1", "2", "3"]));
}

#[test]
fn a_page_is_replaced_by_another_file_and_stays_hidden() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &files([1, 2, 3].map(leaf)));
    let mut rig = scratch.window(launch(&book));
    rig.press("A Right F2").answer("Two");
    assert!(rig.mend("Replace by a file…").answer(scratch.file("notes.txt", "words")).says("notes.txt"));
    rig.mend("Replace by a file…")
        .answer(scratch.file("better.png", encode(leaf(7), ImageFormat::Png)))
        .press("Ctrl+S");
    let saved = open(&book);
    assert_eq!((leaves_in(&book), chapters(&saved)), ([1, 7, 3].map(Some).into(), vec![(1, 0, "Two")]));
    assert_eq!((saved.book.pages.len(), problems(&saved)), (4, vec![]));
}

#[test]
fn a_books_details_take_a_date_an_isbn_and_a_name_with_a_comma() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(2));
    rig.press("I Tab").type_text("Heron, Ann; Bo").press("Tab Tab Tab Tab").type_text("1923-13");
    for text in ["Reed Press", "ISBN 978-0-00-000000-2", "Public domain", "Of birds."] {
        rig.press("Tab").type_text(text);
    }
    assert!(rig.click("Save").says("The date is written like"));
    rig.click("Date").press("Ctrl+A").type_text("1923/5").click("Save").pack(&scratch.path("a.epub"));
    for path in ["book", "a.epub"] {
        let metadata = open(&scratch.path(path)).book.metadata;
        assert_eq!(
            (metadata.people(Role::Author), metadata.people(Role::Publisher)),
            (&["Heron, Ann".into(), "Bo".into()][..], &["Reed Press".into()][..])
        );
        let texts = [metadata.date, metadata.identifier, metadata.rights, metadata.description];
        assert_eq!(texts, ["1923-05", "urn:isbn:9780000000002", "Public domain", "Of birds."]);
    }
    assert_eq!(json_in(&scratch.path("book/manifest.json"))["metadata"]["published"], "1923-05-01");
}

#[test]
fn the_pack_dialog_says_what_each_kind_is_for_and_makes_a_small_copy() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&vec![("1.png".into(), flat(1, 1000, 2000))]);
    assert!(rig.press("Ctrl+Shift+E").says("For e-readers"));
    rig.click("EPUB").click("A small copy for sending").click("Pack");
    assert_eq!(pixels(&open(&scratch.path("book.epub")), 0).unwrap().dimensions(), (800, 1600));
}

#[test]
fn a_split_that_was_not_saved_outlasts_the_window() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &files([scan(&[1, 2]), scan(&[3])]));
    scratch.window(launch(&book)).press("A Ctrl+A K X");
    scratch.window(launch(&book)).click("Restore").press("Ctrl+S");
    assert_eq!(leaves_in(&book), [1, 2, 3].map(Some));
}

#[test]
fn each_half_of_a_split_scan_is_saved_and_bookmarked_by_itself() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&files([scan(&[1, 2])]));
    rig.press("Shift+D Shift+K Shift+X End");
    let saved = scratch.path("half.png");
    rig.right_click(rig.on_book(0.5, 0.5)).click("Save page…").answer(&saved);
    assert!(is_near(&image::open(&saved).unwrap().to_rgb8()[(80, 80)].0, colour(2), 6));

    let bookmarked = |rig: &mut Rig, keys: &str| {
        rig.press(keys).press("C");
        let pages = ["Bookmark, page 1", "Bookmark, page 2"].map(|row| rig.says(row));
        rig.press("Escape");
        pages
    };
    assert_eq!(bookmarked(&mut rig, "B"), [false, true]);
    assert_eq!(bookmarked(&mut rig, "Ctrl+Z"), [true, false]);
    assert_eq!(bookmarked(&mut rig, "Ctrl+Y Home B"), [true, true]);
    assert_eq!(bookmarked(&mut rig, "End B"), [true, false]);
}

#[test]
fn what_is_typed_straight_after_the_key_reaches_the_dialog() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(2));
    rig.press("A").chord("Shift+G");
    for letter in ["X", "I"] {
        rig.chord(letter);
        rig.events.push(eframe::egui::Event::Text(letter.to_lowercase()));
    }
    rig.settle();
    rig.press("Enter Ctrl+S");
    let saved = open(&scratch.path("book")).book;
    assert_eq!((saved.pages.len(), saved.pages[0].label()), (2, Some("xi")));
}
