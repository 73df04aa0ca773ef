//! A page's words as unseen text.
//!
//! The fonts have no shapes. Each stands for 256 characters in Unicode's order, so any page can name them by itself.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::Vec2;

use super::file::{File, Id, numbers};
use crate::text::{Flow, PageText, is_right_to_left};

/// In ems: every glyph's width, and how far its box reaches below the baseline.
const ADVANCE: f32 = 0.5;
const DESCENT: f32 = 0.22;

/// The operators that set the words on a page of this size, whose origin is at its lower left. `fonts` gets their fonts.
pub fn operators(text: &PageText, page: Vec2, fonts: &mut BTreeSet<u32>) -> String {
    let mut operators = String::new();
    for (word, rect, flow) in text.lines().flat_map(|line| line.words) {
        let [left, top, right, foot] =
            [rect.min.x * page.x, (1.0 - rect.min.y) * page.y, rect.max.x * page.x, (1.0 - rect.max.y) * page.y];
        let count = word.trim_end().chars().count();
        // A PDF has its glyphs in the order in which they stand, from the left of upright type.
        let is_reversed = word.chars().any(is_right_to_left);
        let (corner, along, up) = match flow.turned(2 * u8::from(is_reversed)) {
            Flow::Left => (Vec2::new(right, top), Vec2::X * (left - right), Vec2::Y * (foot - top)),
            Flow::Down if count > 1 => (Vec2::new(left, top), Vec2::Y * (foot - top), Vec2::X * (right - left)),
            Flow::Up => (Vec2::new(right, foot), Vec2::Y * (top - foot), Vec2::X * (left - right)),
            _ => (Vec2::new(left, foot), Vec2::X * (right - left), Vec2::Y * (top - foot)),
        };
        let [along, up] = [(along / (ADVANCE * count as f32), Vec2::X), (up, Vec2::Y)]
            .map(|(side, least)| if side.length() < 0.01 { least } else { side });
        operators +=
            &format!("{} Tm", numbers([along, up, corner + DESCENT * up].into_iter().flat_map(<[f32; 2]>::from)));
        let mut codes: Vec<_> = word.chars().map(u32::from).collect();
        if is_reversed {
            codes[..count].reverse();
        }
        for run in codes.chunk_by(|a, b| a >> 8 == b >> 8) {
            fonts.insert(run[0] >> 8);
            operators += &format!(
                "/F{} 1 Tf<{}>Tj",
                run[0] >> 8,
                hex::encode(run.iter().map(|&code| code as u8).collect::<Vec<_>>())
            );
        }
        operators += "\n";
    }
    if operators.is_empty() { operators } else { format!("BT 3 Tr\n{operators}ET\n") }
}

/// Writes the fonts, and the dictionary `id` that names them.
pub fn write_fonts(file: &mut File<impl Write>, id: Id, fonts: &BTreeSet<u32>) -> io::Result<()> {
    let mut entries = String::new();
    for font in fonts {
        let first = char::from_u32(font << 8).unwrap_or_default().to_string();
        let first = hex::encode(first.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
        let map = format!(
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n/CMapName /Block{font} def /CMapType 2 def\n\
             1 begincodespacerange <00> <ff> endcodespacerange\n1 beginbfrange <00> <ff> <{first}> endbfrange\n\
             endcmap CMapName currentdict /CMap defineresource pop end end"
        );
        let map = file.add_stream("", map.as_bytes())?;
        let width = 1000.0 * ADVANCE;
        let glyph = file.add_stream("", format!("{width} 0 d0").as_bytes())?;
        let font_id = file.add(&format!(
            "/Type/Font/Subtype/Type3/FontBBox[0 -220 {width} 780]/FontMatrix[.001 0 0 .001 0 0]/CharProcs<</none {glyph}>>\
             /Encoding<</Differences[0{}]>>/FirstChar 0/LastChar 255/Widths[{}]/ToUnicode {map}",
            "/none".repeat(256),
            numbers([width; 256]),
        ))?;
        entries += &format!("/F{font} {font_id}");
    }
    file.set(id, &entries).map(drop)
}
