//! Text as it is compared: without case, accents or width, and with one kind of kana.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::fold::plain_letters;

/// Letters, digits and single spaces. An apostrophe or a hyphen leaves no gap, so `spiderman` finds `Spider-Man`.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.nfkd().filter(|&it| !is_combining_mark(it)).flat_map(char::to_lowercase) {
        match character {
            '\'' | '’' | '-' => {}
            _ if character.is_alphanumeric() => plain_letters(character, |letter| folded.push(letter)),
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
