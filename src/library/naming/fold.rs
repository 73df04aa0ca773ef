//! Text as it is compared: without case, accents or width, and with one kind of kana.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// From the first katakana to the first hiragana.
const KANA_DISTANCE: u32 = 'ァ' as u32 - 'ぁ' as u32;

/// Letters, digits and single spaces. An apostrophe or a hyphen leaves no gap, so `spiderman` finds `Spider-Man`.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.nfkd().filter(|&it| !is_combining_mark(it)).flat_map(char::to_lowercase) {
        match character {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            'ァ'..='ヶ' => folded.extend(char::from_u32(character as u32 - KANA_DISTANCE)),
            '\'' | '’' | '-' => {}
            _ if character.is_alphanumeric() => folded.push(character),
            _ if folded.is_empty() || folded.ends_with(' ') => {}
            _ => folded.push(' '),
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// What is the same for all spellings of one name.
pub fn key(name: &str) -> String {
    fold(name).replace(' ', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_width_and_kana_make_no_difference() {
        let pairs =
            [("HÉRON", "he\u{301}ron"), ("Straße", "STRASSE"), ("ﾍﾞﾙｾﾙｸ", "べるせるく"), ("ＡＫＩＲＡ ２", "akira: 2")];
        for (one, other) in pairs {
            assert_eq!(fold(one), fold(other));
        }
        assert_eq!(fold(" Spider-Man's (鳥の眼) "), "spidermans 鳥の眼");
    }
}
