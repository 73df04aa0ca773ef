//! PDFs and EPUBs that `pack` writes, as other programs read them.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::fixtures::*;

fn output_of(program: &str, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> String {
    let output = Command::new(program).args(arguments.iter().map(AsRef::as_ref)).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{program}: {text}");
    text
}

fn packed(book: &Path, name: &str) -> PathBuf {
    let path = book.with_file_name(name);
    // The second time finds the same bytes there.
    for _ in 0..2 {
        run(&[&"pack", &book, &"-o", &path]).succeeded();
    }
    path
}

/// No two corners are alike, in colour or in black and white.
fn art() -> RgbImage {
    RgbImage::from_fn(120, 180, |x, y| {
        Rgb(if x < 40 && y < 60 || x > 100 && y < 20 { [20, 0, 60] } else { [250, 200 + y as u8 / 4, 220] })
    })
}

/// How far poppler's picture of a page is from Riffle's of the same page of `book`.
fn difference(pdf: &Path, book: &Path, index: usize) -> f32 {
    let own = pixels(&open(book), index).unwrap();
    let (number, side) = ((index + 1).to_string(), own.width().max(own.height()).to_string());
    let stem = pdf.with_extension("");
    output_of("pdftoppm", &[&"-png", &"-cropbox", &"-singlefile", &"-f", &number, &"-scale-to", &side, &pdf, &stem]);
    let drawn = image::open(stem.with_extension("png")).unwrap().into_rgb8();
    assert!(drawn.width().abs_diff(own.width()) <= 1 && drawn.height().abs_diff(own.height()) <= 1, "page {number}");
    let drawn = image::imageops::resize(&drawn, own.width(), own.height(), image::imageops::Nearest);
    drawn.iter().zip(own.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / own.len() as f32
}

#[test]
fn a_pdf_holds_each_kind_of_data_as_it_is_at_its_true_size() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &vec![("1.png".into(), encode(art(), ImageFormat::Png))]);
    let bits: Vec<u8> = art().rows().flat_map(|row| row.map(|pixel| if pixel[0] < 99 { b'1' } else { b'0' })).collect();
    scratch.file("art.ppm", [&b"P6\n120 180\n255\n"[..], &art()].concat());
    let bytes: Vec<u8> = bits.chunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit & 1)).collect();
    scratch.file("art.pbm", [&b"P4\n120 180\n"[..], &bytes].concat());
    for command in [
        "cjpeg -outfile book/2.jpg art.ppm",
        "opj_compress -i art.ppm -o book/3.jp2",
        "ppm2tiff -R 300 -c g4 -r 999 art.pbm book/4.tif",
        "tiffcp -f lsb2msb -r 100 book/4.tif book/5.tif",
        "cwebp -quiet -lossless art.ppm -o book/6.webp",
        "tiffcp book/4.tif book/4.tif book/7.tif",
    ] {
        scratch.tool(command);
    }
    let mut sideways = std::fs::read(book.join("2.jpg")).unwrap();
    sideways.splice(2..2, *b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0");
    scratch.file("book/8.jpg", sideways);

    let pdf = packed(&book, "a.pdf");
    output_of("qpdf", &[&"--check", &pdf]);
    let list = output_of("pdfimages", &[&"-list", &pdf]);
    let codings: Vec<_> = list.lines().skip(2).map(|line| line.split_whitespace().nth(8).unwrap()).collect();
    assert_eq!(codings, ["image", "jpeg", "jpx", "ccitt", "ccitt", "ccitt", "image", "ccitt", "ccitt", "jpeg"]);
    let whole = std::fs::read(&pdf).unwrap();
    for file in ["2.jpg", "3.jp2", "8.jpg"].map(|name| std::fs::read(book.join(name)).unwrap()) {
        assert!(whole.windows(file.len()).any(|stretch| stretch == file));
    }
    assert!(output_of("pdfinfo", &[&"-f", &"4", &"-l", &"4", &pdf]).contains("28.8 x 43.2 pts"));
    for page in 0..9 {
        assert!(difference(&pdf, &book, page) < 6.0, "page {}", page + 1);
    }
}

/// Four pages of one picture with words on it, each turned further and the last three cropped.
fn mended_book(scratch: &Scratch) -> PathBuf {
    let word = |text: &str, bbox: &str| {
        format!(
            "<p class='ocr_par'><span class='ocr_line'><span class='ocrx_word' title='bbox {bbox}'>{text}</span></span></p>"
        )
    };
    let words =
        [word("Héron&amp;co", "10 70 70 82"), word("日本", "10 100 34 112"), word("Margin", "95 160 118 170")].concat();
    let link = |turns: u32| {
        let crop = if turns > 0 { json!([5, 10, 75, 80]) } else { Value::Null };
        json!({"href": format!("{turns}.png"), "properties": {"urn:riffle:rotate": 90 * turns, "urn:riffle:crop": crop}})
    };
    let titled = |page: u32, title: &str| json!({"href": format!("{page}.png"), "title": title});
    let manifest = json!({
        "metadata": {"title": "</title> & (co)\u{1}", "author": ["Heron, Ann", "Bo"], "translator": "Cy", "language": "ja", "readingProgression": "rtl"},
        "readingOrder": (0..4).map(link).collect::<Vec<_>>(),
        "resources": [{"href": "4.png", "properties": {"urn:riffle:hidden": 5}}],
        "toc": [{"href": "0.png", "title": "Ōne <", "children": [titled(1, "Inner")]}, titled(3, "Two")],
        "pageList": [titled(0, "Cover"), titled(1, "iv"), titled(2, "v"), titled(3, "1")],
        "links": [{"href": "guided.json", "type": "application/guided-navigation+json"}],
    });
    let panels = json!({"guided": [{"role": ["panel"], "imgref": "1.png#xywh=percent:5,10,35,70"}]});
    let mut files = vec![text("manifest.json", &manifest.to_string()), text("guided.json", &panels.to_string())];
    for page in 0..5 {
        files.push((format!("{page}.png"), encode(art(), ImageFormat::Png)));
        files.push(text(
            &format!("{page}.hocr"),
            &format!("<div class='ocr_page' title='bbox 0 0 120 180'>{words}</div>"),
        ));
    }
    scratch.folder("book", &files)
}

#[test]
fn a_pdf_has_its_mends_as_attributes_and_its_words_where_they_are_printed() {
    let scratch = Scratch::new();
    let book = mended_book(&scratch);
    let pdf = packed(&book, "a.pdf");
    output_of("qpdf", &[&"--check", &pdf]);
    assert!(output_of("pdfinfo", &[&"-f", &"2", &"-l", &"2", &pdf]).contains("rot:   90"));
    let text = output_of("pdftotext", &[&"-cropbox", &pdf, &"-"]);
    assert_eq!(["Héron&co", "日", "Margin"].map(|word| text.matches(word).count()), [4, 4, 1], "{text}");
    for page in 0..4 {
        assert!(difference(&pdf, &book, page) < 6.0, "page {}", page + 1);
        let [own, copied] = [&book, &pdf].map(|book| crate::words::place_of(book, page, "heron"));
        assert!(own.iter().zip(copied).all(|(a, b)| a.abs_diff(b) <= 1), "{own:?} is not {copied:?}");
    }
}

#[test]
fn a_pdf_an_epub_and_a_site_keep_what_is_said_of_the_book() {
    let scratch = Scratch::new();
    let book = mended_book(&scratch);
    for name in ["a.pdf", "a.epub", "site/"] {
        let copy = open(&packed(&book, name));
        let metadata = &copy.book.metadata;
        assert!(
            metadata.title.starts_with("</title> & (co)") && metadata.direction == riffle::book::Direction::RightToLeft
        );
        assert_eq!(metadata.people(riffle::book::Role::Author), ["Heron, Ann", "Bo"]);
        assert_eq!(chapters(&copy), [(0, 0, "Ōne <"), (1, 1, "Inner"), (3, 0, "Two")]);
        assert!(copy.book.pages.iter().map(|page| page.label().unwrap()).eq(["Cover", "iv", "v", "1"]));
    }
    let epub = scratch.path("a.epub");
    assert_eq!(crate::panels::listed(&epub)[1], [[0, 0, 100, 50]]);
    run(&[&"find", &epub, &"heron"]).succeeded();
    assert!(
        output_of("java", &[&"-jar", &"/usr/share/java/epubcheck.jar", &"--failonwarnings", &epub])
            .contains("No errors")
    );
}

#[test]
fn a_pdf_keeps_its_links() {
    let scratch = Scratch::new();
    let book = scratch.file("booklet.pdf", crate::words::booklet());
    let links_of = |path: &Path| {
        let book = open(path);
        let links = book.texts(&[book.book.pages[0].id]).remove(0).unwrap().links.into_iter();
        let hundredths = |rect: riffle::geometry::Rect| [rect.min, rect.max].map(|corner| (corner * 100.0).round());
        links.map(|link| (hundredths(link.rect), link.target)).collect::<Vec<_>>()
    };
    assert_eq!(links_of(&book).len(), 3);
    assert_eq!(links_of(&packed(&book, "out.pdf")), links_of(&book));
}

#[test]
fn a_site_keeps_its_text_for_riffle_too_and_a_web_page_is_called_one() {
    let scratch = Scratch::new();
    let book = scratch.file("booklet.pdf", crate::words::booklet());
    let site = scratch.path("site/");
    for _ in 0..2 {
        run(&[&"pack", &book, &"--force", &"-o", &site]).succeeded();
    }
    let found = run(&[&"find", &site, &"last heron"]).succeeded().output;
    assert!(found.starts_with(b"5\t"));
    run(&[&"check", &site.join("index.html")]).failed_with(&["is a web page"]);
}

#[test]
fn flags_set_a_books_details() {
    let scratch = Scratch::new();
    let (book, package) = (scratch.folder("book", &numbered(2)), scratch.path("a.cbz"));
    let flags = [
        "--title",
        "Herons",
        "--author",
        "Heron, Ann",
        "--author",
        "Bo",
        "--series",
        "Birds",
        "--language",
        "pt_br",
        "--rtl",
    ];
    let printed = finish(program(&[&"manifest", &book]).args(flags)).succeeded().output;
    finish(program(&[&"pack", &book, &"-o", &package]).args(flags)).succeeded();
    for manifest in [serde_json::from_slice(&printed).unwrap(), manifest_of(&package)] {
        let said = ["title", "author", "belongsTo", "language", "readingProgression"]
            .map(|key| manifest["metadata"][key].clone());
        assert_eq!(json!(said), json!(["Herons", ["Heron, Ann", "Bo"], {"series": {"name": "Birds"}}, "pt-BR", "rtl"]));
    }
    assert!(output_of("7z", &[&"e", &"-so", &package, &"ComicInfo.xml"]).contains("<Writer>Ann Heron, Bo</Writer>"));
    run(&[&"manifest", &book, &"--number", &"3"]).failed_with(&["needs a series"]);
}

#[test]
fn a_page_keeps_its_size_on_paper_in_every_output_and_a_small_copy() {
    let scratch = Scratch::new();
    scratch.file("art.ppm", [&b"P6\n120 180\n255\n"[..], &art()].concat());
    let manifest = r#"{"readingOrder": [{"href": "1.tif", "properties": {"urn:riffle:rotate": 90}}]}"#;
    let book = scratch.folder("book", &vec![text("manifest.json", manifest)]);
    scratch.tool("ppm2tiff -R 400 art.ppm book/1.tif");
    let inches_of = |path: &Path| {
        let book = open(path);
        let image = book.image(book.book.pages[0].id).unwrap();
        (image.header().size.x, (100.0 * image.header().size.x as f32 / image.dpi().unwrap()).round())
    };
    for ending in ["cbz", "pdf", "epub", "site/"] {
        let small = scratch.path(format!("small.{ending}"));
        run(&[&"pack", &book, &"-o", &small, &"--max-size", &"90", &"--quality", &"50"]).succeeded();
        assert_eq!(
            [inches_of(&packed(&book, &format!("a.{ending}"))), inches_of(&small)],
            [(180, 45.0), (90, 45.0)],
            "{ending}"
        );
    }
    for name in ["1.png", "1.jpg", "1.bmp"] {
        let page = scratch.folder(&name.replace('.', "-"), &vec![text("notes.txt", "")]).join(name);
        run(&[&"page", &book, &"1", &"-o", &page]).succeeded();
        assert_eq!(inches_of(&page), (180, 45.0), "{name}");
    }
}

#[test]
fn a_site_is_a_sound_book_that_packs_again_unless_an_alternate_is_finer_than_its_page() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &vec![("1.png".into(), flat(0, 900, 1200))]);
    let site = scratch.path("site/");
    run(&[&"pack", &book, &"-o", &site]).succeeded();
    assert_eq!(run(&[&"check", &site]).succeeded().errors, "");
    run(&[&"pack", &site, &"-o", &scratch.path("a.cbz")]).succeeded();

    let mut manifest = json_in(&site.join("manifest.json"));
    manifest["readingOrder"][0]["alternate"][0]["width"] = json!(1800);
    scratch.file("site/manifest.json", manifest.to_string());
    run(&[&"pack", &site, &"-o", &scratch.path("b.cbz")]).failed_with(&["small/001-640.jpg"]);
}

#[test]
fn packing_a_site_clears_away_what_a_killed_run_left_and_nothing_else() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(1));
    let names =
        [".riffle-killed/riffle.lock", ".riffle-running/riffle.lock", ".riffle-mine/a.txt", "other/riffle.lock"];
    let files = names.map(|name| scratch.file(name, ""));
    let running = std::fs::File::open(&files[1]).unwrap();
    running.lock().unwrap();
    run(&[&"pack", &book, &"-o", &scratch.path("site/")]).succeeded();
    assert_eq!(files.map(|file| file.parent().unwrap().exists()), [false, true, true, true]);
}
