//! EPUBs and Kindle comics as shops and layout programs make them.

use image::{ImageFormat, RgbaImage};
use riffle::book::{Direction, ProblemKind, Role};
use riffle::source::OpenBook;

use crate::archives::epub;
use crate::fixtures::*;

const FIXED: &str = r#"<meta property="rendition:layout">pre-paginated</meta>"#;
const WHITE: [u8; 3] = [255; 3];

/// Each page is a body of 100 by 200 pixels. `art.png` is twice as fine, `wide.png` a spread, and `dot.png` a small
/// picture whose left half is clear.
fn files_of(metadata: &str, style: &str, pages: &[&str]) -> (String, Files) {
    let dot = RgbaImage::from_fn(20, 20, |x, _| [0, 0, 0, if x < 10 { 0 } else { 255 }].into());
    let wide = image::RgbImage::from_fn(200, 200, |x, _| colour(1 + x as usize / 100).into());
    let mut files = vec![
        ("OPS/art.png".into(), flat(0, 200, 400)),
        ("OPS/wide.png".into(), encode(wide, ImageFormat::Png)),
        ("OPS/dot.png".into(), encode(dot, ImageFormat::Png)),
        text("OPS/css/main.css", "@charset \"utf-8\"; @import 'inner.css';"),
        text("OPS/css/inner.css", style),
    ];
    let head = r#"<meta name="viewport" content="width=100, height=200"><link rel="stylesheet" href="css/main.css">"#;
    let mut package = format!("<package><metadata>{metadata}</metadata>");
    for (index, body) in pages.iter().enumerate() {
        files
            .push(text(&format!("OPS/{index}.xhtml"), &format!("<html><head>{head}</head><body>{body}</body></html>")));
        package += &format!(r#"<item id="p{index}" href="{index}.xhtml"/><itemref idref="p{index}"/>"#);
    }
    (package + "</package>", files)
}

fn book_of(metadata: &str, style: &str, pages: &[&str]) -> OpenBook {
    let (package, files) = files_of(metadata, style, pages);
    open(&Scratch::new().file("book.epub", epub(&package, files)))
}

/// The colours at these places, given in the page's own units.
fn colours<const N: usize>(book: &OpenBook, index: usize, places: [(u32, u32); N]) -> [[u8; 3]; N] {
    let page = pixels(book, index).unwrap();
    places.map(|(x, y)| page[(x * page.width() / 100, y * page.height() / 200)].0)
}

fn faults(book: &OpenBook) -> Vec<String> {
    let problems = book.problems.of(&book.book);
    problems.iter().filter(|problem| problem.kind.is_unsound()).map(ToString::to_string).collect()
}

#[test]
fn layers_and_backgrounds_make_one_page_at_the_arts_own_resolution() {
    let style = "/* } */ .page { font: 12px/1.2 serif; width: 100vw; height: 100%; background: url('../ART.png') 0 0 / cover }
        @media print { .page { display: none } }
        div > .dot { position: absolute; left: 0 } #moved { left: 40px; top: 10%; width: 40px }
        .frame { position: absolute; width: 20px; height: 20px; z-index: 2; transform: translate(40px, 20px) rotate(0deg) scale(2); transform-origin: 0 0 }
        .frame img { width: 100%; height: 100% }";
    let pages = [
        r#"<div class="page"><img id="moved" class="dot" src="dot.png"></div>"#,
        r#"<div class="frame"><img src="dot.png"/></div><img src="art.png" style="position: absolute; width: 100px"/>"#,
        r#"<svg viewBox="0 0 10 20"><image href="art.png" width="10" height="20"/><g transform="translate(4 1)"><image href="dot.png" y="1" width="4" height="4"/></g></svg>"#,
    ];
    let book = book_of(FIXED, style, &pages);
    assert_eq!(
        (names(&book), faults(&book)),
        (["OPS/0.xhtml", "OPS/1.xhtml", "OPS/2.xhtml"].map(String::from).into(), vec![])
    );
    for index in 0..3 {
        assert_eq!(pixels(&book, index).unwrap().dimensions(), (200, 400));
        let expected = [colour(0), [0; 3], colour(0), colour(0)];
        assert_eq!(colours(&book, index, [(50, 40), (70, 40), (90, 40), (70, 70)]), expected, "page {index}");
    }
}

#[test]
fn a_lone_picture_is_its_page_unless_it_is_half_of_a_spread_and_an_empty_page_is_blank() {
    let half =
        |side: &str| format!(r#"<div style="height: 200px; background: url(wide.png) no-repeat {side} top"></div>"#);
    let pages = [
        r#"<img src="art.png"><p style="display: none">Unseen</p>"#,
        "<div>&nbsp;</div>",
        &half("left"),
        &half("right"),
    ];
    let book = book_of(FIXED, "", &pages);
    assert_eq!((&*names(&book)[0], faults(&book)), ("OPS/art.png", vec![]));
    assert_eq!(
        [1, 2, 3].map(|index| colours(&book, index, [(5, 5), (95, 195)])),
        [[WHITE; 2], [colour(1); 2], [colour(2); 2]]
    );
}

#[test]
fn what_is_not_drawn_makes_the_page_incomplete() {
    for (more, word) in [
        ("<p>Words</p>", "lettering"),
        (r#"<svg><path d="M0 0"/></svg>"#, "shapes"),
        (r#"<img src="dot.png" style="position: absolute; transform: rotate(9deg)">"#, "turned"),
        (r#"<img src="dot.png" style="position: absolute; ] left: 4px">"#, "style cannot be read"),
        (r#"<img src="gone.png" style="position: absolute; width: 9px">"#, "gone.png"),
    ] {
        let book = book_of(FIXED, "", &[&format!(r#"<img src="art.png" width="100">{more}"#)]);
        pixels(&book, 0).unwrap();
        assert!(matches!(&faults(&book)[..], [fault] if fault.contains(word)), "{word}: {:?}", faults(&book));
    }
}

#[test]
fn one_long_document_scrolls_and_the_packages_other_words_are_read() {
    let column = r#"<img src="art.png"><img src="wide.png">"#.repeat(3);
    let book = book_of("", "", &[&column]);
    assert_eq!((names(&book).len(), book.book.metadata.is_scrolled), (6, Some(true)));

    let metadata = r##"<meta name="primary-writing-mode" content="vertical-rl"/><meta property="rendition:flow">scrolled-continuous</meta>
        <meta property="belongs-to-collection" id="a">Box</meta><meta refines="#a" property="group-position">9</meta>
        <meta property="belongs-to-collection" id="b">Mill</meta><meta refines="#b" property="collection-type">series</meta>
        <meta refines="#b" property="group-position">2</meta>"##;
    let metadata = book_of(metadata, "", &[r#"<img src="art.png">"#]).book.metadata;
    assert_eq!((metadata.direction, metadata.is_scrolled), (Direction::RightToLeft, Some(true)));
    assert_eq!((&*metadata.series, metadata.number), ("Mill", Some(2.0)));
}

#[test]
fn an_unpacked_epub_follows_its_spine_and_its_toc_whatever_the_links_normal_form() {
    let (package, mut files) = files_of(FIXED, "", &[r#"<img src="wide.png">"#, "<img src='e\u{301}.png'>"]);
    let nav = r#"<html><nav epub:type="landmarks"><li><a href="0.xhtml">Cover</a></li></nav><nav epub:type="toc"><li><a href="1.xhtml">One</a></li></nav></html>"#;
    files.extend([
        ("OPS/é.png".into(), flat(5, 100, 200)),
        text("OPS/nav.xhtml", nav),
        text("OPS/book.opf", &package.replace("</package>", r#"<item href="nav.xhtml" properties="nav"/></package>"#)),
        text("META-INF/container.xml", r#"<rootfile full-path="OPS/book.opf"/>"#),
        text("mimetype", "application/epub+zip"),
    ]);
    let scratch = Scratch::new();
    let folder = scratch.folder("shelf/Tale.epub", &files);
    scratch.tool("7z a -tzip Tale.zip ./shelf/Tale.epub");
    for book in [open(&folder), open(&scratch.path("Tale.zip"))] {
        assert_eq!((names(&book).len(), chapters(&book), faults(&book)), (2, vec![(1, 0, "One")], vec![]));
        assert_eq!(colours(&book, 1, [(5, 5)]), [colour(5)]);
    }
    run(&[&"pack", &scratch.path("shelf"), &"-o", &scratch.path("out.cbz")]).failed_with(&["collection of 1 book"]);
}

#[test]
fn scrambled_pages_are_drm_and_scrambled_fonts_are_not() {
    let scratch = Scratch::new();
    for (locked, is_refused) in [("OPS/0.xhtml", true), ("OPS/font.otf", false)] {
        let (package, mut files) = files_of(FIXED, "", &[r#"<img src="art.png">"#]);
        files.retain(|(name, _)| name != locked);
        files.extend([
            text(locked, "\u{1}scrambled"),
            text("META-INF/encryption.xml", &format!(r#"<CipherReference URI="{locked}"/>"#)),
        ]);
        let outcome = run(&[&"check", &scratch.file("a.epub", epub(&package, files))]);
        assert_eq!((outcome.status == 1, outcome.errors.contains("DRM")), (is_refused, is_refused));
    }
}

/// A Kindle book of one record of text, which is compressed already, and these pictures.
pub fn kindle(text: &[u8], compression: u8, pictures: usize, fields: &[(u32, &[u8])]) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_be_bytes();
    let mut header = vec![0; 16 + 232];
    for (at, number) in [(0, usize::from(compression) << 16), (8, 1 << 16), (20, 232), (28, 65001), (108, 2), (240, 2)]
    {
        header[at..at + 4].copy_from_slice(&word(number));
    }
    header[16..20].copy_from_slice(b"MOBI");
    header.extend([*b"EXTH", word(0), word(fields.len())].concat());
    for (kind, value) in fields {
        header.extend([&kind.to_be_bytes()[..], &word(8 + value.len()), value].concat());
    }
    // Two bytes follow the text, of which the last is their number.
    let records: Vec<_> = [header, [text, &[b'<', 0x82]].concat()]
        .into_iter()
        .chain((0..pictures).map(|index| flat(index, 9, 9)))
        .collect();
    let mut file = [&[0; 60][..], b"BOOKMOBI", &[0; 6], &word(records.len())].concat();
    let mut offset = file.len() + 8 * records.len();
    for record in &records {
        file.extend([word(offset), word(0)].concat());
        offset += record.len();
    }
    [file, records.concat()].concat()
}

#[test]
fn a_kindle_comic_has_the_order_of_its_text_and_its_cover_first() {
    let scratch = Scratch::new();
    let fields: [(u32, &[u8]); 5] =
        [(503, b"Herons"), (100, b"Ann"), (527, b"rtl"), (201, &[0, 0, 0, 2]), (202, &[0, 0, 0, 3])];
    // The second `<img recin` is a copy of 10 bytes from 19 back.
    let compressed =
        [&b"<img recindex=\"2\"/>"[..], &(0x8000_u16 | 19 << 3 | 7).to_be_bytes(), b"dex=\"1\"/>"].concat();
    let newer = br#"<img src="kindle:embed:0002?mime=image/png"/><img src="kindle:embed:0002"/><image xlink:href="kindle:embed:0001"/>"#;
    for file in [kindle(&compressed, 2, 4, &fields), kindle(newer, 1, 4, &fields)] {
        let book = open(&scratch.file("a.azw3", file));
        let shown: Vec<_> = (0..names(&book).len()).map(|index| pixels(&book, index).unwrap()[(0, 0)].0).collect();
        assert_eq!((shown, problems(&book)), ([2, 1, 0].map(colour).into(), vec![]));
        let metadata = &book.book.metadata;
        assert!(
            metadata.title == "Herons"
                && metadata.people(Role::Author) == ["Ann"]
                && metadata.direction == Direction::RightToLeft
        );
    }
    assert_eq!(
        problems(&open(&scratch.file("a.mobi", kindle(newer, 1, 3, &[])))),
        [(ProblemKind::Excluded, "image-0003.png".into())]
    );
}

#[test]
fn a_kindle_book_that_is_locked_cut_or_a_novel_says_so() {
    let scratch = Scratch::new();
    let whole = kindle(b"<img recindex=\"1\"/><img recindex=\"2\"/>", 1, 2, &[]);
    let mut locked = whole.clone();
    locked[78 + 4 * 8 + 13] = 2;
    let novel = kindle(format!("<img recindex=\"1\"/><p>{}</p>", "word ".repeat(99)).as_bytes(), 1, 1, &[]);
    for (file, word) in [(locked, "DRM"), (novel, "reflowable"), (whole[..whole.len() - 99].into(), "image-0002")] {
        run(&[&"check", &scratch.file("a.mobi", file)]).failed_with(&[word]);
    }
}

#[test]
fn a_picture_that_no_page_shows_is_named_and_is_not_lost_by_packing() {
    let (package, files) = files_of(FIXED, "", &[r#"<img src="art.png">"#, r#"<img src="dot.png">"#]);
    let package = package.replace("</package>", r#"<item href="wide.png" properties="cover-image"/></package>"#);
    let scratch = Scratch::new();
    let book = scratch.file("a.epub", epub(&package, files));
    assert!(run(&[&"check", &book]).succeeded().errors.contains("wide.png"));
    run(&[&"pack", &book, &"-o", &scratch.path("a.cbz")]).failed_with(&["wide.png", "--allow-incomplete"]);
}

#[test]
fn damage_to_any_file_that_an_epub_is_read_from_is_named() {
    let page = r#"<div class="page"></div><img src="art.png">"#;
    let (package, mut files) = files_of(FIXED, ".page { background: url(../wide.png) }", &[page; 2]);
    let lists = r#"<item href="nav.xhtml" properties="nav"/><item href="regions.xhtml" properties="data-nav"/>"#;
    files.extend([
        text("META-INF/container.xml", r#"<rootfile full-path="OPS/book.opf"/>"#),
        text("OPS/book.opf", &package.replace("</package>", &format!("{lists}</package>"))),
        text("OPS/nav.xhtml", r#"<html><nav epub:type="toc"><li><a href="1.xhtml">One</a></li></nav></html>"#),
        text("OPS/regions.xhtml", r#"<html><nav epub:type="region-based"></nav></html>"#),
    ]);
    let scratch = Scratch::new();
    let sound = zip_with(&files, stored());
    run(&[&"check", &scratch.file("a.epub", &sound)]).succeeded();
    for (name, word) in [("inner.css", "background"), ("nav.xhtml", "One<"), ("regions.xhtml", "region-based")] {
        let mut damaged = sound.clone();
        damaged[sound.windows(word.len()).position(|bytes| bytes == word.as_bytes()).unwrap()] ^= 1;
        run(&[&"check", &scratch.file("a.epub", damaged)]).failed_with(&[name]);
    }
    for name in ["OPS/book.opf", "OPS/nav.xhtml", "OPS/regions.xhtml", "OPS/1.xhtml"] {
        let mut files = files.clone();
        let (_, bytes) = files.iter_mut().find(|(own, _)| own == name).unwrap();
        bytes.truncate(bytes.len() - 12);
        run(&[&"check", &scratch.file("a.epub", zip(&files))]).failed_with(&["cut short"]);
    }
}

#[test]
fn an_epub_whose_pages_are_damaged_is_not_taken_for_a_novel() {
    for lost in [&["OPS/1.xhtml"][..], &["OPS/0.xhtml", "OPS/1.xhtml"]] {
        let (package, mut files) = files_of("", "", &[r#"<img src="art.png">"#; 2]);
        files.retain(|(name, _)| !lost.contains(&name.as_str()));
        let scratch = Scratch::new();
        scratch.file("shelf/a.epub", epub(&package, files));
        run(&[&"check", &scratch.path("shelf")]).failed_with(&["a.epub", "missing"]);
    }
}
