//! Resampling rows as they are decoded, so that a whole scan is never in memory.
//!
//! Bands of rows are squeezed to the result's height as they come. The squeezed rows are then
//! brought to its width in one pass, since that pass's weights are dear to compute.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{Filter, FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use glam::{DVec2, FloatExt, UVec2};

use super::{Error, Request, damaged};

/// The reach of the widest filter, in pixels of the coarser grid.
const FILTER_RADIUS: f64 = 3.0;
/// Enough rows to make a pass worth its set-up, and few enough to stay in the cache.
const BAND_ROWS: usize = 96;

/// Lanczos' filter with three lobes. The library's own takes two sines for each weight, which costs a thumbnail more
/// than its pixels do.
pub fn lanczos() -> FilterType {
    const STEPS_PER_PIXEL: usize = 256;
    const STEPS: usize = FILTER_RADIUS as usize * STEPS_PER_PIXEL;
    static WEIGHTS: LazyLock<[f64; STEPS + 1]> = LazyLock::new(|| {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let weight = |distance: f64| sinc(distance) * sinc(distance / FILTER_RADIUS);
        std::array::from_fn(|step| weight(step as f64 / STEPS_PER_PIXEL as f64))
    });
    let weight = |distance: f64| {
        let steps = distance.abs() * STEPS_PER_PIXEL as f64;
        let step = steps as usize;
        if step >= STEPS { 0.0 } else { WEIGHTS[step].lerp(WEIGHTS[step + 1], steps - step as f64) }
    };
    Filter::new("Lanczos", weight, FILTER_RADIUS).map_or(FilterType::Lanczos3, FilterType::Custom)
}

/// Takes a picture's rows from the top down, and makes the wanted part at the wanted size.
pub struct Resampler {
    filter: FilterType,
    channels: usize,
    size: UVec2,
    /// The corner of the wanted crop in the source, and source pixels for each result pixel.
    origin: DVec2,
    step: DVec2,
    /// How far the filter reaches, in source pixels.
    reach: DVec2,
    columns: Range<usize>,
    rows: Range<usize>,
    next_row: usize,
    /// The source rows just before `next_row` that are still needed.
    band: Vec<u8>,
    squeezed: Vec<u8>,
    squeezed_rows: usize,
}

impl Resampler {
    /// `extent` is the source's size. It is fractional for subsampled chroma, whose last sample overhangs.
    pub fn new(extent: DVec2, channels: usize, filter: FilterType, request: &Request) -> Self {
        let origin = request.crop.min * extent;
        let step = request.crop.size() * extent / request.size.as_dvec2();
        let reach = step.max(DVec2::ONE) * FILTER_RADIUS + 1.0;
        let first = (origin - reach).floor().max(DVec2::ZERO).as_usizevec2();
        let end = (request.crop.max * extent + reach).min(extent).ceil().as_usizevec2();
        let squeezed = vec![0; (end.x - first.x) * channels * request.size.y as usize];
        Self {
            filter,
            channels,
            size: request.size,
            origin,
            step,
            reach,
            columns: first.x..end.x,
            rows: first.y..end.y,
            next_row: 0,
            band: Vec::new(),
            squeezed,
            squeezed_rows: 0,
        }
    }

    pub fn wants_rows(&self) -> bool {
        self.next_row < self.rows.end
    }

    pub fn push(&mut self, row: &[u8]) -> Result<(), Error> {
        if !self.wants_rows() {
            return Ok(());
        }
        self.next_row += 1;
        if self.next_row > self.rows.start {
            self.band.extend(&row[self.columns.start * self.channels..self.columns.end * self.channels]);
        }
        let band_is_full = self.band_rows() >= BAND_ROWS + 3 * self.reach.y as usize;
        if band_is_full || !self.wants_rows() { self.squeeze() } else { Ok(()) }
    }

    fn row_bytes(&self) -> usize {
        self.columns.len() * self.channels
    }

    fn band_rows(&self) -> usize {
        self.band.len() / self.row_bytes()
    }

    fn squeeze(&mut self) -> Result<(), Error> {
        let row_bytes = self.row_bytes();
        let band_rows = self.band_rows();
        let band_start = (self.next_row - band_rows) as f64;
        let covered = (self.next_row as f64 - self.reach.y - self.origin.y) / self.step.y;
        let height = self.size.y as usize;
        let end = if self.wants_rows() { (covered as usize).min(height) } else { height };
        let Some(count) = end.checked_sub(self.squeezed_rows).filter(|&count| count > 0) else { return Ok(()) };

        let top_of = |row: usize| self.origin.y + row as f64 * self.step.y - band_start;
        let band_size = UVec2::new(row_bytes as u32, band_rows as u32);
        let crop = [DVec2::new(0.0, top_of(self.squeezed_rows)), DVec2::new(row_bytes as f64, top_of(end))];
        let finished_with = (top_of(end) - self.reach.y) as usize;
        let into = &mut self.squeezed[self.squeezed_rows * row_bytes..end * row_bytes];
        pass((&self.band, band_size), crop, (into, band_size.with_y(count as u32)), PixelType::U8, self.filter)?;
        self.band.drain(..finished_with.min(band_rows) * row_bytes);
        self.squeezed_rows = end;
        Ok(())
    }

    /// The result, with `filler` for the samples of rows that never came.
    pub fn finish(mut self, filler: u8) -> Result<Vec<u8>, Error> {
        let blank = vec![filler; self.columns.end * self.channels];
        while self.wants_rows() {
            self.push(&blank)?;
        }
        let left = self.origin.x - self.columns.start as f64;
        let right = left + self.step.x * f64::from(self.size.x);
        let crop = [DVec2::new(left, 0.0), DVec2::new(right, self.size.y.into())];
        let pixel = [PixelType::U8, PixelType::U8x2, PixelType::U8x3, PixelType::U8x4][self.channels - 1];
        let mut result = vec![0; self.size.as_usizevec2().element_product() * self.channels];
        let squeezed_size = self.size.with_x(self.columns.len() as u32);
        pass((&self.squeezed, squeezed_size), crop, (&mut result, self.size), pixel, self.filter)?;
        Ok(result)
    }
}

fn pass(
    (from, from_size): (&[u8], UVec2),
    [min, max]: [DVec2; 2],
    (into, into_size): (&mut [u8], UVec2),
    pixel: PixelType,
    filter: FilterType,
) -> Result<(), Error> {
    // Rounding must neither push the crop out of the image, nor turn a plain copy into a filter.
    let tidy = |corner: DVec2| ((corner * 65536.0).round() / 65536.0).clamp(DVec2::ZERO, from_size.as_dvec2());
    let min = tidy(min);
    let size = tidy(max) - min;
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    let from = ImageRef::new(from_size.x, from_size.y, from, pixel).map_err(damaged)?;
    let mut into = Image::from_slice_u8(into_size.x, into_size.y, into, pixel).map_err(damaged)?;
    Resizer::new().resize(&from, &mut into, &options.crop(min.x, min.y, size.x, size.y)).map_err(damaged)
}

/// Resamples pixels that are already in memory.
pub fn whole(samples: &[u8], size: UVec2, channels: usize, request: &Request) -> Result<Vec<u8>, Error> {
    let mut resampler = Resampler::new(size.as_dvec2(), channels, lanczos(), request);
    samples.chunks_exact(size.x as usize * channels).try_for_each(|row| resampler.push(row))?;
    resampler.finish(u8::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_gives_the_pixels_of_the_librarys_own_filter() {
        let mut luck = fastrand::Rng::with_seed(1);
        let samples: Vec<_> = (0..200 * 200).map(|_| luck.u8(..)).collect();
        for side in [23, 131, 200, 517] {
            let [ours, theirs] = [lanczos(), FilterType::Lanczos3].map(|filter| {
                let mut resampler = Resampler::new(DVec2::splat(200.0), 1, filter, &Request::whole(UVec2::splat(side)));
                samples.chunks(200).try_for_each(|row| resampler.push(row)).unwrap();
                resampler.finish(0).unwrap()
            });
            assert!(ours.iter().zip(&theirs).all(|(ours, theirs)| ours.abs_diff(*theirs) <= 1), "at {side}");
        }
    }
}
