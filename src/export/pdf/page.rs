//! One page of a PDF: its picture as it is stored, with the crop and the rotation as the page's attributes.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use glam::{Affine2, Vec2};
use image::metadata::Orientation;

use super::file::{File, Id, deflated, numbers};
use super::links::Annotation;
use super::words;
use crate::book::Mend;
use crate::export::Error;
use crate::export::packed_page::PackedPage;
use crate::picture::{self, Coding, Encoded, PageImage, Stream};
use crate::source::{self, ContentHash};

/// For a picture that does not say, as in CSS.
const PLAIN_DPI: f32 = 96.0;
/// Many readers refuse a larger page.
const LONGEST_SIDE_PT: f32 = 14_400.0;

/// A page that is ready to be written.
pub struct Prepared {
    stream: Stream,
    /// The same for the two halves of a scan, which share its picture.
    key: Option<String>,
    attributes: String,
    operators: Vec<u8>,
    fonts: BTreeSet<u32>,
    links: Vec<Annotation>,
}

/// What pages share.
#[derive(Default)]
pub struct Shared {
    pictures: HashMap<String, Vec<Id>>,
    profiles: HashMap<String, Id>,
    pub fonts: BTreeSet<u32>,
    /// Those that pages refer to, and that are still to be written.
    pub links: Vec<(Id, Annotation)>,
}

/// From the stored picture to the upright one, each as the unit square with y upwards.
fn upright(orientation: Orientation) -> Affine2 {
    let [x, y] = match orientation {
        Orientation::NoTransforms => [Vec2::X, Vec2::Y],
        Orientation::FlipHorizontal => [-Vec2::X, Vec2::Y],
        Orientation::FlipVertical => [Vec2::X, -Vec2::Y],
        Orientation::Rotate180 => [-Vec2::X, -Vec2::Y],
        Orientation::Rotate90 => [-Vec2::Y, Vec2::X],
        Orientation::Rotate270 => [Vec2::Y, -Vec2::X],
        Orientation::Rotate90FlipH => [-Vec2::Y, -Vec2::X],
        Orientation::Rotate270FlipH => [Vec2::Y, Vec2::X],
    };
    Affine2::from_cols(x, y, (1.0 - x - y) / 2.0)
}

impl Prepared {
    pub fn of(packed: &PackedPage<'_>) -> Result<Self, Error> {
        let own = packed.whole.stream().filter(|_| !packed.is_reduced() && packed.is_decoded());
        let key = packed
            .info
            .sha256
            .as_ref()
            .filter(|_| own.is_some())
            .map(|hash| format!("{hash}-{}", packed.page.name.frame));
        let (stream, size, mend) = match own {
            Some(stream) => (stream, packed.whole.header().size, packed.mend),
            None => {
                let stream =
                    Encoded::new(packed.encoded()?).and_then(|file| file.stream().ok_or(picture::Error::Unknown));
                (stream.map_err(source::Error::from)?, packed.image.header().size, Mend::NONE)
            }
        };
        let scale = (72.0 / packed.image.dpi().unwrap_or(PLAIN_DPI)).min(LONGEST_SIDE_PT / size.max_element() as f32);
        let paper = size.as_vec2() * scale;
        let (min, max) = mend.crop_px(size);
        let corner = Vec2::new(min.x as f32, (size.y - max.y) as f32) * scale;
        let kept = (max - min).as_vec2() * scale;
        let mut attributes = format!("/MediaBox[0 0 {}]", numbers(paper.to_array()));
        if mend != Mend::NONE {
            let crop = numbers([corner, corner + kept].into_iter().flat_map(<[f32; 2]>::from));
            attributes += &format!("/CropBox[{crop}]/Rotate {}", 90 * u32::from(mend.quarter_turns));
        }

        let mut operators = String::new();
        let mut rows_below = stream.size.y;
        for (index, (rows, _)) in stream.strips.iter().enumerate() {
            rows_below -= rows;
            let [height, foot] = [*rows, rows_below].map(|rows| rows as f32 / stream.size.y as f32);
            let place = Affine2::from_scale(paper)
                * upright(stream.orientation)
                * Affine2::from_cols(Vec2::X, Vec2::Y * height, Vec2::Y * foot);
            operators += &format!("q {} cm/P{index} Do Q\n", numbers(place.to_cols_array()));
        }
        let back = [Orientation::NoTransforms, Orientation::Rotate270, Orientation::Rotate180, Orientation::Rotate90];
        let page_from_seen = Affine2::from_translation(corner)
            * Affine2::from_scale(kept)
            * upright(back[usize::from(mend.quarter_turns)]);
        let mut fonts = BTreeSet::new();
        if packed.text.has_words() {
            let seen = mend.size_of(size).as_vec2() * scale;
            let place = page_from_seen * Affine2::from_scale(1.0 / seen);
            operators +=
                &format!("{} cm\n{}", numbers(place.to_cols_array()), words::operators(&packed.text, seen, &mut fonts));
        }
        let links = Annotation::all_of(packed, page_from_seen * upright(Orientation::FlipVertical));
        Ok(Self { stream, key, attributes, operators: deflated(operators.as_bytes()), fonts, links })
    }

    /// `parent` is the tree of pages, and `fonts` the dictionary of all fonts.
    pub fn write(self, file: &mut File<impl Write>, shared: &mut Shared, parent: Id, fonts: Id) -> io::Result<Id> {
        let known = self.key.as_ref().and_then(|key| shared.pictures.get(key)).cloned();
        let pictures = known.map_or_else(|| write_picture(&self.stream, file, shared), Ok)?;
        let names: String = pictures.iter().enumerate().map(|(index, id)| format!("/P{index} {id}")).collect();
        shared.pictures.extend(self.key.map(|key| (key, pictures)));
        let fonts = if self.fonts.is_empty() { String::new() } else { format!("/Font {fonts}") };
        shared.fonts.extend(self.fonts);
        let link_ids: Vec<_> = self.links.iter().map(|_| file.reserve()).collect();
        let links: String = link_ids.iter().map(|id| format!("{id} ")).collect();
        let links = if links.is_empty() { links } else { format!("/Annots[{links}]") };
        shared.links.extend(link_ids.into_iter().zip(self.links));
        let contents = file.add_stream("/Filter/FlateDecode", &self.operators)?;
        file.add(&format!(
            "/Type/Page/Parent {parent}{}/Resources<</XObject<<{names}>>{fonts}>>/Contents {contents}{links}",
            self.attributes
        ))
    }
}

fn colour_space(stream: &Stream, file: &mut File<impl Write>, shared: &mut Shared) -> io::Result<String> {
    let Some(profile) = &stream.profile else {
        return Ok(match stream.colours() {
            1 => "/DeviceGray",
            4 => "/DeviceCMYK",
            _ => "/DeviceRGB",
        }
        .into());
    };
    let key = ContentHash::of(profile).to_hex();
    let add = || file.add_stream(&format!("/N {}/Filter/FlateDecode", stream.colours()), &deflated(profile));
    let id = shared.profiles.get(&key).copied().map_or_else(add, Ok)?;
    shared.profiles.insert(key, id);
    Ok(format!("[/ICCBased {id}]"))
}

fn write_picture(stream: &Stream, file: &mut File<impl Write>, shared: &mut Shared) -> io::Result<Vec<Id>> {
    let space = colour_space(stream, file, shared)?;
    let width = stream.size.x;
    let entries = |rows: u32| match &stream.coding {
        Coding::Jpeg { is_inverted } => {
            let decode = if *is_inverted { "/Decode[1 0 1 0 1 0 1 0]" } else { "" };
            format!("/ColorSpace{space}/BitsPerComponent 8{decode}/Filter/DCTDecode")
        }
        Coding::Jpeg2000 => "/Filter/JPXDecode".into(),
        Coding::Png { bits, palette } => {
            let indexed = |colours: &Vec<u8>| {
                format!("[/Indexed{space} {}<{}>]", (colours.len() / 3).max(1) - 1, hex::encode(colours))
            };
            let space = palette.as_ref().map_or(space.clone(), indexed);
            let predictor = format!("/Predictor 15/Colors {}/BitsPerComponent {bits}/Columns {width}", stream.channels);
            format!("/ColorSpace{space}/BitsPerComponent {bits}/Filter/FlateDecode/DecodeParms<<{predictor}>>")
        }
        Coding::Fax { is_inverted } => {
            let coding = format!("/K -1/Columns {width}/Rows {rows}/BlackIs1 {is_inverted}");
            format!("/ColorSpace{space}/BitsPerComponent 1/Filter/CCITTFaxDecode/DecodeParms<<{coding}>>")
        }
    };
    let start = format!("/Type/XObject/Subtype/Image/Width {width}");
    stream
        .strips
        .iter()
        .map(|(rows, data)| file.add_stream(&format!("{start}/Height {rows}{}", entries(*rows)), data))
        .collect()
}
