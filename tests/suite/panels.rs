//! Finding panels, reading the publisher's, and the documents that list them.

use std::path::Path;

use glam::vec2;
use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use riffle::book::{Panel, PanelEdit, PanelText, ProblemKind};
use riffle::geometry::Rect;
use serde_json::{Value, json};

use crate::archives::epub;
use crate::cases;
use crate::fixtures::*;

/// Left, top, right and foot, in percent.
pub type Sides = [u32; 4];
const WHITE: [u8; 3] = [255; 3];
/// One wide panel, two beside each other, and a wide one.
pub const LAYOUT: [Sides; 4] = [[5, 4, 95, 30], [5, 32, 45, 62], [48, 32, 95, 62], [5, 64, 95, 96]];

pub fn sides_of(rect: Rect) -> Sides {
    rect.to_array().map(|share| (100.0 * share).round() as u32)
}

#[track_caller]
pub fn assert_near(found: &[Sides], wanted: &[Sides]) {
    let is_near = found.iter().flatten().zip(wanted.iter().flatten()).all(|(a, b)| a.abs_diff(*b) <= 1);
    assert!(is_near && found.len() == wanted.len(), "{found:?} is not {wanted:?}");
}

/// Each panel is filled with the fixture colour of its number, counted from `first`.
pub fn comic([width, height]: [u32; 2], ground: [u8; 3], panels: &[Sides], first: usize) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let has = |[left, top, right, foot]: &Sides| {
            (*left..*right).contains(&(100 * x / width)) && (*top..*foot).contains(&(100 * y / height))
        };
        Rgb(panels.iter().position(has).map_or(ground, |panel| colour(first + panel)))
    })
}

pub fn comic_pages(count: usize) -> Files {
    let page = |index: usize| encode(comic([600, 900], WHITE, &LAYOUT, 4 * index), ImageFormat::Png);
    (0..count).map(|index| (format!("{}.png", index + 1), page(index))).collect()
}

fn found_in(picture: RgbImage, is_right_to_left: bool) -> Vec<Sides> {
    riffle::panels::detect(&image::DynamicImage::from(picture).into_rgba8(), is_right_to_left)
        .into_iter()
        .map(sides_of)
        .collect()
}

/// Each page's panels, as the book itself gives them.
pub fn listed(book: &Path) -> Vec<Vec<Sides>> {
    open(book).book.pages.iter().map(|page| page.panels().iter().map(|panel| sides_of(panel.rect)).collect()).collect()
}

fn printed(arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> String {
    String::from_utf8(run(arguments).succeeded().output).unwrap()
}

/// Art in which no two neighbouring pixels need be alike.
fn art(x: u32, y: u32) -> Rgb<u8> {
    let wave = |a: f32, b: f32| (120.0 + 40.0 * (x as f32 / a).sin() * (y as f32 / b).cos()) as u8;
    Rgb([wave(13.0, 29.0), wave(31.0, 17.0), wave(23.0, 11.0)])
}

#[test]
fn panels_are_found_on_any_ground_and_read_either_way() {
    for ground in [WHITE, [0; 3], [238, 224, 180]] {
        let picture = comic([600, 900], ground, &LAYOUT, 1);
        assert_near(&found_in(picture.clone(), false), &LAYOUT);
        assert_near(&found_in(picture, true), &[0, 2, 1, 3].map(|index| LAYOUT[index]));
    }
    let beside_a_tall_one = [[4, 4, 66, 48], [4, 50, 66, 96], [69, 4, 96, 96]];
    assert_near(&found_in(comic([600, 900], WHITE, &beside_a_tall_one, 1), false), &beside_a_tall_one);
    let two_pages = [[3, 4, 47, 49], [3, 51, 47, 96], [53, 4, 97, 49], [53, 51, 97, 96]];
    assert_near(&found_in(comic([900, 640], WHITE, &two_pages, 1), false), &two_pages);
}

#[test]
fn a_thin_slanted_gutter_parts_panels_that_bleed_off_the_page() {
    let is_gutter = |x: u32, y: u32| (0..2).contains(&(y as i32 - 400 - x as i32 / 6));
    let picture = RgbImage::from_fn(600, 900, |x, y| if is_gutter(x, y) { Rgb(WHITE) } else { art(x, y) });
    assert_near(&found_in(picture, false), &[[0, 0, 100, 56], [0, 44, 100, 100]]);
}

#[test]
fn line_art_without_frames_is_parted_at_its_gutters() {
    let mut picture = comic([600, 900], WHITE, &LAYOUT, 1);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        *pixel = Rgb(if pixel.0 != WHITE && (x + y) % 9 < 3 { [0; 3] } else { WHITE });
    }
    assert_near(&found_in(picture, false), &LAYOUT);
}

#[test]
fn a_balloon_over_a_gutter_belongs_whole_to_the_panel_that_has_most_of_it() {
    let mut picture = comic([600, 900], WHITE, &[[5, 4, 95, 49], [5, 51, 95, 96]], 1);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let reach = ((vec2(x as f32, y as f32) - vec2(300.0, 480.0)) / vec2(90.0, 80.0)).length();
        let is_letter = reach < 0.7 && x % 9 < 3 && y % 18 < 10;
        if reach < 1.0 {
            *pixel = Rgb(if reach > 0.97 || is_letter { [0; 3] } else { WHITE });
        }
    }
    assert_near(&found_in(picture, false), &[[5, 4, 95, 49], [5, 44, 95, 96]]);
}

#[test]
fn a_splash_and_a_page_of_text_stay_whole_and_a_page_number_joins_a_panel() {
    assert_near(&found_in(RgbImage::from_fn(600, 900, art), false), &[[0, 0, 100, 100]]);
    let is_print =
        |x: u32, y: u32| (60..540).contains(&x) && (90..810).contains(&y) && y % 18 < 9 && (x + y / 18) % 7 < 3;
    let text = RgbImage::from_fn(600, 900, |x, y| Rgb(if is_print(x, y) { [0; 3] } else { WHITE }));
    assert_near(&found_in(text, false), &[[10, 10, 90, 89]]);
    let numbered = comic([600, 900], WHITE, &[[5, 4, 95, 49], [5, 51, 95, 92], [49, 96, 51, 98]], 1);
    assert_near(&found_in(numbered, false), &[[5, 4, 95, 49], [5, 51, 95, 98]]);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn no_art_is_left_out_of_every_panel(
        size in [1..420_u32, 1..420],
        blocks in prop::collection::vec([0..96_u32, 0..96, 4..45, 4..45], 0..9),
    ) {
        let blocks: Vec<_> = blocks.iter().map(|&[x, y, width, height]| [x, y, (x + width).min(99), (y + height).min(99)]).collect();
        let picture = comic(size, WHITE, &blocks, 1);
        let found = found_in(picture.clone(), false);
        for (x, y, _) in picture.enumerate_pixels().filter(|(.., pixel)| size[0].min(size[1]) >= 140 && pixel.0 != WHITE) {
            let [x, y] = [100 * x / size[0], 100 * y / size[1]];
            prop_assert!(found.iter().any(|&[left, top, right, foot]| left <= x + 1 && x <= right && top <= y + 1 && y <= foot));
        }
    }

    #[test]
    fn corrections_keep_a_panel_and_all_words(steps in prop::collection::vec((0..7_usize, prop::collection::btree_set(0..6_usize, 0..4)), 1..12)) {
        let said = |text: &str| Panel { texts: vec![PanelText { text: text.into(), ..PanelText::default() }], ..Panel::at(Rect::UNIT).unwrap() };
        let mut panels = vec![said("a"), said("b"), said("c")];
        let half = Rect::new(vec2(0.0, 0.0), vec2(1.0, 0.5));
        let edits = [PanelEdit::Draw(half), PanelEdit::Place(half), PanelEdit::Split([half; 2]), PanelEdit::Join, PanelEdit::MoveEarlier, PanelEdit::MoveLater, PanelEdit::Remove];
        for (edit, mut selection) in steps {
            edits[edit].apply(&mut panels, &mut selection);
            prop_assert!(selection.iter().all(|&index| index < panels.len()));
            prop_assert_eq!(panels.iter().flat_map(Panel::words).count(), 3);
        }
    }
}

#[test]
fn the_command_lists_every_pages_panels_by_its_href() {
    let scratch = Scratch::new();
    let mut files = comic_pages(1);
    files.extend([
        ("2 blank.png".into(), encode(comic([60, 90], WHITE, &[], 0), ImageFormat::Png)),
        text("3.png", "torn"),
    ]);
    let book = scratch.folder("book", &files);
    let document: Value = serde_json::from_str(&printed(&[&"panels", &book, &"--rtl"])).unwrap();
    let nodes = document["guided"].as_array().unwrap();
    assert!(nodes.iter().all(|node| node["role"] == json!(["panel"])));
    let references: Vec<_> = nodes.iter().map(|node| node["imgref"].as_str().unwrap()).collect();
    assert!(references[1].starts_with("1.png#xywh=percent:47.") && references[2].starts_with("1.png#xywh=percent:4."));
    assert_eq!(references[4..], ["2%20blank.png#xywh=percent:0,0,100,100", "3.png#xywh=percent:0,0,100,100"]);

    let output = scratch.file("panels.json", "mine");
    run(&[&"panels", &book, &"-o", &output]).failed_with(&["already exists"]);
    run(&[&"panels", &book, &"-o", &output, &"--force"]).succeeded();
    assert!(json_in(&output)["guided"][0]["imgref"].as_str().unwrap().starts_with("book/1.png#"));
}

/// A book of two pages, whose publisher gives the first two panels with words.
pub fn guided_book(scratch: &Scratch) -> std::path::PathBuf {
    let manifest = json!({
        "metadata": {"title": "Herons"},
        "links": [{"href": "guide/guided.json", "type": "application/guided-navigation+json"}],
        "readingOrder": [{"href": "1.png"}, {"href": "2.png"}],
    });
    let guided = json!({"guided": [{"role": ["sequence"], "children": [
        {"role": ["panel"], "imgref": "../1.png#xywh=percent:5,64,90,32", "description": {"text": "A heron waits."}},
        {"role": ["panel"], "imgref": "../1.png#xywh=30,36,540,234", "children": [{"role": ["speechBubble"], "text": {"plain": "Not yet!"}}]},
    ]}]});
    let documents =
        [text("manifest.json", &manifest.to_string()), text("guide/guided.json", &format!("\u{FEFF}{guided}"))];
    scratch.folder("book", &[comic_pages(2), documents.into()].concat())
}

#[test]
fn a_guided_navigation_document_gives_panels_and_words_and_is_packed() {
    let scratch = Scratch::new();
    let book = guided_book(&scratch);
    let (package, exported) = (scratch.path("book.cbz"), scratch.path("elsewhere.json"));
    run(&[&"pack", &book, &"-o", &package]).succeeded();
    run(&[&"manifest", &book, &"-o", &exported]).succeeded();
    for path in [&book, &package, &exported, &book.join("manifest.json")] {
        assert_eq!(listed(path), [vec![LAYOUT[3], LAYOUT[0]], vec![]]);
        assert_eq!(printed(&[&"text", path, &"1"]), "A heron waits.\n\nNot yet!\n");
        assert_eq!(problems(&open(path)), []);
    }
    assert_eq!(printed(&[&"panels", &book]).matches("imgref").count(), 2 + 4);

    scratch.file("book/guide/guided.json", "{\"guided\": [");
    assert_eq!(problems(&open(&book)), [(ProblemKind::Damaged, "guide/guided.json".into())]);
}

#[test]
fn acbf_frames_and_balloons_are_read() {
    let acbf = r#"<?xml version="1.0"?><ACBF xmlns="http://www.acbf.info/xml/acbf/1.1"><body><page><image href="2.png"/>
        <text-layer lang="en"><text-area points="60,600 200,600 200,700"><p>Not <strong>yet</strong></p><p>now.</p></text-area></text-layer>
        <text-layer lang="de"><text-area points="60,600 200,700"><p>Noch nicht</p></text-area></text-layer>
        <frame points="30,36 570,36 570,270 30,200"/><frame points="30,576 570,864"/></page></body></ACBF>"#;
    let scratch = Scratch::new();
    let book = scratch.file("a.cbz", zip(&[comic_pages(2), vec![text("a.acbf", acbf)]].concat()));
    assert_eq!((listed(&book), problems(&open(&book))), (vec![vec![], vec![LAYOUT[0], LAYOUT[3]]], vec![]));
    assert_eq!(open(&book).book.pages[1].panels()[1].texts[0].text, "Not yet now.");
}

#[test]
fn an_epubs_regions_and_kindles_are_read() {
    let package = r#"<package><meta property="rendition:layout">pre-paginated</meta><item id="a" href="a.xhtml"/>
        <item id="b" href="b.xhtml"/><item href="r.xhtml" properties="data-nav"/><itemref idref="a"/><itemref idref="b"/></package>"#;
    let regions = r#"<nav epub:type="region-based"><ol><li epub:type="panel-group"><a href="a.xhtml#xywh=percent:0,0,100,99"/><ol>
        <li epub:type="panel"><a href="a.xhtml#xywh=10,20,80,60">Dawn</a><ol><li epub:type="balloon"><a href="a.xhtml#xywh=percent:20,20,9,9">Hush</a></li></ol></li>
        <li epub:type="panel"><a href="a.xhtml#xyn=percent:10,50,90,55,80,90"/></li></ol></li></ol></nav>"#;
    let style = "img { width: 100% } div { position: absolute; left: 0; width: 50%; height: 40% } #b { top: 60% } a { display: block; height: 100% }";
    let links = r#"<div id="b"><a data-app-amzn-magnify='{"ordinal": 2}'/></div><div style="top: 10%"><a data-app-amzn-magnify='{"ordinal": 1}'/></div>"#;
    let page = |picture: &str, links: &str| {
        format!(
            r#"<html><meta name="viewport" content="width=100, height=200"/><style>{style}</style><body><img src="{picture}"/>{links}</body></html>"#
        )
    };
    let mut files = vec![
        text("OPS/a.xhtml", &page("a.png", "")),
        text("OPS/b.xhtml", &page("b.png", links)),
        text("OPS/r.xhtml", regions),
    ];
    files.extend(["OPS/a.png", "OPS/b.png"].map(|name| (name.into(), flat(0, 200, 400))));
    let scratch = Scratch::new();
    let book = scratch.file("a.epub", epub(package, files));
    let of_kindle = vec![[0, 10, 50, 50], [0, 60, 50, 100]];
    assert_eq!(listed(&book), [vec![[10, 10, 90, 40], [10, 50, 90, 90]], of_kindle.clone()]);
    assert_eq!(printed(&[&"text", &book, &"1"]), "Dawn\n\nHush\n");

    let kindle = crate::shops::kindle(page("kindle:embed:0001", links).as_bytes(), 1, 1, &[(122, b"true")]);
    assert_eq!(listed(&scratch.file("a.azw3", kindle)), [of_kindle]);
}

#[test]
fn a_damaged_file_of_corrections_stays_linked_and_is_set_aside_rather_than_replaced() {
    use riffle::export::{self, Depth, Overwrite, Target};
    let manifest = json!({
        "links": [{"href": "manifest.panels.json", "type": "application/guided-navigation+json"}],
        "readingOrder": [{"href": "1.png"}],
    });
    let damaged = r#"{"guided": [{"role": ["panel"], "imgref": "1.png#xywh=percent:0,0,50,50"}"#;
    let scratch = Scratch::new();
    let files = vec![text("manifest.json", &manifest.to_string()), text("manifest.panels.json", damaged)];
    let folder = scratch.folder("book", &[numbered(1), files].concat());
    let save = |corrections: &[Rect]| {
        let source = open(&folder);
        let mut book = source.book.clone();
        book.pages[0].own_panels = corrections.iter().copied().filter_map(Panel::at).collect();
        let overwrite = Overwrite::IfStill(source.manifest.as_ref().unwrap().hash);
        let target = Target::new(&folder.join("manifest.json"), &source, overwrite).unwrap();
        export::describe(&source, book, Some(&target), Depth::Hash, &Default::default())
            .unwrap()
            .write(&target)
            .unwrap();
    };
    save(&[]);
    assert_eq!(problems(&open(&folder)), [(ProblemKind::Damaged, "manifest.panels.json".into())]);
    save(&[Rect::UNIT]);
    assert_eq!(std::fs::read_to_string(folder.join("manifest.panels.damaged-1.json")).unwrap(), damaged);
    assert_eq!(listed(&folder), [[[0, 0, 100, 100]]]);
}
