//! The files that hold a book. They are told apart by their content, since many are misnamed.

use super::{archive, volumes};
use crate::book::Name;

/// What files that hold a book are called.
pub const EXTENSIONS: [&str; 23] = [
    "cbz", "zip", "cbr", "rar", "cb7", "7z", "cbt", "tar", "tgz", "tbz2", "txz", "gz", "bz2", "xz", "pdf", "epub",
    "divina", "webpub", "djvu", "djv", "mobi", "azw", "azw3",
];
/// Those that are used for nothing but books of pictures.
const BOOK_EXTENSIONS: [&str; 8] = ["cbz", "cbr", "cb7", "cbt", "pdf", "divina", "djvu", "djv"];

/// The first piece of a file that was cut has that file's, as in `book.7z.001`.
pub fn has_extension(name: &Name) -> bool {
    let (stem, extension) = name.stem_and_extension();
    let is_lone_stream =
        ["gz", "bz2", "xz"].contains(&extension.as_str()) && !(stem.ends_with(".tar") || stem.ends_with(".cbt"));
    EXTENSIONS.contains(&extension.as_str()) && !is_lone_stream || volumes::uncut_name(name).is_some()
}

/// Whether its name alone says that it is meant as a book. A `.zip` or an `.epub` may hold anything.
pub fn is_named_as_book(name: &Name) -> bool {
    BOOK_EXTENSIONS.contains(&name.extension().as_str())
}

/// A container's name without its extensions.
pub fn title(name: &Name) -> String {
    let name = &volumes::uncut_name(name).unwrap_or(name.clone());
    let (stem, _) = name.stem_and_extension();
    let stem = stem.strip_suffix(".tar").unwrap_or(&stem);
    if stem.is_empty() { name.to_string() } else { stem.into() }
}

/// A kind of file that holds a book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An archive of files, which an EPUB is too.
    Archive(archive::Kind),
    Pdf,
    Djvu,
    Mobi,
    /// A format that exists only with DRM.
    Locked,
}

impl Kind {
    pub fn sniff(start: &[u8]) -> Option<Self> {
        let has = |offset: usize, magic: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(magic));
        Some(match archive::Kind::sniff(start) {
            _ if has(60, b"BOOKMOBI") => Self::Mobi,
            Some(kind) => Self::Archive(kind),
            None if has(0, b"AT&TFORM") => Self::Djvu,
            None if has(0, b"\xEADRMION") || has(0, b"SDJV") => Self::Locked,
            None if start.windows(5).any(|window| window == b"%PDF-") => Self::Pdf,
            None => return None,
        })
    }
}
