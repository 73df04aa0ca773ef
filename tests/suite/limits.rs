//! Input past a limit is refused at once, and input below one costs no more than its size.

use std::path::Path;

use image::{ImageFormat, RgbImage};

use crate::fixtures::*;

/// With 200 MB and two seconds of processor time.
fn run_capped(command: &str, book: &Path) -> Outcome {
    let script = r#"ulimit -d 200000; ulimit -t 2; exec "$0" "$@""#;
    finish(std::process::Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_riffle"), command]).arg(book))
}

#[test]
fn each_limit_refuses_by_name_within_little_memory_and_time() {
    let scratch = Scratch::new();
    let sparse = |name, start: &[u8], length| {
        std::fs::File::options().write(true).open(scratch.file(name, start)).unwrap().set_len(length).unwrap()
    };
    sparse("entry/huge.png", b"\x89PNG", (1 << 30) + 1);
    sparse("long.json", b"{", (64 << 20) + 1);
    let mut vast = encode(RgbImage::new(1, 1), ImageFormat::Bmp);
    vast[18..26].copy_from_slice([20_000_u32.to_le_bytes(); 2].as_flattened());
    scratch.file("pixels/vast.bmp", vast);
    let nested = |depth| (1..depth).fold(zip(&numbered(1)), |inner, _| zip(&vec![("in.zip".into(), inner)]));
    run(&[&"check", &scratch.file("three.zip", nested(3))]).succeeded();
    scratch.file("four.zip", nested(4));
    scratch.file("many.zip", zip_with(&(0..=100_000).map(|n| (format!("{n}.png"), Vec::new())).collect(), stored()));

    let refusals = [
        ("entry", "huge.png", "1 GiB"),
        ("long.json", "", "64 MiB"),
        ("pixels", "vast.bmp", "300 megapixels"),
        ("four.zip", "in.zip", "3 deep"),
        ("many.zip", "", "100,000 pages"),
    ];
    for (book, name, limit) in refusals {
        run_capped("check", &scratch.path(book)).failed_with(&[book, name, limit]);
    }
}

#[test]
fn folders_nested_without_end_cost_little() {
    let files = named(&["1.png", &("a/".repeat(30_000) + "2.png"), &("a/".repeat(29_999) + "3.png")]);
    let scratch = Scratch::new();
    run_capped("manifest", &scratch.file("deep.cbz", zip(&files))).succeeded();
    run_capped("manifest", &scratch.file("buried.cbz", zip(&vec![files[0].clone(), files[1].clone()]))).succeeded();
}

#[test]
fn a_tiff_of_many_pages_costs_no_more_than_its_length() {
    let scratch = Scratch::new();
    let files = vec![("scan.tif".into(), tiff_of(3000))];
    for book in [scratch.folder("book", &files), scratch.file("book.cbz", zip(&files))] {
        let manifest = serde_json::from_slice(&run_capped("manifest", &book).succeeded().output).unwrap();
        assert_eq!(hrefs(&manifest).last(), Some(&"scan.tif#page=3000"));
    }
}
