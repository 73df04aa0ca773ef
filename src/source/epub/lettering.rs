//! The words of a fixed-layout page. They are not typeset, so their boxes are estimates from their element's place and
//! size of type.

use glam::Vec2;

use crate::geometry::Rect;
use crate::text::assemble::Assembler;
use crate::text::{Flow, PageText};

/// The widths of a character that is square and of any other, and the distance between lines, in ems.
const WIDTHS: [f32; 2] = [1.0, 0.5];
const LINE_EMS: f32 = 1.2;

/// The text of one element.
pub struct Run {
    pub text: String,
    pub room: Rect,
    pub em: f32,
    /// Whether it has a place of its own, rather than follow the run before it.
    pub is_placed: bool,
    pub is_vertical: bool,
}

pub fn text_of(runs: &[Run], page: Vec2) -> PageText {
    let mut assembler = Assembler::default();
    let mut next_line = 0.0;
    for run in runs {
        let room = run.room;
        let length = if run.is_vertical { room.size().y } else { room.size().x };
        let mut at = Vec2::new(0.0, if run.is_placed { 0.0 } else { (next_line - room.min.y).max(0.0) });
        let width_of = |character: char| run.em * WIDTHS[usize::from(character < '\u{2E80}')];
        for word in run.text.replace("&nbsp;", " ").split_whitespace() {
            for (index, character) in word.chars().chain([' ']).enumerate() {
                let is_square = width_of(character) == run.em;
                let needed =
                    if index == 0 && !is_square { word.chars().map(width_of).sum() } else { width_of(character) };
                if at.x > 0.0 && at.x + needed > length && (index == 0 || is_square) {
                    at = Vec2::new(0.0, at.y + LINE_EMS * run.em);
                }
                let size = Vec2::new(width_of(character), run.em);
                let (rect, flow) = match run.is_vertical {
                    true => (
                        Rect::new(Vec2::new(room.max.x - at.y - size.y, room.min.y + at.x), Vec2::new(size.y, size.x)),
                        Flow::Down,
                    ),
                    false => (Rect::new(room.min + at, size), Flow::Right),
                };
                assembler.push(character.encode_utf8(&mut [0; 4]), rect, flow);
                at.x += size.x;
            }
        }
        next_line = room.min.y + at.y + 2.0 * LINE_EMS * run.em;
    }
    assembler.finish(Rect::new(Vec2::ZERO, page))
}
