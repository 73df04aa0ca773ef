//! Telling a folder of books from a folder that is one book.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::blob::Blob;
use super::files::{Files, is_called, is_picture};
use super::{Error, Extent, Options, container, epub, is_later_volume};
use crate::book::{Name, Problem, ProblemKind};
use crate::{limits, manifest};

/// What a series' folder calls its own pictures.
const POSTERS: [&str; 10] =
    ["cover", "front", "back", "spine", "folder", "poster", "series", "banner", "fanart", "logo"];

/// The books beneath a folder that is not one book itself.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    pub folder: PathBuf,
    /// In natural order. Loose pages among other books are named by the first of them.
    pub books: Vec<PathBuf>,
    /// JSON files beneath the folder, any of which may be a book's manifest.
    pub json_files: Vec<PathBuf>,
    /// What is wrong outside any of the books.
    pub problems: Vec<Problem>,
}

struct Survey<'a> {
    root: &'a Path,
    files: &'a Files,
    collection: Collection,
    /// The folders that are books, which report their own problems.
    book_folders: Vec<Name>,
}

/// `None` if the folder is one book, or holds none. `names` are its files in natural order.
pub fn find(root: &Path, files: &Files, names: &[&Name]) -> Option<Collection> {
    let collection = Collection { folder: root.into(), ..Collection::default() };
    let mut survey = Survey { root, files, collection, book_folders: Vec::new() };
    if survey.is_one_book(names, 0) {
        return None;
    }
    survey.gather(names, 0);
    let is_outside_books = |problem: &&Problem| !survey.book_folders.iter().any(|folder| problem.file.is_in(folder));
    let problems: Vec<_> = files.problems.iter().filter(is_outside_books).cloned().collect();
    survey.collection.problems.extend(problems);
    Some(survey.collection).filter(|collection| !collection.books.is_empty())
}

/// Whether a file with a container's extension holds a book, or would if it were not damaged or locked.
pub fn holds_a_book(path: &Path) -> bool {
    let options = Options { extent: Extent::Cover, ..Options::default() };
    container::is_named_as_book(&Name::of_file(path))
        || !matches!(super::open(path, &options), Err(Error::NoPages | Error::Reflowable))
}

/// Whether a file is the manifest that makes its folder one book.
pub fn is_own_manifest(path: &Path) -> bool {
    let read = || Blob::open(path)?.to_vec(limits::TEXT_BYTES);
    OwnManifest::of(&Name::of_file(path), read) == OwnManifest::Sound
}

/// Whether a folder is an EPUB that is not zipped.
pub fn is_unpacked_epub(folder: &Path) -> bool {
    folder.join(epub::CONTAINER).is_file()
}

/// The picture among one folder's files that stands for the folder.
pub fn poster_among<'a>(own: &[&'a Name]) -> Option<&'a Name> {
    let is_called =
        |name: &Name, word: &str| is_picture(name) && name.stem_and_extension().0.eq_ignore_ascii_case(word);
    ["cover", "poster", "series", "folder"]
        .iter()
        .find_map(|word| own.iter().copied().find(|name| is_called(name, word)))
}

/// The state of a `manifest.json`.
#[derive(PartialEq)]
enum OwnManifest {
    /// It describes the folder that it lies in.
    Sound,
    Broken(String),
    /// It is another program's file, or describes a book elsewhere.
    Unrelated,
}

impl OwnManifest {
    fn of(name: &Name, read: impl FnOnce() -> Result<Vec<u8>, Error>) -> Self {
        if !is_called(name, manifest::FILE_NAME) {
            return Self::Unrelated;
        }
        match read().and_then(|bytes| Ok(manifest::read(&bytes)?.home)) {
            Ok(home) if home.is_here() => Self::Sound,
            Ok(_) | Err(Error::Manifest(manifest::Error::NotAPublication(_))) => Self::Unrelated,
            Err(error) => Self::Broken(error.to_string()),
        }
    }
}

impl Survey<'_> {
    fn path_of(&self, name: &Name) -> PathBuf {
        name.path_in(self.root).unwrap_or_default()
    }

    fn manifest(&self, name: &Name) -> OwnManifest {
        OwnManifest::of(name, || self.files.text(name))
    }

    /// `names` are all the files beneath one folder, which lies `depth` folders below the root.
    fn is_one_book(&self, names: &[&Name], depth: usize) -> bool {
        let (own, deeper) = split_own(names, depth);
        let epub_depth =
            |name: &&Name| name.as_bytes().ends_with(epub::CONTAINER.as_bytes()).then(|| name.folders().count() - 1);
        if let Some(outermost) = names.iter().filter_map(epub_depth).min() {
            let has_manifest = || own.iter().any(|name| self.manifest(name) == OwnManifest::Sound);
            return outermost == depth || has_manifest();
        }
        let archives: Vec<_> = names.iter().copied().filter(|name| container::has_extension(name)).collect();
        let has_pictures = names.iter().any(|name| is_picture(name));
        let is_manifest = |name: &&Name| self.manifest(name) != OwnManifest::Unrelated;
        // Most folders are decided here, without reading their manifest twice.
        if archives.is_empty() && has_pictures && !deeper.iter().any(is_manifest) {
            return true;
        }
        let own_pages = pages_among(own).len();
        let is_described = own.iter().any(|name| match self.manifest(name) {
            OwnManifest::Sound => true,
            OwnManifest::Broken(_) => own_pages > 0,
            OwnManifest::Unrelated => false,
        });
        if is_described {
            return true;
        }
        if deeper.iter().any(is_manifest) {
            return false;
        }
        // One PDF or zip among folders of scans is their notes, or a copy of them, rather than another volume.
        let is_lone_extra = matches!(archives[..], [only] if !only.extension().starts_with("cb"));
        let has_chapters = deeper.iter().any(|name| is_picture(name));
        own_pages > archives.len()
            || is_lone_extra && has_chapters
            || has_pictures && !archives.iter().any(|name| holds_a_book(&self.path_of(name)))
    }

    /// Adds the books of a folder that is not one book.
    fn gather(&mut self, names: &[&Name], depth: usize) {
        let (own, deeper) = split_own(names, depth);
        if let Some(first) = pages_among(own).first() {
            self.collection.books.push(self.path_of(first));
        }
        for name in own {
            if container::has_extension(name) {
                self.collection.books.extend(Some(self.path_of(name)).filter(|path| !is_later_volume(path)));
            } else if let OwnManifest::Broken(cause) = self.manifest(name) {
                self.collection.problems.push(Problem::of_file(ProblemKind::BrokenManifest, name, cause));
            } else if name.extension() == "json" {
                self.collection.json_files.push(self.path_of(name));
            }
        }
        for inside in deeper.chunk_by(|a, b| a.parts().nth(depth) == b.parts().nth(depth)) {
            if self.is_one_book(inside, depth + 1) {
                let folder = Name::from_parts(inside[0].parts().take(depth + 1));
                self.collection.books.push(self.path_of(&folder));
                self.book_folders.push(folder);
            } else {
                self.gather(inside, depth + 1);
            }
        }
    }
}

/// A folder's own files, and those in its subfolders. Natural order has them one after the other.
fn split_own<'a, 'b>(names: &'a [&'b Name], depth: usize) -> (&'a [&'b Name], &'a [&'b Name]) {
    names.split_at(names.partition_point(|name| name.folders().count() == depth))
}

/// The pictures among one folder's files that are neither its poster nor the cover of an archive beside them.
pub fn pages_among<'a>(own: &[&'a Name]) -> Vec<&'a Name> {
    let archives = own.iter().filter(|name| container::has_extension(name));
    let file_name = |name: &Name| String::from_utf8_lossy(name.file_name()).into_owned();
    let titles: HashSet<_> = archives.flat_map(|name| [container::title(name), file_name(name)]).collect();
    let is_cover = |name: &Name| {
        let stem = name.stem_and_extension().0;
        let word: String = stem.chars().take_while(char::is_ascii_alphabetic).collect();
        POSTERS.contains(&word.to_lowercase().as_str()) || titles.contains(&*stem)
    };
    let is_shown = |name: &Name| is_picture(name) && !name.file_name().starts_with(b".");
    own.iter().copied().filter(|name| is_shown(name) && !is_cover(name)).collect()
}
