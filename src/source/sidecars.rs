//! Files of recognised words that lie with a book's pages, or beside the book.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::blob::Blob;
use super::files::Files;
use super::listing::Entry;
use super::{Error, tags};
use crate::book::Name;
use crate::limits;
use crate::text::ocr::{self, Recognised};
use crate::text::{PageText, mokuro};
use crate::xml::Document;

const EXTENSIONS: [&str; 6] = ["hocr", "alto", "xml", "html", "xhtml", "mokuro"];
/// Of the files that are named after no page, this many are looked into.
const MOST_WHOLE_FILES: usize = 64;

/// Nothing is looked for until a page's words are first asked for.
#[derive(Default)]
pub struct Sidecars {
    /// Where a file of the whole book's words may lie outside it.
    beside: Option<PathBuf>,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    /// The files that hold one picture's words, by the picture.
    of_picture: HashMap<Name, Name>,
    /// From the files that hold many pages' words.
    texts: HashMap<Name, PageText>,
    failure: Option<Error>,
}

/// The name without the extensions that pictures and their words' files have, as in `1.png.alto.xml`.
fn bare(name: &Name) -> Name {
    let mut name = name.clone().with_frame(0);
    while EXTENSIONS.contains(&name.extension().as_str()) || crate::picture::is_extension(&name.extension()) {
        name = name.without_extension();
    }
    name
}

/// Finds a picture by its path without the extension or else, if no other has it, by the last part of that.
struct Pictures<'a>(HashMap<Name, Option<&'a Name>>);

impl<'a> Pictures<'a> {
    fn of(entries: &'a [Entry]) -> Self {
        let names = || entries.iter().map(|entry| &entry.name).filter(|name| name.frame == 0);
        let mut by_name = HashMap::new();
        for name in names() {
            let parts: Vec<_> = name.parts().collect();
            for skipped in 1..parts.len() {
                let tail = bare(&Name::from_parts(parts[skipped..].iter().copied()));
                by_name.entry(tail).and_modify(|known| *known = None).or_insert(Some(name));
            }
        }
        by_name.extend(names().map(|name| (bare(name), Some(name))));
        Self(by_name)
    }

    fn find(&self, path: &Name) -> Option<&'a Name> {
        let path = bare(path);
        (0..path.parts().count()).find_map(|skipped| *self.0.get(&Name::from_parts(path.parts().skip(skipped)))?)
    }
}

impl Sidecars {
    pub fn beside(path: PathBuf) -> Self {
        Self { beside: Some(path), ..Self::default() }
    }

    fn index(&self, files: Option<&Arc<Files>>, entries: &[Entry]) -> &Index {
        self.index.get_or_init(|| {
            let is_candidate = |name: &&Name| {
                let is_tags = tags::FILE_NAMES.iter().any(|known| super::files::is_called(name, known));
                EXTENSIONS.contains(&name.extension().as_str()) && !name.is_clutter() && !is_tags
            };
            let mut candidates: Vec<_> = files.iter().flat_map(|files| &files.names).filter(is_candidate).collect();
            let beside: Vec<_> = self.beside.iter().filter(|path| path.is_file()).collect();
            let mut index = Index::default();
            if candidates.is_empty() && beside.is_empty() {
                return index;
            }
            // The better formats come last, and so prevail.
            candidates.sort_by_key(|name| std::cmp::Reverse(EXTENSIONS.iter().position(|it| *it == name.extension())));
            let pictures = Pictures::of(entries);
            let mut whole_files = Vec::new();
            for name in candidates {
                match pictures.find(name).filter(|_| name.extension() != "mokuro") {
                    Some(picture) => drop(index.of_picture.insert(picture.clone(), name.clone())),
                    None => whole_files.push(name),
                }
            }
            let inside = files.iter().flat_map(|files| {
                whole_files.iter().take(MOST_WHOLE_FILES).map(|&name| (name.clone(), files.text(name)))
            });
            let outside = beside
                .iter()
                .map(|path| (Name::of_file(path), Blob::open(path).and_then(|it| it.to_vec(limits::TEXT_BYTES))));
            for (name, bytes) in outside.chain(inside) {
                match bytes.and_then(|bytes| parse(&name, &bytes)) {
                    Ok(pages) => index.add(&name, pages, &pictures, entries),
                    Err(error) => index.failure = Some(error.within(name)),
                }
            }
            index
        })
    }

    /// Whether any page may have words here.
    pub fn exist(&self, files: Option<&Arc<Files>>, entries: &[Entry]) -> bool {
        let index = self.index(files, entries);
        !index.of_picture.is_empty() || !index.texts.is_empty() || index.failure.is_some()
    }

    /// The words of each of these pages.
    pub fn read(&self, files: Option<&Arc<Files>>, entries: &[Entry], pages: &[&Name]) -> Vec<Result<PageText, Error>> {
        let index = self.index(files, entries);
        let mut parsed = HashMap::new();
        let text_of = |&page: &&Name| {
            let own_file = index.of_picture.get(&page.clone().with_frame(0)).zip(files);
            let own = own_file.map(|(name, files)| {
                let read =
                    || files.text(name).and_then(|bytes| parse(name, &bytes)).map_err(|error| error.within(name));
                let found = parsed.entry(name).or_insert_with(read).as_ref().map_err(Error::clone)?;
                Ok::<_, Error>(found.get(page.frame as usize).map(|it| it.text.clone()))
            });
            let text = own.transpose()?.flatten().or_else(|| index.texts.get(page).cloned());
            text.map_or_else(|| index.failure.clone().map_or(Ok(PageText::default()), Err), Ok)
        };
        pages.iter().map(text_of).collect()
    }
}

fn parse(name: &Name, bytes: &[u8]) -> Result<Vec<Recognised>, Error> {
    let extension = name.extension();
    if extension == "mokuro" {
        return mokuro::read(bytes).map_err(Error::unreadable);
    }
    let document = Document::parse(bytes);
    let pages = ocr::pages_of(&document);
    if pages.is_empty() && ["hocr", "alto"].contains(&extension.as_str()) {
        Err(Error::unreadable("it is neither hOCR nor ALTO"))
    } else if !pages.is_empty() && document.is_cut {
        Err(Error::unreadable("it is cut short or damaged"))
    } else {
        Ok(pages)
    }
}

impl Index {
    /// Pages that name no picture of the book go by their order, if there are as many as the book has.
    fn add(&mut self, file: &Name, pages: Vec<Recognised>, pictures: &Pictures<'_>, entries: &[Entry]) {
        let has_all = pages.len() == entries.len();
        let mut frames = HashMap::<_, u32>::new();
        for (place, page) in pages.into_iter().enumerate() {
            let path = Name::from_entry(page.picture.as_bytes());
            let named = pictures.find(&bare(file).join(&path)).filter(|_| !path.is_empty()).map(|picture| {
                let frame = frames.entry(picture).and_modify(|frame| *frame += 1).or_default();
                picture.clone().with_frame(*frame)
            });
            if let Some(name) = named.or_else(|| has_all.then(|| entries[place].name.clone())) {
                self.texts.insert(name, page.text);
            }
        }
    }
}
