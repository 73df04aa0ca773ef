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
}

impl Format {
    pub const ALL: [Self; 8] =
        [Self::Jpeg, Self::Png, Self::WebP, Self::Gif, Self::Bmp, Self::Tiff, Self::Avif, Self::JpegXl];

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
        }
    }
}
