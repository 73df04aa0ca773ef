//! A book's words in the window: finding, selecting, links, printed numbers and recognition.

use eframe::egui::{Event, Modifiers, OutputCommand, PointerButton, Pos2};
use image::RgbaImage;

use crate::driver::launch;
use crate::fixtures::{Scratch, locked_zip, numbered};
use crate::support::rig::{FRAME_S, Rig};
use crate::words::{booklet, scans};

fn with_booklet(scratch: &Scratch) -> Rig {
    scratch.window(launch(&scratch.file("booklet.pdf", booklet())))
}

/// The middle of what lies under the current hit's orange, if anything does.
fn marked(picture: &RgbaImage) -> Option<Pos2> {
    let is_orange = |[red, green, blue, _]: [u8; 4]| {
        red > 170 && (0.58..0.68).contains(&(f32::from(green) / f32::from(red))) && blue < red / 3
    };
    let places: Vec<_> = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| is_orange(pixel.0))
        .map(|(x, y, _)| Pos2::new(x as f32, y as f32))
        .collect();
    (places.len() > 100)
        .then(|| places.iter().fold(Pos2::ZERO, |sum, place| sum + place.to_vec2()) / places.len() as f32)
}

impl Rig {
    fn copied(&mut self) -> Option<String> {
        self.chord("Ctrl+C");
        self.step(FRAME_S);
        let commands = self.harness.output().platform_output.commands.clone();
        self.settle();
        commands
            .into_iter()
            .find_map(|command| if let OutputCommand::CopyText(text) = command { Some(text) } else { None })
    }

    fn clicks(&mut self, count: usize, at: Pos2) -> &mut Self {
        for is_pressed in [true, false].repeat(count) {
            self.button(at, is_pressed);
            self.step(FRAME_S);
        }
        self.settle();
        self
    }
}

#[test]
fn typing_after_ctrl_f_finds_words_and_gives_no_commands() {
    let scratch = Scratch::new();
    let mut rig = with_booklet(&scratch);
    let mode = rig.reader().mode();
    rig.chord("Ctrl+F");
    for letter in ["H", "E", "R", "O", "N"] {
        rig.chord(letter);
        rig.events.push(Event::Text(letter.to_lowercase()));
    }
    rig.settle();
    assert_eq!((rig.reader().mode(), rig.open_pages()), (mode, vec![1, 2]));
    assert!(rig.says("1 of 3") && rig.says("Page 2 (4): An unseen heron"));
    assert_eq!(rig.press("Enter").open_pages(), [3, 4]);
    assert!(rig.press("F3").says("3 of 3") && rig.press("F3").says("1 of 3") && rig.press("Shift+F3").says("3 of 3"));
    rig.click("Page ii (2): The grey Héron stands by the old mill, and a kingfisher darts. Then");
    assert_eq!(rig.open_pages(), [1, 2]);
    assert!(!rig.press("Escape").says("1 of 3") && marked(&rig.picture()).is_none());
    assert!(rig.press("Ctrl+F").type_text("egret").says("Not found"));
}

#[test]
fn a_hit_is_marked_where_it_lies_through_rotation_crop_zoom_and_a_turn() {
    let scratch = Scratch::new();
    let mut rig = with_booklet(&scratch);
    rig.press("Shift+D Ctrl+F").type_text("last").press("Escape F3");
    rig.click("Page 3 (5): Last heron");
    let assert_marked_at = |rig: &mut Rig, x, y| {
        let found = marked(&rig.picture()).unwrap();
        assert!(found.distance(rig.on_book(x, y)) < 14.0, "{found:?} is not at {x}, {y}: {:?}", rig.on_book(x, y));
    };
    assert_marked_at(&mut rig, 0.71, 0.89);
    assert_marked_at(rig.press("R"), 0.11, 0.71);
    rig.press("R R R K");
    let cropped = rig.reader().transform(riffle::book::Position(4)).unwrap();
    let expected = cropped.screen_from_source(cropped.source_px() * glam::vec2(0.71, 0.89));
    assert!(marked(&rig.picture()).unwrap().distance(expected.to_array().into()) < 30.0);

    rig.press("K Home Plus Plus Plus Plus Plus F3");
    assert!(marked(&rig.picture()).is_some(), "a zoomed view pans to the hit");

    rig.press("Ctrl+0 Ctrl+F").type_text("unseen").click("Page 2 (4): An unseen heron");
    let at_rest = marked(&rig.picture()).unwrap();
    let [from, to] = [0.97, 0.6].map(|x| rig.on_book(x, 0.5));
    rig.pull(from, to, 6);
    assert!(!rig.reader().page_layout().leaves.is_empty());
    assert!(marked(&rig.picture()).is_some_and(|on_leaf| on_leaf != at_rest));
}

#[test]
fn words_lines_paragraphs_and_a_spread_are_selected_and_copied() {
    let scratch = Scratch::new();
    let mut rig = with_booklet(&scratch);
    rig.press("Right").click("Select text");
    let heron = rig.on_book(0.22, 0.12);
    assert_eq!(rig.clicks(2, heron).copied().unwrap(), "Héron");
    assert_eq!(rig.clicks(3, heron).copied().unwrap(), "The grey Héron stands");
    assert_eq!(
        rig.clicks(4, heron).copied().unwrap(),
        "The grey Héron stands\nby the old\nmill, and a kingfisher darts."
    );
    let [night, nothing] = [rig.on_book(0.17, 0.4), rig.on_book(0.6, 0.12)];
    assert_eq!(rig.drag(night, nothing, 5).copied().unwrap(), "night.\n\nNothing");
    assert_eq!((rig.open_pages(), rig.press("Escape Escape").copied()), (vec![1, 2], None));

    rig.events.push(Event::PointerButton {
        pos: heron,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::SHIFT,
    });
    rig.step(FRAME_S);
    rig.button(rig.on_book(0.32, 0.12), false);
    rig.step(FRAME_S);
    assert_eq!(rig.copied().unwrap(), "Héron stands");
    assert!(rig.press("Ctrl+A").copied().unwrap().ends_with("Then night.\n\nNothing here"));
    let [from, to] = [0.95, 0.1].map(|x| rig.on_book(x, 0.12));
    assert_eq!(rig.drag(from, to, 8).open_pages(), [3, 4], "a plain drag still turns the page");
    assert!(rig.says("An unseen heron"), "a screen reader gets the open pages' text");
}

#[test]
fn a_link_is_followed_and_an_outside_one_asks_first() {
    let scratch = Scratch::new();
    let mut rig = with_booklet(&scratch);
    assert_eq!(rig.click_at(rig.on_book(0.8, 0.3)).open_pages(), [3, 4]);
    assert_eq!(rig.press("Alt+Left").open_pages(), [0]);
    assert!(rig.click_at(rig.on_book(0.8, 0.5)).says("https://example.org/a%20b") && rig.says("Open this link?"));
    rig.press("Escape");
    assert!(rig.click_at(rig.on_book(0.8, 0.7)).says("only web and mail addresses"));
    assert_eq!(rig.press("Escape").open_pages(), [0]);
    assert_eq!(rig.click_at(rig.on_book(0.8, 0.9)).open_pages(), [1, 2]);
}

#[test]
fn a_link_or_a_hit_on_the_last_page_does_not_finish_the_book() {
    let scratch = Scratch::new();
    let status = || crate::fixtures::records_in(&scratch.home().data)[0]["status"].clone();
    let mut rig = with_booklet(&scratch);
    assert_eq!(rig.click_at(rig.on_book(0.8, 0.3)).open_pages(), [3, 4]);
    assert_eq!(rig.press("Home Ctrl+F").type_text("last heron").open_pages(), [3, 4]);
    drop(rig);
    assert_eq!(status(), "reading");
    with_booklet(&scratch).press("Home Right Right");
    assert_eq!(status(), "read");
}

#[test]
fn go_to_takes_printed_numbers_first() {
    let scratch = Scratch::new();
    let mut rig = with_booklet(&scratch);
    rig.press("Shift+D");
    for (typed, page) in [("II", 1), ("3", 4), ("#3", 2), ("4", 3)] {
        assert_eq!(rig.press("G").answer(typed).open_pages(), [page], "{typed}");
    }
    assert!(rig.press("G").answer("xii").says("or one that is printed"));
}

#[test]
fn a_book_without_text_says_so_and_can_be_recognised() {
    let scratch = Scratch::new();
    let folder = scans(&scratch);
    let mut rig = scratch.window(launch(&folder));
    assert!(!rig.says("Select text") && rig.press("Ctrl+F").type_text("last heron").says("This book has no text"));
    assert!(rig.click("Recognise text").says("Page 2: Last heron") && rig.says("Select text"));
    drop(rig);
    assert!(scratch.window(launch(&folder)).press("Ctrl+F").type_text("kingfisher").says("1 of 1"));
}

#[test]
fn a_locked_books_recognised_text_outlasts_a_mend_and_never_reaches_the_disk() {
    let scratch = Scratch::new();
    let file =
        |path: std::path::PathBuf| (path.file_name().unwrap().to_str().unwrap().into(), std::fs::read(path).unwrap());
    let pages = std::fs::read_dir(scans(&scratch)).unwrap().map(|entry| file(entry.unwrap().path())).collect();
    let mut rig = scratch.window(launch(&scratch.file("locked.cbz", locked_zip(&pages, "swordfish"))));
    rig.answer("swordfish").press("Ctrl+F").type_text("last heron");
    assert!(rig.click("Recognise text").says("Page 2: Last heron"));
    let is_wide =
        |rig: &Rig| rig.reader().page_layout().placed().any(|it| it.page_rect.size().x > it.page_rect.size().y);
    assert!(!is_wide(rig.press("Escape Escape Home")) && is_wide(rig.press("Shift+R")));
    assert!(rig.press("Ctrl+F").says("Page 2: Last heron"));
    assert!(!scratch.home().data.join("text").exists());
}

#[test]
fn recognition_can_be_stopped() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(400));
    let button = rig.press("Ctrl+F").centre_of("Recognise text");
    let click = |rig: &mut Rig, at| {
        for is_pressed in [true, false, false] {
            rig.button(at, is_pressed);
            rig.step(FRAME_S);
        }
    };
    click(&mut rig, button);
    assert!(rig.says("Recognising, "));
    rig.key(Modifiers::COMMAND | Modifiers::SHIFT, eframe::egui::Key::E);
    for _ in 0..3 {
        rig.step(FRAME_S);
    }
    assert!(rig.says("still being recognised") && !rig.says("A small copy"));
    let stop = rig.centre_of("Stop");
    click(&mut rig, stop);
    rig.load();
    assert!(rig.says("Stopped.") && !rig.says("Recognising, "));
}
