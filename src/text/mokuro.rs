//! The `.mokuro` file of a manga, which has each balloon's lines.

use glam::Vec2;
use serde_json::Value;

use super::ocr::Recognised;
use super::{Builder, Flow};
use crate::book::bounds_of;
use crate::geometry::Rect;

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The rectangle around a list of points, or around a flat list of their coordinates.
fn around(points: &Value) -> Option<Rect> {
    let flat = items(points).iter().flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
    let numbers: Vec<_> = flat.map(|number| number.as_f64().unwrap_or_default() as f32).collect();
    bounds_of(&numbers)
}

pub fn read(bytes: &[u8]) -> Result<Vec<Recognised>, serde_json::Error> {
    let volume: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    Ok(items(&volume["pages"]).iter().map(page).collect())
}

fn page(page: &Value) -> Recognised {
    let size = ["img_width", "img_height"].map(|key| page[key].as_f64().unwrap_or_default() as f32);
    let mut builder = Builder::new(Rect::new(Vec2::ZERO, size.into()));
    for block in items(&page["blocks"]) {
        let flow = if block["vertical"] == true { Flow::Down } else { Flow::Right };
        for (index, line) in items(&block["lines"]).iter().enumerate() {
            let rect = around(&block["lines_coords"][index]).or_else(|| around(&block["box"]));
            builder.push(line.as_str().unwrap_or_default(), rect.unwrap_or_default(), flow);
            builder.end_line();
        }
        builder.end_paragraph();
    }
    Recognised { picture: page["img_path"].as_str().unwrap_or_default().into(), text: builder.finish() }
}
