//! Finding words, whatever their case and accents, and across line breaks.
//!
//! Both the page and the query are reduced to their letters. A match of those counts if the gaps between them agree too.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::fold::plain_letters;
use super::{PageText, is_unspaced};

/// What parts a letter from the one before it.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    None,
    /// A hyphen or an apostrophe, which people type, leave out, or type a space for.
    Optional,
    Space,
}

/// A text's letters. The lists have an item for each byte of them.
#[derive(Default)]
struct Letters {
    letters: String,
    gaps: Vec<Gap>,
    /// Where the character starts that it came from.
    sources: Vec<u32>,
}

/// Accents, Hebrew's points and Arabic's vowels. Other marks make another letter.
fn is_accent(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5BD}' | '\u{5BF}'..='\u{5C7}' | '\u{640}' | '\u{64B}'..='\u{65F}' | '\u{670}')
}

impl Letters {
    fn of(text: &str) -> Self {
        let mut folded = Self::default();
        let mut gap = Gap::None;
        for (source, character) in text.char_indices() {
            match character {
                'a'..='z' | 'A'..='Z' | '0'..='9' => folded.push(character.to_ascii_lowercase(), source, &mut gap),
                '-' | '\u{AD}' | '\u{2010}' | '\u{2011}' | '¬' | '\'' | '’' if gap == Gap::None => {
                    gap = Gap::Optional
                }
                '\n' if gap == Gap::Optional => {}
                '$' | '%' | '+' | '#' | '&' | '@' | '=' | '€' | '£' | '§' => {
                    folded.push(character, source, &mut gap)
                }
                // Taken apart, one syllable would match the start of another.
                '가'..='힣' => folded.push(character, source, &mut gap),
                _ if character.is_ascii() => gap = Gap::Space,
                _ => {
                    for part in character.nfkd().filter(|&part| !is_accent(part)).flat_map(char::to_lowercase) {
                        match part.is_alphanumeric() || is_combining_mark(part) {
                            true => plain_letters(part, |letter| folded.push(letter, source, &mut gap)),
                            false => gap = Gap::Space,
                        }
                    }
                }
            }
        }
        folded
    }

    fn push(&mut self, letter: char, source: usize, gap: &mut Gap) {
        // Korean has spaces, but breaks its lines anywhere.
        let breaks_anywhere = |it: char| is_unspaced(it) || matches!(it, '가'..='힣' | '\u{E00}'..='\u{E7F}');
        let is_optional = breaks_anywhere(letter) || self.letters.ends_with(breaks_anywhere);
        self.letters.push(letter);
        self.gaps.push(if is_optional { Gap::Optional } else { *gap });
        self.gaps.resize(self.letters.len(), Gap::None);
        self.sources.resize(self.letters.len(), source as u32);
        *gap = Gap::None;
    }
}

/// Words to look for.
pub struct Query(Letters);

impl Query {
    /// `None` if there is nothing in it to look for.
    pub fn new(words: &str) -> Option<Self> {
        Some(Self(Letters::of(words))).filter(|query| !query.0.letters.is_empty())
    }

    /// The stretches of the page that match.
    pub fn find_in(&self, page: &PageText) -> Vec<Range<usize>> {
        let text = Letters::of(&page.text);
        let agree = |(a, b): (&Gap, &Gap)| a == b || *a == Gap::Optional || *b == Gap::Optional;
        let mut hits = Vec::new();
        let mut from = 0;
        while let Some(start) = text.letters[from..].find(&self.0.letters).map(|at| from + at) {
            let end = start + self.0.letters.len();
            let is_hit = text.gaps[start + 1..end].iter().zip(&self.0.gaps[1..]).all(agree)
                && !text.letters[end..].starts_with(['\u{3099}', '\u{309A}']);
            if is_hit {
                hits.push(
                    text.sources[start] as usize..page.text.ceil_char_boundary(text.sources[end - 1] as usize + 1),
                );
            }
            from = if is_hit { end } else { text.letters.ceil_char_boundary(start + 1) };
        }
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, query: &str) -> Vec<String> {
        let page = PageText { text: text.into(), ..PageText::default() };
        Query::new(query).unwrap().find_in(&page).into_iter().map(|hit| text[hit].into()).collect()
    }

    #[test]
    fn case_accents_hyphens_and_line_breaks_make_no_difference() {
        for (text, query, hit) in [
            ("Le HÉRON gris", "heron", "HÉRON"),
            ("the old\nmill", "Old  Mill", "old\nmill"),
            ("a king-\nfisher", "kingfisher", "king-\nfisher"),
            ("well-known", "well known", "well-known"),
            ("don’t", "don't", "don’t"),
            ("Straße", "strasse", "Straße"),
            ("これは日\n本語です", "日本語", "日\n本語"),
            ("שָׁלוֹם", "שלום", "שָׁלוֹם"),
        ] {
            assert_eq!(found(text, query), [hit], "{query}");
        }
    }

    #[test]
    fn other_words_do_not_match() {
        for (text, query) in
            [("the rapist", "therapist"), ("notable", "no table"), ("がき", "か"), ("한국", "하"), ("C code", "C++")]
        {
            assert_eq!(found(text, query), [""; 0], "{query}");
        }
        assert!(Query::new(" .! ").is_none());
    }
}
