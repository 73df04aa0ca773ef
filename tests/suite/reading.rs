//! Layouts, zoom, finding one's way and settings, through the UI.

use eframe::egui::{Event, Modifiers, MouseWheelUnit, OutputCommand, ViewportCommand, pos2, vec2};
use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage};
use riffle::book::Layout;
use riffle::session::Launch;

use crate::driver::launch;
use crate::fixtures::{Files, Scratch, colour, encode, flat, is_near, locked_zip, named, numbered, zip};
use crate::support::rig::{FRAME_S, Rig};

/// Two pages of one-pixel stripes, which show only at the scan's full detail.
fn stripes() -> Files {
    let page =
        encode(GrayImage::from_fn(1400, 2000, |x, _| Luma([if x % 2 == 0 { 0 } else { 255 }])), ImageFormat::Png);
    ["1.png", "2.png"].map(|name| (name.into(), page.clone())).into()
}

fn contrast(rig: &mut Rig) -> u8 {
    let picture = rig.picture();
    let greys = (480..520).map(|x| picture[(x, 300)][1]);
    greys.clone().max().unwrap() - greys.min().unwrap()
}

#[test]
fn right_to_left_mirrors_the_book_the_arrows_and_the_strip_but_not_space() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(8));
    assert_eq!(rig.press("M Left").showing(), [2, 1]);
    assert_eq!(rig.press("Space").showing(), [4, 3]);
    assert!(rig.centre_of("Page 2").x < rig.centre_of("Page 1").x && rig.says("Go to page"));
    assert_eq!(rig.drag(rig.on_book(0.02, 0.5), rig.on_book(0.9, 0.5), 8).showing(), [6, 5]);
}

#[test]
fn pages_pair_shift_split_and_fall_to_single_in_a_narrow_window() {
    let scratch = Scratch::new();
    let mut files = numbered(6);
    files[3].1 =
        encode(RgbImage::from_fn(140, 100, |x, _| Rgb(colour(if x < 70 { 10 } else { 11 }))), ImageFormat::Png);
    let mut rig = scratch.read(&files);
    assert_eq!(rig.press("J").showing(), [0, 1]);
    assert_eq!(rig.press("J Right D").showing(), [1]);
    assert_eq!(rig.press("Right Right").showing(), [10, 11]);
    assert_eq!(rig.press("X").showing(), [10]);
    assert_eq!(rig.press("Right").showing(), [11]);
    assert_eq!(rig.press("Right D").showing(), [4, 5]);
    rig.harness.set_size(vec2(480.0, 800.0));
    rig.settle();
    assert_eq!(rig.showing(), [4]);
    rig.chord("D");
    for _ in 0..2 {
        rig.step(FRAME_S);
    }
    assert!(rig.says("too narrow") && rig.reader().mode().layout == Layout::Spread);
}

#[test]
fn tall_strips_scroll_as_one_column_without_seams() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(
        &[(0, 4000), (1, 60_000), (2, 3000)]
            .map(|(index, height)| (format!("{index}.png"), flat(index, 200, height)))
            .into(),
    );
    assert_eq!(rig.reader().layout(), Layout::Scroll);
    rig.press("Right").move_to(pos2(500.0, 300.0));
    rig.wheel(MouseWheelUnit::Point, vec2(0.0, 200.0), Modifiers::NONE);
    rig.settle();
    let picture = rig.picture();
    let mut column: Vec<_> = (40..590).map(|y| picture[(500, y)].0[..3].to_vec()).collect();
    column.dedup();
    assert_eq!(column, [colour(0), colour(1)]);
    assert_eq!(rig.press("Space").showing(), [1]);
    assert!(rig.press("End Space").says("The end") && rig.open_pages() == [2]);
}

#[test]
fn zoom_reaches_full_detail_keeps_its_point_and_persists() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&stripes());
    assert!(contrast(rig.press("D")) < 8);
    assert_eq!(contrast(rig.press("3")), 255, "actual size is pixel for pixel");

    let point = rig.press("1").on_book(0.5, 0.3);
    rig.move_to(point);
    rig.events.push(Event::Zoom(3.0));
    rig.settle();
    assert!(rig.on_book(0.5, 0.3).distance(point) < 3.0 && rig.reader().zoom() == 3.0);
    rig.drag(point, point - vec2(0.0, 100.0), 5);
    assert!((rig.on_book(0.5, 0.3).y - point.y + 100.0).abs() < 3.0, "a drag pans");
    assert_eq!(rig.press("Space").open_pages(), [0], "Space scrolls before it turns");
    assert_eq!((rig.press("Right").open_pages(), rig.reader().zoom()), (vec![1], 3.0));
    assert_eq!(rig.press("Plus Minus Minus Ctrl+0").reader().zoom(), 1.0);
    assert!(rig.press("2").on_book(1.0, 0.0).x > 970.0, "it fits the width");
}

#[test]
fn the_loupe_shows_detail_that_the_page_does_not() {
    let scratch = Scratch::new();
    let page = GrayImage::from_fn(1400, 2000, |x, _| Luma([if x % 4 < 2 { 0 } else { 255 }]));
    let mut rig = scratch.read(&vec![("1.png".into(), encode(page, ImageFormat::Png))]);
    rig.move_to(pos2(500.0, 300.0));
    assert!(contrast(&mut rig) < 30 && contrast(rig.press("L")) > 150 && contrast(rig.press("Escape")) < 30);
}

#[test]
fn the_overview_is_sharp_even_for_small_jpegs() {
    let scratch = Scratch::new();
    let page = GrayImage::from_fn(592, 832, |x, _| Luma([if (x + 4) % 16 < 8 { 0 } else { 255 }]));
    let mut rig = scratch.read(&vec![("1.jpg".into(), encode(page, ImageFormat::Jpeg))]);
    let picture = rig.press("O").picture();
    assert!(
        (480..520).all(|x| !(60..195).contains(&picture[(x, 150)][1])),
        "stripes of two pixels are black and white"
    );
}

#[test]
fn pages_rotate_lose_their_margins_and_dim() {
    let scratch = Scratch::new();
    let scan = RgbImage::from_fn(700, 1000, |x, y| {
        Rgb(if (100..600).contains(&x) && (100..900).contains(&y) { colour(usize::from(y > 500)) } else { [250; 3] })
    });
    let mut rig = scratch.read(&vec![("1.png".into(), encode(scan, ImageFormat::Png))]);
    let near_corner = |rig: &mut Rig| {
        let at = rig.on_book(0.04, 0.04);
        rig.picture()[(at.x as u32, at.y as u32)].0
    };
    assert!(is_near(&near_corner(&mut rig), [250; 3], 0));
    assert!(is_near(&near_corner(rig.press("K")), colour(0), 0));
    assert_eq!(rig.press("R").showing(), [1, 0], "the top is now at the right");
    assert!(near_corner(rig.press("N")).iter().take(3).all(|&channel| channel < 140));
}

#[test]
fn full_screen_gives_the_book_all_of_the_screen() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    rig.key(Modifiers::NONE, eframe::egui::Key::F11);
    rig.step(FRAME_S);
    assert!(
        rig.harness
            .output()
            .viewport_output
            .values()
            .any(|it| it.commands.contains(&ViewportCommand::Fullscreen(true)))
    );
    for viewport in rig.harness.input_mut().viewports.values_mut() {
        viewport.fullscreen = Some(true);
    }
    rig.settle();
    assert!(!rig.says("Menu") && rig.on_book(0.0, 0.0).y < 10.0);
}

#[test]
fn jumps_can_be_retraced_and_chapters_bookmarks_and_the_overview_lead_to_pages() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&named(&[
        "a/1.png",
        "a/2.png",
        "a/3.png",
        "a/4.png",
        "a/5.png",
        "第2話/1.png",
        "第2話/2.png",
        "第2話/3.png",
    ]));
    assert_eq!(rig.press("Right End Alt+Left").open_pages(), [1, 2]);
    assert_eq!(rig.press("Alt+Right").open_pages(), [7]);
    assert!(rig.press("G").answer("9").says("Type a number from 1 to 8"));
    assert_eq!(rig.answer(" 4 ").open_pages(), [3, 4]);
    assert_eq!(rig.press("B C").click("第2話, page 6").open_pages(), [5, 6]);
    assert_eq!(rig.press("C Up Enter").open_pages(), [3, 4], "the bookmark is listed among the chapters");
    assert_eq!(rig.click("All pages").click("Page 8").showing(), [7]);
    assert_eq!(rig.press("O Home Right Enter").showing(), [1, 2]);
}

#[test]
fn what_is_typed_before_a_sheet_is_up_goes_into_it() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(40));
    for key in ["G", "3", "2"] {
        rig.chord(key);
        rig.events.push(Event::Text(key.to_lowercase()));
    }
    assert_eq!((rig.press("Enter").open_pages(), rig.reader().mode().fit), (vec![31, 32], riffle::book::Fit::Page));
}

#[test]
fn the_end_offers_the_next_volume_and_a_folder_of_archives_is_a_shelf() {
    let scratch = Scratch::new();
    let volume = |index| zip(&vec![("1.png".into(), flat(index, 70, 100))]);
    let series = scratch.folder(
        "series",
        &vec![("Vol 2.cbz".into(), volume(2)), ("Vol 10.cbz".into(), volume(10)), ("cover.png".into(), flat(0, 7, 7))],
    );
    let mut rig = scratch.window(launch(&series));
    assert_eq!(rig.click("series 2").showing(), [2]);
    assert_eq!(rig.press("Right").click("Next volume").showing(), [10]);
    assert_eq!(rig.press("Ctrl+Left").showing(), [2]);
    assert!(rig.press("S").says("series 10") && rig.press("Escape").showing() == [2]);
}

#[test]
fn pages_added_to_or_changed_in_the_folder_show_up_and_a_deleted_book_is_noticed() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    rig.press("D Right");
    scratch.folder("book", &vec![("0.png".into(), flat(20, 70, 100)), ("2.png".into(), flat(21, 70, 100))]);
    assert_eq!(rig.wait_until(|rig| rig.reader().page_count() == 5).showing(), [21]);
    std::fs::remove_dir_all(scratch.path("book")).unwrap();
    assert_eq!(rig.wait_until(|rig| rig.says("Your place is kept")).open_pages(), [2]);
}

#[test]
fn a_book_opens_by_a_typed_path_or_a_drop_and_asks_once_for_its_password() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl eframe::egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("only the path is used".into())
        }
    }
    let scratch = Scratch::new();
    let mut rig = scratch.window(Launch::default());
    assert!(rig.says("Welcome to Riffle"));
    assert!(rig.press("Ctrl+L").answer(scratch.folder("empty", &vec![])).says("holds no pages"));
    let locked = scratch.file("a b.cbz", locked_zip(&numbered(3), "swordfish"));
    assert!(
        rig.press("Enter Ctrl+L")
            .answer(format!("\"{}\"", locked.display()))
            .answer("tuna")
            .says("That password is wrong")
    );
    assert_eq!(rig.answer("swordfish").press("Right").showing(), [1, 2]);
    rig.press("G").type_text("2").press("Enter");
    assert!(rig.press("Ctrl+L Ctrl+Z Ctrl+Z Enter").says("Type a path"), "no earlier answer comes back");
    rig.press("Escape");

    rig.harness
        .input_mut()
        .dropped_files
        .push(std::sync::Arc::new(Dropped(scratch.folder("book", &numbered(6)).join("5.png"))));
    rig.settle();
    assert_eq!(rig.showing(), [3, 4]);
    drop(rig);
    assert!(!crate::fixtures::records_in(&scratch.home().data)[0].to_string().contains("swordfish"));
}

#[test]
fn the_page_can_be_copied() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(2));
    rig.events.push(Event::Copy);
    let is_page =
        |command: &OutputCommand| matches!(command, OutputCommand::CopyImage(image) if image.resolution() == [70, 100]);
    rig.wait_until(|rig| rig.harness.output().platform_output.commands.iter().any(is_page));
}

#[test]
fn keys_can_be_remapped_and_settings_take_effect_and_are_kept() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(9));
    rig.press("F1").click("Read on: Space   PageDown").press("N Escape");
    assert_eq!(rig.press("N Space").open_pages(), [1, 2]);
    let by_spine = |rig: &mut Rig| rig.picture()[(497, 300)].0;
    assert!(!is_near(&by_spine(&mut rig), colour(1), 10));
    rig.press("Ctrl+Comma").click("Shade the gutter").click("Light").click("Animate turns").press("Escape");
    rig.harness.set_size(vec2(1000.0, 720.0));
    rig.settle();
    drop(rig);

    assert_eq!(
        crate::fixtures::json_in(&scratch.home().config.join("settings.json"))["window"]["size"],
        serde_json::json!([1000.0, 720.0])
    );
    let mut rig = scratch.window(launch(&scratch.path("book")));
    assert!(is_near(&by_spine(&mut rig), colour(1), 0) && rig.picture()[(2, 300)][0] > 200);
    rig.key(Modifiers::NONE, eframe::egui::Key::N);
    rig.step(FRAME_S);
    assert!(rig.open_pages() == [3, 4] && !rig.reader().is_moving());
}

#[test]
fn play_goes_down_a_long_strip_and_round_a_shifted_book() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&(0..2).map(|index| (format!("{index}.png"), flat(index, 200, 20_000))).collect());
    assert!(rig.press("P Up").reader().spot().share > 0.0);

    let overrides = riffle::session::Overrides { page: Some(riffle::book::Position(39)), ..Default::default() };
    let mut rig = scratch.window(Launch { overrides, ..launch(&scratch.folder("long", &numbered(40))) });
    assert_eq!(rig.press("T J K P").open_pages(), [0, 1]);
    assert_eq!(rig.press("G").open_pages(), [0, 1], "a sheet stops it");
}

#[test]
fn a_crop_that_is_taken_back_within_one_frame_leaves_the_pages_their_shapes() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&vec![("1.png".into(), flat(0, 300, 100))]);
    let corner = rig.on_book(0.0, 0.0);
    rig.chord("K");
    assert_eq!(rig.press("K").on_book(0.0, 0.0), corner);
}
