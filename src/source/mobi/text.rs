//! A Kindle book's markup, which is compressed in one of two ways of its own.

use super::records::{self, Header, damaged, number};
use crate::limits;
use crate::source::Error;
use crate::source::blob::Blob;

const UNCOMPRESSED: usize = 1;
const PALM_DOC: usize = 2;
const HUFFMAN: usize = 0x4448;
/// Phrases are made of phrases, but not this deep.
const DEEPEST_PHRASE: usize = 32;

/// The markup of all the pages, and after it any style sheets and drawings.
pub fn flows(records: &[Blob], header: &Header) -> Result<Vec<Vec<u8>>, Error> {
    let huffman = (header.compression == HUFFMAN).then(|| Huffman::read(records, header)).transpose()?;
    let mut text = Vec::new();
    for index in 1..=header.text_records {
        let record = records::read(records, header.start + index)?;
        let data = without_trailers(&record, header.trailers).ok_or_else(damaged)?;
        match (header.compression, &huffman) {
            (UNCOMPRESSED, _) => text.extend(data),
            (PALM_DOC, _) => unpack_palm_doc(data, &mut text).ok_or_else(damaged)?,
            (_, Some(huffman)) => huffman.unpack(data, &mut text, 0, &mut (64 * 4096)).ok_or_else(damaged)?,
            _ => return Err(damaged()),
        }
        limits::TEXT_BYTES.check(text.len() as u64)?;
    }
    let Some(table) = header.flow_record.and_then(|index| records::read(records, index).ok()) else {
        return Ok(vec![text]);
    };
    let lengths = table.get(12..).unwrap_or_default().chunks_exact(8).take(number(&table, 8, 4));
    let mut rest = text.as_slice();
    let flows: Vec<_> = lengths
        .map_while(|flow| rest.split_off(..number(flow, 4, 4).checked_sub(number(flow, 0, 4))?.min(rest.len())))
        .map(Vec::from)
        .collect();
    Ok(if flows.is_empty() { vec![text] } else { flows })
}

fn without_trailers(mut record: &[u8], trailers: usize) -> Option<&[u8]> {
    for _ in 0..(trailers >> 1).count_ones() {
        // Each ends in its own length, seven bits to a byte, of which the first is marked.
        let length = record[record.len().saturating_sub(4)..]
            .iter()
            .fold(0, |length, &byte| (if byte >= 0x80 { 0 } else { length << 7 }) | usize::from(byte & 0x7F));
        record = &record[..record.len().checked_sub(length)?];
    }
    // The rest of a character that the record cuts, which the next record has too.
    let overlap = if trailers & 1 == 1 { usize::from(record.last()? & 3) + 1 } else { 0 };
    record.get(..record.len().checked_sub(overlap)?)
}

fn unpack_palm_doc(mut data: &[u8], text: &mut Vec<u8>) -> Option<()> {
    while let Some(&byte) = data.split_off_first() {
        match byte {
            1..=8 => text.extend(data.split_off(..usize::from(byte))?),
            0x80..=0xBF => {
                let pair = usize::from(u16::from_be_bytes([byte, *data.split_off_first()?]));
                let from = text.len().checked_sub(pair >> 3 & 0x7FF)?;
                for at in from..from + (pair & 7) + 3 {
                    text.push(*text.get(at)?);
                }
            }
            0xC0.. => text.extend([b' ', byte ^ 0x80]),
            _ => text.push(byte),
        }
    }
    Some(())
}

/// Codes that stand for phrases.
struct Huffman {
    /// For each first byte of a code: its least length, whether that is its length, and then the greatest such code.
    by_first_byte: Vec<usize>,
    /// For each length from 1, the least and the greatest code.
    by_length: Vec<(usize, usize)>,
    /// Each with whether it is plain text, rather than codes again.
    phrases: Vec<(Vec<u8>, bool)>,
}

impl Huffman {
    fn read(records: &[Blob], header: &Header) -> Result<Self, Error> {
        let codes = records::read(records, header.huffman_records.start)?;
        let word = |table_at, index: usize| number(&codes, number(&codes, table_at, 4) + 4 * index, 4);
        let mut phrases = Vec::new();
        let mut phrase_bytes = 0;
        for index in header.huffman_records.clone().skip(1) {
            let record = records::read(records, index)?;
            let count = number(&record, 8, 4).saturating_sub(phrases.len()).min(1 << number(&record, 12, 4).min(16));
            for offset in record.get(16..).unwrap_or_default().chunks_exact(2).take(count) {
                let at = 16 + number(offset, 0, 2);
                let length = number(&record, at, 2);
                let phrase = record.get(at + 2..at + 2 + (length & 0x7FFF)).ok_or_else(damaged)?;
                phrase_bytes += phrase.len() as u64 + 1;
                limits::TEXT_BYTES.check(phrase_bytes)?;
                phrases.push((phrase.into(), length >= 0x8000));
            }
        }
        Ok(Self {
            by_first_byte: (0..256).map(|index| word(8, index)).collect(),
            by_length: (0..32).map(|index| (word(12, 2 * index), word(12, 2 * index + 1))).collect(),
            phrases,
        })
    }

    /// `allowance` bounds the work for one record, which holds 4096 bytes of text.
    fn unpack(&self, data: &[u8], text: &mut Vec<u8>, depth: usize, allowance: &mut usize) -> Option<()> {
        let mut bit = 0;
        while bit < 8 * data.len() && depth < DEEPEST_PHRASE {
            let window = (0..5).fold(0, |window, at| window << 8 | u64::from(*data.get(bit / 8 + at).unwrap_or(&0)));
            let code_of = |length: usize| ((window >> (8 - bit % 8) & 0xFFFF_FFFF) >> (32 - length)) as usize;
            let first = self.by_first_byte[code_of(8)];
            let least_length = Some(first & 0x1F).filter(|&length| length > 0)?;
            let (length, greatest) = match first & 0x80 {
                0 => (least_length..=32)
                    .find(|&length| code_of(length) >= self.by_length[length - 1].0)
                    .map(|length| (length, self.by_length[length - 1].1))?,
                _ => (least_length, first >> 8),
            };
            let code = code_of(length);
            bit += length;
            if bit > 8 * data.len() {
                break;
            }
            let (phrase, is_plain) = self.phrases.get(greatest.checked_sub(code)?)?;
            *allowance = allowance.checked_sub(phrase.len() + 1)?;
            if *is_plain { text.extend(phrase) } else { self.unpack(phrase, text, depth + 1, allowance)? }
        }
        (depth < DEEPEST_PHRASE).then_some(())
    }
}
