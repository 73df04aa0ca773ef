//! Arranging, saving, exporting and packing, through the UI.

use std::fs;
use std::time::Duration;

use eframe::egui::{Role, ViewportCommand, ViewportEvent, vec2};
use egui_kittest::kittest::Queryable;

use crate::driver::launch;
use crate::fixtures::{Scratch, chapters, colour, flat, hrefs, json_in, named, names, numbered, open, run, zip};
use crate::support::rig::Rig;

impl Rig {
    fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        let field = self.harness.get_by_role_and_label(Role::TextInput, label).rect().center();
        self.click_at(field).press("Ctrl+A").type_text(text)
    }

    /// Gives the folder's watcher the time to report.
    fn outwait_the_watcher(&mut self) -> &mut Self {
        std::thread::sleep(Duration::from_millis(900));
        self.settle();
        self
    }
}

#[test]
fn pages_are_moved_hidden_pinned_and_chaptered_with_undo_and_saved_without_touching_them() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(6));
    rig.press("A Shift+Right");
    rig.drag(rig.centre_of("Page 2"), rig.centre_of("Page 4") + vec2(40.0, 0.0), 6);
    rig.click("Page 5").click("Hide or show").click("Page 2").click("Make cover").click("Pin right");
    rig.press("F2").answer("Part <two>").press("End Alt+Up Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+S");

    let volume = open(&scratch.path("book"));
    assert_eq!(names(&volume), ["3.png", "4.png", "1.png", "2.png", "6.png"]);
    assert_eq!(chapters(&volume), [(1, 0, "Part <two>")]);
    let link = &json_in(&scratch.path("book/manifest.json"))["readingOrder"][1];
    assert!(link["rel"] == "cover" && link["properties"]["page"] == "right");
    assert!(numbered(6).iter().all(|(name, bytes)| fs::read(scratch.path("book").join(name)).unwrap() == *bytes));
    assert_eq!(rig.press("Escape Home Right Right").showing(), [0, 1]);
}

#[test]
fn details_are_checked_and_leaving_with_unsaved_changes_asks_first() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    rig.press("I")
        .fill("Title", "Été \"1\"")
        .fill("Authors", "Doe, J.; Roe")
        .fill("Series", "Seasons")
        .fill("Number", "2,5");
    assert!(rig.fill("Language", "French").click("Apply").says("a code such as"));
    rig.fill("Language", "fr_CA").click("Right to left").click("Apply");
    let other = scratch.folder("other", &vec![("1.png".into(), flat(9, 70, 100))]);
    assert!(rig.press("Ctrl+Q").click("Cancel").says("Not saved"));
    assert_eq!(rig.press("Ctrl+L").answer(other).click("Save").showing(), [9]);

    let metadata = &json_in(&scratch.path("book/manifest.json"))["metadata"];
    let expected = serde_json::json!(["Été \"1\"", ["Doe, J.", "Roe"], {"series": {"name": "Seasons", "position": 2.5}}, "fr-CA", "rtl"]);
    assert_eq!(
        serde_json::Value::from(
            ["title", "author", "belongsTo", "language", "readingProgression"]
                .map(|key| metadata[key].clone())
                .to_vec()
        ),
        expected
    );
}

#[test]
fn details_asked_for_while_another_book_opens_do_not_pass_to_it() {
    let scratch = Scratch::new();
    let [first, _] = ["first", "second"].map(|name| scratch.file(format!("{name}.cbz"), zip(&numbered(1))));
    let mut rig = scratch.window(launch(&first));
    rig.chord("Ctrl+Right");
    assert!(rig.press("I Enter").says("second") && !rig.says("Not saved") && !rig.says("Authors"));
}

#[test]
fn an_archives_arrangement_is_saved_where_the_user_says_and_applied_again() {
    let scratch = Scratch::new();
    let book = scratch.file("book.cbz", zip(&numbered(3)));
    scratch.window(launch(&book)).press("M A H Ctrl+S").answer(scratch.path("kept.json"));
    assert_eq!(json_in(&scratch.path("kept.json"))["metadata"]["readingProgression"], "rtl");
    let mut rig = scratch.window(launch(&book));
    assert_eq!((rig.reader().page_count(), rig.showing()), (2, vec![1]));
}

#[test]
fn export_pack_and_save_page_ask_before_replacing_and_never_replace_a_page() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    let target = scratch.file("out.json", "precious");
    rig.click("Export manifest…").answer(&target).click("Cancel");
    assert_eq!(fs::read(&target).unwrap(), b"precious");
    rig.press("Ctrl+E").answer(&target).click("Replace");
    assert_eq!(hrefs(&json_in(&target)), ["book/1.png", "book/2.png", "book/3.png"]);

    rig.press("Ctrl+Shift+E").answer(scratch.path("packed"));
    assert_eq!(names(&open(&scratch.path("packed.cbz"))).len(), 3);
    rig.press("Ctrl+Shift+S").answer(scratch.path("page.png"));
    assert_eq!(image::open(scratch.path("page.png")).unwrap().into_rgb8()[(0, 0)].0, colour(0));
    assert!(rig.press("Ctrl+Shift+S").answer(scratch.path("book/2.png")).says("part of the book itself"));
}

#[test]
fn saving_asks_about_a_foreign_manifest_and_about_a_changed_page() {
    let scratch = Scratch::new();
    let path = scratch.file("book/manifest.json", r#"{"name": "a web app"}"#);
    let hash = || json_in(&path)["readingOrder"][0]["properties"]["urn:riffle:sha256"].clone();
    scratch.read(&numbered(2)).press("Ctrl+S").click("Replace");
    let before = hash();

    scratch.folder("book", &vec![("1.png".into(), flat(7, 70, 100)), ("3.png".into(), flat(8, 70, 100))]);
    let mut rig = scratch.window(launch(&scratch.path("book")));
    assert!(rig.press("O").says("Page 3"));
    rig.press("Ctrl+S").click("Keep the old hash");
    assert_eq!(hash(), before);
    rig.press("Ctrl+S").click("Accept this page");
    assert_ne!(hash(), before);
}

#[test]
fn undo_outlasts_a_save_but_another_programs_change_to_the_manifest_is_taken() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    assert_eq!(rig.press("A H Ctrl+S").outwait_the_watcher().press("Ctrl+Z").reader().page_count(), 3);
    rig.press("Ctrl+S");
    scratch.file("book/manifest.json", r#"{"metadata": {"title": "Retitled"}, "readingOrder": [{"href": "1.png"}]}"#);
    rig.wait_until(|rig| rig.says("Retitled"));
    fs::remove_file(scratch.path("book/manifest.json")).unwrap();
    assert!(!rig.wait_until(|rig| !rig.says("Retitled")).says("missing"));
}

#[test]
fn a_page_that_arrives_before_a_save_joins_the_saved_arrangement_by_any_path_to_the_book() {
    let scratch = Scratch::new();
    // With a folder in the manifest's place, the arrangement has to be kept elsewhere.
    fs::create_dir_all(scratch.path("book/manifest.json")).unwrap();
    let mut rig = scratch.read(&numbered(3));
    rig.press("A Alt+Down Ctrl+S").answer(scratch.path("kept.json")).press("Alt+Down");
    scratch.file("book/4.png", flat(3, 70, 100));
    rig.outwait_the_watcher().press("Ctrl+S").wait_until(|rig| rig.reader().page_count() == 4);
    assert_eq!(rig.press("Escape Home Right").showing(), [2, 3]);
    drop(rig);
    assert_eq!(scratch.window(launch(&scratch.path("book/manifest.json/.."))).press("Home").showing(), [1]);
}

#[test]
fn closing_a_minimised_window_asks_about_unsaved_changes_and_discarding_writes_nothing() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    rig.press("A H");
    let ctx = rig.harness.ctx.clone();
    let mut input = eframe::egui::RawInput::default();
    for viewport in input.viewports.values_mut() {
        viewport.events.push(ViewportEvent::Close);
    }
    let logic = |ctx: &_| eframe::App::logic(rig.harness.state_mut(), ctx, &mut eframe::Frame::_new_kittest());
    let commands = ctx.run_logic(&input, logic).viewport_commands;
    assert!(commands.values().flatten().any(|command| *command == ViewportCommand::CancelClose));
    rig.settle();
    assert!(rig.click("Discard").harness.state().reader().is_none() && !scratch.path("book/manifest.json").exists());
}

#[test]
fn saving_over_a_manifest_that_someone_else_has_changed_asks_first() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    rig.press("A H Ctrl+S H");
    let theirs = r#"{"metadata": {"title": "Theirs"}, "readingOrder": [{"href": "2.png"}]}"#;
    let manifest = scratch.file("book/manifest.json", theirs);
    rig.press("Ctrl+S").click("Cancel");
    assert_eq!(fs::read_to_string(&manifest).unwrap(), theirs);
    rig.press("Ctrl+S").click("Replace");
    assert_eq!(hrefs(&json_in(&manifest)).len(), 3);
}

#[test]
fn an_archives_arrangement_moves_with_its_folder_and_is_not_taken_from_another_book() {
    let scratch = Scratch::new();
    let [first, _] = [3, 4].map(|pages| scratch.file(format!("series/{pages}.cbz"), zip(&numbered(pages))));
    scratch.window(launch(&first)).press("A H Ctrl+S Enter");
    fs::rename(scratch.path("series"), scratch.path("moved")).unwrap();
    let first = scratch.path("moved/3.cbz");
    let second = scratch.path("moved/4.cbz");
    for _ in 0..2 {
        assert_eq!(scratch.window(launch(&first)).reader().page_count(), 2);
    }

    run(&[&"manifest", &second, &"-o", &scratch.path("moved/3.json"), &"--force"]).succeeded();
    let rig = scratch.window(launch(&first));
    assert_eq!(rig.reader().page_count(), 3);
    assert!(rig.says("describes another book"));
}

#[test]
fn subfolders_that_a_saved_arrangement_leaves_out_are_named() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &named(&["1.png", "extra/2.png"]));
    scratch.window(launch(&book.join("1.png"))).press("Ctrl+S");
    run(&[&"pack", &book, &"-o", &scratch.path("b.cbz")]).failed_with(&["1 picture in subfolders"]);
}

#[test]
fn a_listed_page_that_is_deleted_loses_its_thumbnail() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(5));
    let shows_last = |rig: &mut Rig| rig.picture().pixels().any(|pixel| pixel.0[..3] == colour(4));
    assert!(shows_last(rig.press("Ctrl+S")));
    fs::remove_file(scratch.path("book/5.png")).unwrap();
    assert!((0..10).any(|_| !shows_last(rig.outwait_the_watcher())));
}

#[test]
fn the_toolbar_counts_problems_and_their_dialog_removes_a_missing_page() {
    let scratch = Scratch::new();
    scratch.read(&numbered(3)).press("Ctrl+S");
    fs::remove_file(scratch.path("book/2.png")).unwrap();
    let mut rig = scratch.window(launch(&scratch.path("book")));
    assert!(rig.click("Problems").says("Page 2, 2.png"));
    assert_eq!(rig.click("Remove missing pages").reader().page_count(), 2);
    assert!(!rig.says("Problems"));
}

#[test]
fn text_of_any_length_is_cut_before_it_is_laid_out() {
    let scratch = Scratch::new();
    let long = "word ".repeat(200_000);
    let info = format!(
        r#"<ComicInfo><Title>{long}</Title><Writer>{long}</Writer><Pages><Page Image="0" Bookmark="{long}"/></Pages></ComicInfo>"#
    );
    let mut rig = scratch.read(&[numbered(2), vec![crate::fixtures::text("ComicInfo.xml", &info)]].concat());
    for keys in ["C", "Escape I", "Escape O", "F2", "Escape S"] {
        assert!(rig.press(keys).says("word word") && !rig.says(&long[..5000]), "after {keys}");
    }
}

#[test]
fn a_click_beside_the_details_keeps_the_typing_and_a_held_key_switches_once() {
    use eframe::egui::{Event, Key, Modifiers, pos2};
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(3));
    rig.press("I Ctrl+A").type_text("Typed").click_at(pos2(20.0, 400.0));
    assert!(rig.click("Apply").says("Typed"));

    let modifiers = Modifiers::NONE;
    let held = Event::Key { key: Key::M, physical_key: None, pressed: true, repeat: false, modifiers };
    rig.events.extend([held.clone(), held]);
    rig.settle();
    assert_eq!(rig.reader().mode().direction, riffle::book::Direction::RightToLeft);
}
