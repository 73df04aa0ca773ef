//! One page as a picture, or as a file.

use glam::Vec2;
use image::ImageFormat;

use super::{Error, Target};
use crate::book::{Page, PageId};
use crate::geometry::fit;
use crate::picture::{self, Format, PageImage, Picture, Request};
use crate::source::{self, OpenBook};

/// A page upright and in sRGB, at its own size or with its longer side at `side_px`.
pub fn picture(source: &OpenBook, page: PageId, side_px: Option<u32>) -> Result<Picture, source::Error> {
    drawn(&*source.image(page)?, side_px)
}

fn drawn(image: &dyn PageImage, side_px: Option<u32>) -> Result<Picture, source::Error> {
    let own = image.header().size;
    let size = side_px.map_or(own, |side| fit(own.as_vec2(), Vec2::splat(side as f32)).as_uvec2());
    picture::check_size(size)?;
    Ok(image.draw(&Request::whole(size))?)
}

/// Writes a page in the format that the target's name asks for, or as PNG if it asks for none.
pub fn save_page(source: &OpenBook, page: &Page, side_px: Option<u32>, target: &Target) -> Result<(), Error> {
    let extension = target.extension();
    let format = match Format::from_extension(&extension) {
        Some(Format::Png) => ImageFormat::Png,
        // A temporary file's name can end in anything.
        None if !source::CONTAINER_EXTENSIONS.contains(&extension.as_str()) => ImageFormat::Png,
        Some(Format::Jpeg) => ImageFormat::Jpeg,
        Some(Format::WebP) => ImageFormat::WebP,
        Some(Format::Bmp) => ImageFormat::Bmp,
        _ => return Err(Error::UnknownKind(target.path().into(), "a page is saved as .png, .jpg, .webp or .bmp")),
    };
    let image = source.image(page.id).map_err(|error| error.within(&page.name))?;
    let picture = drawn(&*image, side_px).map_err(|error| error.within(&page.name))?;
    let dpi = image.dpi_at(picture.size().x);
    target.write(&picture.encode_with(format, picture::FINE_QUALITY, dpi).map_err(|error| target.failed(error))?)
}
