//! The kinds of package, and which one a name asks for.

use std::path::Path;

use super::{Edition, Error, Overwrite, Target, comic, epub, pdf};
use crate::book::Problem;
use crate::work::Progress;

/// A kind of package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    /// A Divina package that also has a `ComicInfo.xml`.
    Cbz,
    Pdf,
    Epub,
    Divina,
}

impl PackageKind {
    pub const ALL: [Self; 4] = [Self::Cbz, Self::Pdf, Self::Epub, Self::Divina];
    pub const HINT: &str = "a package's name ends in .cbz, .pdf, .epub or .divina";

    /// How its name ends.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Cbz => ".cbz",
            Self::Pdf => ".pdf",
            Self::Epub => ".epub",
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
        PackageKind::Pdf => pdf::write(edition, &target()?, progress),
        PackageKind::Epub => epub::write(edition, &target()?, progress),
    }
}
