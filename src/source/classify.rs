//! What one file is to a book: a page, several pages, or a problem.

use std::collections::HashSet;
use std::sync::Arc;

use super::blob::Blob;
use super::files::{Files, is_called, is_picture};
use super::origin::Origin;
use super::recent::Recent;
use super::{Error, container, frames, tags};
use crate::book::{Name, Page, Problem, ProblemKind};
use crate::picture::{self, Format, unsupported};
use crate::{limits, manifest};

/// More TIFFs than this take long enough to count the pages of to be worth a preview.
const FEW_TIFFS: usize = 16;
/// Files of these kinds often lie with pages, and are not read to see whether they are pictures.
const NEVER_PAGES: &str = "txt nfo diz xml json md html htm xhtml css js opf ncx url ini db log sfv md5 sha1 sha256 \
    par2 csv hocr mokuro acbf torrent ttf otf woff mp3 mp4 mkv doc docx odt rtf xmp tbn thm ico icns";

/// The picture or book that a file holds the place of: an iCloud stub, or a download that never ended.
fn awaited_file(name: &Name) -> Option<Name> {
    let (stem, extension) = name.stem_and_extension();
    let wanted = match extension.as_str() {
        "icloud" => Name::from(stem.strip_prefix('.')?),
        "part" | "partial" | "crdownload" | "!qb" => Name::from(&*stem),
        _ => return None,
    };
    Some(wanted).filter(|wanted| is_picture(wanted) || container::has_extension(wanted))
}

pub fn is_never_a_page(name: &Name) -> bool {
    let extension = name.extension();
    NEVER_PAGES.split_whitespace().any(|known| known == extension)
}

/// The format of a picture that is no page of its own if a copy in a usual format lies beside it.
fn original_format(name: &Name) -> Option<&'static str> {
    let extension = name.extension();
    Format::from_extension(&extension).map_or_else(|| unsupported::by_extension(&extension), Format::name_as_original)
}

pub fn not_a_page(name: &Name) -> Problem {
    Problem::of_file(ProblemKind::NotAPage, name, "is left out, since it is not a page")
}

/// Also true of `Vol. 1 page 12`.
fn has_no_extension(name: &Name) -> bool {
    let extension = name.extension();
    extension.contains(' ') || extension.bytes().all(|byte| byte.is_ascii_digit())
}

/// What one file gives the book.
#[derive(Default)]
pub struct FilePages {
    pub pages: Vec<(Page, Result<Origin, Error>)>,
    /// A problem's page is its index among `pages`.
    pub problems: Vec<Problem>,
    pub is_archive: bool,
}

impl FilePages {
    pub fn page(name: &Name, origin: Result<Origin, Error>) -> Self {
        Self { pages: vec![(Page::named(name.clone()), origin)], ..Self::default() }
    }

    fn problem(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

/// What is known of a container's files before any is read.
pub struct Overview {
    /// Whether there is nothing to show but hidden pictures, which are then the pages.
    shows_hidden: bool,
    /// The pictures in the usual formats, without their extensions. Only needed if some are in others.
    readable_stems: HashSet<Name>,
    pub has_many_tiffs: bool,
}

impl Overview {
    pub fn of(names: &[&Name]) -> Result<Self, Error> {
        let pictures: Vec<_> = names.iter().filter(|name| is_picture(name)).collect();
        let shown = pictures.iter().filter(|name| !name.is_hidden()).count();
        limits::PAGES.check(shown as u64)?;
        let is_readable = |name: &Name| original_format(name).is_none();
        let mut readable_stems = HashSet::new();
        if !pictures.iter().all(|name| is_readable(name)) {
            readable_stems
                .extend(pictures.iter().filter(|name| is_readable(name)).map(|name| name.without_extension()));
        }
        let has_many_tiffs = pictures.iter().filter(|name| frames::is_tiff(name)).count() > FEW_TIFFS;
        Ok(Self { shows_hidden: shown == 0, readable_stems, has_many_tiffs })
    }

    /// What a file that is no chapter archive is to the book.
    pub fn classify(&self, name: &Name, files: &Files, tiffs: &Arc<Recent<Blob>>) -> FilePages {
        let left_out = |kind, message: &str| FilePages::problem(Problem::of_file(kind, name, message));
        if let Some(wanted) = awaited_file(name) {
            return left_out(
                ProblemKind::LeftOut,
                &format!("stands for {wanted}, which has not been downloaded in full"),
            );
        }
        if name.is_hidden() && !(is_picture(name) && self.shows_hidden) {
            let message = "is left out, since a leading dot hides it; rename it if it is a page";
            return if is_picture(name) { left_out(ProblemKind::LeftOut, message) } else { FilePages::default() };
        }
        if let Some(format) = original_format(name) {
            if self.readable_stems.contains(&name.without_extension()) {
                return left_out(ProblemKind::Excluded, &format!("is left out: it is another page's {format} version"));
            }
            let is_raw = format == unsupported::CAMERA_RAW;
            return FilePages::page(
                name,
                if is_raw { Err(picture::Error::Unsupported(format).into()) } else { files.origin(name) },
            );
        }
        if is_picture(name) {
            return frames::list(name, files.origin(name), tiffs);
        }
        // These are dealt with by name.
        if is_called(name, manifest::FILE_NAME)
            || ["hocr", "mokuro"].contains(&name.extension().as_str())
            || tags::FILE_NAMES.iter().any(|known| is_called(name, known))
            || container::has_extension(name)
        {
            return FilePages::default();
        }
        if is_never_a_page(name) {
            return FilePages::problem(not_a_page(name));
        }
        let is_picture_data = |start: &[u8]| Format::sniff(start).is_some() || unsupported::by_content(start).is_some();
        match files.open(name).and_then(|blob| blob.magic()) {
            Ok(start) if !is_picture_data(&start) => FilePages::problem(not_a_page(name)),
            Ok(_) if has_no_extension(name) => frames::list(name, files.origin(name), tiffs),
            Ok(_) => left_out(ProblemKind::LeftOut, "is a picture under another extension; rename it if it is a page"),
            Err(Error::Limit(_)) => FilePages::problem(not_a_page(name)),
            Err(Error::Missing) => {
                left_out(ProblemKind::Damaged, "is a link that leads to no file, so pages may be missing")
            }
            Err(error) => left_out(ProblemKind::Damaged, &format!("may be a page, but {error}")),
        }
    }
}
