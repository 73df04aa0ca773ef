//! A container's files by name.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Blob, Error, Origin, Source};
use crate::book::{Name, order};
use crate::limits;
use crate::picture::Format;

/// Links can lead to links, and round in a circle.
const MOST_HOPS: usize = 8;

pub fn is_picture(name: &Name) -> bool {
    Format::from_extension(&name.extension()).is_some() && !name.is_clutter()
}

/// What a container says that it holds.
#[derive(Clone, Default)]
pub struct Listing {
    /// In the order of the source's entries.
    pub names: Vec<Name>,
    pub links: Vec<Link>,
    /// Why there may be more files than these.
    pub fault: Option<Error>,
}

/// An entry that stands for another, as archivers store pages that are the same.
#[derive(Clone)]
pub struct Link {
    name: Name,
    /// `None` for an absolute path.
    target: Option<Name>,
}

impl Link {
    /// The target is named from the archive's root.
    pub fn hard(name: Name, target: &[u8]) -> Self {
        Self { name, target: Some(Name::from_entry(target)) }
    }

    /// The target is named from the link's own folder.
    pub fn symbolic(name: Name, target: &[u8]) -> Self {
        let relative = (!target.starts_with(b"/")).then(|| Name::from_parts(target.split(|&byte| byte == b'/')));
        Self { target: relative.map(|target| name.folder().join(&target)), name }
    }
}

impl From<Vec<Name>> for Listing {
    fn from(names: Vec<Name>) -> Self {
        Self { names, ..Self::default() }
    }
}

pub struct Files {
    pub source: Arc<dyn Source>,
    /// A link that leads to no file of the container is among these, but has no entry.
    pub names: Vec<Name>,
    pub fault: Option<Error>,
    entries: HashMap<Name, usize>,
}

impl Files {
    pub fn new(source: Arc<dyn Source>, Listing { mut names, links, fault }: Listing) -> Self {
        let mut entries = HashMap::with_capacity(names.len());
        let mut twins = 1;
        for (entry, name) in names.iter_mut().enumerate() {
            // A tar can hold one name twice, and each is a page.
            let given = name.clone();
            while entries.contains_key(name) {
                twins += 1;
                let (stem, extension) = given.stem_and_extension();
                *name = given.folder().join(&format!("{stem} ({twins}).{extension}").as_str().into());
            }
            entries.insert(name.clone(), entry);
        }
        let targets: HashMap<_, _> = links.iter().map(|link| (&link.name, link.target.as_ref())).collect();
        for Link { name, target } in &links {
            if !entries.contains_key(name) {
                let chain = std::iter::successors(target.as_ref(), |target| *targets.get(target)?);
                let entry = chain.take(MOST_HOPS).find_map(|target| entries.get(target).copied());
                entries.extend(entry.map(|entry| (name.clone(), entry)));
                names.push(name.clone());
            }
        }
        Self { source, names, fault, entries }
    }

    pub fn origin(&self, name: &Name) -> Result<Origin, Error> {
        Ok(Origin { source: self.source.clone(), entry: *self.entries.get(name).ok_or(Error::Missing)? })
    }

    pub fn open(&self, name: &Name) -> Result<Blob, Error> {
        self.origin(name)?.open()
    }

    pub fn is_ready(&self, name: &Name) -> bool {
        self.entries.get(name).is_none_or(|&entry| self.source.is_ready(entry))
    }

    /// A JSON or XML file.
    pub fn text(&self, name: &Name) -> Result<Vec<u8>, Error> {
        let read = self.origin(name).and_then(|origin| self.source.read(origin.entry, limits::TEXT_BYTES));
        read.map_err(|error| error.within(name))
    }

    /// The outermost file with this name, in any letter case, that lies in `folder` or around it.
    pub fn find(&self, file_name: &str, folder: &Name) -> Option<&Name> {
        let called = self.names.iter().filter(|name| name.file_name().eq_ignore_ascii_case(file_name.as_bytes()));
        called.filter(|name| folder.within(&name.folder()).is_some()).min_by_key(|name| name.folders().count())
    }

    /// In natural order, without what operating systems leave about.
    pub fn in_order(&self) -> Vec<&Name> {
        let mut names: Vec<_> = self.names.iter().filter(|name| !name.is_clutter()).collect();
        names.sort_by_cached_key(|name| order::sort_key(name));
        names
    }
}
