//! The application without a window or a GPU: it keeps what it was given, and follows the book's files.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use riffle::book::{DetailsForm, Direction, Position, ProblemKind};
use riffle::geometry::Rect;
use riffle::reader::{Action, PointerInput, Viewport, WheelInput};
use riffle::session::{ActiveBook, Answer, Arrange, Command, Dialog, Effect, MendCommand, Session, TextCommand, Write};
use riffle::turn::Way;

use crate::driver::launch;
use crate::fixtures::{Files, Scratch, encode, flat, numbered, run, scan_and_drawing, text, zip};

const ARRANGE: Command = Command::Arrange(Arrange::Toggle);
const MOVE_LATER: Command = Command::Arrange(Arrange::Move(Way::Forward));
const SAVE: Command = Command::Write(Write::Save);
const YES: Command = Command::Answer(Answer::Yes);

/// A session, with the frames that a window would give it.
struct Headless {
    session: Session<()>,
    now_s: f64,
}

impl Headless {
    fn open(scratch: &Scratch, book: &Path) -> Self {
        let viewport =
            Viewport { area: Rect::new(Vec2::ZERO, Vec2::new(400.0, 300.0)), pixels_per_point: 1.0, turn_speed: None };
        let session = Session::new(launch(book), Some(&scratch.home()), Arc::new(|_| {}), |_| viewport);
        let mut headless = Self { session, now_s: 0.0 };
        headless.wait_until(|it| it.session.book().is_some());
        headless
    }

    /// Gives frames until this holds and no thread is at work.
    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + Duration::from_secs(20);
        let mut quiet_frames = 0;
        while quiet_frames < 3 {
            self.now_s += 0.2;
            self.session.advance(self.now_s, |_| ());
            self.session.request_pictures(Vec::new());
            quiet_frames = if self.session.is_idle() && holds(self) { quiet_frames + 1 } else { 0 };
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(1));
        }
        self
    }

    fn give(&mut self, commands: impl IntoIterator<Item = Command>) -> &mut Self {
        for command in commands {
            self.session.apply(command);
            self.wait_until(|_| true);
        }
        self
    }

    fn go_to(&mut self, position: usize) -> &mut Self {
        self.give([Command::Read(Action::GoTo(Position(position)))])
    }

    fn book(&self) -> &ActiveBook<()> {
        self.session.book().unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.book().book().shown().map(|page| page.name.to_string()).collect()
    }

    fn open_page(&self) -> String {
        self.book().current_page().name.to_string()
    }

    fn is_page_shown(&self) -> bool {
        self.book().loader.best(self.book().current_page().id).is_some() && self.book().problems.losses() == 0
    }

    fn dialog(&self) -> Option<&Dialog> {
        self.session.dialog().map(|open| &open.dialog)
    }

    fn files_with(&self, kind: ProblemKind) -> Vec<String> {
        let problems = self.book().problems.all().iter().filter(|problem| problem.kind == kind);
        problems.map(|problem| problem.file.to_string()).collect()
    }
}

fn pages(colours: std::ops::Range<usize>) -> Files {
    colours.enumerate().map(|(index, colour)| (format!("{}.png", index + 1), flat(colour, 70, 100))).collect()
}

#[test]
fn unsaved_arranging_and_typing_are_offered_at_the_next_opening_until_they_are_saved() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let mut first = Headless::open(&scratch, &book);
    let typed = DetailsForm { title: "Half a tit".into(), ..first.book().details() };
    first.give([ARRANGE, MOVE_LATER, Command::Details, Command::TypeDetails(typed.clone())]);
    first.session.flusher()();
    assert!(Headless::open(&scratch, &book).dialog().is_none(), "a running window's draft is its own");
    drop(first);

    let mut undecided = Headless::open(&scratch, &book);
    assert!(matches!(undecided.dialog(), Some(Dialog::Draft(_))));
    assert_eq!(undecided.give([Command::Answer(Answer::Cancel)]).names(), ["1.png", "2.png", "3.png"]);
    drop(undecided);

    let mut restored = Headless::open(&scratch, &book);
    assert_eq!(restored.give([YES]).names(), ["2.png", "1.png", "3.png"]);
    assert!(matches!(restored.dialog(), Some(Dialog::EditDetails(form)) if *form == typed));
    assert!(!book.join("manifest.json").exists());
    restored.give([YES]);
    drop(restored);

    let saved = Headless::open(&scratch, &book);
    assert!(saved.dialog().is_none() && saved.book().book().metadata.title == "Half a tit");
}

#[test]
fn changes_that_were_discarded_are_not_offered_again() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    Headless::open(&scratch, &book).give([ARRANGE, MOVE_LATER, Command::Quit, Command::Answer(Answer::No)]);
    assert!(Headless::open(&scratch, &book).give([]).dialog().is_none());

    Headless::open(&scratch, &book).give([ARRANGE, MOVE_LATER]);
    Headless::open(&scratch, &book).give([Command::Answer(Answer::No)]);
    assert!(Headless::open(&scratch, &book).dialog().is_none());
}

#[test]
fn a_quit_whose_question_was_replaced_does_not_fire_at_the_next_save() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("book", &numbered(3)));
    app.give([ARRANGE, MOVE_LATER, Command::Quit, Command::Settings, Command::Answer(Answer::Cancel), SAVE]);
    assert!(scratch.path("book/manifest.json").exists() && app.session.take_effects().is_empty());
    assert_eq!(app.give([MOVE_LATER, Command::Quit, YES]).session.take_effects(), [Effect::Quit]);
}

#[test]
fn another_comic_under_the_same_name_starts_afresh_and_an_edited_one_stays_itself() {
    let scratch = Scratch::new();
    let reopen = |files: &Files| Headless::open(&scratch, &scratch.file("download.cbz", zip(files)));
    let is_remembered = |app: &Headless| {
        app.open_page() == "6.png"
            && !app.book().open_bookmarks().is_empty()
            && app.book().reader.mode().direction == Direction::RightToLeft
    };
    let mut first = pages(0..9);
    reopen(&first).go_to(5).give([Command::Bookmark, Command::Read(Action::Mirror)]);
    first[0].1 = flat(30, 70, 100);
    first.push(("10.png".into(), flat(31, 70, 100)));
    assert!(is_remembered(&reopen(&first)));

    let mut other = reopen(&pages(10..19));
    assert_eq!((other.open_page(), other.book().reader.mode().direction), ("1.png".into(), Direction::LeftToRight));
    assert!(other.go_to(5).book().open_bookmarks().is_empty());
    drop(other);
    assert!(is_remembered(&Headless::open(&scratch, &scratch.file("found again.cbz", zip(&first)))));
}

#[test]
fn renamed_scans_keep_the_arrangement_the_place_and_the_bookmarks() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(6));
    Headless::open(&scratch, &book)
        .give([ARRANGE, MOVE_LATER, SAVE, Command::Overview])
        .go_to(3)
        .give([Command::Bookmark]);
    let mut hiding = Headless::open(&scratch, &book);
    hiding.go_to(5).give([Command::Bookmark, ARRANGE, Command::Arrange(Arrange::Hide), SAVE]).go_to(3);
    drop(hiding);
    for number in (1..=6).rev() {
        fs::rename(book.join(format!("{number}.png")), book.join(format!("{}.png", number + 1))).unwrap();
    }
    let mut app = Headless::open(&scratch, &book);
    app.wait_until(|app| app.names() == ["3.png", "2.png", "4.png", "5.png", "6.png"]);
    let bookmarked: Vec<_> = app.book().book().pages.iter().filter(|page| app.book().is_bookmarked(page)).collect();
    assert!(bookmarked.len() == 2 && bookmarked[1].name == "7.png".into());
    assert!(app.open_page() == "5.png" && !app.book().open_bookmarks().is_empty() && app.book().problems.losses() == 0);
}

#[test]
fn a_missing_page_can_be_removed_and_changed_pages_are_accepted_one_by_one() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(4));
    Headless::open(&scratch, &book).give([SAVE]);
    fs::remove_file(book.join("4.png")).unwrap();
    scratch.folder("book", &pages(20..22));

    let mut app = Headless::open(&scratch, &book);
    assert_eq!(app.files_with(ProblemKind::Missing), ["4.png"]);
    app.give([Command::Problems, Command::Answer(Answer::RemoveMissingPages), SAVE]);
    for (name, answer) in [("1.png", Answer::No), ("2.png", Answer::Yes)] {
        let Some(Dialog::Changes(review)) = app.dialog() else { panic!("{name} is not asked about") };
        assert!(review.change().file == name.into() && review.picture().is_some_and(Result::is_ok));
        app.give([Command::Answer(answer)]);
    }
    run(&[&"check", &book]).failed_with(&["1.png: changed", "3 pages, 1 problem"]);
}

#[test]
fn packing_a_damaged_book_asks_and_then_names_the_loss() {
    let scratch = Scratch::new();
    let mut app =
        Headless::open(&scratch, &scratch.folder("book", &[numbered(2), vec![text("3.png", "junk")]].concat()));
    let package = scratch.path("out.cbz");
    app.give([Command::Write(Write::Pack), Command::Answer(Answer::Text(package.display().to_string()))]);
    assert!(matches!(app.dialog(), Some(Dialog::PackIncomplete(_, lost)) if lost.len() == 1) && !package.exists());
    let notices = app.give([YES]).session.notices().shown();
    assert!(package.exists() && notices.iter().any(|notice| notice.is_warning() && notice.text.contains("3.png")));
}

#[test]
fn pages_come_back_by_themselves_when_their_drive_does() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("drive/book", &numbered(60)));
    fs::rename(scratch.path("drive"), scratch.path("away")).unwrap();
    app.go_to(41).wait_until(|app| app.session.notices().shown().iter().any(|notice| notice.is_warning()));
    assert!(!app.is_page_shown());
    fs::rename(scratch.path("away"), scratch.path("drive")).unwrap();
    assert_eq!(app.wait_until(Headless::is_page_shown).open_page(), "42.png");
    assert!(app.session.notices().shown().iter().all(|notice| !notice.is_warning()));
}

#[test]
fn watching_outlasts_a_folder_that_is_made_anew_and_keeps_up_with_a_scanner() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let mut app = Headless::open(&scratch, &book);
    fs::remove_dir_all(&book).unwrap();
    app.wait_until(|app| !app.session.notices().shown().is_empty());
    scratch.folder("book", &numbered(4));
    app.wait_until(|app| app.names().len() == 4);

    let arrivals = (5..100).take_while(|number| {
        scratch.file(format!("book/{number}.png"), flat(0, 70, 100));
        std::thread::sleep(Duration::from_millis(100));
        app.wait_until(|_| true).names().len() == 4
    });
    assert!(arrivals.count() < 90, "pages show while others still arrive");
}

#[test]
fn a_pdf_that_is_copied_over_is_read_again() {
    let scratch = Scratch::new();
    let scan = |shade| {
        let jpeg = encode(image::RgbImage::from_pixel(72, 144, image::Rgb([shade; 3])), image::ImageFormat::Jpeg);
        scan_and_drawing(&jpeg, [72, 144])
    };
    let mut app = Headless::open(&scratch, &scratch.file("book.pdf", scan(50)));
    let before = app.book().source.clone();
    scratch.file("book.pdf", "");
    app.go_to(1);
    scratch.file("book.pdf", scan(200));
    app.wait_until(|app| {
        app.session.book().is_some_and(|book| !Arc::ptr_eq(&book.source, &before)) && app.is_page_shown()
    });
    assert_eq!(crate::fixtures::pixels(&app.book().source, 0).unwrap()[(9, 9)].0, [200; 3]);
}

#[test]
fn reading_on_through_a_zoomed_spread_passes_every_page() {
    let scratch = Scratch::new();
    let notch = WheelInput { distance: Vec2::Y * 100.0, is_notched: true, turns: 1 };
    for (name, read_on) in
        [("wheel", Command::Point(PointerInput::Wheel(notch))), ("space", Command::Read(Action::ReadOn(Way::Forward)))]
    {
        let mut app = Headless::open(&scratch, &scratch.folder(name, &numbered(6)));
        app.give(vec![Command::Read(Action::ZoomIn); 5]);
        let mut passed = Vec::new();
        while !app.book().reader.is_against_end() {
            let reader = &app.book().reader;
            passed.extend(reader.page_layout().page_nearest(reader.viewport().area.centre()).map(|page| page.0));
            app.give([read_on.clone()]);
        }
        passed.dedup();
        assert_eq!(passed, [0, 1, 2, 3, 4, 5], "by {name}");
    }
}

#[test]
fn a_page_that_is_away_for_a_while_keeps_its_unsaved_place_in_the_arrangement() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(3));
    let mut app = Headless::open(&scratch, &book);
    app.give([ARRANGE, MOVE_LATER, MOVE_LATER]);
    fs::rename(book.join("1.png"), scratch.path("away.png")).unwrap();
    app.wait_until(|app| app.files_with(ProblemKind::Missing) == ["1.png"]);
    fs::rename(scratch.path("away.png"), book.join("1.png")).unwrap();
    assert_eq!(app.wait_until(|app| app.book().problems.losses() == 0).names(), ["2.png", "3.png", "1.png"]);
}

#[test]
fn a_draft_follows_a_book_that_moves_and_the_place_one_that_is_converted() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(6));
    Headless::open(&scratch, &book).go_to(3).give([Command::Bookmark, ARRANGE, MOVE_LATER]);
    let moved = scratch.path("moved");
    fs::rename(book, &moved).unwrap();
    for answer in [Answer::Cancel, Answer::No] {
        let mut app = Headless::open(&scratch, &moved);
        assert!(matches!(app.dialog(), Some(Dialog::Draft(_))));
        app.give([Command::Answer(answer)]).go_to(0).go_to(3);
    }

    for (name, bytes) in numbered(6) {
        image::load_from_memory(&bytes).unwrap().save(moved.join(&name).with_extension("bmp")).unwrap();
        fs::remove_file(moved.join(name)).unwrap();
    }
    let app = Headless::open(&scratch, &moved);
    assert!(app.open_page() == "4.bmp" && !app.book().open_bookmarks().is_empty());
}

#[test]
fn undo_takes_back_a_direction_and_quitting_waits_for_a_package() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("book", &numbered(3)));
    let mirrored = DetailsForm { direction: Direction::RightToLeft, ..app.book().details() };
    app.give([
        Command::Details,
        Command::TypeDetails(mirrored),
        Command::Answer(Answer::No),
        Command::Arrange(Arrange::Undo),
    ]);
    assert_eq!(app.book().reader.mode().direction, Direction::LeftToRight);

    let package = scratch.path("out.cbz");
    app.give([Command::Write(Write::Pack)]).session.apply(Command::Answer(Answer::Text(package.display().to_string())));
    app.session.apply(Command::Quit);
    assert!(app.session.take_effects().is_empty());
    assert!(app.wait_until(|_| true).session.take_effects() == [Effect::Quit] && package.exists());
}

#[test]
fn the_place_outlasts_a_slow_copy_over_the_open_book() {
    let scratch = Scratch::new();
    let whole = crate::archives::tar(&numbered(12), Vec::new());
    let mut app = Headless::open(&scratch, &scratch.file("book.cbt", &whole));
    app.go_to(9);
    scratch.file("book.cbt", &whole[..whole.len() / 3 + 100]);
    app.wait_until(|app| app.names().len() < 9);
    scratch.file("book.cbt", &whole);
    assert_eq!(app.wait_until(|app| app.names().len() == 12).open_page(), "10.png");
    assert!(app.session.notices().shown().iter().all(|notice| !notice.is_warning()));
}

#[test]
fn a_split_that_is_still_being_looked_for_is_dropped_with_its_book() {
    let scratch = Scratch::new();
    let wide = flat(1, 1800, 1200);
    let scans: Files = (1..=60).map(|number| (format!("{number}.png"), wide.clone())).collect();
    let next = scratch.folder("next", &scans[..2].to_vec());
    let mut app = Headless::open(&scratch, &scratch.folder("first", &scans));
    app.give([ARRANGE, Command::Arrange(Arrange::SelectAll)]).session.apply(Command::Mend(MendCommand::Split));
    app.give([Command::Open(next)]);
    assert_eq!(app.names(), ["1.png", "2.png"]);
    assert!(!app.session.has_unsaved_changes());
}

#[test]
fn no_hit_lies_past_the_end_of_a_book_that_has_just_got_shorter() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.file("booklet.pdf", crate::words::booklet()));
    let hit_pages = |app: &Headless| -> Vec<_> {
        app.session.text().search().unwrap().hits().iter().map(|hit| hit.page.0).collect()
    };
    app.give([Command::Mend(MendCommand::Split), Command::Text(TextCommand::Type("last heron".into()))]);
    assert_eq!(hit_pages(&app), [5]);
    app.session.apply(Command::Arrange(Arrange::Undo));
    assert!(hit_pages(&app).iter().all(|&page| page < app.book().reader.page_count()));
    assert_eq!(hit_pages(app.wait_until(|_| true)), [4]);
}

#[test]
fn play_stops_for_every_other_screen_and_for_a_dialog() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &numbered(9));
    for command in [Command::Overview, Command::Home, Command::Mend(MendCommand::CropByHand), Command::GoTo] {
        let mut app = Headless::open(&scratch, &book);
        app.session.apply(Command::Read(Action::Play));
        assert!(app.book().reader.player().is_playing());
        assert!(!app.give([command.clone()]).book().reader.player().is_playing(), "{command:?}");
    }
}

#[test]
fn a_page_is_replaced_in_the_background() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("book", &numbered(2)));
    let better = scratch.file("better.png", flat(7, 70, 100));
    app.give([Command::Mend(MendCommand::Replace)]);
    app.session.apply(Command::Answer(Answer::Text(better.display().to_string())));
    assert_eq!(app.names(), ["1.png", "2.png"]);
    assert_eq!(app.wait_until(|_| true).names(), ["1 (2).png", "2.png"]);
}

#[test]
fn a_failed_save_is_a_warning_until_a_save_succeeds() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.file("book.cbz", zip(&numbered(3))));
    let path = |name| Command::Answer(Answer::Text(scratch.path(name).display().to_string()));
    let is_warned = |app: &Headless| app.session.notices().shown().iter().any(|notice| notice.is_warning());
    assert!(is_warned(app.give([ARRANGE, MOVE_LATER, SAVE, path("no such folder/book.json")])));
    assert!(!is_warned(app.give([path("book.json")])) && !app.session.has_unsaved_changes());
}

#[test]
fn a_recognition_that_fails_leaves_a_form_as_it_is() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("book", &numbered(1)));
    // Tesseract has no data for this language.
    let in_quechua = DetailsForm { language: "qu".into(), ..app.book().details() };
    app.give([Command::Details, Command::TypeDetails(in_quechua), Command::Answer(Answer::No)]);
    app.session.apply(Command::Text(TextCommand::Recognise));
    assert!(matches!(app.give([Command::Details]).dialog(), Some(Dialog::EditDetails(_))));
    assert!(app.session.notices().shown().iter().any(|notice| notice.text.contains("cannot be recognised")));
}

#[test]
fn guided_view_at_rest_copies_no_panels() {
    let scratch = Scratch::new();
    let mut app = Headless::open(&scratch, &scratch.folder("book", &numbered(3)));
    let address = |app: &Headless| app.book().reader.panels(Position(0)).unwrap().as_ptr();
    let before = address(app.give([Command::Read(Action::TogglePanels)]));
    app.session.advance(app.now_s, |_| ());
    assert_eq!(address(&app), before);
}
