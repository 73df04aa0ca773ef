//! Formats that are decoded whole, though some at a reduced size. One decode serves every draw that it is large enough for.

use std::sync::Arc;

use glam::UVec2;
use image::metadata::Orientation;
use parking_lot::Mutex;

use super::planes::Planes;
use super::raster::Raster;
use super::{DRAFT_SHARE, Error, Format, Header, PageImage, Picture, Request, Stored, crop};
use crate::work;

/// A decoder's own reduction aliases the finest detail. With this much to spare, resampling takes that out again.
const OVERSAMPLING: f64 = 1.5;

/// All of a picture's samples.
pub(super) struct Decoded {
    samples: Samples,
    /// What is wrong with the file, if only part of it could be decoded.
    pub damage: Option<String>,
}

/// Samples as their decoder gives them.
pub(super) enum Samples {
    Interleaved(Raster),
    Planar(Planes),
}

impl From<Raster> for Samples {
    fn from(raster: Raster) -> Self {
        Self::Interleaved(raster)
    }
}

impl From<Planes> for Samples {
    fn from(planes: Planes) -> Self {
        Self::Planar(planes)
    }
}

impl Decoded {
    pub fn new(samples: impl Into<Samples>, damage: Option<String>) -> Self {
        Self { samples: samples.into(), damage }
    }

    fn size(&self) -> UVec2 {
        match &self.samples {
            Samples::Interleaved(raster) => raster.size,
            Samples::Planar(planes) => planes.size,
        }
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        let picture = match &self.samples {
            Samples::Interleaved(raster) => raster.draw(request)?,
            Samples::Planar(planes) => planes.draw(request)?,
        };
        Ok(Picture { damage: self.damage.clone(), ..picture })
    }
}

/// Keeps a picture's samples from its first draw until it is dropped.
#[derive(Default)]
pub(super) struct DecodeOnce(Mutex<Option<Kept>>);

struct Kept {
    decoded: Arc<Decoded>,
    /// Whether the decoder gave less than the picture's own size, as it was allowed to.
    is_reduced: bool,
}

impl DecodeOnce {
    /// `decode` is given the least size that will do, and may ignore it.
    pub fn draw(
        &self,
        header: Header,
        request: &Request,
        decode: impl FnOnce(UVec2) -> Result<Decoded, Error>,
    ) -> Result<Picture, Error> {
        let share = if request.is_draft { f64::from(DRAFT_SHARE) } else { OVERSAMPLING };
        let least = (request.whole_size() * share).ceil().as_uvec2();
        // A second thread waits here for the first one's decode.
        let mut kept = self.0.lock();
        kept.take_if(|kept| kept.is_reduced && kept.decoded.size().cmplt(least).any());
        let decoding_bytes = if kept.is_some() { 0 } else { header.pixels() * peak_bytes_per_pixel(header.format) };
        let _memory = work::reserve_memory(decoding_bytes + request.peak_bytes());
        request.cancel.check()?;
        let decoded = match &*kept {
            Some(kept) => kept.decoded.clone(),
            None => {
                let decoded = Arc::new(work::contain(|| decode(least))?);
                let is_reduced =
                    decoded.size().min_element() < header.size.min_element() && decoded.size().cmpge(least).all();
                kept.insert(Kept { decoded, is_reduced }).decoded.clone()
            }
        };
        drop(kept);
        decoded.draw(request)
    }
}

/// A page that is no file of its own, and the function that decodes it.
pub(super) struct WholePage<F> {
    header: Header,
    orientation: Orientation,
    decoded: DecodeOnce,
    decode: F,
}

impl<F: Fn(UVec2) -> Result<Decoded, Error>> WholePage<F> {
    pub fn new(format: Format, stored: Stored, decode: F) -> Result<Self, Error> {
        Ok(Self {
            header: stored.header(format)?,
            orientation: stored.orientation,
            decoded: DecodeOnce::default(),
            decode,
        })
    }
}

impl<F: Fn(UVec2) -> Result<Decoded, Error> + Send + Sync> PageImage for WholePage<F> {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, Error> {
        crop::draw_turned(request, self.orientation, |stored| self.decoded.draw(self.header, stored, &self.decode))
    }
}

/// About what each decoder holds at its peak.
fn peak_bytes_per_pixel(format: Format) -> u64 {
    match format {
        Format::Avif | Format::JpegXl => 12,
        Format::Jpeg2000 => 28,
        _ => 7,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::super::raster::Model;
    use super::*;

    #[test]
    fn threads_that_draw_one_page_share_a_decode() {
        let header = Header { format: Format::WebP, size: UVec2::splat(8) };
        let decodes = AtomicUsize::new(0);
        let decode = |_| {
            decodes.fetch_add(1, Relaxed);
            Ok(Decoded::new(
                Raster { size: header.size, model: Model::Grey, samples: vec![9; 64], profile: None },
                None,
            ))
        };
        let once = DecodeOnce::default();
        std::thread::scope(|scope| {
            for side in 1..=4 {
                let draw = || once.draw(header, &Request::whole(UVec2::splat(4)), decode).unwrap();
                scope.spawn(move || assert_eq!(draw().pixels[(side - 1, 0)].0, [9, 9, 9, 255]));
            }
        });
        assert_eq!(decodes.into_inner(), 1);
    }
}
