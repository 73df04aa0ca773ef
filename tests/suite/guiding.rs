//! Guided view in the window, and correcting panels there.

use eframe::egui::{Event, Modifiers, Pos2};
use image::ImageFormat;
use riffle::book::Layout;
use riffle::session::Launch;

use crate::driver::launch;
use crate::fixtures::*;
use crate::panels::{LAYOUT, Sides, assert_near, comic, comic_pages, guided_book, listed};
use crate::support::rig::{FRAME_S, Rig};

fn guided(book: &std::path::Path) -> Launch {
    let mut launch = launch(book);
    launch.overrides.layout = Some(Layout::Panels);
    launch
}

impl Rig {
    /// The fixture colours that show undimmed. A panel that the window cuts fails the test.
    fn lit(&mut self) -> Vec<usize> {
        let area = self.reader().viewport().area;
        if let Some(focus) = self.reader().page_layout().focus {
            assert_eq!(focus.lit.intersect(area.expand(glam::Vec2::splat(3.0))), focus.lit);
        }
        let picture = self.picture();
        let mut counts = [0; 24];
        for (.., pixel) in
            picture.enumerate_pixels().filter(|&(x, y, _)| area.contains(glam::vec2(x as f32, y as f32))).step_by(7)
        {
            (0..24).find(|&index| is_near(&pixel.0, colour(index), 0)).inspect(|&index| counts[index] += 1);
        }
        (0..24).filter(|&index| counts[index] > 100).collect()
    }

    fn lit_after(&mut self, key: &str, times: usize) -> Vec<Vec<usize>> {
        (0..times).map(|_| self.press(key).lit()).collect()
    }

    fn double_click(&mut self, at: Pos2) -> &mut Self {
        for is_pressed in [true, false, true, false] {
            self.button(at, is_pressed);
            self.step(FRAME_S);
        }
        self.settle();
        self
    }

    fn click_on(&mut self, x: f32, y: f32) -> &mut Self {
        self.click_at(self.on_book(x, y))
    }

    pub fn drag_on(&mut self, from: [f32; 2], to: [f32; 2]) -> &mut Self {
        self.drag(self.on_book(from[0], from[1]), self.on_book(to[0], to[1]), 6)
    }

    fn in_window(&self, x: f32) -> Pos2 {
        let area = self.reader().viewport().area;
        (area.min + area.size() * glam::vec2(x, 0.5)).to_array().into()
    }

    fn shown_panels(&self) -> Vec<Sides> {
        self.reader().panels(self.reader().spot().page).unwrap().iter().copied().map(crate::panels::sides_of).collect()
    }
}

#[test]
fn space_goes_from_panel_to_panel_and_over_the_leaf_and_the_place_keeps_the_panel() {
    let scratch = Scratch::new();
    let mut rig = scratch.read(&comic_pages(3));
    assert_eq!(rig.click("Guided view").lit(), [0, 1, 2, 3]);
    assert_eq!(rig.lit_after("Space", 4), [[0], [1], [2], [3]]);

    rig.chord("Space");
    let mut zooms = Vec::new();
    while rig.reader().page_layout().leaves.is_empty() {
        zooms.push(rig.reader().page_layout().resting[0].page_rect.size().x);
        rig.step(FRAME_S);
    }
    assert!(zooms.len() > 10 && zooms.is_sorted_by(|a, b| a >= b), "it draws back before the leaf turns: {zooms:?}");
    rig.settle();
    assert_eq!(rig.lit(), [4, 5, 6, 7]);
    assert_eq!((rig.press("Backspace").lit(), rig.press("Right Right Right").lit()), (vec![3], vec![5]));
    assert!(!rig.asks_for_frame());
    drop(rig);

    let mut rig = scratch.window(launch(&scratch.path("book")));
    assert_eq!(rig.lit(), [5]);
    assert_eq!((rig.press("End").lit(), rig.press("Space").reader().is_against_end()), (vec![11], true));
    assert_eq!(rig.press("Z").reader().layout(), Layout::Spread);
}

#[test]
fn it_follows_the_direction_the_rotation_the_crop_and_the_setting() {
    let scratch = Scratch::new();
    scratch.file("home/config/settings.json", r#"{"version": 1, "whole_page": "last"}"#);
    let mut rig = scratch.window(guided(&scratch.folder("book", &comic_pages(2))));
    assert_eq!(rig.press("M K").lit(), [0]);
    assert_eq!(rig.lit_after("Left", 5), [vec![2], vec![1], vec![3], vec![0, 1, 2, 3], vec![4]]);
    // Upside down and left to right, the last panel is the first.
    assert_eq!(rig.press("M R R Home").lit(), [3]);
    assert_eq!(rig.lit_after("Space", 3), [[2], [1], [0]]);
}

#[test]
fn clicks_swipes_and_play_step_and_a_double_click_goes_in_and_out() {
    let scratch = Scratch::new();
    let mut rig = scratch.window(guided(&scratch.folder("book", &comic_pages(2))));
    let [left, middle, right] = [0.1, 0.5, 0.9].map(|x| rig.in_window(x));
    assert_eq!(rig.double_click(rig.on_book(0.7, 0.45)).lit(), [2]);
    assert_eq!(rig.double_click(middle).lit(), [0, 1, 2, 3]);
    assert_eq!(rig.double_click(rig.on_book(0.5, 0.1)).lit(), [0]);
    assert_eq!([rig.click_at(middle).lit(), rig.click_at(right).lit(), rig.click_at(left).lit()], [[1], [2], [1]]);
    assert_eq!([rig.drag(middle, left, 5).lit(), rig.drag(middle, right, 5).lit()], [[2], [1]]);
    assert_eq!(rig.press("Home").drag_on([0.95, 0.9], [-0.5, 0.8]).open_pages(), [1], "its edge is still a leaf");
    rig.chord("P");
    for elapsed_s in [FRAME_S, 3.1, 1.0] {
        rig.step(elapsed_s);
        rig.load();
    }
    assert_eq!(rig.lit(), [4]);
}

#[test]
fn a_splash_is_stepped_through_in_views_that_overlap() {
    let scratch = Scratch::new();
    let mut rig = scratch.window(guided(
        &scratch.folder("book", &[0, 1].map(|page| (format!("{page}.png"), flat(page, 600, 900))).into()),
    ));
    let mut seen = Vec::new();
    while rig.press("Space").open_pages() == [0] {
        seen.push(rig.reader().page_layout().resting[0].page_rect.fractions_of(rig.reader().viewport().area));
    }
    assert!(seen.len() >= 2 && seen[0].min.y <= 0.0 && seen[seen.len() - 1].max.y >= 1.0, "{seen:?}");
    assert!(seen.windows(2).all(|pair| pair[1].min.y < pair[0].max.y - 0.05 && pair[1].min.x <= 0.0), "{seen:?}");
}

#[test]
fn down_a_webtoon_each_panel_shows_whole_though_two_files_share_one() {
    let strip = comic(
        [300, 2400],
        [255; 3],
        &[[5, 1, 95, 14], [5, 20, 95, 33], [5, 43, 95, 57], [5, 60, 95, 74], [5, 84, 95, 98]],
        1,
    );
    let slice =
        |index: u32| encode(image::imageops::crop_imm(&strip, 0, 1200 * index, 300, 1200).to_image(), ImageFormat::Png);
    let scratch = Scratch::new();
    let mut rig = scratch
        .window(guided(&scratch.folder("book", &[0, 1].map(|index| (format!("{index}.png"), slice(index))).into())));
    assert_eq!((rig.lit(), rig.reader().layout()), (vec![1], Layout::Scroll));
    assert_eq!(rig.lit_after("Space", 4), [[2], [3], [4], [5]]);
    assert_eq!(rig.lit_after("Backspace", 2), [[4], [3]]);
}

#[test]
fn the_publishers_panels_come_first_and_their_words_are_spoken_and_found() {
    let scratch = Scratch::new();
    let mut rig = scratch.window(guided(&guided_book(&scratch)));
    assert!(rig.press("Space").lit() == [3] && rig.says("Panel 1. A heron waits."));
    rig.press("End Ctrl+F").type_text("not yet");
    assert!(rig.open_pages() == [0] && rig.says("Panel 2. Not yet!"));
}

#[test]
fn panels_are_corrected_saved_beside_the_manifest_and_packed() {
    let scratch = Scratch::new();
    let book = scratch.folder("book", &comic_pages(2));
    let mut rig = scratch.window(guided(&book));
    rig.press("Space A").click("Edit panels");
    assert_near(&rig.shown_panels(), &LAYOUT);

    rig.click_on(0.2, 0.45);
    rig.events.push(Event::ModifiersChanged(Modifiers::SHIFT));
    rig.click_on(0.7, 0.45).events.push(Event::ModifiersChanged(Modifiers::NONE));
    rig.click("Join").click("Read the panel earlier");
    assert_near(&rig.shown_panels(), &[[5, 32, 95, 62], LAYOUT[0], LAYOUT[3]]);
    rig.click_on(0.5, 0.8).click("Split down").drag_on([0.3, 0.8], [0.3, 0.7]);
    rig.drag_on([0.5, 0.7], [0.4, 0.7]).drag_on([0.6, 0.1], [0.9, 0.2]);
    rig.click_on(0.2, 0.1).press("Delete");
    let corrected = [[5, 32, 95, 62], [5, 54, 40, 86], [60, 10, 90, 20], [50, 64, 95, 96]];
    assert_near(&rig.shown_panels(), &corrected);
    assert_eq!(rig.press("Ctrl+Z").shown_panels().len(), 5);
    assert!(!rig.press("Ctrl+Y Ctrl+S").says("Not saved") && book.join("manifest.panels.json").exists());

    let package = scratch.path("book.divina");
    run(&[&"pack", &book, &"-o", &package]).succeeded();
    run(&[&"manifest", &book, &"-o", &scratch.path("away.json")]).succeeded();
    for path in [&book, &package, &scratch.path("away.json")] {
        assert_near(&listed(path)[0], &corrected);
    }
    rig.press("Escape Escape Home");
    assert_eq!(rig.press("Space").lit(), [1, 2]);
}

#[test]
fn corrections_that_were_not_saved_outlast_the_window_and_can_be_forgotten() {
    let scratch = Scratch::new();
    let book = guided_book(&scratch);
    let mut rig = scratch.window(guided(&book));
    rig.press("Shift+A").click_on(0.5, 0.8).press("Alt+Down");
    drop(rig);
    let mut rig = scratch.window(Launch { restores_draft: true, ..guided(&book) });
    assert_eq!(rig.shown_panels(), [LAYOUT[0], LAYOUT[3]]);
    rig.press("Ctrl+S");
    assert_eq!(listed(&book)[0], [LAYOUT[0], LAYOUT[3]]);
    drop(rig);

    let mut rig = scratch.window(guided(&book));
    rig.press("Shift+A").click("Menu").click("Panels").click("Reset panels").press("Ctrl+S");
    assert_eq!((rig.shown_panels(), &listed(&book)[0]), (vec![LAYOUT[3], LAYOUT[0]], &vec![LAYOUT[3], LAYOUT[0]]));
}
