//! The wheel and the touchpad: as page turns, and as distances.

use eframe::egui::{self, Event, MouseWheelSource, MouseWheelUnit, TouchPhase};
use glam::Vec2;

const LINE_PT: f32 = 100.0;
/// How far fingers travel before the page turns.
const SWIPE_PT: f32 = 45.0;
/// A swipe and its inertia are over after this much silence.
const SILENCE_S: f64 = 0.2;
/// The steps that high-resolution wheels divide a notch into. X11 and Windows report a touchpad in lines too,
/// but in any fraction of one.
const STEPS_OF_A_NOTCH: [f32; 3] = [10.0, 12.0, 16.0];
const ROUNDING: f32 = 1e-3;

/// One event's movement of the view over the content.
#[derive(Clone, Copy)]
pub struct Roll {
    pub points: Vec2,
    /// Whole clicks of a wheel, which are to be smoothed.
    pub is_notched: bool,
    /// The same movement in notches, if a wheel could have made it.
    notches: Option<Vec2>,
    starts_gesture: bool,
}

/// This frame's rolls, other than those that zoom.
pub fn rolls(ctx: &egui::Context) -> Vec<Roll> {
    let zooms = |event: &&Event| matches!(event, Event::MouseWheel { modifiers, .. } if modifiers.command);
    ctx.input(|input| input.events.iter().filter(|event| !zooms(event)).filter_map(Roll::of).collect())
}

impl Roll {
    /// How far the wheel was rolled away from the hand, in notches.
    pub fn notches_away(self) -> f32 {
        -self.notches.unwrap_or(self.points / LINE_PT).element_sum()
    }

    pub fn of(event: &Event) -> Option<Self> {
        let &Event::MouseWheel { unit, delta, phase, source, modifiers } = event else { return None };
        let delta = if modifiers.shift { -Vec2::new(delta.x + delta.y, 0.0) } else { -Vec2::new(delta.x, delta.y) };
        let is_in_steps = |&steps: &f32| (delta * steps).abs_diff_eq((delta * steps).round(), ROUNDING);
        let notches = if unit == MouseWheelUnit::Point || delta == Vec2::ZERO {
            None
        } else if source == MouseWheelSource::Wheel {
            // macOS sends one event for each notch, whose size tells only how fast the wheel spins.
            Some(delta.normalize().round())
        } else {
            STEPS_OF_A_NOTCH.iter().any(is_in_steps).then_some(delta)
        };
        Some(Self {
            points: if unit == MouseWheelUnit::Point { delta } else { delta * LINE_PT },
            is_notched: notches.is_some_and(|notches| notches == notches.round()),
            notches,
            starts_gesture: phase == TouchPhase::Start && source != MouseWheelSource::Momentum,
        })
    }
}

/// Makes one turn of each notch, and one of each swipe, however long it coasts.
#[derive(Default)]
pub struct TurnCounter {
    /// How far the wheel is past its last whole notch. It outlasts a pause.
    part_of_notch: f32,
    gesture: Gesture,
    last_s: f64,
}

/// The rolls since the last silence.
#[derive(Default)]
struct Gesture {
    is_swipe: bool,
    travelled_pt: f32,
    has_turned: bool,
}

impl TurnCounter {
    /// Turns forward (or, if negative, backward). `onward` is 1 if later pages lie to the right, else -1.
    pub fn turns(&mut self, roll: Roll, onward: f32, now_s: f64) -> i32 {
        let forward = |it: Vec2| if it.x.abs() > it.y.abs() { it.x * onward } else { it.y };
        if roll.starts_gesture || now_s - self.last_s > SILENCE_S {
            self.gesture = Gesture::default();
        }
        self.last_s = now_s;
        self.gesture.travelled_pt += forward(roll.points);
        let turns = match roll.notches {
            Some(notches) if !self.gesture.is_swipe => self.whole_notches(forward(notches)),
            _ => {
                self.gesture.is_swipe = true;
                self.part_of_notch = 0.0;
                let is_due = !self.gesture.has_turned && self.gesture.travelled_pt.abs() >= SWIPE_PT;
                i32::from(is_due) * self.gesture.travelled_pt.signum() as i32
            }
        };
        self.gesture.has_turned |= turns != 0;
        turns
    }

    fn whole_notches(&mut self, notches: f32) -> i32 {
        if notches * self.part_of_notch < 0.0 {
            self.part_of_notch = 0.0;
        }
        self.part_of_notch += notches;
        let whole = (self.part_of_notch + ROUNDING.copysign(notches)).trunc();
        self.part_of_notch -= whole;
        whole as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use MouseWheelSource::{Unknown, Wheel};

    /// The turns that these movements downwards make, each so many seconds after the last.
    fn turns(lines: &[f32], source: MouseWheelSource, apart_s: f64) -> i32 {
        let mut counter = TurnCounter::default();
        let mut turns = 0;
        for (index, lines) in lines.iter().enumerate() {
            let delta = egui::vec2(0.0, -lines);
            let modifiers = egui::Modifiers::NONE;
            let event =
                Event::MouseWheel { unit: MouseWheelUnit::Line, delta, phase: TouchPhase::Move, source, modifiers };
            turns += counter.turns(Roll::of(&event).unwrap(), 1.0, index as f64 * apart_s);
        }
        turns
    }

    #[test]
    fn each_notch_counts_once_at_any_speed_and_resolution() {
        for apart_s in [0.0, 0.01, 0.04, 1.0] {
            for steps in [1, 2, 4, 8, 10, 12, 16] {
                let spin = vec![1.0 / steps as f32; 7 * steps];
                assert_eq!(turns(&spin, Unknown, apart_s), 7, "{steps} steps, {apart_s} s apart");
            }
            assert_eq!(turns(&[-1.0, -2.0], Unknown, apart_s), -3);
            assert_eq!(turns(&[0.1, 0.1, 0.83, 4.6], Wheel, apart_s), 4);
        }
    }

    #[test]
    fn a_swipe_that_is_reported_in_lines_turns_one_page() {
        assert_eq!(turns(&[0.25, 0.41, 1.0, 2.37, 2.0, 1.13, 0.5, 0.07], Unknown, 0.01), 1);
        assert_eq!(turns(&[0.03, 0.11], Unknown, 0.01), 0);
    }
}
