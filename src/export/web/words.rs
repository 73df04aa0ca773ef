//! A book's words as the player searches them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::export::sheet::Sheet;
use crate::geometry::Rect;
use crate::text::{PageText, fold};

/// Boxes are whole multiples of the inverse of this share of the page.
const BOX_SCALE: f32 = 1000.0;

/// The words of one page. Mirrors `PageWords` in `web/types.d.ts`.
#[derive(Default, serde::Serialize)]
pub struct PageWords {
    /// Each with the space or line break that follows it.
    words: Vec<String>,
    /// The left, top, width and height of each word.
    boxes: Vec<i32>,
}

impl PageWords {
    /// What is printed on the page, and what its panels are said to say.
    pub fn of(sheet: &Sheet<'_>) -> Self {
        let mut page = Self::default();
        let mut start = 0;
        let mut word = String::new();
        let mut characters = characters(&sheet.text).peekable();
        while let Some((bytes, character)) = characters.next() {
            word.push(character);
            let is_before_word = characters.peek().is_none_or(|(_, next)| !next.is_whitespace());
            if characters.peek().is_none() || character.is_whitespace() && is_before_word {
                let rect = sheet.text.rects(start..bytes.end).into_iter().reduce(Rect::union);
                page.push(std::mem::take(&mut word), rect.unwrap_or_default());
                start = bytes.end;
            }
        }
        for panel in sheet.page.panels() {
            for (text, rect) in panel.words() {
                page.push(format!("\n{text}"), rect);
            }
        }
        page
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn push(&mut self, word: String, rect: Rect) {
        let sides = [rect.min.x, rect.min.y, rect.size().x, rect.size().y];
        self.words.push(word);
        self.boxes.extend(sides.map(|side| (side * BOX_SCALE).round() as i32));
    }
}

/// Each character that is seen, with its stretch of the text.
fn characters(text: &PageText) -> impl Iterator<Item = (Range<usize>, char)> {
    text.whole().filter_map(|start| {
        let mut stretches = (1..=4).map(|length| start..start + length);
        stretches.find_map(|bytes| Some((bytes.clone(), text.quote(bytes).chars().next()?)))
    })
}

/// Mirrors `WordsData` in `web/types.d.ts`.
pub fn data<'a>(pages: impl Iterator<Item = &'a PageWords>) -> Value {
    let mut plain_letters = BTreeMap::new();
    for letter in '\0'..='\u{FFFF}' {
        let mut plain = String::new();
        fold::plain_letters(letter, |character| plain.push(character));
        if !plain.chars().eq([letter]) {
            plain_letters.insert(letter, plain);
        }
    }
    json!({ "pages": pages.collect::<Vec<_>>(), "boxScale": BOX_SCALE, "plainLetters": plain_letters })
}
