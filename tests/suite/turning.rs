//! Turning pages, and the strip, through the UI.

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, pos2, vec2};
use egui_kittest::kittest::Queryable;
use image::{GrayImage, ImageFormat, Luma};
use riffle::session::Launch;

use crate::driver::{WINDOW, launch};
use crate::fixtures::{Scratch, encode, flat, numbered, text};
use crate::support::rig::{FRAME_S, Rig};

#[test]
fn keys_clicks_and_drags_turn_and_the_ends_hold() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(8));
    assert_eq!(rig.press("Left").showing(), [0]);
    assert_eq!(rig.press("Right Space PageDown PageUp").showing(), [3, 4]);
    assert_eq!(rig.click_at(rig.on_book(0.2, 0.5)).showing(), [1, 2]);
    assert_eq!(rig.click_at(rig.on_book(0.7, 0.5)).showing(), [3, 4]);
    let [left, near, right] = [0.02, 0.88, 0.98].map(|x| rig.on_book(x, 0.5));
    assert_eq!(rig.drag(right, near, 8).showing(), [3, 4], "a short drag falls back");
    assert_eq!(rig.drag(right, left, 8).showing(), [5, 6]);
    assert_eq!(rig.drag(left, right, 8).showing(), [3, 4]);
    assert_eq!(rig.press("End Right").showing(), [7]);
    assert_eq!(rig.press("Home").showing(), [0]);
}

#[test]
fn no_key_is_lost_or_delayed_while_leaves_fly() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(60));
    for turn in 1..=20 {
        rig.key(Modifiers::NONE, Key::ArrowRight);
        rig.step(1.0 / 30.0);
        assert_eq!(rig.open_pages(), [2 * turn - 1, 2 * turn]);
    }
    assert!(rig.reader().page_layout().leaves.len() >= 6);
    rig.step(0.6);
    assert!(!rig.reader().is_moving());
}

#[test]
fn a_notch_turns_one_page_and_so_does_a_swipe_with_its_inertia() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(20));
    rig.move_to(rig.on_book(0.5, 0.5));
    rig.wheel(MouseWheelUnit::Line, vec2(0.0, -1.0), Modifiers::NONE);
    rig.settle();
    assert_eq!(rig.open_pages(), [1, 2]);
    for (unit, strength, pages) in [(MouseWheelUnit::Point, 60.0, [3, 4]), (MouseWheelUnit::Line, 0.9, [5, 6])] {
        for frame in 0..90 {
            rig.wheel(unit, vec2(-strength * 0.96_f32.powi(frame), 0.0), Modifiers::NONE);
            rig.step(FRAME_S);
        }
        rig.settle();
        assert_eq!(rig.open_pages(), pages);
    }
}

#[test]
fn a_corner_lifts_for_the_pointer_and_losing_it_leaves_no_leaf_up() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(8));
    rig.press("Right");
    let at_rest = rig.picture();
    rig.move_to(rig.on_book(0.99, 0.98));
    rig.settle();
    assert!(rig.reader().page_layout().leaves.len() == 1 && !rig.reader().is_moving() && rig.picture() != at_rest);
    for loss in [Event::PointerGone, Event::WindowFocused(false)] {
        rig.pull(rig.on_book(0.98, 0.5), rig.on_book(0.9, 0.5), 5).step(0.5);
        rig.events.push(loss);
        rig.settle();
        assert!(rig.reader().page_layout().leaves.is_empty());
    }
}

#[test]
fn a_drag_starts_without_a_pop_or_a_compiler_whatever_the_pages_shapes() {
    let scratch = Scratch::new();
    let sizes = [(70, 100), (70, 100), (50, 100), (90, 100), (70, 100), (300, 100), (70, 100)];
    let mut rig = scratch.read(
        &sizes.iter().enumerate().map(|(index, size)| (format!("{index}.png"), flat(index, size.0, size.1))).collect(),
    );
    for _ in 0..3 {
        let stage = |rig: &mut Rig| image::imageops::crop_imm(&rig.picture(), 0, 40, 1000, 550).to_image();
        let before = stage(&mut rig);
        let built = |rig: &Rig| {
            rig.gpu.renderer.read().callback_resources.get::<riffle::render::Renderer>().unwrap().pipelines_built()
        };
        let pipelines = built(&rig);
        let grip = rig.on_book(0.95, 0.5);
        let away = rig.on_book(0.4, 0.5);
        rig.pull(grip, grip, 1);
        assert_eq!(rig.reader().page_layout().leaves.len(), 1);
        assert!(stage(&mut rig).iter().zip(before.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
        assert_eq!(built(&rig), pipelines);
        rig.move_to(away);
        rig.press("Right").button(away, false);
        rig.settle();
    }
}

#[test]
fn a_wide_page_lies_across_both_halves_unstretched() {
    let scratch = Scratch::new();
    let mut files = numbered(6);
    files[3].1 = flat(3, 280, 100);
    let mut rig = scratch.read(&files);
    assert_eq!(rig.press("End Left").showing(), [3]);
    let half = rig.reader().page_layout().resting[0];
    let size = half.page_rect.size();
    let middle = half.page_rect.centre().x;
    assert!((size.x / size.y - 2.8).abs() < 0.01 && size.x > 750.0 && (middle - 500.0).abs() <= 1.0);
    assert!(half.sheet.size().y > 530.0, "it is set on paper as tall as the other pages'");
    assert_eq!(rig.press("Left").showing(), [1, 2]);
    rig.press("Right Right D");
    assert_eq!(
        rig.drag(rig.on_book(0.1, 0.5), rig.on_book(0.7, 0.5), 8).showing(),
        [3],
        "it comes back in the single layout too"
    );
}

#[test]
fn screentone_shows_no_moire_at_any_display_scale() {
    let scratch = Scratch::new();
    let tone = GrayImage::from_fn(2400, 3400, |x, y| Luma([if x % 3 < 2 && y % 3 < 2 { 0 } else { 255 }]));
    let book = scratch.folder("book", &vec![("1.jpg".into(), encode(tone, ImageFormat::Jpeg))]);
    for scale in [1.0, 1.5, 2.0] {
        let picture = Rig::new(launch(&book), None, WINDOW, scale).picture();
        let greys: Vec<_> =
            (0..200).map(|step| picture[(picture.width() / 2 - 100 + step, 200 + step / 2)][1]).collect();
        let least = *greys.iter().min().unwrap();
        let most = *greys.iter().max().unwrap();
        assert!(least > 120 && most - least <= 6, "from {least} to {most} at scale {scale}");
    }
}

#[test]
fn an_unreadable_page_keeps_its_place_and_says_why() {
    let scratch = Scratch::new();
    let mut files = numbered(5);
    files[1] = text("2.png", "not a picture");
    let mut rig = scratch.read(&files);
    assert_eq!(rig.press("Right").showing(), [2]);
    assert!(rig.says("2.png") && rig.says("not a picture in a format"));
    assert_eq!(rig.press("Right").showing(), [3, 4]);
}

#[test]
fn the_strip_scrolls_follows_goes_and_slides_away() {
    let scratch = Scratch::new();
    let page = flat(0, 7, 10);
    let mut rig =
        scratch.window(launch(&scratch.file(
            "long.cbz",
            crate::fixtures::zip(&(1..=20_000).map(|n| (format!("{n}.png"), page.clone())).collect()),
        )));
    let thumbnails = |rig: &Rig| rig.harness.query_all_by_label_contains("Page ").count();
    assert!(thumbnails(&rig) < 20);
    assert_eq!(rig.click("Page 6").open_pages(), [5, 6]);

    let before = rig.centre_of("Page 12");
    rig.move_to(before);
    rig.wheel(MouseWheelUnit::Line, vec2(0.0, -1.0), Modifiers::NONE);
    rig.settle();
    assert!(rig.centre_of("Page 12").x < before.x - 100.0);
    rig.pull(before, before - vec2(120.0, 0.0), 6).button(before - vec2(120.0, 0.0), false);
    rig.step(FRAME_S);
    let let_go_at = rig.centre_of("Page 16").x;
    for _ in 0..10 {
        rig.step(FRAME_S);
    }
    assert!(rig.centre_of("Page 16").x < let_go_at - 50.0, "it coasts");
    rig.drag(pos2(40.0, 695.0), pos2(999.0, 695.0), 4);
    assert!(rig.says("Page 20000") && rig.open_pages() == [5, 6]);

    assert!(rig.press("Home").says("Page 2") && !rig.says("Page 20000"));
    let height = rig.on_book(0.0, 1.0).y;
    assert!(thumbnails(rig.press("T")) == 0 && rig.on_book(0.0, 1.0).y > height + 90.0);
}

#[test]
fn sparkles_play_after_a_turn_and_then_nothing_is_painted() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(9));
    for no_animation in [false, true] {
        let mut rig = Rig::new(Launch { no_animation, ..launch(&book) }, None, WINDOW, 1.0);
        rig.key(Modifiers::NONE, Key::ArrowRight);
        rig.step(FRAME_S);
        assert_eq!(rig.reader().page_layout().leaves.is_empty(), no_animation);
        rig.step(1.2);
        rig.load();
        let before = rig.picture();
        rig.step(0.2);
        assert_eq!(rig.picture() == before, no_animation);
        rig.step(0.6);
        rig.load();
        assert!(!rig.asks_for_frame(), "they end within two seconds");
    }
}

#[test]
fn a_leaf_that_is_held_while_the_screen_changes_is_let_go() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(6));
    for key in ["S", "O"] {
        let away = rig.on_book(0.8, 0.5);
        rig.pull(rig.on_book(0.98, 0.5), away, 5).press(key).button(away, false);
        assert!(rig.press("Escape").reader().page_layout().leaves.is_empty());
    }
}

#[test]
fn a_lifted_leaf_passes_over_the_toolbar() {
    let scratch = Scratch::new();
    let title = "A title that reaches past the spine. ".repeat(5);
    let mut rig = scratch.window(launch(&scratch.folder(title.trim(), &numbered(6))));
    let toolbar = |rig: &mut Rig| image::imageops::crop_imm(&rig.picture(), 0, 0, 1000, 40).to_image();
    // The pages are vivid, and the controls grey.
    let is_leaf = |pixel: &image::Rgba<u8>| pixel[0].abs_diff(pixel[1]).max(pixel[1].abs_diff(pixel[2])) > 70;
    let at_rest = toolbar(rig.press("Right"));
    rig.pull(rig.on_book(0.98, 0.95), rig.on_book(0.28, 0.85), 5).step(0.5);
    let lifted = toolbar(&mut rig);
    assert!(at_rest.pixels().zip(lifted.pixels()).any(|(before, now)| before[2] > 120 && is_leaf(now)));
}
