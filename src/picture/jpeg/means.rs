//! A JPEG at an eighth of its size, from the mean of each block alone.
//!
//! Nearly every decode is for a thumbnail, a stand-in or a check. A full decoder spends that time on working out
//! coefficients that it then drops. This steps over them in a baseline file, and reads only the first scan of a
//! progressive one. It gives up at any flaw, and leaves it to the full decoder to say what is damaged.

use std::io::BufRead;

use glam::UVec2;

use super::huffman::{Bits, Codes, DetailSkipper};
use crate::picture::markers::{self, START_OF_SCAN};
use crate::picture::planes::{NEUTRAL, Plane, Planes, YCbCr};
use crate::work::Cancel;

const BASELINE_FRAME: u8 = 0xC0;
const EXTENDED_FRAME: u8 = 0xC1;
const PROGRESSIVE_FRAME: u8 = 0xC2;
const HUFFMAN_TABLES: u8 = 0xC4;
const QUANTISATION_TABLES: u8 = 0xDB;
const RESTART_INTERVAL: u8 = 0xDD;
const FIRST_RESTART: u8 = 0xD0;
const BLOCK_PX: u32 = 8;

/// The number of Huffman codes of each length, and their symbols.
type Table<'a> = (&'a [u8; 16], &'a [u8]);

/// What the segments before the scan say.
#[derive(Default)]
struct Headers<'a> {
    frame: &'a [u8],
    is_progressive: bool,
    scan: &'a [u8],
    data: &'a [u8],
    /// The tables for means, and those for detail.
    huffman: [[Option<Table<'a>>; 4]; 2],
    /// The first entry of each quantisation table.
    mean_scales: [Option<u8>; 4],
    /// In units, each of which has some blocks of every component.
    restart_interval: usize,
}

impl<'a> Headers<'a> {
    fn read(file: &'a [u8]) -> Option<Self> {
        let mut headers = Self::default();
        for segment in markers::segments(file) {
            let mut content = &file[segment.content.clone()];
            match segment.marker {
                BASELINE_FRAME | EXTENDED_FRAME | PROGRESSIVE_FRAME => {
                    headers.frame = content;
                    headers.is_progressive = segment.marker == PROGRESSIVE_FRAME;
                }
                RESTART_INTERVAL => headers.restart_interval = u16::from_be_bytes(*content.first_chunk()?).into(),
                START_OF_SCAN => {
                    headers.scan = content;
                    headers.data = &file[segment.content.end..];
                }
                QUANTISATION_TABLES => {
                    while let Some(&number) = content.split_off_first() {
                        *headers.mean_scales.get_mut(usize::from(number))? = Some(content.split_off(..64)?[0]);
                    }
                }
                HUFFMAN_TABLES => {
                    while let Some(&name) = content.split_off_first() {
                        let counts: &[u8; 16] = content.split_off(..16)?.first_chunk()?;
                        let symbols = content.split_off(..counts.iter().map(|&count| usize::from(count)).sum())?;
                        let class = headers.huffman.get_mut(usize::from(name >> 4))?;
                        *class.get_mut(usize::from(name & 15))? = Some((counts, symbols));
                    }
                }
                _ => {}
            }
        }
        Some(headers)
    }

    fn codes(&self, class: usize, number: u8) -> Option<Codes> {
        let (counts, symbols) = (*self.huffman[class].get(usize::from(number))?)?;
        Codes::new(counts, symbols)
    }

    /// The picture's size, and its components.
    fn components(&self) -> Option<(UVec2, Vec<Component>)> {
        let (&[8, height_high, height_low, width_high, width_low, count], in_frame) = self.frame.split_first_chunk()?
        else {
            return None;
        };
        let (in_scan, &coefficients) = self.scan.strip_prefix(&[count])?.split_last_chunk()?;
        // The scan's first and last coefficient, and how many low bits it leaves to later scans.
        let missing_bits = match coefficients {
            [0, 63, 0] if !self.is_progressive => 0,
            [0, 0, bits @ 0..=2] if self.is_progressive => bits,
            _ => return None,
        };
        let component = |(&[id, sampling, scale], &[scan_id, tables]): (&[u8; 3], &[u8; 2])| {
            // The blocks of a lone component follow one another in rows, whatever its sampling says.
            let sampling = if count == 1 { 0x11 } else { sampling };
            (id == scan_id).then_some(Component {
                blocks: UVec2::new((sampling >> 4).into(), (sampling & 15).into()),
                scale: i32::from((*self.mean_scales.get(usize::from(scale))?)?) << missing_bits,
                means: self.codes(0, tables >> 4)?,
                detail: if self.is_progressive { None } else { Some(DetailSkipper::new(self.codes(1, tables & 15)?)) },
            })
        };
        let components = in_frame.as_chunks().0.iter().zip(in_scan.as_chunks().0).map(component);
        let components: Vec<_> = components.collect::<Option<_>>()?;
        let is_usual = match components.as_slice() {
            [_] => count == 1,
            [luma, blue, red] => {
                let is_whole = luma.blocks.min_element() > 0 && luma.blocks.max_element() <= 2;
                count == 3 && is_whole && blue.blocks == UVec2::ONE && red.blocks == UVec2::ONE
            }
            _ => false,
        };
        let side = |high, low| u32::from(u16::from_be_bytes([high, low]));
        is_usual.then_some((UVec2::new(side(width_high, width_low), side(height_high, height_low)), components))
    }
}

struct Component {
    /// How many of its blocks a unit has, across and down.
    blocks: UVec2,
    scale: i32,
    means: Codes,
    /// The first scan of a progressive file has no detail.
    detail: Option<DetailSkipper>,
}

/// One sample for each block of a grey or YCbCr file. `None` if the file is not for this reader, or on `cancel`.
pub fn read(file: &[u8], cancel: &Cancel) -> Option<Planes> {
    let headers = Headers::read(file)?;
    let (size, components) = headers.components()?;
    let size = (size + BLOCK_PX - 1) / BLOCK_PX;
    let unit = components[0].blocks;
    let units = (size + unit - 1) / unit;
    let mut planes: Vec<_> = components.iter().map(|it| Plane::covering(units * unit, unit / it.blocks)).collect();

    let count = units.as_usizevec2().element_product();
    let interval = if headers.restart_interval == 0 { count.max(1) } else { headers.restart_interval };
    let mut rest = headers.data;
    let mut data = Vec::with_capacity(if headers.is_progressive { 0 } else { rest.len() });
    for (index, first) in (0..count).step_by(interval).enumerate() {
        let end = count.min(first + interval);
        let marker = unstuff(&mut rest, &mut data)?;
        let is_expected = if end < count {
            marker == FIRST_RESTART + (index % 8) as u8
        } else {
            marker == markers::END[1] || headers.is_progressive
        };
        if !is_expected {
            return None;
        }
        read_units(&data, first..end, units.x as usize, &components, &mut planes, cancel)?;
    }
    (count > 0).then_some(Planes { size, planes, colours: YCbCr::JPEG, profile: None })
}

/// Moves the coded data up to the next marker into `data`, and returns that marker.
fn unstuff(file: &mut &[u8], data: &mut Vec<u8>) -> Option<u8> {
    data.clear();
    loop {
        file.read_until(0xFF, data).ok()?;
        let &next = file.split_off_first()?;
        if next != 0 {
            data.pop();
            return Some(next);
        }
    }
}

/// Reads the units of one restart interval, which must be all that `data` holds.
fn read_units(
    data: &[u8],
    units: std::ops::Range<usize>,
    units_across: usize,
    components: &[Component],
    planes: &mut [Plane],
    cancel: &Cancel,
) -> Option<()> {
    let mut bits = Bits::new(data);
    let mut means = [0_i16; 3];
    let mut column = units.start % units_across;
    let mut row = units.start / units_across;
    for _ in units {
        for ((component, plane), mean) in components.iter().zip(&mut *planes).zip(&mut means) {
            let blocks = component.blocks.as_usizevec2();
            for down in 0..blocks.y {
                let start = (row * blocks.y + down) * plane.stride + column * blocks.x;
                for sample in &mut plane.samples[start..start + blocks.x] {
                    *mean = mean.checked_add(component.means.read_difference(&mut bits)? as i16)?;
                    if let Some(detail) = &component.detail {
                        detail.skip(&mut bits)?;
                    }
                    // The first coefficient is eight times the mean.
                    let level = (i32::from(*mean) * component.scale + 4) >> 3;
                    *sample = (level + i32::from(NEUTRAL)).clamp(0, 255) as u8;
                }
            }
        }
        column += 1;
        if column == units_across {
            cancel.check().ok()?;
            column = 0;
            row += 1;
        }
    }
    bits.is_at_end().then_some(())
}

#[cfg(test)]
mod tests {
    use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::picture::{Encoded, PageImage, Request};

    /// A slope of grey with noise on it, in every way that a baseline file can be written.
    fn files() -> impl Strategy<Value = Vec<u8>> {
        use SamplingFactor::{F_1_1, F_1_2, F_2_1, F_2_2};
        let coding = (select(&[F_1_1, F_1_2, F_2_1, F_2_2]), select(&[30, 90, 100]), 0..4_u16, any::<[bool; 2]>());
        ((1..9_u16, 1..9_u16), coding, any::<u64>(), 1..90_u8).prop_map(|(blocks, coding, seed, noise)| {
            let (sampling, quality, restart_interval, [is_grey, is_optimised]) = coding;
            let width = blocks.0 * 8;
            let height = blocks.1 * 8;
            let mut luck = fastrand::Rng::with_seed(seed);
            let mut samples = Vec::new();
            for pixel in 0..width * height {
                let grey = (30 + pixel % width + pixel / width / 2) as u8 + luck.u8(..noise);
                samples.extend(if is_grey { vec![grey] } else { vec![grey + 20, grey, grey - 15] });
            }
            let mut file = Vec::new();
            let mut encoder = Encoder::new(&mut file, quality);
            encoder.set_sampling_factor(sampling);
            encoder.set_restart_interval(restart_interval);
            // Otherwise the encoder gives each component a scan of its own, or leaves out codes that restarts need.
            encoder.set_optimized_huffman_tables(is_optimised && is_grey && restart_interval == 0);
            encoder.encode(&samples, width, height, if is_grey { ColorType::Luma } else { ColorType::Rgb }).unwrap();
            file
        })
    }

    fn in_full(file: &[u8]) -> Option<crate::picture::Picture> {
        let image = Encoded::new(file.to_vec()).ok()?;
        Some(image.draw(&Request::whole(image.header().size)).unwrap())
    }

    proptest! {
        #![proptest_config(crate::testing::cases(200))]

        #[test]
        fn each_sample_is_the_mean_of_its_block(file in files()) {
            let means = read(&file, &Cancel::default()).unwrap();
            let means = means.draw(&Request::whole(means.size)).unwrap();
            let full = in_full(&file).unwrap();
            prop_assert_eq!(means.size() * 8, full.size());
            for (x, y, mean) in means.pixels.enumerate_pixels() {
                let block = full.cut(UVec2::new(x, y) * 8, UVec2::splat(8));
                for channel in 0..3 {
                    let sum: u32 = block.pixels.pixels().map(|pixel| u32::from(pixel[channel])).sum();
                    prop_assert!((sum / 64).abs_diff(mean[channel].into()) <= 2, "{mean:?} against {}", sum / 64);
                }
            }
        }

        /// Otherwise `check` would pass a page that the window calls damaged.
        #[test]
        fn what_is_taken_is_sound_to_the_full_decoder(file in files(), changes in any::<[(Index, u8); 16]>()) {
            for (place, byte) in changes {
                let mut file = file.clone();
                *place.get_mut(&mut file) = byte;
                let Ok(image) = Encoded::new(file.clone()) else { continue };
                if image.header().pixels() < 1 << 16 && read(&file, &Cancel::default()).is_some() {
                    prop_assert_eq!(in_full(&file).unwrap().damage, None);
                }
            }
        }
    }
}
