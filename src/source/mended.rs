//! An open book as its pages are mended, split and replaced. Ids are only ever added, so undo can go back to any.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::blob::Blob;
use super::folder::loose_file;
use super::listing::Entry;
use super::{Error, Location, OpenBook};
use crate::book::{Mend, Name, Page, PageId};
use crate::{limits, picture};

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

    /// A page for a picture file. One from outside the book's folder is first copied to lie beside `neighbour`.
    pub fn add_file(&mut self, file: &Path, neighbour: &Name) -> Result<Page, Error> {
        let Location::Folder { path: root, .. } = &self.location else {
            return Err(Error::unreadable("only a folder's pages can be replaced; unpack the book first"));
        };
        let bytes = Blob::open(file)?.to_vec(limits::ENTRY_BYTES)?;
        let format = picture::header(std::io::Cursor::new(&bytes))?.format;
        let name = match file.canonicalize()?.strip_prefix(root) {
            Ok(inside) => Name::from_path(inside),
            Err(_) => {
                let stem = neighbour.stem_and_extension().0;
                let named = |number: u32| {
                    neighbour.folder().join(&format!("{stem} ({number}).{}", format.extensions()[0]).as_str().into())
                };
                let free = (2..).map(named).find(|name| name.path_in(root).is_none_or(|path| !path.exists()));
                let (name, path) =
                    free.and_then(|name| Some((name.clone(), name.path_in(root)?))).ok_or(Error::Outside)?;
                let mut copy = atomic_write_file::AtomicWriteFile::open(path)?;
                copy.write_all(&bytes)?;
                copy.commit()?;
                name
            }
        };
        let id = self.add(Entry { origin: Ok(loose_file(root, &name)), name: name.clone(), is_from_manifest: true });
        Ok(Page { id, ..Page::named(name) })
    }
}
