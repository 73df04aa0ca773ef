//! Finding the damage that the PDF library reads past.
//!
//! It rebuilds a lost index, skips pages and objects that are gone, and keeps the good start of a broken stream, all
//! without a word. That is right for showing a file, but such a file is not sound.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::xref::XRef;
use hayro::hayro_syntax::{Filter, Pdf};
use hayro_ccitt::{DecodeSettings, EncodingMode};
use parking_lot::Mutex;

use super::forms::{Form, is_form};
use crate::picture::{Encoded, PageImage, Request, fax};

/// How far from the file's end its end marker is looked for.
const TAIL_BYTES: usize = 64 << 10;
/// No stream that a page can use inflates to more.
const MOST_INFLATED_BYTES: u64 = 4 << 30;
/// Links under these keys lead to nothing that is drawn, or back to the rest of the document.
const NOT_DRAWN: [&str; 9] =
    ["Parent", "P", "Metadata", "PieceInfo", "OC", "OPI", "Alternates", "Resources", "ToUnicode"];

/// What is wrong with the file as a whole.
pub fn of_document(pdf: &Pdf, root: &Dict<'_>) -> Option<String> {
    let found = pdf.pages().len();
    let tree = root.get::<Dict<'_>>("Pages");
    let stated = tree.as_ref().and_then(|tree| tree.get::<usize>("Count"));
    if let Some(stated) = stated.filter(|&stated| stated > found) {
        return Some(format!("the PDF is cut short or damaged: {found} of its {stated} pages are left"));
    }
    if tree.is_none_or(|tree| !tree.contains_key("Kids") || has_zeroed_stretch(tree.data())) {
        return Some("the PDF's list of pages is lost, so pages may be missing or out of order".into());
    }
    let data = pdf.data().as_ref();
    let tail = &data[data.len().saturating_sub(TAIL_BYTES)..];
    let last = |word: &[u8]| tail.windows(word.len()).rposition(|window| window == word);
    // Whatever follows the last marker may be junk, but is no object.
    let is_cut = last(b"%%EOF").is_none_or(|end| last(b" obj").is_some_and(|object| object > end));
    is_cut.then(|| "the PDF is cut short, so pages may be missing".into())
}

/// The verdicts on streams so far, since pages share fonts and pictures.
#[derive(Default)]
pub struct CheckedStreams(Mutex<HashMap<ObjectIdentifier, Result<(), String>>>);

/// What is wrong with the objects that a page draws. Its JPEGs are left out if the caller decodes them anyway.
pub fn of_page(page: &Page<'_>, checked: &CheckedStreams, checks_jpegs: bool) -> Option<String> {
    let mut walk = Walk { xref: page.xref(), checked, checks_jpegs, seen: HashSet::new(), waiting: Vec::new() };
    walk.page(page).err().map(|cause| format!("the page is damaged: {cause}"))
}

struct Walk<'a, 'b> {
    xref: &'a XRef,
    checked: &'b CheckedStreams,
    checks_jpegs: bool,
    seen: HashSet<ObjectIdentifier>,
    waiting: Vec<MaybeRef<Object<'a>>>,
}

impl<'a> Walk<'a, '_> {
    fn page(&mut self, page: &Page<'a>) -> Result<(), String> {
        if has_zeroed_stretch(page.raw().data()) {
            return Err("its description is partly zeroed".into());
        }
        let lost = |key| page.raw().get_ref(key).is_some_and(|id| self.xref.get::<Object<'a>>(id.into()).is_none());
        if lost("Resources") {
            return Err("its resources are gone".into());
        }
        let contents = page.raw().get::<Array<'a>>("Contents");
        let count =
            contents.as_ref().map_or(usize::from(page.raw().get_ref("Contents").is_some()), |it| it.raw_iter().count());
        let streams: Vec<Stream<'a>> =
            contents.map_or_else(|| page.raw().get("Contents").into_iter().collect(), |it| it.filter_iter().collect());
        if streams.len() < count {
            return Err("its drawing commands are gone".into());
        }
        for stream in &streams {
            self.commands_stream(stream)?;
        }
        self.commands(page.page_stream().unwrap_or_default(), page.resources())?;
        while let Some(object) = self.waiting.pop() {
            self.object(object, page.resources())?;
        }
        Ok(())
    }

    fn commands_stream(&self, stream: &Stream<'a>) -> Result<(), String> {
        if stream.filters().is_empty() && has_zeroed_stretch(&stream.raw_data()) {
            return Err("its drawing commands are partly zeroed".into());
        }
        self.stream(stream)
    }

    /// Queues the resources that these commands use. Others in the dictionary may well belong to other pages.
    fn commands(&mut self, commands: &[u8], resources: &Resources<'a>) -> Result<(), String> {
        let mut operations = TypedIter::new(commands);
        while let Some(operation) = operations.next() {
            let (table, name, is_required) = match operation {
                Op::XObject(object) => (&resources.x_objects, object.0, true),
                Op::Shading(shading) => (&resources.shadings, shading.0, true),
                Op::TextFont(font) => (&resources.fonts, font.0, false),
                Op::SetGraphicsState(state) => (&resources.ext_g_states, state.0, false),
                Op::ColorSpaceStroke(space) => (&resources.color_spaces, space.0, false),
                Op::ColorSpaceNonStroke(space) => (&resources.color_spaces, space.0, false),
                Op::NonStrokeColorNamed(colour) => match colour.1 {
                    Some(pattern) => (&resources.patterns, pattern, true),
                    None => continue,
                },
                _ => continue,
            };
            match table.get_raw::<Object<'a>>(&**name) {
                Some(object) => self.waiting.push(object),
                None if is_required => return Err(format!("its picture {} is gone", name.as_str())),
                None => {}
            }
        }
        Ok(())
    }

    fn object(&mut self, object: MaybeRef<Object<'a>>, of_page: &Resources<'a>) -> Result<(), String> {
        let object = match object {
            MaybeRef::NotRef(object) => object,
            MaybeRef::Ref(id) if !self.seen.insert(id.into()) => return Ok(()),
            MaybeRef::Ref(id) => self.xref.get(id.into()).ok_or("a picture, font or other part of it is gone")?,
        };
        let dict = match &object {
            Object::Array(array) => {
                self.waiting.extend(array.raw_iter());
                return Ok(());
            }
            Object::Dict(dict) => dict,
            Object::Stream(stream) => stream.dict(),
            _ => return Ok(()),
        };
        if has_zeroed_stretch(dict.data()) {
            return Err("a part of it is partly zeroed".into());
        }
        let subtype = dict.get::<Name<'_>>("Subtype");
        let is = |kind: &str| subtype.as_ref().is_some_and(|subtype| subtype.as_str() == kind);
        match &object {
            Object::Stream(stream) if is_form(stream) => {
                self.commands_stream(stream)?;
                let form = Form::read(stream, of_page);
                self.commands(&form.commands, &form.resources)?;
            }
            Object::Stream(stream) => self.stream(stream)?,
            _ if is("Form") || is("Image") => return Err("a picture's data is gone".into()),
            _ => {}
        }
        self.waiting
            .extend(dict.entries().filter(|(key, _)| !NOT_DRAWN.contains(&key.as_str())).map(|(_, value)| value));
        Ok(())
    }

    fn stream(&self, stream: &Stream<'a>) -> Result<(), String> {
        let filters = stream.filters();
        let check: fn(&Stream<'_>) -> Result<(), String> = match filters.first() {
            Some(Filter::FlateDecode) => |stream| check_deflated(&stream.raw_data()),
            Some(Filter::DctDecode) if self.checks_jpegs => check_jpeg,
            Some(Filter::CcittFaxDecode) => check_fax,
            _ => return Ok(()),
        };
        if let Some(verdict) = self.checked.0.lock().get(&stream.obj_id()) {
            return verdict.clone();
        }
        let verdict = check(stream);
        self.checked.0.lock().insert(stream.obj_id(), verdict.clone());
        verdict
    }
}

/// PDF takes a zero byte for a space, so a zeroed stretch reads as nothing. Only strings and inline pictures have them.
fn has_zeroed_stretch(text: &[u8]) -> bool {
    const SHORTEST: usize = 3;
    let mut depth = 0_usize;
    let mut zeros = 0;
    let mut bytes = text.iter().enumerate();
    while let Some((at, &byte)) = bytes.next() {
        zeros = if byte == 0 && depth == 0 { zeros + 1 } else { 0 };
        match byte {
            _ if zeros == SHORTEST => return true,
            b'\\' if depth > 0 => drop(bytes.next()),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'I' if depth == 0
                && text[at + 1..].starts_with(b"D")
                && text[..at].last().is_some_and(u8::is_ascii_whitespace) =>
            {
                return false;
            }
            _ => {}
        }
    }
    false
}

fn check_deflated(data: &[u8]) -> Result<(), String> {
    let drain = |stream: &mut dyn Read| io::copy(&mut stream.take(MOST_INFLATED_BYTES), &mut io::sink()).is_ok();
    // Some writers leave out the checksum, and some stop after a flush without ending the stream.
    let lacks_only_its_checksum = || {
        let mut body = DeflateDecoder::new(data.get(2..).unwrap_or_default());
        drain(&mut body) && body.get_ref().len() < 4
    };
    let is_sound = data.trim_ascii().is_empty()
        || drain(&mut ZlibDecoder::new(data))
        || data.trim_ascii_end().ends_with(b"\0\0\xFF\xFF")
        || lacks_only_its_checksum();
    if is_sound { Ok(()) } else { Err("some of its compressed data is corrupt".into()) }
}

/// A JPEG whose header Riffle cannot read is left to the library, which mends some and warns of the rest.
fn check_jpeg(image: &Stream<'_>) -> Result<(), String> {
    let Ok(jpeg) = Encoded::new(image.raw_data().into_owned()) else { return Ok(()) };
    if image.dict().get::<u32>("Height").is_some_and(|height| jpeg.is_stored_upright() && height < jpeg.header().size.y)
    {
        return Ok(());
    }
    match jpeg.draw(&Request::for_checking(jpeg.header())) {
        Ok(picture) if picture.damage.is_none() => Ok(()),
        _ => Err("a JPEG in it is cut short or corrupt".into()),
    }
}

fn check_fax(image: &Stream<'_>) -> Result<(), String> {
    let dict = image.dict();
    let first_of_list = || dict.get::<Array<'_>>("DecodeParms")?.iter::<Dict<'_>>().next();
    let parameters = dict.get::<Dict<'_>>("DecodeParms").or_else(first_of_list).unwrap_or_default();
    let settings = DecodeSettings {
        columns: parameters.get("Columns").unwrap_or(1728),
        rows: dict.get("Height").unwrap_or(0),
        end_of_block: parameters.get("EndOfBlock").unwrap_or(true),
        end_of_line: parameters.get("EndOfLine").unwrap_or(false),
        rows_are_byte_aligned: parameters.get("EncodedByteAlign").unwrap_or(false),
        encoding: match parameters.get::<i32>("K").unwrap_or(0) {
            ..0 => EncodingMode::Group4,
            0 => EncodingMode::Group3_1D,
            1.. => EncodingMode::Group3_2D,
        },
        strict: false,
        cancel: None,
    };
    fax::decode(&image.raw_data(), &settings, |_| {})
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn zeros_are_damage_outside_strings_and_inline_pictures() {
        assert!(has_zeroed_stretch(b"q 1 0 \0\0\0\0 cm (a) Tj"));
        assert!(!has_zeroed_stretch(b"(\\)\0\0\0\0) Tj BI /W 2 ID \0\0\0\0 EI"));
    }

    #[test]
    fn a_stream_may_lack_its_checksum_but_not_contradict_it() {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(b"0 0 36 144 re f").unwrap();
        let mut whole = encoder.finish().unwrap();
        assert_eq!([0, 4, 7].map(|cut| check_deflated(&whole[..whole.len() - cut]).is_ok()), [true, true, false]);
        whole[10] ^= 1;
        assert!(check_deflated(&whole).is_err());
    }
}
