//! JPEG XL. The decoder turns the picture upright itself.

use std::io::BufRead;

use glam::UVec2;
use image::metadata::Orientation;
use jxl::api::{
    AlphaMode, Event, ExtraChannel, JxlBitstreamInput, JxlColorType, JxlDecoder, JxlDecoderOptions, JxlOutputBuffer,
    JxlPixelFormat,
};

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{Error, Stored, damaged};

const ENDS_EARLY: &str = "the file ends early";

fn open(input: &mut dyn JxlBitstreamInput) -> Result<(JxlDecoder, UVec2), Error> {
    let mut options = JxlDecoderOptions::default();
    options.alpha_mode = AlphaMode::Unpremultiplied;
    let mut decoder = JxlDecoder::new(options);
    decoder.process(input, None, None).map_err(damaged)?;
    let (width, height) = decoder.basic_info().ok_or_else(|| damaged(ENDS_EARLY))?.size;
    Ok((decoder, UVec2::new(width as u32, height as u32)))
}

pub(super) fn inspect(mut file: impl BufRead) -> Result<Stored, Error> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(damaged)?;
    Ok(Stored { size: open(&mut bytes.as_slice())?.1, orientation: Orientation::NoTransforms })
}

pub(super) fn decode(mut bytes: &[u8]) -> Result<Raster, Error> {
    let (mut decoder, size) = open(&mut bytes)?;
    let extras = decoder.basic_info().map(|info| info.extra_channels.clone()).unwrap_or_default();
    let has_alpha = extras.iter().any(|channel| channel.ec_type == ExtraChannel::Alpha);
    let (model, color_type) = match (decoder.embedded_color_profile().map(|profile| profile.channels()), has_alpha) {
        (Some(4), _) => (Model::Cmyk, JxlColorType::Cmyk),
        (Some(1), false) => (Model::Grey, JxlColorType::Grayscale),
        (Some(1), true) => (Model::Grey, JxlColorType::GrayscaleAlpha),
        (_, false) => (Model::Rgb, JxlColorType::Rgb),
        (_, true) => (Model::Rgb, JxlColorType::Rgba),
    };
    decoder.set_pixel_format(JxlPixelFormat { color_type, ..JxlPixelFormat::rgb8(extras.len()) }).map_err(damaged)?;
    let profile = parse_profile(decoder.output_color_profile().and_then(|profile| profile.try_as_icc()).as_deref());

    let rows = size.y as usize;
    let row_bytes = size.x as usize * color_type.samples_per_pixel();
    let mut samples = vec![0; rows * row_bytes];
    let mut buffers = [JxlOutputBuffer::new(&mut samples, rows, row_bytes)];
    loop {
        match decoder.process(&mut bytes, Some(&mut buffers), None).map_err(damaged)? {
            Event::BasicInfo | Event::FrameHeader => {}
            Event::FrameComplete { .. } | Event::Complete => break,
            Event::NeedMoreInput { .. } => return Err(damaged(ENDS_EARLY)),
        }
    }
    if model == Model::Cmyk {
        // JPEG XL stores how much paper shows, not how much ink.
        for sample in samples.iter_mut() {
            *sample = !*sample;
        }
    } else if color_type.has_alpha() {
        samples = Alpha::Straight.on_paper(samples, model);
    }
    Ok(Raster { size, model, samples, profile })
}
