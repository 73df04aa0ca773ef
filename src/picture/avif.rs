//! AVIF: `gamut-avif` reads the container and `rav1d` the AV1 inside it.
//!
//! rav1d is entered through `extern "C"` functions, where a panic on corrupt input aborts the
//! process. So each picture is decoded by a child process: this program, run with [`CHILD_FLAG`].

use std::io::{self, BufRead, Read, Write};
use std::process::{Command, Stdio};

use gamut_avif::{
    Av1Config, Av1StillDecoder, AvifContainer, AvifItem, ChromaFormat, DecodeLimits, DecodedFrame,
    TransformativeProperty,
};
use gamut_isobmff::{ColourInformation, Property, PropertyKind};
use glam::{UVec2, Vec2Swizzles};
use image::metadata::Orientation;
use moxcms::{CicpColorPrimaries, CicpProfile, ColorProfile};
use re_rav1d::dav1d::{self, PixelLayout, PlanarImageComponent};

use super::raster::{Alpha, Model, Raster, parse_profile};
use super::{Error, Stored, damaged};
use crate::{limits, work};

/// The private flag that runs [`serve`].
pub const CHILD_FLAG: &str = "--serve-avif";

fn upright_size(item: &AvifItem<'_>) -> Result<UVec2, Error> {
    let coded = item.dimensions().ok_or_else(|| damaged("it does not give its size"))?;
    let coded = UVec2::new(coded.width, coded.height);
    super::check_size(coded)?;
    Ok(item.transformative_properties().iter().fold(coded, |size, step| match step {
        TransformativeProperty::CleanAperture(crop) => {
            UVec2::new(crop.width_n / crop.width_d.max(1), crop.height_n / crop.height_d.max(1))
        }
        TransformativeProperty::Rotation(quarters) if quarters % 2 == 1 => size.yx(),
        _ => size,
    }))
}

fn profile(item: &AvifItem<'_>) -> Option<ColorProfile> {
    parse_profile(item.icc_profile()).or_else(|| {
        let ColourInformation::Nclx(codes) = item.colour()? else { return None };
        let color_primaries = u8::try_from(codes.colour_primaries).ok()?.try_into().ok()?;
        let transfer_characteristics = u8::try_from(codes.transfer_characteristics).ok()?.try_into().ok()?;
        let is_wide = matches!(color_primaries, CicpColorPrimaries::Bt2020 | CicpColorPrimaries::Smpte432);
        let matrix_coefficients = moxcms::MatrixCoefficients::Identity;
        let codes = CicpProfile { color_primaries, transfer_characteristics, matrix_coefficients, full_range: true };
        is_wide.then(|| ColorProfile::new_from_cicp(codes))
    })
}

pub(super) fn inspect(mut file: impl BufRead) -> Result<Stored, Error> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(damaged)?;
    let container = AvifContainer::parse(&bytes).map_err(damaged)?;
    Ok(Stored { size: upright_size(&container.image().primary_item())?, orientation: Orientation::NoTransforms })
}

pub(super) fn decode(bytes: &[u8]) -> Result<Raster, Error> {
    let container = AvifContainer::parse(bytes).map_err(damaged)?;
    let item = container.image().primary_item();
    let size = upright_size(&item)?;
    let samples = ask_child(bytes).map_err(damaged)?;
    if samples.len() != size.as_usizevec2().element_product() * Model::Rgb as usize {
        return Err(damaged("its AV1 data is corrupt"));
    }
    Ok(Raster { size, model: Model::Rgb, samples, profile: profile(&item) })
}

fn ask_child(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut command = Command::new(work::own_program()?);
    let mut child =
        command.arg(CHILD_FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    // The child reads all of its input before it writes, so neither side can block the other.
    let sent = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(bytes));
    let output = child.wait_with_output()?;
    sent.map(|()| output.stdout)
}

/// The child's side: an AVIF file on standard input, its RGB samples on standard output.
pub fn serve() -> Result<(), Error> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(damaged)?;
    let limits = DecodeLimits::new(u16::MAX.into(), limits::PAGE_PIXELS.most);
    let bytes = without_icc(bytes).map_err(damaged)?;
    let container = AvifContainer::parse(&bytes).map_err(damaged)?;
    let image = container.image();
    let is_deep = image.items().filter_map(|item| item.av1_config()?.ok()).any(|config| config.high_bitdepth);
    let rgba = if is_deep {
        let deep = image.decode_primary_rgba16_with_limits(&mut Rav1d, limits).map_err(damaged)?;
        deep.as_samples().iter().map(|sample| (sample >> 8) as u8).collect()
    } else {
        image.decode_primary_rgba8_with_limits(&mut Rav1d, limits).map_err(damaged)?.as_samples().to_vec()
    };
    let alpha = if image.is_premultiplied(image.primary_item().id()) { Alpha::Premultiplied } else { Alpha::Straight };
    io::stdout().write_all(&alpha.on_paper(rgba, Model::Rgb)).map_err(damaged)
}

/// The library will not convert a picture that has a profile to RGB. The parent applies the profile.
fn without_icc(bytes: Vec<u8>) -> gamut_core::Result<Vec<u8>> {
    let mut file = gamut_isobmff::read(&bytes)?;
    let is_icc = |property: &mut Property| match &property.kind {
        PropertyKind::Colour(colour) => !matches!(colour, ColourInformation::Nclx(_)),
        _ => false,
    };
    let removed: usize = file.items.iter_mut().map(|item| item.properties.extract_if(.., is_icc).count()).sum();
    if removed == 0 { Ok(bytes) } else { gamut_isobmff::write(&file) }
}

struct Rav1d;

impl Av1StillDecoder for Rav1d {
    fn decode_still(&mut self, config: &Av1Config, payload: &[u8]) -> gamut_core::Result<DecodedFrame> {
        let mut stream = Vec::new();
        config.full_stream(payload, &mut stream)?;
        let picture = first_picture(stream).map_err(|error| io::Error::other(error.to_string()))?;
        let (chroma, halved) = match picture.pixel_layout() {
            PixelLayout::I400 => (ChromaFormat::Monochrome, None),
            PixelLayout::I420 => (ChromaFormat::Yuv420, Some((2, 2))),
            PixelLayout::I422 => (ChromaFormat::Yuv422, Some((2, 1))),
            PixelLayout::I444 => (ChromaFormat::Yuv444, Some((1, 1))),
        };
        let depth = picture.bits_per_component().map_or(8, |bits| bits.0 as u8);
        let plane = |component, divisors: Option<(u32, u32)>| {
            let Some((across, down)) = divisors else { return Vec::new() };
            let width = picture.width().div_ceil(across) as usize;
            let height = picture.height().div_ceil(down) as usize;
            let mut samples = Vec::with_capacity(width * height);
            for row in picture.plane(component).chunks(picture.stride(component) as usize).take(height) {
                match depth {
                    8 => samples.extend(row[..width].iter().map(|&sample| u16::from(sample))),
                    _ => samples.extend(row.as_chunks().0[..width].iter().map(|&pair| u16::from_ne_bytes(pair))),
                }
            }
            samples
        };
        let luma = plane(PlanarImageComponent::Y, Some((1, 1)));
        let blue = plane(PlanarImageComponent::U, halved);
        let red = plane(PlanarImageComponent::V, halved);
        DecodedFrame::new(picture.width(), picture.height(), depth, chroma, luma, blue, red)
    }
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
