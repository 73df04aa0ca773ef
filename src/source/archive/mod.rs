//! Telling containers apart by their content, since many are misnamed.

use super::{Error, Source};
use crate::book::Name;
use crate::limits;

/// What files that hold a book are called.
pub const EXTENSIONS: [&str; 18] = [
    "cbz", "zip", "cbr", "rar", "cb7", "7z", "cbt", "tar", "tgz", "tbz2", "txz", "gz", "bz2", "xz", "pdf", "epub",
    "divina", "webpub",
];

pub fn has_extension(name: &Name) -> bool {
    let (stem, extension) = name.stem_and_extension();
    let is_lone_stream =
        ["gz", "bz2", "xz"].contains(&extension.as_str()) && !(stem.ends_with(".tar") || stem.ends_with(".cbt"));
    EXTENSIONS.contains(&extension.as_str()) && !is_lone_stream
}

/// A container's name without its extensions.
pub fn title(name: &Name) -> String {
    let (stem, _) = name.stem_and_extension();
    let stem = stem.strip_suffix(".tar").unwrap_or(&stem);
    if stem.is_empty() { name.to_string() } else { stem.into() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    Rar,
    SevenZ,
    Tar(Option<Compression>),
    Pdf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
}

impl Kind {
    pub fn sniff(start: &[u8]) -> Option<Self> {
        Some(match start {
            _ if start.get(257..262) == Some(b"ustar") => Self::Tar(None),
            [b'P', b'K', 3 | 5 | 7, ..] => Self::Zip,
            [b'R', b'a', b'r', b'!', ..] => Self::Rar,
            [b'7', b'z', 0xBC, 0xAF, ..] => Self::SevenZ,
            [0x1F, 0x8B, ..] => Self::Tar(Some(Compression::Gzip)),
            [b'B', b'Z', b'h', ..] => Self::Tar(Some(Compression::Bzip2)),
            [0xFD, b'7', b'z', b'X', b'Z', ..] => Self::Tar(Some(Compression::Xz)),
            _ if start.windows(5).any(|window| window == b"%PDF-") => Self::Pdf,
            // The oldest tars have no magic number, only a checksum.
            _ if has_tar_checksum(start) => Self::Tar(None),
            _ => return None,
        })
    }
}

fn has_tar_checksum(start: &[u8]) -> bool {
    let Some(header) = start.get(..512).map(tar::Header::from_byte_slice) else { return false };
    let mut summed = header.clone();
    summed.set_cksum();
    header.cksum().is_ok_and(|given| summed.cksum().ok() == Some(given))
}

/// Refuses a password that opens none of the first few encrypted entries: one alone might be damaged.
pub fn try_password(source: &dyn Source, encrypted: &[usize], password: Option<&str>) -> Result<(), Error> {
    let opens = |&entry: &usize| matches!(source.read(entry, limits::ENTRY_BYTES), Ok(_) | Err(Error::Limit(_)));
    if encrypted.is_empty() || password.is_some() && encrypted.iter().take(2).any(opens) {
        Ok(())
    } else {
        Err(Error::for_password(password))
    }
}
