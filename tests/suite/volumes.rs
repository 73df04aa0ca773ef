//! Archives in several files, archives without a directory, and names in legacy code pages.

use std::fs;

use image::{ImageFormat, Rgb, RgbImage};
use rars::ArchiveVersion;
use riffle::book::{ProblemKind, Role};
use riffle::source::{self, Opened, Options};

use crate::archives::tar;
use crate::fixtures::*;

/// Pages of noise, each some 30 kB, with their colour in the corner.
fn bulky(count: usize) -> Files {
    let mut luck = fastrand::Rng::with_seed(3);
    let mut page = |index| {
        RgbImage::from_fn(100, 100, |x, y| Rgb(if x + y == 0 { colour(index) } else { [0; 3].map(|_| luck.u8(..)) }))
    };
    (0..count).map(|index| (format!("{index}.png"), encode(page(index), ImageFormat::Png))).collect()
}

#[track_caller]
fn assert_is_whole(path: &std::path::Path, pages: usize) {
    let book = open(path);
    let corners: Vec<_> = (0..book.book.pages.len()).map(|index| pixels(&book, index).unwrap()[(0, 0)].0).collect();
    assert_eq!((corners, problems(&book)), ((0..pages).map(colour).collect(), vec![]), "{}", path.display());
}

#[test]
fn a_rar_set_opens_by_any_volume_and_names_a_missing_one() {
    for is_solid in [false, true] {
        let scratch = Scratch::new();
        let mut builder = rars::Builder::new(ArchiveVersion::Rar50).solid(is_solid).volume_size(Some(50_000));
        for (name, bytes) in bulky(5) {
            builder.add_bytes(name.into(), bytes, None, None).unwrap();
        }
        let volumes = builder.build_volumes(None).unwrap();
        assert_eq!(volumes.len(), 4);
        for (index, volume) in volumes.iter().enumerate() {
            scratch.file(format!("new/Tale.part{}.rar", index + 1), volume);
            scratch.file(format!("old/Tale.{}", ["rar", "r00", "r01", "r02"][index]), volume);
        }
        for name in ["new/Tale.part1.rar", "new/Tale.part3.rar", "old/Tale.rar", "old/Tale.r02"] {
            assert_is_whole(&scratch.path(name), 5);
        }
        assert_eq!(open(&scratch.path("new/Tale.part2.rar")).book.metadata.title, "Tale");
        let Ok(Opened::Collection(shelf)) = source::open(&scratch.path("new"), &Options::default()) else { panic!() };
        assert_eq!(shelf.books, [scratch.path("new/Tale.part1.rar")]);

        for number in [4, 2] {
            fs::remove_file(scratch.path(format!("new/Tale.part{number}.rar"))).unwrap();
            let book = scratch.path("new/Tale.part1.rar");
            run(&[&"check", &book]).failed_with(&[&format!("volume {number} is missing")]);
            assert_eq!(pixels(&open(&book), 0).unwrap()[(0, 0)].0, colour(0));
        }
    }
}

#[test]
fn whole_archives_that_are_named_as_parts_stay_books_of_their_own() {
    let scratch = Scratch::new();
    for part in 1..=2 {
        scratch.file(
            format!("Tale.part{part}.rar"),
            crate::archives::rar(&numbered(part), ArchiveVersion::Rar50, false, None),
        );
    }
    assert_is_whole(&scratch.path("Tale.part2.rar"), 2);
    assert_eq!(source::books_in(&scratch.path("")).len(), 2);
}

#[test]
fn split_7z_and_zip_open_by_any_part_and_are_refused_without_one() {
    let scratch = Scratch::new();
    scratch.folder("pages", &bulky(6));
    scratch.tool("7z a -v64k a.7z pages");
    scratch.tool("7z a -v64k -tzip -mm=PPMd b.zip pages");
    scratch.tool("zip -qr -s 64k c.zip pages");
    for name in ["a.7z.001", "a.7z.002", "b.zip.003", "c.zip", "c.z01", "c.z02"] {
        assert_is_whole(&scratch.path(name), 6);
    }
    assert_eq!(open(&scratch.path("a.7z.002")).book.metadata.title, "a");
    run(&[&"page", &scratch.path("c.zip"), &"1", &"-o", &scratch.path("c.z01"), &"--force"]).failed_with(&["c.z01"]);
    for (removed, opened, part) in
        [("a.7z.003", "a.7z.001", 3), ("b.zip.002", "b.zip.001", 2), ("c.z02", "c.zip", 2), ("c.z01", "c.zip", 1)]
    {
        fs::remove_file(scratch.path(removed)).unwrap();
        run(&[&"check", &scratch.path(opened)]).failed_with(&["split", &format!("part {part} is missing")]);
    }
}

#[test]
fn a_zip_without_its_directory_shows_its_whole_pages_and_is_not_sound() {
    let scratch = Scratch::new();
    let files = bulky(3);
    scratch.folder("", &files);
    // This one gives each entry's size only after its data.
    scratch.tool("zip -q -fd streamed.zip 0.png 1.png 2.png");
    for whole in
        [zip(&files), zip_with(&files, stored().large_file(true)), fs::read(scratch.path("streamed.zip")).unwrap()]
    {
        let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        for (length, pages, cause) in
            [(directory, 3, "its directory is missing"), (directory - 999, 2, "ends within 2.png")]
        {
            let path = scratch.file("cut.cbz", &whole[..length]);
            let book = open(&path);
            assert_eq!((names(&book).len(), pixels(&book, pages - 1).unwrap()[(0, 0)].0), (pages, colour(pages - 1)));
            run(&[&"check", &path]).failed_with(&[cause]);
        }
    }
}

#[test]
fn no_damage_to_a_7z_is_told_as_a_rust_value() {
    let scratch = Scratch::new();
    let whole = crate::archives::sevenz(&bulky(2), false, None);
    for at in [7, 9, 14, 25, 40, 20_000, whole.len() - 60, whole.len() - 3] {
        let mut archive = whole.clone();
        archive[at] ^= 0x55;
        let errors = run(&[&"check", &scratch.file("a.cb7", archive)]).errors;
        let is_camel_case = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let words = errors.replace(&*scratch.path("").to_string_lossy(), "");
        assert!(!words.contains('{') && !words.as_bytes().windows(2).any(is_camel_case), "{words}");
    }
}

/// A tar, since that takes any bytes as a name.
fn in_code_page(encoding: &'static encoding_rs::Encoding, names: &[&str]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (index, name) in names.iter().enumerate().rev() {
        let page = flat(index, 9, 9);
        let mut header = tar::Header::new_gnu();
        header.set_size(page.len() as u64);
        archive.append_data(&mut header, riffle::book::path_from_bytes(&encoding.encode(name).0), &page[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

const JAPANESE: [&str; 3] = ["表の第２話/1.png", "表の第９話/1.png", "表の第１０話/1.png"];

#[test]
fn names_in_a_legacy_code_page_read_and_sort_rightly() {
    for (encoding, expected) in [
        (encoding_rs::SHIFT_JIS, JAPANESE),
        (encoding_rs::GBK, ["漫画第二话/1.png", "漫画第九话/1.png", "漫画第十话/1.png"]),
        (encoding_rs::EUC_KR, ["만화 2화/1.png", "만화 9화/1.png", "만화 10화/1.png"]),
        (encoding_rs::IBM866, ["Глава 2/1.png", "Глава 9/1.png", "Глава 10/1.png"]),
    ] {
        assert_eq!(names(&open(&Scratch::new().file("a.cbt", in_code_page(encoding, &expected)))), expected);
    }
}

#[test]
fn what_was_stored_under_a_names_legacy_bytes_still_finds_its_page() {
    let scratch = Scratch::new();
    let chapter = in_code_page(encoding_rs::SHIFT_JIS, &JAPANESE);
    let href = |index: usize| riffle::book::Name::from_entry(&encoding_rs::SHIFT_JIS.encode(JAPANESE[index]).0).href();
    for (archive, prefix) in [(chapter.clone(), ""), (tar(&vec![("in.cbt".into(), chapter)], Vec::new()), "in.cbt/")] {
        let path = scratch.file("a.cbt", archive);
        let found =
            riffle::session::find_page(&open(&path).book, &format!("{prefix}{}", href(2)), None, Default::default());
        assert_eq!(found.map(|position| position.0), Some(2));

        let links = [2, 0, 1].map(|index| serde_json::json!({"href": format!("{prefix}{}", href(index))}));
        let manifest = serde_json::json!({"metadata": {"urn:riffle:container": "a.cbt"}, "readingOrder": links});
        let book = open(&scratch.file("old.json", manifest.to_string()));
        assert_eq!(
            (names(&book), problems(&book)),
            ([2, 0, 1].map(|index| format!("{prefix}{}", JAPANESE[index])).into(), vec![])
        );
    }
}

#[test]
fn caches_and_bins_are_no_pages_and_a_named_cover_comes_first_without_shifting_comicinfo() {
    let mut files =
        named(&["1.png", "2.png", "3.png", "cover.png", "cache/thumbs/1.png", "#recycle/1.png", "cache/1.png"]);
    let info = r#"<ComicInfo><Translator>Ann</Translator><Tags>a, b</Tags><GTIN>978</GTIN><StoryArcNumber>2</StoryArcNumber>
        <Pages><Page Image="0" Type="FrontCover"/><Page Image="1" Type="Deleted"/></Pages></ComicInfo>"#;
    files.push(text("ComicInfo.xml", info));
    let scratch = Scratch::new();
    let path = scratch.folder("book", &files);
    let book = open(&path);
    assert_eq!(names(&book), ["cover.png", "1.png", "3.png", "cache/1.png"]);
    assert_eq!(
        (book.book.cover().unwrap().name.to_string(), problems(&book)),
        ("cover.png".into(), vec![(ProblemKind::NotAPage, "2.png".into())])
    );

    run(&[&"pack", &path, &"-o", &scratch.path("out.cbz")]).succeeded();
    let packed = String::from_utf8(open(&scratch.path("out.cbz")).comicinfo().into()).unwrap();
    assert!(
        ["<Translator>Ann<", "<Tags>a, b<", "<GTIN>978<", "<StoryArcNumber>2<"]
            .iter()
            .all(|field| packed.contains(field)),
        "{packed}"
    );
}

#[test]
fn the_thumbnailer_gets_the_marked_cover() {
    let scratch = Scratch::new();
    let info = text("ComicInfo.xml", r#"<ComicInfo><Pages><Page Image="2" Type="FrontCover"/></Pages></ComicInfo>"#);
    let book = scratch.file("a.cbz", zip(&[numbered(3), vec![info]].concat()));
    run(&[&"page", &book, &"cover", &"-o", &scratch.path("out.png")]).succeeded();
    assert_eq!(image::open(scratch.path("out.png")).unwrap().into_rgb8()[(0, 0)].0, colour(2));
}

#[test]
fn comicbookinfo_and_metroninfo_are_read_and_packed() {
    let scratch = Scratch::new();
    let mut commented = zip::ZipWriter::new_append(std::io::Cursor::new(zip(&numbered(1)))).unwrap();
    commented.set_comment(include_str!("../fuzz/seeds/tags/comment.json")).unwrap();
    let metron = text("MetronInfo.xml", include_str!("../fuzz/seeds/tags/MetronInfo.xml"));
    for archive in [commented.finish().unwrap().into_inner(), zip(&[numbered(1), vec![metron]].concat())] {
        let path = scratch.file("a.cbz", archive);
        let book = open(&path);
        let metadata = &book.book.metadata;
        assert_eq!(
            (&*metadata.title, &*metadata.series, metadata.number, metadata.year()),
            ("<Herons>", "Mill", Some(3.0), Some(1999))
        );
        assert!(
            metadata.people(Role::Inker) == ["Ann"]
                && metadata.people(Role::Publisher) == ["Weir"]
                && problems(&book).is_empty()
        );
        run(&[&"pack", &path, &"-o", &scratch.path("out.cbz"), &"--force"]).succeeded();
        assert!(String::from_utf8_lossy(open(&scratch.path("out.cbz")).comicinfo()).contains("<Year>1999<"));
    }
}

#[test]
fn a_name_with_a_comma_is_one_person_where_that_can_be_told() {
    let writer = |names: &str| text("ComicInfo.xml", &format!("<ComicInfo><Writer>{names}</Writer></ComicInfo>"));
    let credit = "<Credit><Creator>Heron, Ann</Creator><Roles><Role>Writer</Role></Roles></Credit>";
    for (file, people) in [
        (writer("Heron, Ann; Egret, Bo"), &["Heron, Ann", "Egret, Bo"][..]),
        (writer("Ann Heron, Jr., Bo Egret"), &["Ann Heron Jr.", "Bo Egret"]),
        (writer("Heron, Egret"), &["Heron", "Egret"]),
        (text("MetronInfo.xml", &format!("<MetronInfo><Credits>{credit}</Credits></MetronInfo>")), &["Heron, Ann"]),
    ] {
        let book = open(&Scratch::new().file("a.cbz", zip(&[numbered(1), vec![file]].concat())));
        assert_eq!(book.book.metadata.people(Role::Author), people);
    }
}
