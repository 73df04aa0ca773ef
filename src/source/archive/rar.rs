//! RAR 4 and 5, in one volume or several.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use rars::{
    Archive, ArchiveMember, ArchiveMemberDetail, ArchiveReadOptions, ArchiveReader, ErrorKind, ExtractionDecision,
    ExtractionErrorAction, rar15_40, rar50,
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
    volumes: Vec<Archive>,
    files: Vec<File>,
    password: Option<String>,
}

struct File {
    /// Each volume that has a part of it, and its index among that volume's members, which include folders.
    parts: Vec<(usize, usize)>,
    is_whole: bool,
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

fn is_of_a_set(archive: &Archive) -> bool {
    match archive {
        Archive::Rar50Plus(rar) => rar.main.is_volume(),
        Archive::Rar15To40(rar) => rar.main.is_volume(),
        Archive::Rar13(rar) => rar.main.is_volume(),
        _ => false,
    }
}

/// One whose headers cannot be read counts as a volume, as its name says.
pub fn is_volume(blob: Blob) -> bool {
    ArchiveReader::read_reader_with_options(blob, read_options(None)).map_or(true, |archive| is_of_a_set(&archive))
}

/// Whether another volume follows, if the archive has its end mark.
fn is_continued(archive: &Archive) -> Option<bool> {
    const NEXT_VOLUME: u16 = 1;
    match archive {
        Archive::Rar50Plus(rar) => rar
            .blocks
            .iter()
            .find_map(|block| if let rar50::Block::End(end) = block { Some(end.has_next_volume()) } else { None }),
        // Its end mark is optional, and several writers leave it out.
        Archive::Rar15To40(rar) => Some(
            rar.blocks.iter().any(|block| matches!(block, rar15_40::Block::End(end) if end.flags & NEXT_VOLUME != 0)),
        ),
        _ => Some(false),
    }
}

/// Why there may be more files than the volumes list. The library takes an archive that just stops for a whole one.
fn missing_part(volumes: &[Archive], gap: Option<usize>) -> Option<Error> {
    let last = volumes.last()?;
    let is_cut = is_continued(last) == Some(true) || last.members().any(|member| member.meta.is_split_after);
    let missing = match gap.or(is_cut.then_some(volumes.len() + 1)) {
        _ if gap.is_none() && volumes.len() == 1 && is_of_a_set(last) => "its other volumes are".into(),
        Some(number) => format!("its volume {number} is"),
        None => {
            return volumes
                .iter()
                .any(|it| is_continued(it).is_none())
                .then(|| Error::BrokenOff("its end is missing".into()));
        }
    };
    Some(Error::Unreadable(format!("this is part of a RAR set, and {missing} missing, so pages may be too")))
}

/// `gap` is the number of the first volume that is absent although a later one is there.
pub fn open_set(blobs: Vec<Blob>, gap: Option<usize>, options: &Options) -> Result<Files, Error> {
    let password = options.password.as_deref();
    let mut listing = Directory::default();
    let mut volumes = Vec::new();
    for (number, blob) in (1..).zip(blobs) {
        match ArchiveReader::read_reader_with_options(blob, read_options(password)) {
            Ok(volume) => volumes.push(volume),
            Err(error) if number == 1 => return Err(error.into()),
            Err(error) => listing.note_damage(Error::from(error).within(format!("volume {number}"))),
        }
    }
    if let Some(cause) = missing_part(&volumes, gap) {
        listing.note_damage(cause);
    }
    let mut files = Vec::<File>::new();
    let mut encrypted = Vec::new();
    let members = volumes.iter().enumerate().flat_map(|(volume, archive)| {
        archive.members().enumerate().map(move |(member, found)| ((volume, member), found))
    });
    for (part, ArchiveMember { meta, detail, .. }) in members {
        let name = Name::from_entry(&meta.name);
        match (detail, files.last_mut()) {
            (ArchiveMemberDetail::Rar50Plus { redirection: Some(link), .. }, _) => {
                let make = if link.redirection_type < HARD_LINK { Link::symbolic } else { Link::hard };
                listing.links.push(make(name, &link.target_name));
            }
            _ if meta.is_redirection => {}
            _ if meta.is_directory => listing.folders.push(name),
            (_, Some(file)) if meta.is_split_before && listing.names.last() == Some(&name) => {
                file.parts.push(part);
                file.is_whole = !meta.is_split_after;
            }
            _ => {
                let is_whole = !meta.is_split_before && !meta.is_split_after;
                encrypted.extend((meta.is_encrypted && meta.unpacked_size > 0).then_some(files.len()));
                files.push(File { parts: vec![part], is_whole, size: meta.unpacked_size });
                listing.names.push(name);
            }
        }
    }
    let rar = Rar { volumes, files, password: password.map(String::from) };
    try_password(&rar, &encrypted, password)?;
    if !rar.volumes[0].is_solid() {
        return Ok(Files::new(Arc::new(rar), listing));
    }
    let sizes: Vec<_> = rar.files.iter().map(|file| file.size).collect();
    let unpack = move |sink: &mut Sink| if rar.volumes.len() == 1 { rar.unpack(sink) } else { rar.unpack_set(sink) };
    Ok(Files::new(Arc::new(Solid::new(sizes, &options.cancel, unpack)), listing))
}

/// A volume as if it had only this member. The library would unpack every file of a set to get at one.
fn with_only(volume: &Archive, member: usize) -> Archive {
    let mut volume = volume.clone();
    let mut members = 0..;
    let mut is_kept = |is_member: bool| is_member && members.next() == Some(member);
    match &mut volume {
        Archive::Rar50Plus(rar) => rar.blocks.retain(|block| is_kept(matches!(block, rar50::Block::File(_)))),
        Archive::Rar15To40(rar) => rar.blocks.retain(|block| is_kept(matches!(block, rar15_40::Block::File(_)))),
        Archive::Rar13(rar) => rar.entries.retain(|_| is_kept(true)),
        _ => {}
    }
    volume
}

impl Source for Rar {
    fn read(&self, entry: usize, limit: Limit) -> Result<Vec<u8>, Error> {
        let file = &self.files[entry];
        limit.check(file.size)?;
        let options = read_options(self.password.as_deref()).with_max_member_output_bytes(limits::ENTRY_BYTES.most);
        let bytes = match file.parts[..] {
            _ if !file.is_whole => return Err(Error::Unreadable("lies partly in a volume that is missing".into())),
            [(volume, member)] => self.volumes[volume].read_member_at_with_options(member, options)?,
            _ => {
                let parts: Vec<_> =
                    file.parts.iter().map(|&(volume, member)| with_only(&self.volumes[volume], member)).collect();
                rars::read_volume_member_at_with_options(&parts, 0, options)?
            }
        };
        bytes.ok_or(Error::Missing)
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
    /// Across volumes the library cannot go on after an error, so the files from there on are lost.
    fn unpack_set(&self, sink: &mut Sink) -> Result<(), Error> {
        let buffer = Buffer::default();
        let mut current = None;
        let deliver = |sink: &mut Sink, entry: usize| {
            sink.put(entry, Ok(buffer.0.take()), (entry + 1) as f32 / self.files.len() as f32);
        };
        let mut entries = 0..self.files.len();
        let unpacked =
            rars::extract_volumes_to_with_options(&self.volumes, read_options(self.password.as_deref()), |member| {
                if let Some(finished) = current.take() {
                    deliver(sink, finished);
                }
                if !sink.wants_more() {
                    return Err(io::Error::from(io::ErrorKind::Interrupted).into());
                }
                current = if member.is_directory { None } else { entries.next() };
                Ok(Box::new(buffer.clone()))
            });
        // The error may be about a later file, and this one whole.
        let is_whole = |&entry: &usize| buffer.0.borrow().len() as u64 == self.files[entry].size;
        let is_sound = unpacked.as_ref().err().is_none_or(|error| matches!(error, rars::Error::InvalidHeader(_)));
        if let Some(last) = current.filter(is_whole).filter(|_| is_sound) {
            deliver(sink, last);
        }
        if sink.wants_more() { Ok(unpacked?) } else { Ok(()) }
    }

    fn unpack(&self, sink: &mut Sink) -> Result<(), Error> {
        let buffer = Buffer::default();
        let failure = RefCell::new(None);
        // A member is known to be whole, and its checksum good, only once the next one is asked for.
        let deliver = |sink: &mut Sink, member: usize| {
            let bytes = buffer.0.take();
            let content = failure.take().map_or(Ok(bytes), Err);
            if let Ok(entry) = self.files.binary_search_by_key(&member, |file| file.parts[0].1) {
                sink.put(entry, content, (entry + 1) as f32 / self.files.len() as f32);
            }
        };
        let mut current = None;
        let decide = |member: &ArchiveMember| {
            if let Some(finished) = current {
                deliver(sink, finished);
            }
            current = Some(current.map_or(0, |finished| finished + 1));
            Ok(if !sink.wants_more() {
                ExtractionDecision::Stop
            } else if member.meta.is_directory || member.meta.is_redirection {
                ExtractionDecision::Skip
            } else if limits::ENTRY_BYTES.check(member.meta.unpacked_size).is_err() {
                ExtractionDecision::Extract(Box::new(io::sink()))
            } else {
                ExtractionDecision::Extract(Box::new(buffer.clone()))
            })
        };
        let on_error = |_: &ArchiveMember, error: &rars::Error| {
            failure.replace(Some(Error::from(error.clone())));
            Ok(ExtractionErrorAction::Continue)
        };
        self.volumes[0].extract_with_control_and_errors(read_options(self.password.as_deref()), decide, on_error)?;
        if let Some(last) = current {
            deliver(sink, last);
        }
        Ok(())
    }
}
