//! The leaf behaves like paper: properties of the shader's CPU twin, and of the reader that drives it.

use crate::book::{Mode, PageId, Position, Shape};
use crate::geometry::Rect;
use crate::reader::{Action, FlyingLeaf, PointerInput, Reader, ShownPage, Spot, Viewport, WheelInput};
use crate::turn::{Bend, MOST_LEAVES, Way, project};
use glam::{UVec2, Vec2, Vec3};
use proptest::prelude::*;

struct Bench {
    reader: Reader,
    now_s: f64,
}

const VIEWPORT: Viewport = Viewport {
    area: Rect { min: Vec2::ZERO, max: Vec2::new(1600.0, 1000.0) },
    pixels_per_point: 1.0,
    turn_speed: Some(1.0),
};

impl Bench {
    fn at(page: usize) -> Self {
        let pages = (0..200).map(|id| ShownPage { id: PageId(id), side: None }).collect();
        let mut reader = Reader::new(pages, Mode::default(), Spot::top_of(Position(page)), VIEWPORT);
        reader.set_shape(PageId(page), Shape::of(UVec2::new(700, 1000)));
        let mut bench = Self { reader, now_s: 0.0 };
        bench.wait(1.0);
        bench
    }

    fn wait(&mut self, seconds: f64) {
        self.now_s += seconds;
        self.reader.advance(self.now_s, VIEWPORT, |_| true);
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
            self.reader.point(PointerInput::Drag(from + by * frame as f32 / frames as f32));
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
    #![proptest_config(crate::testing::cases(300))]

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
        let mut bench = Bench::at(21);
        let recto = bench.recto();
        let side = if is_backward { -1.0 } else { 1.0 };
        let from = Vec2::new(recto.min.x + side * x * recto.size().x, recto.centre().y + y * recto.size().y);
        bench.reader.point(PointerInput::Press(from));
        bench.sweep(from, Vec2::new(-side, 0.0), 1, 0.016);
        for corner in [Vec2::new(1.0, -0.5), Vec2::new(1.0, 0.5)] {
            let leaf = bench.leaves()[0];
            let jump = project(leaf.size, point(&leaf, corner)).distance(corner * leaf.size * Vec2::new(side, 1.0));
            prop_assert!(jump < 6.0, "the first pixel moved a corner by {}", jump);
        }
        let by = Vec2::new(-side * 2.0 * reach * x * recto.size().x, rise);
        bench.sweep(from, by, 10, 0.016);
        let leaf = bench.leaves()[0];
        let miss = leaf.spine.x + point(&leaf, Vec2::new(x, y)).x - (from + by).x;
        prop_assert!(miss.abs() <= 3.0, "the paper is {} px from the pointer", miss);
    }

    #[test]
    fn leaves_never_pass_through_each_other_and_all_land(seed: u64) {
        let mut bench = Bench::at(101);
        let mut luck = fastrand::Rng::with_seed(seed);
        let mut pointer = Vec2::ZERO;
        for _ in 0..40 {
            match luck.u8(..10) {
                0..3 => bench.reader.act(Action::Turn(if luck.u8(..4) > 0 { Way::Forward } else { Way::Backward })),
                3 => bench.reader.act(Action::GoTo(Position(luck.usize(20..180)))),
                4 => {
                    pointer = Vec2::new(110.0 + 1380.0 * luck.f32(), 1000.0 * luck.f32());
                    bench.reader.point(PointerInput::Press(pointer));
                }
                5..8 => {
                    pointer += (Vec2::new(luck.f32(), luck.f32()) - 0.5) * Vec2::new(900.0, 200.0);
                    bench.reader.point(PointerInput::Drag(pointer));
                }
                _ => bench.reader.point(PointerInput::Release(Vec2::ZERO)),
            }
            bench.wait(0.08 * luck.f64());
            let leaves = bench.leaves();
            prop_assert!(leaves.len() <= MOST_LEAVES);
            for pair in leaves.windows(2) {
                let depth = [-0.5, 0.0, 0.5].map(|height| crossing(&pair[0], &pair[1], height)).into_iter().fold(0.0, f32::max);
                prop_assert!(depth < 1.0, "{:?} is {} px through {:?}", pair[0].bend, depth, pair[1].bend);
            }
        }
        bench.reader.point(PointerInput::LetGo);
        bench.wait(0.6);
        prop_assert!(bench.leaves().is_empty(), "a leaf is still up after 0.6 s");
    }
}

#[test]
fn a_turn_is_alike_at_every_frame_rate() {
    let edges = [30, 60, 144].map(|rate| {
        let mut bench = Bench::at(21);
        bench.reader.act(Action::Turn(Way::Forward));
        for _ in 0..rate / 6 {
            bench.wait(1.0 / f64::from(rate));
        }
        edge_x(&bench.leaves()[0])
    });
    assert!(edges.iter().all(|x| (x - edges[0]).abs() < 1.0), "{edges:?}");
}

#[test]
fn an_edge_leads_as_it_rises_and_trails_as_it_falls() {
    let mut bench = Bench::at(21);
    bench.reader.act(Action::Turn(Way::Forward));
    bench.wait(0.1);
    assert!(bench.leaves()[0].bend.amplitude > 0.5);
    bench.wait(0.28);
    assert!(bench.leaves()[0].bend.amplitude < -0.2);
}

#[test]
fn a_flick_turns_the_page_at_the_speed_of_the_hand_and_a_slow_pull_as_far_does_not() {
    for (frame_s, page) in [(0.016, 23), (0.3, 21)] {
        let mut bench = Bench::at(21);
        let from = Vec2::new(bench.recto().max.x, bench.recto().centre().y);
        bench.reader.point(PointerInput::Press(from));
        bench.sweep(from, Vec2::new(-192.0, 0.0), 8, frame_s);
        bench.reader.point(PointerInput::Release(Vec2::ZERO));
        assert_eq!(bench.reader.spot().page.0, page);
        if page == 23 {
            let before = edge_x(&bench.leaves()[0]);
            bench.wait(0.004);
            let speed = (before - edge_x(&bench.leaves()[0])) / 0.004;
            assert!((1200.0..1900.0).contains(&speed), "the hand moved 1500 px/s and the leaf {speed}");
        }
    }
}

#[test]
fn a_leaf_in_flight_can_be_caught_and_taken_back() {
    let mut bench = Bench::at(21);
    bench.reader.act(Action::Turn(Way::Forward));
    bench.wait(0.12);
    let grip = Vec2::new(edge_x(&bench.leaves()[0]), 500.0);
    bench.reader.point(PointerInput::Press(grip));
    bench.wait(2.0);
    assert!((edge_x(&bench.leaves()[0]) - grip.x).abs() < 3.0);
    bench.sweep(grip, Vec2::new(300.0, 0.0), 10, 0.05);
    bench.reader.point(PointerInput::Release(Vec2::ZERO));
    assert_eq!(bench.reader.spot().page.0, 21);
}

#[test]
fn a_far_jump_fans_eight_leaves_with_their_own_pages() {
    let mut bench = Bench::at(21);
    bench.reader.act(Action::GoTo(Position(151)));
    bench.wait(0.25);
    let pages: Vec<_> = bench.leaves().iter().flat_map(|leaf| leaf.faces).map(|face| face.page.unwrap()).collect();
    assert!(pages.len() == 16 && pages.is_sorted_by(|a, b| a < b), "{pages:?}");
}

#[test]
fn a_cover_is_stiff_and_the_shut_book_slides_from_the_centre() {
    let mut bench = Bench::at(0);
    assert!((bench.recto().centre().x - 800.0).abs() <= 1.0);
    bench.reader.act(Action::Turn(Way::Forward));
    bench.wait(0.2);
    let cover = bench.leaves()[0];
    assert!(cover.bend.amplitude == 0.0 && (500.0..780.0).contains(&cover.spine.x));
}

#[test]
fn running_a_thumb_along_the_stack_riffles() {
    let mut bench = Bench::at(21);
    let from = Vec2::new(bench.recto().max.x + 9.0, 200.0);
    bench.reader.point(PointerInput::Press(from));
    bench.sweep(from, Vec2::new(0.0, 300.0), 20, 0.016);
    assert!(bench.leaves().len() > 3 && bench.reader.spot().page.0 > 50);
}

#[test]
fn a_flip_book_shows_every_frame_on_a_steady_clock_and_loops() {
    let mut bench = Bench::at(189);
    for action in [Action::ToggleSpread, Action::ChangePace(20), Action::Play] {
        bench.reader.act(action);
    }
    let mut shown = vec![189];
    for _ in 0..145 {
        bench.wait(1.0 / 144.0);
        shown.push(bench.reader.spot().page.0);
        assert!(bench.leaves().is_empty());
    }
    shown.dedup();
    assert_eq!(shown, (189..200).chain(0..20).collect::<Vec<_>>());
}

/// The page that fills most of the viewport.
fn page_in_sight(bench: &Bench) -> usize {
    bench.reader.page_layout().page_nearest(VIEWPORT.area.centre()).unwrap().0
}

#[test]
fn zoomed_into_a_spread_no_way_of_reading_on_or_back_skips_a_page() {
    type Input = fn(&mut Reader, Way);
    let ways_of_reading: [Input; 5] = [
        |reader, way| reader.act(Action::ReadOn(way)),
        |reader, way| reader.act(Action::Turn(way)),
        |reader, way| {
            let distance = Vec2::Y * 100.0 * way.sign();
            reader.point(PointerInput::Wheel(WheelInput { distance, is_notched: true, turns: way.sign() as i32 }));
        },
        |reader, way| {
            let distance = Vec2::X * 300.0 * way.sign() * reader.mode().direction.sign();
            reader.point(PointerInput::Wheel(WheelInput { distance, is_notched: false, turns: way.sign() as i32 }));
        },
        |reader, way| {
            reader.point(PointerInput::Press(Vec2::new(
                800.0 + 500.0 * way.sign() * reader.mode().direction.sign(),
                500.0,
            )));
            reader.point(PointerInput::Release(Vec2::ZERO));
        },
    ];
    for (number, read) in ways_of_reading.into_iter().enumerate() {
        for (is_mirrored, way) in [(false, Way::Forward), (true, Way::Forward), (false, Way::Backward)] {
            let mut bench = Bench::at(21);
            if is_mirrored {
                bench.reader.act(Action::Mirror);
            }
            for _ in 0..5 {
                bench.reader.act(Action::ZoomIn);
            }
            let mut seen = vec![page_in_sight(&bench)];
            while seen.len() < 6 {
                read(&mut bench.reader, way);
                bench.wait(1.0);
                seen.push(page_in_sight(&bench));
                seen.dedup();
            }
            let expected = if way == Way::Forward { [21, 22, 23, 24, 25, 26] } else { [21, 20, 19, 18, 17, 16] };
            assert_eq!(seen, expected, "way of reading {number}");
        }
    }
}

#[test]
fn zooming_keeps_the_source_pixel_under_the_pointer_in_every_layout() {
    for action in [Action::Mirror, Action::ToggleScroll] {
        let mut bench = Bench::at(21);
        bench.reader.act(action);
        let pointer = Vec2::new(900.0, 430.0);
        bench.reader.point(PointerInput::Zoom { about: pointer, factor: 2.0 });
        let page = bench.reader.page_layout().page_nearest(pointer).unwrap();
        let source = bench.reader.transform(page).unwrap().source_from_screen(pointer);
        for _ in 0..20 {
            bench.reader.point(PointerInput::Zoom { about: pointer, factor: 1.03 });
        }
        let now_at = bench.reader.transform(page).unwrap().screen_from_source(source);
        assert!(bench.reader.zoom() > 3.5 && now_at.distance(pointer) < 4.0, "{now_at}");
    }
}
