//! The quick ways to a picture give the right pixels.

use glam::UVec2;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use riffle::picture::{self, Encoded, PageImage, Request};

use crate::fixtures::{Scratch, encode, run};

/// Smooth and colourful, with odd sides so that the last chroma samples overhang.
fn original() -> RgbImage {
    RgbImage::from_fn(203, 151, |x, y| Rgb([(20 + x) as u8, (230 - y) as u8, (40 + x / 2 + y / 2) as u8]))
}

fn with_original() -> Scratch {
    let scratch = Scratch::new();
    scratch.file("original.png", encode(original(), ImageFormat::Png));
    scratch.file("book/.keep", "");
    scratch
}

fn largest_difference(got: &RgbImage, wanted: &RgbImage) -> u8 {
    assert_eq!(got.dimensions(), wanted.dimensions());
    got.iter().zip(wanted.iter()).map(|(got, wanted)| got.abs_diff(*wanted)).max().unwrap()
}

/// How far Riffle's page is from the one in `reference.png`.
fn difference_from_reference(scratch: &Scratch, page: &str) -> u8 {
    run(&[&"page", &scratch.path(page), &"1", &"--force", &"-o", &scratch.path("out.png")]).succeeded();
    let [got, wanted] = ["out.png", "reference.png"].map(|name| image::open(scratch.path(name)).unwrap().into_rgb8());
    largest_difference(&got, &wanted)
}

#[test]
fn a_lossy_webp_has_libwebps_pixels() {
    let scratch = with_original();
    scratch.tool("cwebp -quiet -q 95 original.png -o book/1.webp");
    scratch.tool("dwebp -quiet book/1.webp -o reference.png");
    assert!(difference_from_reference(&scratch, "book/1.webp") <= 3);
}

#[test]
fn a_lossy_webp_keeps_its_profile() {
    let scratch = Scratch::new();
    scratch.file("flat.png", encode(RgbImage::from_pixel(32, 32, Rgb([200, 100, 50])), ImageFormat::Png));
    scratch.file("p3.icc", moxcms::ColorProfile::new_display_p3().encode().unwrap());
    scratch.file("reference.png", encode(RgbImage::from_pixel(32, 32, Rgb([215, 93, 31])), ImageFormat::Png));
    scratch.file("book/.keep", "");
    scratch.tool("cwebp -quiet -q 95 flat.png -o flat.webp");
    scratch.tool("webpmux -set icc p3.icc flat.webp -o book/1.webp");
    assert!(difference_from_reference(&scratch, "book/1.webp") <= 4);
}

#[test]
fn a_lossy_webp_that_is_cut_short_shows_its_top_and_says_so() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(3);
    let noise = RgbImage::from_fn(300, 900, |_, y| Rgb(if y < 32 { [200, 40, 40] } else { [luck.u8(..); 3] }));
    scratch.file("noise.png", encode(noise, ImageFormat::Png));
    scratch.tool("cwebp -quiet -q 90 noise.png -o whole.webp");
    let whole = std::fs::read(scratch.path("whole.webp")).unwrap();
    let image = Encoded::new(whole[..whole.len() / 2].to_vec()).unwrap();
    let picture = image.draw(&Request::whole(image.header().size)).unwrap();
    assert!(picture.damage.is_some());
    assert!(crate::fixtures::is_near(&picture.pixels[(150, 10)].0[..3], [200, 40, 40], 4));
    assert!(crate::fixtures::is_near(&picture.pixels[(150, 890)].0[..3], [130; 3], 1));
}

/// `avifdec` is no reference here: it clips BT.709's blue, and leaves grey in a limited range as it is coded.
#[test]
fn every_depth_sampling_range_and_matrix_of_avif_gives_the_original_back() {
    let scratch = with_original();
    let grey = DynamicImage::from(original()).grayscale().into_rgb8();
    for (coding, image) in [
        ("-d 8 -y 420 -r full --cicp 1/13/6", original()),
        ("-d 8 -y 422 -r limited --cicp 1/13/1", original()),
        ("-d 10 -y 420 -r limited --cicp 1/13/9", original()),
        ("-d 10 -y 444 -r full --cicp 1/13/1", original()),
        ("-d 8 -y 400 -r limited --cicp 1/13/6", grey.clone()),
        ("-d 12 -y 400 -r full --cicp 1/13/6", grey),
    ] {
        scratch.file("reference.png", encode(image, ImageFormat::Png));
        scratch.tool(&format!("avifenc -s 10 --min 0 --max 0 {coding} reference.png book/1.avif"));
        let difference = difference_from_reference(&scratch, "book/1.avif");
        assert!(difference <= 3, "{coding}: {difference}");
    }
}

fn progressive_jpeg() -> Vec<u8> {
    let scratch = Scratch::new();
    let large = image::imageops::resize(&original(), 1200, 896, image::imageops::Triangle);
    scratch.file("plain.jpg", encode(large, ImageFormat::Jpeg));
    scratch.tool("jpegtran -progressive -outfile progressive.jpg plain.jpg");
    std::fs::read(scratch.path("progressive.jpg")).unwrap()
}

#[test]
fn a_progressive_jpegs_stand_in_looks_like_the_page() {
    let image = Encoded::new(progressive_jpeg()).unwrap();
    let sharp = Request::whole(UVec2::new(75, 56));
    let [draft, sharp] = [Request { is_draft: true, ..sharp.clone() }, sharp]
        .map(|request| DynamicImage::from(image.draw(&request).unwrap().pixels).into_rgb8());
    assert!(largest_difference(&draft, &sharp) <= 6);
}

#[test]
fn a_check_reads_the_later_scans_of_a_progressive_jpeg() {
    let whole = progressive_jpeg();
    let image = Encoded::new(whole[..whole.len() * 9 / 10].to_vec()).unwrap();
    assert!(image.draw(&Request::for_checking(image.header())).unwrap().damage.is_some());
}

#[test]
fn a_decode_that_is_stopped_is_no_damage_and_can_be_done_again() {
    let scratch = with_original();
    scratch.tool("cwebp -quiet original.png -o lossy.webp");
    let lossy = std::fs::read(scratch.path("lossy.webp")).unwrap();
    for file in [lossy, encode(original(), ImageFormat::Png), encode(original(), ImageFormat::Jpeg)] {
        let image = Encoded::new(file).unwrap();
        let stopped = Request::for_checking(image.header());
        stopped.cancel.cancel();
        assert!(matches!(image.draw(&stopped), Err(picture::Error::Cancelled(_))));
        assert_eq!(image.draw(&Request::for_checking(image.header())).unwrap().damage, None);
    }
}
