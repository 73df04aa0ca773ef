//! Disks that are full or read-only: real ones, mounted in a namespace that each test has to itself.

use std::fs;
use std::io::ErrorKind;
use std::process::Command;

use crate::driver::launch;
use crate::fixtures::*;

/// Runs the calling test again in its namespace, and there hands it a folder whose `home` is a small disk.
fn with_a_small_disk(test: impl FnOnce(&Scratch)) {
    const MARK: &str = "RIFFLE_TEST_HAS_MOUNTS";
    if std::env::var_os(MARK).is_some() {
        let scratch = Scratch::new();
        scratch.folder("home", &Vec::new());
        scratch.tool("mount -t tmpfs -o size=256k none home");
        test(&scratch);
        return scratch.tool("umount --lazy home");
    }
    let mut again = Command::new("unshare");
    again.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap()).env(MARK, "1");
    let done = again.args(["--exact", std::thread::current().name().unwrap()]).output().unwrap();
    let [output, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.contains("1 passed"), "{output}{errors}");
}

fn fill(scratch: &Scratch) {
    assert_eq!(fs::write(scratch.path("home/filler"), [1; 256 << 10]).unwrap_err().kind(), ErrorKind::StorageFull);
}

#[test]
fn a_full_disk_gives_one_notice_keeps_the_old_place_and_takes_the_new_one_once_there_is_room() {
    with_a_small_disk(|scratch| {
        let saved_page = || records_in(&scratch.home().data)[0]["place"]["page"].clone();
        scratch.read(&numbered(9)).press("Right");
        fill(scratch);
        let mut rig = scratch.window(launch(&scratch.path("book")));
        rig.press("Right B").wait_until(|rig| rig.says("cannot be saved: No space left")).press("Escape End");
        rig.press("Left");
        std::thread::sleep(std::time::Duration::from_millis(800));
        rig.settle();
        assert!(!rig.says("cannot be saved") && saved_page() == "2.png");

        fs::remove_file(scratch.path("home/filler")).unwrap();
        rig.wait_until(|_| saved_page() == "6.png");
        drop(rig);
        assert!(scratch.window(launch(&scratch.path("book"))).press("C").says("Bookmark, page 4"));
    });
}

#[test]
fn a_read_only_home_opens_at_the_place_says_so_and_is_tried_again_on_quitting() {
    with_a_small_disk(|scratch| {
        scratch.read(&numbered(9)).press("Right");
        scratch.tool("mount -o remount,ro,bind home");
        let mut rig = scratch.window(launch(&scratch.path("book")));
        assert_eq!(rig.showing(), [1, 2]);
        rig.press("Right").wait_until(|rig| rig.says("cannot be saved: Read-only"));
        std::thread::sleep(std::time::Duration::from_millis(500));
        scratch.tool("mount -o remount,rw,bind home");
        drop(rig);
        assert_eq!(scratch.window(launch(&scratch.path("book"))).showing(), [3, 4]);
    });
}

#[test]
fn a_full_disk_leaves_a_package_and_a_manifest_as_they_were_and_the_arrangement_open() {
    with_a_small_disk(|scratch| {
        let book = scratch.folder("home/book", &numbered(3));
        let package = scratch.file("home/book.cbz", "precious");
        let manifest = book.join("manifest.json");
        run(&[&"manifest", &book, &"-o", &manifest]).succeeded();
        let before = fs::read(&manifest).unwrap();
        fill(scratch);
        run(&[&"pack", &book, &"-o", &package, &"--force"]).failed_with(&["book.cbz", "No space left"]);
        for name in ["home/a.pdf", "home/a.epub", "home/a.html", "home/site/"] {
            run(&[&"pack", &book, &"-o", &scratch.path(name)]).failed_with(&["No space left"]);
            assert!(!scratch.path(name).exists());
        }

        let mut rig = scratch.window(launch(&book));
        assert!(rig.press("A H Ctrl+S").says("Path of the file to write") && rig.says("Not saved"));
        rig.answer(scratch.path("kept.json"));
        assert_eq!(json_in(&scratch.path("kept.json"))["metadata"]["numberOfPages"], 2);
        assert!(fs::read(manifest).unwrap() == before && fs::read(package).unwrap() == b"precious");
    });
}

#[test]
fn a_solid_archive_reads_through_with_hardly_any_temporary_space() {
    with_a_small_disk(|scratch| {
        let page = |number: u8| {
            let picture = image::RgbImage::from_pixel(500, 500, image::Rgb([number; 3]));
            (format!("{number}.bmp"), encode(picture, image::ImageFormat::Bmp))
        };
        let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        let book = scratch.file("book.cbt", crate::archives::tar(&(0..70).map(page).collect(), gzip).finish().unwrap());
        let mut command = program(&[&"manifest", &book]);
        let outcome = finish(command.env("TMPDIR", scratch.path("home"))).succeeded();
        assert_eq!(String::from_utf8(outcome.output).unwrap().matches("urn:riffle:sha256").count(), 70);
    });
}

#[test]
fn a_disk_that_fills_halfway_leaves_every_kind_of_package_as_it_was_and_nothing_else() {
    with_a_small_disk(|scratch| {
        let small = scratch.folder("small", &numbered(1));
        let large = scratch.folder("large", &noisy(20));
        for name in PACKAGES {
            let package = scratch.path("home").join(name);
            run(&[&"pack", &small, &"-o", &package]).succeeded();
            let before = contents_of(&scratch.path("home"));
            run(&[&"pack", &large, &"-o", &package, &"--force"]).failed_with(&[name, "No space left"]);
            assert!(contents_of(&scratch.path("home")) == before, "{name}");
            fs::remove_file(&package).or_else(|_| fs::remove_dir_all(&package)).unwrap();
        }
    });
}

#[test]
fn a_full_disk_leaves_the_corrected_panels_as_they_were() {
    with_a_small_disk(|scratch| {
        let book = scratch.corrected_book("home/book", 3);
        let before = contents_of(&book);
        fill(scratch);
        run(&[&"manifest", &book, &"-o", &book.join("manifest.json"), &"--force"])
            .failed_with(&["manifest.panels.json", "No space left"]);
        assert!(contents_of(&book) == before);
    });
}

#[test]
fn a_full_disk_stops_a_scan_and_keeps_the_library_until_there_is_room() {
    with_a_small_disk(|scratch| {
        let shelf = |name: &str, count: usize| {
            let book = |index| (format!("{index}.cbz"), zip(&vec![("1.png".into(), flat(index, 70, 100))]));
            scratch.folder(name, &(0..count).map(book).collect())
        };
        let add = |shelf: &std::path::Path| finish(&mut scratch.at_home(&[&"library", &"add", &shelf]));
        let count = || {
            finish(&mut scratch.at_home(&[&"library", &"list"])).succeeded().output.split(|&byte| byte == b'\n').count()
                - 1
        };
        add(&shelf("first", 2)).succeeded();
        fill(scratch);
        let second = shelf("second", 3);
        add(&second).failed_with(&["No space left"]);
        assert_eq!(count(), 2);

        fs::remove_file(scratch.path("home/filler")).unwrap();
        add(&second).succeeded();
        assert_eq!(count(), 5);
        assert_databases_are_sound(&scratch.data());
    });
}

#[test]
fn a_full_disk_stops_recognition_and_keeps_the_words_so_far() {
    with_a_small_disk(|scratch| {
        let book = scratch.folder("book", &numbered(2));
        scratch.install_quick_tesseract(1);
        let recognise = |page: &str| finish(&mut scratch.at_home(&[&"text", &"--recognise", &book, &page]));
        let hits = || finish(&mut scratch.at_home(&[&"find", &book, &"heron"])).succeeded().output;
        recognise("1").succeeded();
        fill(scratch);
        recognise("2").failed_with(&["cannot be kept", "No space left"]);
        assert_eq!(hits(), b"1\t1\theron\n");

        fs::remove_file(scratch.path("home/filler")).unwrap();
        recognise("2").succeeded();
        assert_eq!(hits(), b"1\t1\theron\n2\t2\theron\n");
    });
}

#[test]
fn a_full_disk_warns_that_there_is_no_draft_and_takes_it_once_there_is_room() {
    with_a_small_disk(|scratch| {
        let drafts = scratch.home().data.join("drafts");
        let mut rig = scratch.read(&numbered(9));
        rig.press("A H").wait_until(|_| !files_with("json", &drafts).is_empty());
        let hidden = || json_in(&files_with("json", &drafts)[0])["manifest"]["resources"].as_array().unwrap().len();
        fill(scratch);
        rig.press("Right H").wait_until(|rig| rig.says("No draft of your changes can be kept"));
        assert_eq!(hidden(), 1);

        fs::remove_file(scratch.path("home/filler")).unwrap();
        rig.wait_until(|_| hidden() == 2);
    });
}
