//! A file's or folder's name as words and numbers, with what stood in brackets put aside.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each of these is a word by itself, since Chinese, Japanese and Korean put no space around a number.
const COUNTERS: &str = "第巻卷册冊話话章回권화";
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('【', '】')];

/// A word, a number or a sign, and where it lies in its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: Kind,
    /// Whether a space, or the start of the text, comes before it.
    pub is_apart: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    Sign,
}

/// A name without its brackets, and what each of them held.
pub struct Cleaned {
    pub text: String,
    pub notes: Vec<String>,
    /// How many of the notes came before any text.
    pub leading_notes: usize,
}

impl Token<'_> {
    pub fn is_one_of(self, words: &str) -> bool {
        let lower = self.text.to_lowercase();
        words.split(' ').any(|word| word == lower)
    }
}

/// Underscores, and dots in a name that has no spaces, stand for spaces.
fn with_spaces(name: &str) -> String {
    // Composing only what is wide leaves `½` and `™` in a title as they are.
    let narrow = |it: char| {
        if ('\u{FF01}'..='\u{FFEF}').contains(&it) || it == '\u{3000}' { it.nfkc().collect() } else { it.to_string() }
    };
    let name: Vec<char> = name.chars().map(narrow).collect::<String>().replace('_', " ").nfc().collect();
    let is_dotted = !name.contains(&' ') && name.iter().filter(|&&it| it == '.').count() >= 2;
    let is_digit = |index: usize| name.get(index).is_some_and(char::is_ascii_digit);
    let is_decimal_point =
        |index: usize| is_digit(index.wrapping_sub(1)) && is_digit(index + 1) && !is_digit(index + 2);
    let spaced =
        |(index, &it): (usize, &char)| if is_dotted && it == '.' && !is_decimal_point(index) { ' ' } else { it };
    name.iter().enumerate().map(spaced).collect()
}

pub fn clean(name: &str) -> Cleaned {
    let mut cleaned = Cleaned { text: String::new(), notes: Vec::new(), leading_notes: 0 };
    let mut closers = Vec::new();
    for character in with_spaces(name).chars() {
        if let Some(&(_, closer)) = BRACKETS.iter().find(|(opener, _)| *opener == character) {
            if closers.is_empty() {
                cleaned.notes.push(String::new());
                cleaned.leading_notes += usize::from(cleaned.text.trim().is_empty());
                cleaned.text.push(' ');
            }
            closers.push(closer);
        } else if closers.pop_if(|closer| *closer == character).is_none() {
            let note = cleaned.notes.last_mut().filter(|_| !closers.is_empty());
            note.unwrap_or(&mut cleaned.text).push(character);
        }
    }
    cleaned.text = cleaned.text.split_whitespace().collect::<Vec<_>>().join(" ");
    cleaned
}

pub fn split(text: &str) -> Vec<Token<'_>> {
    let is_letter = |it: char| (it.is_alphabetic() || is_combining_mark(it)) && !COUNTERS.contains(it);
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = if first.is_ascii_digit() {
            let whole = digits(rest);
            let decimals = rest[whole..].strip_prefix('.').map_or(0, digits);
            (Kind::Number, if (1..=2).contains(&decimals) { whole + 1 + decimals } else { whole })
        } else if is_letter(first) {
            (Kind::Word, rest.find(|it| !is_letter(it)).unwrap_or(rest.len()))
        } else {
            (if COUNTERS.contains(first) { Kind::Word } else { Kind::Sign }, first.len_utf8())
        };
        if first != ' ' {
            tokens.push(Token {
                text: &rest[..length],
                start,
                kind,
                is_apart: start == 0 || text[..start].ends_with(' '),
            });
        }
        start += length;
    }
    tokens
}
