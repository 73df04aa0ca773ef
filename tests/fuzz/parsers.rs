//! What must hold of Riffle's own parsers, whatever bytes they are given. The fuzzer and the suite both try these.

use std::io::Write;
use std::path::Component;

use quick_xml::events::Event;
use riffle::book::{Book, Name, Page, PageId, order};
use riffle::export::{self, Edition, Losses, Overwrite};
use riffle::manifest::{self, acbf, comicinfo, guided, other_tags};
use riffle::picture::Request;
use riffle::source;
use riffle::text::{PageText, Query, mokuro, ocr};
use riffle::words::BookText;

/// Panics at a fault, and returns whether the bytes were taken rather than refused.
pub type Trial = fn(&[u8]) -> bool;

/// Each has a folder of that name in `seeds`.
pub const PARSERS: [(&str, Trial); 15] = [
    ("name", names),
    ("manifest", manifest),
    ("comicinfo", comicinfo),
    ("tags", tags),
    ("words", words),
    ("panels", panels),
    ("draft", draft),
    ("packages", packages),
    ("epub", epub),
    ("tiff", file),
    ("jpeg", file),
    ("tar", file),
    ("zip", file),
    ("pdf", file),
    ("mobi", file),
];

/// Larger pages are only listed, since drawing them would take all of the time.
const MOST_DRAWN_PIXELS: u64 = 1 << 16;

/// Each line is taken as an archive's entry, and as an `href`.
fn names(bytes: &[u8]) -> bool {
    let mut names = Vec::new();
    for line in bytes.split(|&byte| byte == b'\n').take(4) {
        let entry = Name::from_entry(line);
        assert!(entry.path_in("".as_ref()).unwrap().components().all(|part| matches!(part, Component::Normal(_))));
        names.push(entry);
        names.extend(Name::from_href(&String::from_utf8_lossy(line)));
    }
    for name in &names {
        assert_eq!(Name::from_href(&name.href()).as_ref(), Some(name));
        assert!(names.iter().all(|other| (other == name) == (order::sort_key(other) == order::sort_key(name))));
    }
    true
}

fn manifest(bytes: &[u8]) -> bool {
    let Ok(first) = manifest::read(bytes) else { return false };
    let written = manifest::write(&first.book, &first.home).unwrap();
    let second = manifest::read(&written).unwrap();
    let pages = |book: &Book| -> Vec<_> {
        book.pages.iter().map(|page| (page.name.clone(), page.url.clone(), page.side, page.is_hidden)).collect()
    };
    assert_eq!((pages(&second.book), &second.home), (pages(&first.book), &first.home));
    let titles = |book: &Book| -> Vec<Vec<_>> {
        book.pages.iter().map(|page| page.headings.iter().map(|heading| heading.title.clone()).collect()).collect()
    };
    assert_eq!(titles(&second.book), titles(&first.book));
    // A written manifest always gives its direction.
    let says_left_to_right = first.book.metadata.says_left_to_right;
    assert_eq!(riffle::book::Metadata { says_left_to_right, ..second.book.metadata.clone() }, first.book.metadata);
    assert_eq!(String::from_utf8(manifest::write(&second.book, &second.home).unwrap()), String::from_utf8(written));
    true
}

fn comicinfo(bytes: &[u8]) -> bool {
    let described_by = |bytes: &[u8]| {
        let pages = (0..3).map(|index| Page { id: PageId(index), ..Page::default() }).collect();
        let mut book = Book { pages, ..Book::default() };
        comicinfo::apply(bytes, &mut book);
        book
    };
    // The first pass drops what XML cannot hold.
    let written = comicinfo::write(&described_by(bytes), bytes).unwrap();
    assert_is_well_formed(&written);
    let book = described_by(&written);
    assert_eq!(described_by(&comicinfo::write(&book, &written).unwrap()), book);
    !book.metadata.title.is_empty()
}

fn assert_is_well_formed(xml: &[u8]) {
    let mut strict = quick_xml::Reader::from_reader(xml);
    while strict.read_event().unwrap() != Event::Eof {}
}

fn tags(bytes: &[u8]) -> bool {
    other_tags::from_comic_book_info(bytes)
        .or_else(|| other_tags::from_metron(bytes))
        .is_some_and(|xml| comicinfo(&xml))
}

fn words(bytes: &[u8]) -> bool {
    let pages = mokuro::read(bytes).unwrap_or_else(|_| ocr::read(bytes));
    pages.iter().for_each(|page| use_words(&page.text));
    !pages.is_empty()
}

/// Whatever is read lies on its page, and can be written and read again.
fn panels(bytes: &[u8]) -> bool {
    let size_of = |_: &Name| Some(glam::vec2(100.0, 200.0));
    let read = guided::read(bytes, size_of).unwrap_or_else(|_| acbf::read(bytes, size_of));
    assert!(read.iter().all(
        |(_, panel)| panel.rect.area() > 0.0 && panel.rect.to_array().iter().all(|side| (0.0..=1.0).contains(side))
    ));
    let mut pages = [Page::named("a".into())];
    guided::give(&mut pages, read.into_iter().map(|(_, panel)| ("a".into(), panel)), true);
    let again = guided::read(&guided::write(pages.iter(), &Name::default()).unwrap(), size_of).unwrap();
    assert_eq!(again.len(), pages[0].panels().len());
    !again.is_empty()
}

/// A draft that is offered can be saved.
fn draft(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("1.json"), bytes).unwrap();
    let found = riffle::library::find_draft(folder.path(), |_, _| true);
    let Some(book) = found.and_then(|draft| draft.book) else { return false };
    guided::write(book.pages.iter(), &Name::default()).unwrap();
    manifest::read(&manifest::write(&book, &manifest::Home::here()).unwrap()).unwrap();
    true
}

/// Lines of `----` part a book's manifest, its corrected panels and a page's words. Whatever they say, each kind of
/// package is well formed, sound, and has the same number of pages.
fn packages(bytes: &[u8]) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("book");
    std::fs::create_dir(&folder).unwrap();
    let text = String::from_utf8_lossy(bytes);
    let parts = ["manifest.json", "manifest.panels.json", "1.hocr"].into_iter().zip(text.split("\n----\n"));
    for (name, part) in parts.chain([("1.png", "P2 2 2 9 0 9 9 0 "), ("2.png", "P2 2 1 9 0 9 ")]) {
        std::fs::write(folder.join(name), part).unwrap();
    }
    let open = |path: &std::path::Path| source::open(path, &source::Options::default())?.into_book();
    let Some(source) = open(&folder).ok().filter(|source| source.manifest.is_some()) else { return false };
    let pages = source.book.shown().filter(|page| source.has_file(page.id)).count();
    let words = BookText::new(source.into(), None);
    let edition = Edition {
        words: &words,
        book: &words.source.book,
        treatment: Default::default(),
        reduction: Default::default(),
        losses: Losses::Allow,
    };
    for name in ["a.cbz", "a.pdf", "a.epub", "a.html", "site/"] {
        let path = scratch.path().join(name);
        match export::pack(&edition, &path, Overwrite::IfSame, &Default::default()) {
            Err(export::Error::Empty(_)) if pages == 0 => return false,
            packed => packed.unwrap(),
        };
        if name == "a.html" {
            let html = std::fs::read_to_string(&path).unwrap();
            assert_eq!(html.lines().filter(|line| line.starts_with("<img loading")).count(), pages);
            for data in html.split("<script type=\"application/json\"").skip(1) {
                let json = data.split_once('>').unwrap().1.split_once("</script>").unwrap().0;
                serde_json::from_str::<serde_json::Value>(json).unwrap();
            }
            continue;
        }
        if name == "a.epub" {
            let mut archive = zip::ZipArchive::new(std::fs::File::open(&path).unwrap()).unwrap();
            for part in ["book/package.opf", "book/contents.xhtml"] {
                assert_is_well_formed(std::io::read_to_string(archive.by_name(part).unwrap()).unwrap().as_bytes());
            }
        }
        let report = export::check(&open(&path).unwrap(), &Default::default()).unwrap();
        assert_eq!((report.pages, report.faults()), (pages, 0), "{name}: {:?}", report.problems);
    }
    true
}

/// Each word can be found again, marked and quoted, and the page written.
fn use_words(text: &PageText) {
    let all = text.quote(text.whole());
    for query in all.split_whitespace().take(4).filter_map(Query::new) {
        for hit in query.find_in(text) {
            assert!(!text.rects(hit.clone()).is_empty() && !text.context(hit).concat().contains(['\n', '\t']));
        }
    }
    let written = ocr::read(ocr::write(text).as_bytes()).remove(0).text;
    assert_eq!(written.has_words(), text.has_words());
}

/// Lines of `----` part the container, the package, a page, and the contents or a style sheet.
fn epub(bytes: &[u8]) -> bool {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    let text = String::from_utf8_lossy(bytes);
    let parts = ["META-INF/container.xml", "package", "page", "nav"].into_iter().zip(text.split("\n----\n"));
    for (name, part) in parts.chain([("1.png", "P2 2 1 9 0 9 ")]) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
    }
    file(&archive.finish().unwrap().into_inner())
}

/// Opens a book or a picture, and draws its first pages. A library may panic, which costs only that page.
fn file(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, bytes).unwrap();
    let assert_is_no_bug = |message: String| assert!(!message.contains("bug in Riffle"), "{message}");
    let opened = source::open(&path, &source::Options::default()).and_then(source::Opened::into_book);
    let Ok(volume) = opened.map_err(|error| assert_is_no_bug(error.to_string())) else { return false };
    assert!(manifest(&manifest::write(&volume.book, &manifest::Home::here()).unwrap()));
    for page in volume.book.pages.iter().take(4) {
        match volume.texts(&[page.id]).remove(0) {
            Ok(text) => use_words(&text),
            Err(error) => assert_is_no_bug(error.to_string()),
        }
        if volume.header(page.id).is_ok_and(|header| header.pixels() <= MOST_DRAWN_PIXELS)
            && let Ok(Ok(image)) = volume.load(page).map(|loaded| loaded.image)
            && let Ok(picture) = image.draw(&Request::whole(image.header().size))
        {
            assert_eq!(picture.size(), image.header().size);
        }
    }
    volume.problems.of(&volume.book).into_iter().for_each(|problem| assert_is_no_bug(problem.message));
    true
}
