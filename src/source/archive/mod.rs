//! Archives: one file for each kind, each of which gives the archive's [`Files`].

mod cache;
mod rar;
mod sevenz;
mod solid;
mod tar;
mod zip;
mod zip_directory;

use super::blob::Blob;
use super::files::Files;
use super::origin::Source;
use super::{Error, Options};
use crate::limits;
pub use rar::{is_volume as is_rar_volume, open_set as open_rar_set};
pub use zip::{is_last_part as is_last_zip_part, open_split as open_split_zip};

/// A kind of archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    Rar,
    SevenZ,
    Tar,
    CompressedTar(tar::Compression),
}

impl Kind {
    pub fn sniff(start: &[u8]) -> Option<Self> {
        Some(match start {
            _ if start.get(257..262) == Some(b"ustar") => Self::Tar,
            [b'P', b'K', 3 | 5 | 7, ..] | [b'P', b'K', b'0', b'0', b'P', b'K', ..] => Self::Zip,
            [b'R', b'a', b'r', b'!', ..] => Self::Rar,
            [b'7', b'z', 0xBC, 0xAF, ..] => Self::SevenZ,
            [0x1F, 0x8B, ..] => Self::CompressedTar(tar::Compression::Gzip),
            [b'B', b'Z', b'h', ..] => Self::CompressedTar(tar::Compression::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', ..] => Self::CompressedTar(tar::Compression::Xz),
            // The oldest tars have no magic number, only a checksum.
            _ if tar::has_checksum(start) => Self::Tar,
            _ => return None,
        })
    }

    pub fn open(self, blob: Blob, options: &Options) -> Result<Files, Error> {
        match self {
            Self::Zip => zip::open(blob, options.password.as_deref()),
            Self::Rar => rar::open_set(vec![blob], None, options),
            Self::SevenZ => sevenz::open(blob, options),
            Self::Tar => tar::open(&blob),
            Self::CompressedTar(compression) => tar::open_compressed(blob, compression, options),
        }
    }
}

/// Refuses a password that opens none of the first few encrypted entries: one alone might be damaged.
fn try_password(source: &dyn Source, encrypted: &[usize], password: Option<&str>) -> Result<(), Error> {
    let opens = |&entry: &usize| matches!(source.read(entry, limits::ENTRY_BYTES), Ok(_) | Err(Error::Limit(_)));
    if encrypted.is_empty() || password.is_some() && encrypted.iter().take(2).any(opens) {
        Ok(())
    } else {
        Err(Error::for_password(password))
    }
}
