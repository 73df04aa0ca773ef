//! AVIF: `gamut-avif` reads the container and `rav1d` the AV1 inside it.
//!
//! rav1d is entered through `extern "C"` functions, where a panic on corrupt input aborts the
//! process. So each picture is decoded by a child process: this program, run with [`CHILD_FLAG`].

mod child;

use std::io::{self, BufRead, Read, Write};
use std::process::{Command, Stdio};
use std::thread;

use gamut_avif::{AvifContainer, AvifImage, AvifItem, Subsampling, TransformativeProperty};
use gamut_isobmff::ColourInformation;
use glam::{UVec2, Vec2Swizzles};
use image::metadata::Orientation;
use moxcms::{CicpColorPrimaries, CicpProfile, ColorProfile};

use super::planes::{Matrix, Plane, Planes, Range, YCbCr};
use super::raster::{Model, Raster, parse_profile};
use super::{Decoded, Error, Stored, damaged};
use crate::work;
pub use child::serve;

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

/// The planes of the usual page: one opaque AV1 picture, which is shown as it is coded.
struct PlaneLayout {
    size: UVec2,
    /// How many pixels a sample of each plane covers.
    steps: Vec<UVec2>,
    matrix: Matrix,
    range: Range,
}

impl PlaneLayout {
    fn of(image: &AvifImage) -> Option<Self> {
        let item = image.primary_item();
        let is_plain = item.kind().is_av1()
            && !item.has_unsupported_essential_property()
            && item.transformative_properties().is_empty()
            && image.alpha_auxiliary_of(item.id()).is_none();
        let coded = image.av1_sequence_header(item.id()).ok().filter(|_| is_plain)?.color;
        let (matrix_code, is_full_range) = match item.colour() {
            Some(ColourInformation::Nclx(codes)) => (codes.matrix_coefficients, codes.full_range),
            _ => (coded.matrix_coefficients.into(), coded.full_range),
        };
        // The codes are those of ITU-T H.273, where 2 leaves the matrix open.
        let matrix = match matrix_code {
            1 => Matrix::BT_709,
            2 | 5 | 6 => Matrix::BT_601,
            9 => Matrix::BT_2020,
            _ => return None,
        };
        let with_chroma = |across, down| vec![UVec2::ONE, UVec2::new(across, down), UVec2::new(across, down)];
        let steps = match coded.subsampling {
            Subsampling::Monochrome => vec![UVec2::ONE],
            Subsampling::Yuv444 => with_chroma(1, 1),
            Subsampling::Yuv422 => with_chroma(2, 1),
            Subsampling::Yuv420 => with_chroma(2, 2),
        };
        let range = if is_full_range { Range::Full } else { Range::Limited };
        Some(Self { size: upright_size(&item).ok()?, steps, matrix, range })
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, Error> {
    let container = AvifContainer::parse(bytes).map_err(damaged)?;
    let item = container.image().primary_item();
    let size = upright_size(&item)?;
    let profile = profile(&item);
    if let Some(PlaneLayout { steps, matrix, range, .. }) = PlaneLayout::of(container.image()) {
        let mut planes: Vec<_> = steps.into_iter().map(|step| Plane::covering(size, step)).collect();
        ask_child(bytes, planes.iter_mut().map(|plane| &mut plane.samples))?;
        return Ok(Decoded::new(Planes { size, planes, colours: YCbCr::new(matrix, range), profile }, None));
    }
    let mut samples = work::large_buffer(size.as_usizevec2().element_product() * Model::Rgb as usize);
    ask_child(bytes, [&mut samples])?;
    Ok(Decoded::new(Raster { size, model: Model::Rgb, samples, profile }, None))
}

/// Has a child decode the file, and fills the buffers with its answer.
fn ask_child<'a>(bytes: &[u8], buffers: impl IntoIterator<Item = &'a mut Vec<u8>>) -> Result<(), Error> {
    let mut command = Command::new(work::own_program().map_err(damaged)?);
    command.arg(CHILD_FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(damaged)?;
    let exchange = || {
        // The child reads all of its input before it writes, so neither side can block the other.
        child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)?;
        let mut output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        buffers.into_iter().try_for_each(|buffer| output.read_exact(buffer))
    };
    let outcome = exchange();
    // The page need not wait while the child gives back its memory.
    thread::spawn(move || child.wait());
    outcome.map_err(|_| damaged("its AV1 data is corrupt"))
}
