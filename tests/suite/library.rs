//! The library's commands and stored data: which books it finds, and that nothing of the user's is lost.

use std::fs;

use riffle::book::{Direction, Layout};

use crate::driver::launch;
use crate::fixtures::{Scratch, flat, json_in, locked_zip, records_in, text, zip};
use crate::shelves::pages_of;

#[test]
fn archives_folders_of_pictures_and_chapters_are_books_and_a_loose_cover_is_not() {
    let scratch = Scratch::new();
    scratch.archives(&["Owls/Owls v02 (2019) (Digital)", "Owls/Owls v10", "[Group] Wrens - c012.5 [tag]"]);
    scratch.file("books/Owls/cover.jpg", flat(0, 7, 7));
    scratch.folder("books/Herons/Vol 02/Ch 5", &pages_of(7, 2));
    scratch.folder("books/Herons/Vol 02/Ch 6", &pages_of(8, 3));
    scratch.add_books();
    assert_eq!(
        scratch.listed("", "series volume number pages"),
        ["Herons 2 null 5", "Owls 2 null 5", "Owls 10 null 5", "Wrens null 12.5 5"]
    );
    assert_eq!(fs::read_dir(scratch.path("books/Owls")).unwrap().count(), 3);
}

#[test]
fn a_search_finds_titles_people_and_tags_in_any_case_and_without_accents() {
    let scratch = Scratch::new();
    let info = "<ComicInfo><Series>Étangs</Series><Writer>Zoë Weiß</Writer><Genre>Nature</Genre></ComicInfo>";
    scratch.file("books/a.cbz", zip(&[pages_of(9, 1), vec![text("ComicInfo.xml", info)]].concat()));
    scratch.archives(&["鳥の目 第3巻"]);
    scratch.add_books();
    for words in ["ETANG", "zoe weiss", "nature étangs"] {
        assert_eq!(scratch.listed(words, "series"), ["Étangs"], "{words}");
    }
    assert_eq!(scratch.listed("の目", "series volume"), ["鳥の目 3"]);
    assert!(scratch.listed("nature 鳥", "series").is_empty() && scratch.listed("%", "series").len() <= 2);
}

#[test]
fn books_keep_their_state_when_they_swap_names_and_while_their_drive_is_away() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1", "Owls 2"]);
    scratch.add_books();
    scratch.window(launch(&books[0])).press("End");
    scratch.window(launch(&books[1])).press("Right");
    for (from, to) in [(&books[0], &scratch.path("held")), (&books[1], &books[0]), (&scratch.path("held"), &books[1])] {
        fs::rename(from, to).unwrap();
    }
    scratch.library(&[&"scan"]).succeeded();
    assert_eq!(scratch.listed("", "number status"), ["1 reading", "2 read"]);

    fs::rename(scratch.path("books"), scratch.path("unplugged")).unwrap();
    fs::create_dir(scratch.path("books")).unwrap();
    scratch.library(&[&"scan"]);
    assert_eq!(scratch.listed("", "away status"), ["true reading", "true read"]);
    fs::rename(scratch.path("unplugged"), scratch.path("books")).unwrap();
    fs::remove_file(&books[1]).unwrap();
    scratch.library(&[&"scan"]).succeeded();
    assert_eq!(scratch.listed("", "away status page"), ["false reading 2"]);
}

#[test]
fn a_removed_folder_keeps_its_places_for_when_it_is_added_again() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1"]);
    scratch.add_books();
    scratch.window(launch(&books[0])).press("Right");
    scratch.library(&[&"remove", &scratch.path("books")]).succeeded();
    assert!(scratch.listed("", "page").is_empty());
    scratch.library(&[&"remove", &scratch.path("books")]).failed_with(&["not one of the library's folders"]);
    scratch.library(&[&"add", &books[0]]).failed_with(&["is a file"]);
    scratch.add_books();
    assert_eq!(scratch.listed("", "page"), ["2"]);
}

#[test]
fn a_damaged_library_comes_back_from_its_backup_and_a_damaged_index_from_a_scan() {
    for damage in [&b""[..], &[7; 5000]] {
        let scratch = Scratch::new();
        let books = scratch.archives(&["Owls 1"]);
        scratch.add_books();
        scratch.window(launch(&books[0])).press("Right B");
        for file in ["home/data/library.sqlite", "home/data/index.sqlite", "home/cache/covers.sqlite"] {
            scratch.file(file, damage);
        }
        let mut rig = scratch.window(launch(&books[0]));
        assert!(rig.says("restored from its backup") && rig.showing() == [1, 2]);
        drop(rig);
        scratch.library(&[&"scan"]).succeeded();
        assert_eq!(scratch.listed("", "page"), ["2"]);
    }
}

#[test]
fn no_cover_of_an_encrypted_book_reaches_the_disk() {
    let scratch = Scratch::new();
    let book = scratch.file("books/locked.cbz", locked_zip(&pages_of(0, 3), "swordfish"));
    scratch.archives(&["open"]);
    scratch.add_books();
    scratch.window(launch(&book)).answer("swordfish").press("Right S");
    let covers = rusqlite::Connection::open(scratch.home().cache.join("covers.sqlite")).unwrap();
    assert_eq!(covers.query_row("SELECT count(*) FROM covers", [], |row| row.get::<_, i64>(0)), Ok(1));
}

/// Riffle 0.1.1 wrote the file while two books were read. Only their folder has been replaced, by `BOOKS`.
#[test]
fn what_0_1_1_stored_comes_over_whole_and_its_file_stays_as_it_was() {
    let scratch = Scratch::new();
    let folder = scratch.folder("books/Héron 100%", &pages_of(0, 9));
    let written = include_str!("written/library-0.1.1.json").replace("BOOKS", scratch.path("books").to_str().unwrap());
    let file = scratch.file("home/data/library.json", &written);
    scratch.add_books();

    let records = records_in(&scratch.home().data);
    let before = json_in(&file);
    assert_eq!(records.len(), 2);
    for (record, before) in records.iter().zip(before["books"].as_array().unwrap()) {
        for (field, value) in before.as_object().unwrap() {
            let kept = match field.as_str() {
                "on_shelf" => record["is_continued"].clone(),
                "bookmarks" => record[field].as_object().unwrap().keys().cloned().collect(),
                "layout" | "direction" => record["choices"][field].clone(),
                "fit" => record["choices"][field].as_str().unwrap_or("page").into(),
                "trimmed" => record["choices"][field].as_bool().unwrap_or(false).into(),
                _ => record[field].clone(),
            };
            assert_eq!(&kept, value, "{field}");
        }
    }
    let mut rig = scratch.window(launch(&folder));
    let mode = rig.reader().mode();
    assert_eq!((rig.open_pages(), mode.layout, mode.direction), (vec![3], Layout::Single, Direction::RightToLeft));
    rig.press("Space");
    drop(rig);
    assert_eq!(scratch.listed("", "page"), ["5"]);
    assert_eq!(fs::read_to_string(file).unwrap(), written);
}

#[test]
fn mcomix_gives_its_place_and_bookmarks_but_never_undoes_later_reading() {
    let scratch = Scratch::new();
    let book = scratch.file("books/two.cbz", zip(&pages_of(0, 9)));
    let database = scratch.file("mcomix/library.db", "");
    let statements = include_str!("written/mcomix-2.1.0.sql").replace("BOOKS", scratch.path("books").to_str().unwrap());
    rusqlite::Connection::open(&database).unwrap().execute_batch(&statements).unwrap();
    // Two pickles: the version, and a list with one bookmark on page 3.
    scratch.file("mcomix/bookmarks.pickle", format!("V2.1.0\n.(l(Vtwo.cbz\nV{}\nI3\nI9\nI0\nNta.", book.display()));
    let before = fs::read(&database).unwrap();
    scratch.add_books();
    scratch.library(&[&"import", &database]).succeeded();
    assert_eq!(scratch.listed("", "page status"), ["5 reading"]);
    assert!(scratch.window(launch(&book)).press("Home C").says("Bookmark, page 3"));

    scratch.library(&[&"import", &scratch.path("mcomix")]).succeeded();
    assert_eq!(scratch.listed("", "page"), ["1"]);
    assert_eq!(fs::read(&database).unwrap(), before);
    scratch.library(&[&"import", &book]).failed_with(&["neither a YACReader library"]);
}

#[test]
fn a_yacreader_library_brings_its_folder_and_what_was_read() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls/Owls 1", "Owls/Owls 2", "Owls/Owls 3"]);
    let tables = "
        CREATE TABLE comic (id, comicInfoId, path);
        CREATE TABLE comic_info (id, read, currentPage, lastTimeOpened, bookmark1);
        INSERT INTO comic VALUES (1, 11, '/Owls/Owls 1.cbz'), (2, 12, '/Owls/Owls 2.cbz'), (3, 13, '/Owls/Owls 3.cbz');
        INSERT INTO comic_info VALUES (11, 1, 1, 50, -1), (12, 0, 3, 60, 3), (13, 0, 1, NULL, -1);";
    let database = scratch.file("books/.yacreaderlibrary/library.ydb", "");
    rusqlite::Connection::open(database).unwrap().execute_batch(tables).unwrap();
    scratch.library(&[&"import", &scratch.path("books")]).succeeded();
    assert_eq!(scratch.listed("", "status page"), ["read 1", "reading 3", "unread 1"]);
    assert!(scratch.window(launch(&books[1])).press("C").says("Bookmark, page 4"));
}

#[test]
fn a_book_that_is_moved_while_it_is_open_keeps_what_is_read_afterwards() {
    // The second leaves its folder empty, as an unplugged drive would.
    for names in [&["Owls 1", "Owls 2"][..], &["Owls/Owls 1"]] {
        let scratch = Scratch::new();
        let book = &scratch.archives(names)[0];
        scratch.add_books();
        let mut rig = scratch.window(launch(book));
        rig.press("Shift+D Right").wait_until(|_| scratch.listed("", "page")[0] == "2");
        fs::rename(book, scratch.path("books/Wrens 1.cbz")).unwrap();
        scratch.library(&[&"scan"]);
        rig.press("Right Right");
        drop(rig);
        assert_eq!(scratch.listed("wrens", "page"), ["4"]);
        assert_eq!(records_in(&scratch.home().data).iter().filter(|record| record["is_continued"] == true).count(), 1);
    }
}

#[test]
fn opening_a_copy_leaves_the_record_of_an_original_that_is_away() {
    let scratch = Scratch::new();
    let books = scratch.archives(&["Owls 1"]);
    scratch.add_books();
    scratch.window(launch(&books[0])).press("Right");
    let copy = scratch.file("copy.cbz", fs::read(&books[0]).unwrap());
    fs::rename(scratch.path("books"), scratch.path("unplugged")).unwrap();
    assert_eq!(scratch.window(launch(&copy)).press("Right").open_pages(), [3, 4]);
    fs::rename(scratch.path("unplugged"), scratch.path("books")).unwrap();
    assert_eq!(scratch.window(launch(&books[0])).open_pages(), [1, 2]);
}
