//! 7z.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use sevenz_rust2::{Archive, BlockDecoder, Password};

use super::solid::{Sink, Solid};
use super::try_password;
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::source::blob::Blob;
use crate::source::files::{Directory, Files};
use crate::source::origin::{Source, read_limited};
use crate::source::{Error, Options};

struct SevenZ {
    blob: Blob,
    archive: Archive,
    /// The archive's index of each entry that is a file.
    files: Vec<usize>,
    password: Password,
}

impl From<sevenz_rust2::Error> for Error {
    fn from(error: sevenz_rust2::Error) -> Self {
        match error {
            sevenz_rust2::Error::PasswordRequired => Self::PasswordNeeded,
            sevenz_rust2::Error::MaybeBadPassword(_) => Self::WrongPassword,
            // The library prints its errors as Rust values.
            sevenz_rust2::Error::UnsupportedCompressionMethod(method) => {
                Self::unreadable(format!("the 7z's compression method {method} is not supported"))
            }
            sevenz_rust2::Error::Unsupported(_)
            | sevenz_rust2::Error::UnsupportedVersion { .. }
            | sevenz_rust2::Error::ExternalUnsupported => {
                Self::unreadable("the 7z uses a feature that is not supported")
            }
            sevenz_rust2::Error::MaxMemLimited { .. } => Self::unreadable("the 7z needs too much memory to unpack"),
            sevenz_rust2::Error::Io(cause, _) if cause.raw_os_error().is_some() => cause.into(),
            _ => Self::unreadable("the 7z is cut short or damaged"),
        }
    }
}

/// A file's stream, whose errors would otherwise be the library's own, and printed as Rust values.
struct PlainErrors<R>(R);

impl<R: Read> Read for PlainErrors<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other("its data is damaged, or fails its checksum"),
        })
    }
}

pub fn open(blob: Blob, options: &Options) -> Result<Files, Error> {
    let given_password = options.password.as_deref();
    let password = given_password.map_or_else(Password::empty, Password::from);
    let archive = Archive::read(&mut BufReader::new(blob.clone()), &password)?;
    let files: Vec<_> = (0..archive.files.len()).filter(|&index| !archive.files[index].is_directory).collect();
    let is_encrypted =
        |&entry: &usize| archive.files[files[entry]].has_stream && archive.is_file_encrypted(files[entry]);
    let encrypted: Vec<_> = (0..files.len()).filter(is_encrypted).collect();
    let seven = SevenZ { blob, archive, files, password };
    try_password(&seven, &encrypted, given_password)?;
    let mut directory = Directory::default();
    for entry in &seven.archive.files {
        let list = if entry.is_directory { &mut directory.folders } else { &mut directory.names };
        list.push(Name::from_entry(entry.name.as_bytes()));
    }
    if !seven.archive.is_solid {
        return Ok(Files::new(Arc::new(seven), directory));
    }
    let sizes: Vec<_> = seven.files.iter().map(|&index| seven.archive.files[index].size).collect();
    Ok(Files::new(Arc::new(Solid::new(sizes, &options.cancel, move |sink| seven.unpack(sink))), directory))
}

impl SevenZ {
    /// Hands each file of a block to `each`, with its index in the archive, until that returns `false`.
    fn decode_block(&self, block: usize, mut each: impl FnMut(usize, &mut dyn Read) -> bool) -> Result<bool, Error> {
        let mut reader = BufReader::with_capacity(64 << 10, self.blob.clone());
        let mut index = self.archive.stream_map.block_first_file_index[block];
        // More threads would each buffer a whole run of LZMA2 chunks.
        let decoder = BlockDecoder::new(1, block, &self.archive, &self.password, &mut reader);
        Ok(decoder.for_each_entries(&mut |_, stream| {
            let goes_on = each(index, stream);
            index += 1;
            if goes_on {
                // The file's own reader has reported any damage, and the next file may be sound.
                let _ = io::copy(stream, &mut io::sink());
            }
            Ok(goes_on)
        })?)
    }

    fn unpack(&self, sink: &mut Sink) -> Result<(), Error> {
        let mut outcome = Ok(());
        for block in 0..self.archive.blocks.len() {
            let decoded = self.decode_block(block, |index, stream| {
                if let Ok(entry) = self.files.binary_search(&index) {
                    let content =
                        read_limited(PlainErrors(stream), self.archive.files[index].size, limits::ENTRY_BYTES);
                    sink.put(entry, content, (entry + 1) as f32 / self.files.len() as f32);
                }
                sink.wants_more()
            });
            match decoded {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => outcome = Err(error),
            }
        }
        outcome
    }
}

impl Source for SevenZ {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        let wanted = self.files[entry];
        let size = self.archive.files[wanted].size;
        limit.check(size)?;
        let mut content = Ok(Vec::new());
        if let Some(block) = self.archive.stream_map.file_block_index[wanted] {
            self.decode_block(block, |index, stream| {
                if index == wanted {
                    content = read_limited(PlainErrors(stream), size, limit);
                }
                index < wanted
            })?;
        }
        content
    }
}
