//! Lines to paragraphs, in reading order.
//!
//! Most programs draw text in the order in which it is read, so that order stands unless the layout plainly says otherwise.

use super::Flow;
use crate::geometry::Rect;

/// A line joins only one of this many blocks, which keeps the time linear.
const OPEN_BLOCKS: usize = 24;
/// The most space between two lines of one block, in ems.
const LEADING_EMS: f32 = 1.2;
const INDENT_EMS: f32 = 0.7;
/// Blocks of at least this many lines that stand side by side are columns.
const COLUMN_LINES: usize = 3;

/// Where a line lies, as if it ran to the right.
pub struct Outline {
    pub rect: Rect,
    pub em: f32,
    pub flow: Flow,
    pub is_right_to_left: bool,
}

/// Lines that stand one beneath another.
struct Block {
    lines: Vec<usize>,
    rect: Rect,
}

impl Outline {
    fn gap_to(&self, next: &Self) -> f32 {
        (next.rect.centre().y - self.rect.centre().y) / self.em - 1.0
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        let overlaps = next.rect.min.x < self.rect.max.x + 2.0 * self.em && self.rect.min.x < next.rect.max.x;
        let is_alike = self.flow == next.flow && (0.75..1.33).contains(&(next.em / self.em));
        overlaps && is_alike && (-0.5..LEADING_EMS).contains(&self.gap_to(next))
    }

    /// How far in it starts from where another line does.
    fn indent_from(&self, other: &Self) -> f32 {
        let distance =
            if self.is_right_to_left { other.rect.max.x - self.rect.max.x } else { self.rect.min.x - other.rect.min.x };
        distance / self.em
    }
}

/// Each is a list of indices into `lines`. `say_the_same` tells whether two lines do.
pub fn paragraphs(lines: &[Outline], say_the_same: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut blocks = Vec::<Block>::new();
    for (index, line) in lines.iter().enumerate() {
        // Shadows and boldness are made by drawing a line again.
        let is_repeat = |earlier: usize| {
            lines[earlier].rect.min.distance(line.rect.min) < 0.25 * line.em && say_the_same(earlier, index)
        };
        if (index.saturating_sub(OPEN_BLOCKS)..index).any(is_repeat) {
            continue;
        }
        let goes_on = |block: &&mut Block| block.lines.last().is_some_and(|&last| lines[last].is_followed_by(line));
        match blocks.iter_mut().rev().take(OPEN_BLOCKS).find(goes_on) {
            Some(block) => {
                block.lines.push(index);
                block.rect = block.rect.union(line.rect);
            }
            None => blocks.push(Block { lines: vec![index], rect: line.rect }),
        }
    }
    for index in 1..blocks.len() {
        let mut place = index;
        while place > index.saturating_sub(OPEN_BLOCKS) && is_earlier_column(&blocks[place], &blocks[place - 1], lines)
        {
            blocks.swap(place, place - 1);
            place -= 1;
        }
    }
    blocks.iter().flat_map(|block| split(block, lines)).collect()
}

fn is_earlier_column(block: &Block, other: &Block, lines: &[Outline]) -> bool {
    let first = &lines[block.lines[0]];
    let [own, others] = [block.rect, other.rect];
    let shared_height = own.max.y.min(others.max.y) - own.min.y.max(others.min.y);
    let is_before = if first.is_right_to_left { own.min.x > others.max.x } else { own.max.x < others.min.x };
    // A note in the margin is narrow, and is no column.
    let are_alike = first.flow == lines[other.lines[0]].flow && (0.7..1.4).contains(&(own.size().x / others.size().x));
    is_before
        && are_alike
        && block.lines.len().min(other.lines.len()) >= COLUMN_LINES
        && shared_height > 0.5 * own.size().y
}

/// A paragraph starts after more space than the block's other lines have, or with an indent after a short line.
fn split(block: &Block, lines: &[Outline]) -> Vec<Vec<usize>> {
    let usual_gap = block
        .lines
        .windows(2)
        .map(|pair| lines[pair[0]].gap_to(&lines[pair[1]]))
        .fold(f32::INFINITY, f32::min)
        .max(0.0);
    let goes_on = |&before: &usize, &after: &usize| {
        let [before, after] = [&lines[before], &lines[after]];
        let is_short = before.rect.size().x < block.rect.size().x - 2.0 * before.em;
        let is_indented =
            (INDENT_EMS..4.0).contains(&after.indent_from(before)) && after.rect.size().x > before.rect.size().x;
        before.gap_to(after) < usual_gap + 0.4 && !(is_short && is_indented)
    };
    block.lines.chunk_by(goes_on).map(Vec::from).collect()
}
