//! The leaf behaves like paper: properties of the shader's CPU twin, and of the reader that drives it.

use glam::{UVec2, Vec2, Vec3};
use proptest::prelude::*;
use riffle::book::{Mode, Shape};
use riffle::geometry::Rect;
use riffle::reader::{Action, FlyingLeaf, Reader, Spot, Viewport};
use riffle::turn::{Bend, MOST_LEAVES, Way, project};

struct Desk {
    reader: Reader,
    now_s: f64,
}

const SURROUNDINGS: Viewport = Viewport {
    area: Rect { min: Vec2::ZERO, max: Vec2::new(1600.0, 1000.0) },
    pixels_per_point: 1.0,
    turn_speed: Some(1.0),
};

impl Desk {
    fn at(page: usize) -> Self {
        let mut reader = Reader::new(vec![None; 200], Mode::default(), Spot { page, share: 0.0 }, SURROUNDINGS);
        reader.set_shape(page, Shape::of(UVec2::new(700, 1000)));
        let mut desk = Self { reader, now_s: 0.0 };
        desk.wait(1.0);
        desk
    }

    fn wait(&mut self, seconds: f64) {
        self.now_s += seconds;
        self.reader.advance(self.now_s, SURROUNDINGS, |_| true);
    }

    fn leaves(&self) -> Vec<FlyingLeaf> {
        self.reader.page_layout().leaves
    }

    fn recto(&self) -> Rect {
        self.reader.page_layout().resting.last().unwrap().sheet
    }

    fn sweep(&mut self, from: Vec2, by: Vec2, frames: usize, frame_s: f64) {
        for frame in 1..=frames {
            self.wait(frame_s);
            self.reader.drag(from + by * frame as f32 / frames as f32);
        }
    }
}

/// Where the point at these shares of the sheet is, from the middle of the spine.
fn point(leaf: &FlyingLeaf, shares: Vec2) -> Vec3 {
    leaf.bend.place(leaf.size, shares * leaf.size)
}

fn edge_x(leaf: &FlyingLeaf) -> f32 {
    leaf.spine.x + point(leaf, Vec2::X).x
}

/// How far, in pixels, one leaf reaches through another, seen along the spine at one height.
fn crossing(a: &FlyingLeaf, b: &FlyingLeaf, height: f32) -> f32 {
    let profile = |leaf| -> Vec<_> {
        (0..=24)
            .map(|step| point(leaf, Vec2::new(step as f32 / 24.0, height)))
            .map(|it| Vec2::new(it.x, it.z))
            .collect()
    };
    let a = profile(a);
    let b = profile(b);
    let depth = |own: &[Vec2], other: &[Vec2]| {
        let [first, second] = [own[0], own[1]].map(|end| (other[1] - other[0]).normalize().perp_dot(end - other[0]));
        if first * second < 0.0 { first.abs().min(second.abs()) } else { 0.0 }
    };
    a.windows(2)
        .flat_map(|own| b.windows(2).map(move |other| depth(own, other).min(depth(other, own))))
        .fold(0.0, f32::max)
}

proptest! {
    #![proptest_config(crate::cases(300))]

    #[test]
    fn paper_neither_stretches_nor_leaves_the_spine_nor_enters_the_book(
        (progress, lead, width, tilt) in (0.0..=1.0_f32, -1.0..=1.0_f32, 0.2..=1.0_f32, -0.6..=0.6_f32),
        (x, y, heading) in (0.01..0.99_f32, -0.49..0.49_f32, 0.0..6.3_f32),
        proportions in 0.6..1.6_f32,
    ) {
        let bend = Bend::of_paper(progress, lead, width, tilt);
        let size = Vec2::new(700.0, 700.0 * proportions);
        let here = Vec2::new(x, y) * size;
        let step = Vec2::from_angle(heading) * 2.0;
        let length = bend.place(size, here + step).distance(bend.place(size, here - step));
        prop_assert!((length / 4.0 - 1.0).abs() < 0.005, "stretched to {}", length / 4.0);
        prop_assert!(bend.place(size, here.with_x(0.0)).distance(Vec3::new(0.0, here.y, 0.0)) < 1e-3, "the leaf left its binding");
        prop_assert!(bend.place(size, here).z > -0.01, "the leaf is in the book");
    }

    #[test]
    fn a_held_edge_stays_under_the_pointer(
        (x, y) in (0.86..1.0_f32, -0.5..0.5_f32),
        (reach, rise) in (0.0..0.99_f32, -200.0..200.0_f32),
        is_backward: bool,
    ) {
        let mut desk = Desk::at(21);
        let recto = desk.recto();
        let side = if is_backward { -1.0 } else { 1.0 };
        let from = Vec2::new(recto.min.x + side * x * recto.size().x, recto.centre().y + y * recto.size().y);
        desk.reader.press(from);
        desk.sweep(from, Vec2::new(-side, 0.0), 1, 0.016);
        for corner in [Vec2::new(1.0, -0.5), Vec2::new(1.0, 0.5)] {
            let leaf = desk.leaves()[0];
            let jump = project(leaf.size, point(&leaf, corner)).distance(corner * leaf.size * Vec2::new(side, 1.0));
            prop_assert!(jump < 6.0, "the first pixel moved a corner by {}", jump);
        }
        let by = Vec2::new(-side * 2.0 * reach * x * recto.size().x, rise);
        desk.sweep(from, by, 10, 0.016);
        let leaf = desk.leaves()[0];
        let miss = leaf.spine.x + point(&leaf, Vec2::new(x, y)).x - (from + by).x;
        prop_assert!(miss.abs() <= 3.0, "the paper is {} px from the pointer", miss);
    }

    #[test]
    fn leaves_never_pass_through_each_other_and_all_land(seed: u64) {
        let mut desk = Desk::at(101);
        let mut luck = fastrand::Rng::with_seed(seed);
        let mut pointer = Vec2::ZERO;
        for _ in 0..40 {
            match luck.u8(..10) {
                0..3 => desk.reader.act(Action::Turn(if luck.u8(..4) > 0 { Way::Forward } else { Way::Backward })),
                3 => desk.reader.act(Action::GoTo(luck.usize(20..180))),
                4 => {
                    pointer = Vec2::new(110.0 + 1380.0 * luck.f32(), 1000.0 * luck.f32());
                    desk.reader.press(pointer);
                }
                5..8 => {
                    pointer += (Vec2::new(luck.f32(), luck.f32()) - 0.5) * Vec2::new(900.0, 200.0);
                    desk.reader.drag(pointer);
                }
                _ => desk.reader.release(Vec2::ZERO),
            }
            desk.wait(0.08 * luck.f64());
            let leaves = desk.leaves();
            prop_assert!(leaves.len() <= MOST_LEAVES);
            for pair in leaves.windows(2) {
                let depth = [-0.5, 0.0, 0.5].map(|height| crossing(&pair[0], &pair[1], height)).into_iter().fold(0.0, f32::max);
                prop_assert!(depth < 1.0, "{:?} is {} px through {:?}", pair[0].bend, depth, pair[1].bend);
            }
        }
        desk.reader.let_go();
        desk.wait(0.6);
        prop_assert!(desk.leaves().is_empty(), "a leaf is still up after 0.6 s");
    }
}

#[test]
fn a_turn_is_alike_at_every_frame_rate() {
    let edges = [30, 60, 144].map(|rate| {
        let mut desk = Desk::at(21);
        desk.reader.act(Action::Turn(Way::Forward));
        for _ in (0..rate / 6) {
            desk.wait(1.0 / f64::from(rate));
        }
        edge_x(&desk.leaves()[0])
    });
    assert!(edges.iter().all(|x| (x - edges[0]).abs() < 1.0), "{edges:?}");
}

#[test]
fn an_edge_leads_as_it_rises_and_trails_as_it_falls() {
    let mut desk = Desk::at(21);
    desk.reader.act(Action::Turn(Way::Forward));
    desk.wait(0.1);
    assert!(desk.leaves()[0].bend.amplitude > 0.5);
    desk.wait(0.28);
    assert!(desk.leaves()[0].bend.amplitude < -0.2);
}

#[test]
fn a_flick_turns_the_page_at_the_speed_of_the_hand_and_a_slow_pull_as_far_does_not() {
    for (frame_s, page) in [(0.016, 23), (0.3, 21)] {
        let mut desk = Desk::at(21);
        let from = Vec2::new(desk.recto().max.x, desk.recto().centre().y);
        desk.reader.press(from);
        desk.sweep(from, Vec2::new(-192.0, 0.0), 8, frame_s);
        desk.reader.release(Vec2::ZERO);
        assert_eq!(desk.reader.spot().page, page);
        if page == 23 {
            let before = edge_x(&desk.leaves()[0]);
            desk.wait(0.004);
            let speed = (before - edge_x(&desk.leaves()[0])) / 0.004;
            assert!((1200.0..1900.0).contains(&speed), "the hand moved 1500 px/s and the leaf {speed}");
        }
    }
}

#[test]
fn a_leaf_in_flight_can_be_caught_and_taken_back() {
    let mut desk = Desk::at(21);
    desk.reader.act(Action::Turn(Way::Forward));
    desk.wait(0.12);
    let grip = Vec2::new(edge_x(&desk.leaves()[0]), 500.0);
    desk.reader.press(grip);
    desk.wait(2.0);
    assert!((edge_x(&desk.leaves()[0]) - grip.x).abs() < 3.0);
    desk.sweep(grip, Vec2::new(300.0, 0.0), 10, 0.05);
    desk.reader.release(Vec2::ZERO);
    assert_eq!(desk.reader.spot().page, 21);
}

#[test]
fn a_far_jump_fans_eight_leaves_with_their_own_pages() {
    let mut desk = Desk::at(21);
    desk.reader.act(Action::GoTo(151));
    desk.wait(0.25);
    let pages: Vec<_> = desk.leaves().iter().flat_map(|leaf| leaf.faces).map(|face| face.page.unwrap()).collect();
    assert!(pages.len() == 16 && pages.is_sorted_by(|a, b| a < b), "{pages:?}");
}

#[test]
fn a_cover_is_stiff_and_the_shut_book_slides_from_the_centre() {
    let mut desk = Desk::at(0);
    assert!((desk.recto().centre().x - 800.0).abs() <= 1.0);
    desk.reader.act(Action::Turn(Way::Forward));
    desk.wait(0.2);
    let cover = desk.leaves()[0];
    assert!(cover.bend.amplitude == 0.0 && (500.0..780.0).contains(&cover.spine.x));
}

#[test]
fn running_a_thumb_along_the_stack_riffles() {
    let mut desk = Desk::at(21);
    let from = Vec2::new(desk.recto().max.x + 9.0, 200.0);
    desk.reader.press(from);
    desk.sweep(from, Vec2::new(0.0, 300.0), 20, 0.016);
    assert!(desk.leaves().len() > 3 && desk.reader.spot().page > 50);
}

#[test]
fn a_flip_book_shows_every_frame_on_a_steady_clock_and_loops() {
    let mut desk = Desk::at(189);
    for action in [Action::ToggleSpread, Action::ChangePace(20), Action::Play] {
        desk.reader.act(action);
    }
    let mut shown = vec![189];
    for _ in 0..145 {
        desk.wait(1.0 / 144.0);
        shown.push(desk.reader.spot().page);
        assert!(desk.leaves().is_empty());
    }
    shown.dedup();
    assert_eq!(shown, (189..200).chain(0..20).collect::<Vec<_>>());
}
