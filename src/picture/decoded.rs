//! Formats that can only be decoded whole. One decode serves every draw of the page, from any thread.

use std::sync::Arc;

use parking_lot::Mutex;

use super::raster::Raster;
use super::{Error, Format, Header, Picture, Request};
use crate::work;

/// All of a picture's samples.
pub(super) struct Decoded {
    pub raster: Raster,
    /// What is wrong with the file, if only part of it could be decoded.
    pub damage: Option<String>,
}

impl From<Raster> for Decoded {
    fn from(raster: Raster) -> Self {
        Self { raster, damage: None }
    }
}

/// Keeps a picture's samples from its first draw until it is dropped.
#[derive(Default)]
pub(super) struct DecodeOnce(Mutex<Option<Arc<Decoded>>>);

impl DecodeOnce {
    pub fn draw(
        &self,
        header: Header,
        request: &Request,
        decode: impl FnOnce() -> Result<Decoded, Error>,
    ) -> Result<Picture, Error> {
        // A second thread waits here for the first one's decode.
        let mut kept = self.0.lock();
        let decoding_bytes = if kept.is_some() { 0 } else { header.pixels() * peak_bytes_per_pixel(header.format) };
        let _memory = work::reserve_memory(decoding_bytes + request.peak_bytes());
        request.cancel.check()?;
        let decoded = match &*kept {
            Some(decoded) => decoded.clone(),
            None => kept.insert(Arc::new(work::contain(decode)?)).clone(),
        };
        drop(kept);
        Ok(Picture { damage: decoded.damage.clone(), ..decoded.raster.draw(request)? })
    }
}

/// About what each decoder holds at its peak.
fn peak_bytes_per_pixel(format: Format) -> u64 {
    match format {
        Format::Avif | Format::JpegXl => 12,
        _ => 7,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use glam::UVec2;

    use super::super::raster::Model;
    use super::*;

    #[test]
    fn threads_that_draw_one_page_share_a_decode() {
        let header = Header { format: Format::WebP, size: UVec2::splat(8) };
        let decodes = AtomicUsize::new(0);
        let decode = || {
            decodes.fetch_add(1, Relaxed);
            Ok(Raster { size: header.size, model: Model::Grey, samples: vec![9; 64], profile: None }.into())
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
