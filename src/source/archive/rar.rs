//! RAR 4 and 5.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use rars::{
    Archive, ArchiveMember, ArchiveMemberDetail, ArchiveReadOptions, ArchiveReader, ErrorKind, ExtractionDecision,
    ExtractionErrorAction, rar50,
};

use super::solid::{Sink, Solid};
use super::try_password;
use crate::book::Name;
use crate::limits::{self, Limit};
use crate::source::blob::Blob;
use crate::source::files::{Directory, Files, Link};
use crate::source::origin::Source;
use crate::source::{Error, Options};

/// RAR 5 numbers its symbolic links below this, and its references to identical files above.
const HARD_LINK: u64 = 4;

struct Rar {
    archive: Archive,
    files: Vec<File>,
    password: Option<String>,
}

struct File {
    /// Its index among the archive's members, which include folders.
    member: usize,
    size: u64,
}

impl From<rars::Error> for Error {
    fn from(error: rars::Error) -> Self {
        match error.kind() {
            ErrorKind::PasswordRequired => Self::PasswordNeeded,
            ErrorKind::BadPassword => Self::WrongPassword,
            _ => Self::unreadable(error.root_cause()),
        }
    }
}

fn read_options(password: Option<&str>) -> ArchiveReadOptions<'_> {
    ArchiveReadOptions::with_optional_password(password.map(str::as_bytes))
}

/// Why the archive may have more files than it lists. The library takes one that just stops for a whole one.
fn missing_part(archive: &Archive) -> Option<Error> {
    let (is_volume, has_end) = match archive {
        Archive::Rar50Plus(rar) => {
            (rar.main.is_volume(), rar.blocks.iter().any(|block| matches!(block, rar50::Block::End(_))))
        }
        // Its end mark is optional, and several writers leave it out.
        Archive::Rar15To40(rar) => (rar.main.is_volume(), true),
        Archive::Rar13(rar) => (rar.main.is_volume(), true),
        _ => (false, true),
    };
    if is_volume {
        return Some(Error::Unreadable(
            "this is one volume of a RAR set, and the pages in the other volumes are missing".into(),
        ));
    }
    (!has_end).then(|| Error::BrokenOff("its end is missing".into()))
}

pub fn open(blob: Blob, options: &Options) -> Result<Files, Error> {
    let password = options.password.as_deref();
    let archive = ArchiveReader::read_reader_with_options(blob, read_options(password))?;
    let mut files = Vec::new();
    let mut encrypted = Vec::new();
    let mut listing = Directory::default();
    if let Some(cause) = missing_part(&archive) {
        listing.note_damage(cause);
    }
    for (member, ArchiveMember { meta, detail, .. }) in archive.members().enumerate() {
        let name = Name::from_entry(&meta.name);
        match detail {
            ArchiveMemberDetail::Rar50Plus { redirection: Some(link), .. } => {
                let make = if link.redirection_type < HARD_LINK { Link::symbolic } else { Link::hard };
                listing.links.push(make(name, &link.target_name));
            }
            _ if meta.is_directory || meta.is_redirection => {}
            _ => {
                encrypted.extend((meta.is_encrypted && meta.unpacked_size > 0).then_some(files.len()));
                files.push(File { member, size: meta.unpacked_size });
                listing.names.push(name);
            }
        }
    }
    let rar = Rar { archive, files, password: password.map(String::from) };
    try_password(&rar, &encrypted, password)?;
    if !rar.archive.is_solid() {
        return Ok(Files::new(Arc::new(rar), listing));
    }
    let sizes: Vec<_> = rar.files.iter().map(|file| file.size).collect();
    Ok(Files::new(Arc::new(Solid::new(sizes, &options.cancel, move |sink| rar.unpack(sink))), listing))
}

impl Source for Rar {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        let file = &self.files[entry];
        limit.check(file.size)?;
        let options = read_options(self.password.as_deref()).with_max_member_output_bytes(limits::ENTRY_BYTES.most);
        self.archive.read_member_at_with_options(file.member, options)?.ok_or(Error::Missing)
    }
}

/// The library takes ownership of a writer, so the bytes come back through a shared cell.
#[derive(Clone, Default)]
struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.borrow_mut();
        if limits::ENTRY_BYTES.check((kept.len() + bytes.len()) as u64).is_ok() {
            kept.extend(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Rar {
    fn unpack(&self, sink: &mut Sink) -> Result<(), Error> {
        let buffer = Buffer::default();
        let failure = RefCell::new(None);
        // A member is known to be whole, and its checksum good, only once the next one is asked for.
        let deliver = |sink: &mut Sink, member: usize| {
            let bytes = buffer.0.take();
            let content = failure.take().map_or(Ok(bytes), Err);
            if let Ok(entry) = self.files.binary_search_by_key(&member, |file| file.member) {
                sink.put(entry, content, (entry + 1) as f32 / self.files.len() as f32);
            }
        };
        let mut current = None;
        let decide = |member: &ArchiveMember| {
            if let Some(finished) = current {
                deliver(sink, finished);
            }
            current = Some(current.map_or(0, |finished| finished + 1));
            Ok(match () {
                () if !sink.wants_more() => ExtractionDecision::Stop,
                () if member.meta.is_directory || member.meta.is_redirection => ExtractionDecision::Skip,
                () if limits::ENTRY_BYTES.check(member.meta.unpacked_size).is_err() => {
                    ExtractionDecision::Extract(Box::new(io::sink()))
                }
                () => ExtractionDecision::Extract(Box::new(buffer.clone())),
            })
        };
        let on_error = |_: &ArchiveMember, error: &rars::Error| {
            failure.replace(Some(Error::from(error.clone())));
            Ok(ExtractionErrorAction::Continue)
        };
        self.archive.extract_with_control_and_errors(read_options(self.password.as_deref()), decide, on_error)?;
        if let Some(last) = current {
            deliver(sink, last);
        }
        Ok(())
    }
}
