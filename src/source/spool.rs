//! Unpacked files, kept out of memory in nameless temporary files where there is a disk with room for them.
//!
//! They are encrypted with keys that exist only in memory, so pages of a password-protected
//! book never reach the disk readably. Doing so for every book leaves no case to forget.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use chacha20::ChaCha8;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};

use super::blob::{self, Blob, Store};

/// A temporary file goes only when all that it holds has been dropped, so each is kept small.
const FILE_BYTES: u64 = 8 << 20;
/// The most that all temporary files together may hold.
const MOST_BYTES: u64 = 512 << 20;
/// This much of the temporary folder is always left to other programs.
const SPARE_BYTES: u64 = 256 << 20;

static BYTES_IN_USE: AtomicU64 = AtomicU64::new(0);

/// Writes files out, one after another.
#[derive(Default)]
pub struct Spool {
    current: Weak<SpoolFile>,
}

/// One temporary file.
pub struct SpoolFile {
    file: File,
    key: [u8; 32],
    len: AtomicU64,
}

impl Spool {
    /// The bytes on disk, or else still in memory.
    pub fn keep(&mut self, mut bytes: Vec<u8>) -> Blob {
        if !has_room(&std::env::temp_dir(), bytes.len() as u64) {
            return bytes.into();
        }
        self.append(&mut bytes).unwrap_or_else(|error| {
            tracing::warn!(%error, "the temporary folder cannot be written");
            bytes.into()
        })
    }

    /// On failure, `bytes` are as they were.
    fn append(&mut self, bytes: &mut [u8]) -> io::Result<Blob> {
        let file = match self.current.upgrade().filter(|file| file.len.load(Relaxed) < FILE_BYTES) {
            Some(file) => file,
            None => Arc::new(SpoolFile::new()?),
        };
        self.current = Arc::downgrade(&file);
        let len = bytes.len() as u64;
        let start = file.len.fetch_add(len, Relaxed);
        BYTES_IN_USE.fetch_add(len, Relaxed);
        file.apply_keystream(start, bytes);
        if let Err(error) = file.write_at(bytes, start) {
            file.apply_keystream(start, bytes);
            return Err(error);
        }
        Ok(Blob::new(Store::Spool(file), start, len))
    }
}

/// A temporary folder that is itself in memory has no room: keeping a book there would hide its cost, not lower it.
fn has_room(folder: &Path, bytes: u64) -> bool {
    #[cfg(target_os = "linux")]
    {
        const IN_MEMORY: [u32; 2] = [0x0102_1994, 0x8584_58F6];
        if rustix::fs::statfs(folder).is_ok_and(|disk| IN_MEMORY.contains(&(disk.f_type as u32))) {
            return false;
        }
    }
    #[cfg(unix)]
    let free_bytes = rustix::fs::statvfs(folder).map_or(0, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    #[cfg(not(unix))]
    let free_bytes = if folder.is_dir() { u64::MAX } else { 0 };
    bytes + SPARE_BYTES <= free_bytes && BYTES_IN_USE.load(Relaxed) + bytes <= MOST_BYTES
}

impl SpoolFile {
    fn new() -> io::Result<Self> {
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { file: tempfile::tempfile()?, key, len: AtomicU64::new(0) })
    }

    fn apply_keystream(&self, position: u64, bytes: &mut [u8]) {
        // The key is used for this one stream, so a fixed nonce is safe. The stream lasts for 256 GiB.
        let mut cipher = ChaCha8::new(&self.key.into(), &[0; 12].into());
        cipher.seek(position);
        cipher.apply_keystream(bytes);
    }

    fn write_at(&self, mut bytes: &[u8], mut position: u64) -> io::Result<()> {
        while !bytes.is_empty() {
            #[cfg(unix)]
            let count = std::os::unix::fs::FileExt::write_at(&self.file, bytes, position)?;
            #[cfg(windows)]
            let count = std::os::windows::fs::FileExt::seek_write(&self.file, bytes, position)?;
            if count == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            bytes = &bytes[count..];
            position += count as u64;
        }
        Ok(())
    }

    pub fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let count = blob::read_at(&self.file, buffer, position)?;
        self.apply_keystream(position, &mut buffer[..count]);
        Ok(count)
    }
}

impl Drop for SpoolFile {
    fn drop(&mut self) {
        BYTES_IN_USE.fetch_sub(self.len.load(Relaxed), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits;

    #[test]
    fn what_is_spooled_reads_back_but_is_not_readable_on_the_disk() {
        let mut spool = Spool::default();
        let pages = [b"the first page".as_slice(), b"the second page"];
        let blobs = pages.map(|page| spool.append(&mut page.to_vec()).unwrap());
        assert_eq!(blobs.each_ref().map(|blob| blob.to_vec(limits::ENTRY_BYTES).unwrap()), pages);

        let mut on_disk = [0; 64];
        let count = blob::read_at(&spool.current.upgrade().unwrap().file, &mut on_disk, 0).unwrap();
        assert_eq!(count, pages.concat().len());
        assert!(!on_disk.windows(4).any(|word| word == b"page"));
        drop(blobs);
        assert!(spool.current.upgrade().is_none(), "the file goes with its last page");
    }
}
