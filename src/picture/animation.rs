//! The frames of an animated GIF, PNG or WebP file. They are decoded one at a time, so length costs no memory.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::{LoopCount, Orientation};
use image::{AnimationDecoder, ImageDecoder, ImageResult};

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{Error, Format, Header, PageImage, Picture, Request, crop, damaged};
use crate::work;

/// A shorter delay than this means that the file gives none, and browsers then wait `USUAL_DELAY`.
const SHORTEST_DELAY: Duration = Duration::from_millis(11);
const USUAL_DELAY: Duration = Duration::from_millis(100);
/// A decoder holds the canvas, the one before it, and the frame that it hands out.
const PEAK_BYTES_PER_PIXEL: u64 = 12;

/// One run through a page's frames. A GIF that is no animation has one frame.
pub struct Animation<'a> {
    pub frames: Box<dyn Iterator<Item = Result<Frame, Error>> + 'a>,
    /// How often it is played, or `None` for ever.
    pub runs: Option<u32>,
}

/// One picture of an animation, and how long it shows.
pub struct Frame {
    pub image: Arc<dyn PageImage>,
    pub delay: Duration,
}

struct Still {
    raster: Raster,
    header: Header,
    orientation: Orientation,
}

impl PageImage for Still {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.orientation, |stored| self.raster.draw(stored))
    }
}

/// The decoder's frames, its loop count and its colour profile.
type Opened<'a> = (image::Frames<'a>, LoopCount, Option<Vec<u8>>);

fn open(bytes: &[u8], format: Format) -> ImageResult<Option<Opened<'_>>> {
    fn opened<'a>(decoder: impl AnimationDecoder<'a>, profile: Option<Vec<u8>>) -> Option<Opened<'a>> {
        let loop_count = decoder.loop_count();
        Some((decoder.into_frames(), loop_count, profile))
    }
    let file = Cursor::new(bytes);
    Ok(match format {
        Format::Gif => opened(GifDecoder::new(file)?, None),
        Format::Png => {
            let mut decoder = PngDecoder::new(file)?;
            let profile = decoder.icc_profile().ok().flatten();
            if decoder.is_apng()? { opened(decoder.apng()?, profile) } else { None }
        }
        Format::WebP => {
            let mut decoder = WebPDecoder::new(file)?;
            let profile = decoder.icc_profile().ok().flatten();
            if decoder.has_animation() { opened(decoder, profile) } else { None }
        }
        _ => None,
    })
}

pub(super) fn of(bytes: &[u8], header: Header, orientation: Orientation) -> Option<Animation<'_>> {
    let (mut frames, loop_count, profile) = work::contain(|| open(bytes, header.format).map_err(damaged)).ok()??;
    let profile = parse_profile(profile);
    let mut decode_next = move || {
        let _memory = work::reserve_memory(header.pixels() * PEAK_BYTES_PER_PIXEL);
        let Some(frame) = frames.next().transpose().map_err(damaged)? else { return Ok(None) };
        let delay = Some(Duration::from(frame.delay())).filter(|&delay| delay >= SHORTEST_DELAY);
        let size = frame.buffer().dimensions().into();
        let samples = Alpha::Straight.on_paper(frame.into_buffer().into_raw(), Model::Rgb);
        let raster = Raster { size, model: Model::Rgb, samples, profile: profile.clone() };
        Ok(Some(Frame { image: Arc::new(Still { raster, header, orientation }), delay: delay.unwrap_or(USUAL_DELAY) }))
    };
    // A decoder that has failed may go on failing for ever.
    let mut has_failed = false;
    let frames = std::iter::from_fn(move || {
        let frame = if has_failed { None } else { work::contain(&mut decode_next).transpose() };
        has_failed = matches!(frame, Some(Err(_)) | None);
        frame
    });
    let runs = match loop_count {
        LoopCount::Infinite => None,
        LoopCount::Finite(runs) => Some(runs.get()),
    };
    Some(Animation { frames: Box::new(frames), runs })
}
