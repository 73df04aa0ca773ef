//! The picture formats, and how each is recognised.

/// A picture format that Riffle decodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Gif,
    Bmp,
    Tiff,
    Avif,
    JpegXl,
    Jpeg2000,
    Pnm,
    Tga,
}

impl Format {
    pub const ALL: [Self; 11] = [
        Self::Jpeg,
        Self::Png,
        Self::WebP,
        Self::Gif,
        Self::Bmp,
        Self::Tiff,
        Self::Avif,
        Self::JpegXl,
        Self::Jpeg2000,
        Self::Pnm,
        Self::Tga,
    ];

    /// The format of a file that starts with these bytes. Names lie, so this alone picks the decoder.
    pub fn sniff(start: &[u8]) -> Option<Self> {
        let has = |offset: usize, magic: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(magic));
        let has_avif_brand = || (8..64).step_by(4).any(|offset| has(offset, b"avif") || has(offset, b"avis"));
        Self::ALL.into_iter().find(|format| match format {
            Self::Jpeg => has(0, b"\xFF\xD8\xFF"),
            Self::Png => has(0, b"\x89PNG"),
            Self::WebP => has(0, b"RIFF") && has(8, b"WEBP"),
            Self::Gif => has(0, b"GIF8"),
            Self::Bmp => has(0, b"BM") && has(15, b"\0\0\0"),
            Self::Tiff => [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| has(0, *magic)),
            Self::Avif => has(4, b"ftyp") && has_avif_brand(),
            Self::JpegXl => has(0, b"\xFF\x0A") || has(4, b"JXL \r\n\x87\n"),
            Self::Jpeg2000 => has(4, b"jP  \r\n") || has(0, b"\xFF\x4F\xFF\x51"),
            Self::Pnm => is_pnm(start),
            Self::Tga => is_tga(start),
        })
    }

    /// The format that a lower-case extension claims.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extensions().contains(&extension))
    }

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Jpeg => &["jpg", "jpeg", "jpe", "jfif"],
            Self::Png => &["png", "apng"],
            Self::WebP => &["webp"],
            Self::Gif => &["gif"],
            Self::Bmp => &["bmp"],
            Self::Tiff => &["tif", "tiff"],
            Self::Avif => &["avif", "avifs"],
            Self::JpegXl => &["jxl"],
            Self::Jpeg2000 => &["jp2", "j2k", "j2c", "jpc", "jpf", "jpx"],
            Self::Pnm => &["pnm", "pbm", "pgm", "ppm", "pam"],
            Self::Tga => &["tga"],
        }
    }

    /// The name of a format in which people keep a page's original beside the copy that they read.
    pub fn name_as_original(self) -> Option<&'static str> {
        match self {
            Self::Jpeg2000 => Some("JPEG 2000"),
            Self::Pnm => Some("PNM"),
            Self::Tga => Some("TGA"),
            _ => None,
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
            Self::WebP => "image/webp",
            Self::Gif => "image/gif",
            Self::Bmp => "image/bmp",
            Self::Tiff => "image/tiff",
            Self::Avif => "image/avif",
            Self::JpegXl => "image/jxl",
            Self::Jpeg2000 => "image/jp2",
            Self::Pnm => "image/x-portable-anymap",
            Self::Tga => "image/x-tga",
        }
    }
}

/// A text may start with `P1` too, but does not go on with a size, a comment or a field.
fn is_pnm(start: &[u8]) -> bool {
    let [b'P', kind @ b'1'..=b'7', space, rest @ ..] = start else { return false };
    let goes_on = |next: &u8| next.is_ascii_digit() || *next == b'#' || *kind == b'7' && next.is_ascii_uppercase();
    space.is_ascii_whitespace() && rest.trim_ascii_start().first().is_some_and(goes_on)
}

/// TGA has no magic number, but few other files start with a header that makes sense as one.
fn is_tga(start: &[u8]) -> bool {
    let Some(header) = start.first_chunk::<18>() else { return false };
    let has_sound_colours = match (header[1], header[2] & !8) {
        (0, 2 | 3) => header[3..7] == [0; 4],
        (1, 1) => matches!(header[7], 15 | 16 | 24 | 32),
        _ => false,
    };
    let has_size = header[12..14] != [0; 2] && header[14..16] != [0; 2];
    has_sound_colours && has_size && matches!(header[16], 8 | 15 | 16 | 24 | 32) && header[17] < 0x40
}
