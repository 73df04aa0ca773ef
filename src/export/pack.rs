//! The kinds of package, and which one a name asks for.

use std::path::Path;

use super::{Edition, Error, Overwrite, Target, comic, epub, pdf, web};
use crate::book::Problem;
use crate::work::Progress;

/// A kind of package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    /// A Divina package that also has a `ComicInfo.xml`.
    Cbz,
    Pdf,
    Epub,
    /// A flip-book in one file.
    WebPage,
    /// A flip-book in a folder.
    Site,
    Divina,
}

impl PackageKind {
    pub const ALL: [Self; 6] = [Self::Cbz, Self::Pdf, Self::Epub, Self::WebPage, Self::Site, Self::Divina];
    pub const HINT: &str = "a package's name ends in .cbz, .pdf, .epub, .html or .divina, or in / for a site";

    /// How its name ends.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Cbz => ".cbz",
            Self::Pdf => ".pdf",
            Self::Epub => ".epub",
            Self::WebPage => ".html",
            Self::Site => "/",
            Self::Divina => ".divina",
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        let name = path.to_string_lossy().to_lowercase().replace(std::path::MAIN_SEPARATOR, "/");
        Self::ALL.into_iter().find(|kind| name.ends_with(kind.ending()))
    }
}

/// Returns the problems that bear on the package.
pub fn pack(
    edition: &Edition<'_>,
    path: &Path,
    overwrite: Overwrite,
    progress: &Progress,
) -> Result<Vec<Problem>, Error> {
    let target = || Target::new(path, edition.source(), overwrite);
    match PackageKind::of(path).ok_or_else(|| Error::UnknownKind(path.into(), PackageKind::HINT))? {
        kind @ (PackageKind::Cbz | PackageKind::Divina) => {
            comic::write(edition, &target()?, kind == PackageKind::Cbz, progress)
        }
        PackageKind::WebPage => web::single::write(edition, path, overwrite, progress),
        PackageKind::Site => web::site::write(edition, path, overwrite, progress),
        PackageKind::Pdf => pdf::write(edition, &target()?, progress),
        PackageKind::Epub => epub::write(edition, &target()?, progress),
    }
}
