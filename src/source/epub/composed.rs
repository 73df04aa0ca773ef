//! A page that is made of several pictures and colours, or of none.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};
use image::RgbaImage;
use sha2::{Digest, Sha256};

use super::layout::{Layer, Paint};
use crate::book::{FileInfo, Name};
use crate::limits;
use crate::picture::{self, Crop, Encoded, Format, Header, PageImage, Picture, Request};
use crate::source::Error;
use crate::source::files::Files;
use crate::source::origin::{ContentHash, LoadedPage, PageFile, Source, drawn_page_info};

/// A picture that covers this much of the page gives it its resolution, if it is the finest.
const LARGE_SHARE: f32 = 0.1;

/// A container of one such page.
pub struct Composed {
    files: Arc<Files>,
    /// In the pixels that the layers are placed in.
    page: Vec2,
    header: Header,
    /// From the bottom up.
    layers: Arc<[Layer]>,
}

impl Composed {
    pub fn new(files: Arc<Files>, page: Vec2, mut layers: Vec<Layer>) -> Result<Self, Error> {
        layers.retain(|layer| layer.rect.min.is_finite() && layer.rect.max.is_finite());
        layers.sort_by_key(|layer| layer.stacking);
        let fineness = |layer: &Layer| {
            let Paint::Picture(_, own) = layer.paint else { return None };
            ((layer.rect.size() / page).element_product() >= LARGE_SHARE)
                .then(|| (own / layer.rect.size()).max_element())
        };
        let size = (page * layers.iter().filter_map(fineness).fold(1.0, f32::max)).round().as_uvec2();
        picture::check_size(size)?;
        Ok(Self { files, page, header: Header { format: Format::Png, size }, layers: layers.into() })
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Name> {
        self.layers
            .iter()
            .filter_map(|layer| if let Paint::Picture(name, _) = &layer.paint { Some(name) } else { None })
    }

    fn open(&self) -> Drawing {
        let read = |name: &Name| {
            let file = self.files.origin(name)?;
            Ok::<_, Error>(Encoded::new(file.source.read(file.entry, limits::ENTRY_BYTES)?)?)
        };
        let mut pictures = HashMap::new();
        for name in self.pictures() {
            pictures.entry(name.clone()).or_insert_with(|| read(name));
        }
        Drawing { page: self.page, header: self.header, layers: self.layers.clone(), pictures }
    }

    /// Only the pictures count, so that the hash does not depend on how well they are laid out.
    fn info(&self, drawing: &Drawing) -> FileInfo {
        let files = self.pictures().filter_map(|name| drawing.pictures[name].as_ref().ok());
        drawn_page_info(self.header, files.fold(Sha256::new(), |hash, file| hash.chain_update(&**file.bytes())))
    }
}

impl Source for Composed {
    fn header(&self, _: usize) -> Result<Header, Error> {
        Ok(self.header)
    }

    fn image(&self, _: usize) -> Result<Box<dyn PageImage>, Error> {
        Ok(Box::new(self.open()))
    }

    fn file_info(&self, _: usize) -> Result<FileInfo, Error> {
        Ok(self.info(&self.open()))
    }

    fn composition(&self, _: usize) -> Option<ContentHash> {
        let sides = self.layers.iter().flat_map(|layer| [layer.rect, layer.clip]).flat_map(|rect| rect.to_array());
        Some(ContentHash::of(&sides.flat_map(f32::to_le_bytes).collect::<Vec<_>>()))
    }

    fn load(&self, _: usize) -> Result<LoadedPage, Error> {
        let drawing = self.open();
        Ok(LoadedPage { info: self.info(&drawing), image: Ok(Box::new(drawing)), file: PageFile::None })
    }
}

/// The page, with its pictures read.
struct Drawing {
    page: Vec2,
    header: Header,
    layers: Arc<[Layer]>,
    pictures: HashMap<Name, Result<Encoded, Error>>,
}

impl PageImage for Drawing {
    fn header(&self) -> Header {
        self.header
    }

    fn draw(&self, request: &Request) -> Result<Picture, picture::Error> {
        let mut pixels = RgbaImage::from_pixel(request.size.x, request.size.y, [u8::MAX; 4].into());
        let failure =
            |(name, file): (&Name, &Result<_, Error>)| Some(file.as_ref().err()?.clone().within(name).to_string());
        let mut damage = self.pictures.iter().filter_map(failure).min();
        // Edges lie on whole pixels, so that pictures which meet have no seam.
        let in_result =
            |point: Vec2| (((point / self.page).as_dvec2() - request.crop.min) * request.whole_size()).round();
        for layer in self.layers.iter() {
            request.cancel.check()?;
            let [min, max] = [layer.rect.min, layer.rect.max].map(in_result);
            let shown_min = min.max(in_result(layer.clip.min)).max(DVec2::ZERO);
            let shown_max = max.min(in_result(layer.clip.max)).min(request.size.as_dvec2());
            if !shown_min.cmplt(shown_max).all() {
                continue;
            }
            let crop = Crop { min: (shown_min - min) / (max - min), max: (shown_max - min) / (max - min) };
            let part =
                Request { crop, cancel: request.cancel.clone(), ..Request::whole((shown_max - shown_min).as_uvec2()) };
            let (top, coverage) = match &layer.paint {
                &Paint::Colour([red, green, blue]) => {
                    (RgbaImage::from_pixel(part.size.x, part.size.y, [red, green, blue, u8::MAX].into()), None)
                }
                Paint::Picture(name, _) => {
                    let drawn = self.pictures[name].as_ref().map_err(Error::clone);
                    match drawn.and_then(|file| Ok((file.draw(&part)?, file.coverage(&part).unwrap_or_default()))) {
                        Ok((picture, coverage)) => {
                            damage = damage.or(picture.damage.map(|cause| format!("{name}: {cause}")));
                            (picture.pixels, coverage)
                        }
                        Err(error) => {
                            damage.get_or_insert(error.within(name).to_string());
                            continue;
                        }
                    }
                }
            };
            lay_over(&mut pixels, shown_min.as_uvec2(), &top, coverage.as_ref(), layer.opacity);
        }
        request.cancel.check()?;
        Ok(Picture { pixels, damage })
    }
}

/// `top` lies on white already, so where it does not cover, the white is exchanged for what lies beneath.
fn lay_over(page: &mut RgbaImage, corner: UVec2, top: &RgbaImage, coverage: Option<&Picture>, opacity: f32) {
    if coverage.is_none() && opacity == 1.0 {
        return image::imageops::replace(page, top, corner.x.into(), corner.y.into());
    }
    for (x, y, pixel) in top.enumerate_pixels() {
        let bare = coverage.map_or(0.0, |coverage| 1.0 - f32::from(coverage.pixels[(x, y)][0]) / 255.0);
        for (below, &above) in page[(corner.x + x, corner.y + y)].0.iter_mut().zip(&pixel.0) {
            let covered = f32::from(above) + (f32::from(*below) - 255.0) * bare;
            *below = (f32::from(*below) + (covered - f32::from(*below)) * opacity + 0.5) as u8;
        }
    }
}
