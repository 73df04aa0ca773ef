//! A book as one file.

use std::fs;
use std::path::Path;

use riffle::book::{Book, Edit};
use riffle::export::{self, Edition, Losses, Overwrite};
use riffle::source::OpenBook;
use riffle::words::BookText;
use riffle::work::Progress;

use crate::fixtures::*;

fn pack(source: &OpenBook, book: &Book, path: &Path, progress: &Progress) -> Result<(), export::Error> {
    let words = &BookText::new(source.clone().into(), None);
    let edition =
        Edition { words, book, treatment: Default::default(), reduction: Default::default(), losses: Losses::Refuse };
    export::pack(&edition, path, Overwrite::IfSame, progress).map(drop)
}

fn entries(path: &Path) -> Files {
    let mut archive = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
    let count = archive.len();
    let entry = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        std::io::copy(&mut file, &mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(entry).collect()
}

#[test]
fn pages_are_copied_untouched_under_names_that_sort_and_hidden_ones_are_left_out() {
    let scratch = Scratch::new();
    let files = named(&["z.jpg", "ch 9/1.png", "ch 9/2.png", "ch 10/1.png"]);
    let volume = open(&scratch.folder("A <b> & c", &files));
    let mut book = volume.book.clone();
    book.apply(&Edit::Hide(true), &[book.pages[1].id].into());
    let path = scratch.path("out.cbz");
    pack(&volume, &book, &path, &Progress::default()).unwrap();

    let packed = entries(&path);
    assert_eq!(
        packed.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["001.png", "002.png", "003.png", "manifest.json", "ComicInfo.xml"]
    );
    assert!([0, 2, 3].iter().zip(&packed).all(|(&index, (_, bytes))| *bytes == files[index].1));
    assert!(String::from_utf8_lossy(&packed[4].1).contains("<Title>A &lt;b&gt; &amp; c</Title>"));
    assert_eq!(chapters(&open(&path)), [(1, 0, "ch 9"), (2, 0, "ch 10")]);
    run(&[&"check", &path]).succeeded();
}

#[test]
fn a_pdfs_jpeg_is_copied_and_its_drawing_rendered_at_300_dpi() {
    let scratch = Scratch::new();
    let scan = encode(image::RgbImage::new(100, 200), image::ImageFormat::Jpeg);
    run(&[&"pack", &scratch.file("b.pdf", scan_and_drawing(&scan, [100, 200])), &"-o", &scratch.path("b.divina")])
        .succeeded();
    let packed = entries(&scratch.path("b.divina"));
    assert!(packed[0] == ("001.jpg".into(), scan) && packed.len() == 3);
    assert_eq!(image::load_from_memory(&packed[1].1).unwrap().height(), 600);
}

#[test]
fn a_failure_or_a_cancel_leaves_no_file() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(9));
    let out = scratch.folder("out", &vec![]);
    let volume = open(&book);
    let progress = Progress::default();
    let pack = || pack(&volume, &volume.book, &out.join("b.cbz"), &progress).unwrap_err();
    fs::remove_file(book.join("7.png")).unwrap();
    assert!(matches!(pack(), export::Error::Incomplete(_, lost) if lost[0].file == "7.png".into()));
    progress.cancel.cancel();
    assert_eq!((pack().to_string().as_str(), fs::read_dir(out).unwrap().count()), ("cancelled", 0));
}

#[test]
fn a_package_keeps_comicinfos_other_fields_names_no_file_that_it_lacks_and_warns_of_junk() {
    let info = "<ComicInfo><Review>Fine</Review><Year>1987</Year><Month>May</Month><AgeRating>PG-13</AgeRating><Number>12a</Number><Series>S</Series></ComicInfo>";
    let scratch = Scratch::new();
    let book =
        scratch.folder("book", &[numbered(1), vec![text("2.png", "junk"), text("ComicInfo.xml", info)]].concat());
    let mut manifest = manifest_of(&book);
    manifest["links"] = serde_json::json!([{"href": "art.pdf"}, {"href": "https://example.org/b", "rel": "self"}]);
    let manifest = scratch.file("book/manifest.json", manifest.to_string());
    let out = scratch.path("out.cbz");
    for book in [book, manifest] {
        assert!(
            run(&[&"pack", &book, &"-o", &out, &"--force", &"--allow-incomplete"]).succeeded().errors.contains("2.png")
        );
        let info: String = String::from_utf8_lossy(&entries(&out)[3].1).split_whitespace().collect();
        assert!(
            info.contains("<Number>12a</Number><Year>1987</Year><PageCount>2</PageCount><Pages>")
                && info.contains("</Pages><Review>Fine"),
            "{info}"
        );
        assert_eq!(manifest_of(&out)["links"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_volume_and_tags_outlast_a_manifest_and_packing() {
    let info = "<ComicInfo><Number>7</Number><Volume>3</Volume><Genre>Nature</Genre><Tags>birds</Tags></ComicInfo>";
    let scratch = Scratch::new();
    let book = scratch.folder("book", &[numbered(2), vec![text("ComicInfo.xml", info)]].concat());
    run(&[&"manifest", &book, &"-o", &book.join("manifest.json")]).succeeded();
    let [cbz, divina] = ["a.cbz", "a.divina"].map(|name| scratch.path(name));
    for package in [&cbz, &divina] {
        run(&[&"pack", &book, &"-o", package]).succeeded();
        assert_eq!(open(package).book.metadata.tags, ["Nature", "birds"]);
    }
    for path in [book, cbz] {
        let metadata = open(&path).book.metadata;
        assert_eq!((&*metadata.volume, metadata.number, metadata.tags.len()), ("3", Some(7.0), 2));
    }
}

#[test]
fn a_page_that_a_writer_fails_on_is_a_loss_although_it_decodes() {
    let scratch = Scratch::new();
    let source = open(&scratch.folder("book", &numbered(2)));
    let words = &BookText::new(source.clone().into(), None);
    let book = &source.book;
    let edition =
        Edition { words, book, treatment: Default::default(), reduction: Default::default(), losses: Losses::Refuse };
    let outcome = edition.each_page(
        &scratch.path("a.cbz"),
        &Progress::default(),
        |packed| if packed.page.id == book.pages[1].id { Err(riffle::source::Error::NotABook.into()) } else { Ok(()) },
        |_, _, ()| Ok(()),
    );
    assert!(matches!(outcome, Err(export::Error::Incomplete(_, lost)) if lost[0].file == "2.png".into()));
}

#[test]
fn a_cut_page_is_a_loss_in_every_package_whether_it_is_copied_or_drawn_anew() {
    let art = image::RgbImage::from_fn(200, 300, |x, y| [x as u8, y as u8, (x * y) as u8].into());
    let scratch = Scratch::new();
    for format in [image::ImageFormat::Jpeg, image::ImageFormat::Png] {
        let whole = encode(art.clone(), format);
        scratch.file("book/1", &whole[..whole.len() * 3 / 4]);
        for degrees in [0, 90] {
            let manifest =
                serde_json::json!({"readingOrder": [{"href": "1", "properties": {"urn:riffle:rotate": degrees}}]});
            let book = scratch.file("book/manifest.json", manifest.to_string());
            for name in ["a.cbz", "a.epub", "a.pdf", "a.html"] {
                run(&[&"pack", &book, &"-o", &scratch.path(name)]).failed_with(&["could lose part of the book"]);
            }
        }
    }
}

#[test]
fn an_animation_is_copied_whole_or_named_as_a_loss() {
    let gif = |frames: u8| {
        let frame = |index| image::Frame::new(image::RgbaImage::from_pixel(40, 40, [index * 99, 0, 0, 255].into()));
        let mut file = Vec::new();
        image::codecs::gif::GifEncoder::new(&mut file).encode_frames((0..frames).map(frame)).unwrap();
        file
    };
    let scratch = Scratch::new();
    let book = scratch.folder("book", &vec![("moving.gif".into(), gif(2)), ("still.gif".into(), gif(1))]);
    let source = open(&book);
    let pack_as = |name| pack(&source, &source.book, &scratch.path(name), &Progress::default());
    for name in ["a.pdf", "a.html", "site/"] {
        let Err(export::Error::Incomplete(_, lost)) = pack_as(name) else { panic!("{name} was written") };
        assert!(matches!(&lost[..], [only] if only.file == "moving.gif".into()), "{lost:?}");
    }
    pack_as("a.cbz").unwrap();
    pack_as("a.epub").unwrap();
    run(&[&"pack", &book, &"-o", &scratch.path("b.cbz"), &"--max-size", &"20"]).failed_with(&["first frame"]);
}
