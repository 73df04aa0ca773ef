//! Glyphs to words, lines and paragraphs, by where they lie.
//!
//! Each line is handled as if it ran to the right, with the next line below it. Distances are in its own height, the em.

use std::ops::Range;

use glam::Vec2;
use unicode_normalization::char::is_combining_mark;

use super::order::{self, Outline};
use super::{Builder, Flow, PageText, is_right_to_left, is_unspaced};
use crate::geometry::Rect;

/// A wider gap than this parts two words.
const SPACE_EMS: f32 = 0.13;
/// A wider gap than this may be one between columns, if a stretch of `COLUMN_EMS` lies on each side of it.
const GUTTER_EMS: f32 = 1.6;
const COLUMN_EMS: f32 = 7.0;
/// Accents that TeX sets as glyphs of their own, and the marks that they stand for.
const ACCENTS: [(char, char); 14] = [
    ('`', '\u{300}'),
    ('´', '\u{301}'),
    ('ˆ', '\u{302}'),
    ('^', '\u{302}'),
    ('˜', '\u{303}'),
    ('¯', '\u{304}'),
    ('˘', '\u{306}'),
    ('˙', '\u{307}'),
    ('¨', '\u{308}'),
    ('˚', '\u{30A}'),
    ('˝', '\u{30B}'),
    ('ˇ', '\u{30C}'),
    ('¸', '\u{327}'),
    ('˛', '\u{328}'),
];

#[derive(Clone)]
struct Glyph {
    bytes: Range<usize>,
    first: char,
    /// As if its line ran to the right.
    rect: Rect,
}

struct Line {
    glyphs: Range<usize>,
    flow: Flow,
    has_right_to_left: bool,
}

/// Takes a page's glyphs in the order in which they are drawn.
#[derive(Default)]
pub struct Assembler {
    text: String,
    glyphs: Vec<Glyph>,
    lines: Vec<Line>,
}

impl Flow {
    /// The nearest to a direction on the page, where y runs down.
    pub fn towards(direction: Vec2) -> Self {
        match (direction.x.abs() >= direction.y.abs(), direction.x >= 0.0, direction.y >= 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        }
    }

    fn straightened(self, rect: Rect) -> Rect {
        turned(rect, self as usize)
    }

    fn on_page(self, rect: Rect) -> Rect {
        turned(rect, (4 - self as usize) % 4)
    }
}

/// Anticlockwise, about the origin.
fn turned(rect: Rect, quarters: usize) -> Rect {
    (0..quarters)
        .fold(rect, |Rect { min, max }, _| Rect { min: Vec2::new(min.y, -max.x), max: Vec2::new(max.y, -min.x) })
}

fn em(rect: Rect) -> f32 {
    rect.size().y
}

impl Assembler {
    /// `rect` is as wide as the glyph advances, and an em high.
    pub fn push(&mut self, text: &str, on_page: Rect, flow: Flow) {
        let Some(first) = text.chars().next() else { return };
        let flow = self.stacked_flow(first, on_page, flow);
        let rect = flow.straightened(on_page);
        let is_reversed = is_right_to_left(first);
        let line = self.lines.last_mut().filter(|line| line.flow == flow);
        let goes_on = line.as_ref().zip(self.glyphs.last()).is_some_and(|(line, last)| {
            let shared = rect.max.y.min(last.rect.max.y) - rect.min.y.max(last.rect.min.y);
            let goes_back = rect.max.x < last.rect.min.x - em(rect);
            shared > 0.4 * em(rect).min(em(last.rect)) && (!goes_back || is_reversed || line.has_right_to_left)
        });
        if goes_on && self.merges_with_last(text, first, rect) {
            return;
        }
        let index = self.glyphs.len();
        match self.lines.last_mut().filter(|_| goes_on) {
            Some(line) => {
                line.glyphs.end += 1;
                line.has_right_to_left |= is_reversed;
            }
            None => self.lines.push(Line { glyphs: index..index + 1, flow, has_right_to_left: is_reversed }),
        }
        self.glyphs.push(Glyph { bytes: self.text.len()..self.text.len() + text.len(), first, rect });
        self.text.push_str(text);
    }

    /// Many programs set vertical Japanese one upright character at a time.
    fn stacked_flow(&mut self, first: char, on_page: Rect, flow: Flow) -> Flow {
        let (Some(line), Some(last)) = (self.lines.last_mut(), self.glyphs.last_mut()) else { return flow };
        let may_stack =
            line.flow == Flow::Down || line.flow == Flow::Right && line.glyphs.len() == 1 && is_unspaced(first);
        if flow != Flow::Right || !may_stack || !is_unspaced(last.first) && !is_unspaced(first) {
            return flow;
        }
        let above = line.flow.on_page(last.rect);
        let step = (on_page.centre() - above.centre()) / em(on_page);
        if step.x.abs() > 0.35 || !(0.6..1.5).contains(&step.y) {
            return flow;
        }
        line.flow = Flow::Down;
        last.rect = Flow::Down.straightened(above);
        Flow::Down
    }

    /// Takes in a glyph that only adds to the last one: an accent, the letter under one, or the same again for boldness.
    fn merges_with_last(&mut self, text: &str, first: char, rect: Rect) -> bool {
        let Some(last) = self.glyphs.last_mut() else { return false };
        let lies_on_last =
            (rect.centre().x - last.rect.centre().x).abs() < 0.35 * rect.size().x.max(last.rect.size().x);
        let mark_for = |accent: char| ACCENTS.iter().find(|(it, _)| *it == accent).map(|(_, mark)| *mark);
        if first >= '\u{300}' && is_combining_mark(first) && !last.first.is_whitespace() {
            self.text.push_str(text);
            last.rect.max.x = last.rect.max.x.max(rect.max.x);
        } else if !lies_on_last {
            return false;
        } else if let Some(mark) = mark_for(first).filter(|_| last.first.is_alphabetic()) {
            self.text.push(mark);
        } else if let Some(mark) = mark_for(last.first).filter(|_| first.is_alphabetic()) {
            self.text.replace_range(last.bytes.clone(), &format!("{}{mark}", text.replace('ı', "i")));
            *last = Glyph { first, rect, ..last.clone() };
        } else if self.text[last.bytes.clone()] != *text {
            return false;
        }
        last.bytes.end = self.text.len();
        true
    }

    /// `sheet` is where the page lies among the glyphs.
    pub fn finish(mut self, sheet: Rect) -> PageText {
        let mut pieces = Vec::new();
        for line in std::mem::take(&mut self.lines) {
            if line.has_right_to_left {
                self.glyphs[line.glyphs.clone()].sort_by(|a, b| a.rect.centre().x.total_cmp(&b.rect.centre().x));
            }
            self.split_at_gutters(line, &mut pieces);
        }
        let outline_of = |line: &Line| {
            let inked = self.glyphs[line.glyphs.clone()].iter().filter(|glyph| !glyph.first.is_whitespace());
            let mut heights: Vec<_> = inked.clone().map(|glyph| em(glyph.rect)).take(9).collect();
            heights.sort_by(f32::total_cmp);
            Some(Outline {
                rect: inked.map(|glyph| glyph.rect).reduce(Rect::union)?,
                em: heights[heights.len() / 2],
                flow: line.flow,
                is_right_to_left: line.has_right_to_left,
            })
        };
        let (lines, outlines): (Vec<_>, Vec<_>) =
            pieces.iter().filter_map(|line| Some((line, outline_of(line)?))).unzip();
        let text_of = |line: &Line| self.glyphs[line.glyphs.clone()].iter().map(|glyph| glyph.first);
        let mut builder = Builder::new(sheet);
        for paragraph in order::paragraphs(&outlines, |a, b| text_of(lines[a]).eq(text_of(lines[b]))) {
            for index in paragraph {
                self.add_words(lines[index], &mut builder);
                builder.end_line();
            }
            builder.end_paragraph();
        }
        builder.finish()
    }

    /// Some programs draw a page's columns row by row.
    fn split_at_gutters(&self, line: Line, pieces: &mut Vec<Line>) {
        let rect = |index: usize| self.glyphs[index].rect;
        let is_gap = |&index: &usize| rect(index).min.x - rect(index - 1).max.x > GUTTER_EMS * em(rect(index));
        let gaps: Vec<_> = (line.glyphs.start + 1..line.glyphs.end).filter(is_gap).chain([line.glyphs.end]).collect();
        let is_wide = |from: usize, to: usize| rect(to - 1).max.x - rect(from).min.x > COLUMN_EMS * em(rect(from));
        let first_piece = pieces.len();
        let mut start = line.glyphs.start;
        let mut stretch_start = start;
        for pair in gaps.windows(2) {
            if is_wide(stretch_start, pair[0]) && is_wide(pair[0], pair[1]) {
                pieces.push(Line { glyphs: start..pair[0], ..line });
                start = pair[0];
            }
            stretch_start = pair[0];
        }
        pieces.push(Line { glyphs: start..line.glyphs.end, ..line });
        if line.has_right_to_left {
            pieces[first_piece..].reverse();
        }
    }

    fn add_words(&self, line: &Line, builder: &mut Builder) {
        let glyphs = &self.glyphs[line.glyphs.clone()];
        let gap = |pair: &[Glyph]| (pair[1].rect.min.x - pair[0].rect.max.x) / em(pair[0].rect).max(em(pair[1].rect));
        // Letters that are all spaced out are still words.
        let between_letters = glyphs.windows(2).filter(|pair| pair.iter().all(|glyph| glyph.first.is_alphabetic()));
        let tracking = between_letters.map(gap).reduce(f32::min).filter(|&least| glyphs.len() > 3 && least < 0.24);
        let widest = SPACE_EMS + tracking.unwrap_or(0.0).max(0.0);
        // `None` is a space.
        let mut items = Vec::with_capacity(glyphs.len() + 16);
        for (index, glyph) in glyphs.iter().enumerate() {
            if index > 0 && gap(&glyphs[index - 1..]) > widest {
                items.push(None);
            }
            items.push(Some(glyph).filter(|glyph| !self.text[glyph.bytes.clone()].trim().is_empty()));
        }
        if line.has_right_to_left {
            items = in_logical_order(&items);
        }
        let mut text = String::new();
        for word in items.split(Option::is_none) {
            let is_one_word =
                |a: &Option<&Glyph>, b: &Option<&Glyph>| !a.iter().chain(b).any(|glyph| is_unspaced(glyph.first));
            for (index, part) in word.chunk_by(is_one_word).enumerate() {
                text.clear();
                text.extend(part.iter().flatten().map(|glyph| &self.text[glyph.bytes.clone()]));
                let rect = line
                    .flow
                    .on_page(part.iter().flatten().map(|glyph| glyph.rect).reduce(Rect::union).unwrap_or_default());
                if index == 0 {
                    builder.push(&text, rect, line.flow)
                } else {
                    builder.push_joined(&text, rect, line.flow)
                }
            }
        }
    }
}

/// Reordering for display is its own inverse, but for rare nestings.
fn in_logical_order<'a>(items: &[Option<&'a Glyph>]) -> Vec<Option<&'a Glyph>> {
    use unicode_bidi::{BidiInfo, Level, ParagraphBidiInfo};
    let text: String = items.iter().map(|item| item.map_or(' ', |glyph| glyph.first)).collect();
    let letters = text.chars().filter(|it| it.is_alphabetic());
    let is_mostly_reversed = 2 * letters.clone().filter(|&it| is_right_to_left(it)).count() >= letters.count();
    let info = ParagraphBidiInfo::new(&text, Some(if is_mostly_reversed { Level::rtl() } else { Level::ltr() }));
    let levels: Vec<_> = text.char_indices().map(|(at, _)| info.levels[at]).collect();
    BidiInfo::reorder_visual(&levels).into_iter().map(|index| items[index]).collect()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    /// Each run starts at a point, in ems. Its letters are half an em wide, and its spaces are not drawn.
    fn read(runs: &[(&str, f32, f32)]) -> String {
        let mut assembler = Assembler::default();
        for &(text, x, y) in runs {
            for (index, character) in text.chars().enumerate().filter(|(_, it)| *it != ' ') {
                let width = if is_unspaced(character) { 1.0 } else { 0.5 };
                let rect = Rect::new(vec2(x + index as f32 * width, y), vec2(width, 1.0));
                assembler.push(&character.to_string(), rect, Flow::Right);
            }
        }
        let page = assembler.finish(Rect::new(Vec2::ZERO, Vec2::splat(60.0)));
        page.quote(page.whole())
    }

    #[test]
    fn columns_are_read_one_after_another_however_they_are_drawn() {
        let left = [
            ("the first column has a bro-", 0.0, 0.0),
            ("ken word, and then goes on", 0.0, 1.2),
            ("to its very last line here", 0.0, 2.4),
        ];
        let right = [
            ("and the second one follows", 18.0, 0.0),
            ("it from the top down again", 18.0, 1.2),
            ("to the foot of the page", 18.0, 2.4),
        ];
        let expected = "the first column has a broken word, and then goes on\nto its very last line here\n\n\
            and the second one follows\nit from the top down again\nto the foot of the page";
        let by_rows = [left[0], right[0], left[1], right[1], left[2], right[2]];
        for runs in [[left, right].concat(), [right, left].concat(), by_rows.into()] {
            assert_eq!(read(&runs), expected);
        }
    }

    #[test]
    fn a_line_of_contents_keeps_its_number_and_an_indent_starts_a_paragraph() {
        assert_eq!(read(&[("The herons come back", 0.0, 0.0), ("12", 30.0, 0.0)]), "The herons come back 12");
        assert_eq!(
            read(&[("one two three", 0.0, 0.0), ("four", 0.0, 1.2), ("Five and six", 1.5, 2.4), ("seven", 0.0, 3.6)]),
            "one two three\nfour\n\nFive and six\nseven"
        );
    }

    #[test]
    fn accents_ligatures_and_overprinting_give_plain_words() {
        assert_eq!(read(&[("h´", 0.0, 0.0), ("eron ﬁshes", 0.5, 0.0)]), "héron fishes");
        assert_eq!(read(&[("Bold words", 0.0, 0.0), ("Bold words", 0.03, 0.0)]), "Bold words");
    }

    #[test]
    fn right_to_left_and_stacked_characters_come_in_reading_order() {
        assert_eq!(read(&[("םלוע 123 םולש", 0.0, 0.0)]), "שלום 123 עולם");
        let column = |text: &'static str, x| text.split(' ').zip(0..).map(move |(it, row)| (it, x, row as f32));
        assert_eq!(read(&column("日 本 語", 9.0).chain(column("で す", 7.6)).collect::<Vec<_>>()), "日本語\nです");
    }
}
