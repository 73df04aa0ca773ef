//! How the book looks: turns at any zoom, filler paper, adjustments and animated pages.

use std::time::Duration;

use eframe::egui::{Key, Modifiers, pos2};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use riffle::session::Launch;

use crate::driver::{WINDOW, launch};
use crate::fixtures::{Files, Scratch, colour, encode, flat, is_near, numbered, run};
use crate::support::rig::{FRAME_S, Rig};

fn book_of(pages: impl IntoIterator<Item = RgbImage>) -> Files {
    pages
        .into_iter()
        .enumerate()
        .map(|(index, page)| (format!("{index}.png"), encode(page, ImageFormat::Png)))
        .collect()
}

fn plain(colour: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(70, 100, Rgb(colour))
}

impl Rig {
    fn stage(&mut self) -> RgbaImage {
        image::imageops::crop_imm(&self.picture(), 0, 40, 1000, 550).to_image()
    }

    fn colour_at(&mut self, x: f32, y: f32) -> [u8; 3] {
        let at = self.on_book(x, y);
        let [red, green, blue, _] = self.picture()[(at.x as u32, at.y as u32)].0;
        [red, green, blue]
    }
}

fn worst_difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_zoomed_page_is_taken_with_all_its_detail_and_a_key_turns_it_with_a_leaf() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(7);
    let grain = (0..9).map(|_| RgbImage::from_fn(700, 1000, |_, _| Rgb([luck.u8(..); 3])));
    let book = scratch.folder("book", &book_of(grain));
    for keys in ["Right 2", "Right 2 Space B", "Right Plus Plus Plus Plus Plus Right", "D 2"] {
        let scratch = Scratch::new();
        let mut rig = scratch.window(launch(&book));
        rig.press(keys);
        // These pan to the book's edge, if it is out of sight.
        for _ in 0..40 {
            if !rig.pull(pos2(900.0, 300.0), pos2(880.0, 300.0), 1).reader().page_layout().leaves.is_empty() {
                break;
            }
            rig.step(0.3);
            rig.button(pos2(880.0, 300.0), false);
        }
        assert_eq!(rig.reader().page_layout().leaves.len(), 1, "{keys}");
        let open = rig.open_pages();
        rig.load();
        let taken = rig.stage();
        rig.button(pos2(880.0, 300.0), false);
        rig.step(0.3);
        rig.settle();
        assert_eq!(rig.open_pages(), open, "{keys}");
        assert!(worst_difference(&taken, &rig.stage()) <= 6, "the leaf popped after {keys}");

        rig.key(Modifiers::NONE, Key::ArrowRight);
        rig.step(FRAME_S);
        assert_eq!(rig.reader().page_layout().leaves.len(), 1, "{keys}");
    }
}

#[test]
fn a_zoomed_drag_pans_while_it_can_and_then_turns_to_the_top_of_the_next_page() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(9));
    rig.press("Right 2");
    let top = rig.on_book(0.0, 0.0).y;
    rig.drag(pos2(800.0, 500.0), pos2(780.0, 400.0), 8);
    assert!(rig.open_pages() == [1, 2] && rig.on_book(0.0, 0.0).y < top - 90.0, "a drag upwards pans");
    assert_eq!(rig.drag(pos2(900.0, 300.0), pos2(200.0, 300.0), 12).showing(), [3, 4]);
    assert_eq!(rig.on_book(0.0, 0.0).y, top);
    assert_eq!(rig.drag(pos2(100.0, 300.0), pos2(800.0, 300.0), 12).showing(), [1, 2]);

    rig.press("Plus Plus");
    let to_the_edge = rig.on_book(1.0, 0.0).x - 978.0;
    rig.drag(pos2(950.0, 300.0), pos2(950.0 - to_the_edge - 40.0, 300.0), 30);
    assert_eq!(rig.open_pages(), [1, 2], "a pan that overshoots turns nothing");
}

#[test]
fn a_leaf_has_an_outline_and_a_shadow_on_white_and_on_black() {
    for grey in [0, 255] {
        let scratch = Scratch::new();
        let mut rig = scratch.read(&book_of((0..6).map(|_| plain([grey; 3]))));
        rig.press("Right");
        rig.pull(rig.on_book(0.98, 0.5), rig.on_book(0.25, 0.5), 8).step(0.5);
        let edge = rig.on_book(0.24, 0.5);
        let picture = rig.picture();
        let row: Vec<_> = (-20..20).map(|step| picture[((edge.x as i32 + step) as u32, edge.y as u32)][1]).collect();
        let step = row.windows(3).map(|near| near[0].abs_diff(near[2])).max().unwrap();
        assert!(step > 70, "on {grey}: {row:?}");
    }
}

#[test]
fn a_single_pages_print_shows_faintly_and_mirrored_on_its_back() {
    let scratch = Scratch::new();
    // Black at the outer edge only.
    let page = RgbImage::from_fn(70, 100, |x, _| Rgb([if x > 62 { 0 } else { 255 }; 3]));
    let mut rig = scratch.read(&book_of([page, plain([0, 0, 255])]));
    rig.press("D");
    rig.pull(rig.on_book(0.98, 0.5), rig.on_book(0.15, 0.5), 8).step(0.5);
    let [at_edge, further_in] = [0.17, 0.27].map(|x| rig.colour_at(x, 0.5)[1]);
    assert!(at_edge > 150 && (15..70).contains(&(further_in - at_edge)), "{at_edge} beside {further_in}");
}

#[test]
fn filler_paper_takes_its_tone_from_the_pages_beside_it() {
    let scratch = Scratch::new();
    let banner = RgbImage::from_pixel(400, 100, Rgb([240, 225, 190]));
    let mut rig = scratch.read(&book_of([plain([255; 3]), plain([30, 30, 40]), banner]));
    assert_eq!(rig.press("Right").colour_at(0.8, 0.5), [30, 30, 40]);
    rig.press("Right");
    assert_eq!([0.05, 0.5].map(|y| rig.colour_at(0.3, y)), [[240, 225, 190]; 2]);
}

#[test]
fn adjustments_whiten_and_invert_hold_on_a_leaf_and_are_kept_with_the_book() {
    let scratch = Scratch::new();
    let is_ink = |x, y| (30..40).contains(&x) && (45..55).contains(&y);
    let scan = RgbImage::from_fn(70, 100, |x, y| Rgb(if is_ink(x, y) { [70; 3] } else { [222, 200, 150] }));
    let book = scratch.folder("book", &book_of([(); 5].map(|()| scan.clone())));
    let mut rig = scratch.window(launch(&book));
    let as_scanned = rig.press("Right").stage();
    assert_eq!(rig.press("W").colour_at(0.75, 0.2), [255; 3]);
    assert!(is_near(&rig.colour_at(0.75, 0.5), [0; 3], 12));
    assert!(is_near(&rig.press("Shift+N").colour_at(0.75, 0.2), [18; 3], 1));

    let at_rest = rig.stage();
    let grip = rig.on_book(0.95, 0.5);
    assert!(worst_difference(&rig.pull(grip, grip, 1).stage(), &at_rest) <= 3);
    drop(rig);
    let mut rig = scratch.window(launch(&book));
    assert_eq!(rig.stage(), at_rest);
    assert_eq!(rig.press("E").click("Reset").press("Escape").stage(), as_scanned);
}

#[test]
fn each_slider_does_what_it_says() {
    let scratch = Scratch::new();
    let halves = RgbImage::from_fn(700, 1000, |x, _| Rgb([if x < 350 { 80 } else { 180 }; 3]));
    let mut rig = scratch.read(&book_of([halves]));
    rig.press("E");
    let mut raised = |name: &str| {
        rig.click_at(rig.centre_of(name) + eframe::egui::vec2(50.0, 0.0));
        let middle = rig.on_book(0.5, 0.5);
        let picture = rig.picture();
        let row: Vec<_> =
            (-30..30).map(|step| picture[((middle.x as i32 + step) as u32, middle.y as u32)][1]).collect();
        rig.click("Reset");
        (row[0], row[59], *row.iter().max().unwrap())
    };
    assert!(matches!(raised("Brightness"), (125.., 225.., _)));
    assert!(matches!(raised("Contrast"), (..70, 190.., _)));
    assert!(matches!(raised("Gamma"), (110.., 195..220, _)));
    assert!(matches!(raised("Sharpening"), (80, 180, 200..)));
}

fn rgba(index: usize) -> RgbaImage {
    let [red, green, blue] = colour(index);
    RgbaImage::from_pixel(70, 100, Rgba([red, green, blue, 255]))
}

/// Pages 0, 1 and 2 in turn, for half a second each.
fn animations() -> [(&'static str, Vec<u8>); 3] {
    let mut gif = Vec::new();
    let mut encoder = GifEncoder::new(&mut gif);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    let delay = Delay::from_saturating_duration(Duration::from_millis(500));
    encoder.encode_frames((0..3).map(|index| Frame::from_parts(rgba(index), 0, 0, delay))).unwrap();
    drop(encoder);

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 70, 100);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, 0).unwrap();
    encoder.set_frame_delay(1, 2).unwrap();
    let mut writer = encoder.write_header().unwrap();
    (0..3).for_each(|index| writer.write_image_data(&rgba(index)).unwrap());
    writer.finish().unwrap();

    let scratch = Scratch::new();
    (0..3).for_each(|index| drop(scratch.file(format!("{index}.png"), flat(index, 70, 100))));
    scratch.tool("img2webp -d 500 0.png 1.png 2.png -o all.webp");
    [("1.gif", gif), ("1.png", png), ("1.webp", std::fs::read(scratch.path("all.webp")).unwrap())]
}

#[test]
fn an_animated_page_plays_and_loops_while_it_lies_open_unless_animation_is_off() {
    for (name, file) in animations() {
        let scratch = Scratch::new();
        let book = scratch.folder("book", &vec![(name.into(), file), ("2.png".into(), flat(5, 70, 100))]);
        for no_animation in [false, true] {
            let mut rig = Rig::new(Launch { no_animation, ..launch(&book) }, None, WINDOW, 1.0);
            let mut seen = Vec::new();
            for _ in 0..16 {
                rig.step(0.25);
                rig.load();
                let shown = rig.colour_at(0.5, 0.5);
                seen.extend((0..3).find(|&index| is_near(&shown, colour(index), 3)));
            }
            seen.dedup();
            let is_in_turn = seen.windows(2).all(|pair| pair[1] == (pair[0] + 1) % 3);
            assert!(if no_animation { seen == [0] } else { is_in_turn && seen.len() > 4 }, "{name}: {seen:?}");
            rig.press("Right").step(5.0);
            assert!(!rig.asks_for_frame(), "{name} plays on out of sight");
        }
    }
}

#[test]
fn an_animation_that_breaks_off_is_not_called_sound() {
    let [(name, gif), ..] = animations();
    let scratch = Scratch::new();
    let book = scratch.folder("book", &vec![(name.into(), gif[..gif.len() * 5 / 6].into())]);
    run(&[&"check", &book]).failed_with(&["frame 3"]);
}
