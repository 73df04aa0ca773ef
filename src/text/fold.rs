//! Letters as they are compared.

/// From the first katakana to the first hiragana.
const KANA_DISTANCE: u32 = 'ァ' as u32 - 'ぁ' as u32;

/// Gives a lower-case letter as people type it who lack its key, where no decomposition does. Katakana become hiragana.
pub fn plain_letters(letter: char, mut push: impl FnMut(char)) {
    match letter {
        'ß' => "ss".chars().for_each(push),
        'æ' => "ae".chars().for_each(push),
        'œ' => "oe".chars().for_each(push),
        'ø' => push('o'),
        'ł' => push('l'),
        'đ' | 'ð' => push('d'),
        'ı' => push('i'),
        'ς' => push('σ'),
        'ァ'..='ヶ' => push(char::from_u32(letter as u32 - KANA_DISTANCE).unwrap_or(letter)),
        _ => push(letter),
    }
}
