//! Unpacked files, kept out of memory in one nameless temporary file.
//!
//! It is encrypted with a key that exists only in memory, so pages of a password-protected
//! book never reach the disk readably. Doing so for every book leaves no case to forget.

use std::fs::File;
use std::io;
use std::sync::Arc;

use chacha20::ChaCha8;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use parking_lot::Mutex;
use positioned_io::{ReadAt, WriteAt};

use super::Error;
use super::blob::{Blob, Store};
use crate::limits;

/// Clones share the file.
#[derive(Clone, Default)]
pub struct Spool(Arc<Mutex<Tail>>);

#[derive(Default)]
struct Tail {
    /// Made when first needed.
    file: Option<(File, Arc<Encrypted>)>,
    len: u64,
}

struct Encrypted {
    file: File,
    key: [u8; 32],
}

impl Spool {
    pub fn move_out_of_memory(&self, blob: Blob) -> Result<Blob, Error> {
        if blob.is_in_memory() { self.keep(blob.to_vec(limits::ENTRY_BYTES)?) } else { Ok(blob) }
    }

    pub fn keep(&self, mut bytes: Vec<u8>) -> Result<Blob, Error> {
        let mut tail = self.0.lock();
        let start = tail.len;
        let len = bytes.len() as u64;
        let store = tail.append(&mut bytes).map_err(|error| {
            Error::Unreadable(format!("cannot be unpacked into {}: {error}", std::env::temp_dir().display()))
        })?;
        tail.len += len;
        Ok(Blob::new(Store::Spool(store), start, len))
    }
}

impl Tail {
    fn append(&mut self, bytes: &mut [u8]) -> io::Result<Arc<Encrypted>> {
        let (writer, store) = match &mut self.file {
            Some(open) => open,
            none => {
                let file = tempfile::tempfile()?;
                let mut key = [0; 32];
                getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
                none.insert((file.try_clone()?, Arc::new(Encrypted { file, key })))
            }
        };
        store.apply_keystream(self.len, bytes)?;
        writer.write_all_at(self.len, bytes)?;
        Ok(store.clone())
    }
}

impl Encrypted {
    fn apply_keystream(&self, position: u64, bytes: &mut [u8]) -> io::Result<()> {
        // The key is used for this one stream, so a fixed nonce is safe.
        let mut cipher = ChaCha8::new(&self.key.into(), &[0; 12].into());
        let applied = cipher.try_seek(position).and_then(|()| cipher.try_apply_keystream(bytes));
        applied.map_err(|_| io::ErrorKind::FileTooLarge.into())
    }
}

impl ReadAt for Encrypted {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(position, buffer)?;
        self.apply_keystream(position, &mut buffer[..count])?;
        Ok(count)
    }
}
