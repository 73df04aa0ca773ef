//! Archives of every kind, made for the tests.

use std::io::{Cursor, Write};

use rars::ArchiveVersion;
use sevenz_rust2::{ArchiveEntry, ArchiveWriter, EncoderMethod, SourceReader};

use crate::fixtures::{Files, text, zip};

pub fn rar(files: &Files, version: ArchiveVersion, is_solid: bool, password: Option<&str>) -> Vec<u8> {
    let mut builder = rars::Builder::new(version).solid(is_solid).password(password.map(Into::into));
    for (name, bytes) in files.iter() {
        builder.add_bytes(name.clone().into(), bytes.clone(), None, None).unwrap();
    }
    builder.to_bytes().unwrap()
}

pub fn sevenz(files: &Files, is_solid: bool, password: Option<&str>) -> Vec<u8> {
    let mut archive = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let encryption =
        password.map(|password| sevenz_rust2::encoder_options::AesEncoderOptions::new(password.into()).into());
    archive.set_content_methods(encryption.into_iter().chain([EncoderMethod::LZMA2.into()]).collect());
    for block in files.chunks(if is_solid { files.len() } else { 1 }) {
        let (entries, readers) =
            block.iter().map(|(name, bytes)| (ArchiveEntry::new_file(name), SourceReader::new(&bytes[..]))).unzip();
        archive.push_archive_entries(entries, readers).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar<W: Write>(files: &Files, into: W) -> W {
    let mut archive = tar::Builder::new(into);
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn epub(package: &str, files: Files) -> Vec<u8> {
    let container = r#"<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>"#;
    zip(&[text("META-INF/container.xml", container), text("OPS/book.opf", package)].into_iter().chain(files).collect())
}
