//! The window by mouse alone: full screen, context menus, the strip, the loupe, a column's controls and bookmarks.

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};
use egui_kittest::kittest::Queryable;
use riffle::book::Position;

use crate::driver::launch;
use crate::fixtures::{Files, Scratch, colour, flat, is_near, named, numbered};
use crate::support::rig::{FRAME_S, Rig};

const RIBBON: [u8; 3] = [0xD9, 0x3A, 0x3A];

impl Rig {
    fn go_full_screen(&mut self) -> &mut Self {
        for viewport in self.harness.input_mut().viewports.values_mut() {
            viewport.fullscreen = Some(true);
        }
        self.settle();
        self
    }

    fn hover(&mut self, position: Pos2) -> &mut Self {
        for offset in [1.0, 0.0] {
            self.move_to(position - vec2(offset, 0.0));
            self.step(FRAME_S);
        }
        self.settle();
        self
    }

    fn right_button(&mut self, pos: Pos2, pressed: bool) {
        self.move_to(pos);
        self.events.push(Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.step(FRAME_S);
    }

    pub fn right_click(&mut self, position: Pos2) -> &mut Self {
        self.hover(position).right_button(position, true);
        self.right_button(position, false);
        self.settle();
        self
    }

    fn roll(&mut self, notches: f32, modifiers: Modifiers) -> &mut Self {
        self.wheel(MouseWheelUnit::Line, vec2(0.0, notches), modifiers);
        self.step(FRAME_S);
        self
    }

    pub fn pixels_of(&mut self, colour: [u8; 3]) -> usize {
        self.picture().pixels().filter(|pixel| is_near(&pixel.0, colour, 2)).count()
    }

    fn rect_of(&self, label: &str) -> eframe::egui::Rect {
        self.harness.get_by_label(label).rect()
    }
}

fn webtoon() -> Files {
    (0..3).map(|index| (format!("{index}.png"), flat(index, 200, 2000))).collect()
}

#[test]
fn in_full_screen_a_control_comes_only_to_its_edge_and_never_for_a_corner_or_the_loupe() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(8));
    rig.press("Right").go_full_screen();
    let shown = |rig: &Rig| [rig.says("Menu"), rig.says("Page 2")];
    for (pointer, expected) in
        [(300.0, [false, false]), (2.0, [true, false]), (30.0, [true, false]), (650.0, [false, false])]
    {
        assert_eq!(shown(rig.hover(pos2(400.0, pointer))), expected, "at {pointer}");
    }
    assert_eq!(shown(rig.hover(pos2(400.0, 699.0))), [false, true]);
    assert_eq!(shown(rig.hover(pos2(400.0, 500.0))), [false, false]);

    let corner = rig.on_book(0.99, 0.99);
    assert_eq!(shown(rig.hover(pos2(corner.x, 699.0))), [false, false]);
    assert_eq!(shown(rig.pull(corner, pos2(200.0, 699.0), 10)), [false, false]);
    rig.button(pos2(200.0, 699.0), false);
    assert_eq!(rig.hover(pos2(400.0, 300.0)).open_pages(), [3, 4]);
    assert_eq!(shown(rig.press("L").hover(pos2(400.0, 2.0))), [false, false]);
}

#[test]
fn tab_runs_from_left_to_right_in_the_toolbar_and_in_a_dialog() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    let stops = |rig: &mut Rig, count| -> Vec<_> {
        let focus = |rig: &Rig| rig.harness.ctx.memory(|memory| memory.focused()).unwrap();
        (0..count)
            .map(|_| focus(rig.press("Tab")))
            .collect::<Vec<_>>()
            .iter()
            .map(|&id| rig.harness.ctx.read_response(id).unwrap().rect.left())
            .collect()
    };
    let toolbar = stops(&mut rig, 18);
    assert!(toolbar.is_sorted() && toolbar[17] > 950.0, "{toolbar:?}");
    assert!(rig.press("Enter").says("Layout"), "the last stop is the menu");
    let buttons = stops(rig.press("Escape Escape A Alt+Down Ctrl+Q"), 3);
    assert!(buttons.is_sorted(), "{buttons:?}");
}

#[test]
fn the_toolbar_zooms_and_fits_in_one_click_and_shows_the_direction() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    assert!(rig.click("Zoom in").reader().zoom() > 1.0 && rig.click("Fit page").reader().zoom() == 1.0);
    assert!(rig.click("Fit width").reader().pans());
    assert!(rig.click("Reading left to right").says("Reading right to left"));
}

#[test]
fn context_menus_act_on_the_page_thumbnail_or_cover_under_the_pointer() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(8));
    rig.press("Right");
    let saved = scratch.path("saved.png");
    rig.right_click(rig.on_book(0.8, 0.2)).click("Save page…").answer(&saved);
    assert!(is_near(&image::open(&saved).unwrap().to_rgb8()[(0, 0)].0, colour(2), 0), "the second page of the two");
    assert_eq!(rig.open_pages(), [1, 2]);

    rig.right_click(rig.centre_of("Page 6")).click("Bookmark this page");
    assert!(rig.press("C").says("Bookmark, page 6"));
    rig.press("Escape O");
    rig.right_click(rig.centre_of("Page 4")).click("Hide or show");
    assert!(rig.says("Hidden page 4.png"));
    rig.press("Ctrl+Z S").right_click(pos2(500.0, 150.0));
    assert!(rig.click("Remove from Continue reading").harness.query_by_label("book").is_none());
}

#[test]
fn the_wheel_sets_the_loupes_power_and_size_and_turns_no_page() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    let middle = rig.on_book(0.5, 0.5);
    let rim = |rig: &mut Rig| rig.pixels_of([0xE9, 0xB8, 0x72]);
    let before = rim(rig.press("T L").hover(middle));
    rig.roll(2.0, Modifiers::NONE).settle();
    assert!(rig.says("Loupe, 3.3×") && rim(&mut rig) == before);
    rig.right_button(middle, true);
    rig.roll(2.0, Modifiers::NONE).right_button(middle, false);
    rig.settle();
    assert!(rim(&mut rig) > before + 500 && !rig.says("Copy page") && rig.open_pages() == [0]);
}

#[test]
fn the_strip_groups_spreads_previews_a_page_and_can_stand_at_the_side() {
    let scratch = Scratch::new();
    let mut files = numbered(9);
    files[5].1 = flat(5, 200, 100);
    let mut rig = scratch.read(&files);
    let picture = rig.picture();
    let columns_of = |page| (0..1000).filter(|&x| is_near(&picture[(x, 650)].0, colour(page), 0)).collect::<Vec<_>>();
    let gap_after = |page| columns_of(page + 1)[0] - columns_of(page).last().unwrap();
    assert!(gap_after(1) <= 3 && gap_after(2) > 12, "only the two of a spread touch");
    assert!(rig.rect_of("Page 6").width() > 100.0 && rig.pixels_of(colour(5)) > 100 * 50);

    assert!(rig.hover(rig.centre_of("Page 4")).pixels_of(colour(3)) > 250 * 400);
    assert!(rig.press("End").pixels_of(colour(3)) < 60 * 80, "a key puts the preview away");

    let height = rig.on_book(0.0, 1.0).y;
    rig.press("Shift+T");
    assert!(rig.on_book(0.0, 1.0).y > height + 30.0 && rig.centre_of("Page 7").x < 140.0);
    assert_eq!(rig.click("Page 7").open_pages(), [6, 7]);
}

#[test]
fn a_webtoons_thumbnail_fills_its_room() {
    let scratch = Scratch::new();
    assert_eq!(scratch.read(&webtoon()).pixels_of(colour(2)), 52 * 70);
}

#[test]
fn a_grids_cells_are_resized_by_key_and_wheel_and_stay_so() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(9));
    let width = rig.press("O").rect_of("Page 1").width();
    let larger = rig.press("Plus").rect_of("Page 1").width();
    assert!(larger > 1.15 * width && rig.reader().zoom() == 1.0);
    rig.hover(pos2(500.0, 300.0)).events.push(Event::Zoom(1.25));
    rig.settle();
    let largest = rig.rect_of("Page 1").width();
    drop(rig);
    assert!(largest > 1.15 * larger && scratch.read(&numbered(9)).press("O").rect_of("Page 1").width() == largest);
}

#[test]
fn a_column_has_a_scroll_bar_reads_on_at_a_click_and_keeps_its_width() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &webtoon());
    let mut rig = scratch.window(launch(&book));
    let share_read = |rig: &Rig| rig.reader().column_span().unwrap().read;
    assert!(share_read(rig.click_at(pos2(400.0, 200.0))) > 0.02);
    let bar = rig.rect_of("Share read");
    assert!((share_read(rig.click_at(bar.center())) - 0.5).abs() < 0.01);
    assert_eq!(share_read(rig.drag(bar.center(), bar.center_bottom() + vec2(0.0, 50.0), 5)), 1.0);

    let width = |rig: &Rig| rig.on_book(1.0, 0.0).x - rig.on_book(0.0, 0.0).x;
    let narrow = width(rig.press("Minus Minus"));
    assert_eq!(width(rig.press("V V")), narrow);
    drop(rig);
    assert_eq!(width(&scratch.window(launch(&book))), narrow);
}

#[test]
fn play_scrolls_a_column_steadily() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&webtoon());
    rig.key(Modifiers::NONE, Key::P);
    rig.step(FRAME_S);
    let shares: Vec<_> = (0..30).map(|_| (rig.step(FRAME_S), rig.reader().spot().share).1).collect();
    let step = shares[1] - shares[0];
    assert!(step > 0.0 && shares.windows(2).all(|pair| ((pair[1] - pair[0]) / step - 1.0).abs() < 0.01), "{shares:?}");
}

#[test]
fn a_bookmark_keeps_the_very_spot_and_a_note_which_no_key_removes_unasked() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &webtoon());
    let mut rig = scratch.window(launch(&book));
    assert_eq!(rig.press("T").pixels_of(RIBBON), 0);
    let spot = rig.press("Space Space B").reader().spot();
    assert!(spot.page == Position(0) && spot.share > 0.1 && rig.pixels_of(RIBBON) > 500);
    rig.press("Space Space B C");
    let row = rig.harness.get_all_by_label("Bookmark, page 1").next().unwrap().rect();
    assert!(rig.pixels_of(colour(0)) >= 2 * 60 * 72, "each has its picture, undimmed");
    rig.click_at(row.center_bottom() - vec2(0.0, 22.0)).type_text("The heron");
    drop(rig);

    let mut rig = scratch.window(launch(&book));
    assert_eq!(rig.press("End C Up Up Enter").reader().spot(), spot);
    assert!(rig.press("B").says("The heron"));
    assert!(rig.press("Enter").pixels_of(RIBBON) > 500, "Enter keeps it");
    assert_eq!(rig.press("B").click("Remove").pixels_of(RIBBON), 0);
    assert_eq!(rig.press("C").harness.get_all_by_label("Bookmark, page 1").count(), 1);
}

#[test]
fn a_long_chapter_name_stays_inside_its_row() {
    let scratch = Scratch::new();
    let long = "In which a great many things happen to the heron, and it has words with them all. ".repeat(2);
    let mut rig = scratch.read(&named(&[&format!("{}/1.png", long.trim()), "Short/1.png"]));
    rig.press("C");
    let rows =
        [&*long, "Short"].map(|title| rig.harness.query_all_by_label_contains(&title[..5]).last().unwrap().rect());
    assert!(rows[0].x_range() == rows[1].x_range() && rows[0].width() <= 540.0 && rows[0].height() == 30.0, "{rows:?}");
}

#[test]
fn leaving_a_column_opens_the_page_being_read_and_coming_back_finds_the_spot() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&webtoon());
    let spot = rig.press("Right Up").reader().spot();
    assert_eq!(spot.page, Position(0), "the first page's foot is still in sight");
    assert_eq!(rig.press("Shift+D").open_pages(), [1]);
    assert_eq!(rig.press("V").reader().spot(), spot);
    assert_eq!(rig.press("Shift+D Home V").reader().spot(), Default::default());
}

#[test]
fn the_main_menu_has_only_what_belongs_to_the_screen() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&numbered(4));
    let mut menus_after = |keys: &str| {
        rig.press(keys).click("Menu");
        let names = ["Layout", "Order", "Panels", "Books"];
        // The library's list of covers is called Books too.
        let is_menu = |name: &&str| rig.harness.query_all_by_label(name).any(|node| node.rect().height() < 40.0);
        let shown: Vec<_> = names.into_iter().filter(is_menu).collect();
        rig.press("Escape");
        shown
    };
    for (keys, only) in [("Right", "Layout"), ("O", "Order"), ("Shift+A", "Panels"), ("S", "Books")] {
        assert_eq!(menus_after(keys), [only]);
    }
}

#[test]
fn the_commands_of_0_1_1_keep_their_stored_names_and_their_keys() {
    for line in include_str!("written/keys-0.1.1.txt").lines() {
        let mut words = line.split(' ');
        let name = words.next().unwrap();
        let entry = riffle::ui::input::commands::entries().find(|entry| entry.name == name).expect(name);
        assert!(words.all(|key| entry.keys.contains(&key)), "{line}");
    }
}
