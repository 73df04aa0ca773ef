//! A book as a comic archive.

use std::collections::HashMap;

use super::archive::Archive;
use super::edition::Contents;
use super::packed_page::PackedPage;
use super::{Edition, Error, Target};
use crate::book::Problem;
use crate::manifest::{self, Home, comicinfo, guided};
use crate::picture::{self, Format};
use crate::work::Progress;

pub fn write(
    edition: &Edition<'_>,
    target: &Target,
    has_comicinfo: bool,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    let digits = edition.digits();
    target.write_with(|file| {
        let mut archive = Archive::new(file, target);
        let mut written = HashMap::new();
        let read = |packed: &PackedPage<'_>| {
            let bytes = packed.file(|_| true)?;
            let extension = match Format::sniff(&bytes) {
                Some(format) => format.extensions()[0].into(),
                None => {
                    Some(packed.page.name.extension()).filter(|it| picture::is_extension(it)).unwrap_or("png".into())
                }
            };
            Ok((packed.record_of(&bytes), bytes, extension, packed.hocr()))
        };
        let Contents { mut book, problems } =
            edition.each_page(target.path(), progress, read, |place, page, (record, bytes, extension, hocr)| {
                let name = format!("{:0digits$}.{extension}", place + 1);
                archive.store(&name, &bytes)?;
                hocr.map_or(Ok(()), |hocr| archive.deflate(&format!("{:0digits$}.hocr", place + 1), hocr))?;
                written.insert(page.id, (name, record));
                Ok(())
            })?;

        for page in &mut book.pages {
            let (name, record) = written.remove(&page.id).unwrap_or_default();
            (page.name, page.recorded) = (name.as_str().into(), record);
        }
        if let Some(panels) = guided::for_package(&mut book)? {
            archive.deflate(guided::PACKED_NAME, panels)?;
        }
        archive.deflate(manifest::FILE_NAME, manifest::write(&book, &Home::here())?)?;
        if has_comicinfo {
            let info = comicinfo::write(&book, edition.source().comicinfo()).map_err(|error| target.failed(error))?;
            archive.deflate(comicinfo::FILE_NAME, info)?;
        }
        archive.finish()?;
        Ok(problems)
    })
}
