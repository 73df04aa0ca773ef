//! A page's name within its book.

use std::borrow::Cow;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// Everything but RFC 3986's unreserved characters and the separator.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// What operating systems, file servers and other programs leave among people's files, in lower case.
#[rustfmt::skip]
const CLUTTER: [&str; 36] = [
    "__macosx", "@eadir", "$recycle.bin", "system volume information", "thumbs.db", "desktop.ini", ".ds_store",
    ".directory", ".nomedia", ".appledouble", ".spotlight-v100", ".fseventsd", ".temporaryitems", ".git", ".hg", ".svn",
    ".cache", ".thumbnails", ".thumbs", ".@__thumb", ".picasaoriginals", ".yacreaderlibrary", ".stfolder",
    ".stversions", ".sync", ".snapshot", ".snapshots", ".zfs",
    "#recycle", "@recycle", ".recycle", "#snapshot", "@recently-snapshot", "network trash folder", "recycler", "lost+found",
];
/// The same, for names that go on with something else.
const CLUTTER_PREFIXES: [&str; 3] = ["._", ".trash", ".pending-"];
/// The folders in the `cache` that ScanTailor keeps among its pages.
const SCANTAILOR_CACHES: [&str; 6] =
    ["thumbs", "speckles", "automask", "foreground", "background", "original_background"];

/// A relative path with `/` between its parts. Bytes, because file names need not be UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name {
    path: Vec<u8>,
    /// Which image of a multi-page file, from 0.
    pub frame: u32,
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

impl Name {
    pub fn from_parts<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut kept: Vec<&[u8]> = Vec::new();
        for part in parts {
            match part {
                b"" | b"." => {}
                b".." if kept.last().is_some_and(|last| *last != b"..") => drop(kept.pop()),
                part => kept.push(part),
            }
        }
        Self { path: kept.join(&b'/'), frame: 0 }
    }

    pub fn from_path(relative: &Path) -> Self {
        Self::from_parts(relative.iter().map(|part| part.as_encoded_bytes()))
    }

    /// The last part of any path.
    pub fn of_file(path: &Path) -> Self {
        Self::from_path(path.file_name().unwrap_or_default().as_ref())
    }

    /// The name of an archive's entry, which can neither be absolute nor climb out of the archive.
    pub fn from_entry(raw: &[u8]) -> Self {
        // In Shift JIS, GBK and Big5 the backslash's byte is also the second half of many characters.
        let is_unicode = str::from_utf8(raw).is_ok();
        let mut path = raw.to_vec();
        let mut after_lead_byte = false;
        for byte in &mut path {
            if *byte == b'\\' && !after_lead_byte {
                *byte = b'/';
            }
            after_lead_byte = !is_unicode && !after_lead_byte && *byte > 0x80;
        }
        Self::from_parts(path.split(|&byte| byte == b'/').filter(|part| *part != b".."))
    }

    /// The file that a relative URL names, or `None` for an absolute one.
    pub fn from_href(href: &str) -> Option<Self> {
        let (path, fragment) = href.split_once('#').unwrap_or((href, ""));
        let has_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || path.starts_with(['/', '\\']) {
            return None;
        }
        let bytes: Vec<u8> = percent_decode_str(&path.replace('\\', "/")).collect();
        let page = fragment
            .split('&')
            .find_map(|pair| pair.strip_prefix("page="))
            .and_then(|number| number.parse::<u32>().ok());
        Some(Self::from_parts(bytes.split(|&byte| byte == b'/')).with_frame(page.unwrap_or(1).saturating_sub(1)))
    }

    pub fn href(&self) -> String {
        let path = percent_encode(&self.path, ESCAPED);
        match self.frame {
            0 => path.to_string(),
            frame => format!("{path}#page={}", frame + 1),
        }
    }

    /// `None` for a name that would leave `folder` behind, as a drive's or a server's does on Windows.
    pub fn path_in(&self, folder: &Path) -> Option<PathBuf> {
        let path = path_from_bytes(&self.path);
        let is_relative = !path.components().any(|part| matches!(part, Component::Prefix(_) | Component::RootDir));
        is_relative.then(|| folder.join(path))
    }

    pub fn with_frame(self, frame: u32) -> Self {
        Self { frame, ..self }
    }

    /// `other`, taken as relative to the folder that this names.
    pub fn join(&self, other: &Self) -> Self {
        Self::from_parts(self.parts().chain(other.parts())).with_frame(other.frame)
    }

    /// The inverse of [`Self::join`], for a name that lies in `folder`.
    pub fn within(&self, folder: &Self) -> Option<Self> {
        let mut parts = self.parts();
        let is_inside = folder.parts().all(|part| parts.next() == Some(part));
        is_inside.then(|| Self::from_parts(parts).with_frame(self.frame))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.path
    }

    pub fn is_unicode(&self) -> bool {
        str::from_utf8(&self.path).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty()
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.path.split(|&byte| byte == b'/').filter(|part| !part.is_empty())
    }

    pub fn folders(&self) -> impl Iterator<Item = &[u8]> {
        let mut parts = self.parts();
        parts.next_back();
        parts
    }

    pub fn folder(&self) -> Self {
        Self::from_parts(self.folders())
    }

    pub fn file_name(&self) -> &[u8] {
        self.parts().next_back().unwrap_or_default()
    }

    /// The file name before and after its last dot.
    pub fn stem_and_extension(&self) -> (Cow<'_, str>, String) {
        let name = self.file_name();
        let dot = name.iter().rposition(|&byte| byte == b'.').unwrap_or(name.len());
        let extension = name.get(dot + 1..).unwrap_or_default();
        (String::from_utf8_lossy(&name[..dot]), String::from_utf8_lossy(extension).to_lowercase())
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.stem_and_extension().1
    }

    /// Whether it is, or lies in, something that a program left and no person would miss.
    pub fn is_clutter(&self) -> bool {
        let is = |name: &str, part: &[u8]| part.eq_ignore_ascii_case(name.as_bytes());
        let is_cache = |(outer, inner)| is("cache", outer) && SCANTAILOR_CACHES.iter().any(|name| is(name, inner));
        let is_leftover = |part: &[u8]| {
            let starts_with = |prefix: &&str| part.get(..prefix.len()).is_some_and(|start| is(prefix, start));
            CLUTTER.iter().any(|name| is(name, part)) || CLUTTER_PREFIXES.iter().any(starts_with)
        };
        self.parts().any(is_leftover) || self.parts().zip(self.parts().skip(1)).any(is_cache)
    }

    /// Whether a leading dot hides it or its folder. In `...And Then` and `.hack Vol 1/`, the dot is part of a title.
    pub fn is_hidden(&self) -> bool {
        let has_dot = |part: &[u8]| part.starts_with(b".") && !part.starts_with(b"..");
        has_dot(self.file_name()) || self.folders().any(|folder| has_dot(folder) && !folder.contains(&b' '))
    }

    /// Whether it lies in `folder`, at any depth.
    pub fn is_in(&self, folder: &Self) -> bool {
        folder.is_empty() || self.path.strip_prefix(&folder.path[..]).is_some_and(|rest| rest.starts_with(b"/"))
    }

    /// The name without its extension, which is the same for a page and its rescan in another format.
    pub fn without_extension(&self) -> Self {
        let name = self.file_name();
        let extension = name.iter().rev().position(|&byte| byte == b'.').map_or(0, |length| length + 1);
        Self { path: self.path[..self.path.len() - extension].into(), frame: self.frame }
    }
}

impl From<&str> for Name {
    fn from(path: &str) -> Self {
        Self::from_parts(path.split('/').map(str::as_bytes))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", String::from_utf8_lossy(&self.path))?;
        match self.frame {
            0 => Ok(()),
            frame => write!(f, " (image {})", frame + 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_entry_name_stays_inside_its_archive() {
        for (raw, name) in [
            (&b"a\\b.png"[..], "a/b.png"),
            (b"./a//b.png", "a/b.png"),
            (b"../../etc/x.png", "etc/x.png"),
            (b"/x.png", "x.png"),
        ] {
            assert_eq!(Name::from_entry(raw), name.into());
        }
        // The first character of this Shift JIS name ends in the backslash's byte.
        assert_eq!(Name::from_entry(b"\x95\x5C\x8E\x86\\1.png").href(), "%95%5C%8E%86/1.png");
    }

    #[test]
    fn a_dot_hides_a_name_unless_it_starts_a_title_and_only_known_leftovers_are_clutter() {
        let kind = |name: &str| (Name::from(name).is_clutter(), Name::from(name).is_hidden());
        assert_eq!(["...And Then/1.jpg", ".hack Vol 1/1.jpg", "a/...1.jpg"].map(kind), [(false, false); 3]);
        assert_eq!([".hack/1.jpg", "a/.1 b.jpg"].map(kind), [(false, true); 2]);
        assert!(["a/._1.jpg", ".Trash-1000/1.jpg", "__MACOSX/1.jpg", "THUMBS.DB"].map(kind).iter().all(|kind| kind.0));
    }

    proptest! {
        #![proptest_config(crate::testing::cases(256))]

        #[test]
        fn any_name_survives_its_href(raw: Vec<u8>, frame in 0..3_u32) {
            let name = Name::from_entry(&raw).with_frame(frame);
            prop_assert_eq!(Name::from_href(&name.href()), Some(name));
        }
    }
}
