//! After any truncation, zeroed stretch or removed file, either every page is as it was, or `check` and `pack` fail.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use image::{ImageFormat, Rgb, RgbImage};
use rars::ArchiveVersion;

use crate::archives::{epub, rar, sevenz, tar};
use crate::effort;
use crate::fixtures::{Files, Scratch, encode, pdf, pdf_stream, run, stored, zip, zip_with};
use crate::pictures::{avif, jxl};

const SIDE: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Harm {
    Cut,
    Zeroed,
}

/// A picture that no format compresses to almost nothing.
fn grainy(seed: u64) -> RgbImage {
    let mut luck = fastrand::Rng::with_seed(seed);
    RgbImage::from_fn(SIDE, SIDE, |x, y| Rgb([6 * x as u8, 6 * y as u8, luck.u8(..) / 32 * 32]))
}

fn png_pages(folder: &str) -> Files {
    (1..=4).map(|number| (format!("{folder}{number}.png"), encode(grainy(number), ImageFormat::Png))).collect()
}

fn tiff(pages: u64, compression: tiff::encoder::Compression) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap().with_compression(compression);
    for page in 0..pages {
        encoder.write_image::<tiff::encoder::colortype::RGB8>(SIDE, SIDE, &grainy(page)).unwrap();
    }
    file.into_inner()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn pdf_of_scans() -> Vec<u8> {
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        "<</Type/Pages/Kids[3 0 R 6 0 R 9 0 R]/Count 3/MediaBox[0 0 9 9]>>".into(),
    ];
    for page in [3, 6, 9] {
        let resources = format!("/Resources<</XObject<</Scan {} 0 R>>>>", page + 2);
        let image = format!("/Subtype/Image/Width {SIDE}/Height {SIDE}/ColorSpace/DeviceRGB/BitsPerComponent 8");
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R{resources}>>", page + 1).into());
        objects.push(pdf_stream("/Filter/FlateDecode", &deflated(b"q 9 0 0 9 0 0 cm /Scan Do Q")));
        objects.push(pdf_stream(&format!("{image}/Filter/FlateDecode"), &deflated(&grainy(page))));
    }
    pdf(&objects)
}

fn containers() -> Vec<(&'static str, Vec<u8>)> {
    let pages = png_pages("");
    let items: String =
        (1..=4).map(|page| format!(r#"<item id="p{page}" href="{page}.png" media-type="image/png"/>"#)).collect();
    let spine: String = (1..=4).map(|page| format!(r#"<itemref idref="p{page}"/>"#)).collect();
    let package = format!("<package><manifest>{items}</manifest><spine>{spine}</spine></package>");
    let xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    vec![
        ("stored.cbz", zip(&pages)),
        ("deflated.cbz", zip_with(&pages, stored().compression_method(zip::CompressionMethod::Deflated))),
        (
            "nested.cbz",
            zip(&vec![("1.cbz".into(), zip(&pages[..2].into())), ("2.cbz".into(), zip(&pages[2..].into()))]),
        ),
        ("4.cbr", rar(&pages, ArchiveVersion::Rar40, false, None)),
        ("solid 4.cbr", rar(&pages, ArchiveVersion::Rar40, true, None)),
        ("5.cbr", rar(&pages, ArchiveVersion::Rar50, false, None)),
        ("solid 5.cbr", rar(&pages, ArchiveVersion::Rar50, true, None)),
        ("blocks.cb7", sevenz(&pages, false, None)),
        ("solid.cb7", sevenz(&pages, true, None)),
        ("plain.cbt", tar(&pages, Vec::new())),
        ("gzip.cbt", tar(&pages, flate2::write::GzEncoder::new(Vec::new(), Default::default())).finish().unwrap()),
        ("bzip2.cbt", tar(&pages, bzip2::write::BzEncoder::new(Vec::new(), Default::default())).finish().unwrap()),
        ("xz.cbt", tar(&pages, xz).finish().unwrap()),
        ("fixed.epub", epub(&package, png_pages("OPS/"))),
        ("scans.pdf", pdf_of_scans()),
    ]
}

fn formats() -> Files {
    let image = grainy(0);
    let mut progressive = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut progressive, 90);
    encoder.set_progressive(true);
    encoder.encode(&image, SIDE as u16, SIDE as u16, jpeg_encoder::ColorType::Rgb).unwrap();
    let mut files = vec![
        ("progressive.jpg".into(), progressive),
        ("page.avif".into(), avif(&gamut_avif::AvifEncoder::lossless(), &image)),
        ("page.jxl".into(), jxl(&image)),
        ("plain.tif".into(), tiff(1, tiff::encoder::Compression::Uncompressed)),
        ("many.tif".into(), tiff(3, tiff::encoder::Compression::Lzw)),
    ];
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp] {
        files.push((format!("page.{}", format.extensions_str()[0]), encode(image.clone(), format)));
    }
    files
}

/// Harmed copies of a file, each with what was done. Half of the harm falls near an end, where headers and indexes lie.
fn harmed(sound: &[u8], harm: Harm) -> Vec<(String, Vec<u8>)> {
    let mut luck = fastrand::Rng::with_seed(sound.len() as u64);
    let copy = |round: usize| {
        let near_end = luck.usize(..sound.len() / 12);
        let start =
            [near_end, sound.len() - 1 - near_end, luck.usize(..sound.len()), luck.usize(..sound.len())][round % 4];
        let end = (start + [4, 64, 512, 4096][luck.usize(..4)]).min(sound.len());
        let mut bytes = sound.to_vec();
        match harm {
            Harm::Cut => bytes.truncate(start),
            Harm::Zeroed => bytes[start..end].fill(0),
        }
        (format!("{harm:?} at {start}..{end} of {}", sound.len()), bytes)
    };
    (0..12 * effort() as usize).map(copy).collect()
}

/// Every page up to the first that the program cannot write.
fn pages_of(book: &Path, scratch: &Scratch) -> Vec<Vec<u8>> {
    let file = scratch.path("page.bmp");
    let is_written = |number: &usize| run(&[&"page", &book, &number.to_string(), &"-o", &file, &"--force"]).status == 0;
    (1..).take_while(is_written).map(|_| fs::read(&file).unwrap()).collect()
}

/// Whether the book, as it now lies on disk, is refused or has just these pages.
fn is_refused_or_whole(book: &Path, sound: &[Vec<u8>], scratch: &Scratch) -> bool {
    let package = scratch.path("package.cbz");
    let passes_check = run(&[&"check", &book]).status == 0;
    let is_packed = run(&[&"pack", &book, &"-o", &package]).status == 0;
    assert_eq!(fs::remove_file(&package).is_ok(), is_packed, "a package is left only by a pack that succeeds");
    !passes_check && !is_packed || pages_of(book, scratch) == sound
}

/// The harm to `file` that goes unnoticed in `book`.
fn unnoticed(book: &Path, file: &Path, harms: &[Harm], scratch: &Scratch) -> Vec<String> {
    let original = fs::read(file).unwrap();
    let sound = pages_of(book, scratch);
    run(&[&"check", &book]).succeeded();
    let mut missed = Vec::new();
    for (what, bytes) in harms.iter().flat_map(|&harm| harmed(&original, harm)) {
        fs::write(file, bytes).unwrap();
        if !is_refused_or_whole(book, &sound, scratch) {
            missed.push(format!("{}: {what}", file.file_name().unwrap().display()));
        }
    }
    fs::write(file, original).unwrap();
    missed
}

#[test]
fn no_harm_to_a_container_goes_unnoticed() {
    let scratch = Scratch::new();
    let mut missed = Vec::new();
    for (name, bytes) in containers() {
        let book = scratch.file(name, bytes);
        missed.extend(unnoticed(&book, &book, &[Harm::Cut, Harm::Zeroed], &scratch));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn no_cut_picture_goes_unnoticed_nor_any_harm_to_one_with_a_checksum() {
    let scratch = Scratch::new();
    let mut missed = Vec::new();
    for (name, bytes) in formats() {
        let book = scratch.folder(&format!("{name} book"), &vec![(name.clone(), bytes)]);
        let harms: &[_] = if name.ends_with(".png") { &[Harm::Cut, Harm::Zeroed] } else { &[Harm::Cut] };
        missed.extend(unnoticed(&book, &book.join(name), harms, &scratch));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn with_recorded_hashes_no_harm_to_any_picture_goes_unnoticed_nor_its_removal() {
    let scratch = Scratch::new();
    let mut missed = Vec::new();
    for (name, bytes) in formats() {
        let book =
            scratch.folder(&format!("{name} book"), &[png_pages("")[..1].into(), vec![(name.clone(), bytes)]].concat());
        run(&[&"manifest", &book, &"-o", &book.join("manifest.json")]).succeeded();
        missed.extend(unnoticed(&book, &book.join(&name), &[Harm::Cut, Harm::Zeroed], &scratch));

        let sound = pages_of(&book, &scratch);
        fs::remove_file(book.join(&name)).unwrap();
        assert!(is_refused_or_whole(&book, &sound, &scratch), "{name} was removed");
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_file_that_is_removed_from_an_epub_or_a_package_is_missed() {
    let scratch = Scratch::new();
    let package = scratch.path("packed.cbz");
    run(&[&"pack", &scratch.folder("book", &png_pages("")), &"-o", &package]).succeeded();
    let epub = containers().into_iter().find(|(name, _)| name.ends_with(".epub")).unwrap().1;
    for whole in [fs::read(&package).unwrap(), epub] {
        let sound = pages_of(&scratch.file("whole.zip", &whole), &scratch);
        let mut archive = zip::ZipArchive::new(Cursor::new(whole)).unwrap();
        for removed in 0..archive.len() {
            let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for kept in (0..archive.len()).filter(|&index| index != removed) {
                writer.raw_copy_file(archive.by_index(kept).unwrap()).unwrap();
            }
            let book = scratch.file("lacking.zip", writer.finish().unwrap().into_inner());
            assert!(is_refused_or_whole(&book, &sound, &scratch), "entry {removed} was removed");
        }
    }
}
