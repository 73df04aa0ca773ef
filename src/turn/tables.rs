//! A leaf's poses and motion as tables, so that the web flip-book's script needs none of the maths.
//!
//! They describe a forward turn, of which a backward one is the mirror image. `web/motion.js` reads them.

use glam::Vec2;
use serde::Serialize;

use super::fall::Fall;
use super::{Bend, Outline, Sheet, Way, flight, hold};

/// Values are whole multiples of its inverse, which makes them short as text.
const SCALE: f32 = 1000.0;
/// In turns a second. A quicker release is taken as this quick.
const FASTEST_RELEASE: f32 = 6.0;

/// Evenly spaced samples of one argument.
#[derive(Clone, Copy, Serialize)]
struct Axis {
    from: f32,
    to: f32,
    count: usize,
}

/// A function of some arguments, sampled on a grid. Mirrors `Table` in `web/types.d.ts`.
#[derive(Serialize)]
struct Table {
    axes: Vec<Axis>,
    scale: f32,
    /// A list for each result, in which the last argument changes fastest.
    results: Vec<Vec<i32>>,
}

/// Mirrors `Tables` in `web/types.d.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tables {
    /// From lead and progress to the hinge and the amplitude.
    paper: Table,
    /// From progress to a board's hinge, and to its edge's distance from the spine in sheet widths.
    board: Table,
    /// From the grip's height below the middle, how far the hand has risen, and progress, to the Gaussian's width, its
    /// tilt, and the held edge's distance from the spine.
    held: Table,
    /// From the distance left, the speed at release, and the share of the time that has passed, to the share of the
    /// distance that is done and the fall's duration.
    fall: Table,
    /// From the share of a fall's time, and the lead at its start, to the lead.
    lead: Table,
    /// From progress to how far the spine and the size have gone over from the front's to the back's.
    outline: Table,
    free_width: f32,
    free_tilt: f32,
    relax_s: f32,
    push_speed: f32,
    ease_in_px: f32,
    look_ahead_s: f32,
    speed_window_s: f64,
    threshold: f32,
    lone_page_gain: f32,
}

impl Axis {
    fn new(from: f32, to: f32, count: usize) -> Self {
        Self { from, to, count }
    }

    fn unit(count: usize) -> Self {
        Self::new(0.0, 1.0, count)
    }

    fn at(self, index: usize) -> f32 {
        self.from + (self.to - self.from) * index as f32 / (self.count - 1) as f32
    }
}

impl Table {
    fn sample<const N: usize, const M: usize>(axes: [Axis; N], function: impl Fn([f32; N]) -> [f32; M]) -> Self {
        let mut results = vec![Vec::new(); M];
        for cell in 0..axes.iter().map(|axis| axis.count).product() {
            let mut rest: usize = cell;
            let mut arguments = [0.0; N];
            for (argument, axis) in arguments.iter_mut().zip(axes).rev() {
                *argument = axis.at(rest % axis.count);
                rest /= axis.count;
            }
            for (list, value) in results.iter_mut().zip(function(arguments)) {
                list.push((value * SCALE).round() as i32);
            }
        }
        Self { axes: axes.into(), scale: SCALE, results }
    }
}

impl Tables {
    /// For sheets of these proportions.
    pub fn new(sheet_size: Vec2) -> Self {
        let size = sheet_size / sheet_size.x;
        let paper = |[lead, progress]: [f32; 2]| {
            let bend = Bend::of_paper(progress, lead, flight::FREE_WIDTH, 0.0);
            [bend.hinge, bend.amplitude]
        };
        let board = |[progress]: [f32; 1]| {
            let bend = Bend::of_board(progress, flight::FREE_WIDTH, 0.0);
            [bend.hinge, bend.place(size, Vec2::X).x]
        };
        let held = |[height, raised, progress]: [f32; 3]| {
            let (width, tilt) = hold::curl(height, raised, progress);
            let edge = Bend::of_paper(progress, 1.0, width, tilt).place(size, Vec2::new(1.0, height) * size);
            [width, tilt, edge.x]
        };
        let fall = |[distance, speed, time]: [f32; 3]| {
            let from = 1.0 - distance;
            let fall = Fall::new(0.0, (from, speed, 1.0), Way::Forward, flight::TURN_S);
            let (progress, ..) = fall.at((time * fall.duration_s()).into());
            [(progress - from) / distance, fall.duration_s()]
        };
        let lead = |[time, lead]: [f32; 2]| {
            let fall = Fall::new(0.0, (0.0, 0.0, lead), Way::Forward, flight::TURN_S);
            [fall.at((time * fall.duration_s()).into()).2]
        };
        let outline = |[progress]: [f32; 1]| {
            let back = Outline { spine: Vec2::ONE, size: Vec2::ONE };
            let outline = Sheet { front: Outline::default(), back, lone_page_width: None }.at(progress);
            [outline.spine.x, outline.size.x]
        };
        let leads = Axis::new(-1.0, 1.0, 2);
        Self {
            paper: Table::sample([leads, Axis::unit(65)], paper),
            board: Table::sample([Axis::unit(65)], board),
            held: Table::sample([Axis::new(0.0, 0.5, 6), Axis::new(-0.6, 0.6, 9), Axis::unit(33)], held),
            fall: Table::sample([Axis::new(0.01, 1.0, 6), Axis::new(0.0, FASTEST_RELEASE, 7), Axis::unit(21)], fall),
            lead: Table::sample([Axis::unit(21), leads], lead),
            outline: Table::sample([Axis::unit(41)], outline),
            free_width: flight::FREE_WIDTH,
            free_tilt: flight::FREE_TILT,
            relax_s: flight::RELAX_S,
            push_speed: flight::PUSH / flight::TURN_S,
            ease_in_px: hold::EASE_IN_PX,
            look_ahead_s: hold::LOOK_AHEAD_S,
            speed_window_s: hold::SPEED_WINDOW_S,
            threshold: hold::THRESHOLD,
            lone_page_gain: hold::LONE_PAGE_GAIN,
        }
    }
}
