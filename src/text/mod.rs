//! A page's words with their boxes, in reading order, whatever they came from.
//!
//! A PDF gives glyphs, which `assemble` makes into words and lines. The other sources give words or lines already.

pub mod assemble;
mod builder;
mod find;
pub mod fold;
mod mend;
pub mod mokuro;
pub mod ocr;
mod order;

use std::ops::Range;

use glam::Vec2;

use crate::book::Name;
use crate::geometry::Rect;
pub use builder::Builder;
pub use find::Query;

/// How many characters stand before a hit in its context, at most, and how many after it.
const CONTEXT_CHARACTERS: [usize; 2] = [24, 56];

/// What can be read and followed on a page. Rectangles are fractions of the upright page, before any trimming.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageText {
    /// The words, with a space, a line break, an empty line or nothing between two of them.
    text: String,
    words: Vec<Word>,
    pub links: Vec<Link>,
}

/// One word or, in a script without spaces, one character.
#[derive(Clone, Debug, PartialEq)]
struct Word {
    bytes: Range<usize>,
    rect: Rect,
    flow: Flow,
}

/// The way that a word's characters follow one another on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Right,
    Down,
    Left,
    Up,
}

/// A part of the page that leads somewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub rect: Rect,
    pub target: Target,
}

/// Where a link leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Named from the folder of the link's own page, with how far down it.
    Page(Name, f32),
    /// As the book gives it, which may be anything.
    Address(String),
}

/// How much text one click takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Word,
    Line,
    Paragraph,
}

impl Flow {
    fn is_vertical(self) -> bool {
        matches!(self, Self::Down | Self::Up)
    }

    /// The stretch of a word's box between these shares of its length.
    fn part(self, rect: Rect, from: f32, to: f32) -> Rect {
        let (from, to) = if matches!(self, Self::Left | Self::Up) { (1.0 - to, 1.0 - from) } else { (from, to) };
        rect.part(match self.is_vertical() {
            true => Rect { min: Vec2::new(0.0, from), max: Vec2::new(1.0, to) },
            false => Rect { min: Vec2::new(from, 0.0), max: Vec2::new(to, 1.0) },
        })
    }
}

/// Whether a character is of Chinese or Japanese, which have no spaces.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{30FF}' | '\u{31F0}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FE10}'..='\u{FE4F}' | '\u{FF00}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

pub fn is_right_to_left(character: char) -> bool {
    use unicode_bidi::BidiClass::{AL, R};
    character >= '\u{590}' && matches!(unicode_bidi::bidi_class(character), R | AL)
}

impl PageText {
    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    /// A stretch of the text is a range within this.
    pub fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// A stretch as one would quote it, with words that were broken at a line's end made whole.
    pub fn quote(&self, bytes: Range<usize>) -> String {
        let mut quoted = String::new();
        for (index, line) in self.text.get(bytes).unwrap_or_default().split('\n').enumerate() {
            let start =
                quoted.strip_suffix(['-', '\u{AD}', '\u{2010}', '¬']).filter(|it| it.ends_with(char::is_alphabetic));
            match start.map(str::len).filter(|_| line.starts_with(char::is_lowercase)) {
                Some(length) => quoted.truncate(length),
                None if index > 0 => quoted.push('\n'),
                None => {}
            }
            quoted.push_str(line);
        }
        quoted.replace('\u{AD}', "")
    }

    /// What stands before a stretch, the stretch, and what follows it, each as one line.
    pub fn context(&self, bytes: Range<usize>) -> [String; 3] {
        let before = self.text[..bytes.start].char_indices().nth_back(CONTEXT_CHARACTERS[0]).map_or(0, |(at, _)| at);
        let after = self.text[bytes.end..]
            .char_indices()
            .nth(CONTEXT_CHARACTERS[1])
            .map_or(self.text.len(), |(at, _)| bytes.end + at);
        let words = &self.words[self.words_in(before..after)];
        let start =
            words.iter().map(|word| word.bytes.start).find(|&start| start >= before).unwrap_or(before).min(bytes.start);
        let end = words.iter().map(|word| word.bytes.end).rfind(|&end| end <= after).unwrap_or(after).max(bytes.end);
        let in_one_line = |stretch| {
            let quoted = self.quote(stretch).replace("\n\n", " ");
            quoted.replace('\n', if quoted.chars().any(is_unspaced) { "" } else { " " })
        };
        [start..bytes.start, bytes.clone(), bytes.end..end].map(in_one_line)
    }

    fn words_in(&self, bytes: Range<usize>) -> Range<usize> {
        let first = self.words.partition_point(|word| word.bytes.end <= bytes.start);
        first..self.words.partition_point(|word| word.bytes.start < bytes.end).max(first)
    }

    /// What lies between a word and the one before it.
    fn gap_before(&self, word: usize) -> &str {
        word.checked_sub(1)
            .map_or("\n\n", |before| &self.text[self.words[before].bytes.end..self.words[word].bytes.start])
    }

    /// Where a stretch lies: a rectangle for each line of it.
    pub fn rects(&self, bytes: Range<usize>) -> Vec<Rect> {
        let mut rects = Vec::<Rect>::new();
        for index in self.words_in(bytes.clone()) {
            let word = &self.words[index];
            let characters =
                |end: usize| self.text[word.bytes.start..end.clamp(word.bytes.start, word.bytes.end)].chars().count();
            let share = |end| characters(end) as f32 / characters(word.bytes.end) as f32;
            let rect = word.flow.part(word.rect, share(bytes.start), share(bytes.end));
            match rects.last_mut().filter(|_| !self.gap_before(index).contains('\n')) {
                Some(line) => *line = line.union(rect),
                None => rects.push(rect),
            }
        }
        rects
    }

    /// The word, line or paragraph that is nearest to a point. `page` is the page's size.
    pub fn nearest(&self, point: Vec2, page: Vec2, unit: Unit) -> Option<Range<usize>> {
        // Beside a line is nearer than above it, so that a drag along a margin takes whole lines.
        let distance = |word: &Word| {
            let away = (point - point.max(word.rect.min).min(word.rect.max)) * page;
            (away * if word.flow.is_vertical() { Vec2::new(8.0, 1.0) } else { Vec2::new(1.0, 8.0) }).length()
        };
        let (nearest, _) =
            self.words.iter().enumerate().min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))?;
        let starts_unit = |&index: &usize| match unit {
            Unit::Word => true,
            Unit::Line => self.gap_before(index).contains('\n'),
            Unit::Paragraph => self.gap_before(index) == "\n\n",
        };
        let first = (0..=nearest).rfind(starts_unit).unwrap_or(0);
        let end = (nearest + 1..self.words.len()).find(starts_unit).unwrap_or(self.words.len());
        Some(self.words[first].bytes.start..self.words[end - 1].bytes.end)
    }
}
