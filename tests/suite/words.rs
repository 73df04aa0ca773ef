//! A book's words on the command line, from each of their sources.

use std::path::Path;

use image::{GrayImage, ImageFormat};
use riffle::geometry::Rect;
use riffle::text::Query;

use crate::archives::epub;
use crate::fixtures::*;

/// Five pages of 200 by 300 points, numbered i, ii, 1, 2, 3. The first has three links, one beneath another, and the
/// fourth only unseen words.
pub fn booklet() -> Vec<u8> {
    let pages = [
        "BT /F 20 Tf 20 260 Td (Contents) Tj ET",
        r"BT /F 12 Tf 14 TL 20 260 Td (The grey H\351ron stands) Tj (by the old) ' (mill, and a king-) ' (fisher darts.) ' 0 -40 Td (Then night.) Tj ET",
        "BT /F 12 Tf 20 260 Td (Nothing here) Tj ET",
        "BT 3 Tr /F 12 Tf 20 260 Td (An unseen heron) Tj ET",
        "BT /F 12 Tf 130 30 Td (Last heron) Tj ET",
    ];
    let link = |top: u32, action: &str| format!("<</Subtype/Link/Rect[100 {} 200 {top}]{action}>>", top - 60);
    let links = [
        link(240, "/Dest(end)"),
        link(180, "/A<</S/URI/URI(https://example.org/a b)>>"),
        link(120, "/A<</S/URI/URI(file:///etc/passwd)>>"),
    ];
    let catalogue = "<</Type/Catalog/Pages 2 0 R/PageLabels<</Nums[0<</S/r>> 2<</S/D>>]>>/Names<</Dests<</Names[(end)[11 0 R/Fit]]>>>>>>";
    let font = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>";
    let tree = format!("<</Type/Pages/Kids[3 0 R 5 0 R 7 0 R 9 0 R 11 0 R]/Count 5/MediaBox[0 0 200 300]{font}>>");
    let mut objects = vec![catalogue.into(), tree.into()];
    for (index, commands) in pages.iter().enumerate() {
        let notes = if index == 0 { links.concat() } else { String::new() };
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R/Annots[{notes}]>>", 4 + 2 * index).into());
        objects.push(pdf_stream("", commands.as_bytes()));
    }
    pdf(&objects)
}

/// A folder of the booklet's second and fifth pages as pictures.
pub fn scans(scratch: &Scratch) -> std::path::PathBuf {
    let book = open(&scratch.file("booklet.pdf", booklet()));
    scratch.folder(
        "scans",
        &[("a.png", 1), ("b.png", 4)]
            .map(|(name, index)| (name.into(), encode(pixels(&book, index).unwrap(), ImageFormat::Png)))
            .into(),
    )
}

fn printed(outcome: Outcome) -> String {
    String::from_utf8(outcome.succeeded().output).unwrap()
}

/// The middle of the first hit on a page, in hundredths of the page.
pub fn place_of(book: &Path, index: usize, words: &str) -> [i32; 2] {
    let book = open(book);
    let text = book.texts(&[book.book.pages[index].id]).remove(0).unwrap();
    let hit = Query::new(words).unwrap().find_in(&text).remove(0);
    (text.rects(hit).into_iter().reduce(Rect::union).unwrap().centre() * 100.0).round().as_ivec2().into()
}

#[test]
fn a_pdfs_words_are_printed_and_found_with_their_printed_numbers() {
    let scratch = Scratch::new();
    let book = scratch.file("a.pdf", booklet());
    let second = "The grey Héron stands\nby the old\nmill, and a kingfisher darts.\n\nThen night.\n";
    assert_eq!(printed(run(&[&"text", &book, &"2"])), second);
    assert_eq!(
        printed(run(&[&"text", &book])),
        format!("Contents\n\u{C}{second}\u{C}Nothing here\n\u{C}An unseen heron\n\u{C}Last heron\n")
    );
    let hits = printed(run(&[&"find", &book, &"HERON"]));
    assert!(
        hits.starts_with("2\tii\tThe grey Héron stands by the old")
            && hits.ends_with("4\t2\tAn unseen heron\n5\t3\tLast heron\n"),
        "{hits}"
    );
    for words in ["old mill", "kingfisher"] {
        assert!(printed(run(&[&"find", &book, &words])).starts_with("2\t"));
    }
    run(&[&"find", &book, &"egret"]).failed_with(&["does not have"]);
    run(&[&"text", &book, &"6"]).failed_with(&["has no page 6"]);
    run(&[&"find", &scratch.folder("comic", &numbered(2)), &"heron"]).failed_with(&["has no text", "--recognise"]);
}

#[test]
fn words_and_printed_numbers_survive_packing_and_nesting() {
    let scratch = Scratch::new();
    let book = scratch.file("a.pdf", booklet());
    let packed = scratch.path("a.cbz");
    run(&[&"pack", &book, &"-o", &packed]).succeeded();
    let labels = |path: &Path| -> Vec<_> {
        manifest_of(path)["pageList"].as_array().unwrap().iter().map(|link| link["title"].clone()).collect()
    };
    for other in [packed.clone(), scratch.file("outer.zip", zip(&vec![("a.pdf".into(), booklet())]))] {
        assert_eq!(printed(run(&[&"text", &other])), printed(run(&[&"text", &book])));
        assert_eq!(labels(&other), ["i", "ii", "1", "2", "3"]);
        assert_eq!(place_of(&other, 4, "last"), [71, 89]);
    }
    assert_eq!(problems(&open(&packed)), []);
}

#[test]
fn a_hidden_or_repeated_page_keeps_its_printed_number_through_its_manifest() {
    let mut book = open(&Scratch::new().file("a.pdf", booklet())).book;
    book.pages[1].is_hidden = true;
    book.pages[3].name = book.pages[2].name.clone();
    let written = riffle::manifest::write(&book, &riffle::manifest::Home::here()).unwrap();
    let read = riffle::manifest::read(&written).unwrap().book;
    assert_eq!(read.pages.iter().map(|page| page.label().unwrap()).collect::<Vec<_>>(), ["i", "ii", "1", "2", "3"]);
}

#[test]
fn what_tesseract_writes_is_read_beside_the_pages_and_inside_an_archive() {
    for (command, place) in [
        ("scans/b.png scans/b hocr", "scans"),
        ("scans/b.png scans/ocr/b.png alto", "scans"),
        ("list scans/all hocr", "scans.zip"),
    ] {
        let scratch = Scratch::new();
        scans(&scratch);
        scratch.file("scans/ocr/.keep", "");
        scratch.file("list", "scans/b.png\nscans/a.png\n");
        scratch.tool(&format!("tesseract {command}"));
        scratch.tool("zip -qr scans.zip scans");
        assert_eq!(printed(run(&[&"find", &scratch.path(place), &"last heron"])), "2\t2\tLast heron\n", "{command}");
        assert_eq!(place_of(&scratch.path(place), 1, "last"), [71, 89], "{command}");
    }
}

#[test]
fn a_file_of_words_that_cannot_be_read_is_named() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &[numbered(1), vec![text("1.hocr", "junk")]].concat());
    run(&[&"text", &book]).failed_with(&["1.hocr", "neither hOCR nor ALTO"]);
    run(&[&"pack", &book, &"-o", &scratch.path("out.cbz")]).failed_with(&["its words are left out"]);
}

#[test]
fn a_mokuro_file_beside_a_manga_gives_its_vertical_lines() {
    let scratch = Scratch::new();
    let book = scratch.file("第1巻.cbz", zip(&named(&["v/1.png", "v/2.png"])));
    scratch.file("第1巻.mokuro", include_str!("../fuzz/seeds/words/volume.mokuro"));
    assert_eq!(printed(run(&[&"find", &book, &"さぎがきた"])), "2\t2\t白いサギがきたよ\n");
    assert_eq!(place_of(&book, 1, "サギ"), [85, 40]);
}

#[test]
fn a_djvus_hidden_text_follows_its_rotation() {
    let scratch = Scratch::new();
    scratch.file("in.pbm", [&b"P4\n80 40\n"[..], &[0; 400]].concat());
    scratch.tool("cjb2 in.pbm book.djvu");
    let zones = r#"(page 0 0 80 40 (line 0 30 80 40 (word 0 30 16 40 "Grey") (word 20 30 80 40 "heron")))"#;
    scratch.file("edit", format!("select 1; set-txt\n{zones}\n.\n"));
    scratch.tool("djvused book.djvu -f edit -s");
    let book = scratch.path("book.djvu");
    assert_eq!((printed(run(&[&"text", &book])), place_of(&book, 0, "grey")), ("Grey heron\n".into(), [10, 13]));
    scratch.file("edit", "select 1; set-rotation 1");
    scratch.tool("djvused book.djvu -f edit -s");
    assert_eq!(place_of(&book, 0, "grey"), [13, 90]);
}

#[test]
fn an_epubs_lettering_and_page_list_are_read() {
    let package = r#"<package><meta property="rendition:layout">pre-paginated</meta><item id="a" href="a.xhtml"/>
        <item href="nav.xhtml" properties="nav"/><itemref idref="a"/></package>"#;
    let page = r#"<html><meta name="viewport" content="width=100, height=200"/><body><img src="a.png"/>
        <p style="position: absolute; left: 20px; top: 101px; font-size: 10px; color: transparent">Grey <b>heron</b></p>
        <p style="display: none">Unused</p></body></html>"#;
    let nav = r#"<html><nav epub:type="page-list"><li><a href="a.xhtml#p">vii</a></li></nav></html>"#;
    let files = vec![text("OPS/a.xhtml", page), text("OPS/nav.xhtml", nav), ("OPS/a.png".into(), flat(0, 100, 200))];
    let scratch = Scratch::new();
    let book = scratch.file("a.epub", epub(package, files));
    assert_eq!(
        (printed(run(&[&"find", &book, &"heron"])), place_of(&book, 0, "grey")),
        ("1\tvii\tGrey heron\n".into(), [30, 53])
    );
}

#[test]
fn recognised_words_are_kept_by_the_pages_content_and_never_for_a_locked_book() {
    let scratch = Scratch::new();
    let folder = scans(&scratch);
    let at_home = |arguments: &[&dyn AsRef<std::ffi::OsStr>]| {
        let mut command = program(arguments);
        command.env("HOME", scratch.path("home"));
        command
    };
    let pages: Files = ["a.png", "b.png"].map(|name| (name.into(), std::fs::read(folder.join(name)).unwrap())).into();
    let locked = scratch.file("locked.cbz", locked_zip(&pages, "secret"));
    assert!(
        printed(finish(at_home(&[&"text", &"--recognise", &locked]).env("RIFFLE_PASSWORD", "secret")))
            .contains("Last heron")
    );
    assert!(!scratch.path("home").exists());

    assert!(printed(finish(&mut at_home(&[&"text", &"--recognise", &folder]))).contains("Last heron"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    let renamed = scratch
        .file("renamed.cbz", zip(&vec![("1.png".into(), pages[1].1.clone()), ("2.png".into(), pages[0].1.clone())]));
    assert!(printed(finish(at_home(&[&"find", &renamed, &"last heron"]).env("PATH", "/nowhere"))).starts_with("1\t"));

    scratch.file("scans/b.png", encode(GrayImage::new(9, 9), ImageFormat::Png));
    finish(&mut at_home(&[&"find", &folder, &"last heron"])).failed_with(&["does not have"]);
    finish(at_home(&[&"text", &"--recognise", &folder]).env("PATH", "/nowhere"))
        .failed_with(&["not installed", "apt install"]);
    finish(&mut at_home(&[&"text", &"--recognise", &"--language", &"ka", &folder])).failed_with(&["tesseract-ocr-kat"]);
}

#[test]
fn each_half_of_an_epubs_spread_has_its_own_recognised_words() {
    let scratch = Scratch::new();
    let folder = scans(&scratch);
    let [left, right] = ["a.png", "b.png"].map(|name| image::open(folder.join(name)).unwrap().into_luma8());
    let (width, height) = left.dimensions();
    let mut spread = GrayImage::new(2 * width, height);
    image::imageops::replace(&mut spread, &left, 0, 0);
    image::imageops::replace(&mut spread, &right, width.into(), 0);
    let half = |side: &str| {
        let head = format!(r#"<meta name="viewport" content="width={width}, height={height}"/>"#);
        let style = format!("height: {height}px; background: url(wide.png) no-repeat {side} top");
        text(&format!("OPS/{side}.xhtml"), &format!(r#"<html>{head}<body><div style="{style}"></div></body></html>"#))
    };
    let package = r#"<package><meta property="rendition:layout">pre-paginated</meta><item id="a" href="left.xhtml"/>
        <item id="b" href="right.xhtml"/><itemref idref="a"/><itemref idref="b"/></package>"#;
    let files = vec![half("left"), half("right"), ("OPS/wide.png".into(), encode(spread, ImageFormat::Png))];
    let book = scratch.file("a.epub", epub(package, files));
    printed(finish(program(&[&"text", &"--recognise", &book]).env("HOME", scratch.path("home"))));
    let hits = printed(finish(program(&[&"find", &book, &"last heron"]).env("HOME", scratch.path("home"))));
    assert!(hits.starts_with("2\t") && hits.lines().count() == 1, "{hits}");
}

#[test]
fn text_find_and_panels_follow_renamed_pages_and_name_missing_ones() {
    let hocr = |word| {
        let word = format!("<span class='ocrx_word' title='bbox 1 1 8 8'>{word}</span>");
        format!("<html><div class='ocr_page' title='bbox 0 0 9 9'>{word}</div></html>")
    };
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    run(&[&"manifest", &book, &"-o", &book.join("manifest.json")]).succeeded();
    scratch.file("book/1.png", flat(1, 70, 100));
    scratch.file("book/2.png", flat(0, 70, 100));
    scratch.folder("book", &vec![text("1.hocr", &hocr("egret")), text("2.hocr", &hocr("heron"))]);
    assert_eq!(printed(run(&[&"text", &book, &"1"])), "heron\n");
    assert!(printed(run(&[&"find", &book, &"egret"])).starts_with("2\t"));
    let panels = printed(run(&[&"panels", &book]));
    assert!(panels.find("2.png").unwrap() < panels.find("1.png").unwrap());

    let chapters = scratch.file("a.zip", zip(&vec![("1.pdf".into(), booklet()), text("2.cbz", "PK\u{3}\u{4}")]));
    run(&[&"find", &chapters, &"egret"]).failed_with(&["2.cbz", "the words of 1 page cannot be read"]);
}
