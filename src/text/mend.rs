//! A page's words for what is made of the page: a part of it, a turn of it, or a copy in another format.

use super::{Flow, Link, PageText, Word};
use crate::book::Mend;
use crate::geometry::Rect;

/// One line of a page.
pub struct Line<'a> {
    pub text: &'a str,
    pub rect: Rect,
    /// Each with the space that follows it, if one does, and as tall as the line.
    pub words: Vec<(&'a str, Rect, Flow)>,
}

impl Line<'_> {
    pub fn is_vertical(&self) -> bool {
        self.words.iter().all(|(.., flow)| flow.is_vertical())
    }
}

impl Flow {
    /// Clockwise.
    pub fn turned(self, quarters: u8) -> Self {
        [Self::Right, Self::Down, Self::Left, Self::Up][(self as usize + usize::from(quarters)) % 4]
    }
}

impl PageText {
    /// Without the words that are cropped off, and with the rest where they then lie.
    pub fn mended(self, mend: Mend) -> Self {
        if mend == Mend::NONE {
            return self;
        }
        let links = self
            .links
            .iter()
            .filter_map(|link| Some(Link { rect: mend.kept(link.rect)?, target: link.target.clone() }));
        let mut mended = Self { links: links.collect(), ..Self::default() };
        let mut gap = "";
        for (index, word) in self.words.iter().enumerate() {
            gap = std::cmp::max_by_key(gap, self.gap_before(index), |gap| (gap.len(), gap.contains('\n')));
            let Some(rect) = mend.kept(word.rect) else { continue };
            mended.text += if mended.text.is_empty() { "" } else { gap };
            gap = "";
            let start = mended.text.len();
            mended.text += &self.text[word.bytes.clone()];
            let flow = word.flow.turned(mend.quarter_turns);
            mended.words.push(Word { bytes: start..mended.text.len(), rect, flow });
        }
        mended
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let between = |a: &Word, b: &Word| &self.text[a.bytes.end..b.bytes.start];
        self.words.chunk_by(move |a, b| !between(a, b).contains('\n')).map(|words| {
            let rect = words.iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default();
            let in_line = |word: &Word| {
                let across = usize::from(!word.flow.is_vertical());
                let mut own = word.rect;
                (own.min[across], own.max[across]) = (rect.min[across], rect.max[across]);
                let end = word.bytes.end + usize::from(self.text[word.bytes.end..].starts_with(' '));
                (&self.text[word.bytes.start..end], own, word.flow)
            };
            let text = &self.text[words[0].bytes.start..words[words.len() - 1].bytes.end];
            Line { text, rect, words: words.iter().map(in_line).collect() }
        })
    }
}
