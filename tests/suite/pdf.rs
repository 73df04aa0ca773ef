//! PDF: sizes, text and hashes.

use image::{ImageFormat, Rgb, RgbImage};
use riffle::book::Direction;

use crate::fixtures::*;

/// One page of 72 by 144 points with these commands. `/Tint` is an image of two pixels, and `/Form` draws it.
fn tinted(commands: &str, pixels: &[u8; 2]) -> Vec<u8> {
    pdf(&[
        "<</Type/Catalog/Pages 2 0 R/Outlines<</First 7 0 R>>>>".into(),
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 72 144]>>".into(),
        "<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</Tint 5 0 R/Form 6 0 R>>>>>>".into(),
        pdf_stream("", commands.as_bytes()),
        pdf_stream("/Subtype/Image/Width 1/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8", pixels),
        pdf_stream("/Subtype/Form/BBox[0 0 72 144]/Resources<</XObject<</In 5 0 R>>>>", b"72 0 0 144 0 0 cm /In Do"),
        r"<</Title(Tom\220s \204 \215\351t\351\216 \240)/Dest[3 0 R/Fit]>>".into(),
    ])
}

#[test]
fn a_pdf_has_its_scans_drawings_outline_and_direction() {
    let scan = encode(RgbImage::from_pixel(100, 200, Rgb(colour(0))), ImageFormat::Jpeg);
    let scratch = Scratch::new();
    let book = scratch.file("book.pdf", scan_and_drawing(&scan, [100, 200]));
    let volume = open(&book);
    assert_eq!((chapters(&volume), volume.book.metadata.direction), (vec![(1, 0, "Élan")], Direction::RightToLeft));
    let [scanned, drawn] = [0, 1].map(|index| pixels(&volume, index).unwrap());
    assert!(scanned.dimensions() == (100, 200) && is_near(&scanned[(50, 50)].0, colour(0), 3));
    assert_eq!((drawn.dimensions(), drawn[(149, 9)].0, drawn[(150, 9)].0), ((300, 600), [0; 3], [255; 3]));
    let manifest = manifest_of(&book);
    assert!(
        hrefs(&manifest) == ["page-0001.png", "page-0002.png"]
            && manifest["metadata"]["urn:riffle:container"] == "book.pdf"
    );
}

#[test]
fn a_drawing_over_a_coarse_background_keeps_its_300_dpi_and_titles_their_quotes() {
    let scratch = Scratch::new();
    let volume = open(&scratch.file("a.pdf", tinted("q 72 0 0 144 0 0 cm /Tint Do Q 0 0 9 9 re f", b"aa")));
    assert_eq!(pixels(&volume, 0).unwrap().dimensions(), (300, 600));
    assert_eq!(chapters(&volume), [(0, 0, "Tom’s — “été” €")]);
}

#[test]
fn a_hash_sees_into_forms() {
    let scratch = Scratch::new();
    let manifest = scratch.path("a.json");
    run(&[&"manifest", &scratch.file("a.pdf", tinted("/Form Do", b"aa")), &"-o", &manifest]).succeeded();
    run(&[&"check", &manifest]).succeeded();
    scratch.file("a.pdf", tinted("/Form Do", b"zz"));
    run(&[&"check", &manifest]).failed_with(&["page-0001.png", "changed"]);
}
