//! The Palm database that a Kindle book is, and the header in its first record.

use encoding_rs::Encoding;

use crate::limits;
use crate::source::Error;
use crate::source::blob::Blob;

const RECORD_COUNT_AT: u64 = 76;
/// What a number is if it is not given.
const ABSENT: usize = u32::MAX as usize;

/// The fields of the extended header that Riffle reads.
#[derive(Clone, Copy)]
pub enum Field {
    Author = 100,
    Publisher = 101,
    Description = 103,
    Subject = 105,
    Date = 106,
    NewFormatStart = 121,
    FixedLayout = 122,
    Resolution = 126,
    Cover = 201,
    Thumbnail = 202,
    Title = 503,
    Language = 524,
    WritingMode = 525,
    Progression = 527,
}

/// What a book's first record says. Records are counted from the file's first.
pub struct Header {
    pub start: usize,
    pub name: String,
    pub encoding: &'static Encoding,
    pub compression: usize,
    pub text_records: usize,
    /// A bit for each kind of data that follows the text in a record.
    pub trailers: usize,
    pub first_resource: usize,
    pub huffman_records: std::ops::Range<usize>,
    /// The record that divides the text into flows, in the newer format.
    pub flow_record: Option<usize>,
    fields: Vec<(usize, Vec<u8>)>,
}

/// A big-endian number, or 0 past the end.
pub fn number(bytes: &[u8], at: usize, length: usize) -> usize {
    let field = bytes.get(at..).and_then(|rest| rest.get(..length)).unwrap_or_default();
    field.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub fn damaged() -> Error {
    Error::unreadable("the Kindle book is cut short or damaged")
}

pub fn read(records: &[Blob], index: usize) -> Result<Vec<u8>, Error> {
    records.get(index).filter(|record| record.len() > 0).ok_or_else(damaged)?.to_vec(limits::TEXT_BYTES)
}

/// Those past the end of a file that is cut short are empty.
pub fn split(file: &Blob) -> Result<Vec<Blob>, Error> {
    let count = number(&file.slice(RECORD_COUNT_AT, 2).to_vec(limits::TEXT_BYTES)?, 0, 2);
    let table = file.slice(RECORD_COUNT_AT + 2, 8 * count as u64).to_vec(limits::TEXT_BYTES)?;
    let starts: Vec<_> = table.chunks_exact(8).map(|entry| number(entry, 0, 4) as u64).collect();
    if starts.len() < count || !starts.is_sorted() {
        return Err(damaged());
    }
    let ends = starts.iter().skip(1).copied().chain([u64::MAX]);
    Ok(starts.iter().zip(ends).map(|(&start, end)| file.slice(start, end - start)).collect())
}

impl Header {
    pub fn read(records: &[Blob], start: usize) -> Result<Self, Error> {
        let record = read(records, start)?;
        let word = |at| number(&record, at, 4);
        if number(&record, 12, 2) != 0 {
            return Err(Error::Drm);
        }
        if record.get(16..20) != Some(b"MOBI") {
            return Err(damaged());
        }
        let length = word(20);
        let encoding = if word(28) == 1252 { encoding_rs::WINDOWS_1252 } else { encoding_rs::UTF_8 };
        let name = record.get(word(84)..word(84) + word(88)).unwrap_or_default();
        let mut fields = Vec::new();
        if let Some(extended) = record.get(16 + length..).filter(|rest| rest.starts_with(b"EXTH")) {
            let mut rest = extended.get(12..).unwrap_or_default();
            while let Some(content) = rest.get(8..number(rest, 4, 4)).filter(|_| fields.len() < number(extended, 8, 4))
            {
                fields.push((number(rest, 0, 4), content.to_vec()));
                rest = &rest[8 + content.len()..];
            }
        }
        Ok(Self {
            start,
            name: encoding.decode(name).0.into(),
            encoding,
            compression: number(&record, 0, 2),
            text_records: number(&record, 8, 2),
            trailers: if length >= 228 { number(&record, 242, 2) } else { 0 },
            first_resource: start + word(108),
            huffman_records: start + word(112)..start + word(112) + word(116),
            flow_record: (word(36) >= 8 && word(192) != ABSENT && word(196) > 1).then(|| start + word(192)),
            fields,
        })
    }

    fn values(&self, field: Field) -> impl Iterator<Item = &[u8]> {
        self.fields.iter().filter(move |(kind, _)| *kind == field as usize).map(|(_, value)| value.as_slice())
    }

    pub fn number(&self, field: Field) -> Option<usize> {
        self.values(field).map(|value| number(value, 0, 4)).find(|&number| number != ABSENT)
    }

    pub fn texts(&self, field: Field) -> Vec<String> {
        self.values(field).map(|value| self.encoding.decode(value).0.trim().into()).collect()
    }

    pub fn text(&self, field: Field) -> String {
        self.texts(field).into_iter().next().unwrap_or_default()
    }
}
