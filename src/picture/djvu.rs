//! A page of a DjVu document.

use djvu_rs::DjVuPage;
use djvu_rs::Rotation;
use djvu_rs::djvu_render::{RenderOptions, RenderRequest};
use glam::{UVec2, Vec2Swizzles};
use image::metadata::Orientation;

use super::raster::{Model, Raster, without_alpha};
use super::{Decoded, Error, Format, PageImage, Stored, WholePage, damaged};

/// The page that `page` gives, which is upright by the time it is drawn.
pub fn image<D: Send + Sync>(
    document: D,
    page: impl Fn(&D) -> Result<&DjVuPage, Error> + Send + Sync,
) -> Result<impl PageImage, Error> {
    let stored = Stored { size: upright_size(page(&document)?), orientation: Orientation::NoTransforms };
    let dpi = page(&document)?.dpi();
    let image = WholePage::new(Format::Png, stored, move |_| {
        let page = page(&document)?;
        let decoded = decode(page);
        page.evict_render_cache();
        decoded
    });
    Ok(super::Measured::new(image?, dpi.into()))
}

fn stored_size(page: &DjVuPage) -> UVec2 {
    UVec2::new(page.width().into(), page.height().into())
}

fn upright_size(page: &DjVuPage) -> UVec2 {
    let size = stored_size(page);
    if matches!(page.rotation(), Rotation::Ccw90 | Rotation::Cw90) { size.yx() } else { size }
}

/// Always at the page's own size. The library's reductions thicken print, and shift a page with colour layers.
fn decode(page: &DjVuPage) -> Result<Decoded, Error> {
    let size = stored_size(page);
    let options = RenderOptions { width: size.x, height: size.y, permissive: true, ..RenderOptions::default() };
    let (pixmap, report) = RenderRequest::new(options).pixmap_with_report(page).map_err(damaged)?;
    let has_colour =
        [b"BG44", b"FG44", b"FGbz", b"BGjp", b"FGjp", b"PM44"].iter().any(|id| page.find_chunk(id).is_some());
    let model = if has_colour { Model::Rgb } else { Model::Grey };
    let size = UVec2::new(pixmap.width, pixmap.height);
    let raster = Raster { size, model, samples: without_alpha(pixmap.data, model), profile: None };
    Ok(Decoded::new(raster, (!report.is_clean()).then(|| "a layer of the page is damaged".into())))
}
