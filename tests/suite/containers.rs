//! Folders, archives, PDFs and EPUBs as people have them.

use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use image::{ImageFormat, Rgb, RgbImage};
use rars::ArchiveVersion;
use riffle::book::{Direction, ProblemKind, Role, Side};
use riffle::source::{self, Error, Extent, Options};

use crate::archives::{epub, rar, sevenz, tar};
use crate::fixtures::*;

#[test]
fn every_archive_gives_the_same_book_whatever_it_is_called() {
    let mut files =
        named(&["b/1.png", "b/2.png", "b/ch 2/1.png", "b/ch 10/1.png", "__MACOSX/b/._1.png", "b/.hidden.png"]);
    files
        .extend([text("b/notes.txt", "hello"), text("b/ComicInfo.xml", "<ComicInfo><Title>Found</Title></ComicInfo>")]);
    files.reverse();
    let backslashed = files.iter().map(|(name, bytes)| (name.replace('/', "\\"), bytes.clone())).collect();
    let archives = [
        zip(&files),
        zip(&backslashed),
        zip_with(&files, stored().large_file(true)),
        rar(&files, ArchiveVersion::Rar40, false, None),
        rar(&files, ArchiveVersion::Rar40, true, None),
        rar(&files, ArchiveVersion::Rar50, false, None),
        rar(&files, ArchiveVersion::Rar50, true, None),
        sevenz(&files, false, None),
        sevenz(&files, true, None),
        tar(&files, Vec::new()),
        tar(&files, flate2::write::GzEncoder::new(Vec::new(), Default::default())).finish().unwrap(),
        tar(&files, bzip2::write::BzEncoder::new(Vec::new(), Default::default())).finish().unwrap(),
        tar(&files, lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1)).unwrap())
            .finish()
            .unwrap(),
    ];
    for (kind, archive) in archives.iter().enumerate() {
        let volume = open(&Scratch::new().file("misnamed.cbr", archive));
        assert_eq!(names(&volume), ["b/1.png", "b/2.png", "b/ch 2/1.png", "b/ch 10/1.png"], "archive {kind}");
        assert_eq!(
            (chapters(&volume), volume.book.metadata.title.as_str()),
            (vec![(2, 0, "ch 2"), (3, 0, "ch 10")], "Found")
        );
        for index in 0..4 {
            assert_eq!(pixels(&volume, index).unwrap()[(0, 0)].0, colour(index), "archive {kind}");
        }
    }
}

#[test]
fn archives_inside_an_archive_are_chapters_and_show_their_first_pages_early() {
    let inner = vec![
        ("Two.cb7".into(), sevenz(&numbered(2), true, None)),
        ("One.cbz".into(), zip(&named(&["x/1.png"]))),
        text("Z.cbr", "broken"),
    ];
    let scratch = Scratch::new();
    let book = scratch.file("all.zip", zip(&inner));
    for (extent, pages) in [(Extent::Cover, 1), (Extent::Pages(1), 1), (Extent::Pages(2), 3)] {
        let start = source::open(&book, &Options { extent, ..Options::default() }).unwrap().into_book().unwrap();
        assert_eq!((start.book.pages.len(), start.is_whole()), (pages, false));
    }
    let volume = open(&book);
    assert_eq!(names(&volume), ["One.cbz/x/1.png", "Two.cb7/1.png", "Two.cb7/2.png", "Z.cbr"]);
    assert_eq!(chapters(&volume), [(0, 0, "One"), (1, 0, "Two")]);
    assert!(pixels(&volume, 2).unwrap()[(0, 0)].0 == colour(1) && pixels(&volume, 3).is_err());
}

#[test]
fn locked_books_need_the_right_password() {
    let files = numbered(3);
    let password = Some("sésame");
    let solid = [rar(&files, ArchiveVersion::Rar50, true, password), sevenz(&files, true, password)];
    for archive in
        [locked_zip(&files, "sésame"), rar(&files, ArchiveVersion::Rar40, false, password)].into_iter().chain(solid)
    {
        let scratch = Scratch::new();
        let book = scratch.file("locked.cbz", archive);
        run(&[&"check", &book]).failed_with(&["locked.cbz", "a password is needed", "RIFFLE_PASSWORD"]);
        finish(program(&[&"check", &book]).env("RIFFLE_PASSWORD", "open")).failed_with(&["the password is wrong"]);
        finish(program(&[&"check", &book]).env("RIFFLE_PASSWORD", "sésame")).succeeded();
    }
}

#[test]
fn a_bad_checksum_costs_that_page_alone() {
    let files = numbered(3);
    let mut plain_rar = rars::Builder::new(ArchiveVersion::Rar50).store(true);
    for (name, bytes) in files.iter() {
        plain_rar.add_bytes(name.clone().into(), bytes.clone(), None, None).unwrap();
    }
    for mut archive in [zip_with(&files, stored()), plain_rar.to_bytes().unwrap()] {
        let start = archive.windows(files[1].1.len()).position(|window| window == files[1].1).unwrap();
        archive[start + 60] ^= 1;
        let volume = open(&Scratch::new().file("book.cbz", archive));
        assert_eq!([0, 1, 2].map(|index| pixels(&volume, index).is_ok()), [true, false, true]);
    }
}

#[test]
fn a_bad_checksum_is_found_in_a_tiff_that_is_read_page_by_page() {
    let scratch = Scratch::new();
    let mut archive = zip_with(&vec![("scan.tif".into(), tiff_of(2))], stored());
    let samples = archive.windows(16).position(|window| window == [9; 16]).unwrap();
    archive[samples] ^= 1;
    let book = scratch.file("book.cbz", archive);
    run(&[&"check", &book]).failed_with(&["checksum"]);
    run(&[&"pack", &book, &"-o", &scratch.path("out.cbz")]).failed_with(&["checksum"]);
}

#[test]
fn a_tar_that_is_damaged_between_its_pages_shows_the_first_but_is_neither_sound_nor_packed() {
    let scratch = Scratch::new();
    let plain = tar(&numbered(6), Vec::new());
    let fourth = plain.windows(5).position(|name| name == b"4.png").unwrap();
    let gzip = |bytes: &[u8], is_finished| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(bytes).and_then(|()| encoder.flush()).unwrap();
        if is_finished { encoder.finish().unwrap() } else { encoder.get_ref().clone() }
    };
    let flipped = |mut bytes: Vec<u8>, at: usize| {
        bytes[at] ^= 1;
        bytes
    };
    let whole = gzip(&plain, true);
    let in_zip = |bytes| zip(&vec![("in.cbt".into(), bytes)]);
    let zeroed = [&plain[..fourth], &[0; 512], &plain[fourth + 512..]].concat();
    let damaged = [
        (flipped(plain.clone(), fourth), 3),
        (plain[..fourth + 520].into(), 4),
        (plain[..fourth].into(), 3),
        (zeroed.clone(), 3),
        (gzip(&zeroed, true), 3),
        (gzip(&plain[..fourth], false), 3),
        (flipped(whole.clone(), whole.len() - 8), 6),
        (in_zip(flipped(plain.clone(), fourth)), 3),
    ];
    for (archive, pages) in damaged {
        let book = scratch.file("book.cbt", archive);
        assert_eq!(names(&open(&book)).len(), pages);
        run(&[&"check", &book]).failed_with(&["cut short or damaged"]);
        run(&[&"pack", &book, &"-o", &scratch.path("out.cbz")]).failed_with(&["cut short or damaged"]);
    }
    let bzip2 = tar(&numbered(2), bzip2::write::BzEncoder::new(Vec::new(), Default::default())).finish().unwrap();
    for sound in [whole, bzip2] {
        run(&[&"check", &scratch.file("padded.cbt", [sound, vec![0; 700]].concat())]).succeeded();
    }
}

#[test]
fn a_page_that_an_archive_stores_as_a_link_is_a_page() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(2));
    std::fs::hard_link(book.join("2.png"), book.join("3.png")).unwrap();
    for (to, name) in [("1.png", "4.png"), ("/1.png", "5.png")].iter() {
        symlink(to, book.join(name)).unwrap();
    }
    scratch.tool("tar cf plain.cbt book");
    scratch.tool("tar czf solid.cbt book");
    let mut zip = zip::ZipWriter::new_append(Cursor::new(zip(&numbered(2)))).unwrap();
    let mut rar = rars::Builder::new(ArchiveVersion::Rar50).solid(true);
    for (name, bytes) in numbered(2) {
        rar.add_bytes(name.into(), bytes, None, None).unwrap();
    }
    for (name, target) in [("3.png", "6.png"), ("4.png", "./1.png"), ("5.png", "5.png"), ("6.png", "2.png")] {
        zip.add_symlink(name, target, stored()).unwrap();
        rar.add_unix_symlink(name.into(), target.into(), false, None, None).unwrap();
    }
    scratch.file("book.cbz", zip.finish().unwrap().into_inner());
    scratch.file("book.cbr", rar.to_bytes().unwrap());
    for archive in ["plain.cbt", "solid.cbt", "book.cbz", "book.cbr"] {
        let volume = open(&scratch.path(archive));
        let shown = [0, 1, 2, 3, 4].map(|index| pixels(&volume, index).ok().map(|page| page[(0, 0)].0));
        assert_eq!(shown, [Some(0), Some(1), Some(1), Some(0), None].map(|page| page.map(colour)), "{archive}");
    }
}

#[test]
fn a_zipped_folder_keeps_its_arrangement_and_a_manifest_of_the_zip_overrules_that() {
    let own = r#"{"readingOrder": [{"href": "p/3.png"}, {"href": "p/1.png"}, {"href": "p/3.png"}, {"href": "gone.png"}],
        "toc": [{"href": "p/1.png", "title": "End"}], "resources": [{"href": "p/2.png"}]}"#;
    let scratch = Scratch::new();
    let files = named(&["b/p/1.png", "b/p/2.png", "b/p/3.png"]);
    let book = scratch.file("b.cbz", zip(&[files, vec![text("b/manifest.json", own)]].concat()));
    let volume = open(&book);
    let arranged = ["b/p/3.png", "b/p/1.png", "b/p/3.png", "b/gone.png"];
    assert!(names(&volume) == arranged && chapters(&volume) == [(1, 0, "End")]);
    run(&[&"manifest", &book, &"-o", &scratch.path("again.json")]).succeeded();
    assert_eq!(names(&open(&scratch.path("again.json"))), arranged);

    let outer = r#"{"metadata": {"urn:riffle:container": "b.cbz"},
        "readingOrder": [{"href": "b/p/1.png"}, {"href": "b/p/2.png"}, {"href": "b/p/3.png"}]}"#;
    run(&[&"check", &scratch.file("outer.json", outer)]).succeeded();
}

#[test]
fn a_fixed_layout_epub_opens_and_a_reflowable_one_is_refused() {
    let package = r#"<package><metadata><dc:title>Tale</dc:title><dc:creator>A &amp; B</dc:creator></metadata><manifest>
        <item id="a" href="z%20z.png" media-type="image/png"/><item id="b" href="t/b.xhtml" media-type="application/xhtml+xml"/>
        <item id="c" href="c.svg" media-type="image/svg+xml"/><item id="d" href="d.xhtml" media-type="application/xhtml+xml"/>
        <item id="n" href="nav.xhtml" properties="nav"/></manifest><spine page-progression-direction="rtl">SPINE</spine></package>"#;
    let mut files = named(&["OPS/z z.png", "OPS/b.png", "OPS/a.png"]);
    files.extend([
        text("OPS/t/b.xhtml", r#"<html><body>&nbsp;<img src="../b.png"></body></html>"#),
        text("OPS/c.svg", r#"<svg><image xlink:href="a.png"/></svg>"#),
        text("OPS/d.xhtml", "<html><body><p>Only words.</p></body></html>"),
        text("OPS/nav.xhtml", r#"<nav><ol><li><a href="t/b.xhtml#top"><b>One</b></a><ol><li><a href="c.svg">Half</a></li></ol></li></ol></nav>"#),
    ]);
    let spine = r#"<itemref idref="a"/><itemref idref="b" properties="page-spread-right"/><itemref idref="c"/><itemref idref="d"/>"#;
    let scratch = Scratch::new();
    let volume = open(&scratch.file("fixed.epub", epub(&package.replace("SPINE", spine), files.clone())));
    assert_eq!(names(&volume), ["OPS/z z.png", "OPS/b.png", "OPS/a.png", "OPS/d.xhtml"]);
    assert_eq!(
        (chapters(&volume), volume.book.pages[1].side),
        (vec![(1, 0, "One"), (2, 1, "Half")], Some(Side::Right))
    );
    assert_eq!(
        (volume.book.metadata.direction, volume.book.metadata.people(Role::Author)),
        (Direction::RightToLeft, &["A & B".to_owned()][..])
    );
    assert!(matches!(pixels(&volume, 3), Err(Error::TextPage)));
    run(&[&"check", &scratch.file("novel.epub", epub(&package.replace("SPINE", r#"<itemref idref="d"/>"#), files))])
        .failed_with(&["reflowable"]);
}

#[test]
fn comicinfo_is_read_as_people_write_it_and_never_stops_a_book() {
    let info = r#"<?xml version="1.0"?><ComicInfo><Writer>Ann, Bo</Writer><series> Tom & Jo </series><Number>07</Number><Year>soon</Year>
        <LanguageISO>ja_JP</LanguageISO><Manga>YesAndRightToLeft</Manga><Pages><Page Image="1" Type="FrontCover" ImageWidth="9999"/>
        <Page Image="2" DoublePage="True"/><Page Image="99" DoublePage="true"/></Pages></ComicInfo>"#;
    let utf16 = format!("\u{FEFF}{info}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let manifest_with = |bytes| {
        manifest_of(
            &Scratch::new().folder("b", &[("comicinfo.XML".into(), bytes)].into_iter().chain(numbered(3)).collect()),
        )
    };
    for manifest in [info.into(), utf16].map(manifest_with) {
        let metadata = &manifest["metadata"];
        let pages = &manifest["readingOrder"];
        assert!(
            metadata["title"] == "Tom & Jo 07"
                && metadata["author"][1] == "Bo"
                && metadata["belongsTo"]["series"]["position"] == 7,
            "{metadata}"
        );
        assert!(metadata["language"] == "ja-JP" && metadata["readingProgression"] == "rtl");
        assert!(pages[1]["rel"] == "cover" && pages[1]["width"] == 70 && pages[2]["properties"]["page"] == "center");
    }
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><ComicInfo><Title>\xC9t\xE9</Title></ComicInfo>";
    assert_eq!(manifest_with(latin.into())["metadata"]["title"], "Été");
    assert_eq!(manifest_with(b"<\xFF\0<<".into())["metadata"]["title"], "b");
}

#[test]
fn loops_pipes_odd_names_and_vanishing_files_are_ordinary() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &named(&["1.png", "no extension", "sub/3.png"]));
    scratch.file(book.join(std::ffi::OsStr::from_bytes(b"2 \xE9.png")), flat(0, 7, 7));
    [("..", "up"), (".", "sub/again"), ("gone", "4.png"), ("/dev/zero", "5.png")]
        .iter()
        .for_each(|(to, name)| symlink(to, book.join(name)).unwrap());
    assert!(std::process::Command::new("mkfifo").arg(book.join("6.png")).status().unwrap().success());
    assert_eq!(hrefs(&manifest_of(&book)), ["1.png", "2%20%E9.png", "4.png", "no%20extension", "sub/3.png"]);
    run(&[&"check", &book.join("6.png")]).failed_with(&["not a regular file"]);

    let volume = open(&book.join("1.png"));
    assert_eq!(names(&volume).len(), 4, "an image opens its folder without the subfolders");
    std::fs::remove_file(book.join("1.png")).unwrap();
    assert!(matches!(pixels(&volume, 0), Err(Error::Missing)) && pixels(&volume, 1).is_ok());
}

#[test]
fn deflate64_and_a_locked_pdf_open() {
    let scratch = Scratch::new();
    scratch.file("1.bmp", encode(RgbImage::from_pixel(300, 300, Rgb(colour(0))), ImageFormat::Bmp));
    scratch.tool("7z a -tzip -mm=Deflate64 book.cbz 1.bmp");
    assert_eq!(pixels(&open(&scratch.path("book.cbz")), 0).unwrap()[(9, 9)].0, colour(0));

    scratch.file("plain.pdf", scan_and_drawing(&encode(RgbImage::new(10, 20), ImageFormat::Jpeg), [10, 20]));
    scratch.tool("qpdf --no-warn --warning-exit-0 --encrypt secret owner 256 -- plain.pdf locked.pdf");
    let book = scratch.path("locked.pdf");
    run(&[&"check", &book]).failed_with(&["a password is needed"]);
    finish(program(&[&"check", &book]).env("RIFFLE_PASSWORD", "secret")).succeeded();
}

#[test]
fn an_archive_leaves_its_chapters_in_their_own_order() {
    let package = r#"<package><item id="a" href="1.png" media-type="image/png"/>
        <item id="b" href="cover.png" media-type="image/png"/><itemref idref="a"/><itemref idref="b"/></package>"#;
    let chapters = vec![
        ("a.epub".into(), epub(package, named(&["OPS/1.png", "OPS/cover.png"]))),
        ("b.cbz".into(), zip(&named(&["1.png", "cover.png"]))),
    ];
    let book = open(&Scratch::new().file("book.zip", zip(&chapters)));
    assert_eq!(names(&book), ["a.epub/OPS/1.png", "a.epub/OPS/cover.png", "b.cbz/cover.png", "b.cbz/1.png"]);
}

#[test]
fn an_empty_chapter_folder_is_named_in_a_folder_and_in_an_archive() {
    let scratch = Scratch::new();
    let folder = scratch.folder("book", &named(&["1/a.png", "1 b/a.png", "2/Thumbs.db", "3/deep/a.png"]));
    scratch.folder("book/.git", &Vec::new());
    for command in ["zip -r a.zip book", "7z a a.7z book", "tar cf a.tar book", "tar czf a.tgz book"] {
        scratch.tool(command);
    }
    for name in ["book", "a.zip", "a.7z", "a.tar", "a.tgz"] {
        let found = problems(&open(&scratch.path(name)));
        assert!(matches!(&found[..], [(ProblemKind::Excluded, file)] if file.ends_with('2')), "{name}: {found:?}");
    }
    assert!(run(&[&"check", &folder]).succeeded().errors.contains("2: is an empty folder"));
    run(&[&"pack", &folder, &"-o", &scratch.path("a.cbz")]).failed_with(&["empty folder"]);
    run(&[&"pack", &folder, &"-o", &folder.join("2/a.cbz")]).succeeded();
}
