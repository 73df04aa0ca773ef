//! What can still be had from a PNG that is cut short or fails a checksum. `image` gives all or nothing.

use std::io::Cursor;

use glam::UVec2;

use super::raster::{Alpha, Model, Raster, parse_profile};

/// As in a truncated JPEG, the lost part is grey.
const MISSING_SAMPLE: u8 = 128;

/// `None` if not a row can be read.
pub(super) fn png(bytes: &[u8]) -> Option<Raster> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.ignore_checksums(true);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut samples = vec![MISSING_SAMPLE; reader.output_buffer_size()?];
    if reader.next_frame(&mut samples).is_err() && samples.iter().all(|&sample| sample == MISSING_SAMPLE) {
        return None;
    }
    let channels = reader.output_color_type().0.samples();
    let model = if channels < 3 { Model::Grey } else { Model::Rgb };
    let samples = if channels == model as usize { samples } else { Alpha::Straight.on_paper(samples, model) };
    let info = reader.info();
    Some(Raster {
        size: UVec2::new(info.width, info.height),
        model,
        samples,
        profile: parse_profile(info.icc_profile.as_ref()),
    })
}
