//! WebP. The usual page, which is lossy and opaque, goes through libwebp as planes. `image` decodes the others.

use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};

use glam::UVec2;
use libwebp_sys::{VP8StatusCode, WebPBitstreamFeatures, WebPIDecoder};

use super::planes::{Matrix, NEUTRAL, Plane, Planes, Range, YCbCr};
use super::{CUT_SHORT, Decoded, Error, Format, common, damaged};
use crate::work::Cancel;

/// The decoder gets the file in pieces of this size, and can be stopped between them.
const PIECE_BYTES: usize = 32 << 10;
/// libwebp's code for a file of VP8 data.
const LOSSY: c_int = 1;

pub(super) fn decode(bytes: &[u8], cancel: &Cancel) -> Result<Decoded, Error> {
    let mut decoded = match opaque_lossy_size(bytes) {
        Some(size) => decode_planes(bytes, size, cancel)?,
        None => common::decode(bytes, Format::WebP, cancel)?,
    };
    if is_shorter_than_it_says(bytes) {
        decoded.damage = Some(CUT_SHORT.into());
    }
    Ok(decoded)
}

/// A WebP file gives its length, and `image` makes up what is missing at its end.
fn is_shorter_than_it_says(riff: &[u8]) -> bool {
    let stated = riff.get(4..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length));
    // The last byte may be mere padding.
    stated.is_some_and(|stated| stated as usize + 8 > riff.len() + 1)
}

fn opaque_lossy_size(bytes: &[u8]) -> Option<UVec2> {
    let mut features =
        WebPBitstreamFeatures { width: 0, height: 0, has_alpha: 0, has_animation: 0, format: 0, pad: [0; 5] };
    // SAFETY: the pointer and the length are those of one slice.
    let status = unsafe { libwebp_sys::WebPGetFeatures(bytes.as_ptr(), bytes.len(), &mut features) };
    let is_plain = features.format == LOSSY && features.has_alpha == 0 && features.has_animation == 0;
    (status == VP8StatusCode::VP8_STATUS_OK && is_plain)
        .then(|| UVec2::new(features.width as u32, features.height as u32))
}

fn decode_planes(bytes: &[u8], size: UVec2, cancel: &Cancel) -> Result<Decoded, Error> {
    let mut planes = [1, 2, 2].map(|step| Plane::covering(size, UVec2::splat(step)));
    let rows = decode_rows(bytes, &mut planes, cancel)?;
    if rows == 0 {
        return Err(damaged("its VP8 data is corrupt"));
    }
    for plane in &mut planes {
        let decoded_rows = rows.div_ceil(plane.step.y) as usize;
        plane.samples[decoded_rows * plane.stride..].fill(NEUTRAL);
    }
    let colours = YCbCr::new(Matrix::BT_601, Range::Limited);
    let planes = Planes { size, planes: planes.into(), colours, profile: common::profile(bytes, Format::WebP) };
    Ok(Decoded::new(planes, (rows < size.y).then(|| CUT_SHORT.into())))
}

/// libwebp's decoder, which is freed when this is dropped.
struct Decoder(NonNull<WebPIDecoder>);

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: libwebp made the decoder, and nothing else frees it.
        unsafe { libwebp_sys::WebPIDelete(self.0.as_ptr()) }
    }
}

/// Fills the planes from the top, as far as the data is sound, and returns the number of rows.
fn decode_rows(bytes: &[u8], planes: &mut [Plane; 3], cancel: &Cancel) -> Result<u32, Error> {
    let [y, u, v] =
        planes.each_mut().map(|plane| (plane.samples.as_mut_ptr(), plane.samples.len(), plane.stride as c_int));
    // SAFETY: the planes outlive the decoder, which checks their lengths against the picture before it writes.
    let decoder = unsafe { libwebp_sys::WebPINewYUV(y.0, y.1, y.2, u.0, u.1, u.2, v.0, v.1, v.2) };
    let decoder = Decoder(NonNull::new(decoder).ok_or_else(|| damaged("there is no memory to decode it"))?);
    let mut given = 0;
    let mut status = VP8StatusCode::VP8_STATUS_SUSPENDED;
    while status == VP8StatusCode::VP8_STATUS_SUSPENDED && given < bytes.len() {
        cancel.check()?;
        given = bytes.len().min(given + PIECE_BYTES);
        // SAFETY: each call gets a longer start of the same slice, which outlives the decoder.
        status = unsafe { libwebp_sys::WebPIUpdate(decoder.0.as_ptr(), bytes.as_ptr(), given) };
    }
    let mut rows = 0;
    // SAFETY: the call takes null for each value that is not wanted.
    unsafe { libwebp_sys::WebPIDecodedArea(decoder.0.as_ptr(), null_mut(), null_mut(), null_mut(), &mut rows) };
    Ok(rows as u32)
}
