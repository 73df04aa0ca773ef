//! Opening a path as a book or a collection, and reading a book's pages.
//!
//! [`open`] is a straight line: `identify` tells what the path is, `list` finds its pages, and `describe` applies its
//! manifest. Each kind of container implements the one trait in `origin`.

mod archive;
mod arrange;
mod blob;
mod chapters;
mod classify;
mod code_page;
mod collection;
mod container;
mod covers;
mod describe;
mod djvu;
mod epub;
mod error;
mod files;
mod folder;
mod frames;
mod guides;
mod identify;
mod list;
mod listing;
mod mended;
mod mobi;
mod nested;
mod open_book;
mod origin;
mod pdf;
mod recent;
mod renames;
mod sidecars;
mod spool;
mod tags;
mod volumes;

use std::path::Path;

use crate::work::Cancel;
pub use blob::FileStamp;
pub use collection::{Collection, is_own_manifest, is_unpacked_epub, pages_among, poster_among};
pub use container::{
    EXTENSIONS as CONTAINER_EXTENSIONS, has_extension as is_named_as_container, is_named_as_book,
    title as container_title,
};
pub use error::Error;
pub use folder::books_in;
pub use identify::Location;
pub use open_book::{ManifestRef, OpenBook};
pub use origin::{ContentHash, LoadedPage, PageFile, file_info_of};
pub use renames::Suspects;
pub use volumes::{is_later_volume, title_of_rar_set};

/// How to open a path.
#[derive(Clone, Default)]
pub struct Options {
    pub password: Option<String>,
    pub extent: Extent,
    /// Stops the opening, and any later wait for an archive to be unpacked.
    pub cancel: Cancel,
}

/// How much of a book has to be listed. [`OpenBook::is_whole`] tells whether that was all of it anyway.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// At least this many pages, each at its true position.
    Pages(usize),
    /// Only what is quick to have, for a cover and the metadata. Pages may be absent or out of order.
    Cover,
}

/// What a path turned out to hold.
pub enum Opened {
    Book(Box<OpenBook>),
    Collection(Collection),
}

impl Opened {
    /// For callers that can do nothing with a collection.
    pub fn into_book(self) -> Result<OpenBook, Error> {
        match self {
            Self::Book(book) => Ok(*book),
            Self::Collection(collection) => Err(Error::NotOneBook(collection.books.len())),
        }
    }
}

/// A book that opens has at least one page to show.
pub fn open(path: &Path, options: &Options) -> Result<Opened, Error> {
    let _span = tracing::debug_span!("open", ?path, extent = ?options.extent).entered();
    open_target(identify::identify(path)?, options)
}

/// A picture file that is no page of a book.
pub fn read_picture(path: &Path) -> Result<Vec<u8>, Error> {
    blob::Blob::open(path)?.to_vec(crate::limits::ENTRY_BYTES)
}

/// The book that is built into the program.
pub fn open_sample() -> Result<Opened, Error> {
    open_target(identify::Target::sample(), &Options::default())
}

fn open_target(target: identify::Target, options: &Options) -> Result<Opened, Error> {
    match list::list(&target, options)? {
        list::Listed::Collection(collection) => Ok(Opened::Collection(collection)),
        list::Listed::Pages(listing) => {
            let mut book = describe::describe(*listing, target)?;
            book.needed_password = options.password.is_some();
            Ok(Opened::Book(book.into()))
        }
    }
}
