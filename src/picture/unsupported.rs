//! Picture formats that Riffle knows of but cannot decode. Such a file keeps its place in a book, and is named for
//! what it is.

/// Most such files pass for a TIFF of their own preview.
pub const CAMERA_RAW: &str = "camera raw";

struct Unsupported {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Any one of these, each with its offset in the file.
    magic: &'static [(usize, &'static [u8])],
}

#[rustfmt::skip]
const FORMATS: [Unsupported; 12] = [
    Unsupported { name: "JPM or HTJ2K", extensions: &["jpm", "jph"], magic: &[] },
    Unsupported { name: "HEIC", extensions: &["heic", "heif", "hif"], magic: &[(4, b"ftyphei"), (4, b"ftyphev"), (4, b"ftypmif1")] },
    Unsupported { name: "DDS", extensions: &["dds"], magic: &[(0, b"DDS |")] },
    Unsupported { name: "JBIG2", extensions: &["jb2", "jbig2"], magic: &[(0, b"\x97JB2\r\n")] },
    Unsupported { name: "JPEG XR", extensions: &["jxr", "wdp", "hdp"], magic: &[(0, b"II\xBC\x01")] },
    Unsupported { name: "PCX", extensions: &["pcx", "dcx"], magic: &[] },
    Unsupported { name: "QOI", extensions: &["qoi"], magic: &[(0, b"qoif")] },
    Unsupported { name: "OpenEXR", extensions: &["exr"], magic: &[(0, b"\x76\x2F\x31\x01")] },
    Unsupported { name: "Photoshop", extensions: &["psd", "psb"], magic: &[(0, b"8BPS")] },
    Unsupported { name: "GIMP", extensions: &["xcf"], magic: &[(0, b"gimp xcf")] },
    Unsupported { name: "SVG", extensions: &["svg", "svgz"], magic: &[] },
    Unsupported { name: CAMERA_RAW, extensions: &["dng", "cr2", "cr3", "nef", "arw", "orf", "raf", "rw2", "pef"], magic: &[] },
];

/// The name of the format that a lower-case extension claims.
pub fn by_extension(extension: &str) -> Option<&'static str> {
    FORMATS.iter().find(|format| format.extensions.contains(&extension)).map(|format| format.name)
}

/// The name of the format of a file that starts with these bytes.
pub fn by_content(start: &[u8]) -> Option<&'static str> {
    let has = |&(offset, magic): &(usize, &[u8])| start.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    FORMATS.iter().find(|format| format.magic.iter().any(has)).map(|format| format.name)
}
