//! An EPUB's package: where its files are, and what it says of the book.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use unicode_normalization::UnicodeNormalization;

use super::css::StyleSheets;
use crate::book::{Direction, Metadata, Name, Problem, ProblemKind, Role, language_tag, series_number};
use crate::picture::Format;
use crate::source::Error;
use crate::source::files::{Files, is_picture};
use crate::xml::{Document, Element};

pub const CONTAINER: &str = "META-INF/container.xml";

/// The folder among these files that is an EPUB: their root, or the one folder that they all lie in.
pub fn root_of(files: &Files) -> Option<Name> {
    let is_root = |root: &Name| files.origin(&root.join(&CONTAINER.into())).is_ok();
    if is_root(&Name::default()) {
        return Some(Name::default());
    }
    let mut inner = files.names.iter().filter(|name| name.folders().next().is_some() && !name.is_clutter());
    let root = Name::from_parts(inner.next()?.parts().take(1));
    (is_root(&root) && inner.all(|name| name.is_in(&root))).then_some(root)
}

/// The problem of an archive that has an EPUB's other files, but not the one that leads to its order.
pub fn lost_container(files: &Files) -> Option<Problem> {
    let is_epub = files.origin(&"mimetype".into()).is_ok() && files.names.iter().any(|name| name.extension() == "opf");
    let message = "the EPUB is read as a plain set of pictures, so its order and lettering are lost";
    is_epub.then(|| Problem::of_book(ProblemKind::Damaged, message))
}

/// Whether a list of properties has this one, with or without a prefix such as `rendition:`.
pub fn has_property(properties: &str, name: &str) -> bool {
    properties.split_whitespace().any(|it| it.ends_with(name))
}

/// An XML file of the book, and the folder that its links are relative to.
pub struct XmlFile {
    pub document: Document,
    pub folder: Name,
}

impl XmlFile {
    pub fn read(files: &Files, name: &Name) -> Result<Self, Error> {
        let bytes = files.text(name).map_err(|error| error.within(name))?;
        Ok(Self { document: Document::parse(&bytes), folder: name.folder() })
    }

    /// The size that it gives its page.
    pub fn viewport(&self) -> Option<Vec2> {
        viewport(self.document.all("meta").find(|meta| meta.get("name") == "viewport")?.get("content"))
    }
}

/// An open EPUB.
pub struct Package {
    pub files: Arc<Files>,
    pub opf: XmlFile,
    pub is_fixed: bool,
    pub sheets: StyleSheets,
    /// The files met so far that are damaged, other than pages.
    pub damage: RefCell<Vec<Problem>>,
    root: Name,
    by_folded_name: OnceCell<HashMap<String, Name>>,
}

/// Books that are made on Windows or macOS get away with links that differ from their files in these ways.
fn folded(name: &Name) -> String {
    name.to_string().to_lowercase().nfc().collect()
}

impl Package {
    /// One that says nothing of its files.
    pub fn around(files: Arc<Files>) -> Self {
        Self {
            files,
            opf: XmlFile { document: Document::default(), folder: Name::default() },
            is_fixed: false,
            sheets: StyleSheets::default(),
            damage: RefCell::default(),
            root: Name::default(),
            by_folded_name: OnceCell::new(),
        }
    }

    pub fn read(files: &Arc<Files>, root: &Name) -> Result<Self, Error> {
        let container = XmlFile::read(files, &root.join(&CONTAINER.into()))?;
        let mut package = Self { opf: container, root: root.clone(), ..Self::around(files.clone()) };
        if package.has_drm() {
            return Err(Error::Drm);
        }
        let name = package.opf.document.all("rootfile").find_map(|it| package.resolve(root, it.get("full-path")));
        let name = name.ok_or_else(|| Error::unreadable("the EPUB names no package"))?;
        package.opf = XmlFile::read(files, &name)?;
        if package.opf.document.is_cut {
            package.note_damage(&name, &Error::CutXml);
        }
        package.is_fixed =
            package.meta("rendition:layout") == "pre-paginated" || package.meta("fixed-layout") == "true";
        Ok(package)
    }

    /// Many sound books link to a style sheet or a list that they do not have, so a missing file is no damage.
    pub fn note_damage(&self, name: &Name, error: &Error) {
        let problem = Problem::of_file(ProblemKind::Damaged, name, error.cause());
        let mut damage = self.damage.borrow_mut();
        if !matches!(error.cause(), Error::Missing) && !damage.contains(&problem) {
            damage.push(problem);
        }
    }

    /// As much as can be read of the file that an item names, such as the table of contents.
    pub fn read_item(&self, item: &Element) -> Option<XmlFile> {
        let name = self.linked(item.get("href"))?;
        let part = XmlFile::read(&self.files, &name).inspect_err(|error| self.note_damage(&name, error)).ok()?;
        if part.document.is_cut {
            self.note_damage(&name, &Error::CutXml);
        }
        Some(part)
    }

    /// Fonts are scrambled without any DRM, and a book that was unlocked may still have the list. So the pages decide.
    fn has_drm(&self) -> bool {
        let Ok(list) = XmlFile::read(&self.files, &self.root.join(&"META-INF/encryption.xml".into())) else {
            return false;
        };
        let names = list.document.all("cipherreference").filter_map(|it| self.resolve(&self.root, it.get("uri")));
        let pages = names.filter(|name| is_picture(name) || name.extension().contains("htm"));
        let is_readable = |start: Vec<u8>| {
            Format::sniff(&start).is_some() || encoding_rs::UTF_8.decode(&start).0.trim_start().starts_with('<')
        };
        pages
            .take(3)
            .any(|name| self.files.open(&name).and_then(|file| file.magic()).is_ok_and(|start| !is_readable(start)))
    }

    /// The file that a link in `folder` leads to, whether or not it exists.
    pub fn resolve(&self, folder: &Name, href: &str) -> Option<Name> {
        let (folder, href) = href.strip_prefix('/').map_or((folder, href), |href| (&self.root, href));
        let path = href.split(['?', '#']).next()?;
        let name = folder.join(&Name::from_href(path).filter(|name| !name.is_empty())?);
        if self.files.origin(&name).is_ok() {
            return Some(name);
        }
        let names = self
            .by_folded_name
            .get_or_init(|| self.files.names.iter().map(|name| (folded(name), name.clone())).collect());
        Some(names.get(&folded(&name)).cloned().unwrap_or(name))
    }

    /// The same, for a link in the package itself.
    pub fn linked(&self, href: &str) -> Option<Name> {
        self.resolve(&self.opf.folder, href)
    }

    /// An EPUB 3 property of the book, or an EPUB 2 one by that name.
    fn meta(&self, key: &str) -> &str {
        let opf = &self.opf.document;
        let value = opf.all("meta").find_map(|meta| {
            if meta.get("property") == key && !meta.has("refines") {
                Some(opf.text(meta))
            } else {
                (meta.get("name") == key).then(|| meta.get("content"))
            }
        });
        value.unwrap_or_default()
    }

    /// The size of the pages that do not give their own.
    pub fn viewport(&self) -> Option<Vec2> {
        viewport(self.meta("rendition:viewport")).or_else(|| resolution(self.meta("original-resolution")))
    }

    pub fn cover(&self, items: &HashMap<&str, &Element>) -> Option<Name> {
        let marked = self.opf.document.all("item").find(|item| has_property(item.get("properties"), "cover-image"));
        self.linked(marked.or_else(|| items.get(self.meta("cover")).copied())?.get("href"))
    }

    /// A book can belong to sets as well as to a series, and calibre has its own names.
    fn series(&self) -> (&str, &str) {
        let opf = &self.opf.document;
        let refinement = |collection: &Element, property: &str| {
            let refines = |meta: &&Element| meta.get("refines").trim_start_matches('#') == collection.get("id");
            opf.all("meta")
                .filter(refines)
                .find(|meta| meta.get("property") == property)
                .map_or("", |meta| opf.text(meta))
        };
        let collections = opf.all("meta").filter(|meta| meta.get("property") == "belongs-to-collection").take(16);
        match collections.min_by_key(|collection| refinement(collection, "collection-type") != "series") {
            Some(series) => (opf.text(series), refinement(series, "group-position")),
            None => (self.meta("calibre:series"), self.meta("calibre:series_index")),
        }
    }

    pub fn metadata(&self) -> Metadata {
        let opf = &self.opf.document;
        let progression = opf.all("spine").next().map_or("", |spine| spine.get("page-progression-direction"));
        let is_right_to_left =
            progression == "rtl" || progression != "ltr" && self.meta("primary-writing-mode").ends_with("-rl");
        let (series, number) = self.series();
        let mut metadata = Metadata {
            title: opf.text_of("title").into(),
            language: language_tag(opf.text_of("language")).filter(|tag| tag != "und").unwrap_or_default(),
            description: opf.text_of("description").into(),
            rights: opf.text_of("rights").into(),
            identifier: crate::book::identifier_of(opf.text_of("identifier")).unwrap_or_default(),
            series: series.into(),
            number: series_number(number),
            says_left_to_right: progression == "ltr",
            direction: if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight },
            is_scrolled: match (self.meta("rendition:flow"), self.meta("rendition:layout")) {
                ("scrolled-continuous" | "scrolled-doc", _) | (_, "roll") => Some(true),
                ("paginated", _) => Some(false),
                _ => None,
            },
            ..Metadata::default()
        };
        metadata.set_date(opf.text_of("date"));
        metadata.set_tags(opf.all("subject").map(|element| opf.text(element)));
        for (role, name) in [(Role::Author, "creator"), (Role::Publisher, "publisher")] {
            metadata.set_people(role, opf.all(name).map(|element| opf.text(element)));
        }
        metadata
    }
}

/// Reads `600x900`.
pub fn resolution(text: &str) -> Option<Vec2> {
    let (width, height) = text.split_once('x')?;
    Some(Vec2::new(width.parse().ok()?, height.parse().ok()?))
}

/// Reads `width=600, height=900`.
fn viewport(text: &str) -> Option<Vec2> {
    let side = |name: &str| {
        let pairs = text.split([',', ';']).filter_map(|pair| pair.split_once('='));
        pairs
            .filter(|(key, _)| key.trim() == name)
            .find_map(|(_, value)| value.trim().trim_end_matches("px").parse().ok())
    };
    Some(Vec2::new(side("width")?, side("height")?))
}
