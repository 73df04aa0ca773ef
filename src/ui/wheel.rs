//! The wheel and the touchpad: as page turns, and as distances.

use eframe::egui::{self, Event, MouseWheelSource, MouseWheelUnit, TouchPhase};
use glam::Vec2;

const LINE_PT: f32 = 100.0;
/// How far fingers travel before the page turns.
const SWIPE_PT: f32 = 45.0;
/// A swipe and its inertia are over after this much silence.
const SILENCE_S: f64 = 0.2;

/// One event's movement of the view over the content.
#[derive(Clone, Copy)]
pub struct Roll {
    pub points: Vec2,
    /// Whole clicks of a wheel, rather than fingers.
    pub is_notched: bool,
    starts_gesture: bool,
}

/// This frame's rolls, other than those that zoom.
pub fn rolls(ctx: &egui::Context) -> Vec<Roll> {
    let roll = |event: &Event| match *event {
        Event::MouseWheel { unit, delta, phase, source, modifiers } if !modifiers.command => {
            let delta = if modifiers.shift { -Vec2::new(delta.x + delta.y, 0.0) } else { -Vec2::new(delta.x, delta.y) };
            // X11 reports a touchpad in lines too, but in fractions of them.
            let is_notched = unit != MouseWheelUnit::Point && delta == delta.round() && delta != Vec2::ZERO;
            let starts_gesture = phase == TouchPhase::Start && source != MouseWheelSource::Momentum;
            Some(Roll {
                points: if unit == MouseWheelUnit::Point { delta } else { delta * LINE_PT },
                is_notched,
                starts_gesture,
            })
        }
        _ => None,
    };
    ctx.input(|input| input.events.iter().filter_map(roll).collect())
}

/// Makes one turn of each notch, and one of each swipe, however long it coasts.
#[derive(Default)]
pub struct Swipe {
    travelled: f32,
    has_turned: bool,
    last_s: Option<f64>,
}

impl Swipe {
    /// Turns forward (or, if negative, backward). `onward` is 1 if later pages lie to the right, else -1.
    pub fn turns(&mut self, roll: Roll, onward: f32, now_s: f64) -> i32 {
        let distance = if roll.points.x.abs() > roll.points.y.abs() { roll.points.x * onward } else { roll.points.y };
        if roll.starts_gesture || self.last_s.is_none_or(|last_s| now_s - last_s > SILENCE_S) {
            *self = Self::default();
        }
        if roll.is_notched && self.last_s.is_none() {
            return (distance / LINE_PT).round() as i32;
        }
        self.travelled += distance;
        self.last_s = Some(now_s);
        let turns = !self.has_turned && self.travelled.abs() >= SWIPE_PT;
        self.has_turned |= turns;
        i32::from(turns) * self.travelled.signum() as i32
    }
}

/// Where X11 reports a wheel as buttons, as over VNC, winit gives a notch for the press and again for the release.
#[derive(Default)]
pub struct Echoes {
    /// The last notch that has had no echo, and when it came.
    unanswered: Option<(egui::Vec2, f64)>,
}

impl Echoes {
    /// A real wheel spun faster than this loses some notches, which nobody could count.
    const WITHIN_S: f64 = 0.045;

    pub fn is_echo(&mut self, event: &Event, now_s: f64) -> bool {
        let &Event::MouseWheel { unit: MouseWheelUnit::Line, delta, .. } = event else { return false };
        let is_echo =
            self.unanswered.take().is_some_and(|(last, last_s)| last == delta && now_s - last_s < Self::WITHIN_S);
        self.unanswered = (cfg!(target_os = "linux") && !is_echo && delta.length() == 1.0).then_some((delta, now_s));
        is_echo
    }
}
