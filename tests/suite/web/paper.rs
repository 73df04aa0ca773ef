//! The browser's picture of a held leaf, against the window's.

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::browser::{Browser, DESK};
use super::{described, pack};
use crate::driver::launch;
use crate::fixtures::{Scratch, colour, encode};

/// The flip-book's two bars, and the desk above and below the book.
const AROUND_BOOK_PX: u32 = 100;
/// The desks' colours differ, and so do the page stacks at the book's edge.
const INSET_PX: u32 = 3;

/// It is different at each corner, so that a print that is mirrored or misplaced shows.
fn page(index: usize) -> (String, Vec<u8>) {
    let pixel = |x: u32, y: u32| Rgb(colour(index).map(|channel| (u32::from(channel) / 2 + x / 8 + y / 10) as u8));
    (format!("{index}.png"), encode(RgbImage::from_fn(420, 640, pixel), ImageFormat::Png))
}

#[test]
fn a_held_leaf_looks_as_it_does_in_the_window() {
    let mut browser = Browser::new(DESK);
    let onward = ([0.998, 0.92], [0.6, 0.8]);
    let back = ([0.002, 0.1], [0.45, 0.2]);
    let arched = ([0.002, 0.5], [0.7, 0.5]);
    // A site that is opened from a disk takes its textures another way than one file does.
    for (direction, key, output, pulls) in
        [("ltr", "Right", "book.html", [onward, back]), ("rtl", "Left", "site/", [arched, onward])]
    {
        let scratch = Scratch::new();
        let manifest = json!({ "metadata": { "title": "Paper", "readingProgression": direction } });
        let book = scratch.folder("book", &described((0..8).map(page).collect(), manifest));
        let address = pack(&scratch, &book, output);
        let mut rig = scratch.window(launch(&book));
        rig.press(key).press(key);
        let corner = rig.on_book(0.0, 0.0);
        let size = rig.on_book(1.0, 1.0) - corner;
        browser.resize([DESK[0], size.y as u32 + AROUND_BOOK_PX, 1]);

        for (from, to) in pulls {
            let [grip, hand] = [from, to].map(|[x, y]| rig.on_book(x, y));
            rig.pull(grip, hand, 8).step(0.5);
            rig.load();
            let wanted = rig.picture();
            rig.move_to(grip);
            rig.step(0.5);
            rig.step(0.5);
            rig.button(grip, false);
            rig.settle();

            let web_corner = browser.open(&format!("{address}#page=4")).on_book(0.0, 0.0);
            let at = browser.pull(from, to);
            let seen = browser.picture();
            browser.mouse("Released", at);

            let mut differences = Vec::new();
            for y in INSET_PX..size.y as u32 - INSET_PX {
                for x in INSET_PX..size.x as u32 - INSET_PX {
                    let wanted = wanted[(corner.x as u32 + x, corner.y as u32 + y)];
                    let seen = seen[(web_corner.x as u32 + x, web_corner.y as u32 + y)];
                    differences.push((0..3).map(|channel| wanted[channel].abs_diff(seen[channel])).max().unwrap());
                }
            }
            let count = differences.len() as f32;
            let mean = differences.iter().map(|&difference| f32::from(difference)).sum::<f32>() / count;
            let unlike = differences.iter().filter(|&&difference| difference > 8).count() as f32 / count;
            let report = format!("{direction} from {from:?}: mean difference {mean:.2}, share unlike {unlike:.4}");
            println!("{report}");
            assert!(mean < 2.0 && unlike < 0.015, "{report}");
        }
    }
}
