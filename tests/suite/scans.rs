//! Pictures as scanners and archives make them, written by other programs' encoders.

use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage, RgbaImage};
use riffle::book::ProblemKind;

use crate::fixtures::*;

/// Smooth enough for lossy encoders, and of a size that leaves the last strip and tiles short.
fn gradient() -> RgbImage {
    RgbImage::from_fn(75, 53, |x, y| Rgb([(x * 3) as u8, (y * 4) as u8, 200 - (x + y) as u8]))
}

fn print() -> GrayImage {
    GrayImage::from_fn(75, 53, |x, y| Luma([if (x / 5 + y / 3) % 3 == 0 { 0 } else { 255 }]))
}

/// A scratch folder with the gradient as `in.ppm` and `in.png`, and the print as `in.pbm`.
fn with_originals() -> Scratch {
    let scratch = Scratch::new();
    scratch.file("in.ppm", [b"P6\n75 53\n255\n", &gradient().into_raw()[..]].concat());
    scratch.file("in.png", encode(gradient(), ImageFormat::Png));
    let print = print();
    let byte = |pixels: &[u8]| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(pixels.get(bit) == Some(&0)));
    let bits: Vec<_> = print.chunks(75).flat_map(|row| row.chunks(8).map(byte)).collect();
    scratch.file("in.pbm", [b"P4\n75 53\n", &bits[..]].concat());
    scratch
}

/// The only page of a folder that holds this file, which has to be sound.
#[track_caller]
fn page_of(scratch: &Scratch, file: &str) -> RgbImage {
    let alone = Scratch::new();
    let book = open(&alone.file(file, std::fs::read(scratch.path(file)).unwrap()));
    let page = pixels(&book, 0).unwrap_or_else(|error| panic!("{file}: {error}"));
    assert_eq!(problems(&book), [], "{file}");
    page
}

fn difference(got: &RgbImage, wanted: impl Into<image::DynamicImage>) -> f32 {
    let wanted = wanted.into().into_rgb8();
    assert_eq!(got.dimensions(), wanted.dimensions());
    got.iter().zip(wanted.iter()).map(|(got, wanted)| f32::from(got.abs_diff(*wanted))).sum::<f32>() / got.len() as f32
}

#[test]
fn every_compression_and_layout_of_libtiff_gives_the_same_page() {
    let scratch = with_originals();
    scratch.tool("ppm2tiff in.ppm colour.tif");
    scratch.tool("ppm2tiff in.pbm print.tif");
    let layouts =
        ["-r 16", "-t -w 32 -l 16", "-r 16 -f lsb2msb -B", "-r 16 -p separate", "-t -w 16 -l 32 -p separate -8"];
    for layout in layouts {
        for compression in ["none", "lzw", "lzw:2", "zip:2", "packbits", "lzma", "zstd"] {
            scratch.tool(&format!("tiffcp -c {compression} {layout} colour.tif out.tif"));
            assert_eq!(page_of(&scratch, "out.tif"), gradient(), "{compression} {layout}");
        }
    }
    for layout in &layouts[..3] {
        for compression in ["g3", "g3:2d", "g3:2d:fill", "g4", "lzw"] {
            scratch.tool(&format!("tiffcp -c {compression} {layout} print.tif out.tif"));
            assert_eq!(difference(&page_of(&scratch, "out.tif"), print()), 0.0, "{compression} {layout}");
        }
        for compression in ["jpeg:95", "jpeg:r:95"] {
            scratch.tool(&format!("tiffcp -c {compression} {layout} colour.tif out.tif"));
            assert!(difference(&page_of(&scratch, "out.tif"), gradient()) < 2.5, "{compression} {layout}");
        }
    }
}

#[test]
fn a_tiffs_tags_give_it_square_pixels_old_jpeg_and_premultiplied_alpha() {
    let scratch = with_originals();
    scratch.tool("ppm2tiff in.pbm fax.tif");
    scratch.tool("tiffset -s 282 204 fax.tif");
    scratch.tool("tiffset -s 283 98 fax.tif");
    assert_eq!(page_of(&scratch, "fax.tif").dimensions(), (75, 110));

    // A copier's file: its strip is the scan data inside a whole JPEG.
    let jpeg = encode(gradient(), ImageFormat::Jpeg);
    let scan = jpeg.windows(2).position(|marker| marker == [0xFF, 0xDA]).unwrap() + 14;
    let rest = (jpeg.len() - scan) as u32;
    for stream_bytes in [jpeg.len(), scan] {
        let tags = [(256, 75), (257, 53), (258, 8), (259, 6), (262, 6), (273, 8 + scan as u32), (277, 3), (279, rest)];
        scratch.file("old.tif", tiff(&jpeg, &[&tags[..], &[(513, 8), (514, stream_bytes as u32)]].concat()));
        assert!(difference(&page_of(&scratch, "old.tif"), gradient()) < 3.0);
    }

    let tags = [(256, 1), (257, 1), (258, 8), (262, 2), (273, 8), (277, 4), (279, 4)];
    for (kind, expected) in [(0, [0, 0, 51]), (1, [204, 204, 255]), (2, [204, 204, 214])] {
        scratch.file("alpha.tif", tiff(&[0, 0, 51, 51], &[&tags[..], &[(338, kind)]].concat()));
        assert_eq!(page_of(&scratch, "alpha.tif")[(0, 0)].0, expected);
    }
    // Four lumas share each pair of chromas.
    let tags = [(256, 2), (257, 2), (258, 8), (262, 6), (273, 8), (277, 3)];
    scratch.file("block.tif", tiff(&[10, 20, 30, 76, 85, 255], &tags));
    assert!(is_near(&page_of(&scratch, "block.tif")[(1, 1)].0, [255, 0, 0], 2));
    scratch.file("lab.tif", tiff(&[137, 81, 70], &[(256, 1), (257, 1), (258, 8), (262, 8), (273, 8), (277, 3)]));
    assert!(is_near(&page_of(&scratch, "lab.tif")[(0, 0)].0, [255, 0, 0], 4));
}

/// A TIFF whose data starts at offset 8, and whose tags each have one number.
fn tiff(data: &[u8], tags: &[(u16, u32)]) -> Vec<u8> {
    let entries = tags
        .iter()
        .flat_map(|(tag, value)| [&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    let directory: Vec<_> = (tags.len() as u16).to_le_bytes().into_iter().chain(entries).chain([0; 4]).collect();
    [b"II*\0", &(8 + data.len() as u32).to_le_bytes(), data, &directory].concat()
}

#[test]
fn jpeg_2000_pnm_and_tga_are_pages_and_a_cut_one_is_not_sound() {
    let scratch = with_originals();
    scratch.tool("opj_compress -n 4 -i in.ppm -o out.jp2");
    scratch.tool("opj_compress -n 3 -t 32,32 -i in.ppm -o out.j2k");
    scratch.file("out.tga", encode(gradient(), ImageFormat::Tga));
    for file in ["out.jp2", "out.j2k", "in.ppm", "out.tga"] {
        assert_eq!(page_of(&scratch, file), gradient(), "{file}");
    }
    assert_eq!(difference(&page_of(&scratch, "in.pbm"), print()), 0.0);

    let whole = std::fs::read(scratch.path("out.jp2")).unwrap();
    run(&[&"check", &scratch.file("cut/1.jp2", &whole[..whole.len() - 30])]).failed_with(&["1.jp2"]);
    let both = scratch.folder("both", &vec![("1.jp2".into(), whole), ("1.png".into(), flat(0, 9, 9))]);
    assert_eq!(problems(&open(&both)), [(ProblemKind::Excluded, "1.jp2".into())]);
}

#[test]
fn a_reduced_decode_of_jpeg_2000_does_not_stand_in_for_the_full_one() {
    let scratch = with_originals();
    scratch.tool("opj_compress -n 4 -i in.ppm -o out.jp2");
    let image = riffle::picture::Encoded::new(std::fs::read(scratch.path("out.jp2")).unwrap()).unwrap();
    let draw = |size: [u32; 2]| {
        riffle::picture::PageImage::draw(&image, &riffle::picture::Request::whole(size.into())).unwrap()
    };
    assert!(is_near(&draw([9, 7]).pixels[(4, 3)].0, gradient()[(37, 26)].0, 12));
    assert_eq!(image::DynamicImage::from(draw([75, 53]).pixels).into_rgb8(), gradient());
}

#[test]
fn a_sheet_feeders_jpeg_gets_its_height_from_its_end() {
    let scratch = Scratch::new();
    let plain = encode(gradient(), ImageFormat::Jpeg);
    let height_at = plain.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap() + 5;
    for placeholder in [[0, 0], [0xFF, 0xFF]] {
        let late = [0xFF, 0xDC, 0, 4, 0, 53, 0xFF, 0xD9];
        let file = [&plain[..height_at], &placeholder, &plain[height_at + 2..plain.len() - 2], &late].concat();
        let book = scratch.file("book.cbz", zip(&vec![("1.jpg".into(), file), ("2.jpg".into(), plain.clone())]));
        let volume = open(&book);
        assert_eq!(volume.header(volume.book.pages[0].id).unwrap().size.y, 53);
        assert_eq!(pixels(&volume, 0).unwrap(), pixels(&volume, 1).unwrap());
        run(&[&"check", &book]).succeeded();
    }
}

#[test]
fn libavifs_premultiplied_alpha_and_grey_profiles_are_honoured() {
    let scratch = Scratch::new();
    let shown = |file: &str| {
        let output = Scratch::new();
        run(&[&"page", &scratch.path(file), &"1", &"-o", &output.path("page.png")]).succeeded();
        image::open(output.path("page.png")).unwrap().into_rgb8()[(4, 4)].0
    };
    scratch.file("blue.png", encode(RgbaImage::from_pixel(16, 16, [0, 0, 255, 51].into()), ImageFormat::Png));
    scratch.file("grey.png", encode(GrayImage::from_pixel(16, 16, Luma([55])), ImageFormat::Png));
    scratch.file("linear.icc", moxcms::ColorProfile::new_gray_with_gamma(1.0).encode().unwrap());
    scratch.tool("avifenc --premultiply --min 0 --max 0 blue.png a.avif");
    assert!(is_near(&shown("a.avif"), [204, 204, 255], 3));
    scratch.tool("avifenc --yuv 400 --min 0 --max 0 --icc linear.icc grey.png a.avif");
    assert!(is_near(&shown("a.avif"), [128; 3], 3));
}

#[test]
fn inks_come_out_as_little_cms_gives_them() {
    let scratch = Scratch::new();
    let profile = std::fs::read("/usr/share/color/icc/ghostscript/default_cmyk.icc").unwrap();
    for inks in [[0, 0, 0, 255], [255; 4], [0, 128, 200, 30]] {
        let mut file = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut file, 100);
        encoder.add_icc_profile(&profile).unwrap();
        encoder.encode(&inks.repeat(64), 8, 8, jpeg_encoder::ColorType::Cmyk).unwrap();
        scratch.file("inks.jpg", file);
        scratch.tool("jpgicc -q100 -b inks.jpg reference.jpg");
        let reference = image::open(scratch.path("reference.jpg")).unwrap().into_rgb8()[(4, 4)].0;
        let got = page_of(&scratch, "inks.jpg")[(4, 4)].0;
        assert!(is_near(&got, reference, 4), "{inks:?} gives {got:?}, not {reference:?}");
    }
}

#[test]
fn a_bundled_djvu_has_djvulibres_pixels_and_its_outline() {
    let scratch = with_originals();
    scratch.tool("cjb2 in.pbm a.djvu");
    scratch.tool("c44 in.ppm b.djvu");
    scratch.tool("djvm -c book.djvu a.djvu b.djvu");
    let outline = r##"(bookmarks ("Print" "#1" ("Colour" "#b.djvu")))"##;
    scratch.file(
        "edit",
        format!("select 2; set-rotation 1; select; set-outline\n{outline}\n.\nset-meta\ntitle \"Herons\"\n.\n"),
    );
    scratch.tool("djvused book.djvu -f edit -s");
    let book = open(&scratch.path("book.djvu"));
    assert_eq!((chapters(&book), &*book.book.metadata.title), (vec![(0, 0, "Print"), (1, 1, "Colour")], "Herons"));
    for index in 0..2 {
        scratch.tool(&format!("ddjvu -format=ppm -page={} book.djvu reference.ppm", index + 1));
        assert!(difference(&pixels(&book, index).unwrap(), page_of(&scratch, "reference.ppm")) < 1.0);
    }
    run(&[&"pack", &scratch.path("book.djvu"), &"-o", &scratch.path("out.cbz")]).succeeded();

    let whole = std::fs::read(scratch.path("book.djvu")).unwrap();
    run(&[&"check", &scratch.file("cut.djvu", &whole[..whole.len() - 40])]).failed_with(&["cut short"]);
    scratch.file("parts/keep", "");
    scratch.tool("djvmcvt -i book.djvu parts index.djvu");
    run(&[&"check", &scratch.path("parts/index.djvu")]).failed_with(&["only the index"]);
}
