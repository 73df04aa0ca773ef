//! A PDF's text strings.

/// What PDFDocEncoding has from 0x80 on, where it differs from Latin-1.
const FROM_0X80: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";

/// UTF-16 or UTF-8 behind a byte order mark, or else PDFDocEncoding.
pub fn text(bytes: &[u8]) -> String {
    let character = |&byte: &u8| byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into()));
    let text: String = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into(),
        None => bytes.iter().map(|byte| character(byte).unwrap_or(char::from(*byte))).collect(),
    };
    text.trim_matches(|it: char| it == '\0' || it.is_whitespace()).into()
}
