//! The time of whole frames: input, layout, uploads and drawing, until the GPU has finished.

use std::time::Instant;

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, vec2};

use crate::support::rig::{FRAME_S, Rig};

const FRAMES: usize = 120;

/// `input` is called before each frame, with its number. Only frames of which `counts` says yes are reported.
fn measure(rig: &mut Rig, name: &str, mut input: impl FnMut(&mut Rig, usize), counts: impl Fn(&Rig) -> bool) {
    let mut times_ms = Vec::new();
    for frame in 0..FRAMES {
        input(rig, frame);
        let start = Instant::now();
        rig.step(FRAME_S);
        let laid_out = Instant::now();
        rig.draw();
        times_ms.extend(counts(rig).then(|| [laid_out, start].map(|since| since.elapsed().as_secs_f64() * 1e3)));
        // Workers get the time between frames that they would have on a display.
        // A real GPU is given none, or it would drop to its idle clock and that would be measured.
        if rig.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            std::thread::sleep(std::time::Duration::from_secs_f64(FRAME_S).saturating_sub(start.elapsed()));
        }
    }
    let percentile = |column: usize, percent: usize| {
        let mut sorted: Vec<_> = times_ms.iter().map(|times| times[column]).collect();
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len() * percent / 100).copied().unwrap_or(f64::NAN)
    };
    println!(
        "{name:24} {:8.2} {:8.2} {:8.2} {:8}",
        percentile(0, 50),
        percentile(1, 50),
        percentile(1, 95),
        times_ms.len()
    );
}

fn press(rig: &mut Rig, key: Key) {
    rig.key(Modifiers::NONE, key);
    rig.settle();
}

pub fn time(rig: &mut Rig) {
    let info = rig.gpu.adapter.get_info();
    println!("{}, {:?}, {}", info.name, info.backend, rig.draw().size);
    println!("{:24} {:>8} {:>8} {:>8} {:>8}", "ms a frame", "drawing", "whole", "95th", "frames");
    let roll = |rig: &mut Rig, _| rig.wheel(MouseWheelUnit::Point, vec2(0.0, -30.0), Modifiers::NONE);
    if rig.harness.state().reader().is_none() {
        rig.move_to(rig.harness.ctx.content_rect().center());
        return measure(rig, "shelf", roll, |_| true);
    }
    press(rig, Key::ArrowRight);
    measure(rig, "at rest", |_, _| {}, |_| true);

    let corner = rig.on_book(0.99, 0.97);
    let across = rig.on_book(0.02, 0.8);
    let middle = rig.on_book(0.6, 0.5);
    let there_and_back = |frame: usize| 1.0 - (2.0 * frame as f32 / FRAMES as f32 - 1.0).abs();
    rig.button(corner, true);
    measure(rig, "dragging a leaf", |rig, frame| rig.move_to(corner.lerp(across, there_and_back(frame))), |_| true);
    rig.button(corner, false);
    rig.move_to(middle);
    rig.settle();

    let jump = |rig: &mut Rig, frame: usize| {
        if frame.is_multiple_of(40) {
            rig.key(Modifiers::NONE, if frame == 40 { Key::Home } else { Key::End });
        }
    };
    measure(rig, "8 leaves and sparkles", jump, |rig| {
        rig.reader().page_layout().leaves.len() == riffle::turn::MOST_LEAVES
    });
    press(rig, Key::Home);
    press(rig, Key::ArrowRight);

    press(rig, Key::L);
    measure(rig, "loupe", |rig, frame| rig.move_to(corner.lerp(middle, there_and_back(frame))), |_| true);
    press(rig, Key::L);
    measure(rig, "zooming", |rig, frame| rig.events.push(Event::Zoom(if frame < 90 { 1.02 } else { 0.99 })), |_| true);
    rig.button(middle, true);
    measure(rig, "panning", |rig, frame| rig.move_to(middle + vec2(700.0, 400.0) * there_and_back(frame)), |_| true);
    rig.button(middle + vec2(20.0, 0.0), false);

    press(rig, Key::V);
    measure(rig, "scroll layout", roll, |_| true);
    press(rig, Key::O);
    measure(rig, "overview", roll, |_| true);
}
