//! The process that decodes one AVIF picture: its file comes on standard input, and its samples go to standard output.

use std::io::{self, BufWriter, Read, Write};

use gamut_avif::{Av1Config, Av1StillDecoder, AvifContainer, AvifImage, ChromaFormat, DecodeLimits, DecodedFrame};
use gamut_isobmff::{ColourInformation, Property, PropertyKind};
use glam::UVec2;
use re_rav1d::dav1d::{self, PixelLayout, PlanarImageComponent};

use super::{PlaneLayout, upright_size};
use crate::limits;
use crate::picture::planes::Range;
use crate::picture::raster::{Alpha, Model};
use crate::picture::{Error, damaged};

/// As much as a pipe holds.
const WRITE_BYTES: usize = 64 << 10;
const OTHER_SIZE: &str = "its AV1 data has another size than it says";
const COMPONENTS: [PlanarImageComponent; 3] =
    [PlanarImageComponent::Y, PlanarImageComponent::U, PlanarImageComponent::V];

/// Writes planes of 8 bits if the picture has a [`PlaneLayout`], and RGB otherwise.
pub fn serve() -> Result<(), Error> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(damaged)?;
    let mut output = BufWriter::with_capacity(WRITE_BYTES, io::stdout().lock());
    let container = AvifContainer::parse(&bytes).map_err(damaged)?;
    match PlaneLayout::of(container.image()) {
        Some(layout) => write_planes(container.image(), &layout, &mut output)?,
        None => output.write_all(&composed(&without_icc(&bytes).map_err(damaged)?)?).map_err(damaged)?,
    }
    output.flush().map_err(damaged)
}

fn write_planes(image: &AvifImage, layout: &PlaneLayout, output: &mut impl Write) -> Result<(), Error> {
    let item = image.primary_item();
    let config = item.av1_config().ok_or_else(|| damaged("it has no AV1 configuration"))?.map_err(damaged)?;
    let picture = decode_av1(&config, &item.as_isobmff_item().payload).map_err(damaged)?;
    if UVec2::new(picture.width(), picture.height()) != layout.size {
        return Err(damaged(OTHER_SIZE));
    }
    let depth = depth(&picture);
    // A limited range has its ends at multiples of those of 8 bits, and a full one at the largest value.
    let white = if matches!(layout.range, Range::Limited) { 255 << (depth - 8) } else { (1 << depth) - 1 };
    let narrowed: Vec<_> = (0..1_u32 << depth).map(|deep| ((deep * 255 + white / 2) / white).min(255) as u8).collect();
    for (&component, &step) in COMPONENTS.iter().zip(&layout.steps) {
        each_row(&picture, component, step, |row| {
            if depth == 8 {
                return output.write_all(row);
            }
            let samples = row.as_chunks().0.iter().map(|&pair| narrowed[usize::from(u16::from_ne_bytes(pair))]);
            output.write_all(&samples.collect::<Vec<_>>())
        })
        .map_err(damaged)?;
    }
    Ok(())
}

/// The picture as RGB, with its grid, alpha, crop and rotation applied.
fn composed(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let limits = DecodeLimits::new(u16::MAX.into(), limits::PAGE_PIXELS.most);
    let container = AvifContainer::parse(bytes).map_err(damaged)?;
    let image = container.image();
    let is_deep = image.items().filter_map(|item| item.av1_config()?.ok()).any(|config| config.high_bitdepth);
    let rgba: Vec<u8> = if is_deep {
        let deep = image.decode_primary_rgba16_with_limits(&mut Rav1d, limits).map_err(damaged)?;
        deep.as_samples().iter().map(|sample| (sample >> 8) as u8).collect()
    } else {
        image.decode_primary_rgba8_with_limits(&mut Rav1d, limits).map_err(damaged)?.as_samples().to_vec()
    };
    if rgba.len() != 4 * upright_size(&image.primary_item())?.as_usizevec2().element_product() {
        return Err(damaged(OTHER_SIZE));
    }
    let alpha = if image.is_premultiplied(image.primary_item().id()) { Alpha::Premultiplied } else { Alpha::Straight };
    Ok(alpha.on_paper(rgba, Model::Rgb))
}

/// The library will not convert a picture that has a profile to RGB. The parent applies the profile.
fn without_icc(bytes: &[u8]) -> gamut_core::Result<Vec<u8>> {
    let mut file = gamut_isobmff::read(bytes)?;
    let is_icc = |property: &mut Property| match &property.kind {
        PropertyKind::Colour(colour) => !matches!(colour, ColourInformation::Nclx(_)),
        _ => false,
    };
    let removed: usize = file.items.iter_mut().map(|item| item.properties.extract_if(.., is_icc).count()).sum();
    if removed == 0 { Ok(bytes.into()) } else { gamut_isobmff::write(&file) }
}

struct Rav1d;

impl Av1StillDecoder for Rav1d {
    fn decode_still(&mut self, config: &Av1Config, payload: &[u8]) -> gamut_core::Result<DecodedFrame> {
        let picture = decode_av1(config, payload)?;
        let (chroma, chroma_step) = match picture.pixel_layout() {
            PixelLayout::I400 => (ChromaFormat::Monochrome, None),
            PixelLayout::I420 => (ChromaFormat::Yuv420, Some(UVec2::new(2, 2))),
            PixelLayout::I422 => (ChromaFormat::Yuv422, Some(UVec2::new(2, 1))),
            PixelLayout::I444 => (ChromaFormat::Yuv444, Some(UVec2::ONE)),
        };
        let depth = depth(&picture);
        let plane = |component, step: Option<UVec2>| {
            let mut samples = Vec::new();
            let Some(step) = step else { return Ok(samples) };
            each_row(&picture, component, step, |row| {
                match depth {
                    8 => samples.extend(row.iter().map(|&sample| u16::from(sample))),
                    _ => samples.extend(row.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair))),
                }
                Ok(())
            })?;
            io::Result::Ok(samples)
        };
        let luma = plane(PlanarImageComponent::Y, Some(UVec2::ONE))?;
        let blue = plane(PlanarImageComponent::U, chroma_step)?;
        let red = plane(PlanarImageComponent::V, chroma_step)?;
        DecodedFrame::new(picture.width(), picture.height(), depth, chroma, luma, blue, red)
    }
}

fn depth(picture: &dav1d::Picture) -> u8 {
    picture.bits_per_component().map_or(8, |bits| bits.0 as u8)
}

/// Hands over a plane's rows without their padding. A sample of more than 8 bits has two bytes.
fn each_row(
    picture: &dav1d::Picture,
    component: PlanarImageComponent,
    step: UVec2,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let row_bytes = picture.width().div_ceil(step.x) as usize * usize::from(depth(picture).div_ceil(8));
    let height = picture.height().div_ceil(step.y) as usize;
    let plane = picture.plane(component);
    plane.chunks(picture.stride(component) as usize).take(height).try_for_each(|row| take(&row[..row_bytes]))
}

fn decode_av1(config: &Av1Config, payload: &[u8]) -> gamut_core::Result<dav1d::Picture> {
    let mut stream = Vec::new();
    config.full_stream(payload, &mut stream)?;
    Ok(first_picture(stream).map_err(|error| io::Error::other(error.to_string()))?)
}

fn first_picture(stream: Vec<u8>) -> Result<dav1d::Picture, dav1d::Error> {
    let mut settings = dav1d::Settings::new();
    settings.set_max_frame_delay(1);
    settings.set_all_layers(false);
    settings.set_frame_size_limit(limits::PAGE_PIXELS.most as u32);
    let mut decoder = dav1d::Decoder::with_settings(&settings)?;
    match decoder.send_data(stream, None, None, None) {
        Ok(()) | Err(dav1d::Error::Again) => decoder.get_picture(),
        Err(error) => Err(error),
    }
}
