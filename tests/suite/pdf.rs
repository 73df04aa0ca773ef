//! PDF: sizes, text and hashes.

use image::{ImageFormat, Rgb, RgbImage};
use riffle::book::{Direction, Side};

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

/// One page of 72 by 144 points. `/Scan` is a JPEG of 100 by 200 pixels, `/Tone` a screentone of 600 by 1200, `/Print`
/// a coarse colour under that as its mask, and `/Form` draws the scan.
fn drawn_by(commands: &str, catalogue: &str, media_box: &str) -> riffle::source::OpenBook {
    let scan = encode(RgbImage::from_pixel(100, 200, Rgb(colour(0))), ImageFormat::Jpeg);
    let tone = image::GrayImage::from_fn(600, 1200, |x, y| [u8::from((x + y) % 7 < 3 && (x + 5 * y) % 7 < 5)].into());
    let tone: Vec<_> = tone.chunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect();
    let japanese = "/Subtype/Type0/BaseFont/Mincho/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0\
        /CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]";
    let resources = format!(
        "/XObject<</Scan 5 0 R/Form 6 0 R/Tone 7 0 R/Print 8 0 R>>/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/J<<{japanese}>>>>"
    );
    let file = pdf(&[
        format!("<</Type/Catalog/Pages 2 0 R{catalogue}>>").into(),
        format!("<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 {media_box}]>>").into(),
        format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<{resources}>>>>").into(),
        pdf_stream("", commands.as_bytes()),
        pdf_stream(
            "/Subtype/Image/Width 100/Height 200/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode",
            &scan,
        ),
        pdf_stream("/Subtype/Form/BBox[0 0 1 1]/Matrix[72 0 0 144 0 0]", b"/Scan Do"),
        pdf_stream("/Subtype/Image/Width 600/Height 1200/ImageMask true", &tone),
        pdf_stream("/Subtype/Image/Width 1/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8/Mask 7 0 R", b"aa"),
    ]);
    open(&Scratch::new().file("a.pdf", file))
}

const WHOLE_PAGE: &str = "72 0 0 144 0 0 cm";

/// The lightest and the darkest red of the page, away from its edges, when its longer side has this length.
fn red_range(book: &riffle::source::OpenBook, side_px: u32) -> (u8, u8) {
    let page = riffle::export::picture(book, book.book.pages[0].id, Some(side_px)).unwrap().pixels;
    let inner = page
        .enumerate_pixels()
        .filter(|(x, y, _)| (4..page.width() - 4).contains(x) && (4..page.height() - 4).contains(y));
    inner.fold((0, 255), |(most, least), (.., pixel)| (most.max(pixel[0]), least.min(pixel[0])))
}

#[test]
fn a_pages_size_follows_its_finest_image_and_a_mere_scan_is_packed_as_it_is() {
    let words = "BT /F 9 Tf (Recognised) Tj ET";
    for (commands, width, is_passed_on) in [
        ("/Form Do".into(), 100, true),
        (format!("/Form Do 3 Tr {words}"), 100, true),
        (format!("{words} 0 0 m 72 0 l 72 144 l 0 144 l h W n /Form Do"), 100, true),
        (format!("/Form Do {words}"), 300, false),
        (format!("/Form Do {WHOLE_PAGE} /Print Do"), 600, false),
        ("0 20 72 124 re W n /Form Do".into(), 100, false),
    ] {
        let book = drawn_by(&commands, "", "72 144");
        let page = book.load(&book.book.pages[0]).unwrap();
        let is_embedded = matches!(page.file, riffle::source::PageFile::Embedded(_));
        assert_eq!((page.info.size_px, is_embedded), (Some([width, 2 * width].into()), is_passed_on), "{commands}");
    }
    let clipped = pixels(&drawn_by("0 20 72 124 re W n /Form Do", "", "72 144"), 0).unwrap();
    assert!(is_near(&clipped[(50, 20)].0, colour(0), 3) && clipped[(50, 190)].0 == [255; 3]);
}

#[test]
fn a_column_of_slices_is_whole_however_tall() {
    let commands = "/Form Do 1 0 0 1 0 144 cm ".repeat(350);
    let page = pixels(&drawn_by(&commands, "", "72 50400"), 0).unwrap();
    assert_eq!(page.dimensions(), (100, 70_000));
    assert!((0..70_000).all(|y| is_near(&page[(50, y)].0, colour(0), 3)));
}

#[test]
fn screentone_is_even_and_strips_have_no_seams_at_any_size() {
    let tone = drawn_by(&format!("{WHOLE_PAGE} /Tone Do"), "", "72 144");
    for side_px in [90, 131, 170, 200] {
        let (lightest, darkest) = red_range(&tone, side_px);
        assert!(lightest - darkest <= 8, "{darkest} to {lightest} at {side_px}");
    }
    let strips: String = (0..10)
        .map(|index| format!("q 0 {0} 72 14.4 re W n 72 0 0 14.4 0 {0} cm /Scan Do Q ", 14.4 * index as f32))
        .collect();
    for more in ["", "0 0 0.1 0.1 re f"] {
        for side_px in [133, 507] {
            let (lightest, darkest) = red_range(&drawn_by(&format!("{strips}{more}"), "", "72 144"), side_px);
            assert!(lightest - darkest <= 2, "{darkest} to {lightest} at {side_px}");
        }
    }
}

#[test]
fn japanese_without_an_embedded_font_is_drawn_in_one_of_the_systems() {
    let drawn =
        |code: &str| pixels(&drawn_by(&format!("BT /J 50 Tf 9 50 Td <{code}> Tj ET"), "", "72 144"), 0).unwrap();
    let ink = |code| drawn(code).pixels().filter(|pixel| pixel[0] < 128).count();
    // These are 一 and 三, one stroke and three. A font that lacks them draws the same box or nothing.
    assert!(ink("4E00") > 500 && ink("4E09") > 2 * ink("4E00"));
}

#[test]
fn an_outline_may_count_pages_and_a_page_layout_takes_away_the_lone_cover() {
    let outline = "/Outlines<</First<</Title(One)/Dest[0/Fit]>>>>/PageLayout/TwoColumnLeft";
    let book = drawn_by("", outline, "72 144");
    assert_eq!((chapters(&book), book.book.pages[0].side), (vec![(0, 0, "One")], Some(Side::Left)));
    let manga = drawn_by("", "/PageLayout/TwoPageLeft/ViewerPreferences<</Direction/R2L>>", "72 144");
    assert_eq!(manga.book.pages[0].side, Some(Side::Right));
}

#[test]
fn a_form_that_draws_itself_twice_is_refused_at_once() {
    let objects = [
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 9 9]>>".to_vec(),
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</F 5 0 R>>>>>>".to_vec(),
        pdf_stream("", b"/F Do"),
        pdf_stream("/Subtype/Form/BBox[0 0 9 9]", b"/F Do /F Do"),
    ];
    let scratch = Scratch::new();
    let book = scratch.file("a.pdf", pdf(&objects));
    run(&[&"text", &book]).failed_with(&["without end"]);
    run(&[&"page", &book, &"1", &"-o", &scratch.path("1.png")]).failed_with(&["without end"]);
}

#[test]
fn reading_links_page_by_page_takes_about_as_long_as_all_at_once() {
    const PAGES: usize = 3000;
    let kids: String = (0..PAGES).map(|page| format!("{} 0 R ", page + 4)).collect();
    let places: String = (0..PAGES).map(|page| format!("({page})[{} 0 R/Fit]", page + 4)).collect();
    let mut objects: Vec<Vec<u8>> = vec![
        "<</Type/Catalog/Pages 2 0 R/Names<</Dests 3 0 R>>>>".into(),
        format!("<</Type/Pages/Kids[{kids}]/Count {PAGES}/MediaBox[0 0 9 9]>>").into(),
        format!("<</Names[{places}]>>").into(),
    ];
    let linked = |page| format!("<</Type/Page/Parent 2 0 R/Annots[<</Subtype/Link/Rect[0 0 9 9]/Dest({page})>>]>>");
    objects.extend((0..PAGES).map(|page| linked(page).into()));
    let book = open(&Scratch::new().file("a.pdf", pdf(&objects)));
    let pages: Vec<_> = book.book.pages.iter().map(|page| page.id).collect();
    let time_in_batches_of = |count| {
        let start = std::time::Instant::now();
        assert!(pages.chunks(count).flat_map(|batch| book.texts(batch)).all(|text| text.unwrap().links.len() == 1));
        start.elapsed().as_secs_f32()
    };
    assert!(10.0 * time_in_batches_of(PAGES) + 1.0 > time_in_batches_of(1));
}

/// One page with these resources, entries and commands. `parts` are the objects from 6 on.
fn page_with(resources: &str, entries: &str, commands: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let page = [
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 20 20]>>".into(),
        format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources 5 0 R{entries}>>").into(),
        pdf_stream("", commands.as_bytes()),
        format!("<<{resources}>>").into(),
    ];
    pdf(&[&page, parts].concat())
}

const PATTERN: &str = "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 20 20]/XStep 20/YStep 20";

#[test]
fn masks_glyphs_patterns_and_annotations_that_draw_without_end_are_refused_at_once() {
    let masks = "/ExtGState<</G<</SMask<</S/Alpha/G 6 0 R>>>>/H<</SMask<</S/Alpha/G 7 0 R>>>>>>";
    let masked = "/G gs 0 0 9 9 re f /H gs 9 9 9 9 re f";
    let form = |commands: &str| pdf_stream("/Subtype/Form/BBox[0 0 20 20]", commands.as_bytes());
    let font = "/Font<</T<</Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]/FirstChar 97/LastChar 98/Widths[1 1]\
        /Encoding<</Differences[97/a/b]>>/CharProcs<</a 6 0 R/b 7 0 R>>>>>>";
    let written = "BT /T 1 Tf (aa) Tj ET";
    let glyph = |commands: &str| pdf_stream("", format!("1 0 d0 {commands}").as_bytes());
    let filled = "/Pattern cs /P scn 0 0 9 9 re f 9 9 9 9 re f";
    let pattern = |next| pdf_stream(&format!("{PATTERN}/Resources<</Pattern<</P {next} 0 R>>>>"), filled.as_bytes());
    let stamp = "/Annots[<</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 6 0 R>>>>]";
    let scratch = Scratch::new();
    for file in [
        page_with(masks, "", masked, &[form(masked), form(masked)]),
        page_with(font, "", written, &[glyph(written), glyph("")]),
        page_with("/Pattern<</P 6 0 R>>", "", filled, &(7..47).map(pattern).collect::<Vec<_>>()),
        page_with("/XObject<</F 7 0 R>>", stamp, "", &[form("/F Do"), form("/F Do /F Do")]),
    ] {
        let book = open(&scratch.file("a.pdf", file));
        assert!(book.image(book.book.pages[0].id).is_err_and(|error| error.to_string().contains("without end")));
    }
    // A glyph may well be made of others of its font.
    let composite = page_with(font, "", written, &[glyph("BT /T 1 Tf (bb) Tj ET"), glyph("0 0 1 1 re f")]);
    pixels(&open(&scratch.file("a.pdf", composite)), 0).unwrap();
}

#[test]
fn a_hash_sees_into_patterns_and_the_one_that_release_0_1_recorded_still_holds() {
    let commands = "/Pattern cs /P scn 0 0 20 20 re f";
    let painted = |pixel: &[u8]| {
        let pattern = pdf_stream(&format!("{PATTERN}/Resources<</XObject<</I 7 0 R>>>>"), b"20 0 0 20 0 0 cm /I Do");
        let image = pdf_stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", pixel);
        page_with("/Pattern<</P 6 0 R>>", "", commands, &[pattern, image])
    };
    let scratch = Scratch::new();
    let mut manifest = manifest_of(&scratch.file("a.pdf", painted(b"a")));
    let path = scratch.file("a.json", manifest.to_string());
    scratch.file("a.pdf", painted(b"z"));
    run(&[&"check", &path]).failed_with(&["changed"]);

    let former = riffle::source::ContentHash::of(commands.as_bytes()).to_hex();
    manifest["readingOrder"][0]["properties"]["urn:riffle:sha256"] = former.into();
    run(&[&"check", &scratch.file("a.json", manifest.to_string())]).succeeded();
}

#[test]
fn a_picture_that_is_drawn_again_and_again_is_not_hashed_each_time() {
    let image =
        pdf_stream("/Subtype/Image/Width 2048/Height 2048/ColorSpace/DeviceGray/BitsPerComponent 8", &vec![9; 4 << 20]);
    let file = page_with("/XObject<</I 6 0 R>>", "", &"q 20 0 0 20 0 0 cm /I Do Q ".repeat(20_000), &[image]);
    let book = open(&Scratch::new().file("a.pdf", file));
    let start = std::time::Instant::now();
    book.file_info(&book.book.pages[0]).unwrap();
    assert!(start.elapsed().as_secs() < 20, "all 80 GB were hashed");
}
