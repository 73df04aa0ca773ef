//! Archives that lie in several files. Any of them opens the whole.

use std::fs;
use std::path::{Path, PathBuf};

use super::blob::Blob;
use super::{Error, archive, container};
use crate::book::Name;

/// How the files of a set are numbered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// `book.7z.001` and so on: any file, cut into pieces.
    Pieces,
    /// `book.part1.rar` and so on, with this extension.
    RarParts(String),
    /// `book.rar`, then `book.r00` and so on.
    OldRar,
    /// `book.z01` and so on, and at last `book.zip`.
    Zip,
}

/// The files of one archive, as far as they are there.
pub struct VolumeSet {
    pub scheme: Scheme,
    /// In order.
    pub paths: Vec<PathBuf>,
    /// The number, from 1, of the first that is absent although a later one is there.
    pub gap: Option<usize>,
    /// The name that they share.
    pub title: String,
}

/// What a name says of its file: the set's name, its scheme, and the file's place in it from 0.
fn parse(name: &Name) -> Option<(String, Scheme, usize)> {
    let (stem, extension) = name.stem_and_extension();
    let number = |digits: &str| digits.parse::<usize>().ok().filter(|_| digits.bytes().all(|it| it.is_ascii_digit()));
    let part = stem
        .rsplit_once('.')
        .and_then(|(title, last)| Some((title, number(last.to_lowercase().strip_prefix("part")?)?.checked_sub(1)?)));
    Some(match (extension.as_bytes(), part) {
        (b"rar" | b"cbr", Some((title, index))) => (title.into(), Scheme::RarParts(extension), index),
        (b"rar" | b"cbr", None) => (stem.into(), Scheme::OldRar, 0),
        (b"zip" | b"cbz", _) => (stem.into(), Scheme::Zip, usize::MAX),
        ([b'z', _, _, ..], _) => (stem.into(), Scheme::Zip, number(&extension[1..])?.checked_sub(1)?),
        (&[letter @ b'r'..=b'y', _, _], _) => {
            (stem.into(), Scheme::OldRar, usize::from(letter - b'r') * 100 + number(&extension[1..])? + 1)
        }
        ([_, _, _, ..], _) if container::has_extension(&stem.as_ref().into()) => {
            (stem.into(), Scheme::Pieces, number(&extension)?.checked_sub(1)?)
        }
        _ => return None,
    })
}

/// The name of the file that was cut, if this is its first piece.
pub fn uncut_name(name: &Name) -> Option<Name> {
    let (whole, scheme, index) = name.file_name().ends_with(b"001").then(|| parse(name))??;
    (scheme == Scheme::Pieces && index == 0).then(|| whole.as_str().into())
}

/// What `book.part1.rar` is called without its part, which is no number in a series.
pub fn title_of_rar_set(name: &Name) -> Option<String> {
    parse(name)
        .filter(|(_, scheme, index)| matches!(scheme, Scheme::RarParts(_)) && *index == 0)
        .map(|(title, ..)| title)
}

/// Whether the file belongs to a set that another file stands for.
pub fn is_later_volume(path: &Path) -> bool {
    let may_be = parse(&Name::of_file(path)).is_some_and(|(.., index)| (1..usize::MAX).contains(&index));
    may_be && VolumeSet::around(path).is_some_and(|set| set.main() != path)
}

impl VolumeSet {
    /// `None` for a file that is whole in itself.
    pub fn around(path: &Path) -> Option<Self> {
        let (title, scheme, index) = parse(&Name::of_file(path))?;
        // Nearly every archive has such a name, and its folder may be large.
        let has_sibling = |extensions: [&str; 2]| extensions.iter().any(|it| path.with_extension(it).is_file());
        let is_in_a_set = match (&scheme, index) {
            (Scheme::Zip, usize::MAX) => {
                let blob = Blob::open(path).ok()?;
                (has_sibling(["z01", "Z01"]) || !blob.magic().ok()?.starts_with(b"PK"))
                    && archive::is_last_zip_part(&blob)
            }
            (Scheme::Zip | Scheme::Pieces, _) => true,
            (Scheme::OldRar, 0) if !has_sibling(["r00", "R00"]) => false,
            // People number the parts of a story so, too.
            (Scheme::OldRar | Scheme::RarParts(_), _) => archive::is_rar_volume(Blob::open(path).ok()?),
        };
        let siblings = is_in_a_set.then(|| fs::read_dir(path.parent()?).ok())??.flatten().filter_map(|entry| {
            let (other_title, other_scheme, index) = parse(&Name::of_file(&entry.path()))?;
            (other_title == title && other_scheme == scheme).then(|| (index, entry.path()))
        });
        let mut files: Vec<_> = siblings.collect();
        files.sort_by_key(|(index, other)| (*index, other != path));
        files.dedup_by_key(|(index, _)| *index);
        let gap = files.iter().enumerate().position(|(place, (index, _))| ![place, usize::MAX].contains(index));
        let paths: Vec<_> = files.into_iter().map(|(_, path)| path).collect();
        (!paths.is_empty()).then(|| Self { scheme, paths, gap: gap.map(|place| place + 1), title })
    }

    /// The file that stands for the book.
    pub fn main(&self) -> &Path {
        &self.paths[if self.scheme == Scheme::Zip { self.paths.len() - 1 } else { 0 }]
    }

    pub fn open(&self) -> Result<Vec<Blob>, Error> {
        self.paths.iter().map(|path| Blob::open(path).map_err(|error| error.within(Name::of_file(path)))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_set_and_its_place_in_it() {
        let place = |name: &str| parse(&name.into()).map(|(title, _, index)| (title, index));
        for (name, title, index) in [
            ("a.b.PART03.RAR", "a.b", 2),
            ("a.r00", "a", 1),
            ("a.s01", "a", 102),
            ("a.z02", "a", 1),
            ("a.7z.010", "a.7z", 9),
        ] {
            assert_eq!(place(name), Some((title.into(), index)), "{name}");
        }
        assert_eq!(["page.001", "a.7z.000", "a.rtf", "a.zst", "a.7z"].map(place), [const { None }; 5]);
    }
}
