//! Putting words, as they come in reading order, into a page's text.

use std::borrow::Cow;

use glam::Vec2;
use unicode_normalization::UnicodeNormalization;

use super::{Flow, PageText, Word, is_right_to_left, is_unspaced};
use crate::geometry::Rect;

/// What is to stand before the next word.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    Space,
    Line,
    Paragraph,
}

/// A page's text, while it is made.
pub struct Builder {
    page: PageText,
    /// Where the page lies, in the units that the words' boxes are given in.
    sheet: Rect,
    gap: Gap,
}

/// Without control characters, with ligatures as their letters, and with accents on theirs.
fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let mut letters = String::new();
    for character in text.chars() {
        match character {
            _ if character.is_whitespace() => letters.push(' '),
            '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {}
            _ if character.is_control() => {}
            '\u{2F00}'..='\u{2FDF}' | '\u{FB00}'..='\u{FDFF}' | '\u{FE10}'..='\u{FEFE}' => {
                letters.extend(character.nfkc())
            }
            _ => letters.push(character),
        }
    }
    letters.nfc().collect::<String>().into()
}

impl Builder {
    pub fn new(sheet: Rect) -> Self {
        Self { page: PageText::default(), sheet, gap: Gap::default() }
    }

    /// Goes on after a page's words, with boxes in fractions.
    pub fn after(page: PageText) -> Self {
        Self { page, sheet: Rect::UNIT, gap: Gap::Paragraph }
    }

    /// Adds a paragraph of which only the place of the whole is known.
    pub fn push_paragraph(&mut self, text: &str, rect: Rect) {
        let first = self.page.words.len();
        self.push(text, rect, Flow::Right);
        self.page.words[first..].iter_mut().for_each(|word| word.rect = rect);
        self.end_paragraph();
    }

    pub fn end_line(&mut self) {
        if self.gap < Gap::Line {
            self.gap = Gap::Line;
        }
    }

    pub fn end_paragraph(&mut self) {
        self.gap = Gap::Paragraph;
    }

    /// Adds a word, or several that share the box evenly. `flow` is that of a script which runs left to right.
    pub fn push(&mut self, text: &str, rect: Rect, flow: Flow) {
        let text = plain(text);
        let text = text.trim();
        let rect = self.sheet.fractions_of(rect);
        let rect = if rect.min.is_finite() && rect.max.is_finite() { rect } else { Rect::default() };
        let rect = Rect {
            min: rect.min.min(rect.max).clamp(Vec2::ZERO, Vec2::ONE),
            max: rect.max.max(rect.min).clamp(Vec2::ZERO, Vec2::ONE),
        };
        let flow = if flow == Flow::Right && text.chars().any(is_right_to_left) { Flow::Left } else { flow };
        let count = text.chars().count() as f32;
        let mut start = (0, 0.0);
        let mut characters = text.char_indices().zip(1..).peekable();
        while let Some(((at, character), taken)) = characters.next() {
            let end = (at + character.len_utf8(), taken as f32 / count);
            let ends_word =
                |&((_, next), _): &((usize, char), u32)| next == ' ' || is_unspaced(next) || is_unspaced(character);
            if character == ' ' {
                start = end;
            } else if characters.peek().is_none_or(ends_word) {
                let is_joined = start.0 > 0 && !text[..start.0].ends_with(' ');
                self.push_word(&text[start.0..end.0], flow.part(rect, start.1, end.1), flow, is_joined);
                start = end;
            }
        }
    }

    /// Adds a word that follows the last one without a space.
    pub(super) fn push_joined(&mut self, text: &str, rect: Rect, flow: Flow) {
        let before = self.page.words.len();
        self.push(text, rect, flow);
        let Some(space) =
            self.page.words.get(before).filter(|_| self.page.gap_before(before) == " ").map(|it| it.bytes.start - 1)
        else {
            return;
        };
        self.page.text.remove(space);
        for word in &mut self.page.words[before..] {
            word.bytes = word.bytes.start - 1..word.bytes.end - 1;
        }
    }

    fn push_word(&mut self, word: &str, rect: Rect, flow: Flow, is_joined: bool) {
        let text = &mut self.page.text;
        text.push_str(match std::mem::take(&mut self.gap) {
            _ if text.is_empty() || is_joined => "",
            Gap::Space if text.ends_with(is_unspaced) && word.starts_with(is_unspaced) => "",
            Gap::Space => " ",
            Gap::Line => "\n",
            Gap::Paragraph => "\n\n",
        });
        self.page.words.push(Word { bytes: text.len()..text.len() + word.len(), rect, flow });
        text.push_str(word);
    }

    pub fn finish(self) -> PageText {
        self.page
    }
}
