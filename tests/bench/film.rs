//! Contact sheets of each kind of turn, for judging by eye, and the frames of the README's animation.

use std::path::Path;

use eframe::egui::{Key, Modifiers};
use image::{ImageResult, RgbaImage, imageops};

use crate::support::rig::{FRAME_S, Rig};

const ACROSS: u32 = 4;
const SHOTS: usize = 12;
const SHOT_PX: u32 = 500;
/// Mirrors `docs/record.sh`.
const ANIMATION_FRAME_S: f64 = 0.04;

fn contact_sheet(rig: &mut Rig, path: &Path, mut advance: impl FnMut(&mut Rig, f32)) -> ImageResult<()> {
    let size = rig.draw().size;
    let height = SHOT_PX * size.y / size.x;
    let mut sheet = RgbaImage::new(ACROSS * SHOT_PX, SHOTS as u32 / ACROSS * height);
    for shot in 0..SHOTS as u32 {
        advance(rig, (shot + 1) as f32 / SHOTS as f32);
        rig.load();
        let small = imageops::resize(&rig.picture(), SHOT_PX, height, imageops::FilterType::Lanczos3);
        imageops::replace(&mut sheet, &small, (shot % ACROSS * SHOT_PX).into(), (shot / ACROSS * height).into());
    }
    sheet.save(path)
}

fn drag(rig: &mut Rig, path: &Path, from: (f32, f32), to: (f32, f32)) -> ImageResult<()> {
    let from = rig.on_book(from.0, from.1);
    let to = rig.on_book(to.0, to.1);
    rig.button(from, true);
    contact_sheet(rig, path, |rig, share| {
        rig.move_to(from.lerp(to, share.powf(1.4)));
        rig.step(0.2);
    })?;
    rig.button(to, false);
    rig.settle();
    Ok(())
}

fn by_key(rig: &mut Rig, path: &Path, key: Key) -> ImageResult<()> {
    rig.key(Modifiers::NONE, key);
    rig.step(FRAME_S);
    contact_sheet(rig, path, |rig, _| rig.step(0.04))?;
    rig.settle();
    Ok(())
}

pub fn record(rig: &mut Rig, folder: &Path) -> ImageResult<()> {
    std::fs::create_dir_all(folder)?;
    drag(rig, &folder.join("cover.png"), (0.98, 0.9), (-0.45, 0.9))?;
    drag(rig, &folder.join("corner.png"), (0.995, 0.98), (0.05, 0.85))?;
    drag(rig, &folder.join("backward.png"), (0.005, 0.03), (0.95, 0.1))?;
    drag(rig, &folder.join("middle.png"), (0.99, 0.5), (0.05, 0.5))?;
    by_key(rig, &folder.join("key.png"), Key::ArrowLeft)?;
    animation(rig, folder)?;
    by_key(rig, &folder.join("riffle.png"), Key::End)?;
    rig.key(Modifiers::NONE, Key::D);
    rig.settle();
    by_key(rig, &folder.join("single.png"), Key::ArrowLeft)
}

/// A corner is drawn across and let go, and then the leaf turns back.
fn animation(rig: &mut Rig, folder: &Path) -> ImageResult<()> {
    let from = rig.on_book(0.99, 0.97);
    let to = rig.on_book(0.36, 0.8);
    for frame in 0..100 {
        match frame {
            0..10 => rig.move_to(from),
            10 => rig.button(from, true),
            11..42 => rig.move_to(from.lerp(to, ((frame - 10) as f32 / 32.0).powf(1.6))),
            42 => rig.button(to, false),
            74 => rig.key(Modifiers::NONE, Key::ArrowLeft),
            _ => {}
        }
        rig.step(ANIMATION_FRAME_S);
        rig.load();
        rig.picture().save(folder.join(format!("frame-{frame:03}.png")))?;
    }
    rig.settle();
    Ok(())
}
