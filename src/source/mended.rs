//! An open book as its pages are mended, split and replaced. Ids are only ever added, so undo can go back to any.

use std::path::Path;
use std::sync::Arc;

use super::blob::Blob;
use super::folder::loose_file;
use super::listing::Entry;
use super::{Error, Location, OpenBook};
use crate::book::{Mend, Name, Page, PageId};
use crate::{atomic, limits, picture};

impl OpenBook {
    /// What is done to a page's picture and words on their way out of here.
    pub fn mend_of(&self, page: PageId) -> Mend {
        self.mends.get(&page).copied().unwrap_or_default()
    }

    pub fn with_mends(&self, mends: impl Iterator<Item = (PageId, Mend)>) -> Self {
        let mut mended = self.clone();
        mended.mends = Arc::new(mends.filter(|(_, mend)| *mend != Mend::NONE).collect());
        mended
    }

    fn add(&mut self, entry: Entry) -> PageId {
        Arc::make_mut(&mut self.entries).push(entry);
        PageId(self.entries.len() - 1)
    }

    /// Another id for the same picture.
    pub fn add_copy(&mut self, page: PageId) -> PageId {
        self.add(Entry { is_from_manifest: true, ..self.entries[page.0].clone() })
    }

    fn folder(&self) -> Result<&Path, Error> {
        match &self.location {
            Location::Folder { path, .. } => Ok(path),
            _ => Err(Error::Unreadable("only a folder's pages can be replaced; unpack the book first".into())),
        }
    }

    /// A picture file's name in the book. One from outside the book's folder is first copied to lie beside `neighbour`.
    pub fn bring_in(&self, file: &Path, neighbour: &Name) -> Result<Name, Error> {
        let root = self.folder()?;
        let bytes = Blob::open(file)?.to_vec(limits::ENTRY_BYTES)?;
        let format = picture::header(std::io::Cursor::new(&bytes))?.format;
        if let Ok(inside) = file.canonicalize()?.strip_prefix(root) {
            return Ok(Name::from_path(inside));
        }
        let stem = neighbour.stem_and_extension().0;
        let named = |number: u32| {
            neighbour.folder().join(&format!("{stem} ({number}).{}", format.extensions()[0]).as_str().into())
        };
        let free = (2..).map(named).find(|name| name.path_in(root).is_none_or(|path| !path.exists()));
        let (name, path) = free.and_then(|name| Some((name.clone(), name.path_in(root)?))).ok_or(Error::Outside)?;
        atomic::write(&path, &bytes)
            .map_err(|error| Error::Unreadable(format!("cannot be copied into the book's folder: {error}")))?;
        Ok(name)
    }

    /// A page for a name that [`Self::bring_in`] gave. It touches no file.
    pub fn add_file(&mut self, name: Name) -> Result<Page, Error> {
        let origin = Ok(loose_file(self.folder()?, &name));
        let id = self.add(Entry { origin, name: name.clone(), is_from_manifest: true });
        Ok(Page { id, ..Page::named(name) })
    }
}
