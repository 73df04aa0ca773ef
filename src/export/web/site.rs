//! The flip-book as a folder for a static host, which is also a Divina publication.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::Form;
use super::document::{self, Document, Entry};
use super::folder::Folder;
use super::markup::{data_script, jpeg_address};
use super::pictures::{Jpeg, Pictures, Sizes};
use crate::book::{Book, FileInfo, Problem};
use crate::export::packed_page::PackedPage;
use crate::export::{Edition, Error, Overwrite};
use crate::manifest::{self, Home, guided};
use crate::source;
use crate::work::Progress;

const SIZES: Sizes = Sizes { longest_px: 3200, widths_px: &[640, 1200] };
const INDEX_NAME: &str = "index.html";
const PAPER_NAME: &str = "paper.js";
const WORDS_NAME: &str = "words.js";

/// The files of a page that has been written.
struct Written {
    /// Of the largest picture, which is the one that the manifest lists.
    name: String,
    record: FileInfo,
    /// Links to the other sizes.
    alternates: Vec<Value>,
    /// The attributes of its `<img>`.
    sources: String,
}

pub fn write(
    edition: &Edition<'_>,
    path: &Path,
    overwrite: Overwrite,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    let folder = Folder::new(path, edition.source())?;
    let digits = edition.digits();
    let mut pages = BTreeMap::new();
    let make = |packed: &PackedPage<'_>| {
        let pictures = Pictures::of(edition, packed, &SIZES)?;
        Ok((Entry::new(packed, &pictures), pictures, packed.hocr()))
    };
    let contents = edition.each_page(path, progress, make, |place, _, (entry, pictures, hocr)| {
        let number = format!("{:0digits$}", place + 1);
        let written = write_page(&folder, &number, &pictures)?;
        // The player has its own copy of the text. This one is for Riffle.
        if let Some(hocr) = hocr {
            folder.add(&format!("pages/{number}.hocr"), hocr.as_ref())?;
        }
        pages.insert(place, (entry, written));
        Ok(())
    })?;

    let (entries, written): (_, Vec<_>) = pages.into_values().unzip();
    let document = Document { book: &contents.book, entries };
    let mut index = document.start(Form::Site);
    for (number, page) in written.iter().enumerate() {
        index += &document.picture(number, &page.sources);
    }
    index += document::LIST_END;
    index += document::END;
    folder.add(INDEX_NAME, index.as_bytes())?;
    folder.add(PAPER_NAME, data_script(&document.paper_data()).as_bytes())?;
    if let Some(words) = document.words_data() {
        folder.add(WORDS_NAME, data_script(&words).as_bytes())?;
    }
    write_manifest(&folder, contents.book, written)?;
    folder.commit(overwrite, is_all_of_a_site)?;
    Ok(contents.problems)
}

fn write_page(folder: &Folder, number: &str, pictures: &Pictures) -> Result<Written, Error> {
    let mut alternates = Vec::new();
    let mut add_alternate = |name: &str, jpeg: &Jpeg| {
        alternates.push(json!({ "href": name, "type": "image/jpeg", "width": jpeg.size.x, "height": jpeg.size.y }));
        folder.add(name, &jpeg.bytes)
    };
    let mut choices = String::new();
    for jpeg in &pictures.smaller {
        let name = format!("small/{number}-{}.jpg", jpeg.size.x);
        add_alternate(&name, jpeg)?;
        choices += &format!("{name} {}w, ", jpeg.size.x);
    }
    let thumbnail = format!("thumbnails/{number}.jpg");
    add_alternate(&thumbnail, &pictures.thumbnail)?;
    let name = format!("pages/{number}.jpg");
    folder.add(&name, &pictures.largest.bytes)?;
    choices += &format!("{name} {}w", pictures.largest.size.x);

    // A page opened from a disk may not put a neighbouring picture into a texture, but it may run a script.
    let texture = format!("textures/{number}.js");
    let for_leaf = pictures.smaller.get(SIZES.widths_px.len() - 1).unwrap_or(&pictures.largest);
    folder.add(&texture, data_script(&jpeg_address(&for_leaf.bytes).into()).as_bytes())?;

    let sources =
        format!("srcset=\"{choices}\" src=\"{name}\" data-thumbnail=\"{thumbnail}\" data-texture=\"{texture}\"");
    Ok(Written { name, record: source::file_info_of(&pictures.largest.bytes), alternates, sources })
}

fn write_manifest(folder: &Folder, mut book: Book, written: Vec<Written>) -> Result<(), Error> {
    for (page, written) in book.pages.iter_mut().zip(written) {
        page.name = written.name.as_str().into();
        page.url = None;
        page.recorded = written.record;
        page.extra_fields.insert("alternate".into(), written.alternates.into());
    }
    if let Some(panels) = guided::for_package(&mut book)? {
        folder.add(guided::PACKED_NAME, &panels)?;
    }
    folder.add(manifest::FILE_NAME, &manifest::write(&book, &Home::here())?)
}

/// Whether a folder with these files is a site that Riffle wrote, with nothing added.
fn is_all_of_a_site(folder: &Path, files: &[String]) -> bool {
    let Ok(index) = fs::read_to_string(folder.join(INDEX_NAME)) else { return false };
    let pictures = index.lines().filter(|line| line.starts_with("<img "));
    let sources = pictures.filter_map(|line| line.split_once("srcset=\"")).map(|(_, sources)| sources);
    let mut own: HashSet<_> = sources.flat_map(|sources| sources.split(['"', ' '])).collect();
    own.extend([INDEX_NAME, PAPER_NAME, WORDS_NAME, guided::PACKED_NAME, manifest::FILE_NAME]);
    let is_own = |file: &String| {
        let picture =
            file.strip_suffix(".hocr").filter(|page| page.starts_with("pages/")).map(|page| format!("{page}.jpg"));
        own.contains(picture.as_ref().unwrap_or(file).as_str())
    };
    index.contains(document::GENERATOR) && files.iter().all(is_own)
}
