//! A container's files by name.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Error;
use super::blob::Blob;
use super::code_page::CodePage;
use super::origin::{Origin, Source};
use crate::book::{Name, Page, Problem, ProblemKind, order};
use crate::limits;
use crate::picture;

/// Links can lead to links, and round in a circle.
const MOST_HOPS: usize = 8;

/// Whether the name is that of a picture, in a format that Riffle may or may not decode.
pub fn is_picture(name: &Name) -> bool {
    picture::is_extension(&name.extension()) && !name.is_clutter()
}

/// Whether the file has this name, in any letter case and any folder.
pub fn is_called(name: &Name, file_name: &str) -> bool {
    name.file_name().eq_ignore_ascii_case(file_name.as_bytes())
}

/// What a container says that it holds.
#[derive(Clone, Default)]
pub struct Directory {
    /// In the order of the source's entries.
    pub names: Vec<Name>,
    pub links: Vec<Link>,
    /// Those that have an entry of their own, which a folder with files in it need not.
    pub folders: Vec<Name>,
    /// Why there may be more files than these.
    pub problems: Vec<Problem>,
    /// A zip's, which may hold metadata.
    pub comment: Vec<u8>,
    /// Whether only the first files were asked for.
    pub is_partial: bool,
}

impl Directory {
    pub fn note_damage(&mut self, cause: impl ToString) {
        self.problems.push(Problem::of_book(ProblemKind::Damaged, cause));
    }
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

/// The files of a folder or an archive, with links resolved.
pub struct Files {
    pub source: Arc<dyn Source>,
    /// A link that leads to no file of the container is among these, but has no entry.
    pub names: Vec<Name>,
    pub problems: Vec<Problem>,
    pub is_partial: bool,
    pub comment: Vec<u8>,
    folders: Vec<Name>,
    entries: HashMap<Name, usize>,
    /// The bytes of the names that were in a legacy code page.
    former_names: HashMap<Name, Name>,
}

impl Files {
    /// The files of an archive, whose names may be in any code page.
    pub fn new(source: Arc<dyn Source>, mut directory: Directory) -> Self {
        let mut former_names = HashMap::new();
        if let Some(code_page) = CodePage::of(directory.names.iter()) {
            let links = directory.links.iter_mut().flat_map(|link| [Some(&mut link.name), link.target.as_mut()]);
            for name in directory.names.iter_mut().chain(links.flatten()).chain(&mut directory.folders) {
                code_page.decode(name, &mut former_names);
            }
        }
        Self { former_names, ..Self::as_named(source, directory) }
    }

    /// Files whose names have to stay the bytes that they are.
    pub fn as_named(source: Arc<dyn Source>, directory: Directory) -> Self {
        let Directory { mut names, links, folders, problems, comment, is_partial } = directory;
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
                if let Some(entry) = chain.take(MOST_HOPS).find_map(|target| entries.get(target).copied()) {
                    entries.insert(name.clone(), entry);
                }
                names.push(name.clone());
            }
        }
        Self { source, names, problems, is_partial, comment, folders, entries, former_names: HashMap::new() }
    }

    /// What a page of one of these files would be called if the file's name had not been decoded.
    pub fn former_name(&self, file: &Name, page: &Page) -> Option<Name> {
        let inner = page.former_name.as_ref().unwrap_or(&page.name);
        let former = self.former_names.get(file).and_then(|former| Some(former.join(&inner.within(file)?)));
        former.or_else(|| page.former_name.clone())
    }

    pub fn origin(&self, name: &Name) -> Result<Origin, Error> {
        Ok(Origin { source: self.source.clone(), entry: *self.entries.get(name).ok_or(Error::Missing)? })
    }

    pub fn open(&self, name: &Name) -> Result<Blob, Error> {
        self.origin(name)?.open()
    }

    pub fn is_near_start(&self, name: &Name) -> bool {
        self.entries.get(name).is_none_or(|&entry| self.source.is_near_start(entry))
    }

    pub fn storage_order(&self, name: &Name) -> Vec<usize> {
        self.entries.get(name).map(|&entry| self.source.storage_order(entry)).unwrap_or_default()
    }

    /// A JSON or XML file.
    pub fn text(&self, name: &Name) -> Result<Vec<u8>, Error> {
        self.source.read(self.origin(name)?.entry, limits::TEXT_BYTES)
    }

    /// The outermost file with this name, in any letter case, that lies in `folder` or around it.
    pub fn find(&self, file_name: &str, folder: &Name) -> Option<&Name> {
        let called = self.names.iter().filter(|name| is_called(name, file_name));
        called.filter(|name| folder.within(&name.folder()).is_some()).min_by_key(|name| name.folders().count())
    }

    /// The folders with nothing in them but clutter, in natural order. One that cannot be read is not among them.
    pub fn empty_folders(&self) -> Vec<&Name> {
        if self.is_partial || self.folders.is_empty() {
            return Vec::new();
        }
        let unread = self.problems.iter().map(|problem| &problem.file);
        let contents = self.names.iter().chain(&self.folders).filter(|name| !name.is_clutter()).chain(unread.clone());
        // In the order of their bytes, the names within a folder follow one another.
        let mut contents: Vec<_> = contents.map(Name::as_bytes).collect();
        contents.sort_unstable();
        let unread: HashSet<_> = unread.collect();
        let is_empty = |folder: &&Name| {
            let start = [folder.as_bytes(), b"/"].concat();
            let first = contents.get(contents.partition_point(|name| **name < *start));
            !first.is_some_and(|name| name.starts_with(&start)) && !unread.contains(folder)
        };
        let is_seen = |folder: &&Name| !folder.is_empty() && !folder.is_clutter() && !folder.is_hidden();
        let mut empty: Vec<_> = self.folders.iter().filter(is_seen).filter(is_empty).collect();
        empty.sort_by_cached_key(|name| order::sort_key(name));
        empty.dedup();
        empty
    }

    /// In natural order, without what operating systems leave about.
    pub fn in_order(&self) -> Vec<&Name> {
        let mut names: Vec<_> = self.names.iter().filter(|name| !name.is_clutter()).collect();
        names.sort_by_cached_key(|name| order::sort_key(name));
        names
    }
}
