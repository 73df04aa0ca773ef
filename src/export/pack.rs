//! A book as one file. Pages are stored, not deflated: they are compressed already.

use std::io::{self, BufWriter, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Error, Finding, Hashes, Problem, Target, check, reconcile};
use crate::book::{Book, FileInfo, Name, Page};
use crate::manifest::{self, Home, comicinfo};
use crate::picture::Format;
use crate::source::{self, OpenBook};
use crate::work::{self, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    Divina,
    /// A Divina package that also has a `ComicInfo.xml`.
    Cbz,
}

impl PackageKind {
    pub const HINT: &str = "a package's name ends in .divina or .cbz";

    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "divina" => Some(Self::Divina),
            "cbz" => Some(Self::Cbz),
            _ => None,
        }
    }
}

/// Packs `book`, which is the volume's own or a rearrangement of it, and returns what was amiss.
pub fn pack(
    volume: &OpenBook,
    mut book: Book,
    target: &Target,
    hashes: Hashes,
    progress: &Progress,
) -> Result<Vec<Finding>, Error> {
    let unknown_kind = || Error::UnknownKind(target.path().into(), PackageKind::HINT);
    let kind = PackageKind::from_extension(&target.extension()).ok_or_else(unknown_kind)?;
    // Whoever packs a book may go on to delete it.
    if volume.faults.iter().any(|fault| matches!(fault.cause(), source::Error::BrokenOff(_))) {
        return Err(Error::Incomplete(target.path().into()));
    }
    let shown: Vec<_> = book.shown().cloned().collect();
    let digits = shown.len().to_string().len().max(3);
    let failed = |error| target.failed(error);

    target.write_with(|file| {
        let mut archive = ZipWriter::new(BufWriter::with_capacity(256 << 10, file));
        let mut packed = std::collections::HashMap::new();
        let mut findings = Vec::new();
        work::in_order(
            &shown,
            progress,
            |page| contents(volume, page, hashes),
            |page, contents| {
                let mut report = |problem| findings.push(Finding { name: page.name.clone(), problem });
                let (bytes, facts, problem) = match contents {
                    Err(source::Error::TextPage) => {
                        report(Problem::Unreadable(source::Error::TextPage));
                        return Ok(());
                    }
                    contents => contents.map_err(|error| error.within(&page.name))?,
                };
                if let Some(problem) = problem {
                    report(problem);
                }
                let format =
                    Format::sniff(&bytes).or(Format::from_extension(&page.name.extension())).unwrap_or(Format::Png);
                let name = format!("{:0digits$}.{}", packed.len() + 1, format.extensions()[0]);
                add(&mut archive, &name, &bytes, CompressionMethod::Stored).map_err(failed)?;
                packed.insert(page.id, (name, FileInfo { media_type: Some(format.media_type().into()), ..facts }));
                Ok::<_, Error>(())
            },
        )?;

        for page in &mut book.pages {
            match packed.remove(&page.id) {
                Some((name, facts)) => (page.name, page.recorded) = (name.as_str().into(), facts),
                None => page.is_hidden = true,
            }
            page.extra_fields.shift_remove("alternate");
        }
        book.drop_hidden();
        // The files that these name are not in the package.
        book.extra_fields.shift_remove("resources");
        if let Some(links) = book.extra_fields.get_mut("links").and_then(|links| links.as_array_mut()) {
            links.retain(|link| link["href"].as_str().and_then(Name::from_href).is_none());
        }
        add(&mut archive, manifest::FILE_NAME, &manifest::write(&book, &Home::here()), CompressionMethod::Deflated)
            .map_err(failed)?;
        if kind == PackageKind::Cbz {
            let info = comicinfo::write(&book, &volume.comicinfo).map_err(failed)?;
            add(&mut archive, comicinfo::FILE_NAME, &info, CompressionMethod::Deflated).map_err(failed)?;
        }
        archive.finish().map_err(io::Error::from).and_then(|mut writer| writer.flush()).map_err(failed)?;
        Ok(findings)
    })
}

fn add(
    archive: &mut ZipWriter<impl Write + Seek>,
    name: &str,
    bytes: &[u8],
    method: CompressionMethod,
) -> io::Result<()> {
    // The default date is fixed, so that the same book gives the same bytes.
    archive.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method))?;
    archive.write_all(bytes)
}

/// A page's file, the facts to record of it, and whatever is amiss.
fn contents(
    volume: &OpenBook,
    page: &Page,
    hashes: Hashes,
) -> Result<(Vec<u8>, FileInfo, Option<Problem>), source::Error> {
    let bytes = volume.file(page.id)?;
    let facts = source::file_info_of(&bytes);
    // A page that had to be drawn never matches its record, so its source is asked too.
    let is_changed = hashes == Hashes::Keep
        && check::differs(&page.recorded, &facts)
        && check::differs(&page.recorded, &volume.file_info(page.id)?);
    let (facts, problem) = reconcile(page, Ok(facts), if is_changed { Hashes::Keep } else { Hashes::Renew });
    Ok((bytes, facts, problem))
}
