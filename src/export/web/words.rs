//! A book's words as the player searches them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::export::packed_page::PackedPage;
use crate::geometry::Rect;
use crate::text::fold;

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
    pub fn of(packed: &PackedPage<'_>) -> Self {
        let mut page = Self::default();
        for line in packed.text.lines() {
            for (word, rect, _) in line.words {
                page.push(word.replace('\u{AD}', "-"), rect);
            }
            if let Some(last) = page.words.last_mut() {
                last.push('\n');
            }
        }
        for panel in packed.panels() {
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
