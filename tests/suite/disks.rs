//! Disks that are full or read-only: real ones, mounted in a namespace that each test has to itself.

use std::fs;
use std::io::ErrorKind;
use std::process::Command;

use crate::driver::launch;
use crate::fixtures::{Scratch, json_in, numbered, records_in, run};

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
            (format!("{number}.bmp"), crate::fixtures::encode(picture, image::ImageFormat::Bmp))
        };
        let gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        let book = scratch.file("book.cbt", crate::archives::tar(&(0..70).map(page).collect(), gzip).finish().unwrap());
        let mut command = crate::fixtures::program(&[&"manifest", &book]);
        let outcome = crate::fixtures::finish(command.env("TMPDIR", scratch.path("home"))).succeeded();
        assert_eq!(String::from_utf8(outcome.output).unwrap().matches("urn:riffle:sha256").count(), 70);
    });
}
