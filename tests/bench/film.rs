//! Contact sheets of each kind of turn, for judging by eye.

use std::path::Path;

use eframe::egui::{Key, Modifiers};
use image::{ImageResult, RgbaImage, imageops};

use crate::support::rig::{FRAME_S, Rig};

const ACROSS: u32 = 4;
const SHOTS: usize = 12;
const SHOT_PX: u32 = 500;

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
    by_key(rig, &folder.join("riffle.png"), Key::End)?;
    rig.key(Modifiers::NONE, Key::D);
    rig.settle();
    by_key(rig, &folder.join("single.png"), Key::ArrowLeft)
}
