//! The real shaders on a real device. The scissor is wide open throughout.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use riffle::geometry::Rect;
use riffle::render::{Face, Layer, Leaf, Mask, Print, Quad, Renderer, Scene, Sparkles, Texture, WHITE};
use riffle::turn::{Bend, project};

use crate::support::gpu::{self, Target};

const SIZE: UVec2 = UVec2::new(640, 480);
const SHEET: Vec2 = Vec2::new(256.0, 320.0);
const SPINE: Vec2 = Vec2::new(320.0, 240.0);

struct Screen(Renderer, Target);

impl Screen {
    fn new() -> Self {
        let gpu = gpu::device();
        Self(Renderer::new(&gpu.device, &gpu.queue, gpu.target_format), Target::new(&gpu, SIZE))
    }

    fn draw(&mut self, scene: &Scene) -> RgbaImage {
        self.0.prepare(scene, SIZE);
        self.1.draw(self.1.encoder(), [0.0, 0.0, 0.0, 1.0], |pass| {
            [Layer::BelowControls, Layer::AboveControls].into_iter().for_each(|layer| self.0.paint(pass, layer))
        });
        self.1.pixels()
    }

    fn texture(&self, pixel: impl FnMut(u32, u32) -> Rgba<u8>) -> Texture {
        self.0.uploader().upload(&RgbaImage::from_fn(SHEET.x as u32, SHEET.y as u32, pixel))
    }
}

fn rect(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
    Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
}

fn lit(picture: &RgbaImage) -> impl Iterator<Item = Vec2> {
    picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0[..3] != [0; 3])
        .map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5)
}

/// Where a face lies at rest, from the spine: `side` is 1 for the right.
fn resting(side: f32) -> Rect {
    Rect::new(Vec2::new(side.min(0.0) * SHEET.x, -SHEET.y / 2.0), SHEET)
}

fn leaf(bend: Bend, direction: f32, textures: [&Texture; 2]) -> Leaf {
    let face =
        |texture: &Texture, side| Face { has_gutter: true, ..Face::of(Print::Picture(texture.clone(), resting(side))) };
    Leaf {
        bend,
        spine: SPINE,
        size: SHEET,
        direction,
        faces: [face(textures[0], direction), face(textures[1], -direction)],
        opacity: 1.0,
    }
}

#[test]
fn sparkles_stay_inside_the_mask_while_scrolling_and_spill_once_it_is_widened() {
    let mut screen = Screen::new();
    let strip = rect(200.0, 200.0, 440.0, 290.0);
    let mut lit_outside = |mask: Rect| {
        let frames = (0..30).map(|frame| {
            let thumbnail = rect(150.0, 210.0, 200.0, 280.0).translate(Vec2::X * 10.0 * frame as f32);
            let sparkles = Sparkles {
                rect: thumbnail.to_array(),
                age_s: 0.5 + frame as f32 / 20.0,
                emits_s: 3.0,
                seed: 5.0,
                pixels_per_point: 1.0,
            };
            let scene = Scene {
                sparkles: vec![sparkles],
                masks: vec![Mask { rect: mask, soft_px: [20.0, 0.0, 20.0, 0.0] }],
                ..Scene::default()
            };
            let picture = screen.draw(&scene);
            (lit(&picture).filter(|&at| !strip.contains(at)).count(), lit(&picture).count())
        });
        frames.fold((0, 0), |sum, frame| (sum.0 + frame.0, sum.1 + frame.1))
    };
    let (outside, in_all) = lit_outside(strip);
    assert!(outside == 0 && in_all > 1000, "{outside} of {in_all} pixels are outside");
    assert!(lit_outside(strip.expand(Vec2::splat(100.0))).0 > 1000);
}

#[test]
fn coverage_ramps_linearly_and_nested_masks_intersect() {
    let mut screen = Screen::new();
    let all = Rect::new(Vec2::ZERO, SIZE.as_vec2());
    let soft = Mask { rect: rect(100.0, 100.0, 500.0, 400.0), soft_px: [50.0, 0.0, 0.0, 0.0] };
    let mut draw = |masks: &[Mask]| {
        screen.draw(&Scene { cards: vec![Quad::solid(all, WHITE)], masks: masks.into(), ..Scene::default() })
    };
    let picture = draw(&[soft]);
    for x in 90..170 {
        let expected = ((x as f32 + 0.5 - 100.0) / 50.0).clamp(0.0, 1.0);
        assert!((f32::from(picture[(x, 250)][0]) - 255.0 * expected).abs() <= 1.0, "at {x}");
        assert!((Mask::coverage(&[soft], Vec2::new(x as f32 + 0.5, 250.0)) - expected).abs() < 1e-3);
    }
    assert_eq!([picture[(499, 250)][0], picture[(500, 250)][0]], [255, 0]);

    let nested = draw(&[soft, Mask::hard(rect(300.0, 0.0, 640.0, 480.0)), Mask::hard(rect(0.0, 0.0, 640.0, 200.0))]);
    assert!(lit(&nested).all(|at| rect(300.0, 100.0, 500.0, 200.0).contains(at)));
    assert_eq!(lit(&nested).count(), 200 * 100);
    assert_eq!(lit(&draw(&[Mask::hard(rect(300.0, 100.0, 300.0, 200.0))])).count(), 0);
}

#[test]
fn the_gpu_puts_the_paper_where_its_twin_does() {
    let mut screen = Screen::new();
    let spots = [Vec2::new(40.0, 60.0), Vec2::new(120.0, 280.0), Vec2::new(232.0, 40.0), Vec2::new(240.0, 296.0)];
    let mut compared = 0;
    for spot in spots {
        // The back shows the same point of the paper mirrored.
        let dot = |at: Vec2| {
            move |x, y| Rgba([if at.distance(Vec2::new(x as f32, y as f32) + 0.5) < 4.0 { 255 } else { 0 }, 0, 0, 255])
        };
        let textures = [screen.texture(dot(spot)), screen.texture(dot(spot.with_x(SHEET.x - spot.x)))];
        for (progress, lead, tilt) in
            [(0.1, 1.0, 0.4), (0.3, 1.0, 0.5), (0.3, 0.0, 0.0), (0.75, 1.0, -0.3), (0.8, -0.7, 0.2), (0.95, -1.0, -0.5)]
        {
            let bend = Bend::of_paper(progress, lead, 0.5, tilt);
            let picture =
                screen.draw(&Scene { leaves: vec![leaf(bend, 1.0, textures.each_ref())], ..Scene::default() });
            let red: Vec<_> = lit(&picture)
                .filter(|at| {
                    let pixel = picture[(at.x as u32, at.y as u32)];
                    pixel[0] - pixel[1] > 50
                })
                .collect();
            // A fold may hide the dot, or show it edge-on.
            if red.len() > 25 {
                let seen = red.iter().sum::<Vec2>() / red.len() as f32;
                let expected = SPINE + project(SHEET, bend.place(SHEET, spot - Vec2::Y * SHEET.y / 2.0));
                assert!(seen.distance(expected) < 1.5, "{bend:?}: {seen} is not {expected}");
                compared += 1;
            }
        }
    }
    assert!(compared >= 16, "only {compared} dots showed");
}

#[test]
fn a_flat_leaf_equals_the_resting_page_at_both_ends_of_a_turn() {
    let mut screen = Screen::new();
    let mut luck = fastrand::Rng::with_seed(3);
    let [front, back] = [(); 2].map(|()| screen.texture(|_, _| Rgba([luck.u8(..), luck.u8(..), luck.u8(..), 255])));
    for (direction, tilt) in [(1.0, 0.0), (1.0, 0.5), (-1.0, -0.5)] {
        for (progress, texture, side) in [(0.0, &front, direction), (1.0, &back, -direction)] {
            let page = Quad { gutter_x: Some(SPINE.x), ..Quad::picture(resting(side).translate(SPINE), texture) };
            let at_rest = screen.draw(&Scene { pages: vec![page], gutter_px: 30.0, ..Scene::default() });
            let leaves = vec![leaf(Bend::of_paper(progress, 1.0, 0.3, tilt), direction, [&front, &back])];
            let turning = screen.draw(&Scene { leaves, gutter_px: 30.0, ..Scene::default() });
            let worst = at_rest.iter().zip(turning.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 2, "a pop of {worst} levels at progress {progress}, tilt {tilt}");
        }
    }
}

#[test]
fn a_lifted_leaf_shows_both_faces_over_the_page_beneath_and_shades_it() {
    let mut screen = Screen::new();
    let [front, back] = [[255, 0, 0, 255], [0, 255, 0, 255]].map(|colour| screen.texture(|_, _| Rgba(colour)));
    let bend = Bend::of_paper(0.35, 1.0, 0.5, 0.0);
    let beneath = Quad::solid(resting(1.0).translate(SPINE), [0, 0, 255, 255]);
    let picture = screen.draw(&Scene {
        pages: vec![beneath],
        leaves: vec![leaf(bend, 1.0, [&front, &back])],
        ..Scene::default()
    });
    let row: Vec<_> = (325..575).map(|x| picture[(x, 240)].0).collect();
    let mut strongest: Vec<_> = row.iter().map(|pixel| (0..3).max_by_key(|&channel| pixel[channel]).unwrap()).collect();
    strongest.dedup();
    assert_eq!(strongest, [0, 1, 2], "front, back and the page beneath, each in one piece");
    let beneath: Vec<_> = row.iter().filter(|pixel| pixel[..2] == [0, 0]).map(|pixel| pixel[2]).collect();
    assert!(beneath[2] < 225 && beneath.last() == Some(&255), "{beneath:?}");
}
